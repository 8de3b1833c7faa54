//! The shooter's debug overlay. It draws the navmesh and, if the host allows it, guards' plans and everyone's
//! hitboxes.

use bevy::prelude::*;
use sortie_core::Angle;
use sortie_shooter::{Body, GuardPlan, GuardState, Look, Shooter};

use super::Overlay;
use crate::camera::MainCamera;
use crate::round::{ActiveGame, Round, to_bevy};
use crate::theme::{self, GOLD, LIME, ORANGE, SILVER, TEAL, VIOLET, WHITE};

/// Lines on the floor are lifted by this, so that the floor does not hide them.
const LIFT: Vec3 = Vec3::new(0.0, 0.06, 0.0);

pub(super) fn plugin(app: &mut App) {
    let is_on = in_state(Overlay::On).and_then(in_state(ActiveGame::of::<Shooter>()));
    app.add_systems(
        Update,
        (clear_captions, (draw_navmesh, draw_hitboxes, draw_guard_plans).run_if(is_on)).chain(),
    );
}

/// The label of a guard's state. Like the lines, it lasts for one frame.
#[derive(Component)]
struct Caption;

fn clear_captions(captions: Query<Entity, With<Caption>>, mut commands: Commands) {
    for caption in &captions {
        commands.entity(caption).despawn();
    }
}

fn draw_navmesh(round: Res<Round<Shooter>>, mut gizmos: Gizmos) {
    for corners in round.replica.map.navmesh.polygons() {
        gizmos.lineloop(corners.iter().map(|&corner| to_bevy(corner) + LIFT), TEAL.with_alpha(0.6));
    }
}

fn draw_hitboxes(round: Res<Round<Shooter>>, mut gizmos: Gizmos) {
    for (_, body) in round.view.others.iter().filter(|_| round.replica.reveals_guards()) {
        let Some(shapes) = round.replica.hit_shapes(body) else { continue };
        let [low, high] = shapes.body.map(to_bevy);
        gizmos.primitive_3d(&Capsule3d::new(shapes.body_radius_m, high.y - low.y), low.midpoint(high), WHITE);
        gizmos.sphere(to_bevy(shapes.head), shapes.head_radius_m, GOLD);
    }
}

fn draw_guard_plans(
    round: Res<Round<Shooter>>,
    camera: Single<(&Camera, &GlobalTransform), With<MainCamera>>,
    scale: Res<UiScale>,
    mut gizmos: Gizmos,
    mut commands: Commands,
) {
    for plan in round.replica.guard_plans() {
        let Some((_, body)) =
            round.view.others.iter().find(|(_, body)| body.to.fighter() == Some(plan.guard))
        else {
            continue;
        };
        let feet = to_bevy(body.lerp(|body| body.position.get())) + LIFT;
        let colour = match plan.state {
            GuardState::Patrol => SILVER,
            GuardState::Search => GOLD,
            GuardState::Chase | GuardState::Attack => ORANGE,
            GuardState::Flank | GuardState::CoveringFire | GuardState::Grenade | GuardState::Aim => VIOLET,
            GuardState::Cover | GuardState::Retreat | GuardState::Heal => LIME,
        };
        gizmos.linestrip(
            [feet].into_iter().chain(plan.path.iter().map(|corner| to_bevy(corner.get()) + LIFT)),
            colour,
        );
        gizmos.lineloop(cone(plan, &body.to).map(|rim| feet + rim).chain([feet]), colour.with_alpha(0.4));
        if let Ok(point) = camera.0.world_to_viewport(camera.1, feet) {
            let [left, top] = (point / scale.0).to_array().map(px);
            let place = Node { position_type: PositionType::Absolute, left, top, ..default() };
            commands.spawn((Caption, place, theme::label(format!("{:?}", plan.state), theme::SMALL, colour)));
        }
    }
}

/// Points along the far edge of a guard's field of view, relative to its feet.
fn cone(plan: &GuardPlan, body: &Body) -> impl Iterator<Item = Vec3> {
    let ahead = to_bevy(Look::level(Angle::from_coarse(body.yaw)).forward()) * plan.sight_m;
    (-8..=8).map(move |step| Quat::from_rotation_y(step as f32 / 16.0 * plan.cone_deg.to_radians()) * ahead)
}
