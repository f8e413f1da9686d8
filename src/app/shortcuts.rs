//! The keyboard, and the help that lists it.

use egui::{Event, Grid, Id, Key, KeyboardShortcut, Modal, Modifiers, Ui};

use super::action::Action;
use crate::ui::widgets::{note, section};

const SCENE_KEYS: [Key; 5] = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5];

/// Keys that act again while they are held. The others toggle, or cannot be taken back.
const REPEATING_KEYS: [Key; 4] = [Key::S, Key::N, Key::ArrowUp, Key::ArrowDown];

fn shortcuts() -> [(KeyboardShortcut, &'static str, Action); 15] {
    let (plain, command) = (
        |key| KeyboardShortcut::new(Modifiers::NONE, key),
        |key| KeyboardShortcut::new(Modifiers::COMMAND, key),
    );
    [
        (plain(Key::Space), "Pause or play", Action::TogglePause),
        (plain(Key::S), "Single tick", Action::Tick),
        (plain(Key::N), "Next generation", Action::NextGeneration),
        (plain(Key::R), "Restart", Action::Restart(None)),
        (plain(Key::T), "Turbo", Action::ToggleTurbo),
        (plain(Key::ArrowUp), "Faster", Action::Faster),
        (plain(Key::ArrowDown), "Slower", Action::Slower),
        (plain(Key::L), "Follow the leader", Action::ToggleFollowing),
        (plain(Key::C), "Compare", Action::ToggleCompare),
        (plain(Key::P), "Projector mode", Action::ToggleProjector),
        (plain(Key::Escape), "Back to the run, or skip", Action::Back),
        (plain(Key::F1), "This help", Action::ToggleHelp),
        (command(Key::O), "Open a file", Action::AskToOpen),
        (command(Key::S), "Save the champion", Action::AskToSaveChampion),
        (command(Key::Q), "Quit", Action::Quit),
    ]
}

/// During a race the space bar and the arrows belong to the player.
pub fn collect(ui: &Ui, is_racing: bool, actions: &mut Vec<Action>) {
    let has_popup = egui::Popup::is_any_open(ui.ctx());
    let has_focus = ui.memory(|memory| memory.focused().is_some());
    ui.input_mut(|input| {
        for (shortcut, _, action) in shortcuts() {
            let is_taken = match shortcut.logical_key {
                Key::Space | Key::ArrowUp | Key::ArrowDown => is_racing || has_focus,
                Key::Escape => has_popup,
                _ => false,
            };
            let key = shortcut.logical_key;
            let repeats = shortcut.modifiers.is_none() && REPEATING_KEYS.contains(&key);
            let is_fresh = |event: &Event| {
                matches!(event, Event::Key { key: own, pressed: true, repeat: false, .. } if *own == key)
            };
            if !is_taken && (repeats || input.events.iter().any(is_fresh)) && input.consume_shortcut(&shortcut) {
                actions.push(action);
            }
        }
        actions.extend(
            SCENE_KEYS
                .iter()
                .position(|&key| input.consume_key(Modifiers::NONE, key))
                .map(Action::ShowScene),
        );
    });
}

pub fn show_help(ui: &Ui, actions: &mut Vec<Action>) {
    let help = Modal::new(Id::new("help")).show(ui.ctx(), |ui| {
        ui.set_width(500.0);
        ui.heading(concat!("Finch Lab ", env!("CARGO_PKG_VERSION")));
        ui.label("Each generation is tested, and the fitter are likelier to become parents of the next. Move a slider to see what it changes.");
        section(ui, "Keys");
        let mut rows: Vec<(String, &str)> = shortcuts().iter().map(|(shortcut, meaning, _)| (ui.ctx().format_shortcut(shortcut), *meaning)).collect();
        rows.insert(0, ("1, 2, 3".to_owned(), "Switch scene"));
        Grid::new("keys").spacing([14.0, 2.0]).show(ui, |ui| {
            let (left, right) = rows.split_at(rows.len() / 2);
            for pair in left.iter().zip(right) {
                for (keys, meaning) in [pair.0, pair.1] {
                    ui.colored_label(crate::ui::palette::GOLD, keys);
                    ui.label(*meaning);
                }
                ui.end_row();
            }
        });
        section(ui, "Mouse");
        note(ui, "Click an agent to inspect it. Click the plot to go back to a generation, and change a setting there to fork. Drop a file on the window to open it.");
        ui.add_space(6.0);
        ui.button("Close").clicked()
    });
    if help.inner || help.should_close() {
        actions.push(Action::ToggleHelp);
    }
}
