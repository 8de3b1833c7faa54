//! Everything that crosses the network: the join documents, reliable messages, inputs, snapshots and feeds.
//!
//! It turns values into bytes and back. It knows no game, and touches no socket or clock.
//! `docs/protocol.md` describes the formats.

pub mod a2s;
mod bits;
mod clip;
pub mod feed;
mod inputs;
mod join;
mod link;
mod message;
mod reason;
mod snapshot;
mod text_limits;
pub mod tunnel;
mod wire;

pub use clip::{ClipKind, EncodedClip, MAX_CLIP_BYTES, MAX_CLIP_ENTITIES, MAX_CLIP_TICKS};
pub use inputs::{InputPacket, MAX_INPUTS_PER_PACKET, Receipt};
pub use join::{JoinAnswer, JoinRequest, Refusal, RefusalCode, RoomInfo, ServerInfo};
pub use link::{Link, LinkError, MAX_UNRELIABLE_BYTES, is_safe_datagram};
pub use message::{
    Activity, ClientMessage, Lobby, Member, Phase, RoundStart, Scene, ServerMessage, Standing, Story,
};
pub use reason::{Attempts, Reason};
pub use snapshot::{Acks, EncodedEffect, EntityHistory, Snapshot, SnapshotDecoder, SnapshotEncoder};
pub use text_limits::{MAX_CHAT_CHARS, MAX_NAME_CHARS, MAX_NOTICE_CHARS, MAX_TITLE_CHARS};
pub use wire::{Malformed, decode, encode};

/// The version of the protocol, which a client names when it joins.
pub const VERSION: u32 = 2;
/// Netcode's protocol id. It never changes: versions are settled in words by the join.
pub const NETCODE_ID: u64 = u64::from_be_bytes(*b"SORTIE\0\0");
/// The name of a person who has given none.
pub const DEFAULT_NAME: &str = "Player";
/// The game port, for both TCP and UDP.
pub const DEFAULT_PORT: u16 = 7777;
/// A client that remembers certificates offers this protocol in its TLS handshake. The server then shows its own
/// certificate, and not one for browsers, which changes at each renewal.
pub const PINNING_ALPN: &[u8] = b"sortie";
/// The size of a buffer to receive into. Neither side sends a datagram of over 1,232 bytes.
pub const MAX_DATAGRAM_BYTES: usize = 1400;
/// What IPv4 and UDP add to a datagram, as counted in traffic figures.
pub const DATAGRAM_HEADER_BYTES: usize = 28;
/// How long after a timeout a client can come back to its seat and score.
pub const RESUME_WITHIN_S: u32 = 60;
/// How long either side waits for a silent peer.
pub const TIMEOUT_S: i32 = 5;
