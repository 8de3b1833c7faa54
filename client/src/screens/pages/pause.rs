//! The menu inside a game. In solo play it stops time.

use bevy::prelude::*;
use bevy::window::WindowFocused;
use sortie_games::ModeName;

use super::Connect;
use super::team_choice::offer_other_team;
use crate::args::Args;
use crate::controls::{Action, Controls};
use crate::round::{ActiveGame, SceneStatus};
use crate::screens::ScreenSystems;
use crate::screens::map_reload::MapReload;
use crate::screens::menu::{Menu, PageLayout};
use crate::screens::stack::{Screen, ScreenStack, is_showing};
use crate::session::{AnySession, HostControls, Room, Session, SessionRequest, WatchSession};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        open.in_set(ScreenSystems::Navigate).run_if(|session: AnySession| session.is_open()),
    );
    app.add_systems(
        Update,
        show.in_set(ScreenSystems::BuildMenu)
            .run_if(is_showing(Screen::Pause).and_then(resource_exists::<Session>)),
    );
    let is_played_alone = |session: Option<Res<Session>>, args: Res<Args>| {
        session.is_some_and(|it| it.solo().is_some()) && !args.autopilot && args.screenshot.is_none()
    };
    app.add_systems(Update, open_on_focus_lost.in_set(ScreenSystems::Navigate).run_if(is_played_alone));
    app.add_systems(
        Update,
        pause_solo_game.in_set(ScreenSystems::Draw).run_if(not(resource_exists::<WatchSession>)),
    );
}

fn open(controls: Res<Controls>, mut screens: ResMut<ScreenStack>) {
    if controls.was_pressed(Action::Pause) && screens.visible().is_none() {
        screens.open(Screen::Pause);
    }
}

fn open_on_focus_lost(mut changes: MessageReader<WindowFocused>, mut screens: ResMut<ScreenStack>) {
    if changes.read().last().is_some_and(|change| !change.focused) && !screens.contains(Screen::Pause) {
        screens.open(Screen::Pause);
    }
}

fn show(
    session: Res<Session>,
    room: Res<Room>,
    host_controls: Option<Res<HostControls>>,
    mut menu: ResMut<Menu>,
    mut screens: ResMut<ScreenStack>,
    mut connect: MessageWriter<Connect>,
    mut commands: Commands,
) {
    let is_solo = session.solo().is_some();
    let is_in_lobby = screens.contains(Screen::Lobby);
    let hosted_port = session.server().hosted_port();
    menu.begin(PageLayout::Narrow, if is_solo { "Paused" } else { "Menu" });
    match (is_solo, hosted_port) {
        (true, _) => {}
        _ if is_in_lobby => {}
        (false, Some(port)) => menu.text(format!("You are hosting on port {port}, and the game goes on.")),
        (false, None) => menu.text("The game goes on."),
    }
    if menu.back_button(if is_in_lobby { "Back to the lobby" } else { "Resume" }) {
        screens.back();
    }
    if !is_in_lobby && menu.button("Scores") {
        screens.open(Screen::Scoreboard);
    }
    // The menu closes, so that a solo game runs and the answer can be seen.
    if !is_in_lobby && offer_other_team(&mut menu, &room, &session) {
        screens.back();
    }
    if !is_solo && !is_in_lobby && menu.button("Chat") {
        screens.back();
        screens.open(Screen::Chat);
    }
    if !is_solo && !is_in_lobby && menu.button("Invite friends") {
        screens.open(Screen::Invite);
    }
    if host_controls.is_some() && !is_in_lobby {
        if menu.button("Players") {
            screens.open(Screen::Players);
        }
        if menu.button("Round and map") {
            screens.open(Screen::ChangeGame);
        }
    }
    if !is_solo && menu.button("Change room") {
        screens.open(Screen::Rooms);
    }
    if menu.button("Settings") {
        screens.open(Screen::Settings);
    }
    // The crypt has its own restart key, which stays on the level that the player has reached.
    let restart = session
        .solo_request()
        .filter(|it| !matches!(it, SessionRequest::Solo(solo) if solo.mode == ModeName::Crypt));
    if is_solo && restart.is_none() && menu.button("Choose a level") {
        screens.open(Screen::Levels);
    }
    let chapter = room.story_stage().map(|stage| stage.chapter);
    let label = if chapter.is_some() { "Restart the chapter" } else { "Start over" };
    if let Some(request) = restart.filter(|_| menu.button(label)) {
        let request = chapter.map_or_else(|| request.clone(), |chapter| request.at_chapter(chapter));
        connect.write(Connect::Play(request));
    }
    if menu.button(if !is_solo && hosted_port.is_some() { "End the game for all" } else { "Leave the game" })
    {
        commands.remove_resource::<Session>();
    }
}

/// Pauses a solo game's server and scene while the pause menu or an alert is open.
///
/// The server alone is also paused at a game's final results, and while a scene is being built, when the autopilot
/// would otherwise play the round unseen. It runs whatever is open until a reloaded map has appeared.
fn pause_solo_game(
    screens: Res<ScreenStack>,
    session: Option<Res<Session>>,
    game: Res<State<ActiveGame>>,
    scene: Res<SceneStatus>,
    reload: Res<MapReload>,
    mut was_server_paused: Local<bool>,
    mut time: ResMut<Time<Virtual>>,
) {
    let solo = session.filter(|session| session.solo().is_some());
    let is_paused = solo.is_some() && (screens.contains(Screen::Pause) || screens.contains(Screen::Alert));
    if is_paused != time.is_paused() {
        if is_paused {
            time.pause();
        } else {
            time.unpause();
        }
    }
    let is_building = **game != ActiveGame::NONE && !scene.is_ready();
    let is_waiting = is_paused || (solo.is_some() && (is_building || screens.contains(Screen::Ending)));
    let is_server_paused = is_waiting && !reload.is_changing_round();
    if let Some(session) = solo
        && is_server_paused != *was_server_paused
    {
        session.set_paused(is_server_paused);
    }
    *was_server_paused = is_server_paused;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leaving_the_window_opens_the_menu_and_a_flicker_of_the_focus_does_not() {
        let mut app = App::new();
        app.init_resource::<ScreenStack>()
            .add_message::<WindowFocused>()
            .add_systems(Update, open_on_focus_lost);
        let mut is_open_after = |changes: &[bool]| {
            let change = |&focused| WindowFocused { window: Entity::PLACEHOLDER, focused };
            app.world_mut().write_message_batch(changes.iter().map(change));
            app.update();
            app.world().resource::<ScreenStack>().contains(Screen::Pause)
        };
        assert!(!is_open_after(&[false, true]));
        assert!(is_open_after(&[false]) && is_open_after(&[true]));
    }
}
