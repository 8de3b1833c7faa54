//! A round with pilots in it, and no network between them.

use std::collections::BTreeMap;

use sortie_core::{
    Brain, Game, Observation, Outbox, Outcome, PlayerId, PlayerKind, Replica, SearchBudget, Tick, UserCommand,
};
use sortie_flight::{Button, Effect, Flight, FlightBrain, FlightReplica, Goal, Happening, Pilot, Tuning};

pub(crate) const ANN: PlayerId = PlayerId(0);
pub(crate) const BEN: PlayerId = PlayerId(1);
pub(crate) const CAT: PlayerId = PlayerId(2);

/// How a pilot works the button.
pub(crate) enum Hands {
    Bot(FlightBrain),
    Off,
    Holding,
    /// Keeps to a height, in metres.
    Level(f32),
}

impl Hands {
    pub(crate) fn perfect() -> Self {
        Self::Bot(FlightBrain::perfect())
    }

    pub(crate) fn bot(seed: u64) -> Self {
        Self::Bot(FlightBrain::new(seed))
    }

    fn button(&mut self, sight: &Observation<'_, Flight>) -> Button {
        let held = match self {
            Self::Bot(brain) => brain.think(sight).input.held,
            Self::Off => false,
            Self::Holding => true,
            Self::Level(height_m) => sight.own.height_m() + sight.own.climb_mps() / 2.0 < *height_m,
        };
        Button { held }
    }
}

pub(crate) struct Sky {
    pub(crate) round: Flight,
    pub(crate) tick: Tick,
    pub(crate) effects: Vec<Effect>,
    pub(crate) hands: BTreeMap<PlayerId, Hands>,
    pub(crate) replica: FlightReplica,
}

impl Sky {
    /// A round that these people begin, seated from `ANN` on.
    pub(crate) fn new(
        tuning: Tuning,
        seed: u64,
        goal: Goal,
        people: impl IntoIterator<Item = Hands>,
    ) -> Self {
        let round = Flight::new(tuning, seed, goal);
        let replica = FlightReplica::open(round.setup(ANN), ANN).expect("the tuning is valid");
        let mut sky = Self { round, tick: Tick(0), effects: Vec::new(), hands: BTreeMap::new(), replica };
        for (hands, seat) in people.into_iter().zip(0..) {
            sky.join(PlayerId(seat), PlayerKind::Person, hands);
        }
        sky
    }

    pub(crate) fn high_score(seed: u64, people: impl IntoIterator<Item = Hands>) -> Self {
        Self::new(Tuning::default(), seed, Goal::HighScore, people)
    }

    pub(crate) fn campaign(seed: u64, people: impl IntoIterator<Item = Hands>) -> Self {
        Self::new(Tuning::default(), seed, Goal::Campaign, people)
    }

    pub(crate) fn join(&mut self, player: PlayerId, kind: PlayerKind, hands: Hands) {
        self.round.join(player, kind, &mut Outbox::default());
        self.hands.insert(player, hands);
    }

    pub(crate) fn rejoin(&mut self, player: PlayerId) {
        self.round.leave(player, &mut Outbox::default());
        self.join(player, PlayerKind::Person, Hands::perfect());
    }

    pub(crate) fn own(&self, player: PlayerId) -> Pilot {
        self.round.own(player)
    }

    /// Advances one tick, and returns what everyone held.
    pub(crate) fn step(&mut self) -> Vec<UserCommand<Button>> {
        self.tick = self.tick + 1;
        let control = |(&player, hands): (&PlayerId, &mut Hands)| {
            let own = self.round.own(player);
            let sight = Observation {
                tick: self.tick,
                replica: &self.replica,
                own: &own,
                others: &[],
                searches: &SearchBudget::unlimited(),
            };
            UserCommand { player, input: hands.button(&sight), view_lag_ticks: 0.0 }
        };
        let controls: Vec<_> = self.hands.iter_mut().map(control).collect();
        let mut out = Outbox::default();
        self.round.step(self.tick, &controls, &mut out);
        self.effects.append(&mut out.effects);
        controls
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

    /// What has happened to a player, and at which columns.
    pub(crate) fn story(&self, player: PlayerId) -> Vec<(u32, Happening)> {
        self.effects.iter().filter(|it| it.player == player).map(|it| (it.column, it.what)).collect()
    }
}
