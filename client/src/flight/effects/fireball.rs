//! A bomb's explosion.

use bevy::asset::embedded_asset;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, ShaderType};
use bevy::shader::ShaderRef;

use crate::flight::{GAME, InRound, Step};
use crate::settings::Settings;

const SECONDS: f32 = 1.5;
const FADE_S: f32 = 0.5;
const OPACITY: f32 = 0.6;
const WIDTH_M: (f32, f32) = (1.0, 4.0);
/// The plane drags it along. Left where the bomb was, it would be behind the camera in half a second.
const DRIFT_MPS: Vec3 = Vec3::new(-0.5, 0.3, 1.3);

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "fireball.wgsl");
    app.add_plugins(MaterialPlugin::<FireMaterial>::default()).add_observer(dress);
    app.add_systems(OnEnter(GAME), prepare).add_systems(Update, burn.in_set(InRound).after(Step::Draw));
}

#[derive(Component)]
#[require(Transform, MeshTag)]
pub(super) struct Fireball {
    origin: Vec3,
    /// 1 is the full size.
    scale: f32,
    age_s: f32,
}

impl Fireball {
    pub(super) fn new(origin: Vec3, scale: f32) -> Self {
        Self { origin, scale, age_s: 0.0 }
    }
}

/// A fireball of no size that lasts all round. It has the shader compiled before play begins, and
/// lends its mesh and material to the real ones.
#[derive(Component)]
struct PilotLight;

#[derive(ShaderType, Clone)]
struct Fire {
    seconds: f32,
    fade_s: f32,
    opacity: f32,
    glare: f32,
}

/// Its mesh's tag holds the bits of its age, so that one material serves every fireball.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct FireMaterial {
    #[uniform(0)]
    fire: Fire,
}

impl Material for FireMaterial {
    fn vertex_shader() -> ShaderRef {
        "embedded://sortie/flight/effects/fireball.wgsl".into()
    }

    fn fragment_shader() -> ShaderRef {
        Self::vertex_shader()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }
}

fn prepare(
    settings: Res<Settings>,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<FireMaterial>>),
    mut commands: Commands,
) -> Result {
    let glare = if settings.reduce_flashes { 0.55 } else { 1.0 };
    let fire = Fire { seconds: SECONDS, fade_s: FADE_S, opacity: OPACITY, glare };
    commands.spawn((
        PilotLight,
        Mesh3d(meshes.add(Sphere::new(0.5).mesh().ico(15)?)),
        MeshMaterial3d(materials.add(FireMaterial { fire })),
        Transform::from_scale(Vec3::ZERO),
        NoFrustumCulling,
        DespawnOnExit(GAME),
    ));
    Ok(())
}

fn dress(
    added: On<Add, Fireball>,
    look: Single<(&Mesh3d, &MeshMaterial3d<FireMaterial>), With<PilotLight>>,
    mut commands: Commands,
) {
    let (mesh, material) = *look;
    // The shader pushes it beyond the bounds of its mesh.
    commands.entity(added.entity).insert((
        mesh.clone(),
        material.clone(),
        NoFrustumCulling,
        DespawnOnExit(GAME),
    ));
}

fn burn(
    time: Res<Time>,
    mut fireballs: Query<(Entity, &mut Fireball, &mut Transform, &mut MeshTag)>,
    mut commands: Commands,
) {
    for (entity, mut fireball, mut transform, mut tag) in &mut fireballs {
        fireball.age_s += time.delta_secs();
        let growth = CubicOutCurve.sample_clamped(fireball.age_s / SECONDS);
        transform.translation = fireball.origin + DRIFT_MPS * fireball.age_s;
        transform.scale = Vec3::splat(fireball.scale * WIDTH_M.0.lerp(WIDTH_M.1, growth));
        tag.0 = fireball.age_s.to_bits();
        if fireball.age_s >= SECONDS {
            commands.entity(entity).despawn();
        }
    }
}
