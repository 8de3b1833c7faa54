//! The players whom a fight against the guards is made for.

use glam::Vec3;
use sortie_core::PlayerId;

use crate::world::World;

/// The number of players that waves are sized for, which is at least one. Idle players do not count, so that
/// the others need not fight their share.
pub(crate) fn party_size(world: &World) -> u32 {
    world.players.values().filter(|player| !player.is_idle).count().max(1) as u32
}

/// The living players who are at their controls, with their feet. If every living player is idle, it is all of them.
pub(crate) fn active_players(world: &World) -> Vec<(PlayerId, Vec3)> {
    let is_anyone_active = world.living_players().any(|(_, player)| !player.is_idle);
    let active = world.living_players().filter(|(_, player)| !(is_anyone_active && player.is_idle));
    active.map(|(id, player)| (id, player.feet())).collect()
}

/// The feet of the living player who is nearest to a place.
pub(crate) fn nearest_player(world: &World, place: Vec3) -> Option<Vec3> {
    let feet = world.living_players().map(|(_, player)| player.feet());
    feet.min_by(|a, b| a.distance_squared(place).total_cmp(&b.distance_squared(place)))
}

/// The distance from a place to the nearest living player. It is infinite if there is none.
pub(crate) fn distance_to_party_m(world: &World, place: Vec3) -> f32 {
    nearest_player(world, place).map_or(f32::INFINITY, |feet| feet.distance(place))
}
