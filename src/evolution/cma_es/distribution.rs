//! The normal distribution, and how it learns.
//!
//! A Cholesky factor stands in for the tutorial's eigenvectors (Krause, Arbonès and Igel, 2016). It learns
//! as well, costs far less, and needs no library that might fuse multiply-adds.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Spread;
use super::bounds::Bounds;
use super::rates::{LONGEST_FULL, Rates};
use crate::evolution::Population;

/// So many genomes are worked on side by side.
const LANES: usize = 12;
type Lanes = [f64; LANES];

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Distribution {
    mean: Vec<f64>,
    size: f64,
    /// The lower triangle row by row, or only the diagonal.
    shape: Vec<f64>,
    size_path: Vec<f64>,
    shape_path: Vec<f64>,
    /// The share of the size's path that is still its first zeros, squared.
    youth: f64,
    /// The Cholesky factor of `shape`, laid out alike.
    #[serde(skip)]
    root: Vec<f64>,
}

/// Room for a group of genomes, gene by gene, and for what is summed over all groups.
#[derive(Default)]
pub struct Samples {
    /// From the mean, in units of the size.
    steps: Vec<Lanes>,
    /// The same with the shape taken out.
    normal: Vec<Lanes>,
    /// The weighted means of both.
    means: Vec<[f64; 2]>,
    /// Which group of the generation it holds.
    pub group: Option<usize>,
}

/// For each gene, where its row lies in a matrix and which columns that has.
#[inline(always)]
fn rows(length: usize) -> impl Iterator<Item = (usize, Range<usize>, Range<usize>)> {
    (0..length).map(move |row| match length > LONGEST_FULL {
        true => (row, row..row + 1, row..row + 1),
        false => (row, row * (row + 1) / 2..(row + 1) * (row + 2) / 2, 0..row + 1),
    })
}

#[inline(always)]
fn combine(factors: &[f64], values: &[Lanes]) -> Lanes {
    let mut sums = [0.0; LANES];
    for (factor, values) in factors.iter().zip(values) {
        (0..LANES).for_each(|lane| sums[lane] += factor * values[lane]);
    }
    sums
}

/// In an order that vectors of any width can follow.
#[inline(always)]
fn dot(a: &Lanes, b: &Lanes) -> f64 {
    let part =
        |lane: usize| a[lane] * b[lane] + a[lane + 4] * b[lane + 4] + a[lane + 8] * b[lane + 8];
    (part(0) + part(2)) + (part(1) + part(3))
}

impl Distribution {
    /// A ball on the genomes with positive `weights`, as wide as all of them. `width` is that of the bounds.
    pub fn around(population: &Population, weights: &[f64], width: f64) -> Self {
        let (length, count) = (population.genome_length(), weights.len() as f64);
        let genes = |gene: usize| population.genomes().map(move |genome| f64::from(genome[gene]));
        let variance = |gene: usize| {
            let mean = genes(gene).sum::<f64>() / count;
            genes(gene).map(|value| (value - mean) * (value - mean)).sum::<f64>() / (count - 1.0)
        };
        let identity: Vec<f64> = rows(length)
            .flat_map(|(row, _, columns)| columns.map(move |column| f64::from(column == row)))
            .collect();
        Self {
            mean: (0..length)
                .map(|gene| {
                    genes(gene).zip(weights).map(|(value, weight)| value * weight.max(0.0)).sum()
                })
                .collect(),
            size: ((0..length).map(variance).sum::<f64>() / length as f64)
                .sqrt()
                .max(0.01 * width)
                .max(f64::MIN_POSITIVE),
            root: identity.clone(),
            shape: identity,
            size_path: vec![0.0; length],
            shape_path: vec![0.0; length],
            youth: 1.0,
        }
    }

    /// Takes in a group's standard normal `draws`, genome by genome, and gives them the shape.
    #[inline(always)]
    fn shape_draws(&self, group: usize, draws: &[f32], samples: &mut Samples) {
        if samples.group.replace(group) == Some(group) {
            return;
        }
        let (Samples { steps, normal, .. }, length) = (samples, self.mean.len());
        normal.resize(length, [0.0; LANES]);
        for (lane, draws) in draws.chunks_exact(length).enumerate() {
            normal.iter_mut().zip(draws).for_each(|(lanes, &draw)| lanes[lane] = draw.into());
        }
        steps.resize(length, [0.0; LANES]);
        for (row, place, columns) in rows(length) {
            steps[row] = combine(&self.root[place], &normal[columns]);
        }
    }

    /// Turns standard normal `draws` into `genes`.
    #[inline(always)]
    pub fn place(&self, draws: &[f32], genes: &mut [f32], bounds: Bounds, samples: &mut Samples) {
        let length = self.mean.len();
        let groups = draws.chunks(LANES * length).zip(genes.chunks_mut(LANES * length));
        for (group, (draws, genes)) in groups.enumerate() {
            self.shape_draws(group, draws, samples);
            for (lane, genome) in genes.chunks_exact_mut(length).enumerate() {
                for ((gene, mean), steps) in genome.iter_mut().zip(&self.mean).zip(&samples.steps) {
                    *gene = bounds.gene(mean + self.size * steps[lane]);
                }
            }
        }
    }

    /// Learns from the genomes that were made of `draws`, each with its weight. Returns `false` once it has
    /// shrunk to nothing, or its shape can no longer be held.
    #[inline(always)]
    pub fn learn(
        &mut self,
        draws: &[f32],
        weights: &[f64],
        rates: &Rates,
        samples: &mut Samples,
        width: f64,
    ) -> bool {
        let length = self.mean.len();
        samples.means.clear();
        samples.means.resize(length, [0.0; 2]);
        let kept = 1.0 - rates.rank_one - rates.rank_many * rates.weight_sum;
        self.shape.iter_mut().for_each(|entry| *entry *= kept);
        let groups = draws.chunks(LANES * length).zip(weights.chunks(LANES));
        for (group, (draws, weights)) in groups.enumerate() {
            self.shape_draws(group, draws, samples);
            let Samples { steps, normal, means, .. } = samples;
            let mut squares = [0.0; LANES];
            let mut pulls = [0.0; LANES];
            let mut emphases = [0.0; LANES];
            for draws in normal.iter() {
                (0..LANES).for_each(|lane| squares[lane] += draws[lane] * draws[lane]);
            }
            for (lane, &weight) in weights.iter().enumerate() {
                // A long step that did badly must not take away more than there is.
                let emphasis =
                    if weight > 0.0 { 1.0 } else { length as f64 / squares[lane].max(1e-9) };
                pulls[lane] = weight.max(0.0);
                emphases[lane] = rates.rank_many * weight * emphasis;
            }
            for (row, place, columns) in rows(length) {
                means[row] = [
                    means[row][0] + dot(&pulls, &steps[row]),
                    means[row][1] + dot(&pulls, &normal[row]),
                ];
                let weighted: Lanes = std::array::from_fn(|lane| emphases[lane] * steps[row][lane]);
                for (entry, other) in self.shape[place].iter_mut().zip(&steps[columns]) {
                    *entry += dot(&weighted, other);
                }
            }
        }
        self.follow_paths(&samples.means, rates);
        let (mut widest, mut can_move) = (0.0_f64, false);
        for (row, place, _) in rows(length) {
            let variance = self.size * self.size * self.shape[place.end - 1];
            let finest = f64::from(f32::EPSILON) * self.mean[row].abs().max(1e-6 * width);
            widest = widest.max(variance);
            can_move = can_move || variance > finest * finest;
        }
        // Wider than the bounds, it would only draw at random.
        self.size *= (width / widest.sqrt()).min(1.0);
        can_move && self.factorise()
    }

    /// Moves the mean, and adapts the size and the shape to the way that it has been going.
    fn follow_paths(&mut self, means: &[[f64; 2]], rates: &Rates) {
        let n = means.len() as f64;
        let gain = |rate: f64| (rate * (2.0 - rate) * rates.parents).sqrt();
        let size_gain = gain(rates.size_path);
        for ((mean, path), [step, normal]) in
            self.mean.iter_mut().zip(&mut self.size_path).zip(means)
        {
            *mean += self.size * step;
            *path = (1.0 - rates.size_path) * *path + size_gain * normal;
        }
        self.youth *= (1.0 - rates.size_path) * (1.0 - rates.size_path);
        self.youth = if self.youth < 1e-20 { 0.0 } else { self.youth };
        let pace = self.size_path.iter().map(|part| part * part).sum::<f64>().sqrt()
            / rates.expected_length;
        // While the size is catching up, the path says nothing about the shape.
        let is_steady = pace < (1.4 + 2.0 / (n + 1.0)) * (1.0 - self.youth).sqrt();
        let (shape_gain, made_up) = match is_steady {
            true => (gain(rates.shape_path), 1.0),
            false => (0.0, 1.0 + rates.rank_one * rates.shape_path * (2.0 - rates.shape_path)),
        };
        for (path, [step, _]) in self.shape_path.iter_mut().zip(means) {
            *path = (1.0 - rates.shape_path) * *path + shape_gain * step;
        }
        for (row, place, columns) in rows(means.len()) {
            let own = rates.rank_one * self.shape_path[row];
            for (entry, other) in self.shape[place].iter_mut().zip(&self.shape_path[columns]) {
                *entry = *entry * made_up + own * other;
            }
        }
        self.size *= libm::exp((rates.size_path / rates.size_damping * (pace - 1.0)).min(1.0));
    }

    /// Works out `root`. Returns `false` if the shape is flat in some direction, as near as can be told.
    fn factorise(&mut self) -> bool {
        let length = self.mean.len();
        self.root.clone_from(&self.shape);
        let mut column = [0.0; LONGEST_FULL];
        // Column by column, so that no sum waits for the one before.
        for (pivot, place, _) in rows(length) {
            let (whole, left) = (self.shape[place.end - 1], self.root[place.end - 1]);
            if !(left > 1e-14 * whole && (1e-100..1e100).contains(&left)) {
                return false;
            }
            self.root[place.end - 1] = left.sqrt();
            let (factor, mut start) = (1.0 / left.sqrt(), place.end);
            for row in pivot + 1..if length > LONGEST_FULL { 0 } else { length } {
                let own = self.root[start + pivot] * factor;
                (self.root[start + pivot], column[row]) = (own, own);
                let later = self.root[start + pivot + 1..=start + row].iter_mut();
                later.zip(&column[pivot + 1..]).for_each(|(entry, other)| *entry -= own * other);
                start += row + 1;
            }
        }
        true
    }

    /// Makes one that was read from a file ready for genomes of this length, unless it is damaged.
    pub fn recover(&mut self, length: usize) -> bool {
        let vectors = [&self.mean, &self.size_path, &self.shape_path];
        let numbers = vectors.into_iter().flatten().chain(&self.shape).chain([&self.size]);
        vectors.iter().all(|vector| vector.len() == length)
            && rows(length).last().is_some_and(|(_, place, _)| place.end == self.shape.len())
            && numbers.into_iter().all(|number| number.abs() < 1e100)
            && self.size > 0.0
            && (0.0..=1.0).contains(&self.youth)
            && self.factorise()
    }

    pub fn bytes(&self) -> usize {
        size_of::<f64>() * (2 * self.shape.len() + 3 * self.mean.len())
    }

    pub fn spread(&self, genes: [usize; 2], bounds: Bounds) -> Spread {
        let entry = |a: usize, b: usize| {
            let row = rows(self.mean.len())
                .nth(a.max(b))
                .filter(|(_, _, columns)| columns.contains(&a.min(b)));
            row.map_or(0.0, |(_, place, columns)| {
                self.size * self.size * self.shape[place.start + a.min(b) - columns.start]
            })
        };
        let folded = genes.map(|gene| (gene, bounds.fold(self.mean[gene])));
        Spread {
            centre: folded.map(|(_, (centre, _))| centre),
            covariance: folded
                .map(|(a, (_, one))| folded.map(|(b, (_, other))| one * other * entry(a, b))),
        }
    }
}
