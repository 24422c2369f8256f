//! Checks an uplinked autoencoder where the caller holds it, and only then takes it in.

use dropstone_autoencoder::{Check, Flaw, Model, ModelError};
use dropstone_base::{Progress, copy};
use dropstone_wire::{Envelope, Format};

use super::Context;
use super::store::Unseal;
use crate::error::Error;
use crate::guard::{Guarded, Seal};
use crate::memory::part;
use crate::rankers;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Uplink {
    unseal: Unseal,
    check: Check,
}

impl Uplink {
    #[inline(never)]
    pub fn advance(&mut self, bytes: &[u8], context: &mut Context) -> Result<Progress, Error> {
        let value = Envelope::unverified(Format::AUTOENCODER, bytes)?.contents.len() as u32;
        let limit = context.plan.limits().autoencoder_bytes_max;
        if value > limit {
            return Err(ModelError { flaw: Flaw::Oversized, layer: None, value, limit }.into());
        }
        let Some(contents) = self.unseal.advance(Format::AUTOENCODER, bytes)? else {
            return Ok(Progress::Pending);
        };
        rankers::require_suited(context.plan.params, contents)?;
        context.state.checksum = self.unseal.checksum;
        Ok(self.check.advance(&Model::new(contents)?)?)
    }

    /// Replaces the model, in one unit so that an abort leaves the old one whole.
    pub fn finish(bytes: &[u8], context: &mut Context) -> Result<(), Error> {
        let contents = Envelope::unverified(Format::AUTOENCODER, bytes)?.contents;
        let (ledger, place) = (&mut *context.ledger, &mut *context.memory.autoencoder);
        copy(place, contents);
        *ledger.seals.of(Guarded::Autoencoder) =
            Seal::of(part(place, 0, contents.len().next_multiple_of(4)));
        if ledger.autoencoder_checksum != context.state.checksum {
            ledger.drop_waiting_scores();
        }
        (ledger.autoencoder_bytes, ledger.autoencoder_checksum) =
            (contents.len() as u32, context.state.checksum);
        Ok(())
    }
}
