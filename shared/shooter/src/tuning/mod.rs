//! Every number that shapes play. A host can override any of them, and clients are sent those that they need.

mod boss;
mod client;
mod defaults;
mod director;
mod ranges;
mod recorded;
mod sections;
mod tactics;

pub(crate) use boss::BossTuning;
pub(crate) use client::BlastForce;
pub use client::ClientTuning;
pub(crate) use director::{DirectorTuning, ObjectiveTuning};
use sections::check;
pub(crate) use sections::{
    ArmourTuning, AssaultTuning, BarrelTuning, BlastTuning, DeathmatchTuning, DifficultyTuning, FlagTuning,
    GrenadeTuning, GuardTuning, GunTuning, LauncherTuning, MeleeTuning, MovementTuning, OverdriveTuning,
    PickupTuning, PlayerTuning, SenseTuning, WeaponTuning,
};
use serde::{Deserialize, Serialize};
pub(crate) use tactics::{SpecialistTuning, TacticsTuning};

use crate::{Explosive, GuardKind, Gun, Rules, Weapon};

/// A team's limit of kills counts once for each so many of the fewest players that the map suits.
const PLAYERS_PER_KILL_LIMIT: u8 = 8;

/// All the numbers, as the server has them. Their keys are listed in `docs/config.md`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tuning {
    /// The most that lag compensation rewinds the targets of a player's bullet.
    pub(crate) max_rewind_ms: u16,
    /// Whether clients are told guards' states and paths, for the debug overlay.
    pub(crate) reveal_guards: bool,
    pub(crate) player: PlayerTuning,
    pub(crate) movement: MovementTuning,
    pub(crate) rifle: WeaponTuning,
    pub(crate) shotgun: WeaponTuning,
    pub(crate) marksman: WeaponTuning,
    pub(crate) launcher: LauncherTuning,
    pub(crate) grenade: GrenadeTuning,
    pub(crate) melee: MeleeTuning,
    pub(crate) barrel: BarrelTuning,
    pub(crate) armour: ArmourTuning,
    pub(crate) overdrive: OverdriveTuning,
    pub(crate) pickups: PickupTuning,
    pub(crate) senses: SenseTuning,
    pub(crate) tactics: TacticsTuning,
    pub(crate) specialists: SpecialistTuning,
    pub(crate) rifleman: GuardTuning,
    pub(crate) rusher: GuardTuning,
    pub(crate) heavy: GuardTuning,
    pub(crate) shield_bearer: GuardTuning,
    pub(crate) sniper: GuardTuning,
    pub(crate) medic: GuardTuning,
    pub(crate) swarmer: GuardTuning,
    pub(crate) warden: GuardTuning,
    pub(crate) boss: BossTuning,
    pub(crate) easy: DifficultyTuning,
    pub(crate) normal: DifficultyTuning,
    pub(crate) hard: DifficultyTuning,
    pub(crate) assault: AssaultTuning,
    pub(crate) director: DirectorTuning,
    pub(crate) objectives: ObjectiveTuning,
    pub(crate) deathmatch: DeathmatchTuning,
    pub(crate) team_deathmatch: DeathmatchTuning,
    pub(crate) ctf: FlagTuning,
}

/// How hard the guards are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Difficulty {
    /// Fewer guards, slower to react, with weaker bullets.
    Easy,
    /// Guards as their own sections describe them.
    #[default]
    Normal,
    /// More guards, tougher and quicker.
    Hard,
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
        for (name, guard) in GuardKind::ALL.map(|kind| (kind.key(), self.guard(kind))) {
            guard.validate(&format!("shooter.{name}"))?;
            guard.gun.validate(&format!("shooter.{name}.gun"))?;
            // With a shorter release distance, the guard would switch between attack and chase at every look.
            check(&format!("shooter.{name}"), "release_m", guard.release_m, guard.attack_m..=400.0)?;
        }
        for (name, difficulty) in [("easy", self.easy), ("normal", self.normal), ("hard", self.hard)] {
            difficulty.validate(&format!("shooter.{name}"))?;
        }
        self.movement.validate("shooter.movement")?;
        self.launcher.validate("shooter.launcher")?;
        self.launcher.blast.validate("shooter.launcher.blast")?;
        self.grenade.validate("shooter.grenade")?;
        self.grenade.blast.validate("shooter.grenade.blast")?;
        self.barrel.validate("shooter.barrel")?;
        check(
            "shooter.barrel",
            "return_ticks",
            self.barrel.return_ticks,
            self.barrel.fuse_ticks + 1..=u16::MAX,
        )
        .map_err(|error| {
            format!("{error}. Unless it is over fuse_ticks, two barrels set each other off for ever")
        })?;
        self.barrel.blast.validate("shooter.barrel.blast")?;
        self.melee.validate("shooter.melee")?;
        self.boss.validate("shooter.boss")?;
        self.armour.validate("shooter.armour")?;
        self.overdrive.validate("shooter.overdrive")?;
        self.pickups.validate("shooter.pickups")?;
        self.senses.validate("shooter.senses")?;
        self.tactics.validate("shooter.tactics")?;
        self.specialists.validate_together("shooter.specialists")?;
        self.assault.validate("shooter.assault")?;
        self.director.validate("shooter.director")?;
        self.objectives.validate("shooter.objectives")?;
        self.deathmatch.validate("shooter.deathmatch")?;
        self.team_deathmatch.validate("shooter.team_deathmatch")?;
        self.ctf.validate("shooter.ctf")
    }

    /// The kills or the captures that win a round with those rules. An assault has no such limit.
    pub fn score_limit(&self, rules: Rules) -> Option<u16> {
        self.clone().score_limit_mut(rules).copied()
    }

    /// The [score limit](Self::score_limit) on a map that suits no fewer players than that. A team's kills come
    /// faster the larger it is, so their limit grows with the map.
    pub fn score_limit_on(&self, rules: Rules, fewest_players: u8) -> Option<u16> {
        let factor = if rules == Rules::TeamDeathmatch { fewest_players / PLAYERS_PER_KILL_LIMIT } else { 1 };
        let limit = self.score_limit(rules)?.saturating_mul(factor.max(1).into());
        Some(limit.min(*ranges::SCORE_LIMIT.end()))
    }

    /// Changes the [score limit](Self::score_limit) of those rules, if they have one.
    pub fn set_score_limit(&mut self, rules: Rules, limit: u16) {
        if let Some(old) = self.score_limit_mut(rules) {
            *old = limit;
        }
    }

    fn score_limit_mut(&mut self, rules: Rules) -> Option<&mut u16> {
        match rules {
            Rules::Assault | Rules::Survival => None,
            Rules::Deathmatch => Some(&mut self.deathmatch.kill_limit),
            Rules::TeamDeathmatch => Some(&mut self.team_deathmatch.kill_limit),
            Rules::CaptureTheFlag => Some(&mut self.ctf.capture_limit),
        }
    }

    pub(crate) fn weapon(&self, weapon: Weapon) -> WeaponTuning {
        match weapon {
            Weapon::Rifle => self.rifle,
            Weapon::Shotgun => self.shotgun,
            Weapon::Marksman => self.marksman,
            Weapon::Launcher => {
                let LauncherTuning {
                    cadence_ticks,
                    magazine,
                    reserve,
                    reload_ticks,
                    speed_mps,
                    range_m,
                    damage,
                    ..
                } = self.launcher;
                let gun = GunTuning {
                    cadence_ticks,
                    pellets: 1,
                    spread_deg: 0.0,
                    speed_mps,
                    range_m,
                    damage,
                    head_factor: 1.0,
                };
                WeaponTuning { gun, magazine, reserve, reload_ticks }
            }
        }
    }

    pub(crate) fn blast(&self, explosive: Explosive) -> BlastTuning {
        match explosive {
            Explosive::Grenade => self.grenade.blast,
            Explosive::Rocket => self.launcher.blast,
            Explosive::Barrel => self.barrel.blast,
        }
    }

    pub(crate) fn guard(&self, kind: GuardKind) -> &GuardTuning {
        match kind {
            GuardKind::Rifleman => &self.rifleman,
            GuardKind::Rusher => &self.rusher,
            GuardKind::Heavy => &self.heavy,
            GuardKind::ShieldBearer => &self.shield_bearer,
            GuardKind::Sniper => &self.sniper,
            GuardKind::Medic => &self.medic,
            GuardKind::Swarmer => &self.swarmer,
            GuardKind::Warden => &self.warden,
        }
    }

    pub(crate) fn gun(&self, gun: Gun) -> GunTuning {
        match gun {
            Gun::Weapon(weapon) => self.weapon(weapon).gun,
            Gun::Guard(kind) => self.guard(kind).gun,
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

    #[test]
    fn a_barrel_may_not_be_back_in_time_for_the_blast_of_one_that_it_has_lit() {
        let mut tuning = Tuning::default();
        tuning.barrel.return_ticks = tuning.barrel.fuse_ticks;
        assert_eq!(
            tuning.validate().unwrap_err(),
            "shooter.barrel.return_ticks is 18, but must be from 19 to 65535. Unless it is over fuse_ticks, two \
             barrels set each other off for ever"
        );
        tuning.barrel.return_ticks += 1;
        assert_eq!(tuning.validate(), Ok(()));
    }
}
