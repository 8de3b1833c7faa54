//! Where to play, and starting the server if that is to be our own.

use std::net::Ipv4Addr;
use std::sync::Arc;

use bevy::prelude::default;
use sortie_games::ModeName;
use sortie_netclient::{Address, Dialler, Fingerprint};
use sortie_server::{Config, Host, Listen, RoomConfig, Server, Tunings, hosted_data_dir, own_certificates};
use sortie_shooter::Difficulty;

use crate::settings::DataDir;

#[derive(Clone)]
pub(crate) enum Plan {
    Join { venue: Venue, room: Option<String> },
    Solo { mode: ModeName, map: Option<String>, difficulty: Difficulty },
    Host(Hosting),
}

/// A server for others to join too.
#[derive(Clone)]
pub(crate) struct Hosting {
    /// That of the first room, which the host joins.
    pub(crate) mode: ModeName,
    pub(crate) has_all_rooms: bool,
    pub(crate) difficulty: Difficulty,
    /// Whether it listens on loopback alone.
    pub(crate) is_local: bool,
    pub(crate) port: u16,
    pub(crate) password: Option<String>,
}

/// A server, and how to get in. One of our own runs until its last copy is dropped, so it outlives a
/// change of room.
#[derive(Clone)]
pub(crate) struct Venue {
    pub(crate) address: Address,
    pub(crate) password: Option<String>,
    /// A changed certificate that the player has chosen to trust.
    pub(crate) accepted_certificate: Option<Fingerprint>,
    pub(super) host: Option<Arc<Host>>,
}

impl Venue {
    pub(crate) fn at(address: Address, password: Option<String>) -> Self {
        Self { address, password, accepted_certificate: None, host: None }
    }

    pub(crate) fn dialler(&self, data: &DataDir) -> Dialler {
        let dialler = Dialler::new(self.address.clone());
        if self.host.is_some() {
            return dialler;
        }
        Dialler {
            own_certificates: own_certificates(Some(&hosted_data_dir(&data.0))),
            accepted: self.accepted_certificate,
            ..dialler.remembering_in(&data.0)
        }
    }

    /// The port, if the server is our own.
    pub(crate) fn hosted_port(&self) -> Option<u16> {
        self.host.as_ref().map(|host| host.address().port())
    }

    fn start(config: Config, listen: &Listen) -> anyhow::Result<Self> {
        let password = config.password.clone();
        let host = Host::start(Server::new(config)?, listen)?;
        let venue = Self::at(host.local_address().into(), password);
        Ok(Self { host: Some(Arc::new(host)), ..venue })
    }
}

impl Plan {
    /// The crypt alone, from that built-in level on.
    pub(crate) fn level(id: &str) -> Self {
        Self::Solo { mode: ModeName::Crypt, map: Some(id.into()), difficulty: default() }
    }

    /// The server, running, and the room to ask it for.
    pub(super) fn prepare(
        self,
        seed: u64,
        player: &str,
        data: &DataDir,
    ) -> anyhow::Result<(Venue, Option<String>)> {
        let loopback = Some(Ipv4Addr::LOCALHOST.into());
        let (config, listen) = match self {
            Self::Join { venue, room } => return Ok((venue, room)),
            Self::Solo { mode, map, difficulty } => {
                let room = RoomConfig::for_mode(mode, map.as_deref(), &Tunings { difficulty, ..default() })?;
                // A player who is alone holds nobody up.
                let config = Config { idle_after_s: None, ..Config::new(vec![room], seed) };
                (config, Listen { bind: loopback, ..default() })
            }
            Self::Host(Hosting { mode, has_all_rooms, difficulty, is_local, port, password }) => {
                let tunings = Tunings { difficulty, ..default() };
                let others = ModeName::ALL.into_iter().filter(|&other| has_all_rooms && other != mode);
                let rooms =
                    [mode].into_iter().chain(others).map(|mode| RoomConfig::for_mode(mode, None, &tunings));
                // The certificate is kept, as guests remember it.
                let listen = Listen {
                    bind: loopback.filter(|_| is_local),
                    port,
                    data_dir: Some(hosted_data_dir(&data.0)),
                    ..default()
                };
                let name = format!("{player}'s game");
                let usual = Config::new(rooms.collect::<Result<_, _>>()?, seed);
                (Config { name, password, host_plays: true, ..usual }, listen)
            }
        };
        Ok((Venue::start(config, &listen)?, None))
    }
}
