use std::time::SystemTime;

use crate::sim::Timeline;

/// One course that a run has taken.
#[derive(Clone)]
pub struct Branch {
    /// No other branch has it, in this window or in another.
    pub name: String,
    pub timeline: Timeline,
    /// Each change of world starts a new contest, whose champion must not replace the last one's.
    pub contest: usize,
    /// The head's generations and edits when it was last known to be on disk.
    kept_at: Option<(u64, usize)>,
}

impl Branch {
    pub fn new(timeline: Timeline) -> Self {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Self {
            name: format!("{:x}-{:x}", now.as_nanos(), std::process::id()),
            timeline,
            contest: 0,
            kept_at: None,
        }
    }

    /// Notes that the head is on disk, and returns whether that is news.
    pub fn mark_kept(&mut self) -> bool {
        let head = self.timeline.head();
        let state = Some((head.generations(), head.spec().edits.len()));
        std::mem::replace(&mut self.kept_at, state) != state
    }

    pub fn mark_unkept(&mut self) {
        self.kept_at = None;
    }

    pub fn champion_name(&self) -> String {
        format!("{}-{}-{}", self.timeline.head().settings().preset_name(), self.name, self.contest)
    }
}
