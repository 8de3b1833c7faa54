//! The limits on one room's work in one tick.
//!
//! Each limit is a count and never a time, so a seed gives the same round on any machine. The guards' path
//! searches and the visibility rays spread bursts of work over several ticks, in any room. The other limits are
//! for crowded rooms and extreme tunings: 24 bots with the default tuning stay under all of them.

use sortie_core::EntityId;
use sortie_map::Markers;

use crate::player::SEATS;

/// The most guards in a round, counting the dead that have not faded yet.
pub(crate) const MAX_GUARDS: u16 = 1024;

/// The most grenades and rockets in flight. Beyond this the oldest are removed, so a new one always flies.
pub(crate) const MAX_PROJECTILES: usize = 512;
const _: () =
    assert!(SEATS + MAX_GUARDS as usize + MAX_PROJECTILES + 2 * Markers::MAX_BARRELS <= EntityId::SLOTS);

/// The most bullets in flight. Beyond this the oldest are removed, so a new shot always fires.
pub(crate) const MAX_BULLETS: usize = 8192;

/// The shots, bites and throws of all guards together in a tick. A guard that is left out attacks in a later tick.
pub(crate) const GUARD_SHOTS: u32 = 128;

/// The checks of a guard's line of sight to a player in a tick, at up to three rays each. The guard that uses
/// up the last check finishes its look, and the guards that are left out go first next time.
pub(crate) const GUARD_SIGHT_CHECKS: u32 = 8192;

/// The path searches of all guards together in a tick. Guards take turns, so that an alarm which sends many
/// of them somewhere new is spread over several ticks.
pub(crate) const GUARD_PATH_SEARCHES: u32 = 2;

/// The players whom the boss checks its line of sight to in one look, at up to two rays each, and the players
/// toward whom it lays out a lane when it wants to charge. The nearest come first.
pub(crate) const BOSS_SIGHT_CHECKS: usize = 16;
pub(crate) const BOSS_LANES: usize = 3;

/// The most places that the director chooses among. It ranks them all for each group of guards.
pub(crate) const MAX_SPOTS: usize = 4096;

/// The spots that one of the director's searches tries in a tick, at up to two short path searches each. It has at
/// most four under way: for guards, a swarm, the boss and a supply.
pub(crate) const PLACEMENT_TRIES: usize = 4;

/// The players whose cameras a spot is tested from, at ten rays each. Every other player costs one ray.
pub(crate) const DIRECTOR_CAMERAS: usize = 16;

/// The guards that are tested in a tick for whether they can be withdrawn unseen.
pub(crate) const STRAGGLER_CHECKS: u32 = 2;

/// The spots that are tried for an objective's site at each of four distances, at two path searches each. The first
/// usually passes.
pub(crate) const SITE_TRIES: usize = 4;

/// The rays with which one swarmer's new path is offered to the others. Those left out get a later path.
pub(crate) const GUARD_PATH_SHARING_RAYS: u32 = 128;

/// The guards that may weigh their tactics in a tick. They take turns, and fight by the plain rules meanwhile.
pub(crate) const GUARD_DECISIONS: u32 = 4;

/// The searches for cover, a flank, a retreat or a grenade's arc in a tick. Each takes at most two path searches
/// and about 300 rays.
pub(crate) const GUARD_PLACE_SEARCHES: u32 = 1;

/// The searches for a path or for cover of all of a room's fill-in bots in a tick. Each bot needs one as a
/// round begins, and up to about one a second after that. A bot that is left out keeps to its old path, and asks
/// again in the next tick.
pub(crate) const BOT_PATH_SEARCHES: u32 = 32;

/// The shock waves, ricochets and drilling bullets of all players' upgrades in a tick. Each looks through the guards
/// once. Those that are left out wait for the next tick.
pub(crate) const UPGRADE_ACTIONS: u32 = 32;

/// The most guards that one of those actions casts a ray to, and so can hurt. It takes the nearest.
pub(crate) const UPGRADE_TARGETS: usize = 12;

/// The most of one player's actions that can wait. Beyond this new ones are dropped, which ends a chain.
pub(crate) const MAX_QUEUED_UPGRADE_ACTIONS: usize = 64;

/// The rays that the visibility filter may cast in a tick, for all viewers together. The test that uses up
/// the last ray is finished, and a player who is left untested counts as visible.
pub(crate) const VISIBILITY_RAYS: u32 = 1500;
