//! Adjusts the bones after the clips have posed them: for the shoulder, the way of travel, the aim and the hitbox.
//!
//! Every clip sets every bone, so none of these adjustments builds up.

use bevy::app::AnimationSystems;
use bevy::diagnostic::FrameCount;
use bevy::prelude::*;
use sortie_shooter::Stance;

use crate::animation::Animator;
use crate::easing::{approach, ramp};
use crate::easing_clock::EasingClock;
use crate::model::Parts;
use crate::shooter::actors::Actor;

const SHOULDER_SWAP_S: f32 = 0.2;
const MAX_LEAN_RADIANS: f32 = 1.0;
/// The legs of a sprint or a slide turn up to this far toward the way of travel, at that rate per second.
const MAX_LEG_TURN_RADIANS: f32 = 1.1;
const LEG_TURN_RATE: f32 = 14.0;
/// The centre of the head, in its bone's frame.
const HEAD_CENTRE_M: Vec3 = vec3(0.0, 0.17, 0.0);
/// The spine sinks at most this far into the hips to keep the head down. The hips sink by the rest.
const MAX_SLOUCH_M: f32 = 0.15;
/// Each bone, with the one that takes its place in a mirror.
const MIRRORED_BONES: [[&str; 2]; 11] = [
    ["hips", "hips"],
    ["pelvis", "pelvis"],
    ["spine", "spine"],
    ["chest", "chest"],
    ["head", "head"],
    ["weapon", "weapon"],
    ["upper_arm_l", "upper_arm_r"],
    ["forearm_l", "forearm_r"],
    ["thigh_l", "thigh_r"],
    ["shin_l", "shin_r"],
    ["foot_l", "foot_r"],
];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, adjust_bones.after(AnimationSystems).before(TransformSystems::Propagate));
}

/// The adjustments that change gradually.
#[derive(Component)]
pub(super) struct Posture {
    /// This is 0 on the right shoulder, and 1 on the left.
    left_share: f32,
    leg_turn_radians: f32,
}

impl Posture {
    /// The posture that an actor tends toward.
    pub(super) fn of(actor: &Actor) -> Self {
        let velocity = actor.facing().inverse() * actor.velocity;
        let has_one_clip = actor.stance().intersects(Stance::SPRINTING | Stance::SLIDING);
        let heading = if has_one_clip { (-velocity.x).atan2(velocity.z.abs()) } else { 0.0 };
        Self {
            left_share: f32::from(actor.stance().contains(Stance::LEFT_SHOULDER)),
            leg_turn_radians: heading.clamp(-MAX_LEG_TURN_RADIANS, MAX_LEG_TURN_RADIANS),
        }
    }

    pub(super) fn is_mirrored(&self) -> bool {
        self.left_share > 0.5
    }

    /// How far the pose has turned into its mirror image, from 0 to 1.
    pub(super) fn mirror_share(&self) -> f32 {
        ramp(0.0, 1.0, self.left_share)
    }
}

pub(super) fn ease_postures(easing: Res<EasingClock>, mut actors: Query<(&Actor, &mut Posture)>) {
    for (actor, mut posture) in &mut actors {
        let goal = Posture::of(actor);
        posture.left_share = approach(posture.left_share, goal.left_share, easing.delta_s / SHOULDER_SWAP_S);
        posture.leg_turn_radians.smooth_nudge(&goal.leg_turn_radians, LEG_TURN_RATE, easing.delta_s);
    }
}

fn adjust_bones(
    frame: Res<FrameCount>,
    actors: Query<(&Actor, &Posture, &Parts, &Animator)>,
    mut bones: Query<&mut Transform>,
) {
    for (actor, posture, parts, _) in actors.iter().filter(|(.., animator)| animator.is_posed_in(&frame)) {
        let bone = |name: &str| parts.get(name).copied().unwrap_or(Entity::PLACEHOLDER);
        if posture.left_share > 0.0 {
            for pair in MIRRORED_BONES.map(|names| names.map(bone)) {
                mirror_pair(pair, posture.mirror_share(), &mut bones);
            }
        }
        let trunk = ["pelvis", "hips", "spine", "chest", "head"].map(bone);
        let Ok([mut pelvis, mut hips, mut spine, chest, head]) = bones.get_many_mut(trunk) else { continue };
        pelvis.rotate_y(posture.leg_turn_radians);
        spine.rotate_x(actor.pitch.clamp(-MAX_LEAN_RADIANS, MAX_LEAN_RADIANS));
        if actor.is_alive() && actor.crouch_share() > 0.0 {
            let limit_m = (actor.head().y - actor.feet.y) / actor.scale;
            keep_head_under(limit_m, &mut hips, &mut spine, *chest * *head);
        }
    }
}

/// Blends two bones toward each other's mirror image. The pose is mirrored, and not the model, so the weapon
/// travels across the chest and no face turns inside out.
fn mirror_pair([one, other]: [Entity; 2], share: f32, bones: &mut Query<&mut Transform>) {
    let Ok([&one_pose, &other_pose]) = bones.get_many([one, other]) else { return };
    for (bone, own, opposite) in [(one, one_pose, other_pose), (other, other_pose, one_pose)] {
        if let Ok(mut transform) = bones.get_mut(bone) {
            *transform = toward_mirror_image(own, opposite, share);
        }
    }
}

fn toward_mirror_image(own: Transform, opposite: Transform, share: f32) -> Transform {
    let [x, y, z, w] = opposite.rotation.to_array();
    Transform {
        translation: own.translation.lerp(opposite.translation * vec3(-1.0, 1.0, 1.0), share),
        rotation: own.rotation.slerp(Quat::from_xyzw(x, -y, -z, w), share),
        scale: own.scale,
    }
}

/// Lowers the trunk until the head's centre is no higher than `limit_m`. Aiming up straightens a hunched back, and
/// a cross-fade can lag behind the hitbox. Either would show a head that cannot be hit.
fn keep_head_under(limit_m: f32, hips: &mut Transform, spine: &mut Transform, head_on_spine: Transform) {
    let head = (*hips * *spine * head_on_spine).transform_point(HEAD_CENTRE_M);
    let excess_m = (head.y - limit_m).max(0.0);
    let slouch_m = excess_m.min(MAX_SLOUCH_M);
    spine.translation -= hips.rotation.inverse() * Vec3::Y * slouch_m;
    hips.translation.y -= excess_m - slouch_m;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mirrored_arm_puts_its_hand_at_the_mirrored_place_and_gets_there_gradually() {
        let turn = Quat::from_euler(EulerRot::YXZ, 0.7, -0.4, 1.1);
        let right = [Transform::from_xyz(0.25, 0.3, 0.1), Transform::from_xyz(0.0, -0.3, 0.0)]
            .map(|bone| bone.with_rotation(turn));
        let left = [Transform::from_xyz(-0.25, 0.3, 0.0), Transform::from_xyz(0.0, -0.3, 0.0)];
        let hand = |[upper, lower]: [Transform; 2]| (upper * lower).transform_point(vec3(0.0, -0.3, 0.1));
        let left_hand = |step: u8| {
            hand([0, 1].map(|bone| toward_mirror_image(left[bone], right[bone], f32::from(step) / 20.0)))
        };
        assert!(left_hand(0).abs_diff_eq(hand(left), 1e-5));
        assert!(left_hand(20).abs_diff_eq(hand(right) * vec3(-1.0, 1.0, 1.0), 1e-5));
        assert!((0..20).all(|step| left_hand(step).distance(left_hand(step + 1)) < 0.1));
    }

    #[test]
    fn a_head_is_brought_down_to_its_hitbox_and_never_lifted() {
        for (limit_m, expected_m) in [(0.85, 0.85), (1.5, 1.5), (2.0, 1.6)] {
            let mut hips = Transform::from_xyz(0.0, 0.9, 0.0).with_rotation(Quat::from_rotation_y(0.5));
            let mut spine = Transform::from_xyz(0.0, 0.1, 0.0);
            let head = Transform::from_xyz(0.0, 0.43, 0.0);
            keep_head_under(limit_m, &mut hips, &mut spine, head);
            let height_m = (hips * spine * head).transform_point(HEAD_CENTRE_M).y;
            assert!((height_m - expected_m).abs() < 1e-4, "{height_m} under {limit_m}");
        }
    }
}
