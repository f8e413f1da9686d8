//! Writes that are made in order, off the frame, and that closing can wait for.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::error::Result;
use crate::work::{Work, catch_panic};

type Task<T> = Box<dyn FnOnce() -> T + Send>;

pub struct IoQueue<T> {
    /// Locked only so that the queue can be shared between threads.
    waiting: Mutex<VecDeque<Task<T>>>,
    current: Option<Work<T>>,
}

impl<T: Send + 'static> IoQueue<T> {
    pub fn new() -> Self {
        Self { waiting: Mutex::default(), current: None }
    }

    fn waiting(&mut self) -> &mut VecDeque<Task<T>> {
        self.waiting.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn add(&mut self, task: impl FnOnce() -> T + Send + 'static) {
        self.waiting().push_back(Box::new(task));
        self.start_next();
    }

    fn start_next(&mut self) {
        if self.current.is_none() {
            self.current = self.waiting().pop_front().map(|task| Work::once(|_| Some(task())));
        }
    }

    pub fn is_busy(&self) -> bool {
        self.current.is_some()
    }

    /// The result of a task that has ended. An error is a panic.
    pub fn poll(&mut self) -> Option<Result<T>> {
        let result = Work::poll(&mut self.current).transpose();
        self.start_next();
        result
    }

    /// Makes every task, and returns their results.
    pub fn finish(&mut self) -> Vec<Result<T>> {
        let current = Work::poll_within(&mut self.current, Duration::MAX).transpose();
        current.into_iter().chain(self.waiting().drain(..).map(catch_panic)).collect()
    }
}
