//! A round as a client knows it.

use std::sync::Arc;

use glam::Vec3;
use sortie_core::{Angle, AvatarPlace, Between, Coarse, EntityId, PlayerId, Replica, SetupError, Tick};
use sortie_map::Map;

use crate::hitbox::{CHEST_M, HEAD_M, Hitbox};
use crate::{
    Body, Effect, Figure, GuardPlan, HitShapes, Intent, Look, Own, Pellet, Rules, Setup, Shooter, Shot,
    ShoulderCamera,
};

/// How far to the side of a body a shot may point for [`Arena::auto_pitch`] to take it as the mark.
const AUTO_PITCH_DEG: f32 = 4.0;

/// The map and the rules, and the questions that a picture or a bot asks of them.
#[derive(Clone)]
pub struct Arena {
    /// The player whose view this is.
    pub me: PlayerId,
    /// The round's facts.
    pub setup: Setup,
    /// The map.
    pub map: Arc<Map>,
    guard_plans: Vec<GuardPlan>,
}

impl Replica<Shooter> for Arena {
    fn open(setup: Setup, me: PlayerId) -> Result<Self, SetupError> {
        Ok(Self { me, map: setup.load()?, setup, guard_plans: Vec::new() })
    }

    fn predict(&self, own: &mut Own, intent: &Intent, tick: Tick, effects: &mut Vec<Effect>) {
        effects.extend(
            own.avatar.step(self.me, intent, tick, &self.setup.tuning, &self.map.solid).map(Effect::Shot),
        );
    }

    fn anchor(&self, own: &Own) -> Option<AvatarPlace> {
        own.avatar
            .is_alive()
            .then(|| AvatarPlace { life: own.avatar.life, position: own.avatar.position.get() })
    }

    fn apply(&mut self, plans: Vec<GuardPlan>, _: &mut Vec<Effect>) {
        self.guard_plans = plans;
    }
}

impl Arena {
    /// Whether this player's bullets would hurt it.
    pub fn is_target(&self, body: &Body) -> bool {
        !body.stance.is_dead && (body.figure != Figure::Trooper || self.setup.rules == Rules::Deathmatch)
    }

    /// The direction from `muzzle` to whatever the camera's crosshair is on, among the map and `others`.
    pub fn aim(&self, camera: &ShoulderCamera, muzzle: Vec3, others: &[(EntityId, Between<Body>)]) -> Vec3 {
        let targets = others.iter().filter(|(_, body)| self.is_target(&body.from));
        // A shot leaves from the muzzle as rounded for the wire.
        camera.aim(&self.map.solid, Coarse::new(muzzle).get(), targets.map(|(_, body)| self.hitbox(body)))
    }

    /// The direction along `yaw` whose pitch meets the nearest target in sight that way, or else level.
    pub fn auto_pitch(&self, muzzle: Vec3, yaw: Angle, others: &[(EntityId, Between<Body>)]) -> Vec3 {
        let (level, slack) = (Look::level(yaw), libm::tanf(AUTO_PITCH_DEG.to_radians()));
        let (forward, right) = (level.forward(), level.right());
        let way_to = |target: Hitbox| {
            let (ahead, aside) = ((target.feet - muzzle).dot(forward), (target.feet - muzzle).dot(right));
            if ahead <= 0.0 || aside.abs() > ahead * slack + target.shapes().body_radius_m {
                return None;
            }
            let mut marks = [CHEST_M, HEAD_M].into_iter().map(|height| target.at(height));
            let mark = marks.find(|&mark| self.map.solid.is_clear(muzzle, mark))?;
            Some((forward * ahead).with_y(mark.y - muzzle.y))
        };
        let targets = others.iter().filter(|(_, body)| self.is_target(&body.from));
        let ways = targets.filter_map(|(_, body)| way_to(self.hitbox(body)));
        ways.min_by(|a, b| a.length().total_cmp(&b.length())).map_or(forward, |way| way.normalize_or(forward))
    }

    /// What bullets can hit of a body.
    pub fn hit_shapes(&self, body: &Between<Body>) -> HitShapes {
        self.hitbox(body).shapes()
    }

    /// Whether the host sends [`Self::guard_plans`].
    pub fn reveals_guards(&self) -> bool {
        self.setup.tuning.reveal_guards
    }

    /// What the living guards had in mind up to a quarter of a second ago, if the host reveals it.
    pub fn guard_plans(&self) -> &[GuardPlan] {
        &self.guard_plans
    }

    /// The bullets of a shot. Those of a shot that the server told of are exactly as it flies them, and those
    /// of a predicted one have a spread of their own.
    pub fn pellets(&self, shot: Shot) -> impl Iterator<Item = Pellet> {
        shot.pellets(&self.setup.tuning, &self.map.solid)
    }

    /// Whether a segment touches a body, for ending a tracer. Only the server says what was hit.
    pub fn touches(&self, body: &Between<Body>, from: Vec3, to: Vec3) -> bool {
        !body.from.stance.is_dead && self.hitbox(body).sweep(from, to).is_some()
    }

    /// A player's health when whole.
    pub fn full_health(&self) -> u8 {
        self.setup.tuning.player.health
    }

    /// How many waves an assault has.
    pub fn waves(&self) -> u8 {
        self.setup.tuning.assault.waves
    }

    /// The kills that win a deathmatch, and the tick at which its time is up.
    pub fn limits(&self) -> (u16, Tick) {
        let row = &self.setup.tuning.deathmatch;
        (row.kill_limit, Tick(row.time_limit_ticks))
    }

    fn hitbox(&self, body: &Between<Body>) -> Hitbox {
        let scale = match body.from.figure {
            Figure::Trooper => 1.0,
            Figure::Guard(kind) => self.setup.tuning.guard(kind).scale,
        };
        Hitbox { feet: body.lerp(|body| body.position.get()), scale }
    }
}
