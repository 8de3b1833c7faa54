//! The screen for choosing a server: by address, from the local network, or from the recent ones.

use std::io;

use bevy::prelude::*;
use sortie_netclient::{JoinLink, LanServer};
use sortie_protocol::VERSION;
use sortie_protocol::a2s::Info;

use super::connecting::Connect;
use super::modes::{game_and_map, title_of};
use super::recent_servers::{RecentServer, RecentServers};
use super::rooms::RoomBrowser;
use crate::platform::LanBrowser;
use crate::screens::ScreenSystems;
use crate::screens::menu::{Menu, PageLayout};
use crate::screens::stack::{Screen, ScreenStack, is_showing};
use crate::session::{TargetServer, WatchRequest};
use crate::settings::Progress;

/// This fits a link with the longest host name, a room and a name.
const MAX_ADDRESS_CHARS: usize = 800;
const SERVERS_PER_PAGE: usize = 5;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        search_while_open.after(ScreenSystems::ReadInput).before(ScreenSystems::BuildMenu),
    );
    app.add_systems(
        Update,
        show.in_set(ScreenSystems::BuildMenu)
            .run_if(is_showing(Screen::Join).and_then(resource_exists::<ServerSearch>)),
    );
}

#[derive(Resource)]
struct ServerSearch {
    lan: io::Result<LanBrowser>,
    recent: RecentServers,
}

#[derive(Default)]
struct JoinForm {
    address: String,
    /// The last text that failed to parse as an address, and the error message.
    mistake: Option<(String, String)>,
    page: usize,
}

enum ListedServer<'a> {
    Local(&'a LanServer),
    Recent(&'a RecentServer),
}

/// Runs the search only while its screen is open, because it broadcasts.
fn search_while_open(
    screens: Res<ScreenStack>,
    search: Option<Res<ServerSearch>>,
    progress: Res<Progress>,
    mut commands: Commands,
) {
    match (screens.contains(Screen::Join), search) {
        (true, None) => commands.insert_resource(ServerSearch {
            lan: LanBrowser::start(),
            recent: RecentServers::ask(progress.recent_servers()),
        }),
        (false, Some(_)) => commands.remove_resource::<ServerSearch>(),
        _ => {}
    }
}

fn show(
    mut form: Local<JoinForm>,
    mut search: ResMut<ServerSearch>,
    mut menu: ResMut<Menu>,
    mut screens: ResMut<ScreenStack>,
    mut connect: MessageWriter<Connect>,
    mut commands: Commands,
) {
    let found = search.lan.as_ref().map(LanBrowser::servers).unwrap_or_default();
    menu.begin(PageLayout::Card, "Join a game");
    menu.text(match &search.lan {
        Err(cause) => format!("Cannot look for games on your network: {cause}."),
        Ok(_) if found.is_empty() => "Looking for games on your network…".into(),
        Ok(_) => "Choose a game on your network, or type an address.".into(),
    });
    menu.note(
        "Paste the host's link, or type its address, with the port if that is not the usual one: example.org:7800",
    );
    let is_entered = menu.field("Address", &mut form.address, MAX_ADDRESS_CHARS);
    // The buttons come before the list, so that they keep their place and the focus as servers come and go.
    menu.side_by_side(2);
    let mut typed = (menu.primary("See its rooms") || is_entered).then(|| form.address.clone());
    if menu.back_button("Back") {
        screens.back();
    }

    let recent = search.recent.poll().iter().map(ListedServer::Recent);
    let servers: Vec<_> = found.iter().map(ListedServer::Local).chain(recent).collect();
    let mut chosen = None;
    for server in menu.paged(&servers, SERVERS_PER_PAGE, &mut form.page) {
        match *server {
            ListedServer::Local(found) => {
                if menu.entry(&found.info.name, &summary(found)) {
                    chosen = Some(RoomBrowser::joining_busiest_room(TargetServer::new(
                        found.address.into(),
                        None,
                    )));
                }
                menu.padlock(found.info.password);
                menu.help(details(found));
            }
            ListedServer::Recent(recent) => {
                typed =
                    menu.entry(&recent.address, &recent.summary).then(|| recent.address.clone()).or(typed);
                menu.padlock(recent.has_password);
                menu.help(&recent.details);
            }
        }
    }

    match typed.map(|text| text.parse::<JoinLink>()) {
        Some(Ok(JoinLink { address, replay: Some(name), .. })) => {
            connect.write(Connect::Watch(WatchRequest::Replay {
                server: TargetServer::new(address, None),
                name,
            }));
        }
        Some(Ok(JoinLink { address, room, spectate, .. })) if room.is_some() || spectate => {
            connect.write(Connect::to_room(TargetServer::new(address, None), room, spectate));
        }
        Some(Ok(link)) => chosen = Some(RoomBrowser::new(TargetServer::new(link.address, None))),
        Some(Err(cause)) => form.mistake = Some((form.address.clone(), format!("{cause}."))),
        None => {}
    }
    if let Some(browser) = chosen {
        commands.insert_resource(browser);
        screens.open(Screen::Rooms);
    }
    if let Some((_, cause)) = form.mistake.as_ref().filter(|(text, _)| *text == form.address) {
        menu.warn(cause);
    }
}

fn summary(LanServer { info, ping, .. }: &LanServer) -> String {
    let game = game_and_map(&info.mode, &info.map);
    format!("{game}  •  {} / {}  •  {} ms", info.players, info.max_players, ping.as_millis().max(1))
}

fn details(LanServer { address, info, .. }: &LanServer) -> String {
    let Info { mode, bots, password, protocol, .. } = info;
    let facts = [
        Some(format!("{} at {address}", title_of(mode))),
        (*bots > 0).then(|| format!("{bots} {}", if *bots == 1 { "bot" } else { "bots" })),
        password.then(|| "needs a password".into()),
        (*protocol != VERSION).then(|| "another version of the game".into()),
    ];
    facts.into_iter().flatten().collect::<Vec<_>>().join("  •  ")
}
