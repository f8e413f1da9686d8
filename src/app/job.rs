//! Long work on another thread, so that it never holds up a frame.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use crate::error::{Result, invalid};

/// Work in progress. Dropping it cancels the work without waiting for it.
pub struct Job<T> {
    output: Arc<JobOutput<T>>,
    /// How the thread ended.
    outcome: Receiver<Result<()>>,
}

/// The worker's end: it holds the latest result only.
pub struct JobOutput<T> {
    latest: Mutex<Option<T>>,
    is_cancelled: AtomicBool,
}

impl<T> JobOutput<T> {
    pub fn publish(&self, value: T) {
        self.swap(Some(value));
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }

    fn swap(&self, value: Option<T>) -> Option<T> {
        std::mem::replace(&mut self.latest.lock().unwrap_or_else(PoisonError::into_inner), value)
    }
}

impl<T: Send + 'static> Job<T> {
    /// What `work` returns, unless it is `None`, is published last.
    pub fn spawn(work: impl FnOnce(&JobOutput<T>) -> Option<T> + Send + 'static) -> Self {
        let output =
            Arc::new(JobOutput { latest: Mutex::new(None), is_cancelled: AtomicBool::new(false) });
        let (theirs, (ending, outcome)) = (output.clone(), channel());
        std::thread::spawn(move || {
            ending.send(catch_panic(|| {
                work(&theirs).into_iter().for_each(|last| theirs.publish(last))
            }))
        });
        Self { output, outcome }
    }

    /// For work that keeps every core busy: short jobs then need not queue behind it.
    pub fn spawn_with_own_pool(
        work: impl FnOnce(&JobOutput<T>) -> Option<T> + Send + 'static,
    ) -> Self {
        Self::spawn(|output| match rayon::ThreadPoolBuilder::new().build() {
            Ok(pool) => pool.install(|| work(output)),
            Err(_) => work(output),
        })
    }

    /// The latest result of the job in `slot`, which is emptied once the job has ended or failed.
    pub fn poll(slot: &mut Option<Self>) -> Result<Option<T>> {
        Self::poll_within(slot, Duration::ZERO)
    }

    /// As [`Self::poll`], after waiting up to `patience` for the job to end.
    pub fn poll_within(slot: &mut Option<Self>, patience: Duration) -> Result<Option<T>> {
        let Some(job) = slot else { return Ok(None) };
        let outcome = job.outcome.recv_timeout(patience);
        let latest = job.output.swap(None);
        if !matches!(outcome, Err(RecvTimeoutError::Timeout)) {
            *slot = None;
        }
        outcome.unwrap_or(Ok(())).map(|()| latest)
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.output.is_cancelled.store(true, Ordering::Relaxed);
    }
}

/// Turns a panic in `work` into an error that can be shown.
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        invalid!("A fault in the program stopped some work: {}", panic_message(&*payload))
    })
}

pub fn panic_message(payload: &dyn std::any::Any) -> &str {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no cause was given")
}
