//! MAP-Elites: for each cell, the shortest route that agents have walked to it.
//!
//! Routes share their prefixes, so an elite is just its last move and the archive is a tree of
//! indices. When a child reaches a cell sooner, every route through that cell takes the new first
//! part: crossover at a shared cell.

use std::collections::BTreeSet;

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::grid::Move;
use super::terrain::{Terrain, UNREACHABLE};
use crate::error::{Result, ensure};
use crate::random::Random;

#[derive(Clone, Copy)]
struct Elite {
    length: u32,
    /// How often it has been a parent since it last got shorter.
    chosen: u32,
    last_move: Option<Move>,
}

const UNKNOWN: Elite = Elite { length: UNREACHABLE, chosen: 0, last_move: None };

#[derive(Clone)]
pub struct Archive {
    elites: Vec<Elite>,
    /// The cells that have an elite, in order of discovery.
    found: Vec<u32>,
    /// The elites outside the goals, by [`Self::priority`].
    waiting: BTreeSet<(u32, u32, u32)>,
    /// The cell nearest a goal as the crow flies, and among those the soonest reached.
    best: u32,
}

/// For each found cell: its index, its last move's gene (4 for the start) and its `chosen`.
#[derive(Default, Serialize, Deserialize)]
pub struct SavedArchive(Vec<u32>);

impl Archive {
    pub fn new(terrain: &Terrain) -> Self {
        let elites = vec![UNKNOWN; terrain.cell_count()];
        let mut archive =
            Self { elites, found: Vec::new(), waiting: BTreeSet::new(), best: terrain.start };
        archive.put(terrain, terrain.start, Elite { length: 0, ..UNKNOWN });
        archive
    }

    /// The least tried come first. New elites go outwards from the start, so that short routes
    /// spread before long ones; tried ones go furthest first, where the frontier is.
    fn priority(&self, cell: u32) -> (u32, u32, u32) {
        let Elite { length, chosen, .. } = self.elites[cell as usize];
        (chosen, if chosen == 0 { length } else { !length }, cell)
    }

    fn put(&mut self, terrain: &Terrain, cell: u32, elite: Elite) {
        if self.contains(cell) {
            self.waiting.remove(&self.priority(cell));
        } else {
            self.found.push(cell);
        }
        self.elites[cell as usize] = elite;
        if !terrain.is_goal(cell) {
            self.waiting.insert(self.priority(cell));
        }
        let standing =
            |cell: u32| (terrain.distance(cell), self.elites[cell as usize].length, cell);
        if standing(cell) < standing(self.best) {
            self.best = cell;
        }
    }

    pub fn contains(&self, cell: u32) -> bool {
        self.length(cell).is_some()
    }

    /// The length of the elite route to a cell.
    pub fn length(&self, cell: u32) -> Option<u32> {
        Some(self.elites.get(cell as usize)?.length).filter(|&length| length != UNREACHABLE)
    }

    pub fn found(&self) -> &[u32] {
        &self.found
    }

    pub fn best(&self) -> u32 {
        self.best
    }

    /// The elites that have been tried the least, next in line to be parents.
    pub fn frontier(&self) -> impl Iterator<Item = u32> {
        let fewest = self.waiting.first().map(|&(chosen, ..)| chosen);
        self.waiting
            .iter()
            .take_while(move |&&(chosen, ..)| Some(chosen) == fewest)
            .map(|&(_, _, cell)| cell)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.elites) + 24 * self.found.len()
    }

    pub fn choose_parent(&mut self, terrain: &Terrain, curiosity: f64, random: &mut Random) -> u32 {
        let at_random = self
            .found
            .choose(random)
            .copied()
            .filter(|&cell| random.random::<f64>() >= curiosity && !terrain.is_goal(cell));
        let cell = at_random.or_else(|| self.frontier().next()).unwrap_or(terrain.start);
        let elite = self.elites[cell as usize];
        self.put(terrain, cell, Elite { chosen: elite.chosen.saturating_add(1), ..elite });
        cell
    }

    /// Takes in every cell that a walk from the elite at `start` reached first or sooner.
    pub fn merge(
        &mut self,
        terrain: &Terrain,
        start: u32,
        moves: impl Iterator<Item = Move>,
        stack: &mut Vec<(u32, Move)>,
    ) {
        let mut from = start;
        for (direction, cell) in terrain.trace(start, moves) {
            stack.push((from, direction));
            while let Some((parent, direction)) = stack.pop() {
                let (child, length) = (
                    terrain.next(parent, direction),
                    self.elites[parent as usize].length.saturating_add(1),
                );
                if length < self.elites[child as usize].length {
                    self.put(
                        terrain,
                        child,
                        Elite { length, chosen: 0, last_move: Some(direction) },
                    );
                    stack.extend(self.branches(terrain, child).map(|direction| (child, direction)));
                }
            }
            from = cell;
        }
    }

    /// The moves by which other elites continue from a cell.
    fn branches(&self, terrain: &Terrain, cell: u32) -> impl Iterator<Item = Move> {
        Move::ALL.into_iter().filter(move |&direction| {
            let next = terrain.next(cell, direction);
            next != cell && self.elites[next as usize].last_move == Some(direction)
        })
    }

    /// The elite route from the start to a cell.
    pub fn route(&self, terrain: &Terrain, mut cell: u32) -> Vec<Move> {
        let mut route = Vec::new();
        while let Some(direction) = self.elites[cell as usize].last_move {
            route.push(direction);
            let (dx, dy) = direction.reversed().offset();
            cell = cell.wrapping_add_signed((dx + dy * terrain.maze.grid.width as isize) as i32);
        }
        route.reverse();
        route
    }

    /// The elites whose routes can still be walked in `terrain`, a maze of the same size.
    pub fn still_valid(&self, terrain: &Terrain, keep_counts: bool) -> Self {
        let mut lengths = vec![UNREACHABLE; terrain.cell_count()];
        let mut stack = vec![(terrain.start, 0)];
        while let Some((cell, length)) = stack.pop() {
            lengths[cell as usize] = length;
            let children =
                self.branches(terrain, cell).map(|direction| terrain.next(cell, direction));
            stack.extend(
                children.filter(|&child| child != terrain.start).map(|child| (child, length + 1)),
            );
        }
        let mut valid = Self::new(terrain);
        for &cell in self.found.iter().filter(|&&cell| lengths[cell as usize] != UNREACHABLE) {
            let Elite { chosen, last_move, .. } = self.elites[cell as usize];
            let (length, chosen) = (lengths[cell as usize], if keep_counts { chosen } else { 0 });
            valid.put(
                terrain,
                cell,
                Elite { length, chosen, last_move: last_move.filter(|_| length > 0) },
            );
        }
        valid
    }

    pub fn save(&self) -> SavedArchive {
        let numbers = |&cell: &u32| {
            let Elite { chosen, last_move, .. } = self.elites[cell as usize];
            [cell, last_move.map_or(4, |direction| direction as u32), chosen]
        };
        SavedArchive(self.found.iter().flat_map(numbers).collect())
    }

    pub fn restore(SavedArchive(numbers): &SavedArchive, terrain: &Terrain) -> Result<Self> {
        let mut claimed = Self { found: Vec::new(), ..Self::new(terrain) };
        for &[cell, last_move, chosen] in numbers.as_chunks().0 {
            ensure!(
                (cell as usize) < terrain.cell_count(),
                "the archive has a cell outside the maze"
            );
            claimed.elites[cell as usize] =
                Elite { length: 0, chosen, last_move: Move::ALL.get(last_move as usize).copied() };
            claimed.found.push(cell);
        }
        let archive = claimed.still_valid(terrain, true);
        ensure!(
            3 * archive.found.len() == numbers.len(),
            "the archive has routes that cannot be walked in its maze"
        );
        Ok(archive)
    }
}
