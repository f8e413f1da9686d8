//! The line above the stage: what is on show, and what could be done next.

use egui::{RichText, Ui};

use crate::app::action::Action;
use crate::app::palette::{GOLD, GREEN, MUTED, PINK, RED};
use crate::app::session::{Exhibit, Show, Task};
use crate::app::tab::{Guest, Tab};
use crate::app::widgets::primary_button;
use crate::app::{Request, View};
use crate::sim::{Ghost, Run};
use crate::words::{count, counted};

pub fn show(ui: &mut Ui, tab: &Tab, actions: &mut Vec<Action>) {
    let (session, run) = (&tab.session, tab.session.run());
    if let Some(guest) = &tab.guest {
        describe_guest(ui, guest, &*tab.view);
        return offer(ui, "Back to the run", Action::Back, actions);
    }
    if tab.view.holds_the_run() {
        return;
    }
    let post_mortem = || {
        let report = tab.graded.as_ref().filter(|_| session.has_stopped())?.report.as_ref()?;
        Some(run.settings().relabel(&run.post_mortem(report)?))
    };
    let hindrance = run.hindrance().or_else(post_mortem);
    match session.task() {
        Some(Task::Rewinding(generation)) => {
            drop((ui.spinner(), ui.label(format!("Going to generation {}…", count(generation)))))
        }
        Some(Task::Turbo) => drop(ui.colored_label(
            GOLD,
            format!("Turbo: generation {}. Replaying the best so far.", count(run.generations())),
        )),
        _ if session.has_stopped() => stopped(ui, tab, actions),
        _ if session.is_rewound() => {
            ui.colored_label(
                PINK,
                format!(
                    "Watching generation {} again. Change a setting to fork.",
                    count(run.current_generation())
                ),
            );
            offer(ui, "Latest", Action::Rewind(u64::MAX), actions);
        }
        _ => {
            let (stage, rounds) = (session.stage(), run.scene().rounds());
            let course = if rounds > 1 {
                format!(", course {} of {rounds}", stage.manager().round() + 1)
            } else {
                String::new()
            };
            ui.label(
                RichText::new(format!("Generation {}{course}", count(run.current_generation())))
                    .size(15.0),
            );
            if hindrance.is_none() {
                ui.end_row();
                ui.colored_label(
                    MUTED,
                    if run.is_solved() {
                        "Solved, and still evolving".to_owned()
                    } else {
                        format!("Goal: {}", run.scene().goal())
                    },
                );
            }
        }
    }
    if let Some(hindrance) = hindrance {
        ui.end_row();
        ui.colored_label(RED, hindrance);
        if let Some((text, request)) = tab.view.remedy(run)
            && primary_button(ui, text).clicked()
        {
            actions.push(request.into());
        }
    }
}

fn offer(ui: &mut Ui, text: &str, action: Action, actions: &mut Vec<Action>) {
    if ui.add(egui::Button::new(text).wrap_mode(egui::TextWrapMode::Extend)).clicked() {
        actions.push(action);
    }
}

fn stopped(ui: &mut Ui, tab: &Tab, actions: &mut Vec<Action>) {
    let run = tab.session.run();
    match run.progress().solved_at {
        Some(generation) => ui.colored_label(
            GREEN,
            format!("Solved in generation {}! Replaying the champion.", count(generation)),
        ),
        None if run.scene().is_unsolvable() => {
            return drop(ui.colored_label(GOLD, "The search waits."));
        }
        None => ui.colored_label(
            GOLD,
            format!(
                "Not solved in {}. Replaying the best.",
                counted(run.generations(), "generation")
            ),
        ),
    };
    if primary_button(ui, "Keep evolving").clicked() {
        actions.push(Action::KeepEvolving);
    }
    if run.is_solved() {
        ui.end_row();
        ui.colored_label(MUTED, "Try next:");
        suggestions(run, &*tab.view).for_each(|(text, action)| offer(ui, text, action, actions));
    }
}

fn suggestions(run: &Run, view: &dyn View) -> impl Iterator<Item = (&'static str, Action)> {
    let (settings, rate) = (run.settings(), "evolution.mutation_rate");
    let mutates = settings.uses(rate) && settings.get::<f64>(rate) > 0.0;
    let without_mutation = settings.with(rate, 0.0).ok().filter(|_| mutates);
    [
        view.controls().map(|_| ("Race it", Action::RaceChampions)),
        view.challenge(run).map(|(text, key, value)| (text, Request::Edit(key, value).into())),
        without_mutation.map(|settings| ("Go without mutation", Action::Start(settings, None))),
    ]
    .into_iter()
    .flatten()
}

fn describe_guest(ui: &mut Ui, Guest { exhibit, opened }: &Guest, view: &dyn View) {
    match (&exhibit.show, opened) {
        (Show::Race { has_started: false, .. }, _) => {
            drop(ui.colored_label(PINK, view.controls().map_or("", |(how, _)| how)))
        }
        (Show::Race { .. }, _) => {
            for agent in exhibit.stage.agents().rev() {
                let (name, colour) =
                    agent.get::<Ghost>().map_or(("You", PINK), |ghost| (&ghost.0, MUTED));
                ui.colored_label(colour, format!("{name}: {}", view.result(&exhibit.stage, agent)));
            }
            if !Exhibit::is_player_alive(&exhibit.stage) {
                ui.end_row();
                ui.label(format!("Go again? {}", view.controls().map_or("", |(how, _)| how)));
            }
        }
        (Show::Crash { tick, .. }, _) => drop(ui.label(format!(
            "An unseen course that the champion fails, at tick {}.",
            count((*tick).into())
        ))),
        (Show::Replay { .. }, Some((_, confirmation))) => {
            drop(ui.label(format!("A saved champion. {confirmation}")))
        }
        (Show::Replay { .. }, None) => {}
    }
}
