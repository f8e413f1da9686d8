//! How work that cannot stop in the middle shares a browser's one thread.
//!
//! Such work, like an exam, is made of parts that always come out the same. When its turn is over it
//! is cancelled. In its next turn it starts again, recalls the parts that are done, and goes on.

use std::any::Any;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use web_time::Instant;

/// The finished parts of one piece of work.
pub struct Recall(Mutex<Parts>);

struct Parts {
    done: Vec<Box<dyn Any + Send>>,
    /// How many this attempt has asked for.
    asked: usize,
    turn: Duration,
    started: Instant,
    /// Set by the attempt's first new part, so that every attempt gets further.
    end: Option<Instant>,
    is_paused: bool,
}

impl Recall {
    pub fn new(turn: Duration) -> Self {
        Self(Mutex::new(Parts {
            done: Vec::new(),
            asked: 0,
            turn,
            started: Instant::now(),
            end: None,
            is_paused: false,
        }))
    }

    fn parts(&self) -> MutexGuard<'_, Parts> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `None` if the turn ran out. The next attempt must then be at the very same work.
    pub fn attempt<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        self.parts().started = Instant::now();
        let result = work();
        let mut parts = self.parts();
        (parts.asked, parts.end) = (0, None);
        if std::mem::take(&mut parts.is_paused) {
            return None;
        }
        parts.done.clear();
        Some(result)
    }

    pub fn is_paused(&self) -> bool {
        self.parts().is_paused
    }

    /// The next part, from an earlier attempt or else from `work`. `None` once the turn is over.
    pub fn part<T: Clone + Send + 'static>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let (mut parts, now) = (self.parts(), Instant::now());
        parts.asked += 1;
        if let Some(known) = parts.done.get(parts.asked - 1) {
            return Some(
                known.downcast_ref::<T>().expect("attempts ask for the same parts").clone(),
            );
        }
        parts.is_paused |= parts.end.is_some_and(|end| now >= end);
        if parts.is_paused {
            return None;
        }
        // However long starting again takes, at least as long goes to new parts.
        let turn = parts.turn.max(now - parts.started);
        parts.end.get_or_insert(now + turn);
        drop(parts);
        let result = work();
        self.parts().done.push(Box::new(result.clone()));
        Some(result)
    }
}
