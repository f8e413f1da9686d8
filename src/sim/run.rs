use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::stage::{evaluate, mean_score};
use super::{
    Best, Champion, Compute, Edit, Fitness, History, Memory, Nursery, Recipe, Results, Scene,
    Summary,
};
use crate::error::{Result, ensure};
use crate::evolution::{Birth, Breeding, Evolution, Generation, Population, Strategy};
use crate::limits;
use crate::scenes::registry;
use crate::settings::{Applies, Changes, Settings};

/// One evolution in one scene: a plain value that can be cloned, sent to a thread and saved.
///
/// ```
/// use finchlab::{Run, Settings};
///
/// let mut run = Run::new(Settings::preset("flappy-textbook")?, 1)?;
/// while !run.is_finished() {
///     run.step();
/// }
/// assert!(run.is_solved());
/// let bird = run.champion().and_then(|champion| champion.network()).expect("a solved run has one");
/// assert_eq!(bird.think(&[0.0; 4]).len(), 1);
/// # Ok::<(), finchlab::Error>(())
/// ```
#[derive(Clone)]
pub struct Run {
    recipe: Recipe,
    /// Edits past this many lie ahead, in a run that has been rewound.
    edits_made: usize,
    settings: Settings,
    generation_cap: u64,
    scene: Box<dyn Scene>,
    evolution: Evolution,
    progress: Progress,
    /// Stands in for the last generation, which a checkpoint does not hold.
    saved_digest: u64,
}

/// What a run has spent and achieved.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Progress {
    pub evaluations: u64,
    pub steps: u64,
    /// The generation that first reached the goal in the present world.
    pub solved_at: Option<u64>,
    pub champion: Option<Best>,
    pub history: History,
}

/// One breeding, for those who want to look at it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lineage {
    /// The children's generation, counted from 1.
    pub generation: u64,
    pub parents: Arc<Population>,
    pub parent_fitness: Vec<f32>,
    /// Each parent's chance of being one pick.
    pub chances: Vec<f64>,
    pub children: Arc<Population>,
    /// One for each child, or none if an archive bred them.
    pub births: Vec<Birth>,
}

impl Run {
    /// Draws the first generation. Fails for a world that makes no sense.
    pub fn new(settings: Settings, seed: u64) -> Result<Self> {
        Self::start(Recipe::new(settings, seed))
    }

    pub(crate) fn start(recipe: Recipe) -> Result<Self> {
        let mut run = Self::assemble(recipe, 0, Generation::default())?;
        let ancestor = run.recipe.ancestor.clone();
        if let Some(ancestor) = &ancestor {
            run.scene.descend_from(ancestor);
            run.evolution.space = run.scene.genes();
        }
        if run.evolution.breeding.strategy == Strategy::MapElites {
            run.breed_from_archive();
        } else {
            run.evolution.populate(ancestor.as_deref());
        }
        run.begin_generation();
        Ok(run)
    }

    /// Puts a saved run together again, and refuses parts that do not fit.
    pub(crate) fn restore(
        recipe: Recipe,
        generation: Generation,
        progress: Progress,
        memory: Option<&Memory>,
        saved_digest: u64,
    ) -> Result<Self> {
        recipe.settings_after(recipe.edits.len())?;
        let edits_made = recipe
            .edits
            .partition_point(|edit| edit.generation.saturating_sub(1) <= generation.number);
        let counters =
            [generation.number, generation.stalled_for, progress.evaluations, progress.steps];
        ensure!(counters.iter().all(|&count| count < 1 << 62), "a counter is impossibly large");
        ensure!(
            generation.population.is_whole(),
            "the population's genes do not form whole genomes"
        );
        ensure!(
            generation.population.genes().iter().all(|gene| gene.is_finite()),
            "a gene is not a finite number"
        );
        let mut run =
            Self { progress, saved_digest, ..Self::assemble(recipe, edits_made, generation)? };
        run.scene.clone().rehearse(run.population().genome(0), None)?;
        if let Some(memory) = memory {
            run.scene.recall(memory)?;
            registry::check_size(&run.settings, &*run.scene)?;
        }
        run.try_champion().transpose()?;
        run.begin_generation();
        let trials = run.population().size() * run.scene.rounds();
        ensure!(
            trials <= limits::TOTAL_TRIALS,
            "the population is too large for its number of courses"
        );
        Ok(run)
    }

    fn assemble(recipe: Recipe, edits_made: usize, generation: Generation) -> Result<Self> {
        let settings = recipe.settings_after(edits_made)?;
        let scene = registry::build(&settings)?;
        let space = scene.genes();
        Ok(Self {
            evolution: Evolution::resume(space, Breeding::read(&settings), recipe.seed, generation),
            generation_cap: settings.get(registry::GENERATION_CAP),
            progress: Progress::default(),
            saved_digest: 0,
            recipe,
            edits_made,
            settings,
            scene,
        })
    }

    /// Evaluates the current generation on all cores, and breeds the next.
    pub fn step(&mut self) {
        self.step_with(Compute::default());
    }

    /// As [`Self::step`], with a chosen part of the machine.
    pub fn step_with(&mut self, compute: Compute) {
        self.step_recording(compute, None);
    }

    pub(crate) fn step_recording(&mut self, compute: Compute, lineage: Option<&mut Lineage>) {
        let mut rounds = Vec::new();
        evaluate(&*self.scene, self.population(), &mut rounds, compute);
        self.conclude(&rounds, compute, lineage);
    }

    /// Judges the current generation by its `rounds`, from either engine, and breeds the next.
    pub(super) fn conclude(
        &mut self,
        rounds: &[Fitness],
        compute: Compute,
        lineage: Option<&mut Lineage>,
    ) {
        let fitness: Vec<f32> = rounds.chunks_exact(self.scene.rounds()).map(mean_score).collect();
        let (best, mean, deviation) = super::history::describe(&fitness);
        let generation = self.current_generation();
        let population = &self.evolution.generation.population;
        let progress = &mut self.progress;
        let judgement = self.scene.judge(&Results {
            seed: self.recipe.seed,
            generation: generation - 1,
            population,
            rounds,
            fitness: &fitness,
            best,
            record: progress.champion.as_ref().map(|champion| champion.merit),
            compute,
        });
        progress.evaluations += fitness.len() as u64;
        progress.steps +=
            judgement.exam_steps + rounds.iter().map(|round| u64::from(round.ticks)).sum::<u64>();
        progress.solved_at = progress.solved_at.or(judgement.is_solved.then_some(generation));
        if let Some(super::Contender { genes, fitness, merit, test }) = judgement.champion {
            progress.champion =
                Some(Best { generation, edits: self.edits_made, fitness, merit, genes, test });
        }
        let diversity =
            judgement.diversity.unwrap_or_else(|| population.diversity(&self.evolution.space));

        self.evolution.retire(&fitness);
        let rates = self.evolution.rates();
        progress.history.push(Summary {
            generation,
            evaluations: progress.evaluations,
            best: fitness[best],
            mean,
            deviation,
            diversity,
            mutation_rate: rates.mutation as f32,
            mutation_size: rates.mutation_size,
            crossover_rate: rates.crossover as f32,
        });
        self.breed(lineage);
        self.begin_generation();
    }

    fn breed(&mut self, mut lineage: Option<&mut Lineage>) {
        self.evolution.space = self.scene.genes();
        let strategy = self.evolution.breeding.strategy;
        if strategy == Strategy::MapElites {
            self.breed_from_archive();
        } else {
            self.evolution
                .breed(!self.is_solved(), lineage.as_mut().map(|lineage| &mut lineage.births));
        }
        if let Some(lineage) = lineage {
            let (parents, fitness) = self.evolution.parents();
            lineage.generation = self.current_generation();
            (lineage.parents, lineage.parent_fitness) = (parents.clone(), fitness.to_vec());
            lineage.children = self.evolution.generation.population.clone();
            if strategy == Strategy::Genetic {
                lineage.chances = self.evolution.chances();
            }
        }
    }

    fn breed_from_archive(&mut self) {
        let (children, random) = self.evolution.nursery();
        self.scene.breed_from_archive(Nursery { children, random });
    }

    /// Sets the generation's test, and makes the edits that a rewound run has come up to.
    fn begin_generation(&mut self) {
        self.scene.begin(self.recipe.seed, self.generations());
        while let Some(edit) = self.recipe.edits.get(self.edits_made)
            && edit.generation <= self.current_generation()
        {
            // An edit that a damaged file holds is passed over, as it was when first refused.
            self.apply(&edit.changes.clone()).ok();
            self.edits_made += 1;
        }
    }

    /// Changes settings from this generation on, and drops any edits that lay ahead.
    /// On an error the run is as it was.
    pub(crate) fn edit(&mut self, changes: Changes) -> Result<()> {
        let patches = self.settings.as_patches(changes);
        self.apply(&patches)?;
        self.recipe.edits.truncate(self.edits_made);
        self.recipe.edits.push(Edit { generation: self.current_generation(), changes: patches });
        self.edits_made += 1;
        Ok(())
    }

    fn apply(&mut self, changes: &Changes) -> Result<()> {
        let applies = self.settings.when_applied(changes);
        ensure!(applies != Applies::Restart, "this change needs a restart");
        let settings = self.settings.changed(changes)?;
        let mut scene = registry::build(&settings)?;
        scene.inherit(&*self.scene, &mut self.evolution.generation.population);
        registry::check_size(&settings, &*scene)?;
        scene.begin(self.recipe.seed, self.generations());
        if applies == Applies::Replay {
            (self.progress.champion, self.progress.solved_at) = (None, None);
            self.evolution.generation.forget_progress();
        }
        self.evolution.breeding = Breeding::read(&settings);
        self.generation_cap = settings.get(registry::GENERATION_CAP);
        (self.settings, self.scene) = (settings, scene);
        Ok(())
    }

    /// Makes this run follow `edits`, which must begin with those that it has made.
    pub(super) fn follow(&mut self, edits: &[Edit]) {
        edits.clone_into(&mut self.recipe.edits);
        self.begin_generation();
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The seed from which all chance in the run follows.
    pub fn seed(&self) -> u64 {
        self.recipe.seed
    }

    /// How many generations have been evaluated.
    pub fn generations(&self) -> u64 {
        self.evolution.generation.number
    }

    /// The number, counted from 1, of the generation that awaits evaluation.
    pub(crate) fn current_generation(&self) -> u64 {
        self.generations() + 1
    }

    /// The population size summed over the evaluated generations.
    pub fn evaluations(&self) -> u64 {
        self.progress.evaluations
    }

    /// The ticks of living agents, on all courses and in all exams.
    pub fn steps(&self) -> u64 {
        self.progress.steps
    }

    /// Whether the settings' goal has been reached.
    pub fn is_solved(&self) -> bool {
        self.progress.solved_at.is_some()
    }

    /// Whether the goal or the settings' generation cap has been reached.
    pub fn is_finished(&self) -> bool {
        self.is_solved() || self.generations() >= self.generation_cap
    }

    pub(crate) fn generation_cap(&self) -> u64 {
        self.generation_cap
    }

    /// The figures of the evaluated generations.
    pub fn history(&self) -> &History {
        &self.progress.history
    }

    /// The genomes that await evaluation.
    pub fn population(&self) -> &Population {
        &self.evolution.generation.population
    }

    /// The best so far, once a generation has been evaluated in the present world.
    pub fn champion(&self) -> Option<Champion> {
        self.try_champion()?.ok()
    }

    fn try_champion(&self) -> Option<Result<Champion>> {
        let Best { generation, edits, fitness, genes, test, .. } =
            self.progress.champion.clone()?;
        let mut recipe = self.recipe.clone();
        recipe.edits.truncate(edits);
        Some(Champion::new(generation, fitness, genes, test, recipe))
    }

    /// A hash of the last evaluated generation's genes and fitness.
    pub fn digest(&self) -> u64 {
        let (parents, fitness) = self.evolution.parents();
        if fitness.is_empty() {
            return self.saved_digest;
        }
        let mut hasher = Xxh3::new();
        for numbers in parents.genes().chunks(4096).chain(fitness.chunks(4096)) {
            hasher.update(
                numbers
                    .iter()
                    .map(|number| number.to_le_bytes())
                    .collect::<Vec<_>>()
                    .as_flattened(),
            );
        }
        hasher.digest()
    }

    /// Why the run is not going to succeed, in plain words, if that can be told.
    pub(crate) fn hindrance(&self) -> Option<String> {
        let is_stalled = !self.is_solved() && self.evolution.generation.stalled_for >= 20;
        self.scene
            .obstacle()
            .or_else(|| self.scene.trap(Some(self.population()).filter(|_| is_stalled)?))
    }

    pub(crate) fn scene(&self) -> &dyn Scene {
        &*self.scene
    }

    pub(crate) fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    pub(crate) fn progress(&self) -> &Progress {
        &self.progress
    }

    pub(crate) fn evolution(&self) -> &Evolution {
        &self.evolution
    }
}
