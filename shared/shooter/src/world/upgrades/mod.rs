//! The upgrades and relics that act on the server.
//!
//! A hit, a kill or a move never hurts a guard through an upgrade at once. It queues an [`Action`] with its player,
//! and each tick ends by carrying out a counted number of those. So upgrades set each other off freely, and no
//! chain can stall a tick.
//!
//! | module | job |
//! | --- | --- |
//! | `picks` | Granting picks, the offer, and taking one |
//! | `triggers` | What a move, a hit, a kill or a blast sets off |
//! | `actions` | The queued attacks: shock waves, ricochets and bullets that pass through |
//! | `support` | Healing, and the upgrades that help the party |
//! | `relics` | The campaign's relics |

mod actions;
mod picks;
mod relics;
mod support;
#[cfg(test)]
mod tests;
mod triggers;

use std::collections::BTreeMap;

use actions::Action;
use glam::Vec3;
use sortie_core::{Coarse, PlayerId, Rng, Tick};

use super::World;
use crate::budget::MAX_QUEUED_UPGRADE_ACTIONS;
use crate::{Effect, Setup, Upgrade, Upgrades};

/// This key separates the offers' random numbers from the round's others.
const OFFER_KEY: u64 = 0x0ffe;

/// What a round keeps for its upgrades.
pub(super) struct RoundUpgrades {
    /// The picks that each player has been granted so far, whenever they joined.
    picks_granted: u8,
    offer_seed: u64,
    /// The guard that each player with Spotter has pinged, and when that wears off.
    spotted: BTreeMap<PlayerId, (u16, Tick)>,
    /// The player whose actions go first, which changes when the budget runs out.
    first_to_act: PlayerId,
}

impl RoundUpgrades {
    pub(super) fn new(setup: &Setup, seed: u64) -> Self {
        let chapter = setup.chapter.as_ref().filter(|_| setup.rules.is_cooperative());
        Self {
            picks_granted: chapter.map_or(0, |chapter| chapter.bought_picks),
            offer_seed: Rng::keyed(seed, OFFER_KEY).seed(),
            spotted: BTreeMap::new(),
            first_to_act: PlayerId(0),
        }
    }
}

/// What the server keeps for one player's upgrades. It leaves and comes back with the player.
#[derive(Clone, Debug, Default)]
pub(crate) struct PlayerUpgrades {
    /// The seat that the player first had, which their offers follow from.
    first_seat: PlayerId,
    /// The actions that are waiting, each with the tick from which it is due.
    queue: Vec<(Tick, Action)>,
    /// The ticks by which the player's attacks are rewound.
    lag_ticks: f32,
    /// When the player was last hurt.
    hurt_at: Tick,
    /// When the latest shot that hit a guard was fired, and the latest that hit a head. The pellets of one shot count
    /// once.
    hit_fired_at: Tick,
    head_hit_fired_at: Tick,
    /// When the strength that Deadeye gives after a head shot ends.
    deadeye_until: Tick,
    /// The shots that have hit since Firecracker's last blast.
    hits: u8,
    /// The guards that this slide has rammed.
    rammed: Vec<u16>,
    /// The quick kills so far for War Cry, and when the latest was.
    quick_kills: u8,
    killed_at: Tick,
    /// When Guardian can next save someone.
    guardian_ready_at: Tick,
}

impl PlayerUpgrades {
    pub(crate) fn new(first_seat: PlayerId) -> Self {
        Self { first_seat, ..Self::default() }
    }

    /// Forgets the actions that are waiting.
    pub(crate) fn cancel_actions(&mut self) {
        self.queue.clear();
    }
}

impl World {
    /// Ends a tick with the relics' work, and with the upgrades' actions that are due.
    pub(super) fn step_upgrades(&mut self, effects: &mut Vec<Effect>) {
        if self.setup.rules.is_cooperative() {
            self.heal_by_lantern();
            self.carry_out_actions(effects);
        }
    }

    /// A player's upgrades. A seat that is empty has none.
    pub(super) fn upgrades_of(&self, id: PlayerId) -> Upgrades {
        self.players.get(&id).map(|player| player.avatar.upgrades).unwrap_or_default()
    }

    /// Has a player carry out an action after that many ticks, unless too many of theirs are waiting.
    fn queue(&mut self, id: PlayerId, delay_ticks: u32, action: Action) {
        if let Some(player) = self.players.get_mut(&id)
            && player.upgrades.queue.len() < MAX_QUEUED_UPGRADE_ACTIONS
        {
            player.upgrades.queue.push((self.now + delay_ticks, action));
        }
    }
}

/// Shows that an upgrade has acted. The pellets of one shot, and the victims of one strike, share one effect.
fn report(id: PlayerId, upgrade: Upgrade, at: Vec3, effects: &mut Vec<Effect>) {
    const SAME_PLACE_M: f32 = 1.0;
    const RECENT_EFFECTS: usize = 8;
    let is_repeat = effects.iter().rev().take(RECENT_EFFECTS).any(|effect| {
        matches!(*effect, Effect::UpgradeActed(by, acted, place)
            if (by, acted) == (id, upgrade) && place.get().distance(at) < SAME_PLACE_M)
    });
    if !is_repeat {
        effects.push(Effect::UpgradeActed(id, upgrade, Coarse::new(at)));
    }
}
