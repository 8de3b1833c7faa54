//! Covers the game with a notice while the client tries to resume a lost connection.

use bevy::prelude::*;

use crate::screens::ui_root::{UiRoot, ViewModel};
use crate::screens::{ScreenLayer, ScreenSystems};
use crate::session::Session;
use crate::theme::{GOLD, LARGE, PANEL, SMALL, WHITE};
use crate::ui::{Element, whole_window};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, show.in_set(ScreenSystems::Draw));
}

#[derive(PartialEq)]
struct ReconnectingNotice;

fn show(session: Option<Res<Session>>, mut root: UiRoot<ReconnectingNotice>) {
    let is_resuming = session.is_some_and(|session| session.network.with(|client, _| client.is_resuming()));
    root.show(is_resuming.then_some(ReconnectingNotice));
}

impl ViewModel for ReconnectingNotice {
    const LAYER: ScreenLayer = ScreenLayer::Warning;

    fn render(&self) -> Element {
        Element::new((Node { row_gap: px(12), ..whole_window() }, BackgroundColor(PANEL)))
            .child(Element::label("Reconnecting…", LARGE, GOLD))
            .child(Element::label("Your seat and score are kept for a minute.", SMALL + 1.0, WHITE))
    }
}
