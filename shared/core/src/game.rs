//! The trait that a game implements, and the types that a room exchanges with it.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{
    Attachment, Brain, EntityId, Loader, Outcome, PlayerId, PlayerKind, Record, Replica, Score, StatEvent,
    Team, TeamRefusal, Tick, record,
};

/// One round of a game, as the server runs it. Rooms, replication and prediction know a game only
/// through this trait.
///
/// A game has three channels. It sets the types of those that it does not need to `()`:
///
/// | channel | client to server | server to client |
/// | --- | --- | --- |
/// | every tick, lossy | [`Input`](Self::Input) | [`Own`](Self::Own), [`Entity`](Self::Entity), [`Effect`](Self::Effect) |
/// | reliable, in order | [`Command`](Self::Command) | [`Event`](Self::Event) |
/// | once | | [`Setup`](Self::Setup) |
///
/// Ticks count from the start of play: the first step is tick 1. Players join and leave at any time,
/// but steps and commands come only while the round is being played. A method that takes a player is
/// called only between that player's `join` and `leave`.
pub trait Game: Sized + Send + 'static {
    /// The name by which a client picks the code for a round.
    const NAME: &'static str;
    /// The units in the [`SearchBudget`](crate::SearchBudget) that a room's fill-in bots share in each tick.
    const BOT_SEARCH_BUDGET: u32 = 0;

    /// The set-up document: all that a client needs to enter the round, even after it has started.
    type Setup: Message;
    /// What a player holds and presses during one tick.
    type Input: Input;
    /// A player's own part of the state. It is sent exactly, and the client predicts it.
    type Own: Record;
    /// The entity state that other players are sent. Clients interpolate it, and never simulate from it.
    type Entity: Record;
    /// A one-off thing to draw or play, such as a shot. Effects come at most once, in any order, and a stale
    /// one is dropped, so no state may depend on them.
    type Effect: Message;
    /// A player's reliable request. It must encode to under 1 kB.
    type Command: Message;
    /// A change of state that a [`Replica`] must not miss.
    type Event: Message;
    /// The round as a client knows it.
    type Replica: Replica<Self>;
    /// The game's bot.
    type Brain: Brain<Self>;
    /// What is kept of a player who has left, in case they come back.
    type SavedPlayer: Send + 'static;

    /// Seats a player. Events sent from here reach the other players. The joining player's
    /// [`setup`](Self::setup) is taken afterwards.
    fn join(&mut self, player: PlayerId, kind: PlayerKind, out: &mut Outbox<Self>);

    /// Removes a player, and returns the state to give to [`rejoin`](Self::rejoin) if they come back.
    fn leave(&mut self, player: PlayerId, out: &mut Outbox<Self>) -> Self::SavedPlayer;

    /// Seats a returning player with their saved state, perhaps under a new id. Their new client counts
    /// its [`PressCounter`] from zero. A client can leave and rejoin within a tick at will, so doing so must
    /// gain it nothing.
    fn rejoin(
        &mut self,
        player: PlayerId,
        kind: PlayerKind,
        saved: Self::SavedPlayer,
        out: &mut Outbox<Self>,
    );

    /// Marks a player as idle, or as active again. The round must not wait for an idle player. A player
    /// who joins or rejoins starts as active.
    fn set_idle(&mut self, _player: PlayerId, _is_idle: bool, _out: &mut Outbox<Self>) {}

    /// Moves a player to the team that they ask for, before play or during it. [`Score::team`] says which team
    /// each player is in.
    fn choose_team(
        &mut self,
        _player: PlayerId,
        _team: Team,
        _out: &mut Outbox<Self>,
    ) -> Result<(), TeamRefusal> {
        Err(TeamRefusal::NoTeams)
    }

    /// Has two players of opposite teams change places, which keeps the teams even where neither could change alone.
    /// Returns whether the game allows that now.
    fn swap_teams(&mut self, _players: [PlayerId; 2], _out: &mut Outbox<Self>) -> bool {
        false
    }

    /// Whether a player holds something that the round is about, such as a flag. A room takes the seat of such a
    /// fill-in bot last.
    fn is_needed(&self, _player: PlayerId) -> bool {
        false
    }

    /// Whether the round needs no ceremony, as a puzzle for one does not. Outside a campaign, such a round starts
    /// with no countdown, and its results last only a moment.
    fn is_seamless(&self) -> bool {
        false
    }

    /// The current state of the round, from which `viewer` opens a [`Replica`].
    fn setup(&self, viewer: PlayerId) -> Self::Setup;

    /// The file that a set-up names, if any, and how to load it. A client loads it before opening the round.
    fn attachment(_setup: &mut Self::Setup) -> Option<(&mut Attachment, Loader)> {
        None
    }

    /// Validates and applies a command, between two steps. The command may come from a modified client.
    fn command(&mut self, _player: PlayerId, _command: Self::Command, _out: &mut Outbox<Self>) {}

    /// Advances to `tick`, given one user command for each player in order of id.
    fn step(&mut self, tick: Tick, commands: &[UserCommand<Self::Input>], out: &mut Outbox<Self>);

    /// The viewer's own state.
    fn own(&self, viewer: PlayerId) -> Self::Own;

    /// Every entity that any viewer might be sent.
    fn entities(&self) -> impl Iterator<Item = (EntityId, Self::Entity)>;

    /// Whether `viewer` is sent an entity, and how urgently.
    fn interest(&self, viewer: PlayerId, id: EntityId, entity: &Self::Entity) -> Interest;

    /// Whether `viewer` is sent an effect. An effect that the viewer predicts should not be sent to it.
    fn sends_effect(&self, _viewer: PlayerId, _effect: &Self::Effect) -> bool {
        true
    }

    /// What `viewer` is sent in place of an effect that it is [not sent](Self::sends_effect), if anything.
    fn reduced_effect(&self, _viewer: PlayerId, _effect: &Self::Effect) -> Option<Self::Effect> {
        None
    }

    /// What an effect counts as for `player` in the statistics of bots and benchmarks.
    fn stat_event(_effect: &Self::Effect, _player: PlayerId) -> Option<StatEvent> {
        None
    }

    /// The player's line on the scoreboard.
    fn score(&self, player: PlayerId) -> Score;

    /// How the round ended, once it has.
    fn outcome(&self) -> Option<Outcome>;
}

/// A value that is sent whole, with no delta compression.
pub trait Message: Serialize + DeserializeOwned + Clone + Debug + Send + Sync + 'static {}

impl<T: Serialize + DeserializeOwned + Clone + Debug + Send + Sync + 'static> Message for T {}

/// A player's input for one tick. The server repeats the last input when one is missing, so anything that
/// must happen only once is a [`PressCounter`].
pub trait Input: Record {
    /// The same input with every control released, for a player whose inputs have stopped arriving.
    fn released(self) -> Self;
}

impl Input for () {
    fn released(self) {}
}

/// A wrapping count of the presses of a button. A press that is late, repeated or shorter than a tick
/// still counts once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PressCounter(u8);
record!(PressCounter { 0 });

impl PressCounter {
    /// Counts a press.
    pub fn press(&mut self) {
        self.0 = self.0.wrapping_add(1);
    }

    /// Consumes one press, and returns whether there was one. `self` counts the presses that have been
    /// handled, and `made` those that the player has made.
    pub fn take(&mut self, made: Self) -> bool {
        let is_pending = *self != made;
        if is_pending {
            self.press();
        }
        is_pending
    }
}

/// What one player does in one tick.
#[derive(Clone, Copy, Debug)]
pub struct UserCommand<I> {
    /// The player who sent the input.
    pub player: PlayerId,
    /// What they hold and press.
    pub input: I,
    /// How many ticks in the past the player saw the other entities, for lag compensation.
    pub view_lag_ticks: f32,
}

/// How much a viewer needs an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interest {
    /// The entity is not sent.
    Hidden,
    /// The entity may wait when a snapshot is full.
    Far,
    /// The entity is sent first.
    Near,
}

/// Who is sent an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// The whole room.
    Everyone,
    /// One player.
    Only(PlayerId),
}

impl Audience {
    /// Whether `player` is among them.
    pub fn includes(self, player: PlayerId) -> bool {
        self == Self::Everyone || self == Self::Only(player)
    }
}

/// The effects and events that a game has yet to send.
#[derive(Debug)]
pub struct Outbox<G: Game> {
    /// Effects, for the snapshots of the viewers who [are sent](Game::sends_effect) them.
    pub effects: Vec<G::Effect>,
    /// Events, for reliable delivery in this order.
    pub events: Vec<(Audience, G::Event)>,
    /// Events that no player is sent, for [recordings](crate::Recorded) alone. They follow the others.
    pub recorded_events: Vec<(Audience, G::Event)>,
}

impl<G: Game> Default for Outbox<G> {
    fn default() -> Self {
        Self { effects: Vec::new(), events: Vec::new(), recorded_events: Vec::new() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_press_counts_once_however_it_is_batched() {
        let mut rng = crate::Rng::new(3);
        let (mut made, mut handled) = (PressCounter::default(), PressCounter::default());
        for _ in 0..1000 {
            let presses = rng.below(4) as usize;
            for _ in 0..presses {
                made.press();
            }
            assert_eq!((0..10).filter(|_| handled.take(made)).count(), presses);
        }
    }
}
