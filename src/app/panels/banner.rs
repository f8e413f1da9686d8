//! The line above the stage: what is on show, and what could be done next.

use egui::{RichText, Ui};

use crate::app::action::Action;
use crate::app::session::{Replay, ReplayKind, Task};
use crate::app::tab::{RequestedReplay, Tab};
use crate::ecs::Ghost;
use crate::evolution::Breeding;
use crate::sim::{Request, Run, View};
use crate::ui::palette::{GOLD, GREEN, MUTED, PINK, RED};
use crate::ui::widgets::primary_button;
use crate::words::{count, counted};

pub fn show(ui: &mut Ui, tab: &Tab, actions: &mut Vec<Action>) {
    let (session, run) = (&tab.session, tab.session.run());
    if let Some(requested) = &tab.requested {
        describe_requested(ui, requested, &*tab.view);
        return offer(ui, "Back to the run", Action::Back, actions);
    }
    if tab.view.holds_the_run() {
        return;
    }
    let explain_failure = || {
        let report = tab.reported.as_ref().filter(|_| session.has_stopped())?.report.as_ref()?;
        Some(run.settings().relabel(&run.explain_failure(report)?))
    };
    let diagnosis = run.diagnose().or_else(explain_failure);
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
            let (stage, rounds) = (session.stage(), run.environment().rounds());
            let course = if rounds > 1 {
                format!(", course {} of {rounds}", stage.manager().round() + 1)
            } else {
                String::new()
            };
            ui.label(
                RichText::new(format!("Generation {}{course}", count(run.current_generation())))
                    .size(15.0),
            );
            if diagnosis.is_none() {
                ui.end_row();
                ui.colored_label(
                    MUTED,
                    if run.is_solved() {
                        "Solved, and still evolving".to_owned()
                    } else {
                        format!("Goal: {}", run.environment().goal())
                    },
                );
            }
        }
    }
    if let Some(diagnosis) = diagnosis {
        ui.end_row();
        ui.colored_label(RED, diagnosis);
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
        None if run.is_hopeless() => {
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
    let (settings, rate) = (run.settings(), Breeding::KEYS.mutation_rate);
    let mutates = settings.uses(rate) && settings.get(rate) > 0.0;
    let without_mutation = settings.with(rate, 0.0).ok().filter(|_| mutates);
    [
        view.controls().map(|_| ("Race it", Action::RaceChampions)),
        view.challenge(run).map(|(text, key, value)| (text, Request::Edit(key, value).into())),
        without_mutation.map(|settings| ("Go without mutation", Action::Start(settings, None))),
    ]
    .into_iter()
    .flatten()
}

fn describe_requested(
    ui: &mut Ui,
    RequestedReplay { replay, opened }: &RequestedReplay,
    view: &dyn View,
) {
    match (&replay.kind, opened) {
        (ReplayKind::Race { has_started: false, .. }, _) => {
            drop(ui.colored_label(PINK, view.controls().map_or("", |(how, _)| how)))
        }
        (ReplayKind::Race { .. }, _) => {
            for agent in replay.stage.agents().rev() {
                let (name, colour) =
                    agent.get::<Ghost>().map_or(("You", PINK), |ghost| (&ghost.0, MUTED));
                ui.colored_label(colour, format!("{name}: {}", view.result(&replay.stage, agent)));
            }
            if !Replay::is_player_alive(&replay.stage) {
                ui.end_row();
                ui.label(format!("Go again? {}", view.controls().map_or("", |(how, _)| how)));
            }
        }
        (ReplayKind::Failure { tick, .. }, _) => drop(ui.label(format!(
            "An unseen course that the champion fails, at tick {}.",
            count((*tick).into())
        ))),
        (ReplayKind::Champion { .. }, Some((_, confirmation))) => {
            drop(ui.label(format!("A saved champion. {confirmation}")))
        }
        (ReplayKind::Champion { .. }, None) => {}
    }
}
