//! The shooter as a [`Game`]: joining and leaving, the order of a tick, and what each client is sent.

use std::sync::Arc;

use glam::Vec3;
use sortie_core::{
    Attachment, Audience, EntityId, Game, Interest, Loader, Outbox, Outcome, PlayerId, PlayerKind, Score,
    StatEvent, Tick, UserCommand,
};
use sortie_map::Map;

use crate::bot::Bot;
use crate::player::{Player, SEATS, SavedTrooper};
use crate::referee::{Referee, referee};
use crate::visibility::{VisibilityFilter, nearest_eighth_turn};
use crate::world::World;
use crate::{
    Body, ClientSetup, Effect, Endless, Fighter, GuardPlan, Gunfire, Intent, Own, Setup, ShooterReplica,
    Shot, Status, budget,
};

/// Bodies within this distance of the viewer go first when a snapshot is full.
const NEAR_M: f32 = 30.0;
/// A shot is sent to players within this distance of the muzzle.
const EARSHOT_M: f32 = 45.0;
/// A shot is also sent to players within this distance of its line of fire.
const NEAR_MISS_M: f32 = 8.0;

/// One round, as the server runs it.
pub struct Shooter {
    pub(crate) world: World,
    referee: Box<dyn Referee>,
    /// A round has this filter only if its players can be hostile to each other.
    pub(crate) visibility: Option<VisibilityFilter>,
    /// Each player's position, by seat. It spares [`Game::interest`] a lookup for each pair of a viewer and a
    /// body.
    positions: Vec<Vec3>,
    outcome: Option<Outcome>,
}

impl Shooter {
    /// A round with nobody in it yet, on the map that `setup` [loads](Setup::load).
    pub fn new(map: Arc<Map>, setup: Setup, seed: u64) -> Self {
        let mut world = World::new(setup, map, seed);
        let referee = referee(&mut world);
        Self::with_referee(world, referee)
    }

    /// A round for benchmarks, in which [`Endless`] decides who spawns. Clients see only the rules in
    /// `setup`.
    pub fn endless(map: Arc<Map>, setup: Setup, endless: Endless, seed: u64) -> Self {
        Self::with_referee(World::new(setup, map, seed), Box::new(endless))
    }

    fn with_referee(world: World, referee: Box<dyn Referee>) -> Self {
        let visibility = world.setup.rules.has_hostile_players().then(VisibilityFilter::new);
        Self { world, referee, visibility, positions: vec![Vec3::ZERO; SEATS], outcome: None }
    }

    #[inline]
    fn position_of(&self, player: PlayerId) -> Vec3 {
        self.positions[usize::from(player.0)]
    }

    /// Works out what a player who has just joined is sent, as a snapshot may go out before the next step.
    fn add_viewer(&mut self, player: PlayerId, kind: PlayerKind) {
        self.positions[usize::from(player.0)] = self.world.players[&player].feet();
        if let Some(visibility) = &mut self.visibility {
            visibility.join(player, kind, &self.world);
        }
    }

    #[inline]
    fn is_withheld(&self, viewer: PlayerId, who: Fighter) -> bool {
        match (&self.visibility, who) {
            (Some(visibility), Fighter::Player(other)) => visibility.withholds(viewer, other),
            _ => false,
        }
    }

    fn is_within_earshot(&self, viewer: PlayerId, shot: Shot) -> bool {
        let to_viewer = self.position_of(viewer) - shot.origin.get();
        let distance_m = to_viewer.length();
        distance_m <= EARSHOT_M || to_viewer.distance(shot.aim.forward() * distance_m) <= NEAR_MISS_M
    }
}

impl Game for Shooter {
    const NAME: &'static str = "shooter";
    const BOT_SEARCH_BUDGET: u32 = budget::BOT_PATH_SEARCHES;

    type Setup = ClientSetup;
    type Input = Intent;
    type Own = Own;
    type Entity = Body;
    type Effect = Effect;
    type Command = ();
    type Event = Vec<GuardPlan>;
    type Replica = ShooterReplica;
    type Brain = Bot;
    type SavedPlayer = Option<SavedTrooper>;

    fn join(&mut self, player: PlayerId, kind: PlayerKind, _: &mut Outbox<Self>) {
        let life = self.world.rng.below(256) as u8;
        self.world.players.insert(player, Player::new(life));
        self.referee.spawn_player(&mut self.world, player);
        self.add_viewer(player, kind);
    }

    fn leave(&mut self, player: PlayerId, _: &mut Outbox<Self>) -> Option<SavedTrooper> {
        if let Some(visibility) = &mut self.visibility {
            visibility.leave(player);
        }
        self.world.remove_player(player)
    }

    fn rejoin(
        &mut self,
        player: PlayerId,
        kind: PlayerKind,
        saved: Option<SavedTrooper>,
        out: &mut Outbox<Self>,
    ) {
        let Some(saved) = saved else { return self.join(player, kind, out) };
        self.world.restore_player(player, saved);
        self.add_viewer(player, kind);
    }

    fn set_idle(&mut self, player: PlayerId, is_idle: bool, _: &mut Outbox<Self>) {
        if let Some(player) = self.world.players.get_mut(&player) {
            player.is_idle = is_idle;
        }
    }

    fn setup(&self, _: PlayerId) -> ClientSetup {
        ClientSetup::from(&self.world.setup)
    }

    fn attachment(setup: &mut ClientSetup) -> Option<(&mut Attachment, Loader)> {
        setup.map.attachment()
    }

    fn step(&mut self, tick: Tick, commands: &[UserCommand<Intent>], out: &mut Outbox<Self>) {
        self.world.step(tick, commands, &mut out.effects);
        self.outcome = self.referee.step(&mut self.world, &mut out.effects);
        for (id, player) in &self.world.players {
            self.positions[usize::from(id.0)] = player.feet();
        }
        if let Some(visibility) = &mut self.visibility {
            visibility.step(&self.world, commands);
        }
        let tuning = &self.world.setup.tuning;
        if tuning.reveal_guards && tick.0.is_multiple_of(GuardPlan::EVERY_TICKS) {
            out.events.push((Audience::Everyone, self.world.squad.plans(tuning)));
        }
    }

    fn own(&self, viewer: PlayerId) -> Own {
        let player = &self.world.players[&viewer];
        let taken = match &self.visibility {
            Some(visibility) => visibility.pickups_known_taken(viewer),
            None => self.world.pickups.taken(self.world.now),
        };
        let status = Status {
            spawn_yaw: player.spawn_yaw,
            protected_until: player.protected_until,
            taken: [taken as u32, (taken >> 32) as u32],
            ..self.referee.status(&self.world, viewer)
        };
        Own { avatar: player.avatar, status }
    }

    fn entities(&self) -> impl Iterator<Item = (EntityId, Body)> {
        self.world.bodies()
    }

    #[inline]
    fn interest(&self, viewer: PlayerId, _: EntityId, body: &Body) -> Interest {
        let who = body.fighter();
        if who == Fighter::Player(viewer) || self.is_withheld(viewer, who) {
            Interest::Hidden
        } else if body.position.get().distance_squared(self.position_of(viewer)) <= NEAR_M * NEAR_M {
            Interest::Near
        } else {
            Interest::Far
        }
    }

    fn sends_effect(&self, viewer: PlayerId, effect: &Effect) -> bool {
        let me = Fighter::Player(viewer);
        match *effect {
            Effect::Shot(shot) => {
                shot.by != me && !self.is_withheld(viewer, shot.by) && self.is_within_earshot(viewer, shot)
            }
            Effect::Hit { by, victim, .. } => by == me || (victim == me && !self.is_withheld(viewer, by)),
            Effect::Kill { by, victim, .. } => by == me || matches!(victim, Fighter::Player(_)),
            Effect::Pickup(player, _) => player == viewer,
            Effect::Revive { .. } | Effect::Gunfire(_) => true,
        }
    }

    fn reduced_effect(&self, viewer: PlayerId, effect: &Effect) -> Option<Effect> {
        match *effect {
            Effect::Shot(shot)
                if self.is_withheld(viewer, shot.by) && self.is_within_earshot(viewer, shot) =>
            {
                Some(Effect::Gunfire(Gunfire::of(shot, self.position_of(viewer), &self.world)))
            }
            Effect::Hit { by, victim, head, at, from_yaw } if victim == Fighter::Player(viewer) => {
                Some(Effect::Hit { by, victim, head, at, from_yaw: nearest_eighth_turn(from_yaw) })
            }
            _ => None,
        }
    }

    fn stat_event(effect: &Effect, player: PlayerId) -> Option<StatEvent> {
        let me = Fighter::Player(player);
        match *effect {
            Effect::Shot(shot) if shot.by == me => Some(StatEvent::Shot),
            Effect::Hit { by, .. } if by == me => Some(StatEvent::Hit),
            Effect::Hit { victim, .. } if victim == me => Some(StatEvent::Hurt),
            Effect::Kill { by, victim, .. } if by == me && victim != me => Some(StatEvent::Kill),
            _ => None,
        }
    }

    fn score(&self, player: PlayerId) -> Score {
        let player = &self.world.players[&player];
        let share = self.referee.campaign_score(&self.world, player);
        let campaign_score = (share * f32::from(Score::MAX_CAMPAIGN_SCORE)).round() as u8;
        Score { points: player.points, tallies: [player.kills, player.deaths], campaign_score }
    }

    fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }
}
