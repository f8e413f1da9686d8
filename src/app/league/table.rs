//! The league's table.

use bevy::prelude::{Commands, NonSend, ResMut};
use egui::{
    Align, CentralPanel, CollapsingHeader, Frame, Panel, ProgressBar, Rect, RichText, ScrollArea,
    Sense, Ui, vec2,
};

use super::LeagueOnShow;
use crate::app::champion::ShowChampion;
use crate::app::files::{AskFor, Output};
use crate::app::layout::RootUi;
use crate::app::notices::ShowError;
use crate::app::race::StartRace;
use crate::app::screens::Back;
use crate::league::{League, Place, Skipped, Table};
use crate::random::fresh_seed;
use crate::sim::Champion;
use crate::ui::palette::{self, GOLD, INK, MUTED, PANEL, RAISED, RED};
use crate::ui::widgets::{as_read, note, primary_button, put_text};
use crate::words::{counted, one_line};

const ROW: f32 = 26.0;

pub fn show(mut commands: Commands, ui: NonSend<RootUi>, mut on_show: ResMut<LeagueOnShow>) {
    CentralPanel::no_frame().frame(Frame::new().inner_margin(12)).show(
        &mut ui.borrow_mut(),
        |ui| {
            let wants_other_courses = ui
                .horizontal_wrapped(|ui| controls(ui, on_show.table.as_ref(), &mut commands))
                .inner;
            match &on_show.table {
                Some(table) => results(ui, table, &mut commands),
                None => {
                    let all = on_show.entries.entrants.len();
                    note(ui, format!("Testing {}…", counted(all as u64, "champion")));
                    ui.add(
                        ProgressBar::new(on_show.progress as f32 / all as f32).desired_height(6.0),
                    );
                }
            }
            if wants_other_courses {
                *on_show = LeagueOnShow::new(
                    on_show.entries.clone(),
                    League { seed: fresh_seed(), ..on_show.league.clone() },
                );
            }
        },
    );
}

/// Returns whether other courses are asked for.
fn controls(ui: &mut Ui, table: Option<&Table>, commands: &mut Commands) -> bool {
    ui.heading("League");
    ui.add_space(8.0);
    let mut wants_other_courses = false;
    ui.add_enabled_ui(table.is_some_and(|table| !table.places.is_empty()), |ui| {
        if primary_button(ui, "Race them all")
            .on_hover_text("On one course, with the whole window for the stage")
            .clicked()
        {
            commands.trigger(StartRace::League);
        }
        match ui.button("Save as CSV…").clicked().then(|| table.map(Table::to_csv)).flatten() {
            Some(Ok(bytes)) => {
                commands.trigger(AskFor::PathOf("league.csv", Output::Bytes(bytes.into())))
            }
            Some(Err(error)) => commands.trigger(ShowError(error.to_string())),
            None => {}
        }
        let has_courses =
            table.is_none_or(|table| table.places.iter().any(|place| place.score.rounds > 1));
        wants_other_courses = has_courses
            && ui
                .button("Other courses")
                .on_hover_text("Rank them again with another seed")
                .clicked();
    });
    if ui.button("Back to the run").clicked() {
        commands.trigger(Back);
    }
    wants_other_courses
}

fn results(ui: &mut Ui, table: &Table, commands: &mut Commands) {
    ui.label(table.heading());
    note(ui, format!("Click a row to watch that champion. {}", table.caveats().join(" ")));
    if !table.skipped.is_empty() {
        Panel::bottom("skipped")
            .frame(Frame::new().outer_margin(4))
            .resizable(false)
            .show(ui, |ui| skipped(ui, &table.skipped));
    }
    let reach = |place: &Place| [place.score.mean.low, place.score.mean.high];
    let range = table
        .places
        .iter()
        .flat_map(reach)
        .fold([0.0_f64; 2], |[low, high], end| [low.min(end), high.max(end)]);
    let (titles, _) = ui.allocate_exact_size(vec2(ui.available_width(), 18.0), Sense::hover());
    let last =
        if table.places.iter().any(|place| place.score.rounds > 1) { "95% interval" } else { "" };
    for ((cell, align), title) in
        cells(titles).into_iter().zip(["", "Name", "Author", &table.unit(), "", last])
    {
        put_text(ui, cell, align, RichText::new(title).small().color(MUTED));
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).show_rows(
        ui,
        ROW,
        table.places.len(),
        |ui, shown| {
            for index in shown {
                if row(ui, table, index, range).clicked() {
                    let champion = Champion::clone(&table.places[index].entrant.champion);
                    commands.trigger(ShowChampion {
                        champion,
                        replayed: None,
                        league: Some(table.league.world.clone()),
                    });
                }
            }
        },
    );
}

/// The places of the rank, the name, the author, the score, its bar and its interval or remark.
fn cells(row: Rect) -> [(Rect, Align); 6] {
    let (mut left, spare) = (row.left(), row.width() - 116.0);
    let widths = [44.0, 0.23 * spare, 0.17 * spare, 64.0, 0.22 * spare, 0.38 * spare];
    let aligns = [Align::Max, Align::Min, Align::Min, Align::Max, Align::Min, Align::Min];
    std::array::from_fn(|column| {
        left += widths[column];
        (
            Rect::from_x_y_ranges(left - widths[column] + 6.0..=left - 6.0, row.y_range()),
            aligns[column],
        )
    })
}

fn row(ui: &mut Ui, table: &Table, index: usize, [low, high]: [f64; 2]) -> egui::Response {
    let Place { rank, number, entrant, score } = &table.places[index];
    let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
    if ui.rect_contains_pointer(area) || index.is_multiple_of(2) {
        ui.painter().rect_filled(
            area,
            4.0,
            if ui.rect_contains_pointer(area) { RAISED } else { PANEL },
        );
    }
    let (cells, label) = (cells(area), &entrant.champion.label);
    let detail = [table.interval_in_words(score), score.remark.clone()]
        .into_iter()
        .filter(|text| !text.is_empty());
    let texts = [
        (rank.to_string(), if *rank == 1 { GOLD } else { MUTED }),
        (as_read(label.name()), INK),
        (as_read(label.author()), MUTED),
        (table.figure(score.mean.value), INK),
        (String::new(), INK),
        (detail.collect::<Vec<_>>().join(", "), MUTED),
    ];
    for ((cell, align), (text, colour)) in cells.into_iter().zip(texts) {
        put_text(ui, cell, align, RichText::new(text).color(colour));
    }
    let track = cells[4].0.shrink2(vec2(0.0, 7.0));
    let x =
        |value: f64| egui::lerp(track.x_range(), ((value - low) / (high - low).max(1e-9)) as f32);
    let bar = track.with_max_x(x(score.mean.value) + 3.0);
    ui.painter().rect_filled(bar, 3.0, palette::nth(*number));
    if let Some((from, to)) = score.interval() {
        ui.painter().hline(x(from)..=x(to), track.center().y, (2.0, INK));
    }
    let response = ui.interact(area, ui.id().with(index), Sense::click());
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Watch {}", label.name()))
    });
    response.on_hover_text_at_pointer(format!(
        "{}\nBred in {}",
        one_line(&entrant.file),
        entrant.champion.settings().world_name()
    ))
}

fn skipped(ui: &mut Ui, skipped: &[Skipped]) {
    let title =
        RichText::new(format!("Skipped {}", counted(skipped.len() as u64, "file"))).color(RED);
    CollapsingHeader::new(title).default_open(true).show_unindented(ui, |ui| {
        let height = (19.0 * skipped.len() as f32).min(76.0);
        ScrollArea::vertical()
            .min_scrolled_height(height)
            .max_height(height)
            .auto_shrink(false)
            .show_rows(ui, 14.0, skipped.len(), |ui, shown| {
                for Skipped { file, reason } in &skipped[shown] {
                    // The folder is what tells whose it is, and the rest of the path says nothing.
                    let end: Vec<_> = std::path::Path::new(file).iter().rev().take(2).collect();
                    let end: std::path::PathBuf = end.into_iter().rev().collect();
                    let text =
                        RichText::new(one_line(&format!("{}: {reason}", end.display()))).small();
                    ui.add(egui::Label::new(text).truncate());
                }
            });
    });
}
