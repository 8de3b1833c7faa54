//! Notices that an objective cannot be done where it is.

use glam::Vec3;
use sortie_core::Tick;
use sortie_map::Moves;

use crate::world::World;

/// One player's path to the objective is searched for once in this many ticks.
const SEARCH_EVERY_TICKS: u32 = 45;
/// The objective is out of reach after a failed search for each player, and after no fewer than this. A player in
/// the air can seem for a moment to be somewhere that they will not land.
const MIN_FAILED_SEARCHES: usize = 4;
/// Coming this much nearer than ever before counts as progress.
const NEARER_M: f32 = 2.0;

/// Why an objective must move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trouble {
    /// The navmesh has no path to it from any player, as after a drop that has no way back.
    OutOfReach,
    /// Nobody has come nearer to it for a long time, whatever the navmesh says.
    Stalled,
}

pub(super) struct Watchdog {
    progress: u32,
    progressed_at: Tick,
    nearest_m: f32,
    failed_searches: usize,
}

impl Watchdog {
    pub(super) fn new(now: Tick) -> Self {
        Self { progress: 0, progressed_at: now, nearest_m: f32::INFINITY, failed_searches: 0 }
    }

    /// `players` are the feet of those who could go on with the objective, and `goals` the places where they could.
    /// Only the first goal's path is checked. `progress` is any number that changes as work is done.
    pub(super) fn step(
        &mut self,
        world: &World,
        players: &[Vec3],
        goals: &[Vec3],
        progress: u32,
    ) -> Option<Trouble> {
        let now = world.now;
        if progress != self.progress {
            *self = Self { progress, ..Self::new(now) };
        }
        if !now.0.is_multiple_of(SEARCH_EVERY_TICKS) || players.is_empty() {
            return None;
        }
        let distances = players.iter().flat_map(|feet| goals.iter().map(|goal| goal.distance(*feet)));
        let distance_m = distances.fold(f32::INFINITY, f32::min);
        if distance_m < self.nearest_m - NEARER_M {
            self.nearest_m = distance_m;
            self.progressed_at = now;
        }
        let navmesh = &world.map.navmesh;
        let feet = players[(now.0 / SEARCH_EVERY_TICKS) as usize % players.len()];
        if let Some((from, to)) = navmesh.locate(feet).zip(navmesh.locate(*goals.first()?)) {
            let has_path = navmesh.is_within_reach(Moves::BASIC, from, to, f32::INFINITY);
            self.failed_searches = if has_path { 0 } else { self.failed_searches + 1 };
        }
        let trouble = if self.failed_searches >= players.len().max(MIN_FAILED_SEARCHES) {
            Trouble::OutOfReach
        } else if now.since(self.progressed_at) >= world.setup.tuning.objectives.stall_ticks.into() {
            Trouble::Stalled
        } else {
            return None;
        };
        *self = Self { progress, ..Self::new(now) };
        Some(trouble)
    }
}
