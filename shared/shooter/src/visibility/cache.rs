//! Whether anyone in one cell of the map might see anyone in another. It is worked out on demand, and cached.

use std::hash::BuildHasher;

use glam::{I16Vec3, Vec3};
use rustc_hash::FxBuildHasher;
use sortie_map::Map;

use super::bounds::{self, CELL_M, HeadBounds, SNAPSHOT_TICKS};
use super::reach::Reach;
use crate::{ClientTuning, Shoulder};

/// The number of results that are cached, at 30 bytes each, whatever the size of the map.
const SLOTS: usize = 1 << 15;
/// The longest lead that is allowed for. A round trip of 400 ms stays under it.
const MAX_LEAD_TICKS: u8 = 39;

/// How far a viewer's predicted position may run ahead of the snapshots that they are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ViewLead(u8);

impl ViewLead {
    pub(super) const MAX: Self = Self(MAX_LEAD_TICKS);

    pub(super) fn new(view_lag_ticks: f32) -> Self {
        Self((view_lag_ticks.ceil() as u8).saturating_add(SNAPSHOT_TICKS).min(MAX_LEAD_TICKS))
    }

    pub(super) fn ticks(self) -> u8 {
        self.0
    }
}

/// The position of a body's feet, rounded to a grid, and how far it may move from there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Location {
    cell: I16Vec3,
    reach: Reach,
    /// The side that a viewer's camera is on. A swap needs no allowance of its own: the camera of a viewer who
    /// looks well away from a target already swings further to either side.
    shoulder: Shoulder,
}

impl Location {
    pub(super) fn new(feet: Vec3, reach: Reach, shoulder: Shoulder) -> Self {
        Self { cell: (feet / CELL_M).round().as_i16vec3(), reach, shoulder }
    }

    pub(super) fn at_rest(feet: Vec3) -> Self {
        Self::new(feet, Reach::default(), Shoulder::default())
    }

    fn head(self, tuning: &ClientTuning) -> HeadBounds {
        HeadBounds::new(self.cell.as_vec3() * CELL_M, self.reach.bounds(tuning), self.shoulder)
    }
}

#[derive(Clone, Copy)]
struct CacheEntry {
    /// The viewer's location and the target's.
    key: [Location; 2],
    may_see: bool,
}

pub(super) struct VisibilityCache {
    /// A direct-mapped table: a new entry replaces whatever was in its slot.
    slots: Vec<Option<CacheEntry>>,
    /// The bounds of the last viewer that needed them. One viewer's tests come together, so this is mostly
    /// reused.
    last_head: Option<(Location, HeadBounds)>,
    pub(super) rays_left: u32,
}

impl VisibilityCache {
    pub(super) fn new() -> Self {
        Self { slots: vec![None; SLOTS], last_head: None, rays_left: 0 }
    }

    /// Whether a viewer at one location might see a body at another. Returns `None` if the answer is not cached
    /// and this tick's rays are spent.
    pub(super) fn may_see(
        &mut self,
        viewer: Location,
        target: Location,
        map: &Map,
        tuning: &ClientTuning,
    ) -> Option<bool> {
        let key = [viewer, target];
        let slot = &mut self.slots[slot_of(key)];
        if slot.is_none_or(|entry| entry.key != key) {
            if self.rays_left == 0 {
                return None;
            }
            self.last_head.take_if(|(owner, _)| *owner != viewer);
            let &mut (_, head) =
                self.last_head.get_or_insert_with(|| (viewer, viewer.head(tuning).uphill(&map.solid)));
            let body = bounds::body(target.head(tuning), head.centre);
            let is_walled_off = map.occluders.wall_off(head.centre, head.camera_box(), body);
            let (is_hidden, rays) =
                if is_walled_off { (true, 0) } else { map.occluders.hide(head.window(body), body) };
            self.rays_left = self.rays_left.saturating_sub(1 + rays);
            *slot = Some(CacheEntry { key, may_see: !is_hidden });
        }
        slot.map(|entry| entry.may_see)
    }
}

fn slot_of(key: [Location; 2]) -> usize {
    FxBuildHasher.hash_one(key) as usize % SLOTS
}
