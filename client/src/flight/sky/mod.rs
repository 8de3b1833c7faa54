//! A bright morning: the sky, the sea, and a fixed number of clouds and islands that come round again.

mod materials;

use std::f32::consts::TAU;
use std::ops::Range;

use bevy::gltf::{Gltf, GltfMesh};
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use sortie_core::Rng;

pub(super) use self::materials::MORNING;
use self::materials::{CloudMaterial, DomeMaterial, SEA_DEPTH_M, SEA_PERIOD_M};
use super::{Stage, Step};
use crate::assets::Library;
use crate::camera::Viewpoint;
use crate::easing::{ramp, soft_limit};
use crate::model::Model;

const SEED: u64 = 11;
const DOME_RADIUS_M: f32 = 1450.0;
/// The scenery gives way to a camera that is this far from the start's height, since a plane that is
/// left to fall would otherwise reach the sea.
const HEADROOM_M: f32 = 24.0;

/// None comes near enough to hide the course.
const CLOUDS: [Belt; 4] = [
    // Beside the course.
    Belt { count: 26, length_m: 420.0, aside_m: 26.0..110.0, height_m: -24.0..26.0, scale: 0.9..2.2 },
    // Under it.
    Belt { count: 22, length_m: 480.0, aside_m: 0.0..90.0, height_m: -46.0..-34.0, scale: 1.6..3.2 },
    // The broken deck.
    Belt { count: 110, length_m: 1300.0, aside_m: 20.0..620.0, height_m: -75.0..-50.0, scale: 4.0..9.0 },
    // The banks on the horizon.
    Belt { count: 56, length_m: 2200.0, aside_m: 170.0..900.0, height_m: -50.0..10.0, scale: 11.0..22.0 },
];
const ISLANDS: Belt = Belt {
    count: 22,
    length_m: SEA_PERIOD_M,
    aside_m: 0.0..620.0,
    height_m: -SEA_DEPTH_M..-SEA_DEPTH_M,
    scale: 1.2..2.8,
};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(materials::plugin).add_observer(spawn);
    app.add_systems(Update, (drift, carry).in_set(Step::Draw));
}

/// A loop of scenery along the course, on both sides of it, with the planes at its middle.
struct Belt {
    count: u16,
    length_m: f32,
    aside_m: Range<f32>,
    height_m: Range<f32>,
    scale: Range<f32>,
}

impl Belt {
    /// Each gets a stretch of its own, on alternate sides, so that there are no long gaps.
    fn scatter(&self, rng: &mut Rng) -> Vec<(Drifter, Transform)> {
        let mut within = |range: &Range<f32>| rng.between(range.start, range.end);
        let one = |index: u16| {
            let side = if index.is_multiple_of(2) { 1.0 } else { -1.0 };
            let start_m = self.length_m * (f32::from(index) + within(&(0.0..1.0))) / f32::from(self.count);
            let place = Transform::from_xyz(side * within(&self.aside_m), within(&self.height_m), 0.0)
                .with_rotation(Quat::from_rotation_y(within(&(0.0..TAU))));
            (Drifter { start_m, length_m: self.length_m, scale: within(&self.scale) }, place)
        };
        (0..self.count).map(one).collect()
    }
}

#[derive(Component)]
struct Drifter {
    start_m: f32,
    length_m: f32,
    scale: f32,
}

impl Drifter {
    /// Its z and its size, which is nothing where its belt wraps.
    fn after(&self, flown_m: f64) -> (f32, f32) {
        let half_m = self.length_m / 2.0;
        let z = (f64::from(self.start_m) + flown_m).rem_euclid(self.length_m.into()) as f32 - half_m;
        (z, self.scale * ramp(half_m, 0.75 * half_m, z.abs()))
    }
}

/// The parent of the clouds and islands, too.
#[derive(Component)]
struct Dome;

fn spawn(
    added: On<Add, Stage>,
    (library, files, shapes): (Res<Library>, Res<Assets<Gltf>>, Res<Assets<GltfMesh>>),
    mut meshes: ResMut<Assets<Mesh>>,
    (mut domes, mut clouds): (ResMut<Assets<DomeMaterial>>, ResMut<Assets<CloudMaterial>>),
    mut commands: Commands,
) -> Result {
    let shape = library.models.get("cloud").and_then(|file| shapes.get(files.get(file)?.meshes.first()?));
    let shape = shape.and_then(|it| it.primitives.first()).ok_or("the cloud's model is not loaded")?;
    let cloud = (Mesh3d(shape.mesh.clone()), MeshMaterial3d(clouds.add(CloudMaterial::default())));
    let inside = Sphere::new(DOME_RADIUS_M).mesh().uv(24, 12).with_inverted_winding()?;
    let sky = (Mesh3d(meshes.add(inside)), MeshMaterial3d(domes.add(DomeMaterial::default())));

    commands.insert_resource(MORNING);
    let dome = commands.spawn((Dome, sky, MeshTag(0), ChildOf(added.entity))).id();
    let mut rng = Rng::new(SEED);
    for drifter in CLOUDS.iter().flat_map(|belt| belt.scatter(&mut rng)) {
        commands.spawn((drifter, cloud.clone(), ChildOf(dome)));
    }
    for drifter in ISLANDS.scatter(&mut rng) {
        commands.spawn((drifter, Model("island"), ChildOf(dome)));
    }
    Ok(())
}

fn drift(stage: Single<&Stage>, mut drifters: Query<(&Drifter, &mut Transform)>) {
    for (drifter, mut transform) in &mut drifters {
        let (z, scale) = drifter.after(stage.flown_m);
        (transform.translation.z, transform.scale) = (z, Vec3::splat(scale));
    }
}

fn carry(
    stage: Single<&Stage>,
    viewpoint: Res<Viewpoint>,
    dome: Single<(&mut Transform, &mut MeshTag), With<Dome>>,
) {
    let (mut transform, mut tag) = dome.into_inner();
    let eye_m = viewpoint.transform.translation.y;
    transform.translation.y = eye_m - soft_limit(eye_m, HEADROOM_M);
    tag.0 = (stage.flown_m.rem_euclid(SEA_PERIOD_M.into()) as f32).to_bits();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scenery_moves_smoothly_however_long_the_run_and_wraps_unseen() {
        for (drifter, _) in CLOUDS[0].scatter(&mut Rng::new(SEED)) {
            for step in 0..1000 {
                let flown_m = 1e9 + f64::from(step) / 2.0;
                let ((from_m, scale), (to_m, _)) = (drifter.after(flown_m), drifter.after(flown_m + 0.5));
                assert!((to_m - from_m - 0.5).abs() < 1e-3 || scale < 0.01, "{from_m} to {to_m}");
            }
        }
    }
}
