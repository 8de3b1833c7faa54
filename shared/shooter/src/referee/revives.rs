//! Reviving: a downed player gets up once a team-mate has stood beside them for long enough.

use std::collections::BTreeMap;

use glam::Vec3;
use sortie_core::PlayerId;

use super::dead_players;
use crate::player::Player;
use crate::wire::percent;
use crate::world::World;
use crate::{Effect, Stance};

/// The revives that are under way, by the downed player.
#[derive(Default)]
pub(crate) struct Revives(BTreeMap<PlayerId, Revive>);

#[derive(Clone, Copy)]
struct Revive {
    helper: PlayerId,
    /// How long a team-mate has stood beside the downed player.
    ticks: u16,
}

impl Revives {
    /// Advances the revive of each downed player who has a helper. A revive that loses its helper starts again.
    pub(crate) fn step(&mut self, world: &mut World, effects: &mut Vec<Effect>) {
        let earlier = std::mem::take(&mut self.0);
        for id in dead_players(world) {
            let Some(helper) = find_helper(world, id) else { continue };
            let ticks = earlier.get(&id).map_or(0, |revive| revive.ticks) + 1;
            if ticks < world.setup.tuning.assault.revive_ticks {
                self.0.insert(id, Revive { helper, ticks });
            } else {
                world.revive(helper, id, effects);
            }
        }
        for player in world.players.values_mut() {
            player.revive_stance = Stance::empty();
        }
        for (&downed, revive) in &self.0 {
            for (id, stance) in [(downed, Stance::BEING_HEALED), (revive.helper, Stance::HEALING)] {
                world.players.entry(id).and_modify(|player| player.revive_stance = stance);
            }
        }
    }

    /// Whether someone is reviving that downed player.
    pub(crate) fn is_under_way(&self, id: PlayerId) -> bool {
        self.0.contains_key(&id)
    }

    /// The progress of a revive that the player is giving or receiving, or 0 if there is none.
    pub(crate) fn percent(&self, world: &World, id: PlayerId) -> u8 {
        let revive = self.0.iter().find(|&(&downed, revive)| downed == id || revive.helper == id);
        revive.map_or(0, |(_, revive)| percent(revive.ticks, world.setup.tuning.assault.revive_ticks))
    }
}

/// Finds a living player who is near enough to revive `downed`, with no wall between them.
fn find_helper(world: &World, downed: PlayerId) -> Option<PlayerId> {
    let waist = |player: &Player| player.feet() + Vec3::Y;
    let place = waist(&world.players[&downed]);
    let can_reach = |helper: Vec3| {
        helper.distance(place) <= world.setup.tuning.assault.revive_m
            && world.map.solid.is_clear(helper, place)
    };
    world.living_players().find(|(_, helper)| can_reach(waist(helper))).map(|(id, _)| id)
}
