//! Finds the points of a square grid that a triangle covers, row by row.

use std::ops::Range;

use glam::{UVec2, Vec2};

/// The work that a bake may still do, in units of one pixel of a shadow map.
pub(super) struct WorkBudget(usize);

impl Default for WorkBudget {
    /// This is about twice what a map of a million small triangles needs. Only thousands of triangles that
    /// each span the whole map use it up.
    fn default() -> Self {
        Self(1_000_000_000)
    }
}

impl WorkBudget {
    /// Returns `None` once the budget is used up.
    pub(super) fn spend(&mut self, work: usize) -> Option<()> {
        self.0 = self.0.checked_sub(work)?;
        Some(())
    }
}

/// The whole numbers from `low` to `high` that are also below `count`.
pub(super) fn whole_numbers(low: f32, high: f32, count: u32) -> Range<usize> {
    // Casts are used because `ceil` and `floor` are calls into a library on the oldest x86-64 processors.
    let below_low = low as u32;
    let first = below_low.saturating_add(u32::from((below_low as f32) < low));
    first as usize..((high + 1.0) as u32).min(count) as usize
}

/// Each row of a grid of `size` points, with its points that are within `margin` of the triangle along both
/// axes. With no margin, triangles that share an edge leave no gap along it.
pub(super) fn covered_rows(
    corners: [Vec2; 3],
    margin: f32,
    size: UVec2,
) -> impl Iterator<Item = (usize, Range<usize>)> {
    let [a, b, c] = corners;
    let rows = whole_numbers(a.y.min(b.y).min(c.y) - margin, a.y.max(b.y).max(c.y) + margin, size.y);
    rows.map(move |row| {
        let band_low = row as f32 - margin;
        let band_high = row as f32 + margin;
        let mut left = f32::INFINITY;
        let mut right = f32::NEG_INFINITY;
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let (bottom, top) = if from.y < to.y { (from, to) } else { (to, from) };
            // The ends of a level edge are also those of the other two.
            if bottom.y < top.y && bottom.y <= band_high && top.y >= band_low {
                let slope = (top.x - bottom.x) / (top.y - bottom.y);
                for y in [band_low.max(bottom.y), band_high.min(top.y)] {
                    let x = bottom.x + slope * (y - bottom.y);
                    left = left.min(x);
                    right = right.max(x);
                }
            }
        }
        (row, whole_numbers(left - margin, right + margin, size.x))
    })
}
