//! The steps from a model's triangles and empties to a prepared map.

use glam::Vec3;
use sortie_map::{CollisionMesh, MapError, Model, NodeRole, PreparedMap, Solid};

use crate::bake::bake_navmesh;
use crate::markers::{self, AuthoredMarker};
use crate::{ImportError, UnreachableMarker};

/// A map before its navmesh is baked.
#[derive(Default)]
pub(crate) struct Scene {
    /// The triangles that collide, in world space and anticlockwise from outside.
    pub(crate) triangles: Vec<[Vec3; 3]>,
    markers: Vec<AuthoredMarker>,
}

impl Scene {
    pub(crate) fn from_model(model: &Model) -> Result<Self, MapError> {
        let mut scene = Self::default();
        for node in model.placed_nodes() {
            if node.role != Some(NodeRole::Visual) {
                scene.triangles.extend(node.triangles()?);
            }
            scene.markers.extend(AuthoredMarker::from_node(&node)?);
        }
        Ok(scene)
    }

    pub(crate) fn prepare(self) -> Result<(PreparedMap, Vec<UnreachableMarker>), ImportError> {
        let collision = CollisionMesh::from_triangles(&self.triangles);
        // This checks the limits that bound Recast's time and memory, so it must come before the bake.
        let solid = Solid::new(&collision)?;
        let spawns: Vec<_> = self.markers.iter().filter_map(AuthoredMarker::spawn_position).collect();
        let (navmesh_data, navmesh) = bake_navmesh(&self.triangles, &spawns)?;
        let (mut markers, warnings) = markers::snap_to_floor(self.markers, &navmesh, &solid);
        markers::add_missing(&mut markers, &navmesh, &solid);
        Ok((PreparedMap { collision, navmesh: navmesh_data, markers }, warnings))
    }
}
