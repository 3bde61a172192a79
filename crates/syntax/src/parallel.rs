//! Spreads the work on a change's files over the processor's cores.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};

/// Starting a thread costs about as much as parsing a few hundred bytes.
const BYTES_FOR_A_THREAD: usize = 4_096;
const MOST_THREADS: usize = 8;

/// Takes the items in order. The result is `None` for one on which `work` panicked.
pub(crate) fn map<'a, T: Sync, R: Send>(
    items: &'a [T],
    bytes: usize,
    work: impl Fn(&'a T) -> R + Sync,
) -> Vec<Option<R>> {
    let next = AtomicUsize::new(0);
    let drain = || {
        let taken =
            std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).map_while(|at| Some((at, items.get(at)?)));
        taken.map(|(at, item)| (at, catch_unwind(AssertUnwindSafe(|| work(item))).ok())).collect::<Vec<_>>()
    };
    let wanted = items.len().min(bytes / BYTES_FOR_A_THREAD).min(MOST_THREADS);
    let threads = if wanted > 1 { std::thread::available_parallelism().map_or(1, usize::from).min(wanted) } else { 1 };
    let mut done = std::thread::scope(|scope| {
        let helpers: Vec<_> =
            (1..threads).filter_map(|_| std::thread::Builder::new().spawn_scoped(scope, drain).ok()).collect();
        let mut done = drain();
        done.extend(helpers.into_iter().filter_map(|helper| helper.join().ok()).flatten());
        done
    });
    done.sort_unstable_by_key(|(at, _)| *at);
    done.into_iter().map(|(_, result)| result).collect()
}
