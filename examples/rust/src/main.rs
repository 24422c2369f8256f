//! Stands in for the rest of the flight software: one frame a sol, and a reset every night.

use std::error::Error;
use std::{env, fs};

use dropstone::geometry::{CAMERA_CAHV, Camera, ROVER_MSL, View};
use dropstone::{FrameInfo, Stamp, Target};
use dropstone_example::{Arena, FRAME_SIDE_PX, Rover, Task};

struct StandIn {
    counts: Vec<u16>,
    non_volatile: [[u8; 64 << 10]; 2],
}

impl Rover for StandIn {
    fn counts(&self) -> &[u16] {
        &self.counts
    }

    fn slots(&mut self) -> [&mut [u8]; 2] {
        self.non_volatile.each_mut().map(|slot| &mut slot[..])
    }

    fn observe(&mut self, target: &Target) {
        let range_m = f64::from(target.aim.range_m_q16) / 65536.0;
        println!("pick: aim at {},{}, {range_m:.2} m away", target.aim_x, target.aim_y);
    }

    fn downlink(&mut self, packet: &[u8]) {
        let checksum = u32::from_be_bytes([12, 13, 14, 15].map(|at| packet[at]));
        println!("downlink: {} bytes, checksum {checksum:08x}", packet.len());
    }
}

/// A rover takes these from its mast and its ephemeris. Here, a Navcam looks down to the right.
fn frame_info(sol: u32) -> FrameInfo {
    let fixed = |bits, vector: [f64; 3]| vector.map(|x| (x * 2f64.powi(bits)).round() as i32);
    let camera = Camera {
        kind: CAMERA_CAHV,
        c_m_q16: fixed(16, [1.02, 0.66, -1.85]),
        a_q30: fixed(30, [0.0, 0.8, 0.6]),
        h_px_q12: fixed(12, [-1224.0, 409.2, 306.9]),
        v_px_q12: fixed(12, [0.0, -325.2, 1286.1]),
        ..Camera::default()
    };
    let sun_q30 = fixed(30, [0.0, 0.0, -1.0]);
    let view = View { rover: ROVER_MSL, camera, sun_q30, ..View::default() };
    FrameInfo { stamp: Stamp { sol, ..Stamp::default() }, view }
}

/// A full Navcam frame's PDS3 file ends in its counts, as big-endian words.
fn read_frame(path: &str) -> Option<Vec<u16>> {
    let file = fs::read(path).ok()?;
    let start = file.len().checked_sub(2 * FRAME_SIDE_PX.pow(2) as usize)?;
    Some(file[start..].as_chunks().0.iter().map(|word| u16::from_be_bytes(*word)).collect())
}

fn run_cycles(task: &mut Task, rover: &mut StandIn) {
    loop {
        match task.cycle(rover) {
            // Other tasks run here.
            Ok(true) => {}
            Ok(false) => break,
            Err(error) => println!("event: step ended with cause {}", error.cause as u32),
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    if env::args().len() < 2 {
        return Err("usage: rover FRAME.IMG...".into());
    }
    let mut arena = Box::new(Arena([0; _]));
    let rover = &mut StandIn { counts: Vec::new(), non_volatile: [[0; _]; _] };
    for (sol, path) in (1..).zip(env::args().skip(1)) {
        rover.counts =
            read_frame(&path).ok_or(format!("cannot read 1024 x 1024 counts from {path}"))?;
        println!("sol {sol}");
        let mut task = Task::start(&mut arena, rover)?;
        run_cycles(&mut task, rover);
        task.on_frame(&frame_info(sol), rover)?;
        run_cycles(&mut task, rover);
        task.on_end_of_sol(rover)?;
        run_cycles(&mut task, rover);
    }
    Ok(())
}
