//! Proves that no sum of a model can overflow, whatever the tile.

use dropstone_base::Progress;

use crate::error::{Flaw, ModelError};
use crate::format::{BIAS_MAX, Channel, GROUP_SUM_MAX};
use crate::layer::Layer;
use crate::model::Model;

const CHANNELS_PER_UNIT: usize = 4;

/// The check of a model's numbers, to be run once when it is loaded. A model that would fail it
/// gives wrong scores, but does no other harm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Check {
    layer: u32,
    channel: u32,
}

impl Check {
    /// Does one bounded unit of the check.
    #[inline(never)]
    pub fn advance(&mut self, model: &Model) -> Result<Progress, ModelError> {
        let Some(layer) = model.layer(self.layer) else {
            let bands = model.input;
            bands.channels.iter().try_for_each(|band| check_channel(band, bands.limit))?;
            return Ok(Progress::Done);
        };
        let channels = layer.output.channels.iter().enumerate();
        for (index, channel) in channels.skip(self.channel as usize).take(CHANNELS_PER_UNIT) {
            check_channel(channel, layer.output.limit)
                .and_then(|()| check_groups(&layer, index))
                .map_err(|error| error.in_layer(self.layer))?;
        }
        self.channel += CHANNELS_PER_UNIT as u32;
        if self.channel as usize >= layer.output.channels.len() {
            *self = Self { layer: self.layer + 1, channel: 0 };
        }
        Ok(Progress::Pending)
    }
}

fn check_channel(channel: &Channel, limit: u32) -> Result<(), ModelError> {
    Flaw::Zero.unless_within(channel.zero.unsigned_abs().into(), 0, limit)?;
    Flaw::Bias.unless_within(channel.bias.get().unsigned_abs(), 0, BIAS_MAX)
}

fn check_groups(layer: &Layer, channel_out: usize) -> Result<(), ModelError> {
    for phase in 0..layer.phases() {
        let ([rows, columns], mut kernels) = (layer.taps(phase), layer.kernels(channel_out));
        for _ in 0..layer.groups() {
            let mut magnitude = 0;
            for kernel in kernels.by_ref().take(layer.group_channels) {
                for row in 0..rows.count {
                    for column in 0..columns.count {
                        let weight = kernel.get(rows.at(row) * layer.kernel + columns.at(column));
                        magnitude += weight.map_or(0, |weight| u32::from(weight.unsigned_abs()));
                    }
                }
            }
            Flaw::GroupSum.unless_within(magnitude * layer.input.limit, 0, GROUP_SUM_MAX)?;
        }
    }
    Ok(())
}
