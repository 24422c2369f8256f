//! One flip of each campaign.

use std::ops::Range;

use anyhow::Result;
use dropstone::{Cause, downlink};
use flight_sim_synth::Chance;

use crate::subject::Subject;
use crate::{Fate, Flip};

/// The library must refuse the bytes, and keep what it had.
pub fn stored(subject: &mut Subject, chance: &mut Chance) -> Result<Flip> {
    let kind = chance.below(4);
    let (place, mut bytes) = match kind {
        0 => ("prior", subject.prior.clone()),
        1 => ("parameters", subject.params().to_stored().into()),
        2 => (subject.model_name(), subject.model.clone()),
        _ => ("results", subject.packet.clone()),
    };
    let bit = chance.below(bytes.len() * 8);
    bytes[bit / 8] ^= 1 << (bit % 8);
    let outcome = match kind {
        0 => subject.computer.load_prior(&bytes),
        1 => subject.computer.load_params(&bytes),
        2 => subject.load_model(&bytes),
        _ => downlink::read(&bytes).map(drop).map_err(Into::into),
    };
    let fate = match outcome {
        Ok(()) => Fate::Failed("the damaged bytes were accepted".into()),
        Err(error) if !error.is::<dropstone::Error>() => Fate::Failed(format!("{error:#}")),
        Err(_) if kind == 0 && subject.computer.save_prior()? != subject.prior => {
            Fate::Failed("the refusal changed the prior".into())
        }
        Err(_) => Fate::Detected,
    };
    Ok(Flip { place, bit: bit as u32, fate })
}

/// The next job must end in an error, and so give no pick.
pub fn resting(subject: &mut Subject, chance: &mut Chance) -> Result<Flip> {
    let (place, start_bit, bit) = draw(&subject.resting_regions()?, chance);
    if place == "fitted models" {
        subject.job()?;
    }
    subject.computer.upset(start_bit + bit, 0)?;
    let fate = match subject.job().map_err(anyhow::Error::downcast::<dropstone::Error>) {
        Ok(downlink) => {
            Fate::Failed(format!("the job went on to {} picks", downlink.summary.pick_count))
        }
        Err(Ok(error)) if matches!(error.cause, Cause::Damaged | Cause::NotAnEngine) => {
            subject.computer.upset(start_bit + bit, 0)?;
            Fate::Detected
        }
        Err(Ok(error)) => Fate::Failed(format!("the damage was not named: {error}")),
        Err(Err(crash)) => Fate::Failed(format!("{crash:#}")),
    };
    Ok(Flip { place, bit, fate })
}

/// A frame or tile is ranked and committed, and one of the two jobs is hit. Either may end in an
/// error, but not crash, hang, write outside the arena or give an unsafe pick. Damage that went
/// unseen stays for the next flip.
pub fn scratch(subject: &mut Subject, chance: &mut Chance) -> Result<Flip> {
    let regions = subject.regions()?;
    loop {
        let (place, start_bit, bit) = draw(&regions, chance);
        let hit_job = usize::from(chance.below(8) == 0);
        let after_steps = 1 + chance.below(subject.steps[hit_job] as usize) as u32;
        let (mut was_hit, mut fate) = (false, Fate::Survived(0));
        for job in 0..2 {
            if job == hit_job {
                subject.computer.upset(start_bit + bit, after_steps)?;
            }
            let outcome = if job == 0 {
                subject.job().map(Some)
            } else {
                subject.computer.commit().map(|()| None)
            };
            if let Err(crash) = &outcome
                && !crash.is::<dropstone::Error>()
            {
                return Ok(Flip { place, bit, fate: Fate::Failed(format!("{crash:#}")) });
            }
            let usage = subject.computer.usage()?;
            was_hit |= job == hit_job && usage.last_job_steps >= after_steps;
            fate = match outcome {
                _ if usage.stray_words > 0 => Fate::Failed("a write fell outside the arena".into()),
                Ok(Some(downlink)) if !subject.has_safe_picks(&downlink)? => {
                    Fate::Failed("a pick is not clear".into())
                }
                Ok(Some(downlink)) => Fate::Survived(downlink.summary.pick_count),
                Ok(None) => fate,
                Err(_) => subject.restart().and(Ok(Fate::Detected))?,
            };
            if !matches!(fate, Fate::Survived(_)) {
                break;
            }
        }
        if was_hit || matches!(fate, Fate::Failed(_)) {
            return Ok(Flip { place, bit, fate });
        }
    }
}

/// A region, its first bit, and a bit within it. Every region is as likely, so that the small ones,
/// where picks are made, are hit often.
fn draw(regions: &[(&'static str, Range<usize>)], chance: &mut Chance) -> (&'static str, u32, u32) {
    let (place, bytes) = &regions[chance.below(regions.len())];
    (place, bytes.start as u32 * 8, chance.below(bytes.len() * 8) as u32)
}
