//! Draws the jump pads. Dashes of light fly off each along its throw, and all the way for a player who is near.

use bevy::prelude::*;
use sortie_map::JumpPad;

use crate::easing::ramp;
use crate::model::{Model, Parts};
use crate::round::to_bevy;
use crate::shooter::billboards::{BillboardShape, Billboards};
use crate::shooter::{GAME, ShooterRound, ShooterSystems};
use crate::theme::LIME;

/// A throw has the same shape under any gravity, so this only sets how the dashes are timed.
const GRAVITY_MPS2: f32 = 18.0;
/// The dashes are this far apart in the time of a flight, and that long. They move at a share of a body's speed.
const DASH_SPACING_S: f32 = 0.07;
const DASH_S: f32 = 0.03;
const DASH_SPEED_SHARE: f32 = 0.18;
/// From afar, only this much of a flight is shown.
const TAKE_OFF_S: f32 = 0.35;
/// The whole flight fades in between the first two distances from the camera, and the take-off between the others.
const FLIGHT_SHOWN_M: [f32; 2] = [14.0, 9.0];
const TAKE_OFF_SHOWN_M: [f32; 2] = [60.0, 45.0];
/// No more dashes than this are drawn for one pad.
const MAX_DASHES: u8 = 64;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn);
    app.add_systems(Update, (bob_arrows, draw_throws).in_set(ShooterSystems::Draw));
}

/// The flight of a body that steps on the middle of a pad.
#[derive(Component)]
struct Throw {
    start: Vec3,
    velocity: Vec3,
    length_s: f32,
}

impl Throw {
    fn of(pad: &JumpPad) -> Self {
        let velocity = to_bevy(pad.launch_velocity(pad.position, GRAVITY_MPS2));
        let rise_m = pad.target.y - pad.position.y;
        let landing_mps = (velocity.y * velocity.y - 2.0 * GRAVITY_MPS2 * rise_m).max(0.0).sqrt();
        Self { start: to_bevy(pad.position), velocity, length_s: (velocity.y + landing_mps) / GRAVITY_MPS2 }
    }

    fn place_after(&self, seconds: f32) -> Vec3 {
        self.start + (self.velocity - Vec3::Y * GRAVITY_MPS2 * seconds / 2.0) * seconds
    }
}

fn spawn(round: Res<ShooterRound>, mut commands: Commands) {
    for pad in &round.replica.map.markers.pads {
        let throw = Throw::of(pad);
        let place = Transform::from_translation(throw.start).looking_to(throw.velocity.with_y(0.0), Vec3::Y);
        commands.spawn((throw, Model("jump_pad"), place, DespawnOnExit(GAME)));
    }
}

fn bob_arrows(time: Res<Time>, pads: Query<&Parts, With<Throw>>, mut nodes: Query<&mut Transform>) {
    let lift_m = 0.04 + 0.04 * (time.elapsed_secs_wrapped() * 5.0).sin();
    for parts in &pads {
        if let Some(mut arrows) = parts.get("arrows").and_then(|&arrows| nodes.get_mut(arrows).ok()) {
            arrows.translation.y = lift_m;
        }
    }
}

fn draw_throws(time: Res<Time>, throws: Query<&Throw>, mut billboards: Billboards) {
    let first_s = (time.elapsed_secs_wrapped() * DASH_SPEED_SHARE) % DASH_SPACING_S;
    for throw in &throws {
        let distance_m = billboards.camera_distance_m(throw.start);
        let flight = ramp(FLIGHT_SHOWN_M[0], FLIGHT_SHOWN_M[1], distance_m);
        let take_off = ramp(TAKE_OFF_SHOWN_M[0], TAKE_OFF_SHOWN_M[1], distance_m);
        for seconds in (0..MAX_DASHES).map(|index| first_s + f32::from(index) * DASH_SPACING_S) {
            let opacity = (take_off * ramp(TAKE_OFF_S, 0.0, seconds)).max(0.7 * flight);
            if opacity == 0.0 || seconds + DASH_S > throw.length_s {
                break;
            }
            let [from, to] = [seconds, seconds + DASH_S].map(|seconds| throw.place_after(seconds));
            let dash_distance_m = billboards.camera_distance_m(from);
            // A player who takes the pad flies through its dashes, which must not flash across the screen.
            let colour = LIME.with_alpha(opacity * ramp(2.0, 4.5, dash_distance_m));
            billboards.streak(colour, from, to, (0.009 * dash_distance_m).max(0.16));
        }
        if take_off > 0.0 {
            billboards.on_ground(BillboardShape::Orb, LIME.with_alpha(0.45 * take_off), throw.start, 4.0);
        }
        if flight > 0.0 {
            let landing = throw.place_after(throw.length_s);
            billboards.on_ground(BillboardShape::Ring, LIME.with_alpha(0.6 * flight), landing, 1.8);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_drawn_throw_ends_at_the_pads_target() {
        for target in [[20.0, 6.0, -9.0], [0.0, 8.0, 0.0], [-5.0, -12.0, 30.0]] {
            let throw = Throw::of(&JumpPad { position: glam::Vec3::ONE, target: target.into() });
            let miss_m = throw.place_after(throw.length_s).distance(target.into());
            assert!(miss_m < 0.4, "{miss_m} m from {target:?}");
        }
    }
}
