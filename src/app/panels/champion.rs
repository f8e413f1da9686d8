//! A champion's card: who it is, how it does, and what can be done with it.

use bevy::prelude::Commands;
use egui::{RichText, Ui};

use crate::app::autosave::KeptChampions;
use crate::app::champion::{BreedFromChampion, Carded, ChampionOnShow, Examine};
use crate::app::files::AskFor;
use crate::app::race::StartRace;
use crate::code::Language;
use crate::settings::{Choice, Settings};
use crate::sim::{Baseline, Champion, Label};
use crate::trials::Report;
use crate::ui::palette::GOLD;
use crate::ui::widgets::{as_read, card, note, spelled_out};
use crate::words::{count, percent};

pub struct Card<'a> {
    champion: &'a Champion,
    label: &'a Label,
    world: &'a Settings,
    /// Its achievement and report card in `world`, once they are known.
    result: Option<(&'a str, Option<&'a Report>)>,
    baselines: &'a [Baseline],
    /// Whether it has the window to itself.
    is_on_show: bool,
    may_race: bool,
}

impl<'a> Card<'a> {
    pub fn of_run(carded: &'a Carded, kept: &'a KeptChampions) -> Self {
        let Carded { champion, baselines, achievement, fingerprint } = carded;
        let label = kept.label_of(*fingerprint).unwrap_or(&champion.label);
        let result = Some((&**achievement, champion.report.as_ref()));
        Self {
            champion,
            label,
            world: champion.settings(),
            result,
            baselines,
            is_on_show: false,
            may_race: false,
        }
    }

    pub fn on_show(on_show: &'a ChampionOnShow, may_race: bool) -> Self {
        let ChampionOnShow { champion, assessment, .. } = on_show;
        let result = assessment.as_ref().map(|known| (&*known.achievement, known.report.as_ref()));
        Self {
            champion,
            label: &champion.label,
            world: on_show.world(),
            result,
            baselines: assessment.as_ref().map_or(&[], |known| &known.baselines),
            is_on_show: true,
            may_race,
        }
    }

    pub fn show(&self, ui: &mut Ui, commands: &mut Commands) {
        // On show, its report grows and shrinks with every slider, and must not move the buttons.
        if self.is_on_show {
            ui.horizontal_wrapped(|ui| self.offer(ui, commands));
        }
        card(ui, |ui| {
            self.describe(ui);
            self.compare(ui, commands);
            if !self.is_on_show {
                ui.horizontal_wrapped(|ui| self.offer(ui, commands));
            }
            let report = self.result.as_ref().and_then(|(_, report)| *report);
            if report.is_some_and(|report| !report.failed_courses.is_empty())
                && ui
                    .button("Watch it fail")
                    .on_hover_text("Watch an unseen course that it does not finish")
                    .clicked()
            {
                commands.trigger(Examine { failure: true });
            }
        });
    }

    fn describe(&self, ui: &mut Ui) {
        let Self { champion, label, .. } = self;
        if !label.name().is_empty() {
            ui.label(RichText::new(as_read(label.name())).heading().color(GOLD));
        }
        if !label.author().is_empty() {
            ui.label(format!("by {}", as_read(label.author())));
        }
        let origin = format!(
            "From generation {} of seed {}",
            count(champion.record.generation),
            champion.spec.seed
        );
        note(
            ui,
            if self.is_on_show {
                format!("{origin}, in {}", champion.settings().world_name())
            } else {
                origin
            },
        );
        let Some((achievement, report)) = &self.result else {
            ui.spinner();
            return;
        };
        // The run's own champion has its leading figure at the head of the panel.
        if self.is_on_show {
            let mean = report.and_then(|report| report.means.first());
            let mean = mean.map(|(unit, mean)| format!("{mean:.1} {unit} on average"));
            ui.colored_label(
                GOLD,
                mean.unwrap_or_else(|| spelled_out(achievement) + &self.world.place()),
            );
        }
        if let Some(report) = report {
            let course = champion.environment.course();
            let lines = report.lines(self.world, course);
            let (low, high) = report.interval();
            ui.label(format!("{}.", report.finishes(self.world, course)))
                .on_hover_text(lines.join("\n"));
            if report.finished > 0 {
                note(
                    ui,
                    format!("Likely {} to {} of all (95% interval).", percent(low), percent(high)),
                );
            }
            if self.is_on_show {
                for line in lines.iter().skip(2) {
                    note(ui, line);
                }
            }
        }
    }

    fn compare(&self, ui: &mut Ui, commands: &mut Commands) {
        if self.baselines.is_empty() {
            return;
        }
        ui.spacing_mut().item_spacing.y = 2.0;
        for baseline in self.baselines.iter() {
            note(ui, baseline.line());
        }
        ui.spacing_mut().item_spacing.y = 5.0;
        ui.add_space(3.0);
        if ui
            .button("Race these methods")
            .on_hover_text("People thought of them; the champion evolved")
            .clicked()
        {
            commands.trigger(StartRace::Baselines);
        }
    }

    fn offer(&self, ui: &mut Ui, commands: &mut Commands) {
        let mut is_chosen = |text: &str, hint: &str| ui.button(text).on_hover_text(hint).clicked();
        if is_chosen("Save…", "Name it, and save it as a file that stands alone") {
            commands.trigger(AskFor::ChampionPath);
        }
        if is_chosen(
            "Breed from it",
            "Start a new run in this world, from it and mutated copies of it",
        ) {
            commands.trigger(BreedFromChampion);
        }
        if !self.is_on_show
            && is_chosen("Try other worlds", "See how it copes where it was not bred")
        {
            commands.trigger(Examine { failure: false });
        }
        if self.may_race && is_chosen("Race it", "Play against it in this world") {
            commands.trigger(StartRace::Champions);
        }

        if self.is_on_show && self.champion.environment.scene.brain().is_some() {
            ui.menu_button("Export as code", |ui| languages(ui, commands));
        }
    }
}

pub fn languages(ui: &mut Ui, commands: &mut Commands) {
    for &language in Language::ALL {
        if ui.button(format!("{}…", language.title())).clicked() {
            commands.trigger(AskFor::CodePath(language));
        }
    }
}
