//! Messages at the foot of the window.

use bevy::prelude::{
    App, Event, IntoScheduleConfigs, NonSend, On, Real, Res, ResMut, Resource, Time, Update,
};
use bevy_egui::EguiPrimaryContextPass;
use egui::{Align2, Area, Frame, Id, Label, Order, Stroke, Ui, vec2};

use super::layout::{Layout, RootUi};
use crate::error::{Error, Result};
use crate::ui::palette::{GREEN, RED};
use crate::work::Work;

const SECONDS_FOR_NEWS: f32 = 4.0;
const SECONDS_FOR_AN_ERROR: f32 = 25.0;
const MOST_SHOWN: usize = 3;

#[derive(Resource, Default)]
pub struct Notices(Vec<Notice>);

#[derive(Event)]
pub struct ShowError(pub String);

pub fn plugin(app: &mut App) {
    app.init_resource::<Notices>()
        .add_observer(|error: On<ShowError>, mut notices: ResMut<Notices>| {
            notices.report(Err(Error::Invalid(error.0.clone())))
        })
        .add_systems(Update, |time: Res<Time<Real>>, mut notices: ResMut<Notices>| {
            notices.advance(time.delta_secs())
        })
        .add_systems(
            EguiPrimaryContextPass,
            (|ui: NonSend<RootUi>, mut notices: ResMut<Notices>| notices.show(&ui.borrow()))
                .in_set(Layout::Overlays),
        );
}

struct Notice {
    text: String,
    is_error: bool,
    /// Whether it still holds after the user has done something else.
    is_standing: bool,
    seconds_left: f32,
}

impl Notices {
    pub fn report(&mut self, outcome: Result<String>) {
        let notice = match outcome {
            Ok(text) => {
                Notice { text, is_error: false, is_standing: false, seconds_left: SECONDS_FOR_NEWS }
            }
            Err(error) => Notice {
                text: error.to_string(),
                is_error: true,
                is_standing: false,
                seconds_left: SECONDS_FOR_AN_ERROR,
            },
        };
        self.0.retain(|earlier| earlier.text != notice.text);
        self.0.push(notice);
        self.0.drain(..self.0.len().saturating_sub(MOST_SHOWN));
    }

    /// The value, or else the error is reported.
    pub fn unless_refused<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.report(Err(error))).ok()
    }

    /// Reports a fault that no later action of the user's puts right.
    pub fn report_standing(&mut self, error: Error) {
        self.report(Err(error));
        if let Some(notice) = self.0.last_mut() {
            notice.is_standing = true;
        }
    }

    /// The latest state of some work. A fault in it is reported.
    pub fn poll<T: Send + 'static>(&mut self, work: &mut Option<Work<T>>) -> Option<T> {
        Work::poll(work).map_err(|fault| self.report_standing(fault)).ok()?
    }

    /// Takes away the refusals of earlier actions.
    pub fn clear_errors(&mut self) {
        self.0.retain(|notice| !notice.is_error || notice.is_standing);
    }

    fn advance(&mut self, seconds: f32) {
        self.0.retain_mut(|notice| {
            notice.seconds_left -= seconds;
            notice.seconds_left > 0.0
        });
    }

    #[cfg(target_arch = "wasm32")]
    pub fn latest(&self) -> Option<&str> {
        self.0.last().map(|notice| notice.text.as_str())
    }

    fn show(&mut self, ui: &Ui) {
        if self.0.is_empty() {
            return;
        }
        Area::new(Id::new("notices"))
            .order(Order::Foreground)
            .anchor(Align2::CENTER_BOTTOM, vec2(0.0, -14.0))
            .show(ui.ctx(), |ui| {
                ui.set_width(480.0);
                self.0.retain(|notice| {
                    let colour = if notice.is_error { RED } else { GREEN };
                    let frame =
                        Frame::popup(ui.style()).stroke(Stroke::new(1.5, colour)).inner_margin(10);
                    let contents = |ui: &mut Ui| {
                        ui.set_width(ui.available_width());
                        ui.add(Label::new(&notice.text).wrap().selectable(true));
                        notice.is_error && ui.button("Dismiss").clicked()
                    };
                    !frame.show(ui, contents).inner
                });
            });
    }
}
