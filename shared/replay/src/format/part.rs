//! A part as it is stored: its frames' numbers by column, and everything else as JSON.

use std::fmt;

use serde::de::{IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;
use sortie_core::{EntityId, Highlight, PlayerId, Tick};

use super::chunk::{Kind, Span, deflate, encode_chunk, from_json, inflate, to_json};
use super::{Table, columns, varint};
use crate::limits::{MAX_CHUNK_BYTES, MAX_FRAMES_PER_PART, MAX_JSON_BYTES};
use crate::{Player, ReplayError, Schema};

const SEATS: usize = 1 << u8::BITS;

/// A [`Part`](crate::Part) of whichever game, and of whichever release.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RawPart {
    /// The state of the round at the first frame, if playing can start here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keyframe: Option<RawKeyframe>,
    /// The frames, in order. There is at least one.
    #[serde(deserialize_with = "read_frames")]
    pub frames: Vec<RawFrame>,
    /// The highlights among the frames' effects. They are stored apart from the frames, so a part that is read has none.
    #[serde(skip)]
    pub highlights: Vec<(Tick, Highlight)>,
}

/// A [`Keyframe`](crate::Keyframe) of whichever game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RawKeyframe {
    /// Everyone who has a seat.
    pub players: Vec<Player>,
    /// The game's set-up document.
    pub setup: Box<RawValue>,
    /// Whether parts were lost before this one.
    #[serde(default)]
    pub follows_gap: bool,
}

/// A [`Frame`](crate::Frame) of whichever game.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RawFrame {
    /// The game's tick.
    pub tick: Tick,
    /// The entities.
    #[serde(skip)]
    pub entities: Table,
    /// The seats.
    #[serde(skip)]
    pub seats: Table,
    /// Who has taken a seat since the last frame.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub joined: Vec<Player>,
    /// The effects since the last frame, each with how many ticks before this one it happened.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub effects: Vec<(u32, Box<RawValue>)>,
    /// The events since the last frame, each with the one seat that it is for, unless it is for all.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<(Option<PlayerId>, Box<RawValue>)>,
}

impl RawPart {
    /// The chunks that hold the part.
    pub fn encode(&self) -> Vec<u8> {
        let tick_of = |frame: Option<&RawFrame>| frame.map(|frame| frame.tick).unwrap_or_default();
        let span = Span { first: tick_of(self.frames.first()), last: tick_of(self.frames.last()) };
        let mut bytes = Vec::new();
        if !self.highlights.is_empty() {
            bytes = encode_chunk(Kind::Highlights, span, &deflate(&[&to_json(&self.highlights)]));
        }

        let mut outline = Vec::new();
        let mut changes = Vec::new();
        let entities: Vec<_> = self.frames.iter().map(|frame| &frame.entities).collect();
        let seats: Vec<_> = self.frames.iter().map(|frame| &frame.seats).collect();
        columns::write(&entities, &mut outline, &mut changes);
        columns::write(&seats, &mut outline, &mut changes);

        let json = to_json(self);
        let mut text = Vec::new();
        varint::write(json.len() as u32, &mut text);
        varint::write(outline.len() as u32, &mut text);
        text.extend(json);
        let kind = if self.keyframe.is_some() { Kind::KeyPart } else { Kind::Part };
        bytes.extend(encode_chunk(kind, span, &deflate(&[&text, &outline, &changes])));
        bytes
    }

    /// Reads a chunk's payload. `span` and `has_keyframe` are what the chunk's head says of it.
    pub(crate) fn decode(
        payload: &[u8],
        schema: &Schema,
        span: Span,
        has_keyframe: bool,
    ) -> Result<Self, ReplayError> {
        let unpacked = inflate(payload, MAX_CHUNK_BYTES)?;
        let mut rest = &unpacked[..];
        let json_bytes = varint::read(&mut rest)? as usize;
        let outline_bytes = varint::read(&mut rest)? as usize;
        let wrong_length = || ReplayError::damaged("a part is not as long as it says");
        let json = rest.split_off(..json_bytes).filter(|json| json.len() <= MAX_JSON_BYTES);
        let mut part: Self = from_json(json.ok_or_else(wrong_length)?)?;
        let mut outline = rest.split_off(..outline_bytes).ok_or_else(wrong_length)?;
        if !part.fits(span) || part.keyframe.is_some() != has_keyframe {
            return Err(ReplayError::damaged("a part's frames are out of place"));
        }

        let count = part.frames.len();
        let entities = columns::read(count, schema.entity.len(), EntityId::SLOTS, &mut outline, &mut rest)?;
        let seats = columns::read(count, schema.seat.len(), SEATS, &mut outline, &mut rest)?;
        for (frame, (entities, seats)) in part.frames.iter_mut().zip(entities.into_iter().zip(seats)) {
            frame.entities = entities;
            frame.seats = seats;
        }
        let listed = part.keyframe.iter_mut().flat_map(|keyframe| &mut keyframe.players);
        for player in listed.chain(part.frames.iter_mut().flat_map(|frame| &mut frame.joined)) {
            player.clean();
        }
        Ok(part)
    }

    fn fits(&self, span: Span) -> bool {
        self.frames.len() <= MAX_FRAMES_PER_PART
            && self.frames.is_sorted_by(|earlier, later| earlier.tick < later.tick)
            && self.frames.first().is_some_and(|frame| frame.tick == span.first)
            && self.frames.last().is_some_and(|frame| frame.tick == span.last)
    }
}

/// Keeps no more frames than it takes to know that there are too many. A few kilobytes unpack to a million empty ones.
fn read_frames<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<RawFrame>, D::Error> {
    struct FramesVisitor;

    impl<'de> Visitor<'de> for FramesVisitor {
        type Value = Vec<RawFrame>;

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            formatter.write_str("a list of frames")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
            let mut frames = Vec::new();
            while let Some(frame) = list.next_element()? {
                frames.push(frame);
                if frames.len() > MAX_FRAMES_PER_PART {
                    IgnoredAny.visit_seq(list)?;
                    break;
                }
            }
            Ok(frames)
        }
    }

    deserializer.deserialize_seq(FramesVisitor)
}

/// Reads an unpacked chunk of highlights. Those of a kind that this release lacks are left out.
pub(crate) fn decode_highlights(json: &[u8]) -> Result<Vec<(Tick, Highlight)>, ReplayError> {
    let stored: Vec<(Tick, Box<RawValue>)> = from_json(json)?;
    let read = |(tick, json): &(Tick, Box<RawValue>)| Some((*tick, serde_json::from_str(json.get()).ok()?));
    Ok(stored.iter().filter_map(read).collect())
}
