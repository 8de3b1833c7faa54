//! Health, ammunition and weapons that lie on the map and respawn.

use glam::Vec3;
use sortie_core::Tick;
use sortie_map::Supply;

use crate::tuning::PickupTuning;
use crate::{Avatar, ClientTuning, Status, Weapon};

#[derive(Clone, Debug)]
pub(crate) struct Pickups(Vec<Pickup>);

#[derive(Clone, Debug)]
struct Pickup {
    supply: Supply,
    position: Vec3,
    respawn_at: Tick,
}

impl Pickups {
    pub(crate) fn new(markers: &[(Supply, Vec3)]) -> Self {
        let pickup = |&(supply, position)| Pickup { supply, position, respawn_at: Tick(0) };
        Self(markers.iter().take(Status::MAX_PICKUPS).map(pickup).collect())
    }

    /// Gives a living avatar one pickup in reach that it has a use for, and returns its index.
    pub(crate) fn offer(
        &mut self,
        avatar: &mut Avatar,
        now: Tick,
        tuning: &PickupTuning,
        client_tuning: &ClientTuning,
    ) -> Option<u8> {
        let feet = avatar.position.get();
        let in_reach =
            |pickup: &Pickup| now >= pickup.respawn_at && pickup.position.distance(feet) <= tuning.reach_m;
        let index = self
            .0
            .iter()
            .position(|pickup| in_reach(pickup) && apply(pickup.supply, avatar, client_tuning))?;
        self.0[index].respawn_at = now + tuning.return_ticks.into();
        Some(index as u8)
    }

    /// Returns one bit for each pickup that is gone.
    pub(crate) fn taken(&self, now: Tick) -> u64 {
        self.0.iter().rev().fold(0, |bits, pickup| bits << 1 | u64::from(now < pickup.respawn_at))
    }
}

/// Gives a supply to the avatar. Returns false, and changes nothing, if the avatar has no use for it.
pub(crate) fn apply(supply: Supply, avatar: &mut Avatar, tuning: &ClientTuning) -> bool {
    match supply {
        Supply::Health => {
            let healed = avatar.health.saturating_add(tuning.pickups.health).min(tuning.player.health);
            std::mem::replace(&mut avatar.health, healed) != healed
        }
        Supply::Ammo => avatar.arsenal.resupply(tuning.pickups.ammo_share, tuning),
        Supply::Shotgun => avatar.arsenal.give(Weapon::Shotgun, tuning),
        Supply::Marksman => avatar.arsenal.give(Weapon::Marksman, tuning),
    }
}
