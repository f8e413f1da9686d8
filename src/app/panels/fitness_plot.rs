//! Figures by generation. A click on a plot goes back to that generation.

use bevy::ecs::system::Commands;
use egui::Ui;

use crate::app::runs::{ReturnToBranch, Rewind};
use crate::app::session::{Branch, Session};
use crate::ecs::Fitness;
use crate::evolution::{Breeding, Summary};
use crate::figure::{Chart, Ink, Mark};
use crate::trials::Report;
use crate::ui::history_charts::{self, Figure, add_line};
use crate::ui::palette::{INK, MUTED, PINK};
use crate::ui::plots;
use crate::ui::widgets::{note, plate};
use crate::words::{count, excerpt, number, spelled_out};

const MOST_EDITS_MARKED: usize = 200;

/// A rate's key, name, colour and figure.
const RATES: [(&str, &str, Ink, Figure); 3] = [
    (Breeding::KEYS.mutation_rate.name(), "mutation rate", Ink::Red, |row| row.mutation_rate),
    (Breeding::KEYS.mutation_size.name(), "mutation size", Ink::Gold, |row| row.mutation_size),
    (Breeding::KEYS.crossover_rate.name(), "crossover rate", Ink::Blue, |row| row.crossover_rate),
];

pub fn other_futures(ui: &mut Ui, session: &Session, commands: &mut Commands) {
    if session.other_branches.is_empty() {
        return;
    }
    ui.menu_button("Other futures", |ui| {
        for (index, branch) in session.other_branches.iter().enumerate() {
            let head = branch.timeline.head();
            let changes = difference(branch, session);
            if ui
                .button(format!("Return to generation {}: {changes}", count(head.generations())))
                .clicked()
            {
                commands.trigger(ReturnToBranch(index));
            }
        }
    });
}

fn difference(branch: &Branch, session: &Session) -> String {
    let theirs = branch.timeline.head().settings();
    let changes = theirs.describe(&theirs.changes_from(session.head().settings()));
    if changes.is_empty() { "same settings".to_owned() } else { changes }
}

/// They share one colour, and so one place in the legend.
fn name_of_other(index: usize, session: &Session) -> String {
    match &*session.other_branches {
        [only] => format!("other future: {}", excerpt(&difference(only, session))),
        _ if index == 0 => "other futures".to_owned(),
        _ => String::new(),
    }
}

fn with_edits(mut chart: Chart, session: &Session) -> Chart {
    let edits = session.head().spec().edits.iter().rev().take(MOST_EDITS_MARKED);
    chart.add("edit", Ink::Pink, Mark::Moments(edits.map(|edit| edit.generation as f64).collect()));
    chart
}

pub fn fitness(session: &Session) -> Chart {
    let mut chart = history_charts::fitness(session.head().history());
    let own = std::mem::take(&mut chart.series);
    for (index, branch) in session.other_branches.iter().enumerate() {
        let name = &name_of_other(index, session);
        add_line(&mut chart, name, Ink::Muted, branch.timeline.head().history(), |row| row.best);
    }
    chart.series.extend(own);
    with_edits(chart, session)
}

/// The unit of the figure on the scene's report cards, if it has them.
pub fn unit(session: &Session) -> Option<&'static str> {
    Some(session.run().scene().trials()?.measure(Fitness::default()).0)
}

/// The champion on unseen courses: level for as long as one reigns.
pub fn progress(session: &Session) -> Chart {
    let unit = unit(session).unwrap_or_default();
    let course = session.run().environment().course();
    let title =
        format!("The champion's average on {} unseen {course}s", count(Report::COURSES as u64));
    let mut chart =
        history_charts::by_generation(&title, &spelled_out(unit), session.head().history(), 1.0);
    let steps = |branch: &Branch| {
        let mut points = Vec::<[f64; 2]>::new();
        let end = branch.timeline.head().generations();
        for (&generation, &mean) in branch.curve.range(..=end) {
            points.extend(points.last().map(|&[_, last]| [generation as f64 - 1.0, last]));
            points.push([generation as f64, mean]);
        }
        points.extend(points.last().map(|&[_, last]| [end as f64, last]));
        Mark::Line(points)
    };
    for (index, branch) in session.other_branches.iter().enumerate() {
        chart.add(&name_of_other(index, session), Ink::Muted, steps(branch));
    }
    chart.add(&format!("{unit} on unseen {course}s"), Ink::Gold, steps(&session.branch));
    let crownings =
        session.branch.curve.iter().map(|(&generation, &mean)| [generation as f64, mean]);
    chart.add("", Ink::Gold, Mark::Dots(crownings.collect(), 3.0));
    with_edits(chart, session)
}

pub fn describe_progress(session: &Session, row: &Summary) -> String {
    match session.branch.curve.range(..=row.generation).next_back() {
        Some((_, mean)) => {
            format!("the champion averages {mean:.1} {}", unit(session).unwrap_or_default())
        }
        None => "its champion has yet to be tested".to_owned(),
    }
}

fn rates_in_use(session: &Session) -> impl Iterator<Item = (&str, Ink, Figure)> {
    RATES
        .into_iter()
        .filter(|(key, ..)| session.run().settings().uses(key))
        .map(|(_, name, ink, figure)| (name, ink, figure))
}

pub fn rates(session: &Session) -> Chart {
    let history = session.head().history();
    let mut chart = history_charts::by_generation(
        "Diversity and rates by generation",
        "Diversity or rate",
        history,
        1.0,
    );
    for (name, ink, figure) in rates_in_use(session) {
        add_line(&mut chart, name, ink, history, figure);
    }
    add_line(&mut chart, "diversity", Ink::Green, history, |row| row.diversity);
    with_edits(chart, session)
}

pub fn describe_fitness(_session: &Session, row: &Summary) -> String {
    format!("best {}, mean {}", number(row.best.into()), number(row.mean.into()))
}

pub fn describe_rates(session: &Session, row: &Summary) -> String {
    let rates: String = rates_in_use(session)
        .map(|(name, _, figure)| format!(", {name} {}", number(figure(row).into())))
        .collect();
    format!("diversity {}{rates}", number(row.diversity.into()))
}

pub fn show(
    ui: &mut Ui,
    chart: &Chart,
    session: &Session,
    describe: fn(&Session, &Summary) -> String,
    boldness: f32,
    commands: &mut Commands,
) {
    let head = session.head();
    let shown = plots::show(ui, chart, [false; 2], boldness);
    let rows = head.history().rows();
    let frame = shown.frame();
    let x_of = |generation: u64| shown.on_screen([generation as f64, 0.0]).x;
    if rows.is_empty() {
        let text = "Each finished generation adds a point here. Click one to watch it again.";
        ui.painter().text(
            frame.center(),
            egui::Align2::CENTER_CENTER,
            text,
            egui::FontId::proportional(13.0),
            MUTED,
        );
        return;
    }
    let is_filled = chart.series.iter().any(|series| matches!(series.mark, Mark::Area(_)));
    if session.is_rewound() {
        ui.painter().vline(x_of(session.run().current_generation()), frame.y_range(), (2.0, INK));
    } else if rows.len() > 1 && session.other_branches.is_empty() && !is_filled {
        let hint = "⏪ Click a generation to go back, and change what happens next";
        let ends = chart.series.iter().rev().find_map(|series| match &series.mark {
            Mark::Line(points) => {
                let last = *points.last()?;
                Some([*points.iter().find(|point| point[0] >= last[0] / 3.0)?, last])
            }
            _ => None,
        });
        // A corner that the main curve leaves free, a third of the way along and at its end.
        let corner =
            match ends.map(|ends| ends.map(|end| shown.on_screen(end).y < frame.center().y)) {
                Some([true, true]) => egui::Align2::RIGHT_BOTTOM,
                Some([true, false]) => egui::Align2::RIGHT_TOP,
                _ => egui::Align2::LEFT_TOP,
            };
        plate(ui.painter(), corner.pos_in_rect(&frame.shrink(4.0)), corner, hint, 12.0, MUTED);
    }
    let Some([x, _]) = shown.pointer() else { return };
    let generation = (x.round() as u64).clamp(1, head.current_generation());
    ui.painter().vline(x_of(generation), frame.y_range(), (1.0, MUTED));
    if shown.response.clicked() {
        commands.trigger(Rewind(generation));
    }
    shown.response.clone().on_hover_ui_at_pointer(|ui| {
        let row = &rows[rows.partition_point(|row| row.generation <= generation).saturating_sub(1)];
        ui.label(format!("Generation {}: {}", count(row.generation), describe(session, row)));
        let near = head
            .spec()
            .edits
            .iter()
            .filter(|edit| (x_of(edit.generation) - x_of(generation)).abs() <= 4.0);
        for edit in near.take(6) {
            ui.colored_label(PINK, head.settings().describe(&edit.changes));
        }
        note(ui, "Click to watch it again, or to change a setting from there on.");
    });
}
