//! A cyclic task round dropstone. None of its calls runs for longer than one step.
#![no_std]
#![forbid(unsafe_code)]

use dropstone::downlink::PACKET_BYTES;
use dropstone::{Cause, Engine, Error, Frame, FrameInfo, Job, Params, Pixels, Target};

/// The side of the camera's frames.
pub const FRAME_SIDE_PX: u32 = 1024;

/// Units of work for each cycle. One takes at most a million instructions.
const CREDIT: u32 = 1;

/// `flight-sim budget` gives the exact size; `Engine::init` refuses an arena that is too short.
#[repr(align(8))]
pub struct Arena(pub [u8; 2 << 20]);

/// What the rest of the flight software provides.
pub trait Rover {
    /// The last frame's 12-bit counts, which stay as they are until the task is idle.
    fn counts(&self) -> &[u16];
    /// Two areas of non-volatile memory, which hold the prior.
    fn slots(&mut self) -> [&mut [u8]; 2];
    /// Points an instrument.
    fn observe(&mut self, target: &Target);
    /// Sends a sol's results to Earth.
    fn downlink(&mut self, packet: &[u8]);
}

#[derive(Clone, Copy)]
enum Work {
    Loading,
    Ranking,
    Committing,
    Saving,
}

impl Work {
    /// The engine keeps no reference to a job, so nothing stays borrowed between cycles.
    fn job<'a>(self, rover: &'a mut impl Rover, info: &'a FrameInfo) -> Result<Job<'a>, Error> {
        Ok(match self {
            Self::Loading => Job::LoadFromSlots(rover.slots().map(|slot| &*slot)),
            Self::Ranking => {
                let counts = Pixels::Bits12(rover.counts());
                let frame = Frame::new(FRAME_SIDE_PX, FRAME_SIDE_PX, counts)?;
                Job::Frame { frame, info, outlines: None }
            }
            Self::Committing => Job::Commit,
            Self::Saving => Job::SaveToSlots(rover.slots()),
        })
    }
}

/// Everything that is lost in a reset.
pub struct Task<'a> {
    engine: Engine<'a>,
    work: Option<Work>,
    info: FrameInfo,
    packet: [u8; PACKET_BYTES],
    packet_bytes: usize,
}

impl<'a> Task<'a> {
    /// After every reset. At the first, both slots are blank: a cycle then ends the load with
    /// [`Cause::NoWholeSlot`], and the prior starts empty.
    pub fn start(arena: &'a mut Arena, rover: &mut impl Rover) -> Result<Self, Error> {
        let engine = Engine::init(&Params::default(), &mut arena.0)?;
        let (info, packet) = (FrameInfo::default(), [0; PACKET_BYTES]);
        let mut task = Self { engine, work: None, info, packet, packet_bytes: 0 };
        task.begin(Work::Loading, rover).map(|()| task)
    }

    /// A command, which is refused while the task is busy.
    pub fn on_frame(&mut self, info: &FrameInfo, rover: &mut impl Rover) -> Result<(), Error> {
        if self.work.is_some() {
            return Err(Cause::Busy.into());
        }
        self.info = *info;
        self.begin(Work::Ranking, rover)
    }

    /// A command, which is refused while the task is busy.
    pub fn on_end_of_sol(&mut self, rover: &mut impl Rover) -> Result<(), Error> {
        self.begin(Work::Committing, rover)
    }

    /// At every wake-up. Returns whether work is left. An error ends the job, and leaves the prior
    /// as it was.
    pub fn cycle(&mut self, rover: &mut impl Rover) -> Result<bool, Error> {
        let Some(work) = self.work.take() else { return Ok(false) };
        let step = self.engine.step(&mut work.job(rover, &self.info)?, CREDIT)?;
        match work {
            _ if !step.done => self.work = Some(work),
            Work::Ranking => self.act_on_picks(rover)?,
            Work::Committing => self.send_and_save(rover)?,
            Work::Loading | Work::Saving => {}
        }
        Ok(self.work.is_some())
    }

    fn begin(&mut self, work: Work, rover: &mut impl Rover) -> Result<(), Error> {
        self.engine.begin(&work.job(rover, &self.info)?)?;
        self.work = Some(work);
        Ok(())
    }

    fn act_on_picks(&mut self, rover: &mut impl Rover) -> Result<(), Error> {
        let results = self.engine.results()?;
        let picks = results.summary.picks.iter().take(results.summary.pick_count as usize);
        for target in picks.filter_map(|choice| results.targets.get(choice.pick.target as usize)) {
            rover.observe(target);
        }
        self.packet_bytes = self.engine.pack_results(&mut self.packet)?;
        Ok(())
    }

    fn send_and_save(&mut self, rover: &mut impl Rover) -> Result<(), Error> {
        if let Some(packet @ [_, ..]) = self.packet.get(..self.packet_bytes) {
            rover.downlink(packet);
        }
        (self.packet, self.packet_bytes) = ([0; PACKET_BYTES], 0);
        self.begin(Work::Saving, rover)
    }
}
