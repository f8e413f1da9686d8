use bevy_ecs::world::World;
use rayon::prelude::*;
use serde_json::json;

use super::{Scene, registry, staging};
use crate::compute::Compute;
use crate::ecs::{Fitness, Stage, stage};
use crate::error::{Result, ensure};
use crate::evolution::{Breeding, GeneSpace, Population};
use crate::neural::Network;
use crate::settings::Settings;
use crate::trials::{Exam, Outcome, Report, Runner, Test, Training, Trials};
use crate::words::{count, counted, number};
use crate::{brains, limits};

/// Fewer agents than this are not worth a stage of their own.
const SMALLEST_CAST: usize = 16;

/// A scene, the settings that it was built from, and the test that it sets.
#[derive(Clone)]
pub struct Environment {
    pub settings: Settings,
    pub scene: Box<dyn Scene>,
    /// For a scene with [`Trials`].
    pub test: Option<Test>,
    /// Whether the scene says that its agents interact, or they have been seen to.
    pub agents_interact: bool,
    generations_played: u64,
}

impl Environment {
    /// The one check of whole settings, whether from a file, the window or the library.
    pub fn build(settings: &Settings) -> Result<Self> {
        let scene = (registry::of(settings).build)(settings)?;
        let agents_interact = scene.rounds().agents_interact;
        let built = Self {
            settings: settings.clone(),
            scene,
            test: None,
            agents_interact,
            generations_played: 0,
        };
        let genes = built.genes();
        ensure!(
            genes.cells.is_none() || built.scene.judge().is_some(),
            "a scene with cells needs a `Judge`, to make a champion of an elite"
        );
        Breeding::read(settings).check_for(&genes)?;
        built.check_size(settings.get(Breeding::KEYS.population)).map(|()| built)
    }

    /// The scene's genes, which strategies may know to be a network's.
    pub fn genes(&self) -> GeneSpace {
        self.scene.genes().for_network(self.scene.brain())
    }

    pub fn check_size(&self, population: usize) -> Result<()> {
        let rounds = match self.scene.trials().map(|_| Training::read(&self.settings)) {
            Some(Training { fresh, hard, .. }) => fresh + hard + 1,
            None => self.scene.rounds().count,
        };
        ensure!(rounds > 0, "the scene plays no rounds");
        for (each, what, most) in [
            (
                self.settings.get(Breeding::KEYS.strategy).longest(&self.genes()),
                "genes",
                limits::TOTAL_GENES,
            ),
            (rounds, "courses", limits::TOTAL_TRIALS),
        ] {
            ensure!(
                population.saturating_mul(each) <= most,
                "a population of {} with {} {what} each is past the limit of {} {what} in all; lower `{}`",
                count(population as u64),
                count(each as u64),
                count(most as u64),
                Breeding::KEYS.population.name()
            );
        }
        Ok(())
    }

    /// How many rounds each genome plays.
    pub fn rounds(&self) -> usize {
        self.test.as_ref().map_or_else(|| self.scene.rounds().count, |test| test.courses.len())
    }

    /// As [`Self::evaluate`], but for what has been `earned` on a stage, round by round.
    pub fn complete(
        &mut self,
        population: &Population,
        earned: &[Option<Fitness>],
        compute: Compute,
    ) -> Vec<Fitness> {
        let (size, count) = (population.size(), self.rounds());
        let is_whole = earned.len() == size * count && earned.iter().all(Option::is_some);
        let mut rounds = match self.scene.trials().zip(self.test.as_ref()) {
            _ if is_whole => vec![Fitness::default(); size * count],
            Some((trials, test)) if !earned.is_empty() => {
                Engines { scene: &*self.scene, trials, compute }.unearned(population, test, earned)
            }
            // Only trials promise that a part can be played by itself.
            _ => self.evaluate(population, compute),
        };
        for (place, fitness) in earned.iter().enumerate() {
            if let Some(fitness) = *fitness {
                rounds[place % size * count + place / size] = fitness;
            }
        }
        rounds
    }

    /// Every round of every genome, genome by genome, on the quickest engine that the scene has.
    pub fn evaluate(&mut self, population: &Population, compute: Compute) -> Vec<Fitness> {
        let (scene, test) = (&*self.scene, self.test.as_ref());
        if let Some((trials, test)) = scene.trials().zip(test) {
            return Engines { scene, trials, compute }
                .outcomes(population, test)
                .iter()
                .map(|outcome| outcome.fitness)
                .collect();
        }
        if let Some(batch) = scene.batch() {
            let mut rounds = vec![Fitness::default(); population.size() * self.rounds()];
            batch.evaluate(population, &mut rounds, compute);
            return rounds;
        }
        let on_stages = |threads| play(scene, None, population, threads, compute);
        let threads = compute.threads().min(population.size() / SMALLEST_CAST);
        if self.agents_interact || threads < 2 {
            return on_stages(1);
        }
        // A scene may not have said that its agents interact, so now and then both ways are tried.
        let (rounds, apart) = match (self.generations_played + 1).is_power_of_two() {
            true => rayon::join(|| on_stages(1), || Some(on_stages(threads))),
            false => (on_stages(threads), None),
        };
        if !compute.is_cancelled() {
            let bits = |round: &Fitness| (round.score.to_bits(), round.ticks);
            self.agents_interact =
                apart.is_some_and(|apart| !apart.iter().map(bits).eq(rounds.iter().map(bits)));
            self.generations_played += 1;
        }
        rounds
    }

    /// One genome's rounds on the present test.
    pub fn rounds_of(&self, genes: &[f32], compute: Compute) -> Vec<Fitness> {
        self.clone().evaluate(&Population::from_iter([genes]), compute)
    }

    pub fn fitness_of(&self, genes: &[f32], compute: Compute) -> f32 {
        mean_score(&self.rounds_of(genes, compute))
    }

    /// What runs exams, if the scene has [`Trials`].
    pub fn runner<'a>(&'a self, compute: Compute<'a>) -> Option<impl Runner> {
        Some(Engines { scene: &*self.scene, trials: self.scene.trials()?, compute })
    }

    /// How genes do on unseen courses, if the scene has [`Trials`] and the work is not cancelled.
    pub fn report(
        &self,
        genes: &[f32],
        courses: usize,
        seed: u64,
        compute: Compute,
    ) -> Option<Report> {
        Report::of(&self.runner(compute)?, genes, courses, seed)
    }

    /// What the scene calls one course.
    pub fn course(&self) -> &'static str {
        self.scene.describe().course()
    }

    /// The goal in words, to follow "to".
    pub fn goal(&self) -> String {
        let exam = self.scene.trials().map(|_| self.settings.get(Exam::KEYS.exam_courses));
        match (exam, self.scene.describe().goal(), self.scene.goal_fitness()) {
            (_, Some(goal), _) => goal,
            (Some(courses @ 1..), ..) => {
                format!("finish {} in a row (the exam)", counted(courses as u64, "new course"))
            }
            (Some(0), ..) => "finish every course of a generation".to_owned(),
            (.., Some(fitness)) => format!("reach a fitness of {}", number(fitness.into())),
            _ => "get as fit as possible".to_owned(),
        }
    }

    /// What genes that earn `fitness` here have achieved, in a few words.
    pub fn achievement(&self, genes: &[f32], fitness: f32) -> String {
        let own = self.scene.describe().achievement(genes, fitness);
        own.unwrap_or_else(|| format!("fitness {}", number(fitness.into())))
    }

    pub fn network(&self, genes: &[f32]) -> Option<Network> {
        Network::new(self.scene.brain()?.clone(), genes).ok()
    }

    /// A genome as JSON for other programs.
    pub fn export(&self, genes: &[f32]) -> serde_json::Value {
        let mut json =
            self.scene.describe().export(genes).unwrap_or_else(|| json!({ "genes": genes }));
        if let Some((fields, network)) = json.as_object_mut().zip(self.network(genes)) {
            fields.extend(brains::to_json(&network).as_object().cloned().unwrap_or_default());
        }
        json
    }
}

/// A scene's batch engine for trials, or else its systems.
struct Engines<'a> {
    scene: &'a dyn Scene,
    trials: &'a dyn Trials,
    compute: Compute<'a>,
}

impl Engines<'_> {
    /// Every round of every genome, with only those filled in that have not been `earned`.
    fn unearned(
        &self,
        population: &Population,
        test: &Test,
        earned: &[Option<Fitness>],
    ) -> Vec<Fitness> {
        let (size, count) = (population.size(), test.courses.len());
        let unfinished = earned.chunks(size).enumerate().map(|(round, earned)| {
            ((0..size).filter(|&id| earned[id].is_none()).collect::<Vec<_>>(), round..round + 1)
        });
        let parts = unfinished.chain([((0..size).collect(), earned.len() / size..count)]);
        let mut all = vec![Fitness::default(); size * count];
        for (ids, rounds) in parts.filter(|(ids, rounds)| !ids.is_empty() && !rounds.is_empty()) {
            let part = Test { ticks: test.ticks, courses: test.courses[rounds.clone()].to_vec() };
            let outcomes =
                self.outcomes(&ids.iter().map(|&id| population.genome(id)).collect(), &part);
            let places =
                ids.iter().flat_map(|id| rounds.clone().map(move |round| id * count + round));
            places.zip(outcomes).for_each(|(place, outcome)| all[place] = outcome.fitness);
        }
        all
    }

    fn outcomes(&self, population: &Population, test: &Test) -> Vec<Outcome> {
        self.trials.run(population, test, self.compute).unwrap_or_else(|| {
            let outcome = |fitness| Outcome {
                fitness,
                failure: (!self.trials.finishes(fitness, test.ticks)).then_some(0),
            };
            play(self.scene, Some(test), population, self.compute.threads(), self.compute)
                .into_iter()
                .map(outcome)
                .collect()
        })
    }
}

impl Runner for Engines<'_> {
    fn trials(&self) -> &dyn Trials {
        self.trials
    }

    fn run(&self, genes: &[f32], test: &Test) -> Option<Vec<Outcome>> {
        let outcomes = self.outcomes(&Population::from_iter([genes]), test);
        (!self.compute.is_cancelled()).then_some(outcomes)
    }
}

/// Plays every round through the systems, with the agents or else the rounds divided among `threads`.
fn play(
    scene: &dyn Scene,
    test: Option<&Test>,
    population: &Population,
    threads: usize,
    compute: Compute,
) -> Vec<Fitness> {
    let size = population.size();
    let rounds = test.map_or_else(|| scene.rounds().count, |test| test.courses.len());
    let cast = size.div_ceil(threads.div_ceil(rounds.max(1)));
    let new_world = || {
        let mut world = World::new();
        staging::install_rules(&mut world, scene);
        world
    };
    let play_part = |world: &mut World, part: usize| {
        let (first, round) = (part / rounds * cast, part % rounds);
        stage::populate(world, population, first..size.min(first + cast));
        stage::add_brains(world, |agent, genes| scene.add_brain(agent, genes));
        staging::open_round(world, scene, test, round);
        staging::play_while(world, |_| !compute.is_cancelled());
        // Without an App, nothing else forgets removed components.
        world.clear_trackers();
        let fitness =
            Stage::of(world).agents().map(|agent| agent.get().copied().unwrap_or_default());
        (first..).map(|id| id * rounds + round).zip(fitness).collect::<Vec<(usize, Fitness)>>()
    };
    let parts = 0..size.div_ceil(cast) * rounds;
    let played: Vec<_> = if threads > 1 {
        parts
            .into_par_iter()
            .take_any_while(|_| !compute.is_cancelled())
            .map_init(new_world, play_part)
            .collect()
    } else {
        let mut world = new_world();
        parts
            .take_while(|_| !compute.is_cancelled())
            .map(|part| play_part(&mut world, part))
            .collect()
    };
    let mut all = vec![Fitness::default(); size * rounds];
    played.into_iter().flatten().for_each(|(place, fitness)| all[place] = fitness);
    all
}

/// A genome's fitness over its rounds.
#[inline]
pub(super) fn mean_score(rounds: &[Fitness]) -> f32 {
    rounds.iter().map(|round| round.score).sum::<f32>() / rounds.len() as f32
}
