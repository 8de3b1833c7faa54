//! Turns a few seconds of frames into a clip: one seat, what is nearest to it, and no more bytes than the limit.

use std::sync::Arc;

use sortie_core::{EntityId, Highlight, PlayerId, Recorded};
use sortie_protocol::{ClipKind, EncodedClip, MAX_CLIP_BYTES, ServerMessage, encode};
use sortie_replay::limits::MAX_FRAMES_PER_PART;
use sortie_replay::{Frame, Keyframe, Part, Player, encode_opening};

use super::history::Excerpt;
use crate::recording::RoundDescription;

/// A clip holds this many effects for each entity that it may hold.
const EFFECTS_PER_ENTITY: usize = 8;

/// What a clip is made from.
pub(super) struct Footage<G: Recorded> {
    pub(super) highlight: Highlight,
    /// The player through whose seat it is seen. Every frame has that seat.
    pub(super) player: Player,
    /// The players whom it is about.
    pub(super) actors: Vec<PlayerId>,
    pub(super) excerpt: Excerpt<G>,
}

/// Encodes the clips of one round.
pub(super) struct ClipEncoder {
    description: RoundDescription,
    /// The bytes with which every clip begins, once there has been one.
    opening: Option<Vec<u8>>,
}

impl ClipEncoder {
    pub(super) fn new(description: RoundDescription) -> Self {
        Self { description, opening: None }
    }

    /// The message for a clip with up to that many entities, unless it is too large.
    pub(super) fn encode<G: Recorded>(
        &mut self,
        kind: ClipKind,
        footage: &Footage<G>,
        max_entities: usize,
    ) -> Option<Vec<u8>> {
        let mut replay =
            self.opening.get_or_insert_with(|| encode_opening(&self.description.header::<G>())).clone();
        let setup = footage.excerpt.setup.clone();
        let mut keyframe =
            Some(Keyframe { players: vec![footage.player.clone()], setup, follows_gap: false });
        for frames in footage.nearest(max_entities).chunks(MAX_FRAMES_PER_PART) {
            replay.extend(Part { keyframe: keyframe.take(), frames: frames.into() }.to_raw().encode());
            if replay.len() > MAX_CLIP_BYTES {
                return None;
            }
        }
        Some(encode(&ServerMessage::Clip(EncodedClip::new(kind, footage.highlight, replay))))
    }
}

impl<G: Recorded> Footage<G> {
    /// The frames with only the one seat, and the nearest of what that is shown.
    fn nearest(&self, max_entities: usize) -> Vec<Arc<Frame<G>>> {
        let seat = self.player.id;
        let is_slot_kept = self.nearest_slots(max_entities);
        let is_kept = |(id, entity): &&(EntityId, G::Entity)| {
            is_slot_kept[usize::from(id.index)] && G::watcher_sees(seat, *id, entity)
        };
        let trim = |frame: &Arc<Frame<G>>| Frame {
            tick: frame.tick,
            entities: frame.entities.iter().filter(is_kept).copied().collect(),
            seats: frame.seat(seat).map(|state| (seat, *state)).into_iter().collect(),
            events: frame.events.iter().filter(|(audience, _)| audience.includes(seat)).cloned().collect(),
            ..Frame::default()
        };
        let mut frames: Vec<_> = self.excerpt.frames.iter().map(trim).collect();
        for (frame, effect) in self.nearest_effects(max_entities * EFFECTS_PER_ENTITY) {
            frames[frame].effects.push(self.excerpt.frames[frame].effects[effect].clone());
        }
        // The set-up document already has the first frame's events in it.
        if let Some(first) = frames.first_mut() {
            first.events.clear();
        }
        frames.into_iter().map(Arc::new).collect()
    }

    /// For each entity's slot, whether it is among those that come nearest. One choice for the whole clip keeps anything
    /// from flickering.
    fn nearest_slots(&self, count: usize) -> Vec<bool> {
        let mut least_m = vec![f32::INFINITY; EntityId::SLOTS];
        for frame in &self.excerpt.frames {
            let Some(seat) = frame.seat(self.player.id) else { continue };
            for (id, entity) in &frame.entities {
                if G::watcher_sees(self.player.id, *id, entity) {
                    let least_m = &mut least_m[usize::from(id.index)];
                    *least_m = least_m.min(G::entity_distance_m(&seat.own, &self.actors, *id, entity));
                }
            }
        }
        let mut slots: Vec<_> = (0..EntityId::SLOTS).filter(|&slot| least_m[slot].is_finite()).collect();
        slots.sort_by(|&one, &other| least_m[one].total_cmp(&least_m[other]));
        let mut is_kept = vec![false; EntityId::SLOTS];
        for &slot in slots.iter().take(count) {
            is_kept[slot] = true;
        }
        is_kept
    }

    /// The seat's highlights and then the nearest effects, in order of time. Each is given as the index of its frame and
    /// its index there. The first frame's effects happened before the clip.
    fn nearest_effects(&self, count: usize) -> Vec<(usize, usize)> {
        let mut ranked = Vec::new();
        for (frame_index, frame) in self.excerpt.frames.iter().enumerate().skip(1) {
            let Some(seat) = frame.seat(self.player.id) else { continue };
            for (index, (_, effect)) in frame.effects.iter().enumerate() {
                if G::highlight(effect).is_some_and(|it| it.player == self.player.id) {
                    ranked.push((f32::NEG_INFINITY, (frame_index, index)));
                } else if G::watcher_gets(self.player.id, effect) {
                    ranked
                        .push((G::effect_distance_m(&seat.own, &self.actors, effect), (frame_index, index)));
                }
            }
        }
        if ranked.len() > count {
            ranked.select_nth_unstable_by(count, |one, other| one.0.total_cmp(&other.0));
        }
        let mut kept: Vec<_> = ranked.into_iter().take(count).map(|(_, place)| place).collect();
        kept.sort_unstable();
        kept
    }
}
