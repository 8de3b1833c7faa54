//! The cells of a light grid: their size, their order and their neighbours.

use glam::{UVec3, Vec3};

const MAX_CELLS: f32 = 1_500_000.0;
const MAX_CELLS_ALONG_AXIS: f32 = 256.0;
const MIN_CELL_M: f32 = 0.3;
/// A renderer reads the grid some way off each surface, so this many cells lie outside the box on every side.
const MARGIN_CELLS: f32 = 3.0;

pub(super) struct Lattice {
    pub(super) origin: Vec3,
    pub(super) cell_m: f32,
    pub(super) size: UVec3,
}

impl Lattice {
    /// The finest lattice within the limits that covers a box.
    pub(super) fn covering(low: Vec3, high: Vec3) -> Self {
        let extent_m = (high - low).max(Vec3::ZERO).min(Vec3::splat(f32::MAX));
        let size_for = |cell_m: f32| (extent_m / cell_m).ceil() + 2.0 * MARGIN_CELLS;
        let is_too_large =
            |size: Vec3| size.element_product() > MAX_CELLS || size.max_element() > MAX_CELLS_ALONG_AXIS;
        let mut cell_m = MIN_CELL_M;
        while is_too_large(size_for(cell_m)) {
            cell_m *= 1.03;
        }
        Self { origin: low - MARGIN_CELLS * cell_m, cell_m, size: size_for(cell_m).as_uvec3() }
    }

    /// Converts a point to the space in which the centres of the cells have whole coordinates.
    pub(super) fn to_cells(&self, point: Vec3) -> Vec3 {
        (point - self.origin) / self.cell_m - 0.5
    }

    pub(super) fn cell_count(&self) -> usize {
        self.size.element_product() as usize
    }

    /// How far apart in a list of all cells two neighbours along each axis are.
    pub(super) fn strides(&self) -> [usize; 3] {
        [1, self.size.x as usize, (self.size.x * self.size.y) as usize]
    }

    /// The centre of the first cell of each row along x, in the order of the cells.
    pub(super) fn row_starts(&self) -> impl Iterator<Item = Vec3> {
        let height = self.size.y;
        (0..height * self.size.z).map(move |row| UVec3::new(0, row % height, row / height).as_vec3())
    }

    /// Visits each cell and its next neighbour along an axis, in that order, so that a value can be carried
    /// from one side of the lattice to the other.
    pub(super) fn for_each_pair(&self, axis: usize, is_backward: bool, mut visit: impl FnMut(usize, usize)) {
        let stride = self.strides()[axis];
        let block_length = stride * self.size[axis] as usize;
        for block in (0..self.cell_count()).step_by(block_length) {
            let cells = block..block + block_length - stride;
            if is_backward {
                for cell in cells.rev() {
                    visit(cell + stride, cell);
                }
            } else {
                for cell in cells {
                    visit(cell, cell + stride);
                }
            }
        }
    }
}
