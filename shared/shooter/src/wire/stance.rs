//! What a body is doing, as far as its animation and the HUD need to know.

use sortie_core::{Field, Fields, Record};

use crate::{Avatar, Gait, HandAction, Shoulder};

bitflags::bitflags! {
    /// Flags that are set independently of each other. Those that change most often take the lowest bits, as
    /// a small change is cheap to send.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Stance: u32 {
        /// A player or a guard is in the air.
        const AIRBORNE = 1 << 0;
        /// A player is reloading.
        const RELOADING = 1 << 1;
        /// A player is sprinting.
        const SPRINTING = 1 << 2;
        /// A guard is searching for someone whom it cannot see.
        const SEARCHING = 1 << 3;
        /// A guard is chasing or attacking a player.
        const ENGAGED = 1 << 4;
        /// A player or a guard is dead, or a player in an assault is downed.
        const DEAD = 1 << 5;
        /// A player has spawn protection.
        const PROTECTED = 1 << 6;
        /// A player is sliding. One who is only crouching has a lower [height](crate::Height), and no flag.
        const SLIDING = 1 << 7;
        /// A player is climbing onto a ledge.
        const MANTLING = 1 << 8;
        /// A jump pad or a blast has thrown a player, who has not landed yet.
        const LAUNCHED = 1 << 9;
        /// A player is winding up a strike, or recovering from it.
        const STRIKING = 1 << 10;
        /// A player or a guard holds a grenade whose fuse is burning.
        const COOKING = 1 << 11;
        /// A player or a guard has just thrown a grenade.
        const THROWING = 1 << 12;
        /// A player holds the weapon on the left.
        const LEFT_SHOULDER = 1 << 13;
        /// A player has armour.
        const ARMOURED = 1 << 14;
        /// A player has the power-up.
        const OVERDRIVE = 1 << 15;
        /// A barrel has been damaged or moved.
        const LOOSE = 1 << 16;
        /// A barrel is about to explode.
        const BURNING = 1 << 17;
        /// A sniper is aiming along the body's [direction](crate::Body::direction), and is about to fire.
        const AIMING = 1 << 18;
        /// A shield-bearer's shield is up.
        const SHIELDED = 1 << 19;
        /// A medic is healing another guard, or a player is reviving another.
        const HEALING = 1 << 20;
        /// A guard is being healed, or a downed player is being revived.
        const BEING_HEALED = 1 << 21;
        /// The boss's armour is open, and it can be hurt from any side.
        const EXPOSED = 1 << 22;
        /// A player in a party is a person, whom its bots follow and whose pings they answer.
        const PERSON = 1 << 23;
    }
}

impl Stance {
    /// A player's stance. The dead can still fall, but do nothing else.
    pub fn of_player(avatar: &Avatar, is_protected: bool) -> Self {
        let mut stance = Self::empty();
        stance.set(Self::AIRBORNE, !avatar.grounded);
        stance.set(Self::LEFT_SHOULDER, avatar.shoulder == Shoulder::Left);
        if !avatar.is_alive() {
            return stance | Self::DEAD;
        }
        stance.set(Self::RELOADING, avatar.arsenal.reloading_until().is_some());
        stance.set(Self::PROTECTED, is_protected);
        stance.set(Self::ARMOURED, avatar.armour > 0);
        stance.set(Self::OVERDRIVE, avatar.has_overdrive());
        let gait = match avatar.gait() {
            Gait::Running | Gait::Crouching => Self::empty(),
            Gait::Sprinting => Self::SPRINTING,
            Gait::Sliding => Self::SLIDING,
            Gait::Mantling => Self::MANTLING,
            Gait::Launched | Gait::Thrown => Self::LAUNCHED,
        };
        let hands = match avatar.hands.action() {
            HandAction::Free => Self::empty(),
            HandAction::Striking => Self::STRIKING,
            HandAction::Cooking => Self::COOKING,
            HandAction::Throwing => Self::THROWING,
        };
        stance | gait | hands
    }

    /// The side on which the body holds its weapon.
    pub fn shoulder(self) -> Shoulder {
        if self.contains(Self::LEFT_SHOULDER) { Shoulder::Left } else { Shoulder::Right }
    }
}

impl Record for Stance {
    #[inline]
    fn store(&self, fields: &mut Fields) {
        self.bits().store(fields);
    }

    fn load(fields: &mut impl Iterator<Item = i32>) -> Self {
        Self::from_bits_truncate(u32::load(fields))
    }

    fn describe(&self, path: &str, fields: &mut Vec<Field>) {
        fields.push(Field::flag_set(path, Self::all().iter_names().map(|(name, _)| name)));
    }
}
