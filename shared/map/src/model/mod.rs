//! Reads a glTF file into a validated [`Model`], and writes that out again.
//!
//! The importer reads a host's files this way, and a client reads its download. So a renderer is never handed
//! a stranger's file, only one that [`Model::to_glb`] wrote: triangle lists of finite floats, valid images, a
//! shallow tree of nodes, lights that are in range, and no URI. Only a host has [`Decoders`] for what
//! exporters compress.

mod accessor;
mod container;
mod decoders;
mod encoded_image;
mod extensions;
mod images;
mod instances;
mod json;
mod light;
mod material;
mod mesh_part;
mod placement;
mod pose;
mod read;
mod schema;
mod skin;
mod source;
mod specular_glossiness;
mod specular_materials;
mod texture_list;
mod textures;
mod write;

pub(crate) use self::container::{append_chunk, find_chunk};
pub use self::decoders::{
    ConvertedImage, DecodedAttribute, DecodedMesh, Decoders, DracoAttribute, ImageConversion, MeshoptFilter,
    MeshoptLayout, MeshoptMode, SpecularGlossinessImages,
};
pub use self::encoded_image::EncodedImage;
use self::light::Light;
use self::mesh_part::MeshPart;
pub use self::placement::{NodeRole, PlacedNode, name_starts_with};
use self::pose::NodePose;
pub use self::source::SidecarReader;
pub use self::specular_glossiness::SpecularGlossiness;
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
    warnings: Vec<String>,
}

struct Node {
    name: String,
    mesh: Option<usize>,
    light: Option<Light>,
    children: Vec<usize>,
    pose: NodePose,
}

impl Model {
    /// Multiplies the size of everything, about the origin. Lights change with it, so the picture stays the
    /// same.
    pub fn scale(&mut self, factor: f32) {
        for &root in &self.roots {
            let pose = &mut self.nodes[root].pose;
            pose.scale *= factor;
            pose.translation *= factor;
        }
        for light in self.nodes.iter_mut().filter_map(|node| node.light.as_mut()) {
            light.scale(factor);
        }
    }

    /// What reading left out or changed, for the map's author. A packed model does not keep these.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The size of a mesh's vertices and indices once packed.
    fn mesh_bytes(&self, mesh: usize) -> usize {
        self.meshes[mesh].iter().map(MeshPart::packed_bytes).sum()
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
            image.decode()?;
        }
        Ok(())
    }
}
