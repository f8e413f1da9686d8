//! The user's data folder: the champion of every run, each scene's latest runs, and the preferences.
//!
//! Every branch of every run has a name of its own, so two windows never write the same file.

mod champions;
mod io_queue;
mod runs;
mod writer;

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bevy::prelude::*;
use web_time::Instant;

pub use self::champions::{KeptChampions, ListedChampion, fingerprint, world_of};
pub use self::runs::ListedRun;
use self::writer::{Writer, Written};
use super::loading::{Loader, triggering};
use super::notices::Notices;
use super::preferences::Preferences;
use super::screens::Shown;
use super::session::{Branch, Session};
use super::{Files, Frame};
use crate::compute::Compute;
use crate::error::{Error, Result, invalid};
use crate::sim::{Champion, Label};
use crate::work::Work;

const SECONDS_BETWEEN_SAVES: f32 = 20.0;

/// Dragging a panel's edge changes the preferences on every frame.
const PREFERENCES_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Event)]
pub struct ContinueRun(pub ListedRun);

#[derive(Resource)]
pub struct Autosave {
    writer: SharedWriter,
    seconds_since_saving: f32,
    has_failed: bool,
    listing: Option<Work<Vec<ListedChampion>>>,
    pub champions: KeptChampions,
    /// Newest first.
    pub runs: Vec<ListedRun>,
    /// Each scene's last run from before this window, newest first, until the user has answered.
    pub offered_runs: Vec<ListedRun>,
}

/// Can save everything between frames, as when a browser's tab is hidden.
#[derive(Clone)]
pub struct SharedWriter(Arc<Mutex<Writer>>);

impl SharedWriter {
    fn lock(&self) -> MutexGuard<'_, Writer> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn flush(&self) {
        self.lock().flush();
    }
}

pub fn plugin(app: &mut App) {
    let files = app.world().resource::<Files>().clone();
    let preferences = app.world().resource::<Preferences>().clone();
    let runs = ListedRun::list(&**files);
    let mut unseen: BTreeSet<_> =
        crate::scenes::all().iter().map(|known| known.schema.name).collect();
    let autosave = Autosave {
        listing: Some(ListedChampion::list(files.clone())),
        offered_runs: runs.iter().filter(|kept| unseen.remove(&*kept.scene)).cloned().collect(),
        writer: SharedWriter(Arc::new(Mutex::new(Writer::new(files, preferences)))),
        seconds_since_saving: 0.0,
        has_failed: false,
        champions: KeptChampions::default(),
        runs,
    };
    let continue_run = |event: On<ContinueRun>, files: Res<Files>, mut loader: ResMut<Loader>| {
        let (listed, files) = (event.0.clone(), files.clone());
        loader.load(move || listed.load(&**files).map(triggering));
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
    let Autosave { writer, seconds_since_saving, .. } = &mut *autosave;
    let mut writer = writer.lock();
    for (scene, mut session, is_shown) in &mut sessions {
        let mut unsaved = writer
            .unsaved
            .extract_if(.., |(own, _)| *own == scene)
            .next()
            .map(|(_, branch)| branch);
        for mut left in session.retired.drain(..) {
            let was_unsaved = unsaved.take_if(|unsaved| unsaved.name == left.name).is_some();
            if (left.mark_kept() || was_unsaved) && runs::is_worth_keeping(&left) {
                writer.keep(left);
            }
        }
        if session.branch.mark_kept() {
            unsaved = Some(session.branch.clone());
        }
        let place = if is_shown { writer.unsaved.len() } else { 0 };
        writer.unsaved.splice(place..place, unsaved.map(|branch| (scene, branch)));
    }
    if writer.preferences != *preferences {
        writer.preferences = preferences.clone();
        writer.preferences_changed_at.get_or_insert_with(Instant::now);
    }
    if writer.preferences_changed_at.is_some_and(|moment| moment.elapsed() > PREFERENCES_INTERVAL) {
        writer.keep_preferences();
    }
    *seconds_since_saving += time.delta_secs();
    if *seconds_since_saving > SECONDS_BETWEEN_SAVES && !writer.queue.is_busy() {
        writer.keep_unsaved();
        *seconds_since_saving = 0.0;
    }
}

fn take_in_writes(
    mut autosave: ResMut<Autosave>,
    mut sessions: Query<&mut Session>,
    mut notices: ResMut<Notices>,
) {
    let Autosave { writer, listing, champions, runs, has_failed, .. } = &mut *autosave;
    if let Some(listed) = notices.poll(listing) {
        champions.found(listed);
    }
    match writer.lock().queue.poll().map(|written| written.unwrap_or_else(Written::CannotKeep)) {
        None | Some(Written::Quietly) => {}
        Some(Written::Run(listed)) => *runs = listed,
        Some(Written::Champion(kept)) => champions.written(*kept),
        Some(Written::Asked(outcome)) => notices.report(outcome),
        Some(Written::CannotKeep(error)) => {
            for mut session in
                sessions.iter_mut().filter(|session| runs::is_worth_keeping(&session.branch))
            {
                session.branch.mark_unkept();
            }
            // It is tried again and again, and once is enough to say so.
            if !std::mem::replace(has_failed, true) {
                notices.report_standing(not_kept(&error));
            }
        }
    }
}

pub fn not_kept(error: &Error) -> Error {
    invalid!(
        "Champions and runs are not being kept automatically; save them from the File menu. {error}"
    )
}

impl Autosave {
    /// Writes a file that the user asked for.
    pub fn save(
        &mut self,
        path: PathBuf,
        content: impl Fn(Compute<'_>) -> Result<Vec<u8>> + Send + 'static,
    ) {
        self.writer.lock().save(path, content);
    }

    /// What the champion is called, here or among those that are kept.
    pub fn label_of(&self, champion: &Champion) -> Label {
        self.champions.label_of(fingerprint(champion)).unwrap_or(&champion.label).clone()
    }

    pub fn keep_named(&mut self, champion: Champion) {
        self.writer.lock().keep_named(champion);
    }

    pub fn rename(&mut self, kept: &ListedChampion, label: Label) {
        self.writer.lock().rename(kept.clone(), label);
    }

    pub fn delete(&mut self, kept: &ListedChampion) {
        self.writer.lock().remove(self.champions.forget(kept.fingerprint));
    }

    pub fn champion_path(&self, branch: &Branch) -> PathBuf {
        self.writer.lock().champion_path(branch)
    }

    #[cfg(target_arch = "wasm32")]
    pub fn writer(&self) -> SharedWriter {
        self.writer.clone()
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.writer.lock().queue.is_busy()
    }

    #[cfg(test)]
    pub fn is_listing(&self) -> bool {
        self.listing.is_some()
    }
}

/// However the app ends, by a menu, a signal, the system or a fault, its resources are dropped.
impl Drop for Autosave {
    fn drop(&mut self) {
        self.listing = None;
        self.writer.flush();
        while let Some(written) = self.writer.lock().queue.take_result() {
            let error = match written.unwrap_or_else(Written::CannotKeep) {
                Written::CannotKeep(error) => not_kept(&error),
                Written::Asked(Err(error)) => error,
                _ => continue,
            };
            writeln!(std::io::stderr(), "error: {error}").ok();
        }
    }
}
