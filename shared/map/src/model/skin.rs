//! Finds where a skinned mesh stands at rest.
//!
//! glTF places such a mesh by its joints and ignores its node's transform, so exporters put anything there.
//! Those that quantise positions may even keep the mesh's size only in the skin.

use std::cell::OnceCell;

use glam::Mat4;

use super::accessor::AccessorReader;
use super::schema;
use super::source::Source;
use crate::Limit;

#[derive(Default)]
pub(super) struct SkinPlacer {
    /// The parent of each of the file's nodes. Only a file with a skin needs them.
    parents: OnceCell<Vec<Option<usize>>>,
}

impl SkinPlacer {
    /// The transform from a node's mesh to the world, if the node has a skin that can be understood. At rest,
    /// all of a skin's joints give the same transform, so this takes the first.
    pub(super) fn rest_transform(&self, source: &Source, node: &schema::Node) -> Option<Mat4> {
        let skin = source.document.skins.get()?.get(node.skin.0?)?;
        let inverse_bind_matrix = match skin.inverse_bind_matrices {
            Some(accessor) => {
                let matrices = AccessorReader::new(source, accessor).ok().filter(|array| array.count > 0)?;
                Mat4::from_cols_array(&Vec::from_iter(matrices.numbers(0)).try_into().ok()?)
            }
            None => Mat4::IDENTITY,
        };
        Some(self.world_transform(&source.document.nodes, *skin.joints.first()?)? * inverse_bind_matrix)
    }

    fn world_transform(&self, nodes: &[schema::Node], mut index: usize) -> Option<Mat4> {
        let parents = self.parents.get_or_init(|| parents_of(nodes));
        let mut transform = Mat4::IDENTITY;
        for _ in 0..Limit::DEPTH.max {
            transform = nodes.get(index)?.pose()?.to_matrix() * transform;
            let Some(parent) = parents[index] else { return Some(transform) };
            index = parent;
        }
        None
    }
}

fn parents_of(nodes: &[schema::Node]) -> Vec<Option<usize>> {
    let mut parents = vec![None; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        for &child in node.children.iter().filter(|&&child| child < nodes.len()) {
            parents[child] = Some(index);
        }
    }
    parents
}
