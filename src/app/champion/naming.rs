//! The dialog that asks for a champion's name and author.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::{Grid, Id, Key, Modal, TextEdit, Ui};

use super::ChampionOnShow;
use crate::app::autosave::{Autosave, ListedChampion};
use crate::app::files::{Output, Pick};
use crate::app::layout::{Layout, RootUi, take_keyboard};
use crate::app::preferences::Preferences;
use crate::limits;
use crate::sim::{Champion, Label};
use crate::ui::widgets::{note, primary_button};

#[derive(Event, Clone)]
pub enum NameChampion {
    /// And then save it as a file.
    ToSave(Box<Champion>),
    Kept(Box<ListedChampion>),
}

#[derive(Resource)]
struct Naming {
    subject: NameChampion,
    /// The name and the author.
    texts: [String; 2],
    is_new: bool,
}

pub fn plugin(app: &mut App) {
    app.add_observer(open).add_systems(
        EguiPrimaryContextPass,
        (take_keyboard(), show.in_set(Layout::Overlays)).run_if(resource_exists::<Naming>),
    );
}

fn open(event: On<NameChampion>, mut commands: Commands, preferences: Res<Preferences>) {
    let label = match event.event() {
        NameChampion::ToSave(champion) => &champion.label,
        NameChampion::Kept(kept) => &kept.label,
    };
    let author = if *label == Label::default() { &preferences.author } else { label.author() };
    commands.insert_resource(Naming {
        subject: event.clone(),
        texts: [label.name(), author].map(str::to_owned),
        is_new: true,
    });
}

impl Naming {
    /// Whether it is confirmed, once the user has answered.
    fn ask(&mut self, ui: &mut Ui) -> Option<bool> {
        let (title, action) = match self.subject {
            NameChampion::ToSave(_) => ("Save the champion", "Save"),
            NameChampion::Kept(_) => ("Rename the champion", "Rename"),
        };
        ui.set_width(320.0);
        ui.heading(title);
        note(ui, "Both are shown in leagues and races.");
        let mut is_entered = false;
        Grid::new("label").num_columns(2).show(ui, |ui| {
            for (text, name) in self.texts.iter_mut().zip(["Name", "Author"]) {
                let label = ui.label(name);
                let field = TextEdit::singleline(text).char_limit(limits::NAME_CHARACTERS);
                let field = ui.add(field.desired_width(f32::INFINITY)).labelled_by(label.id);
                if !ui.is_sizing_pass() && std::mem::take(&mut self.is_new) {
                    field.request_focus();
                }
                is_entered |= field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
                ui.end_row();
            }
        });
        ui.add_space(6.0);
        let buttons = ui.horizontal(|ui| {
            (primary_button(ui, action).clicked() || is_entered, ui.button("Cancel").clicked())
        });
        let (is_confirmed, is_cancelled) = buttons.inner;
        (is_confirmed || is_cancelled).then_some(is_confirmed)
    }
}

fn show(
    mut commands: Commands,
    ui: NonSend<RootUi>,
    mut naming: ResMut<Naming>,
    mut autosave: ResMut<Autosave>,
    mut preferences: ResMut<Preferences>,
    on_show: Option<ResMut<ChampionOnShow>>,
) {
    let modal = Modal::new(Id::new("naming")).show(ui.borrow().ctx(), |ui| naming.ask(ui));
    let Some(is_confirmed) = modal.inner.or(modal.should_close().then_some(false)) else { return };
    commands.remove_resource::<Naming>();
    if !is_confirmed {
        return;
    }
    // The file dialog must not be answered by the same keys.
    ui.borrow().input_mut(|input| input.events.clear());
    let label = Label::new(&naming.texts[0], &naming.texts[1]);
    match naming.subject.clone() {
        NameChampion::Kept(kept) => autosave.rename(&kept, label),
        NameChampion::ToSave(champion) => {
            if champion.label.author() != label.author() {
                label.author().clone_into(&mut preferences.author);
            }
            if let Some(mut on_show) =
                on_show.filter(|on_show| on_show.champion.genes() == champion.genes())
            {
                on_show.champion.label = label.clone();
            }
            let (name, champion) = (file_name(&label), Champion { label, ..*champion });
            if champion.label != Label::default() {
                autosave.keep_named(champion.clone());
            }
            commands.trigger(Pick::Place(name, Output::Champion(champion.into())));
        }
    }
}

/// So that a class does not hand in thirty files of one name.
fn file_name(label: &Label) -> String {
    let is_safe = |symbol: char| symbol.is_alphanumeric() || !symbol.is_ascii();
    let text = format!("{} {}", label.name(), label.author());
    let words: Vec<_> =
        text.split(|symbol| !is_safe(symbol)).filter(|word| !word.is_empty()).collect();
    let stem: String = words.join("-").chars().take(limits::NAME_CHARACTERS).collect();
    format!("{}.ron", if stem.is_empty() { "champion" } else { &stem })
}
