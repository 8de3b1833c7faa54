//! An operator's commands. One type is both the command line and the routes' JSON.

use std::num::NonZeroUsize;
use std::thread;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::{Value, json};
use sortie_core::{TICK, clean_text};
use sortie_games::{BotSkill, ChapterNumber, MapScale, MatchOptions, ModeName, ScoreLimit, parse_bot_skill};
use sortie_protocol::{MAX_CHAT_CHARS, RoomInfo};

use super::bans::{ban, current_bans, unban};
use super::matches::{keep, list_matches};
use super::{Failure, RoomFactory};
use crate::host::{Shared, SpectatorStatus};
use crate::{AdminError, Coordinator, MapRequest, PendingChange, PlayerStatus, RoomStatus};

/// How long a command that changes a room's round waits for the room to act on it.
const ROOM_TIMEOUT: Duration = Duration::from_secs(10);

/// What `/v1/admin/NAME` does, with its fields as the body.
#[derive(Clone, Debug, clap::Subcommand, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum AdminCommand {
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
    /// List the latest matches, newest first, with their scoreboards and replays
    Matches {
        /// How many, up to 1000 [default: 20]
        #[arg(long, value_name = "N")]
        limit: Option<NonZeroUsize>,
    },
    /// Keep a replay for good, with its map in it
    Keep {
        /// The replay's name, from `matches`
        file: String,
    },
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
        /// Its map or level. A file or a folder is one on the server
        #[arg(long, value_name = "NAME_OR_FILE")]
        map: Option<String>,
        /// Multiplies the size of that map file [default: 1]
        #[arg(long = "map-scale", value_name = "N", allow_negative_numbers = true)]
        #[serde(alias = "map_scale", skip_serializing_if = "Option::is_none")]
        scale: Option<MapScale>,
        /// Bots fill it up to this many players [default: as the server's settings say]
        #[arg(long, value_name = "N")]
        bots: Option<u8>,
        /// How well they play: mixed, novice, regular or veteran [default: as the server's settings say]
        #[arg(long, value_name = "LEVEL", value_parser = parse_bot_skill)]
        #[serde(skip_serializing_if = "Option::is_none")]
        bot_skill: Option<BotSkill>,
        /// The kills or the captures that win [default: as the server's settings say]
        #[arg(long, value_name = "N", allow_negative_numbers = true)]
        #[serde(skip_serializing_if = "Option::is_none")]
        score_limit: Option<ScoreLimit>,
        /// The chapter at which the campaign begins, from 1 to 3 [default: as the server's settings say]
        #[arg(long, value_name = "N", allow_negative_numbers = true)]
        #[serde(skip_serializing_if = "Option::is_none")]
        chapter: Option<ChapterNumber>,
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
    /// Play a room's round again from its start
    Restart {
        /// The room [default: the first]
        #[arg(long, value_name = "R")]
        room: Option<String>,
    },
    /// Change how many players a room's bots fill it up to
    Bots {
        /// How many; 0 for no bots
        count: u8,
        /// The room [default: the first]
        #[arg(long, value_name = "R")]
        room: Option<String>,
    },
    /// Drop a room's round, and wait in a lobby until its people are ready
    Lobby {
        /// The room [default: the first]
        #[arg(long, value_name = "R")]
        room: Option<String>,
    },
    /// Leave a room's lobby, whoever is not ready
    Start {
        /// The room [default: the first]
        #[arg(long, value_name = "R")]
        room: Option<String>,
    },
}

/// The answer to [`AdminCommand::Status`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AdminStatus {
    /// The server's name.
    pub name: String,
    /// Its release, such as 0.1.0.
    pub release: String,
    /// Its rooms.
    pub rooms: Vec<RoomStatus>,
    /// Everyone in them, or expected back.
    pub players: Vec<PlayerStatus>,
    /// Those who watch them.
    #[serde(default)]
    pub spectators: Vec<SpectatorStatus>,
}

impl AdminCommand {
    /// Runs the command. One that changes something answers with a `message` that says what.
    pub(super) fn run(self, shared: &Shared, room_factory: &RoomFactory) -> Result<Value, Failure> {
        let clean = |reason: Option<String>| clean_text(&reason.unwrap_or_default(), MAX_CHAT_CHARS);
        let mut answer = json!({});
        let message = match self {
            Self::Status {} => return Ok(json!(status(shared))),
            Self::Bans {} => return Ok(json!({"bans": current_bans(shared, Timestamp::now())})),
            Self::Matches { limit } => return Ok(json!({"matches": list_matches(shared, limit)?})),
            Self::Keep { file } => keep(shared, &file)?,
            Self::Kick { player, reason } => kick(shared, &player, &clean(reason))?,
            Self::Ban { target, reason, length } => {
                let (message, kicked) = ban(shared, &target, clean(reason), length)?;
                answer["kicked"] = json!(kicked);
                message
            }
            Self::Unban { target } => unban(shared, &target)?,
            Self::Say { text, room } => {
                shared.coordinator().announce(room.as_deref(), &text)?;
                format!("Said {text:?}.")
            }
            Self::Mode { mode, map, scale, bots, bot_skill, score_limit, chapter, room } => {
                if score_limit.is_some() && !mode.has_score_limit() {
                    return Err(Failure::refused(format!("The mode {} has no score limit.", mode.as_str())));
                }
                if chapter.is_some() && mode != ModeName::Campaign {
                    return Err(Failure::refused(format!("The mode {} has no chapters.", mode.as_str())));
                }
                let name = shared.coordinator().room_name(room.as_deref())?;
                let map = MapRequest { name: map.as_deref(), scale: scale.unwrap_or_default() };
                let options = MatchOptions { bot_skill, score_limit, chapter };
                let mut config = room_factory(&name, mode, map, options).map_err(Failure::refused)?;
                config.bots = bots.unwrap_or(config.bots);
                now_plays(&change_room(shared, room, |coordinator, _| coordinator.replace_playlist(config))?)
            }
            Self::Next { room } => now_plays(&change_room(shared, room, Coordinator::skip_round)?),
            Self::Restart { room } => now_plays(&change_room(shared, room, Coordinator::restart_round)?),
            Self::Start { room } => now_plays(&change_room(shared, room, Coordinator::start_play)?),
            Self::Lobby { room } => {
                let room = change_room(shared, room, Coordinator::return_to_lobby)?;
                format!("The room {:?} now waits in its lobby.", room.name)
            }
            Self::Bots { count, room } => {
                let room = change_room(shared, room, |coordinator, room| coordinator.set_bots(room, count))?;
                format!(
                    "Bots now fill the room {:?} up to {} players.",
                    room.name,
                    room.max_players.min(count.into())
                )
            }
        };
        tracing::info!(done = message, "admin");
        answer["message"] = json!(message);
        Ok(answer)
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
    let coordinator = shared.coordinator();
    AdminStatus {
        spectators: shared.spectators.statuses(),
        name: coordinator.info().name,
        release: env!("CARGO_PKG_VERSION").into(),
        rooms: coordinator.room_statuses(),
        players: coordinator.players_including_away(),
    }
}

/// Sends a room a command, waits for it to act, and returns the room as it then is.
fn change_room(
    shared: &Shared,
    room: Option<String>,
    send: impl FnOnce(&mut Coordinator, Option<&str>) -> Result<PendingChange, AdminError>,
) -> Result<RoomInfo, AdminError> {
    let room = shared.coordinator().room_name(room.as_deref())?;
    let change = send(&mut shared.coordinator(), Some(&room))?;
    let began = Instant::now();
    while began.elapsed() < ROOM_TIMEOUT {
        thread::sleep(TICK);
        if let Some(info) = shared.coordinator().result_of(change) {
            return Ok(info);
        }
    }
    Err(AdminError::StillQueued(room))
}

fn now_plays(room: &RoomInfo) -> String {
    format!("The room {:?} now plays {} on {:?}.", room.name, room.mode, room.map)
}

fn kick(shared: &Shared, id_or_name: &str, note: &str) -> Result<String, Failure> {
    let mut coordinator = shared.coordinator();
    let player = coordinator.find_player(id_or_name)?;
    if let Some(id) = player.id {
        coordinator.kick(id, note);
    }
    Ok(format!("Kicked {:?}.", player.name))
}
