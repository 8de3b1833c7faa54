//! Which cells a triangle is near, and how high it is there.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3, Vec3Swizzles};

/// The points with whole coordinates in `bounds` that are within `reach` of a triangle along both axes, as each
/// row's y and its range of x.
pub(super) fn rows_near(
    corners: [Vec2; 3],
    reach: f32,
    bounds: RangeInclusive<i32>,
) -> impl Iterator<Item = (i32, RangeInclusive<i32>)> {
    let (first, last) = bounds.into_inner();
    let widened = move |low: f32, high: f32| {
        ((low - reach).ceil() as i32).max(first)..=((high + reach).floor() as i32).min(last)
    };
    let [a, b, c] = corners;
    widened(a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y)).map(move |row| {
        let mut low = f32::INFINITY;
        let mut high = f32::NEG_INFINITY;
        for (from, to) in [(a, b), (b, c), (c, a)] {
            for (end, other) in [(from, to), (to, from)] {
                // The end of the edge, cut back to the strip round the row.
                let y = end.y.clamp(row as f32 - reach, row as f32 + reach);
                let share = if y == end.y { 0.0 } else { (y - end.y) / (other.y - end.y) };
                if (0.0..=1.0).contains(&share) {
                    let x = end.x + (other.x - end.x) * share;
                    low = low.min(x);
                    high = high.max(x);
                }
            }
        }
        (row, widened(low, high))
    })
}

/// Gives the least and the greatest height that a triangle can have within `reach_m` of a point, along x and z.
pub(super) fn heights_near(triangle: &[Vec3; 3], reach_m: f32) -> impl Fn(Vec2) -> [f32; 2] + use<> {
    const ROUNDING_M: f32 = 0.005;
    let [a, b, c] = *triangle;
    let lowest = a.y.min(b.y).min(c.y);
    let highest = a.y.max(b.y).max(c.y);
    let normal = normal(triangle).normalize_or_zero();
    let (slope, spread_m) = if normal.y.abs() > 0.1 {
        let slope = -normal.xz() / normal.y;
        (slope, slope.abs().element_sum() * reach_m + ROUNDING_M)
    } else {
        (Vec2::ZERO, f32::INFINITY)
    };
    move |point| {
        let y = a.y + slope.dot(point - a.xz());
        [(y - spread_m).clamp(lowest, highest), (y + spread_m).clamp(lowest, highest)]
    }
}

/// The normal, which is as long as twice the triangle's area.
pub(super) fn normal(&[a, b, c]: &[Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}
