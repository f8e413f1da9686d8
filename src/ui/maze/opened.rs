//! The strip that says how the maze on stage was read, and what opening it changed.

use egui::{RichText, Ui};

use super::import::Imported;
use crate::evolution::Breeding;
use crate::mazes::{Layout, Maze};
use crate::settings::{Choice, Settings, Value};
use crate::sim::{Request, Shot};
use crate::ui::palette::{GOLD, MUTED};
use crate::ui::widgets::spelled_out;

pub struct Opened {
    pub imported: Imported,
    pub maze: Maze,
    account: String,
    /// The settings of the run that made way for it.
    before: Option<Settings>,
}

pub enum Answer {
    ChangeReading,
    Dismiss,
}

impl Opened {
    pub fn new(imported: Imported, maze: Maze) -> Self {
        Self { account: imported.reading.account().replace('`', ""), imported, maze, before: None }
    }

    pub fn after(self, before: Option<Settings>) -> Self {
        Self { before, ..self }
    }

    pub fn show(
        &self,
        ui: &mut Ui,
        shot: &Shot<'_>,
        requests: &mut Vec<Request>,
    ) -> Option<Answer> {
        let (now, mut answer) = (shot.run.settings(), None);
        let small = |text: &str| RichText::new(text).size(12.5);
        ui.spacing_mut().interact_size.y = 18.0;
        ui.horizontal_wrapped(|ui| {
            ui.label(small(&self.account).color(MUTED));
            for (text, meant) in [("Change", Answer::ChangeReading), ("Hide", Answer::Dismiss)] {
                answer = ui.button(small(text)).clicked().then_some(meant).or(answer.take());
            }
        });
        let strategy =
            |settings: &Settings| spelled_out(settings.get(Breeding::KEYS.strategy).name());
        if let Some(before) = self
            .before
            .as_ref()
            .filter(|before| shot.is_own_world && strategy(before) != strategy(now))
        {
            ui.horizontal_wrapped(|ui| {
                let news = format!(
                    "The strategy is now {}, which solves any maze and has other sliders.",
                    strategy(now)
                );
                ui.label(small(&news).color(GOLD));
                if ui.button(small(&format!("Keep {}", strategy(before)))).clicked() {
                    let key = Layout::KEYS.maze;
                    let kept = before.with(key, Value::Text(now.get(key)));
                    requests.push(kept.map_or_else(
                        |error| Request::ShowError(error.to_string()),
                        Request::StartWith,
                    ));
                }
            });
        }
        answer
    }
}
