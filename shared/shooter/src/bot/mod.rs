//! A bot that plays in a player's seat, with the same inputs as a person.

mod aiming;
mod footwork;
mod navigation;

use aiming::BotAim;
use footwork::{Footwork, Manoeuvre, has_floor_ahead};
use glam::Vec3;
use navigation::Navigator;
use sortie_core::{Brain, Decision, EntityId, Input, Observation, Rng, Tick};

use crate::aim::Cone;
use crate::combat::Pose;
use crate::shortlist::cheapest_first;
use crate::{Arsenal, Intent, Look, Shooter, Weapon};

const LOOK_EVERY_TICKS: u32 = 10;
const SIGHT_M: f32 = 45.0;
const SIGHT_CONE_DEG: f32 = 150.0;
/// The bot notices anyone this near, whichever way it faces.
const FOOTSTEPS_M: f32 = 6.0;
/// For this long after it is hit, the bot notices anyone in range, whichever way it faces.
const STARTLED_TICKS: u32 = 45;
/// The height at which the bot tests for walls beside it.
const HIP_M: f32 = 0.8;

/// The shooter's [`Brain`].
pub struct Bot {
    rng: Rng,
    intent: Intent,
    aim: BotAim,
    navigator: Navigator,
    footwork: Footwork,
    /// The enemy in sight, and the height on them to aim at.
    enemy: Option<(EntityId, f32)>,
    next_look: Tick,
    /// This is 1 to strafe to the right, and −1 to the left.
    strafe_side: f32,
    strafe_until: Tick,
    /// The avatar's life and health in the last tick, by which the bot notices a respawn and a hit.
    life: Option<u8>,
    health: u8,
    startled_until: Tick,
}

impl Brain<Shooter> for Bot {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        Self {
            intent: Intent::default(),
            aim: BotAim::new(&mut rng),
            navigator: Navigator::default(),
            footwork: Footwork::default(),
            enemy: None,
            next_look: Tick(rng.below(LOOK_EVERY_TICKS)),
            strafe_side: 1.0,
            strafe_until: Tick(0),
            life: None,
            health: 0,
            startled_until: Tick(0),
            rng,
        }
    }

    fn think(&mut self, seen: &Observation<'_, Shooter>) -> Decision<Shooter> {
        self.intent = self.intent.released();
        self.notice_respawn_and_damage(seen);
        if seen.own.avatar.is_alive() {
            self.choose_enemy(seen);
            self.act(seen);
        }
        Decision { input: self.intent, command: None }
    }
}

impl Bot {
    #[cfg(test)]
    pub(crate) fn set_skill(&mut self, skill: f32) {
        self.aim.skill = skill;
    }

    fn act(&mut self, seen: &Observation<'_, Shooter>) {
        let is_crossing = self.footwork.is_crossing();
        let course = if is_crossing { None } else { self.navigator.course(seen, &mut self.rng) };
        let aim_point = self.aim_point(seen);
        if (is_crossing || aim_point.is_none() || self.navigator.is_urgent())
            && let Some(manoeuvre) = self.footwork.take_link(seen, self.aim.look, &mut self.navigator)
        {
            return self.perform(seen, manoeuvre);
        }
        match aim_point {
            Some(point) => self.fight(seen, point, course),
            None => self.travel(seen, course),
        }
    }

    fn perform(&mut self, seen: &Observation<'_, Shooter>, Manoeuvre { facing, steering }: Manoeuvre) {
        self.aim.turn_to(Look::along(facing));
        self.run_at(steering.velocity / seen.replica.setup.tuning.player.run_mps);
        if steering.jumps {
            self.intent.jumps.press();
        }
    }

    fn notice_respawn_and_damage(&mut self, seen: &Observation<'_, Shooter>) {
        let avatar = &seen.own.avatar;
        if self.life != Some(avatar.life) {
            self.aim.look = Look::level(seen.own.status.spawn_yaw);
            self.navigator = Navigator::default();
            self.footwork = Footwork::default();
            self.enemy = None;
        }
        if avatar.health < self.health {
            self.startled_until = seen.tick + STARTLED_TICKS;
        }
        self.life = Some(avatar.life);
        self.health = avatar.health;
    }

    /// Picks the nearest enemy that the bot can see. The present enemy counts as half as far away.
    fn choose_enemy(&mut self, seen: &Observation<'_, Shooter>) {
        if seen.tick < self.next_look {
            return;
        }
        self.next_look = seen.tick + LOOK_EVERY_TICKS;
        let feet = seen.own.avatar.position.get();
        let current = self.enemy.map(|(id, _)| id);
        let cone = Cone::new(self.aim.look.yaw, SIGHT_CONE_DEG);
        let targets = seen.others.iter().filter(|(_, body)| seen.replica.is_target(&body.to));
        let candidates = targets.filter_map(|(id, body)| {
            let pose = Pose::new(body.to.position.get(), body.to.height);
            let is_current = current == Some(*id);
            let distance_m = pose.feet.distance(feet);
            let is_obvious = is_current || distance_m < FOOTSTEPS_M || seen.tick < self.startled_until;
            let is_in_view = distance_m < SIGHT_M && (is_obvious || cone.contains(pose.feet - feet));
            is_in_view.then_some((if is_current { distance_m / 2.0 } else { distance_m }, (*id, pose)))
        });
        let origin = seen.own.avatar.muzzle(&self.intent);
        let solid = &seen.replica.map.solid;
        self.enemy = cheapest_first(candidates).find_map(|(id, pose)| {
            let is_visible = |&height_m: &f32| solid.is_clear(origin, pose.feet + Vec3::Y * height_m);
            Some((id, pose.aim_heights_m().into_iter().find(is_visible)?))
        });
        if self.enemy.is_some_and(|(id, _)| Some(id) != current) {
            self.aim.acquire_target(seen.tick, &mut self.rng);
        }
    }

    /// The point to aim at, if the bot's enemy is still there and alive.
    fn aim_point(&self, seen: &Observation<'_, Shooter>) -> Option<Vec3> {
        let (id, height_m) = self.enemy?;
        let index = seen.others.binary_search_by_key(&id, |(id, _)| *id).ok()?;
        let (_, body) = &seen.others[index];
        seen.replica.is_target(&body.to).then(|| body.lerp(|body| body.position.get()) + Vec3::Y * height_m)
    }

    /// Fires at `point` and strafes, while it keeps to the range that suits the weapon in hand.
    fn fight(&mut self, seen: &Observation<'_, Shooter>, point: Vec3, course: Option<Vec3>) {
        let avatar = &seen.own.avatar;
        let origin = avatar.muzzle(&self.intent);
        let distance_m = point.distance(origin);
        self.intent.firing = self.aim.track(origin, point, seen.tick, &mut self.rng);
        self.intent.set_weapon(best_weapon(&avatar.arsenal, distance_m));
        let sideways = self.strafe(seen);
        let preferred_m = preferred_range_m(avatar.arsenal.held());
        let direction = match course {
            _ if self.navigator.is_urgent() => course.unwrap_or_default(),
            Some(course) if distance_m > preferred_m => course + sideways,
            _ if distance_m < preferred_m / 2.0 => sideways - Look::level(self.aim.look.yaw).forward(),
            _ => sideways,
        };
        let feet = avatar.position.get();
        let is_safe = self.navigator.is_urgent() || has_floor_ahead(&seen.replica.map, feet, direction, 1.0);
        self.run_at(if is_safe { direction.normalize_or_zero() } else { Vec3::ZERO });
    }

    /// Returns the direction to strafe in. It changes at a wall or a drop and at random times, now and then with a
    /// jump.
    fn strafe(&mut self, seen: &Observation<'_, Shooter>) -> Vec3 {
        let map = &seen.replica.map;
        let feet = seen.own.avatar.position.get();
        let hip = feet + Vec3::Y * HIP_M;
        let right = self.aim.look.right();
        let has_room = |side: f32| {
            map.solid.is_clear(hip, hip + right * side) && has_floor_ahead(map, feet, right * side, 1.0)
        };
        if !has_room(self.strafe_side) && has_room(-self.strafe_side) {
            self.strafe_side = -self.strafe_side;
        }
        if seen.tick >= self.strafe_until {
            if self.rng.chance(0.75) {
                self.strafe_side = -self.strafe_side;
            }
            self.strafe_until = seen.tick + 30 + self.rng.below(60);
            // A jump carries the bot several times as far as it looks ahead.
            let can_land = || [right, -right].iter().all(|&side| has_floor_ahead(map, feet, side, 3.0));
            if self.rng.chance(0.1) && can_land() {
                self.intent.jumps.press();
            }
        }
        right * self.strafe_side
    }

    /// Follows the course with no enemy in sight, and reloads a magazine that is under half full.
    fn travel(&mut self, seen: &Observation<'_, Shooter>, course: Option<Vec3>) {
        if let Some(course) = course {
            self.aim.turn_to(Look::along(course));
        }
        let wish = course.unwrap_or_default();
        let (direction, jumps) = self.footwork.get_free(seen, wish, &mut self.navigator, &mut self.rng);
        self.run_at(direction);
        if jumps {
            self.intent.jumps.press();
        }
        let arsenal = &seen.own.avatar.arsenal;
        let full = seen.replica.setup.tuning.weapon(arsenal.held()).magazine;
        let is_low =
            arsenal.rounds(arsenal.held()).is_some_and(|(rounds, reserve)| rounds < full / 2 && reserve > 0);
        if is_low && arsenal.reloading_until().is_none() {
            self.intent.reloads.press();
        }
    }

    /// Sets the input to face the way that the bot aims, and to run at a velocity given as a share of full speed.
    fn run_at(&mut self, velocity: Vec3) {
        let direction = velocity.clamp_length_max(1.0);
        let facing = Look::level(self.aim.look.yaw);
        self.intent.yaw = facing.yaw;
        self.intent.set_aim(self.aim.look.forward());
        self.intent.set_run(direction.dot(facing.right()), direction.dot(facing.forward()));
    }
}

fn preferred_range_m(weapon: Weapon) -> f32 {
    match weapon {
        Weapon::Rifle | Weapon::Launcher => 16.0,
        Weapon::Shotgun => 5.0,
        Weapon::Marksman => 30.0,
    }
}

/// The best weapon with ammunition for that distance. The weapon in hand is kept over a wider range than it
/// would be chosen for, so that the bot does not switch back and forth.
fn best_weapon(arsenal: &Arsenal, distance_m: f32) -> Weapon {
    let hysteresis_m = |weapon| if arsenal.held() == weapon { 4.0 } else { 0.0 };
    let suited = [
        (distance_m < 8.0 + hysteresis_m(Weapon::Shotgun)).then_some(Weapon::Shotgun),
        (distance_m > 22.0 - hysteresis_m(Weapon::Marksman)).then_some(Weapon::Marksman),
    ];
    let has_ammunition = |&weapon: &Weapon| arsenal.rounds(weapon).is_some_and(|rounds| rounds != (0, 0));
    suited.into_iter().flatten().chain(Weapon::ALL).find(has_ammunition).unwrap_or_default()
}
