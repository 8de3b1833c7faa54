//! Turns a game's frames into the form in which they are stored.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use sortie_core::{Audience, EntityId, Highlight, Record, Recorded, Tick};

use super::{Frame, Part, Seat};
use crate::limits::{MAX_EFFECTS_PER_PART, MAX_JSON_BYTES};
use crate::{FORMAT_VERSION, Header, RawFrame, RawKeyframe, RawPart, Schema, Table};

/// The JSON that a part's events and effects may take. The rest of a chunk's is left for its keyframe and its players.
const MAX_MESSAGE_BYTES: usize = MAX_JSON_BYTES / 4 * 3;
/// What is written round each of them.
const WRAPPER_BYTES: usize = 8;

impl Header {
    /// A header for a round of `G`, which says nothing yet of the mode, the map or the time.
    pub fn of<G: Recorded>() -> Self {
        Self { format: FORMAT_VERSION, game: G::NAME.into(), schema: Schema::of::<G>(), ..Self::default() }
    }
}

impl Schema {
    /// The fields that `G` has in this release.
    pub fn of<G: Recorded>() -> Self {
        let mut entity = Vec::new();
        G::Entity::default().describe("", &mut entity);
        Self { entity, seat: Seat::<G>::describe() }
    }
}

impl<G: Recorded> Part<G> {
    /// The part as it is stored, under [`Schema::of`]. What a reader would refuse as too much is left out.
    pub fn to_raw(&self) -> RawPart {
        let keyframe = self.keyframe.as_ref().map(|keyframe| RawKeyframe {
            players: keyframe.players.clone(),
            setup: to_json(&keyframe.setup),
            follows_gap: keyframe.follows_gap,
        });
        let max_effects = MAX_EFFECTS_PER_PART / self.frames.len().max(1);
        let mut frames: Vec<_> = self.frames.iter().map(|frame| frame.to_raw(max_effects)).collect();
        let mut bytes_left = MAX_MESSAGE_BYTES;
        for frame in &mut frames {
            frame.events.retain(|(_, json)| fits(json, &mut bytes_left));
        }
        for frame in &mut frames {
            frame.effects.retain(|(_, json)| fits(json, &mut bytes_left));
        }
        RawPart { keyframe, frames, highlights: self.highlights() }
    }

    /// A player who kills ten guards in one part gets one mark.
    fn highlights(&self) -> Vec<(Tick, Highlight)> {
        let mut seen = BTreeSet::new();
        let effects = self.frames.iter().flat_map(|frame| &frame.effects);
        let all = effects.filter_map(|(tick, effect)| Some((*tick, G::highlight(effect)?)));
        all.filter(|(_, it)| seen.insert((it.kind, it.player, it.other))).collect()
    }
}

impl<G: Recorded> Frame<G> {
    fn to_raw(&self, max_effects: usize) -> RawFrame {
        let mut in_order: Vec<_> = self.entities.iter().collect();
        in_order.sort_unstable_by_key(|(id, _)| *id);
        let mut entities = Table::default();
        for (id, entity) in in_order {
            entities.ids.push(*id);
            entities.numbers.extend_from_slice(&entity.fields());
        }
        let mut seats = Table::default();
        for (id, seat) in &self.seats {
            seats.ids.push(EntityId { index: id.0.into(), generation: 0 });
            seat.store(&mut seats.numbers);
        }

        // In a crowd with too many effects, the highlights are the last to go.
        let mut kept: Vec<_> = self.effects.iter().collect();
        if kept.len() > max_effects {
            kept.sort_by_key(|(_, effect)| G::highlight(effect).is_none());
            kept.truncate(max_effects);
        }
        let effects = kept.iter().map(|(tick, effect)| (self.tick.since(*tick), to_json(effect))).collect();
        let only = |audience| if let Audience::Only(seat) = audience { Some(seat) } else { None };
        let events = self.events.iter().map(|(audience, event)| (only(*audience), to_json(event))).collect();
        RawFrame { tick: self.tick, entities, seats, joined: self.joined.clone(), effects, events }
    }
}

/// Takes a message's length from the budget, if that has enough.
fn fits(json: &RawValue, bytes_left: &mut usize) -> bool {
    let rest = bytes_left.checked_sub(json.get().len() + WRAPPER_BYTES);
    *bytes_left = rest.unwrap_or(*bytes_left);
    rest.is_some()
}

fn to_json(message: &impl Serialize) -> Box<RawValue> {
    to_raw_value(message).expect("a game's messages are plain data")
}
