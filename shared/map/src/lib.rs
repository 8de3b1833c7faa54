//! A glTF file as a place to fight in: collision, markers and a navmesh.
//!
//! Only this crate names rapier, Recast and landmass. It knows no game's rules, and touches no file,
//! clock or thread. A [`Map`] never changes, so rooms share it.

#[cfg(feature = "blockout")]
mod blockout;
mod builtin;
mod error;
mod file;
mod limits;
mod markers;
mod model;
mod navmesh;
mod occlusion;
mod scene;
mod solid;
mod walker;

#[cfg(feature = "blockout")]
pub use blockout::Blockout;
pub use builtin::Builtin;
pub use error::{MapError, Unreachable};
pub use file::{MapFile, pack};
pub use limits::Limit;
pub use markers::{Markers, Spawn, Supply};
pub use model::Beside;
pub use navmesh::Navmesh;
pub use occlusion::{Occluders, Zone};
pub use scene::Role;
pub use solid::Solid;
pub use walker::Walker;

use scene::Scene;

/// A loaded map. Units are metres, and y is up.
pub struct Map {
    /// What stops bodies, bullets and sight.
    pub solid: Solid,
    /// The same, for telling what is sure to be out of sight.
    pub occluders: Occluders,
    /// Where guards and bots can go.
    pub navmesh: Navmesh,
    /// Where things start.
    pub markers: Markers,
    /// What its author should hear of.
    pub warnings: Vec<Unreachable>,
}

impl Map {
    /// The most that a map's collision may measure along any axis, which bounds the navmesh's bake.
    const MAX_SIZE_M: f32 = 400.0;
    /// How far from the origin its collision may lie. Floats grow too coarse for movement further out.
    const MAX_OFFSET_M: f32 = 1000.0;
    /// How far from the origin anything may lie, such as a backdrop.
    pub const MAX_REACH_M: f32 = 20_000.0;

    /// Reads a self-contained glTF file, which may be any bytes, and bakes its navmesh.
    pub fn from_glb(bytes: &[u8]) -> Result<Self, MapError> {
        let model = file::read(bytes)?;
        let scene = Scene::of(&model)?;
        model.check_images()?;
        // The bake is when a server needs most memory, so the picture goes first.
        drop(model);
        Self::from_scene(scene)
    }

    fn from_scene(scene: Scene) -> Result<Self, MapError> {
        let solid = Solid::new(&scene.triangles)?;
        let (low, high) = solid.bounds();
        if (-low).max(high).max_element() > Self::MAX_OFFSET_M {
            return Err(MapError::TooFar("the map's collision".into(), Self::MAX_OFFSET_M));
        }
        let spawns: Vec<_> = scene.markers.iter().filter_map(markers::Marker::spawn).collect();
        let navmesh = Navmesh::bake(&scene.triangles, &spawns)?;
        let (markers, warnings) = Markers::settle(scene.markers, &navmesh, &solid);
        let markers = markers.completed(&navmesh, &solid);
        let occluders = Occluders::new(&scene.triangles, &markers.spawns);
        Ok(Self { markers, solid, occluders, navmesh, warnings })
    }
}
