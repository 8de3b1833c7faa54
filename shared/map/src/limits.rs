//! How much a map may hold. Together these limits bound the time and memory that loading one takes.

use glam::Vec3;
use sortie_core::FileId;

use crate::MapError;

/// The most of something that a map may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    /// What is counted, worded to follow a number.
    pub unit: &'static str,
    /// The largest count that is allowed.
    pub max: u64,
    /// What the map's author should do about too many.
    pub advice: &'static str,
}

const MARK_AS_VISUAL: &str = "give detailed meshes names that begin with \"visual\"";

impl Limit {
    /// The size of the glTF file, of all the files that it refers to, and of the model packed from them.
    pub const BYTES: Self = Self::new(64 << 20, "bytes", "use smaller textures or simpler meshes");
    /// The memory that decoding Draco and meshopt takes, summed over the file.
    pub const DECODED_BYTES: Self = Self::new(256 << 20, "bytes to decode its meshes", "simplify them");
    /// The size of the file that clients download. It has room for the largest model and its prepared data.
    pub const DOWNLOAD_BYTES: Self =
        Self::new(FileId::MAX_SIZE, "bytes with its collision and navmesh", "use smaller textures");
    /// A JSON object or list takes far more memory than its two bytes.
    pub const JSON_OBJECTS: Self = Self::new(1_000_000, "objects and lists in its JSON", "join some meshes");
    /// The nodes in the scene that is played.
    pub const NODES: Self = Self::new(20_000, "nodes", "join some meshes");
    /// Bevy's loader recurses through nested nodes.
    pub const DEPTH: Self = Self::new(32, "levels of nested nodes", "clear some parents");
    /// Each material of each use of a mesh is one thing to draw.
    pub const PARTS: Self = Self::new(20_000, "mesh parts", "join some meshes");
    /// Triangles that are drawn or collide, counted for each use of a mesh.
    pub const TRIANGLES: Self = Self::new(1_000_000, "triangles", "simplify its meshes");
    /// Triangles that collide, counted for each use of a mesh.
    pub const COLLIDING_TRIANGLES: Self = Self::new(500_000, "colliding triangles", MARK_AS_VISUAL);
    /// The area of the collision that faces up.
    pub const FLOOR_M2: Self = Self::new(300_000, "square metres of floor", "remove hidden faces");
    /// The area of all the collision, seen from above, layer by layer.
    pub const SURFACE_M2: Self = Self::new(1_000_000, "square metres of collision", "remove hidden faces");
    /// The length of the edges of all the colliding triangles, seen from above. A bake measures from each to
    /// the floor beside it.
    pub const EDGES_M: Self = Self::new(3_000_000, "metres of edges that collide", MARK_AS_VISUAL);
    /// The layers of collision over any one place.
    pub const LAYERS: Self = Self::new(512, "layers of collision", "remove hidden faces");
    /// The polygons of every floor, in play or not.
    pub const NAVMESH_POLYGONS: Self = Self::new(400_000, "navmesh polygons", MARK_AS_VISUAL);
    /// The corners of those polygons, and the ends of their portals and links.
    pub const NAVMESH_POINTS: Self = Self::new(5_000_000, "navmesh points", MARK_AS_VISUAL);
    /// The markers of each kind. Each comes from a node, so no import gives more.
    pub const MARKERS: Self = Self::new(Self::NODES.max, "markers of one kind", "delete some");
    /// An image counts once for each way that it is sampled, as Bevy decodes it that often.
    pub const TEXTURES: Self = Self::new(1024, "textures", "combine some");
    /// The width or height of a texture.
    pub const TEXTURE_SIDE: Self = Self::new(4096, "pixels along a side of a texture", "scale it down");
    /// This many pixels take 512 MiB once decoded.
    pub const PIXELS: Self = Self::new(128 << 20, "pixels in all its textures", "scale some down");

    const fn new(max: u64, unit: &'static str, advice: &'static str) -> Self {
        Self { unit, max, advice }
    }

    pub(crate) fn check(self, count: usize) -> Result<(), MapError> {
        if count as u64 > self.max { Err(MapError::Over(self)) } else { Ok(()) }
    }
}

/// A running count against a limit.
pub struct Budget {
    limit: Limit,
    spent: usize,
}

impl Budget {
    pub(crate) fn new(limit: Limit) -> Self {
        Self { limit, spent: 0 }
    }

    /// Adds to the count, and fails once that is over the limit. Call it before the work that it pays for.
    pub fn spend(&mut self, count: usize) -> Result<(), MapError> {
        self.spent = self.spent.saturating_add(count);
        self.limit.check(self.spent)
    }

    /// How much more can be spent.
    pub fn remaining(&self) -> usize {
        (self.limit.max as usize).saturating_sub(self.spent)
    }
}

/// Whether a point is within that distance of the origin along every axis. A point with a NaN is not.
pub(crate) fn is_within(point: Vec3, distance_m: f32) -> bool {
    point.abs().cmple(Vec3::splat(distance_m)).all()
}
