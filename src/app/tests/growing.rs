//! NEAT in the window.

use super::*;

#[test]
fn choosing_neat_in_mid_run_brings_its_sliders_charts_and_families() {
    let mut window = Window::open("flappy-textbook");
    window.act(NEXT);
    assert!(!window.shows("Species"));
    window.act(edit("evolution.strategy=neat evolution.neuron_rate=1"));
    (0..4).for_each(|_| window.act(NEXT));
    assert!(window.shows("New link rate") && window.shows("hidden neuron"));
    assert!(window.run().species().unwrap().of(99).is_some());
    for (page, shown) in
        [("Size", "Chart: Mean size"), ("Ancestry", "of generation 6"), ("Genes", "innovation")]
    {
        window.click(page);
        window.until(|window| window.shows(shown));
    }
    window.harness.get_by_role_and_label(Role::Button, "Species").click();
    window.until(|window| window.shows("Chart: Species"));

    window.act(Rewind(1));
    assert!(window.run().species().is_none() && !window.shows("hidden neuron"));
}
