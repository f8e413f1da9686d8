//! The Compare view: was it luck?

mod arm_name;
mod charts;
mod panel;
mod sweep;

use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use web_time::Instant;

use self::arm_name::ArmName;
use self::sweep::Sweep;
use super::Frame;
use super::layout::Layout;
use super::notices::Notices;
use super::runs::keep_for_each_scene;
use super::screens::{Mode, Screen};
use crate::error::Result;
use crate::settings::Settings;
use crate::store::Lesson;
use crate::study::{Analysis, Arm, Measure, Study, StudyResults};
use crate::work::Work;

const RUNS: usize = 100;
const PUBLISHING_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Event)]
pub struct ToggleCompare;

pub fn plugin(app: &mut App) {
    keep_for_each_scene::<Compare>(app);
    let toggle = |_: On<ToggleCompare>, mode: Res<State<Mode>>, mut screen: Screen| match **mode {
        Mode::Evolving => screen.set_mode(Mode::Compare),
        Mode::Compare => screen.set_mode(Mode::Evolving),
        _ => {}
    };
    app.add_observer(toggle).add_systems(Update, poll.in_set(Frame::Poll)).add_systems(
        EguiPrimaryContextPass,
        panel::show.in_set(Layout::Centre).run_if(in_state(Mode::Compare)),
    );
}

/// A comparison goes on while something else is on show.
fn poll(mut comparisons: Query<&mut Compare>, mut notices: ResMut<Notices>) {
    for mut compare in &mut comparisons {
        let Compare { duel, swept, .. } = &mut *compare;
        for results in [duel, swept] {
            if let Some(analysis) = notices.poll(&mut results.work) {
                results.analysis = Some(analysis);
            }
        }
    }
}

#[derive(Component)]
pub struct Compare {
    /// With its description.
    pinned: Option<(Settings, String)>,
    names: [ArmName; 2],
    runs: usize,
    has_baseline: bool,
    runs_to_cap: bool,
    is_sweeping: bool,
    sweep: Sweep,
    /// Of A against B.
    duel: Results,
    swept: Results,
    /// The lesson whose comparison `duel` is.
    lesson: Option<Arc<Lesson>>,
}

#[derive(Default)]
struct Results {
    work: Option<Work<Analysis>>,
    analysis: Option<Analysis>,
}

impl Default for Compare {
    fn default() -> Self {
        Self {
            pinned: None,
            names: ["A", "B"].map(ArmName::new),
            runs: RUNS,
            has_baseline: false,
            runs_to_cap: false,
            is_sweeping: false,
            sweep: Sweep::default(),
            duel: default(),
            swept: default(),
            lesson: None,
        }
    }
}

impl Compare {
    #[cfg(test)]
    pub fn is_running(&self) -> bool {
        self.duel.work.is_some() || self.swept.work.is_some()
    }

    /// Whether the lesson's own comparison has run to its end.
    pub fn has_answered(&self, lesson: &Lesson) -> bool {
        self.lesson.as_deref() == Some(lesson)
            && self.duel.analysis.as_ref().is_some_and(Analysis::is_complete)
    }

    pub fn run_lesson(&mut self, lesson: &Arc<Lesson>) -> Result<()> {
        let Some(study) = lesson.study(RUNS, lesson.seed).transpose()? else { return Ok(()) };
        for (name, arm) in self.names.iter_mut().zip(&study.arms) {
            name.set(&arm.name, &arm.settings);
        }
        self.start(study);
        self.pinned = pin(&lesson.settings);
        self.lesson = Some(lesson.clone());
        self.is_sweeping = false;
        Ok(())
    }

    /// The settings that the present ones are compared with: those that are pinned, or else the last B.
    pub fn rival_of(&self, current: &Settings) -> Option<&Settings> {
        let compared =
            self.duel.analysis.iter().flat_map(|analysis| analysis.results.study.arms.get(1));
        let pinned = self.pinned.iter().map(|(pinned, _)| pinned);
        pinned.chain(compared.map(|arm| &arm.settings)).find(|other| *other != current)
    }

    fn start(&mut self, study: Study) {
        let is_sweep = study.is_sweep();
        let analysis = Some(Analysis::of(StudyResults::new(study.clone())));
        let work = Some(Work::in_slices(|slices, publisher| async move {
            let due = std::sync::Mutex::new(Instant::now());
            let publish = |results: &StudyResults| {
                let started = Instant::now();
                if let Some(mut due) = due.lock().ok().filter(|due| started >= **due) {
                    publisher.publish(Analysis::of(results.clone()));
                    *due = Instant::now() + PUBLISHING_INTERVAL.max(10 * started.elapsed());
                }
            };
            Some(Analysis::of(StudyResults::gather(study, &slices, publish).await))
        }));
        self.lesson.take_if(|_| !is_sweep);
        *if is_sweep { &mut self.swept } else { &mut self.duel } = Results { work, analysis };
    }

    fn run(&mut self, current: &Settings, seed: u64) -> Result<()> {
        // With no slider moved there would be no B, and the lesson's result would be lost.
        let is_unmoved = self.pinned.as_ref().is_some_and(|(pinned, _)| pinned == current);
        if let Some(lesson) = self.lesson.clone().filter(|_| is_unmoved && !self.is_sweeping) {
            return self.run_lesson(&lesson);
        }
        let study = if self.is_sweeping {
            self.sweep.study(current, self.runs, seed)?
        } else {
            let first = self.pinned.as_ref().map_or(current, |(pinned, _)| pinned);
            let a = Arm::new(self.names[0].claim(first), first.clone());
            let b =
                (first != current).then(|| Arm::new(self.names[1].claim(current), current.clone()));
            let baseline = self.has_baseline.then(|| a.baseline()).transpose()?;
            Study::new([Some(a), b, baseline].into_iter().flatten().collect(), self.runs, seed)?
        };
        self.start(Study { runs_to_cap: self.runs_to_cap, ..study });
        Ok(())
    }

    /// What the results on show are about.
    fn measure(&self) -> Measure {
        let comparison = self.lesson.as_ref().and_then(|lesson| lesson.comparison.as_ref());
        if self.is_sweeping {
            self.sweep.measure
        } else {
            comparison.map(|own| own.measure).unwrap_or_default()
        }
    }

    /// Those of the page on show.
    fn results(&self) -> &Results {
        if self.is_sweeping { &self.swept } else { &self.duel }
    }
}

fn pin(settings: &Settings) -> Option<(Settings, String)> {
    Some((settings.clone(), settings.summary()))
}
