use serde::{Deserialize, Serialize};

/// One generation's figures.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Summary {
    /// Counted from 1.
    pub generation: u64,
    /// The genomes evaluated so far.
    pub evaluations: u64,
    /// The highest fitness.
    pub best: f32,
    /// The mean fitness.
    pub mean: f32,
    /// The standard deviation of fitness.
    pub deviation: f32,
    /// How much genomes differ, from 0 for clones to about 1.
    pub diversity: f32,
    /// The mutation rate with which its children were bred.
    pub mutation_rate: f32,
    /// The mutation size with which its children were bred.
    pub mutation_size: f32,
    /// The crossover rate with which its children were bred.
    pub crossover_rate: f32,
    /// The mean number of hidden neurons, if the networks were grown by NEAT.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hidden_neurons: Option<f32>,
    /// The mean number of their links.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub links: Option<f32>,
}

/// A run's summaries in bounded memory: all of the first 4,096, then ever fewer, evenly spaced.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct History(Vec<Summary>);

const CAPACITY: u64 = 4096;

impl History {
    /// The kept generations in order. The latest is always among them.
    pub fn rows(&self) -> &[Summary] {
        &self.0
    }

    pub(crate) fn up_to(&self, generation: u64) -> Self {
        Self(self.0[..self.0.partition_point(|row| row.generation <= generation)].to_vec())
    }

    pub(crate) fn push(&mut self, summary: Summary) {
        let stride_at = |generation: u64| generation.div_ceil(CAPACITY).next_power_of_two();
        let stride = stride_at(summary.generation);
        let is_kept = |row: &Summary| row.generation.wrapping_sub(1) & (stride - 1) == 0;
        if stride == stride_at(summary.generation - 1) {
            self.0.pop_if(|latest| !is_kept(latest));
        } else {
            self.0.retain(is_kept);
        }
        self.0.push(summary);
    }
}

/// A generation's fitness in a few figures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scores {
    /// The id of the fittest; the lowest among equals.
    pub best: usize,
    /// Its fitness, unless none is a finite number.
    pub highest: Option<f32>,
    pub mean: f32,
    pub deviation: f32,
}

impl Scores {
    /// Also makes every fitness finite.
    pub fn of(fitness: &mut [f32]) -> Self {
        let has_a_score = rank_undefined_last(fitness);
        let mut best = 0;
        let mut highest = f32::MIN;
        let mut sum = 0.0;
        let mut squares = 0.0;
        for (id, &value) in fitness.iter().enumerate() {
            if value > highest {
                (best, highest) = (id, value);
            }
            sum += f64::from(value);
            squares += f64::from(value) * f64::from(value);
        }
        let mean = sum / fitness.len() as f64;
        let deviation = (squares / fitness.len() as f64 - mean * mean).max(0.0).sqrt() as f32;
        Self { best, highest: has_a_score.then_some(highest), mean: mean as f32, deviation }
    }
}

/// Puts each fitness that is not a finite number below all that are, and says whether any is.
fn rank_undefined_last(fitness: &mut [f32]) -> bool {
    if fitness.iter().fold(true, |all, value| all & value.is_finite()) {
        return true;
    }
    let lowest = fitness.iter().copied().filter(|value| value.is_finite()).reduce(f32::min);
    // Zero where that is low enough, which gives it no share of a roulette wheel.
    let last = lowest.map_or(0.0, |lowest| lowest.next_down().clamp(f32::MIN, 0.0));
    fitness.iter_mut().filter(|value| !value.is_finite()).for_each(|value| *value = last);
    lowest.is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_history_is_thinned_evenly_and_keeps_both_ends() {
        let row: Summary = ron::from_str(
            "(generation: 0, evaluations: 0, best: 0, mean: 0, deviation: 0, diversity: 0, \
             mutation_rate: 0, mutation_size: 0, crossover_rate: 0)",
        )
        .unwrap();
        let mut history = History::default();
        for generation in 1..=100_000 {
            history.push(Summary { generation, ..row });
            assert!(history.rows().len() as u64 <= CAPACITY + 1);
            assert!(generation > CAPACITY || history.rows().len() as u64 == generation);
        }
        let kept: Vec<u64> = history.rows().iter().map(|row| row.generation).collect();
        assert_eq!(kept, (1..100_000).step_by(32).chain([100_000]).collect::<Vec<_>>());
    }

    #[test]
    fn the_best_is_the_first_among_equals() {
        assert_eq!(
            Scores::of(&mut [1.0, 5.0, 5.0, 1.0]),
            Scores { best: 1, highest: Some(5.0), mean: 3.0, deviation: 2.0 }
        );
    }
}
