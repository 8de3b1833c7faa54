//! Eases the dead and the downed into their resting places as they fall, and out again when they are revived.

use bevy::prelude::*;
use sortie_map::Solid;
use sortie_shooter::{EntityKind, GuardKind, Stance};

use super::ShooterRound;
use super::actors::Actor;
use super::resting_place::RestingPlace;
use crate::round::{to_bevy, to_rules};

/// The rate, per second, at which the gap to the resting place decays. The fall takes half a second.
const SETTLE_RATE: f32 = 9.0;
/// A body that has slid this far gets a new resting place.
const SLID_M: f32 = 0.02;
/// The heavy's model is this much larger than the other soldiers'.
const HEAVY_SCALE: f32 = 1.15;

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
    fn new(solid: &Solid, actor: &Actor, ground: Vec3) -> Self {
        let is_heavy = matches!(actor.kind(), EntityKind::Guard(_, GuardKind::Heavy));
        let scale = if is_heavy { HEAVY_SCALE } else { 1.0 };
        let place = RestingPlace::find(solid, to_rules(ground), actor.yaw, scale);
        let turn = Quat::from_array(place.rotation.to_array()) * actor.facing().inverse();
        Self { ground, offset: to_bevy(place.origin) - ground, turn }
    }
}

pub(super) fn settle_corpses(
    round: Res<ShooterRound>,
    time: Res<Time>,
    mut actors: Query<(&Actor, &mut CorpsePose)>,
) {
    let solid = &round.replica.map.solid;
    for (actor, mut pose) in &mut actors {
        if actor.is_alive() {
            pose.goal = None;
        } else {
            let ground = landing_place(solid, actor);
            if pose.goal.is_none_or(|goal| goal.ground.distance(ground) > SLID_M) {
                pose.goal = Some(RestingPose::new(solid, actor, ground));
            }
        }
        let (offset, turn) = pose.goal.map_or((Vec3::ZERO, Quat::IDENTITY), |goal| (goal.offset, goal.turn));
        pose.offset.smooth_nudge(&offset, SETTLE_RATE, time.delta_secs());
        pose.turn.smooth_nudge(&turn, SETTLE_RATE, time.delta_secs());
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
