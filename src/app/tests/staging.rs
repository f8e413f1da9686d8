//! What is on stage lives in the app's own world.

use bevy::prelude::{Mesh2d, Transform};

use super::*;
use crate::app::compare::ToggleCompare;
use crate::app::renderer::BatchedSprite;
use crate::app::screens::ShowScene;
use crate::ecs::{Agent, Alive, Fitness, Genome};

fn count<F: bevy::ecs::query::QueryFilter>(window: &Window) -> usize {
    window.world().try_query_filtered::<(), F>().unwrap().iter(window.world()).count()
}

#[test]
fn agents_are_sprites_and_leave_with_their_scene() {
    let mut window = Window::open("flappy");
    for (scene, agents) in [(1, 140), (2, 40), (0, 96)] {
        window.act(ShowScene(scene));
        assert_eq!(count::<With<Agent>>(&window), agents);
        assert_eq!(
            count::<(With<Genome>, With<Fitness>, With<Transform>, With<BatchedSprite>)>(&window),
            agents
        );
    }
    window.act(ToggleCompare);
    assert_eq!(
        [
            count::<With<Agent>>(&window),
            count::<With<BatchedSprite>>(&window),
            count::<With<Mesh2d>>(&window)
        ],
        [0; 3]
    );
}

#[test]
fn a_bird_is_drawn_where_it_is_in_the_worlds_own_units() {
    let window = Window::open("flappy");
    let place = window.stage().agent(0).unwrap().get::<Transform>().unwrap().translation;
    assert!(place.truncate().distance([65.0, -300.0].into()) < 0.01, "{place}");
}

#[test]
fn the_fitness_that_an_entity_earned_is_what_counts() {
    let mut window = Window::open("flappy-textbook");
    let bird = window.stage().agent(7).unwrap().id();
    window
        .harness
        .state_mut()
        .world_mut()
        .entity_mut(bird)
        .remove::<Alive>()
        .insert(Fitness { score: 1e6, ticks: 1 });
    window.act(NEXT);
    assert_eq!(window.run().history().rows()[0].best, 1e6);
}

#[test]
fn a_parked_generation_goes_on_from_its_round_and_tick() {
    let mut window = Window::open("flappy");
    window.get::<Preferences>().shows_every_round = true;
    window.get::<Playback>().is_paused = false;
    let place = |window: &Window| {
        (
            window.world().resource::<Manager>().round(),
            window.stage().ticks(),
            window.stage().alive(),
        )
    };
    window.until(|window| matches!(place(window), (1, 45.., _)));
    window.act(Control::TogglePause);
    let left_at = place(&window);
    for scene in [1, 0] {
        window.act(ShowScene(scene));
    }
    assert_eq!(place(&window), left_at);
    window.act(NEXT);
    assert_eq!(
        window.run().digest(),
        crate::testing::stepped(Run::new(settings("flappy", ""), 1).unwrap(), 1).digest()
    );
}
