//! What `rank` and `scan` share: their prior, and the options and words of the alarm.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use flight_sim_replay::{Alarm, HISTORY_SCORES, Setup};

use crate::show::Page;
use crate::stored;

#[derive(clap::Args)]
pub struct Threshold {
    /// Typical data, kept out of the prior, that sets the alarm [default: the prior's later sols]
    #[arg(long, value_name = "PATH")]
    pub calibrate: Option<PathBuf>,
    /// The share of typical data that may raise an alarm, such as 0.05 or 5% [default: 0.5%]
    #[arg(long, value_name = "RATE", value_parser = rate, conflicts_with = "rare_one_in")]
    pub false_alarm_rate: Option<f64>,
}

fn rate(text: &str) -> Result<f64> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |percent| (percent, 100.0));
    let rate = number.trim().parse::<f64>()? / whole;
    ensure!(
        (1.0 / HISTORY_SCORES as f64..=0.5).contains(&rate),
        "a rate is from 1 in {HISTORY_SCORES} (0.049%) to 0.5 (50%)"
    );
    Ok(rate)
}

impl Threshold {
    /// The flight code takes one in a whole number, so a rate between two is rounded down.
    pub fn apply(&self, rare_one_in: &mut Option<u32>) {
        let one_in = self.false_alarm_rate.map(|rate| (1.0 / rate - 1e-9).ceil() as u32);
        *rare_one_in = one_in.or(*rare_one_in);
    }
}

/// Puts a saved prior in the setup. Any other path is given back, to be read as data.
pub fn unsaved<'a>(prior: Option<&'a Path>, setup: &mut Setup) -> Result<Option<&'a Path>> {
    setup.prior = prior.filter(|path| stored::is_stored(path)).map(stored::read).transpose()?;
    Ok(prior.filter(|_| setup.prior.is_none()))
}

/// Such as `5%` or `0.36%`.
pub fn percent(share: f64) -> String {
    format!("{}%", (share * 1e4).round() / 1e2)
}

/// Says how many of how many raised an alarm, or why none could. Each line starts with `whose`.
pub fn describe(page: &mut Page, whose: &str, alarm: &Alarm, [raised, of]: [usize; 2]) {
    let (unit, rate) = (alarm.per.name(), percent(alarm.false_alarm_rate));
    if alarm.calibrated {
        page.line(format_args!(
            "{whose}Alarms: {raised} of {of} {unit}s, where chance gives {:.1}; the threshold is set for \
             {rate} on {} typical {unit}s",
            of as f64 * alarm.false_alarm_rate,
            alarm.calibrated_on
        ));
    }
    if let Some(note) = &alarm.note {
        page.line(format_args!("{whose}Note: {note}"));
    }
}
