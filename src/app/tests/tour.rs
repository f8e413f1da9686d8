use egui::Key;

use super::*;
use crate::app::links::OpenLink;
use crate::app::tour::{StartTour, Tour};
use crate::ecs::Genome;

fn first_start() -> Window {
    let mut window = Window::in_folder(tempfile::tempdir().unwrap());
    window.frames(4);
    window
}

#[test]
fn the_tour_leads_through_a_real_run_to_the_arcade() {
    let mut window = first_start();
    window.click("Show me how");
    window.harness.key_press(Key::Space);
    window.until(|window| window.stage().ticks() > 3);
    assert!(window.shows("What your bird senses") && !window.shows("Mutation rate"));

    window.click("Next step");
    window.until(|window| window.shows("These are its 37 genes") && window.stage().ticks() > 0);
    let genes =
        |window: &Window| window.stage().agent(0).unwrap().get::<Genome>().unwrap().0.clone();
    let own = genes(&window);
    let rail = window.harness.get_by_role(Role::Slider).rect();
    window.drag(&[rail.left_center()]);
    assert_eq!(genes(&window).iter().zip(&*own).filter(|(now, before)| now != before).count(), 1);

    window.click("Next step");
    window.click("Release the flock");
    window.until(|window| window.shows("All 96 have crashed"));
    window.frames(120);
    assert_eq!(window.run().generations(), 0);

    let family = |window: &Window| window.session().breeding_show.as_ref().unwrap().child();
    for label in ["Next step", "Pick two parents"] {
        window.click(label);
    }
    let first = family(&window);
    window.click("Pick two parents");
    let second = family(&window);
    window.click("Next step");
    assert!(first != second && family(&window) == second);
    window.click("Cross their genes");
    window.frames(200);
    assert!(window.shows("Crossover: the child gets genes from both"));
    window.click("Mutate the child");
    assert!(window.shows("changed at random"));

    window.click("Next step");
    window.click("Fast forward");
    window.until(|window| window.shows("a champion that passes every pipe"));
    window.until_reported();
    assert_eq!(
        window.shown::<RunChampion>().champion().unwrap().report.as_ref().unwrap().share(),
        1.0
    );
    window.click("Finish");
    window.click("Open the arcade world");
    assert!(
        window.run().settings().preset_name() == "flappy-arcade" && window.shows("Mutation rate")
    );
    assert!(!window.reopened().get::<Preferences>().offers_tour);
}

#[test]
fn leaving_any_step_leaves_a_run_that_goes_on() {
    let mut window = first_start();
    for step in 1..=6 {
        window.act(StartTour);
        window.click(&step.to_string());
        window.harness.key_press(Key::Escape);
        window.frames(4);
        assert!(!window.world().contains_resource::<Tour>() && window.shows("Mutation rate"));
        let before = window.run().generations();
        window.until(|window| window.run().generations() > before);
    }
}

#[test]
fn the_tour_is_not_offered_over_a_link_or_once_it_is_declined() {
    let mut window = first_start();
    assert!(window.shows("Show me how"));
    window.act(OpenLink("#preset=flappy&seed=5".to_owned()));
    assert!(!window.shows("Show me how"));
    let mut window = window.reopened();
    window.click("I'll explore");
    assert!(!window.shows("Show me how") && !window.reopened().shows("Show me how"));
}
