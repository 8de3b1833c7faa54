//! A game that does nothing but keep its thread busy. Every real game's work has a budget, so none can be made to
//! need a set share of a tick on every machine.

use std::time::{Duration, Instant};

use sortie_core::{
    Brain, Decision, EntityId, Game, Interest, Observation, Outbox, Outcome, PlayerId, PlayerKind, Replica,
    Score, SetupError, Tick, UserCommand,
};

pub(super) struct Ballast {
    pub(super) step_takes: Duration,
}

/// The game's replica and its bot, neither of which has anything to do.
pub(super) struct Inert;

impl sortie_core::Recorded for Ballast {
    type Aim = ();
}

impl Game for Ballast {
    const NAME: &'static str = "ballast";

    type Setup = ();
    type Input = ();
    type Own = ();
    type Entity = ();
    type Effect = ();
    type Command = ();
    type Event = ();
    type Replica = Inert;
    type Brain = Inert;
    type SavedPlayer = ();

    fn step(&mut self, _: Tick, _: &[UserCommand<()>], _: &mut Outbox<Self>) {
        let began = Instant::now();
        while began.elapsed() < self.step_takes {
            std::hint::spin_loop();
        }
    }

    fn join(&mut self, _: PlayerId, _: PlayerKind, _: &mut Outbox<Self>) {}

    fn leave(&mut self, _: PlayerId, _: &mut Outbox<Self>) {}

    fn rejoin(&mut self, _: PlayerId, _: PlayerKind, (): (), _: &mut Outbox<Self>) {}

    fn setup(&self, _: PlayerId) {}

    fn own(&self, _: PlayerId) {}

    fn entities(&self) -> impl Iterator<Item = (EntityId, ())> {
        std::iter::empty()
    }

    fn interest(&self, _: PlayerId, _: EntityId, (): &()) -> Interest {
        Interest::Hidden
    }

    fn score(&self, _: PlayerId) -> Score {
        Score::default()
    }

    fn outcome(&self) -> Option<Outcome> {
        None
    }
}

impl Replica<Ballast> for Inert {
    fn open((): (), _: PlayerId) -> Result<Self, SetupError> {
        Ok(Self)
    }
}

impl Brain<Ballast> for Inert {
    fn new(_: u64) -> Self {
        Self
    }

    fn think(&mut self, _: &Observation<'_, Ballast>) -> Decision<Ballast> {
        Decision { input: (), command: None }
    }
}
