//! Shows the ghost's plane, and the ring that marks where it went down.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use sortie_core::TICK_S;
use sortie_flight::Flight;

use super::GhostRace;
use crate::audio::Sound;
use crate::easing::ramp;
use crate::flight::frame::FlightFrame;
use crate::flight::hud::{Announcement, world_tag};
use crate::flight::lanes::{LANE_RATE, spare_lane_m};
use crate::flight::planes::{Aircraft, Wreck};
use crate::flight::{FlightSystems, GAME, InRound};
use crate::ghosts::Translucent;
use crate::particles::{Emitter, ParticleKind, ParticleShape};
use crate::round::{Room, Round};
use crate::settings::Settings;
use crate::theme::WHITE;
use crate::ui::{WorldLabel, set_visible};

/// No player has this colour, and it stands out from both the sky and the clouds.
const COLOUR: Color = Color::srgb_u8(0x3A, 0x2C, 0x9C);
const OPACITY: f32 = 0.45;
const SCALE: f32 = 0.85;
const TAG_ABOVE_M: f32 = 0.75;
/// The ghost's rate of climb is measured over this long, which smooths the rounding of its heights.
const CLIMB_TICKS: f64 = 12.0;
/// The ring passes between the first and the second bomb on either side of the star.
const RING_RADIUS_M: f32 = 3.75;
/// The ring grows into view between these distances.
const RING_IN_VIEW_M: [f32; 2] = [130.0, 100.0];
/// The player is told this far beyond the ring, once that column's own callout has been read.
const PASSED_M: f32 = 9.0;
const STAR_TAKEN: ParticleKind = ParticleKind {
    colour: Color::linear_rgb(1.2, 1.2, 1.6),
    shape: ParticleShape::Shard,
    size_m: 0.18,
    speed_mps: 4.0,
    lifetime_s: 0.7,
    ..ParticleKind::SOLID
};
const LIFE_LOST: ParticleKind =
    ParticleKind { colour: COLOUR, shape: ParticleShape::Ball, size_m: 0.4, ..STAR_TAKEN };

pub(super) fn plugin(app: &mut App) {
    let systems = (fly_ghost, place_ring, announce_passing);
    app.add_systems(
        Update,
        systems.in_set(InRound).in_set(FlightSystems::Position).after(super::record_flight),
    );
}

#[derive(Component)]
struct GhostPlane {
    next_column: u32,
    tag: Entity,
}

/// The ring round the column at which the ghost went down.
#[derive(Component)]
struct LastColumnRing {
    column: u32,
    tag: Entity,
    is_passed: bool,
}

pub(super) fn spawn(
    race: Res<GhostRace>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    let Some(run) = &race.ghost else { return };
    let mut spawn_tag = |text| commands.spawn(world_tag(text, WHITE, COLOUR.with_alpha(0.9))).id();
    let plane_tag = spawn_tag(format!("Ghost · {}", run.points));
    let ring_tag = spawn_tag("Your ghost went down here".into());
    commands.spawn((
        GhostPlane { next_column: 0, tag: plane_tag },
        Aircraft { phase_s: 0.5, ..default() },
        Translucent(COLOUR.with_alpha(OPACITY)),
        Transform::from_xyz(spare_lane_m(&default()), 0.0, 0.0).with_scale(Vec3::splat(SCALE)),
        DespawnOnExit(GAME),
    ));
    commands.spawn((
        LastColumnRing { column: run.last_column(), tag: ring_tag, is_passed: false },
        Mesh3d(
            meshes.add(Torus { minor_radius: 0.16, major_radius: RING_RADIUS_M }.mesh().minor_resolution(6)),
        ),
        MeshMaterial3d(materials.add(Translucent(COLOUR.with_alpha(0.7)).material())),
        Transform::from_rotation(Quat::from_rotation_x(FRAC_PI_2)).with_scale(Vec3::ZERO),
        DespawnOnExit(GAME),
    ));
}

/// The ghost has no part in the results, or in the best moment behind them.
fn is_shown(round: &Round<Flight>, room: &Room, settings: &Settings) -> bool {
    settings.ghosts && round.watched.is_none() && !room.is_over()
}

#[expect(clippy::too_many_arguments, reason = "it moves the plane, its tag and its effects together")]
fn fly_ghost(
    race: Res<GhostRace>,
    round: Res<Round<Flight>>,
    frame: Res<FlightFrame>,
    room: Res<Room>,
    settings: Res<Settings>,
    time: Res<Time>,
    ghost: Single<(Entity, &mut GhostPlane, &mut Aircraft, &mut Transform, &mut Visibility)>,
    mut tags: Query<&mut WorldLabel>,
    mut emitter: Emitter,
    mut commands: Commands,
) -> Result {
    let Some(run) = &race.ghost else { return Ok(()) };
    let (entity, mut ghost, mut aircraft, mut transform, mut visibility) = ghost.into_inner();
    let is_shown = is_shown(&round, &room, &settings);
    set_visible(&mut visibility, is_shown);

    let height_m = |ticks| race.line.height_m(&round.replica, ticks) + run.offset_m(ticks);
    let rise_m = height_m(frame.ticks + CLIMB_TICKS / 2.0) - height_m(frame.ticks - CLIMB_TICKS / 2.0);
    aircraft.climb_mps = rise_m / (CLIMB_TICKS as f32 * TICK_S);
    transform.translation.y = height_m(frame.ticks);
    transform.translation.x.smooth_nudge(&spare_lane_m(&frame), LANE_RATE, time.delta_secs());

    if round.replica.ahead_m(ghost.next_column, frame.ticks) <= 0.0 {
        let burst = if run.took_star(ghost.next_column) { STAR_TAKEN } else { LIFE_LOST };
        emitter.burst(burst, transform.translation, if is_shown { 8 } else { 0 });
        ghost.next_column += 1;
    }
    let is_down = ghost.next_column > run.last_column();
    tags.get_mut(ghost.tag)?.0 =
        (is_shown && !is_down).then(|| transform.translation + Vec3::Y * TAG_ABOVE_M);
    if is_down && is_shown {
        commands.entity(entity).remove::<GhostPlane>().insert(Wreck::default());
    } else if is_down {
        commands.entity(entity).despawn();
    }
    Ok(())
}

fn place_ring(
    round: Res<Round<Flight>>,
    frame: Res<FlightFrame>,
    room: Res<Room>,
    settings: Res<Settings>,
    ring: Single<(&LastColumnRing, &mut Transform)>,
    mut tags: Query<&mut WorldLabel>,
) -> Result {
    let (ring, mut transform) = ring.into_inner();
    let column = frame.columns.iter().find(|column| column.number == ring.column);
    let column = column.filter(|_| is_shown(&round, &room, &settings));
    let scale = column.map_or(0.0, |column| ramp(RING_IN_VIEW_M[0], RING_IN_VIEW_M[1], column.ahead_m));
    transform.scale = Vec3::splat(scale);
    transform.translation = column.map_or(Vec3::ZERO, |column| vec3(0.0, column.centre_m, -column.ahead_m));
    // Any sooner, the tag could cover the star that the player is flying at.
    let is_next = column.is_some() && frame.next_column.is_some_and(|next| next.number == ring.column);
    tags.get_mut(ring.tag)?.0 = is_next.then(|| transform.translation + Vec3::Y * RING_RADIUS_M);
    Ok(())
}

/// A pilot who is still flying beyond the ring has more stars than the ghost had.
fn announce_passing(
    round: Res<Round<Flight>>,
    frame: Res<FlightFrame>,
    room: Res<Room>,
    settings: Res<Settings>,
    mut ring: Single<&mut LastColumnRing>,
    mut announcements: MessageWriter<Announcement>,
    mut sounds: MessageWriter<Sound>,
) {
    if ring.is_passed || round.replica.ahead_m(ring.column, frame.ticks) > -PASSED_M {
        return;
    }
    ring.is_passed = true;
    if is_shown(&round, &room, &settings) && round.view.own.to.lives() > 0 {
        announcements.write(Announcement { text: "You beat your ghost!", fill: COLOUR });
        sounds.write(Sound { volume: 0.6, ..Sound::new("win") });
    }
}
