//! A thread that does chores in order, and that closing the window can wait for.

use std::sync::mpsc::{Receiver, Sender, channel};

use crate::app::job::catch_panic;
use crate::error::Result;

type Chore<T> = Box<dyn FnOnce() -> T + Send>;

pub struct Clerk<T> {
    chores: Sender<Chore<T>>,
    results: Receiver<Result<T>>,
    pending: usize,
}

impl<T: Send + 'static> Clerk<T> {
    pub fn new() -> Self {
        let ((chores, queue), (reporter, results)) = (channel::<Chore<T>>(), channel());
        std::thread::spawn(move || {
            queue.into_iter().try_for_each(|chore| reporter.send(catch_panic(chore))).ok()
        });
        Self { chores, results, pending: 0 }
    }

    pub fn ask(&mut self, chore: impl FnOnce() -> T + Send + 'static) {
        self.pending += usize::from(self.chores.send(Box::new(chore)).is_ok());
    }

    pub fn is_busy(&self) -> bool {
        self.pending > 0
    }

    /// The results so far or, with `waits`, those of every chore asked for. An error is a panic.
    pub fn collect(&mut self, waits: bool) -> Vec<Result<T>> {
        let finished: Vec<_> = if waits {
            self.results.iter().take(self.pending).collect()
        } else {
            self.results.try_iter().collect()
        };
        self.pending -= finished.len();
        finished
    }
}
