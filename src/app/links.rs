//! Links that reproduce a run. The platform copies and delivers them.

use std::sync::Arc;

use bevy::prelude::*;

use super::loading::{Loaded, Loader, triggering};
use super::notices::Notices;
use super::playback::Playback;
use super::runs::StartRun;
use super::screens::Shown;
use super::session::Session;
use crate::error::Result;
use crate::store::Link;

#[derive(Event)]
pub struct CopyLink;

/// The link to the run on show, from its `#` on.
#[derive(Event)]
pub struct LinkMade(pub String);

#[derive(Event)]
pub struct OpenLink(pub String);

#[derive(Message)]
pub struct LinkOpened;

pub fn plugin(app: &mut App) {
    app.add_message::<LinkOpened>().add_observer(make).add_observer(open);
}

fn make(_: On<CopyLink>, session: Single<&Session, With<Shown>>, mut loader: ResMut<Loader>) {
    let link =
        Link { run: session.head().clone(), lesson: session.branch.lesson.as_deref().cloned() };
    loader.load(move || link.write().map(LinkMade).map(triggering));
}

fn open(event: On<OpenLink>, mut loader: ResMut<Loader>, mut notices: ResMut<Notices>) {
    let text = event.0.clone();
    notices.clear_errors();
    loader.load(move || read(&text));
}

/// Returns what shows the link's run. That is a new one, so it replaces nothing that is kept.
pub fn read(text: &str) -> Result<Loaded> {
    let Link { run, lesson } = Link::read(text)?;
    Ok(Box::new(|world| {
        world.resource_mut::<Playback>().is_paused = false;
        world.write_message(LinkOpened);
        world.trigger(StartRun { run, lesson: lesson.map(Arc::new), is_saved: true });
    }))
}
