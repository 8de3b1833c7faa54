//! What the campaign's relics do for the party.

use glam::Vec3;
use sortie_core::{PlayerId, TICK_HZ};

use super::actions::{Action, Shock};
use crate::Relic;
use crate::combat::CHEST_M;
use crate::world::World;

/// The lantern heals a player who has not been hurt for this long, by a point this often.
const LANTERN_CALM_TICKS: u32 = 4 * TICK_HZ;
const LANTERN_EVERY_TICKS: u32 = 12;

impl World {
    /// Heals the players who are out of fire, up to half of their health.
    pub(super) fn heal_by_lantern(&mut self) {
        if !self.now.0.is_multiple_of(LANTERN_EVERY_TICKS) || !self.has_relic(Relic::Lantern) {
            return;
        }
        let half = self.setup.tuning.player.health.div_ceil(2);
        for player in self.players.values_mut() {
            let is_calm = self.now.since(player.upgrades.hurt_at) >= LANTERN_CALM_TICKS;
            if is_calm && player.is_alive() && player.avatar.health < half {
                player.avatar.health += 1;
            }
        }
    }

    /// Tolls the bell for a player who has just gone down, which clears the way for a revive.
    pub(in crate::world) fn toll_bell(&mut self, id: PlayerId) {
        if let Some(player) = self.players.get(&id).filter(|_| self.has_relic(Relic::Bell)) {
            self.queue(id, 0, Action::shock(Shock::Bell, player.feet() + Vec3::Y * CHEST_M));
        }
    }

    fn has_relic(&self, relic: Relic) -> bool {
        self.setup.chapter.as_ref().is_some_and(|chapter| chapter.relics.contains(&relic))
    }
}
