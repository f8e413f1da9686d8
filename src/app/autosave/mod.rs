//! The user's data folder: the champion of every run, each scene's latest runs, and the preferences.
//!
//! Every branch of every run has a name of its own, so two windows never write the same file.

mod champions;
mod io_queue;
mod runs;

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;

pub use self::champions::{ListedChampion, world_of};
use self::io_queue::IoQueue;
pub use self::runs::ListedRun;
use super::loading::{Loader, triggering};
use super::notices::Notices;
use super::preferences::Preferences;
use super::screens::Shown;
use super::session::{Branch, Session};
use super::{Files, Frame};
use crate::compute::Compute;
use crate::error::{Error, InFile, Result, invalid};
use crate::files::Storage;
use crate::work::Work;

const SECONDS_BETWEEN_SAVES: f32 = 20.0;
/// Once the window is closing, how long report cards may go on. Champions are saved either way.
const GRACE: Duration = Duration::from_millis(400);
/// Dragging a panel's edge changes the preferences on every frame.
const PREFERENCES_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Event)]
pub struct ContinueRun(pub ListedRun);

/// What a write has done.
enum Written {
    Preferences,
    Champion(ListedChampion),
    /// With all that are now kept.
    Run(Vec<ListedRun>),
    /// A file that the user asked for.
    Asked(Result<String>),
    CannotKeep(Error),
}

/// It holds all that is unsaved itself, so that dropping it saves that, however the app ends.
#[derive(Resource)]
pub struct Autosave {
    files: Files,
    queue: IoQueue<Written>,
    /// Each scene's branch if it has changed, with the scene on show last so that the next window
    /// continues with it.
    unsaved: Vec<(Entity, Branch)>,
    seconds_since_saving: f32,
    preferences: Preferences,
    /// When the preferences first differed from those that are saved.
    preferences_changed_at: Option<Instant>,
    closed_at: Arc<OnceLock<Instant>>,
    has_failed: bool,
    listing: Option<Work<Vec<ListedChampion>>>,
    /// Newest first.
    pub champions: Vec<ListedChampion>,
    /// Newest first.
    pub runs: Vec<ListedRun>,
    /// Each scene's last run from before this window, newest first, until the user has answered.
    pub offered_runs: Vec<ListedRun>,
}

pub fn plugin(app: &mut App) {
    let (files, preferences) =
        (app.world().resource::<Files>().clone(), app.world().resource::<Preferences>().clone());
    let (runs, mut unseen): (_, BTreeSet<_>) = (
        ListedRun::list(&**files),
        crate::scenes::all().iter().map(|known| known.schema.name).collect(),
    );
    let autosave = Autosave {
        listing: Some(ListedChampion::list(files.clone())),
        offered_runs: runs.iter().filter(|kept| unseen.remove(&*kept.scene)).cloned().collect(),
        queue: IoQueue::new(),
        unsaved: Vec::new(),
        seconds_since_saving: 0.0,
        preferences_changed_at: None,
        closed_at: Arc::default(),
        has_failed: false,
        champions: Vec::new(),
        files,
        preferences,
        runs,
    };
    let continue_run = |event: On<ContinueRun>, files: Res<Files>, mut loader: ResMut<Loader>| {
        let (listed, files) = (event.0.clone(), files.clone());
        loader.load(move |_| listed.load(&**files).map(triggering));
    };
    // In `Last`, so that an edit on the frame of closing is among what is saved.
    app.insert_resource(autosave)
        .add_observer(continue_run)
        .add_systems(Update, take_in_writes.in_set(Frame::Poll))
        .add_systems(Last, note_changes);
}

fn note_changes(
    mut autosave: ResMut<Autosave>,
    mut sessions: Query<(Entity, &mut Session, Has<Shown>)>,
    preferences: Res<Preferences>,
    time: Res<Time<Real>>,
) {
    for (scene, mut session, is_shown) in &mut sessions {
        let mut unsaved = autosave
            .unsaved
            .extract_if(.., |(own, _)| *own == scene)
            .next()
            .map(|(_, branch)| branch);
        for mut left in session.retired.drain(..) {
            let was_unsaved = unsaved.take_if(|unsaved| unsaved.name == left.name).is_some();
            if (left.mark_kept() || was_unsaved) && runs::is_worth_keeping(&left) {
                autosave.keep(left);
            }
        }
        if session.branch.mark_kept() {
            unsaved = Some(session.branch.clone());
        }
        let place = if is_shown { autosave.unsaved.len() } else { 0 };
        autosave.unsaved.splice(place..place, unsaved.map(|branch| (scene, branch)));
    }
    if autosave.preferences != *preferences {
        autosave.preferences = preferences.clone();
        autosave.preferences_changed_at.get_or_insert_with(Instant::now);
    }
    if autosave.preferences_changed_at.is_some_and(|moment| moment.elapsed() > PREFERENCES_INTERVAL)
    {
        autosave.keep_preferences();
    }
    autosave.seconds_since_saving += time.delta_secs();
    if autosave.seconds_since_saving > SECONDS_BETWEEN_SAVES && !autosave.is_busy() {
        autosave.keep_unsaved();
    }
}

fn take_in_writes(
    mut autosave: ResMut<Autosave>,
    mut sessions: Query<&mut Session>,
    mut notices: ResMut<Notices>,
) {
    let Autosave { queue, listing, champions, runs, has_failed, .. } = &mut *autosave;
    match Work::poll(listing) {
        Ok(listed) => {
            let earlier: Vec<_> = listed
                .into_iter()
                .flatten()
                .filter(|kept| champions.iter().all(|other| other.path != kept.path))
                .collect();
            champions.extend(earlier);
        }
        Err(fault) => notices.report_standing(fault),
    }
    match queue.poll().map(|written| written.unwrap_or_else(Written::CannotKeep)) {
        None | Some(Written::Preferences) => {}
        Some(Written::Run(listed)) => *runs = listed,
        Some(Written::Champion(kept)) => {
            champions.retain(|other| other.path != kept.path);
            champions.insert(0, kept);
            champions.truncate(champions::MOST_LISTED);
        }
        Some(Written::Asked(outcome)) => notices.report(outcome),
        Some(Written::CannotKeep(error)) => {
            sessions
                .iter_mut()
                .filter(|session| runs::is_worth_keeping(&session.branch))
                .for_each(|mut session| session.branch.mark_unkept());
            // It is tried again and again, and once is enough to say so.
            if !std::mem::replace(has_failed, true) {
                notices.report_standing(not_kept(&error));
            }
        }
    }
}

fn not_kept(error: &Error) -> Error {
    invalid!(
        "Champions and runs are not being kept automatically; save them from the File menu. {error}"
    )
}

impl Autosave {
    /// Writes a file that the user asked for.
    pub fn save(
        &mut self,
        path: PathBuf,
        content: impl FnOnce(Compute<'_>) -> Result<Vec<u8>> + Send + 'static,
    ) {
        self.write(move |storage, compute| {
            let written =
                content(compute).in_file(&path).and_then(|bytes| storage.write(&path, &bytes));
            Ok(Written::Asked(written.map(|()| format!("Saved {}", path.display()))))
        });
    }

    pub fn champion_path(&self, branch: &Branch) -> PathBuf {
        self.files
            .data_folder()
            .join(champions::FOLDER)
            .join(format!("{}.ron", branch.champion_name()))
    }

    pub fn is_busy(&self) -> bool {
        self.queue.is_busy()
    }

    #[cfg(test)]
    pub fn is_listing(&self) -> bool {
        self.listing.is_some()
    }

    /// The work that a write is given is cancelled if it would hold up closing.
    fn write(
        &mut self,
        write: impl FnOnce(&(dyn Storage + 'static), Compute<'_>) -> Result<Written> + Send + 'static,
    ) {
        let (files, closed_at) = (self.files.clone(), self.closed_at.clone());
        self.queue.add(move || {
            let is_overdue = || closed_at.get().is_some_and(|moment| moment.elapsed() > GRACE);
            write(&**files, Compute::default().until(&is_overdue))
                .unwrap_or_else(Written::CannotKeep)
        });
    }

    /// Keeps a branch's run and its champion.
    fn keep(&mut self, branch: Branch) {
        let (run, path) = (branch.timeline.head().clone(), self.champion_path(&branch));
        self.write(move |storage, _| runs::keep(storage, &branch).map(Written::Run));
        if run.champion_genes().is_some() {
            self.write(move |storage, compute| {
                let champion = run
                    .champion()
                    .ok_or_else(|| invalid!("the champion does not fit its run"))?
                    .with_report(compute);
                storage
                    .save(&path, &champion)
                    .map(|()| Written::Champion(ListedChampion::new(path, &champion)))
            });
        }
    }

    fn keep_unsaved(&mut self) {
        std::mem::take(&mut self.unsaved).into_iter().for_each(|(_, branch)| self.keep(branch));
        self.seconds_since_saving = 0.0;
    }

    fn keep_preferences(&mut self) {
        if self.preferences_changed_at.take().is_some() {
            let preferences = self.preferences.clone();
            self.write(move |storage, _| preferences.save(storage).map(|()| Written::Preferences));
        }
    }
}

/// However the app ends, by a menu, a signal, the system or a fault, its resources are dropped.
impl Drop for Autosave {
    fn drop(&mut self) {
        self.closed_at.get_or_init(Instant::now);
        self.listing = None;
        self.keep_unsaved();
        self.keep_preferences();
        for written in self.queue.finish() {
            let error = match written.unwrap_or_else(Written::CannotKeep) {
                Written::CannotKeep(error) => not_kept(&error),
                Written::Asked(Err(error)) => error,
                _ => continue,
            };
            writeln!(std::io::stderr(), "error: {error}").ok();
        }
    }
}
