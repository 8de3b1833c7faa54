//! What a body is doing, as far as its animation and the HUD need to know.

use sortie_core::{Fields, Record};

use crate::Avatar;

bitflags::bitflags! {
    /// Flags that are set independently of each other. Those that change most often take the lowest bits, as
    /// a small change is cheap to send.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Stance: u16 {
        /// A player or a guard is in the air.
        const AIRBORNE = 1 << 0;
        /// A player is reloading.
        const RELOADING = 1 << 1;
        /// A player has spawn protection.
        const PROTECTED = 1 << 2;
        /// A guard is searching for someone whom it cannot see.
        const SEARCHING = 1 << 3;
        /// A guard is chasing or attacking a player.
        const ENGAGED = 1 << 4;
        /// A player or a guard is dead, or a player in an assault is downed.
        const DEAD = 1 << 5;
    }
}

impl Stance {
    /// A player's stance. The dead can still fall, but neither reload nor are protected.
    pub fn of_player(avatar: &Avatar, is_protected: bool) -> Self {
        let mut stance = Self::empty();
        stance.set(Self::AIRBORNE, !avatar.grounded);
        stance.set(Self::RELOADING, avatar.is_alive() && avatar.arsenal.reloading_until().is_some());
        stance.set(Self::PROTECTED, avatar.is_alive() && is_protected);
        stance.set(Self::DEAD, !avatar.is_alive());
        stance
    }
}

impl Record for Stance {
    #[inline]
    fn store(&self, fields: &mut Fields) {
        self.bits().store(fields);
    }

    fn load(fields: &mut impl Iterator<Item = i32>) -> Self {
        Self::from_bits_truncate(u16::load(fields))
    }
}
