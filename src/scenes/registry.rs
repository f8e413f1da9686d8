//! The scenes that this program knows, by name.

use std::collections::BTreeSet;
use std::sync::{LazyLock, PoisonError, RwLock};

use crate::error::{Result, ensure, invalid};
use crate::limits;
use crate::settings::{Preset, Schema, Setting, Settings};
use crate::sim::Scene;
use crate::words::{self, count};

pub const GENERATION_CAP: &str = "goal.generations";

pub struct Entry {
    pub schema: Schema,
    build: fn(&Settings) -> Result<Box<dyn Scene>>,
    #[cfg(feature = "gui")]
    pub view: fn() -> Box<dyn crate::app::View>,
}

static ENTRIES: LazyLock<RwLock<Vec<&'static Entry>>> =
    LazyLock::new(|| RwLock::new(super::built_in()));

impl Entry {
    pub(super) fn of<S: Scene>() -> &'static Self {
        let mut schema = S::schema();
        assert!(!schema.presets.is_empty(), "the {} scene needs a preset", schema.name);
        let cap = Setting::whole("Generation cap", 1000, 1..=1_000_000_000)
            .usually(1.0..=100_000.0)
            .logarithmic();
        schema
            .settings
            .push(cap.named(GENERATION_CAP, "The run gives up after this many generations."));
        Box::leak(Box::new(Self {
            schema,
            build: |settings| Ok(Box::new(S::build(settings)?)),
            #[cfg(feature = "gui")]
            view: S::view,
        }))
    }
}

/// Adds a scene to the window and the command line. Call it before [`main`](crate::main).
///
/// # Panics
/// If its name, or the name of one of its presets, is taken.
pub fn register<S: Scene>() {
    let entry = Entry::of::<S>();
    let is_taken = entries().iter().any(|other| other.schema.name == entry.schema.name)
        || entry.schema.presets.iter().any(|own| preset(own.name).is_ok());
    assert!(
        !is_taken,
        "the name of the {} scene, or of one of its presets, is taken",
        entry.schema.name
    );
    ENTRIES.write().unwrap_or_else(PoisonError::into_inner).push(entry);
}

pub fn entries() -> Vec<&'static Entry> {
    ENTRIES.read().unwrap_or_else(PoisonError::into_inner).clone()
}

pub fn presets() -> impl Iterator<Item = (&'static Schema, &'static Preset)> {
    entries()
        .into_iter()
        .flat_map(|entry| entry.schema.presets.iter().map(|preset| (&entry.schema, preset)))
}

pub fn preset(name: &str) -> Result<(&'static Schema, &'static Preset)> {
    presets().find(|(_, preset)| preset.name == name).ok_or_else(|| {
        let name = words::excerpt(name);
        invalid!(
            "there is no preset `{name}`; {}",
            words::suggestion(&name, presets().map(|(_, preset)| preset.name))
        )
    })
}

/// Refuses a top-level name in a settings file that is no scene's group.
pub fn check_group(name: &str) -> Result<()> {
    let settings = || entries().into_iter().flat_map(|entry| &entry.schema.settings);
    if let Some((group, _)) =
        settings().map(Setting::path).find(|&(group, own)| own == name && group != name)
    {
        return Err(invalid!("`{name}` belongs in a group, as in `{group}: ({name}: ...)`"));
    }
    let known: BTreeSet<&str> =
        settings().map(|setting| setting.path().0).chain(["preset", "version"]).collect();
    ensure!(
        known.contains(name),
        "there is no group of settings called `{name}`; {}",
        words::suggestion(name, known)
    );
    Ok(())
}

/// The scene that the settings describe, if it makes sense and is within the limits.
pub fn build(settings: &Settings) -> Result<Box<dyn Scene>> {
    let entry = entries().into_iter().find(|entry| entry.schema.name == settings.schema().name);
    let scene = (entry.expect("settings belong to a registered scene").build)(settings)?;
    check_size(settings, &*scene).map(|()| scene)
}

pub fn check_size(settings: &Settings, scene: &dyn Scene) -> Result<()> {
    let (population, genes) =
        (settings.get::<u64>("evolution.population"), scene.longest_genome() as u64);
    ensure!(
        population.saturating_mul(genes) <= limits::TOTAL_GENES as u64,
        "a population of {} with {} genes each is past the limit of {} genes in all; lower `evolution.population`",
        count(population),
        count(genes),
        count(limits::TOTAL_GENES as u64)
    );
    Ok(())
}
