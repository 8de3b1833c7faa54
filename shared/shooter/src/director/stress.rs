//! How hard pressed each player is, from 0 to 1, and the party's intensity that follows from that.

use std::collections::BTreeMap;

use sortie_core::{PlayerId, TICK_S, Tick};

use crate::GuardKind;
use crate::player::Player;
use crate::world::World;

/// Each player is measured once in this many ticks, and the players take turns.
const MEASURE_EVERY_TICKS: u32 = 15;
/// The stress of losing all of one's health.
const DAMAGE_STRESS: f32 = 0.8;
/// A guard counts as near within this distance, and for more the nearer it is.
const NEAR_M: f32 = 24.0;
/// Guards nearby draw stress up toward this level. It takes `CROWD` of them at arm's length to do so.
const CROWD_STRESS: f32 = 0.75;
const CROWD: f32 = 2.0;
const SWARMER_WEIGHT: f32 = 0.1;
const RISE_PER_S: f32 = 0.2;
const DECAY_PER_S: f32 = 0.12;
/// Stress does not decay for this long after a hit.
const SHAKEN_TICKS: u32 = 90;

#[derive(Default)]
pub(crate) struct StressMeter {
    players: BTreeMap<PlayerId, Stress>,
    intensity: f32,
}

#[derive(Default)]
struct Stress {
    level: f32,
    /// The player's health and armour together, when they were last measured.
    toughness: u16,
    hurt_at: Tick,
}

impl StressMeter {
    pub(crate) fn step(&mut self, world: &World) {
        let turn = world.now.0 % MEASURE_EVERY_TICKS;
        for (&id, player) in &world.players {
            if u32::from(id.0) % MEASURE_EVERY_TICKS == turn {
                self.players.entry(id).or_default().measure(player, world);
            }
        }
        if turn == 0 {
            self.players.retain(|id, _| world.players.get(id).is_some_and(|player| !player.is_idle));
            let levels = || self.players.values().map(|stress| stress.level);
            let mean = levels().sum::<f32>() / self.players.len().max(1) as f32;
            self.intensity = (2.0 * mean + levels().fold(0.0, f32::max)) / 3.0;
        }
    }

    pub(crate) fn of(&self, id: PlayerId) -> f32 {
        self.players.get(&id).map_or(0.0, |stress| stress.level)
    }

    /// The mean stress of the players who are not idle, moved a third of the way to the worst. The worst alone
    /// would always be high in a large party.
    pub(crate) fn intensity(&self) -> f32 {
        self.intensity
    }
}

impl Stress {
    fn measure(&mut self, player: &Player, world: &World) {
        let toughness = u16::from(player.avatar.health) + u16::from(player.avatar.armour);
        let damage = std::mem::replace(&mut self.toughness, toughness).saturating_sub(toughness);
        if !player.is_alive() {
            self.level = 1.0;
            return;
        }
        if damage > 0 {
            self.level += DAMAGE_STRESS * f32::from(damage) / f32::from(world.setup.tuning.player.health);
            self.hurt_at = world.now;
        }
        let seconds = MEASURE_EVERY_TICKS as f32 * TICK_S;
        let floor = CROWD_STRESS * (crowding(player, world) / CROWD).min(1.0);
        if self.level < floor {
            self.level = floor.min(self.level + RISE_PER_S * seconds);
        } else if world.now.since(self.hurt_at) >= SHAKEN_TICKS {
            self.level = floor.max(self.level - DECAY_PER_S * seconds);
        }
        self.level = self.level.min(1.0);
    }
}

/// The guards near a player, each weighted by how near it is.
fn crowding(player: &Player, world: &World) -> f32 {
    let feet = player.feet();
    let weights = world.squad.living().map(|(_, guard)| {
        let nearness = (1.0 - guard.feet.distance(feet) / NEAR_M).max(0.0);
        if guard.kind == GuardKind::Swarmer { SWARMER_WEIGHT * nearness } else { nearness }
    });
    weights.sum()
}
