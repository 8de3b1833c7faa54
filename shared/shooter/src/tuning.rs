//! Every number that shapes play. A host can override any of them, and the server sends them to clients.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::{GuardKind, Gun, Weapon};

/// The whole table. Its keys are listed in `docs/config.md`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tuning {
    /// How far back a player's bullet may look for its target.
    pub(crate) max_rewind_ms: u16,
    /// Whether clients are told guards' states and paths, for the debug overlay.
    pub(crate) reveal_guards: bool,
    pub(crate) player: PlayerRow,
    pub(crate) rifle: WeaponRow,
    pub(crate) shotgun: WeaponRow,
    pub(crate) marksman: WeaponRow,
    pub(crate) pickups: PickupRow,
    pub(crate) senses: SenseRow,
    pub(crate) rifleman: GuardRow,
    pub(crate) rusher: GuardRow,
    pub(crate) heavy: GuardRow,
    pub(crate) easy: DifficultyRow,
    pub(crate) normal: DifficultyRow,
    pub(crate) hard: DifficultyRow,
    pub(crate) assault: AssaultRow,
    pub(crate) deathmatch: DeathmatchRow,
}

/// How hard the guards are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Difficulty {
    /// Fewer guards, slower to react, with weaker bullets.
    Easy,
    /// The guards' rows as they stand.
    #[default]
    Normal,
    /// More guards, tougher and quicker.
    Hard,
}

/// Declares rows of the table. A value's range, where its type allows too much, stands beside it.
macro_rules! rows {
    ($($row:ident { $($(#[$doc:meta])* $key:ident: $type:ty $(= $range:expr)?,)+ })+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(crate) struct $row {
            $($(#[$doc])* pub(crate) $key: $type,)+
        }

        impl $row {
            fn validate(&self, row: &str) -> Result<(), String> {
                $($(check(row, stringify!($key), self.$key, $range)?;)?)+
                Ok(())
            }
        }
    )+};
}

rows! {
    PlayerRow {
        health: u8 = 1..=255,
        run_mps: f32 = 0.5..=20.0,
        /// From rest to full speed, and back.
        spin_up_ticks: u8 = 1..=255,
        backward_factor: f32 = 0.0..=1.0,
        /// While the trigger is held, and until the weapon is ready after a shot or a switch.
        firing_factor: f32 = 0.0..=1.0,
        /// The share of acceleration left in the air.
        air_factor: f32 = 0.0..=1.0,
        jump_mps: f32 = 0.0..=20.0,
        gravity_mps2: f32 = 1.0..=100.0,
        switch_ticks: u8,
    }
    GunRow {
        cadence_ticks: u16 = 2..=600,
        pellets: u8 = 1..=16,
        /// The half-angle of the cone that pellets leave in.
        spread_deg: f32 = 0.0..=45.0,
        speed_mps: f32 = 5.0..=2000.0,
        range_m: f32 = 1.0..=400.0,
        /// For each pellet.
        damage: u8,
        head_factor: f32 = 0.0..=10.0,
    }
    WeaponRow {
        gun: GunRow,
        magazine: u8 = 1..=255,
        /// The most that is carried outside the magazine.
        reserve: u16,
        reload_ticks: u16 = 1..=600,
    }
    PickupRow {
        reach_m: f32 = 0.1..=10.0,
        health: u8,
        /// The share of each full reserve that ammunition gives.
        ammo_share: f32 = 0.0..=1.0,
        return_ticks: u16,
    }
    SenseRow {
        sight_m: f32 = 0.0..=400.0,
        alert_sight_m: f32 = 0.0..=400.0,
        /// The whole angle, as is `firing_cone_deg`.
        sight_cone_deg: f32 = 0.0..=360.0,
        firing_cone_deg: f32 = 1.0..=360.0,
        hearing_m: f32 = 0.0..=400.0,
        call_m: f32 = 0.0..=400.0,
        /// Without sight, before a chase becomes a search.
        lose_ticks: u16,
        /// Looking around, before a search is given up.
        search_ticks: u16,
    }
    GuardRow {
        health: u16 = 1..=10_000,
        /// Of the hit shapes.
        scale: f32 = 0.5..=1.5,
        walk_mps: f32 = 0.5..=10.0,
        run_mps: f32 = 0.5..=10.0,
        turn_degps: f32 = 30.0..=3600.0,
        /// It stops to attack inside this, and gives chase again beyond `release_m`.
        attack_m: f32 = 1.0..=400.0,
        release_m: f32 = 1.0..=400.0,
        reaction_ticks: u16,
        points: u8,
        gun: GunRow,
    }
    DifficultyRow {
        count_factor: f32 = 0.1..=10.0,
        health_factor: f32 = 0.1..=5.0,
        damage_factor: f32 = 0.0..=10.0,
        reaction_factor: f32 = 0.0..=10.0,
    }
    AssaultRow {
        waves: u8 = 1..=255,
        first_wave_guards: u8 = 1..=255,
        added_guards: u8,
        /// How much each player after the first adds to a wave.
        party_factor: f32 = 0.0..=4.0,
        /// Waves shrink in proportion, down to half, on a map whose spawns are on average nearer to each
        /// other than this. There guards cannot be picked off as they come.
        roomy_m: f32 = 1.0..=400.0,
        max_living_guards: u16 = 1..=512,
        break_ticks: u16,
        /// After this long without contact, all guards are called to where the party last was.
        rally_ticks: u16 = 1..=65_535,
        revive_m: f32 = 0.5..=20.0,
        revive_ticks: u16 = 1..=3600,
        revive_health: u8 = 1..=255,
        revive_points: u8,
        /// A downed player whom nobody has helped up returns after this, unless the wave ends first.
        respawn_ticks: u16,
    }
    DeathmatchRow {
        kill_limit: u16 = 1..=10_000,
        time_limit_ticks: u32 = 60..=5_184_000,
        respawn_ticks: u16,
        protection_ticks: u16,
    }
}

fn check<T: PartialOrd + ToString>(
    row: &str,
    key: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), String> {
    if range.contains(&value) {
        return Ok(());
    }
    let [value, low, high] = [&value, range.start(), range.end()].map(T::to_string);
    Err(format!("{row}.{key} is {value}, but must be from {low} to {high}"))
}

impl Tuning {
    /// Names the first value that is out of range.
    pub fn validate(&self) -> Result<(), String> {
        check("shooter", "max_rewind_ms", self.max_rewind_ms, 0..=1000)?;
        self.player.validate("shooter.player")?;
        for (name, row) in [("rifle", self.rifle), ("shotgun", self.shotgun), ("marksman", self.marksman)] {
            row.validate(&format!("shooter.{name}"))?;
            row.gun.validate(&format!("shooter.{name}.gun"))?;
        }
        for (name, row) in [("rifleman", self.rifleman), ("rusher", self.rusher), ("heavy", self.heavy)] {
            row.validate(&format!("shooter.{name}"))?;
            row.gun.validate(&format!("shooter.{name}.gun"))?;
            // Or it would stop and start by turns.
            check(&format!("shooter.{name}"), "release_m", row.release_m, row.attack_m..=400.0)?;
        }
        for (name, row) in [("easy", self.easy), ("normal", self.normal), ("hard", self.hard)] {
            row.validate(&format!("shooter.{name}"))?;
        }
        self.pickups.validate("shooter.pickups")?;
        self.senses.validate("shooter.senses")?;
        self.assault.validate("shooter.assault")?;
        self.deathmatch.validate("shooter.deathmatch")
    }

    pub(crate) fn weapon(&self, weapon: Weapon) -> &WeaponRow {
        [&self.rifle, &self.shotgun, &self.marksman][weapon as usize]
    }

    pub(crate) fn guard(&self, kind: GuardKind) -> &GuardRow {
        [&self.rifleman, &self.rusher, &self.heavy][kind as usize]
    }

    pub(crate) fn gun(&self, gun: Gun) -> &GunRow {
        match gun {
            Gun::Weapon(weapon) => &self.weapon(weapon).gun,
            Gun::Guard(kind) => &self.guard(kind).gun,
        }
    }

    pub(crate) fn difficulty(&self, difficulty: Difficulty) -> &DifficultyRow {
        [&self.easy, &self.normal, &self.hard][difficulty as usize]
    }
}

impl Default for Tuning {
    #[rustfmt::skip]
    fn default() -> Self {
        let gun = |cadence_ticks, pellets, spread_deg, speed_mps, range_m, damage, head_factor| GunRow {
            cadence_ticks, pellets, spread_deg, speed_mps, range_m, damage, head_factor,
        };
        let weapon = |magazine, reserve, reload_ticks, gun| WeaponRow { gun, magazine, reserve, reload_ticks };
        let guard = |health, scale, walk_mps, run_mps, turn_degps, attack_m, release_m, reaction_ticks, points, gun| GuardRow {
            health, scale, walk_mps, run_mps, turn_degps, attack_m, release_m, reaction_ticks, points, gun,
        };
        let difficulty = |count_factor, health_factor, damage_factor, reaction_factor| DifficultyRow {
            count_factor, health_factor, damage_factor, reaction_factor,
        };
        Self {
            max_rewind_ms: 400,
            reveal_guards: false,
            player: PlayerRow {
                health: 100, run_mps: 5.0, spin_up_ticks: 10, backward_factor: 0.75, firing_factor: 0.8,
                air_factor: 0.4, jump_mps: 6.3, gravity_mps2: 18.0, switch_ticks: 18,
            },
            //            magazine reserve reload  cadence pellets spread  speed  range damage head
            rifle:    weapon(   30,    180,    96, gun(  7,      1,   0.9, 240.0, 150.0,    14, 1.6)),
            shotgun:  weapon(    6,     30,   126, gun( 42,      9,   6.0, 120.0,  40.0,    15, 1.2)),
            marksman: weapon(    8,     24,   132, gun( 60,      1,   0.0, 600.0, 300.0,    60, 2.0)),
            pickups: PickupRow { reach_m: 1.2, health: 50, ammo_share: 0.5, return_ticks: 1200 },
            senses: SenseRow {
                sight_m: 20.0, alert_sight_m: 50.0, sight_cone_deg: 120.0, firing_cone_deg: 10.0,
                hearing_m: 30.0, call_m: 15.0, lose_ticks: 120, search_ticks: 240,
            },
            //             health scale walk  run   turn attack release react points  gun as above
            rifleman: guard(   56, 1.00, 2.0, 4.0, 360.0,  10.0,   12.0,   30,    10, gun(36, 1, 2.0, 22.0, 60.0, 25, 1.0)),
            rusher:   guard(   40, 0.95, 2.5, 6.0, 540.0,   4.0,    6.0,   24,    15, gun(54, 5, 7.0, 26.0, 12.0,  5, 1.0)),
            heavy:    guard(  200, 1.15, 1.5, 2.4, 150.0,  16.0,   19.0,   45,    30, gun(12, 1, 4.0, 15.0, 60.0,  8, 1.0)),
            //                count health damage react
            easy:   difficulty(0.75,  0.8,   0.4,  1.6),
            normal: difficulty(1.00,  1.0,   1.0,  1.0),
            hard:   difficulty(1.30,  1.2,   1.2,  0.7),
            assault: AssaultRow {
                waves: 5, first_wave_guards: 3, added_guards: 2, party_factor: 0.5, roomy_m: 45.0,
                max_living_guards: 48, break_ticks: 360, rally_ticks: 420,
                revive_m: 2.0, revive_ticks: 120, revive_health: 50, revive_points: 20, respawn_ticks: 1200,
            },
            deathmatch: DeathmatchRow {
                kill_limit: 20, time_limit_ticks: 18_000, respawn_ticks: 180, protection_ticks: 120,
            },
        }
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
