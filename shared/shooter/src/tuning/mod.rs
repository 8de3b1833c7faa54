//! Every number that shapes play. A host can override any of them, and clients are sent those that they need.

mod client;
mod defaults;
mod ranges;

use std::ops::RangeInclusive;

pub use client::ClientTuning;
use serde::{Deserialize, Serialize};

use crate::{GuardKind, Gun, Weapon};

/// All the numbers, as the server has them. Their keys are listed in `docs/config.md`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tuning {
    /// The most that lag compensation rewinds the targets of a player's bullet.
    pub(crate) max_rewind_ms: u16,
    /// Whether clients are told guards' states and paths, for the debug overlay.
    pub(crate) reveal_guards: bool,
    pub(crate) player: PlayerTuning,
    pub(crate) rifle: WeaponTuning,
    pub(crate) shotgun: WeaponTuning,
    pub(crate) marksman: WeaponTuning,
    pub(crate) pickups: PickupTuning,
    pub(crate) senses: SenseTuning,
    pub(crate) rifleman: GuardTuning,
    pub(crate) rusher: GuardTuning,
    pub(crate) heavy: GuardTuning,
    pub(crate) easy: DifficultyTuning,
    pub(crate) normal: DifficultyTuning,
    pub(crate) hard: DifficultyTuning,
    pub(crate) assault: AssaultTuning,
    pub(crate) deathmatch: DeathmatchTuning,
}

/// How hard the guards are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Difficulty {
    /// Fewer guards, slower to react, with weaker bullets.
    Easy,
    /// Guards exactly as their own sections describe them.
    #[default]
    Normal,
    /// More guards, tougher and quicker.
    Hard,
}

/// Declares sections of the tuning. A value whose type allows too much has its valid range after an `=`.
macro_rules! sections {
    ($($section:ident { $($(#[$doc:meta])* $key:ident: $type:ty $(= $range:expr)?,)+ })+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(crate) struct $section {
            $($(#[$doc])* pub(crate) $key: $type,)+
        }

        impl $section {
            fn validate(&self, section: &str) -> Result<(), String> {
                $($($crate::tuning::check(section, stringify!($key), self.$key, $range)?;)?)+
                Ok(())
            }
        }
    )+};
}
use sections;

sections! {
    PlayerTuning {
        health: u8 = ranges::COUNT,
        run_mps: f32 = 0.5..=20.0,
        /// The time from rest to full speed, and from full speed to rest.
        spin_up_ticks: u8 = ranges::COUNT,
        backward_factor: f32 = ranges::SHARE,
        /// This slows a player while the trigger is held, and until the weapon is ready after a shot or a
        /// switch.
        firing_factor: f32 = ranges::SHARE,
        /// The share of their acceleration that a player keeps in the air.
        air_factor: f32 = ranges::SHARE,
        jump_mps: f32 = 0.0..=20.0,
        gravity_mps2: f32 = 1.0..=100.0,
        /// The time that a change of weapon takes.
        switch_ticks: u8,
    }
    GunTuning {
        /// The time from one shot to the next.
        cadence_ticks: u16 = ranges::CADENCE_TICKS,
        pellets: u8 = ranges::PELLETS,
        /// The half-angle of the cone that pellets leave in.
        spread_deg: f32 = ranges::SPREAD_DEG,
        speed_mps: f32 = ranges::BULLET_MPS,
        range_m: f32 = ranges::DISTANCE_M,
        /// The damage of each pellet.
        damage: u8,
        head_factor: f32 = 0.0..=10.0,
    }
    WeaponTuning {
        gun: GunTuning,
        magazine: u8 = ranges::COUNT,
        /// The most rounds that a player carries outside the magazine.
        reserve: u16,
        reload_ticks: u16 = ranges::RELOAD_TICKS,
    }
    PickupTuning {
        reach_m: f32 = 0.1..=10.0,
        health: u8,
        /// The share of each full reserve that ammunition gives.
        ammo_share: f32 = ranges::SHARE,
        /// The time until a pickup that was taken respawns.
        return_ticks: u16,
    }
    SenseTuning {
        /// How far a guard on patrol sees.
        sight_m: f32 = 0.0..=400.0,
        /// How far a guard sees while it searches, chases or attacks.
        alert_sight_m: f32 = 0.0..=400.0,
        /// The whole angle of a guard's field of view.
        sight_cone_deg: f32 = 0.0..=360.0,
        /// The whole angle, round the way that a guard faces, within which it fires.
        firing_cone_deg: f32 = 1.0..=360.0,
        /// How far away a guard hears a shot.
        hearing_m: f32 = 0.0..=400.0,
        /// A guard that spots a player alerts the guards within this distance.
        call_m: f32 = 0.0..=400.0,
        /// The time without sight of the player after which a chase becomes a search.
        lose_ticks: u16,
        /// The time that a guard looks around for before it gives up a search.
        search_ticks: u16,
    }
    GuardTuning {
        health: u16 = 1..=10_000,
        /// The size of the hitbox, where a player's is 1.
        scale: f32 = ranges::GUARD_SCALE,
        walk_mps: f32 = 0.5..=10.0,
        run_mps: f32 = 0.5..=10.0,
        turn_degps: f32 = 30.0..=3600.0,
        /// The guard stops to attack a player who is nearer than this.
        attack_m: f32 = ranges::DISTANCE_M,
        /// An attacking guard gives chase again when the player is farther than this.
        release_m: f32 = ranges::DISTANCE_M,
        /// The time from seeing a player to the first shot.
        reaction_ticks: u16,
        /// The score for killing the guard.
        points: u8,
        gun: GunTuning,
    }
    DifficultyTuning {
        count_factor: f32 = 0.1..=10.0,
        health_factor: f32 = 0.1..=5.0,
        damage_factor: f32 = 0.0..=10.0,
        reaction_factor: f32 = 0.0..=10.0,
    }
    AssaultTuning {
        waves: u8 = ranges::COUNT,
        first_wave_guards: u8 = ranges::COUNT,
        /// Each wave has this many more guards than the last.
        added_guards: u8,
        /// The share that each player after the first adds to a wave.
        party_factor: f32 = 0.0..=4.0,
        /// On a map whose spawns are on average nearer to each other than this, waves shrink in proportion,
        /// down to half. On such a map guards cannot be picked off as they come.
        roomy_m: f32 = ranges::DISTANCE_M,
        max_living_guards: u16 = 1..=512,
        /// The pause between two waves.
        break_ticks: u16,
        /// After this long without contact, all guards are called to where the party last was.
        rally_ticks: u16 = 1..=65_535,
        revive_m: f32 = 0.5..=20.0,
        revive_ticks: u16 = 1..=3600,
        revive_health: u8 = ranges::COUNT,
        revive_points: u8,
        /// A downed player whom nobody has revived respawns after this, unless the wave ends first.
        respawn_ticks: u16,
    }
    DeathmatchTuning {
        kill_limit: u16 = ranges::KILL_LIMIT,
        time_limit_ticks: u32 = ranges::TIME_LIMIT_TICKS,
        respawn_ticks: u16,
        /// The length of spawn protection. Firing ends it early.
        protection_ticks: u16,
    }
}

fn check<T: PartialOrd + ToString>(
    section: &str,
    key: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), String> {
    if range.contains(&value) {
        return Ok(());
    }
    let [value, low, high] = [&value, range.start(), range.end()].map(T::to_string);
    Err(format!("{section}.{key} is {value}, but must be from {low} to {high}"))
}

impl Tuning {
    /// Returns an error that names the first value that is out of range.
    pub fn validate(&self) -> Result<(), String> {
        check("shooter", "max_rewind_ms", self.max_rewind_ms, 0..=1000)?;
        self.player.validate("shooter.player")?;
        for (name, weapon) in [("rifle", self.rifle), ("shotgun", self.shotgun), ("marksman", self.marksman)]
        {
            weapon.validate(&format!("shooter.{name}"))?;
            weapon.gun.validate(&format!("shooter.{name}.gun"))?;
        }
        for (name, guard) in [("rifleman", self.rifleman), ("rusher", self.rusher), ("heavy", self.heavy)] {
            guard.validate(&format!("shooter.{name}"))?;
            guard.gun.validate(&format!("shooter.{name}.gun"))?;
            // With a shorter release distance, the guard would switch between attack and chase at every look.
            check(&format!("shooter.{name}"), "release_m", guard.release_m, guard.attack_m..=400.0)?;
        }
        for (name, difficulty) in [("easy", self.easy), ("normal", self.normal), ("hard", self.hard)] {
            difficulty.validate(&format!("shooter.{name}"))?;
        }
        self.pickups.validate("shooter.pickups")?;
        self.senses.validate("shooter.senses")?;
        self.assault.validate("shooter.assault")?;
        self.deathmatch.validate("shooter.deathmatch")
    }

    pub(crate) fn weapon(&self, weapon: Weapon) -> &WeaponTuning {
        [&self.rifle, &self.shotgun, &self.marksman][weapon as usize]
    }

    pub(crate) fn guard(&self, kind: GuardKind) -> &GuardTuning {
        [&self.rifleman, &self.rusher, &self.heavy][kind as usize]
    }

    pub(crate) fn gun(&self, gun: Gun) -> &GunTuning {
        match gun {
            Gun::Weapon(weapon) => &self.weapon(weapon).gun,
            Gun::Guard(kind) => &self.guard(kind).gun,
        }
    }

    pub(crate) fn difficulty(&self, difficulty: Difficulty) -> &DifficultyTuning {
        [&self.easy, &self.normal, &self.hard][difficulty as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_out_of_range_is_named() {
        let mut tuning = Tuning::default();
        assert_eq!(tuning.validate(), Ok(()));
        tuning.heavy.attack_m = 25.0;
        assert_eq!(
            tuning.validate().unwrap_err(),
            "shooter.heavy.release_m is 19, but must be from 25 to 400"
        );
        tuning.heavy.gun.speed_mps = f32::NAN;
        assert_eq!(
            tuning.validate().unwrap_err(),
            "shooter.heavy.gun.speed_mps is NaN, but must be from 5 to 2000"
        );
    }
}
