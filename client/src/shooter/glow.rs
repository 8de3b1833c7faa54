//! Soft, flat shapes of light and smoke. Anything may ask for some in each frame; all share one mesh and
//! one material.

use bevy::asset::embedded_asset;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;

use super::{GAME, Step};
use crate::camera::Viewpoint;
use crate::ui::set_visible;

const MAX_SHAPES: usize = 1024;

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "glow.wgsl");
    app.add_plugins(MaterialPlugin::<GlowMaterial>::default()).init_resource::<Easel>();
    app.add_systems(Update, paint.in_set(Step::Paint));
}

/// In the order of the shader's cases.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// Light with a hot core.
    Orb,
    /// Light with points.
    Star,
    Ring,
    /// Smoke or shadow, which covers what is behind it.
    Puff,
}

/// Draws shapes for this frame only.
#[derive(SystemParam)]
pub(super) struct Brush<'w> {
    easel: ResMut<'w, Easel>,
    viewpoint: Res<'w, Viewpoint>,
}

impl Brush<'_> {
    /// A shape that faces the camera, turned by `roll` radians.
    pub(super) fn dot(&mut self, shape: Shape, colour: Color, place: Vec3, size_m: f32, roll: f32) {
        let rotation = self.viewpoint.transform.rotation * Quat::from_rotation_z(roll);
        self.add(shape, colour, Transform { translation: place, rotation, scale: Vec3::splat(size_m) });
    }

    /// A shape that lies on level ground.
    pub(super) fn mat(&mut self, shape: Shape, colour: Color, ground: Vec3, size_m: f32) {
        let (translation, rotation) = (ground + Vec3::Y * 0.04, Quat::from_rotation_arc(Vec3::Z, Vec3::Y));
        self.add(shape, colour, Transform { translation, rotation, scale: Vec3::splat(size_m) });
    }

    /// A line of light.
    pub(super) fn streak(&mut self, colour: Color, from: Vec3, to: Vec3, width_m: f32) {
        let middle = from.midpoint(to);
        let to_eye = self.viewpoint.transform.translation - middle;
        let place = Transform::from_translation(middle).aligned_by(Vec3::Y, to - from, Vec3::Z, to_eye);
        self.add(Shape::Orb, colour, place.with_scale(vec3(width_m, from.distance(to) + width_m, 1.0)));
    }

    pub(super) fn distance_m(&self, place: Vec3) -> f32 {
        self.viewpoint.transform.translation.distance(place)
    }

    /// The tag is the colour, with the shape in place of the lowest two bits of its alpha.
    fn add(&mut self, shape: Shape, colour: Color, place: Transform) {
        let [red, green, blue, alpha] = colour.to_srgba().to_u8_array();
        let tag = u32::from_le_bytes([red, green, blue, alpha & !3 | shape as u8]);
        if self.easel.shapes.len() < MAX_SHAPES {
            self.easel.shapes.push((place, MeshTag(tag)));
        }
    }
}

#[derive(Resource)]
struct Easel {
    shapes: Vec<(Transform, MeshTag)>,
    square: Handle<Mesh>,
    material: Handle<GlowMaterial>,
}

impl FromWorld for Easel {
    fn from_world(world: &mut World) -> Self {
        let square = world.add_asset(Rectangle::from_length(1.0));
        Self { shapes: Vec::new(), square, material: world.add_asset(GlowMaterial {}) }
    }
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct GlowMaterial {}

impl Material for GlowMaterial {
    fn fragment_shader() -> ShaderRef {
        "embedded://sortie/shooter/glow.wgsl".into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Premultiplied
    }
}

/// An entity that shows whichever shape it is dealt.
#[derive(Component)]
#[require(NotShadowCaster, NoFrustumCulling)]
struct Card;

fn paint(
    easel: ResMut<Easel>,
    mut cards: Query<(&mut Transform, &mut MeshTag, &mut Visibility), With<Card>>,
    mut commands: Commands,
) {
    let Easel { shapes, square, material } = easel.into_inner();
    let mut shapes = shapes.drain(..);
    for (mut transform, mut tag, mut visibility) in &mut cards {
        let shape = shapes.next();
        set_visible(&mut visibility, shape.is_some());
        if let Some(shape) = shape {
            (*transform, *tag) = shape;
        }
    }
    for shape in shapes {
        commands.spawn((
            Card,
            shape,
            Mesh3d(square.clone()),
            MeshMaterial3d(material.clone()),
            DespawnOnExit(GAME),
        ));
    }
}
