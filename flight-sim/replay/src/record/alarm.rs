//! The alarm threshold, and whether there was enough typical data to set it.

use serde::{Deserialize, Serialize};

/// With fewer typical scores than this past the threshold, the true rate can be twice the set one.
const SCORES_PAST_THRESHOLD_MIN: u32 = 4;

/// Fewer frames than this have not seen the usual range of light and exposure.
const FRAMES_MIN: u32 = 10;

/// What a false-alarm rate counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Per {
    /// A table's row, or a crop.
    Item,
    /// A tile, alone or in a frame.
    Tile,
    /// A frame, by its worst tile.
    Frame,
}

impl Per {
    /// One word in lower case.
    pub fn name(self) -> &'static str {
        ["item", "tile", "frame"][self as usize]
    }
}

/// The threshold that the flight code held scores to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alarm {
    /// What the rate counts.
    pub per: Per,
    /// The share of typical data that is to raise an alarm.
    pub false_alarm_rate: f64,
    /// The same, as the flight code takes it.
    pub one_in: u32,
    /// The typical scores on board.
    pub calibrated_on: u32,
    /// Whether they are enough for any score to raise an alarm.
    pub calibrated: bool,
    /// What to know if they are few.
    pub note: Option<String>,
}

impl Alarm {
    pub(crate) fn new(per: Per, one_in: u32, calibrated_on: u32) -> Self {
        let (unit, needed) = (per.name(), one_in - 1);
        let calibrated = calibrated_on >= needed;
        let note = if !calibrated {
            let cause =
                if calibrated_on == 0 { "; none counts until the prior holds 64" } else { "" };
            Some(format!(
                "too little typical data to calibrate the alarm: one false alarm in {one_in} \
                 {unit}s needs the scores of {needed} typical {unit}s, and there are {calibrated_on}\
                 {cause}"
            ))
        } else {
            (calibrated_on < SCORES_PAST_THRESHOLD_MIN * one_in).then(|| {
                format!(
                    "the threshold rests on the highest {} of {calibrated_on} typical {unit}s, so \
                     the true rate may be twice the one set",
                    (calibrated_on + 1) / one_in
                )
            })
        };
        let false_alarm_rate = 1.0 / f64::from(one_in);
        Self { per, false_alarm_rate, one_in, calibrated_on, calibrated, note }
    }

    /// Warns if the typical tiles come from only a few `frames`. Zero means that they came singly.
    pub(crate) fn with_frames(mut self, frames: u32) -> Self {
        if self.calibrated && (1..FRAMES_MIN).contains(&frames) {
            self.note = Some(format!(
                "the tiles of a frame share its light, and the typical frames number only {frames}: \
                 a frame in other light can raise far more false alarms than were set"
            ));
        }
        self
    }
}
