//! Shows a grenade that is still in a hand: its blink to everyone, and its arc to the player who holds it.

use bevy::prelude::*;
use sortie_shooter::Stance;

use crate::round::{Room, to_bevy};
use crate::settings::Settings;
use crate::shooter::actors::{Actor, Side};
use crate::shooter::billboards::{BillboardShape, Billboards};
use crate::shooter::{ShooterRound, ShooterSystems};
use crate::theme::{GOLD, ORANGE, WHITE};

/// The place of the grenade in the clip `cook`, from the centre of the head of a right-shouldered trooper.
const HAND_M: Vec3 = vec3(-0.47, 0.12, 0.24);
/// A dot of the arc is this large for each metre from the camera.
const DOT_SIZE_PER_M: f32 = 0.017;
/// The arc's first points are left out, as they are in the thrower's own face.
const SKIPPED_POINTS: usize = 2;

pub(super) fn plugin(app: &mut App) {
    let is_playing = |room: Res<Room>| room.is_playing();
    app.add_systems(Update, (draw_blinks, draw_throw_arc).run_if(is_playing).in_set(ShooterSystems::Draw));
}

fn is_cooking(actor: &&Actor) -> bool {
    actor.stance().contains(Stance::COOKING) && !actor.is_concealed
}

fn draw_blinks(
    round: Res<ShooterRound>,
    settings: Res<Settings>,
    actors: Query<&Actor>,
    mut billboards: Billboards,
) {
    for actor in actors.iter().filter(is_cooking) {
        let blink = if settings.reduce_flashes { 0.5 } else { actor.fuse.blink(round.fuse_s()).powi(2) };
        let hand =
            actor.head() + actor.facing() * (HAND_M * vec3(actor.stance().shoulder().sign(), 1.0, 1.0));
        let colour = if actor.side == Side::Enemy { ORANGE } else { GOLD };
        let size_m = (0.03 * billboards.camera_distance_m(hand)).max(0.45);
        billboards.facing_camera(
            BillboardShape::Orb,
            colour.with_alpha(0.2 + 0.7 * blink),
            hand,
            size_m,
            0.0,
        );
    }
}

fn draw_throw_arc(round: Res<ShooterRound>, actors: Query<&Actor>, mut billboards: Billboards) {
    let Some(me) = actors.iter().filter(is_cooking).find(|actor| actor.side == Side::Me) else { return };
    let avatar = &round.own().avatar;
    // The avatar moves in ticks, and its model smoothly.
    let shift = me.feet - to_bevy(avatar.position.get());
    let arc = round.replica.throw_arc(avatar, &round.view.input);
    let Some((&end, flight)) = arc.split_last() else { return };
    let mut dot = |colour: Color, place: Vec3, size: f32| {
        let size_m = size * DOT_SIZE_PER_M * billboards.camera_distance_m(place);
        billboards.facing_camera(BillboardShape::Dot, colour, place, size_m, 0.0);
    };
    for &point in flight.iter().skip(SKIPPED_POINTS) {
        dot(WHITE.with_alpha(0.85), to_bevy(point) + shift, 1.0);
    }
    let end = to_bevy(end) + shift;
    dot(GOLD, end, 1.7);
    if let Some(ground) = round.ground_under(end, 0.4) {
        billboards.on_ground(BillboardShape::Ring, GOLD, ground, 1.6);
    }
}
