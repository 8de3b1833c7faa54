//! Draws billows, the faceted balls of fire and smoke that explosions and rocket trails are made of.

use bevy::asset::embedded_asset;
use bevy::light::NotShadowCaster;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;

use crate::camera::Viewpoint;
use crate::particles::Particles;
use crate::settings::Settings;
use crate::shading::colour_tag;
use crate::shooter::{GAME, ShooterSystems};
use crate::ui::set_visible;

/// A billow is no wider than this share of its distance from the camera, so that none fills the screen.
const MAX_WIDTH_PER_M: f32 = 0.42;
/// With flashes reduced, fire is no hotter than this.
const REDUCED_HEAT: f32 = 0.55;

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "billows.wgsl");
    app.add_plugins(MaterialPlugin::<BillowMaterial>::default());
    app.init_resource::<BillowAssets>();
    app.add_systems(Update, draw_billows.in_set(ShooterSystems::Flush));
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct BillowMaterial {}

impl Material for BillowMaterial {
    fn vertex_shader() -> ShaderRef {
        "embedded://sortie/shooter/effects/billows.wgsl".into()
    }

    fn fragment_shader() -> ShaderRef {
        Self::vertex_shader()
    }
}

#[derive(Resource)]
struct BillowAssets {
    ball: Handle<Mesh>,
    material: Handle<BillowMaterial>,
}

impl FromWorld for BillowAssets {
    fn from_world(world: &mut World) -> Self {
        let ball = Sphere::new(0.5).mesh().ico(1).expect("one subdivision is within the limit");
        let ball = world.add_asset(ball.with_duplicated_vertices().with_computed_flat_normals());
        Self { ball, material: world.add_asset(BillowMaterial {}) }
    }
}

/// A pooled entity, which shows a different billow in each frame.
#[derive(Component)]
#[require(NotShadowCaster)]
struct BillowBall;

fn draw_billows(
    particles: Res<Particles>,
    viewpoint: Res<Viewpoint>,
    settings: Res<Settings>,
    assets: Res<BillowAssets>,
    mut balls: Query<(&mut Transform, &mut MeshTag, &mut Visibility), With<BillowBall>>,
    mut commands: Commands,
) {
    let max_heat = if settings.reduce_flashes { REDUCED_HEAT } else { 1.0 };
    let mut billows = particles.billows().map(|(heat, particle)| {
        let translation = particle.position();
        let max_width_m = MAX_WIDTH_PER_M * viewpoint.transform.translation.distance(translation);
        let roll = particle.roll_radians();
        let transform = Transform {
            translation,
            rotation: Quat::from_euler(EulerRot::YXZ, roll, 2.0 * roll + heat, 0.0),
            scale: Vec3::splat(particle.size_m().min(max_width_m).max(0.001)),
        };
        (transform, colour_tag(particle.colour(), (heat.min(max_heat) * 255.0) as u8))
    });
    for (mut transform, mut tag, mut visibility) in &mut balls {
        let billow = billows.next();
        set_visible(&mut visibility, billow.is_some());
        if let Some(billow) = billow {
            (*transform, *tag) = billow;
        }
    }
    for billow in billows {
        let drawn = (Mesh3d(assets.ball.clone()), MeshMaterial3d(assets.material.clone()));
        commands.spawn((BillowBall, billow, drawn, DespawnOnExit(GAME)));
    }
}
