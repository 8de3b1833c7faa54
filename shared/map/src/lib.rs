//! Loads a prepared map, and answers queries about its collision, markers and navmesh.
//!
//! A host prepares a map once, with `sortie-map-import`. This crate only reads the result, which is a
//! [`PreparedMap`], and bakes no navmesh. It treats that data as untrusted, since a client gets it from a
//! server. It also works out the grid of light that a client shades a map by.
//!
//! The crate knows no game's rules, and touches no file, clock or thread. A [`Map`] never changes, so rooms
//! share it.

mod builtin;
mod collision;
mod error;
mod file;
mod jump_pad;
mod ledge;
mod light_grid;
mod limits;
mod markers;
mod model;
mod navmesh;
mod occlusion;
mod prepared;
mod rigid_bodies;
mod sky;
mod solid;
mod walker;

pub use builtin::Builtin;
pub use collision::CollisionMesh;
pub use error::MapError;
pub use file::MapFile;
pub use jump_pad::JumpPad;
pub use ledge::Ledge;
pub use light_grid::LightGrid;
pub use limits::{Budget, Limit};
pub use markers::{Markers, PlayerRange, Spawn, Supply};
pub use model::{
    ConvertedImage, DecodedAttribute, DecodedMesh, Decoders, DracoAttribute, EncodedImage, ImageConversion,
    MeshoptFilter, MeshoptLayout, MeshoptMode, SpecularGlossiness, SpecularGlossinessImages,
};
pub use model::{Model, NodeRole, PlacedNode, SidecarReader, name_starts_with};
pub use navmesh::{Crossing, Link, LinkKind, Moves, Navmesh, NavmeshData, PathStep, Place, Portal, Steering};
pub use occlusion::{Occluders, Zone};
pub use prepared::PreparedMap;
pub use rigid_bodies::{RigidBodies, RigidBodyId, RigidBodyKind, RigidShape};
pub use sky::{Sky, Weather};
pub use solid::{RayHit, Solid};
pub use walker::{Walker, touches_cylinder};

/// A loaded map. Units are metres, and y is up.
pub struct Map {
    /// The geometry that stops bodies, bullets and sight.
    pub solid: Solid,
    /// The same geometry as convex shapes, with which a server proves that a target is out of sight.
    pub occluders: Occluders,
    /// Where guards and bots can go.
    pub navmesh: Navmesh,
    /// The spawns, pickups and other places that the rules use.
    pub markers: Markers,
}

impl Map {
    /// The most that a map's collision may measure along any axis, which bounds the navmesh's bake.
    pub const MAX_SIZE_M: f32 = 400.0;
    /// How far from the origin the collision may lie. Floats grow too coarse for movement further out.
    pub const MAX_OFFSET_M: f32 = 1000.0;
    /// How far from the origin anything may lie, such as a backdrop.
    pub const MAX_REACH_M: f32 = 20_000.0;

    /// Validates prepared data, which may hold any values, and builds the structures that queries need.
    pub fn new(prepared: PreparedMap) -> Result<Self, MapError> {
        let PreparedMap { collision, navmesh, markers } = prepared;
        markers.validate()?;
        let solid = Solid::new(&collision)?;
        let navmesh = Navmesh::new(&navmesh)?;
        let occluders = Occluders::new(solid.clone(), &markers.spawns);
        Ok(Self { solid, occluders, navmesh, markers })
    }
}
