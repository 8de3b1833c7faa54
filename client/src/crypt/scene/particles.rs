//! Dust, chips and sparks: small solids that fly and shrink away.

use std::f32::consts::TAU;

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use sortie_core::Rng;

use super::{FLAME, ICE};
use crate::crypt::{GAME, Step};

const MAX_PARTICLES: usize = 200;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Puff>().init_resource::<Supplies>();
    app.add_systems(Update, (fly, scatter).chain().in_set(Step::Label));
}

/// Scatters some particles.
#[derive(Message)]
pub(super) struct Puff {
    pub(super) stuff: Stuff,
    pub(super) place: Vec3,
    pub(super) count: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Stuff {
    Dust,
    Chip,
    Spark,
    Ember,
    Mote,
}

#[derive(Clone, Copy)]
struct Nature {
    colour: Color,
    radius_m: f32,
    /// How far from the puff's place they start.
    spread_m: f32,
    /// Outward and upward.
    speed_mps: Vec2,
    gravity_mps2: f32,
    life_s: f32,
}

impl Stuff {
    const ALL: [Self; 5] = [Self::Dust, Self::Chip, Self::Spark, Self::Ember, Self::Mote];

    fn nature(self) -> Nature {
        let (colour, radius_m, spread_m, speed_mps, gravity_mps2, life_s) = match self {
            Self::Dust => (Color::srgba(0.9, 0.85, 0.78, 0.35), 0.13, 0.24, vec2(0.6, 0.5), 0.0, 0.45),
            Self::Chip => (Color::srgb(0.8, 0.7, 0.52), 0.07, 0.25, vec2(1.2, 2.6), 9.0, 0.7),
            Self::Spark => (Color::linear_rgb(4.0, 2.4, 0.7), 0.045, 0.05, vec2(3.0, 2.5), 7.0, 0.35),
            Self::Ember => {
                ((FLAME.to_linear() * 3.0).with_alpha(1.0).into(), 0.028, 0.06, vec2(0.12, 0.7), 0.0, 1.3)
            }
            Self::Mote => {
                ((ICE.to_linear() * 2.0).with_alpha(0.9).into(), 0.04, 0.32, vec2(0.05, 1.1), 0.0, 1.3)
            }
        };
        Nature { colour, radius_m, spread_m, speed_mps, gravity_mps2, life_s }
    }
}

#[derive(Resource)]
struct Supplies {
    mesh: Handle<Mesh>,
    materials: [Handle<StandardMaterial>; Stuff::ALL.len()],
    rng: Rng,
}

impl FromWorld for Supplies {
    fn from_world(world: &mut World) -> Self {
        let material = |stuff: Stuff| StandardMaterial { unlit: true, ..stuff.nature().colour.into() };
        Self {
            mesh: world.add_asset(Sphere::new(1.0).mesh().uv(8, 5)),
            materials: Stuff::ALL.map(|stuff| world.add_asset(material(stuff))),
            rng: Rng::new(0),
        }
    }
}

#[derive(Component)]
struct Particle {
    nature: Nature,
    start: Vec3,
    velocity: Vec3,
    age_s: f32,
}

impl Particle {
    fn transform(&self) -> Transform {
        let Nature { radius_m, gravity_mps2, life_s, .. } = self.nature;
        let drop = Vec3::NEG_Y * gravity_mps2 * self.age_s.powi(2) / 2.0;
        Transform::from_translation(self.start + self.velocity * self.age_s + drop)
            .with_scale(Vec3::splat(radius_m * (1.0 - (self.age_s / life_s).powi(2))))
    }
}

fn scatter(
    mut puffs: MessageReader<Puff>,
    mut supplies: ResMut<Supplies>,
    flying: Query<(), With<Particle>>,
    mut commands: Commands,
) {
    let Supplies { mesh, materials, rng } = &mut *supplies;
    let wanted: Vec<_> = puffs.read().flat_map(|puff| std::iter::repeat_n(puff, puff.count)).collect();
    for puff in wanted.into_iter().take(MAX_PARTICLES.saturating_sub(flying.count())) {
        let mut nature = puff.stuff.nature();
        nature.radius_m *= rng.between(0.6, 1.0);
        let out = Quat::from_rotation_y(rng.between(0.0, TAU)) * Vec3::X * rng.between(0.4, 1.0);
        let velocity = out * nature.speed_mps.x + Vec3::Y * nature.speed_mps.y * rng.between(0.4, 1.0);
        let particle = Particle { nature, start: puff.place + out * nature.spread_m, velocity, age_s: 0.0 };
        let look =
            (Mesh3d(mesh.clone()), MeshMaterial3d(materials[puff.stuff as usize].clone()), NotShadowCaster);
        commands.spawn((particle.transform(), particle, look, DespawnOnExit(GAME)));
    }
}

fn fly(
    time: Res<Time>,
    mut particles: Query<(Entity, &mut Particle, &mut Transform)>,
    mut commands: Commands,
) {
    for (entity, mut particle, mut transform) in &mut particles {
        particle.age_s += time.delta_secs();
        if particle.age_s < particle.nature.life_s {
            *transform = particle.transform();
        } else {
            commands.entity(entity).despawn();
        }
    }
}
