//! Work that panics is reported once, and stops nothing else.

use super::*;
use crate::app::job::Job;

#[test]
fn a_job_that_panics_ends_with_its_message() {
    let mut slot = Some(Job::<()>::spawn(|_| panic!("out of cheese")));
    let outcome = Job::poll_within(&mut slot, std::time::Duration::from_secs(60));
    assert!(slot.is_none() && outcome.unwrap_err().to_string().contains("out of cheese"));
}

#[test]
fn a_breeding_that_panics_pauses_the_window() {
    let mut window = Window::open("peaks");
    window.lab().playback.is_paused = false;
    window.lab().tabs[2].session.fail_next_breeding();
    window.until(|lab| lab.playback.is_paused);
    assert!(window.shows("out of cheese") && tab(window.lab()).session.task().is_none());
}

#[test]
fn autosaving_goes_on_after_a_panic() {
    let mut window = Window::open("peaks");
    window.lab().autosave.save("unused".into(), |_| panic!("out of cheese"));
    window.act(Action::NextGeneration);
    window.settle();
    window.until(|lab| !lab.autosave.is_busy());
    assert!(window.shows("out of cheese"));
    assert_eq!(window.reopened().kept_runs().len(), 1);
}
