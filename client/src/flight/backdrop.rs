//! A few planes over the clouds, for a menu to stand in front of.

use bevy::prelude::*;
use bevy::window::PrimaryWindow;

use super::camera::fit_field_of_view;
use super::planes::Aircraft;
use super::sky::MORNING;
use super::{Stage, Step};
use crate::assets::Loading;
use crate::camera::{Atmosphere, Viewpoint};
use crate::model::Tint;
use crate::round::ActiveGame;
use crate::theme::PLAYER_COLOURS;

const SHOWN: Showing = Showing(true);
const SPEED_MPS: f64 = 12.0;
/// Where each plane flies, and which of the players' colours it has. The first leads.
const FORMATION: [(Vec3, usize); 4] = [
    (Vec3::ZERO, 0),
    (Vec3::new(-2.9, 2.3, 4.5), 4),
    (Vec3::new(-2.7, -3.7, 6.3), 5),
    (Vec3::new(-10.5, 2.0, 7.2), 1),
];
const SWELL_M: f32 = 0.3;
const SWELL_RADIANS_S: f32 = 0.9;
/// Ahead of the leader and to its right, so that it is seen from the front.
const EYE_M: Vec3 = Vec3::new(5.0, 1.3, -4.6);
/// The game's own light would leave the faces in shade.
const SUN_DIRECTION: Vec3 = Vec3::new(-0.6, -0.65, 0.45);
/// How far right of the middle the leader is, where the window's edge is 1.
const SUBJECT_ACROSS: f32 = 0.45;
const FIELD_OF_VIEW_DEG: f32 = 44.0;

pub(super) fn plugin(app: &mut App) {
    app.init_state::<Showing>().add_systems(PreUpdate, switch).add_systems(OnEnter(SHOWN), spawn);
    app.add_systems(Update, (fly, film).run_if(in_state(SHOWN)).in_set(Step::Direct));
}

/// While an entity has this and no game is on, a few planes fly over the clouds on the right half of
/// the screen, in silence.
#[derive(Component)]
pub(crate) struct Backdrop;

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Showing(bool);

/// A plane's place in the formation.
#[derive(Component)]
struct Station(Vec3);

fn switch(
    backdrops: Query<(), With<Backdrop>>,
    (loading, game): (Res<Loading>, Res<State<ActiveGame>>),
    (showing, mut next): (Res<State<Showing>>, ResMut<NextState<Showing>>),
) {
    let wanted = Showing(!backdrops.is_empty() && loading.is_done && **game == ActiveGame::NONE);
    if **showing != wanted {
        next.set(wanted);
    }
}

fn spawn(mut commands: Commands) {
    let stage = commands.spawn((Stage::default(), DespawnOnExit(SHOWN))).id();
    commands.insert_resource(Atmosphere { sun_direction: SUN_DIRECTION, ..MORNING });
    for (station, colour) in FORMATION {
        let aircraft = Aircraft { is_smoking: true, phase_s: station.z, ..default() };
        commands.spawn((aircraft, Station(station), Tint(PLAYER_COLOURS[colour]), ChildOf(stage)));
    }
}

fn fly(
    time: Res<Time>,
    mut stage: Single<&mut Stage>,
    mut planes: Query<(&Station, &mut Aircraft, &mut Transform)>,
) {
    stage.flown_m += SPEED_MPS * time.delta_secs_f64();
    for (Station(station), mut aircraft, mut transform) in &mut planes {
        let (rise, slope) = (SWELL_RADIANS_S * (time.elapsed_secs_wrapped() + aircraft.phase_s)).sin_cos();
        transform.translation = station + Vec3::Y * SWELL_M * rise;
        // More than the true rate, which would hardly lift the nose.
        aircraft.climb_mps = 0.5 + slope;
    }
}

fn film(time: Res<Time>, window: Single<&Window, With<PrimaryWindow>>, mut viewpoint: ResMut<Viewpoint>) {
    let field_of_view_deg = fit_field_of_view(FIELD_OF_VIEW_DEG, &window);
    let half_width = (field_of_view_deg / 2.0).to_radians().tan() * window.width() / window.height().max(1.0);
    let sway = Quat::from_rotation_y(0.08 * (0.2 * time.elapsed_secs_wrapped()).sin());
    let mut transform = Transform::from_translation(sway * EYE_M).looking_at(Vec3::Y * 0.5, Vec3::Y);
    transform.rotate_y((SUBJECT_ACROSS * half_width).atan());
    *viewpoint = Viewpoint { transform, field_of_view_deg: Some(field_of_view_deg) };
}
