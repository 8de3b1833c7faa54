//! Where a player spawns in a fight against the guards.

use glam::Vec3;
use sortie_core::{Angle, PlayerId, TICK_HZ, Tick};
use sortie_map::{Map, Moves, Spawn};

use crate::Look;
use crate::director::party::active_players;
use crate::director::spots::footing;
use crate::world::World;

/// The party stands in a circle of this radius round a spawn or a team-mate.
const PARTY_RADIUS_M: f32 = 1.5;
/// Successive seats stand this far apart on that circle, which spreads any number of them evenly.
const GOLDEN_ANGLE_RADIANS: f32 = 2.4;
/// A player who arrives in the middle of a fight is protected for this long, or until they attack.
const PROTECTION_TICKS: u32 = 2 * TICK_HZ;

/// Spawns a player at the base before play. Later it is beside a team-mate, as the party may have gone far.
pub(super) fn spawn_with_party(world: &mut World, id: PlayerId, base: Spawn) {
    let is_playing = world.now > Tick(0);
    let mates = if is_playing { active_players(world) } else { Vec::new() };
    let by_mate = mates.into_iter().find_map(|(mate, feet)| {
        let position = footing(&world.map, world.map.navmesh.nearest(feet)?)?.point;
        Some(Spawn { position, yaw: world.players[&mate].look.yaw })
    });
    let centre = by_mate.unwrap_or(base);
    let position = place_beside(&world.map, centre.position, id).unwrap_or(centre.position);
    world.spawn_player(id, Spawn { position, ..centre });
    if is_playing {
        let protected_until = world.now + PROTECTION_TICKS;
        world.players.entry(id).and_modify(|player| player.protected_until = protected_until);
    }
}

/// The seat's place on the circle round `centre`, unless that is beyond a wall or a drop.
fn place_beside(map: &Map, centre: Vec3, id: PlayerId) -> Option<Vec3> {
    let angle = Angle::from_radians(GOLDEN_ANGLE_RADIANS * f32::from(id.0));
    let place = footing(map, map.navmesh.nearest(centre + Look::level(angle).right() * PARTY_RADIUS_M)?)?;
    let centre = map.navmesh.locate(centre)?;
    map.navmesh.is_within_reach(Moves::BASIC, place, centre, 3.0 * PARTY_RADIUS_M).then_some(place.point)
}
