//! One round of one game, as its events and snapshots describe it.

use std::any::Any;
use std::collections::VecDeque;
use std::time::Duration;

use glam::Vec3;
use sortie_core::{Between, EntityId, Game, PlayerId, Replica, SetupError, Tick};
use sortie_protocol::{Acks, Malformed, Phase, SnapshotDecoder, decode};

use super::interpolation::{EntityTracks, OwnTrack};
use super::{Applied, View, ViewClock, game_time};
use crate::StatCounts;

/// How many effects are kept for a renderer that is not taking them. The oldest go first.
pub(crate) const MAX_EFFECTS: usize = 512;

/// The parts of the state that a round uses, and that outlast it.
pub(super) struct RoundContext<'a> {
    pub(super) phase: Phase,
    pub(super) view_clock: &'a mut ViewClock,
    pub(super) stat_counts: &'a mut StatCounts,
}

/// A [`Round`] of whichever game.
pub(super) trait AnyRound: Any + Send {
    fn apply_event(&mut self, bytes: &[u8], context: &mut RoundContext) -> Result<(), Malformed>;

    fn apply_snapshot(
        &mut self,
        bytes: &[u8],
        now: Duration,
        context: &mut RoundContext,
    ) -> Result<Applied, Malformed>;

    /// The snapshots that have been received, once there has been one.
    fn acks(&self) -> Option<Acks>;
}

pub(crate) struct Round<G: Game> {
    me: PlayerId,
    pub(crate) replica: G::Replica,
    decoder: SnapshotDecoder<G::Own, G::Entity>,
    /// The newest snapshot's tick, and the viewer's own state in it.
    confirmed: Option<(Tick, G::Own)>,
    own: OwnTrack<G::Own>,
    entities: EntityTracks<G::Entity>,
    /// The effects that the renderer has not taken, each with the game's tick.
    effects: VecDeque<(Tick, G::Effect)>,
}

impl<G: Game> Round<G> {
    pub(super) fn open(number: u8, setup: G::Setup, me: PlayerId) -> Result<Self, SetupError> {
        Ok(Self {
            me,
            replica: G::Replica::open(setup, me)?,
            decoder: SnapshotDecoder::new(number),
            confirmed: None,
            own: OwnTrack::default(),
            entities: EntityTracks::default(),
            effects: VecDeque::new(),
        })
    }

    /// The newest snapshot's tick, and the viewer's own state in it.
    pub(crate) fn confirmed(&self) -> Option<(Tick, G::Own)> {
        self.confirmed
    }

    /// The entities at a tick of the room, in order of id.
    pub(crate) fn entities_at(&self, room_tick: f64) -> Vec<(EntityId, Between<G::Entity>)> {
        self.entities.at(room_tick)
    }

    pub(crate) fn take_effects(&mut self) -> Vec<(Tick, G::Effect)> {
        self.effects.drain(..).collect()
    }

    /// Everything, interpolated to a tick of the room. There is no view before the first snapshot.
    pub(super) fn view(&self, room_tick: f64, phase: Phase) -> Option<View<G>> {
        let tick = game_time(phase, room_tick);
        Some(View {
            tick,
            own: self.own.at(room_tick)?,
            confirmed: self.confirmed?,
            input: G::Input::default(),
            correction: Vec3::ZERO,
            others_tick: tick,
            others: self.entities_at(room_tick),
        })
    }

    /// Queues effects that happened at the room's tick `at`, and counts them in the statistics.
    pub(super) fn push_effects(
        &mut self,
        at: Tick,
        effects: impl IntoIterator<Item = G::Effect>,
        context: &mut RoundContext,
    ) {
        let game_tick = Tick(game_time(context.phase, at.0.into()) as u32);
        for effect in effects {
            if let Some(stat_event) = G::stat_event(&effect, self.me) {
                context.stat_counts.count(stat_event);
            }
            self.effects.push_back((game_tick, effect));
        }
        self.effects.drain(..self.effects.len().saturating_sub(MAX_EFFECTS));
    }
}

impl<G: Game> AnyRound for Round<G> {
    /// An event carries no tick, so its effects are given that of the newest snapshot.
    fn apply_event(&mut self, bytes: &[u8], context: &mut RoundContext) -> Result<(), Malformed> {
        let mut effects = Vec::new();
        self.replica.apply(decode(bytes)?, &mut effects);
        self.push_effects(self.decoder.acks().newest, effects, context);
        Ok(())
    }

    fn apply_snapshot(
        &mut self,
        bytes: &[u8],
        now: Duration,
        context: &mut RoundContext,
    ) -> Result<Applied, Malformed> {
        let Some(snapshot) = self.decoder.decode::<G::Effect>(bytes)? else { return Ok(Applied::Discarded) };
        context.view_clock.on_snapshot(now, snapshot.tick);
        let view_tick = context.view_clock.tick_at(now).unwrap_or_default();
        let life = self.replica.avatar_place(&snapshot.own).map(|place| place.life);
        self.confirmed = Some((snapshot.tick, snapshot.own));
        self.own.record(snapshot.tick, snapshot.own, life, view_tick);
        self.entities.record(snapshot.tick, &snapshot.entities, &snapshot.removed, view_tick);
        for (tick, effect) in snapshot.effects {
            self.push_effects(tick, [effect], context);
        }
        Ok(Applied::Snapshot { receipt: snapshot.receipt, bytes: bytes.len() })
    }

    fn acks(&self) -> Option<Acks> {
        self.confirmed.map(|_| self.decoder.acks())
    }
}
