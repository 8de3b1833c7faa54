//! Which players a guard can see, and which of them it picks as its enemy.

use glam::Vec3;
use sortie_core::{PlayerId, Tick};

use super::behaviour::Behaviour;
use super::{Guard, GuardContext};
use crate::aim::Cone;
use crate::combat::{HEAD_M, Pose};
use crate::shortlist::cheapest_first;
use crate::{Look, Tuning};

/// A guard keeps a new enemy for at least this long while they are in sight.
const COMMIT_TICKS: u32 = 120;
/// The distance to the present enemy is multiplied by this, so that the guard does not flicker between two.
const ENEMY_FACTOR: f32 = 0.7;
/// The distance to a player who has hit the guard within `THREAT_TICKS` is multiplied by this.
const THREAT_FACTOR: f32 = 0.5;
const THREAT_TICKS: u32 = 180;

/// A player whom a guard can see.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    pub(super) player: PlayerId,
    pub(super) place: Vec3,
    pub(super) visible_height_m: f32,
}

/// Finds the player in sight who has the highest priority. Lines of sight are checked in that order, and only
/// until one is clear. Each check is added to `sight_checks`.
pub(super) fn best_sighting(
    guard: &Guard,
    players: &[(PlayerId, Pose)],
    context: &GuardContext,
    sight_checks: &mut u32,
) -> Option<Sighting> {
    let range_m = sight_m(guard, context.tuning);
    let cone = Cone::new(guard.look.yaw, context.tuning.senses.sight_cone_deg);
    let candidates = players.iter().filter_map(|candidate @ (player, pose)| {
        let distance_m = pose.feet.distance(guard.feet);
        let is_in_view = distance_m <= range_m
            && (cone.contains(pose.feet - guard.feet) || is_aware_of(guard, *player, context.now));
        is_in_view.then(|| (distance_m * distance_factor(guard, *player, context.now), candidate))
    });
    cheapest_first(candidates).find_map(|&(player, pose)| {
        *sight_checks += 1;
        let visible_height_m = visible_height_m(guard, pose, context)?;
        Some(Sighting { player, place: pose.feet, visible_height_m })
    })
}

/// The best height on a player that the guard has a clear shot at.
fn visible_height_m(guard: &Guard, player: Pose, context: &GuardContext) -> Option<f32> {
    let solid = &context.map.solid;
    // The guard looks from where its muzzle would be, so that it never stands firing into its own cover.
    let eye = guard.muzzle(Look::along(player.feet - guard.feet), context.tuning);
    let is_visible = |&height_m: &f32| solid.is_clear(eye, player.feet + Vec3::Y * height_m);
    let height_m = player.aim_heights_m().into_iter().find(is_visible)?;
    // The navmesh can come so near to a wall that the muzzle is on the other side, and a large guard's can be
    // above a low roof.
    solid.is_clear(guard.feet.with_y(eye.y.min(guard.feet.y + HEAD_M)), eye).then_some(height_m)
}

/// How far the guard sees in its present state.
pub(super) fn sight_m(guard: &Guard, tuning: &Tuning) -> f32 {
    if matches!(guard.behaviour, Behaviour::Patrol { .. }) {
        tuning.senses.sight_m
    } else {
        tuning.senses.alert_sight_m
    }
}

/// Whether the guard can see a player whichever way it faces. A guard in a fight keeps track of its enemy and
/// of whoever hits it. Any other guard must turn round first.
fn is_aware_of(guard: &Guard, player: PlayerId, now: Tick) -> bool {
    let Some(enemy) = guard.behaviour.enemy() else { return false };
    (enemy.player == player && enemy.is_in_sight()) || is_threat(guard, player, now)
}

/// Whether that player has hurt the guard lately.
pub(super) fn is_threat(guard: &Guard, player: PlayerId, now: Tick) -> bool {
    guard.threat.is_some_and(|(by, at)| by == player && now.since(at) < THREAT_TICKS)
}

/// The factor on a player's distance when the guard ranks them. A smaller factor is a higher priority.
fn distance_factor(guard: &Guard, player: PlayerId, now: Tick) -> f32 {
    let enemy_factor = match guard.behaviour.enemy().filter(|enemy| enemy.player == player) {
        Some(enemy) if now.since(enemy.chosen_at) < COMMIT_TICKS => 0.0,
        Some(_) => ENEMY_FACTOR,
        None => 1.0,
    };
    enemy_factor * if is_threat(guard, player, now) { THREAT_FACTOR } else { 1.0 }
}
