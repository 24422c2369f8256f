//! One file a filter, stacked into bands.

use crate::alike::{Sides, read_alike};
use crate::{Entry, Error, Frame};
use dropstone_base::limits::BANDS_MAX;
use std::collections::HashMap;
use std::path::Path;

/// One frame with the bands of all these files, in their order and on one scale. It has the
/// geometry of the first. An error names the file at fault, if there are several.
pub fn stack(paths: &[impl AsRef<Path>]) -> Result<Frame, Error> {
    stack_within(paths, Sides::Limited)
}

/// The same with no limit on the sides, for a frame that goes to the flight code in strips.
pub fn stack_any_size(paths: &[impl AsRef<Path>]) -> Result<Frame, Error> {
    stack_within(paths, Sides::Any)
}

fn stack_within(paths: &[impl AsRef<Path>], sides: Sides) -> Result<Frame, Error> {
    if paths.len() > BANDS_MAX as usize {
        return Err(Error::TooManyBands(paths.len()));
    }
    let mut whole: Option<Frame> = None;
    for (frame, path) in read_alike(paths, sides).into_iter().zip(paths) {
        let blame = |cause: Error| match paths.len() {
            1 => cause,
            _ => Error::InStack { name: path.as_ref().display().to_string(), cause: cause.into() },
        };
        let frame = frame.map_err(blame)?;
        // Archives save some narrow-band frames as three equal channels.
        let frame = if paths.len() > 1 && frame.is_grey() { frame.band(0) } else { frame };
        let Some(whole) = &mut whole else {
            whole = Some(frame);
            continue;
        };
        let [given_px, expected_px] = [&frame, whole].map(|it| [it.width_px, it.height_px]);
        if given_px != expected_px {
            return Err(blame(Error::StackSize { given_px, expected_px }));
        }
        whole.samples.append(&frame.samples);
    }
    match whole.ok_or(Error::NoPixels)? {
        whole if whole.bands() > BANDS_MAX => Err(Error::TooManyBands(whole.bands() as usize)),
        whole => Ok(whole),
    }
}

/// Groups the files that are filters of one observation, each group by filter number. Any other
/// file is a group by itself. Groups keep the order of their first files.
pub fn filter_sets(entries: &[Entry]) -> Vec<Vec<Entry>> {
    let filter = |entry: &Entry| entry.shot.filter.as_ref().map(|(_, filter)| *filter);
    let (mut sets, mut open) = (Vec::<Vec<Entry>>::new(), HashMap::new());
    for entry in entries {
        let mut place = sets.len();
        if let Some((series, _)) = &entry.shot.filter {
            let sol = entry.is_dated().then_some(entry.sol);
            let key = (entry.path.parent(), sol, series, entry.shot.thumbnail);
            // A filter that comes round again starts the next pointing.
            let has_room =
                |&place: &usize| sets[place].iter().all(|it| filter(it) != filter(entry));
            place = open.get(&key).copied().filter(has_room).unwrap_or(place);
            open.insert(key, place);
        }
        sets.resize_with(sets.len().max(place + 1), Vec::new);
        sets[place].push(entry.clone());
    }
    sets.iter_mut().for_each(|set| set.sort_by_key(filter));
    sets
}
