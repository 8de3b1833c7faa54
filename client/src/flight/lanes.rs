//! Spawns a plane for each pilot who is flying, and keeps each in its lane.

use bevy::prelude::*;
use sortie_core::PlayerId;
use sortie_flight::Flight;

use super::frame::FlightFrame;
use super::landing::Landing;
use super::planes::{Aircraft, Wreck};
use super::{FlightScene, FlightSystems, InRound};
use crate::easing_clock::EasingClock;
use crate::model::Tint;
use crate::round::{Room, Round};

/// The lanes of the planes that the camera does not follow. All lie on the far side of the course, so those
/// planes never come between the camera and the followed one.
const LANES_X_M: [f32; 3] = [-2.2, -3.8, -5.4];
const OTHER_PLANE_SCALE: f32 = 0.68;
/// How fast a plane changes lane, per second.
pub(super) const LANE_RATE: f32 = 3.0;
/// A plane that appears for the landing comes from this far behind, which is out of view.
const CATCH_UP_M: f32 = 14.0;
const BOB_M: f32 = 0.18;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (spawn_and_wreck_planes, move_planes).chain().in_set(InRound).in_set(FlightSystems::Position),
    );
}

/// The player who flies this plane.
#[derive(Component)]
pub(super) struct FlownBy(pub(super) PlayerId);

/// The strength, from 0 to 1, of the bobbing that a plane does while it waits to start.
#[derive(Component)]
struct Bob(f32);

/// The x of a pilot's lane, and the size of their plane there.
pub(super) fn lane(frame: &FlightFrame, player: PlayerId) -> (f32, f32) {
    if frame.landing.is_some() {
        return (landing_slot(frame, player).x, 1.0);
    }
    if frame.follows(player) {
        return (0.0, 1.0);
    }
    let nearer = frame.flying.iter().filter(|other| other.player < player && !frame.follows(other.player));
    (LANES_X_M[nearer.count() % LANES_X_M.len()], OTHER_PLANE_SCALE)
}

/// The x of the first lane that no pilot has, or of the least crowded.
pub(super) fn spare_lane_m(frame: &FlightFrame) -> f32 {
    LANES_X_M[frame.flying.len().saturating_sub(1) % LANES_X_M.len()]
}

fn landing_slot(frame: &FlightFrame, player: PlayerId) -> Vec3 {
    let index = frame.flying.iter().position(|plane| plane.player == player);
    index.filter(|_| frame.landing.is_some()).map_or(Vec3::ZERO, Landing::slot)
}

/// Spawns a plane for each new pilot, and turns the plane of one who is no longer flying into a wreck.
fn spawn_and_wreck_planes(
    frame: Res<FlightFrame>,
    room: Res<Room>,
    scene: Single<Entity, With<FlightScene>>,
    planes: Query<(Entity, &FlownBy)>,
    mut commands: Commands,
) {
    for (plane, FlownBy(player)) in &planes {
        if frame.flying.iter().all(|state| state.player != *player) {
            commands.entity(plane).remove::<FlownBy>().insert(Wreck::default());
        }
    }
    for state in frame.flying.iter().filter(|state| planes.iter().all(|(_, by)| by.0 != state.player)) {
        let (x, scale) = lane(&frame, state.player);
        let z = if frame.landing.is_some() { CATCH_UP_M } else { 0.0 };
        commands.spawn((
            FlownBy(state.player),
            Aircraft { phase_s: state.player.0.into(), ..default() },
            Bob(0.0),
            Tint(room.colour_of(state.player)),
            Transform::from_xyz(x, state.height_m, z).with_scale(Vec3::splat(scale)),
            ChildOf(*scene),
        ));
    }
}

fn move_planes(
    frame: Res<FlightFrame>,
    round: Res<Round<Flight>>,
    room: Res<Room>,
    time: Res<Time>,
    clock: Res<EasingClock>,
    mut planes: Query<(&FlownBy, &mut Aircraft, &mut Bob, &mut Tint, &mut Transform)>,
) {
    let is_waiting = frame.ticks == 0.0 || round.view.own.to.grace_ticks() > 0;
    for (&FlownBy(player), mut aircraft, mut bob, mut tint, mut transform) in &mut planes {
        let Some(state) = frame.flying.iter().find(|state| state.player == player) else { continue };
        let (x, scale) = lane(&frame, player);
        bob.0.smooth_nudge(&f32::from(is_waiting), LANE_RATE, clock.delta_s);
        let wave = (2.2 * (time.elapsed_secs_wrapped() + aircraft.phase_s)).sin();
        transform.translation.y = state.height_m + bob.0 * BOB_M * wave;
        transform.translation.x.smooth_nudge(&x, LANE_RATE, clock.delta_s);
        transform.translation.z.smooth_nudge(&landing_slot(&frame, player).z, LANE_RATE, clock.delta_s);
        aircraft.grounded = frame.landing.as_ref().map_or(0.0, Landing::grounded);
        transform.scale.smooth_nudge(&Vec3::splat(scale), LANE_RATE, clock.delta_s);
        aircraft.climb_mps = state.climb_mps;
        aircraft.is_smoking = state.is_climbing && frame.follows(player);
        tint.set_if_neq(Tint(room.colour_of(player)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flight::frame::PlaneState;

    #[test]
    fn only_the_followed_plane_flies_on_the_course_and_the_rest_beyond_it() {
        let flying: Vec<_> = (0..16).map(|seat| PlaneState { player: PlayerId(seat), ..default() }).collect();
        let mut frame = FlightFrame::default();
        frame.followed = Some(flying[1]);
        frame.flying = flying;
        let lanes: Vec<_> = (0..16).map(|seat| lane(&frame, PlayerId(seat)).0).collect();
        assert_eq!(lanes[..4], [LANES_X_M[0], 0.0, LANES_X_M[1], LANES_X_M[2]]);
        assert!(lanes[4..].iter().all(|x| *x < -2.0), "{lanes:?}");
    }
}
