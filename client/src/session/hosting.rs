//! Runs a server inside this process, for solo play and for hosting.
//!
//! No other file of the client uses the server's crate. Without the `hosting` feature, `no_hosting.rs` replaces it.

use std::net::{Ipv4Addr, SocketAddr};

use bevy::prelude::default;
use sortie_games::ModeName;
use sortie_netclient::Fingerprint;
use sortie_server::{Config, Host, Listen, RoomConfig, Server, Tunings, hosted_data_dir};
use sortie_shooter::Difficulty;

use super::HostOptions;
use crate::settings::DataDir;

/// A running server. Dropping it stops it.
pub(super) struct EmbeddedServer(Host);

impl EmbeddedServer {
    /// Starts a server with one room, on a free port of loopback.
    pub(super) fn start_solo(
        mode: ModeName,
        map: Option<&str>,
        difficulty: Difficulty,
        seed: u64,
    ) -> anyhow::Result<Self> {
        let room = RoomConfig::for_mode(mode, map, &Tunings { difficulty, ..default() })?;
        // A solo player keeps nobody waiting, so is never marked idle.
        let config = Config { idle_after_s: None, ..Config::new(vec![room], seed) };
        Self::start(config, &Listen { bind: Some(Ipv4Addr::LOCALHOST.into()), ..default() })
    }

    /// Starts a server that others can join.
    pub(super) fn start_hosted(
        options: &HostOptions,
        host_name: &str,
        seed: u64,
        data: &DataDir,
    ) -> anyhow::Result<Self> {
        let tunings = Tunings { difficulty: options.difficulty, ..default() };
        let mut modes = vec![options.mode];
        if options.has_all_rooms {
            modes.extend(ModeName::ALL.into_iter().filter(|&mode| mode != options.mode));
        }
        let rooms = modes.into_iter().map(|mode| RoomConfig::for_mode(mode, None, &tunings));
        let config = Config {
            name: format!("{host_name}'s game"),
            password: options.password.clone(),
            host_plays: true,
            ..Config::new(rooms.collect::<Result<_, _>>()?, seed)
        };
        let listen = Listen {
            bind: options.is_local.then_some(Ipv4Addr::LOCALHOST.into()),
            port: options.port,
            // The certificate is stored on disk, because guests remember it.
            data_dir: Some(hosted_data_dir(&data.0)),
            ..default()
        };
        Self::start(config, &listen)
    }

    fn start(config: Config, listen: &Listen) -> anyhow::Result<Self> {
        Ok(Self(Host::start(Server::new(config)?, listen)?))
    }

    /// The address at which this process reaches the server.
    pub(super) fn local_address(&self) -> SocketAddr {
        self.0.local_address()
    }

    pub(super) fn set_paused(&self, is_paused: bool) {
        self.0.set_paused(is_paused);
    }
}

/// The certificates of the servers that this user runs, which are always trusted on this machine.
pub(super) fn own_certificates(data: &DataDir) -> Vec<Fingerprint> {
    sortie_server::own_certificates(Some(&hosted_data_dir(&data.0)))
}
