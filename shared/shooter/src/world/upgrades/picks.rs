//! Granting picks, the offer of three upgrades, and taking one.
//!
//! Neither a player's picks nor their offer is stored. Both follow from the round's grants and from the upgrades
//! that the player has, so joining late, leaving and coming back change neither.

use sortie_core::{PlayerId, Rng};

use crate::player::Player;
use crate::world::World;
use crate::{Upgrade, Upgrades};

const OFFER_SIZE: usize = 3;

impl World {
    /// Gives a pick to everyone who is in a co-operative round, or who joins it later. A player who has every
    /// upgrade gets full armour in its place.
    pub(crate) fn grant_pick(&mut self) {
        if !self.setup.rules.is_cooperative() {
            return;
        }
        self.upgrades.picks_granted = self.upgrades.picks_granted.saturating_add(1);
        for player in self.players.values_mut() {
            if player.avatar.upgrades.iter().count() == Upgrade::ALL.len() {
                player.avatar.armour = self.setup.tuning.armour.max_points;
            }
        }
    }

    /// The picks that a player has yet to take. There are never more than the upgrades that they lack.
    pub(crate) fn picks_of(&self, player: &Player) -> u8 {
        let granted = self.upgrades.picks_granted.min(Upgrade::ALL.len() as u8);
        granted.saturating_sub(player.avatar.upgrades.key().count_ones() as u8)
    }

    /// Three upgrades that a player with a pick lacks, or as many as there are. They are of different families as
    /// far as that can be.
    pub(crate) fn offer_to(&self, player: &Player) -> Upgrades {
        let mut offer = Upgrades::default();
        if self.picks_of(player) == 0 {
            return offer;
        }
        let owned = player.avatar.upgrades;
        let key = u64::from(player.upgrades.first_seat.0) << u32::BITS | u64::from(owned.key());
        let mut rng = Rng::keyed(self.upgrades.offer_seed, key);
        for _ in 0..OFFER_SIZE {
            let mut choices = Upgrade::ALL.to_vec();
            choices.retain(|&upgrade| !owned.has(upgrade) && !offer.has(upgrade));
            let is_new_family = |upgrade: &Upgrade| offer.iter().all(|it| it.family() != upgrade.family());
            if choices.iter().any(is_new_family) {
                choices.retain(is_new_family);
            }
            offer = rng.pick(&choices).map_or(offer, |&upgrade| offer.with(upgrade));
        }
        offer
    }

    /// Gives a player an upgrade, if it is on offer to them.
    pub(crate) fn pick(&mut self, id: PlayerId, upgrade: Upgrade) {
        let is_offered = self.players.get(&id).is_some_and(|player| self.offer_to(player).has(upgrade));
        if let Some(player) = self.players.get_mut(&id).filter(|_| is_offered) {
            player.avatar.upgrades = player.avatar.upgrades.with(upgrade);
        }
    }
}
