//! Turns the player's actions and the camera into the one input message.

use bevy::prelude::*;
use sortie_core::Angle;
use sortie_map::Supply;
use sortie_shooter::{Shooter, Weapon, muzzle};

use super::camera::Rig;
use super::cast::{Actor, Side};
use super::cues::Collected;
use super::gaze::Gaze;
use super::{Fight, GAME, Step};
use crate::controls::{Action, Controls};
use crate::round::{InputSender, reset, to_bevy, to_rules};
use crate::settings::{Scheme, Settings};

/// How far the sights are followed when they meet nothing.
const SIGHTS_M: f32 = 150.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), (reset::<Sights>, reset::<Choice>));
    app.add_systems(Update, ((aim, choose_weapon), steer).chain().in_set(Step::Aim));
}

/// Where a shot would go.
#[derive(Resource, Default)]
pub(super) struct Sights {
    direction: Vec3,
    /// Where it would land.
    pub(super) mark: Vec3,
    pub(super) is_on_enemy: bool,
}

/// The weapon that the player wants to hold in this life.
#[derive(Resource, Default)]
struct Choice {
    weapon: Weapon,
    life: Option<u8>,
}

impl Choice {
    /// Starts from the weapon in hand in each new life, and in each new connection to an old one.
    fn follow(&mut self, life: u8, held: Weapon) {
        if self.life != Some(life) {
            *self = Self { weapon: held, life: Some(life) };
        }
    }
}

fn aim(
    (fight, rig, gaze, settings): (Res<Fight>, Res<Rig>, Res<Gaze>, Res<Settings>),
    actors: Query<&Actor>,
    mut sights: ResMut<Sights>,
) {
    let Some(me) = actors.iter().find(|actor| actor.side == Side::Me) else { return };
    let (arena, others, yaw) = (&fight.replica, &fight.view.others, Angle::from_radians(gaze.heading));
    let from = muzzle(to_rules(me.feet), yaw);
    let direction = match settings.scheme {
        Scheme::Modern => arena.aim(&rig.camera, from, others),
        Scheme::Classic => arena.auto_pitch(from, yaw, others),
    };
    let wall_m = arena.map.solid.ray(from, direction, SIGHTS_M).unwrap_or(SIGHTS_M);
    let enemy_m = actors
        .iter()
        .filter(|it| it.side == Side::Enemy && arena.touches(&it.body, from, from + direction * wall_m))
        .map(|it| (to_rules(it.chest()) - from).dot(direction))
        .reduce(f32::min);
    let mark = to_bevy(from + direction * enemy_m.unwrap_or(wall_m));
    *sights = Sights { direction: to_bevy(direction), mark, is_on_enemy: enemy_m.is_some() };
}

fn choose_weapon(
    (fight, controls): (Res<Fight>, Res<Controls>),
    mut collected: MessageReader<Collected>,
    mut choice: ResMut<Choice>,
) {
    let avatar = &fight.own().avatar;
    choice.follow(avatar.life, avatar.arsenal.held());
    for pickup in collected.read() {
        choice.weapon = match pickup.supply {
            Supply::Shotgun => Weapon::Shotgun,
            Supply::Marksman => Weapon::Marksman,
            Supply::Health | Supply::Ammo => choice.weapon,
        };
    }
    for &action in controls.presses() {
        choice.weapon = chosen(action, choice.weapon, |weapon| avatar.arsenal.rounds(weapon).is_some());
    }
}

fn chosen(action: Action, held: Weapon, is_owned: impl Fn(Weapon) -> bool) -> Weapon {
    let (first, tries) = match action {
        Action::Weapon1 => (0, 1),
        Action::Weapon2 => (1, 1),
        Action::Weapon3 => (2, 1),
        Action::NextWeapon => (held as usize + 1, Weapon::ALL.len()),
        _ => return held,
    };
    Weapon::ALL.into_iter().cycle().skip(first).take(tries).find(|&weapon| is_owned(weapon)).unwrap_or(held)
}

fn steer(
    (controls, settings): (Res<Controls>, Res<Settings>),
    (gaze, sights, choice): (Res<Gaze>, Res<Sights>, Res<Choice>),
    input_sender: InputSender,
) {
    input_sender.set_input::<Shooter>(|intent| {
        let run = controls.run();
        intent.set_run(if settings.scheme == Scheme::Modern { run.x } else { 0.0 }, run.y);
        intent.yaw = Angle::from_radians(gaze.heading);
        intent.set_aim(to_rules(sights.direction));
        intent.firing = controls.is_held(Action::Fire);
        intent.set_weapon(choice.weapon);
        for action in controls.presses() {
            match action {
                Action::Fire => intent.triggers.press(),
                Action::Jump => intent.jumps.press(),
                Action::Reload => intent.reloads.press(),
                _ => {}
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_connection_chooses_the_weapon_in_hand_whatever_the_number_of_the_life() {
        for life in 0..=u8::MAX {
            let mut choice = Choice::default();
            choice.follow(life, Weapon::Marksman);
            assert_eq!(choice.weapon, Weapon::Marksman);
        }
    }

    #[test]
    fn only_an_owned_weapon_can_be_chosen() {
        let choose = |action, held| chosen(action, held, |weapon| weapon != Weapon::Shotgun);
        assert_eq!(choose(Action::Weapon2, Weapon::Marksman), Weapon::Marksman);
        assert_eq!(choose(Action::Weapon1, Weapon::Marksman), Weapon::Rifle);
        assert_eq!(choose(Action::NextWeapon, Weapon::Rifle), Weapon::Marksman);
        assert_eq!(choose(Action::NextWeapon, Weapon::Marksman), Weapon::Rifle);
    }
}
