//! Moves the bones that no clip moves: a shield-bearer's shield, and the boss's armour.

use bevy::app::AnimationSystems;
use bevy::prelude::*;
use sortie_shooter::{GuardKind, Stance};

use crate::easing_clock::EasingClock;
use crate::model::Parts;
use crate::shooter::actors::Actor;

/// The rate, per second, at which a fitting nears its place.
const SWING_RATE: f32 = 14.0;
/// A fitting that is gone shrinks to this scale, as a bone with none would have no normals.
const GONE: f32 = 0.001;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PostUpdate,
        (find_fittings, move_fittings).chain().after(AnimationSystems).before(TransformSystems::Propagate),
    );
}

#[derive(Clone, Copy)]
enum Fitting {
    Shield,
    /// One of the hatches over the core. The number is -1 on the left, and 1 on the right.
    Hatch(f32),
    Breastplate,
    /// The pauldron that is lost as that phase begins.
    Pauldron(u8),
}

impl Fitting {
    /// The fittings of a kind of guard, each with its bone.
    fn of(kind: GuardKind) -> &'static [(Self, &'static str)] {
        match kind {
            GuardKind::ShieldBearer => &[(Self::Shield, "shield")],
            GuardKind::Warden => &[
                (Self::Hatch(-1.0), "hatch_l"),
                (Self::Hatch(1.0), "hatch_r"),
                (Self::Breastplate, "breastplate"),
                (Self::Pauldron(2), "pauldron_l"),
                (Self::Pauldron(3), "pauldron_r"),
            ],
            _ => &[],
        }
    }

    /// Where the fitting belongs, relative to its rest.
    fn offset(self, actor: &Actor) -> Transform {
        let is_open = actor.stance().contains(Stance::EXPOSED) || !actor.is_alive();
        match self {
            Self::Shield if !actor.is_alive() => {
                Transform::from_xyz(-0.3, -0.1, 0.34).with_rotation(Quat::from_rotation_y(0.45))
            }
            Self::Shield if !actor.stance().contains(Stance::SHIELDED) => {
                let aside = Quat::from_euler(EulerRot::YXZ, 1.45, 0.28, 0.1);
                Transform::from_xyz(-0.56, -0.08, 0.45).with_rotation(aside)
            }
            Self::Hatch(side) if is_open => Transform::from_rotation(Quat::from_rotation_y(2.2 * side)),
            Self::Breastplate if is_open => Transform::from_rotation(Quat::from_rotation_x(-2.5)),
            Self::Pauldron(phase) if actor.boss.is_some_and(|boss| boss.phase >= phase) => {
                Transform::from_scale(Vec3::splat(GONE))
            }
            _ => Transform::IDENTITY,
        }
    }
}

struct FittingBone {
    fitting: Fitting,
    bone: Entity,
    rest: Transform,
    offset: Transform,
}

#[derive(Component)]
struct FittingBones(Vec<FittingBone>);

fn find_fittings(
    actors: Query<(Entity, &Actor, &Parts), Added<Parts>>,
    bones: Query<&Transform>,
    mut commands: Commands,
) {
    for (entity, actor, parts) in &actors {
        let find = |&(fitting, name): &(Fitting, &str)| {
            let &bone = parts.get(name)?;
            Some(FittingBone { fitting, bone, rest: *bones.get(bone).ok()?, offset: fitting.offset(actor) })
        };
        let found: Vec<_> = actor.guard_kind().into_iter().flat_map(Fitting::of).filter_map(find).collect();
        if !found.is_empty() {
            commands.entity(entity).try_insert(FittingBones(found));
        }
    }
}

fn move_fittings(
    easing: Res<EasingClock>,
    mut actors: Query<(&Actor, &mut FittingBones)>,
    mut bones: Query<&mut Transform>,
) {
    for (actor, mut fittings) in &mut actors {
        for FittingBone { fitting, bone, rest, offset } in &mut fittings.0 {
            let goal = fitting.offset(actor);
            offset.translation.smooth_nudge(&goal.translation, SWING_RATE, easing.delta_s);
            offset.rotation.smooth_nudge(&goal.rotation, SWING_RATE, easing.delta_s);
            offset.scale = goal.scale;
            if let Ok(mut transform) = bones.get_mut(*bone) {
                *transform = *rest * *offset;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use sortie_shooter::{Body, BossState};

    use super::*;

    #[test]
    fn a_shield_faces_ahead_only_while_it_stops_bullets() {
        let faces_ahead = |stance| {
            let offset = Fitting::Shield.offset(&Actor::enemy(0.0, Body { stance, ..default() }));
            offset.forward().dot(Vec3::NEG_Z) > 0.3
        };
        assert_eq!([Stance::SHIELDED, Stance::ENGAGED].map(faces_ahead), [true, false]);
    }

    #[test]
    fn the_boss_loses_a_piece_of_armour_with_each_phase() {
        for phase in 1..=BossState::PHASES {
            let mut actor = Actor::enemy(0.0, default());
            actor.boss = Some(BossState { guard: 0, phase, tell: None });
            let fittings = Fitting::of(GuardKind::Warden).iter();
            let lost = fittings.filter(|(fitting, _)| fitting.offset(&actor).scale.x == GONE).count();
            assert_eq!(lost, usize::from(phase) - 1);
        }
    }

    #[test]
    fn each_model_has_the_bones_of_its_fittings() {
        for kind in GuardKind::ALL {
            for (_, bone) in Fitting::of(kind) {
                assert!(super::super::model_names(super::super::guard_model(kind), bone), "{kind:?} {bone}");
            }
        }
    }
}
