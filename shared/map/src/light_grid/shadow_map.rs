//! Finds which cells of a lattice a distant light reaches.

use glam::{BVec3, Mat3A, UVec2, Vec2, Vec3, Vec3A, Vec3Swizzles};

use super::lattice::Lattice;
use super::scanline::{WorkBudget, covered_rows};

const PIXELS_PER_CELL: f32 = 2.0;
/// What finding the ends of a row costs, beside filling one pixel.
const ROW_WORK: usize = 10;

/// The map as a distant light sees it.
pub(super) struct ShadowMap {
    /// Turns a place in cells so that x and y are in pixels, and z grows toward the light.
    rotation: Mat3A,
    /// The turned place of the first pixel.
    corner: Vec3A,
    size: UVec2,
    /// The greatest z of any surface at each pixel.
    heights: Vec<f32>,
}

impl ShadowMap {
    /// The triangles are in cells, and `toward_light` is a unit vector. Returns `None` if the budget runs
    /// out.
    pub(super) fn draw(
        lattice: &Lattice,
        triangles: &[[Vec3; 3]],
        toward_light: Vec3,
        budget: &mut WorkBudget,
    ) -> Option<Self> {
        let mut map = Self::empty(lattice, toward_light);
        for corners in triangles {
            map.fill(corners.map(|corner| map.project(corner)), budget)?;
        }
        Some(map)
    }

    fn empty(lattice: &Lattice, toward_light: Vec3) -> Self {
        let (across, up) = toward_light.any_orthonormal_pair();
        let axes = [across * PIXELS_PER_CELL, up * PIXELS_PER_CELL, toward_light].map(Vec3A::from);
        let rotation = Mat3A::from_cols(axes[0], axes[1], axes[2]).transpose();
        let mut low = Vec2::MAX;
        let mut high = Vec2::MIN;
        for bits in 0..8 {
            let is_far = BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0);
            let corner = rotation * Vec3::select(is_far, lattice.size.as_vec3(), Vec3::ZERO);
            low = low.min(corner.xy());
            high = high.max(corner.xy());
        }
        let size = (high - low).as_uvec2() + 2;
        let heights = vec![f32::NEG_INFINITY; size.element_product() as usize];
        Self { rotation, corner: low.extend(0.0).into(), size, heights }
    }

    fn project(&self, place: Vec3) -> Vec3A {
        self.rotation * Vec3A::from(place) - self.corner
    }

    fn fill(&mut self, corners: [Vec3A; 3], budget: &mut WorkBudget) -> Option<()> {
        let [a, b, c] = corners;
        let normal = (b - a).cross(c - a);
        let slope = -normal.xy() / normal.z;
        // A triangle that is seen nearly edge on has a slope that rounding has made meaningless.
        let top = a.z.max(b.z).max(c.z);
        for (row, columns) in covered_rows(corners.map(Vec3A::xy), 0.0, self.size) {
            budget.spend(ROW_WORK + columns.len())?;
            let at_first_column = a.z + slope.dot(Vec2::new(0.0, row as f32) - a.xy());
            let heights = &mut self.heights[row * self.size.x as usize..];
            for column in columns {
                heights[column] = heights[column].max((at_first_column + slope.x * column as f32).min(top));
            }
        }
        Some(())
    }

    /// Adds `amount` to each cell of `light` that no surface shades.
    pub(super) fn add_light(&self, lattice: &Lattice, amount: u8, light: &mut [u8]) {
        for (start, row) in lattice.row_starts().zip(light.chunks_mut(lattice.size.x as usize)) {
            // The half makes a cast round to the nearest pixel.
            let mut place = self.project(start) + Vec3A::new(0.5, 0.5, 0.0);
            for cell in row {
                let pixel = place.y as u32 * self.size.x + place.x as u32;
                if place.z > self.heights[pixel as usize] {
                    *cell += amount;
                }
                place += self.rotation.x_axis;
            }
        }
    }
}
