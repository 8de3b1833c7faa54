//! The screen that lists a server's rooms.

use bevy::prelude::*;
use sortie_core::clean_text;
use sortie_netclient::DialError;
use sortie_protocol::{MAX_NAME_CHARS, RoomInfo, ServerInfo};

use super::certificate::{CertificatePrompt, InterruptedAction};
use super::connecting::Connect;
use super::modes::{game_and_map, title_of};
use super::password::PasswordPrompt;
use crate::platform::BackgroundTask;
use crate::screens::ScreenSystems;
use crate::screens::menu::{Menu, PageLayout};
use crate::screens::stack::{Screen, ScreenStack, is_showing};
use crate::session::{AnySession, Room, TargetServer};
use crate::settings::DataDir;

const ROOMS_PER_PAGE: usize = 8;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        browse_while_open.after(ScreenSystems::ReadInput).before(ScreenSystems::BuildMenu),
    );
    let rooms = show_rooms.run_if(is_showing(Screen::Rooms).and_then(resource_exists::<RoomBrowser>));
    app.add_systems(Update, rooms.in_set(ScreenSystems::BuildMenu));
}

/// The server whose rooms are listed, and the state of the request for that list.
#[derive(Resource)]
pub(super) struct RoomBrowser {
    server: TargetServer,
    query: Option<BackgroundTask<Result<ServerInfo, DialError>>>,
    answer: Option<Result<ServerInfo, DialError>>,
    page: usize,
    /// Whether to join the busiest room, rather than wait for a choice.
    joins_busiest_room: bool,
}

impl RoomBrowser {
    pub(super) fn new(server: TargetServer) -> Self {
        Self { server, query: None, answer: None, page: 0, joins_busiest_room: false }
    }

    /// Joins the busiest room at once, so the player sees the list only if that fails.
    pub(super) fn joining_busiest_room(server: TargetServer) -> Self {
        Self { joins_busiest_room: true, ..Self::new(server) }
    }
}

/// Browses the current session's server if the screen opens during a game. Drops the browser with its screen, because
/// it may hold a password or keep a hosted server running.
fn browse_while_open(
    screens: Res<ScreenStack>,
    session: AnySession,
    browser: Option<Res<RoomBrowser>>,
    mut commands: Commands,
) {
    match (screens.contains(Screen::Rooms), browser, session.server()) {
        (true, None, Some(server)) => commands.insert_resource(RoomBrowser::new(server.clone())),
        (false, Some(_), _) => commands.remove_resource::<RoomBrowser>(),
        _ => {}
    }
}

#[expect(
    clippy::too_many_arguments,
    reason = "a choice depends on where the player is, and leads three ways"
)]
fn show_rooms(
    mut browser: ResMut<RoomBrowser>,
    data: Res<DataDir>,
    here: Res<Room>,
    session: AnySession,
    mut menu: ResMut<Menu>,
    mut screens: ResMut<ScreenStack>,
    mut connect: MessageWriter<Connect>,
    mut commands: Commands,
) {
    let RoomBrowser { server, query, answer, page, joins_busiest_room } = &mut *browser;
    if answer.is_none() {
        let dialler = server.dialler(&data);
        *answer =
            query.get_or_insert_with(|| BackgroundTask::spawn(async move || dialler.info().await)).poll();
    }
    menu.begin(PageLayout::Card, "Rooms");
    menu.text(server.address.to_string());
    match answer {
        None => menu.note("Asking the server…"),
        Some(Err(DialError::Changed(change))) => {
            let interrupted = InterruptedAction::Browsing { joins_busiest_room: *joins_busiest_room };
            screens.close(Screen::Rooms);
            CertificatePrompt { change: change.clone(), server: server.clone(), interrupted }
                .open(&mut screens, &mut commands);
        }
        Some(Err(cause)) => menu.warn(cause.to_string()),
        Some(Ok(info)) => {
            menu.note(if info.password {
                "This server has a password."
            } else {
                "Choose a room to join it, or watch it and take no seat."
            });
            let is_here =
                |room: &RoomInfo| here.round.is_some() && clean_text(&room.name, MAX_NAME_CHARS) == here.room;
            let busiest = info.busiest_room().filter(|_| std::mem::take(joins_busiest_room));
            let mut picked = busiest.map(|room| (room, false));
            for room in menu.paged(&info.rooms, ROOMS_PER_PAGE, page) {
                let is_seated = is_here(room) && session.play.is_some();
                let summary = if is_seated { "You are here".into() } else { describe(room) };
                menu.side_by_side(2);
                if menu.entry(&title_of(&room.name), &summary) {
                    picked = Some((room, false));
                }
                menu.padlock(info.password);
                if menu.side_button("Watch") {
                    picked = Some((room, true));
                }
            }
            if let Some((room, is_spectator)) = picked {
                let request = Connect::to_room(server.clone(), Some(room.name.clone()), is_spectator);
                if is_here(room) && is_spectator == session.watch.is_some() {
                    screens.close_all();
                } else if info.password && server.password.is_none() {
                    PasswordPrompt::new(request, None).open(&mut screens, &mut commands);
                } else {
                    connect.write(request);
                }
            }
        }
    }
    menu.side_by_side(2);
    if menu.button("Refresh") {
        *query = None;
        *answer = None;
    }
    if menu.back_button("Back") {
        screens.back();
    }
}

fn describe(room: &RoomInfo) -> String {
    // A room that is named after its mode has said so already.
    let game = if room.name == room.mode { title_of(&room.map) } else { game_and_map(&room.mode, &room.map) };
    format!("{game}  •  {} / {}", room.players, room.max_players)
}
