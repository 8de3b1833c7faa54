//! A bomb's explosion.

use bevy::asset::embedded_asset;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, ShaderType};
use bevy::shader::ShaderRef;

use crate::easing_clock::EasingClock;
use crate::flight::{FlightSystems, GAME, InRound};
use crate::settings::Settings;

const LIFETIME_S: f32 = 1.5;
const FADE_S: f32 = 0.5;
const OPACITY: f32 = 0.6;
const START_WIDTH_M: f32 = 1.0;
const END_WIDTH_M: f32 = 4.0;
/// A fireball nearly keeps up with the plane. Left where the bomb was, it would be behind the camera in half
/// a second.
const DRIFT_MPS: Vec3 = Vec3::new(-0.5, 0.3, 1.3);

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "fireball.wgsl");
    app.add_plugins(MaterialPlugin::<FireMaterial>::default());
    app.add_observer(attach_mesh);
    app.add_systems(OnEnter(GAME), spawn_template);
    app.add_systems(Update, animate_fireballs.in_set(InRound).after(FlightSystems::Draw));
}

#[derive(Component)]
#[require(Transform, MeshTag)]
pub(super) struct Fireball {
    origin: Vec3,
    /// The fireball's size, where 1 is that of one on the followed plane.
    scale: f32,
    age_s: f32,
}

impl Fireball {
    pub(super) fn new(origin: Vec3, scale: f32) -> Self {
        Self { origin, scale, age_s: 0.0 }
    }
}

/// A fireball of zero size that exists for the whole round. It makes the shader compile before play begins,
/// and real fireballs copy its mesh and material.
#[derive(Component)]
struct FireballTemplate;

/// The uniform that `fireball.wgsl` declares.
#[derive(ShaderType, Clone)]
struct Fire {
    seconds: f32,
    fade_s: f32,
    opacity: f32,
    glare: f32,
}

/// One material serves every fireball. The mesh's tag holds the bits of an `f32`: the fireball's age.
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

fn spawn_template(
    settings: Res<Settings>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<FireMaterial>>,
    mut commands: Commands,
) -> Result {
    let glare = if settings.reduce_flashes { 0.55 } else { 1.0 };
    let fire = Fire { seconds: LIFETIME_S, fade_s: FADE_S, opacity: OPACITY, glare };
    commands.spawn((
        FireballTemplate,
        Mesh3d(meshes.add(Sphere::new(0.5).mesh().ico(15)?)),
        MeshMaterial3d(materials.add(FireMaterial { fire })),
        Transform::from_scale(Vec3::ZERO),
        NoFrustumCulling,
        DespawnOnExit(GAME),
    ));
    Ok(())
}

fn attach_mesh(
    added: On<Add, Fireball>,
    template: Single<(&Mesh3d, &MeshMaterial3d<FireMaterial>), With<FireballTemplate>>,
    mut commands: Commands,
) {
    let (mesh, material) = *template;
    // The shader moves vertices beyond the mesh's bounds, so the fireball must not be culled.
    commands.entity(added.entity).insert((
        mesh.clone(),
        material.clone(),
        NoFrustumCulling,
        DespawnOnExit(GAME),
    ));
}

fn animate_fireballs(
    clock: Res<EasingClock>,
    mut fireballs: Query<(Entity, &mut Fireball, &mut Transform, &mut MeshTag)>,
    mut commands: Commands,
) {
    for (entity, mut fireball, mut transform, mut tag) in &mut fireballs {
        fireball.age_s += clock.delta_s;
        let growth = CubicOutCurve.sample_clamped(fireball.age_s / LIFETIME_S);
        transform.translation = fireball.origin + DRIFT_MPS * fireball.age_s;
        transform.scale = Vec3::splat(fireball.scale * START_WIDTH_M.lerp(END_WIDTH_M, growth));
        tag.0 = fireball.age_s.to_bits();
        if fireball.age_s >= LIFETIME_S {
            commands.entity(entity).despawn();
        }
    }
}
