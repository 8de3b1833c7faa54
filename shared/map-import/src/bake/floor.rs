//! The cells of floor in one tile, and which are a step apart.

use std::ops::{Range, RangeInclusive};

use glam::IVec2;

use super::tiles::{STEP_LEVELS, TILE_CELLS};

/// A column has one cell for each of its storeys, from the lowest up.
pub(super) struct Floor {
    /// The tile's lowest corner in the grid.
    pub(super) first_cell: IVec2,
    /// The level of each cell, which is the ground's height rounded up.
    pub(super) levels: Vec<i32>,
    /// Where each column's cells start in `levels`, row by row, and then where the last column's end.
    starts: Vec<u32>,
}

impl Floor {
    /// `add_levels` is given each column in turn, and appends the levels of its cells.
    pub(super) fn new(first_cell: IVec2, mut add_levels: impl FnMut(IVec2, &mut Vec<i32>)) -> Self {
        let mut levels = Vec::new();
        let mut starts = vec![0];
        for column in Self::columns() {
            add_levels(column, &mut levels);
            starts.push(levels.len() as u32);
        }
        Self { first_cell, levels, starts }
    }

    /// Puts the floors of a tile's slices, which come from the lowest up, on top of each other.
    pub(super) fn stack(first_cell: IVec2, slices: &[Self]) -> Self {
        Self::new(first_cell, |column, levels| {
            let first = levels.len();
            for &level in slices.iter().flat_map(|slice| &slice.levels[slice.cells(column)]) {
                // Two slices can round one floor at their border differently, and so both have it.
                if levels[first..].last().is_none_or(|below| level - below > 2 * STEP_LEVELS) {
                    levels.push(level);
                }
            }
        })
    }

    /// Every column of a tile, row by row.
    pub(super) fn columns() -> impl Iterator<Item = IVec2> {
        (0..TILE_CELLS * TILE_CELLS).map(|index| IVec2::new(index % TILE_CELLS, index / TILE_CELLS))
    }

    /// The indices of the cells in a column of the tile.
    pub(super) fn cells(&self, column: IVec2) -> Range<usize> {
        let index = (column.y * TILE_CELLS + column.x) as usize;
        self.starts[index] as usize..self.starts[index + 1] as usize
    }

    /// The indices of a column's cells that lie between two levels.
    pub(super) fn cells_between(
        &self,
        column: IVec2,
        levels: RangeInclusive<i32>,
    ) -> impl Iterator<Item = usize> {
        let cells = self.cells(column);
        let first = cells.start + self.levels[cells.clone()].partition_point(|level| level < levels.start());
        (first..cells.end).take_while(move |&cell| self.levels[cell] <= *levels.end())
    }

    /// The cell in a column, which may be outside the tile, that a step from another cell leads to.
    pub(super) fn step_to(&self, column: IVec2, from_cell: usize) -> Option<usize> {
        let is_inside = column.min_element() >= 0 && column.max_element() < TILE_CELLS;
        let level = self.levels[from_cell];
        is_inside.then(|| self.cells_between(column, level - STEP_LEVELS..=level + STEP_LEVELS).next())?
    }

    /// Keeps the cells whose indices pass a test.
    pub(super) fn retain(&mut self, keeps: impl Fn(usize) -> bool) {
        *self = Self::new(self.first_cell, |column, levels| {
            levels.extend(self.cells(column).filter(|&cell| keeps(cell)).map(|cell| self.levels[cell]));
        });
    }
}
