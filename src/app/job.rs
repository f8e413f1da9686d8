//! Long work on another thread, so that it never holds up a frame.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// Work in progress. Dropping it cancels the work without waiting for it.
pub struct Job<T> {
    mailbox: Arc<Mailbox<T>>,
    /// Nothing is sent; the channel closes when the thread ends, however it ends.
    thread: Receiver<()>,
}

/// The worker's end: it holds the latest result only.
pub struct Mailbox<T> {
    latest: Mutex<Option<T>>,
    is_cancelled: AtomicBool,
}

impl<T> Mailbox<T> {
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
    pub fn spawn(work: impl FnOnce(&Mailbox<T>) -> Option<T> + Send + 'static) -> Self {
        let mailbox =
            Arc::new(Mailbox { latest: Mutex::new(None), is_cancelled: AtomicBool::new(false) });
        let (theirs, (alive, thread)) = (mailbox.clone(), channel());
        std::thread::spawn(move || {
            let _alive: Sender<()> = alive;
            if let Some(last) = work(&theirs) {
                theirs.publish(last);
            }
        });
        Self { mailbox, thread }
    }

    /// For work that keeps every core busy: short jobs then need not queue behind it.
    pub fn spawn_with_own_pool(
        work: impl FnOnce(&Mailbox<T>) -> Option<T> + Send + 'static,
    ) -> Self {
        Self::spawn(|mailbox| match rayon::ThreadPoolBuilder::new().build() {
            Ok(pool) => pool.install(|| work(mailbox)),
            Err(_) => work(mailbox),
        })
    }

    /// The latest result of the job in `slot`, which is emptied once the job has ended.
    pub fn poll(slot: &mut Option<Self>) -> Option<T> {
        Self::poll_within(slot, Duration::ZERO)
    }

    /// As [`Self::poll`], after waiting up to `patience` for the job to end.
    pub fn poll_within(slot: &mut Option<Self>, patience: Duration) -> Option<T> {
        let job = slot.as_ref()?;
        let has_ended = job.thread.recv_timeout(patience) == Err(RecvTimeoutError::Disconnected);
        let latest = job.mailbox.swap(None);
        if has_ended {
            *slot = None;
        }
        latest
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.mailbox.is_cancelled.store(true, Ordering::Relaxed);
    }
}
