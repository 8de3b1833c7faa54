//! Keeps a plane in the air for each pilot of the round, and gives each a lane.

use bevy::prelude::*;
use sortie_core::PlayerId;
use sortie_flight::Flight;

use super::moment::Moment;
use super::planes::{Aircraft, Wreck};
use super::{InRound, Stage, Step};
use crate::model::Tint;
use crate::round::Room;
use crate::round::Round;

/// The lanes of those who are not followed. All lie on the far side of the course, so none of them can
/// come between the camera and the followed plane.
const LANES_X_M: [f32; 3] = [-2.2, -3.8, -5.4];
const WINGMAN_SCALE: f32 = 0.68;
/// How fast a plane changes lane, per second.
const LANE_RATE: f32 = 3.0;
const BOB_M: f32 = 0.18;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (muster, fly).chain().in_set(InRound).in_set(Step::Direct));
}

/// Whose plane this is.
#[derive(Component)]
pub(super) struct FlownBy(pub(super) PlayerId);

/// How much of the waiting bob is left, from 1 to 0.
#[derive(Component)]
struct Bob(f32);

/// The x of a pilot's lane, and the size of their plane there.
pub(super) fn lane(moment: &Moment, player: PlayerId) -> (f32, f32) {
    if moment.follows(player) {
        return (0.0, 1.0);
    }
    let nearer = moment.flyers.iter().filter(|it| it.player < player && !moment.follows(it.player));
    (LANES_X_M[nearer.count() % LANES_X_M.len()], WINGMAN_SCALE)
}

fn muster(
    (moment, room): (Res<Moment>, Res<Room>),
    stage: Single<Entity, With<Stage>>,
    planes: Query<(Entity, &FlownBy)>,
    mut commands: Commands,
) {
    for (plane, FlownBy(player)) in &planes {
        if moment.flyers.iter().all(|flyer| flyer.player != *player) {
            commands.entity(plane).remove::<FlownBy>().insert(Wreck::default());
        }
    }
    for flyer in moment.flyers.iter().filter(|flyer| planes.iter().all(|(_, by)| by.0 != flyer.player)) {
        let (x, scale) = lane(&moment, flyer.player);
        commands.spawn((
            FlownBy(flyer.player),
            Aircraft { phase_s: flyer.player.0.into(), ..default() },
            Bob(0.0),
            Tint(room.colour_of(flyer.player)),
            Transform::from_xyz(x, flyer.height_m, 0.0).with_scale(Vec3::splat(scale)),
            ChildOf(*stage),
        ));
    }
}

fn fly(
    (moment, round, room, time): (Res<Moment>, Res<Round<Flight>>, Res<Room>, Res<Time>),
    mut planes: Query<(&FlownBy, &mut Aircraft, &mut Bob, &mut Tint, &mut Transform)>,
) {
    let is_waiting = moment.ticks == 0.0 || round.view.own.to.grace_ticks() > 0;
    for (&FlownBy(player), mut aircraft, mut bob, mut tint, mut transform) in &mut planes {
        let Some(flyer) = moment.flyers.iter().find(|flyer| flyer.player == player) else { continue };
        let (x, scale) = lane(&moment, player);
        bob.0.smooth_nudge(&f32::from(is_waiting), LANE_RATE, time.delta_secs());
        let swell = (2.2 * (time.elapsed_secs_wrapped() + aircraft.phase_s)).sin();
        transform.translation.y = flyer.height_m + bob.0 * BOB_M * swell;
        transform.translation.x.smooth_nudge(&x, LANE_RATE, time.delta_secs());
        transform.scale.smooth_nudge(&Vec3::splat(scale), LANE_RATE, time.delta_secs());
        aircraft.climb_mps = flyer.climb_mps;
        aircraft.is_smoking = flyer.is_climbing && moment.follows(player);
        tint.set_if_neq(Tint(room.colour_of(player)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flight::moment::Flyer;

    #[test]
    fn only_the_followed_plane_flies_on_the_course_and_the_rest_beyond_it() {
        let flyers: Vec<_> = (0..16).map(|seat| Flyer { player: PlayerId(seat), ..default() }).collect();
        let mut moment = Moment::default();
        (moment.followed, moment.flyers) = (Some(flyers[1]), flyers);
        let lanes: Vec<_> = (0..16).map(|seat| lane(&moment, PlayerId(seat)).0).collect();
        assert_eq!(lanes[..4], [LANES_X_M[0], 0.0, LANES_X_M[1], LANES_X_M[2]]);
        assert!(lanes[4..].iter().all(|x| *x < -2.0), "{lanes:?}");
    }
}
