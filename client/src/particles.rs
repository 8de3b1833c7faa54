//! Small solids that fly and shrink away, for the flight and the crypt. The shooter's are soft and flat,
//! and are painted with its tracers.

use std::collections::HashMap;

use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use sortie_core::Rng;

use crate::easing::ramp;
use crate::round::ActiveGame;

const MAX_PARTICLES: usize = 400;
/// How fast the air stops a throw, per second.
const DRAG: f32 = 3.5;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Kit>().add_systems(PostUpdate, fly.before(TransformSystems::Propagate));
}

/// A kind of particle.
#[derive(Clone, Copy)]
pub(crate) struct Spray {
    pub(crate) colour: Color,
    /// Long and pointed along its way, rather than round.
    pub(crate) is_shard: bool,
    pub(crate) size_m: f32,
    /// How far to the side of its origin it may start.
    pub(crate) spread_m: f32,
    /// The most at which one is thrown, in any direction.
    pub(crate) speed_mps: f32,
    /// The wind or the draught that carries it.
    pub(crate) drift_mps: Vec3,
    pub(crate) gravity_mps2: f32,
    pub(crate) seconds: f32,
}

impl Spray {
    /// A white ball that stays where it is.
    pub(crate) const STILL: Self = Self {
        colour: Color::WHITE,
        is_shard: false,
        size_m: 0.25,
        spread_m: 0.0,
        speed_mps: 0.0,
        drift_mps: Vec3::ZERO,
        gravity_mps2: 0.0,
        seconds: 1.0,
    };
}

/// Its place is a function of its age, so the frame rate does not matter.
#[derive(Component, Clone, Copy)]
struct Particle {
    spray: Spray,
    origin: Vec3,
    velocity: Vec3,
    age_s: f32,
}

#[derive(Resource)]
struct Kit {
    ball: Handle<Mesh>,
    shard: Handle<Mesh>,
    /// One for each colour, so that like particles are drawn together.
    paints: HashMap<[u32; 4], Handle<StandardMaterial>>,
    rng: Rng,
    flying: usize,
}

impl FromWorld for Kit {
    fn from_world(world: &mut World) -> Self {
        let ball = world.add_asset(Sphere::new(0.5).mesh().uv(10, 6));
        let shard = world.add_asset(Sphere::new(0.5).mesh().uv(4, 2).scaled_by(vec3(0.55, 1.3, 0.55)));
        Self { ball, shard, paints: default(), rng: Rng::new(0), flying: 0 }
    }
}

#[derive(SystemParam)]
pub(crate) struct Emitter<'w, 's> {
    kit: ResMut<'w, Kit>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
    game: Res<'w, State<ActiveGame>>,
    commands: Commands<'w, 's>,
}

impl Emitter<'_, '_> {
    pub(crate) fn burst(&mut self, spray: Spray, origin: Vec3, count: u8) {
        (0..count).for_each(|_| self.emit(spray, origin, 0.0));
    }

    /// One particle, which left `origin` that long ago.
    pub(crate) fn emit(&mut self, mut spray: Spray, origin: Vec3, age_s: f32) {
        let Kit { ball, shard, paints, rng, flying } = &mut *self.kit;
        if *flying >= MAX_PARTICLES {
            return;
        }
        *flying += 1;
        let heading = Vec3::from_array([(); 3].map(|()| rng.between(-1.0, 1.0))).normalize_or(Vec3::Y);
        let velocity = heading * spray.speed_mps * rng.between(0.45, 1.0);
        spray.size_m *= rng.between(0.6, 1.0);
        let paint = paints
            .entry(spray.colour.to_linear().to_f32_array().map(f32::to_bits))
            .or_insert_with(|| self.materials.add(StandardMaterial { unlit: true, ..spray.colour.into() }));
        self.commands.spawn((
            Particle { spray, origin: origin + heading.with_y(0.0) * spray.spread_m, velocity, age_s },
            Mesh3d(if spray.is_shard { shard.clone() } else { ball.clone() }),
            MeshMaterial3d(paint.clone()),
            NotShadowCaster,
            Transform::from_rotation(Quat::from_rotation_arc(Vec3::Y, heading)),
            DespawnOnExit(**self.game),
        ));
    }
}

/// Each is placed before it ages, so the briefest is seen at any frame rate.
fn fly(
    (time, mut kit): (Res<Time>, ResMut<Kit>),
    mut particles: Query<(Entity, &mut Particle, &mut Transform)>,
    mut commands: Commands,
) {
    kit.flying = particles.count();
    for (entity, mut particle, mut transform) in &mut particles {
        let Particle { spray, origin, velocity, age_s } = *particle;
        let thrown = velocity * (1.0 - (-DRAG * age_s).exp()) / DRAG;
        let carried = (spray.drift_mps - Vec3::Y * spray.gravity_mps2 * age_s / 2.0) * age_s;
        let life = age_s / spray.seconds;
        transform.translation = origin + thrown + carried;
        transform.scale = Vec3::splat(spray.size_m * ramp(-0.15, 0.2, life) * ramp(1.0, 0.3, life));
        particle.age_s += time.delta_secs();
        if life >= 1.0 {
            commands.entity(entity).despawn();
        }
    }
}
