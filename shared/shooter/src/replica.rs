//! A client's replica of a round.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use sortie_core::{
    Angle, AvatarPlace, Between, Coarse, EntityId, PlayerId, Replica, SetupError, TICK_S, Team, Tick,
};
use sortie_map::{Map, Supply};

use crate::combat::{Hitbox, Pose};
use crate::explosives::{Launch, ShownBarrels, touch_barrel};
use crate::pickups::next_overdrive;
use crate::player::{Attack, StepContext};
use crate::{
    Avatar, Body, ClientSetup, Command, Effect, EntityKind, Event, Explosive, Fighter, Flag,
    GRENADE_RADIUS_M, GuardKind, GuardPlan, HitShapes, Intent, Look, Mark, Own, Pellet, Shooter, Shot,
    ShoulderCamera, Summary,
};

/// A ping marks an enemy who is at most this far from the crosshair.
const MARK_DEG: f32 = 5.0;
/// [`ShooterReplica::throw_arc`] has a point for every so many ticks.
const ARC_STEP_TICKS: u16 = 3;
/// [`ShooterReplica::auto_pitch`] aims at a body that is at most this far to the side of the line of fire.
const AUTO_PITCH_DEG: f32 = 4.0;

/// The map and the rules of a round. It answers the questions that the renderer and bots have about them.
#[derive(Clone)]
pub struct ShooterReplica {
    /// The player whose client this is.
    pub me: PlayerId,
    /// The round's set-up document.
    pub setup: ClientSetup,
    /// The map.
    pub map: Arc<Map>,
    guard_plans: Vec<GuardPlan>,
    /// The latest mark of each player who has made one.
    marks: BTreeMap<PlayerId, Mark>,
}

impl Replica<Shooter> for ShooterReplica {
    fn open(mut setup: ClientSetup, me: PlayerId) -> Result<Self, SetupError> {
        setup.mission.truncate();
        setup.summary = setup.summary.map(Summary::truncated);
        let marks = std::mem::take(&mut setup.marks).into_iter().map(|mark| (mark.by, mark)).collect();
        Ok(Self { me, map: setup.load()?, setup, guard_plans: Vec::new(), marks })
    }

    fn predict(&self, own: &mut Own, intent: &Intent, tick: Tick, effects: &mut Vec<Effect>) {
        let can_crawl = self.setup.rules.is_cooperative();
        let context = StepContext { intent, tick, tuning: &self.setup.tuning, map: &self.map, can_crawl };
        if let Some(Attack::Shot(shot)) = own.avatar.step(self.me, &context) {
            effects.push(Effect::Shot(shot));
        }
    }

    fn avatar_place(&self, own: &Own) -> Option<AvatarPlace> {
        let avatar = &own.avatar;
        avatar.is_alive().then(|| AvatarPlace { life: avatar.life, position: avatar.position.get() })
    }

    fn apply(&mut self, event: Event, effects: &mut Vec<Effect>) {
        match event {
            Event::GuardPlans(plans) => self.guard_plans = plans,
            Event::Teams(teams) => self.setup.teams = teams,
            Event::Mission(mission) => {
                self.setup.mission = mission;
                self.setup.mission.truncate();
            }
            Event::Answer(by, answer) => effects.push(Effect::Answer(by, answer)),
            Event::Summary(summary) => self.setup.summary = Some(summary.truncated()),
            Event::SummarySeat { row, seat } => {
                if let Some(summary) = &mut self.setup.summary {
                    summary.set_seat(row, seat);
                }
            }
            Event::Mark(mark) => {
                self.marks.insert(mark.by, mark);
                effects.push(Effect::Mark(mark));
            }
        }
    }
}

impl ShooterReplica {
    /// Whether that fighter is [hostile](crate::Hostility::are_hostile) to this player.
    pub fn is_hostile(&self, who: Fighter) -> bool {
        self.setup.teams.hostility.are_hostile(Fighter::Player(self.me), who)
    }

    /// Whether a body is a living, hostile fighter, so that this player's bullets would hurt it.
    pub fn is_target(&self, body: &Body) -> bool {
        body.is_alive() && body.fighter().is_some_and(|who| self.is_hostile(who))
    }

    /// A player's team, if the round is played in teams.
    pub fn team_of(&self, player: PlayerId) -> Option<Team> {
        self.setup.teams.hostility.team_of(player)
    }

    /// A team's own flag, if the round has flags.
    pub fn flag(&self, team: Team) -> Option<Flag> {
        self.setup.teams.flags.map(|flags| flags[team])
    }

    /// The marks of this player's side that are still to be shown.
    pub fn marks(&self, now: Tick) -> impl Iterator<Item = &Mark> {
        let current = self.marks.values().filter(move |mark| now.since(mark.made_at) < Mark::LASTS_TICKS);
        current.filter(|mark| !self.is_hostile(Fighter::Player(mark.by)))
    }

    /// The command that marks the visible enemy nearest to the crosshair, or else the place under it. The sky
    /// cannot be marked.
    pub fn mark(&self, camera: &ShoulderCamera, others: &[(EntityId, Between<Body>)]) -> Option<Command> {
        let forward = camera.look.forward();
        let solid = &self.map.solid;
        let enemies = others.iter().filter(|(_, body)| self.is_target(&body.from)).filter_map(|(_, body)| {
            let point =
                self.hitbox(body)?.aim_points().into_iter().find(|&it| solid.is_clear(camera.eye, it))?;
            Some((forward.angle_between(point - camera.eye), point, body.from.fighter()))
        });
        let nearest = enemies.filter(|it| it.0 <= MARK_DEG.to_radians()).min_by(|a, b| a.0.total_cmp(&b.0));
        let place = || Some(camera.eye + forward * solid.ray(camera.eye, forward, Map::MAX_SIZE_M)?);
        let (at, enemy) = nearest.map(|(_, at, enemy)| (at, enemy)).or_else(|| Some((place()?, None)))?;
        Some(Command::Mark { at: Coarse::new(at), enemy })
    }

    /// The direction from `muzzle` to whatever the camera's crosshair is on, among the map and `others`.
    pub fn aim(&self, camera: &ShoulderCamera, muzzle: Vec3, others: &[(EntityId, Between<Body>)]) -> Vec3 {
        // A shot leaves from the muzzle as rounded for the wire.
        let muzzle = Coarse::new(muzzle).get();
        let first_contact = |from, to| {
            let shootable = others.iter().filter(|(_, body)| self.is_shootable(&body.from));
            shootable.filter_map(|(_, body)| self.contact(body, from, to)).reduce(f32::min)
        };
        (camera.target(&self.map.solid, muzzle, first_contact) - muzzle).normalize_or(camera.look.forward())
    }

    /// The way that a grenade would fly if it were thrown now, up to its first bounce or the first barrel among
    /// `others`.
    pub fn throw_arc(
        &self,
        avatar: &Avatar,
        intent: &Intent,
        others: &[(EntityId, Between<Body>)],
    ) -> Vec<Vec3> {
        let barrels = ShownBarrels::among(others);
        let tuning = &self.setup.tuning;
        let (origin, velocity) = Launch::throw_start(avatar, intent, tuning);
        let mut points = vec![origin];
        for ticks in (ARC_STEP_TICKS..=tuning.grenade.fuse_ticks).step_by(ARC_STEP_TICKS.into()) {
            let seconds = f32::from(ticks) * TICK_S;
            let next = origin + (velocity - Vec3::Y * tuning.player.gravity_mps2 * seconds / 2.0) * seconds;
            let last = points[points.len() - 1];
            let unhindered = self.map.solid.sweep_ball(last, next, GRENADE_RADIUS_M);
            let reached = barrels.first_touch(last, unhindered).unwrap_or(unhindered);
            points.push(reached);
            if reached != next {
                break;
            }
        }
        points
    }

    /// The direction along `yaw` that is pitched to meet the nearest visible target that way. With no such
    /// target, it is level.
    pub fn auto_pitch(&self, muzzle: Vec3, yaw: Angle, others: &[(EntityId, Between<Body>)]) -> Vec3 {
        let forward = Look::level(yaw).forward();
        let right = Look::level(yaw).right();
        let max_slope = libm::tanf(AUTO_PITCH_DEG.to_radians());
        let way_to = |target: Hitbox| {
            let ahead_m = (target.pose.feet - muzzle).dot(forward);
            let aside_m = (target.pose.feet - muzzle).dot(right);
            if ahead_m <= 0.0 || aside_m.abs() > ahead_m * max_slope + target.shapes().body_radius_m {
                return None;
            }
            let point =
                target.aim_points().into_iter().find(|&point| self.map.solid.is_clear(muzzle, point))?;
            Some((forward * ahead_m).with_y(point.y - muzzle.y))
        };
        let ways = self.target_hitboxes(others).filter_map(way_to);
        ways.min_by(|a, b| a.length().total_cmp(&b.length())).map_or(forward, |way| way.normalize_or(forward))
    }

    /// The shapes that bullets can hit on a fighter's body.
    pub fn hit_shapes(&self, body: &Between<Body>) -> Option<HitShapes> {
        self.hitbox(body).map(Hitbox::shapes)
    }

    /// The size of a kind of guard's hitbox, where a player's is 1.
    pub fn guard_scale(&self, kind: GuardKind) -> f32 {
        self.setup.tuning.guard(kind).scale
    }

    /// Whether the host sends [`Self::guard_plans`].
    pub fn reveals_guards(&self) -> bool {
        self.setup.tuning.reveal_guards
    }

    /// The living guards' states and paths, if the host reveals them. They are up to a quarter of a second
    /// old.
    pub fn guard_plans(&self) -> &[GuardPlan] {
        &self.guard_plans
    }

    /// The bullets of a shot. For a shot that the server reported, they fly exactly as they do on the server.
    /// For a predicted shot, their spread differs.
    pub fn pellets(&self, shot: Shot) -> impl Iterator<Item = Pellet> {
        shot.pellets(&self.setup.tuning, &self.map.solid)
    }

    /// Whether a segment touches a living body or a barrel. This is for ending a tracer: only the server decides
    /// hits.
    pub fn touches(&self, body: &Between<Body>, from: Vec3, to: Vec3) -> bool {
        body.from.is_alive() && self.contact(body, from, to).is_some()
    }

    /// A player's maximum health.
    pub fn full_health(&self) -> u8 {
        self.setup.tuning.player.health
    }

    /// The most armour that a player can have.
    pub fn full_armour(&self) -> u8 {
        self.setup.tuning.pickups.max_armour
    }

    /// How long a grenade's fuse burns.
    pub fn fuse_ticks(&self) -> u32 {
        self.setup.tuning.grenade.fuse_ticks.into()
    }

    /// How far a blast reaches.
    pub fn blast_radius_m(&self, explosive: Explosive) -> f32 {
        self.setup.tuning.blast(explosive).radius_m
    }

    /// How long the overdrive lasts.
    pub fn overdrive_ticks(&self) -> u32 {
        self.setup.tuning.overdrive.lasts_ticks.into()
    }

    /// When the overdrive next appears if it is gone, in a round that has one.
    pub fn next_overdrive(&self, now: Tick) -> Option<Tick> {
        let has_one = self.map.markers.pickups.iter().any(|&(supply, _)| supply == Supply::Overdrive);
        (has_one && self.setup.rules.offers(Supply::Overdrive))
            .then(|| next_overdrive(now, &self.setup.tuning.overdrive))
    }

    /// How many waves an assault has.
    pub fn waves(&self) -> u8 {
        self.setup.tuning.waves
    }

    /// The kills or the captures that win the round. An assault has no such limit.
    pub fn score_limit(&self) -> Option<u16> {
        self.setup.tuning.goal(self.setup.rules).map(|goal| goal.score_limit)
    }

    /// The tick at which the round runs out of time. An assault never does.
    pub fn time_limit(&self) -> Option<Tick> {
        self.setup.tuning.goal(self.setup.rules).map(|goal| Tick(goal.time_limit_ticks))
    }

    fn is_shootable(&self, body: &Body) -> bool {
        self.is_target(body) || matches!(body.kind, EntityKind::Barrel(_))
    }

    /// How far along a segment, from 0 to 1, it first touches a fighter or a barrel.
    fn contact(&self, body: &Between<Body>, from: Vec3, to: Vec3) -> Option<f32> {
        match body.from.kind {
            EntityKind::Barrel(_) => {
                touch_barrel(body.lerp(|it| it.position.get()), body.from.direction(), from, to)
            }
            _ => self.hitbox(body)?.sweep(from, to).map(|contact| contact.fraction),
        }
    }

    fn target_hitboxes(&self, others: &[(EntityId, Between<Body>)]) -> impl Iterator<Item = Hitbox> {
        others.iter().filter(|(_, body)| self.is_target(&body.from)).filter_map(|(_, body)| self.hitbox(body))
    }

    fn hitbox(&self, body: &Between<Body>) -> Option<Hitbox> {
        let scale = match body.from.kind {
            EntityKind::Player(_) => 1.0,
            EntityKind::Guard(_, kind) => self.setup.tuning.guard(kind).scale,
            EntityKind::Grenade(_)
            | EntityKind::Rocket(_)
            | EntityKind::Barrel(_)
            | EntityKind::GuardGrenade => return None,
        };
        let [from, to] = [body.from, body.to].map(|body| Pose::new(body.position.get(), body.height));
        Some(Hitbox { pose: from.lerp(to, body.fraction), scale })
    }
}
