//! Turns the player's actions and the camera into the input that is sent to the server.

mod aim;
mod picks;
mod ping;
mod posture;
mod weapon_choice;

use bevy::prelude::*;
use sortie_core::Angle;
use sortie_shooter::{Shooter, Shoulder};

pub(super) use self::aim::AimPoint;
pub(super) use self::picks::ShownOffer;
pub(super) use self::posture::PostureChoice;
use self::weapon_choice::WeaponChoice;
use super::view_angles::ViewAngles;
use super::{GAME, ShooterRound, ShooterSystems, is_clip, is_spectating};
use crate::controls::{Action, Controls};
use crate::round::{InputSender, reset, to_rules};
use crate::settings::{Scheme, Settings};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ShoulderChoice>();
    app.add_systems(
        OnEnter(GAME),
        (reset::<AimPoint>, reset::<WeaponChoice>, reset::<PostureChoice>, reset::<ShownOffer>),
    );
    let choices = (choose_shoulder, weapon_choice::choose_weapon, posture::choose_posture);
    let commands = (ping::send_ping, picks::send_pick).chain().run_if(not(is_clip));
    app.add_systems(
        Update,
        (
            choices.run_if(not(is_spectating)),
            aim::find_aim_point,
            (write_input, commands).chain().run_if(not(is_spectating)),
        )
            .chain()
            .in_set(ShooterSystems::Input),
    );
}

/// The side on which the player wants the weapon and the camera. It lasts through lives and rounds.
#[derive(Resource, Default)]
struct ShoulderChoice(Shoulder);

fn choose_shoulder(controls: Res<Controls>, mut choice: ResMut<ShoulderChoice>) {
    for _ in controls.presses().iter().filter(|&&action| action == Action::SwapShoulder) {
        choice.0 = choice.0.other();
    }
}

/// During a clip the input goes on, so that what is held acts as the player returns. It has nothing of the clip's aim,
/// and none of a dead player's presses, one of which skips the clip.
#[expect(clippy::too_many_arguments, reason = "the input is made of all of these")]
fn write_input(
    round: Res<ShooterRound>,
    controls: Res<Controls>,
    settings: Res<Settings>,
    angles: Res<ViewAngles>,
    aim: Res<AimPoint>,
    choice: Res<WeaponChoice>,
    shoulder: Res<ShoulderChoice>,
    posture: Res<PostureChoice>,
    input_sender: InputSender,
) {
    let takes_presses = !round.is_clip() || round.live().own().avatar.is_alive();
    input_sender.set_input::<Shooter>(|intent| {
        let run = controls.run();
        intent.set_run(if settings.scheme == Scheme::Modern { run.x } else { 0.0 }, run.y);
        intent.yaw = Angle::from_radians(angles.body_yaw);
        intent.set_aim(if round.is_clip() { angles.look().forward() } else { to_rules(aim.direction) });
        intent.firing = controls.is_held(Action::Fire);
        intent.cooking = controls.is_held(Action::Grenade);
        intent.sprinting = posture.is_sprinting();
        intent.crouching = posture.is_crouching();
        intent.shoulder = shoulder.0;
        intent.set_weapon(choice.weapon);
        for action in controls.presses().iter().filter(|_| takes_presses) {
            match action {
                Action::Fire => intent.triggers.press(),
                Action::Jump => intent.jumps.press(),
                Action::Reload => intent.reloads.press(),
                Action::Melee => intent.strikes.press(),
                Action::Grenade => intent.throws.press(),
                _ => {}
            }
        }
    });
}
