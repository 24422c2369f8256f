//! The frames of a download that only repeat another one.

use crate::Entry;
use crate::shot::Eye;
use serde::Serialize;
use std::collections::HashSet;

/// Why a frame adds nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Redundancy {
    /// It is the thumbnail of a frame that is there.
    Thumbnail,
    /// It is the right eye of a Navcam or Hazcam pair whose left frame is there.
    RightEye,
}

/// For each entry, whether another of them makes it redundant. Replaying both would make every
/// rock look familiar the second time.
pub fn redundancies(entries: &[Entry]) -> Vec<Option<Redundancy>> {
    fn key(entry: &Entry, eye: Eye) -> Option<(&Option<String>, &String, Eye)> {
        Some((&entry.shot.camera, entry.shot.exposure.as_ref()?, eye))
    }
    let full = entries.iter().filter(|entry| !entry.shot.thumbnail);
    let full: HashSet<_> = full.filter_map(|entry| key(entry, entry.shot.eye)).collect();
    let redundancy = |entry: &Entry| {
        let (shot, is_there) =
            (&entry.shot, |eye| key(entry, eye).is_some_and(|it| full.contains(&it)));
        let is_stereo = matches!(shot.camera.as_deref(), Some("Navcam" | "Hazcam"));
        let has_left = is_stereo && shot.eye == Eye::Right && is_there(Eye::Left);
        if shot.thumbnail {
            (has_left || is_there(shot.eye)).then_some(Redundancy::Thumbnail)
        } else {
            has_left.then_some(Redundancy::RightEye)
        }
    };
    entries.iter().map(redundancy).collect()
}
