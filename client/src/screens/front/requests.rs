//! Acts on what the page's front asks for.

use std::time::Duration;

use anyhow::anyhow;
use bevy::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use sortie_core::clean_text;
use sortie_netclient::Address;
use sortie_protocol::MAX_NAME_CHARS;

use super::Front;
use super::status::GameState;
use crate::args::Args;
use crate::platform::{PageRequest, WebPage};
use crate::screens::pages::{Connect, ConnectAttempt};
use crate::screens::stack::{Screen, ScreenStack};
use crate::session::{SessionRequest, TargetServer, WatchRequest, WatchSession};
use crate::settings::Settings;

/// The detail of a `sortie:join` event. An empty field counts as missing.
#[derive(Default, Deserialize)]
#[serde(default)]
struct JoinEvent {
    name: Option<String>,
    room: Option<String>,
    password: Option<String>,
    autopilot: bool,
    /// Whether the name goes into the settings. One that came in a link is for this time only.
    remember_name: bool,
}

/// The detail of a `sortie:watch` event. With no bytes and no `replay`, it asks for a room.
#[derive(Default, Deserialize)]
#[serde(default)]
struct WatchEvent {
    /// The name of the visitor's own file, whose bytes come with the event.
    file: String,
    replay: Option<String>,
    /// The second of the replay at which to begin.
    at: f64,
    room: Option<String>,
    password: Option<String>,
}

pub(super) fn take_request(
    page: Res<WebPage>,
    mut front: ResMut<Front>,
    mut args: ResMut<Args>,
    mut settings: ResMut<Settings>,
    mut screens: ResMut<ScreenStack>,
    mut connect: MessageWriter<Connect>,
    mut commands: Commands,
) {
    let request = match (page.take_request(), front.state) {
        (Some(PageRequest::Join(json)), GameState::Ready) => {
            front.state = GameState::Joining;
            parse(&json).map(|join| Connect::Play(to_join(join, page.server(), &mut args, &mut settings)))
        }
        (Some(PageRequest::Watch { json, bytes }), GameState::Ready) => {
            front.state = GameState::Opening;
            parse(&json).map(|watch| Connect::Watch(to_watch(watch, bytes, page.server(), &mut args)))
        }
        (Some(PageRequest::Stop), GameState::Opening | GameState::Watching) => {
            screens.close(Screen::Connecting);
            commands.remove_resource::<ConnectAttempt>();
            return commands.remove_resource::<WatchSession>();
        }
        _ => return,
    };
    front.reported = None;
    front.failure = None;
    match request {
        Ok(request) => _ = connect.write(request),
        Err(cause) => front.show_failure(&cause),
    }
}

/// Sends a spectator who wants a seat back to the front if they have no name yet, as only the front asks for one.
pub(super) fn require_name(
    args: Res<Args>,
    settings: Res<Settings>,
    mut connects: ResMut<Messages<Connect>>,
    mut commands: Commands,
) {
    let wants_seat = connects.get_cursor().read(&connects).any(|it| matches!(it, Connect::Play(_)));
    if wants_seat && args.name.is_none() && settings.name.is_empty() {
        connects.clear();
        commands.remove_resource::<WatchSession>();
    }
}

fn parse<T: DeserializeOwned>(json: &str) -> anyhow::Result<T> {
    serde_json::from_str(json).map_err(|cause| anyhow!("The page's request cannot be read: {cause}."))
}

fn to_join(join: JoinEvent, address: Address, args: &mut Args, settings: &mut Settings) -> SessionRequest {
    args.autopilot = join.autopilot;
    args.name = given(join.name.map(|name| clean_text(&name, MAX_NAME_CHARS)));
    if let Some(name) = args.name.take_if(|_| join.remember_name) {
        settings.name = name;
    }
    SessionRequest::Join { server: TargetServer::new(address, given(join.password)), room: given(join.room) }
}

fn to_watch(watch: WatchEvent, bytes: Option<Vec<u8>>, address: Address, args: &mut Args) -> WatchRequest {
    args.at = Some(Duration::try_from_secs_f64(watch.at.max(0.0)).unwrap_or(Duration::MAX));
    let server = TargetServer::new(address, given(watch.password));
    match (bytes, given(watch.replay)) {
        (Some(bytes), _) => WatchRequest::Bytes { name: watch.file, bytes: bytes.into() },
        (None, Some(name)) => WatchRequest::Replay { server, name },
        (None, None) => WatchRequest::Live { server, room: given(watch.room) },
    }
}

fn given(field: Option<String>) -> Option<String> {
    field.filter(|text| !text.is_empty())
}
