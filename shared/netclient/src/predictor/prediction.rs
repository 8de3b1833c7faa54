//! Client-side prediction of the player's own state. When a snapshot differs from what was predicted, the
//! later inputs are replayed on top of it.

use std::collections::VecDeque;

use glam::Vec3;
use sortie_core::{Between, Game, Replica, Tick};
use sortie_protocol::Phase;

/// A snapshot that moves the avatar by more than this counts as a correction.
const CORRECTION_M: f32 = 0.01;
/// An error larger than this is not smoothed, and the avatar jumps.
const MAX_SMOOTHED_ERROR_M: f32 = 3.0;
/// The share of an error that is left after each tick. It halves in about 70 ms.
const ERROR_DECAY: f32 = 0.85;

pub(super) struct Prediction<G: Game> {
    /// The newest snapshot's tick and state.
    confirmed: (Tick, G::Own),
    /// For each tick after that one: its input, and the state that resulted.
    predicted: VecDeque<(G::Input, G::Own)>,
    /// Where the avatar was shown, less where it has turned out to be.
    error: Vec3,
}

impl<G: Game> Prediction<G> {
    pub(super) fn new(tick: Tick, own: G::Own) -> Self {
        Self { confirmed: (tick, own), predicted: VecDeque::new(), error: Vec3::ZERO }
    }

    /// The last tick predicted.
    pub(super) fn newest_tick(&self) -> Tick {
        self.confirmed.0 + self.predicted.len() as u32
    }

    /// The state at the last tick predicted.
    pub(super) fn newest_state(&self) -> &G::Own {
        self.predicted.back().map_or(&self.confirmed.1, |(_, own)| own)
    }

    /// The inputs for the ticks after `tick` that are still to be confirmed, oldest first.
    pub(super) fn inputs_after(&self, tick: Tick) -> impl Iterator<Item = G::Input> {
        self.predicted.iter().skip(tick.since(self.confirmed.0) as usize).map(|(input, _)| *input)
    }

    /// Predicts one more tick.
    pub(super) fn step(
        &mut self,
        replica: &G::Replica,
        phase: Phase,
        input: G::Input,
        effects: &mut Vec<G::Effect>,
    ) {
        let mut own = *self.newest_state();
        if let Some(tick) = phase.game_tick_at(self.newest_tick() + 1) {
            replica.predict(&mut own, &input, tick, effects);
        }
        self.predicted.push_back((input, own));
        self.error *= ERROR_DECAY;
    }

    /// Takes in the server's state for `tick`. Returns whether that was a correction.
    pub(super) fn reconcile(&mut self, replica: &G::Replica, phase: Phase, tick: Tick, own: G::Own) -> bool {
        let old_place = replica.avatar_place(self.newest_state());
        let was_predicted = tick <= self.newest_tick();
        let is_in_play = phase.game_tick_at(tick).is_some();
        let newly_confirmed = (tick.since(self.confirmed.0) as usize).min(self.predicted.len());
        let expected = self.predicted.drain(..newly_confirmed).next_back().map(|(_, own)| own);
        self.confirmed = (tick, own);
        if expected == Some(own) && was_predicted && is_in_play {
            return false;
        }
        self.replay_inputs(replica, phase);
        let new_place = replica.avatar_place(self.newest_state());
        let same_life = old_place.zip(new_place).filter(|(old, new)| old.life == new.life);
        let shift = same_life.map(|(old, new)| old.position - new.position);
        self.error = shift
            .map(|shift| self.error + shift)
            .filter(|error| error.length() < MAX_SMOOTHED_ERROR_M)
            .unwrap_or_default();
        // A snapshot from beyond the last tick predicted, as after a blackout, can be a correction too.
        expected.is_some() && is_in_play && shift.is_some_and(|shift| shift.length() > CORRECTION_M)
    }

    /// The state at the room's `tick`, which lies within the last tick predicted, and the offset at
    /// which to draw it.
    pub(super) fn at(&self, tick: f64) -> (Between<G::Own>, Vec3) {
        let previous = self.predicted.iter().nth_back(1).map_or(self.confirmed.1, |(_, own)| *own);
        let fraction = (tick - f64::from(self.newest_tick().0) + 1.0).clamp(0.0, 1.5) as f32;
        let own = Between { from: previous, to: *self.newest_state(), fraction };
        (own, self.error * ERROR_DECAY.powf(fraction))
    }

    fn replay_inputs(&mut self, replica: &G::Replica, phase: Phase) {
        let (mut tick, mut own) = self.confirmed;
        // These were shown when each tick was first predicted.
        let mut repeated_effects = Vec::new();
        for (input, result) in &mut self.predicted {
            tick = tick + 1;
            if let Some(game_tick) = phase.game_tick_at(tick) {
                replica.predict(&mut own, input, game_tick, &mut repeated_effects);
            }
            *result = own;
        }
    }
}
