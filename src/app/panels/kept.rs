//! The champions in the data folder.

use bevy::prelude::{Commands, World};
use egui::{CollapsingHeader, RichText, TextEdit, Ui};

use crate::app::autosave::{Autosave, ListedChampion};
use crate::app::champion::NameChampion;
use crate::app::files::OpenFile;
use crate::app::race::StartRace;
use crate::ui::palette::RED;
use crate::ui::widgets::{as_read, card, note, section_title};

const MOST_SHOWN: usize = 30;

pub fn show(
    ui: &mut Ui,
    scene: &str,
    is_playable: bool,
    autosave: &Autosave,
    commands: &mut Commands,
) {
    let kept: Vec<_> = autosave.champions.of(scene).collect();
    ui.add_space(4.0);
    let header = CollapsingHeader::new(section_title(&format!("Kept champions ({})", kept.len())));
    header.id_salt("kept").show_unindented(ui, |ui| {
        note(ui, "The best of every run is kept in your data folder.");
        let id = ui.id().with("search");
        let mut search: String = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_default();
        let field = ui.add(
            TextEdit::singleline(&mut search)
                .hint_text("Find by name, author, date or world")
                .desired_width(f32::INFINITY),
        );
        field.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::TextEdit, true, "Find a champion")
        });
        let words = search.to_lowercase();
        let mut found =
            kept.iter().filter(|kept| words.split_whitespace().all(|word| kept.mentions(word)));
        let shown = found
            .by_ref()
            .take(MOST_SHOWN)
            .map(|kept| ui.push_id(&kept.path, |ui| entry(ui, kept, is_playable, commands)))
            .count();
        let more = found.count();
        if more > 0 {
            note(ui, format!("Search to find {more} more."));
        } else if shown == 0 && !kept.is_empty() {
            note(ui, "None matches.");
        }
        ui.data_mut(|data| data.insert_temp(id, search));
    });
}

fn entry(ui: &mut Ui, kept: &ListedChampion, is_playable: bool, commands: &mut Commands) {
    card(ui, |ui| {
        ui.label(as_read(&kept.title)).on_hover_text(kept.path.display().to_string());
        note(ui, format!("{}\n{}, {}", kept.result, kept.world_name, kept.date));
        ui.spacing_mut().button_padding.x = 5.0;
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.horizontal_wrapped(|ui| {
            let small = |text| RichText::new(text).size(12.0);
            if ui.button(small("Watch")).clicked() {
                commands.trigger(OpenFile(kept.path.clone()));
            }
            if is_playable
                && ui
                    .button(small("Play it"))
                    .on_hover_text("Race it in the world on show")
                    .clicked()
            {
                commands.trigger(StartRace::Against(kept.path.clone()));
            }
            if ui.button(small("Rename")).clicked() {
                commands.trigger(NameChampion::Kept(kept.clone().into()));
            }
            ui.menu_button(small("Delete"), |ui| {
                if ui.button(RichText::new("Delete it for good").color(RED)).clicked() {
                    let kept = kept.clone();
                    commands.queue(move |world: &mut World| {
                        world.resource_mut::<Autosave>().delete(&kept)
                    });
                }
            });
        });
    });
}
