//! The emulated flight computer: a PowerPC 750 with 16 MB under QEMU, running the shipped object.
//!
//! ```
//! use flight_sim_emulator::{Drill, Emulator, Options};
//!
//! let mut emulator = Emulator::start(Options::default())?;
//! emulator.drill(Drill::Calibrate)?;
//! assert_eq!(emulator.take_cost().total().instructions, Drill::CALIBRATION_INSTRUCTIONS);
//! # Ok::<(), flight_sim_emulator::Error>(())
//! ```

#![forbid(unsafe_code)]

mod cost;
mod error;
mod image;
mod mailbox;
mod program;
mod qemu;
mod trap;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;
use std::{env, mem};

use flight_sim_board::{Event, TRAY_BYTES};

pub use cost::{CLOCK_HZ, Cost, FunctionCost, StageCost, seconds};
pub use error::Error;
pub use flight_sim_board::{Drill, STAGES_MAX};
pub use image::{FIRMWARE, FLIGHT_OBJECT, Footprint};
pub use program::run_program;
pub use trap::Trap;

use image::Image;
use mailbox::Mailbox;
use qemu::Qemu;

/// The memory of the flight computer.
pub const COMPUTER_BYTES: u64 = flight_sim_board::RAM_BYTES as u64;

/// How to run the emulator.
#[derive(Clone, Debug)]
pub struct Options {
    /// The QEMU program. The default is `$DROPSTONE_QEMU`, or else `qemu-system-ppc` on the path.
    pub qemu: PathBuf,
    /// Whether to count instructions by function too, for [`Emulator::take_profile`].
    pub profile: bool,
    /// A request that runs more instructions than this has hung.
    pub instructions_max: u64,
    /// How long QEMU may stay silent once started: the backstop for a hang that runs no instructions.
    pub silence_max: Duration,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            qemu: env::var_os("DROPSTONE_QEMU").unwrap_or("qemu-system-ppc".into()).into(),
            profile: false,
            instructions_max: 10_000_000_000,
            silence_max: qemu::SILENCE_MAX,
        }
    }
}

/// A running computer. Dropping it stops QEMU, and so does a fault.
pub struct Emulator {
    /// None after a fault.
    qemu: Option<Qemu>,
    options: Options,
    image: Image,
    mailbox: Mailbox,
    footprint: Footprint,
    cost: Cost,
    /// By the address of each block.
    profile: BTreeMap<u32, StageCost>,
    log: Vec<String>,
}

impl Emulator {
    /// Boots the firmware, and proves on a loop of known length that this QEMU counts correctly.
    pub fn start(options: Options) -> Result<Self, Error> {
        let image = Image::embedded();
        let (qemu, memory) = Qemu::boot(&options)?;
        let mut emulator = Self {
            qemu: Some(qemu),
            options,
            mailbox: Mailbox::new(memory, image.symbol("MAILBOX")),
            footprint: image.footprint(),
            image,
            cost: Cost::default(),
            profile: BTreeMap::new(),
            log: Vec::new(),
        };
        emulator.calibrate()?;
        if let Some(qemu) = &mut emulator.qemu {
            qemu.limit_silence(emulator.options.silence_max)?;
        }
        Ok(emulator)
    }

    /// Has the firmware serve one request, and returns the reply.
    pub fn call(&mut self, request: &[u8]) -> Result<Vec<u8>, Error> {
        if request.len() > TRAY_BYTES {
            return Err(Error::RequestTooLong { bytes: request.len(), bytes_max: TRAY_BYTES });
        }
        self.mailbox.post(None, request)?;
        self.run()?;
        Ok(self.mailbox.reply()?)
    }

    /// Has the firmware do something with a known outcome, which for most drills is an error.
    pub fn drill(&mut self, drill: Drill) -> Result<(), Error> {
        self.mailbox.post(Some(drill), &[])?;
        self.run()
    }

    /// What the library's calls have cost since this was last asked.
    pub fn take_cost(&mut self) -> Cost {
        mem::take(&mut self.cost)
    }

    /// The library's instructions by function since this was last asked, the most first. A function
    /// that was inlined counts as its caller. Empty without [`Options::profile`].
    pub fn take_profile(&mut self) -> Vec<FunctionCost> {
        let mut by_function = BTreeMap::<_, StageCost>::new();
        for (address, cost) in mem::take(&mut self.profile) {
            *by_function.entry(self.image.function_at(address)).or_default() += cost;
        }
        let mut profile: Vec<_> =
            by_function
                .into_iter()
                .map(|(function, StageCost { instructions, cycles, cache_misses, .. })| {
                    FunctionCost { function, instructions, slow_cycles: cycles[1], cache_misses }
                })
                .collect();
        profile.sort_by_key(|cost| Reverse(cost.instructions));
        profile
    }

    /// The lines that the firmware has logged since this was last asked.
    pub fn take_log(&mut self) -> Vec<String> {
        mem::take(&mut self.log)
    }

    /// The memory used so far.
    pub fn footprint(&self) -> Footprint {
        self.footprint
    }

    fn calibrate(&mut self) -> Result<(), Error> {
        self.read_log()?;
        let boot_lines = self.log.len();
        self.drill(Drill::Calibrate)?;
        self.log.truncate(boot_lines);
        self.profile.clear();
        let counted =
            (self.take_cost().total().instructions, mem::take(&mut self.footprint.stack_bytes));
        let known = (Drill::CALIBRATION_INSTRUCTIONS, Drill::CALIBRATION_STACK_BYTES.into());
        if counted == known { Ok(()) } else { Err(Error::Miscounted { counted, known }) }
    }

    /// Lets the firmware run until it waits again. On any error, QEMU is dropped here.
    fn run(&mut self) -> Result<(), Error> {
        let mut qemu = self.qemu.take().ok_or(Error::Stopped)?;
        qemu.resume()?;
        let outcome = loop {
            match qemu.next_event()? {
                Event::Interval { stage, stack_bytes, work } => {
                    self.cost.stages[stage as usize] += StageCost::of_interval(work);
                    self.footprint.stack_bytes = self.footprint.stack_bytes.max(stack_bytes.into());
                }
                Event::Block { address, work } => {
                    *self.profile.entry(address).or_default() += StageCost::of_interval(work);
                }
                Event::Waiting => break Ok(()),
                Event::Trapped => break Err(trap::explain(self.mailbox.trap()?, &self.image)),
                Event::Panicked => {
                    let text = String::from_utf8_lossy(&self.mailbox.reply()?).replace('\n', " ");
                    break Err(Error::Panic(text));
                }
                Event::Hung { address } => {
                    let function = self.image.function_at(address);
                    break Err(Error::Hang {
                        instructions_max: self.options.instructions_max,
                        function,
                    });
                }
            }
        };
        self.read_log()?;
        self.footprint.heap_used_bytes = self.mailbox.heap_used_bytes()?.into();
        self.qemu = outcome.is_ok().then_some(qemu);
        outcome
    }

    fn read_log(&mut self) -> Result<(), Error> {
        self.log.extend(self.image.decode_log(&self.mailbox.take_log()?));
        Ok(())
    }
}
