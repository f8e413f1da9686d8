mod editing;
mod stepping;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

pub(crate) use self::stepping::Lineage;
use super::{Champion, Contender, History, Memory, Recipe, Report, Scene};
use crate::error::{Result, ensure};
use crate::evolution::{Breeding, Evolution, Generation, Population, Strategy};
use crate::limits;
use crate::scenes::registry;
use crate::settings::Settings;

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
    pub champion: Option<Contender>,
    pub history: History,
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

    /// Whether the goal or the settings' generation cap has been reached, or no search could help.
    pub fn is_finished(&self) -> bool {
        self.is_solved() || self.has_given_up()
    }

    pub(crate) fn has_given_up(&self) -> bool {
        self.generations() >= self.generation_cap || self.scene.is_unsolvable()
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
        let Contender { generation, edits, fitness, genes, test, .. } =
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

    /// Why the run gave up and what to try, given its champion's report card.
    pub(crate) fn post_mortem(&self, report: &Report) -> Option<String> {
        if self.is_solved() || self.scene.obstacle().is_some() {
            return None;
        }
        let breeding = &self.evolution.breeding;
        let search = if breeding.strategy == Strategy::Random {
            "the genetic `evolution.strategy`"
        } else if breeding.mutation_rate < 0.02 {
            "a higher `evolution.mutation_rate`"
        } else {
            "more generations or a larger `evolution.population`"
        };
        Some(format!(
            "{} Try {search}, or ease the world with {}.",
            report.cause_of_death()?,
            self.scene.easier_world(report)?
        ))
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
