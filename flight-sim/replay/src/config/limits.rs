//! The `[limits]` table.

use dropstone::{FRAMES_WITH_OUTLINES, Limits, Params};
use serde::{Deserialize, Serialize};

use super::set;

/// Its key, its value if it is set, and its value in an engine.
type Limit = (&'static str, Option<u32>, fn(&Limits) -> u32);

macro_rules! limits {
    ($($field:ident)*) => {
        /// See [`Limits`].
        #[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
        #[serde(default, deny_unknown_fields)]
        #[expect(missing_docs, reason = "the fields are those of the flight struct")]
        pub struct LimitsConfig {
            $(pub $field: Option<u32>,)*
            pub takes_frames: Option<bool>,
            /// False if every frame comes with its outlines.
            pub segments: Option<bool>,
        }

        impl LimitsConfig {
            pub(super) fn apply(&self, limits: &mut Limits) {
                $(set(&mut limits.$field, self.$field);)*
                set(&mut limits.takes_frames, self.takes_frames.map(u32::from));
                if limits.takes_frames != 0 && self.segments == Some(false) {
                    limits.takes_frames = FRAMES_WITH_OUTLINES;
                }
            }

            /// A note for each limit that is set, and that the input overruled in all that `ran`.
            pub(crate) fn unused(&self, ran: &[Params]) -> Vec<String> {
                let limits: &[Limit] = &[
                    $((stringify!($field), self.$field, |it| it.$field),)*
                    ("takes_frames", self.takes_frames.map(u32::from), |it| it.takes_frames.min(1)),
                ];
                let note = |&(key, set, of): &Limit| {
                    let (set, used) = (set?, of(&ran.first()?.limits));
                    ran.iter().all(|params| of(&params.limits) != set).then(|| {
                        format!("the setting `limits.{key}` is not used: this input needs {used}, not {set}")
                    })
                };
                limits.iter().filter_map(note).collect()
            }

            pub(super) fn of(limits: &Limits) -> Self {
                Self {
                    $($field: Some(limits.$field),)*
                    takes_frames: Some(limits.takes_frames != 0),
                    segments: (limits.takes_frames == FRAMES_WITH_OUTLINES).then_some(false),
                }
            }
        }
    };
}

limits!(
    width_max_px height_max_px targets_max sol_targets_max given_points_max given_dims bands
    autoencoder_bytes_max autoencoder_scratch_bytes
);
