//! The JSON documents of `POST /v1/join` and `GET /v1/info`.

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, Serialize};

use crate::Reason;

/// Asks for a seat. Only `version` is required, so that any later client can be told that it is too new.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct JoinRequest {
    /// The client's [`VERSION`](crate::VERSION).
    pub version: u32,
    /// The name to play under. The server cleans it, and adds a number if it is taken.
    #[serde(default)]
    pub name: String,
    /// The room; the server's first if none.
    #[serde(default)]
    pub room: Option<String>,
    /// The server's password, if it has one.
    #[serde(default)]
    pub password: Option<String>,
    /// The number of the colour to wear; that of the seat if none.
    #[serde(default)]
    pub colour: Option<u8>,
    /// A bot gives up its seat to a person.
    #[serde(default)]
    pub bot: bool,
    /// The [`JoinAnswer::resume`] of an earlier join, to come back to that seat. The other fields but
    /// `version` are then ignored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resume: Option<String>,
}

/// Permission to connect within a few seconds.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct JoinAnswer {
    /// A netcode connect token, in hexadecimal. It holds the session's keys.
    #[serde(with = "hex")]
    pub token: Vec<u8>,
    /// A secret with which to come back to this seat.
    pub resume: String,
}

/// Why there is no seat. Its `code` and `message` are the same in every version of the protocol.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    /// The broad kind of refusal, for scripts.
    pub code: RefusalCode,
    /// What happened and what to do, in one sentence, for a caller that does not know the reason.
    pub message: String,
    /// The exact reason. It is `None` when it comes from a server of another version that has other reasons.
    #[serde(default, deserialize_with = "reason_if_known")]
    pub reason: Option<Reason>,
}

fn reason_if_known<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Reason>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum AnyReason {
        Known(Reason),
        Unknown(IgnoredAny),
    }
    Ok(match AnyReason::deserialize(from)? {
        AnyReason::Known(reason) => Some(reason),
        AnyReason::Unknown(_) => None,
    })
}

impl From<Reason> for Refusal {
    fn from(reason: Reason) -> Self {
        Self { code: reason.code(), message: reason.to_string(), reason: Some(reason) }
    }
}

/// The kinds of [`Refusal`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RefusalCode {
    /// The request was not a [`JoinRequest`].
    BadRequest,
    /// The server does not speak the client's version.
    Version,
    /// The password is missing or wrong.
    Password,
    /// The server has no such room.
    NoSuchRoom,
    /// Every seat is taken.
    Full,
    /// The caller's address is banned.
    Banned,
    /// The caller's address has tried too often, or has too many seats.
    TooMany,
    /// The seat to resume is no longer kept.
    Expired,
    /// The server has no finished replay of that name.
    NoSuchReplay,
    /// A kind that this version does not know.
    #[serde(other)]
    Other,
}

impl RefusalCode {
    /// Every kind that a server of this version gives.
    pub const ALL: [Self; 9] = [
        Self::BadRequest,
        Self::Version,
        Self::Password,
        Self::NoSuchRoom,
        Self::Full,
        Self::Banned,
        Self::TooMany,
        Self::Expired,
        Self::NoSuchReplay,
    ];
}

/// What a server offers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ServerInfo {
    /// What its host calls it.
    pub name: String,
    /// The version of the protocol that it speaks.
    pub version: u32,
    /// Whether joining takes a password.
    pub password: bool,
    /// Its rooms, the default first.
    pub rooms: Vec<RoomInfo>,
}

impl ServerInfo {
    /// The room with the most clients, or the first of several. Browsers show it for the whole server.
    pub fn busiest_room(&self) -> Option<&RoomInfo> {
        self.rooms.iter().min_by_key(|room| std::cmp::Reverse(room.players))
    }
}

/// One room of a server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomInfo {
    /// What to name in a [`JoinRequest`].
    pub name: String,
    /// The mode of the current round.
    pub mode: String,
    /// The map or level of the current round.
    pub map: String,
    /// Whether that round is a stage of a campaign.
    pub campaign: bool,
    /// Connected clients, people and bots alike. Fill-in bots are not counted.
    pub players: u32,
    /// Seats.
    pub max_players: u32,
    /// The names of those clients, people first. It is empty on a server with a password, and may be cut short.
    pub names: Vec<String>,
}
