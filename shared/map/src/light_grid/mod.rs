//! A coarse grid of how light reaches each place in a map, from which a renderer shades corners and
//! interiors.
//!
//! Most levels come with no baked light, and under an even one their walls, steps and rooms run together.

mod distance;
mod lattice;
mod scanline;
mod shadow_map;
#[cfg(test)]
mod tests;

use glam::{UVec3, Vec3};

use self::lattice::Lattice;
use self::scanline::WorkBudget;
use self::shadow_map::ShadowMap;

/// The sky's light is the mean of this many directions.
const SKY_DIRECTIONS: u8 = 15;
/// Each direction leaves a sharp edge, and this many passes of blur blend those together.
const BLUR_PASSES: usize = 3;
/// Daylight that spills into a room is half as bright after this distance.
const SPILL_HALVING_M: f32 = 3.0;
/// A cell whose centre is this near to a surface, in cells, passes no light on. Of two neighbours with a
/// surface between them, one always is.
const BLOCKED_CELLS: f32 = 0.501;

/// The light in a box of cubic cells.
pub struct LightGrid {
    /// The lowest corner of the box.
    pub origin: Vec3,
    /// The length of a cell's side.
    pub cell_m: f32,
    /// The number of cells along each axis. None is over 256, which is all that WebGL2 promises for a
    /// texture.
    pub size: UVec3,
    /// Four bytes for each cell, with x changing fastest and z slowest. They are the distance to the nearest
    /// surface as a share of [`Self::MAX_DISTANCE_CELLS`], the share of the sky that is in sight, the share
    /// of the sun that is, and the share of both that spills round corners.
    pub texels: Vec<[u8; 4]>,
}

impl LightGrid {
    /// The furthest distance to a surface that a cell records, in cells.
    pub const MAX_DISTANCE_CELLS: f32 = 6.0;

    /// Finds the light between the corners `low` and `high`. Both sides of a triangle stop light, and one
    /// outside the box still casts its shadow into it. Time and memory are bounded: a large box gets large
    /// cells, and triangles that would take too long give a grid with no shade in it.
    ///
    /// It awaits `pause` between its steps, so that a browser's only thread can do other work meanwhile.
    pub async fn bake(
        triangles: &[[Vec3; 3]],
        low: Vec3,
        high: Vec3,
        toward_sun: Vec3,
        pause: impl AsyncFn(),
    ) -> Self {
        let lattice = Lattice::covering(low, high);
        let in_cells: Vec<_> =
            triangles.iter().map(|corners| corners.map(|at| lattice.to_cells(at))).collect();
        let texels = bake_texels(&lattice, &in_cells, toward_sun.normalize_or(Vec3::Y), &pause)
            .await
            .unwrap_or_else(|| vec![[u8::MAX; 4]; lattice.cell_count()]);
        Self { origin: lattice.origin, cell_m: lattice.cell_m, size: lattice.size, texels }
    }
}

/// Returns `None` if the work is over its budget.
async fn bake_texels(
    lattice: &Lattice,
    triangles: &[[Vec3; 3]],
    toward_sun: Vec3,
    pause: &impl AsyncFn(),
) -> Option<Vec<[u8; 4]>> {
    let mut budget = WorkBudget::default();
    let distances = distance::to_nearest_surface(lattice, triangles, &mut budget, pause).await?;
    let is_blocked: Vec<bool> = distances.iter().map(|&distance| distance < BLOCKED_CELLS).collect();

    pause().await;
    let mut sun = vec![0; lattice.cell_count()];
    ShadowMap::draw(lattice, triangles, toward_sun, &mut budget)?.add_light(lattice, u8::MAX, &mut sun);
    blur(lattice, &is_blocked, &mut sun);

    let mut sky = vec![0; lattice.cell_count()];
    for direction in sky_directions() {
        pause().await;
        let shadows = ShadowMap::draw(lattice, triangles, direction, &mut budget)?;
        shadows.add_light(lattice, u8::MAX / SKY_DIRECTIONS, &mut sky);
    }
    for _ in 0..BLUR_PASSES {
        pause().await;
        blur(lattice, &is_blocked, &mut sky);
    }

    pause().await;
    let mut spill: Vec<u8> = sun.iter().zip(&sky).map(|(&sun, &sky)| sun.max(sky)).collect();
    spread(lattice, &is_blocked, &mut spill);
    for _ in 0..BLUR_PASSES {
        pause().await;
        blur(lattice, &is_blocked, &mut spill);
    }

    let to_byte = |distance: f32| (distance * 255.0 / LightGrid::MAX_DISTANCE_CELLS + 0.5) as u8;
    Some(
        (0..distances.len())
            .map(|cell| [to_byte(distances[cell]), sky[cell], sun[cell], spill[cell]])
            .collect(),
    )
}

/// Directions on a spiral over the sky. They are closer together overhead, as a floor gets more light from
/// there.
fn sky_directions() -> impl Iterator<Item = Vec3> {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    (0..SKY_DIRECTIONS).map(|number| {
        let spread = (f32::from(number) + 0.5) / f32::from(SKY_DIRECTIONS);
        let (sine, cosine) = (GOLDEN_ANGLE * f32::from(number)).sin_cos();
        Vec3::new(spread.sqrt() * cosine, (1.0 - spread).sqrt(), spread.sqrt() * sine)
    })
}

/// Carries light on from cell to cell as it fades, but never through a surface. Sweeping each axis twice
/// takes it round a few corners.
fn spread(lattice: &Lattice, is_blocked: &[bool], light: &mut [u8]) {
    let kept_of_256 = (256.0 * 0.5_f32.powf(lattice.cell_m / SPILL_HALVING_M)) as u16;
    for axis in [0, 1, 2, 0, 1, 2] {
        for is_backward in [false, true] {
            lattice.for_each_pair(axis, is_backward, |from, to| {
                if !is_blocked[from] && !is_blocked[to] {
                    light[to] = light[to].max((u16::from(light[from]) * kept_of_256 / 256) as u8);
                }
            });
        }
    }
}

/// Mixes each cell's light with that of its neighbours, but never through a surface.
fn blur(lattice: &Lattice, is_blocked: &[bool], light: &mut [u8]) {
    for axis in 0..3 {
        let before = light.to_vec();
        lattice.for_each_pair(axis, false, |first, second| {
            if before[first] != before[second] && !is_blocked[first] && !is_blocked[second] {
                let flow = ((i16::from(before[first]) - i16::from(before[second])) / 4) as i8;
                light[first] = light[first].saturating_add_signed(-flow);
                light[second] = light[second].saturating_add_signed(flow);
            }
        });
    }
}
