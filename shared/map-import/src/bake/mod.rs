//! Bakes a navmesh from a map's collision, tile by tile and on every core.
//!
//! 1. [`tiles`] sorts the triangles into tiles.
//! 2. [`voxels`] has Recast find the floors in each, as cells.
//! 3. [`clearance`] keeps the cells on which a player's body has room.
//! 4. [`patches`] groups those into flat, convex patches.
//! 5. [`polygons`] outlines the patches, and finds the portals between them.
//! 6. [`links`] tries jumps and drops from the edges of the polygons.
//!
//! [`mantles`] adds short cuts later, once the floor in play is known.
//!
//! Recast's own last stages simplify the outline of the cells before they divide it into polygons, which can
//! close or fold a passage that is one cell wide, as a door is. Here two polygons are joined exactly where their
//! cells are, and no stage can fail.

mod clearance;
mod floor;
mod links;
mod mantles;
mod patches;
mod polygons;
mod tiles;
mod triangle;
mod voxels;

use std::sync::atomic::{AtomicUsize, Ordering};

use glam::Vec3;
use rayon::prelude::*;
use sortie_map::{Navmesh, NavmeshData, Solid};

use self::floor::Floor;
pub(crate) use self::mantles::find_mantles;
use self::tiles::{Grid, Tile};
use crate::areas::{Areas, retain_polygons};
use crate::{ImportError, OnProgress};

/// A piece of floor that is smaller than this, such as the top of a post, is no place to go.
const MIN_PIECE_M2: f32 = 0.1;
/// About this share of a bake's time goes on its tiles, and the rest on links.
const TILES_SHARE: f32 = 0.7;

/// Bakes every floor of the map, in play or not. The result has no polygons if there is none. It is the same
/// on any number of cores. `solid` must hold the same triangles, so that they are known to be within the limits.
pub(crate) fn bake_navmesh(
    triangles: &[[Vec3; 3]],
    solid: &Solid,
    on_progress: OnProgress,
) -> Result<NavmeshData, ImportError> {
    // A running server's rooms use the global pool, and must not wait behind a bake.
    let pool = rayon::ThreadPoolBuilder::new().build().map_err(|_| ImportError::OutOfResources)?;
    pool.install(|| {
        let grid = Grid::around(solid.bounds());
        let mut data = bake_polygons(triangles, &grid, &|share| on_progress(share * TILES_SHARE))?;
        let pieces = Areas::on_foot(&data);
        retain_polygons(&mut data, |polygon| pieces.area_m2[pieces.of_polygon[polygon]] >= MIN_PIECE_M2);
        if !data.polygons.is_empty() {
            let on_progress = |share| on_progress(TILES_SHARE + share * (1.0 - TILES_SHARE));
            data.links = links::find(Navmesh::new(&data)?, solid, &on_progress);
        }
        Ok(data)
    })
}

fn bake_polygons(
    triangles: &[[Vec3; 3]],
    grid: &Grid,
    on_progress: OnProgress,
) -> Result<NavmeshData, ImportError> {
    let tiles = tiles::divide(triangles, grid);
    let done = AtomicUsize::new(0);
    let bake_tile = |tile: &Tile| {
        let mut floors = Vec::new();
        for slice in tile.slices(triangles, grid) {
            // Recast's calls fail only when they cannot allocate.
            let mut floor =
                voxels::find_floor(&slice, tile, grid).map_err(|()| ImportError::OutOfResources)?;
            clearance::remove_blocked_cells(&mut floor, &slice.triangles, grid);
            floors.push(floor);
        }
        let floor = Floor::stack(tile.first_cell, &floors);
        drop(floors);
        let baked = polygons::BakedTile::new(&floor, &patches::divide(&floor));
        on_progress((done.fetch_add(1, Ordering::Relaxed) + 1) as f32 / tiles.len() as f32);
        Ok(baked)
    };
    let baked: Vec<_> = tiles.par_iter().map(bake_tile).collect::<Result<_, ImportError>>()?;
    Ok(polygons::join(baked, grid))
}
