//! Long work, in slices on Bevy's task pool, so that it never holds up a frame or other work.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use bevy_tasks::futures_lite::FutureExt;
use bevy_tasks::{AsyncComputeTaskPool, Task, TaskPool};
use web_time::Instant;

use crate::compute::Compute;
use crate::error::{Error, Result, invalid};
use crate::recall::Recall;

/// There, work shares one thread with the frames.
const IS_BROWSER: bool = cfg!(target_arch = "wasm32");

/// Short enough that other work soon gets its turn, and long enough that taking turns costs little.
const SLICE: Duration = Duration::from_millis(if IS_BROWSER { 12 } else { 100 });

static IN_PROGRESS: AtomicUsize = AtomicUsize::new(0);

/// Cuts long work into slices.
pub struct Slices {
    is_cancelled: Box<dyn Fn() -> bool + Send + Sync>,
    length: Option<Duration>,
    recall: Option<Recall>,
}

/// One turn of some work.
#[derive(Clone, Copy)]
pub struct Slice<'a> {
    pub(crate) compute: Compute<'a>,
    end: Option<Instant>,
    recall: Option<&'a Recall>,
}

impl Slice<'_> {
    /// Whether the work should return, and go on in its next turn.
    pub fn is_over(self) -> bool {
        self.end.is_some_and(|end| Instant::now() >= end)
    }

    /// Does a piece of work that can only be cancelled, such as a generation. `None` if it has had to
    /// pause: the work must then return, and begin its next turn with the same piece.
    pub fn piece<T>(self, work: impl FnOnce(Compute<'_>) -> T) -> Option<T> {
        let mut compute = self.compute;
        compute.recall = self.recall;
        match self.recall {
            Some(recall) => recall.attempt(|| work(compute)),
            None => Some(work(compute)),
        }
    }
}

impl Slices {
    /// For work that has the machine to itself, and so needs only one.
    pub fn whole(is_cancelled: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { is_cancelled: Box::new(is_cancelled), length: None, recall: None }
    }

    /// For work that takes turns of this `length`. On `one_thread`, a piece pauses when its turn ends.
    pub(crate) fn taking_turns(self, length: Duration, one_thread: bool) -> Self {
        Self { length: Some(length), recall: one_thread.then(|| Recall::new(length)), ..self }
    }

    /// For a piece of work that is not cut up, but can be cancelled.
    pub fn compute(&self) -> Compute<'_> {
        Compute::default().until(&*self.is_cancelled)
    }

    /// How many pieces can be under way at once.
    pub fn threads(&self) -> usize {
        if self.recall.is_some() { 1 } else { rayon::current_num_threads() }
    }

    /// Gives `work` one slice after another until it has a result. `None` if it is cancelled.
    pub async fn repeat<T: Send>(
        &self,
        mut work: impl FnMut(Slice<'_>) -> Option<T> + Send,
    ) -> Option<T> {
        while !(self.is_cancelled)() {
            let slice = Slice {
                compute: self.compute(),
                end: self.length.map(|length| Instant::now() + length),
                recall: self.recall.as_ref(),
            };
            // On one of rayon's own threads, parallel work starts without a hand-over.
            if let Some(result) = rayon::scope(|_| work(slice)) {
                return Some(result);
            }
            next_turn().await;
        }
        None
    }
}

#[cfg(not(target_arch = "wasm32"))]
use bevy_tasks::futures_lite::future::yield_now as next_turn;

/// A future that only yields is polled again before the browser draws or handles any input.
#[cfg(target_arch = "wasm32")]
async fn next_turn() {
    use std::task::Poll;

    use wasm_bindgen::prelude::*;

    #[wasm_bindgen(raw_module = "./tab.js")]
    extern "C" {
        #[wasm_bindgen(js_name = onNextTurn)]
        fn on_next_turn(callback: JsValue);
    }
    let mut has_waited = false;
    let wait = std::future::poll_fn(|context| {
        if std::mem::replace(&mut has_waited, true) {
            return Poll::Ready(());
        }
        let waker = context.waker().clone();
        on_next_turn(Closure::once_into_js(|| waker.wake()));
        Poll::Pending
    });
    wait.await
}

/// Work in the background. Dropping it cancels the work without waiting for it.
pub struct Work<T> {
    latest: Publisher<T>,
    is_cancelled: Arc<AtomicBool>,
    ending: Mutex<Receiver<Result<()>>>,
    _task: Task<()>,
}

/// Where work leaves its latest state. An earlier one that nobody took is dropped.
pub struct Publisher<T>(Arc<Mutex<Option<T>>>);

impl<T> Publisher<T> {
    pub fn publish(&self, state: T) {
        self.swap(Some(state));
    }

    fn swap(&self, state: Option<T>) -> Option<T> {
        std::mem::replace(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), state)
    }
}

impl<T: Send + 'static> Work<T> {
    /// Work in one piece. It returns `None` if it has seen that it is cancelled.
    pub fn once(work: impl FnOnce(Compute<'_>) -> Option<T> + Send + 'static) -> Self {
        Self::in_slices(|slices, _| async move { work(slices.compute()) })
    }

    /// As [`Self::once`], for work that loses nothing by being cancelled and started again.
    pub(crate) fn piece(mut work: impl FnMut(Compute<'_>) -> Option<T> + Send + 'static) -> Self {
        Self::in_slices(
            |slices, _| async move { slices.repeat(|slice| slice.piece(&mut work)).await? },
        )
    }

    /// What `work` returns, unless it is `None`, is published last.
    pub(crate) fn in_slices<F: Future<Output = Option<T>> + Send + 'static>(
        work: impl FnOnce(Slices, Publisher<T>) -> F,
    ) -> Self {
        let latest = Arc::new(Mutex::new(None));
        let is_cancelled = Arc::new(AtomicBool::new(false));
        let (end, ending) = channel();
        let (flag, publisher) = (is_cancelled.clone(), Publisher(latest.clone()));
        let slices =
            Slices::whole(move || flag.load(Ordering::Relaxed)).taking_turns(SLICE, IS_BROWSER);
        let work = AssertUnwindSafe(work(slices, Publisher(latest.clone()))).catch_unwind();
        let task = AsyncComputeTaskPool::get_or_init(TaskPool::default).spawn(async move {
            let outcome = work.await.map(|last| {
                if let Some(last) = last {
                    publisher.publish(last);
                }
            });
            end.send(outcome.map_err(|payload| fault(&*payload))).ok();
        });
        IN_PROGRESS.fetch_add(1, Ordering::Relaxed);
        Self { latest: Publisher(latest), is_cancelled, ending: Mutex::new(ending), _task: task }
    }

    /// The latest state of the work in `slot`, which is emptied once the work has ended or failed.
    pub fn poll(slot: &mut Option<Self>) -> Result<Option<T>> {
        Self::poll_within(slot, Duration::ZERO)
    }

    /// As [`Self::poll`], after waiting up to `patience` for the work to end, where it has a thread to end on.
    pub(crate) fn poll_within(slot: &mut Option<Self>, patience: Duration) -> Result<Option<T>> {
        let Some(work) = slot else { return Ok(None) };
        let ending = work.ending.get_mut().unwrap_or_else(PoisonError::into_inner);
        let outcome =
            if IS_BROWSER { ending.try_recv().ok() } else { ending.recv_timeout(patience).ok() };
        let latest = work.latest.swap(None);
        slot.take_if(|_| outcome.is_some());
        outcome.unwrap_or(Ok(())).map(|()| latest)
    }
}

impl<T> Drop for Work<T> {
    fn drop(&mut self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
        IN_PROGRESS.fetch_sub(1, Ordering::Relaxed);
    }
}

/// Whether any [`Work`] has still to be polled to its end.
pub fn is_in_progress() -> bool {
    IN_PROGRESS.load(Ordering::Relaxed) > 0
}

/// Turns a panic in `work` into an error that can be shown.
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| fault(&*payload))
}

fn fault(payload: &dyn std::any::Any) -> Error {
    invalid!("A fault in the program stopped some work: {}", panic_message(payload))
}

pub fn panic_message(payload: &dyn std::any::Any) -> &str {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no cause was given")
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATIENCE: Duration = Duration::from_secs(60);

    #[test]
    fn work_that_panics_ends_with_its_message() {
        let mut slot = Some(Work::<()>::once(|_| panic!("out of cheese")));
        let outcome = Work::poll_within(&mut slot, PATIENCE);
        assert!(slot.is_none() && outcome.unwrap_err().to_string().contains("out of cheese"));
    }

    #[test]
    fn endless_work_shares_one_thread_and_stops_when_cancelled() {
        let is_cancelled = Arc::new(AtomicBool::new(false));
        let flag = is_cancelled.clone();
        let slices =
            Slices::whole(move || flag.load(Ordering::Relaxed)).taking_turns(Duration::ZERO, true);
        let mut turns = 0;
        let endless = slices.repeat(|slice| {
            turns += u32::from(slice.is_over());
            None::<()>
        });
        let other = async {
            next_turn().await;
            is_cancelled.store(true, Ordering::Relaxed);
        };
        let (result, ()) =
            bevy_tasks::block_on(bevy_tasks::futures_lite::future::zip(endless, other));
        assert_eq!((result, turns), (None, 2));
    }
}
