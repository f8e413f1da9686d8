use std::collections::BTreeMap;
use std::sync::Arc;

use super::Run;
use crate::evolution::Lineage;
use crate::work::{Slice, Slices};

const MOST_SNAPSHOTS: usize = 128;
const SNAPSHOT_BUDGET_BYTES: usize = 128 << 20;

/// The furthest state of a run, with evenly spaced snapshots from which its past is replayed.
#[derive(Clone)]
pub struct Timeline {
    head: Run,
    /// By the number of generations evaluated. New ones are taken at multiples of `stride`.
    snapshots: BTreeMap<u64, Arc<Run>>,
    stride: u64,
}

impl Timeline {
    /// A timeline that ends at `run`.
    pub fn new(run: Run) -> Self {
        Self { head: run, snapshots: BTreeMap::new(), stride: 1 }
    }

    pub(crate) fn head(&self) -> &Run {
        &self.head
    }

    /// The states that are at hand without a replay, in order.
    pub(crate) fn states(&self) -> impl DoubleEndedIterator<Item = &Run> {
        self.snapshots.values().map(|run| &**run).chain([&self.head])
    }

    /// Keeps a snapshot if one is due. Call it after every generation; it is cheap otherwise.
    pub fn pass(&mut self, run: &Run) {
        if !run.generations().is_multiple_of(self.stride) {
            return;
        }
        self.snapshots.entry(run.generations()).or_insert_with(|| Arc::new(run.clone()));
        self.thin();
    }

    /// Takes in the snapshots of a timeline that this one continues.
    pub(crate) fn adopt_snapshots(&mut self, mut past: Self) {
        self.snapshots.append(&mut past.snapshots);
        self.thin();
    }

    fn thin(&mut self) {
        let Some((_, run)) = self.snapshots.last_key_value() else { return };
        let bytes = run.bytes();
        while self.snapshots.len() > (SNAPSHOT_BUDGET_BYTES / bytes).clamp(1, MOST_SNAPSHOTS) {
            self.stride *= 2;
            self.snapshots.retain(|&generations, _| {
                generations > 0 && generations.is_multiple_of(self.stride)
            });
        }
    }

    /// Makes `run` the head, unless it is replaying the past.
    pub fn reach(&mut self, run: &Run) {
        if run.generations() >= self.head.generations() {
            self.head = run.clone();
        }
    }

    /// The timeline that shares this one's past up to `run`, and ends there.
    pub(crate) fn forked_at(&self, run: Run) -> Self {
        let mut snapshots = self.snapshots.clone();
        snapshots.retain(|&generations, _| generations <= run.generations());
        Self { head: run, snapshots, stride: self.stride }
    }

    /// The run as it was with `generation`, counted from 1, on stage.
    /// `None` if the work is cancelled.
    pub async fn seek(&mut self, generation: u64, slices: &Slices) -> Option<Run> {
        let evaluated = generation.saturating_sub(1);
        if evaluated >= self.head.generations() {
            return Some(self.head.clone());
        }
        let snapshot = self.snapshots.range(..=evaluated).next_back().map(|(_, run)| &**run);
        // A waypoint lacks its parents, so at least one generation is replayed from it.
        let later = snapshot.map_or(0, Run::current_generation)..evaluated;
        let nearest = match self.head.at_waypoint_in(later).or_else(|| snapshot.cloned()) {
            Some(nearest) => nearest,
            None => Run::start(self.head.spec().clone()).ok()?,
        };
        self.replay(nearest, evaluated, slices).await
    }

    /// The same with snapshots of all its past. `None` if the work is cancelled.
    pub(crate) async fn replayed(mut self, slices: &Slices) -> Option<Self> {
        let first = Run::start(self.head.spec().clone()).ok()?;
        self.replay(first, self.head.generations().saturating_sub(1), slices).await?;
        Some(self)
    }

    async fn replay(&mut self, mut run: Run, evaluated: u64, slices: &Slices) -> Option<Run> {
        run.follow(&self.head.spec().edits);
        let replay = |slice: Slice<'_>| {
            while run.generations() < evaluated && run.step_in(slice) {
                self.pass(&run);
            }
            (run.generations() == evaluated).then_some(())
        };
        slices.repeat(replay).await?;
        Some(run)
    }

    /// How `generation` was bred, found by replaying the one before it.
    pub(crate) async fn lineage(&mut self, generation: u64, slices: &Slices) -> Option<Lineage> {
        let mut lineage = Lineage::default();
        let mut run =
            self.seek(generation.checked_sub(1).filter(|&parents| parents > 0)?, slices).await?;
        let breed = slices.repeat(|slice| {
            slice.piece(|compute| run.finish_generation(&[], compute, Some(&mut lineage)))
        });
        breed.await?.then_some(lineage)
    }
}
