//! The encoding of reliable messages. This is the only module that names bincode, which is unmaintained and may one day be replaced.

use bincode::config::{self, Config};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The most memory that decoding one message may claim.
const DECODE_LIMIT_BYTES: usize = 4 << 20;

fn settings() -> impl Config {
    config::standard().with_limit::<DECODE_LIMIT_BYTES>()
}

/// The error for bytes that do not decode as what the protocol expects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a message was malformed")]
pub struct Malformed;

/// Encodes a message.
pub fn encode<T: Serialize>(message: &T) -> Vec<u8> {
    bincode::serde::encode_to_vec(message, settings()).expect("messages are plain data of known length")
}

/// Decodes a message. Bytes that are left over are an error.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Malformed> {
    match bincode::serde::decode_from_slice(bytes, settings()) {
        Ok((message, used)) if used == bytes.len() => Ok(message),
        _ => Err(Malformed),
    }
}
