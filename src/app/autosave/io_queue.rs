//! Writes that are made in order, off the frame, and that closing can wait for.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use crate::compute::Compute;
use crate::error::Result;
use crate::work::{Work, catch_panic};

/// Returns `None` if it is cancelled, and is then tried again.
type Task<T> = Box<dyn FnMut(Compute<'_>) -> Option<T> + Send>;

/// A task and then its result. Whoever holds the lock works on it.
struct Job<T>(Mutex<(Task<T>, Option<Result<T>>)>);

impl<T> Job<T> {
    /// `Some` once it is done.
    fn attempt(&self, compute: Compute<'_>) -> Option<()> {
        let (task, result) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if result.is_none() {
            *result = Some(catch_panic(|| task(compute)).transpose()?);
        }
        Some(())
    }
}

pub struct IoQueue<T> {
    jobs: VecDeque<Arc<Job<T>>>,
    /// On the first job.
    work: Option<Work<()>>,
}

impl<T: Send + 'static> IoQueue<T> {
    pub fn new() -> Self {
        Self { jobs: VecDeque::new(), work: None }
    }

    pub fn add(&mut self, task: impl FnMut(Compute<'_>) -> Option<T> + Send + 'static) {
        self.jobs.push_back(Arc::new(Job(Mutex::new((Box::new(task), None)))));
        self.start_next();
    }

    fn start_next(&mut self) {
        if let Some(job) = self.jobs.front().filter(|_| self.work.is_none()).cloned() {
            self.work = Some(Work::piece(move |compute| job.attempt(compute)));
        }
    }

    pub fn is_busy(&self) -> bool {
        !self.jobs.is_empty()
    }

    /// The result of a task that has ended. An error is a panic.
    pub fn poll(&mut self) -> Option<Result<T>> {
        Work::poll(&mut self.work).ok();
        let result = self.work.is_none().then(|| self.take_result())?;
        self.start_next();
        result
    }

    /// Makes every task now.
    pub fn finish(&mut self) {
        self.jobs.iter().for_each(|job| _ = job.attempt(Compute::default()));
    }

    /// The result of the first task, which must have ended.
    pub fn take_result(&mut self) -> Option<Result<T>> {
        let job = self.jobs.pop_front()?;
        let (task, result) = &mut *job.0.lock().unwrap_or_else(PoisonError::into_inner);
        // Work that is yet to notice must not make it again.
        *task = Box::new(|_| None);
        result.take()
    }
}
