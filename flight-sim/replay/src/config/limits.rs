//! The `[limits]` table.

use dropstone::Limits;
use serde::{Deserialize, Serialize};

use super::set;

macro_rules! limits {
    ($($field:ident)*) => {
        /// See [`Limits`].
        #[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
        #[serde(default, deny_unknown_fields)]
        #[expect(missing_docs, reason = "the fields are those of the flight struct")]
        pub struct LimitsConfig {
            $(pub $field: Option<u32>,)*
            pub takes_frames: Option<bool>,
        }

        impl LimitsConfig {
            pub(super) fn apply(&self, limits: &mut Limits) {
                $(set(&mut limits.$field, self.$field);)*
                set(&mut limits.takes_frames, self.takes_frames.map(u32::from));
            }

            pub(super) fn of(limits: &Limits) -> Self {
                Self { $($field: Some(limits.$field),)* takes_frames: Some(limits.takes_frames != 0) }
            }
        }
    };
}

limits!(
    width_max_px height_max_px targets_max sol_targets_max given_points_max given_dims bands
    autoencoder_bytes_max autoencoder_scratch_bytes
);
