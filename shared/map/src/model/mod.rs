//! Reads a glTF file into a validated [`Model`], and writes that out again.
//!
//! The importer reads a host's files this way, and a client reads its download. So a renderer is never handed
//! a stranger's file, only one that [`Model::to_glb`] wrote: triangle lists of finite floats, valid images, a
//! shallow tree of nodes, and no URI.

mod accessor;
mod container;
mod material;
mod mesh_part;
mod placement;
mod read;
mod schema;
mod source;
mod textures;
mod write;

use glam::{Mat4, Quat, Vec3};

pub(crate) use self::container::{append_chunk, find_chunk};
use self::mesh_part::MeshPart;
pub use self::placement::{NodeRole, PlacedNode, name_starts_with};
pub use self::source::SidecarReader;
use self::textures::MaterialSet;
use crate::MapError;

/// The default scene of a glTF file, and all that the scene uses. Every index in it is in range.
#[derive(Default)]
pub struct Model {
    roots: Vec<usize>,
    nodes: Vec<Node>,
    /// Each mesh has at least one part.
    meshes: Vec<Vec<MeshPart>>,
    material_set: MaterialSet,
}

struct Node {
    name: String,
    mesh: Option<usize>,
    children: Vec<usize>,
    pose: NodePose,
}

/// The transform from a node's own space to its parent's.
#[derive(Clone, Copy)]
struct NodePose {
    scale: Vec3,
    rotation: Quat,
    translation: Vec3,
}

impl NodePose {
    fn to_matrix(self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

impl Model {
    /// Multiplies the size of everything, about the origin.
    pub fn scale(&mut self, factor: f32) {
        for &root in &self.roots {
            let pose = &mut self.nodes[root].pose;
            pose.scale *= factor;
            pose.translation *= factor;
        }
    }

    /// Makes the slow checks that reading leaves out: it places every vertex, and decodes every image.
    pub(crate) fn check_drawable(&self) -> Result<(), MapError> {
        if self.meshes.is_empty() {
            return Err(MapError::Unreadable("it has no meshes".into()));
        }
        for node in self.placed_nodes() {
            node.check_reach()?;
        }
        for image in &self.material_set.images {
            image.check_decodes()?;
        }
        Ok(())
    }
}
