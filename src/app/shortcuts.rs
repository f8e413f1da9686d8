//! The keyboard, and the help that lists it.

use bevy::prelude::{
    App, AppExit, Commands, IntoScheduleConfigs, NonSend, Query, Res, ResMut, Resource, State,
    With, World,
};
use bevy_egui::EguiPrimaryContextPass;
use egui::{Event, Grid, Id, Key, KeyboardShortcut, Modal, Modifiers};

use super::IS_DESKTOP;
use super::compare::ToggleCompare;
use super::files::{AskFor, OpenText, Paste, Pick};
use super::layout::{Keyboard, Layout, RootUi};
use super::playback::{Control, Step};
use super::preferences::ToggleProjector;
use super::runs::Restart;
use super::screens::{Back, Mode, ShowScene};
use super::tour::Tour;
use super::views::{StageHeld, ToggleFollowing};
use crate::ecs::Player;
use crate::ui::widgets::{note, section};

const SCENE_KEYS: [Key; 5] = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5];

/// Keys that act again while they are held. The others toggle, or cannot be taken back.
const REPEATING_KEYS: [Key; 4] = [Key::S, Key::N, Key::ArrowUp, Key::ArrowDown];

#[derive(Resource, Default)]
pub struct Help {
    pub is_open: bool,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Help>().add_systems(
        EguiPrimaryContextPass,
        (
            press_keys.in_set(Layout::Keys).run_if(|keyboard: Res<Keyboard>| keyboard.is_free),
            show_help.in_set(Layout::Overlays).run_if(|help: Res<Help>| help.is_open),
        ),
    );
}

type Shortcut = (Modifiers, Key, &'static str, fn(&mut World));

const SHORTCUTS: [Shortcut; 16] = [
    (Modifiers::NONE, Key::Space, "Pause or play", |world| world.trigger(Control::TogglePause)),
    (Modifiers::NONE, Key::S, "Single tick", |world| world.trigger(Control::Step(Step::Tick))),
    (Modifiers::NONE, Key::N, "Next generation", |world| {
        world.trigger(Control::Step(Step::Generation))
    }),
    (Modifiers::NONE, Key::R, "Restart", |world| world.trigger(Restart::default())),
    (Modifiers::NONE, Key::T, "Turbo", |world| world.trigger(Control::ToggleTurbo)),
    (Modifiers::NONE, Key::ArrowUp, "Faster", |world| world.trigger(Control::Faster)),
    (Modifiers::NONE, Key::ArrowDown, "Slower", |world| world.trigger(Control::Slower)),
    (Modifiers::NONE, Key::L, "Follow the leader", |world| world.trigger(ToggleFollowing)),
    (Modifiers::NONE, Key::C, "Compare", |world| world.trigger(ToggleCompare)),
    (Modifiers::NONE, Key::P, "Projector mode", |world| world.trigger(ToggleProjector)),
    (Modifiers::NONE, Key::Escape, "Back, or skip", |world| world.trigger(Back)),
    (Modifiers::NONE, Key::F1, "This help", |world| world.resource_mut::<Help>().is_open ^= true),
    (Modifiers::COMMAND, Key::O, "Open a file", |world| world.trigger(Pick::File)),
    (Modifiers::COMMAND, Key::V, "Paste a maze or a link", |world| world.trigger(Paste)),
    (Modifiers::COMMAND, Key::S, "Save the champion", |world| world.trigger(AskFor::ChampionPath)),
    (Modifiers::COMMAND, Key::Q, "Quit", |world| _ = world.write_message(AppExit::Success)),
];

/// A page cannot quit.
fn shortcuts() -> impl Iterator<Item = Shortcut> {
    SHORTCUTS.into_iter().filter(|&(_, key, ..)| IS_DESKTOP || key != Key::Q)
}

fn press_keys(
    mut commands: Commands,
    ui: NonSend<RootUi>,
    mode: Res<State<Mode>>,
    players: Query<(), With<Player>>,
    tour: Option<Res<Tour>>,
    held: Res<StageHeld>,
    help: Res<Help>,
) {
    let ui = ui.borrow();
    let has_popup = egui::Popup::is_any_open(ui.ctx());
    let has_focus = ui.memory(|memory| memory.focused().is_some());
    ui.input_mut(|input| {
        for (modifiers, key, _, act) in shortcuts() {
            let is_taken = match key {
                Key::P | Key::Q => false,
                _ if tour.is_some() => true,
                // During a race these belong to the player.
                Key::Space | Key::ArrowUp | Key::ArrowDown => !players.is_empty() || has_focus,
                // What a view shows in the run's place is the view's to close.
                Key::Escape => has_popup || held.0 && !help.is_open,
                // The run is out of sight, so a stray key must not change it.
                Key::R => **mode == Mode::Compare,
                _ => false,
            };
            let repeats = modifiers.is_none() && REPEATING_KEYS.contains(&key);
            let is_fresh = |event: &Event| matches!(event, Event::Key { key: own, pressed: true, repeat: false, .. } if *own == key);
            if !is_taken && (repeats || input.events.iter().any(is_fresh)) && input.consume_key(modifiers, key) {
                commands.queue(act);
            }
        }
        for event in input.events.iter().filter(|_| tour.is_none()) {
            if let Event::Paste(text) = event {
                commands.trigger(OpenText(text.clone()));
            }
        }
        if let Some(scene) = SCENE_KEYS.iter().position(|&key| tour.is_none() && input.consume_key(Modifiers::NONE, key)) {
            commands.trigger(ShowScene(scene));
        }
    });
}

fn show_help(ui: NonSend<RootUi>, mut help: ResMut<Help>) {
    let modal = Modal::new(Id::new("help")).show(ui.borrow().ctx(), |ui| {
        ui.set_width(500.0);
        ui.heading(concat!("Finch Lab ", env!("CARGO_PKG_VERSION")));
        ui.label("Each generation is tested, and the fitter are likelier to become parents of the next. Move a slider to see what it changes.");
        section(ui, "Keys");
        let name = |modifiers, key| ui.ctx().format_shortcut(&KeyboardShortcut::new(modifiers, key));
        let mut rows: Vec<(String, &str)> = shortcuts().map(|(modifiers, key, meaning, _)| (name(modifiers, key), meaning)).collect();
        rows.insert(0, ("1 to 4".to_owned(), "Switch scene"));
        Grid::new("keys").spacing([14.0, 2.0]).show(ui, |ui| {
            let (left, right) = rows.split_at(rows.len().div_ceil(2));
            for (index, first) in left.iter().enumerate() {
                for (keys, meaning) in [first].into_iter().chain(right.get(index)) {
                    ui.colored_label(crate::ui::palette::GOLD, keys);
                    ui.label(*meaning);
                }
                ui.end_row();
            }
        });
        section(ui, "Mouse");
        note(ui, "Click an agent to inspect it. Click the plot to go back to a generation, and change a setting there to fork. Drop a file on the window to open it, or many champions to rank them.");
        ui.add_space(6.0);
        ui.button("Close").clicked()
    });
    help.is_open = !modal.inner && !modal.should_close();
}
