//! The player's side of one round: choosing an input for each tick, predicting with it, and sending it.

use std::any::Any;
use std::time::Duration;

use sortie_core::{Brain, Game, Input, Observation, Replica, SearchBudget, Tick};
use sortie_protocol::{Acks, ClientMessage, InputPacket, MAX_INPUTS_PER_PACKET, Phase, Receipt, encode};

use super::INPUT_INTERVAL;
use super::lead_clock::LeadClock;
use super::prediction::Prediction;
use crate::state::{StreamState, game_time};
use crate::{Outgoing, Transport, View};

/// After this long with no input from the renderer, the controls are released, so that the avatar does not
/// run on while the renderer hangs.
const INPUT_TIMEOUT: Duration = Duration::from_secs(1);
/// The furthest that prediction runs past the newest snapshot. Beyond it, the avatar waits.
const MAX_PREDICTED_TICKS: u32 = 120;

/// The rest of the client, as a round's predictor uses it in one update.
pub(super) struct PredictorContext<'a> {
    pub(super) now: Duration,
    pub(super) lead_clock: &'a mut LeadClock,
    pub(super) state: &'a mut StreamState,
    pub(super) transport: &'a mut dyn Transport,
}

impl PredictorContext<'_> {
    fn view_tick(&self) -> f64 {
        self.state.view_clock().tick_at(self.now).unwrap_or_default()
    }
}

/// A [`RoundPredictor`] of whichever game.
pub(super) trait AnyRoundPredictor: Any + Send {
    /// Reconciles the prediction with the newest snapshot in `state`. Returns whether that was a correction.
    fn reconcile(&mut self, receipt: Option<Receipt>, state: &StreamState) -> bool;

    /// Predicts up to now, and queues an input packet if one is due or if the client `must_send`. Returns
    /// whether it queued one.
    fn predict(&mut self, must_send: bool, context: &mut PredictorContext) -> bool;
}

pub(super) struct RoundPredictor<G: Game> {
    round_number: u8,
    /// It is `None` until the round's first snapshot.
    prediction: Option<Prediction<G>>,
    bot: Option<G::Brain>,
    /// What the player is holding and pressing now.
    player_input: G::Input,
    player_input_set_at: Duration,
    /// The input of the last tick predicted.
    last_input: G::Input,
    /// The tick of the newest input that has been sent.
    newest_sent: Tick,
    /// The tick of the newest input that the server is known to have.
    newest_acked: Tick,
}

impl<G: Game> RoundPredictor<G> {
    pub(super) fn new(round_number: u8, bot_seed: Option<u64>) -> Self {
        Self {
            round_number,
            prediction: None,
            bot: bot_seed.map(G::Brain::new),
            player_input: G::Input::default(),
            player_input_set_at: Duration::ZERO,
            last_input: G::Input::default(),
            newest_sent: Tick(0),
            newest_acked: Tick(0),
        }
    }

    pub(super) fn set_input(&mut self, now: Duration, change: impl FnOnce(&mut G::Input)) {
        change(&mut self.player_input);
        self.player_input_set_at = now;
    }

    /// Sends a command and shows its effects at once. Outside play it is dropped.
    pub(super) fn command(
        &self,
        command: &G::Command,
        state: &mut StreamState,
        transport: &mut dyn Transport,
    ) {
        if matches!(state.room().phase, Phase::Playing { .. })
            && let Some(round) = state.round_mut::<G>()
        {
            let mut effects = Vec::new();
            round.replica.anticipate(command, &mut effects);
            state.push_predicted_effects::<G>(self.newest_tick(), effects);
            let message = ClientMessage::Command { round: self.round_number, command: encode(command) };
            transport.send(Outgoing::Message(message));
        }
    }

    /// Replaces the interpolated own state in `view` with the predicted one.
    pub(super) fn predicted_view(
        &self,
        view: View<G>,
        lead_tick: Option<f64>,
        phase: Phase,
    ) -> Option<View<G>> {
        let prediction = self.prediction.as_ref()?;
        let newest = f64::from(prediction.newest_tick().0);
        // The avatar is shown a tick behind the lead clock, so that there is a state on either side.
        let tick = lead_tick.map_or(newest, |tick| (tick - 1.0).clamp(newest - 1.0, newest + 0.5));
        let (own, correction) = prediction.at(tick);
        Some(View { tick: game_time(phase, tick), own, input: self.last_input, correction, ..view })
    }

    /// The last tick predicted.
    fn newest_tick(&self) -> Tick {
        self.prediction.as_ref().map_or(Tick(0), Prediction::newest_tick)
    }

    /// Predicts the next tick. The server replaces an input that comes too late with the one before, so
    /// unless the input `is_in_time`, the prediction does the same.
    fn step(&mut self, is_in_time: bool, context: &mut PredictorContext) {
        if is_in_time {
            self.last_input = self.next_input(context);
        }
        let mut effects = Vec::new();
        if let (Some(prediction), Some(round)) = (&mut self.prediction, context.state.round::<G>()) {
            prediction.step(&round.replica, context.state.room().phase, self.last_input, &mut effects);
        }
        context.state.push_predicted_effects::<G>(self.newest_tick(), effects);
    }

    fn next_input(&mut self, context: &mut PredictorContext) -> G::Input {
        let Some(tick) = context.state.room().phase.game_tick_at(self.newest_tick() + 1) else {
            // Input is cleared outside play, or every press made in the countdown would act as play begins.
            self.player_input = G::Input::default();
            return self.player_input;
        };
        if let Some(input) = self.run_autopilot(tick, context) {
            return input;
        }
        let is_fresh = context.now.saturating_sub(self.player_input_set_at) <= INPUT_TIMEOUT;
        if is_fresh { self.player_input } else { self.player_input.released() }
    }

    /// If a bot plays the seat, sends its command for the game's `tick`, and gives its input.
    fn run_autopilot(&mut self, tick: Tick, context: &mut PredictorContext) -> Option<G::Input> {
        let bot = self.bot.as_mut()?;
        let round = context.state.round::<G>()?;
        let decision = bot.think(&Observation {
            tick,
            replica: &round.replica,
            own: self.prediction.as_ref()?.newest_state(),
            others: &round.entities_at(context.view_tick()),
            searches: &SearchBudget::unlimited(),
        });
        if let Some(command) = &decision.command {
            self.command(command, context.state, context.transport);
        }
        Some(decision.input)
    }

    /// Queues every input that the server may lack. Until the lead clock is set there are none, and the
    /// packet serves to measure the uplink.
    fn send_inputs(&mut self, acks: Acks, context: &mut PredictorContext) {
        let Some(prediction) = &self.prediction else { return };
        let newest = prediction.newest_tick();
        let view_tick = context.view_tick();
        let lead_tick = context.lead_clock.tick_at(context.now).unwrap_or(view_tick);
        let last_left_out = self.newest_acked.max(newest.back(MAX_INPUTS_PER_PACKET as u32));
        let packet = InputPacket {
            round: self.round_number,
            newest,
            acks,
            view_lag_ticks: (lead_tick - view_tick) as f32,
            inputs: prediction.inputs_after(last_left_out).collect(),
        };
        context.transport.send(Outgoing::Inputs(packet.encode()));
        context.lead_clock.on_inputs_sent(context.now, newest);
        self.newest_sent = newest;
    }
}

impl<G: Game> AnyRoundPredictor for RoundPredictor<G> {
    fn reconcile(&mut self, receipt: Option<Receipt>, state: &StreamState) -> bool {
        let Some(round) = state.round::<G>() else { return false };
        let Some((tick, own)) = round.confirmed() else { return false };
        if let Some(receipt) = receipt {
            self.newest_acked = receipt.newest;
        }
        let prediction = self.prediction.get_or_insert_with(|| Prediction::new(tick, own));
        prediction.reconcile(&round.replica, state.room().phase, tick, own)
    }

    fn predict(&mut self, must_send: bool, context: &mut PredictorContext) -> bool {
        let Some((_, acks)) = context.state.snapshot_acks() else { return false };
        let due = context.lead_clock.tick_at(context.now).map_or(Tick(0), |tick| Tick(tick as u32));
        let last = due.min(acks.newest + MAX_PREDICTED_TICKS);
        for _ in 0..last.since(self.newest_tick()) {
            let is_in_time = due.since(self.newest_tick()) <= INPUT_INTERVAL;
            self.step(is_in_time, context);
        }
        let is_packet_due = must_send || self.newest_tick().since(self.newest_sent) >= INPUT_INTERVAL;
        if is_packet_due {
            self.send_inputs(acks, context);
        }
        is_packet_due
    }
}
