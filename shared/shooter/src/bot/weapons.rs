//! Which weapon a bot holds, where it points it, and when it strikes instead.

use glam::Vec3;
use sortie_core::{Angle, Observation};

use super::coop::{Protection, guard_kind};
use super::senses::Contact;
use super::skill::Skill;
use crate::aim::Cone;
use crate::{Arsenal, Explosive, GuardKind, Gun, Shooter, Stance, Weapon};

/// The weapon in hand is kept over this much more range than it would be chosen for, so that the bot does not
/// switch back and forth.
const HYSTERESIS_M: f32 = 2.0;
/// Each weapon besides the rifle, with the distances at which it is the better choice.
const RANGES_M: [(Weapon, f32, f32); 3] =
    [(Weapon::Shotgun, 0.0, 8.0), (Weapon::Launcher, 6.0, 12.0), (Weapon::Marksman, 22.0, f32::INFINITY)];
/// A rocket is aimed this far above the feet, so that a miss still bursts on the floor beside them.
const ANKLE_M: f32 = 0.15;
/// A rocket needs this much room beside its line, as the bot moves on before it fires.
const ROCKET_BERTH_M: f32 = 0.15;
/// An enemy who faces within this whole angle of the bot's line of attack has their back turned.
const BACK_TURNED_DEG: f32 = 100.0;
/// One strike finishes an enemy with no more health than this.
const FINISHING_PERCENT: u8 = 50;

/// The distance at which a bot tries to fight with a weapon.
pub(super) fn preferred_range_m(weapon: Weapon) -> f32 {
    match weapon {
        Weapon::Rifle => 16.0,
        Weapon::Launcher => 11.0,
        Weapon::Shotgun => 5.0,
        Weapon::Marksman => 30.0,
    }
}

/// The best weapon for that distance. A loaded rifle comes before a better weapon that is empty.
pub(super) fn best_weapon(arsenal: &Arsenal, distance_m: f32) -> Weapon {
    let suited = RANGES_M.into_iter().filter_map(|(weapon, from_m, to_m)| {
        let slack_m = if arsenal.held() == weapon { HYSTERESIS_M } else { 0.0 };
        (from_m - slack_m..to_m + slack_m).contains(&distance_m).then_some(weapon)
    });
    let is_loaded = |&weapon: &Weapon| arsenal.rounds(weapon).is_some_and(|(rounds, _)| rounds > 0);
    let has_ammunition = |&weapon: &Weapon| arsenal.rounds(weapon).is_some_and(|rounds| rounds != (0, 0));
    let loaded = suited.chain([Weapon::Rifle]).find(is_loaded);
    loaded.or_else(|| Weapon::ALL.into_iter().find(has_ammunition)).unwrap_or_default()
}

/// Whether no weapon has a round left.
pub(super) fn is_out_of_ammunition(arsenal: &Arsenal) -> bool {
    Weapon::ALL.into_iter().all(|weapon| arsenal.rounds(weapon).is_none_or(|rounds| rounds == (0, 0)))
}

/// A weapon whose magazine is at most half full and can be filled. The one in hand comes first.
pub(super) fn weapon_to_reload(seen: &Observation<'_, Shooter>) -> Option<Weapon> {
    let arsenal = &seen.own.avatar.arsenal;
    [arsenal.held()].into_iter().chain(Weapon::ALL).find(|&weapon| {
        let full = seen.replica.setup.tuning.weapon(weapon).magazine;
        arsenal.rounds(weapon).is_some_and(|(rounds, reserve)| rounds <= full / 2 && reserve > 0)
    })
}

/// The point at which a shot from `muzzle` meets the enemy, as far as the bot can judge it.
pub(super) fn aim_point(
    seen: &Observation<'_, Shooter>,
    muzzle: Vec3,
    enemy: &Contact,
    skill: &Skill,
) -> Vec3 {
    let weapon = seen.own.avatar.arsenal.held();
    let speed_mps = seen.replica.setup.tuning.ballistics(Gun::Weapon(weapon)).speed_mps;
    let lead = enemy.velocity.with_y(0.0) * (skill.lead_share * muzzle.distance(enemy.point) / speed_mps);
    if weapon != Weapon::Launcher {
        return enemy.point + lead;
    }
    let ankle = enemy.feet + Vec3::Y * ANKLE_M;
    let is_on_floor_below = !enemy.body.stance.contains(Stance::AIRBORNE) && ankle.y < muzzle.y;
    let points = is_on_floor_below.then_some(ankle + lead).into_iter().chain([enemy.point + lead]);
    points.into_iter().find(|&point| seen.replica.map.solid.is_clear(muzzle, point)).unwrap_or(enemy.point)
}

/// Whether a rocket along `direction` would burst on something beside the bot, short of its target.
pub(super) fn is_rocket_blocked(
    seen: &Observation<'_, Shooter>,
    muzzle: Vec3,
    direction: Vec3,
    target_m: f32,
) -> bool {
    let unsafe_m = (seen.replica.blast_radius_m(Explosive::Rocket) + 1.0).min(target_m - 1.0);
    let end = muzzle + direction * unsafe_m.max(0.0);
    seen.replica.map.solid.sweep_ball(muzzle, end, ROCKET_BERTH_M).distance(end) > 0.01
}

/// Whether the enemy is within that many times a strike's reach, and a strike would do more than the weapon in hand.
pub(super) fn should_strike(seen: &Observation<'_, Shooter>, enemy: &Contact, reaches: f32) -> bool {
    let avatar = &seen.own.avatar;
    let way = enemy.feet - avatar.position.get();
    let has_back_turned = || Cone::new(Angle::from_coarse(enemy.body.yaw), BACK_TURNED_DEG).contains(way);
    let is_clumsy = matches!(avatar.arsenal.held(), Weapon::Marksman | Weapon::Launcher);
    let is_empty = avatar.arsenal.rounds(avatar.arsenal.held()).is_none_or(|(rounds, _)| rounds == 0);
    let is_better = || match (guard_kind(&enemy.body), Protection::of(&enemy.body, avatar.position.get())) {
        (_, Some(Protection::Shield)) => true,
        (Some(GuardKind::Warden), _) => is_out_of_ammunition(&avatar.arsenal),
        (Some(GuardKind::Swarmer), _) => is_clumsy || is_empty,
        _ => is_clumsy || is_empty || enemy.body.health_percent <= FINISHING_PERCENT || has_back_turned(),
    };
    way.length() <= reaches * seen.replica.setup.tuning.melee.reach_m && is_better()
}
