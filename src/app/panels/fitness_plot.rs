//! Figures by generation. A click on either plot goes back to that generation.

use egui::{Align, Color32, Layout, Ui};
use egui_plot::{FilledArea, GridInput, GridMark, Line, LineStyle, Plot, PlotUi, Points, VLine};

use crate::app::action::Action;
use crate::app::session::Session;
use crate::evolution::Breeding;
use crate::settings::Settings;
use crate::sim::{Run, Summary};
use crate::ui::palette::{BLUE, Fade, GOLD, GREEN, INK, MUTED, PINK, RAISED};
use crate::ui::widgets::{key, note};
use crate::words::{count, number};

/// More points than pixels would only slow the plot down.
const MOST_POINTS: usize = 600;
const MOST_EDITS_MARKED: usize = 200;

type Figure = fn(&Summary) -> f32;

/// A rate's key, name, colour and figure.
const RATES: [(&str, &str, Color32, Figure); 3] = [
    (Breeding::KEYS.mutation_rate.name(), "mutation rate", PINK, |row| row.mutation_rate),
    (Breeding::KEYS.mutation_size.name(), "mutation size", GOLD, |row| row.mutation_size),
    (Breeding::KEYS.crossover_rate.name(), "crossover rate", BLUE, |row| row.crossover_rate),
];

/// A plot that always shows all of its data.
pub fn still_plot<'a>(id: &'static str) -> Plot<'a> {
    (Plot::new(id)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false))
    .show_x(false)
    .show_y(false)
    .show_crosshair(false)
    .grid_color(RAISED)
    .grid_fade(0.0)
    .x_grid_spacer(|input| round_marks(input, 80.0))
    .y_grid_spacer(|input| round_marks(input, 30.0))
    .x_axis_formatter(|mark, _| number(mark.value))
    .y_axis_formatter(|mark, _| number(mark.value))
    .y_axis_min_width(40.0)
    .set_margin_fraction([0.01, 0.1].into())
}

/// Marks at 1, 2 or 5 times a power of ten, at least `spacing` points apart.
fn round_marks(
    GridInput { bounds: (low, high), base_step_size }: GridInput,
    spacing: f64,
) -> Vec<GridMark> {
    // The base step is what eight points on the screen are worth.
    let least = base_step_size.abs() * spacing / 8.0;
    let power = libm::pow(10.0, libm::log10(least).floor());
    let step = [1.0, 2.0, 5.0, 10.0]
        .map(|factor| factor * power)
        .into_iter()
        .find(|&step| step >= least)
        .unwrap_or(least);
    let marks = (0..100)
        .map(|index| ((low / step).ceil() + f64::from(index)) * step)
        .take_while(|&value| value <= high);
    marks.map(|value| GridMark { value, step_size: 4.0 * step }).collect()
}

fn sampled(run: &Run) -> impl Iterator<Item = &Summary> + Clone {
    let rows = run.history().rows();
    rows.iter().step_by(rows.len().div_ceil(MOST_POINTS).max(1)).chain(rows.last())
}

fn line(plot: &mut PlotUi<'_>, run: &Run, figure: Figure, colour: Color32, width: f32) {
    let points: Vec<[f64; 2]> =
        sampled(run).map(|row| [row.generation as f64, figure(row).into()]).collect();
    if points.len() <= 40 {
        plot.points(Points::new("", points.clone()).color(colour).radius(1.3 * width));
    }
    plot.line(Line::new("", points).color(colour).width(width));
}

pub fn fitness_key(ui: &mut Ui, session: &Session, actions: &mut Vec<Action>) {
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        if !session.other_branches.is_empty() {
            ui.menu_button("Other futures", |ui| {
                for (index, branch) in session.other_branches.iter().enumerate() {
                    let head = branch.timeline.head();
                    let changes = head.settings().describe(&head.settings().changes_from(session.head().settings()));
                    if ui.button(format!("Return to generation {}: {}", count(head.generations()), if changes.is_empty() { "same settings" } else { &changes })).clicked() {
                        actions.push(Action::ReturnToBranch(index));
                    }
                }
            });
        }
        for (colour, meaning) in [(PINK, "edit"), (BLUE, "mean and spread"), (GOLD, "best")] {
            key(ui, colour, meaning);
        }
        if ui.available_width() > 150.0 {
            note(ui, "Why can the best fall?").on_hover_text(
                "When every generation faces a new course, the same genes can score less than before, even an elite's. \
                 With no elites, the best can also be lost in breeding.",
            );
        }
    });
}

pub fn fitness(ui: &mut Ui, session: &Session, boldness: f32, actions: &mut Vec<Action>) {
    let describe = |row: &Summary| {
        format!("best {}, mean {}", number(row.best.into()), number(row.mean.into()))
    };
    by_generation(ui, session, false, describe, actions, |plot| {
        for branch in &session.other_branches {
            line(plot, branch.timeline.head(), |row| row.best, MUTED.faded(0.7), 1.2 * boldness);
        }
        let rows = sampled(session.head());
        let generations: Vec<f64> = rows.clone().map(|row| row.generation as f64).collect();
        let floor = rows.clone().map(|row| row.mean).fold(0.0, f32::min);
        let lower: Vec<f64> =
            rows.clone().map(|row| (row.mean - row.deviation).max(2.0 * floor).into()).collect();
        let upper: Vec<f64> =
            rows.map(|row| (row.mean + row.deviation).min(row.best).into()).collect();
        if generations.len() > 2 {
            plot.add(
                FilledArea::new("", &generations, &lower, &upper).fill_color(BLUE.faded(0.16)),
            );
        }
        line(plot, session.head(), |row| row.mean, BLUE, 1.6 * boldness);
        line(plot, session.head(), |row| row.best, GOLD, 2.0 * boldness);
    });
}

pub fn rates_key(ui: &mut Ui, settings: &Settings) {
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        for (_, name, colour, _) in RATES.iter().rev().filter(|(key, ..)| settings.uses(key)) {
            key(ui, *colour, name);
        }
        key(ui, GREEN, "diversity");
    });
}

pub fn rates(ui: &mut Ui, session: &Session, boldness: f32, actions: &mut Vec<Action>) {
    let in_use = || RATES.iter().filter(|(key, ..)| session.run().settings().uses(key));
    let describe = |row: &Summary| {
        let rates: String = in_use()
            .map(|(_, name, _, figure)| format!(", {name} {}", number(figure(row).into())))
            .collect();
        format!("diversity {}{rates}", number(row.diversity.into()))
    };
    by_generation(ui, session, true, describe, actions, |plot| {
        for &(_, _, colour, figure) in in_use() {
            line(plot, session.head(), figure, colour, 1.3 * boldness);
        }
        line(plot, session.head(), |row| row.diversity, GREEN, 2.0 * boldness);
    });
}

fn by_generation(
    ui: &mut Ui,
    session: &Session,
    is_share: bool,
    describe: impl Fn(&Summary) -> String,
    actions: &mut Vec<Action>,
    draw: impl FnOnce(&mut PlotUi<'_>),
) {
    let (head, rows) = (session.head(), session.head().history().rows());
    let edits = &head.spec().edits;
    let plot = still_plot("by generation")
        .include_x(1.0)
        .include_x(head.current_generation().max(10) as f64)
        .include_y(0.0);
    let plot = plot.show_grid([false, !rows.is_empty()]);
    let plot = if is_share || rows.is_empty() { plot.include_y(1.0) } else { plot };
    let whole = |mark: GridMark, _: &_| {
        if mark.value.fract() == 0.0 { number(mark.value) } else { String::new() }
    };
    let shown = plot.x_axis_formatter(whole).show(ui, |plot| {
        draw(plot);
        for edit in edits.iter().rev().take(MOST_EDITS_MARKED) {
            plot.vline(
                VLine::new("", edit.generation as f64).color(PINK).style(LineStyle::dashed_dense()),
            );
        }
        if session.is_rewound() {
            plot.vline(
                VLine::new("", session.run().current_generation() as f64).color(INK).width(2.0),
            );
        }
        plot.pointer_coordinate()
            .filter(|_| plot.response().hovered())
            .map(|pointer| pointer.x.round().max(1.0) as u64)
    });
    if rows.is_empty() {
        let text = "Each finished generation adds a point here. Click one to watch it again.";
        ui.painter().text(
            shown.transform.frame().center(),
            egui::Align2::CENTER_CENTER,
            text,
            egui::FontId::proportional(13.0),
            MUTED,
        );
        return;
    }
    let Some(generation) = shown.inner.map(|generation| generation.min(head.current_generation()))
    else {
        return;
    };
    let x = shown.transform.position_from_point_x(generation as f64);
    ui.painter().vline(x, shown.transform.frame().y_range(), (1.0, MUTED));
    if shown.response.clicked() {
        actions.push(Action::Rewind(generation));
    }
    let reach = (4.0 * shown.transform.dvalue_dpos()[0].abs()) as u64;
    shown.response.on_hover_ui_at_pointer(|ui| {
        let row = &rows[rows.partition_point(|row| row.generation <= generation).saturating_sub(1)];
        ui.label(format!("Generation {}: {}", count(row.generation), describe(row)));
        for edit in
            edits.iter().filter(|edit| edit.generation.abs_diff(generation) <= reach).take(6)
        {
            ui.colored_label(PINK, head.settings().describe(&edit.changes));
        }
        note(ui, "Click to watch it again.");
    });
}
