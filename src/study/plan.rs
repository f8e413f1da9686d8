use super::RunResult;
use super::budget::Budget;
use super::queue::run_each;
use crate::error::{Result, ensure, invalid};
use crate::evolution::{Breeding, Strategy};
use crate::limits;
use crate::settings::{Changes, Choice, Role, Setting, Settings, Value};
use crate::sim::{Environment, Run};
use crate::words::{counted, plural};
use crate::work::Slices;

pub type Varied = (&'static Setting, Vec<Value>);

/// One of the settings under comparison.
#[derive(Clone, Debug)]
pub struct Arm {
    pub name: String,
    pub settings: Settings,
}

impl Arm {
    pub fn new(name: &str, settings: Settings) -> Self {
        Self { name: name.to_owned(), settings }
    }

    fn environment(&self) -> Result<Environment> {
        self.settings.check_for_a_run()?;
        Environment::build(&self.settings).map_err(|error| invalid!("{}: {error}", self.name))
    }

    fn obstacle(&self) -> Option<String> {
        Some(self.environment().ok()?.scene.describe().obstacle()?.reason)
    }

    fn is_goal(&self, key: &str) -> bool {
        self.settings.schema().setting(key).is_ok_and(|setting| setting.role == Role::Goal)
    }

    fn with_goal_of(&self, owner: &Self) -> Result<Self> {
        let goal: Changes = owner
            .settings
            .changes_from(&self.settings)
            .into_iter()
            .filter(|(key, _)| self.is_goal(key))
            .collect();
        Ok(Self::new(&self.name, self.settings.changed(&goal)?))
    }

    /// The same world under random search.
    pub fn baseline(&self) -> Result<Self> {
        Ok(Self::new(
            "Random search",
            self.settings.with(Breeding::KEYS.strategy, Strategy::Random.name())?,
        ))
    }

    /// One arm for each combination of the values, with the last key changing fastest.
    pub fn varied(self, axes: &[(String, Vec<Value>)]) -> Result<Vec<Self>> {
        let count =
            axes.iter().fold(1_usize, |count, (_, values)| count.saturating_mul(values.len()));
        ensure!(
            count <= limits::STUDY_ARMS,
            "{count} combinations are past the limit of {}",
            limits::STUDY_ARMS
        );
        axes.iter().try_fold(vec![self], |arms, (key, values)| {
            let vary = |arm: &Self, value: &Value| {
                let settings = arm.settings.with(key, value.clone())?;
                let (_, own) = settings.schema().setting(key)?.path();
                let lowered: String = (settings.lowered_from(&arm.settings))
                    .map(|(setting, now)| format!(" {}={now}", setting.path().1))
                    .collect();
                Ok(Self::new(format!("{} {own}={value}{lowered}", arm.name).trim(), settings))
            };
            ensure!(
                !arms.iter().any(|arm| arm.is_goal(key)),
                "`{key}` cannot be varied: all arms are judged by one goal"
            );
            let arms: Vec<Self> = arms
                .iter()
                .flat_map(|arm| values.iter().map(move |value| vary(arm, value)))
                .collect::<Result<_>>()?;
            Ok(arms)
        })
    }
}

/// Arms that are each run on the same seeds and judged by one goal: the first arm's, unless
/// that is out of another's reach.
#[derive(Clone, Debug)]
pub struct Study {
    pub arms: Vec<Arm>,
    pub runs: usize,
    pub first_seed: u64,
    /// The common goal in words.
    pub goal: String,
    /// What the scene calls its agents. One that is tried is an evaluation.
    pub agents: String,
    /// What it calls the courses on which champions are tested.
    pub courses: String,
    /// The arm that it comes from, if any other's own goal gave way to it.
    pub goal_owner: Option<String>,
    /// Why some arms cannot succeed.
    pub obstacles: Vec<String>,
    pub has_one_fitness_scale: bool,
    /// Whether runs go on to their generation cap, however long that takes.
    pub runs_to_cap: bool,
    /// The settings that the arms vary, each with its values. The last changes fastest.
    pub axes: Vec<Varied>,
}

impl Study {
    pub fn new(arms: Vec<Arm>, runs: usize, first_seed: u64) -> Result<Self> {
        let most_arms = limits::STUDY_ARMS;
        let most_runs = limits::STUDY_RUNS_PER_ARM;
        let most = limits::STUDY_RUNS;
        ensure!(
            (1..=most_arms).contains(&arms.len()),
            "a study has from 1 to {most_arms} arms, not {}",
            arms.len()
        );
        ensure!(
            (1..=most_runs).contains(&runs),
            "an arm has from 1 to {most_runs} runs, not {runs}"
        );
        ensure!(
            arms.len() * runs <= most,
            "{} arms of {runs} runs are past the limit of {most} runs in a study",
            arms.len()
        );
        for arm in &arms {
            let scene = arms[0].settings.schema().name;
            let other = arm.settings.schema().name;
            ensure!(
                scene == other,
                "a {scene} run and a {other} run have no goal in common, so they cannot be compared"
            );
            arm.environment()?;
        }
        // A goal must not defeat an arm by itself, as 50 pipes would on a course that has six.
        let is_fair = |owner: &&Arm| {
            let is_hindered = |arm: &Arm| arm.obstacle().is_some();
            arms.iter().all(|arm| {
                arm.with_goal_of(owner).is_ok_and(|judged| {
                    judged.settings == arm.settings || !is_hindered(&judged) || is_hindered(arm)
                })
            })
        };
        let owner = arms.iter().find(is_fair).ok_or_else(|| {
            invalid!("no arm has a goal that all the others can reach; give them one with --set")
        })?;
        let judged: Vec<Arm> =
            arms.iter().map(|arm| arm.with_goal_of(owner)).collect::<Result<_>>()?;
        let is_imposed =
            arms.iter().zip(&judged).any(|(arm, judged)| arm.settings != judged.settings);
        let mut obstacles: Vec<String> = judged.iter().filter_map(Arm::obstacle).collect();
        obstacles.dedup();
        obstacles.truncate(3);
        Ok(Self {
            obstacles,
            has_one_fitness_scale: judged
                .iter()
                .all(|arm| arm.settings.scores_like(&judged[0].settings)),
            runs_to_cap: false,
            axes: Vec::new(),
            goal: owner.environment()?.goal(),
            agents: plural(owner.environment()?.scene.describe().agent()),
            courses: plural(owner.environment()?.course()),
            goal_owner: is_imposed.then(|| owner.name.clone()),
            arms: judged,
            runs,
            first_seed,
        })
    }

    /// Whether the arms are all the values of one setting, or all the combinations of two.
    pub fn is_sweep(&self) -> bool {
        matches!(self.axes.len(), 1 | 2)
            && self.axes.iter().map(|(_, values)| values.len()).product::<usize>()
                == self.arms.len()
    }

    /// What was run, in a sentence or two.
    pub fn method(&self) -> String {
        let replaced = self
            .goal_owner
            .as_ref()
            .map(|owner| format!(" of {owner}, for all"))
            .unwrap_or_default();
        format!(
            "Goal{replaced}: to {}. {} each, from seed {}.",
            self.goal,
            counted(self.runs as u64, "run"),
            self.first_seed
        )
    }

    pub fn total_runs(&self) -> usize {
        self.arms.len() * self.runs
    }

    /// An arm's run on the seed with this place among the study's.
    pub(super) fn start(&self, arm: usize, place: usize) -> Option<Run> {
        Run::new(self.arms[arm].settings.clone(), self.first_seed.wrapping_add(place as u64)).ok()
    }

    /// Makes every run, seed by seed so that all arms fill in together. `None` if it is cancelled.
    pub(super) async fn run(
        &self,
        slices: &Slices,
        finished: impl Fn(usize, RunResult) + Sync,
    ) -> Option<()> {
        // While a scene lives, later ones share its large parts, such as a maze's tables.
        let _shared: Vec<_> = self.arms.iter().map(Arm::environment).collect();
        let budget =
            if self.runs_to_cap { Budget::UNLIMITED } else { Budget::of(self, slices).await? };
        let arms = self.arms.len();
        run_each(
            slices,
            self.total_runs(),
            |number| self.start(number % arms, number / arms),
            |run| !run.is_finished() && !budget.is_spent(run),
            |number, run, compute| {
                if let Some(result) = RunResult::of(&run, compute) {
                    finished(number % arms, result);
                }
            },
        )
        .await
    }
}
