use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use web_time::SystemTime;

use super::WantedEdit;
use crate::random::fresh_seed;
use crate::sim::{Run, Timeline};
use crate::store::Lesson;

/// One course that a run has taken.
#[derive(Clone)]
pub struct Branch {
    /// No other branch has it, in this window or in another.
    pub name: String,
    pub timeline: Timeline,
    /// The lesson that the run belongs to, which goes wherever the run does.
    pub lesson: Option<Arc<Lesson>>,
    /// The mean figure on its champions' report cards, by the generation of their crowning.
    pub curve: BTreeMap<u64, f64>,
    /// Edits that have been asked for and not yet made.
    pub waiting_edits: VecDeque<WantedEdit>,
    /// The run that they are to fork from, unless they are for the head.
    pub rewound_to: Option<Run>,
    /// Each change of world starts a new contest, whose champion must not replace the last one's.
    pub contest: usize,
    /// The head's generations and edits when it was last handed over to be kept.
    kept_at: Option<(u64, usize)>,
}

impl Branch {
    pub fn new(timeline: Timeline) -> Self {
        // A browser tells only the millisecond.
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Self {
            name: format!("{:x}-{:x}", now.as_nanos(), fresh_seed()),
            timeline,
            lesson: None,
            curve: BTreeMap::new(),
            waiting_edits: VecDeque::new(),
            rewound_to: None,
            contest: 0,
            kept_at: None,
        }
    }

    /// Notes that the head has been handed over, and returns whether that is news.
    pub fn mark_kept(&mut self) -> bool {
        let head = self.timeline.head();
        let state = Some((head.generations(), head.spec().edits.len() + self.waiting_edits.len()));
        std::mem::replace(&mut self.kept_at, state) != state
    }

    pub fn mark_unkept(&mut self) {
        self.kept_at = None;
    }

    pub fn champion_name(&self) -> String {
        format!("{}-{}-{}", self.timeline.head().settings().preset_name(), self.name, self.contest)
    }
}
