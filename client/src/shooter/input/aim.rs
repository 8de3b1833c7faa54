//! Finds where a shot would go, by the crosshair or by the classic scheme's own aim.

use bevy::prelude::*;
use sortie_core::Angle;
use sortie_shooter::{ShoulderCamera, muzzle};

use super::ShoulderChoice;
use crate::round::{to_bevy, to_rules};
use crate::settings::{Scheme, Settings};
use crate::shooter::ShooterRound;
use crate::shooter::actors::{Actor, Side};
use crate::shooter::camera::FollowCamera;
use crate::shooter::view_angles::ViewAngles;

/// The distance of the aim point when the line of fire meets nothing.
const MAX_AIM_M: f32 = 150.0;
/// A shot that lands within this angle of the crosshair does not count as blocked.
const BLOCKED_DEG: f32 = 1.5;

/// Where a shot would go.
#[derive(Resource, Default)]
pub(in crate::shooter) struct AimPoint {
    pub(super) muzzle: Vec3,
    /// The direction of fire from the muzzle.
    pub(super) direction: Vec3,
    /// Where a shot would land.
    pub(in crate::shooter) point: Vec3,
    pub(in crate::shooter) is_on_enemy: bool,
    /// Whether scenery would stop a shot short of what the crosshair is on.
    pub(in crate::shooter) is_blocked: bool,
}

pub(super) fn find_aim_point(
    round: Res<ShooterRound>,
    camera: Res<FollowCamera>,
    angles: Res<ViewAngles>,
    settings: Res<Settings>,
    shoulder: Res<ShoulderChoice>,
    actors: Query<&Actor>,
    mut aim: ResMut<AimPoint>,
) {
    let Some(me) = actors.iter().find(|actor| actor.side == Side::Me) else { return };
    let replica = &round.replica;
    let others = &round.view.others;
    let yaw = Angle::from_radians(angles.body_yaw);
    let own_muzzle = muzzle(to_rules(me.feet), yaw, round.own().avatar.height, shoulder.0);
    let from = if round.is_watched() { to_rules(me.muzzle()) } else { own_muzzle };
    let direction = match settings.scheme {
        _ if round.is_watched() => round.view.input.aim().forward(),
        Scheme::Modern => replica.aim(&camera.shoulder, from, others),
        Scheme::Classic if angles.is_looking_around() => angles.free_look_aim().forward(),
        Scheme::Classic => replica.auto_pitch(from, yaw, others),
    };
    let wall_m = replica.map.solid.ray(from, direction, MAX_AIM_M).unwrap_or(MAX_AIM_M);
    let enemy_m = actors
        .iter()
        .filter(|actor| {
            actor.side == Side::Enemy && replica.touches(&actor.body, from, from + direction * wall_m)
        })
        .map(|actor| (to_rules(actor.chest()) - from).dot(direction))
        .reduce(f32::min);
    let point = from + direction * enemy_m.unwrap_or(wall_m);
    let is_blocked =
        settings.scheme == Scheme::Modern && enemy_m.is_none() && falls_short(&camera.shoulder, from, point);
    *aim = AimPoint {
        muzzle: to_bevy(from),
        direction: to_bevy(direction),
        point: to_bevy(point),
        is_blocked,
        is_on_enemy: enemy_m.is_some(),
    };
}

/// Whether a shot that ends at `end` is still on the muzzle's side of the crosshair's line, and visibly off it.
fn falls_short(camera: &ShoulderCamera, muzzle: glam::Vec3, end: glam::Vec3) -> bool {
    let forward = camera.look.forward();
    let [muzzle_aside, end_aside] = [muzzle, end].map(|it| (it - camera.eye).reject_from_normalized(forward));
    muzzle_aside.dot(end_aside) > 0.0 && forward.angle_between(end - camera.eye) > BLOCKED_DEG.to_radians()
}

#[cfg(test)]
mod tests {
    use sortie_shooter::{Height, Look, Shoulder};

    use super::*;

    #[test]
    fn a_shot_is_blocked_only_by_what_it_meets_on_its_way_to_the_crosshair() {
        let camera = ShoulderCamera::unobstructed(glam::Vec3::ZERO, Look::default(), Shoulder::Right);
        let from = muzzle(glam::Vec3::ZERO, Angle(0), Height::CROUCHED, Shoulder::Right);
        let target = camera.eye + camera.look.forward() * 10.0;
        let shares_of_the_way = [0.1, 0.98, 1.0, 5.0];
        let are_blocked = shares_of_the_way.map(|share| falls_short(&camera, from, from.lerp(target, share)));
        assert_eq!(are_blocked, [true, false, false, false]);
    }
}
