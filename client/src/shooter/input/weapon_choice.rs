//! Chooses the weapon to hold, by the player's presses and by what they pick up.

use bevy::prelude::*;
use sortie_map::Supply;
use sortie_shooter::Weapon;

use crate::controls::{Action, Controls};
use crate::shooter::ShooterRound;
use crate::shooter::due_effects::PickupCollected;

/// The weapon that the player wants to hold in this life.
#[derive(Resource, Default)]
pub(super) struct WeaponChoice {
    pub(super) weapon: Weapon,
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

pub(super) fn choose_weapon(
    round: Res<ShooterRound>,
    controls: Res<Controls>,
    mut collected: MessageReader<PickupCollected>,
    mut choice: ResMut<WeaponChoice>,
) {
    let avatar = &round.live().own().avatar;
    choice.reset_for_life(avatar.life, avatar.arsenal.held());
    for pickup in collected.read().filter(|_| !round.is_clip()) {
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

#[cfg(test)]
mod tests {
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
}
