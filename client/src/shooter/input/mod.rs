//! Turns the player's actions and the camera into the input that is sent to the server.

mod posture;

use bevy::prelude::*;
use sortie_core::Angle;
use sortie_map::Supply;
use sortie_shooter::{Look, Shooter, Shoulder, ShoulderCamera, Weapon, muzzle};

pub(super) use self::posture::PostureChoice;
use super::actors::{Actor, Side};
use super::camera::FollowCamera;
use super::due_effects::PickupCollected;
use super::view_angles::ViewAngles;
use super::{GAME, ShooterRound, ShooterSystems};
use crate::controls::{Action, Controls};
use crate::round::{InputSender, reset, to_bevy, to_rules};
use crate::settings::{Scheme, Settings};

/// The distance of the aim point when the line of fire meets nothing.
const MAX_AIM_M: f32 = 150.0;
/// A shot that lands within this angle of the crosshair does not count as blocked.
const BLOCKED_DEG: f32 = 1.5;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ShoulderChoice>();
    app.add_systems(OnEnter(GAME), (reset::<AimPoint>, reset::<WeaponChoice>, reset::<PostureChoice>));
    let choices = (choose_shoulder, choose_weapon, posture::choose_posture);
    app.add_systems(
        Update,
        (choices, find_aim_point, write_input, ping).chain().in_set(ShooterSystems::Input),
    );
}

/// Where a shot would go.
#[derive(Resource, Default)]
pub(super) struct AimPoint {
    muzzle: Vec3,
    /// The direction of fire from the muzzle.
    direction: Vec3,
    /// Where a shot would land.
    pub(super) point: Vec3,
    pub(super) is_on_enemy: bool,
    /// Whether scenery would stop a shot short of what the crosshair is on.
    pub(super) is_blocked: bool,
}

/// The weapon that the player wants to hold in this life.
#[derive(Resource, Default)]
struct WeaponChoice {
    weapon: Weapon,
    life: Option<u8>,
}

impl WeaponChoice {
    /// Resets the choice to the weapon in hand when a life begins, or when a new connection resumes one.
    fn reset_for_life(&mut self, life: u8, held: Weapon) {
        if self.life != Some(life) {
            *self = Self { weapon: held, life: Some(life) };
        }
    }
}

/// The side on which the player wants the weapon and the camera. It lasts through lives and rounds.
#[derive(Resource, Default)]
struct ShoulderChoice(Shoulder);

fn choose_shoulder(controls: Res<Controls>, mut choice: ResMut<ShoulderChoice>) {
    for _ in controls.presses().iter().filter(|&&action| action == Action::SwapShoulder) {
        choice.0 = choice.0.other();
    }
}

#[expect(clippy::too_many_arguments, reason = "the aim depends on all of these")]
fn find_aim_point(
    round: Res<ShooterRound>,
    controls: Res<Controls>,
    camera: Res<FollowCamera>,
    angles: Res<ViewAngles>,
    settings: Res<Settings>,
    shoulder: Res<ShoulderChoice>,
    actors: Query<&Actor>,
    mut aim: ResMut<AimPoint>,
) {
    let Some(me) = actors.iter().find(|actor| actor.side == Side::Me) else { return };
    let replica = &round.replica;
    let others = &round.view.others;
    let yaw = Angle::from_radians(angles.body_yaw);
    let from = muzzle(to_rules(me.feet), yaw, round.own().avatar.height, shoulder.0);
    let direction = match settings.scheme {
        Scheme::Modern => replica.aim(&camera.shoulder, from, others),
        Scheme::Classic if controls.is_held(Action::FreeLook) => angles.free_look_aim().forward(),
        Scheme::Classic => replica.auto_pitch(from, yaw, others),
    };
    let wall_m = replica.map.solid.ray(from, direction, MAX_AIM_M).unwrap_or(MAX_AIM_M);
    let enemy_m = actors
        .iter()
        .filter(|actor| {
            actor.side == Side::Enemy && replica.touches(&actor.body, from, from + direction * wall_m)
        })
        .map(|actor| (to_rules(actor.chest()) - from).dot(direction))
        .reduce(f32::min);
    let point = from + direction * enemy_m.unwrap_or(wall_m);
    let is_blocked =
        settings.scheme == Scheme::Modern && enemy_m.is_none() && falls_short(&camera.shoulder, from, point);
    *aim = AimPoint {
        muzzle: to_bevy(from),
        direction: to_bevy(direction),
        point: to_bevy(point),
        is_blocked,
        is_on_enemy: enemy_m.is_some(),
    };
}

/// Whether a shot that ends at `end` is still on the muzzle's side of the crosshair's line, and visibly off it.
fn falls_short(camera: &ShoulderCamera, muzzle: glam::Vec3, end: glam::Vec3) -> bool {
    let forward = camera.look.forward();
    let [muzzle_aside, end_aside] = [muzzle, end].map(|it| (it - camera.eye).reject_from_normalized(forward));
    muzzle_aside.dot(end_aside) > 0.0 && forward.angle_between(end - camera.eye) > BLOCKED_DEG.to_radians()
}

fn choose_weapon(
    round: Res<ShooterRound>,
    controls: Res<Controls>,
    mut collected: MessageReader<PickupCollected>,
    mut choice: ResMut<WeaponChoice>,
) {
    let avatar = &round.own().avatar;
    choice.reset_for_life(avatar.life, avatar.arsenal.held());
    for pickup in collected.read() {
        choice.weapon = match pickup.supply {
            Supply::Shotgun => Weapon::Shotgun,
            Supply::Marksman => Weapon::Marksman,
            Supply::Launcher => Weapon::Launcher,
            Supply::Health | Supply::Ammo | Supply::Armour | Supply::Overdrive => choice.weapon,
        };
    }
    for &action in controls.presses() {
        choice.weapon = weapon_after(action, choice.weapon, |weapon| avatar.arsenal.rounds(weapon).is_some());
    }
}

/// The weapon that an action selects. It stays `held` if the action is for something else, or for a weapon
/// that is not owned.
fn weapon_after(action: Action, held: Weapon, is_owned: impl Fn(Weapon) -> bool) -> Weapon {
    let (first, tries) = match action {
        Action::Weapon1 => (0, 1),
        Action::Weapon2 => (1, 1),
        Action::Weapon3 => (2, 1),
        Action::Weapon4 => (3, 1),
        Action::NextWeapon => (held as usize + 1, Weapon::ALL.len()),
        _ => return held,
    };
    Weapon::ALL.into_iter().cycle().skip(first).take(tries).find(|&weapon| is_owned(weapon)).unwrap_or(held)
}

#[expect(clippy::too_many_arguments, reason = "the input is made of all of these")]
fn write_input(
    controls: Res<Controls>,
    settings: Res<Settings>,
    angles: Res<ViewAngles>,
    aim: Res<AimPoint>,
    choice: Res<WeaponChoice>,
    shoulder: Res<ShoulderChoice>,
    posture: Res<PostureChoice>,
    input_sender: InputSender,
) {
    input_sender.set_input::<Shooter>(|intent| {
        let run = controls.run();
        intent.set_run(if settings.scheme == Scheme::Modern { run.x } else { 0.0 }, run.y);
        intent.yaw = Angle::from_radians(angles.body_yaw);
        intent.set_aim(to_rules(aim.direction));
        intent.firing = controls.is_held(Action::Fire);
        intent.cooking = controls.is_held(Action::Grenade);
        intent.sprinting = posture.is_sprinting();
        intent.crouching = posture.is_crouching();
        intent.shoulder = shoulder.0;
        intent.set_weapon(choice.weapon);
        for action in controls.presses() {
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

/// Marks whatever the crosshair is on.
fn ping(
    round: Res<ShooterRound>,
    controls: Res<Controls>,
    settings: Res<Settings>,
    camera: Res<FollowCamera>,
    aim: Res<AimPoint>,
    input_sender: InputSender,
) {
    if controls.was_pressed(Action::Ping) {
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
    use sortie_shooter::Height;

    use super::*;

    #[test]
    fn a_new_connection_chooses_the_weapon_in_hand_whatever_the_number_of_the_life() {
        for life in 0..=u8::MAX {
            let mut choice = WeaponChoice::default();
            choice.reset_for_life(life, Weapon::Marksman);
            assert_eq!(choice.weapon, Weapon::Marksman);
        }
    }

    #[test]
    fn only_an_owned_weapon_can_be_chosen() {
        let choose = |action, held| weapon_after(action, held, |weapon| weapon != Weapon::Shotgun);
        assert_eq!(choose(Action::Weapon2, Weapon::Marksman), Weapon::Marksman);
        assert_eq!(choose(Action::Weapon1, Weapon::Marksman), Weapon::Rifle);
        assert_eq!(choose(Action::NextWeapon, Weapon::Rifle), Weapon::Marksman);
        assert_eq!(choose(Action::Weapon4, Weapon::Rifle), Weapon::Launcher);
        assert_eq!(choose(Action::NextWeapon, Weapon::Launcher), Weapon::Rifle);
    }

    #[test]
    fn a_shot_is_blocked_only_by_what_it_meets_on_its_way_to_the_crosshair() {
        let camera = ShoulderCamera::unobstructed(glam::Vec3::ZERO, Look::default(), Shoulder::Right);
        let from = muzzle(glam::Vec3::ZERO, Angle(0), Height::CROUCHED, Shoulder::Right);
        let target = camera.eye + camera.look.forward() * 10.0;
        let shares_of_the_way = [0.1, 0.98, 1.0, 5.0];
        let are_blocked = shares_of_the_way.map(|share| falls_short(&camera, from, from.lerp(target, share)));
        assert_eq!(are_blocked, [true, false, false, false]);
    }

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
