//! Charts of networks that grow: their species, and their size.

use std::collections::BTreeMap;

use crate::app::session::Session;
use crate::evolution::{Speciation, Summary};
use crate::figure::{Axis, Chart, Ink, Mark, Scale};
use crate::ui::history_charts::{self, add_line};
use crate::ui::palette;
use crate::words::{plural, spelled_out};

/// The run's latest species or, if it is rewound further than those reach, the ones on show.
pub fn speciation(session: &Session) -> Option<&Speciation> {
    let reaches_back = |species: &&Speciation| {
        species
            .censuses()
            .front()
            .is_some_and(|first| first.generation <= session.run().current_generation())
    };
    session.head().species().filter(reaches_back).or(session.run().species())
}

/// Species stacked on each other, the oldest lowest.
pub fn species(session: &Session) -> Option<Chart> {
    let censuses = speciation(session)?.censuses();
    let mut areas = BTreeMap::<u32, Vec<[f64; 3]>>::new();
    for (index, census) in censuses.iter().enumerate() {
        // A species tapers to nothing in the generations just before and after its own.
        let neighbours = censuses.range(index.saturating_sub(1)..censuses.len().min(index + 2));
        let numbers = neighbours.flat_map(|other| &other.sizes).map(|&(number, _)| (number, 0));
        let sizes: BTreeMap<u32, u32> = numbers.chain(census.sizes.iter().copied()).collect();
        let mut floor: f64 = 0.0;
        for (number, size) in sizes {
            let ceiling = floor + f64::from(size);
            areas.entry(number).or_default().push([census.generation as f64, floor, ceiling]);
            floor = ceiling;
        }
    }
    let first = censuses.front().map_or(1, |census| census.generation) as f64;
    let x = Axis::new("Generation", Scale::Whole).including(&[first, first + 9.0]);
    let y = Axis::new(spelled_out(&plural(session.run().agent())), Scale::Linear);
    let mut chart = Chart::new("Species by generation", x, y.including(&[0.0]));
    for (number, mut spans) in areas {
        if let [[generation, low, high]] = spans[..] {
            spans.push([generation + 0.5, low, high]);
        }
        let [red, green, blue, _] = palette::species(number).to_array();
        chart.add("", Ink::Exact([red, green, blue]), Mark::Area(spans));
    }
    Some(chart)
}

pub fn describe_species(session: &Session, row: &Summary) -> String {
    let mut censuses = speciation(session).into_iter().flat_map(Speciation::censuses);
    let census = censuses.find(|census| census.generation == row.generation);
    census.map_or("no species".to_owned(), |census| format!("{} species", census.sizes.len()))
}

pub fn size(session: &Session) -> Chart {
    let history = session.head().history();
    let mut chart =
        history_charts::by_generation("Mean size of a network by generation", "Size", history, 1.0);
    add_line(&mut chart, "links", Ink::Blue, history, |row| row.links.unwrap_or(0.0));
    add_line(&mut chart, "hidden neurons", Ink::Gold, history, |row| {
        row.hidden_neurons.unwrap_or(0.0)
    });
    chart
}

pub fn describe_size(_session: &Session, row: &Summary) -> String {
    match row.hidden_neurons.zip(row.links) {
        Some((neurons, links)) => {
            format!("on average {neurons:.1} hidden neurons and {links:.1} links")
        }
        None => "networks of a fixed size".to_owned(),
    }
}
