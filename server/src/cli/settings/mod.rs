//! A server's settings. Each comes from a flag, then a variable, then the file, then its default.

mod for_admin;
mod network;
mod paths;
mod playlist;
mod rooms;
mod run_record;
mod sample;
mod spectators;
#[cfg(test)]
mod tests;

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::num::{NonZeroU8, NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};

use anyhow::Context;
use network::{PublicUrl, TrustedProxies};
use rooms::RoomEntry;
pub(crate) use sample::sample;
use serde::{Deserialize, Serialize};
use sortie_games::{ChapterNumber, MapScale, ModeName, ScoreLimit, parse_bot_skill};
use sortie_protocol::DEFAULT_PORT;
use sortie_server::{
    Admin, ArchiveSettings, CertificateFiles, Config, ConfigError, Limits, Listen, MapImporter, TomlFile,
    is_in_container,
};
use sortie_shooter::{BotSkill, Difficulty};
use toml::Table;

const FILE_VERSION: u32 = 1;
const MAX_FILE_BYTES: usize = 256 << 10;
const IDLE_SECONDS_RANGE: &str = "it must be a whole number from 10 up, or 0 for never";
const DEFAULT_REPLAY_MEGABYTES: u32 = 1000;
const DEFAULT_ADMIN_PORT: u16 = 7778;
/// `deploy/compose.yaml` publishes the game's port as this says, and passes it on for the links.
const PUBLISHED_PORT_VARIABLE: &str = "SORTIE_HOST_PORT";
const MAP_VARIABLE: &str = "SORTIE_MAP";
/// The name that the docs give a config file. The server reads none unless it is told to.
const USUAL_FILE: &str = "sortie.toml";

/// One layer of settings: the flags and variables, or the file. A key of the file is its flag, with `_` for
/// `-`.
#[derive(Default, clap::Args, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    /// A TOML file of settings, rooms and tuning; `config` prints one to start from
    #[arg(long, env = "SORTIE_CONFIG", value_name = "FILE", global = true)]
    #[serde(skip)]
    config: Option<PathBuf>,
    /// What server browsers call it [default: Sortie]
    #[arg(long, env = "SORTIE_NAME", value_name = "TEXT")]
    name: Option<String>,
    /// A line for each player who joins
    #[arg(long, env = "SORTIE_GREETING", value_name = "TEXT")]
    greeting: Option<String>,
    /// The address to listen on [default: all]
    #[arg(long, env = "SORTIE_BIND", value_name = "ADDR", value_parser = address)]
    bind: Option<IpAddr>,
    /// The port, for both TCP and UDP; 0 takes any free one [default: 7777]
    #[arg(long, env = "SORTIE_PORT", value_name = "N")]
    port: Option<u16>,
    /// The browser client, which `make web` builds [default: the `web` folder beside this program]
    #[arg(long, env = "SORTIE_WEB", value_name = "DIR")]
    web: Option<PathBuf>,
    /// The link to print for players on the internet, such as https://game.example.org/
    #[arg(long, env = "SORTIE_PUBLIC_URL", value_name = "URL")]
    public_url: Option<PublicUrl>,
    /// A certificate that browsers trust, with its chain, in PEM. It is read again when it is renewed
    #[arg(long, env = "SORTIE_TLS_CERT", value_name = "FILE")]
    tls_cert: Option<PathBuf>,
    /// That certificate's private key, in PEM
    #[arg(long, env = "SORTIE_TLS_KEY", value_name = "FILE")]
    tls_key: Option<PathBuf>,
    /// The reverse proxies whose X-Forwarded-* headers to believe: addresses or ranges, with commas [default: none]
    #[arg(long, env = "SORTIE_TRUSTED_PROXIES", value_name = "LIST")]
    trusted_proxies: Option<TrustedProxies>,
    /// The address of the admin port [default: 127.0.0.1]
    #[arg(long, env = "SORTIE_ADMIN_BIND", value_name = "ADDR", value_parser = address, global = true)]
    admin_bind: Option<IpAddr>,
    /// The port for health, metrics and `admin` [default: 7778, or with --port 0 any free one]
    #[arg(long, env = "SORTIE_ADMIN_PORT", value_name = "N", global = true)]
    admin_port: Option<u16>,
    /// Keeps the certificate, the admin token, the bans, replays and match records [default: the platform's usual folder]
    #[arg(long, env = "SORTIE_DATA_DIR", value_name = "DIR", global = true)]
    data_dir: Option<PathBuf>,
    /// The room on disk for recorded replays, of which the oldest go first; 0 stores none [default: 1000]
    #[arg(long, env = "SORTIE_REPLAY_MEGABYTES", value_name = "MB", allow_negative_numbers = true)]
    replay_megabytes: Option<u32>,
    /// Run one room, of this mode [default: the file's rooms, or one for each mode]
    #[arg(long, env = "SORTIE_MODE", ignore_case = true)]
    mode: Option<ModeName>,
    /// That room's map or crypt level: a built-in one, a file, or a folder of files. Alone, it means assault
    #[arg(long, env = MAP_VARIABLE, value_name = "NAME_OR_FILE")]
    map: Option<String>,
    /// Multiplies the size of that map file, as 0.01 does for one in centimetres [default: 1]
    #[arg(long, env = "SORTIE_MAP_SCALE", value_name = "N", allow_negative_numbers = true)]
    #[serde(rename = "scale", alias = "map_scale")]
    map_scale: Option<MapScale>,
    /// Seats in each room, up to 255 [default: 16]
    #[arg(long, env = "SORTIE_MAX_PLAYERS", value_name = "N")]
    max_players: Option<NonZeroU8>,
    /// Fill each room with bots up to this many players [default: 6 in deathmatch, 8 in teams, 0 elsewhere]
    #[arg(long, env = "SORTIE_BOTS", value_name = "N")]
    bots: Option<u8>,
    /// How well the shooter's bots play: mixed, novice, regular or veteran [default: mixed]
    #[arg(long, env = "SORTIE_BOT_SKILL", value_name = "LEVEL", value_parser = parse_bot_skill)]
    bot_skill: Option<BotSkill>,
    /// The kills or the captures that win a deathmatch, a team deathmatch or ctf [default: as the tuning says]
    #[arg(long, env = "SORTIE_SCORE_LIMIT", value_name = "N", allow_negative_numbers = true)]
    score_limit: Option<ScoreLimit>,
    /// The chapter at which the campaign begins, from 1 to 3 [default: 1]
    #[arg(long, env = "SORTIE_CHAPTER", value_name = "N", allow_negative_numbers = true)]
    chapter: Option<ChapterNumber>,
    /// How hard the guards are: easy, normal or hard [default: normal]
    #[arg(long, env = "SORTIE_DIFFICULTY", value_parser = difficulty)]
    difficulty: Option<Difficulty>,
    /// What players must give to join
    #[arg(long, env = "SORTIE_PASSWORD", value_name = "P", hide_env_values = true)]
    password: Option<String>,
    /// Makes the rounds repeatable [default: random]
    #[arg(long, env = "SORTIE_SEED", value_name = "N")]
    seed: Option<u64>,
    /// Snapshots a second: 30 or 60 [default: 30]
    #[arg(long, env = "SORTIE_SNAPSHOT_RATE", value_name = "HZ", value_parser = snapshot_rate)]
    snapshot_rate: Option<SnapshotRate>,
    /// Threads to spread the rooms over [default: one for each core]
    #[arg(long, env = "SORTIE_THREADS", value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// The form of the log [default: plain]
    #[arg(long, env = "SORTIE_LOG_FORMAT", value_name = "FORMAT", ignore_case = true)]
    pub(crate) log_format: Option<LogFormat>,
    /// How long a player can do nothing before they count as idle; 0 means never [default: 90]
    #[arg(long, env = "SORTIE_IDLE_SECONDS", value_name = "S", value_parser = idle_seconds)]
    idle_seconds: Option<IdleSeconds>,
    /// Spectators at once, over all rooms, up to 512; 0 turns them off [default: 64]
    #[arg(long, env = "SORTIE_MAX_SPECTATORS", value_name = "N", allow_negative_numbers = true)]
    max_spectators: Option<spectators::MaxSpectators>,
    /// How late spectators see a round in which players hide from each other, up to 600 [default: 20]
    #[arg(long, env = "SORTIE_SPECTATOR_DELAY_SECONDS", value_name = "S", allow_negative_numbers = true)]
    spectator_delay_seconds: Option<spectators::DelaySeconds>,
    /// Clients that one address may have at once [default: 8 if it is public, else 1024]
    #[arg(long, env = "SORTIE_ADDRESS_CLIENTS", value_name = "N")]
    address_clients: Option<NonZeroU32>,
    /// Joins that one address may try in a minute [default: 30 if it is public, else 2048]
    #[arg(long, env = "SORTIE_ADDRESS_JOINS", value_name = "N")]
    address_joins: Option<NonZeroU32>,
    /// Wrong passwords that one address may give in a minute [default: 10]
    #[arg(long, env = "SORTIE_ADDRESS_GUESSES", value_name = "N")]
    address_guesses: Option<NonZeroU32>,
    /// TCP connections that one address may have open [default: 32 if it is public, else 128]
    #[arg(long, env = "SORTIE_ADDRESS_CONNECTIONS", value_name = "N")]
    address_connections: Option<NonZeroU32>,
    #[arg(skip)]
    version: u32,
    #[arg(skip)]
    tuning: Table,
    #[arg(skip)]
    room: Vec<RoomEntry>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum LogFormat {
    Plain,
    Json,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "u32")]
struct SnapshotRate(u32);

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "u32")]
struct IdleSeconds(u32);

/// The layers of settings, in their order of precedence.
pub(crate) struct Layers {
    /// The flags and the environment variables.
    flags: Settings,
    file: Settings,
    /// The parsed config file, which gives errors their lines.
    source: TomlFile,
}

impl Settings {
    /// The settings in a config file, with no flag or variable over them.
    pub(crate) fn of_file(path: &Path) -> anyhow::Result<Layers> {
        Self { config: Some(path.into()), ..Self::default() }.layered()
    }

    /// Drops a scale that came from the variables if their map has given way to another, by `--map`.
    pub(crate) fn forget_scale_of_overridden_variable(&mut self) {
        let variable = super::variables::get(MAP_VARIABLE);
        if variable.is_some_and(|variable| variable.to_str() != self.map.as_deref()) {
            self.map_scale = None;
        }
    }

    /// Reads the config file, if these flags name one, and layers the flags over it.
    pub(crate) fn layered(self) -> anyhow::Result<Layers> {
        let read = |path| TomlFile::read(path, MAX_FILE_BYTES);
        let source = self.config.as_deref().map(read).transpose()?.unwrap_or_default();
        source.check_version(FILE_VERSION)?;
        source.check_keys(&rooms::every_key()?)?;
        let file = source.decode::<Self>()?.with_paths_resolved(&source)?;
        Ok(Layers { flags: self, file, source })
    }

    fn with_paths_resolved(mut self, source: &TomlFile) -> Result<Self, ConfigError> {
        for (key, setting) in [
            ("data_dir", &mut self.data_dir),
            ("web", &mut self.web),
            ("tls_cert", &mut self.tls_cert),
            ("tls_key", &mut self.tls_key),
        ] {
            if let Some(path) = setting {
                *path = paths::resolve(source, key, &path.to_string_lossy())?;
            }
        }
        Ok(self)
    }
}

impl Layers {
    /// A setting from the first layer that has it.
    pub(crate) fn get<T: Clone>(&self, setting: impl Fn(&Settings) -> &Option<T>) -> Option<T> {
        setting(&self.flags).as_ref().or(setting(&self.file).as_ref()).cloned()
    }

    pub(crate) fn data_dir(&self) -> anyhow::Result<PathBuf> {
        let folder = self.get(|it| &it.data_dir).or_else(super::usual_data_dir);
        folder.context("This user has no home folder; give --data-dir.")
    }

    pub(crate) fn admin_address(&self) -> SocketAddr {
        let default_port = if self.get(|it| &it.port) == Some(0) { 0 } else { DEFAULT_ADMIN_PORT };
        let address = self.get(|it| &it.admin_bind).unwrap_or(Ipv4Addr::LOCALHOST.into());
        SocketAddr::new(address, self.get(|it| &it.admin_port).unwrap_or(default_port))
    }

    /// Warns of a config file in the working folder that is not in use, as its host may believe that the
    /// password in it guards the server.
    pub(crate) fn mention_unused_file(&self) {
        let Ok(usual) = Path::new(USUAL_FILE).canonicalize() else { return };
        let in_use = self.flags.config.as_deref().and_then(|file| file.canonicalize().ok());
        if in_use != Some(usual) {
            tracing::warn!(
                "{USUAL_FILE} in the working folder is not in use, nor is any password in it; \
                 to use it, give --config {USUAL_FILE} or set SORTIE_CONFIG"
            );
        }
    }

    /// Refuses a game port that the admin port would take too. On two addresses they may share a number.
    fn check_ports_differ(&self) -> Result<(), ConfigError> {
        let port = self.get(|it| &it.port).unwrap_or(DEFAULT_PORT);
        let admin = self.admin_address();
        let covers = |one: IpAddr, other: IpAddr| {
            one == other || (one.is_unspecified() && (one.is_ipv6() || other.is_ipv4()))
        };
        let bind = self.get(|it| &it.bind);
        let overlap = bind.is_none_or(|bind| covers(bind, admin.ip()) || covers(admin.ip(), bind));
        if port == 0 || port != admin.port() || !overlap {
            return Ok(());
        }
        let cause = format!("the game port and the admin port are the same, {port}; change one of them");
        Err(if self.flags.admin_port.is_none() && self.file.admin_port.is_some() {
            self.source.error_at("admin_port", cause)
        } else if self.flags.port.is_none() && self.file.port.is_some() {
            self.source.error_at("port", cause)
        } else {
            ConfigError::Setting(format!("{cause}, with --port or --admin-port"))
        })
    }

    fn certificate(&self) -> Result<Option<CertificateFiles>, ConfigError> {
        match (self.get(|it| &it.tls_cert), self.get(|it| &it.tls_key)) {
            (Some(chain), Some(key)) => Ok(Some(CertificateFiles { chain, key })),
            (None, None) => Ok(None),
            _ => Err(ConfigError::Setting(
                "--tls-cert and --tls-key go together; if one file holds the certificate and its key, give it to both"
                    .into(),
            )),
        }
    }

    /// Builds the server's configuration. That loads every map and level, which can take seconds.
    pub(crate) fn server(&self, importer: &MapImporter) -> anyhow::Result<(Config, Listen)> {
        self.check_ports_differ()?;
        let certificate = self.certificate()?;
        let (rooms, room_factory) = self.rooms(importer)?;
        // The seed has 63 bits, so that the logged one can be put in the file: TOML's integers are signed.
        let random = || getrandom::u64().map(|bits| bits >> 1).map_err(anyhow::Error::msg);
        let defaults = Config::new(rooms, self.get(|it| &it.seed).map_or_else(random, Ok)?);
        let interval = |rate: SnapshotRate| (sortie_core::TICK_HZ / rate.0) as u8;
        let config = Config {
            name: self.get(|it| &it.name).filter(|name| !name.trim().is_empty()).unwrap_or(defaults.name),
            greeting: self.get(|it| &it.greeting).unwrap_or(defaults.greeting),
            password: self.get(|it| &it.password),
            snapshot_interval: self.get(|it| &it.snapshot_rate).map_or(defaults.snapshot_interval, interval),
            idle_after_s: self
                .get(|it| &it.idle_seconds)
                .map_or(defaults.idle_after_s, |it| NonZeroU32::new(it.0)),
            limits: Limits {
                clients: self.get(|it| &it.address_clients),
                joins: self.get(|it| &it.address_joins),
                guesses: self.get(|it| &it.address_guesses),
                connections: self.get(|it| &it.address_connections),
            },
            ..defaults
        };
        let replay_megabytes = self.get(|it| &it.replay_megabytes).unwrap_or(DEFAULT_REPLAY_MEGABYTES);
        let listen = Listen {
            bind: self.get(|it| &it.bind),
            port: self.get(|it| &it.port).unwrap_or(DEFAULT_PORT),
            data_dir: Some(self.data_dir()?),
            archive: Some(ArchiveSettings::new(self.data_dir()?, replay_megabytes)),
            spectators: self.spectators(),
            admin: Some(Admin { address: self.admin_address(), room_factory }),
            threads: self.get(|it| &it.threads),
            web: self.get(|it| &it.web),
            certificate,
            trusted_proxies: self.get(|it| &it.trusted_proxies).unwrap_or_default().0,
            public_url: self.get(|it| &it.public_url).and_then(|url| url.0),
            published: super::variables::get(PUBLISHED_PORT_VARIABLE)
                .filter(|_| is_in_container())
                .and_then(|mapping| network::published_address(mapping.to_str()?)),
        };
        Ok((config, listen))
    }
}

impl TryFrom<u32> for SnapshotRate {
    type Error = &'static str;

    fn try_from(rate: u32) -> Result<Self, Self::Error> {
        matches!(rate, 30 | 60).then_some(Self(rate)).ok_or("it must be 30 or 60")
    }
}

/// A client reports activity only once in 5 s, so under a limit of less than 10 s an active player would be
/// warned.
impl TryFrom<u32> for IdleSeconds {
    type Error = &'static str;

    fn try_from(seconds: u32) -> Result<Self, Self::Error> {
        matches!(seconds, 0 | 10..).then_some(Self(seconds)).ok_or(IDLE_SECONDS_RANGE)
    }
}

fn idle_seconds(text: &str) -> Result<IdleSeconds, &'static str> {
    text.trim().parse::<u32>().map_err(|_| IDLE_SECONDS_RANGE)?.try_into()
}

fn snapshot_rate(text: &str) -> Result<SnapshotRate, &'static str> {
    text.trim().parse::<u32>().unwrap_or_default().try_into()
}

fn address(text: &str) -> Result<IpAddr, std::net::AddrParseError> {
    text.trim().trim_matches(['[', ']']).parse()
}

fn difficulty(name: &str) -> Result<Difficulty, &'static str> {
    serde_json::from_value(name.trim().to_lowercase().into()).map_err(|_| "it must be easy, normal or hard")
}
