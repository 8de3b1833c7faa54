//! Draws the swarmers. Hundreds may be in sight, so each is one shared mesh with no skeleton and no outline, and all
//! of its motion is in its transform.

use bevy::gltf::{Gltf, GltfMesh};
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use sortie_shooter::Stance;

use crate::assets::Library;
use crate::easing::approach;
use crate::easing_clock::EasingClock;
use crate::shooter::actors::Actor;
use crate::shooter::billboards::{BillboardShape, Billboards};
use crate::shooter::{GAME, ShooterSystems};
use crate::theme::INK;
use crate::ui::set_visible;

/// A swarmer rocks from one pair of legs to the other this fast, and rocks fully at that speed.
const SKITTER_RADIANS_PER_S: f32 = 26.0;
const SKITTER_MPS: f32 = 3.0;
/// It takes this long to grow as it appears, to rear up before a bite, and to snap down again.
const GROW_S: f32 = 0.2;
const REAR_S: f32 = 0.15;
const SNAP_S: f32 = 0.06;
/// Only this many swarmers, and only within that distance of the camera, have a blob for a shadow.
const MAX_SHADOWS: usize = 96;
const SHADOW_RANGE_M: f32 = 18.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), find_mesh);
    app.add_observer(attach_mesh);
    app.add_systems(Update, (place_swarmers, draw_shadows).in_set(ShooterSystems::Draw));
}

#[derive(Component, Default)]
pub(super) struct Swarmer {
    /// How far it has grown since it appeared, and how far it has reared up, each from 0 to 1.
    grown: f32,
    reared: f32,
}

#[derive(Resource)]
struct SwarmerAssets(Handle<Mesh>, Handle<StandardMaterial>);

fn find_mesh(
    library: Res<Library>,
    files: Res<Assets<Gltf>>,
    meshes: Res<Assets<GltfMesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) -> Result {
    let file = library.models.get("swarmer").and_then(|file| files.get(file));
    let primitive = file.and_then(|file| meshes.get(file.meshes.first()?)?.primitives.first());
    let mesh = primitive.ok_or("the model swarmer is not loaded")?.mesh.clone();
    commands.insert_resource(SwarmerAssets(mesh, materials.add(Color::WHITE)));
    Ok(())
}

fn attach_mesh(added: On<Add, Swarmer>, assets: Res<SwarmerAssets>, mut commands: Commands) {
    let SwarmerAssets(mesh, material) = &*assets;
    let drawn = (Mesh3d(mesh.clone()), MeshMaterial3d(material.clone()), NotShadowCaster);
    commands.spawn((drawn, ChildOf(added.entity)));
}

impl Swarmer {
    /// `phase` is how far the rocking has gone, in radians.
    fn transform(&self, actor: &Actor, phase: f32) -> Transform {
        let hurry = (actor.velocity.length() / SKITTER_MPS).clamp(0.12, 1.0) * (1.0 - self.reared);
        let rock = hurry * phase.sin();
        let pitch = 0.75 * self.reared - 0.15 * hurry;
        let turn = Quat::from_euler(EulerRot::YXZ, 0.22 * hurry * phase.cos(), pitch, 0.16 * rock);
        // It turns about its middle, so it rises to keep its lowest feet on the floor.
        let lift_m = (0.14 * rock.abs() + 0.42 * self.reared) * actor.scale;
        Transform {
            translation: actor.feet + Vec3::Y * lift_m,
            rotation: actor.facing() * turn,
            scale: Vec3::splat(actor.scale * (0.3 + 0.7 * self.grown + 0.15 * self.reared)),
        }
    }
}

/// A dead swarmer is hidden at once, as it pops.
fn place_swarmers(
    time: Res<Time>,
    easing: Res<EasingClock>,
    mut swarmers: Query<(Entity, &Actor, &mut Swarmer, &mut Transform, &mut Visibility)>,
) {
    for (entity, actor, mut swarmer, mut transform, mut visibility) in &mut swarmers {
        set_visible(&mut visibility, actor.is_alive());
        let (goal, length_s) =
            if actor.stance().contains(Stance::STRIKING) { (1.0, REAR_S) } else { (0.0, SNAP_S) };
        swarmer.reared = approach(swarmer.reared, goal, easing.delta_s / length_s);
        swarmer.grown = approach(swarmer.grown, 1.0, easing.delta_s / GROW_S);
        let phase = time.elapsed_secs_wrapped() * SKITTER_RADIANS_PER_S + entity.index_u32() as f32;
        *transform = swarmer.transform(actor, phase);
    }
}

fn draw_shadows(swarmers: Query<&Actor, With<Swarmer>>, mut billboards: Billboards) {
    let mut left = MAX_SHADOWS;
    for actor in swarmers.iter().filter(|actor| actor.is_alive() && !actor.is_airborne) {
        if left > 0 && billboards.camera_distance_m(actor.feet) < SHADOW_RANGE_M {
            billboards.on_ground(BillboardShape::Puff, INK.with_alpha(0.6), actor.feet, 2.0 * actor.scale);
            left -= 1;
        }
    }
}
