//! The host's screen in play: it restarts the round, changes the game, or takes everyone back to the lobby.

use bevy::prelude::*;

use super::game_choice::choose_hosted_game;
use crate::screens::ScreenSystems;
use crate::screens::alert::Alerts;
use crate::screens::menu::{Menu, PageLayout};
use crate::screens::stack::{Screen, ScreenStack, is_showing};
use crate::session::{GameChoice, HostCommand, HostControls, Room};
use crate::settings::Progress;

pub(super) fn plugin(app: &mut App) {
    let is_hosting = resource_exists::<HostControls>;
    app.add_systems(Update, report_failure.before(ScreenSystems::Navigate).run_if(is_hosting));
    app.add_systems(
        Update,
        show.in_set(ScreenSystems::BuildMenu).run_if(is_showing(Screen::ChangeGame).and_then(is_hosting)),
    );
}

fn report_failure(mut controls: ResMut<HostControls>, mut alerts: ResMut<Alerts>) {
    if let Some(cause) = controls.failure.take() {
        alerts.raise("That did not work", cause);
    }
}

fn show(
    room: Res<Room>,
    progress: Res<Progress>,
    mut edited: Local<Option<GameChoice>>,
    mut controls: ResMut<HostControls>,
    mut menu: ResMut<Menu>,
    mut screens: ResMut<ScreenStack>,
) {
    // There is no focus yet in a screen's first frame.
    if menu.focus().is_none() {
        *edited = None;
    }
    menu.begin(PageLayout::Card, "Round and map");
    menu.note("A restart, the lobby or another game ends this round for everyone.");
    let mut command = None;
    if menu.button("Restart the round") {
        command = Some(HostCommand::Restart);
    }
    if menu.button("Take everyone to the lobby") {
        command = Some(HostCommand::ReturnToLobby);
    }
    if let Some(lobby) = &room.lobby {
        let current = GameChoice::of_lobby(lobby);
        let choice = edited.get_or_insert(current);
        choose_hosted_game(&mut menu, choice, &progress);
        let is_only_bots = choice.differs_only_in_bots(current);
        menu.side_by_side(2);
        if menu.primary(if is_only_bots { "Change the bots" } else { "Play this now" }) {
            command = Some(if is_only_bots {
                HostCommand::SetBots(choice.bots)
            } else {
                HostCommand::Play(*choice)
            });
        }
    }
    if menu.back_button("Back") {
        screens.back();
    }
    if let Some(command) = command {
        controls.send(command);
        screens.close_all();
    }
}
