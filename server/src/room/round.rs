//! One round of one game, with its players' inputs and snapshots.

use std::any::Any;
use std::collections::BTreeMap;

use sortie_core::{
    Between, Brain, EntityId, Game, Interest, Observation, Outbox, Outcome, PlayerId, PlayerKind, Replica,
    Rng, Score, SearchBudget, Tick, UserCommand,
};
use sortie_protocol::{
    EncodedEffect, Frames, InputPacket, Malformed, RoundStart, ServerMessage, SnapshotEncoder, decode, encode,
};

use super::inputs::InputQueue;
use crate::gateway::Outgoing;

/// The [`Game::SavedPlayer`] of whichever game.
pub(super) type SavedPlayer = Box<dyn Any + Send>;

/// A [`HostedRound`] of whichever game. `now` is always the room's tick, and `step` the game's own.
pub(crate) trait AnyRound: Send {
    /// Seats a player, and tells a client of the round.
    fn join(
        &mut self,
        player: PlayerId,
        kind: PlayerKind,
        saved: Option<SavedPlayer>,
        stage: Option<(u8, u8)>,
        now: Tick,
    );
    fn leave(&mut self, player: PlayerId, now: Tick) -> SavedPlayer;
    fn set_idle(&mut self, player: PlayerId, is_idle: bool, now: Tick);
    fn on_inputs(&mut self, player: PlayerId, bytes: &[u8], now: Tick, snapshot_interval: u32);
    fn on_command(&mut self, player: PlayerId, bytes: &[u8], now: Tick) -> Result<(), Malformed>;
    /// The fill-in bots decide on the coming step.
    fn think(&mut self, step: Tick, now: Tick);
    /// Uses up the inputs for `now`, and steps the game if there is a `step`.
    fn step(&mut self, step: Option<Tick>, now: Tick);
    fn replicate(&mut self, now: Tick, snapshot_interval: u32);
    fn take_mail(&mut self) -> std::vec::Drain<'_, (PlayerId, Outgoing)>;
    fn score(&self, player: PlayerId) -> Score;
    fn outcome(&self) -> Option<Outcome>;
    fn stalest_ticks(&self) -> u32;
    fn game(&self) -> &dyn Any;
    fn round_trip_ticks(&self, player: PlayerId) -> Option<f32>;
}

pub(crate) struct HostedRound<G: Game> {
    game: G,
    number: u8,
    rng: Rng,
    remotes: BTreeMap<PlayerId, Remote<G>>,
    fill_ins: BTreeMap<PlayerId, FillIn<G>>,
    /// Everything, and what one fill-in bot is shown of it. They are kept so that a tick need not allocate.
    entities: Vec<(EntityId, G::Entity)>,
    others: Vec<(EntityId, Between<G::Entity>)>,
    frames: Frames<G::Entity>,
    out: Outbox<G>,
    mail: Vec<(PlayerId, Outgoing)>,
}

struct Remote<G: Game> {
    inputs: InputQueue<G::Input>,
    snapshots: SnapshotEncoder<G::Own>,
}

/// A client in all but the network.
struct FillIn<G: Game> {
    replica: G::Replica,
    brain: G::Brain,
    input: G::Input,
}

impl<G: Game> HostedRound<G> {
    pub(crate) fn new(game: G, number: u8, seed: u64) -> Self {
        Self {
            game,
            number,
            rng: Rng::new(!seed),
            remotes: BTreeMap::new(),
            fill_ins: BTreeMap::new(),
            entities: Vec::new(),
            others: Vec::new(),
            frames: Frames::default(),
            out: Outbox::default(),
            mail: Vec::new(),
        }
    }

    /// Passes on what the game has just said.
    fn publish(&mut self, now: Tick) {
        for effect in self.out.effects.drain(..) {
            let encoded = EncodedEffect::new(now, &effect);
            for (&id, remote) in &mut self.remotes {
                if self.game.notices(id, &effect) {
                    remote.snapshots.push_effect(encoded.clone());
                } else if let Some(less) = self.game.overhears(id, &effect) {
                    remote.snapshots.push_effect(EncodedEffect::new(now, &less));
                }
            }
        }
        for (audience, event) in self.out.events.drain(..) {
            let message = encode(&ServerMessage::Event(encode(&event)));
            let remotes = self.remotes.keys().filter(|&&id| audience.includes(id));
            self.mail.extend(remotes.map(|&id| (id, Outgoing::Message(message.clone()))));
            for (_, bot) in self.fill_ins.iter_mut().filter(|(id, _)| audience.includes(**id)) {
                bot.replica.apply(event.clone(), &mut Vec::new());
            }
        }
    }
}

impl<G: Game> AnyRound for HostedRound<G> {
    fn join(
        &mut self,
        player: PlayerId,
        kind: PlayerKind,
        saved: Option<SavedPlayer>,
        stage: Option<(u8, u8)>,
        now: Tick,
    ) {
        match saved.and_then(|saved| saved.downcast().ok()) {
            Some(saved) => self.game.rejoin(player, kind, *saved, &mut self.out),
            None => self.game.join(player, kind, &mut self.out),
        }
        self.publish(now);
        let setup = self.game.setup(player);
        if kind == PlayerKind::FillIn {
            let replica = G::Replica::open(setup, player).expect("a game can open its own set-up");
            let brain = G::Brain::new(self.rng.seed());
            self.fill_ins.insert(player, FillIn { replica, brain, input: G::Input::default() });
        } else {
            let start =
                RoundStart { number: self.number, game: G::NAME.into(), stage, setup: encode(&setup) };
            self.mail.push((player, Outgoing::Message(encode(&ServerMessage::Round(start)))));
            self.remotes.insert(
                player,
                Remote { inputs: InputQueue::default(), snapshots: SnapshotEncoder::new(self.number) },
            );
        }
    }

    fn leave(&mut self, player: PlayerId, now: Tick) -> SavedPlayer {
        self.remotes.remove(&player);
        self.fill_ins.remove(&player);
        let saved = self.game.leave(player, &mut self.out);
        self.publish(now);
        Box::new(saved)
    }

    fn set_idle(&mut self, player: PlayerId, is_idle: bool, now: Tick) {
        self.game.set_idle(player, is_idle, &mut self.out);
        self.publish(now);
    }

    fn on_inputs(&mut self, player: PlayerId, bytes: &[u8], now: Tick, snapshot_interval: u32) {
        if let (Some(remote), Ok(packet)) =
            (self.remotes.get_mut(&player), InputPacket::decode(bytes, self.number))
        {
            remote.snapshots.acknowledge(packet.acks);
            let acked = remote.snapshots.newest_acked().unwrap_or(now);
            remote.inputs.receive(&packet, now + 1, acked, (2 * snapshot_interval + 1) as f32);
        }
    }

    fn on_command(&mut self, player: PlayerId, bytes: &[u8], now: Tick) -> Result<(), Malformed> {
        self.game.command(player, decode(bytes)?, &mut self.out);
        self.publish(now);
        Ok(())
    }

    fn think(&mut self, step: Tick, now: Tick) {
        if self.fill_ins.is_empty() {
            return;
        }
        let (entities, others) = (&mut self.entities, &mut self.others);
        entities.clear();
        entities.extend(self.game.entities());
        entities.sort_unstable_by_key(|(id, _)| *id);
        let mut commands = Vec::new();
        for (&id, bot) in &mut self.fill_ins {
            let shown = entities
                .iter()
                .filter(|(entity, state)| self.game.interest(id, *entity, state) != Interest::Hidden);
            others.clear();
            others.extend(shown.map(|&(entity, state)| (entity, Between::at(state))));
            let decision = bot.brain.think(&Observation {
                tick: step,
                replica: &bot.replica,
                own: &self.game.own(id),
                others,
                searches: &SearchBudget::unlimited(),
            });
            bot.input = decision.input;
            if let Some(command) = decision.command {
                bot.replica.anticipate(&command, &mut Vec::new());
                commands.push((id, command));
            }
        }
        for (id, command) in commands {
            self.game.command(id, command, &mut self.out);
        }
        self.publish(now);
    }

    fn step(&mut self, step: Option<Tick>, now: Tick) {
        let remotes = self.remotes.iter_mut().map(|(&id, remote)| (id, remote.inputs.take(now)));
        let fill_ins = self.fill_ins.iter().map(|(&id, bot)| (id, (bot.input, 0.0)));
        let control = |(player, (input, view_lag_ticks))| UserCommand { player, input, view_lag_ticks };
        let mut controls: Vec<_> = remotes.chain(fill_ins).map(control).collect();
        if let Some(step) = step {
            controls.sort_by_key(|control| control.player);
            self.game.step(step, &controls, &mut self.out);
            self.publish(now);
        }
    }

    /// Clients take turns, so that every tick does the same share of the encoding.
    fn replicate(&mut self, now: Tick, snapshot_interval: u32) {
        let has_turn = |id: PlayerId| (now.0 + u32::from(id.0)).is_multiple_of(snapshot_interval);
        if self.remotes.keys().copied().any(has_turn) {
            self.frames.capture(now, self.game.entities());
        }
        for (&id, remote) in self.remotes.iter_mut().filter(|(id, _)| has_turn(**id)) {
            let (own, receipt) = (self.game.own(id), remote.inputs.take_receipt());
            let interest = |entity, state: &G::Entity| self.game.interest(id, entity, state);
            let bytes = remote.snapshots.encode(&mut self.frames, own, receipt, interest);
            self.mail.push((id, Outgoing::Snapshot(bytes)));
        }
    }

    fn take_mail(&mut self) -> std::vec::Drain<'_, (PlayerId, Outgoing)> {
        self.mail.drain(..)
    }

    fn score(&self, player: PlayerId) -> Score {
        self.game.score(player)
    }

    fn outcome(&self) -> Option<Outcome> {
        self.game.outcome()
    }

    fn stalest_ticks(&self) -> u32 {
        self.remotes.values().map(|remote| remote.snapshots.stalest_ticks()).max().unwrap_or(0)
    }

    fn game(&self) -> &dyn Any {
        &self.game
    }

    fn round_trip_ticks(&self, player: PlayerId) -> Option<f32> {
        self.remotes.get(&player)?.inputs.round_trip_ticks
    }
}
