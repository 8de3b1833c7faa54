//! Bakes a navmesh from a map's collision.

mod main_area;
mod recast;

use glam::Vec3;
use recast_rs::{PolyMesh, PolyMeshDetail};
use sortie_map::{MapError, Navmesh, NavmeshData, NavmeshPolygon};

use self::main_area::main_area;
use self::recast::from_recast;
use crate::ImportError;

/// Where three corners happen to fall in one row of cells, Recast can make a polygon with no area, which is
/// not valid. The map is then baked again with the grid moved by the next of these.
const GRID_SHIFTS_CELLS: [f32; 6] = [0.0, 0.5, 0.25, 0.75, 0.125, 0.875];

/// Bakes the main walkable area, which `spawns` help to choose. Returns it as data, and loaded from that
/// data.
pub(crate) fn bake_navmesh(
    triangles: &[[Vec3; 3]],
    spawns: &[Vec3],
) -> Result<(NavmeshData, Navmesh), ImportError> {
    for shift_cells in GRID_SHIFTS_CELLS {
        // Recast's calls fail without a reason.
        let baked = recast::run(triangles, shift_cells).map_err(|()| ImportError::BakeFailed)?;
        let (mesh, detail) = baked.ok_or(ImportError::NoFloor)?;
        match load_with_centres_on_floor(main_area_data(&mesh, &detail, spawns)) {
            Err(MapError::InvalidData(_)) => {}
            result => return Ok(result?),
        }
    }
    Err(ImportError::BakeFailed)
}

/// Copies the main area out of Recast's meshes. Each centre is only the mean of its polygon's corners.
fn main_area_data(mesh: &PolyMesh, detail: &PolyMeshDetail, spawns: &[Vec3]) -> NavmeshData {
    // `as_f32` leaves out the mesh's own origin.
    let origin = from_recast(mesh.min_bounds());
    let vertices: Vec<Vec3> =
        mesh.vertices_iter().map(|vertex| origin + from_recast(vertex.as_f32())).collect();
    let mut polygons = Vec::new();
    let mut centres = Vec::new();
    for index in main_area(mesh, &vertices, spawns) {
        let corners = mesh.polygon(index).valid_vertices().to_vec();
        let sum: Vec3 = corners.iter().map(|&corner| vertices[usize::from(corner)]).sum();
        centres.push(sum / corners.len() as f32);
        let submesh = detail.submesh(index);
        let detail_vertices = submesh.vertices().iter().copied().map(from_recast).collect();
        let detail_triangles = submesh
            .triangles_iter()
            .map(|triangle| <[usize; 3]>::from(triangle.vertex_indices()).map(|index| index as u8))
            .collect();
        polygons.push(NavmeshPolygon { corners, detail_vertices, detail_triangles });
    }
    NavmeshData { vertices, polygons, centres }
}

/// Moves the centres onto the detail mesh. That takes a loaded navmesh, which is then loaded again with them.
fn load_with_centres_on_floor(mut data: NavmeshData) -> Result<(NavmeshData, Navmesh), MapError> {
    let rough = Navmesh::new(&data)?;
    data.centres = rough.centres().iter().filter_map(|&centre| rough.nearest(centre)).collect();
    let navmesh = Navmesh::new(&data)?;
    Ok((data, navmesh))
}
