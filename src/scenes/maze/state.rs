//! What the maze learns in a run: how far genomes have grown, and where agents have ended.

use std::any::Any;
use std::sync::Arc;

use finchlab::scene::{Cells, Population, SavedState, Scene, SceneState};
use finchlab::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::MazeScene;
use super::settings::FitnessKind;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Learned {
    /// What genomes have gained, in tenths of a move.
    pub tenths_grown: u32,
    /// In a search for novelty, how many agents have ended in each cell. Otherwise empty.
    pub endings: Arc<Vec<u32>>,
}

impl SceneState for MazeScene {
    fn start(&mut self, ancestor: Option<&[f32]>) {
        let counted_cells =
            if self.search.fitness == FitnessKind::Novelty { self.terrain.count() } else { 0 };
        let gained = ancestor.unwrap_or_default().len().saturating_sub(self.search.moves);
        self.learned =
            Learned { tenths_grown: 10 * gained as u32, endings: Arc::new(vec![0; counted_cells]) };
    }

    fn learn(&mut self, population: &Population) {
        if self.search.growth > 0 && self.genes().length() < self.genes().longest() {
            self.learned.tenths_grown += self.search.growth as u32;
        }
        if self.search.fitness == FitnessKind::Novelty {
            let ends = self.ends(population);
            let endings = Arc::make_mut(&mut self.learned.endings);
            for cell in ends {
                endings[cell as usize] = endings[cell as usize].saturating_add(1);
            }
        }
    }

    fn inherit(&mut self, previous: &dyn Any) {
        let Some(previous) = previous.downcast_ref::<Self>() else { return };
        self.learned.tenths_grown = previous.learned.tenths_grown;
        if previous.terrain.maze == self.terrain.maze
            && previous.search.fitness == self.search.fitness
        {
            self.learned = previous.learned.clone();
        }
    }

    fn save(&self) -> SavedState {
        SavedState::of(&self.learned)
    }

    fn restore(&mut self, state: &SavedState) -> Result<()> {
        let learned: Learned = state.read()?;
        ensure!(
            learned.endings.len() == self.learned.endings.len(),
            "the novelty counts do not fit the maze"
        );
        self.learned = learned;
        Ok(())
    }

    fn bytes(&self) -> usize {
        size_of_val(self.learned.endings.as_slice())
    }
}
