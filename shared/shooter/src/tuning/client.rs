//! The part of the tuning that is sent to clients.
//!
//! The code that clients share with the server reads only this type, so it cannot depend on a number that
//! does not travel. Damage, guards' behaviour and the pacing of waves stay on the server, and can change with
//! no new version of the protocol.

use serde::{Deserialize, Serialize};
use sortie_core::TICK_S;

use super::sections::sections;
use super::{BlastTuning, GunTuning, MovementTuning, OverdriveTuning, PlayerTuning, Tuning, ranges};
use crate::player::{THROW_RECOVERY_TICKS, THROW_WIND_UP_TICKS};
use crate::{Explosive, GuardKind, Gun, Rules, Weapon};

/// The numbers that a client needs to predict its player, to aim, to draw bullets and to show the round's
/// goal.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClientTuning {
    pub(crate) player: PlayerTuning,
    pub(crate) movement: MovementTuning,
    /// In the order of [`Weapon::ALL`].
    weapons: [ClientWeapon; Weapon::ALL.len()],
    pub(crate) grenade: ClientGrenade,
    pub(crate) melee: ClientMelee,
    /// In the order of [`Explosive::ALL`].
    blasts: [BlastForce; Explosive::ALL.len()],
    pub(crate) overdrive: OverdriveTuning,
    /// In the order of [`GuardKind::ALL`].
    guards: [ClientGuard; GuardKind::ALL.len()],
    /// A bot needs these to know whether a pickup is of any use.
    pub(crate) pickups: PickupGains,
    pub(crate) waves: u8,
    /// For deathmatch, team deathmatch and capture the flag.
    goals: [RoundGoal; 3],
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
    ClientGrenade {
        carried: u8,
        fuse_ticks: u16 = ranges::FUSE_TICKS,
        throw_mps: f32 = ranges::THROW_MPS,
    }
    ClientMelee {
        cadence_ticks: u16 = ranges::STRIKE_TICKS,
        reach_m: f32 = ranges::STRIKE_M,
    }
    BlastForce {
        radius_m: f32 = ranges::BLAST_M,
        push_mps: f32 = ranges::PUSH_MPS,
    }
    ClientGuard {
        scale: f32 = ranges::GUARD_SCALE,
        ballistics: Ballistics,
    }
    PickupGains {
        health: u8,
        ammo_share: f32 = ranges::SHARE,
        armour: u8,
        max_armour: u8,
    }
    RoundGoal {
        score_limit: u16 = ranges::SCORE_LIMIT,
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
        for blast in &self.blasts {
            blast.validate("shooter.blasts")?;
        }
        for goal in &self.goals {
            goal.validate("shooter.goals")?;
        }
        self.movement.validate("shooter.movement")?;
        self.grenade.validate("shooter.grenade")?;
        self.melee.validate("shooter.melee")?;
        self.overdrive.validate("shooter.overdrive")?;
        self.pickups.validate("shooter.pickups")
    }

    /// Moves each value to the nearest that [is valid](Self::validate).
    pub(crate) fn bring_into_range(&mut self) {
        for weapon in &mut self.weapons {
            weapon.bring_into_range();
            weapon.ballistics.bring_into_range();
        }
        for guard in &mut self.guards {
            guard.bring_into_range();
            guard.ballistics.bring_into_range();
        }
        for blast in &mut self.blasts {
            blast.bring_into_range();
        }
        for goal in &mut self.goals {
            goal.bring_into_range();
        }
        self.player.bring_into_range();
        self.movement.bring_into_range();
        self.grenade.bring_into_range();
        self.melee.bring_into_range();
        self.overdrive.bring_into_range();
        self.pickups.bring_into_range();
    }

    /// The limits of a contest between players. An assault has none.
    pub(crate) fn goal(&self, rules: Rules) -> Option<RoundGoal> {
        let [deathmatch, team_deathmatch, ctf] = self.goals;
        match rules {
            Rules::Assault | Rules::Survival => None,
            Rules::Deathmatch => Some(deathmatch),
            Rules::TeamDeathmatch => Some(team_deathmatch),
            Rules::CaptureTheFlag => Some(ctf),
        }
    }

    /// How hard a player on the ground speeds up and slows down.
    pub(crate) fn acceleration_mps2(&self) -> f32 {
        self.player.run_mps / (f32::from(self.player.spin_up_ticks) * TICK_S)
    }

    /// The speed of a fresh slide.
    pub(crate) fn slide_mps(&self) -> f32 {
        self.player.run_mps * self.movement.slide_factor
    }

    pub(crate) fn blast(&self, explosive: Explosive) -> BlastForce {
        self.blasts[explosive as usize]
    }

    /// The shortest time between two of a living player's rockets, or between two of their grenades.
    pub(crate) fn min_launch_interval_ticks(&self, explosive: Explosive) -> u32 {
        match explosive {
            Explosive::Rocket => self.weapon(Weapon::Launcher).cadence_ticks.into(),
            Explosive::Grenade | Explosive::Barrel => THROW_RECOVERY_TICKS + THROW_WIND_UP_TICKS,
        }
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
        let blasts = Explosive::ALL
            .map(|explosive| tuning.blast(explosive))
            .map(|BlastTuning { radius_m, push_mps, .. }| BlastForce { radius_m, push_mps });
        let Tuning { grenade, melee, pickups, armour, deathmatch, team_deathmatch, ctf, .. } = tuning;
        let goals = [
            (deathmatch.kill_limit, deathmatch.time_limit_ticks),
            (team_deathmatch.kill_limit, team_deathmatch.time_limit_ticks),
            (ctf.capture_limit, ctf.time_limit_ticks),
        ];
        Self {
            player: tuning.player,
            movement: tuning.movement,
            weapons,
            grenade: ClientGrenade {
                carried: grenade.carried,
                fuse_ticks: grenade.fuse_ticks,
                throw_mps: grenade.throw_mps,
            },
            melee: ClientMelee { cadence_ticks: melee.cadence_ticks, reach_m: melee.reach_m },
            blasts,
            overdrive: tuning.overdrive,
            guards,
            pickups: PickupGains {
                health: pickups.health,
                ammo_share: pickups.ammo_share,
                armour: armour.points,
                max_armour: armour.max_points,
            },
            waves: tuning.assault.waves,
            goals: goals.map(|(score_limit, time_limit_ticks)| RoundGoal { score_limit, time_limit_ticks }),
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
