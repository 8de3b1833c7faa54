//! Shows a player who is cooking a grenade the way that it would fly.

use bevy::prelude::*;
use sortie_shooter::Stance;

use crate::camera::Viewpoint;
use crate::round::{Room, to_bevy};
use crate::shooter::actors::{Actor, Side};
use crate::shooter::billboards::{BillboardShape, Billboards};
use crate::shooter::{ShooterRound, ShooterSystems};
use crate::theme::{GOLD, WHITE};

/// A dot of the arc is this large for each metre from the camera.
const DOT_SIZE_PER_M: f32 = 0.017;
/// The arc's first points are left out, as they are in the thrower's own face.
const SKIPPED_POINTS: usize = 2;
/// The last dot is drawn this much nearer to the camera, or the rim of a barrel that the arc ends at could bury it.
const END_LEAD_M: f32 = 0.3;

pub(super) fn plugin(app: &mut App) {
    let is_playing = |room: Res<Room>| room.is_playing();
    app.add_systems(Update, draw_throw_arc.run_if(is_playing).in_set(ShooterSystems::Draw));
}

fn draw_throw_arc(
    round: Res<ShooterRound>,
    viewpoint: Res<Viewpoint>,
    actors: Query<&Actor>,
    mut billboards: Billboards,
) {
    let is_me_cooking = |actor: &&Actor| actor.side == Side::Me && actor.stance().contains(Stance::COOKING);
    let Some(me) = actors.iter().find(is_me_cooking) else { return };
    let avatar = &round.own().avatar;
    // The avatar moves in ticks, and its model smoothly.
    let shift = me.feet - to_bevy(avatar.position.get());
    let arc = round.replica.throw_arc(avatar, &round.view.input, &round.view.others);
    let Some((&end, flight)) = arc.split_last() else { return };
    let mut dot = |colour: Color, place: Vec3, size: f32| {
        let size_m = size * DOT_SIZE_PER_M * billboards.camera_distance_m(place);
        billboards.facing_camera(BillboardShape::Dot, colour, place, size_m, 0.0);
    };
    for &point in flight.iter().skip(SKIPPED_POINTS) {
        dot(WHITE.with_alpha(0.85), to_bevy(point) + shift, 1.0);
    }
    let end = to_bevy(end) + shift;
    dot(GOLD, end.move_towards(viewpoint.transform.translation, END_LEAD_M), 1.7);
    if let Some(ground) = round.ground_under(end, 0.4) {
        billboards.on_ground(BillboardShape::Ring, GOLD, ground, 1.6);
    }
}
