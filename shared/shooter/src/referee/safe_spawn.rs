//! Where a player spawns among hostile players.

use glam::Vec3;
use sortie_core::{PlayerId, Team};
use sortie_map::Spawn;

use crate::Fighter;
use crate::world::World;

/// A player spawns at one of this many safest places, so that nobody can wait for them there.
const SPAWN_CHOICES: usize = 3;
/// A spawn is taken while a living player is this near to it.
const TAKEN_M: f32 = 2.0;

/// Spawns a player at one of the safest free places, with protection for that long. With a `side`, the place is
/// nearer to that team's base than to the other, if the map has such a spawn.
pub(super) fn spawn_safely(world: &mut World, id: PlayerId, side: Option<Team>, protection_ticks: u16) {
    let is_hostile = |other| world.hostility.are_hostile(Fighter::Player(id), Fighter::Player(other));
    let others = || world.living_players().filter(|&(other, _)| other != id);
    let enemies: Vec<Vec3> =
        others().filter(|&(other, _)| is_hostile(other)).map(|(_, it)| it.feet()).collect();
    let mut spawns = world.map.markers.spawns.clone();
    if let Some(team) = side {
        let bases = world.map.markers.bases;
        prefer(&mut spawns, |place| place.distance(bases[team]) < place.distance(bases[team.other()]));
    }
    let mut spawns = world.sample_of_spawns(&spawns);
    prefer(&mut spawns, |place| {
        world.living_players().all(|(_, other)| other.feet().distance(place) > TAKEN_M)
    });
    let spawn = world.safest_of(&spawns, &enemies, SPAWN_CHOICES, 0.0);
    world.spawn_player(id, spawn);
    let protected_until = world.now + protection_ticks.into();
    world.players.entry(id).and_modify(|player| player.protected_until = protected_until);
}

/// Keeps only the spawns whose places pass a test, unless none does.
fn prefer(spawns: &mut Vec<Spawn>, is_good: impl Fn(Vec3) -> bool) {
    if spawns.iter().any(|spawn| is_good(spawn.position)) {
        spawns.retain(|spawn| is_good(spawn.position));
    }
}
