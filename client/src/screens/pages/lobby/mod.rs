//! The lobby: who is here and ready, what is to be played, the chat, and the link that invites more.

mod backdrop;
mod pending_choice;
mod roster;

use bevy::prelude::*;
use sortie_games::ModeName;
use sortie_protocol::{MAX_CHAT_CHARS, Phase};

use self::pending_choice::PendingChoice;
use self::roster::RosterPanel;
use super::follow_session;
use super::game_choice::choose_hosted_game;
use super::invite::Inviter;
use super::modes::{capitalised, describe_mode, title_of};
use super::team_choice::offer_other_team;
use crate::screens::ScreenSystems;
use crate::screens::menu::{Menu, PageLayout};
use crate::screens::play::ChatHistory;
use crate::screens::stack::{Screen, ScreenStack, is_showing};
use crate::session::{GameChoice, HostCommand, HostControls, Room, Session};
use crate::settings::Progress;
use crate::ui::UiViewport;

const QR_CODE_PX: f32 = 170.0;
/// In a lower window than this, the chat gives up rows to a host's choices for a match.
const ROOMY_HEIGHT_PX: f32 = 680.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<PendingChoice>().add_plugins(backdrop::plugin);
    app.add_systems(Update, follow_phase.in_set(ScreenSystems::Navigate).after(follow_session));
    let is_open = is_showing(Screen::Lobby).and_then(resource_exists::<Session>);
    let page = (begin, host_items.run_if(resource_exists::<HostControls>), shared_items).chain();
    app.add_systems(Update, page.in_set(ScreenSystems::BuildMenu).run_if(is_open));
    app.add_systems(Update, send_choice.after(ScreenSystems::BuildMenu));
}

/// Keeps the lobby open, under any other screen, for as long as the room is in it.
fn follow_phase(room: Res<Room>, mut screens: ResMut<ScreenStack>) {
    if room.phase == Phase::Lobby && room.lobby.is_some() {
        screens.open_beneath(Screen::Lobby);
        screens.close(Screen::Chat);
    } else {
        screens.close(Screen::Lobby);
    }
}

fn begin(room: Res<Room>, controls: Option<Res<HostControls>>, mut menu: ResMut<Menu>) {
    menu.begin(PageLayout::Split, "Lobby");
    menu.note("Play starts when everyone is ready.");
    if let (Some(lobby), None) = (&room.lobby, controls) {
        let more = if lobby.rotates { " first" } else { "" };
        let limit = lobby.score_limit.map_or(String::new(), |limit| format!("  •  To {limit}"));
        menu.text(format!("{}  •  {}{more}{limit}", title_of(&lobby.mode), capitalised(&lobby.map)));
        if let Some(mode) = ModeName::named(&lobby.mode) {
            menu.note(describe_mode(mode));
        }
    }
}

fn host_items(
    room: Res<Room>,
    progress: Res<Progress>,
    time: Res<Time<Real>>,
    mut pending: ResMut<PendingChoice>,
    mut menu: ResMut<Menu>,
) {
    let Some(current) = room.lobby.as_ref().map(GameChoice::of_lobby) else { return };
    let mut choice = pending.shown().unwrap_or(current);
    choose_hosted_game(&mut menu, &mut choice, &progress);
    pending.edit(current, choice, time.elapsed());
}

fn send_choice(
    time: Res<Time<Real>>,
    mut pending: ResMut<PendingChoice>,
    controls: Option<ResMut<HostControls>>,
) {
    let Some(mut controls) = controls else { return *pending = PendingChoice::default() };
    if let Some(command) = pending.poll(time.elapsed(), controls.is_busy()) {
        controls.send(command);
    }
}

#[expect(clippy::too_many_arguments, reason = "the lobby shows the room, the chat and the invitation")]
fn shared_items(
    session: Res<Session>,
    room: Res<Room>,
    history: Res<ChatHistory>,
    mut draft: Local<String>,
    viewport: Res<UiViewport>,
    mut inviter: Inviter,
    mut pending: ResMut<PendingChoice>,
    mut controls: Option<ResMut<HostControls>>,
    mut menu: ResMut<Menu>,
    mut screens: ResMut<ScreenStack>,
) {
    let Some(lobby) = &room.lobby else { return };
    let is_ready = lobby.ready.contains(&room.me);
    menu.side_by_side(1 + usize::from(controls.is_some()));
    let is_toggled = if is_ready { menu.button("Not ready") } else { menu.primary("Ready") };
    if is_toggled {
        session.network.with(|client, _| client.ready_up(!is_ready));
    }
    menu.focus_by_default();
    if is_ready {
        menu.help("Waiting for the others, or for the host to start.");
    }
    if let Some(controls) = &mut controls {
        if menu.button("Start now") {
            if let Some(command) = pending.flush() {
                controls.send(command);
            }
            controls.send(HostCommand::Start);
        }
        menu.help("It waits for nobody. Friends who come later go straight in.");
    }
    offer_other_team(&mut menu, &room, &session);

    let is_crowded = controls.is_some() && lobby.score_limit.is_some() && viewport.size.y < ROOMY_HEIGHT_PX;
    let chat_rows = if is_crowded {
        2
    } else if viewport.is_compact() {
        3
    } else {
        5
    };
    menu.inset(history.panel(chat_rows));
    if menu.field("Say", &mut draft, MAX_CHAT_CHARS) && !draft.trim().is_empty() {
        session.network.with(|client, _| client.say(&std::mem::take(&mut *draft)));
    }

    menu.side_by_side(3 + usize::from(controls.is_some()));
    inviter.copy_button(&mut menu);
    if menu.button("Invite") {
        screens.open(Screen::Invite);
    }
    menu.help(if inviter.has_other_links() {
        "A larger code, and this computer's other addresses."
    } else {
        "A larger code."
    });
    if controls.is_some() {
        if menu.button("Players") {
            screens.open(Screen::Players);
        }
        menu.help("Kick or ban a player, or lift a ban.");
    }
    if menu.back_button("Menu") {
        screens.open(Screen::Pause);
    }
    if !viewport.is_compact() {
        inviter.show_link(&mut menu, QR_CODE_PX);
    }
    menu.aside(RosterPanel::new(&room, lobby));
}
