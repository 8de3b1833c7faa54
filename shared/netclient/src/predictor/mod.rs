//! The part of a client that only a seated player has. It runs ahead of the server, takes an input for each
//! tick from the player or from an autopilot, predicts the player's own state, and sends the inputs.
//!
//! It reads the [`StreamState`], and adds to it only the player's own commands and predicted effects.

mod lead_clock;
mod prediction;
mod round;

use std::any::Any;
use std::time::Duration;

use lead_clock::LeadClock;
use round::{AnyRoundPredictor, PredictorContext, RoundPredictor};
use sortie_core::{Game, Rng};
use sortie_protocol::Receipt;

use crate::state::{StreamState, ViewClock};
use crate::{RoundInfo, Transport, View};

/// Ticks from one input packet to the next.
const INPUT_INTERVAL: u32 = 2;

/// Takes the round's number, and a seed if a bot is to play.
type NewRoundPredictor = fn(u8, Option<u64>) -> Box<dyn AnyRoundPredictor>;

/// For each game, by name, the function that makes the predictor of a round.
#[derive(Clone, Default)]
pub(crate) struct GamePredictors(Vec<(&'static str, NewRoundPredictor)>);

impl GamePredictors {
    pub(crate) fn add<G: Game>(&mut self) {
        self.0.push((G::NAME, |number, bot_seed| Box::new(RoundPredictor::<G>::new(number, bot_seed))));
    }
}

pub(crate) struct Predictor {
    games: GamePredictors,
    lead_clock: LeadClock,
    /// Gives the seed of each round's bot, if a bot plays the seat.
    autopilot: Option<Rng>,
    round: Option<Box<dyn AnyRoundPredictor>>,
    /// How many snapshots have corrected the prediction.
    corrections: u64,
}

impl Predictor {
    pub(crate) fn new(games: GamePredictors) -> Self {
        Self { games, lead_clock: LeadClock::default(), autopilot: None, round: None, corrections: 0 }
    }

    /// Has a bot play the seat, from the next round on.
    pub(crate) fn enable_autopilot(&mut self, seed: u64) {
        self.autopilot = Some(Rng::new(seed));
    }

    pub(crate) fn has_autopilot(&self) -> bool {
        self.autopilot.is_some()
    }

    pub(crate) fn corrections(&self) -> u64 {
        self.corrections
    }

    /// The room's tick that is being predicted at `now`, once the uplink has been measured.
    pub(crate) fn lead_tick(&self, now: Duration) -> Option<f64> {
        self.lead_clock.tick_at(now)
    }

    pub(crate) fn round_trip_ms(&self, view_clock: &ViewClock) -> f32 {
        self.lead_clock.round_trip_ms(view_clock.downlink())
    }

    /// Forgets the round and the measurements of an earlier connection.
    pub(crate) fn on_welcome(&mut self) {
        self.lead_clock = LeadClock::default();
        self.round = None;
    }

    pub(crate) fn on_new_round(&mut self, round: RoundInfo) {
        let bot_seed = self.autopilot.as_mut().map(Rng::seed);
        let game = self.games.0.iter().find(|(name, _)| *name == round.game);
        self.round = game.map(|(_, new_predictor)| new_predictor(round.number, bot_seed));
    }

    /// Reconciles the prediction with the snapshot that `state` has just decoded.
    pub(crate) fn on_snapshot(&mut self, receipt: Option<Receipt>, state: &StreamState) {
        if let Some(receipt) = receipt {
            self.lead_clock.on_receipt(receipt);
        }
        if let Some(round) = &mut self.round {
            self.corrections += u64::from(round.reconcile(receipt, state));
        }
    }

    /// Lets time pass on the lead clock, whose margin grows with the `loss` of snapshots.
    pub(crate) fn advance_clock(&mut self, elapsed: Duration, loss: f32) {
        self.lead_clock.advance(elapsed, loss);
    }

    /// Predicts up to `now`, and queues an input packet if one is due or if the client `must_send`. Returns
    /// whether it queued one.
    pub(crate) fn predict(
        &mut self,
        now: Duration,
        must_send: bool,
        state: &mut StreamState,
        transport: &mut dyn Transport,
    ) -> bool {
        let mut context = PredictorContext { now, lead_clock: &mut self.lead_clock, state, transport };
        self.round.as_mut().is_some_and(|round| round.predict(must_send, &mut context))
    }

    /// Changes the input for the ticks to come.
    pub(crate) fn set_input<G: Game>(&mut self, now: Duration, change: impl FnOnce(&mut G::Input)) {
        if let Some(round) = self.round.as_deref_mut().and_then(downcast_mut::<G>) {
            round.set_input(now, change);
        }
    }

    /// Sends a command, and has the replica anticipate it.
    pub(crate) fn command<G: Game>(
        &mut self,
        command: &G::Command,
        state: &mut StreamState,
        transport: &mut dyn Transport,
    ) {
        if let Some(round) = self.round.as_deref_mut().and_then(downcast_mut::<G>) {
            round.command(command, state, transport);
        }
    }

    /// What to draw at `now`: the state's view, with the player's own state predicted.
    pub(crate) fn view<G: Game>(&self, now: Duration, state: &StreamState) -> Option<View<G>> {
        let round: &RoundPredictor<G> = (self.round.as_deref()? as &dyn Any).downcast_ref()?;
        round.predicted_view(state.view(now)?, self.lead_tick(now), state.room().phase)
    }
}

fn downcast_mut<G: Game>(round: &mut dyn AnyRoundPredictor) -> Option<&mut RoundPredictor<G>> {
    (round as &mut dyn Any).downcast_mut()
}
