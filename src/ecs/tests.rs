use bevy_app::{App, Update};

use super::*;
use crate::evolution::Strategy;
use crate::evolution::{Breeding, Evolution, GeneSpace};
use crate::files::Document;
use crate::neural::{Activation, Network, Shape};

fn shape() -> Shape {
    Shape::new(1, &[], 1, Activation::Tanh)
}

/// Agent `id` lives for `id % 3 + 1` ticks. Even ones are then despawned, and odd ones only die.
fn live(
    mut commands: Commands,
    mut agents: Query<(Entity, &Agent, &Brain<Network>, &mut Fitness), With<Alive>>,
) {
    for (entity, agent, Brain(network), mut fitness) in &mut agents {
        fitness.score = network.think(&[1.0])[0];
        match (fitness.ticks as usize > agent.id % 3, agent.id % 2) {
            (true, 0) => commands.entity(entity).despawn(),
            (true, _) => {
                commands.entity(entity).remove::<Alive>();
            }
            (false, _) => {}
        }
    }
}

fn played(plugin: EvolutionPlugin, ticks: u32) -> App {
    let mut app = App::new();
    app.add_plugins(plugin.in_schedule(Update)).add_systems(Update, live.in_set(Step::Score));
    (0..ticks).for_each(|_| app.update());
    app
}

#[test]
fn the_plugin_breeds_as_ask_and_tell_does_whether_agents_die_or_are_despawned() {
    let mut app = played(EvolutionPlugin::new(shape(), Breeding::default(), 7).unwrap(), 1 + 5 * 3);
    let mut evolution =
        Evolution::new(GeneSpace::weights(shape().xavier_bounds(), 4.0), Breeding::default(), 7)
            .unwrap();
    for _ in 0..5 {
        let fitness: Vec<f32> = evolution
            .ask()
            .map(|genes| Network::new(shape(), genes).unwrap().think(&[1.0])[0])
            .collect();
        evolution.tell(&fitness).unwrap();
    }
    assert!(
        Stage::of(app.world())
            .agents()
            .map(|agent| agent.get::<Genome>().unwrap().0.to_vec())
            .eq(evolution.ask())
    );
    assert_eq!(app.world_mut().query::<&Agent>().iter(app.world()).len(), 100);
    let manager = app.world().resource::<GenerationManager>();
    assert_eq!((manager.generations(), manager.history().rows()[4].evaluations), (5, 500));
    assert_eq!(manager.best().unwrap().1, evolution.best().unwrap().1);
}

#[test]
fn a_game_can_go_on_from_a_network_that_it_saved() {
    let saved = Network::new(shape(), &[9.0, -0.5]).unwrap();
    let app = played(EvolutionPlugin::starting_from(&saved, Breeding::default(), 1).unwrap(), 1);
    assert_eq!(Stage::of(app.world()).agent(0).unwrap().get::<Brain<Network>>().unwrap().0, saved);
    assert!(
        EvolutionPlugin::new(Shape::new(1, &[0], 1, Activation::Tanh), Breeding::default(), 1)
            .is_err()
    );
}

#[test]
fn a_game_can_grow_its_brains_and_go_on_from_one() {
    let breeding = Breeding { strategy: Strategy::Neat, neuron_rate: 1.0, ..Breeding::default() };
    let app = played(EvolutionPlugin::new(shape(), breeding, 1).unwrap(), 15);
    let brain = |app: &App, id| {
        Stage::of(app.world()).agent(id).unwrap().get::<Brain<Network>>().unwrap().0.clone()
    };
    let grown = brain(&app, 99);
    let saved = Network::from_text(&grown.to_ron().unwrap()).unwrap();
    let app = played(EvolutionPlugin::starting_from(&saved, Breeding::default(), 1).unwrap(), 1);
    assert!(grown.size().hidden > 0 && brain(&app, 0) == grown);
}

#[test]
fn a_paused_game_counts_no_ticks() {
    let mut app = App::new();
    app.add_plugins(
        EvolutionPlugin::new(shape(), Breeding::default(), 1).unwrap().in_schedule(Update),
    )
    .configure_sets(Update, EvolutionSystems::Play.run_if(|| false));
    (0..3).for_each(|_| app.update());
    assert_eq!(Stage::of(app.world()).agent(0).unwrap().get(), Some(&Fitness::default()));
}
