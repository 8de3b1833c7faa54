//! The main camera: its position, lighting, fog, quality settings and shake.

use bevy::camera::Hdr;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::light::CascadeShadowConfigBuilder;
use bevy::light::cluster::{ClusterConfig, GlobalClusterSettings};
use bevy::pbr::MAX_CASCADES_PER_LIGHT;
use bevy::post_process::bloom::Bloom;
use bevy::prelude::*;

use crate::round::{Cut, Watching};
use crate::settings::{Quality, Settings};

const FAR_M: f32 = 1500.0;
/// The amplitude of a shake of strength 1.
const SHAKE_RADIANS: f32 = 0.03;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Viewpoint>();
    app.init_resource::<Atmosphere>();
    app.add_message::<Shake>();
    app.add_systems(Startup, spawn);
    let has_changed = resource_changed::<Atmosphere>.or_else(resource_changed::<Settings>);
    app.add_systems(
        PostUpdate,
        (position_camera, apply_atmosphere.run_if(has_changed)).before(TransformSystems::Propagate),
    );
}

#[derive(Component)]
pub(crate) struct MainCamera;

/// Where the camera is, before any shake. A scene sets it during `Update`.
#[derive(Resource, Clone, Copy, Default)]
pub(crate) struct Viewpoint {
    pub(crate) transform: Transform,
    /// The vertical field of view. With `None`, the player's setting is used.
    pub(crate) field_of_view_deg: Option<f32>,
}

/// A scene's sunlight, ambient light and fog. Each scene inserts its own on entering.
#[derive(Resource, Clone, Copy)]
pub(crate) struct Atmosphere {
    pub(crate) background: Color,
    pub(crate) sun: Color,
    pub(crate) sun_lux: f32,
    /// The direction in which the sunlight travels.
    pub(crate) sun_direction: Vec3,
    /// How far from the camera shadows are drawn. There are none at 0, or on low quality.
    pub(crate) shadow_m: f32,
    /// The colour of the ambient light.
    pub(crate) shade: Color,
    pub(crate) shade_brightness: f32,
    pub(crate) fog: Color,
    /// Where the fog begins, and where it hides everything.
    pub(crate) fog_m: (f32, f32),
}

impl Default for Atmosphere {
    fn default() -> Self {
        Self {
            background: crate::theme::INK,
            sun: Color::srgb(1.0, 0.88, 0.72),
            sun_lux: 3000.0,
            sun_direction: Vec3::new(-0.6, -0.6, -0.4),
            shadow_m: 0.0,
            shade: Color::srgb(0.7, 0.8, 1.0),
            shade_brightness: 500.0,
            fog: crate::theme::INK,
            fog_m: (FAR_M, 2.0 * FAR_M),
        }
    }
}

/// Shakes the camera. A stronger shake replaces a weaker one.
#[derive(Message, Clone, Copy, Default)]
pub(crate) struct Shake {
    /// About 0.2 for a shot, and 1 for an explosion.
    pub(crate) strength: f32,
    pub(crate) seconds: f32,
}

#[derive(Component)]
struct Sun;

fn spawn(mut clusters: ResMut<GlobalClusterSettings>, mut commands: Commands) {
    // No scene has more than a few point lights, so sorting them into clusters costs more than it saves.
    clusters.gpu_clustering = None;
    commands.spawn((
        MainCamera,
        Camera3d::default(),
        Tonemapping::None,
        ClusterConfig::Single,
        IsDefaultUiCamera,
    ));
    commands.spawn((Sun, DirectionalLight::default()));
}

/// Moves the camera to the [`Viewpoint`], and adds the current shake. A free camera never shakes, nor does a paused one,
/// which would be left aiming off the mark.
#[expect(clippy::too_many_arguments, reason = "each of them starts, ends or scales a shake")]
fn position_camera(
    viewpoint: Res<Viewpoint>,
    settings: Res<Settings>,
    time: Res<Time>,
    watching: Option<Res<Watching>>,
    mut cuts: MessageReader<Cut>,
    mut shakes: MessageReader<Shake>,
    mut current: Local<Shake>,
    camera: Single<(&mut Transform, &mut Projection), With<MainCamera>>,
) {
    let left_s = (current.seconds - time.delta_secs()).max(0.0);
    current.strength *= left_s / current.seconds.max(f32::EPSILON);
    current.seconds = left_s;
    for &shake in shakes.read() {
        if shake.strength > current.strength {
            *current = shake;
        }
    }
    let is_steady = watching.is_some_and(|watching| watching.is_free_camera() || time.delta().is_zero());
    if cuts.read().count() > 0 || is_steady {
        *current = Shake::default();
    }

    let amplitude = current.strength * SHAKE_RADIANS * if settings.reduce_shake { 0.15 } else { 1.0 };
    let [pitch, yaw, roll] =
        [71.0, 53.0, 37.0].map(|rate: f32| amplitude * (rate * time.elapsed_secs_wrapped()).sin());
    let (mut transform, mut projection) = camera.into_inner();
    *transform =
        viewpoint.transform * Transform::from_rotation(Quat::from_euler(EulerRot::XYZ, pitch, yaw, roll));
    let fov = viewpoint.field_of_view_deg.unwrap_or(settings.field_of_view_deg).to_radians();
    if let Projection::Perspective(perspective) = &*projection
        && (perspective.fov, perspective.far) != (fov, FAR_M)
    {
        *projection =
            Projection::Perspective(PerspectiveProjection { fov, far: FAR_M, ..perspective.clone() });
    }
}

/// Applies the [`Atmosphere`] and the quality setting to the camera and the sun.
fn apply_atmosphere(
    atmosphere: Res<Atmosphere>,
    settings: Res<Settings>,
    camera: Single<Entity, With<MainCamera>>,
    sun: Single<Entity, With<Sun>>,
    mut commands: Commands,
) {
    let (start, end) = atmosphere.fog_m;
    commands.insert_resource(ClearColor(atmosphere.background));
    let mut camera = commands.entity(*camera);
    camera.insert((
        DistanceFog { color: atmosphere.fog, falloff: FogFalloff::Linear { start, end }, ..default() },
        AmbientLight { color: atmosphere.shade, brightness: atmosphere.shade_brightness, ..default() },
        if settings.quality == Quality::Low { Msaa::Off } else { Msaa::Sample4 },
    ));
    if settings.quality == Quality::Low {
        camera.remove::<(Bloom, Hdr)>();
    } else {
        camera.insert(Bloom { intensity: 0.1, ..Bloom::NATURAL });
    }

    let shadow_maps_enabled = settings.quality > Quality::Low && atmosphere.shadow_m > 0.0;
    let maximum_distance = atmosphere.shadow_m.max(4.0);
    // WebGL2 has only one cascade, which must then cover the whole distance.
    let num_cascades = MAX_CASCADES_PER_LIGHT.min(if settings.quality == Quality::High { 3 } else { 1 });
    let first_cascade_far_bound = maximum_distance / 4.0;
    commands.entity(*sun).insert((
        DirectionalLight {
            color: atmosphere.sun,
            illuminance: atmosphere.sun_lux,
            shadow_maps_enabled,
            ..default()
        },
        Transform::default().looking_to(atmosphere.sun_direction, Vec3::Y),
        CascadeShadowConfigBuilder { num_cascades, maximum_distance, first_cascade_far_bound, ..default() }
            .build(),
    ));
}
