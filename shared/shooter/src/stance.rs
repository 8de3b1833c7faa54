//! What a body is doing, as far as its picture needs to know.

use sortie_core::{Fields, Record};

use crate::Avatar;

/// Flags that hold or not independently of each other. They travel as the bits of one number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stance {
    /// A player is in the air.
    pub is_airborne: bool,
    /// A player is reloading.
    pub is_reloading: bool,
    /// A player cannot be hurt yet.
    pub is_protected: bool,
    /// A guard suspects something.
    pub is_searching: bool,
    /// A guard has seen someone.
    pub is_hostile: bool,
    /// A player or a guard is dead, or a player in an assault is downed.
    pub is_dead: bool,
}

impl Stance {
    /// A player's stance. The dead can still fall, but neither reload nor are protected.
    pub fn of_player(avatar: &Avatar, is_protected: bool) -> Self {
        Self {
            is_airborne: !avatar.grounded,
            is_reloading: avatar.is_alive() && avatar.arsenal.reloading_until().is_some(),
            is_protected: avatar.is_alive() && is_protected,
            is_dead: !avatar.is_alive(),
            ..Self::default()
        }
    }
}

impl Record for Stance {
    /// The flags that change most often take the lowest bits, as a small change is cheap to send.
    fn store(&self, fields: &mut Fields) {
        let Self { is_airborne, is_reloading, is_protected, is_searching, is_hostile, is_dead } = *self;
        let flags = [is_airborne, is_reloading, is_protected, is_searching, is_hostile, is_dead];
        fields.push((0..).zip(flags).map(|(bit, flag)| i32::from(flag) << bit).sum());
    }

    fn load(fields: &mut impl Iterator<Item = i32>) -> Self {
        let bits = i32::load(fields);
        let [is_airborne, is_reloading, is_protected, is_searching, is_hostile, is_dead] =
            std::array::from_fn(|bit| bits >> bit & 1 == 1);
        Self { is_airborne, is_reloading, is_protected, is_searching, is_hostile, is_dead }
    }
}
