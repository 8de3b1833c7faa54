//! Bakes a map's light grid in the background, and makes a texture of it.

use std::time::Duration;

use bevy::asset::RenderAssetUsages;
use bevy::image::ImageSampler;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use sortie_map::{LightGrid, Map};

use super::survey::Occluder;
use crate::platform::{BackgroundTask, sleep};
use crate::round::{to_bevy, to_rules};
use crate::shading::MapLighting;

/// The grid reaches this far beyond the floor that is played on. A backdrop further out would only coarsen
/// it.
const MARGIN_M: f32 = 24.0;

pub(super) fn start_baking(
    occluders: &[Occluder],
    meshes: &Assets<Mesh>,
    map: &Map,
    toward_sun: Vec3,
) -> BackgroundTask<LightGrid> {
    let mut triangles = Vec::new();
    for occluder in occluders {
        triangles.extend(world_triangles(occluder, meshes).unwrap_or_default());
    }
    let floor = || map.navmesh.centres().iter().copied();
    let (solid_low, solid_high) = map.solid.bounds();
    let low = solid_low.max(floor().fold(solid_high, glam::Vec3::min) - MARGIN_M);
    let high = solid_high.min(floor().fold(solid_low, glam::Vec3::max) + MARGIN_M);
    // In a browser, each sleep lets the page draw and answer the server, which drops a client that is silent.
    BackgroundTask::spawn(async move || {
        LightGrid::bake(&triangles, low, high, to_rules(toward_sun), async || sleep(Duration::ZERO).await)
            .await
    })
}

/// A mesh that came with no normals has no indices, as the loader gives each of its faces its own corners.
fn world_triangles(occluder: &Occluder, meshes: &Assets<Mesh>) -> Option<Vec<[glam::Vec3; 3]>> {
    let mesh = meshes.get(&occluder.mesh)?;
    let positions = mesh.attribute(Mesh::ATTRIBUTE_POSITION)?.as_float3()?;
    let to_world = |&position: &[f32; 3]| to_rules(occluder.transform.transform_point(position.into()));
    let mut corners: Vec<_> = positions.iter().map(to_world).collect();
    if let Some(indices) = mesh.indices() {
        corners = indices.iter().map(|index| corners.get(index).copied()).collect::<Option<_>>()?;
    }
    Some(corners.as_chunks().0.to_vec())
}

pub(super) fn install(grid: LightGrid, lighting: &mut MapLighting, images: &mut Assets<Image>) {
    let size = Extent3d { width: grid.size.x, height: grid.size.y, depth_or_array_layers: grid.size.z };
    let bytes = grid.texels.into_flattened();
    let image = Image::new(
        size,
        TextureDimension::D3,
        bytes,
        TextureFormat::Rgba8Unorm,
        RenderAssetUsages::default(),
    );
    lighting.grid = images.add(Image { sampler: ImageSampler::linear(), ..image });
    lighting.grid_origin = to_bevy(grid.origin);
    lighting.grid_size_m = to_bevy(grid.size.as_vec3() * grid.cell_m);
    lighting.cell_m = grid.cell_m;
}
