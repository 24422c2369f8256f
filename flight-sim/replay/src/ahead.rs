//! Keeps the other cores busy with what comes next.

use std::sync::mpsc;
use std::thread;

/// Each holds up to two results, which may be large frames.
const WORKERS_MAX: usize = 4;

/// Gives `consume` what `make` makes of each item, in order. Other threads do the making, a few
/// items ahead, so memory does not grow with the items.
pub fn ahead<I: Sync, T: Send, R>(
    items: &[I],
    make: impl Fn(&I) -> T + Sync,
    consume: impl FnOnce(&mut dyn Iterator<Item = T>) -> R,
) -> R {
    if items.len() < 2 {
        return consume(&mut items.iter().map(make));
    }
    let workers = thread::available_parallelism().map_or(1, usize::from).min(WORKERS_MAX);
    thread::scope(|scope| {
        let start = |first: usize| {
            let (sender, made) = mpsc::sync_channel(1);
            let own = items.iter().skip(first).step_by(workers).map(&make);
            scope.spawn(move || own.into_iter().all(|result| sender.send(result).is_ok()));
            made
        };
        let queues = Vec::from_iter((0..workers).map(start));
        consume(&mut queues.iter().cycle().map_while(|queue| queue.recv().ok()))
    })
}

/// What `make` makes of each item, on all cores.
pub fn all_at_once<I: Sync, T: Send>(items: &[I], make: impl Fn(&I) -> T + Sync) -> Vec<T> {
    // Handing over a result takes as long as reading a tile, so they go in runs.
    let runs = Vec::from_iter(items.chunks(items.len().div_ceil(64).max(1)));
    ahead(&runs, |run| Vec::from_iter(run.iter().map(&make)), |made| made.flatten().collect())
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use super::*;

    #[test]
    fn results_keep_their_order() {
        for count in [0, 1, 2, 7, 1001] {
            let items = Vec::from_iter(0..count);
            assert_eq!(all_at_once(&items, |&item| item), items);
        }
    }

    #[test]
    fn little_is_made_that_is_not_consumed() {
        let made = AtomicUsize::new(0);
        ahead(&[(); 1000], |()| made.fetch_add(1, Relaxed), |results| results.next());
        assert!(made.into_inner() <= 1 + 2 * WORKERS_MAX);
    }
}
