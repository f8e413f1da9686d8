//! The line above the stage: what is on show, and what could be done next.

use bevy::prelude::{
    App, Commands, Component, Event, IntoScheduleConfigs, Single, State, Update, With, World,
};
use egui::{RichText, Ui};

use crate::app::Frame;
use crate::app::champion::{ChampionOnShow, RunChampion};
use crate::app::playback::Control;
use crate::app::preferences::Preferences;
use crate::app::race::StartRace;
use crate::app::runs::{Restart, Rewind, keep_for_each_scene};
use crate::app::screens::{Back, Mode, Shown, way_back};
use crate::app::session::{Session, Task};
use crate::app::staging::{Manager, Race, Replay, ReplayKind, Rivals};
use crate::app::tour::Tour;
use crate::app::views::pass_on;
use crate::ecs::Stage;
use crate::evolution::Breeding;
use crate::sim::{Request, Run, View};
use crate::ui::palette::{GOLD, GREEN, MUTED, PINK, RED};
use crate::ui::widgets::primary_button;
use crate::words::{count, counted};

/// Why the run is stuck. Finding out may take a walk of the whole population, so it is kept.
#[derive(Component, Default)]
pub struct Diagnosis {
    /// The session's revision, and its run's generations.
    valid_for: Option<(u64, u64)>,
    words: Option<String>,
}

pub fn plugin(app: &mut App) {
    keep_for_each_scene::<Diagnosis>(app);
    app.add_systems(Update, diagnose.in_set(Frame::Follow));
}

fn diagnose(shown: Single<(&Session, &mut Diagnosis), With<Shown>>) {
    let (session, mut diagnosis) = shown.into_inner();
    let valid_for = Some((session.revision, session.run().generations()));
    if diagnosis.valid_for != valid_for {
        *diagnosis = Diagnosis { valid_for, words: session.run().diagnose() };
    }
}

pub fn show(
    ui: &mut Ui,
    world: &World,
    (session, card, diagnosis): (&Session, &RunChampion, &Diagnosis),
    view: &dyn View,
    commands: &mut Commands,
) {
    let (run, is_touring) = (session.run(), world.contains_resource::<Tour>());
    if **world.resource::<State<Mode>>() != Mode::Evolving {
        offer(ui, way_back(world).1, Back, commands);
        if let Some(replay) = world.get_resource() {
            describe_replay(ui, world, replay, view);
        }
        return;
    }
    let explain_failure = || {
        let report = card.champion().filter(|_| session.has_stopped())?.report.as_ref()?;
        Some(run.settings().relabel(&run.explain_failure(report)?))
    };
    let diagnosis = diagnosis.words.clone().or_else(explain_failure);
    match session.task() {
        Some(Task::Rewinding(generation)) => {
            ui.spinner();
            ui.label(format!("Going to generation {}…", count(generation)));
        }
        Some(Task::Turbo) => {
            ui.colored_label(
                GOLD,
                format!(
                    "Turbo: generation {}. Replaying the best so far.",
                    count(run.generations())
                ),
            );
        }
        _ if session.has_stopped() => stopped(ui, run, view, is_touring, commands),
        _ if session.is_rewound() => {
            ui.colored_label(
                PINK,
                format!("Back in generation {}", count(run.current_generation())),
            );
            offer(ui, "Latest", Rewind(u64::MAX), commands);
            if !is_touring {
                ui.end_row();
                ui.colored_label(MUTED, "Move a slider now to try another future (a fork).");
            }
        }
        _ => {
            let round = world.get_resource().map_or(0, Manager::round);
            let rounds = run.environment().rounds();
            let course = if rounds > 1 && world.resource::<Preferences>().shows_every_round {
                format!(", course {} of {rounds}", round + 1)
            } else {
                String::new()
            };
            ui.label(
                RichText::new(format!("Generation {}{course}", count(run.current_generation())))
                    .size(15.0),
            );
            let stage = Stage::of(world);
            let flock = counted(stage.agents().len() as u64, run.agent());
            let going = if stage.alive() > 0 {
                format!("{} of {flock} still going", count(stage.alive() as u64))
            } else {
                flock
            };
            ui.colored_label(MUTED, going);
            if diagnosis.is_none() && !is_touring {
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
        if let Some((text, request)) = view.remedy(run)
            && primary_button(ui, text).clicked()
        {
            pass_on(commands, run, [request]);
        }
    }
}

fn is_chosen(ui: &mut Ui, text: &str) -> bool {
    ui.add(egui::Button::new(text).wrap_mode(egui::TextWrapMode::Extend)).clicked()
}

fn offer(
    ui: &mut Ui,
    text: &str,
    event: impl for<'a> Event<Trigger<'a>: Default>,
    commands: &mut Commands,
) {
    if is_chosen(ui, text) {
        commands.trigger(event);
    }
}

fn stopped(ui: &mut Ui, run: &Run, view: &dyn View, is_touring: bool, commands: &mut Commands) {
    match run.progress().solved_at {
        Some(generation) => ui.colored_label(
            GREEN,
            format!("Solved in generation {}! Replaying the champion.", count(generation)),
        ),
        None if run.is_hopeless() => {
            ui.colored_label(GOLD, "The search waits.");
            return;
        }
        None => ui.colored_label(
            GOLD,
            format!(
                "{} {}. Replaying the best.",
                if run.has_a_goal() { "Not solved in" } else { "Ended after" },
                counted(run.generations(), "generation")
            ),
        ),
    };
    if is_touring {
        return;
    }
    if primary_button(ui, "Keep evolving").clicked() {
        commands.trigger(Control::KeepEvolving);
    }
    if run.is_solved() {
        ui.end_row();
        ui.colored_label(MUTED, "Try next:");
        suggest(ui, run, view, commands);
    }
}

fn suggest(ui: &mut Ui, run: &Run, view: &dyn View, commands: &mut Commands) {
    if view.controls().is_some() {
        offer(ui, "Race it", StartRace::Champions, commands);
    }
    let challenge = view.challenge(run).filter(|(text, ..)| is_chosen(ui, text));
    pass_on(commands, run, challenge.map(|(_, key, value)| Request::Edit(key, value)));
    if run.generations() > 2 {
        offer(ui, "⏪ Rewind", Rewind(run.generations().div_ceil(2)), commands);
    }
    let (settings, rate) = (run.settings(), Breeding::KEYS.mutation_rate);
    if settings.uses(rate) && settings.get(rate) > 0.0 && is_chosen(ui, "Go without mutation") {
        commands.trigger(Restart { settings: settings.with(rate, 0.0).ok(), seed: None });
    }
}

fn describe_replay(ui: &mut Ui, world: &World, replay: &Replay, view: &dyn View) {
    let (stage, place) = (Stage::of(world), replay.world().world_name());
    let controls = view.controls().map_or("", |(how, _)| how);
    let (title, detail) = match &replay.kind {
        ReplayKind::Race(Race { rivals: Rivals::Baselines, .. }) => {
            (format!("The champion against the known methods in {place}"), None)
        }
        ReplayKind::Race(Race { rivals: Rivals::None, .. }) => {
            (format!("The league races in {place}"), None)
        }
        ReplayKind::Race(_) if Replay::is_player_alive(stage) => {
            (format!("A race in {place}"), Some((PINK, controls.to_owned())))
        }
        ReplayKind::Race(_) => {
            let result = stage.agents().next_back().map(|player| view.result(stage, player));
            (
                format!("You: {}", result.unwrap_or_default()),
                Some((PINK, format!("Go again? {controls}"))),
            )
        }
        ReplayKind::Failure { tick, .. } => (
            format!("The champion in {place}"),
            Some((
                MUTED,
                format!("An unseen course that it fails, at tick {}.", count((*tick).into())),
            )),
        ),
        ReplayKind::Champion { .. } => {
            let on_show = world.get_resource::<ChampionOnShow>();
            let at_home = on_show.filter(|on_show| {
                replay.world().world_changes_from(on_show.champion.settings()).is_empty()
            });
            let detail = match at_home {
                Some(ChampionOnShow { champion, replayed, .. }) => replayed.map(|score| {
                    (
                        if score == champion.fitness() { MUTED } else { RED },
                        champion.confirmation(score),
                    )
                }),
                None => Some((MUTED, "This is not the world that it was bred in.".to_owned())),
            };
            (format!("The champion in {place}"), detail)
        }
    };
    ui.add(egui::Label::new(RichText::new(title).size(15.0)).truncate());
    if let Some((colour, detail)) = detail {
        ui.end_row();
        ui.colored_label(colour, detail);
    }
}
