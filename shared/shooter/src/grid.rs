//! A spatial hash, for finding the things near a place without testing them all.

use glam::{IVec2, Vec3, Vec3Swizzles};

const CELL_M: f32 = 3.0;
/// The number of cells along each side. The grid wraps round beyond them, so that its size is the same on any
/// map.
const SIDE: i32 = 32;
const NONE: u16 = u16::MAX;

/// Things by their horizontal position, in a linked list for each cell. It is filled afresh in each tick.
#[derive(Clone, Debug)]
pub(crate) struct Grid<T> {
    /// For each cell, the index of the last thing put in it.
    last: Vec<u16>,
    /// Each thing, with the index of the one before it in its cell.
    things: Vec<(T, u16)>,
}

impl<T> Default for Grid<T> {
    fn default() -> Self {
        Self { last: Vec::new(), things: Vec::new() }
    }
}

impl<T: Copy> Grid<T> {
    pub(crate) fn refill(&mut self, things: impl Iterator<Item = (Vec3, T)>) {
        self.last.clear();
        self.last.resize((SIDE * SIDE) as usize, NONE);
        self.things.clear();
        for (place, thing) in things {
            let before = std::mem::replace(&mut self.last[slot(cell(place))], self.things.len() as u16);
            self.things.push((thing, before));
        }
    }

    /// Visits each thing that is within `reach_m` of the box between two corners, exactly once. It may also
    /// visit things that are farther away.
    pub(crate) fn visit(&self, [from, to]: [Vec3; 2], reach_m: f32, mut visit: impl FnMut(T)) {
        if self.things.is_empty() {
            return;
        }
        let low = cell(from.min(to) - reach_m);
        let high = cell(from.max(to) + reach_m).min(low.saturating_add(IVec2::splat(SIDE - 1)));
        for y in low.y..=high.y {
            for x in low.x..=high.x {
                let mut next = self.last[slot(IVec2::new(x, y))];
                while let Some(&(thing, before)) = self.things.get(usize::from(next)) {
                    visit(thing);
                    next = before;
                }
            }
        }
    }
}

fn cell(place: Vec3) -> IVec2 {
    (place.xz() / CELL_M).floor().as_ivec2()
}

fn slot(cell: IVec2) -> usize {
    (cell.y.rem_euclid(SIDE) * SIDE + cell.x.rem_euclid(SIDE)) as usize
}

#[cfg(test)]
mod tests {
    use sortie_core::Rng;

    use super::*;

    #[test]
    fn all_that_is_in_reach_is_visited_once_and_little_else() {
        let mut rng = Rng::new(1);
        let mut grid = Grid::default();
        for reach_m in [0.0, 1.2, 7.0, 150.0] {
            let mut anywhere = || Vec3::from_array([(); 3].map(|()| rng.between(-200.0, 200.0)));
            let places: Vec<Vec3> = (0..500).map(|_| anywhere()).collect();
            grid.refill(places.iter().copied().zip(0..));
            for &from in &places[..50] {
                let to = from + anywhere() / 40.0;
                let mut visits = vec![0; places.len()];
                grid.visit([from, to], reach_m, |index: usize| visits[index] += 1);
                for (place, &visits) in places.iter().zip(&visits) {
                    let gap = (*place - place.clamp(from.min(to), from.max(to))).xz().length();
                    assert!(visits == 1 || (visits == 0 && gap > reach_m));
                }
                assert!(reach_m > 10.0 || visits.iter().sum::<u32>() < 60);
            }
        }
    }
}
