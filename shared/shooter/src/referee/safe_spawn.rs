//! Where a player spawns among hostile players.

use glam::Vec3;
use sortie_core::{PlayerId, Team};
use sortie_map::{Solid, Spawn};

use crate::combat::HEAD_M;
use crate::player::Player;
use crate::shortlist::cheapest_first;
use crate::world::World;
use crate::{Fighter, Look};

/// A player spawns at one of this many safest places, so that nobody can wait for them there.
const SPAWN_CHOICES: usize = 3;
/// A place is one of those only if it is at most this many times as dangerous as the safest.
const DANGER_FACTOR: f32 = 1.15;
/// A spawn is taken while a living player is this near to it.
const TAKEN_M: f32 = 2.0;
/// An enemy who can see a spawn counts as this many who cannot.
const IN_SIGHT_WEIGHT: f32 = 10.0;
/// An enemy who faces a spawn counts this many times as much as one who faces across, and one who faces away that
/// much less. Players mostly run the way that they face.
const FACING_WEIGHT: f32 = 3.0;
/// Only this many of the enemies who most threaten a spawn are tested for their line of sight.
const SIGHT_TESTS: usize = 6;

/// Spawns a player at one of the safest free places, with protection for that long. With a `side`, the place is
/// nearer to that team's base than to the other, if the map has such a spawn.
pub(super) fn spawn_safely(world: &mut World, id: PlayerId, side: Option<Team>, protection_ticks: u16) {
    let mut spawns = world.map.markers.spawns.clone();
    if let Some(team) = side {
        let bases = world.map.markers.bases;
        prefer(&mut spawns, |place| place.distance(bases[team]) < place.distance(bases[team.other()]));
    }
    let mut spawns = world.sample_of_spawns(&spawns);
    prefer(&mut spawns, |place| {
        world.living_players().all(|(_, other)| other.feet().distance(place) > TAKEN_M)
    });
    let is_hostile = |other| world.hostility.are_hostile(Fighter::Player(id), Fighter::Player(other));
    let enemies = world.living_players().filter(|&(other, _)| is_hostile(other));
    let enemies: Vec<&Player> = enemies.map(|(_, enemy)| enemy).collect();
    let safest = safest(spawns, &enemies, &world.map.solid);
    let spawn = safest[world.rng.below(safest.len() as u32) as usize];
    world.spawn_player(id, spawn);
    let protected_until = world.now + protection_ticks.into();
    world.players.entry(id).and_modify(|player| player.protected_until = protected_until);
}

/// The spawns to pick among, of which there is at least one. With no enemies, they are all of them.
fn safest(spawns: Vec<Spawn>, enemies: &[&Player], solid: &Solid) -> Vec<Spawn> {
    if enemies.is_empty() {
        return spawns;
    }
    let mut ranked: Vec<_> =
        spawns.into_iter().map(|spawn| (danger(spawn.position, enemies, solid), spawn)).collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let count = ranked.partition_point(|&(danger, _)| danger <= DANGER_FACTOR * ranked[0].0);
    ranked[..count.clamp(1, SPAWN_CHOICES)].iter().map(|&(_, spawn)| spawn).collect()
}

/// The threats of all the enemies to a place, where those who can see it count for more.
fn danger(place: Vec3, enemies: &[&Player], solid: &Solid) -> f32 {
    let threats: Vec<(f32, Vec3)> =
        enemies.iter().map(|enemy| (threat(place, enemy), enemy.feet())).collect();
    let head = Vec3::Y * HEAD_M;
    let greatest = cheapest_first(threats.iter().map(|&(threat, feet)| (-threat, (threat, feet))));
    let watchers = greatest.take(SIGHT_TESTS).filter(|&(_, feet)| solid.is_clear(place + head, feet + head));
    let from_all: f32 = threats.iter().map(|&(threat, _)| threat).sum();
    let from_watchers: f32 = watchers.map(|(threat, _)| threat).sum();
    from_all + from_watchers * (IN_SIGHT_WEIGHT - 1.0)
}

/// An enemy's threat to a place falls with the cube of their distance, and as they turn away from it.
fn threat(place: Vec3, enemy: &Player) -> f32 {
    let way = place - enemy.feet();
    let distance_m = way.length();
    let facing = Look::level(enemy.look.yaw).forward().dot(way.normalize_or_zero());
    libm::powf(FACING_WEIGHT, facing) / (1.0 + distance_m * distance_m * distance_m)
}

/// Keeps only the spawns whose places pass a test, unless none does.
fn prefer(spawns: &mut Vec<Spawn>, is_good: impl Fn(Vec3) -> bool) {
    if spawns.iter().any(|spawn| is_good(spawn.position)) {
        spawns.retain(|spawn| is_good(spawn.position));
    }
}
