//! All that is unsaved, apart from the app's world, so that it can be saved however the app ends.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bevy::prelude::Entity;
use web_time::{Instant, SystemTime};

use super::io_queue::IoQueue;
use super::{ListedChampion, ListedRun, champions, runs};
use crate::app::Files;
use crate::app::preferences::Preferences;
use crate::app::session::Branch;
use crate::compute::Compute;
use crate::error::{Error, InFile, Result, invalid};
use crate::files::Storage;
use crate::sim::{Champion, Label};

/// Once the window is closing, how long report cards may go on. Champions are saved either way.
const GRACE: Duration = Duration::from_millis(400);

/// What a write has done.
pub enum Written {
    /// With nothing to show for it.
    Quietly,
    Champion(Box<ListedChampion>),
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
                    save_champion(storage, path.clone(), &champion)
                },
            );
        }
    }

    pub fn keep_named(&mut self, champion: Champion) {
        self.write(
            move |compute| champion.clone().with_report(compute),
            |storage, champion| save_champion(storage, named_path(storage, &champion), &champion),
        );
    }

    pub fn rename(&mut self, kept: ListedChampion, label: Label) {
        self.write(
            |_| (),
            move |storage, ()| {
                // Its run may have put a better one in its place.
                let own = storage
                    .load(&kept.path)
                    .ok()
                    .filter(|own| champions::fingerprint(own) == kept.fingerprint);
                let Some(own) = own else {
                    return Ok(Written::Asked(Err(invalid!(
                        "That champion is no longer kept, so it was not renamed."
                    ))));
                };
                let champion =
                    Champion { label: label.clone(), made_at: Some(kept.made_at), ..own };
                save_champion(storage, named_path(storage, &champion), &champion)
            },
        );
    }

    pub fn remove(&mut self, paths: Vec<PathBuf>) {
        self.write(
            |_| (),
            move |storage, ()| {
                paths.iter().for_each(|path| storage.remove(path));
                Ok(Written::Quietly)
            },
        );
    }

    pub fn keep_unsaved(&mut self) {
        for (_, branch) in std::mem::take(&mut self.unsaved) {
            self.keep(branch);
        }
    }

    pub fn keep_preferences(&mut self) {
        if self.preferences_changed_at.take().is_some() {
            let preferences = self.preferences.clone();
            self.write(
                |_| (),
                move |storage, ()| preferences.save(storage).map(|()| Written::Quietly),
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

fn named_path(storage: &dyn Storage, champion: &Champion) -> PathBuf {
    storage
        .data_folder()
        .join(champions::FOLDER)
        .join(champions::named_file(champions::fingerprint(champion)))
}

fn save_champion(
    storage: &(dyn Storage + 'static),
    path: PathBuf,
    champion: &Champion,
) -> Result<Written> {
    storage.save(&path, champion)?;
    Ok(Written::Champion(ListedChampion::new(path, champion, SystemTime::now()).into()))
}
