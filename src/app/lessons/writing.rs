//! "Save as lesson": the present run and comparison, with a teacher's words.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::{ComboBox, Grid, Id, Modal, ScrollArea, TextEdit, Ui};

use super::OpenLesson;
use crate::app::compare::Compare;
use crate::app::files::{AskFor, Output};
use crate::app::layout::{Layout, RootUi, take_keyboard};
use crate::app::links::LinkMade;
use crate::app::loading::{Loader, triggering};
use crate::app::screens::Shown;
use crate::app::session::Session;
use crate::error::Result;
use crate::files::{Document, Version};
use crate::settings::{Changes, Settings};
use crate::sim::Run;
use crate::store::{Comparison, Lesson, Link};
use crate::study::Measure;
use crate::ui::setting_row::has_row;
use crate::ui::widgets::{note, primary_button};

#[derive(Event)]
pub struct WriteLesson;

/// It outlasts the dialog, so that the run can be adjusted without losing a word.
#[derive(Resource)]
struct Draft {
    lesson: Lesson,
    /// One to a line.
    choices: String,
    /// The run's own lesson when this was begun, or what it was last tried as.
    origin: Option<Arc<Lesson>>,
    has_unseen_courses: bool,
    is_open: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Save,
    CopyLink,
    Try,
    Close,
}

pub fn plugin(app: &mut App) {
    let is_open = |draft: Option<Res<Draft>>| draft.is_some_and(|draft| draft.is_open);
    app.add_observer(open).add_systems(
        EguiPrimaryContextPass,
        (take_keyboard(), show.in_set(Layout::Overlays)).run_if(is_open),
    );
}

/// The words come from the last draft, unless another lesson has been opened since. The rest is as it is now.
fn open(
    _: On<WriteLesson>,
    mut commands: Commands,
    shown: Single<(&Session, &Compare), With<Shown>>,
    draft: Option<Res<Draft>>,
) {
    let ((session, compare), run) = (*shown, shown.0.run());
    let (settings, own) = (run.settings(), &session.branch.lesson);
    let draft = draft.filter(|draft| own.is_none() || *own == draft.origin);
    let earlier = draft.as_ref().map(|draft| &draft.lesson).or(own.as_deref());
    let alike = earlier.filter(|earlier| earlier.settings.schema().name == settings.schema().name);
    let earlier_rival = alike
        .and_then(|earlier| earlier.settings.changed(&earlier.comparison.as_ref()?.changes).ok());
    let rival =
        compare.rival_of(settings).or(earlier_rival.as_ref().filter(|rival| *rival != settings));
    let comparison = rival.map(|rival| against(settings, rival, alike));
    let [title, text, question, answer] = earlier
        .map(|own| [&own.title, &own.text, &own.question, &own.answer].map(String::clone))
        .unwrap_or_default();
    let mut sliders = alike.map(|alike| alike.sliders.clone()).unwrap_or_default();
    let before = alike
        .map(|alike| usual_sliders(&alike.settings, alike.comparison.as_ref()))
        .unwrap_or_default();
    let is_new = |key: &String| !before.contains(key) && !sliders.contains(key);
    let added: Vec<_> =
        usual_sliders(settings, comparison.as_ref()).into_iter().filter(is_new).collect();
    sliders.extend(added);
    let version = Version::default();
    let seed = run.seed();
    let settings = settings.clone();
    commands.insert_resource(Draft {
        choices: draft.as_ref().map_or_else(
            || earlier.map(|own| own.choices.join("\n")).unwrap_or_default(),
            |draft| draft.choices.clone(),
        ),
        lesson: Lesson {
            version,
            title,
            text,
            question,
            choices: Vec::new(),
            answer,
            seed,
            sliders,
            comparison,
            settings,
        },
        origin: own.clone(),
        has_unseen_courses: run.scene().trials().is_some(),
        is_open: true,
    });
}

/// The arms are named by how they differ, unless an `earlier` lesson has named the very same.
fn against(settings: &Settings, rival: &Settings, earlier: Option<&Lesson>) -> Comparison {
    let changes = rival.changes_from(settings);
    let known = earlier.and_then(|earlier| Some((&earlier.settings, earlier.comparison.as_ref()?)));
    let name = |changes: &Changes, letter: &str| {
        if changes.len() <= 2 { settings.describe(changes) } else { letter.to_owned() }
    };
    match known {
        Some((first, same))
            if first == settings
                && first.changed(&same.changes).is_ok_and(|second| second == *rival) =>
        {
            same.clone()
        }
        _ => Comparison {
            a: name(&settings.changes_from(rival), "A"),
            b: name(&changes, "B"),
            changes,
            measure: known.map(|(_, other)| other.measure).unwrap_or_default(),
        },
    }
}

/// Those that have been moved, or else the main ones.
fn usual_sliders(settings: &Settings, comparison: Option<&Comparison>) -> Vec<String> {
    let mut moved = settings.changes_from(&settings.base());
    moved.extend(comparison.into_iter().flat_map(|comparison| comparison.changes.clone()));
    let rows =
        || settings.iter().map(|(setting, _)| setting).filter(|setting| has_row(setting, settings));
    let has_moved = rows().any(|setting| moved.contains_key(setting.key));
    let chosen =
        rows().filter(
            |setting| if has_moved { moved.contains_key(setting.key) } else { setting.is_main },
        );
    chosen.map(|setting| setting.key.to_owned()).collect()
}

impl Draft {
    /// As a student's app will read it.
    fn finished(&self) -> impl FnOnce() -> Result<Lesson> + use<> {
        let choices =
            self.choices.lines().map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned);
        let lesson = Lesson { choices: choices.collect(), ..self.lesson.clone() };
        move || Lesson::from_text(&lesson.to_ron()?)
    }

    fn form(&mut self, ui: &mut Ui) {
        let Lesson { title, text, question, answer, sliders, comparison, settings, .. } =
            &mut self.lesson;
        for (name, value, rows, hint) in [
            ("Title", title, 1, ""),
            ("Text", text, 3, "What to watch for"),
            ("Question", question, 1, "What students are to predict"),
            (
                "Choices",
                &mut self.choices,
                2,
                "Optional, one to a line. Students can also type their own",
            ),
            ("Answer", answer, 2, "Optional"),
        ] {
            let label = ui.label(name);
            let field =
                if rows > 1 { TextEdit::multiline(value) } else { TextEdit::singleline(value) };
            ui.add(field.desired_rows(rows).hint_text(hint).desired_width(f32::INFINITY))
                .labelled_by(label.id);
            ui.end_row();
        }
        ui.label("Sliders");
        ui.vertical(|ui| choose_sliders(ui, sliders, settings));
        ui.end_row();
        ui.label("Compare");
        let Some(Comparison { a, b, changes, measure }) = comparison else {
            note(
                ui,
                "Nothing. To let a hundred runs answer the question, pin settings in Compare and then change them.",
            );
            return;
        };
        ui.vertical(|ui| {
            ui.horizontal(|ui| {
                ui.add(TextEdit::singleline(a).char_limit(40).desired_width(170.0))
                    .on_hover_text("The present settings");
                ui.label("against");
                ui.add(TextEdit::singleline(b).char_limit(40).desired_width(170.0))
                    .on_hover_text(settings.describe(changes));
            });
            ComboBox::from_id_salt("measure")
                .width(280.0)
                .selected_text(measure.question())
                .show_ui(ui, |ui| {
                    for choice in Measure::ALL
                        .into_iter()
                        .filter(|&choice| choice != Measure::Unseen || self.has_unseen_courses)
                    {
                        ui.selectable_value(measure, choice, choice.question());
                    }
                });
        });
    }

    fn show(&mut self, ui: &mut Ui) -> Option<Action> {
        ui.set_width(540.0);
        ui.heading("Save as lesson");
        note(
            ui,
            format!(
                "Students start with {}, on seed {}.",
                self.lesson.settings.summary(),
                self.lesson.seed
            ),
        );
        let height = ui.ctx().viewport_rect().height() - 150.0;
        ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height.min(360.0))
            .show(ui, |ui| Grid::new("lesson").num_columns(2).show(ui, |ui| self.form(ui)));
        ui.add_space(6.0);
        let is_ready =
            [&self.lesson.title, &self.lesson.question].iter().all(|text| !text.trim().is_empty());
        let buttons = ui.horizontal(|ui| {
            let ready = ui.add_enabled_ui(is_ready, |ui| {
                [
                    (primary_button(ui, "Save as a file…"), Action::Save),
                    (ui.button("Copy link"), Action::CopyLink),
                    (ui.button("Try it"), Action::Try),
                ]
            });
            let close = (
                ui.button("Close").on_hover_text("The words stay until you close the app"),
                Action::Close,
            );
            if ui.button("Clear").on_hover_text("Remove all the words").clicked() {
                let Lesson { title, text, question, answer, .. } = &mut self.lesson;
                [title, text, question, answer, &mut self.choices]
                    .into_iter()
                    .for_each(String::clear);
            }
            if !is_ready {
                note(ui, "It needs a title and a question.");
            }
            ready
                .inner
                .into_iter()
                .chain([close])
                .find_map(|(button, action)| button.clicked().then_some(action))
        });
        buttons.inner
    }
}

fn choose_sliders(ui: &mut Ui, sliders: &mut Vec<String>, settings: &Settings) {
    let rows =
        || settings.iter().map(|(setting, _)| setting).filter(|setting| has_row(setting, settings));
    ui.horizontal_wrapped(|ui| {
        let chosen: Vec<_> =
            sliders.iter().filter_map(|key| settings.schema().setting(key).ok()).collect();
        for setting in chosen {
            if ui.checkbox(&mut true, setting.label).changed() {
                sliders.retain(|key| key != setting.key);
            }
        }
        ComboBox::from_id_salt("more").selected_text("Add one").show_ui(ui, |ui| {
            for setting in rows() {
                if !sliders.iter().any(|key| key == setting.key)
                    && ui.selectable_label(false, setting.label).clicked()
                {
                    sliders.push(setting.key.to_owned());
                }
            }
        });
    });
}

fn show(ui: NonSend<RootUi>, mut draft: ResMut<Draft>, mut loader: ResMut<Loader>) {
    let modal = Modal::new(Id::new("writing")).show(ui.borrow().ctx(), |ui| draft.show(ui));
    let Some(action) = modal.inner.or(modal.should_close().then_some(Action::Close)) else {
        return;
    };
    draft.is_open = false;
    let finish = draft.finished();
    match action {
        Action::Close => {}
        Action::Save => loader.load(|| {
            Ok(triggering(AskFor::PathOf(
                "lesson.ron",
                Output::Bytes(finish()?.to_bytes()?.into()),
            )))
        }),
        Action::CopyLink => loader.load(|| {
            let lesson = finish()?;
            let run = Run::new(lesson.settings.clone(), lesson.seed)?;
            Ok(triggering(LinkMade(Link { run, lesson: Some(lesson) }.write()?)))
        }),
        Action::Try => loader.load(|| {
            let lesson = Arc::new(finish()?);
            Ok(Box::new(move |world| {
                world.resource_mut::<Draft>().origin = Some(lesson.clone());
                world.trigger(OpenLesson(lesson));
            }))
        }),
    }
}
