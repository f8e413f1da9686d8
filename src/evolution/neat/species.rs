//! Who is of which species, and how many children each species gets.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::innovations::distance;
use crate::error::{Result, ensure};
use crate::evolution::Population;
use crate::evolution::optimizer::Context;

/// The best share of a species, from which its parents come.
const SHARE_THAT_BREEDS: f64 = 0.2;
/// A species with this many children passes its best on unchanged.
const BROOD_WITH_AN_ELITE: usize = 5;
/// A species that has not improved for so many generations dies out, unless it holds the best of all.
const PATIENCE: u32 = 15;
const THRESHOLDS: std::ops::RangeInclusive<f32> = 0.01..=1000.0;
/// The generations whose species are remembered.
const CENSUSES: usize = 200;

/// A population's species, now and in its recent past.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Speciation {
    /// The oldest first.
    living: Vec<Species>,
    /// For each genome, the place of its species among the living.
    members: Vec<u32>,
    /// Genomes nearer than this are of one species.
    threshold: f32,
    founded: u32,
    censuses: Arc<VecDeque<Census>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Species {
    number: u32,
    /// Its best in the last generation, or its founder.
    representative: Arc<[f32]>,
    record: Option<f32>,
    stalled_for: u32,
}

/// The species of one generation.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Census {
    /// Counted from 1.
    pub generation: u64,
    /// Each species' number and size, the oldest first.
    pub sizes: Vec<(u32, u32)>,
}

/// What one species passes on.
pub struct Brood {
    /// The best first.
    pub parents: Vec<usize>,
    pub children: usize,
    /// How many of the children are a copy of the best: one or none.
    pub elites: usize,
}

impl Default for Speciation {
    fn default() -> Self {
        let (living, members, founded, censuses) = Default::default();
        Self { living, members, threshold: 1.0, founded, censuses }
    }
}

impl Speciation {
    /// The number of a genome's species. Species are numbered from 0 as they arise.
    pub fn of(&self, id: usize) -> Option<u32> {
        Some(self.living[*self.members.get(id)? as usize].number)
    }

    /// The latest generations in order, ending with the one that awaits its fitness.
    pub fn censuses(&self) -> &VecDeque<Census> {
        &self.censuses
    }

    pub(super) fn die_out(&mut self) {
        self.living = Vec::new();
        self.threshold = Self::default().threshold;
    }

    /// Sorts a new generation into species. The threshold falls until there are as many as are
    /// wanted, and rises for the next generation if there are more.
    pub(super) fn sort(&mut self, population: &Population, context: Context<'_>) {
        let wanted = context.breeding.species;
        let living = self.living.clone();
        let founded = self.founded;
        let mut sizes = self.assign(population, wanted);
        while sizes.len() < wanted && self.threshold > *THRESHOLDS.start() {
            (self.living, self.founded) = (living.clone(), founded);
            self.scale_threshold(0.85);
            sizes = self.assign(population, wanted);
        }
        if sizes.len() > wanted {
            self.scale_threshold(1.1);
        }
        let sizes = self.living.iter().map(|species| species.number).zip(sizes).collect();
        let censuses = Arc::make_mut(&mut self.censuses);
        censuses.drain(..(censuses.len() + 1).saturating_sub(CENSUSES));
        censuses.push_back(Census { generation: context.generation + 1, sizes });
    }

    fn scale_threshold(&mut self, factor: f32) {
        self.threshold = (self.threshold * factor).clamp(*THRESHOLDS.start(), *THRESHOLDS.end());
    }

    /// Puts each genome into the oldest species within the threshold, or else a new one. Once there
    /// are a third more than `wanted`, it joins the nearest instead. Returns their sizes.
    fn assign(&mut self, population: &Population, wanted: usize) -> Vec<u32> {
        self.members.clear();
        for genes in population.genomes() {
            let distances = self
                .living
                .iter()
                .map(|species| distance([genes, &species.representative]))
                .zip(0..);
            let is_full = self.living.len() >= wanted + (wanted + 1) / 3;
            let home = (distances.clone().find(|&(distance, _)| distance < self.threshold))
                .or_else(|| is_full.then(|| distances.min_by(|a, b| a.0.total_cmp(&b.0)))?);
            let place = home.map_or_else(|| self.found(genes), |(_, place)| place);
            self.members.push(place);
        }
        let mut sizes = vec![0; self.living.len()];
        self.members.iter().for_each(|&place| sizes[place as usize] += 1);
        let survivors: Vec<u32> =
            (0..sizes.len() as u32).filter(|&place| sizes[place as usize] > 0).collect();
        for place in &mut self.members {
            *place = survivors.partition_point(|survivor| survivor < place) as u32;
        }
        self.living = survivors.iter().map(|&place| self.living[place as usize].clone()).collect();
        sizes.retain(|&size| size > 0);
        sizes
    }

    /// Returns the new species' place.
    fn found(&mut self, founder: &[f32]) -> u32 {
        let (number, representative) = (self.founded, founder.into());
        self.living.push(Species { number, representative, record: None, stalled_for: 0 });
        self.founded = number.wrapping_add(1);
        self.living.len() as u32 - 1
    }

    /// Shares the next generation out among the species.
    pub(super) fn plan(
        &mut self,
        parents: &Population,
        fitness: &[f32],
        context: Context<'_>,
    ) -> Vec<Brood> {
        if self.members.len() != fitness.len() {
            self.assign(parents, context.breeding.species);
        }
        let (ranking, standing) = rank(parents, fitness);
        let mut members = vec![Vec::new(); self.living.len()];
        ranking.iter().for_each(|&id| members[self.members[id] as usize].push(id));
        let mut claims = Vec::new();
        for (species, members) in self.living.iter_mut().zip(&mut members) {
            let best = members[0];
            species.take_note(parents.genome(best), fitness[best]);
            let mean = members.iter().map(|&id| standing[id]).sum::<f64>() / members.len() as f64;
            members.truncate((SHARE_THAT_BREEDS * members.len() as f64).ceil() as usize);
            let goes_on = species.stalled_for < PATIENCE || best == ranking[0];
            claims.push(if goes_on { mean } else { 0.0 });
        }
        let quotas = apportion(context.breeding.population, &claims);
        let mut claims = quotas.iter();
        self.living.retain(|_| claims.next() > Some(&0));
        let brood = |(parents, children): (Vec<usize>, usize)| Brood {
            elites: usize::from(
                children >= BROOD_WITH_AN_ELITE || children > 0 && parents[0] == ranking[0],
            ),
            parents,
            children,
        };
        members.into_iter().zip(quotas).map(brood).collect()
    }

    /// Refuses a damaged checkpoint.
    pub(super) fn check(&self) -> Result<()> {
        let mut places = self.members.clone();
        places.sort_unstable();
        places.dedup();
        ensure!(
            places.into_iter().eq(0..self.living.len() as u32)
                && THRESHOLDS.contains(&self.threshold)
                && self.censuses.len() <= CENSUSES,
            "the saved species of NEAT are damaged"
        );
        Ok(())
    }

    pub(super) fn bytes(&self) -> usize {
        let census = size_of::<Census>() + self.living.len() * size_of::<(u32, u32)>();
        size_of_val(&*self.members) + self.censuses.len() * census
    }
}

impl Species {
    fn take_note(&mut self, best: &[f32], fitness: f32) {
        self.representative = best.into();
        if Some(fitness) > self.record {
            (self.record, self.stalled_for) = (Some(fitness), 0);
        } else {
            self.stalled_for = self.stalled_for.saturating_add(1);
        }
    }
}

/// The ids from the fittest down, the smaller network first among equals, and for each id the share
/// of the population that it is at least as fit as.
fn rank(population: &Population, fitness: &[f32]) -> (Vec<usize>, Vec<f64>) {
    let mut ranking: Vec<usize> = (0..fitness.len()).collect();
    let length = |id: usize| population.genome(id).len();
    ranking.sort_by(|&a, &b| {
        (fitness[b] + 0.0).total_cmp(&(fitness[a] + 0.0)).then(length(a).cmp(&length(b)))
    });
    let (mut standing, mut rest) = (vec![0.0; fitness.len()], fitness.len());
    for equals in ranking.chunk_by(|&a, &b| fitness[a] == fitness[b]) {
        equals.iter().for_each(|&id| standing[id] = rest as f64 / fitness.len() as f64);
        rest -= equals.len();
    }
    (ranking, standing)
}

/// Whole shares of `total`, each within one of what its claim is due.
fn apportion(total: usize, claims: &[f64]) -> Vec<usize> {
    let all = claims.iter().sum::<f64>();
    let mut claimed = 0.0;
    let mut given = 0;
    let share = |claim: &f64| {
        claimed += claim;
        let due = (total as f64 * claimed / all).round() as usize;
        due - std::mem::replace(&mut given, due)
    };
    claims.iter().map(share).collect()
}
