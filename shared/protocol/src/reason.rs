//! Why a server refuses a join or ends a connection. A reason travels as a code with its values, and the client
//! puts it into words.

use std::fmt::{self, Display, Formatter};

use serde::{Deserialize, Serialize};

use crate::RefusalCode;

/// A reason, with the values that its sentence needs. Its text comes from the server, so clean the sentence
/// before showing it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// The server is stopping.
    ShuttingDown,
    /// The host has kicked the player.
    Kicked {
        /// What the host wrote, which may be nothing.
        note: String,
    },
    /// The player's address is banned.
    Banned {
        /// When the ban ends, in RFC 3339, unless it never does.
        until: Option<String>,
        /// What the host wrote, which may be nothing.
        note: String,
    },
    /// The player was idle, and someone else needed the seat.
    ReplacedWhileIdle,
    /// The client is a bot, and a person needed the seat.
    ReplacedByPerson,
    /// The client sent a message that could not be decoded.
    UnreadableMessage,
    /// The room's game panicked.
    RoomFailed,
    /// The client connected with a token that had expired or been revoked.
    TokenRevoked,
    /// Every seat of the room is taken.
    RoomFull {
        /// The room's name.
        room: String,
        /// How many seats it has.
        seats: u8,
    },
    /// The server has as many clients as it can take, over all rooms.
    ServerFull,
    /// The room has stopped taking commands, as its tick is stuck.
    RoomUnresponsive,
    /// The player's address has its whole share of seats.
    AddressFull {
        /// That share.
        seats: u32,
    },
    /// The client and the server speak different versions of the protocol.
    Version {
        /// The client's version.
        client: u32,
        /// The server's version.
        server: u32,
    },
    /// The server has a password, and the join gave none.
    PasswordNeeded,
    /// The join gave another password than the server's.
    PasswordWrong,
    /// The join named a room that the server does not have.
    NoSuchRoom {
        /// The name that was asked for.
        name: String,
        /// The names of the server's rooms.
        rooms: Vec<String>,
    },
    /// The address has made too many attempts of one kind.
    RateLimited {
        /// Which kind.
        attempts: Attempts,
        /// How long until it may try again.
        wait_s: u32,
    },
    /// The address has too many TCP connections open.
    TooManyConnections,
    /// The resume key is from an earlier run of the server.
    ServerRestarted,
    /// The seat that the resume key was for has been given up.
    SeatExpired,
    /// The body of the join is not a join request.
    MalformedRequest {
        /// What the JSON parser said.
        cause: String,
    },
    /// The body of the join is too long.
    RequestTooLong {
        /// The limit.
        max_bytes: u32,
    },
    /// The body of the join did not arrive in time.
    RequestTooSlow {
        /// The limit.
        max_s: u32,
    },
    /// The join came over plain HTTP, where a listener would read its answer.
    NotEncrypted,
    /// The join came from a page of another site.
    OtherSite,
    /// The host has turned spectators off.
    NoSpectators,
    /// The server has as many spectators as its host allows.
    SpectatorsFull {
        /// That many.
        spectators: u32,
    },
    /// The spectator's address has its whole share of spectators.
    AddressSpectatorsFull {
        /// That share.
        spectators: u32,
    },
    /// The spectator has fallen too far behind their feed.
    SpectatorTooSlow,
    /// The server has no replay of that name whose round is over.
    NoSuchReplay,
    /// The server is sending as many replays as it may.
    TooManyDownloads,
    /// The request needs the password, and came over plain HTTP, where a listener would read that.
    PasswordNeedsHttps,
}

/// The kinds of attempt whose rate a server limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Attempts {
    /// Joins.
    Joins,
    /// Joins with a wrong password.
    WrongPasswords,
    /// Joins that resume a seat.
    Resumes,
}

impl Reason {
    /// The broad kind of this reason, which decides a refusal's HTTP status and its label in the metrics.
    pub fn code(&self) -> RefusalCode {
        match self {
            Self::MalformedRequest { .. }
            | Self::RequestTooLong { .. }
            | Self::RequestTooSlow { .. }
            | Self::NotEncrypted
            | Self::OtherSite => RefusalCode::BadRequest,
            Self::Version { .. } => RefusalCode::Version,
            Self::PasswordNeeded | Self::PasswordWrong | Self::PasswordNeedsHttps => RefusalCode::Password,
            Self::NoSuchReplay => RefusalCode::NoSuchReplay,
            Self::NoSuchRoom { .. } => RefusalCode::NoSuchRoom,
            Self::RoomFull { .. }
            | Self::ServerFull
            | Self::RoomUnresponsive
            | Self::NoSpectators
            | Self::SpectatorsFull { .. } => RefusalCode::Full,
            Self::Banned { .. } => RefusalCode::Banned,
            Self::AddressFull { .. }
            | Self::RateLimited { .. }
            | Self::TooManyConnections
            | Self::AddressSpectatorsFull { .. }
            | Self::TooManyDownloads => RefusalCode::TooMany,
            Self::ServerRestarted | Self::SeatExpired | Self::TokenRevoked => RefusalCode::Expired,
            Self::ShuttingDown
            | Self::Kicked { .. }
            | Self::ReplacedWhileIdle
            | Self::ReplacedByPerson
            | Self::UnreadableMessage
            | Self::SpectatorTooSlow
            | Self::RoomFailed => RefusalCode::Other,
        }
    }
}

/// One sentence for the player: what happened, and what to do about it.
impl Display for Reason {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::ShuttingDown => write!(f, "The server is shutting down."),
            Self::Kicked { note } => write!(f, "The host has removed you{}", ending(note)),
            Self::Banned { until: None, note } => {
                write!(f, "You are banned from this server{}", ending(note))
            }
            Self::Banned { until: Some(until), note } => {
                write!(f, "You are banned from this server until {until}{}", ending(note))
            }
            Self::ReplacedWhileIdle => write!(f, "You were idle, and a newcomer has taken your seat."),
            Self::ReplacedByPerson => write!(f, "A person has taken this bot's seat."),
            Self::UnreadableMessage => write!(f, "Your game sent a message that the server cannot read."),
            Self::RoomFailed => write!(f, "This room has stopped on an error in the server; join again."),
            Self::TokenRevoked => write!(f, "Your seat is no longer held; join again."),
            Self::RoomFull { room, seats } => {
                write!(f, "The room {room:?} is full ({seats} of {seats}); try again later.")
            }
            Self::ServerFull => write!(f, "The server is full; try again later."),
            Self::RoomUnresponsive => write!(f, "That room is not responding; try again later."),
            Self::AddressFull { seats } => {
                write!(f, "Your address has all the seats that one may have here ({seats}).")
            }
            Self::Version { client, server } if client > server => write!(
                f,
                "Your game's protocol ({client}) is newer than the server's ({server}); ask the host to update the \
                 server."
            ),
            Self::Version { client, server } => {
                write!(
                    f,
                    "Your game's protocol ({client}) is older than the server's ({server}); update your game."
                )
            }
            Self::PasswordNeeded => write!(f, "This server needs a password; ask the host for it."),
            Self::PasswordWrong => write!(f, "The password is wrong; ask the host for it."),
            Self::NoSuchRoom { name, rooms } => {
                write!(f, "There is no room called {name:?}; the rooms are: {}.", rooms.join(", "))
            }
            Self::RateLimited { attempts, wait_s } => {
                let attempts = match attempts {
                    Attempts::Joins => "joins",
                    Attempts::WrongPasswords => "wrong passwords",
                    Attempts::Resumes => "reconnections",
                };
                write!(f, "Too many {attempts} have come from your address; wait {wait_s} s.")
            }
            Self::TooManyConnections => {
                write!(f, "Too many connections are open from your address; try again in a few seconds.")
            }
            Self::ServerRestarted => write!(f, "The server has restarted, and your seat and score are gone."),
            Self::SeatExpired => write!(f, "The connection was lost, and your seat is no longer kept."),
            Self::MalformedRequest { cause } => write!(f, "This is not a join request: {cause}."),
            Self::RequestTooLong { max_bytes } => {
                write!(f, "The join request is over {max_bytes} bytes; shorten the name or the password.")
            }
            Self::RequestTooSlow { max_s } => {
                write!(f, "The join request took over {max_s} s to arrive; try again.")
            }
            Self::NotEncrypted => {
                write!(f, "Anyone on the network could read a join over plain HTTP; send it with https://.")
            }
            Self::OtherSite => {
                write!(f, "Another site's page cannot join here; open this server's own link.")
            }
            Self::NoSpectators => write!(f, "This server allows no spectators."),
            Self::SpectatorsFull { spectators } => {
                write!(
                    f,
                    "This server has all the spectators that it allows ({spectators}); try again later."
                )
            }
            Self::AddressSpectatorsFull { spectators } => {
                write!(f, "Your address has all the spectators that one may have here ({spectators}).")
            }
            Self::SpectatorTooSlow => write!(f, "Your connection is too slow to follow the round."),
            Self::NoSuchReplay => write!(
                f,
                "The server has no such replay; it may have been deleted, or its round may not be over."
            ),
            Self::TooManyDownloads => {
                write!(f, "The server is sending too many replays; try again in a few seconds.")
            }
            Self::PasswordNeedsHttps => write!(
                f,
                "This server needs a password, which anyone on the network could read over plain HTTP; use https://."
            ),
        }
    }
}

/// Ends a sentence with the host's note, or with a full stop if there is none.
fn ending(note: &str) -> String {
    if note.is_empty() { ".".into() } else { format!(": {note}") }
}
