//! The distance from each cell of a lattice to the nearest surface.

use glam::{UVec2, Vec2, Vec3};
use rapier3d::parry::query::PointQuery;
use rapier3d::parry::shape::Triangle;

use super::lattice::Lattice;
use super::scanline::{WorkBudget, covered_rows, whole_numbers};

/// Cells this near to a triangle measure their distance to it, and the others learn of it from a neighbour.
const SEED_CELLS: f32 = 0.75;
/// What measuring the cells of one column costs, beside a pixel of a shadow map.
const COLUMN_WORK: usize = 50;
/// This many triangles are measured between two pauses.
const TRIANGLES_PER_STEP: u32 = 50_000;

/// The nearest point on any surface that a cell knows of.
#[derive(Clone, Copy)]
struct Nearest {
    /// The way from the cell's centre to the point.
    offset: Vec3,
    triangle: u32,
}

impl Nearest {
    const UNKNOWN: Self = Self { offset: Vec3::splat(1e6), triangle: u32::MAX };

    fn keep_nearer(&mut self, other: Self) {
        if other.offset.length_squared() < self.offset.length_squared() {
            *self = other;
        }
    }
}

/// The triangles and the distances are in cells. Returns `None` if the budget runs out.
pub(super) async fn to_nearest_surface(
    lattice: &Lattice,
    triangles: &[[Vec3; 3]],
    budget: &mut WorkBudget,
    pause: &impl AsyncFn(),
) -> Option<Vec<f32>> {
    let mut nearest = vec![Nearest::UNKNOWN; lattice.cell_count()];
    for (number, &corners) in (0..).zip(triangles) {
        if number % TRIANGLES_PER_STEP == 0 {
            pause().await;
        }
        seed(lattice, corners, number, &mut nearest, budget)?;
    }
    for (axis, step) in Vec3::AXES.into_iter().enumerate() {
        pause().await;
        for (is_backward, step) in [(false, step), (true, -step)] {
            lattice.for_each_pair(axis, is_backward, |from, to| {
                let passed_on = Nearest { offset: nearest[from].offset - step, ..nearest[from] };
                nearest[to].keep_nearer(passed_on);
            });
        }
    }
    pause().await;
    // A neighbour's point is on the right triangle, but a little to one side, so each cell measures again.
    let mut distances = Vec::with_capacity(nearest.len());
    for (mut centre, row) in lattice.row_starts().zip(nearest.chunks(lattice.size.x as usize)) {
        for known in row {
            let corners = triangles.get(known.triangle as usize);
            let offset = corners.map_or(known.offset, |&corners| offset_to(corners, centre));
            distances.push(offset.length_squared().sqrt());
            centre.x += 1.0;
        }
    }
    Some(distances)
}

/// Measures the cells round one triangle. It walks the columns along the axis that the triangle most nearly
/// faces, as the triangle crosses each of those within a few cells.
fn seed(
    lattice: &Lattice,
    corners: [Vec3; 3],
    triangle: u32,
    nearest: &mut [Nearest],
    budget: &mut WorkBudget,
) -> Option<()> {
    let [a, b, c] = corners;
    let Some(normal) = (b - a).cross(c - a).try_normalize() else { return Some(()) };
    let along = normal.abs().max_position();
    let across = (along + 1) % 3;
    let up = (along + 2) % 3;
    let strides = lattice.strides();
    let reach = SEED_CELLS / normal[along].abs();
    let flattened = corners.map(|corner| Vec2::new(corner[across], corner[up]));
    let size = UVec2::new(lattice.size[across], lattice.size[up]);
    for (row, columns) in covered_rows(flattened, SEED_CELLS, size) {
        budget.spend(COLUMN_WORK * columns.len().max(1))?;
        for column in columns {
            let mut centre = Vec3::ZERO;
            centre[across] = column as f32;
            centre[up] = row as f32;
            let crossing = normal.dot(a - centre) / normal[along];
            for layer in whole_numbers(crossing - reach, crossing + reach, lattice.size[along]) {
                centre[along] = layer as f32;
                let cell = column * strides[across] + row * strides[up] + layer * strides[along];
                nearest[cell].keep_nearer(Nearest { offset: offset_to(corners, centre), triangle });
            }
        }
    }
    Some(())
}

/// The way from a place to the nearest point of a triangle.
fn offset_to([a, b, c]: [Vec3; 3], place: Vec3) -> Vec3 {
    Triangle::new(a, b, c).project_local_point(place, true).point - place
}
