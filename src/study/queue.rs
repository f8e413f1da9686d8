use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use crate::compute::Compute;
use crate::sim::Run;
use crate::work::{Slice, Slices};

/// Makes `count` runs, one to a thread. Each is started from its number, stepped while it `goes_on`,
/// and then `finished`. `None` if the work is cancelled.
pub async fn run_each(
    slices: &Slices,
    count: usize,
    start: impl Fn(usize) -> Option<Run> + Sync,
    goes_on: impl Fn(&Run) -> bool + Sync,
    finished: impl Fn(usize, Run, Compute<'_>) + Sync,
) -> Option<()> {
    let next = AtomicUsize::new(0);
    // Returns whether there is nothing left for this thread.
    let advance = |current: &mut Option<(usize, Run)>, slice: Slice<'_>| {
        let compute = slice.compute.on_one_thread();
        while !slice.is_over() && !compute.is_cancelled() {
            match current {
                Some((_, run)) if goes_on(run) => {
                    if slice.piece(|compute| run.step_with(compute.on_one_thread())).is_none() {
                        break;
                    }
                }
                Some(_) => {
                    if let Some((number, run)) = current.take() {
                        finished(number, run, compute);
                    }
                }
                None => match next.fetch_add(1, Ordering::Relaxed) {
                    number if number < count => *current = start(number).map(|run| (number, run)),
                    _ => return true,
                },
            }
        }
        false
    };
    let mut threads = vec![None; slices.threads()];
    let all_threads = |slice: Slice<'_>| {
        threads
            .par_iter_mut()
            .with_max_len(1)
            .map(|current| advance(current, slice))
            .min()
            .filter(|&is_done| is_done)
    };
    slices.repeat(all_threads).await.map(drop)
}
