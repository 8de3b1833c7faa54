//! A client's replica of a round.

use std::sync::Arc;

use glam::Vec3;
use sortie_core::{Angle, AvatarPlace, Between, Coarse, EntityId, PlayerId, Replica, SetupError, Tick};
use sortie_map::Map;

use crate::combat::{Hitbox, Pose};
use crate::{
    Body, ClientSetup, Effect, EntityKind, Fighter, GuardPlan, HitShapes, Intent, Look, Own, Pellet, Shooter,
    Shot, ShoulderCamera,
};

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
}

impl Replica<Shooter> for ShooterReplica {
    fn open(setup: ClientSetup, me: PlayerId) -> Result<Self, SetupError> {
        Ok(Self { me, map: setup.load()?, setup, guard_plans: Vec::new() })
    }

    fn predict(&self, own: &mut Own, intent: &Intent, tick: Tick, effects: &mut Vec<Effect>) {
        let shot = own.avatar.step(self.me, intent, tick, &self.setup.tuning, &self.map.solid);
        effects.extend(shot.map(Effect::Shot));
    }

    fn avatar_place(&self, own: &Own) -> Option<AvatarPlace> {
        let avatar = &own.avatar;
        avatar.is_alive().then(|| AvatarPlace { life: avatar.life, position: avatar.position.get() })
    }

    fn apply(&mut self, plans: Vec<GuardPlan>, _: &mut Vec<Effect>) {
        self.guard_plans = plans;
    }
}

impl ShooterReplica {
    /// Whether that fighter is [hostile](crate::Rules::are_hostile) to this player.
    pub fn is_hostile(&self, who: Fighter) -> bool {
        self.setup.rules.are_hostile(Fighter::Player(self.me), who)
    }

    /// Whether a body is alive and hostile, so that this player's bullets would hurt it.
    pub fn is_target(&self, body: &Body) -> bool {
        body.is_alive() && self.is_hostile(body.fighter())
    }

    /// The direction from `muzzle` to whatever the camera's crosshair is on, among the map and `others`.
    pub fn aim(&self, camera: &ShoulderCamera, muzzle: Vec3, others: &[(EntityId, Between<Body>)]) -> Vec3 {
        // A shot leaves from the muzzle as rounded for the wire.
        camera.aim(&self.map.solid, Coarse::new(muzzle).get(), self.target_hitboxes(others))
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

    /// The shapes that bullets can hit on a body.
    pub fn hit_shapes(&self, body: &Between<Body>) -> HitShapes {
        self.hitbox(body).shapes()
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

    /// Whether a segment touches a living body. This is for ending a tracer: only the server decides hits.
    pub fn touches(&self, body: &Between<Body>, from: Vec3, to: Vec3) -> bool {
        body.from.is_alive() && self.hitbox(body).sweep(from, to).is_some()
    }

    /// A player's maximum health.
    pub fn full_health(&self) -> u8 {
        self.setup.tuning.player.health
    }

    /// How many waves an assault has.
    pub fn waves(&self) -> u8 {
        self.setup.tuning.goals.waves
    }

    /// The kills that win a deathmatch.
    pub fn kill_limit(&self) -> u16 {
        self.setup.tuning.goals.kill_limit
    }

    /// The tick at which a deathmatch runs out of time.
    pub fn time_limit(&self) -> Tick {
        Tick(self.setup.tuning.goals.time_limit_ticks)
    }

    fn target_hitboxes(&self, others: &[(EntityId, Between<Body>)]) -> impl Iterator<Item = Hitbox> {
        others.iter().filter(|(_, body)| self.is_target(&body.from)).map(|(_, body)| self.hitbox(body))
    }

    fn hitbox(&self, body: &Between<Body>) -> Hitbox {
        let scale = match body.from.kind {
            EntityKind::Player(_) => 1.0,
            EntityKind::Guard(_, kind) => self.setup.tuning.guard(kind).scale,
        };
        let [from, to] = [body.from, body.to].map(|body| Pose::new(body.position.get(), body.height));
        Hitbox { pose: from.lerp(to, body.fraction), scale }
    }
}
