//! Figures by generation. A click on either plot goes back to that generation.

use bevy::ecs::system::Commands;
use egui::{Align, Color32, Layout, Ui};
use egui_plot::{GridMark, LineStyle, PlotUi, VLine};

use crate::app::runs::{ReturnToBranch, Rewind};
use crate::app::session::Session;
use crate::evolution::Breeding;
use crate::evolution::Summary;
use crate::settings::Settings;
use crate::ui::palette::{BLUE, Fade, GOLD, GREEN, INK, MUTED, PINK};
use crate::ui::plots::{Figure, fitness_lines, line, still_plot};
use crate::ui::widgets::{key, note};
use crate::words::{count, number};

const MOST_EDITS_MARKED: usize = 200;

/// A rate's key, name, colour and figure.
const RATES: [(&str, &str, Color32, Figure); 3] = [
    (Breeding::KEYS.mutation_rate.name(), "mutation rate", PINK, |row| row.mutation_rate),
    (Breeding::KEYS.mutation_size.name(), "mutation size", GOLD, |row| row.mutation_size),
    (Breeding::KEYS.crossover_rate.name(), "crossover rate", BLUE, |row| row.crossover_rate),
];

pub fn fitness_key(ui: &mut Ui, session: &Session, commands: &mut Commands) {
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        if !session.other_branches.is_empty() {
            ui.menu_button("Other futures", |ui| {
                for (index, branch) in session.other_branches.iter().enumerate() {
                    let head = branch.timeline.head();
                    let changes = head.settings().describe(&head.settings().changes_from(session.head().settings()));
                    if ui.button(format!("Return to generation {}: {}", count(head.generations()), if changes.is_empty() { "same settings" } else { &changes })).clicked() {
                        commands.trigger(ReturnToBranch(index));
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

pub fn fitness(ui: &mut Ui, session: &Session, boldness: f32, commands: &mut Commands) {
    let describe = |row: &Summary| {
        format!("best {}, mean {}", number(row.best.into()), number(row.mean.into()))
    };
    by_generation(ui, session, false, describe, commands, |plot| {
        for branch in &session.other_branches {
            line(
                plot,
                branch.timeline.head().history(),
                |row| row.best,
                MUTED.faded(0.7),
                1.2 * boldness,
            );
        }
        fitness_lines(plot, session.head().history(), boldness);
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

pub fn rates(ui: &mut Ui, session: &Session, boldness: f32, commands: &mut Commands) {
    let in_use = || RATES.iter().filter(|(key, ..)| session.run().settings().uses(key));
    let describe = |row: &Summary| {
        let rates: String = in_use()
            .map(|(_, name, _, figure)| format!(", {name} {}", number(figure(row).into())))
            .collect();
        format!("diversity {}{rates}", number(row.diversity.into()))
    };
    by_generation(ui, session, true, describe, commands, |plot| {
        for &(_, _, colour, figure) in in_use() {
            line(plot, session.head().history(), figure, colour, 1.3 * boldness);
        }
        line(plot, session.head().history(), |row| row.diversity, GREEN, 2.0 * boldness);
    });
}

fn by_generation(
    ui: &mut Ui,
    session: &Session,
    is_share: bool,
    describe: impl Fn(&Summary) -> String,
    commands: &mut Commands,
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
        commands.trigger(Rewind(generation));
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
