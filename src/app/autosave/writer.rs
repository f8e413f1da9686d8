//! All that is unsaved, apart from the app's world, so that it can be saved however the app ends.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bevy::prelude::Entity;
use web_time::Instant;

use super::io_queue::IoQueue;
use super::{ListedChampion, ListedRun, champions, runs};
use crate::app::Files;
use crate::app::preferences::Preferences;
use crate::app::session::Branch;
use crate::compute::Compute;
use crate::error::{Error, InFile, Result, invalid};
use crate::files::Storage;

/// Once the window is closing, how long report cards may go on. Champions are saved either way.
const GRACE: Duration = Duration::from_millis(400);

/// What a write has done.
pub enum Written {
    Preferences,
    Champion(ListedChampion),
    /// With all that are now kept.
    Run(Vec<ListedRun>),
    /// A file that the user asked for.
    Asked(Result<String>),
    CannotKeep(Error),
}

pub struct Writer {
    files: Files,
    pub queue: IoQueue<Written>,
    /// Each scene's branch if it has changed, with the scene on show last so that the next window
    /// continues with it.
    pub unsaved: Vec<(Entity, Branch)>,
    pub preferences: Preferences,
    /// When the preferences first differed from those that are saved.
    pub preferences_changed_at: Option<Instant>,
    /// Since when the writes that are now queued have been waited for.
    hurried_at: Arc<OnceLock<Instant>>,
}

impl Writer {
    pub fn new(files: Files, preferences: Preferences) -> Self {
        Self {
            files,
            queue: IoQueue::new(),
            unsaved: Vec::new(),
            preferences,
            preferences_changed_at: None,
            hurried_at: Arc::default(),
        }
    }

    /// Queues a write. What it has to `prepare` is cut short if it would hold up closing.
    fn write<P>(
        &mut self,
        prepare: impl Fn(Compute<'_>) -> P + Send + 'static,
        write: impl Fn(&(dyn Storage + 'static), P) -> Result<Written> + Send + 'static,
    ) {
        let (files, hurried_at) = (self.files.clone(), self.hurried_at.clone());
        self.queue.add(move |compute| {
            let is_overdue = || hurried_at.get().is_some_and(|moment| moment.elapsed() > GRACE);
            let prepared = prepare(compute.until(&is_overdue));
            (!compute.is_cancelled())
                .then(|| write(&**files, prepared).unwrap_or_else(Written::CannotKeep))
        });
    }

    pub fn save(
        &mut self,
        path: PathBuf,
        content: impl Fn(Compute<'_>) -> Result<Vec<u8>> + Send + 'static,
    ) {
        self.write(content, move |storage, bytes| {
            let written = bytes.in_file(&path).and_then(|bytes| storage.write(&path, &bytes));
            Ok(Written::Asked(written.map(|()| format!("Saved {}", path.display()))))
        });
    }

    pub fn champion_path(&self, branch: &Branch) -> PathBuf {
        self.files
            .data_folder()
            .join(champions::FOLDER)
            .join(format!("{}.ron", branch.champion_name()))
    }

    /// Keeps a branch's run and its champion.
    pub fn keep(&mut self, branch: Branch) {
        let (run, path) = (branch.timeline.head().clone(), self.champion_path(&branch));
        self.write(|_| (), move |storage, ()| runs::keep(storage, &branch).map(Written::Run));
        if run.champion_genes().is_some() {
            self.write(
                move |compute| run.champion().map(|champion| champion.with_report(compute)),
                move |storage, champion| {
                    let champion =
                        champion.ok_or_else(|| invalid!("the champion does not fit its run"))?;
                    storage.save(&path, &champion)?;
                    Ok(Written::Champion(ListedChampion::new(path.clone(), &champion)))
                },
            );
        }
    }

    pub fn keep_unsaved(&mut self) {
        std::mem::take(&mut self.unsaved).into_iter().for_each(|(_, branch)| self.keep(branch));
    }

    pub fn keep_preferences(&mut self) {
        if self.preferences_changed_at.take().is_some() {
            let preferences = self.preferences.clone();
            self.write(
                |_| (),
                move |storage, ()| preferences.save(storage).map(|()| Written::Preferences),
            );
        }
    }

    /// Returns once everything is saved.
    pub fn flush(&mut self) {
        self.keep_unsaved();
        self.keep_preferences();
        std::mem::take(&mut self.hurried_at).get_or_init(Instant::now);
        self.queue.finish();
    }
}
