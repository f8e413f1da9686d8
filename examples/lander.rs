//! Adds a scene to the app through the public interface alone: landers learn to touch down softly.
//!
//! `cargo run --release --example lander -- lander` opens the window on it, and
//! `cargo run --release --example lander -- train lander` trains it without one.

use finchlab::scene::bevy_ecs::{self, prelude::*};
use finchlab::scene::egui::{Sense, Ui, vec2};
use finchlab::scene::{
    Alive, Brain, Fitness, Preset, Request, Scene, Schema, Setting, Settings, Shot, Step, View,
    palette, real_genes,
};
use finchlab::{Activation, GeneSpace, Network, Shape};

const START_HEIGHT: f32 = 100.0;
const LONGEST_DESCENT: u32 = 400;

finchlab::settings! {
    #[derive(Resource)]
    struct Moon in "world" {
        /// How much faster a lander falls with each tick.
        gravity: f32 = Setting::number("Gravity", 0.02, 0.005..=0.05).main().replays(),
    }
}

#[derive(Clone)]
struct Landers {
    moon: Moon,
    shape: Shape,
}

#[derive(Component)]
struct Lander {
    height: f32,
    speed: f32,
    thrust: f32,
}

impl Scene for Landers {
    fn schema() -> Schema {
        Schema {
            name: "lander",
            title: "Lander",
            settings: [real_genes(), Moon::declared()].concat(),
            presets: vec![Preset {
                name: "lander",
                text: "// Landers learn to touch down softly.\n(evolution: (population: 40))",
            }],
        }
    }

    fn build(settings: &Settings) -> finchlab::Result<Self> {
        Ok(Self { moon: Moon::read(settings), shape: Shape::new(2, &[4], 1, Activation::Tanh) })
    }

    fn view() -> Box<dyn View> {
        Box::new(LanderView)
    }

    fn genes(&self) -> GeneSpace {
        GeneSpace::weights(self.shape.xavier_bounds(), 4.0)
    }

    fn add_systems(&self, schedule: &mut Schedule) {
        schedule.add_systems((
            think.in_set(Step::Think),
            fall.in_set(Step::Move),
            touch_down.in_set(Step::Collide),
        ));
    }

    fn add_brain(&self, agent: &mut EntityWorldMut<'_>, genes: &[f32]) {
        agent.insert(Brain(Network::new(self.shape.clone(), genes).expect("genes fit the shape")));
    }

    fn set_stage(&self, world: &mut World, agents: &[Entity], _round: usize) {
        world.insert_batch(
            agents
                .iter()
                .map(|&agent| (agent, Lander { height: START_HEIGHT, speed: 0.0, thrust: 0.0 })),
        );
        world.insert_resource(self.moon.clone());
    }

    fn goal_fitness(&self) -> Option<f32> {
        Some(0.98)
    }

    fn brain(&self) -> Option<&Shape> {
        Some(&self.shape)
    }
}

fn think(mut landers: Query<(&Brain<Network>, &mut Lander), With<Alive>>) {
    for (Brain(network), mut lander) in &mut landers {
        lander.thrust = network.think(&[lander.height / START_HEIGHT, lander.speed])[0];
    }
}

fn fall(moon: Res<Moon>, mut landers: Query<&mut Lander, With<Alive>>) {
    for mut lander in &mut landers {
        lander.speed += moon.gravity - 0.06 * lander.thrust;
        lander.height -= lander.speed;
    }
}

fn touch_down(
    mut commands: Commands,
    mut landers: Query<(Entity, &Lander, &mut Fitness), With<Alive>>,
) {
    for (entity, lander, mut fitness) in &mut landers {
        fitness.score = 1.0 / (1.0 + lander.speed.abs() + lander.height.max(0.0));
        if lander.height <= 0.0 || fitness.ticks >= LONGEST_DESCENT {
            commands.entity(entity).remove::<Alive>();
        }
    }
}

struct LanderView;

impl View for LanderView {
    fn draw(&mut self, ui: &mut Ui, shot: &Shot<'_>, _requests: &mut Vec<Request>) {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::hover());
        let sky = response.rect.shrink(30.0);
        painter.hline(sky.x_range(), sky.bottom() + 8.0, (3.0, palette::MUTED));
        for (id, agent) in shot.cast(200, |_| true) {
            let Some(lander) = agent.get::<Lander>() else { continue };
            let across = (id as f32 + 0.5) / shot.stage.agents().len() as f32;
            let place =
                sky.lerp_inside(vec2(across, 1.0 - 0.8 * lander.height.max(0.0) / START_HEIGHT));
            painter.line_segment(
                [place, place + vec2(0.0, 24.0 * lander.thrust)],
                (3.0, palette::RED),
            );
            painter.circle_filled(place, 7.0, shot.colour(id, &agent));
        }
    }
}

fn main() -> std::process::ExitCode {
    finchlab::scene::register::<Landers>();
    finchlab::main()
}
