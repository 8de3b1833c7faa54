//! Sends the player's pings.

use bevy::prelude::*;
use sortie_shooter::{Command, Look, Shooter, ShoulderCamera};

use super::AimPoint;
use crate::controls::{Action, Controls};
use crate::round::{InputSender, to_rules};
use crate::settings::{Scheme, Settings};
use crate::shooter::ShooterRound;
use crate::shooter::camera::FollowCamera;

/// Marks whatever the crosshair is on. A downed player calls for help instead, wherever they are looking.
pub(super) fn send_ping(
    round: Res<ShooterRound>,
    controls: Res<Controls>,
    settings: Res<Settings>,
    camera: Res<FollowCamera>,
    aim: Res<AimPoint>,
    input_sender: InputSender,
) {
    if !controls.was_pressed(Action::Ping) {
        return;
    }
    if round.is_down() {
        input_sender.command::<Shooter>(|_| Some(Command::Call));
    } else {
        let view = crosshair_view(settings.scheme, camera.shoulder, &aim);
        input_sender.command::<Shooter>(|replica| replica.mark(&view, &round.view.others));
    }
}

/// A view along the line that the crosshair stands for. It begins beside the player, so that it misses any faded
/// scenery behind them.
fn crosshair_view(scheme: Scheme, camera: ShoulderCamera, aim: &AimPoint) -> ShoulderCamera {
    match scheme {
        Scheme::Modern => {
            let forward = camera.look.forward();
            let ahead_m = (camera.pivot - camera.eye).dot(forward).max(0.0);
            ShoulderCamera { eye: camera.eye + forward * ahead_m, ..camera }
        }
        Scheme::Classic => {
            ShoulderCamera { eye: to_rules(aim.muzzle), look: Look::along(to_rules(aim.direction)), ..camera }
        }
    }
}

#[cfg(test)]
mod tests {
    use sortie_shooter::Shoulder;

    use super::*;

    #[test]
    fn a_ping_follows_the_camera_from_beside_the_player_or_the_classic_line_of_fire() {
        let camera = ShoulderCamera::unobstructed(glam::Vec3::ZERO, Look::default(), Shoulder::Left);
        let aim = AimPoint { muzzle: Vec3::Y, direction: Vec3::X, ..default() };
        let modern = crosshair_view(Scheme::Modern, camera, &aim);
        assert!(modern.eye.abs_diff_eq(camera.eye.with_z(0.0), 1e-4) && modern.look == camera.look);
        let classic = crosshair_view(Scheme::Classic, camera, &aim);
        assert!(classic.eye == glam::Vec3::Y && classic.look.forward().abs_diff_eq(glam::Vec3::X, 1e-3));
    }
}
