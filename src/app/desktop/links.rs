//! Links to the clipboard, and whatever is on it to the app.

use bevy::prelude::*;
use bevy_egui::EguiClipboard;

use crate::app::files::{OpenText, Paste};
use crate::app::links::LinkMade;
use crate::app::notices::Notices;

/// Where links lead: the page that was published with this build, or else one served on this machine.
const PAGE: &str = match option_env!("FINCHLAB_PAGE") {
    Some(published) => published,
    None => "http://localhost:8000/",
};

pub fn plugin(app: &mut App) {
    app.add_observer(copy).add_observer(paste);
}

fn copy(link: On<LinkMade>, mut clipboard: ResMut<EguiClipboard>, mut notices: ResMut<Notices>) {
    clipboard.set_text(&format!("{PAGE}{}", link.0));
    notices.report(Ok(format!("Copied a link to this run, on the page at {PAGE}")));
}

fn paste(_: On<Paste>, mut commands: Commands, mut clipboard: ResMut<EguiClipboard>) {
    commands.trigger(OpenText(clipboard.get_text().unwrap_or_default()));
}
