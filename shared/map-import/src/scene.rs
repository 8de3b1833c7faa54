//! The steps from a model's meshes and empties to a prepared map.

use glam::Vec3;
use sortie_map::{MapError, Model, Navmesh, NavmeshData, NodeRole, PreparedMap, Solid};

use crate::areas::retain_polygons;
use crate::bake::bake_navmesh;
use crate::markers::{self, AuthoredMarker};
use crate::meshes::{self, CollidingMesh};
use crate::play_area::PlayArea;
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
        let mut scene = Self { meshes: Vec::new(), markers: Vec::new(), warnings: Vec::new(), scale };
        let mut marker_nodes = Vec::new();
        let nodes = model.placed_nodes();
        for node in &nodes {
            if let Some(marker) = AuthoredMarker::from_node(node)? {
                scene.markers.push(marker);
                marker_nodes.push(node.index);
            } else if let Some(nearest) = node.is_lone_empty.then(|| markers::near_miss(node.name)).flatten()
            {
                scene.warnings.push(Warning::NearMiss {
                    name: node.name.into(),
                    position: node.position()?,
                    nearest,
                });
            } else if node.role != Some(NodeRole::Visual) && node.has_mesh() {
                let mut lineage =
                    std::iter::successors(Some(node), |node| node.parent.map(|parent| &nodes[parent]));
                let has_sky_name = node.role.is_none() && lineage.any(|node| sky_box::is_sky_name(node.name));
                let mesh = CollidingMesh::new(node.index, node.name, node.triangles()?);
                scene.meshes.push(CollidingMesh { has_sky_name, ..mesh });
            }
        }
        model.remove_meshes(&marker_nodes);
        for CollidingMesh { node, name, .. } in sky_box::take_from(&mut scene.meshes) {
            model.rename(node, format!("{} {name}", NodeRole::SKY_BOX_PREFIX));
            scene.warnings.push(Warning::SkyBox(name));
        }
        Ok(scene)
    }

    pub(crate) fn prepare(self, on_progress: OnProgress) -> Result<(PreparedMap, Report), ImportError> {
        let (collision, solid) = meshes::join(&self.meshes, self.scale)?;
        let triangles: Vec<_> = self.meshes.iter().flat_map(|mesh| &mesh.triangles).copied().collect();
        let mut data = bake_navmesh(&triangles, &solid, on_progress).map_err(|error| match error {
            ImportError::Map(error) => meshes::blame(&self.meshes, error),
            error => error,
        })?;
        let play_area = self.choose_play_area(&data, &solid)?;
        let floor_m2 = play_area.floor_m2();
        let has_no_spawns = !self.markers.iter().any(AuthoredMarker::is_spawn);
        let is_cramped = floor_m2 < if has_no_spawns { SMALL_FLOOR_M2 } else { TINY_FLOOR_M2 };
        let cramped = self.advice_if_under(SMALL_SIZE_M).filter(|_| is_cramped);
        let mut warnings = self.warnings;
        warnings.extend(cramped.map(|advice| Warning::Cramped { floor_m2, advice }));
        warnings.extend(play_area.warnings(&data));

        let PlayArea { areas, main, leads_to_main, is_reached } = play_area;
        let area_of = |polygon: usize| areas.of_polygon[polygon];
        // A marker in a dead end would strand whoever starts there, or goes there.
        let mut home = data.clone();
        retain_polygons(&mut home, |polygon| is_reached[area_of(polygon)] && leads_to_main[area_of(polygon)]);
        let home = Navmesh::new(&home)?;
        let (mut markers, marker_warnings) = markers::snap_to_floor(self.markers, &home, &solid);
        warnings.extend(marker_warnings);
        let placed_spawns = markers.spawns.len();
        markers::add_missing(&mut markers, &data, &areas.polygons[main], &home, &solid);

        for link in &mut data.links {
            link.is_one_way = area_of(link.polygons[0] as usize) != area_of(link.polygons[1] as usize);
        }
        let report = Report {
            warnings: warning::texts(&warnings),
            floor_m2,
            placed_spawns,
            unreachable_floor: retain_polygons(&mut data, |polygon| is_reached[area_of(polygon)]),
            unreachable_markers: warnings.iter().filter_map(Warning::unreachable_marker).collect(),
        };
        Ok((PreparedMap { collision, navmesh: data, markers }, report))
    }

    fn choose_play_area(&self, data: &NavmeshData, solid: &Solid) -> Result<PlayArea, ImportError> {
        let no_floor = || {
            let largest =
                meshes::name_with_most(&self.meshes, |mesh| (mesh.bounds.1 - mesh.bounds.0).length());
            ImportError::NoFloor { advice: self.advice_if_under(TINY_SIZE_M), largest }
        };
        if data.polygons.is_empty() {
            return Err(no_floor());
        }
        let every_floor = Navmesh::new(data)?;
        let spawn_polygons: Vec<_> =
            self.markers.iter().filter_map(|marker| marker.spawn_polygon(&every_floor, solid)).collect();
        PlayArea::choose(data, &spawn_polygons, solid).ok_or_else(no_floor)
    }

    /// A scale that suits, if the map measures less than that.
    fn advice_if_under(&self, size_m: f32) -> Option<ScaleAdvice> {
        let (low, high) = meshes::bounds_of(self.meshes.iter());
        ScaleAdvice::new((high - low).max_element(), self.scale).filter(|advice| advice.size_m < size_m)
    }
}
