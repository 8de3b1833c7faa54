//! The test harness: a round with pilots in it, and no network between them.

use std::collections::BTreeMap;

use sortie_core::{
    Audience, Brain, Game, Observation, Outbox, Outcome, PlayerId, PlayerKind, Replica, SearchBudget, Tick,
    UserCommand,
};
use sortie_flight::{
    Button, Effect, EffectKind, Event, Flight, FlightBrain, FlightReplica, Goal, Pilot, Tuning,
};

pub(crate) const ANN: PlayerId = PlayerId(0);
pub(crate) const BEN: PlayerId = PlayerId(1);
pub(crate) const CAT: PlayerId = PlayerId(2);

/// How a test pilot works the button.
pub(crate) enum ButtonStrategy {
    Bot(FlightBrain),
    Released,
    Holding,
    /// Keeps to a height, in metres.
    Level(f32),
}

impl ButtonStrategy {
    pub(crate) fn perfect() -> Self {
        Self::Bot(FlightBrain::perfect())
    }

    pub(crate) fn bot(seed: u64) -> Self {
        Self::Bot(FlightBrain::new(seed))
    }

    fn button(&mut self, observation: &Observation<'_, Flight>) -> Button {
        let held = match self {
            Self::Bot(brain) => brain.think(observation).input.held,
            Self::Released => false,
            Self::Holding => true,
            Self::Level(height_m) => {
                observation.own.height_m() + observation.own.climb_mps() / 2.0 < *height_m
            }
        };
        Button { held }
    }
}

pub(crate) struct TestRound {
    pub(crate) round: Flight,
    pub(crate) tick: Tick,
    /// Every effect, with those of practice.
    pub(crate) effects: Vec<Effect>,
    /// The effects that others may be sent or shown.
    pub(crate) shared_effects: Vec<Effect>,
    pub(crate) recorded_events: Vec<(Audience, Event)>,
    pub(crate) strategies: BTreeMap<PlayerId, ButtonStrategy>,
    pub(crate) replica: FlightReplica,
}

impl TestRound {
    /// A round with these pilots in it from the start, seated from `ANN` on.
    pub(crate) fn new(
        tuning: Tuning,
        seed: u64,
        goal: Goal,
        people: impl IntoIterator<Item = ButtonStrategy>,
    ) -> Self {
        Self::of(Flight::new(tuning, seed, goal), people)
    }

    pub(crate) fn of(round: Flight, people: impl IntoIterator<Item = ButtonStrategy>) -> Self {
        let replica = FlightReplica::open(round.setup(ANN), ANN).expect("the tuning is valid");
        let mut test = Self {
            round,
            tick: Tick(0),
            effects: Vec::new(),
            shared_effects: Vec::new(),
            recorded_events: Vec::new(),
            strategies: BTreeMap::new(),
            replica,
        };
        for (strategy, seat) in people.into_iter().zip(0..) {
            test.join(PlayerId(seat), PlayerKind::Person, strategy);
        }
        test
    }

    pub(crate) fn high_score(seed: u64, people: impl IntoIterator<Item = ButtonStrategy>) -> Self {
        Self::new(Tuning::default(), seed, Goal::HighScore, people)
    }

    pub(crate) fn campaign(seed: u64, people: impl IntoIterator<Item = ButtonStrategy>) -> Self {
        Self::new(Tuning::default(), seed, Goal::Campaign, people)
    }

    pub(crate) fn join(&mut self, player: PlayerId, kind: PlayerKind, strategy: ButtonStrategy) {
        self.round.join(player, kind, &mut Outbox::default());
        self.strategies.insert(player, strategy);
    }

    pub(crate) fn rejoin(&mut self, player: PlayerId) {
        self.round.leave(player, &mut Outbox::default());
        self.join(player, PlayerKind::Person, ButtonStrategy::perfect());
    }

    pub(crate) fn own(&self, player: PlayerId) -> Pilot {
        self.round.own(player)
    }

    /// Advances one tick, and returns everyone's input.
    pub(crate) fn step(&mut self) -> Vec<UserCommand<Button>> {
        self.tick = self.tick + 1;
        let command_for = |(&player, strategy): (&PlayerId, &mut ButtonStrategy)| {
            let own = self.round.own(player);
            let observation = Observation {
                tick: self.tick,
                replica: &self.replica,
                own: &own,
                others: &[],
                searches: &SearchBudget::unlimited(),
            };
            UserCommand { player, input: strategy.button(&observation), view_lag_ticks: 0.0 }
        };
        let commands: Vec<_> = self.strategies.iter_mut().map(command_for).collect();
        let mut out = Outbox::default();
        self.round.step(self.tick, &commands, &mut out);
        self.effects.extend(&out.effects);
        self.shared_effects.append(&mut out.effects);
        for (_, event) in &out.recorded_events {
            if let Event::Practised(effect) = event {
                self.effects.push(*effect);
            }
        }
        self.recorded_events.append(&mut out.recorded_events);
        commands
    }

    /// Flies until that many columns are well behind.
    pub(crate) fn pass(&mut self, columns: u32) {
        while self.replica.ahead_m(columns - 1, self.tick.0.into()) > -2.5 {
            self.step();
        }
    }

    pub(crate) fn finish(&mut self) -> Outcome {
        loop {
            if let Some(outcome) = self.round.outcome() {
                return outcome;
            }
            assert!(self.tick.0 < 100_000, "the round does not end");
            self.step();
        }
    }

    /// The column and the kind of each effect that has happened to `player`.
    pub(crate) fn effects_of(&self, player: PlayerId) -> Vec<(u32, EffectKind)> {
        self.effects
            .iter()
            .filter(|effect| effect.player == player)
            .map(|effect| (effect.column, effect.kind))
            .collect()
    }
}
