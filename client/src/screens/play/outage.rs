//! Says so while the client is trying to come back to its seat.

use bevy::prelude::*;

use crate::screens::canvas::{Canvas, Drawing};
use crate::screens::{Layer, Step};
use crate::session::Session;
use crate::theme::{BODY, GOLD, LARGE, PANEL, WHITE, label};
use crate::ui::whole_window;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, show.in_set(Step::Draw));
}

#[derive(Component, PartialEq)]
struct Outage;

fn show(session: Option<Res<Session>>, mut canvas: Canvas<Outage>) {
    let is_resuming = session.is_some_and(|session| session.online.with(|client, _| client.is_resuming()));
    canvas.show(is_resuming.then_some(Outage));
}

impl Drawing for Outage {
    const LAYER: Layer = Layer::Outage;

    fn draw(&self, root: &mut EntityCommands) {
        root.insert((Node { row_gap: px(12), ..whole_window() }, BackgroundColor(PANEL))).with_children(
            |root| {
                root.spawn(label("Reconnecting…", LARGE, GOLD));
                root.spawn(label("Your seat and score are kept for a minute.", BODY, WHITE));
            },
        );
    }
}
