//! A server's rooms.

use bevy::prelude::*;
use sortie_core::clean_text;
use sortie_netclient::DialError;
use sortie_protocol::{MAX_NAME_CHARS, RoomInfo, ServerInfo};

use super::certificate::{CertificatePrompt, Interrupted};
use super::connecting::Connect;
use super::modes::capitalised;
use super::password::PasswordPrompt;
use crate::screens::Step;
use crate::screens::menu::{Frame, Menu};
use crate::screens::trail::{Screen, Trail, on};
use crate::session::{Errand, Plan, Room, Session, Venue};
use crate::settings::DataDir;

const ROOMS_PER_PAGE: usize = 6;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, follow_trail.after(Step::Listen).before(Step::Declare));
    let rooms = show_rooms.run_if(on(Screen::Rooms).and_then(resource_exists::<Browse>));
    app.add_systems(Update, rooms.in_set(Step::Declare));
}

/// The server whose rooms are being looked at.
#[derive(Resource)]
pub(super) struct Browse {
    venue: Venue,
    asking: Option<Errand<Result<ServerInfo, DialError>>>,
    answer: Option<Result<ServerInfo, DialError>>,
    page: usize,
    /// Whether to join the busiest room, rather than wait for a choice.
    is_in_a_hurry: bool,
}

impl Browse {
    pub(super) fn new(venue: Venue) -> Self {
        Self { venue, asking: None, answer: None, page: 0, is_in_a_hurry: false }
    }

    /// Its rooms are seen only if the join fails.
    pub(super) fn joining_busiest_room(venue: Venue) -> Self {
        Self { is_in_a_hurry: true, ..Self::new(venue) }
    }
}

/// In a game it is that game's server. It is forgotten with the screen, as it may hold a password, and keeps
/// a hosted server running.
fn follow_trail(
    (trail, session, browse): (Res<Trail>, Option<Res<Session>>, Option<Res<Browse>>),
    mut commands: Commands,
) {
    match (trail.has(Screen::Rooms), browse, session) {
        (true, None, Some(session)) => commands.insert_resource(Browse::new(session.venue().clone())),
        (false, Some(_), _) => commands.remove_resource::<Browse>(),
        _ => {}
    }
}

fn show_rooms(
    (mut browse, data, here): (ResMut<Browse>, Res<DataDir>, Res<Room>),
    (mut menu, mut trail): (ResMut<Menu>, ResMut<Trail>),
    mut connect: MessageWriter<Connect>,
    mut commands: Commands,
) {
    let Browse { venue, asking, answer, page, is_in_a_hurry } = &mut *browse;
    if answer.is_none() {
        let dialler = venue.dialler(&data);
        *answer = asking.get_or_insert_with(|| Errand::start(move || dialler.info())).result();
    }
    menu.begin(Frame::Card, "Rooms");
    menu.text(venue.address.to_string());
    match answer {
        None => menu.note("Asking the server…"),
        Some(Err(DialError::Changed(change))) => {
            let interrupted = Interrupted::Browsing { joins_busiest_room: *is_in_a_hurry };
            trail.close(Screen::Rooms);
            CertificatePrompt { change: change.clone(), venue: venue.clone(), interrupted }
                .open(&mut trail, &mut commands);
        }
        Some(Err(cause)) => menu.warn(cause.to_string()),
        Some(Ok(info)) => {
            menu.note(if info.password {
                "This server has a password."
            } else {
                "Choose a room to join it."
            });
            let is_here =
                |room: &RoomInfo| here.round.is_some() && clean_text(&room.name, MAX_NAME_CHARS) == here.room;
            let mut picked = info.busiest_room().filter(|_| std::mem::take(is_in_a_hurry));
            for room in menu.paged(&info.rooms, ROOMS_PER_PAGE, page) {
                let name = capitalised(&clean_text(&room.name, MAX_NAME_CHARS));
                if menu.entry(&name, &if is_here(room) { "You are here".into() } else { describe(room) }) {
                    picked = Some(room);
                }
            }
            if let Some(room) = picked {
                if is_here(room) {
                    trail.close_all();
                } else if info.password && venue.password.is_none() {
                    PasswordPrompt::new(venue.clone(), Some(room.name.clone()), None)
                        .open(&mut trail, &mut commands);
                } else {
                    connect
                        .write(Connect(Plan::Join { venue: venue.clone(), room: Some(room.name.clone()) }));
                }
            }
        }
    }
    menu.side_by_side(2);
    if menu.button("Refresh") {
        (*asking, *answer) = (None, None);
    }
    if menu.way_back("Back") {
        trail.back();
    }
}

fn describe(room: &RoomInfo) -> String {
    let [mode, map] = [&room.mode, &room.map].map(|text| clean_text(text, MAX_NAME_CHARS));
    let game = if room.mode == room.name { String::new() } else { format!("{}  •  ", capitalised(&mode)) };
    format!("{game}{}  •  {} / {}", capitalised(&map), room.players, room.max_players)
}
