//! One round of one game, with its players' inputs and snapshots.

mod bots;
mod capture;
mod clips;
mod inputs;

use std::any::Any;
use std::collections::BTreeMap;

use bots::FillInBots;
use capture::Capture;
use inputs::InputQueue;
use sortie_core::{
    Game, Outbox, Outcome, PlayerId, PlayerKind, Recorded, Rng, Score, Team, TeamRefusal, Tick, UserCommand,
};
use sortie_protocol::{
    EncodedEffect, EntityHistory, InputPacket, Malformed, RoundStart, ServerMessage, SnapshotEncoder, decode,
    encode,
};
use sortie_replay::Player;

use crate::net::Outgoing;
use crate::recording::{RoomRecordings, RoundDescription};

/// The [`Game::SavedPlayer`] of whichever game.
pub(super) type SavedPlayer = Box<dyn Any + Send>;

/// A [`HostedRound`] of whichever game. `now` is always the room's tick. `game_tick` counts from the start of play.
pub(crate) trait AnyRound: Send {
    /// Has the round captured for its clips and for any recording, with a frame every so many ticks. Call it before
    /// anyone joins.
    fn capture(
        &mut self,
        description: RoundDescription,
        recordings: Option<RoomRecordings>,
        interval_ticks: u32,
    );
    /// Seats a player, and tells a client of the round.
    fn join(&mut self, player: Player, saved: Option<SavedPlayer>, stage: Option<(u8, u8)>, now: Tick);
    fn leave(&mut self, player: PlayerId, now: Tick) -> SavedPlayer;
    fn set_idle(&mut self, player: PlayerId, is_idle: bool, now: Tick);
    fn choose_team(&mut self, player: PlayerId, team: Team, now: Tick) -> Result<(), TeamRefusal>;
    fn swap_teams(&mut self, players: [PlayerId; 2], now: Tick) -> bool;
    fn on_inputs(&mut self, player: PlayerId, bytes: &[u8], now: Tick, snapshot_interval: u32);
    fn on_command(&mut self, player: PlayerId, bytes: &[u8], now: Tick) -> Result<(), Malformed>;
    /// Has the fill-in bots choose their inputs for the coming step.
    fn run_bots(&mut self, game_tick: Tick, now: Tick);
    /// Uses up the inputs for `now`, and steps the game if it is in play.
    fn step(&mut self, game_tick: Option<Tick>, now: Tick);
    fn queue_snapshots(&mut self, now: Tick, snapshot_interval: u32);
    /// Has the best moment of a round that is over sent to its people, in the ticks to come.
    fn release_best_moment(&mut self);
    /// Does one tick's share of cutting, encoding and sending clips.
    fn queue_clips(&mut self);
    fn drain_outbox(&mut self) -> std::vec::Drain<'_, (PlayerId, Outgoing)>;
    fn score(&self, player: PlayerId) -> Score;
    fn is_needed(&self, player: PlayerId) -> bool;
    fn is_seamless(&self) -> bool;
    fn outcome(&self) -> Option<Outcome>;
    fn stalest_ticks(&self) -> u32;
    fn game(&self) -> &dyn Any;
    fn round_trip_ticks(&self, player: PlayerId) -> Option<f32>;
}

/// A game in play, with the server's end of each player's stream.
pub(crate) struct HostedRound<G: Recorded> {
    game: G,
    number: u8,
    rng: Rng,
    clients: BTreeMap<PlayerId, RemoteClient<G>>,
    bots: FillInBots<G>,
    entity_history: EntityHistory<G::Entity>,
    /// The effects and events that the game has just produced.
    game_output: Outbox<G>,
    /// What is encoded and waits for the room to take it.
    outbox: Vec<(PlayerId, Outgoing)>,
    capture: Option<Capture<G>>,
}

struct RemoteClient<G: Game> {
    inputs: InputQueue<G::Input>,
    snapshots: SnapshotEncoder<G::Own>,
}

impl<G: Recorded> HostedRound<G> {
    pub(crate) fn new(game: G, number: u8, seed: u64) -> Self {
        Self {
            game,
            number,
            rng: Rng::new(!seed),
            clients: BTreeMap::new(),
            bots: FillInBots::default(),
            entity_history: EntityHistory::default(),
            game_output: Outbox::default(),
            outbox: Vec::new(),
            capture: None,
        }
    }

    /// Passes the game's new effects and events on to the players that they are for.
    fn publish(&mut self, now: Tick) {
        if let Some(capture) = &mut self.capture {
            capture.on_output(&mut self.game_output);
        }
        self.game_output.recorded_events.clear();
        for effect in self.game_output.effects.drain(..) {
            let encoded = EncodedEffect::new(now, &effect);
            for (&id, client) in &mut self.clients {
                if self.game.sends_effect(id, &effect) {
                    client.snapshots.push_effect(encoded.clone());
                } else if let Some(reduced) = self.game.reduced_effect(id, &effect) {
                    client.snapshots.push_effect(EncodedEffect::new(now, &reduced));
                }
            }
        }
        for (audience, event) in self.game_output.events.drain(..) {
            let message = encode(&ServerMessage::Event(encode(&event)));
            for &id in self.clients.keys().filter(|&&id| audience.includes(id)) {
                self.outbox.push((id, Outgoing::Message(message.clone())));
            }
            self.bots.apply_event(audience, &event);
        }
    }
}

impl<G: Recorded> AnyRound for HostedRound<G> {
    fn capture(
        &mut self,
        description: RoundDescription,
        recordings: Option<RoomRecordings>,
        interval_ticks: u32,
    ) {
        self.capture = Some(Capture::new(description, recordings, interval_ticks));
    }

    fn join(&mut self, player: Player, saved: Option<SavedPlayer>, stage: Option<(u8, u8)>, now: Tick) {
        let Player { id, kind, .. } = player;
        let is_resuming = saved.is_some();
        match saved.and_then(|saved| saved.downcast().ok()) {
            Some(saved) => self.game.rejoin(id, kind, *saved, &mut self.game_output),
            None => self.game.join(id, kind, &mut self.game_output),
        }
        if let Some(capture) = &mut self.capture {
            capture.on_join(&self.game, player, is_resuming);
        }
        self.publish(now);
        let setup = self.game.setup(id);
        if kind == PlayerKind::FillIn {
            self.bots.add(id, setup, self.rng.seed());
        } else {
            let start =
                RoundStart { number: self.number, game: G::NAME.into(), stage, setup: encode(&setup) };
            self.outbox.push((id, Outgoing::Message(encode(&ServerMessage::Round(start)))));
            self.clients.insert(
                id,
                RemoteClient { inputs: InputQueue::default(), snapshots: SnapshotEncoder::new(self.number) },
            );
        }
    }

    fn leave(&mut self, player: PlayerId, now: Tick) -> SavedPlayer {
        self.clients.remove(&player);
        self.bots.remove(player);
        if let Some(capture) = &mut self.capture {
            capture.on_leave(&self.game, player);
        }
        let saved = self.game.leave(player, &mut self.game_output);
        self.publish(now);
        Box::new(saved)
    }

    fn set_idle(&mut self, player: PlayerId, is_idle: bool, now: Tick) {
        self.game.set_idle(player, is_idle, &mut self.game_output);
        self.publish(now);
    }

    fn choose_team(&mut self, player: PlayerId, team: Team, now: Tick) -> Result<(), TeamRefusal> {
        let result = self.game.choose_team(player, team, &mut self.game_output);
        self.publish(now);
        result
    }

    fn swap_teams(&mut self, players: [PlayerId; 2], now: Tick) -> bool {
        let has_swapped = self.game.swap_teams(players, &mut self.game_output);
        self.publish(now);
        has_swapped
    }

    fn on_inputs(&mut self, player: PlayerId, bytes: &[u8], now: Tick, snapshot_interval: u32) {
        let Some(client) = self.clients.get_mut(&player) else { return };
        let Ok(packet) = InputPacket::decode(bytes, self.number) else { return };
        client.snapshots.acknowledge(packet.acks);
        let acked = client.snapshots.newest_acked().unwrap_or(now);
        let usual_interpolation_delay_ticks = (2 * snapshot_interval + 1) as f32;
        client.inputs.receive(&packet, now + 1, acked, usual_interpolation_delay_ticks);
    }

    fn on_command(&mut self, player: PlayerId, bytes: &[u8], now: Tick) -> Result<(), Malformed> {
        self.game.command(player, decode(bytes)?, &mut self.game_output);
        self.publish(now);
        Ok(())
    }

    fn run_bots(&mut self, game_tick: Tick, now: Tick) {
        for (id, command) in self.bots.think(&self.game, game_tick) {
            self.game.command(id, command, &mut self.game_output);
        }
        self.publish(now);
    }

    fn step(&mut self, game_tick: Option<Tick>, now: Tick) {
        let mut user_commands: Vec<_> = self.bots.user_commands().collect();
        for (&player, client) in &mut self.clients {
            let (input, view_lag_ticks) = client.inputs.take(now);
            user_commands.push(UserCommand { player, input, view_lag_ticks });
        }
        if let Some(game_tick) = game_tick {
            user_commands.sort_by_key(|command| command.player);
            if let Some(capture) = &mut self.capture {
                capture.before_step(game_tick);
            }
            self.game.step(game_tick, &user_commands, &mut self.game_output);
            self.publish(now);
            if let Some(capture) = &mut self.capture {
                capture.after_step(&self.game, &user_commands);
            }
        }
    }

    /// Clients take turns, so that every tick does the same share of the encoding.
    fn queue_snapshots(&mut self, now: Tick, snapshot_interval: u32) {
        let has_turn = |id: PlayerId| (now.0 + u32::from(id.0)).is_multiple_of(snapshot_interval);
        if self.clients.keys().copied().any(has_turn) {
            self.entity_history.capture(now, self.game.entities());
        }
        for (&id, client) in self.clients.iter_mut().filter(|(id, _)| has_turn(**id)) {
            let own = self.game.own(id);
            let receipt = client.inputs.take_receipt();
            let interest = |entity, state: &G::Entity| self.game.interest(id, entity, state);
            let bytes = client.snapshots.encode(&mut self.entity_history, own, receipt, interest);
            self.outbox.push((id, Outgoing::Snapshot(bytes)));
        }
    }

    fn release_best_moment(&mut self) {
        if let Some(capture) = &mut self.capture {
            capture.clips.release_best_moment();
        }
    }

    fn queue_clips(&mut self) {
        if let Some(capture) = &mut self.capture {
            capture.clips.send(&mut self.outbox);
        }
    }

    fn drain_outbox(&mut self) -> std::vec::Drain<'_, (PlayerId, Outgoing)> {
        self.outbox.drain(..)
    }

    fn score(&self, player: PlayerId) -> Score {
        self.game.score(player)
    }

    fn is_needed(&self, player: PlayerId) -> bool {
        self.game.is_needed(player)
    }

    fn is_seamless(&self) -> bool {
        self.game.is_seamless()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.game.outcome()
    }

    fn stalest_ticks(&self) -> u32 {
        self.clients.values().map(|client| client.snapshots.stalest_ticks()).max().unwrap_or(0)
    }

    fn game(&self) -> &dyn Any {
        &self.game
    }

    fn round_trip_ticks(&self, player: PlayerId) -> Option<f32> {
        self.clients.get(&player)?.inputs.round_trip_ticks
    }
}
