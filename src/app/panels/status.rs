//! The right-hand panel: the run's figures, the inspector and the champions.

use egui::{CollapsingHeader, RichText, TextEdit, Ui};

use crate::app::action::Action;
use crate::app::autosave::{Autosave, world_of};
use crate::app::preferences::Preferences;
use crate::app::session::Playback;
use crate::app::tab::{Focus, Tab};
use crate::ecs::Fitness;
use crate::sim::{Champion, Run};
use crate::ui::palette::{GOLD, INK};
use crate::ui::widgets::{card, note, section, section_title, spelled_out};
use crate::words::{count, excerpt, number};

pub fn status(
    ui: &mut Ui,
    tab: &mut Tab,
    autosave: &Autosave,
    playback: Playback,
    preferences: &Preferences,
    actions: &mut Vec<Action>,
) {
    let (is_following, has_stopped) = (tab.focus == Focus::Leader, tab.session.has_stopped());
    let (shot, view) = tab.shot(playback, preferences);
    let score = |id: usize| {
        shot.stage
            .agent(id)
            .and_then(|agent| agent.get::<Fitness>().copied())
            .unwrap_or_default()
            .score
    };
    let best = if shot.stage.ticks() == 0 {
        shot.run
            .history()
            .rows()
            .last()
            .filter(|_| shot.run.progress().champion.is_some())
            .map_or(0.0, |row| row.best)
    } else if shot.is_live {
        (0..shot.stage.agents().len()).map(score).fold(f32::MIN, f32::max)
    } else {
        score(shot.leader)
    };
    let figures = [
        ("Generation", count(shot.run.generations() + u64::from(!has_stopped)), INK),
        ("Alive", count(shot.stage.alive() as u64), INK),
        (if shot.is_live { "Best score" } else { "Score" }, short(best), GOLD),
    ];
    ui.add_space(4.0);
    ui.columns(3, |columns| {
        for (ui, (name, figure, colour)) in columns.iter_mut().zip(figures) {
            ui.spacing_mut().item_spacing.y = 0.0;
            let size = (1.55 * ui.available_width() / figure.len() as f32).min(22.0);
            ui.add(
                egui::Label::new(
                    RichText::new(figure).size(size).line_height(Some(28.0)).color(colour),
                )
                .extend(),
            );
            note(ui, name);
        }
    });
    ui.add_space(4.0);
    seed_field(ui, shot.run, actions);

    section(ui, "Inspector");
    if ui
        .checkbox(&mut { is_following }, "Follow the leader")
        .on_hover_text("Or click any agent (L)")
        .changed()
    {
        actions.push(Action::ToggleFollowing);
    }
    if let Some((id, agent)) = shot.focus.and_then(|id| Some((id, shot.stage.agent(id)?))) {
        card(ui, |ui| {
            ui.label(format!(
                "{}: {} so far",
                if shot.is_live { format!("Agent {id}") } else { "Champion".to_owned() },
                number(score(id).into())
            ));
            view.inspect(ui, &shot, agent);
        });
    }
    let mut requests = Vec::new();
    view.panel(ui, &shot, &mut requests);
    actions.extend(requests.into_iter().map(Action::from));

    section(ui, "Champion");
    match tab.shown_champion() {
        Some(champion) => champion_card(ui, champion, actions),
        None => drop(note(ui, "The best so far appears here when a generation has finished.")),
    }
    kept_champions(ui, tab, autosave, actions);
}

fn short(score: f32) -> String {
    if score.abs() < 10.0 { format!("{score:.3}") } else { number(score.into()) }
}

fn seed_field(ui: &mut Ui, run: &Run, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        let (label, id) = (ui.label("Seed"), ui.id().with("typed seed"));
        let mut text = ui
            .data_mut(|data| data.remove_temp::<String>(id))
            .unwrap_or_else(|| run.seed().to_string());
        let field =
            ui.add(TextEdit::singleline(&mut text).desired_width(86.0)).labelled_by(label.id);
        let field = field.on_hover_text(
            "The same seed and settings always give the same run. Changing it restarts.",
        );
        if field.has_focus() {
            ui.data_mut(|data| data.insert_temp(id, text));
        } else if field.lost_focus() && text != run.seed().to_string() {
            let refusal = || {
                Action::ShowError(format!(
                    "The seed must be a whole number of up to 19 digits, not “{}”.",
                    excerpt(&text)
                ))
            };
            actions.push(
                text.trim().parse().map_or_else(|_| refusal(), |seed| Action::Restart(Some(seed))),
            );
        }
        if ui.button("New").on_hover_text("Restart with a random seed").clicked() {
            actions.push(Action::RestartWithNewSeed);
        }
    });
}

fn champion_card(ui: &mut Ui, champion: &Champion, actions: &mut Vec<Action>) {
    let report = &champion.report;
    card(ui, |ui| {
        ui.colored_label(GOLD, spelled_out(&champion.describe()));
        note(
            ui,
            format!(
                "From generation {} of seed {}",
                count(champion.record.generation),
                champion.spec.seed
            ),
        );
        for (index, line) in report.iter().flat_map(|report| report.lines()).enumerate() {
            if index == 0 {
                ui.label(line)
            } else {
                note(ui, line)
            };
        }
        ui.horizontal_wrapped(|ui| {
            let has_failed =
                report.as_ref().is_some_and(|report| !report.failed_courses.is_empty());
            for (text, hint, action) in [
                ("Save…", "Save it as a file that stands alone", Some(Action::AskToSaveChampion)),
                (
                    "Breed from it",
                    "Start a new run from it and mutated copies of it",
                    Some(Action::StartFromChampion),
                ),
                (
                    "Watch it fail",
                    "Watch an unseen course that it does not finish",
                    has_failed.then_some(Action::WatchFailure),
                ),
            ] {
                actions.extend(action.filter(|_| ui.button(text).on_hover_text(hint).clicked()));
            }
        });
    });
}

fn kept_champions(ui: &mut Ui, tab: &Tab, autosave: &Autosave, actions: &mut Vec<Action>) {
    let kept: Vec<_> =
        autosave.champions.iter().filter(|kept| kept.scene == tab.scene_type.schema.name).collect();
    ui.add_space(4.0);
    CollapsingHeader::new(section_title(&format!("Kept champions ({})", kept.len())))
        .id_salt("kept")
        .show_unindented(ui, |ui| {
            note(ui, "The best of every run is kept in your data folder.");
            let here = world_of(tab.session.run().settings());
            for kept in kept {
                card(ui, |ui| {
                    ui.label(&kept.title).on_hover_text(kept.path.display().to_string());
                    note(ui, &kept.detail);
                    ui.horizontal(|ui| {
                        if ui.small_button("Watch").clicked() {
                            actions.push(Action::Open(kept.path.clone()));
                        }
                        if tab.view.controls().is_some()
                            && kept.world == here
                            && ui.small_button("Race it").clicked()
                        {
                            actions.push(Action::RaceKept(kept.path.clone()));
                        }
                    });
                });
            }
        });
}
