//! The upgrades that players pick between fights.
//!
//! Those that change movement, ammunition or timing act in `player/upgrades.rs`, and are predicted. The others act
//! on the server, in `world/upgrades`.

use serde::{Deserialize, Serialize};
use sortie_core::{Field, Fields, Record};

/// Something that changes how a player fights, for the rest of the round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Upgrade {
    /// A bullet that hits a guard goes on to another.
    Ricochet,
    /// Bullets pass through guards and shields.
    DrillRounds,
    /// A head shot returns its round, and for a moment makes bullets stronger.
    Deadeye,
    /// Unbroken fire gets faster.
    SpinUp,
    /// Killed guards explode.
    Volatile,
    /// Grenades and rockets scatter bomblets.
    Cluster,
    /// Grenades burst beside a guard, and come back with time.
    Bandolier,
    /// Every few hits, a bullet explodes.
    Firecracker,
    /// A slide fills the magazine.
    SlideLoader,
    /// A second jump in the air, whose exhaust hurts guards.
    JumpJets,
    /// A slide hurts and throws the guards in its way.
    BatteringRam,
    /// Attacking gives the speed of a sprint.
    RunAndGun,
    /// A strike hits a whole crowd.
    Haymaker,
    /// Strikes and close kills heal.
    Leech,
    /// Crouching builds armour.
    DigIn,
    /// A reload hurts and throws the guards nearby.
    Discharge,
    /// A reload heals and revives the players nearby.
    FieldKit,
    /// Now and then, a nearby player survives a fatal hit.
    Guardian,
    /// A pinged guard takes more damage, and heals its killer.
    Spotter,
    /// Quick kills give the players nearby the overdrive.
    WarCry,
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
    pub const ALL: [Self; 20] = [
        Self::Ricochet,
        Self::DrillRounds,
        Self::Deadeye,
        Self::SpinUp,
        Self::Volatile,
        Self::Cluster,
        Self::Bandolier,
        Self::Firecracker,
        Self::SlideLoader,
        Self::JumpJets,
        Self::BatteringRam,
        Self::RunAndGun,
        Self::Haymaker,
        Self::Leech,
        Self::DigIn,
        Self::Discharge,
        Self::FieldKit,
        Self::Guardian,
        Self::Spotter,
        Self::WarCry,
    ];

    /// Its name, of a few words.
    pub fn name(self) -> &'static str {
        self.card().0
    }

    /// What it does, in one short sentence.
    pub fn description(self) -> &'static str {
        self.card().2
    }

    /// The part of play that it changes.
    pub fn family(self) -> UpgradeFamily {
        self.card().1
    }

    #[rustfmt::skip]
    fn card(self) -> (&'static str, UpgradeFamily, &'static str) {
        use UpgradeFamily::{Defence, Explosives, Guns, Movement, Team};
        match self {
            Self::Ricochet =>     ("Ricochet",      Guns,       "A bullet that hits a guard leaps to another nearby."),
            Self::DrillRounds =>  ("Drill Rounds",  Guns,       "Your bullets pass through guards and their shields."),
            Self::Deadeye =>      ("Deadeye",       Guns,       "Head shots cost no ammunition, and charge up your next shots."),
            Self::SpinUp =>       ("Spin-Up",       Guns,       "The longer you hold the trigger, the faster you fire."),
            Self::Volatile =>     ("Volatile",      Explosives, "Guards that you kill explode, and can set each other off."),
            Self::Cluster =>      ("Cluster",       Explosives, "Your grenades and rockets scatter bomblets that seek guards."),
            Self::Bandolier =>    ("Bandolier",     Explosives, "Your grenades burst beside a guard, and soon come back."),
            Self::Firecracker =>  ("Firecracker",   Explosives, "Every fifth shot that hits a guard explodes."),
            Self::SlideLoader =>  ("Slide Loader",  Movement,   "Sliding fills your magazine at once, with free bullets."),
            Self::JumpJets =>     ("Jump Jets",     Movement,   "Jump again in the air. The exhaust blasts the guards below."),
            Self::BatteringRam => ("Battering Ram", Movement,   "Slide into guards to bowl them over. Sliding halves harm."),
            Self::RunAndGun =>    ("Run and Gun",   Movement,   "While you fire, you move as fast as a sprint, in any direction."),
            Self::Haymaker =>     ("Haymaker",      Movement,   "Your strikes send out a shock wave that hurls guards away."),
            Self::Leech =>        ("Leech",         Defence,    "Striking a guard heals you, and so does a kill up close."),
            Self::DigIn =>        ("Dig In",        Defence,    "Crouching builds up armour."),
            Self::Discharge =>    ("Discharge",     Defence,    "Reloading shocks the guards round you. Emptier is stronger."),
            Self::FieldKit =>     ("Field Kit",     Team,       "Reloading heals you and allies nearby, and lifts the downed."),
            Self::Guardian =>     ("Guardian",      Team,       "Once a minute, you or an ally nearby survives a fatal hit."),
            Self::Spotter =>      ("Spotter",       Team,       "A guard that you ping takes more harm, and heals its killer."),
            Self::WarCry =>       ("War Cry",       Team,       "Three quick kills give you and allies nearby the overdrive."),
        }
    }
}

/// A set of upgrades.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Upgrades(u32);

impl Record for Upgrades {
    #[inline]
    fn store(&self, fields: &mut Fields) {
        self.0.store(fields);
    }

    fn load(fields: &mut impl Iterator<Item = i32>) -> Self {
        Self(Record::load(fields))
    }

    fn describe(&self, path: &str, fields: &mut Vec<Field>) {
        fields.push(Field::flag_set(path, Upgrade::ALL.map(|upgrade| format!("{upgrade:?}"))));
    }
}

impl Upgrades {
    /// Whether the set has that upgrade.
    pub fn has(self, upgrade: Upgrade) -> bool {
        self.0 >> upgrade as u32 & 1 == 1
    }

    /// The upgrades in the set, in the order of [`Upgrade::ALL`].
    pub fn iter(self) -> impl Iterator<Item = Upgrade> {
        Upgrade::ALL.into_iter().filter(move |&upgrade| self.has(upgrade))
    }

    /// Whether the set has no upgrade.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The set with that upgrade added.
    pub fn with(self, upgrade: Upgrade) -> Self {
        Self(self.0 | 1 << upgrade as u32)
    }

    /// A number that differs for each set.
    pub(crate) fn key(self) -> u32 {
        self.0
    }
}

impl FromIterator<Upgrade> for Upgrades {
    fn from_iter<T: IntoIterator<Item = Upgrade>>(upgrades: T) -> Self {
        upgrades.into_iter().fold(Self::default(), Self::with)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_upgrade_has_a_bit_and_a_name_of_its_own_and_a_description_that_fits_a_card() {
        for upgrade in Upgrade::ALL {
            assert!(Upgrades::default().with(upgrade).iter().eq([upgrade]));
            assert_eq!(Upgrade::ALL.iter().filter(|other| other.name() == upgrade.name()).count(), 1);
            assert!(upgrade.description().len() <= 70, "{upgrade:?}");
        }
    }
}
