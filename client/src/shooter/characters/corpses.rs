//! Eases the dead into their resting places as they fall, and tilts the downed to the ground that they crawl on.

use bevy::prelude::*;
use sortie_map::Solid;
use sortie_shooter::Stance;

use super::knockback::Knockback;
use super::resting_place::RestingPlace;
use crate::easing_clock::EasingClock;
use crate::round::{to_bevy, to_rules};
use crate::shooter::ShooterRound;
use crate::shooter::actors::Actor;

/// The rate, per second, at which the gap to the resting place decays. The fall takes half a second.
const SETTLE_RATE: f32 = 9.0;
/// A body that has slid this far gets a new resting place.
const SLID_M: f32 = 0.02;
/// The downed do not tilt to ground whose normal points up by less than this, which is a ledge or a wall.
const MIN_UP_Y: f32 = 0.64;

/// How an actor's model is moved and turned from where the actor stands.
#[derive(Component, Default)]
pub(super) struct CorpsePose {
    pub(super) offset: Vec3,
    pub(super) turn: Quat,
    goal: Option<RestingPose>,
}

#[derive(Clone, Copy)]
struct RestingPose {
    /// The place on the ground for which this pose was found.
    ground: Vec3,
    offset: Vec3,
    turn: Quat,
}

impl RestingPose {
    fn new(solid: &Solid, actor: &Actor, ground: Vec3, blow: Option<Vec3>) -> Self {
        let place = RestingPlace::find(solid, to_rules(ground), falling_yaw(actor.yaw, blow), actor.scale);
        let turn = Quat::from_array(place.rotation.to_array()) * actor.facing().inverse();
        Self { ground, offset: to_bevy(place.origin) - ground, turn }
    }

    fn crawling(solid: &Solid, actor: &Actor) -> Self {
        let hit = solid.ray_hit(to_rules(actor.feet + Vec3::Y * 0.5), glam::Vec3::NEG_Y, 1.0);
        let up = hit.map(|hit| to_bevy(hit.normal)).filter(|up| up.y > MIN_UP_Y).unwrap_or(Vec3::Y);
        Self { ground: actor.feet, offset: Vec3::ZERO, turn: Quat::from_rotation_arc(Vec3::Y, up) }
    }
}

/// A body falls on its back, so it turns to face the blow that killed it. `blow` is the way that the blow went.
fn falling_yaw(yaw: f32, blow: Option<Vec3>) -> f32 {
    blow.and_then(|way| way.xz().try_normalize()).map_or(yaw, |way| way.x.atan2(way.y))
}

pub(super) fn settle_corpses(
    round: Res<ShooterRound>,
    easing: Res<EasingClock>,
    mut actors: Query<(&Actor, Ref<Knockback>, &mut CorpsePose)>,
) {
    let solid = &round.replica.map.solid;
    for (actor, knockback, mut pose) in &mut actors {
        // The boss falls to its knees where it stands.
        if actor.is_alive() || actor.is_warden() {
            pose.goal = None;
        } else if actor.is_downed() {
            pose.goal = Some(RestingPose::crawling(solid, actor));
        } else {
            let ground = landing_place(solid, actor);
            if pose.goal.is_none_or(|goal| goal.ground.distance(ground) > SLID_M) || knockback.is_changed() {
                pose.goal = Some(RestingPose::new(solid, actor, ground, knockback.blow));
            }
        }
        let (offset, turn) = pose.goal.map_or((Vec3::ZERO, Quat::IDENTITY), |goal| (goal.offset, goal.turn));
        pose.offset.smooth_nudge(&offset, SETTLE_RATE, easing.delta_s);
        pose.turn.smooth_nudge(&turn, SETTLE_RATE, easing.delta_s);
    }
}

/// The ground under the actor. One who is killed in the air falls in the pose that suits that ground.
fn landing_place(solid: &Solid, actor: &Actor) -> Vec3 {
    if !actor.stance().contains(Stance::AIRBORNE) {
        return actor.feet;
    }
    let drop_m = solid.ray(to_rules(actor.chest()), glam::Vec3::NEG_Y, f32::MAX);
    drop_m.map_or(actor.feet, |drop_m| actor.chest() - Vec3::Y * drop_m)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_body_falls_the_way_that_the_blow_went_or_else_straight_back() {
        for blow in [Vec3::X, Vec3::NEG_Z, vec3(-3.0, 5.0, 4.0)] {
            let backward = Quat::from_rotation_y(falling_yaw(1.0, Some(blow))) * Vec3::Z;
            assert!(backward.abs_diff_eq(blow.with_y(0.0).normalize(), 1e-5), "{blow}");
        }
        assert_eq!([None, Some(Vec3::Y)].map(|blow| falling_yaw(1.0, blow)), [1.0; 2]);
    }
}
