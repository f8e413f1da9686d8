//! Mends the keyboard events that bevy_egui hands to egui.

use bevy::input::keyboard::{Key, KeyboardFocusLost, KeyboardInput};
use bevy::prelude::*;
use bevy_egui::helpers::bevy_to_egui_physical_key;
use bevy_egui::input::ModifierKeysState;
use bevy_egui::{EguiInput, EguiPreUpdateSet};

pub fn plugin(app: &mut App) {
    app.add_systems(
        PreUpdate,
        (give_keys_their_own_modifiers, drop_unchanged_modifiers)
            .after(EguiPreUpdateSet::ProcessInput)
            .before(EguiPreUpdateSet::BeginPass),
    );
}

/// bevy_egui gives every key the modifiers held at the frame's end, so a quick Ctrl+S became S.
fn give_keys_their_own_modifiers(
    mut input: Single<&mut EguiInput>,
    mut keys: MessageReader<KeyboardInput>,
    mut focus_lost: MessageReader<KeyboardFocusLost>,
    mut held: Local<ModifierKeysState>,
) {
    if focus_lost.read().count() > 0 {
        *held = default();
    }
    let mut later_events = &mut input.events[..];
    for key in keys.read() {
        let is_down = key.state.is_pressed();
        match key.logical_key {
            Key::Shift => held.shift = is_down,
            Key::Control => held.ctrl = is_down,
            Key::Alt => held.alt = is_down,
            Key::Super | Key::Meta => held.win = is_down,
            _ => {}
        }
        let physical = bevy_to_egui_physical_key(&key.key_code);
        let is_its_event = |event: &egui::Event| matches!(event, egui::Event::Key { physical_key, pressed, .. } if *physical_key == physical && *pressed == is_down);
        let place = later_events.iter().position(is_its_event);
        if let Some([.., egui::Event::Key { modifiers, .. }]) =
            place.and_then(|place| later_events.split_off_mut(..=place))
        {
            *modifiers = held.to_egui_modifiers();
        }
    }
    // It also types the letter of such a shortcut, just before the key.
    for index in (1..input.events.len()).rev() {
        if let [egui::Event::Text(_), egui::Event::Key { pressed: true, modifiers, .. }] =
            input.events[index - 1..=index]
            && modifiers.command
            && !modifiers.alt
        {
            input.events.remove(index - 1);
        }
    }
}

/// bevy_egui reports the modifier keys on every frame, and any event makes egui ask for another.
fn drop_unchanged_modifiers(mut input: Single<&mut EguiInput>, mut held: Local<egui::Modifiers>) {
    input.events.retain(|event| match event {
        egui::Event::ModifiersChanged(now) => std::mem::replace(&mut *held, *now) != *now,
        _ => true,
    });
}
