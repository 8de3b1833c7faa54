//! The part of the tuning that is sent to clients.
//!
//! The code that clients share with the server reads only this type, so it cannot depend on a number that
//! does not travel. Damage, guards' behaviour and the pacing of waves stay on the server, and can change with
//! no new version of the protocol.

use serde::{Deserialize, Serialize};

use super::{GunTuning, PlayerTuning, Tuning, ranges, sections};
use crate::{GuardKind, Gun, Weapon};

/// The numbers that a client needs to predict its player, to aim, to draw bullets and to show the round's
/// goal.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClientTuning {
    pub(crate) player: PlayerTuning,
    /// In the order of [`Weapon::ALL`].
    weapons: [ClientWeapon; 3],
    /// In the order of [`GuardKind::ALL`].
    guards: [ClientGuard; 3],
    /// A bot needs these to know whether a pickup is of any use.
    pub(crate) pickups: PickupGains,
    pub(crate) goals: RoundGoals,
    pub(crate) reveal_guards: bool,
}

sections! {
    Ballistics {
        pellets: u8 = ranges::PELLETS,
        spread_deg: f32 = ranges::SPREAD_DEG,
        speed_mps: f32 = ranges::BULLET_MPS,
        range_m: f32 = ranges::DISTANCE_M,
    }
    ClientWeapon {
        cadence_ticks: u16 = ranges::CADENCE_TICKS,
        magazine: u8 = ranges::COUNT,
        reserve: u16,
        reload_ticks: u16 = ranges::RELOAD_TICKS,
        ballistics: Ballistics,
    }
    ClientGuard {
        scale: f32 = ranges::GUARD_SCALE,
        ballistics: Ballistics,
    }
    PickupGains {
        health: u8,
        ammo_share: f32 = ranges::SHARE,
    }
    RoundGoals {
        waves: u8 = ranges::COUNT,
        kill_limit: u16 = ranges::KILL_LIMIT,
        time_limit_ticks: u32 = ranges::TIME_LIMIT_TICKS,
    }
}

impl ClientTuning {
    /// Returns an error that names the first value that is out of range. A server may send any values.
    pub(crate) fn validate(&self) -> Result<(), String> {
        self.player.validate("shooter.player")?;
        for weapon in &self.weapons {
            weapon.validate("shooter.weapons")?;
            weapon.ballistics.validate("shooter.weapons")?;
        }
        for guard in &self.guards {
            guard.validate("shooter.guards")?;
            guard.ballistics.validate("shooter.guards")?;
        }
        self.pickups.validate("shooter.pickups")?;
        self.goals.validate("shooter.goals")
    }

    pub(crate) fn weapon(&self, weapon: Weapon) -> &ClientWeapon {
        &self.weapons[weapon as usize]
    }

    pub(crate) fn guard(&self, kind: GuardKind) -> &ClientGuard {
        &self.guards[kind as usize]
    }

    pub(crate) fn ballistics(&self, gun: Gun) -> &Ballistics {
        match gun {
            Gun::Weapon(weapon) => &self.weapon(weapon).ballistics,
            Gun::Guard(kind) => &self.guard(kind).ballistics,
        }
    }
}

impl From<&Tuning> for ClientTuning {
    fn from(tuning: &Tuning) -> Self {
        let weapons = Weapon::ALL.map(|weapon| tuning.weapon(weapon)).map(|weapon| ClientWeapon {
            cadence_ticks: weapon.gun.cadence_ticks,
            magazine: weapon.magazine,
            reserve: weapon.reserve,
            reload_ticks: weapon.reload_ticks,
            ballistics: weapon.gun.into(),
        });
        let guards = GuardKind::ALL
            .map(|kind| tuning.guard(kind))
            .map(|guard| ClientGuard { scale: guard.scale, ballistics: guard.gun.into() });
        Self {
            player: tuning.player,
            weapons,
            guards,
            pickups: PickupGains { health: tuning.pickups.health, ammo_share: tuning.pickups.ammo_share },
            goals: RoundGoals {
                waves: tuning.assault.waves,
                kill_limit: tuning.deathmatch.kill_limit,
                time_limit_ticks: tuning.deathmatch.time_limit_ticks,
            },
            reveal_guards: tuning.reveal_guards,
        }
    }
}

impl From<GunTuning> for Ballistics {
    fn from(GunTuning { pellets, spread_deg, speed_mps, range_m, .. }: GunTuning) -> Self {
        Self { pellets, spread_deg, speed_mps, range_m }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_numbers_that_only_the_server_uses_are_not_sent() {
        let mut tuning = Tuning::default();
        let sent = ClientTuning::from(&tuning);
        tuning.max_rewind_ms = 0;
        tuning.rifle.gun.damage = 1;
        tuning.senses.sight_m = 1.0;
        tuning.heavy.health = 1;
        tuning.hard.count_factor = 9.0;
        tuning.assault.break_ticks = 1;
        assert_eq!(ClientTuning::from(&tuning), sent);
    }

    #[test]
    fn a_client_refuses_a_value_out_of_range() {
        let mut sent = ClientTuning::from(&Tuning::default());
        assert_eq!(sent.validate(), Ok(()));
        sent.guards[2].ballistics.speed_mps = f32::NAN;
        assert_eq!(
            sent.validate().unwrap_err(),
            "shooter.guards.speed_mps is NaN, but must be from 5 to 2000"
        );
    }
}
