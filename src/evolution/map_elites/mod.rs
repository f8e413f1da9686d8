//! MAP-Elites for genomes that are routes. A child is an elite's route and a few random steps more.

mod archive;

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

pub use self::archive::Archive;
use super::optimizer::{Context, Optimizer};
use super::{GeneSpace, Lineage, Population};
use crate::error::Result;
use crate::files::SavedState;
use crate::random::Random;

/// The places that genes lead through, numbered from 0. MAP-Elites keeps an elite for each.
pub trait Cells: Any + Debug + Send + Sync {
    /// How many there are, up to 2^27.
    fn count(&self) -> usize;
    /// Where every route begins.
    fn start(&self) -> u32;
    /// Where each value of a gene leads, for up to 16 values. A step may stay in its cell.
    fn exits(&self, cell: u32) -> &[u32];
    /// A guess at the steps that are left to a goal. Only a goal has 0.
    fn distance(&self, cell: u32) -> u32;
    /// How these cells differ from those before an edit.
    fn change_from(&self, earlier: &dyn Cells) -> CellsChange;
}

/// What an edit has done to some [`Cells`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellsChange {
    /// Nothing.
    None,
    /// The start and the numbers are the same, so routes that are not blocked still hold.
    Exits,
    /// No route holds.
    Everything,
}

impl PartialEq for dyn Cells {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::addr_eq(self, other)
    }
}

#[derive(Clone)]
pub(super) struct MapElites {
    archive: Arc<Archive>,
    curiosity: f64,
}

impl MapElites {
    pub fn new(space: &GeneSpace) -> Self {
        let (cells, curiosity) =
            space.cells.clone().expect("the strategy was checked against the genes");
        Self { archive: Arc::new(Archive::new(cells)), curiosity }
    }
}

impl Optimizer for MapElites {
    fn ask(
        &mut self,
        context: Context<'_>,
        children: &mut Population,
        random: &mut Random,
        _: Option<&mut Lineage>,
    ) {
        let archive = Arc::make_mut(&mut self.archive);
        let Context { breeding, space, ancestor, .. } = context;
        archive.merge(archive.start(), ancestor.unwrap_or_default());
        let tails =
            children.reshape(breeding.population, space.length()).chunks_exact_mut(space.length());
        let mut breed = |tail| {
            let parent = archive.choose_parent(self.curiosity, random);
            space.fill(tail, &[], random);
            parent
        };
        children.parent_cells = tails.map(&mut breed).collect();
    }

    fn tell(&mut self, population: &Population, _fitness: &[f32]) {
        let archive = Arc::make_mut(&mut self.archive);
        for (&parent, tail) in population.parent_cells.iter().zip(population.genomes()) {
            archive.merge(parent, tail);
        }
    }

    fn adapt(&mut self, space: &GeneSpace) {
        if let Some((cells, curiosity)) = space.cells.clone() {
            self.curiosity = curiosity;
            Archive::move_to(&mut self.archive, cells);
        }
    }

    fn repair(&self, population: &mut Population) {
        let (start, size) = (self.archive.start(), population.size());
        population.parent_cells.resize(size, start);
        for cell in
            population.parent_cells.iter_mut().filter(|cell| self.archive.length(**cell).is_none())
        {
            *cell = start;
        }
    }

    fn save(&self) -> Option<SavedState> {
        Some(SavedState::of(&self.archive.save()))
    }

    fn restore(&mut self, state: &SavedState) -> Result<()> {
        self.archive = Arc::new(self.archive.restored(&state.read::<Vec<u32>>()?)?);
        Ok(())
    }

    fn bytes(&self) -> usize {
        self.archive.bytes()
    }

    fn archive(&self) -> Option<&Archive> {
        Some(&self.archive)
    }
}
