//! Scenes from another crate, with no view and no batch engine.

#[path = "../../examples/homing.rs"]
#[expect(dead_code, reason = "its `main` is not called")]
mod homing;

use std::collections::BTreeSet;
use std::sync::{Mutex, Once};

use finchlab::scene::bevy_ecs::prelude::*;
use finchlab::scene::{
    Alive, Brain, Fitness, Preset, Rounds, Scene, Schema, Setting, Step, real_genes, register,
};
use finchlab::{Champion, GeneSpace, Run, Settings};

use super::Shell;

finchlab::settings! {
    #[derive(Resource)]
    struct Field in "rules" {
        /// Whether grass that one has eaten is lost to the others.
        is_shared: bool = Setting::flag("Shared", false).replays(),
        /// Whether a round goes on for ever.
        is_endless: bool = Setting::flag("Endless", false).replays(),
    }
}

static THREADS_SEEN: Mutex<BTreeSet<Option<usize>>> = Mutex::new(BTreeSet::new());

impl Scene for Field {
    fn schema() -> Schema {
        let presets = vec![Preset { name: "field", text: "()" }];
        Schema {
            name: "field",
            title: "Field",
            settings: [real_genes(), Self::declared()].concat(),
            presets,
        }
    }

    fn build(settings: &Settings) -> finchlab::Result<Self> {
        Ok(Self::read(settings))
    }

    fn genes(&self) -> GeneSpace {
        GeneSpace::real(1, 0.0..=1.0)
    }

    fn add_systems(&self, schedule: &mut Schedule) {
        schedule.add_systems(graze.in_set(Step::Score));
    }

    fn add_brain(&self, agent: &mut EntityWorldMut<'_>, genes: &[f32]) {
        agent.insert(Brain(genes[0]));
    }

    fn set_stage(&self, world: &mut World, _agents: &[Entity], _round: usize) {
        world.insert_resource(self.clone());
    }

    fn rounds(&self) -> Rounds {
        Rounds { count: 1 + usize::from(self.is_shared), ..Rounds::default() }
    }
}

fn graze(
    mut commands: Commands,
    field: Res<Field>,
    mut sheep: Query<(Entity, &Brain<f32>, &mut Fitness), With<Alive>>,
) {
    if field.is_endless && sheep.iter().len() < 32 {
        THREADS_SEEN.lock().unwrap().insert(rayon::current_thread_index());
    }
    let eaten: f32 = sheep.iter().map(|(_, Brain(appetite), _)| appetite).sum();
    for (entity, Brain(appetite), mut fitness) in &mut sheep {
        fitness.score = if field.is_shared { appetite / eaten } else { *appetite };
        if !field.is_endless {
            commands.entity(entity).remove::<Alive>();
        }
    }
}

fn preset(name: &str) -> Settings {
    static REGISTERED: Once = Once::new();
    REGISTERED.call_once(|| (register::<homing::Homing>(), register::<Field>()).1);
    Settings::preset(name).unwrap()
}

fn stepped(mut run: Run, generations: u32, threads: usize) -> Run {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| (0..generations).for_each(|_| run.step()));
    run
}

#[test]
fn agents_that_arrive_pass_an_exam_and_get_a_report_card() {
    let (shell, mut run) = (Shell::new(), Run::new(preset("homing"), 1).unwrap());
    while !run.is_finished() {
        run.step();
    }
    run.champion().unwrap().save(shell.path("pigeon.ron")).unwrap();
    let champion = Champion::load(shell.path("pigeon.ron")).unwrap();
    let text = shell.read("pigeon.ron");
    let arrivals: u32 =
        text.split("survived: ").nth(1).unwrap().split(',').next().unwrap().parse().unwrap();
    assert!(run.is_solved() && arrivals > 980, "{arrivals} of 1,000");
    assert_eq!(champion.replay(), champion.fitness());
}

#[test]
fn trials_repeat_through_a_checkpoint_on_any_number_of_threads() {
    let (shell, start) = (Shell::new(), Run::new(preset("homing"), 2).unwrap());
    stepped(start.clone(), 8, 5).save(shell.path("run.ron")).unwrap();
    assert!(shell.read("run.ron").split("hard_courses: [").nth(1).unwrap().starts_with('('));
    let resumed = stepped(Run::load(shell.path("run.ron")).unwrap(), 4, 2);
    let alone = stepped(start, 12, 1);
    assert_eq!((resumed.digest(), resumed.steps()), (alone.digest(), alone.steps()));
}

#[test]
fn agents_that_interact_share_one_stage_even_if_their_scene_does_not_say_so() {
    let start = Run::new(preset("field").with(Field::KEYS.is_shared, true).unwrap(), 1).unwrap();
    assert_eq!(stepped(start.clone(), 7, 4).digest(), stepped(start, 7, 1).digest());
}

#[test]
fn an_endless_round_is_ended_and_its_agents_are_spread_over_the_threads() {
    let endless = preset("field").with(Field::KEYS.is_endless, true).unwrap();
    let run =
        stepped(Run::new(endless.with("evolution.population", 32.0).unwrap(), 1).unwrap(), 3, 2);
    assert_eq!((run.steps(), THREADS_SEEN.lock().unwrap().len()), (3 * 32 * 100_000, 2));
}
