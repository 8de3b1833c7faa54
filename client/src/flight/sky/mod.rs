//! The scenery: the sky, the sea, and a fixed number of clouds and islands that scroll past in loops.

mod materials;
mod weather;

use std::f32::consts::TAU;
use std::ops::Range;

use bevy::gltf::{Gltf, GltfMesh};
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use sortie_core::Rng;

use self::materials::{Air, CloudMaterial, DomeMaterial, SEA_DEPTH_M, SEA_PERIOD_M};
pub(super) use self::weather::Weather;
use super::{FlightScene, FlightSystems};
use crate::assets::Library;
use crate::camera::Viewpoint;
use crate::easing::{ramp, soft_limit};
use crate::model::Model;

const SEED: u64 = 11;
const DOME_RADIUS_M: f32 = 1450.0;
/// The most that the camera can move up or down relative to the scenery. Beyond that the scenery moves with
/// it, since a plane that is left to fall would otherwise reach the sea.
const HEADROOM_M: f32 = 24.0;
/// Scenery thins out between these distances from the middle of a [clearing](FlightScene::clearing).
const CLEARING_M: [f32; 2] = [150.0, 210.0];

/// No cloud comes near enough to hide the course.
const CLOUDS: [SceneryBelt; 4] = [
    // Beside the course.
    SceneryBelt { count: 26, length_m: 420.0, aside_m: 26.0..110.0, height_m: -24.0..26.0, scale: 0.9..2.2 },
    // Under it.
    SceneryBelt { count: 22, length_m: 480.0, aside_m: 0.0..90.0, height_m: -46.0..-34.0, scale: 1.6..3.2 },
    // A broken layer far below.
    SceneryBelt {
        count: 110,
        length_m: 1300.0,
        aside_m: 20.0..620.0,
        height_m: -75.0..-50.0,
        scale: 4.0..9.0,
    },
    // The banks on the horizon.
    SceneryBelt {
        count: 56,
        length_m: 2200.0,
        aside_m: 170.0..900.0,
        height_m: -50.0..10.0,
        scale: 11.0..22.0,
    },
];
const ISLANDS: SceneryBelt = SceneryBelt {
    count: 22,
    length_m: SEA_PERIOD_M,
    aside_m: 0.0..620.0,
    height_m: -SEA_DEPTH_M..-SEA_DEPTH_M,
    scale: 1.2..2.8,
};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(materials::plugin);
    app.add_observer(spawn_dome);
    app.add_observer(spawn_scenery);
    app.add_systems(Update, (scroll_scenery, move_dome).in_set(FlightSystems::Draw));
}

/// A strip of scenery on both sides of the course. It is centred on the planes, and wraps round.
struct SceneryBelt {
    count: u16,
    length_m: f32,
    aside_m: Range<f32>,
    height_m: Range<f32>,
    scale: Range<f32>,
}

impl SceneryBelt {
    /// Places the belt's objects. Each gets a stretch of its own, on alternate sides, so that there are no
    /// long gaps.
    fn scatter(&self, rng: &mut Rng) -> Vec<(ScrollingObject, Transform)> {
        let mut random_in = |range: &Range<f32>| rng.between(range.start, range.end);
        let place_one = |index: u16| {
            let side = if index.is_multiple_of(2) { 1.0 } else { -1.0 };
            let start_m = self.length_m * (f32::from(index) + random_in(&(0.0..1.0))) / f32::from(self.count);
            let transform =
                Transform::from_xyz(side * random_in(&self.aside_m), random_in(&self.height_m), 0.0)
                    .with_rotation(Quat::from_rotation_y(random_in(&(0.0..TAU))));
            (ScrollingObject { start_m, length_m: self.length_m, scale: random_in(&self.scale) }, transform)
        };
        (0..self.count).map(place_one).collect()
    }
}

/// A cloud or an island that scrolls along its belt.
#[derive(Component)]
struct ScrollingObject {
    start_m: f32,
    length_m: f32,
    scale: f32,
}

impl ScrollingObject {
    /// The object's z and scale after `flown_m`. The scale falls to zero where the belt wraps.
    fn z_and_scale(&self, flown_m: f64) -> (f32, f32) {
        let half_m = self.length_m / 2.0;
        let z = (f64::from(self.start_m) + flown_m).rem_euclid(self.length_m.into()) as f32 - half_m;
        (z, self.scale * ramp(half_m, 0.75 * half_m, z.abs()))
    }
}

/// The sky dome. It is also the parent of the clouds and islands.
#[derive(Component)]
struct SkyDome(Weather);

fn spawn_dome(
    added: On<Add, FlightScene>,
    scenes: Query<&FlightScene>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut domes: ResMut<Assets<DomeMaterial>>,
    mut commands: Commands,
) -> Result {
    let inside = Sphere::new(DOME_RADIUS_M).mesh().uv(24, 12).with_inverted_winding()?;
    let weather = scenes.get(added.entity)?.weather;
    let sky =
        (Mesh3d(meshes.add(inside)), MeshMaterial3d(domes.add(DomeMaterial { air: Air::new(weather) })));
    commands.insert_resource(weather.atmosphere);
    commands.spawn((SkyDome(weather), sky, MeshTag(0), ChildOf(added.entity)));
    Ok(())
}

fn spawn_scenery(
    dome: On<Add, SkyDome>,
    domes: Query<&SkyDome>,
    library: Res<Library>,
    files: Res<Assets<Gltf>>,
    shapes: Res<Assets<GltfMesh>>,
    mut clouds: ResMut<Assets<CloudMaterial>>,
    mut commands: Commands,
) -> Result {
    let shape = library.models.get("cloud").and_then(|file| shapes.get(files.get(file)?.meshes.first()?));
    let shape = shape.and_then(|mesh| mesh.primitives.first()).ok_or("the cloud's model is not loaded")?;
    let air = Air::new(domes.get(dome.entity)?.0);
    let cloud = (Mesh3d(shape.mesh.clone()), MeshMaterial3d(clouds.add(CloudMaterial { air })));
    let mut rng = Rng::new(SEED);
    for object in CLOUDS.iter().flat_map(|belt| belt.scatter(&mut rng)) {
        commands.spawn((object, cloud.clone(), ChildOf(dome.entity)));
    }
    for object in ISLANDS.scatter(&mut rng) {
        commands.spawn((object, Model("island"), ChildOf(dome.entity)));
    }
    Ok(())
}

fn scroll_scenery(scene: Single<&FlightScene>, mut objects: Query<(&ScrollingObject, &mut Transform)>) {
    for (object, mut transform) in &mut objects {
        let (z, scale) = object.z_and_scale(scene.flown_m);
        transform.translation.z = z;
        let gap_m =
            scene.clearing.map_or(f32::MAX, |centre| centre.xz().distance(transform.translation.xz()));
        transform.scale = Vec3::splat(scale * ramp(CLEARING_M[0], CLEARING_M[1], gap_m.min(CLEARING_M[1])));
    }
}

/// Keeps the dome near the camera's height, and scrolls the sea.
fn move_dome(
    scene: Single<&FlightScene>,
    viewpoint: Res<Viewpoint>,
    dome: Single<(&mut Transform, &mut MeshTag), With<SkyDome>>,
) {
    let (mut transform, mut tag) = dome.into_inner();
    let camera_height_m = viewpoint.transform.translation.y;
    transform.translation.y = camera_height_m - soft_limit(camera_height_m, HEADROOM_M);
    tag.0 = (scene.flown_m.rem_euclid(SEA_PERIOD_M.into()) as f32).to_bits();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scenery_moves_smoothly_however_long_the_run_and_wraps_unseen() {
        for (object, _) in CLOUDS[0].scatter(&mut Rng::new(SEED)) {
            for step in 0..1000 {
                let flown_m = 1e9 + f64::from(step) / 2.0;
                let (from_m, scale) = object.z_and_scale(flown_m);
                let (to_m, _) = object.z_and_scale(flown_m + 0.5);
                assert!((to_m - from_m - 0.5).abs() < 1e-3 || scale < 0.01, "{from_m} to {to_m}");
            }
        }
    }
}
