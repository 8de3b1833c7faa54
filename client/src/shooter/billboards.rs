//! Immediate-mode billboards for light and smoke. Any system may ask for some in a frame, and they all share
//! one mesh and one material.

use bevy::asset::embedded_asset;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;

use super::{GAME, ShooterSystems};
use crate::camera::Viewpoint;
use crate::ui::set_visible;

const MAX_BILLBOARDS: usize = 1536;
/// A halo is no farther than this in front of its object, or it would shine through walls.
const MAX_HALO_LEAD_M: f32 = 0.4;
/// A glare is drawn this share of the way from the camera to its source.
const GLARE_DISTANCE_SHARE: f32 = 0.35;
/// A ring's diameter is this share of its billboard's size. The shader has the same number.
pub(super) const RING_SHARE: f32 = 0.9;

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "billboards.wgsl");
    app.add_plugins(MaterialPlugin::<BillboardMaterial>::default()).init_resource::<BillboardBatch>();
    app.add_systems(Update, flush_batch.in_set(ShooterSystems::Flush));
}

/// The pictures that a billboard can show, in the order of the shader's cases.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BillboardShape {
    /// A light with a hot core.
    Orb,
    /// A light with points.
    Star,
    Ring,
    /// Smoke or shadow, which covers what is behind it.
    Puff,
    /// A solid arrowhead with a dark edge, which points down.
    Chevron,
    /// A solid disc with a dark edge.
    Dot,
    /// A shaft of light, which fades toward its top.
    Beam,
    /// A flat disc, which fills its billboard.
    Disc,
    /// A flat rectangle, which fills its billboard.
    Strip,
    /// A line of light, which is as bright at its ends as in its middle.
    Line,
    /// A solid rectangle with a dark edge.
    Dash,
}

/// Draws billboards for this frame only.
#[derive(SystemParam)]
pub(super) struct Billboards<'w> {
    batch: ResMut<'w, BillboardBatch>,
    viewpoint: Res<'w, Viewpoint>,
}

impl Billboards<'_> {
    /// Draws a billboard that faces the camera, turned by `roll` radians.
    pub(super) fn facing_camera(
        &mut self,
        shape: BillboardShape,
        colour: Color,
        place: Vec3,
        size_m: f32,
        roll: f32,
    ) {
        let rotation = self.viewpoint.transform.rotation * Quat::from_rotation_z(roll);
        self.add(shape, colour, Transform { translation: place, rotation, scale: Vec3::splat(size_m) });
    }

    /// Draws a billboard that lies on level ground.
    pub(super) fn on_ground(&mut self, shape: BillboardShape, colour: Color, ground: Vec3, size_m: f32) {
        let translation = ground + Vec3::Y * 0.04;
        let rotation = Quat::from_rotation_arc(Vec3::Z, Vec3::Y);
        self.add(shape, colour, Transform { translation, rotation, scale: Vec3::splat(size_m) });
    }

    /// Draws a billboard that lies on the ground, with its foot at `from` and its top at `to`.
    pub(super) fn lying(&mut self, shape: BillboardShape, colour: Color, from: Vec3, to: Vec3, width_m: f32) {
        let middle = from.midpoint(to) + Vec3::Y * 0.05;
        let place = Transform::from_translation(middle).aligned_by(Vec3::Y, to - from, Vec3::Z, Vec3::Y);
        self.add(shape, colour, place.with_scale(vec3(width_m, from.distance(to), 1.0)));
    }

    /// Draws a line of light that tapers to both ends.
    pub(super) fn streak(&mut self, colour: Color, from: Vec3, to: Vec3, width_m: f32) {
        let scale = vec3(width_m, from.distance(to) + width_m, 1.0);
        self.add(BillboardShape::Orb, colour, self.between(from, to).with_scale(scale));
    }

    /// Draws an even line of light, which can be joined to others.
    pub(super) fn line(&mut self, colour: Color, from: Vec3, to: Vec3, width_m: f32) {
        let scale = vec3(width_m, from.distance(to), 1.0);
        self.add(BillboardShape::Line, colour, self.between(from, to).with_scale(scale));
    }

    /// The place of a billboard that runs between two points, and is turned about that line to face the camera.
    fn between(&self, from: Vec3, to: Vec3) -> Transform {
        let middle = from.midpoint(to);
        let to_eye = self.viewpoint.transform.translation - middle;
        Transform::from_translation(middle).aligned_by(Vec3::Y, to - from, Vec3::Z, to_eye)
    }

    /// Draws a light round an object. It is drawn a little in front, so that the ground does not cut it in half.
    pub(super) fn halo(&mut self, colour: Color, centre: Vec3, size_m: f32) {
        let place = centre.move_towards(self.viewpoint.transform.translation, size_m.min(MAX_HALO_LEAD_M));
        self.facing_camera(BillboardShape::Orb, colour, place, size_m, 0.0);
    }

    /// Draws the glare of a large light. It is drawn smaller and much nearer, so that floors and walls do not cut it
    /// off in a hard line. It would shine through them, so its source must be in sight.
    pub(super) fn glare(&mut self, colour: Color, source: Vec3, size_m: f32) {
        let place = self.viewpoint.transform.translation.lerp(source, GLARE_DISTANCE_SHARE);
        self.facing_camera(BillboardShape::Orb, colour, place, size_m * GLARE_DISTANCE_SHARE, 0.0);
    }

    /// Draws a shaft of light that rises from `foot`.
    pub(super) fn beam(&mut self, colour: Color, foot: Vec3, height_m: f32, width_m: f32) {
        let middle = foot + Vec3::Y * height_m / 2.0;
        let away = (middle - self.viewpoint.transform.translation).with_y(0.0);
        let place = Transform::from_translation(middle).looking_to(away, Vec3::Y);
        self.add(BillboardShape::Beam, colour, place.with_scale(vec3(width_m, height_m, 1.0)));
    }

    pub(super) fn camera_distance_m(&self, place: Vec3) -> f32 {
        self.viewpoint.transform.translation.distance(place)
    }

    /// The shader reads the mesh tag, which is the colour with the shape in the lowest bit of each channel.
    fn add(&mut self, shape: BillboardShape, colour: Color, place: Transform) {
        let [red, green, blue, alpha] = colour.to_srgba().to_u8_array();
        let with_bit = |channel: u8, bit: u8| channel & !1 | (shape as u8) >> bit & 1;
        let tag =
            u32::from_le_bytes([with_bit(red, 0), with_bit(green, 1), with_bit(blue, 2), with_bit(alpha, 3)]);
        if self.batch.shapes.len() < MAX_BILLBOARDS {
            self.batch.shapes.push((place, MeshTag(tag)));
        }
    }
}

/// The billboards that have been asked for in this frame.
#[derive(Resource)]
struct BillboardBatch {
    shapes: Vec<(Transform, MeshTag)>,
    square: Handle<Mesh>,
    material: Handle<BillboardMaterial>,
}

impl FromWorld for BillboardBatch {
    fn from_world(world: &mut World) -> Self {
        let square = world.add_asset(Rectangle::from_length(1.0));
        Self { shapes: Vec::new(), square, material: world.add_asset(BillboardMaterial {}) }
    }
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct BillboardMaterial {}

impl Material for BillboardMaterial {
    fn vertex_shader() -> ShaderRef {
        "embedded://sortie/shooter/billboards.wgsl".into()
    }

    fn fragment_shader() -> ShaderRef {
        Self::vertex_shader()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Premultiplied
    }
}

/// A pooled entity, which shows a different billboard in each frame.
#[derive(Component)]
#[require(NotShadowCaster, NoFrustumCulling)]
struct BillboardQuad;

/// Assigns this frame's billboards to the pooled quads, hides the spare quads, and spawns more if there are
/// too few.
fn flush_batch(
    batch: ResMut<BillboardBatch>,
    mut quads: Query<(&mut Transform, &mut MeshTag, &mut Visibility), With<BillboardQuad>>,
    mut commands: Commands,
) {
    let BillboardBatch { shapes, square, material } = batch.into_inner();
    let mut shapes = shapes.drain(..);
    for (mut transform, mut tag, mut visibility) in &mut quads {
        let shape = shapes.next();
        set_visible(&mut visibility, shape.is_some());
        if let Some(shape) = shape {
            (*transform, *tag) = shape;
        }
    }
    for shape in shapes {
        commands.spawn((
            BillboardQuad,
            shape,
            Mesh3d(square.clone()),
            MeshMaterial3d(material.clone()),
            DespawnOnExit(GAME),
        ));
    }
}
