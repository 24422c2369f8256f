//! The `[safety]` table: metres and degrees in place of fixed point.

use anyhow::{Result, ensure};
use dropstone::geometry::{ENVELOPE_MAX, Safety, Volume};
use serde::{Deserialize, Serialize};

use super::briefly;
use crate::convert::to_fixed;

/// The rover of a configured envelope. Every frame of the run is taken to be from it.
const CONFIGURED_ROVER: u32 = 1000;

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SafetyConfig {
    reach_m: Option<f64>,
    pointing_error_mrad: Option<f64>,
    sun_cone_deg: Option<f64>,
    mast_head_m: Option<[f64; 3]>,
    laser_aside_m: Option<f64>,
    laser_above_m: Option<f64>,
    /// The number that frames carry on board, if the envelope is configured.
    rover: Option<u32>,
    envelope: Option<Vec<VolumeConfig>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) keep_out: Vec<VolumeConfig>,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct VolumeConfig {
    min_m: [f64; 3],
    max_m: [f64; 3],
}

impl SafetyConfig {
    pub fn apply(&self, safety: &mut Safety) -> Result<()> {
        let radians_per_degree = 1f64.to_radians();
        for (name, given, most, unit, bits, place) in [
            ("reach_m", self.reach_m, 100.0, 1.0, 16, &mut safety.reach_m_q16),
            (
                "pointing_error_mrad",
                self.pointing_error_mrad,
                125.0,
                1e-3,
                30,
                &mut safety.pointing_error_rad_q30,
            ),
            (
                "sun_cone_deg",
                self.sun_cone_deg,
                90.0,
                radians_per_degree,
                30,
                &mut safety.sun_cone_rad_q30,
            ),
            ("laser_aside_m", self.laser_aside_m, 2.0, 1.0, 16, &mut safety.laser_aside_m_q16),
            ("laser_above_m", self.laser_above_m, 2.0, 1.0, 16, &mut safety.laser_above_m_q16),
        ] {
            if let Some(given) = given {
                ensure!(
                    (0.0..=most).contains(&given),
                    "safety.{name} is {given}, but must be from 0 to {most}"
                );
                *place = to_fixed(given * unit, bits) as u32;
            }
        }
        if let Some(head_m) = self.mast_head_m {
            safety.mast_head_m_q16 = position("safety.mast_head_m", head_m)?;
        }
        ensure!(
            self.rover.is_none() || self.envelope.is_some(),
            "safety.rover needs safety.envelope"
        );
        if let Some(envelope) = &self.envelope {
            ensure!(
                self.mast_head_m.is_some(),
                "safety.envelope needs safety.mast_head_m: the beam starts there"
            );
            ensure!(
                envelope.len() <= ENVELOPE_MAX,
                "safety.envelope has more than {ENVELOPE_MAX} volumes"
            );
            (safety.rover, safety.envelope_count) =
                (self.rover.unwrap_or(CONFIGURED_ROVER), envelope.len() as u32);
            for (place, volume) in safety.envelope.iter_mut().zip(envelope) {
                *place = volume.fixed("safety.envelope")?;
            }
        }
        Ok(safety.check()?)
    }

    pub fn of(safety: &Safety) -> Self {
        let usual = Safety::default();
        let is_usual = (safety.rover, safety.envelope_count, safety.envelope)
            == (usual.rover, usual.envelope_count, usual.envelope);
        let metres = |point: [i32; 3]| point.map(|x| briefly(x, 16, 1.0));
        let volumes = safety.envelope.iter().take(safety.envelope_count as usize);
        let volumes = volumes
            .map(|it| VolumeConfig { min_m: metres(it.min_m_q16), max_m: metres(it.max_m_q16) });
        Self {
            reach_m: Some(briefly(safety.reach_m_q16 as i32, 16, 1.0)),
            pointing_error_mrad: Some(briefly(safety.pointing_error_rad_q30 as i32, 30, 1e-3)),
            sun_cone_deg: Some(briefly(safety.sun_cone_rad_q30 as i32, 30, 1f64.to_radians())),
            mast_head_m: Some(metres(safety.mast_head_m_q16)),
            laser_aside_m: Some(briefly(safety.laser_aside_m_q16 as i32, 16, 1.0)),
            laser_above_m: Some(briefly(safety.laser_above_m_q16 as i32, 16, 1.0)),
            rover: (!is_usual).then_some(safety.rover),
            envelope: (!is_usual).then(|| volumes.collect()),
            keep_out: Vec::new(),
        }
    }

    /// The rover that every frame is taken to be from, if the envelope is configured.
    pub fn rover(&self) -> Option<u32> {
        self.envelope.as_ref().map(|_| self.rover.unwrap_or(CONFIGURED_ROVER))
    }

    /// The volumes that every frame brings.
    pub fn keep_out(&self) -> Result<Vec<Volume>> {
        self.keep_out.iter().map(|volume| volume.fixed("safety.keep_out")).collect()
    }
}

impl VolumeConfig {
    fn fixed(&self, name: &str) -> Result<Volume> {
        let ordered = self.min_m.iter().zip(self.max_m).all(|(&min, max)| min <= max);
        ensure!(
            ordered,
            "a volume of {name} has min_m {:?} above max_m {:?}",
            self.min_m,
            self.max_m
        );
        Ok(Volume {
            min_m_q16: position(name, self.min_m)?,
            max_m_q16: position(name, self.max_m)?,
        })
    }
}

fn position(name: &str, point_m: [f64; 3]) -> Result<[i32; 3]> {
    ensure!(
        point_m.iter().all(|x| x.abs() <= 1000.0),
        "{name} has {point_m:?}, more than 1,000 m away"
    );
    Ok(point_m.map(|x| to_fixed(x, 16)))
}
