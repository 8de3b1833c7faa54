//! Square cells over the ground, seen from above. The pixels of a panel are one such grid.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};

/// Columns run along x and rows along z. A cell's index counts along each row in turn.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    /// The corner with the least x and z.
    pub(super) origin: Vec2,
    pub(super) cell_m: f32,
    pub(super) columns: usize,
    pub(super) rows: usize,
}

impl Grid {
    /// A grid that is at least that large.
    pub(super) fn covering(origin: Vec2, size_m: Vec2, cell_m: f32) -> Self {
        let [columns, rows] = (size_m / cell_m).ceil().max(Vec2::ONE).to_array().map(|count| count as usize);
        Self { origin, cell_m, columns, rows }
    }

    pub(super) fn cell_count(self) -> usize {
        self.columns * self.rows
    }

    pub(super) fn size(self) -> Vec2 {
        Vec2::new(self.columns as f32, self.rows as f32)
    }

    /// Where a point is, in cells from the origin.
    pub(super) fn project(self, point: Vec3) -> Vec2 {
        (point.xz() - self.origin) / self.cell_m
    }

    /// The point at that height over the middle of a cell.
    pub(super) fn centre(self, column: usize, row: usize, y: f32) -> Vec3 {
        let x = self.origin.x + (column as f32 + 0.5) * self.cell_m;
        let z = self.origin.y + (row as f32 + 0.5) * self.cell_m;
        Vec3::new(x, y, z)
    }

    /// The index of the cell that is nearest to a point.
    pub(super) fn index_at(self, point: Vec3) -> usize {
        let column = ((point.x - self.origin.x) / self.cell_m) as usize;
        let row = ((point.z - self.origin.y) / self.cell_m) as usize;
        row.min(self.rows - 1) * self.columns + column.min(self.columns - 1)
    }

    /// The cells that share a side with one.
    pub(super) fn neighbours(self, cell: usize) -> impl Iterator<Item = usize> {
        let column = cell % self.columns;
        let west = (column > 0).then(|| cell - 1);
        let east = (column + 1 < self.columns).then_some(cell + 1);
        let north = cell.checked_sub(self.columns);
        let south = Some(cell + self.columns).filter(|&south| south < self.cell_count());
        [west, east, north, south].into_iter().flatten()
    }

    /// Visits each cell whose middle is in a convex polygon, with the polygon's height there. Of two polygons
    /// that share an edge, only one gets a cell on that edge.
    pub(super) fn rasterise(self, corners: &[Vec3], mut visit: impl FnMut(usize, f32)) {
        // Each corner is its column, its height and its row.
        let in_cells = |&corner: &Vec3| self.project(corner).extend(corner.y).xzy();
        let corners: Vec<Vec3> = corners.iter().map(in_cells).collect();
        let top = corners.iter().map(|corner| corner.z).fold(f32::INFINITY, f32::min);
        let bottom = corners.iter().map(|corner| corner.z).fold(f32::NEG_INFINITY, f32::max);
        for row in cells_between(top, bottom, self.rows) {
            let z = row as f32 + 0.5;
            let mut left = Vec3::INFINITY;
            let mut right = Vec3::NEG_INFINITY;
            for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                // Ordering the ends makes both of an edge's polygons round its crossing alike.
                let (a, b) = if a.z < b.z { (a, b) } else { (b, a) };
                if a.z <= z && z < b.z {
                    let crossing = a.lerp(b, (z - a.z) / (b.z - a.z));
                    left = if crossing.x < left.x { crossing } else { left };
                    right = if crossing.x > right.x { crossing } else { right };
                }
            }
            for column in cells_between(left.x, right.x, self.columns) {
                let share = (column as f32 + 0.5 - left.x) / (right.x - left.x);
                visit(row * self.columns + column, left.y + share * (right.y - left.y));
            }
        }
    }
}

/// Those of `count` cells in a line whose middles are from `start` up to `end`.
fn cells_between(start: f32, end: f32, count: usize) -> Range<usize> {
    (start - 0.5).ceil() as usize..((end - 0.5).ceil() as usize).min(count)
}
