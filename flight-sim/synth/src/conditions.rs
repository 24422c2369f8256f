//! What changes from one sol to the next.

/// The least and the most of what each sol draws anew.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Conditions {
    /// The camera's elevation, which sets the ranges in view.
    pub(crate) tilt_deg: [f32; 2],
    pub(crate) sun_elevation_deg: [f32; 2],
    /// The mean count before vignetting.
    pub(crate) exposure_counts: [f32; 2],
    /// Where a planted rock lies, across and down the frame.
    pub(crate) planted_share: [f32; 2],
}

impl Conditions {
    /// Range, exposure and shadow length each vary threefold or more.
    pub const VARIED: Self = Self {
        tilt_deg: [-48.0, -32.0],
        sun_elevation_deg: [20.0, 75.0],
        exposure_counts: [550.0, 1800.0],
        planted_share: [0.16, 0.62],
    };

    /// Like the archived frames that AEGIS ran on, with all the ground within the laser's 7 m.
    pub const STEADY: Self = Self {
        tilt_deg: [-45.0, -39.5],
        sun_elevation_deg: [30.0, 68.0],
        exposure_counts: [1100.0, 1450.0],
        planted_share: [0.2, 0.62],
    };
}
