//! Work off the frame whose results are taken in in the order of asking, so that the last file
//! opened is the one on show.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::notices::Notices;
use crate::error::Result;
use crate::work::Work;

/// What is left to do on the frame.
pub type Loaded = Box<dyn FnOnce(&mut World) + Send>;

#[derive(Resource, Default)]
pub struct Loader(VecDeque<Option<Work<Result<Loaded>>>>);

pub fn plugin(app: &mut App) {
    app.init_resource::<Loader>().add_systems(PreUpdate, take_in);
}

impl Loader {
    pub fn load(&mut self, work: impl FnOnce() -> Result<Loaded> + Send + 'static) {
        self.0.push_back(Some(Work::once(|_| Some(work()))));
    }

    pub fn is_busy(&self) -> bool {
        !self.0.is_empty()
    }
}

pub fn triggering(event: impl for<'a> Event<Trigger<'a>: Default>) -> Loaded {
    Box::new(|world| world.trigger(event))
}

fn take_in(mut commands: Commands, mut loader: ResMut<Loader>, mut notices: ResMut<Notices>) {
    let Some(first) = loader.0.front_mut() else { return };
    let loaded = Work::poll(first).and_then(Option::transpose);
    loader.0.retain(Option::is_some);
    if let Some(loaded) = notices.unless_refused(loaded).flatten() {
        commands.queue(loaded);
    }
}
