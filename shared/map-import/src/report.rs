//! What an import tells its caller, while it runs and when it has finished.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Is told what share of a bake is done, from 0 to 1. Several threads call it, so a call may lag a later one.
pub type OnProgress<'a> = &'a (dyn Fn(f32) + Sync);

/// What a map's author may want to know about its import. Clients are sent none of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The text of each warning. None stops the map from playing.
    pub warnings: Vec<String>,
    /// The area of the floor that is in play, seen from above and without its dead ends.
    pub floor_m2: f32,
    /// How many of the file's own spawns are used. They come first in the map's list of spawns.
    pub placed_spawns: usize,
    /// The corners of each convex polygon of floor that is not in play, such as a roof.
    pub unreachable_floor: Vec<Vec<Vec3>>,
    /// Where the file put each marker that nobody can get to.
    pub unreachable_markers: Vec<Vec3>,
}
