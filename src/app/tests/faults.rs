//! Work that panics is reported once, and stops nothing else.

use super::*;
use crate::work::Work;

#[test]
fn a_breeding_that_panics_pauses_the_window() {
    let mut window = Window::open("peaks");
    window.get::<Playback>().is_paused = false;
    window.get::<Manager>().source.breeding = Some(Work::once(|_| panic!("out of cheese")));
    window.until(|window| window.world().resource::<Playback>().is_paused);
    assert!(window.shows("out of cheese") && window.run().generations() == 0);
    window.act(NEXT);
    assert_eq!(window.run().generations(), 1);
}

#[test]
fn autosaving_goes_on_after_a_panic() {
    let mut window = Window::open("peaks");
    window.get::<Autosave>().save("unused".into(), |_| panic!("out of cheese"));
    window.act(NEXT);
    window.until(|window| !window.autosave().is_busy());
    assert!(window.shows("out of cheese"));
    assert_eq!(window.reopened().kept_runs().len(), 1);
}
