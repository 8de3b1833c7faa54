//! A game for tests, whose score is the number of presses that the server counted. It also shows that rooms,
//! replication and prediction depend on no particular game.

use std::collections::BTreeMap;

use sortie_core::{
    Brain, Decision, EntityId, Game, Input, Interest, Observation, Outbox, Outcome, PlayerId, PlayerKind,
    PressCounter, Replica, Score, SetupError, Tick, UserCommand, record,
};
use sortie_netclient::Games;
use sortie_server::{Playlist, RoomConfig};
use sortie_tests::Guest;

#[derive(Default)]
pub(crate) struct Tally {
    counts: BTreeMap<PlayerId, Count>,
    outcome: Option<Outcome>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Hand {
    pub(crate) presses: PressCounter,
    pub(crate) held: bool,
}
record!(Hand { presses, held });

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Count {
    handled: PressCounter,
    pub(crate) presses: i32,
    pub(crate) held_ticks: u32,
}
record!(Count { handled, presses, held_ticks });

/// The game's replica and its bot. Neither does anything.
pub(crate) struct Idle;

impl Tally {
    pub(crate) fn playlist(map: &str) -> Playlist {
        Playlist::of("tally", map, |_| Self::default())
    }

    pub(crate) fn room(name: &str) -> RoomConfig {
        RoomConfig::new(name, Self::playlist("plain"))
    }

    pub(crate) fn guest(name: &str) -> Guest {
        Guest { games: Games::default().with::<Self>(), ..Guest::person(name) }
    }
}

impl sortie_core::Recorded for Tally {
    type Aim = ();
}

impl Game for Tally {
    const NAME: &'static str = "tally";

    type Setup = ();
    type Input = Hand;
    type Own = Count;
    type Entity = ();
    type Effect = ();
    /// A command ends the round with its outcome. `None` makes the game panic.
    type Command = Option<Outcome>;
    type Event = ();
    type Replica = Idle;
    type Brain = Idle;
    type SavedPlayer = Count;

    fn join(&mut self, player: PlayerId, _: PlayerKind, _: &mut Outbox<Self>) {
        self.counts.insert(player, Count::default());
    }

    fn leave(&mut self, player: PlayerId, _: &mut Outbox<Self>) -> Count {
        self.counts.remove(&player).unwrap()
    }

    fn rejoin(&mut self, player: PlayerId, _: PlayerKind, count: Count, _: &mut Outbox<Self>) {
        self.counts.insert(player, Count { handled: PressCounter::default(), ..count });
    }

    fn setup(&self, _: PlayerId) {}

    fn command(&mut self, _: PlayerId, outcome: Option<Outcome>, _: &mut Outbox<Self>) {
        self.outcome = Some(outcome.expect("a bug in a game"));
    }

    fn step(&mut self, _: Tick, controls: &[UserCommand<Hand>], _: &mut Outbox<Self>) {
        for UserCommand { player, input, .. } in controls {
            let count = self.counts.get_mut(player).unwrap();
            count.presses += i32::from(count.handled.take(input.presses));
            count.held_ticks += u32::from(input.held);
        }
    }

    fn own(&self, viewer: PlayerId) -> Count {
        self.counts[&viewer]
    }

    fn entities(&self) -> impl Iterator<Item = (EntityId, ())> {
        std::iter::empty()
    }

    fn interest(&self, _: PlayerId, _: EntityId, (): &()) -> Interest {
        Interest::Hidden
    }

    fn score(&self, player: PlayerId) -> Score {
        let count = self.counts[&player];
        Score { points: count.presses, tallies: [count.held_ticks, 0], campaign_score: 30, team: None }
    }

    fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }
}

impl Input for Hand {
    fn released(self) -> Self {
        Self { held: false, ..self }
    }
}

impl Replica<Tally> for Idle {
    fn open((): (), _: PlayerId) -> Result<Self, SetupError> {
        Ok(Self)
    }
}

impl Brain<Tally> for Idle {
    fn new(_: u64) -> Self {
        Self
    }

    fn think(&mut self, _: &Observation<'_, Tally>) -> Decision<Tally> {
        Decision { input: Hand::default(), command: None }
    }
}
