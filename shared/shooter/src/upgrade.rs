//! The upgrades that players pick between fights.

use serde::{Deserialize, Serialize};
use sortie_core::record;

/// Something that changes how a player fights, for the rest of the round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Upgrade {
    /// SKELETON: the upgrades' author replaces these.
    First,
}

/// The part of play that an upgrade changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UpgradeFamily {
    /// Firing and reloading.
    Guns,
    /// Grenades and blasts.
    Explosives,
    /// Sprinting, sliding and striking.
    Movement,
    /// Staying alive.
    Defence,
    /// Helping the party.
    Team,
}

impl Upgrade {
    /// Every upgrade.
    pub const ALL: [Self; 1] = [Self::First];

    /// Its name, of one or two words.
    pub fn name(self) -> &'static str {
        "First"
    }

    /// What it does, in one short sentence.
    pub fn description(self) -> &'static str {
        "It does nothing."
    }

    /// The part of play that it changes.
    pub fn family(self) -> UpgradeFamily {
        UpgradeFamily::Guns
    }
}

/// A set of upgrades.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Upgrades(u32);
record!(Upgrades { 0 });

impl Upgrades {
    /// Whether the set has that upgrade.
    pub fn has(self, upgrade: Upgrade) -> bool {
        self.0 >> upgrade as u32 & 1 == 1
    }

    /// The upgrades in the set, in the order of [`Upgrade::ALL`].
    pub fn iter(self) -> impl Iterator<Item = Upgrade> {
        Upgrade::ALL.into_iter().filter(move |&upgrade| self.has(upgrade))
    }
}
