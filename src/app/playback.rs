//! How the user wants time to pass. None of this changes a result.

use bevy::prelude::*;

use super::screens::{Mode, Screen, Shown};
use super::session::Session;

pub const SPEEDS: [f32; 9] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0];

#[derive(Resource, Clone, Copy, Debug)]
pub struct Playback {
    pub is_paused: bool,
    /// An index into [`SPEEDS`].
    pub speed_index: usize,
    /// Whether a generation stays on stage once its round is over.
    pub stays: bool,
    /// A step that the stage has yet to take.
    pub step: Option<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Tick,
    /// The rest of the generation is finished unseen.
    Generation,
}

impl Default for Playback {
    fn default() -> Self {
        Self { is_paused: false, speed_index: 2, stays: false, step: None }
    }
}

impl Playback {
    pub fn speed(self) -> f32 {
        SPEEDS[self.speed_index]
    }
}

#[derive(Event, Clone, Copy, Debug)]
pub enum Control {
    TogglePause,
    Step(Step),
    ToggleTurbo,
    SetSpeed(usize),
    Faster,
    Slower,
    KeepEvolving,
}

pub fn plugin(app: &mut App) {
    app.insert_resource(Playback::default())
        .add_observer(control)
        .add_systems(OnExit(Mode::Evolving), |mut session: Single<&mut Session, With<Shown>>| {
            session.stop_turbo()
        });
}

fn control(
    event: On<Control>,
    mut playback: ResMut<Playback>,
    mut session: Single<&mut Session, With<Shown>>,
    mode: Res<State<Mode>>,
    mut screen: Screen,
) {
    let fastest = SPEEDS.len() - 1;
    match *event {
        Control::TogglePause if **mode == Mode::League => {}
        Control::TogglePause => {
            playback.is_paused = !playback.is_paused || session.is_turbo();
            session.stop_turbo();
        }
        // The run is out of sight, so a stray key must not change it.
        Control::Step(_) if matches!(**mode, Mode::Compare | Mode::League) => {}
        Control::Step(Step::Generation) | Control::ToggleTurbo if !mode.is_about_the_run() => {}
        Control::Step(Step::Tick) => {
            (playback.is_paused, playback.step) = (true, Some(Step::Tick));
            session.stop_turbo();
        }
        Control::Step(Step::Generation) if session.is_busy() => {}
        Control::Step(Step::Generation) => {
            playback.step = Some(Step::Generation);
            session.keep_evolving();
        }
        Control::ToggleTurbo if session.is_turbo() => session.stop_turbo(),
        Control::ToggleTurbo => {
            playback.is_paused = false;
            session.start_turbo();
            screen.set_mode(Mode::Evolving);
        }
        Control::SetSpeed(index) => playback.speed_index = index.min(fastest),
        Control::Faster => playback.speed_index = (playback.speed_index + 1).min(fastest),
        Control::Slower => playback.speed_index = playback.speed_index.saturating_sub(1),
        Control::KeepEvolving => {
            playback.is_paused = false;
            session.keep_evolving();
        }
    }
}
