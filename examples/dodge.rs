//! An ordinary Bevy game whose players evolve: boats learn to steer between drifting rocks.
//!
//! `cargo run --release --example dodge` opens it, and goes on from `boat.ron` if that exists.
//! With `-- train` it has no window: it evolves until a boat lasts, and saves that as `boat.ron`.

use bevy::prelude::*;
use finchlab::game::{
    Agent, Alive, Brain, EvolutionPanelPlugin, EvolutionPlugin, Fitness, GenerationManager,
    RoundStarted, Step,
};
use finchlab::{Activation, Breeding, Network, Shape};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const HALF_RIVER: f32 = 220.0;
const BOAT_Y: f32 = -220.0;
const REACH: Vec2 = Vec2::new(62.0, 28.0);
const VOYAGE_TICKS: u32 = 3000;

#[derive(Component)]
struct Rock;

#[derive(Resource)]
struct Luck(Xoshiro256PlusPlus);

fn main() -> finchlab::Result<()> {
    let evolution = match std::path::Path::new("boat.ron").exists() {
        true => {
            EvolutionPlugin::starting_from(&Network::load("boat.ron")?, Breeding::default(), 1)?
        }
        false => {
            EvolutionPlugin::new(Shape::new(3, &[6], 1, Activation::Tanh), Breeding::default(), 1)?
        }
    };
    let mut app = App::new();
    app.add_plugins(evolution)
        .insert_resource(Luck(SeedableRng::seed_from_u64(1)))
        .add_observer(launch_boats)
        .add_systems(
            FixedUpdate,
            (steer.in_set(Step::Think), drift.in_set(Step::Move), sink.in_set(Step::Score)),
        );
    if std::env::args().any(|argument| argument == "train") {
        return train(app);
    }
    app.add_plugins((DefaultPlugins, EvolutionPanelPlugin)).add_systems(Startup, draw_river).run();
    Ok(())
}

fn train(mut app: App) -> finchlab::Result<()> {
    loop {
        app.world_mut().run_schedule(FixedUpdate);
        let manager = app.world().resource::<GenerationManager>();
        finchlab::ensure!(manager.generations() < 200, "no boat lasted");
        if let Some((boat, _)) =
            manager.best().filter(|&(_, fitness)| fitness >= VOYAGE_TICKS as f32)
        {
            println!("A boat lasted the whole voyage in generation {}.", manager.generations());
            return boat.save("boat.ron");
        }
    }
}

fn draw_river(mut commands: Commands) {
    commands.spawn((Camera2d, Transform::from_xyz(-170.0, 0.0, 0.0)));
    commands.spawn((
        Sprite::from_color(Color::srgb(0.1, 0.3, 0.5), vec2(2.0 * HALF_RIVER + 30.0, 4000.0)),
        Transform::from_xyz(0.0, 0.0, -1.0),
    ));
}

/// A body for each new agent.
fn launch_boats(
    _: On<RoundStarted>,
    mut commands: Commands,
    agents: Query<(Entity, &Agent)>,
    rocks: Query<Entity, With<Rock>>,
) {
    for (boat, agent) in &agents {
        let paint = Color::hsla(37.0 * agent.id as f32 % 360.0, 0.8, 0.65, 0.8);
        commands.entity(boat).insert((
            Sprite::from_color(paint, vec2(14.0, 30.0)),
            Transform::from_xyz(0.0, BOAT_Y, 0.0),
        ));
    }
    rocks.iter().for_each(|rock| commands.entity(rock).despawn());
}

/// Each boat asks its brain.
fn steer(
    mut boats: Query<(&Brain<Network>, &mut Transform), Without<Rock>>,
    rocks: Query<&Transform, With<Rock>>,
) {
    let ahead =
        rocks.iter().map(|rock| rock.translation.xy()).filter(|rock| rock.y > BOAT_Y - REACH.y);
    let rock = ahead.min_by(|a, b| a.y.total_cmp(&b.y)).unwrap_or_default();
    for (Brain(network), mut boat) in &mut boats {
        let place = boat.translation.x / HALF_RIVER;
        let gap = (rock - boat.translation.xy()) / 100.0;
        let rudder = 2.0 * network.think(&[place, gap.x, gap.y])[0] - 1.0;
        boat.translation.x += 8.0 * rudder;
        boat.rotation = Quat::from_rotation_z(-0.5 * rudder);
    }
}

fn drift(
    mut commands: Commands,
    mut luck: ResMut<Luck>,
    mut rocks: Query<(Entity, &mut Transform), With<Rock>>,
) {
    if rocks.iter().all(|(_, place)| place.translation.y < 160.0) {
        let x = luck.0.random_range(-170.0..170.0);
        commands.spawn((
            Rock,
            Sprite::from_color(Color::srgb(0.55, 0.5, 0.45), vec2(110.0, 26.0)),
            Transform::from_xyz(x, 400.0, 0.0),
        ));
    }
    for (rock, mut place) in &mut rocks {
        place.translation.y -= 5.0;
        if place.translation.y < -400.0 {
            commands.entity(rock).despawn();
        }
    }
}

/// Keeps each boat's fitness, and ends its life.
fn sink(
    mut commands: Commands,
    mut boats: Query<(Entity, &Transform, &mut Fitness), With<Alive>>,
    rocks: Query<&Transform, With<Rock>>,
) {
    for (boat, place, mut fitness) in &mut boats {
        fitness.score = fitness.ticks as f32;
        let is_hit = rocks
            .iter()
            .any(|rock| (rock.translation - place.translation).xy().abs().cmplt(REACH).all());
        if is_hit || place.translation.x.abs() > HALF_RIVER || fitness.ticks >= VOYAGE_TICKS {
            commands.entity(boat).despawn();
        }
    }
}
