//! A harness for tests, in which a scenario takes a few lines.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use glam::Vec3;
use sortie_core::{
    Angle, Between, EntityId, Fine, Game, Outbox, PlayerId, PlayerKind, Replica, Team, TeamRefusal,
    UserCommand,
};
use sortie_map::{Map, Spawn};
use sortie_map_import::Blockout;

use crate::guards::Guard;
use crate::player::Player;
use crate::{
    Body, BotSkill, ClientTuning, Difficulty, Effect, Endless, EntityKind, Fighter, GuardKind, Intent, Look,
    Rules, Setup, Shooter, ShooterReplica, Stance, Tuning,
};

/// The foot of the middle of a wall 5 cm thick, 10 m wide and 3 m high, whose near face is at this z.
pub(crate) const WALL: Vec3 = Vec3::new(40.0, 0.0, 0.0);

/// A shooting range: an open floor round the origin, and the [`WALL`].
pub(crate) fn range() -> Arc<Map> {
    static RANGE: LazyLock<Arc<Map>> = LazyLock::new(|| {
        Arc::new(Blockout::floor(120.0).block([35.0, 0.0, -0.05], [45.0, 3.0, 0.0]).build().unwrap())
    });
    RANGE.clone()
}

/// The place on the floor that far to the right and ahead, for someone at the origin with a yaw of 0.
pub(crate) fn at(right_m: f32, ahead_m: f32) -> Vec3 {
    Vec3::new(right_m, 0.0, -ahead_m)
}

/// The default settings. They name a built-in map, which a test then replaces.
pub(crate) fn default_setup(rules: Rules) -> Setup {
    Setup {
        map: "foundry".into(),
        rules,
        difficulty: Difficulty::Normal,
        bot_skill: BotSkill::Mixed,
        tuning: Tuning::default(),
        chapter: None,
    }
}

/// A client's replica of `game`, for the player in that seat.
pub(crate) fn replica_of(game: &Shooter, me: PlayerId) -> ShooterReplica {
    let mut replica = ShooterReplica::open(game.setup(me), me).unwrap();
    replica.map = game.world.map.clone();
    replica
}

/// A round on the server, whose players do only what a test tells them to.
pub(crate) struct TestRound {
    pub(crate) game: Shooter,
    /// Every effect so far, with its tick.
    pub(crate) log: Vec<(u32, Effect)>,
    /// How far behind the present every player sees the world.
    pub(crate) lag_ticks: f32,
    /// The first player's replica, with every event applied.
    pub(crate) replica: ShooterReplica,
    intents: BTreeMap<PlayerId, Intent>,
    is_refereed: bool,
}

impl TestRound {
    /// A round with its referee.
    pub(crate) fn refereed(map: Arc<Map>, rules: Rules, seed: u64) -> Self {
        Self::of(Shooter::new(map, default_setup(rules), seed))
    }

    /// An endless fight on the range.
    pub(crate) fn endless(guards: u16) -> Self {
        Self::of(Shooter::endless(range(), default_setup(Rules::Assault), Endless::new(guards).unwrap(), 1))
    }

    /// A round on the range in which the rifle has no spread. It has no referee, so nobody spawns unless the
    /// test says so.
    pub(crate) fn sandbox(rules: Rules) -> Self {
        Self::sandbox_on(range(), rules)
    }

    pub(crate) fn sandbox_on(map: Arc<Map>, rules: Rules) -> Self {
        let mut round = Self { is_refereed: false, ..Self::refereed(map, rules, 1) };
        round.tuning().rifle.gun.spread_deg = 0.0;
        round
    }

    fn of(game: Shooter) -> Self {
        let replica = replica_of(&game, PlayerId(0));
        Self { game, log: Vec::new(), lag_ticks: 0.0, replica, intents: BTreeMap::new(), is_refereed: true }
    }

    /// The server's tuning. A change takes effect at the next [`Self::run`].
    pub(crate) fn tuning(&mut self) -> &mut Tuning {
        &mut self.game.world.setup.tuning
    }

    pub(crate) fn now(&self) -> u32 {
        self.game.world.now.0
    }

    /// Seats a player where the referee puts them.
    pub(crate) fn join(&mut self) -> PlayerId {
        self.join_as(PlayerKind::Person)
    }

    pub(crate) fn join_as(&mut self, kind: PlayerKind) -> PlayerId {
        let id = PlayerId(self.intents.len() as u8);
        self.intents.insert(id, Intent::default());
        let mut out = Outbox::default();
        self.game.join(id, kind, &mut out);
        self.receive(out);
        id
    }

    pub(crate) fn team(&self, id: PlayerId) -> Team {
        self.game.score(id).team.unwrap()
    }

    pub(crate) fn choose_team(&mut self, id: PlayerId, team: Team) -> Result<(), TeamRefusal> {
        let mut out = Outbox::default();
        let result = self.game.choose_team(id, team, &mut out);
        self.receive(out);
        result
    }

    /// Logs the game's effects, and applies its events to the replica.
    pub(crate) fn receive(&mut self, out: Outbox<Shooter>) {
        let now = self.now();
        self.log.extend(out.effects.into_iter().map(|effect| (now, effect)));
        for (_, event) in out.events {
            self.replica.apply(event, &mut Vec::new());
        }
    }

    /// Seats an unprotected player at `feet`.
    pub(crate) fn player_at(&mut self, feet: Vec3) -> PlayerId {
        let id = self.join();
        self.game.world.spawn_player(id, Spawn { position: feet, yaw: Angle(0) });
        self.player(id).protected_until = Default::default();
        id
    }

    /// Adds a guard with a yaw of 0, and returns its number.
    pub(crate) fn guard_at(&mut self, kind: GuardKind, feet: Vec3) -> u16 {
        let world = &mut self.game.world;
        let number = world.squad.free_number(world.now).unwrap();
        world.spawn_guard(number, kind, Spawn { position: feet, yaw: Angle(0) });
        number
    }

    pub(crate) fn player(&mut self, id: PlayerId) -> &mut Player {
        self.game.world.players.get_mut(&id).unwrap()
    }

    pub(crate) fn guard(&mut self, number: u16) -> &mut Guard {
        &mut self.game.world.squad.guards[usize::from(number)]
    }

    pub(crate) fn intent(&mut self, id: PlayerId) -> &mut Intent {
        self.intents.get_mut(&id).unwrap()
    }

    /// Moves a player to `feet`. Their history has them get there during the next tick.
    pub(crate) fn teleport(&mut self, id: PlayerId, feet: Vec3) {
        self.player(id).avatar.position = Fine::new(feet);
    }

    pub(crate) fn kill(&mut self, id: PlayerId) {
        let now = self.game.world.now;
        self.player(id).die(now);
    }

    pub(crate) fn muzzle(&mut self, id: PlayerId) -> Vec3 {
        let intent = *self.intent(id);
        self.player(id).avatar.muzzle(&intent)
    }

    /// Has a player fire once in the next tick, along `direction`.
    pub(crate) fn fire_along(&mut self, id: PlayerId, direction: Vec3) {
        self.intent(id).set_aim(direction);
        self.intent(id).triggers.press();
    }

    /// Has a player turn to `point`, and fire once at it in the next tick.
    pub(crate) fn fire_at(&mut self, id: PlayerId, point: Vec3) {
        self.intent(id).yaw = Look::along(point - self.player(id).feet()).yaw;
        let direction = point - self.muzzle(id);
        self.fire_along(id, direction);
    }

    pub(crate) fn run(&mut self, ticks: u32) {
        self.game.world.client_tuning = ClientTuning::from(&self.game.world.setup.tuning);
        self.replica.setup.tuning = self.game.world.client_tuning;
        for _ in 0..ticks {
            let command = |(&player, &input)| UserCommand { player, input, view_lag_ticks: self.lag_ticks };
            let commands: Vec<_> = self.intents.iter().map(command).collect();
            let tick = self.game.world.now + 1;
            let mut out = Outbox::default();
            if self.is_refereed {
                self.game.step(tick, &commands, &mut out);
            } else {
                self.game.world.step(tick, &commands, &mut out.effects);
                if let Some(visibility) = &mut self.game.visibility {
                    visibility.step(&self.game.world, &commands);
                }
            }
            self.receive(out);
        }
    }

    /// Runs until something holds, and returns how many ticks that took.
    #[track_caller]
    pub(crate) fn until(&mut self, most_ticks: u32, mut holds: impl FnMut(&mut Self) -> bool) -> u32 {
        let held = (1..=most_ticks).find(|_| {
            self.run(1);
            holds(self)
        });
        held.expect("it did not happen in time")
    }

    /// Every entity but `viewer`, whether or not they are sent it. A barrel that is loose or gone is not at home too.
    pub(crate) fn others(&self, viewer: PlayerId) -> Vec<(EntityId, Between<Body>)> {
        let others = self.game.entities().filter(|(_, body)| body.fighter() != Some(Fighter::Player(viewer)));
        let loose = self.game.world.barrels.loose();
        let others = others.filter(|(_, body)| match body.kind {
            EntityKind::Barrel(number) => body.stance.contains(Stance::LOOSE) || loose >> number & 1 == 0,
            _ => true,
        });
        others.map(|(id, body)| (id, Between::at(body))).collect()
    }

    /// Each hit so far: its victim, whether it was a head shot, and the point of impact.
    pub(crate) fn hits(&self) -> Vec<(Fighter, bool, Vec3)> {
        let hits = self.log.iter().filter_map(|(_, effect)| match *effect {
            Effect::Hit { victim, head, at, .. } => Some((victim, head, at.get())),
            _ => None,
        });
        hits.collect()
    }

    pub(crate) fn victims(&self) -> Vec<Fighter> {
        self.hits().into_iter().map(|(victim, ..)| victim).collect()
    }

    /// The ticks at which someone has fired.
    pub(crate) fn shots_by(&self, who: Fighter) -> Vec<u32> {
        let shots = self.log.iter().filter(|(_, effect)| matches!(effect, Effect::Shot(it) if it.by == who));
        shots.map(|&(tick, _)| tick).collect()
    }
}
