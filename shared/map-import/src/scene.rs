//! The steps from a model's meshes and empties to a prepared map.

use glam::Vec3;
use sortie_map::{Map, MapError, Model, Navmesh, NodeRole, PlacedNode, PreparedMap};

use crate::areas::{Areas, retain_polygons};
use crate::bake::{bake_navmesh, find_mantles};
use crate::markers::{self, AuthoredMarker};
use crate::meshes::{self, CollidingMesh};
use crate::play_area::{Floors, PlayArea};
use crate::warning::{self, Warning};
use crate::{ImportError, OnProgress, Report, ScaleAdvice, sky_box};

/// A small map with less floor than this is likely not in metres.
const TINY_FLOOR_M2: f32 = 60.0;
/// So is one with less than this, unless its author has placed spawns, and so has had players in mind.
const SMALL_FLOOR_M2: f32 = 350.0;
const SMALL_SIZE_M: f32 = 30.0;
/// A larger map that has no floor lacks it for some other reason than its scale.
const TINY_SIZE_M: f32 = 15.0;

/// A map before its navmesh is baked.
pub(crate) struct Scene {
    meshes: Vec<CollidingMesh>,
    markers: Vec<AuthoredMarker>,
    warnings: Vec<Warning>,
    /// The factor that the file's own size has been multiplied by.
    scale: f32,
}

impl Scene {
    /// A scene of one mesh.
    pub(crate) fn of_triangles(triangles: Vec<[Vec3; 3]>) -> Self {
        let meshes = vec![CollidingMesh::new(0, "blockout", triangles)];
        Self { meshes, markers: Vec::new(), warnings: Vec::new(), scale: 1.0 }
    }

    /// Sorts out the nodes of a model. It also changes the model to match, for clients to draw: the meshes of
    /// markers are removed, and a sky box is named as one.
    pub(crate) fn take_from(model: &mut Model, scale: f32) -> Result<Self, MapError> {
        let nodes = model.placed_nodes();
        let found = markers::find(&nodes)?;
        let mut meshes = Vec::new();
        let mut stand_ins = Vec::new();
        for (node, is_stand_in) in nodes.iter().zip(found.is_stand_in).filter(|(node, _)| node.has_mesh()) {
            if is_stand_in {
                stand_ins.push(node.index);
            } else if node.role != Some(NodeRole::Visual) {
                // Some exporters put a mesh under an empty that has its name. A mesh's children are other things.
                let named_parent =
                    |node: &&PlacedNode| node.parent.map(|it| &nodes[it]).filter(|it| it.is_empty);
                let mut names = std::iter::successors(Some(node), named_parent).map(|node| node.name);
                let has_sky_name = node.role.is_none() && names.any(sky_box::is_sky_name);
                let mesh = CollidingMesh::new(node.index, node.name, node.triangles()?);
                meshes.push(CollidingMesh { has_sky_name, ..mesh });
            }
        }
        model.remove_meshes(&stand_ins);
        let mut warnings = found.near_misses;
        for CollidingMesh { node, name, .. } in sky_box::take_from(&mut meshes) {
            model.rename_mesh(node, format!("{} {name}", NodeRole::SKY_BOX_PREFIX));
            warnings.push(Warning::SkyBox(name));
        }
        // A map in the wrong units is better told its size, which is checked later, than how far it reaches.
        let (low, high) = meshes::bounds_of(meshes.iter());
        if (high - low).max_element() <= Map::MAX_SIZE_M {
            model.placed_nodes().iter().try_for_each(PlacedNode::check_reach)?;
        }
        Ok(Self { meshes, markers: found.markers, warnings, scale })
    }

    pub(crate) fn prepare(self, on_progress: OnProgress) -> Result<(PreparedMap, Report), ImportError> {
        let (collision, solid) = meshes::join(&self.meshes, self.scale)?;
        let triangles: Vec<_> = self.meshes.iter().flat_map(|mesh| &mesh.triangles).copied().collect();
        let mut data = bake_navmesh(&triangles, &solid, on_progress).map_err(|error| match error {
            ImportError::Map(error) => meshes::blame(&self.meshes, error),
            error => error,
        })?;
        if data.polygons.is_empty() {
            return Err(self.no_floor());
        }
        let mut navmesh = Navmesh::new(&data)?;
        let pads = markers::pair_pads(&self.markers, &navmesh, &solid);
        for link in pads.links {
            navmesh.add_link(link);
            data.links.push(link);
        }
        let areas = Areas::new(&data);
        let area_of = |polygon: usize| areas.of_polygon[polygon];
        let water = meshes::water(&self.meshes);
        let floors = Floors { navmesh: &navmesh, areas: &areas, solid: &solid, water: water.as_ref() };
        let spawn_polygons: Vec<_> =
            self.markers.iter().filter_map(|marker| marker.spawn_polygon(&navmesh, &solid)).collect();
        let play_area = PlayArea::choose(&floors, &spawn_polygons).ok_or_else(|| self.no_floor())?;

        let floor_m2 = play_area.floor_m2(&areas);
        let has_no_spawns = !self.markers.iter().any(AuthoredMarker::is_spawn);
        let is_cramped = floor_m2 < if has_no_spawns { SMALL_FLOOR_M2 } else { TINY_FLOOR_M2 };
        let cramped = self.advice_if_under(SMALL_SIZE_M).filter(|_| is_cramped);
        let mut warnings = self.warnings;
        warnings.extend(cramped.map(|advice| Warning::Cramped { floor_m2, advice }));
        warnings.extend(play_area.warnings(&floors));

        // A marker in a dead end would strand whoever starts there, or goes there.
        let mut starts = data.clone();
        retain_polygons(&mut starts, |polygon| play_area.can_start_in(area_of(polygon)));
        let (mut placed, marker_warnings) =
            markers::snap_to_floor(self.markers, &Navmesh::new(&starts)?, &solid);
        warnings.extend(marker_warnings);
        warnings.extend(pads.warnings);
        placed.markers.pads = pads.pads;
        let placed_spawns = placed.markers.spawns.len();
        let home_polygons: Vec<_> =
            play_area.homes.iter().flat_map(|&area| areas.polygons[area].clone()).collect();
        let markers = markers::add_missing(placed, &data, &home_polygons, &navmesh, &solid);

        for link in &mut data.links {
            link.is_one_way = area_of(link.polygons[0] as usize) != area_of(link.polygons[1] as usize);
        }
        let report = Report {
            warnings: warning::texts(&warnings),
            floor_m2,
            placed_spawns,
            unreachable_floor: retain_polygons(&mut data, |polygon| play_area.is_reached[area_of(polygon)]),
            unreachable_markers: warnings.iter().filter_map(Warning::unreachable_marker).collect(),
        };
        data.links.extend(find_mantles(Navmesh::new(&data)?, &solid));
        Ok((PreparedMap { collision, navmesh: data, markers }, report))
    }

    fn no_floor(&self) -> ImportError {
        let largest = meshes::name_with_most(&self.meshes, |mesh| mesh.bounds.0.distance(mesh.bounds.1));
        ImportError::NoFloor { advice: self.advice_if_under(TINY_SIZE_M), largest }
    }

    /// A scale that suits, if the map measures less than that.
    fn advice_if_under(&self, size_m: f32) -> Option<ScaleAdvice> {
        let (low, high) = meshes::bounds_of(self.meshes.iter());
        ScaleAdvice::new((high - low).max_element(), self.scale).filter(|advice| advice.size_m < size_m)
    }
}
