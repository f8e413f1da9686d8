//! Letters that the built-in fonts lack, such as Chinese, are fetched when they are first drawn.

use std::collections::BTreeSet;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Context, FontData, FontFamily, FontId, FullOutput, Shape};

use super::layout::{Layout, RootUi};
use crate::work::Work;

/// Notes the letters in all text on screen.
#[derive(Default)]
struct Letters {
    seen: BTreeSet<char>,
    new: Vec<char>,
}

impl egui::Plugin for Letters {
    fn debug_name(&self) -> &'static str {
        "letters"
    }

    fn output_hook(&mut self, _context: &Context, output: &mut FullOutput) {
        let texts = output.shapes.iter().filter_map(|clipped| match &clipped.shape {
            Shape::Text(text) => Some(text.galley.text()),
            _ => None,
        });
        // egui cannot say truly whether it has a symbol or an emoji.
        let is_letter = |letter: &char| !matches!(letter, '\0'..='\u{ff}' | '\u{2000}'..='\u{2bff}' | '\u{1f000}'..='\u{1faff}');
        let letters = texts.filter(|text| !text.is_ascii()).flat_map(str::chars).filter(is_letter);
        self.new.extend(letters.filter(|&letter| self.seen.insert(letter)));
    }
}

/// `find` is the platform's way to fonts that have some letters.
pub fn plugin(find: fn(Vec<char>) -> Vec<FontData>) -> impl Plugin {
    let fetch = move |ui: NonSend<RootUi>,
                      mut work: Local<Option<Work<Vec<FontData>>>>,
                      mut added: Local<usize>| {
        let context = ui.borrow().ctx().clone();
        let letters = context.plugin_or_default::<Letters>();
        if work.is_none() {
            let mut missing = std::mem::take(&mut letters.lock().new);
            missing.retain(|&letter| {
                !context.fonts_mut(|fonts| fonts.has_glyph(&FontId::default(), letter))
            });
            *work = (!missing.is_empty()).then(|| Work::once(move |_| Some(find(missing))));
        }
        for font in Work::poll(&mut work).ok().flatten().unwrap_or_default() {
            *added += 1;
            let family = InsertFontFamily {
                family: FontFamily::Proportional,
                priority: FontPriority::Lowest,
            };
            context.add_font(FontInsert::new(&format!("found {}", *added), font, vec![family]));
        }
    };
    move |app: &mut App| _ = app.add_systems(EguiPrimaryContextPass, fetch.in_set(Layout::Overlays))
}
