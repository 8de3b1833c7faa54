//! Draws the flags' stands, and each flag that is at home or dropped, under a beacon. A carried flag is part of its
//! carrier's gear.

use bevy::prelude::*;
use sortie_core::Team;
use sortie_shooter::Flag;

use crate::animation::{Animator, ClipSet};
use crate::camera::Viewpoint;
use crate::easing::ramp;
use crate::easing_clock::EasingClock;
use crate::model::{Model, Tint};
use crate::round::to_bevy;
use crate::shading::Highlight;
use crate::shooter::billboards::{BillboardShape, Billboards};
use crate::shooter::{GAME, ShooterRound, ShooterSystems};
use crate::theme::{ORANGE, TEAL, WHITE};
use crate::ui::set_visible;

static WAVING: ClipSet = ClipSet { idles: &["wave"], gaits: &[], airborne: None, upper_body: None };
/// A flag grows at this rate, per second, where it appears.
const GROWTH_RATE: f32 = 12.0;
/// A flag swings at this rate, per second, to show the camera its side and not its edge.
const SWING_RATE: f32 = 1.2;
const DROPPED_TILT_RADIANS: f32 = 0.35;
/// A beacon is tall enough to be seen over any building, and at least this wide for each metre from the camera.
const BEACON_HEIGHT_M: f32 = 60.0;
const BEACON_WIDTH_PER_M: f32 = 0.022;
/// A beacon begins above head height, so that it veils nobody who stands behind it.
const BEACON_FOOT_M: f32 = 1.8;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn);
    app.add_systems(Update, (recolour, place_flags).in_set(ShooterSystems::Draw));
}

/// Marks a team's flag or its stand.
#[derive(Component)]
struct TeamColoured(Team);

/// A flag that nobody carries.
#[derive(Component)]
struct StandingFlag;

/// The colour of a team's things, which depends on the team that the player is in.
pub(super) fn team_colour(team: Team, round: &ShooterRound) -> Color {
    if round.replica.team_of(round.replica.me) == Some(team) { TEAL } else { ORANGE }
}

/// A waving flag of that colour.
pub(super) fn flag_model(colour: Color) -> impl Bundle + use<> {
    (Model("flag"), Tint(colour), Highlight::rim(WHITE), Animator::new(&WAVING, 0))
}

fn spawn(round: Res<ShooterRound>, mut commands: Commands) {
    for team in Team::ALL.into_iter().filter(|&team| round.replica.flag(team).is_some()) {
        let base = Transform::from_translation(to_bevy(round.replica.map.markers.bases[team]));
        let colour = team_colour(team, &round);
        let stand = Model(["flag_stand_sun", "flag_stand_moon"][team]);
        commands.spawn((TeamColoured(team), stand, Tint(colour), base, DespawnOnExit(GAME)));
        commands.spawn((TeamColoured(team), StandingFlag, flag_model(colour), base, DespawnOnExit(GAME)));
    }
}

fn recolour(round: Res<ShooterRound>, mut models: Query<(&TeamColoured, &mut Tint)>) {
    for (&TeamColoured(team), mut tint) in &mut models {
        tint.set_if_neq(Tint(team_colour(team, &round)));
    }
}

fn place_flags(
    round: Res<ShooterRound>,
    time: Res<Time>,
    easing: Res<EasingClock>,
    viewpoint: Res<Viewpoint>,
    mut flags: Query<(&TeamColoured, &mut Transform, &mut Visibility), With<StandingFlag>>,
    mut billboards: Billboards,
) {
    let pulse = 0.5 + 0.5 * (time.elapsed_secs_wrapped() * 5.0).sin();
    for (&TeamColoured(team), mut transform, mut visibility) in &mut flags {
        let (foot, is_dropped) = match round.replica.flag(team) {
            Some(Flag::Home) => (to_bevy(round.replica.map.markers.bases[team]), false),
            Some(Flag::Dropped { at, .. }) => (to_bevy(at.get()), true),
            Some(Flag::Carried { .. }) | None => {
                set_visible(&mut visibility, false);
                continue;
            }
        };
        if *visibility == Visibility::Hidden || transform.translation != foot {
            *transform = transform.with_translation(foot).with_scale(Vec3::splat(0.3));
        }
        set_visible(&mut visibility, true);
        let from_camera = foot - viewpoint.transform.translation;
        let side_on = Quat::from_rotation_y((-from_camera.z).atan2(from_camera.x));
        let tilt = Quat::from_rotation_x(if is_dropped { DROPPED_TILT_RADIANS } else { 0.0 });
        transform.rotation.smooth_nudge(&(side_on * tilt), SWING_RATE, easing.delta_s);
        transform.scale.smooth_nudge(&Vec3::ONE, GROWTH_RATE, easing.delta_s);

        // A dropped flag's beacon throbs. Either is faint from near by, where it would veil the fight.
        let colour = team_colour(team, &round);
        let distance_m = from_camera.length();
        let opacity =
            (0.15 + 0.65 * ramp(5.0, 25.0, distance_m)) * if is_dropped { 0.45 + 0.55 * pulse } else { 1.0 };
        let width_m = (BEACON_WIDTH_PER_M * distance_m).max(0.6);
        billboards.beam(colour.with_alpha(opacity), foot + Vec3::Y * BEACON_FOOT_M, BEACON_HEIGHT_M, width_m);
        if is_dropped {
            billboards.on_ground(BillboardShape::Ring, colour, foot, 2.5 + 0.3 * pulse);
        }
    }
}
