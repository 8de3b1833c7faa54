//! Small maps built in code, for tests.

use glam::{Affine3A, Vec3};
use sortie_map::{Map, PreparedMap};

use crate::ImportError;
use crate::scene::Scene;

/// The corners of each face of a box. Bits 0, 1 and 2 of a corner's number choose the high x, y and z.
const BOX_FACES: [[usize; 4]; 6] =
    [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

/// Builds a map from a floor, boxes and ramps.
#[derive(Default)]
pub struct Blockout(Vec<[Vec3; 3]>);

impl Blockout {
    /// A square floor at y = 0 round the origin.
    pub fn floor(size_m: f32) -> Self {
        let half = size_m / 2.0;
        Self::default().block([-half, -1.0, -half], [half, 0.0, half])
    }

    /// Adds the box between two corners.
    pub fn block(self, low: [f32; 3], high: [f32; 3]) -> Self {
        self.prism(low.into(), high.into(), high[1])
    }

    /// Adds the wedge between two corners that rises toward +x.
    pub fn ramp(self, low: [f32; 3], high: [f32; 3]) -> Self {
        self.prism(low.into(), high.into(), low[1])
    }

    /// Moves or turns all that has been added so far.
    pub fn transformed(mut self, transform: Affine3A) -> Self {
        for corner in self.0.as_flattened_mut() {
            *corner = transform.transform_point3(*corner);
        }
        self
    }

    /// The triangles, anticlockwise from outside.
    pub fn triangles(&self) -> &[[Vec3; 3]] {
        &self.0
    }

    /// Bakes the map into its prepared data.
    pub fn prepare(self) -> Result<PreparedMap, ImportError> {
        let (prepared, _report) = Scene::of_triangles(self.0).prepare(&|_| ())?;
        Ok(prepared)
    }

    /// Bakes the map and loads it.
    pub fn build(self) -> Result<Map, ImportError> {
        Ok(Map::new(self.prepare()?)?)
    }

    fn prism(mut self, low: Vec3, high: Vec3, top_at_low_x: f32) -> Self {
        let corner = |bits: usize| {
            let (x, top) = if bits & 1 == 0 { (low.x, top_at_low_x) } else { (high.x, high.y) };
            let y = if bits & 2 == 0 { low.y } else { top };
            let z = if bits & 4 == 0 { low.z } else { high.z };
            Vec3::new(x, y, z)
        };
        for face in BOX_FACES {
            let [a, b, c, d] = face.map(corner);
            self.0.extend([[a, b, c], [a, c, d]]);
        }
        self
    }
}
