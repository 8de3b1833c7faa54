//! The connection to a server, which may be one inside this process.

mod activity;
mod game_choice;
mod host_controls;
#[cfg_attr(not(feature = "hosting"), path = "no_hosting.rs")]
mod hosting;
mod invitation;
mod map_import;
mod request;
mod room;
mod startup;
mod target;
mod watch;
mod watching;

use std::time::Duration;

use anyhow::bail;
use bevy::ecs::system::SystemParam;
use bevy::platform::time::Instant;
use bevy::prelude::*;
use sortie_games::ModeName;
use sortie_netclient::Client;
use sortie_protocol::{JoinRequest, VERSION};
use sortie_shooter::Difficulty;

pub(crate) use self::game_choice::{
    GameChoice, map_title, maps_of, players_suited, usual_bots, usual_score_limit,
};
pub(crate) use self::host_controls::{
    BanEffect, BannedAddress, Guest, HostCommand, HostControls, list_names,
};
use self::hosting::EmbeddedServer;
pub(crate) use self::invitation::{Invitation, InviteLink};
pub(crate) use self::map_import::{Bake, MapImport, ReloadOutcome};
pub(crate) use self::request::{HostOptions, SessionRequest, SoloOptions};
pub(crate) use self::room::{CopyRoom, Room, RoomNotice};
pub(crate) use self::startup::{PendingSession, join_from_args};
pub(crate) use self::target::TargetServer;
pub(crate) use self::watch::{FetchProgress, WatchRequest, WatchSession, WatchStart};
pub(crate) use self::watching::{WatchKind, Watching};
use crate::args::Args;
use crate::platform::{self, Connection, IS_BROWSER};
use crate::settings::{DataDir, FileWarnings, Progress, Settings};

/// Whether this build contains the server, which solo play and hosting need.
pub(crate) const CAN_HOST: bool = cfg!(feature = "hosting");
const CANNOT_HOST: &str = "This build of Sortie cannot play solo or host; join a server with --connect, or use a \
                           build that has the hosting feature.";
/// The name of the room that a host opens in. The mode cannot name it, as the host changes that.
const HOSTS_ROOM: &str = "lobby";
/// How long a server that has issued a token may take to announce a round.
const FIRST_ROUND_TIMEOUT: Duration = Duration::from_secs(15);

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<MapImport>();
    app.add_plugins((
        room::plugin,
        activity::plugin,
        host_controls::plugin,
        invitation::plugin,
        startup::plugin,
        watch::plugin,
    ));
    app.add_systems(First, remember_server.run_if(resource_exists_and_changed::<Session>));
}

/// The name and colour to join with, and whether a bot plays the seat.
pub(crate) struct PlayerProfile {
    name: String,
    colour: Option<u8>,
    has_autopilot: bool,
    /// The cap on replays, if the player starts a server.
    #[cfg_attr(not(feature = "hosting"), expect(dead_code, reason = "only a server records"))]
    replay_megabytes: u32,
}

impl PlayerProfile {
    pub(crate) fn new(args: &Args, settings: &Settings) -> Self {
        let name = args.name.as_ref().unwrap_or(&settings.name).clone();
        let Settings { colour, replay_megabytes, .. } = *settings;
        Self { name, colour, has_autopilot: args.autopilot, replay_megabytes }
    }
}

/// A session of either kind that has just been opened. As a command, it becomes the current one.
pub(crate) enum OpenedSession {
    Play(Box<Session>),
    Watch(Box<WatchSession>),
}

impl Command for OpenedSession {
    type Out = ();

    fn apply(self, world: &mut World) {
        match self {
            Self::Play(session) => world.insert_resource(*session),
            Self::Watch(watch) => world.insert_resource(*watch),
        }
    }
}

/// Whichever kind of session is open, if one is.
#[derive(SystemParam)]
pub(crate) struct AnySession<'w> {
    pub(crate) play: Option<Res<'w, Session>>,
    pub(crate) watch: Option<Res<'w, WatchSession>>,
}

impl AnySession<'_> {
    pub(crate) fn is_open(&self) -> bool {
        self.play.is_some() || self.watch.is_some()
    }

    /// The server that is played on or watched.
    pub(crate) fn server(&self) -> Option<&TargetServer> {
        self.play.as_deref().map(Session::server).or_else(|| self.watch.as_ref()?.request().server())
    }
}

/// A live connection. Removing the resource disconnects, and stops the server if it is embedded.
#[derive(Resource)]
pub(crate) struct Session {
    /// The running client. Game folders reach it only through `round`.
    pub(crate) network: Connection,
    server: TargetServer,
    /// The request that opened this session, if it is a solo game.
    solo: Option<SessionRequest>,
    /// The difficulty with which the player has started the server, if they have.
    own_difficulty: Option<Difficulty>,
    /// Why the server's certificate could not be stored, if it could not.
    store_failure: Option<String>,
}

impl Session {
    /// Starts a server if the request needs one, joins, and waits until the room has announced a round. An error is
    /// one sentence for the player.
    pub(crate) async fn open(
        request: SessionRequest,
        player: PlayerProfile,
        data: &DataDir,
        import: &MapImport,
    ) -> anyhow::Result<Self> {
        let seed = getrandom::u64().map_err(anyhow::Error::msg)?;
        let solo = matches!(request, SessionRequest::Solo(_)).then(|| request.clone());
        let team = if let SessionRequest::Solo(options) = &request { options.team } else { None };
        let own_difficulty = match &request {
            SessionRequest::Solo(options) => Some(options.difficulty),
            SessionRequest::Host(options) => Some(options.difficulty),
            SessionRequest::Join { .. } => None,
        };
        let (server, room) = match request {
            SessionRequest::Join { server, room } => (server, room),
            SessionRequest::Solo(options) => {
                let server = EmbeddedServer::start_solo(options, &player, seed, data, import)?;
                (TargetServer::embedded(server, None), None)
            }
            SessionRequest::Host(options) => {
                let server = EmbeddedServer::start_hosted(&options, &player, seed, data)?;
                (TargetServer::embedded(server, options.password), None)
            }
        };

        let PlayerProfile { name, colour, has_autopilot, .. } = player;
        let password = server.password.clone();
        let request = JoinRequest { version: VERSION, name, room, password, colour, ..default() };
        let new_client = |ticket| {
            let client = Client::new(ticket, sortie_games::games(), Duration::ZERO).with_resume();
            if has_autopilot { client.with_autopilot(seed) } else { client }
        };
        let (network, store_failure) = server.dialler(data).join(&request, new_client).await?;
        await_round(&network).await?;
        if let Some(team) = team {
            network.with(|client, _| client.choose_team(team));
        }
        Ok(Self { network, server, solo, own_difficulty, store_failure })
    }

    pub(crate) fn server(&self) -> &TargetServer {
        &self.server
    }

    /// The request that joins the same room again. An embedded server ends with the session, so it has none.
    pub(crate) fn rejoin_request(&self) -> Option<SessionRequest> {
        let room = Some(self.network.with(|client, _| client.room().room.clone()));
        self.server.embedded.is_none().then(|| SessionRequest::Join { server: self.server.clone(), room })
    }

    /// The mode and difficulty, if this is a solo game.
    pub(crate) fn solo(&self) -> Option<(ModeName, Difficulty)> {
        match self.solo {
            Some(SessionRequest::Solo(SoloOptions { mode, difficulty, .. })) => Some((mode, difficulty)),
            Some(SessionRequest::Join { .. } | SessionRequest::Host(_)) | None => None,
        }
    }

    /// The difficulty, if the player has started this server and is in the room that they chose the game for.
    pub(crate) fn own_difficulty(&self, room: &Room) -> Option<Difficulty> {
        self.own_difficulty.filter(|_| self.solo.is_some() || room.room == HOSTS_ROOM)
    }

    /// The request that starts this game over, if it is a solo game.
    pub(crate) fn solo_request(&self) -> Option<&SessionRequest> {
        self.solo.as_ref()
    }

    /// Whether this is a solo game that plays a folder of maps in turn.
    pub(crate) fn plays_folder_of_maps(&self) -> bool {
        self.server.embedded.as_ref().is_some_and(|server| server.plays_folder_of_maps())
    }

    /// If a solo game's map files have changed and have been read, acts on that and says how. It does not
    /// wait.
    pub(crate) fn apply_map_reload(&self) -> Option<ReloadOutcome> {
        self.server.embedded.as_ref()?.apply_map_reload()
    }

    /// Pauses or resumes an embedded server, and the client's clock with it.
    pub(crate) fn set_paused(&self, is_paused: bool) {
        if let Some(server) = &self.server.embedded {
            server.set_paused(is_paused);
            self.network.set_paused(is_paused);
        }
    }
}

async fn await_round(network: &Connection) -> anyhow::Result<()> {
    let deadline = Instant::now() + FIRST_ROUND_TIMEOUT;
    while Instant::now() < deadline {
        match network.with(|client, _| (client.ended().cloned(), client.room().round)) {
            (Some(ended), _) => bail!(ended),
            (None, Some(_)) => return Ok(()),
            (None, None) => platform::sleep(Duration::from_millis(5)).await,
        }
    }
    bail!("The server let you in but never started a round.")
}

/// Adds a new session's server to the recent ones, and reports a certificate that could not be stored.
fn remember_server(
    session: Res<Session>,
    mut progress: ResMut<Progress>,
    mut warnings: ResMut<FileWarnings>,
) {
    warnings.0.extend(session.store_failure.clone());
    if session.server.embedded.is_none() && !IS_BROWSER {
        progress.record_server(&session.server.address);
    }
}
