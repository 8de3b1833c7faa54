//! The player's own state, ahead of the server: rewind to each snapshot, and replay.

use std::collections::VecDeque;

use glam::Vec3;
use sortie_core::{Between, Game, Replica, Tick};
use sortie_protocol::Phase;

/// A snapshot that moves the avatar by more than this is a correction.
const CORRECTION_M: f32 = 0.01;
/// An error larger than this is not worth hiding.
const MAX_FADED_ERROR_M: f32 = 3.0;
/// What is left of an error after each tick: half in about 70 ms.
const ERROR_KEPT: f32 = 0.85;

pub(super) struct Prediction<G: Game> {
    /// The newest snapshot's tick and state.
    confirmed: (Tick, G::Own),
    /// For each tick after that one: its input, and the state that resulted.
    ahead: VecDeque<(G::Input, G::Own)>,
    /// Where the avatar was shown, less where it has turned out to be.
    error: Vec3,
}

impl<G: Game> Prediction<G> {
    pub(super) fn new(tick: Tick, own: G::Own) -> Self {
        Self { confirmed: (tick, own), ahead: VecDeque::new(), error: Vec3::ZERO }
    }

    /// The last tick predicted.
    pub(super) fn newest(&self) -> Tick {
        self.confirmed.0 + self.ahead.len() as u32
    }

    pub(super) fn confirmed(&self) -> (Tick, G::Own) {
        self.confirmed
    }

    pub(super) fn own(&self) -> &G::Own {
        self.ahead.back().map_or(&self.confirmed.1, |(_, own)| own)
    }

    /// The inputs for the ticks after `tick` that are still to be confirmed, oldest first.
    pub(super) fn inputs_after(&self, tick: Tick) -> impl Iterator<Item = G::Input> {
        self.ahead.iter().skip(tick.since(self.confirmed.0) as usize).map(|(input, _)| *input)
    }

    /// Predicts one more tick.
    pub(super) fn step(
        &mut self,
        replica: &G::Replica,
        phase: Phase,
        input: G::Input,
        effects: &mut Vec<G::Effect>,
    ) {
        let mut own = *self.own();
        if let Some(tick) = phase.step_at(self.newest() + 1) {
            replica.predict(&mut own, &input, tick, effects);
        }
        self.ahead.push_back((input, own));
        self.error *= ERROR_KEPT;
    }

    /// Takes the server's word for `tick`, and says whether that was a correction.
    pub(super) fn confirm(&mut self, replica: &G::Replica, phase: Phase, tick: Tick, own: G::Own) -> bool {
        let (shown, was_predicted) = (replica.anchor(self.own()), tick <= self.newest());
        let settled = (tick.since(self.confirmed.0) as usize).min(self.ahead.len());
        let expected = self.ahead.drain(..settled).next_back().map(|(_, own)| own);
        self.confirmed = (tick, own);
        if expected == Some(own) && was_predicted && phase.step_at(tick).is_some() {
            return false;
        }
        self.replay(replica, phase);
        let anchors = shown.zip(replica.anchor(self.own())).filter(|(old, new)| old.life == new.life);
        let shift = anchors.map(|(old, new)| old.position - new.position);
        self.error = shift
            .map(|shift| self.error + shift)
            .filter(|it| it.length() < MAX_FADED_ERROR_M)
            .unwrap_or_default();
        // A snapshot from beyond the prediction, as after an outage, overturns it all the same.
        expected.is_some()
            && phase.step_at(tick).is_some()
            && shift.is_some_and(|shift| shift.length() > CORRECTION_M)
    }

    /// The state at the room's `tick`, which lies within the last tick predicted, and the offset at
    /// which to draw it.
    pub(super) fn at(&self, tick: f64) -> (Between<G::Own>, Vec3) {
        let before = self.ahead.len().checked_sub(2).map_or(&self.confirmed.1, |index| &self.ahead[index].1);
        let fraction = (tick - f64::from(self.newest().0) + 1.0).clamp(0.0, 1.5) as f32;
        (Between { from: *before, to: *self.own(), fraction }, self.error * ERROR_KEPT.powf(fraction))
    }

    fn replay(&mut self, replica: &G::Replica, phase: Phase) {
        let (mut tick, mut own) = self.confirmed;
        let mut shown_already = Vec::new();
        for (input, result) in &mut self.ahead {
            tick = tick + 1;
            if let Some(step) = phase.step_at(tick) {
                replica.predict(&mut own, input, step, &mut shown_already);
            }
            *result = own;
        }
    }
}
