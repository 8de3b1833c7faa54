//! One round of one game, on the client.

mod games;
mod interpolation;
mod prediction;

use std::any::Any;
use std::collections::VecDeque;
use std::time::Duration;

pub(crate) use games::Announced;
pub use games::{Games, Wanted};
use glam::Vec3;
use interpolation::Tracks;
use prediction::Prediction;
use sortie_core::{
    Between, Brain, EntityId, Game, Input, Observation, PlayerId, Replica, SearchBudget, SetupError, Tick,
};
use sortie_protocol::{
    ClientMessage, InputPacket, Link, MAX_INPUTS_PER_PACKET, Malformed, Phase, SnapshotDecoder, decode,
    encode,
};

use crate::Stats;
use crate::clock::{Clocks, INPUT_INTERVAL};

/// A picture that has not steered for this long has hung, and its player should not run on.
const INTENT_LASTS: Duration = Duration::from_secs(1);
/// The furthest that prediction runs past the newest snapshot. Beyond it, the avatar waits.
const MAX_PREDICTED_TICKS: u32 = 120;
/// Effects kept for a picture that is not taking them.
const MAX_EFFECTS: usize = 512;

/// What to draw. Its ticks are the game's, from the start of play.
pub struct View<G: Game> {
    /// The moment at which the player's own state is shown.
    pub tick: f64,
    /// The player's own state.
    pub own: Between<G::Own>,
    /// The room's tick of the newest snapshot, and the player's own state in it.
    pub confirmed: (Tick, G::Own),
    /// The input of the last tick predicted, which under an autopilot is the bot's.
    pub input: G::Input,
    /// Add this to the avatar's position: what is left of recent corrections.
    pub correction: Vec3,
    /// The earlier moment at which everything else is shown.
    pub others_tick: f64,
    /// Everything else, in order of id.
    pub others: Vec<(EntityId, Between<G::Entity>)>,
}

/// The parts of a client that outlast a round.
pub(crate) struct Context<'a> {
    pub(crate) now: Duration,
    pub(crate) phase: Phase,
    pub(crate) clocks: &'a mut Clocks,
    pub(crate) link: &'a mut Link,
    pub(crate) stats: &'a mut Stats,
}

/// A [`Round`] of whichever game.
pub(crate) trait AnyRound: Any + Send {
    fn on_event(&mut self, bytes: &[u8], context: &mut Context) -> Result<(), Malformed>;

    fn on_snapshot(&mut self, bytes: &[u8], context: &mut Context) -> Result<(), Malformed>;

    /// Predicts up to now, and queues an input packet if one is due or `is_overdue`. Says whether it did.
    fn advance(&mut self, is_overdue: bool, context: &mut Context) -> bool;
}

pub(crate) struct Round<G: Game> {
    number: u8,
    me: PlayerId,
    replica: G::Replica,
    decoder: SnapshotDecoder<G::Own, G::Entity>,
    /// From the first snapshot on.
    prediction: Option<Prediction<G>>,
    tracks: Tracks<G::Entity>,
    bot: Option<G::Brain>,
    intent: G::Input,
    steered_at: Duration,
    /// The input of the last tick predicted.
    held: G::Input,
    /// The newest input that has been sent, and the newest that the server is known to have.
    sent: Tick,
    received: Tick,
    effects: VecDeque<(Tick, G::Effect)>,
}

impl<G: Game> Round<G> {
    fn open(number: u8, setup: G::Setup, me: PlayerId, bot_seed: Option<u64>) -> Result<Self, SetupError> {
        Ok(Self {
            number,
            me,
            replica: G::Replica::open(setup, me)?,
            decoder: SnapshotDecoder::new(number),
            prediction: None,
            tracks: Tracks::default(),
            bot: bot_seed.map(G::Brain::new),
            intent: G::Input::default(),
            steered_at: Duration::ZERO,
            held: G::Input::default(),
            sent: Tick(0),
            received: Tick(0),
            effects: VecDeque::new(),
        })
    }

    pub(crate) fn replica(&self) -> &G::Replica {
        &self.replica
    }

    pub(crate) fn view(&self, now: Duration, clocks: &Clocks, phase: Phase) -> Option<View<G>> {
        let (prediction, others_tick) = (self.prediction.as_ref()?, clocks.view_tick(now)?);
        // A tick behind the clock, so that there is a state on either side.
        let newest = f64::from(prediction.newest().0);
        let tick =
            clocks.lead_tick(now).map_or(newest, |tick| (tick - 1.0).clamp(newest - 1.0, newest + 0.5));
        let (own, correction) = prediction.at(tick);
        let others = self.tracks.at(others_tick);
        Some(View {
            tick: game_time(phase, tick),
            own,
            confirmed: prediction.confirmed(),
            input: self.held,
            correction,
            others_tick: game_time(phase, others_tick),
            others,
        })
    }

    pub(crate) fn steer(&mut self, now: Duration, change: impl FnOnce(&mut G::Input)) {
        change(&mut self.intent);
        self.steered_at = now;
    }

    pub(crate) fn command(&mut self, command: &G::Command, context: &mut Context) {
        if matches!(context.phase, Phase::Playing { .. }) {
            let mut effects = Vec::new();
            self.replica.anticipate(command, &mut effects);
            self.show(self.newest(), effects, context);
            let message = ClientMessage::Command { round: self.number, command: encode(command) };
            context.link.send_reliable(&encode(&message));
        }
    }

    pub(crate) fn take_effects(&mut self) -> Vec<(Tick, G::Effect)> {
        self.effects.drain(..).collect()
    }

    fn newest(&self) -> Tick {
        self.prediction.as_ref().map_or(Tick(0), Prediction::newest)
    }

    fn show(&mut self, at: Tick, effects: impl IntoIterator<Item = G::Effect>, context: &mut Context) {
        for effect in effects {
            G::stat_event(&effect, self.me)
                .into_iter()
                .for_each(|stat_event| context.stats.stat_counts.count(stat_event));
            self.effects.push_back((Tick(game_time(context.phase, at.0.into()) as u32), effect));
        }
        self.effects.drain(..self.effects.len().saturating_sub(MAX_EFFECTS));
    }

    /// Predicts the next tick. An input too late for the server is replaced there by the one
    /// before, so the same is done here.
    fn step(&mut self, is_in_time: bool, context: &mut Context) {
        if is_in_time {
            self.held = self.next_input(context);
        }
        let mut effects = Vec::new();
        if let Some(prediction) = &mut self.prediction {
            prediction.step(&self.replica, context.phase, self.held, &mut effects);
        }
        self.show(self.newest(), effects, context);
    }

    fn next_input(&mut self, context: &mut Context) -> G::Input {
        let Some(tick) = context.phase.step_at(self.newest() + 1) else {
            // Or presses made during the countdown would all come true as play begins.
            self.intent = G::Input::default();
            return self.intent;
        };
        if let (Some(bot), Some(prediction)) = (&mut self.bot, &self.prediction) {
            let others = self.tracks.at(context.clocks.view_tick(context.now).unwrap_or_default());
            let decision = bot.think(&Observation {
                tick,
                replica: &self.replica,
                own: prediction.own(),
                others: &others,
                searches: &SearchBudget::unlimited(),
            });
            decision.command.iter().for_each(|command| self.command(command, context));
            return decision.input;
        }
        let is_fresh = context.now.saturating_sub(self.steered_at) <= INTENT_LASTS;
        if is_fresh { self.intent } else { self.intent.released() }
    }

    /// Before the clock is set there are no inputs, and the packet serves to measure the uplink.
    fn send_inputs(&mut self, context: &mut Context) {
        let Some(prediction) = &self.prediction else { return };
        let newest = prediction.newest();
        let view_tick = context.clocks.view_tick(context.now).unwrap_or_default();
        let lead_tick = context.clocks.lead_tick(context.now).unwrap_or(view_tick);
        let packet = InputPacket {
            round: self.number,
            newest,
            acks: self.decoder.acks(),
            view_lag_ticks: (lead_tick - view_tick) as f32,
            inputs: prediction
                .inputs_after(self.received.max(newest.back(MAX_INPUTS_PER_PACKET as u32)))
                .collect(),
        };
        context.link.send_unreliable(packet.encode());
        context.clocks.on_inputs_sent(context.now, newest);
        self.sent = newest;
    }
}

impl<G: Game> AnyRound for Round<G> {
    fn on_event(&mut self, bytes: &[u8], context: &mut Context) -> Result<(), Malformed> {
        let mut effects = Vec::new();
        self.replica.apply(decode(bytes)?, &mut effects);
        self.show(self.newest(), effects, context);
        Ok(())
    }

    fn on_snapshot(&mut self, bytes: &[u8], context: &mut Context) -> Result<(), Malformed> {
        let Some(snapshot) = self.decoder.decode::<G::Effect>(bytes)? else { return Ok(()) };
        context.clocks.on_snapshot(context.now, snapshot.tick, snapshot.receipt);
        self.received = snapshot.receipt.map_or(self.received, |receipt| receipt.newest);
        let view_tick = context.clocks.view_tick(context.now).unwrap_or_default();
        self.tracks.record(snapshot.tick, &snapshot.entities, &snapshot.leavers, view_tick);
        let prediction = self.prediction.get_or_insert_with(|| Prediction::new(snapshot.tick, snapshot.own));
        let is_correction = prediction.confirm(&self.replica, context.phase, snapshot.tick, snapshot.own);
        context.stats.snapshots += 1;
        context.stats.snapshot_bytes += bytes.len() as u64;
        context.stats.corrections += u64::from(is_correction);
        for (tick, effect) in snapshot.effects {
            self.show(tick, [effect], context);
        }
        Ok(())
    }

    fn advance(&mut self, is_overdue: bool, context: &mut Context) -> bool {
        if self.prediction.is_none() {
            return false;
        }
        let due = context.clocks.lead_tick(context.now).map_or(Tick(0), |tick| Tick(tick as u32));
        while self.newest() < due.min(self.decoder.acks().newest + MAX_PREDICTED_TICKS) {
            self.step(due.since(self.newest()) <= INPUT_INTERVAL, context);
        }
        let is_due = is_overdue || self.newest().since(self.sent) >= INPUT_INTERVAL;
        if is_due {
            self.send_inputs(context);
        }
        is_due
    }
}

/// The game's own time at the room's `tick`. It stands still outside play.
fn game_time(phase: Phase, tick: f64) -> f64 {
    match phase {
        Phase::Waiting => 0.0,
        Phase::Countdown { start } | Phase::Playing { start } => (tick - f64::from(start.0)).max(0.0),
        Phase::Results { length, .. } => length.0.into(),
    }
}
