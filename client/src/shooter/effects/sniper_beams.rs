//! The beam along which a sniper aims, and the glint of its scope.

use std::collections::HashMap;

use bevy::prelude::*;
use sortie_shooter::{Body, Stance};

use crate::easing::ramp;
use crate::round::{to_bevy, to_rules};
use crate::shooter::actors::Actor;
use crate::shooter::billboards::{BillboardShape, Billboards};
use crate::shooter::cuts::reset_on_cut;
use crate::shooter::{ShooterRound, ShooterSystems};

const LASER: Color = Color::srgb(1.0, 0.1, 0.08);
const RANGE_M: f32 = 90.0;
/// A body's angles are rounded by up to this much, which is half a metre at a sniper's range.
const ROUNDING_RADIANS: f32 = 0.0125;
/// A beam that passes within this angle of a player is taken to be meant for them.
const AIMED_AT_RADIANS: f32 = 3.0 * ROUNDING_RADIANS;
/// The rate, per second, at which the beam follows the steps of the rounded aim.
const FOLLOW_RATE: f32 = 12.0;
/// The beam brightens and the glint grows over this time.
const BUILD_UP_S: f32 = 1.2;
/// The beam is drawn in pieces of this length. Each is at least that wide for each metre from the camera.
const PIECE_M: f32 = 2.5;
const WIDTH_PER_M: f32 = 0.007;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(reset_on_cut::<Beams>);
    app.add_systems(Update, draw_beams.in_set(ShooterSystems::Draw));
}

/// The beam of each actor who was aiming in the last frame.
#[derive(Resource, Default)]
struct Beams(HashMap<Entity, Beam>);

#[derive(Clone, Copy)]
struct Beam {
    direction: Vec3,
    age_s: f32,
}

/// Of all the directions that round to `rounded`, the one that is nearest to a player whom it points at. So the beam
/// rests on its target, and still shows a miss once they have stepped aside.
fn likeliest_aim(rounded: Vec3, ways_to_players: impl Iterator<Item = Vec3>) -> Vec3 {
    let aimed_at = ways_to_players.filter(|&way| rounded.angle_between(way) < AIMED_AT_RADIANS);
    let nearest = aimed_at.min_by(|&a, &b| rounded.angle_between(a).total_cmp(&rounded.angle_between(b)));
    nearest.map_or(rounded, |way| rounded + (way.normalize() - rounded).clamp_length_max(ROUNDING_RADIANS))
}

fn draw_beams(
    round: Res<ShooterRound>,
    time: Res<Time>,
    actors: Query<(Entity, &Actor)>,
    mut beams: ResMut<Beams>,
    mut billboards: Billboards,
) {
    let before = std::mem::take(&mut beams.0);
    let is_aiming = |actor: &Actor| actor.is_alive() && actor.stance().contains(Stance::AIMING);
    for (entity, sniper) in actors.iter().filter(|(_, actor)| is_aiming(actor)) {
        let muzzle = sniper.muzzle();
        let players = actors.iter().filter(|(_, actor)| actor.kind().is_player() && actor.is_alive());
        let rounded = to_bevy(sniper.body.lerp(Body::direction)).normalize_or(Vec3::NEG_Z);
        let aim = likeliest_aim(rounded, players.map(|(_, player)| player.chest() - muzzle));
        let mut beam = before.get(&entity).copied().unwrap_or(Beam { direction: aim, age_s: 0.0 });
        beam.direction.smooth_nudge(&aim, FOLLOW_RATE, time.delta_secs());
        beam.age_s += time.delta_secs();
        beams.0.insert(entity, beam);

        let direction = beam.direction.normalize_or(aim);
        let wall_m = round.replica.map.solid.ray(to_rules(muzzle), to_rules(direction), RANGE_M);
        let end = muzzle + direction * wall_m.unwrap_or(RANGE_M);
        let strength = 0.55 + 0.45 * ramp(0.0, BUILD_UP_S, beam.age_s);
        draw_line(sniper.barrel(), end, strength, &mut billboards);
        let glint_m = strength * strength * (0.05 * billboards.camera_distance_m(muzzle)).max(0.6);
        billboards.facing_camera(BillboardShape::Star, LASER, sniper.barrel(), glint_m, beam.age_s);
        if wall_m.is_some() {
            billboards.halo(LASER, end, 0.4);
        }
    }
}

fn draw_line(start: Vec3, end: Vec3, strength: f32, billboards: &mut Billboards) {
    let count = (start.distance(end) / PIECE_M).ceil();
    for piece in (0..count as u8).map(f32::from) {
        let [from, to] = [piece, piece + 1.0].map(|piece| start.lerp(end, piece / count));
        let distance_m = billboards.camera_distance_m(from.midpoint(to));
        // A beam that is aimed at the player passes close to the camera, and must not fill the screen.
        let colour = LASER.with_alpha(strength * ramp(0.5, 3.0, distance_m));
        billboards.line(colour, from, to, (WIDTH_PER_M * distance_m).max(0.04));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_beam_rests_on_a_player_within_the_rounding_and_never_follows_one_further() {
        let miss_m = |aside_m: f32| {
            let aim =
                likeliest_aim(Vec3::NEG_Z, [vec3(9.0, 0.0, -40.0), vec3(aside_m, 0.0, -40.0)].into_iter());
            aside_m - 40.0 * aim.x
        };
        assert!(miss_m(0.45).abs() < 0.01);
        assert!((miss_m(1.2) - 0.7).abs() < 0.01);
        assert_eq!(miss_m(3.0), 3.0);
    }
}
