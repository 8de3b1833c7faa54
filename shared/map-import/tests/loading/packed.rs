//! Looks inside a packed model, with the parser that Bevy uses.

use glam::{Mat4, Vec3};
use image::RgbaImage;
use serde_json::Value;
use sortie_core::Rng;
use sortie_map::Model;

use crate::sample::{Sample, download, pack};

pub(crate) struct Packed {
    pub(crate) bytes: Vec<u8>,
    pub(crate) json: Value,
    file: gltf::Gltf,
}

impl Packed {
    /// Packs a sample, and checks that a client accepts the result and that packing it again changes nothing.
    #[track_caller]
    pub(crate) fn of(sample: &Sample) -> Self {
        let bytes = pack(&sample.glb(), &[]).unwrap();
        let file = download(bytes.clone()).unwrap();
        assert!(file.render_glb == file.bytes, "packing twice changed it");
        Self::new(bytes)
    }

    pub(crate) fn new(bytes: Vec<u8>) -> Self {
        let json = serde_json::from_slice(&gltf::Glb::from_slice(&bytes).unwrap().json).unwrap();
        Self { file: gltf::Gltf::from_slice(&bytes).unwrap(), json, bytes }
    }

    fn view(&self, view: &gltf::buffer::View) -> &[u8] {
        &self.file.blob.as_ref().unwrap()[view.offset()..][..view.length()]
    }

    /// An attribute's value at each corner of each triangle of a mesh's first part.
    pub(crate) fn corners(&self, mesh: usize, attribute: &str) -> Vec<Vec<f32>> {
        let accessor = self.json["meshes"][mesh]["primitives"][0]["attributes"][attribute].as_u64().unwrap();
        let accessor = self.file.accessors().nth(accessor as usize).unwrap();
        let words = self.view(&accessor.view().unwrap()).as_chunks().0;
        let numbers: Vec<f32> = words.iter().copied().map(f32::from_le_bytes).collect();
        let vertices: Vec<_> = numbers.chunks(accessor.dimensions().multiplicity()).collect();
        let part = self.file.meshes().nth(mesh).unwrap().primitives().next().unwrap();
        let indices = part.reader(|_| self.file.blob.as_deref()).read_indices().unwrap();
        indices.into_u32().map(|index| vertices[index as usize].to_vec()).collect()
    }

    /// The name of each node that has a mesh, with that mesh's index and the node's place in the world.
    pub(crate) fn placed_meshes(&self) -> Vec<(&str, usize, Mat4)> {
        let mut placed = Vec::new();
        let roots = self.file.default_scene().unwrap().nodes();
        let mut queue: std::collections::VecDeque<_> = roots.map(|node| (node, Mat4::IDENTITY)).collect();
        while let Some((node, parent)) = queue.pop_front() {
            let transform = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
            placed.extend(node.mesh().map(|mesh| (node.name().unwrap(), mesh.index(), transform)));
            queue.extend(node.children().map(|child| (child, transform)));
        }
        placed
    }

    /// Every triangle's corners in world space, in the order in which its mesh lists them.
    pub(crate) fn world_corners(&self) -> Vec<Vec3> {
        let meshes: Vec<_> = self.file.meshes().map(|mesh| self.corners(mesh.index(), "POSITION")).collect();
        let mut corners = Vec::new();
        for (_, mesh, transform) in self.placed_meshes() {
            corners
                .extend(meshes[mesh].iter().map(|point| transform.transform_point3(Vec3::from_slice(point))));
        }
        corners
    }

    /// The type and pixels of the texture that the first material has at a JSON pointer.
    pub(crate) fn texture(&self, pointer: &str) -> (&str, RgbaImage) {
        let index = self.json["materials"][0].pointer(pointer).unwrap()["index"].as_u64().unwrap();
        let source = self.file.textures().nth(index as usize).unwrap().source().source();
        let gltf::image::Source::View { view, mime_type } = source else { panic!("an image has a URI") };
        (mime_type, image::load_from_memory(self.view(&view)).unwrap().into_rgba8())
    }
}

#[track_caller]
pub(crate) fn assert_near<Number: Copy + Into<f64>>(found: &[Number], expected: &[Number], tolerance: f64) {
    let [found, expected] = [found, expected].map(|list| Vec::from_iter(list.iter().map(|&it| it.into())));
    let is_near = found.iter().zip(&expected).all(|(a, b): (&f64, &f64)| (a - b).abs() <= tolerance);
    assert!(is_near && found.len() == expected.len(), "{found:?} is not {expected:?}");
}

/// The numbers of a JSON list.
pub(crate) fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
}

/// Why a host refuses a sample.
#[track_caller]
pub(crate) fn refusal(sample: &Sample) -> String {
    pack(&sample.glb(), &[]).map(drop).unwrap_err().to_string()
}

#[track_caller]
pub(crate) fn assert_contains(message: &str, words: &str) {
    assert!(message.contains(words), "{message:?} lacks {words:?}");
}

/// Damages a compressed stream in many ways, and has `wrap` put each result in a file. The file must be
/// refused with `name` in the message, or packed into one that a client reads. Both must happen.
#[track_caller]
pub(crate) fn assert_survives_damage(stream: &[u8], name: &str, wrap: impl Fn(&[u8]) -> Sample) {
    const TRIALS: usize = 500;
    let mut rng = Rng::new(stream.len() as u64);
    let mut refusals = 0;
    for _ in 0..TRIALS {
        let mut pick = |length: usize| rng.below(length as u32) as usize;
        let mut damaged = stream.to_vec();
        for _ in 0..=pick(3) {
            let at = pick(damaged.len());
            match pick(8) {
                0 => damaged.truncate(at + 1),
                1 => damaged.insert(at, pick(256) as u8),
                2 => damaged[at] = u8::MAX,
                _ => damaged[at] ^= 1 << pick(8),
            }
        }
        match pack(&wrap(&damaged).glb(), &[]) {
            Ok(packed) => drop(Model::read_self_contained(&packed).unwrap()),
            Err(error) => {
                assert_contains(&error.to_string(), name);
                refusals += 1;
            }
        }
    }
    assert!((1..TRIALS).contains(&refusals), "{refusals} were refused");
}
