//! What `replay`, `demo` and `study` share: getting frames ready, running them and drawing them.

use std::path::Path;
use std::sync::mpsc;
use std::thread;

use anyhow::{Context, Result, bail};
use flight_sim_formats::{FORMATS, Frame};
use flight_sim_replay::{FrameRecord, Mission, Packet, Replay, Setup, replay};

use super::frames_page::heading;
use crate::out_folder::OutFolder;
use crate::pictures::Drawn;
use crate::show;

/// Refuses a mission without frames, and gives it the targets of a table if there is one.
pub fn prepare(setup: &Setup, mut mission: Mission, targets: Option<&Path>) -> Result<Mission> {
    if let Some(prior) = &setup.prior {
        mission.follow(prior);
    }
    if mission.entries.is_empty() {
        show::skipped(&mission.skipped);
        bail!("no frame was found that can be run. flight-sim reads {FORMATS}");
    }
    if let Some(table) = targets {
        let unused = mission.give_targets(table)?;
        if unused > 0 {
            eprintln!("note: {unused} targets in {} are for other frames", table.display());
        }
    }
    Ok(mission)
}

/// Replays with a progress bar, and draws each frame into `folder`.
pub fn run(setup: &Setup, mission: &Mission, mut folder: Option<&mut OutFolder>) -> Result<Replay> {
    let bar = show::progress(mission.entries.len(), "frames");
    let results = match &mut folder {
        Some(folder) => run_and_draw(setup, mission, folder, || bar.inc(1))?,
        None => replay(setup, mission, |_| {
            bar.inc(1);
            Ok(())
        })?,
    };
    drop(bar);
    if results.frames.is_empty() {
        show::skipped(&results.skipped);
        bail!("no frame could be run");
    }
    if let Some(folder) = folder {
        for Packet { sol, prior, contents, .. } in &results.packets {
            let whose = if results.priors.len() > 1 { format!("-{prior}") } else { String::new() };
            folder.write(&format!("sol-{sol}{whose}"), ".results", contents)?;
        }
    }
    Ok(results)
}

/// Each frame is drawn on another thread, while the next one runs.
fn run_and_draw(
    setup: &Setup,
    mission: &Mission,
    folder: &mut OutFolder,
    on_frame: impl Fn(),
) -> Result<Replay> {
    thread::scope(|scope| {
        let (sender, ran) = mpsc::sync_channel::<(Frame, FrameRecord)>(1);
        let draw =
            |(frame, record)| Drawn::write(folder, setup, (&frame, &record), &heading(&record));
        let painter = scope.spawn(|| ran.into_iter().map(draw).collect::<Result<Vec<_>>>());
        let results = replay(setup, mission, move |ran| {
            on_frame();
            let Some((frame, record)) = ran else { return Ok(()) };
            sender.send((frame.clone(), record.clone())).ok().context("drawing has stopped")
        });
        // If drawing failed, its error is the cause of the other.
        let drawn = painter.join().expect("drawing does not panic")?;
        let mut results = results?;
        drawn
            .into_iter()
            .zip(&mut results.frames)
            .for_each(|(drawn, record)| drawn.name_in(record));
        Ok(results)
    })
}
