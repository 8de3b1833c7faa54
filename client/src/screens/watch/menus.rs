//! A watcher's menu, and the card that says why a live room has nothing to show.

use bevy::prelude::*;

use super::commands::watch_again;
use super::failure::WatchFailure;
use crate::screens::ScreenSystems;
use crate::screens::menu::{Menu, PageLayout};
use crate::screens::pages::{Connect, follow_session, title_of};
use crate::screens::stack::{Screen, ScreenStack, is_showing};
use crate::session::{Room, WatchRequest, WatchSession, Watching};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, open_while_waiting.in_set(ScreenSystems::Navigate).after(follow_session));
    let menus = (
        show_menu.run_if(is_showing(Screen::Pause).and_then(super::has_round)),
        show_waiting.run_if(is_showing(Screen::Waiting).and_then(resource_exists::<WatchSession>)),
    );
    app.add_systems(Update, menus.in_set(ScreenSystems::BuildMenu));
}

fn open_while_waiting(watch: Option<Res<WatchSession>>, mut screens: ResMut<ScreenStack>) {
    if watch.is_some_and(|watch| watch.is_waiting()) {
        screens.close(Screen::Pause);
        screens.open_beneath(Screen::Waiting);
    } else {
        screens.close(Screen::Waiting);
    }
}

#[expect(clippy::too_many_arguments, reason = "the menu leads to many places")]
fn show_menu(
    watch: Res<WatchSession>,
    watching: Res<Watching>,
    room: Res<Room>,
    mut menu: ResMut<Menu>,
    mut screens: ResMut<ScreenStack>,
    mut connect: MessageWriter<Connect>,
    mut failures: MessageWriter<WatchFailure>,
    mut commands: Commands,
) {
    menu.begin(PageLayout::Narrow, if watch.is_live() { "Spectating" } else { "Replay" });
    if watch.is_live() {
        menu.text(format!("You are watching {}, and the game goes on.", title_of(&room.room)));
    }
    if let Some(notice) = watching.viewer().notice() {
        menu.note(notice);
    }
    if menu.back_button("Resume") {
        screens.back();
    }
    if menu.button("Scores") {
        screens.open(Screen::Scoreboard);
    }
    if !watch.is_live() && menu.button("Watch from the start") {
        let outcome = watch_again(&mut watching.viewer());
        failures.write_batch(outcome.err().map(|cause| WatchFailure(watch.request().failure(cause))));
        screens.back();
    }
    offer_ways_out(&watch, &mut menu, &mut screens, &mut connect, &mut commands);
}

fn show_waiting(
    watch: Res<WatchSession>,
    mut menu: ResMut<Menu>,
    mut screens: ResMut<ScreenStack>,
    mut connect: MessageWriter<Connect>,
    mut commands: Commands,
) {
    let heading = match watch.request() {
        WatchRequest::Live { room: Some(room), .. } => format!("Watching {}", title_of(room)),
        _ => "Watching".into(),
    };
    menu.begin(PageLayout::Narrow, heading);
    menu.text(watch.status().map(|status| status.to_string()).unwrap_or_default());
    menu.note("The round appears here by itself.");
    offer_ways_out(&watch, &mut menu, &mut screens, &mut connect, &mut commands);
    // The key that goes back must not end a game that others are playing.
    if menu.is_going_back() && !is_hosting(&watch) {
        commands.remove_resource::<WatchSession>();
    }
}

fn offer_ways_out(
    watch: &WatchSession,
    menu: &mut Menu,
    screens: &mut ScreenStack,
    connect: &mut MessageWriter<Connect>,
    commands: &mut Commands,
) {
    if let WatchRequest::Live { server, room } = watch.request() {
        if menu.button("Join this game") {
            connect.write(Connect::to_room(server.clone(), room.clone(), false));
        }
        if menu.button("Change room") {
            screens.open(Screen::Rooms);
        }
    }
    if menu.button("Settings") {
        screens.open(Screen::Settings);
    }
    if menu.button(if is_hosting(watch) { "End the game for all" } else { "Stop watching" }) {
        commands.remove_resource::<WatchSession>();
    }
}

/// Whether the server runs in this process, and so stops when the spectator leaves.
fn is_hosting(watch: &WatchSession) -> bool {
    watch.request().server().is_some_and(|server| server.hosted_port().is_some())
}
