//! The two places where requests can be served. Their replies are the same bytes.

use anyhow::Result;
// The server declares the C functions; on the host this crate defines them.
use dropstone_capi as _;
use flight_sim_emulator::{Emulator, Options};
use flight_sim_protocol::{MAILBOX_BYTES, Meter, Server};
use serde::Serialize;

/// Far above what DEMUD spends on a row of the largest batch, so that it is not taken for a hang.
const ROW_INSTRUCTIONS_MAX: u64 = 100_000_000;

/// Where the flight code runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Target {
    /// The PowerPC build under QEMU, which is measured.
    Ppc750,
    /// This machine's own build: quicker, and not measured.
    Host,
}

pub(super) enum Executor {
    Emulated(Box<Emulator>),
    Host { server: Server, reply: Vec<u8> },
}

struct Unmetered;

impl Meter for Unmetered {
    fn start(&mut self) {}
    fn stop(&mut self, _stage: u32) {}
}

impl Executor {
    pub fn start(target: Target, profile: bool, targets_max: u32) -> Result<Self> {
        let usual = Options::default();
        let instructions_max =
            usual.instructions_max.max(ROW_INSTRUCTIONS_MAX * u64::from(targets_max));
        Ok(match target {
            Target::Host => Self::Host { server: Server::default(), reply: vec![0; MAILBOX_BYTES] },
            Target::Ppc750 => Self::Emulated(Box::new(Emulator::start(Options {
                profile,
                instructions_max,
                ..usual
            })?)),
        })
    }

    pub fn call(&mut self, request: &[u8]) -> Result<Vec<u8>> {
        Ok(match self {
            Self::Emulated(emulator) => emulator.call(request)?,
            Self::Host { server, reply } => {
                let served = server.serve(request, reply, &mut Unmetered);
                reply[..served.reply_bytes].to_vec()
            }
        })
    }

    pub fn emulator(&mut self) -> Option<&mut Emulator> {
        match self {
            Self::Emulated(emulator) => Some(emulator),
            Self::Host { .. } => None,
        }
    }
}
