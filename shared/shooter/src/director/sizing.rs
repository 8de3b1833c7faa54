//! How large a wave, a swarm and the boss are, and how hard guards hit, for this party on this map.

use sortie_map::Markers;

use super::party::party_size;
use crate::Rules;
use crate::world::World;

/// However small the map is, its waves keep this share of their size.
const MIN_MAP_FACTOR: f32 = 0.5;
/// A swarm is at most this many times its size for one player.
const MAX_SWARM_FACTOR: f32 = 2.5;
/// In survival, guards do more damage with each wave after this many. By the limit, any hit downs a player.
const EVEN_WAVES: u32 = 5;
const MAX_LATE_FACTOR: f32 = 1000.0;

/// The chapters of the campaign before this round's.
pub(crate) fn earlier_chapters(world: &World) -> u32 {
    world.setup.chapter.as_ref().map_or(0, |chapter| chapter.number.saturating_sub(1).into())
}

/// The guards of one build-up and its peak, in the wave of that number.
pub(super) fn wave_size(world: &World, wave: u32) -> f32 {
    let tuning = &world.setup.tuning.assault;
    let solo_size = f32::from(tuning.first_wave_guards) + f32::from(tuning.added_guards) * (wave - 1) as f32;
    solo_size * crowd_factor(world)
}

/// A swarm grows more slowly than a wave, as a party shares one front against it.
pub(super) fn swarm_size(world: &World) -> u16 {
    let factor = crowd_factor(world).sqrt().min(MAX_SWARM_FACTOR);
    (f32::from(world.setup.tuning.director.swarm_guards) * factor).round() as u16
}

/// The factor on the health of the round's boss of that number, from 1. Each has half as much again as the first.
pub(crate) fn boss_health_factor(world: &World, boss: u32) -> f32 {
    let party_factor = 1.0 + world.setup.tuning.director.boss_party_factor * (party_size(world) - 1) as f32;
    party_factor * chapter_factor(world) * (boss + 1) as f32 / 2.0
}

/// The factor on the damage that guards do. It spares a small party, which has few hands to revive the downed. In
/// survival it grows without end, as numbers alone never beat a party that has every upgrade.
pub(super) fn damage_factor(world: &World, wave: u32) -> f32 {
    let tuning = &world.setup.tuning.director;
    let party_factor = 1.0 - (1.0 - tuning.lone_damage_factor) / (party_size(world) as f32).sqrt();
    let late_waves = if world.setup.rules == Rules::Survival { wave.saturating_sub(EVEN_WAVES) } else { 0 };
    party_factor * libm::powf(tuning.survival_damage_factor, late_waves as f32).min(MAX_LATE_FACTOR)
}

fn crowd_factor(world: &World) -> f32 {
    let tuning = &world.setup.tuning.assault;
    let party_factor = 1.0 + tuning.party_factor * (party_size(world) - 1) as f32;
    let map_factor = (map_size_m(&world.map.markers) / tuning.roomy_m).clamp(MIN_MAP_FACTOR, 1.0);
    let difficulty_factor = world.setup.tuning.difficulty(world.setup.difficulty).count_factor;
    party_factor * map_factor * difficulty_factor * chapter_factor(world)
}

fn chapter_factor(world: &World) -> f32 {
    1.0 + world.setup.tuning.director.chapter_factor * earlier_chapters(world) as f32
}

/// The mean distance between two spawns. Unlike a map's bounds, it takes no account of scenery. Of very many
/// spawns only a sample is measured, since this runs in a tick.
fn map_size_m(markers: &Markers) -> f32 {
    const MAX_MEASURED: usize = 64;
    let stride = markers.all_spawns().count().div_ceil(MAX_MEASURED);
    let sample = || markers.all_spawns().step_by(stride);
    let distances = sample().flat_map(|a| sample().map(|b| a.position.distance(b.position)));
    distances.sum::<f32>() / sample().count().pow(2) as f32
}
