//! A thread that does tasks in order, and that closing the window can wait for.

use std::sync::mpsc::{Receiver, Sender, channel};

use crate::app::job::catch_panic;
use crate::error::Result;

type Task<T> = Box<dyn FnOnce() -> T + Send>;

pub struct IoQueue<T> {
    tasks: Sender<Task<T>>,
    results: Receiver<Result<T>>,
    pending: usize,
}

impl<T: Send + 'static> IoQueue<T> {
    pub fn new() -> Self {
        let ((tasks, queue), (reporter, results)) = (channel::<Task<T>>(), channel());
        std::thread::spawn(move || {
            queue.into_iter().try_for_each(|task| reporter.send(catch_panic(task))).ok()
        });
        Self { tasks, results, pending: 0 }
    }

    pub fn ask(&mut self, task: impl FnOnce() -> T + Send + 'static) {
        self.pending += usize::from(self.tasks.send(Box::new(task)).is_ok());
    }

    pub fn is_busy(&self) -> bool {
        self.pending > 0
    }

    /// The results so far or, with `waits`, those of every task asked for. An error is a panic.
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
