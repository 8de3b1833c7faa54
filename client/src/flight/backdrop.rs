//! The menus' backdrop: a few planes flying over the clouds.

use bevy::prelude::*;
use bevy::window::PrimaryWindow;

use super::camera::fit_field_of_view;
use super::planes::Aircraft;
use super::sky::Weather;
use super::{FlightScene, FlightSystems};
use crate::assets::Loading;
use crate::camera::{Atmosphere, Viewpoint};
use crate::model::Tint;
use crate::round::ActiveGame;
use crate::theme::PLAYER_COLOURS;

const SHOWN: BackdropShown = BackdropShown(true);
const SPEED_MPS: f64 = 12.0;
/// Each plane's position, and the index of its player colour. The first plane leads.
const FORMATION: [(Vec3, usize); 4] = [
    (Vec3::ZERO, 0),
    (Vec3::new(-2.9, 2.3, 4.5), 4),
    (Vec3::new(-2.7, -3.7, 6.3), 5),
    (Vec3::new(-10.5, 2.0, 7.2), 1),
];
const BOB_M: f32 = 0.3;
const BOB_RADIANS_S: f32 = 0.9;
/// The camera's position: ahead of the leading plane and to its right, so that it is seen from the front.
const CAMERA_POSITION_M: Vec3 = Vec3::new(5.0, 1.3, -4.6);
/// The game's own sun would leave the planes' fronts in shade.
const SUN_DIRECTION: Vec3 = Vec3::new(-0.6, -0.65, 0.45);
/// How far right of the window's centre the leading plane appears, where the window's edge is 1.
const LEADER_SCREEN_X: f32 = 0.45;
const FIELD_OF_VIEW_DEG: f32 = 44.0;

pub(super) fn plugin(app: &mut App) {
    app.init_state::<BackdropShown>();
    app.add_systems(PreUpdate, update_state);
    app.add_systems(OnEnter(SHOWN), spawn);
    app.add_systems(
        Update,
        (move_planes, position_camera).run_if(in_state(SHOWN)).in_set(FlightSystems::Position),
    );
}

/// While an entity has this component and no game is active, a few planes fly silently over the clouds on the
/// right half of the screen.
#[derive(Component)]
pub(crate) struct Backdrop;

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct BackdropShown(bool);

/// A plane's position in the formation.
#[derive(Component)]
struct FormationOffset(Vec3);

fn update_state(
    backdrops: Query<(), With<Backdrop>>,
    loading: Res<Loading>,
    game: Res<State<ActiveGame>>,
    shown: Res<State<BackdropShown>>,
    mut next: ResMut<NextState<BackdropShown>>,
) {
    let wanted = BackdropShown(!backdrops.is_empty() && loading.is_done && **game == ActiveGame::NONE);
    if **shown != wanted {
        next.set(wanted);
    }
}

fn spawn(mut commands: Commands) {
    let scene = commands.spawn((FlightScene::default(), DespawnOnExit(SHOWN))).id();
    commands.insert_resource(Atmosphere { sun_direction: SUN_DIRECTION, ..Weather::MORNING.atmosphere });
    for (offset, colour) in FORMATION {
        let aircraft = Aircraft { is_smoking: true, phase_s: offset.z, ..default() };
        commands.spawn((aircraft, FormationOffset(offset), Tint(PLAYER_COLOURS[colour]), ChildOf(scene)));
    }
}

fn move_planes(
    time: Res<Time>,
    mut scene: Single<&mut FlightScene>,
    mut planes: Query<(&FormationOffset, &mut Aircraft, &mut Transform)>,
) {
    scene.flown_m += SPEED_MPS * time.delta_secs_f64();
    for (FormationOffset(offset), mut aircraft, mut transform) in &mut planes {
        let (rise, slope) = (BOB_RADIANS_S * (time.elapsed_secs_wrapped() + aircraft.phase_s)).sin_cos();
        transform.translation = offset + Vec3::Y * BOB_M * rise;
        // The climb rate only sets the pitch. It is exaggerated, as the true rate would hardly lift the nose.
        aircraft.climb_mps = 0.5 + slope;
    }
}

fn position_camera(
    time: Res<Time>,
    window: Single<&Window, With<PrimaryWindow>>,
    mut viewpoint: ResMut<Viewpoint>,
) {
    let field_of_view_deg = fit_field_of_view(FIELD_OF_VIEW_DEG, &window);
    let half_width = (field_of_view_deg / 2.0).to_radians().tan() * window.width() / window.height().max(1.0);
    let sway = Quat::from_rotation_y(0.08 * (0.2 * time.elapsed_secs_wrapped()).sin());
    let mut transform =
        Transform::from_translation(sway * CAMERA_POSITION_M).looking_at(Vec3::Y * 0.5, Vec3::Y);
    transform.rotate_y((LEADER_SCREEN_X * half_width).atan());
    *viewpoint = Viewpoint { transform, field_of_view_deg: Some(field_of_view_deg) };
}
