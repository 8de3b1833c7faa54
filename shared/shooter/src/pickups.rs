//! Health, ammunition, weapons, armour and the power-up, which lie on the map and respawn.

use glam::Vec3;
use sortie_core::Tick;
use sortie_map::Supply;

use crate::tuning::OverdriveTuning;
use crate::{Avatar, ClientTuning, Rules, Status, Tuning, Weapon};

#[derive(Clone, Debug)]
pub(crate) struct Pickups(Vec<Pickup>);

#[derive(Clone, Debug)]
struct Pickup {
    supply: Supply,
    position: Vec3,
    respawn_at: Tick,
}

impl Pickups {
    pub(crate) fn new(markers: &[(Supply, Vec3)], rules: Rules, tuning: &Tuning) -> Self {
        let pickup = |&(supply, position)| {
            let respawn_at = match supply {
                _ if !rules.offers(supply) => Tick(u32::MAX),
                Supply::Overdrive => next_overdrive(Tick(0), &tuning.overdrive),
                _ => Tick(0),
            };
            Pickup { supply, position, respawn_at }
        };
        Self(markers.iter().take(Status::MAX_PICKUPS).map(pickup).collect())
    }

    /// Gives a living avatar one pickup in reach that it has a use for, and returns its index.
    pub(crate) fn offer(
        &mut self,
        avatar: &mut Avatar,
        now: Tick,
        tuning: &Tuning,
        client_tuning: &ClientTuning,
    ) -> Option<u8> {
        let feet = avatar.position.get();
        let in_reach = |pickup: &Pickup| {
            now >= pickup.respawn_at && pickup.position.distance(feet) <= tuning.pickups.reach_m
        };
        let index = self
            .0
            .iter()
            .position(|pickup| in_reach(pickup) && apply(pickup.supply, avatar, now, client_tuning))?;
        let pickup = &mut self.0[index];
        pickup.respawn_at = match pickup.supply {
            Supply::Overdrive => next_overdrive(now, &tuning.overdrive),
            _ => now + tuning.pickups.return_ticks.into(),
        };
        Some(index as u8)
    }

    /// The place of an overdrive that is there to be taken.
    pub(crate) fn waiting_overdrive(&self, now: Tick) -> Option<Vec3> {
        let is_waiting = |pickup: &&Pickup| pickup.supply == Supply::Overdrive && now >= pickup.respawn_at;
        self.0.iter().find(is_waiting).map(|pickup| pickup.position)
    }

    /// Returns one bit for each pickup that is gone.
    pub(crate) fn taken(&self, now: Tick) -> u64 {
        self.0.iter().rev().fold(0, |bits, pickup| bits << 1 | u64::from(now < pickup.respawn_at))
    }

    /// Returns one bit for each pickup whose coming and going everyone is told of.
    pub(crate) fn announced(&self) -> u64 {
        self.0.iter().rev().fold(0, |bits, pickup| bits << 1 | u64::from(pickup.supply == Supply::Overdrive))
    }
}

/// The first tick after `now` at which the overdrive appears, if it is gone.
pub(crate) fn next_overdrive(now: Tick, tuning: &OverdriveTuning) -> Tick {
    let every = u32::from(tuning.every_ticks);
    now + (every - now.0.wrapping_add(every - every / 2) % every)
}

/// Gives a supply to the avatar. Returns false, and changes nothing, if the avatar has no use for it.
pub(crate) fn apply(supply: Supply, avatar: &mut Avatar, now: Tick, tuning: &ClientTuning) -> bool {
    match supply {
        Supply::Health => {
            let healed = avatar.health.saturating_add(tuning.pickups.health).min(tuning.player.health);
            std::mem::replace(&mut avatar.health, healed) != healed
        }
        Supply::Ammo => {
            avatar.arsenal.resupply(tuning.pickups.ammo_share, tuning) | avatar.hands.resupply(1, tuning)
        }
        Supply::Shotgun => avatar.arsenal.give(Weapon::Shotgun, tuning),
        Supply::Marksman => avatar.arsenal.give(Weapon::Marksman, tuning),
        Supply::Launcher => avatar.arsenal.give(Weapon::Launcher, tuning),
        Supply::Armour => {
            let armour = avatar.armour.saturating_add(tuning.pickups.armour).min(tuning.pickups.max_armour);
            std::mem::replace(&mut avatar.armour, armour) != armour
        }
        Supply::Overdrive => {
            avatar.overdrive_until = now + tuning.overdrive.lasts_ticks.into();
            true
        }
    }
}
