//! What a watcher asks for, and the *feed* that answers: a room's rounds as they are recorded, or a stored replay.
//!
//! A watcher opens a [tunnel](crate::tunnel), and seals a [`WatchDocument`] where a player seals a join. The server
//! then sends [`FeedMessage`]s as one stream of bytes, which it cuts into sealed WebSocket messages.

use std::fmt::{self, Display, Formatter};

use serde::{Deserialize, Serialize};

use crate::{Malformed, Refusal};

/// The longest payload of a message. It has room for a replay's largest part, with its highlights.
pub const MAX_PAYLOAD_BYTES: usize = 20 << 20;
/// A kind's letter, and the payload's length in 32 little-endian bits.
const HEAD_BYTES: usize = 5;

/// A watcher's sealed document.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct WatchDocument {
    /// The request. This key is what tells the document from a join.
    pub watch: FeedRequest,
}

/// Asks for a feed. Only `version` is required.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FeedRequest {
    /// The client's [`VERSION`](crate::VERSION).
    pub version: u32,
    /// The file name of the replay to fetch. With none, the feed is of a room.
    #[serde(default)]
    pub replay: Option<String>,
    /// The room to watch; the server's first if none.
    #[serde(default)]
    pub room: Option<String>,
    /// The server's password, if it has one.
    #[serde(default)]
    pub password: Option<String>,
}

/// One message of a feed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FeedMessage {
    /// The request is refused, or the watcher is sent away. Nothing follows.
    Refused(Refusal),
    /// What there is to see of the room. It is repeated, so that a live feed is never silent for long.
    Status(FeedStatus),
    /// A round begins, or begins again after a gap.
    Opening {
        /// How long the server holds back each part of this round.
        delay_ms: u32,
        /// The bytes with which the round's replay begins.
        bytes: Vec<u8>,
    },
    /// The round's next part.
    Part {
        /// Whether playing can start here. The first part after an opening has a keyframe.
        has_keyframe: bool,
        /// The part, as a replay holds it.
        bytes: Vec<u8>,
    },
    /// The bytes with which the round's replay ends.
    Ending(Vec<u8>),
    /// A stored replay of that many bytes follows.
    FileSize(u64),
    /// The next bytes of the stored replay.
    FileData(Vec<u8>),
}

/// Whether a spectator has something to see, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FeedStatus {
    /// A round's parts are coming.
    Showing,
    /// The room has no client.
    NobodyPlaying,
    /// The room has clients, who are in a lobby, a countdown or the results.
    BetweenRounds,
    /// A round is being played, and its first part is still held back.
    StartsIn {
        /// How long until that part is sent, if the room keeps time.
        seconds: u32,
    },
    /// The round's clock stands still.
    Paused,
}

/// Cuts a feed's bytes into its messages.
#[derive(Default)]
pub struct FeedDecoder {
    bytes: Vec<u8>,
    /// How many of those have been decoded.
    consumed: usize,
}

impl FeedMessage {
    /// The message's head and payload.
    pub fn encode(&self) -> Vec<u8> {
        match self {
            Self::Refused(refusal) => with_head(b'X', &[&to_json(refusal)]),
            Self::Status(status) => with_head(b'S', &[&to_json(status)]),
            Self::Opening { delay_ms, bytes } => with_head(b'O', &[&delay_ms.to_le_bytes(), bytes]),
            Self::Part { has_keyframe: true, bytes } => with_head(b'K', &[bytes]),
            Self::Part { has_keyframe: false, bytes } => with_head(b'P', &[bytes]),
            Self::Ending(bytes) => with_head(b'E', &[bytes]),
            Self::FileSize(size) => with_head(b'F', &[&size.to_le_bytes()]),
            Self::FileData(bytes) => with_head(b'D', &[bytes]),
        }
    }

    /// Gives nothing for a kind or a status that a later release has added.
    fn decode(kind: u8, payload: &[u8]) -> Result<Option<Self>, Malformed> {
        Ok(Some(match kind {
            b'X' => Self::Refused(serde_json::from_slice(payload).map_err(|_| Malformed)?),
            b'S' => return Ok(serde_json::from_slice(payload).ok().map(Self::Status)),
            b'O' => {
                let (delay_ms, bytes) = payload.split_first_chunk().ok_or(Malformed)?;
                Self::Opening { delay_ms: u32::from_le_bytes(*delay_ms), bytes: bytes.into() }
            }
            b'K' | b'P' => Self::Part { has_keyframe: kind == b'K', bytes: payload.into() },
            b'E' => Self::Ending(payload.into()),
            b'F' => Self::FileSize(u64::from_le_bytes(payload.try_into().map_err(|_| Malformed)?)),
            b'D' => Self::FileData(payload.into()),
            _ => return Ok(None),
        }))
    }
}

impl FeedDecoder {
    /// Adds the next bytes. Take every whole message before adding more.
    pub fn push(&mut self, bytes: &[u8]) {
        self.bytes.drain(..std::mem::take(&mut self.consumed));
        self.bytes.extend_from_slice(bytes);
    }

    /// The next message, once all of it has come.
    pub fn next_message(&mut self) -> Result<Option<FeedMessage>, Malformed> {
        while let Some((head, rest)) = self.bytes[self.consumed..].split_first_chunk::<HEAD_BYTES>() {
            let [kind, length @ ..] = *head;
            let length = u32::from_le_bytes(length) as usize;
            if length > MAX_PAYLOAD_BYTES {
                return Err(Malformed);
            }
            let Some(payload) = rest.get(..length) else { break };
            self.consumed += HEAD_BYTES + length;
            if let Some(message) = FeedMessage::decode(kind, payload)? {
                return Ok(Some(message));
            }
        }
        Ok(None)
    }
}

/// One sentence for a spectator whose picture stands still.
impl Display for FeedStatus {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Showing => write!(f, "Waiting for more of the round."),
            Self::NobodyPlaying => write!(f, "Nobody is playing in this room."),
            Self::BetweenRounds => write!(f, "Waiting for the next round to begin."),
            Self::StartsIn { seconds } => {
                write!(f, "Spectators see this round late; it shows in {seconds} s.")
            }
            Self::Paused => write!(f, "The round is paused."),
        }
    }
}

fn with_head(kind: u8, pieces: &[&[u8]]) -> Vec<u8> {
    let payload = pieces.concat();
    [&[kind][..], &(payload.len() as u32).to_le_bytes(), &payload].concat()
}

fn to_json(document: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(document).expect("a feed's documents are plain data")
}
