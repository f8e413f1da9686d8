mod diagnosis;
mod editing;
mod judging;
mod state;
mod stepping;
mod waypoints;

use std::any::Any;
use std::sync::Arc;

use self::state::Progress;
pub(crate) use self::state::RunState;
use self::waypoints::Waypoint;
use super::registry::Cap;
use super::{Champion, Environment, RunSpec, Scene};
use crate::error::Result;
use crate::evolution::{
    Archive, Breeding, Evolution, GeneSpace, History, Population, Speciation, Spread,
};
use crate::settings::Settings;
use crate::trials::{Course, Examiner};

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
    spec: RunSpec,
    /// Edits past this many lie ahead, in a run that has been rewound.
    edits_made: usize,
    environment: Environment,
    evolution: Evolution,
    /// For a scene with trials.
    examiner: Option<Examiner>,
    progress: Progress,
    generation_cap: u64,
    is_hopeless: bool,
    /// Whether the last generation's best had to be stopped, as its round would not end.
    was_cut_off: bool,
    /// Stands in for the last generation, which a checkpoint does not hold.
    saved_digest: u64,
    waypoints: Vec<Arc<Waypoint>>,
}

impl Run {
    /// Draws the first generation. Fails for a world that makes no sense.
    pub fn new(settings: Settings, seed: u64) -> Result<Self> {
        Self::start(RunSpec::new(settings, seed))
    }

    pub(crate) fn start(spec: RunSpec) -> Result<Self> {
        spec.settings.check_for_a_run()?;
        let mut environment = Environment::build(&spec.settings_after(0)?)?;
        let ancestor = spec.ancestor.as_deref();
        if let Some(state) = environment.scene.state() {
            state.start(ancestor);
        }
        let evolution = Evolution::descending_from(
            ancestor,
            environment.genes(),
            Breeding::read(&spec.settings),
            spec.seed,
        )?;
        Ok(Self::assemble(spec, 0, environment, evolution, Vec::new()))
    }

    fn assemble(
        spec: RunSpec,
        edits_made: usize,
        environment: Environment,
        evolution: Evolution,
        hard_courses: Vec<Course>,
    ) -> Self {
        let mut run = Self {
            spec,
            edits_made,
            environment,
            evolution,
            examiner: None,
            progress: Progress::default(),
            generation_cap: 0,
            is_hopeless: false,
            was_cut_off: false,
            saved_digest: 0,
            waypoints: Vec::new(),
        };
        run.read_environment(hard_courses);
        run.begin_generation();
        run
    }

    /// Reads once what every generation would ask of the environment.
    fn read_environment(&mut self, hard_courses: Vec<Course>) {
        let Environment { settings, scene, .. } = &self.environment;
        self.examiner = scene.trials().map(|_| Examiner::new(settings, hard_courses));
        self.generation_cap = Cap::read(settings).generations;
        self.is_hopeless = scene.describe().obstacle().is_some_and(|obstacle| obstacle.is_hopeless);
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.environment.settings
    }

    /// The seed from which all chance in the run follows.
    pub fn seed(&self) -> u64 {
        self.spec.seed
    }

    /// How many generations have been evaluated.
    pub fn generations(&self) -> u64 {
        self.evolution.generation().number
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

    pub(crate) fn has_a_goal(&self) -> bool {
        let scene = self.scene();
        scene.trials().is_some() || scene.judge().is_some() || scene.goal_fitness().is_some()
    }

    pub(crate) fn has_given_up(&self) -> bool {
        self.generations() >= self.generation_cap || self.is_hopeless
    }

    pub(crate) fn is_hopeless(&self) -> bool {
        self.is_hopeless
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
        &self.evolution.generation().population
    }

    pub(crate) fn shared_population(&self) -> Arc<Population> {
        self.evolution.generation().population.clone()
    }

    /// The genomes last evaluated. There are none at first, or just after loading.
    pub fn parents(&self) -> &Population {
        self.evolution.parents().0
    }

    /// The elites, under MAP-Elites.
    pub fn archive(&self) -> Option<&Archive> {
        self.evolution.archive()
    }

    /// Under CMA-ES, the distribution that two of the population's genes were drawn from.
    pub fn spread(&self, genes: [usize; 2]) -> Option<Spread> {
        self.evolution.spread(genes)
    }

    pub(crate) fn species(&self) -> Option<&Speciation> {
        self.evolution.species()
    }

    /// The best so far, once a generation has been evaluated in the present world.
    pub fn champion(&self) -> Option<Champion> {
        Champion::new(self.progress.champion.clone()?, self.spec.clone()).ok()
    }

    /// The genes of [`Self::champion`], at no cost.
    pub fn champion_genes(&self) -> Option<&[f32]> {
        Some(&self.progress.champion.as_ref()?.genes)
    }

    /// Changes whenever there is a better champion, or an archive has reached more cells.
    pub(crate) fn headway(&self) -> (Option<u64>, usize) {
        let crowned = self.progress.champion.as_ref().map(|champion| champion.generation);
        (crowned, self.archive().map_or(0, |archive| archive.found().len()))
    }

    /// A hash of the last evaluated generation's genes and fitness.
    pub fn digest(&self) -> u64 {
        match self.evolution.parents() {
            (_, []) => self.saved_digest,
            (parents, fitness) => parents.digest(fitness),
        }
    }

    /// The run's scene, if it is an `S`.
    pub fn scene_as<S: Scene>(&self) -> Option<&S> {
        (self.scene() as &dyn Any).downcast_ref()
    }

    pub(crate) fn scene(&self) -> &dyn Scene {
        &*self.environment.scene
    }

    /// What the scene calls one agent.
    pub(crate) fn agent(&self) -> &'static str {
        self.scene().describe().agent()
    }

    pub(crate) fn environment(&self) -> &Environment {
        &self.environment
    }

    pub(crate) fn gene_space(&self) -> &GeneSpace {
        self.evolution.space()
    }

    pub(crate) fn spec(&self) -> &RunSpec {
        &self.spec
    }

    pub(crate) fn progress(&self) -> &Progress {
        &self.progress
    }

    fn hard_courses(&self) -> &[Course] {
        self.examiner.as_ref().map_or(&[], |examiner| &examiner.hard_courses)
    }
}
