//! A scene whose tests vary and whose agents succeed by arriving: pigeons learn to fly home from
//! anywhere, in any wind. It has no picture and no batch engine, and still gets exams, hard courses
//! and report cards. Run it with `cargo run --release --example homing -- train homing`.

use std::sync::Arc;

use finchlab::scene::bevy_ecs::{self, prelude::*};
use finchlab::scene::trials::{Course, Trials, trial_settings};
use finchlab::scene::{
    Alive, Brain, BrainSettings, Fitness, Preset, Scene, Schema, Settings, Step, real_genes,
};
use finchlab::{GeneSpace, Network, Shape};

const PRESET: &str = "// Pigeons learn to fly home from anywhere, in any wind.
    (brain: (activation: tanh), courses: (fresh: 4, hard: 2), goal: (exam_courses: 500))";
const FULL_FLIGHT: u32 = 60;
const LOFT_SIZE: f32 = 0.1;

#[derive(Clone)]
pub struct Homing {
    shape: Arc<Shape>,
    genes: GeneSpace,
}

/// Where a pigeon is, east and north of its loft.
#[derive(Component, Clone, Copy)]
struct Pigeon([f32; 2]);

#[derive(Resource)]
struct Wind([f32; 2]);

impl Scene for Homing {
    fn schema() -> Schema {
        let brain = BrainSettings::declared_for(&["east", "north"]);
        Schema {
            name: "homing",
            title: "Homing",
            settings: [real_genes(), brain, trial_settings()].concat(),
            presets: vec![Preset { name: "homing", text: PRESET }],
        }
    }

    fn build(settings: &Settings) -> finchlab::Result<Self> {
        let (shape, genes) = BrainSettings::read(settings).network(2);
        Ok(Self { shape: shape.into(), genes })
    }

    fn genes(&self) -> GeneSpace {
        self.genes.clone()
    }

    fn add_systems(&self, schedule: &mut Schedule) {
        schedule.add_systems((fly.in_set(Step::Move), arrive.in_set(Step::Score)));
    }

    fn add_brain(&self, agent: &mut EntityWorldMut<'_>, genes: &[f32]) {
        agent.insert(Brain(Network::new(self.shape.clone(), genes).expect("genes fit the shape")));
    }

    fn set_stage(&self, world: &mut World, agents: &[Entity], _round: usize) {
        let course = world.resource::<Course>();
        let [x, y, east, north] =
            [0, 1, 2, 3].map(|place| 2.0 * course.draw(place) as f32 / u32::MAX as f32 - 1.0);
        world.insert_batch(agents.iter().map(|&agent| (agent, Pigeon([x, y]))));
        world.insert_resource(Wind([0.3 * east, 0.3 * north]));
    }

    fn brain(&self) -> Option<&Shape> {
        Some(&self.shape)
    }

    fn trials(&self) -> Option<&dyn Trials> {
        Some(self)
    }
}

impl Trials for Homing {
    fn full_ticks(&self) -> u32 {
        FULL_FLIGHT
    }

    fn finishes(&self, fitness: Fitness, _ticks: u32) -> bool {
        fitness.score >= 1.0
    }
}

fn fly(wind: Res<Wind>, mut pigeons: Query<(&Brain<Network>, &mut Pigeon), With<Alive>>) {
    for (Brain(network), mut pigeon) in &mut pigeons {
        let wings = network.think(&pigeon.0);
        pigeon.0 =
            [0, 1].map(|axis| pigeon.0[axis] + 0.1 * (2.0 * wings[axis] - 1.0 + wind.0[axis]));
    }
}

/// Arriving scores 1 or more, the more the sooner. The stage ends the round for the rest.
fn arrive(
    mut commands: Commands,
    mut pigeons: Query<(Entity, &Pigeon, &mut Fitness), With<Alive>>,
) {
    for (entity, Pigeon([x, y]), mut fitness) in &mut pigeons {
        let distance = x.abs().max(y.abs());
        fitness.score = 1.0 / (1.0 + distance);
        if distance < LOFT_SIZE {
            fitness.score = 2.0 - fitness.ticks as f32 / FULL_FLIGHT as f32;
            commands.entity(entity).remove::<Alive>();
        }
    }
}

fn main() -> std::process::ExitCode {
    finchlab::scene::register::<Homing>();
    finchlab::main()
}
