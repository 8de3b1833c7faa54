//! Valve's server queries, which browsers, monitors and our own LAN search send to the game port.
//!
//! Numbers are little-endian, and text is UTF-8 that ends in a zero. The text that is written or read here
//! is cleaned, so none can end its field early or act on the terminal that shows it.

mod fields;
mod info;
#[cfg(test)]
mod tests;

use self::fields::{FieldReader, FieldWriter};
pub use self::info::Info;
use crate::Malformed;

/// Begins a message that is one datagram. No netcode packet begins so.
const SINGLE_HEADER: [u8; 4] = (-1i32).to_le_bytes();
/// Begins each part of a longer one.
const SPLIT_HEADER: [u8; 4] = (-2i32).to_le_bytes();
/// The longest datagram, as for the game's own.
const MAX_PART_BYTES: usize = 1232;
const PART_HEADER_BYTES: usize = 12;
/// Valve's top bit of a reply's number means "compressed", and python-a2s looks for it in bit 15.
const REPLY_NUMBER_MASK: u16 = 0x7fff;
/// The most players or rules in a reply. The count of players is one byte, and so is that of parts.
const MAX_ROWS: usize = 255;
const INFO_PHRASE: &[u8] = b"Source Engine Query\0";

/// What a request sends in place of a challenge, until it has one.
pub const NO_CHALLENGE: u32 = u32::MAX;

/// The kind of a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// `A2S_INFO`.
    Info,
    /// `A2S_PLAYER`.
    Players,
    /// `A2S_RULES`.
    Rules,
}

/// A query. None is shorter than the [`Reply::Challenge`] that it may get.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Request {
    /// The kind of query.
    pub topic: Topic,
    /// The challenge that the server gave this sender, or [`NO_CHALLENGE`].
    pub challenge: u32,
}

impl Request {
    /// Encodes the query as a datagram.
    pub fn encode(self) -> Vec<u8> {
        let challenge = &self.challenge.to_le_bytes()[..];
        match self.topic {
            Topic::Info if self.challenge == NO_CHALLENGE => [&SINGLE_HEADER[..], b"T", INFO_PHRASE].concat(),
            Topic::Info => [&SINGLE_HEADER[..], b"T", INFO_PHRASE, challenge].concat(),
            Topic::Players => [&SINGLE_HEADER[..], b"U", challenge].concat(),
            Topic::Rules => [&SINGLE_HEADER[..], b"V", challenge].concat(),
        }
    }

    /// Reads a datagram. What follows the challenge is ignored, as some browsers pad their requests.
    pub fn decode(datagram: &[u8]) -> Result<Self, Malformed> {
        let mut reader = FieldReader(datagram);
        reader.expect(&SINGLE_HEADER)?;
        let (topic, challenge) = match &reader.bytes()? {
            b"T" => {
                reader.expect(INFO_PHRASE)?;
                (Topic::Info, reader.bytes().unwrap_or(NO_CHALLENGE.to_le_bytes()))
            }
            b"U" => (Topic::Players, reader.bytes()?),
            b"V" => (Topic::Rules, reader.bytes()?),
            _ => return Err(Malformed),
        };
        Ok(Self { topic, challenge: u32::from_le_bytes(challenge) })
    }
}

/// A line of [`Reply::Players`].
#[derive(Clone, Debug, PartialEq)]
pub struct Player {
    /// The name on the scoreboard.
    pub name: String,
    /// The points in the current round.
    pub score: i32,
    /// The time since the player connected.
    pub seconds: f32,
}

/// A server's reply to a query.
#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    /// "Ask again with this number", which only someone at the sender's address learns.
    Challenge(u32),
    /// A summary of the server.
    Info(Info),
    /// Who is playing. Only the first 255 are sent.
    Players(Vec<Player>),
    /// Names and their values. Only the first 255 are sent.
    Rules(Vec<(String, String)>),
}

impl Reply {
    /// Encodes the reply as one datagram, or as several parts. `number` tells those from another reply's parts.
    pub fn encode(&self, number: u16) -> Vec<Vec<u8>> {
        let whole = self.encode_whole();
        if whole.len() <= MAX_PART_BYTES {
            return vec![whole];
        }
        let parts = whole.chunks(MAX_PART_BYTES - PART_HEADER_BYTES);
        let number = u32::from(number & REPLY_NUMBER_MASK).to_le_bytes();
        let count = parts.len() as u8;
        let size = (MAX_PART_BYTES as u16).to_le_bytes();
        parts
            .zip(0..)
            .map(|(part, index)| [&SPLIT_HEADER[..], &number, &[count, index], &size, part].concat())
            .collect()
    }

    /// Reads a reply that is whole: one datagram, or parts that have been joined.
    pub fn decode(message: &[u8]) -> Result<Self, Malformed> {
        let mut reader = FieldReader(message);
        reader.expect(&SINGLE_HEADER)?;
        match &reader.bytes()? {
            b"A" => Ok(Self::Challenge(u32::from_le_bytes(reader.bytes()?))),
            b"I" => Info::read(&mut reader).map(Self::Info),
            b"D" => {
                let [count] = reader.bytes()?;
                (0..count).map(|_| Player::read(&mut reader)).collect::<Result<_, _>>().map(Self::Players)
            }
            b"E" => {
                let count = u16::from_le_bytes(reader.bytes()?);
                let rules = (0..count).map(|_| Ok((reader.text()?, reader.text()?)));
                rules.collect::<Result<_, _>>().map(Self::Rules)
            }
            _ => Err(Malformed),
        }
    }

    fn encode_whole(&self) -> Vec<u8> {
        let mut out = FieldWriter(SINGLE_HEADER.into());
        match self {
            Self::Challenge(number) => _ = out.bytes(b"A").bytes(&number.to_le_bytes()),
            Self::Info(info) => info.write(out.bytes(b"I")),
            Self::Players(players) => {
                out.bytes(b"D").bytes(&[players.len().min(MAX_ROWS) as u8]);
                for (index, Player { name, score, seconds }) in players.iter().take(MAX_ROWS).enumerate() {
                    out.bytes(&[index as u8]).text(name);
                    out.bytes(&score.to_le_bytes()).bytes(&seconds.to_le_bytes());
                }
            }
            Self::Rules(rules) => {
                out.bytes(b"E").bytes(&(rules.len().min(MAX_ROWS) as u16).to_le_bytes());
                for (name, value) in rules.iter().take(MAX_ROWS) {
                    out.text(name).text(value);
                }
            }
        }
        out.0
    }
}

impl Player {
    fn read(reader: &mut FieldReader) -> Result<Self, Malformed> {
        let [_index] = reader.bytes()?;
        Ok(Self {
            name: reader.text()?,
            score: i32::from_le_bytes(reader.bytes()?),
            seconds: f32::from_le_bytes(reader.bytes()?),
        })
    }
}
