//! A bot that plays a seat, through the same inputs as a person.

mod errand;
mod hand;

use errand::Errand;
use glam::Vec3;
use hand::Hand;
use sortie_core::{Brain, Decision, EntityId, Input, Observation, Rng, Tick};

use crate::aim::Cone;
use crate::hitbox::{CHEST_M, HEAD_M};
use crate::shortlist::cheapest_first;
use crate::{Arsenal, Intent, Look, Shooter, Weapon, muzzle};

const LOOK_EVERY_TICKS: u32 = 10;
const SIGHT_M: f32 = 45.0;
const SIGHT_CONE_DEG: f32 = 150.0;
/// Anyone this near is noticed whichever way the bot faces, as is anyone at all after it is hit.
const FOOTSTEPS_M: f32 = 6.0;
const STARTLED_TICKS: u32 = 45;
/// The height at which it feels for walls beside it.
const HIP_M: f32 = 0.8;

/// The shooter's [`Brain`].
pub struct Bot {
    rng: Rng,
    intent: Intent,
    hand: Hand,
    errand: Errand,
    /// Its enemy in sight, and the height on it to aim at.
    enemy: Option<(EntityId, f32)>,
    next_look: Tick,
    /// Which way it strafes, and until when.
    strafe: (f32, Tick),
    life: Option<u8>,
    health: u8,
    startled_until: Tick,
}

impl Brain<Shooter> for Bot {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        Self {
            intent: Intent::default(),
            hand: Hand::new(&mut rng),
            errand: Errand::default(),
            enemy: None,
            next_look: Tick(rng.below(LOOK_EVERY_TICKS)),
            strafe: (1.0, Tick(0)),
            life: None,
            health: 0,
            startled_until: Tick(0),
            rng,
        }
    }

    fn think(&mut self, sight: &Observation<'_, Shooter>) -> Decision<Shooter> {
        self.intent = self.intent.released();
        self.feel(sight);
        if sight.own.avatar.is_alive() {
            self.look(sight);
            let course = self.errand.course(sight, &mut self.rng);
            match self.enemy_point(sight) {
                Some(point) => self.fight(sight, point, course),
                None => self.travel(sight, course),
            }
        }
        Decision { input: self.intent, command: None }
    }
}

impl Bot {
    #[cfg(test)]
    pub(crate) fn set_skill(&mut self, skill: f32) {
        self.hand.skill = skill;
    }

    fn feel(&mut self, sight: &Observation<'_, Shooter>) {
        let avatar = &sight.own.avatar;
        if self.life.replace(avatar.life) != Some(avatar.life) {
            self.hand.look = Look::level(sight.own.status.spawn_yaw);
            (self.errand, self.enemy) = (Errand::default(), None);
        }
        if std::mem::replace(&mut self.health, avatar.health) > avatar.health {
            self.startled_until = sight.tick + STARTLED_TICKS;
        }
    }

    /// Picks the nearest enemy that it could see, and favours the one that it has.
    fn look(&mut self, sight: &Observation<'_, Shooter>) {
        if sight.tick < self.next_look {
            return;
        }
        self.next_look = sight.tick + LOOK_EVERY_TICKS;
        let (feet, current) = (sight.own.avatar.position.get(), self.enemy.map(|(id, _)| id));
        let cone = Cone::new(self.hand.look.yaw, SIGHT_CONE_DEG);
        let targets = sight.others.iter().filter(|(_, body)| sight.replica.is_target(&body.to));
        let candidates = targets.filter_map(|&(id, body)| {
            let (place, is_current) = (body.to.position.get(), current == Some(id));
            let distance = place.distance(feet);
            let is_obvious = is_current || distance < FOOTSTEPS_M || sight.tick < self.startled_until;
            let is_in_view = distance < SIGHT_M && (is_obvious || cone.holds(place - feet));
            is_in_view.then_some((if is_current { distance / 2.0 } else { distance }, (id, place)))
        });
        let origin = muzzle(feet, self.intent.yaw);
        self.enemy = cheapest_first(candidates).find_map(|(id, place)| {
            let is_exposed =
                |&height: &f32| sight.replica.map.solid.is_clear(origin, place + Vec3::Y * height);
            Some((id, [CHEST_M, HEAD_M].into_iter().find(is_exposed)?))
        });
        if self.enemy.is_some_and(|(id, _)| Some(id) != current) {
            self.hand.notice(sight.tick, &mut self.rng);
        }
    }

    fn enemy_point(&self, sight: &Observation<'_, Shooter>) -> Option<Vec3> {
        let (id, height) = self.enemy?;
        let (_, body) = &sight.others[sight.others.binary_search_by_key(&id, |(id, _)| *id).ok()?];
        sight.replica.is_target(&body.to).then(|| body.lerp(|body| body.position.get()) + Vec3::Y * height)
    }

    fn fight(&mut self, sight: &Observation<'_, Shooter>, point: Vec3, course: Option<Vec3>) {
        let avatar = &sight.own.avatar;
        let origin = muzzle(avatar.position.get(), self.intent.yaw);
        let distance = point.distance(origin);
        self.intent.firing = self.hand.track(origin, point, sight.tick, &mut self.rng);
        self.intent.set_weapon(best_weapon(&avatar.arsenal, distance));
        // Strafing into a wall is standing still.
        let hip = avatar.position.get() + Vec3::Y * HIP_M;
        let has_room = |side: f32| sight.replica.map.solid.is_clear(hip, hip + self.hand.look.right() * side);
        if !has_room(self.strafe.0) && has_room(-self.strafe.0) {
            self.strafe.0 = -self.strafe.0;
        }
        if sight.tick >= self.strafe.1 {
            let side = if self.rng.chance(0.75) { -self.strafe.0 } else { self.strafe.0 };
            self.strafe = (side, sight.tick + 30 + self.rng.below(60));
            if self.rng.chance(0.1) {
                self.intent.jumps.press();
            }
        }
        let sideways = self.hand.look.right() * self.strafe.0;
        let liked_m = [16.0, 5.0, 30.0][avatar.arsenal.held() as usize];
        let way = match course {
            _ if self.errand.is_urgent() => course.unwrap_or_default(),
            Some(course) if distance > liked_m => course + sideways,
            _ if distance < liked_m / 2.0 => sideways - Look::level(self.hand.look.yaw).forward(),
            _ => sideways,
        };
        self.steer(way);
    }

    fn travel(&mut self, sight: &Observation<'_, Shooter>, course: Option<Vec3>) {
        if let Some(course) = course {
            self.hand.turn_to(Look::along(course));
        }
        self.steer(course.unwrap_or_default());
        let arsenal = &sight.own.avatar.arsenal;
        let full = sight.replica.setup.tuning.weapon(arsenal.held()).magazine;
        let is_low =
            arsenal.rounds(arsenal.held()).is_some_and(|(rounds, reserve)| rounds < full / 2 && reserve > 0);
        if is_low && arsenal.reloading_until().is_none() {
            self.intent.reloads.press();
        }
    }

    /// Runs along `way`, whichever way it faces.
    fn steer(&mut self, way: Vec3) {
        let (way, facing) = (way.normalize_or_zero(), Look::level(self.hand.look.yaw));
        self.intent.yaw = facing.yaw;
        self.intent.set_aim(self.hand.look.forward());
        self.intent.set_run(way.dot(facing.right()), way.dot(facing.forward()));
    }
}

/// It keeps what it holds over a wider range than it would switch for, so that it does not dither.
fn best_weapon(arsenal: &Arsenal, distance_m: f32) -> Weapon {
    let slack_m = |weapon| if arsenal.held() == weapon { 4.0 } else { 0.0 };
    let suited = [
        (Weapon::Shotgun, distance_m < 8.0 + slack_m(Weapon::Shotgun)),
        (Weapon::Marksman, distance_m > 22.0 - slack_m(Weapon::Marksman)),
    ];
    let by_preference =
        suited.into_iter().filter(|(_, suits)| *suits).map(|(weapon, _)| weapon).chain(Weapon::ALL);
    let mut loaded =
        by_preference.filter(|&weapon| arsenal.rounds(weapon).is_some_and(|rounds| rounds != (0, 0)));
    loaded.next().unwrap_or_default()
}
