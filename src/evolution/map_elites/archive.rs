use std::collections::BTreeSet;
use std::sync::Arc;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{Cells, CellsChange};
use crate::error::{Result, ensure};
use crate::random::Random;

/// A cell, and the gene that leaves it, in one number.
#[derive(Clone, Copy, PartialEq)]
struct Step(u32);

impl Step {
    const NONE: Self = Self(u32::MAX);

    fn new(cell: u32, gene: usize) -> Self {
        Self(cell << 4 | gene as u32)
    }

    fn parts(self) -> Option<(u32, usize)> {
        (self != Self::NONE).then_some((self.0 >> 4, self.0 as usize & 15))
    }
}

#[derive(Clone, Copy)]
struct Elite {
    length: u32,
    /// How often it has been a parent since it last got shorter.
    chosen: u32,
    last_step: Step,
}

const UNKNOWN: Elite = Elite { length: u32::MAX, chosen: 0, last_step: Step::NONE };

/// For each cell, the shortest route that agents have taken to it.
///
/// Routes share their beginnings, so an elite is just its last step and the archive is a tree. When
/// a child reaches a cell sooner, every route through that cell takes the new first part: crossover
/// at a shared cell.
#[derive(Clone)]
pub struct Archive {
    cells: Arc<dyn Cells>,
    elites: Vec<Elite>,
    found: Vec<u32>,
    /// The elites outside the goals, by [`Self::priority`].
    waiting: BTreeSet<(u32, u32, u32)>,
    /// The distance, the length and the cell of the best elite.
    best: (u32, u32, u32),
    /// Room for the steps that a merge has still to shorten.
    pending: Vec<(Step, u32)>,
}

impl Archive {
    pub(super) fn new(cells: Arc<dyn Cells>) -> Self {
        let elites = vec![UNKNOWN; cells.count()];
        let (found, waiting, pending) = Default::default();
        let mut archive =
            Self { cells, elites, found, waiting, best: (u32::MAX, u32::MAX, 0), pending };
        archive.put(archive.start(), Elite { length: 0, ..UNKNOWN });
        archive
    }

    /// The length of the elite route to a cell, if one has been found.
    pub fn length(&self, cell: u32) -> Option<u32> {
        Some(self.elites.get(cell as usize)?.length).filter(|&length| length != UNKNOWN.length)
    }

    /// The cells that have an elite, in order of discovery.
    pub fn found(&self) -> &[u32] {
        &self.found
    }

    /// The cell at the least [distance](Cells::distance), and among those the soonest reached.
    pub fn best(&self) -> u32 {
        self.best.2
    }

    /// The elites that have been tried the least, next in line to be parents.
    pub fn frontier(&self) -> impl Iterator<Item = u32> {
        let fewest = self.waiting.first().map(|&(chosen, ..)| chosen);
        self.waiting
            .iter()
            .take_while(move |&&(chosen, ..)| Some(chosen) == fewest)
            .map(|&(_, _, cell)| cell)
    }

    /// The genes of the elite route from the start to a cell.
    pub fn route(&self, mut cell: u32) -> Vec<f32> {
        let mut route = Vec::with_capacity(self.length(cell).unwrap_or_default() as usize);
        while let Some((before, gene)) = self.elites[cell as usize].last_step.parts() {
            route.push(gene as u8 as f32);
            cell = before;
        }
        route.reverse();
        route
    }

    pub(super) fn start(&self) -> u32 {
        self.cells.start()
    }

    pub(crate) fn coverage(&self) -> f32 {
        self.found.len() as f32 / self.elites.len() as f32
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.elites) + 24 * self.found.len()
    }

    /// The least tried come first. New elites go outwards from the start, so that short routes
    /// spread before long ones; tried ones go furthest first, where the frontier is.
    fn priority(&self, cell: u32) -> (u32, u32, u32) {
        let Elite { length, chosen, .. } = self.elites[cell as usize];
        (chosen, if chosen == 0 { length } else { !length }, cell)
    }

    fn put(&mut self, cell: u32, elite: Elite) {
        if self.length(cell).is_some() {
            self.waiting.remove(&self.priority(cell));
        } else {
            self.found.push(cell);
        }
        self.elites[cell as usize] = elite;
        let distance = self.cells.distance(cell);
        if distance > 0 {
            self.waiting.insert(self.priority(cell));
        }
        self.best = self.best.min((distance, elite.length, cell));
    }

    pub(super) fn choose_parent(&mut self, curiosity: f64, random: &mut Random) -> u32 {
        let at_random =
            self.found.choose(random).copied().filter(|&cell| {
                random.random::<f64>() >= curiosity && self.cells.distance(cell) > 0
            });
        let cell = at_random.or_else(|| self.frontier().next()).unwrap_or_else(|| self.start());
        let elite = self.elites[cell as usize];
        self.put(cell, Elite { chosen: elite.chosen.saturating_add(1), ..elite });
        cell
    }

    /// Takes in every cell that `genes` reach first or sooner, going on from the elite at `cell`.
    pub(super) fn merge(&mut self, mut cell: u32, genes: &[f32]) {
        for &gene in genes {
            let exits = self.cells.exits(cell);
            let gene = (gene as u8 as usize).min(exits.len() - 1);
            let next = exits[gene];
            if self.elites[cell as usize].length + 1 < self.elites[next as usize].length {
                self.shorten(Step::new(cell, gene), next);
            }
            cell = next;
        }
    }

    /// Lets `step` be the last to `cell`, and passes the saving on to the routes through it.
    fn shorten(&mut self, step: Step, cell: u32) {
        let mut pending = std::mem::take(&mut self.pending);
        pending.push((step, cell));
        while let Some((last_step, cell)) = pending.pop() {
            let length =
                last_step.parts().map_or(0, |(before, _)| self.elites[before as usize].length + 1);
            self.put(cell, Elite { length, chosen: 0, last_step });
            pending.extend(
                steps_from(&*self.cells, cell)
                    .filter(|&(step, next)| self.elites[next as usize].last_step == step),
            );
        }
        self.pending = pending;
    }

    /// Keeps the routes that still hold in `cells`.
    pub(super) fn move_to(archive: &mut Arc<Self>, cells: Arc<dyn Cells>) {
        match cells.change_from(&*archive.cells) {
            CellsChange::None if *cells == *archive.cells => {}
            CellsChange::None => Arc::make_mut(archive).cells = cells,
            CellsChange::Exits => {
                let found = archive.found.iter().map(|&cell| (cell, 0));
                *archive = Arc::new(Self::grown(cells, found, |step, next| {
                    archive.elites[next as usize].last_step == step
                }));
            }
            CellsChange::Everything => *archive = Arc::new(Self::new(cells)),
        }
    }

    /// The archive of those `found` cells, each with its `chosen`, that elite steps lead to.
    fn grown(
        cells: Arc<dyn Cells>,
        found: impl Iterator<Item = (u32, u32)>,
        is_elite: impl Fn(Step, u32) -> bool,
    ) -> Self {
        let mut reached = vec![UNKNOWN; cells.count()];
        let mut pending = vec![(cells.start(), Elite { length: 0, ..UNKNOWN })];
        while let Some((cell, elite)) = pending.pop() {
            reached[cell as usize] = elite;
            let onwards = steps_from(&*cells, cell).filter(|&(step, next)| {
                reached[next as usize].length == UNKNOWN.length && is_elite(step, next)
            });
            pending.extend(onwards.map(|(last_step, next)| {
                (next, Elite { length: elite.length + 1, chosen: 0, last_step })
            }));
        }
        let mut archive = Self::new(cells);
        for (cell, chosen) in
            found.filter(|&(cell, _)| reached[cell as usize].length != UNKNOWN.length)
        {
            archive.put(cell, Elite { chosen, ..reached[cell as usize] });
        }
        archive
    }

    /// For each found cell: its number, its last gene (any for the start) and its `chosen`.
    pub(super) fn save(&self) -> Vec<u32> {
        let numbers = |&cell: &u32| {
            let Elite { chosen, last_step, .. } = self.elites[cell as usize];
            [cell, last_step.parts().map_or(0, |(_, gene)| gene as u32), chosen]
        };
        self.found.iter().flat_map(numbers).collect()
    }

    pub(super) fn restored(&self, numbers: &[u32]) -> Result<Self> {
        let saved = numbers.as_chunks().0;
        let mut last_genes = vec![None; self.elites.len()];
        for &[cell, gene, _] in saved {
            ensure!(
                (cell as usize) < last_genes.len(),
                "the archive has a cell that does not exist"
            );
            last_genes[cell as usize] = Some(gene);
        }
        let found = saved.iter().map(|&[cell, _, chosen]| (cell, chosen));
        let is_elite = |step: Step, next: u32| {
            step.parts().map(|(_, gene)| gene as u32) == last_genes[next as usize]
        };
        let archive = Self::grown(self.cells.clone(), found, is_elite);
        ensure!(
            3 * archive.found.len() == numbers.len(),
            "the archive has routes that cannot be taken"
        );
        Ok(archive)
    }
}

/// Each step out of a cell, and where it leads.
fn steps_from(cells: &dyn Cells, cell: u32) -> impl Iterator<Item = (Step, u32)> {
    cells.exits(cell).iter().enumerate().map(move |(gene, &next)| (Step::new(cell, gene), next))
}
