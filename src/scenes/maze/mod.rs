//! Agents evolve routes through mazes.

mod archive;
mod batch;
pub mod formats;
pub mod generator;
pub mod grid;
mod judging;
mod settings;
mod systems;
pub mod terrain;
#[cfg(test)]
mod tests;
#[cfg(feature = "gui")]
mod view;

use std::any::Any;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use self::archive::{Archive, SavedArchive};
use self::grid::Maze;
use self::settings::{Goal, Guide, LAYOUT, Layout, Search, keeps_an_archive};
use self::terrain::{Terrain, moves};
use crate::error::{Result, ensure, invalid};
use crate::evolution::{GeneSpace, Population, bit_genes};
use crate::settings::{Preset, Schema, Settings};
use crate::sim::{Batch, Brain, Judgement, Memory, Nursery, Results, Scene};
use crate::words::{count, counted};

#[derive(Clone, Resource)]
pub struct MazeScene {
    terrain: Arc<Terrain>,
    search: Search,
    goal: Goal,
    /// With MAP-Elites. A genome is then its parent's last cell, followed by its tail of moves.
    archive: Option<Arc<Archive>>,
    /// For novelty: how many agents have ended in each cell. Empty otherwise.
    endings: Arc<Vec<u32>>,
    /// What genomes have gained, in tenths of a move.
    tenths_grown: usize,
    moves_per_second: f32,
}

const MOVES_PER_SECOND: f32 = 20.0;
/// A long route is replayed faster, so as to take no longer than this.
const LONGEST_REPLAY_SECONDS: f32 = 12.0;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Learnt {
    archive: SavedArchive,
    tenths_grown: u32,
    endings: Arc<Vec<u32>>,
}

/// The same settings in another maze.
pub fn with_maze(settings: &Settings, maze: &Maze) -> Result<Settings> {
    let scene = settings.schema().name;
    ensure!(
        settings.schema().setting(LAYOUT).is_ok(),
        "the {scene} scene takes no maze; try the preset `maze`"
    );
    settings.with(LAYOUT, formats::write(maze).as_str())
}

impl Scene for MazeScene {
    fn schema() -> Schema {
        Schema {
            name: "maze",
            title: "Maze",
            settings: [bit_genes(), Search::declared(), Layout::declared(), Goal::declared()]
                .concat(),
            presets: vec![
                Preset {
                    name: "maze-textbook",
                    text: include_str!("../../../configs/maze-textbook.ron"),
                },
                Preset { name: "maze", text: include_str!("../../../configs/maze.ron") },
            ],
        }
    }

    fn build(settings: &Settings) -> Result<Self> {
        let terrain = Terrain::of(&Layout::read(settings).maze)
            .map_err(|error| invalid!("`{LAYOUT}`: {error}"))?;
        let mut search = Search::read(settings);
        let archive = keeps_an_archive(settings).then(|| Arc::new(Archive::new(&terrain)));
        if archive.is_some() {
            (search.fitness, search.short_route_reward) = (Guide::Manhattan, 0.0);
        }
        if !settings.uses("search.growth") {
            search.growth = 0;
        }
        let counted_cells = if search.fitness == Guide::Novelty { terrain.cell_count() } else { 0 };
        let endings = Arc::new(vec![0; counted_cells]);
        Ok(Self {
            terrain,
            search,
            goal: Goal::read(settings),
            archive,
            endings,
            tenths_grown: 0,
            moves_per_second: MOVES_PER_SECOND,
        })
    }

    #[cfg(feature = "gui")]
    fn view() -> Box<dyn crate::app::View> {
        Box::<view::MazeView>::default()
    }

    fn genes(&self) -> GeneSpace {
        let Search { moves, most_moves, tail, .. } = self.search;
        let grown = (moves + self.tenths_grown / 10).min(moves.max(most_moves));
        GeneSpace::bits(if self.archive.is_some() { 1 + tail } else { grown }, 2)
    }

    fn longest_genome(&self) -> usize {
        let Search { moves, growth, most_moves, .. } = self.search;
        if growth > 0 { moves.max(most_moves) } else { self.genes().length() }
    }

    fn descend_from(&mut self, ancestor: &[f32]) {
        match self.archive.as_mut().map(Arc::make_mut) {
            Some(archive) => {
                archive.merge(&self.terrain, self.terrain.start, moves(ancestor), &mut Vec::new())
            }
            None => self.tenths_grown = 10 * ancestor.len().saturating_sub(self.search.moves),
        }
    }

    fn add_systems(&self, schedule: &mut Schedule) {
        systems::add_to(schedule);
    }

    fn add_brain(&self, agent: &mut EntityWorldMut<'_>, genes: &[f32]) {
        let (start, genes) = self.split(genes);
        agent.insert(Brain(systems::Plan { start, moves: moves(genes).collect() }));
    }

    fn set_stage(&self, world: &mut World, agents: &[Entity], _round: usize) {
        systems::set_stage(world, agents, self);
    }

    fn goal(&self) -> String {
        if self.goal.shortest_route { "find the shortest route" } else { "reach the exit" }
            .to_owned()
    }

    fn ticks_per_second(&self) -> f32 {
        self.moves_per_second
    }

    fn batch(&self) -> Option<&dyn Batch> {
        Some(self)
    }

    fn judge(&mut self, results: &Results<'_>) -> Option<Judgement> {
        if self.genes().length() < self.longest_genome() {
            self.tenths_grown += self.search.growth;
        }
        Some(self.judge_walks(results))
    }

    fn breed_from_archive(&mut self, Nursery { children, mut random }: Nursery<'_>) {
        let space = self.genes();
        let Some(archive) = self.archive.as_mut().map(Arc::make_mut) else { return };

        for genome in children.genomes_mut() {
            let parent = archive.choose_parent(&self.terrain, self.search.curiosity, &mut random);
            space.fill(genome, &[parent as f32], &mut random);
        }
    }

    fn memory(&self) -> Option<Memory> {
        let archive = self.archive.as_deref().map(Archive::save).unwrap_or_default();
        Some(Memory::of(&Learnt {
            archive,
            endings: self.endings.clone(),
            tenths_grown: self.tenths_grown as u32,
        }))
    }

    fn memory_bytes(&self) -> usize {
        self.archive.as_deref().map_or(0, Archive::bytes) + size_of_val(self.endings.as_slice())
    }

    fn recall(&mut self, memory: &Memory) -> Result<()> {
        let Learnt { archive: saved, endings, tenths_grown } = memory.read()?;
        ensure!(endings.len() == self.endings.len(), "the novelty counts do not fit the maze");
        (self.endings, self.tenths_grown) = (endings, tenths_grown as usize);
        if let Some(archive) = &mut self.archive {
            *archive = Arc::new(Archive::restore(&saved, &self.terrain)?);
        }
        Ok(())
    }

    fn inherit(&mut self, previous: &dyn Any, population: &mut Arc<Population>) {
        let Some(previous) = previous.downcast_ref::<Self>() else { return };
        self.tenths_grown = previous.tenths_grown;
        let (old, new) = (&previous.terrain.maze, &self.terrain.maze);
        if old == new && previous.endings.len() == self.endings.len() {
            (self.archive, self.endings) = (previous.archive.clone(), previous.endings.clone());
        } else if let (Some(archive), Some(old_archive)) = (&mut self.archive, &previous.archive) {
            if (old.grid.width, old.grid.height, old.start)
                == (new.grid.width, new.grid.height, new.start)
            {
                *archive = Arc::new(old_archive.still_valid(&self.terrain, false));
            }
            for genome in Arc::make_mut(population)
                .genomes_mut()
                .filter(|genome| !archive.contains(genome[0] as u32))
            {
                genome[0] = self.terrain.start as f32;
            }
        }
    }

    /// A champion is a whole route of any length, whatever strategy found it.
    fn rehearse(&mut self, genes: &[f32], _test: Option<&Memory>) -> Result<()> {
        self.moves_per_second = MOVES_PER_SECOND.max(genes.len() as f32 / LONGEST_REPLAY_SECONDS);
        (self.archive, self.search.fitness) = (None, self.champions_guide());
        Ok(())
    }

    fn export(&self, genes: &[f32]) -> serde_json::Value {
        let made = self.terrain.trace(self.terrain.start, moves(genes));
        serde_json::json!({ "route": made.map(|(direction, _)| direction.letter()).collect::<String>() })
    }

    fn describe(&self, genes: &[f32], _fitness: f32) -> String {
        let walk = self.terrain.walk(self.terrain.start, moves(genes));
        let made = counted(walk.moves_made.into(), "move");
        let shortest = self
            .terrain
            .shortest()
            .map(|length| format!(" (the shortest is {})", count(length.into())))
            .unwrap_or_default();
        match self.terrain.distance(walk.cell) {
            0 => format!("arrives in {made}{shortest}"),
            distance => {
                format!("stops {} from the goal after {made}", counted(distance.into(), "cell"))
            }
        }
    }

    fn is_unsolvable(&self) -> bool {
        self.terrain.shortest().is_none()
    }

    fn obstacle(&self) -> Option<String> {
        let Some(shortest) = self.terrain.shortest() else {
            return Some("The goal is walled off: no route leads to it from the start.".to_owned());
        };
        let longest = self.longest_genome();
        (self.archive.is_none() && longest < shortest as usize).then(|| {
            format!("The genome has {}, but the shortest route needs {shortest}. Make the genome longer, or use MAP-Elites.", counted(longest as u64, "move"))
        })
    }

    fn trap(&self, population: &Population) -> Option<String> {
        let mut ends: Vec<u32> = population
            .genomes()
            .take(256)
            .map(|genome| self.terrain.walk(self.terrain.start, moves(genome)).cell)
            .collect();
        ends.sort_unstable();
        let crowd = ends.chunk_by(|a, b| a == b).max_by_key(|crowd| crowd.len())?;
        (self.archive.is_none() && 2 * crowd.len() > ends.len() && !self.terrain.is_goal(crowd[0])).then(|| {
            format!("The population has collapsed into one dead end, at {}: every way on looks worse at first.", self.terrain.point(crowd[0]))
        })
    }
}

impl MazeScene {
    /// The cell at which a genome starts, and the genes of its moves.
    #[inline(always)]
    fn split<'a>(&self, genome: &'a [f32]) -> (u32, &'a [f32]) {
        match (&self.archive, genome) {
            (Some(archive), [parent, tail @ ..]) if archive.contains(*parent as u32) => {
                (*parent as u32, tail)
            }
            (Some(_), [_, tail @ ..]) => (self.terrain.start, tail),
            _ => (self.terrain.start, genome),
        }
    }

    /// The fitness of ending at `cell`. Only arriving scores 1 or more.
    #[inline(always)]
    fn score(&self, cell: u32, guide: Guide, moves_made: impl FnOnce() -> u32) -> f32 {
        let (distance, reward) = (self.terrain.distance(cell), self.search.short_route_reward);
        if reward > 0.0 && distance == 0 {
            return 1.0
                + reward * self.terrain.distance(self.terrain.start) as f32 / moves_made() as f32;
        }
        let remoteness = match guide {
            Guide::Manhattan => distance,
            Guide::TrueDistance => self.terrain.true_distance(cell),
            Guide::Novelty if distance == 0 => 0,
            Guide::Novelty => self.endings[cell as usize].saturating_add(1),
        };
        1.0 / (1.0 + remoteness as f32)
    }

    /// Novelty changes with every generation, so champions are measured by distance instead.
    fn champions_guide(&self) -> Guide {
        if self.search.fitness == Guide::Novelty { Guide::Manhattan } else { self.search.fitness }
    }
}
