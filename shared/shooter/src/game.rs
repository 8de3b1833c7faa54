//! The shooter as a [`Game`].

use std::sync::Arc;

use glam::Vec3;
use sortie_core::{
    Attachment, Audience, EntityId, Game, Interest, Loader, Outbox, Outcome, PlayerId, PlayerKind, Score,
    StatEvent, Tick, UserCommand,
};
use sortie_map::Map;

use crate::bot::Bot;
use crate::player::{Absent, Player, SEATS};
use crate::referee::{Referee, referee};
use crate::sight::{Gunfire, Sightlines, roughly};
use crate::world::World;
use crate::{Arena, Body, Effect, Fighter, GuardPlan, Intent, MapChoice, Own, Rules, Setup, Shot, Status};

/// Bodies within this go first when a snapshot is full.
const NEAR_M: f32 = 30.0;
/// A shot is sent to those within this of the muzzle, and to those within `NEAR_MISS_M` of its line.
const EARSHOT_M: f32 = 45.0;
const NEAR_MISS_M: f32 = 8.0;

/// One round, as the server runs it.
pub struct Shooter {
    pub(crate) world: World,
    referee: Box<dyn Referee>,
    /// Only where players have something to hide from each other.
    pub(crate) sightlines: Option<Sightlines>,
    /// By seat. Interest asks for these once for each pair of a viewer and a body.
    feet: Vec<Vec3>,
    outcome: Option<Outcome>,
}

impl Shooter {
    /// The most guards that [`Rules::Endless`] can have.
    pub(crate) const MAX_GUARDS: u16 = 1024;

    /// A round with nobody in it yet, on the map that `setup` [loads](Setup::load).
    pub fn new(map: Arc<Map>, setup: Setup, seed: u64) -> Self {
        let mut world = World::new(setup, map, seed);
        let sightlines = (world.setup.rules == Rules::Deathmatch).then(Sightlines::new);
        Self {
            referee: referee(world.setup.rules, &mut world),
            world,
            sightlines,
            feet: vec![Vec3::ZERO; SEATS],
            outcome: None,
        }
    }

    #[inline]
    fn feet(&self, player: PlayerId) -> Vec3 {
        self.feet[usize::from(player.0)]
    }

    /// Works out what a player who has just been put on the map is told.
    fn orient(&mut self, player: PlayerId, kind: PlayerKind) {
        self.feet[usize::from(player.0)] = self.world.players[&player].feet();
        self.sightlines.iter_mut().for_each(|lines| lines.join(player, kind, &self.world));
    }

    #[inline]
    fn is_withheld(&self, viewer: PlayerId, who: Fighter) -> bool {
        matches!((&self.sightlines, who), (Some(lines), Fighter::Player(who)) if lines.withholds(viewer, who))
    }

    fn is_within_earshot(&self, viewer: PlayerId, shot: Shot) -> bool {
        let way = self.feet(viewer) - shot.origin.get();
        way.length() <= EARSHOT_M || way.distance(shot.aim.forward() * way.length()) <= NEAR_MISS_M
    }
}

impl Game for Shooter {
    const NAME: &'static str = "shooter";

    type Setup = Setup;
    type Input = Intent;
    type Own = Own;
    type Entity = Body;
    type Effect = Effect;
    type Command = ();
    type Event = Vec<GuardPlan>;
    type Replica = Arena;
    type Brain = Bot;
    type SavedPlayer = Option<Absent>;

    fn join(&mut self, player: PlayerId, kind: PlayerKind, _: &mut Outbox<Self>) {
        let life = self.world.rng.below(256) as u8;
        self.world.players.insert(player, Player::new(life));
        self.referee.admit(&mut self.world, player);
        self.orient(player, kind);
    }

    fn leave(&mut self, player: PlayerId, _: &mut Outbox<Self>) -> Option<Absent> {
        self.sightlines.iter_mut().for_each(|lines| lines.leave(player));
        Some(self.world.remove_player(player)?.leave(self.world.now))
    }

    fn rejoin(&mut self, player: PlayerId, kind: PlayerKind, kept: Option<Absent>, out: &mut Outbox<Self>) {
        let Some(absent) = kept else { return self.join(player, kind, out) };
        self.world.players.insert(player, absent.rejoin(self.world.now));
        self.orient(player, kind);
    }

    fn set_idle(&mut self, player: PlayerId, is_idle: bool, _: &mut Outbox<Self>) {
        self.world.players.entry(player).and_modify(|player| player.is_idle = is_idle);
    }

    fn setup(&self, _: PlayerId) -> Setup {
        self.world.setup.clone()
    }

    fn attachment(setup: &mut Setup) -> Option<(&mut Attachment, Loader)> {
        Some((setup.map.file.as_mut()?, MapChoice::load_file))
    }

    fn step(&mut self, tick: Tick, controls: &[UserCommand<Intent>], out: &mut Outbox<Self>) {
        self.world.step(tick, controls, &mut out.effects);
        self.outcome = self.referee.step(&mut self.world, &mut out.effects);
        self.world.players.iter().for_each(|(id, player)| self.feet[usize::from(id.0)] = player.feet());
        self.sightlines.iter_mut().for_each(|lines| lines.step(&self.world, controls));
        let World { setup, squad, .. } = &self.world;
        if setup.tuning.reveal_guards && tick.0.is_multiple_of(GuardPlan::EVERY_TICKS) {
            out.events.push((Audience::Everyone, squad.plans(&setup.tuning)));
        }
    }

    fn own(&self, viewer: PlayerId) -> Own {
        let player = &self.world.players[&viewer];
        let taken = match &self.sightlines {
            Some(lines) => lines.known_taken(viewer),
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
        let World { now, players, squad, setup, .. } = &self.world;
        let players = players
            .iter()
            .map(|(&id, it)| (Fighter::Player(id).entity(it.avatar.life), it.body(*now, &setup.tuning)));
        let guards = (0..).zip(&squad.guards).filter(|(_, it)| !it.has_faded(*now));
        players.chain(guards.map(|(index, it)| (Fighter::Guard(index).entity(it.generation), it.body())))
    }

    #[inline]
    fn interest(&self, viewer: PlayerId, id: EntityId, body: &Body) -> Interest {
        let who = Fighter::of(id);
        if who == Fighter::Player(viewer) || self.is_withheld(viewer, who) {
            Interest::Hidden
        } else if body.position.get().distance_squared(self.feet(viewer)) <= NEAR_M * NEAR_M {
            Interest::Near
        } else {
            Interest::Far
        }
    }

    fn notices(&self, viewer: PlayerId, effect: &Effect) -> bool {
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

    fn overhears(&self, viewer: PlayerId, effect: &Effect) -> Option<Effect> {
        match *effect {
            Effect::Shot(shot)
                if self.is_withheld(viewer, shot.by) && self.is_within_earshot(viewer, shot) =>
            {
                Some(Effect::Gunfire(Gunfire::of(shot, self.feet(viewer), &self.world)))
            }
            Effect::Hit { by, victim, head, at, from_yaw } if victim == Fighter::Player(viewer) => {
                Some(Effect::Hit { by, victim, head, at, from_yaw: roughly(from_yaw) })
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
        let campaign_score = (self.referee.campaign_score(&self.world, player)
            * f32::from(Score::MAX_CAMPAIGN_SCORE))
        .round() as u8;
        Score { points: player.points, tallies: [player.kills, player.deaths], campaign_score }
    }

    fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }
}
