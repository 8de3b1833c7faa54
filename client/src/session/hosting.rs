//! Runs a server inside this process, for solo play and for hosting.
//!
//! No other file of the client uses the server's crate. Without the `hosting` feature, `no_hosting.rs` replaces it.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::sync::Arc;

use bevy::prelude::default;
use sortie_games::{MatchOptions, ModeName};
use sortie_netclient::{Address, Fingerprint};
use sortie_protocol::DEFAULT_NAME;
use sortie_server::{
    AddressPrefix, AdminCommand, AdminError, ArchiveSettings, BakeProgress, Ban, Config, Console, Host,
    ImportObserver, Link, Listen, MapImporter, MapReload, MapReloads, MapRequest, MapWatcher, PlayerStatus,
    Reach, RoomConfig, Server, Tunings, hosted_data_dir, printable_path,
};

use super::game_choice::USUAL_SEATS;
use super::{
    BanEffect, BannedAddress, Guest, HOSTS_ROOM, HostCommand, HostOptions, Invitation, InviteLink, MapImport,
    PlayerProfile, ReloadOutcome, SoloOptions, list_names,
};
use crate::args::MAX_SEATS;
use crate::settings::DataDir;

/// A running server. Dropping it stops it.
pub(super) struct EmbeddedServer {
    host: Host,
    /// A solo game has none.
    console: Option<ServerConsole>,
    /// Only a solo game has them.
    reloads: Option<MapReloads>,
    plays_folder_of_maps: bool,
}

/// The admin commands of a hosted server, in the terms of the host's menus.
#[derive(Clone)]
pub(crate) struct ServerConsole(Console);

impl EmbeddedServer {
    /// Starts a server with one room, on a free port of loopback, and watches the files of its maps.
    pub(super) fn start_solo(
        options: SoloOptions,
        player: &PlayerProfile,
        seed: u64,
        data: &DataDir,
        import: &MapImport,
    ) -> anyhow::Result<Self> {
        let SoloOptions { mode, map, map_scale, difficulty, bots, match_options, .. } = options;
        let plays_folder_of_maps =
            mode != ModeName::Crypt && MapRequest::unscaled(map.as_deref()).is_folder();
        let tunings = Tunings { difficulty, ..default() }.with(match_options);
        let importer = MapImporter::default().caching_in(&data.0).observed_by(Arc::new(import.clone()));
        let (room, watcher) = MapWatcher::load(importer, move |importer| {
            let map = MapRequest { name: map.as_deref(), scale: map_scale };
            let usual = RoomConfig::load(mode, map, &tunings, importer)?;
            Ok(RoomConfig { bots, max_players: bots.max(USUAL_SEATS), ..usual })
        })?;
        // A solo player keeps nobody waiting, so is never marked idle.
        let config = Config { idle_after_s: None, ..Config::new(vec![room], seed) };
        let listen =
            Listen { bind: Some(Ipv4Addr::LOCALHOST.into()), archive: archive(player, data), ..default() };
        let host = Host::start(Server::recorded(config)?, &listen)?;
        Ok(Self { host, console: None, reloads: Some(watcher.spawn()?), plays_folder_of_maps })
    }

    /// Starts a server that others can join.
    pub(super) fn start_hosted(
        options: &HostOptions,
        player: &PlayerProfile,
        seed: u64,
        data: &DataDir,
    ) -> anyhow::Result<Self> {
        let tunings = Tunings { difficulty: options.difficulty, ..default() };
        let room = move |name: &str, mode: ModeName, map: MapRequest, options: MatchOptions| {
            RoomConfig::load(mode, map, &tunings.with(options), &MapImporter::default()).map(|usual| {
                RoomConfig {
                    name: name.into(),
                    max_players: if name == HOSTS_ROOM { MAX_SEATS } else { USUAL_SEATS },
                    has_lobby: name == HOSTS_ROOM,
                    ..usual
                }
            })
        };
        let game = options.game;
        let hosts_room = room(HOSTS_ROOM, game.mode, MapRequest::unscaled(game.map), game.options())?;
        let mut rooms = vec![RoomConfig { bots: game.bots, ..hosts_room }];
        if options.has_all_rooms {
            for mode in ModeName::ALL {
                rooms.push(room(mode.as_str(), mode, default(), default())?);
            }
        }
        let host_name = if player.name.is_empty() { DEFAULT_NAME } else { &player.name };
        let config = Config {
            name: format!("{host_name}'s game"),
            password: options.password.clone(),
            host_plays: true,
            ..Config::new(rooms, seed)
        };
        let listen = Listen {
            bind: options.is_local.then_some(Ipv4Addr::LOCALHOST.into()),
            port: options.port,
            // The certificate is stored on disk, because guests remember it.
            data_dir: Some(hosted_data_dir(&data.0)),
            archive: archive(player, data),
            ..default()
        };
        let host = Host::start(Server::recorded(config)?, &listen)?;
        let console = Some(ServerConsole(host.console(Arc::new(room))));
        Ok(Self { host, console, reloads: None, plays_folder_of_maps: false })
    }

    pub(super) fn console(&self) -> Option<ServerConsole> {
        self.console.clone()
    }

    /// The server's links or, if it has no browser client, its addresses.
    pub(super) fn invitation(&self) -> Invitation {
        let lacks_browser_client = !self.host.has_browser_client();
        let describe = |Link { url, reach }| InviteLink {
            text: match url.parse::<Address>() {
                Ok(address) if lacks_browser_client => address.to_string(),
                _ => url,
            },
            audience: match reach {
                Reach::Internet => "For friends anywhere",
                Reach::LocalNetwork => "For friends on your network",
                Reach::ThisMachine => "For this computer only",
            },
        };
        Invitation { links: self.host.links().into_iter().map(describe).collect(), lacks_browser_client }
    }

    /// The address at which this process reaches the server.
    pub(super) fn local_address(&self) -> SocketAddr {
        self.host.local_address()
    }

    pub(super) fn set_paused(&self, is_paused: bool) {
        self.host.set_paused(is_paused);
    }

    pub(super) fn plays_folder_of_maps(&self) -> bool {
        self.plays_folder_of_maps
    }

    pub(super) fn apply_map_reload(&self) -> Option<ReloadOutcome> {
        Some(match self.reloads.as_ref()?.take()? {
            MapReload::Changed(room) => match self.host.replace_room(room) {
                Ok(()) => ReloadOutcome::NewRound,
                Err(cause) => ReloadOutcome::Failed(cause.to_string()),
            },
            MapReload::Unchanged => ReloadOutcome::Unchanged,
            MapReload::Failed(cause) => ReloadOutcome::Failed(cause.to_string()),
        })
    }
}

impl ImportObserver for MapImport {
    fn will_bake(&self, name: &str) -> BakeProgress {
        let mut state = self.state();
        state.baking = Some(name.into());
        state.percent = 0;
        let bake = RunningBake(self.clone());
        Box::new(move |share| bake.advance_to(share))
    }

    fn warn(&self, map: &Path, warning: &str) {
        crate::stderr::print(format!("{}: warning: {warning}", printable_path(map)));
        self.state().warnings.push(warning.into());
    }
}

/// Shows a bake in the [`MapImport`] until it is dropped.
struct RunningBake(MapImport);

impl RunningBake {
    fn advance_to(&self, share: f32) {
        let mut state = self.0.state();
        state.percent = state.percent.max((share * 100.0) as u8);
    }
}

impl Drop for RunningBake {
    fn drop(&mut self) {
        self.0.state().baking = None;
    }
}

impl ServerConsole {
    /// Runs a command, which may take seconds. Returns a sentence about a kick or a ban, and otherwise nothing.
    pub(super) fn run(&self, command: HostCommand, room: String) -> Result<String, String> {
        let room = Some(room);
        let admin_command = match command.clone() {
            HostCommand::Play(game) => AdminCommand::Mode {
                mode: game.mode,
                map: game.map.map(Into::into),
                scale: None,
                bots: Some(game.bots),
                bot_skill: Some(game.bot_skill),
                score_limit: game.options().score_limit,
                chapter: game.options().chapter,
                room,
            },
            HostCommand::SetBots(count) => AdminCommand::Bots { count, room },
            HostCommand::Start => AdminCommand::Start { room },
            HostCommand::Restart => AdminCommand::Restart { room },
            HostCommand::ReturnToLobby => AdminCommand::Lobby { room },
            HostCommand::Kick(id) => AdminCommand::Kick { player: id.to_string(), reason: None },
            HostCommand::Ban(id) => AdminCommand::Ban { target: id.to_string(), reason: None, length: None },
            HostCommand::Unban(target) => AdminCommand::Unban { target },
        };
        let answer = match self.0.run(admin_command) {
            Ok(answer) => answer,
            // Play has begun already, as it does when the last player readies up at that moment.
            Err(AdminError::Refused(_)) if command == HostCommand::Start => return Ok(String::new()),
            Err(cause) => return Err(cause.to_string()),
        };
        Ok(match command {
            HostCommand::Ban(_) => {
                let kicked: Vec<String> =
                    serde_json::from_value(answer["kicked"].clone()).unwrap_or_default();
                format!("Banned {}.", list_names(&kicked))
            }
            HostCommand::Kick(_) | HostCommand::Unban(_) => {
                answer["message"].as_str().unwrap_or_default().into()
            }
            _ => String::new(),
        })
    }

    /// Every client, the host's own too.
    pub(crate) fn guests(&self) -> Vec<Guest> {
        let guest = |player: PlayerStatus| {
            let address = player.address?.to_string();
            Some(Guest {
                id: player.id?,
                name: player.name,
                room: player.room,
                address,
                is_away: player.away,
            })
        };
        self.0.players().into_iter().filter_map(guest).collect()
    }

    pub(crate) fn ban_effect(&self, id: u64) -> BanEffect {
        let (target, others): (Vec<_>, Vec<_>) =
            self.0.players().into_iter().partition(|it| it.id == Some(id));
        let Some(target) = target.first() else { return BanEffect::AlsoRemoves(Vec::new()) };
        if self.0.shares_hosts_address(target) {
            return BanEffect::CoversHost;
        }
        let prefix = |player: &PlayerStatus| player.address.map(AddressPrefix::of);
        BanEffect::AlsoRemoves(
            others.into_iter().filter(|it| prefix(it) == prefix(target)).map(|it| it.name).collect(),
        )
    }

    pub(crate) fn bans(&self) -> Vec<BannedAddress> {
        let describe = |ban: Ban| {
            let is_one_address =
                ban.address.addr().is_ipv4() && ban.address.prefix_len() == ban.address.max_prefix_len();
            let address =
                if is_one_address { ban.address.addr().to_string() } else { ban.address.to_string() };
            BannedAddress { address, name: ban.name }
        };
        self.0.bans().into_iter().map(describe).collect()
    }
}

/// Every replay goes among the player's own, whichever kind of server records it.
fn archive(player: &PlayerProfile, data: &DataDir) -> Option<ArchiveSettings> {
    Some(ArchiveSettings::new(data.0.clone(), player.replay_megabytes))
}

/// The certificates of the servers that this user runs, which are always trusted on this machine.
pub(super) fn own_certificates(data: &DataDir) -> Vec<Fingerprint> {
    sortie_server::own_certificates(Some(&hosted_data_dir(&data.0)))
}
