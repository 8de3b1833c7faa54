//! An operator's orders. One type is both the command line and the routes' JSON.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::{Value, json};
use sortie_core::{clean_text, is_same_name};
use sortie_protocol::{MAX_CHAT_CHARS, RoomInfo};

use super::{Failure, Office};
use crate::host::Shared;
use crate::host::bans::{enforce, explained, parse_network};
use crate::{AddressPrefix, Ban, OrderError, PlayerStatus};
use sortie_games::ModeName;

const MAX_BAN: Duration = Duration::from_secs(100 * 365 * 24 * 3600);

/// What `/v1/admin/NAME` does, with its fields as the body.
#[derive(Clone, Debug, clap::Subcommand, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum AdminOrder {
    /// List the rooms and players
    Status {},
    /// Disconnect a player
    Kick {
        /// An id or a name, from `status`
        #[serde(deserialize_with = "text_or_id")]
        player: String,
        /// What they are told
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
    },
    /// Bar an address, and disconnect all who joined from it
    Ban {
        /// An address, a range such as 192.0.2.0/24, or a player's id or name
        #[serde(deserialize_with = "text_or_id")]
        target: String,
        /// What they are told
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
        /// How long, such as 90min or 7days [default: for ever]
        #[arg(long = "for", value_name = "TIME", value_parser = humantime::parse_duration)]
        #[serde(rename = "for", default, with = "humantime_serde")]
        length: Option<Duration>,
    },
    /// Lift a ban
    Unban {
        /// Its address or name, from `bans`
        target: String,
    },
    /// List the bans
    Bans {},
    /// Show the players a line
    Say {
        /// The line, in quotes
        text: String,
        /// Only in this room
        #[arg(long, value_name = "R")]
        room: Option<String>,
    },
    /// Change what a room plays, at once and until the server restarts
    Mode {
        /// The mode
        #[arg(ignore_case = true)]
        mode: ModeName,
        /// Its map or level. A file is one on the server
        #[arg(long, value_name = "NAME_OR_FILE")]
        map: Option<String>,
        /// The room [default: the first]
        #[arg(long, value_name = "R")]
        room: Option<String>,
    },
    /// Skip to a room's next round
    Next {
        /// The room [default: the first]
        #[arg(long, value_name = "R")]
        room: Option<String>,
    },
}

/// The answer to [`AdminOrder::Status`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AdminStatus {
    /// The server's name.
    pub name: String,
    /// Its release, such as 0.1.0.
    pub release: String,
    /// Its rooms.
    pub rooms: Vec<RoomInfo>,
    /// Everyone in them, or expected back.
    pub players: Vec<PlayerStatus>,
}

impl AdminOrder {
    /// An order that changes something answers with a `message` that says what.
    pub(super) fn carry_out(self, Office { shared, refit, .. }: &Office) -> Result<Value, Failure> {
        let clean = |reason: Option<String>| clean_text(&reason.unwrap_or_default(), MAX_CHAT_CHARS);
        let message = match self {
            Self::Status {} => return Ok(json!(status(shared))),
            Self::Bans {} => return Ok(json!({"bans": current_bans(shared, Timestamp::now())})),
            Self::Kick { player, reason } => kick(shared, &player, &clean(reason))?,
            Self::Ban { target, reason, length } => ban(shared, &target, clean(reason), length)?,
            Self::Unban { target } => unban(shared, &target)?,
            Self::Say { text, room } => {
                shared.lock().announce(room.as_deref(), &text)?;
                format!("Said {text:?}.")
            }
            Self::Mode { mode, map, room } => {
                let name = shared.lock().room(room.as_deref())?.name;
                let refitted = refit(&name, mode, map.as_deref()).map_err(Failure::refused)?;
                playing(&shared.lock().replace_playlist(refitted)?)
            }
            Self::Next { room } => playing(&shared.lock().skip_round(room.as_deref())?),
        };
        tracing::info!(done = message, "admin");
        Ok(json!({"message": message}))
    }
}

/// `status` gives an id as a number, so a script may well hand it back as one.
fn text_or_id<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    match Value::deserialize(from)? {
        Value::Number(id) => Ok(id.to_string()),
        other => String::deserialize(other).map_err(de::Error::custom),
    }
}

fn status(shared: &Shared) -> AdminStatus {
    let server = shared.lock();
    let (info, players) = (server.info(), server.players_and_absentees());
    AdminStatus { name: info.name, release: env!("CARGO_PKG_VERSION").into(), rooms: info.rooms, players }
}

fn playing(room: &RoomInfo) -> String {
    format!("The room {:?} now plays {} on {:?}.", room.name, room.mode, room.map)
}

fn kick(shared: &Shared, id_or_name: &str, reason: &str) -> Result<String, Failure> {
    let mut server = shared.lock();
    let player = server.find_player(id_or_name)?;
    player.id.into_iter().for_each(|id| server.kick(id, &explained("The host has removed you", reason)));
    Ok(format!("Kicked {:?}.", player.name))
}

/// An address comes before a name, so that nobody can draw a ban on themselves to shield another.
fn ban(shared: &Shared, target: &str, reason: String, length: Option<Duration>) -> Result<String, Failure> {
    let is_sound = |length| (Duration::from_secs(1)..=MAX_BAN).contains(&length);
    if !length.is_none_or(is_sound) {
        return Err(Failure::refused("A ban lasts from 1 s to 100 years, or with no time given for ever."));
    }
    let (address, name) = match parse_network(target) {
        Some(address) => (address, String::new()),
        None => {
            let player = shared.lock().find_player(target)?;
            let address = player.address.ok_or_else(|| Failure::refused("That player has no address."))?;
            (AddressPrefix::of(address).0, player.name)
        }
    };
    let now = Timestamp::now();
    let whole_seconds = Timestamp::from_second(now.as_second()).map_err(Failure::internal)?;
    let until = length.map(|length| whole_seconds + length);
    let update = shared.bans.add(Ban { address, name, reason, until }, now);
    let names = enforce(shared, &update.added, now);

    let held = shared.bans.list().in_force(now).into_iter().find(|ban| ban.address == address);
    let end = |until: Option<Timestamp>| until.map(|time| format!(" until {time}"));
    let mut message = match held.map(|ban| ban.until).filter(|held| *held != until) {
        Some(longer) => {
            let end = end(longer).unwrap_or(" for ever".into());
            format!("{address} is banned already{end}, and only `unban` shortens a ban")
        }
        None => format!("Banned {address}{}", end(until).unwrap_or_default()),
    };
    if !names.is_empty() {
        message += &format!(", and kicked {names:?}");
    }
    match update.file_error {
        None => Ok(message + "."),
        Some(cause) => {
            tracing::warn!(done = message, "admin");
            let advice = "it holds, but is lost if the server stops before it can be stored";
            Err(Failure::internal(format!("{message}; {advice} ({cause}).")))
        }
    }
}

/// With any that another server or an editor has just added.
fn current_bans(shared: &Shared, now: Timestamp) -> Vec<Ban> {
    enforce(shared, &shared.bans.refresh(now).added, now);
    shared.bans.list().in_force(now)
}

fn unban(shared: &Shared, target: &str) -> Result<String, Failure> {
    let (address, name) = (parse_network(target), clean_text(target, MAX_CHAT_CHARS));
    let is_meant = |ban: &Ban| {
        address.map_or(!name.is_empty() && is_same_name(&ban.name, &name), |it| it == ban.address)
    };
    let now = Timestamp::now();
    let (lifted, kept): (Vec<_>, Vec<_>) = current_bans(shared, now).into_iter().partition(is_meant);
    let freed = lifted.first().map(|ban| ban.address).or(address);
    let wider = freed.and_then(|freed| kept.iter().find(|ban| ban.address.contains(&freed)));
    let still = wider.map(|ban| format!(" The ban on {} still covers it.", ban.address)).unwrap_or_default();
    if lifted.is_empty() {
        let message = format!("No ban has the address or name {name:?}; `bans` lists them.{still}");
        return Err(OrderError::Missing(message).into());
    }
    if lifted.len() > 1 && address.is_none() {
        return Err(Failure::refused(format!("Several bans have the name {name:?}; give an address.")));
    }
    let update = shared.bans.lift(lifted[0].address, now);
    enforce(shared, &update.added, now);
    if let Some(cause) = update.file_error {
        return Err(Failure::internal(format!("The ban stays, as the change cannot be stored ({cause}).")));
    }
    Ok(format!("Lifted the ban on {}.{still}", lifted[0].address))
}
