//! Runs Recast's pipeline, from triangles to walkable polygons.

use glam::Vec3;
use recast_rs::{
    CompactHeightfield, Context, ContourBuildFlags, ContourSet, Heightfield, NoRegions, PolyMesh,
    PolyMeshDetail, util,
};
use sortie_map::{Navmesh, NavmeshPolygon, Walker};

const CELL_M: f32 = Navmesh::CELL_M;
const CELL_HEIGHT_M: f32 = 0.05;
const MAX_SLOPE_DEG: f32 = 45.1;
/// How far the mesh keeps from walls and drops: a little over a body's radius.
const CLEARANCE_CELLS: i32 = 3;
const MIN_REGION_CELLS: i32 = 64;
const MERGE_REGION_CELLS: i32 = 900;
const MAX_EDGE_ERROR_CELLS: f32 = 1.1;
const MAX_EDGE_CELLS: i32 = 60;
/// The side of the squares that open ground is divided into: 16 m.
const SQUARE_CELLS: usize = 96;
const HEIGHT_SAMPLE_M: f32 = 0.75;
const HEIGHT_ERROR_M: f32 = 0.12;

/// Bakes on a grid that is moved by `shift_cells` along x and z. Returns `None` if nothing can be walked on.
pub(super) fn run(
    triangles: &[[Vec3; 3]],
    shift_cells: f32,
) -> Result<Option<(PolyMesh, PolyMeshDetail)>, ()> {
    let context = &mut Context::new();
    let headroom = (Walker::HEIGHT_M / CELL_HEIGHT_M).round() as i32;
    let step = (Walker::STEP_M / CELL_HEIGHT_M).round() as i32;
    let points: Vec<_> = triangles
        .as_flattened()
        .iter()
        .map(|point| recast_rs::Vec3::new(point.x, point.y, point.z))
        .collect();
    let indices: Vec<_> =
        (0..triangles.len() as i32).map(|i| recast_rs::Vec3::new(3 * i, 3 * i + 1, 3 * i + 2)).collect();

    let (low, high) = util::calculate_bounds(&points);
    let low = recast_rs::Vec3::new(low.x - shift_cells * CELL_M, low.y, low.z - shift_cells * CELL_M);
    let mut field = Heightfield::new(context, low, high, CELL_M, CELL_HEIGHT_M)?;
    let mut areas = vec![0; triangles.len()];
    util::mark_walkable_triangles(context, MAX_SLOPE_DEG, &points, &indices, &mut areas);
    field.rasterize_indexed_triangles_i32(context, &points, &indices, &areas, step)?;
    field.filter_low_hanging_walkable_obstacles(context, step);
    field.filter_ledge_spans(context, headroom, step);
    field.filter_walkable_low_height_spans(context, headroom);

    let mut compact = CompactHeightfield::<NoRegions>::new(&field, context, headroom, step)?;
    drop(field);
    compact.erode_walkable_area(context, CLEARANCE_CELLS)?;
    divide_open_ground(&mut compact, context);
    let regions = compact.build_regions(context, 0, MIN_REGION_CELLS, MERGE_REGION_CELLS)?;
    let flags = ContourBuildFlags { tessellate_wall_edges: true, tessellate_area_edges: false };
    let contours = ContourSet::new(&regions, context, MAX_EDGE_ERROR_CELLS, MAX_EDGE_CELLS, flags)?;
    let polygons = PolyMesh::new(&contours, context, NavmeshPolygon::MAX_CORNERS as i32)?;
    if polygons.polygons_len() == 0 {
        return Ok(None);
    }
    let detail = PolyMeshDetail::new(&polygons, context, &regions, HEIGHT_SAMPLE_M, HEIGHT_ERROR_M)?;
    Ok(Some((polygons, detail)))
}

/// Left alone, open ground becomes a few vast polygons, which are slow to find and have too few heights to
/// follow its hills. Recast never joins cells whose area ids differ, so this gives the wholly walkable
/// squares two ids, like a chessboard.
fn divide_open_ground(field: &mut CompactHeightfield<NoRegions>, context: &mut Context) {
    const UNWALKABLE_AREA_ID: u8 = 0;
    const OTHER_AREA_ID: u8 = 1;
    let width = field.grid_width() as usize;
    let depth = field.grid_height() as usize;
    let low = field.min_bounds();
    let high = field.max_bounds();
    let starts = |cells: usize| (0..cells / SQUARE_CELLS).map(|square| square * SQUARE_CELLS);
    let squares = starts(width).flat_map(|x| starts(depth).map(move |z| (x, z)));
    for (x, z) in squares.filter(|(x, z)| ((x + z) / SQUARE_CELLS).is_multiple_of(2)) {
        let is_walkable =
            |cell| field.span_areas()[field.cell(cell)].iter().any(|&id| id != UNWALKABLE_AREA_ID);
        let mut row_starts = (z..z + SQUARE_CELLS).map(|row| row * width + x);
        if row_starts.all(|first| (first..first + SQUARE_CELLS).all(is_walkable)) {
            let middle_m = |cell: usize| (cell as f32 + 0.5) * CELL_M;
            let corner = |offset, y| {
                recast_rs::Vec3::new(low.x + middle_m(x + offset), y, low.z + middle_m(z + offset))
            };
            let first = corner(0, low.y);
            let last = corner(SQUARE_CELLS - 1, high.y);
            field.mark_box_area_with_id(context, first, last, OTHER_AREA_ID);
        }
    }
}

pub(super) fn from_recast(point: recast_rs::Vec3<f32>) -> Vec3 {
    Vec3::new(point.x, point.y, point.z)
}
