//! The types of scene that have been registered, so that settings can be built into a scene.

use std::sync::{PoisonError, RwLock};

use super::Scene;
use crate::error::Result;
use crate::settings::{Role, Schema, Setting, Settings};

crate::settings! {
    /// Every scene gets this.
    pub struct Cap in "goal" {
        /// The run gives up after this many generations.
        generations: u64 = Setting::whole("Generation cap", 1000, 1..=1_000_000_000)
            .usually(1.0..=100_000.0).logarithmic().with_role(Role::Cap),
    }
}

pub struct SceneType {
    pub schema: Schema,
    pub(super) build: fn(&Settings) -> Result<Box<dyn Scene>>,
    #[cfg(feature = "gui")]
    pub view: fn() -> Box<dyn super::View>,
}

static REGISTERED: RwLock<Vec<&'static SceneType>> = RwLock::new(Vec::new());

pub fn add<S: Scene>() {
    let mut schema = S::schema();
    schema.settings.extend(Cap::declared());
    assert!(!schema.presets.is_empty(), "the {} scene needs a preset", schema.name);
    let clashes = |other: &Schema| {
        other.name == schema.name
            || other
                .presets
                .iter()
                .any(|preset| schema.presets.iter().any(|own| own.name == preset.name))
    };
    assert!(
        !all().iter().any(|other| clashes(&other.schema)),
        "the name of the {} scene, or of one of its presets, is taken",
        schema.name
    );
    let scene_type = SceneType {
        schema,
        build: |settings| Ok(Box::new(S::build(settings)?)),
        #[cfg(feature = "gui")]
        view: S::view,
    };
    REGISTERED.write().unwrap_or_else(PoisonError::into_inner).push(Box::leak(scene_type.into()));
}

pub fn all() -> Vec<&'static SceneType> {
    REGISTERED.read().unwrap_or_else(PoisonError::into_inner).clone()
}

pub(super) fn of(settings: &Settings) -> &'static SceneType {
    all()
        .into_iter()
        .find(|known| known.schema.name == settings.schema().name)
        .expect("settings come from a registered scene's preset")
}
