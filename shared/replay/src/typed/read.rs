//! Reads stored frames into the types that a game has in this release.

use std::marker::PhantomData;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use sortie_core::{Audience, PlayerId, Record, Recorded, clean_text};

use super::mapping::RowMapping;
use super::{Frame, Keyframe, Part, Seat};
use crate::{RawFrame, RawKeyframe, RawPart, ReplayError, Schema};

/// How much of serde's complaint about a set-up document is passed on. It may quote the file.
const MAX_CAUSE_CHARS: usize = 200;

/// Reads the parts of one replay.
///
/// A field that this release lacks is skipped, and one that the replay lacks takes its default. An effect or an event that
/// this release cannot read is left out, and so is an entity of a kind that it does not have.
pub struct PartReader<G> {
    entity: RowMapping,
    seat: RowMapping,
    game: PhantomData<fn() -> G>,
}

impl<G: Recorded> PartReader<G> {
    /// A reader for a replay whose header has that schema.
    pub fn new(stored: &Schema) -> Self {
        let current = Schema::of::<G>();
        let mut seat_defaults = Vec::new();
        Seat::<G>::default().store(&mut seat_defaults);
        Self {
            entity: RowMapping::new(&stored.entity, &current.entity, &G::Entity::default().fields()),
            seat: RowMapping::new(&stored.seat, &current.seat, &seat_defaults),
            game: PhantomData,
        }
    }

    /// Reads a part. It fails only for a keyframe whose set-up document this release cannot read.
    pub fn read(&self, part: RawPart) -> Result<Part<G>, ReplayError> {
        let keyframe = part.keyframe.map(read_keyframe).transpose()?;
        let frames = part.frames.into_iter().map(|frame| Arc::new(self.read_frame(frame))).collect();
        Ok(Part { keyframe, frames })
    }

    fn read_frame(&self, RawFrame { tick, entities, seats, joined, effects, events }: RawFrame) -> Frame<G> {
        let known_entities = entities.rows().filter(|(_, row)| self.entity.knows_kind(row));
        let seat = |row| Seat::load(&mut self.seat.numbers(row));
        let audience = |seat: Option<PlayerId>| seat.map_or(Audience::Everyone, Audience::Only);
        Frame {
            tick,
            entities: known_entities
                .map(|(id, row)| (id, Record::load(&mut self.entity.numbers(row))))
                .collect(),
            seats: seats.rows().map(|(id, row)| (PlayerId(id.index as u8), seat(row))).collect(),
            joined,
            effects: effects
                .iter()
                .filter_map(|(age, json)| Some((tick.back(*age), if_known(json)?)))
                .collect(),
            events: events.iter().filter_map(|(to, json)| Some((audience(*to), if_known(json)?))).collect(),
        }
    }
}

fn read_keyframe<G: Recorded>(keyframe: RawKeyframe) -> Result<Keyframe<G>, ReplayError> {
    let setup = serde_json::from_str(keyframe.setup.get()).map_err(|cause| {
        let cause = clean_text(&cause.to_string(), MAX_CAUSE_CHARS);
        ReplayError::Unplayable(format!("its round is set up in a way that this release lacks ({cause})"))
    })?;
    Ok(Keyframe { players: keyframe.players, setup, follows_gap: keyframe.follows_gap })
}

fn if_known<T: DeserializeOwned>(json: &RawValue) -> Option<T> {
    serde_json::from_str(json.get()).ok()
}
