//! The particle system, which all games share. It runs on the CPU.
//!
//! A game describes a [`ParticleKind`] and emits some through the [`Emitter`]. This module throws, moves,
//! fades and removes them. It draws the solid ones as meshes. A game that emits billboards draws
//! [`Particles::billboards`] in the same batch as its other billboards, and one that emits billows draws
//! [`Particles::billows`].
//!
//! No crate fits: `bevy_hanabi` needs compute shaders, which WebGL2 lacks, and `bevy_firework` draws no
//! meshes.

use std::collections::{HashMap, VecDeque};

use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy::state::state::StateTransitionSystems;
use sortie_core::Rng;

use crate::easing::ramp;
use crate::round::{ActiveGame, Cut};

/// The most particles that exist at once. Beyond this, each new one replaces the oldest.
const MAX_PARTICLES: usize = 800;
/// The slowest throw, as a share of [`ParticleKind::speed_mps`].
const MIN_SPEED_SHARE: f32 = 0.45;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Particles>();
    app.init_resource::<SolidAssets>();
    app.add_systems(
        StateTransition,
        remove_all.run_if(state_changed::<ActiveGame>).in_set(StateTransitionSystems::ExitSchedules),
    );
    // This comes between the frame's round and anything that it emits.
    app.add_message::<Cut>();
    app.add_systems(
        StateTransition,
        remove_all.run_if(on_message::<Cut>).before(StateTransitionSystems::ExitSchedules),
    );
    // Particles are placed before they age, so that the briefest is seen at any frame rate.
    app.add_systems(
        PostUpdate,
        (place_solids, age_particles, despawn_unused_meshes).chain().before(TransformSystems::Propagate),
    );
}

/// How a particle is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ParticleShape {
    /// A solid ball, which swells and then shrinks away.
    Ball,
    /// A solid like a ball, but long and pointed in the direction of its throw.
    Shard,
    /// A ball like the solid one, which is fire for that percentage of its life, and then smoke of its colour.
    Billow { burning_percent: u8 },
    /// A soft, flat image.
    Billboard(ParticleBillboard),
}

/// The image on a billboard particle, and how it changes with age.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ParticleBillboard {
    /// A streak of light along the particle's path, which dims.
    Spark,
    /// Smoke or dust, which swells and fades.
    Puff,
    /// A ring that lies on the ground, spreads and fades.
    Ripple,
    /// A star of light, which shrinks.
    Glint,
    /// A mark that keeps its size and fades.
    Scorch,
    /// The same, lying on the ground.
    Stain,
    /// A ring that faces the camera, spreads and fades.
    Shockwave,
    /// A ball of light, which dims.
    Flash,
}

/// What a kind of particle looks like, and how it moves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ParticleKind {
    pub(crate) shape: ParticleShape,
    pub(crate) colour: Color,
    /// The greatest width that a particle can have.
    pub(crate) size_m: f32,
    /// The largest share by which a particle's size is reduced at random.
    pub(crate) size_variation: f32,
    /// How far to the side of its origin a particle may start.
    pub(crate) spread_m: f32,
    /// The greatest speed at which a particle is thrown. The direction is random.
    pub(crate) speed_mps: f32,
    /// The rate at which the air slows that throw, per second.
    pub(crate) drag_per_s: f32,
    /// A steady velocity that is added to the throw, such as the wind's.
    pub(crate) drift_mps: Vec3,
    pub(crate) gravity_mps2: f32,
    pub(crate) lifetime_s: f32,
    /// The largest share by which a particle's lifetime is made longer or shorter at random.
    pub(crate) lifetime_variation: f32,
}

impl ParticleKind {
    /// A white ball that stays where it is. Kinds of solid particle start from these values.
    pub(crate) const SOLID: Self = Self {
        shape: ParticleShape::Ball,
        colour: Color::WHITE,
        size_m: 0.25,
        size_variation: 0.4,
        spread_m: 0.0,
        speed_mps: 0.0,
        drag_per_s: 3.5,
        drift_mps: Vec3::ZERO,
        gravity_mps2: 0.0,
        lifetime_s: 1.0,
        lifetime_variation: 0.0,
    };

    /// A billow that stays where it is.
    pub(crate) const fn billow(burning_percent: u8, lifetime_s: f32) -> Self {
        Self {
            shape: ParticleShape::Billow { burning_percent },
            lifetime_s,
            lifetime_variation: 0.25,
            ..Self::SOLID
        }
    }

    /// A white billboard that stays where it is. Kinds of billboard particle start from these values.
    pub(crate) const fn billboard(billboard: ParticleBillboard, lifetime_s: f32) -> Self {
        Self {
            shape: ParticleShape::Billboard(billboard),
            size_variation: 0.0,
            drag_per_s: 0.0,
            lifetime_s,
            lifetime_variation: 0.3,
            ..Self::SOLID
        }
    }
}

/// One particle. Its position, size and colour are functions of its age, so the frame rate does not matter.
pub(crate) struct Particle {
    /// The particle's kind, with the size and the lifetime that were drawn for this particle.
    kind: ParticleKind,
    origin: Vec3,
    throw_mps: Vec3,
    age_s: f32,
    /// The entity that shows a solid particle.
    mesh: Option<Entity>,
}

impl Particle {
    fn new(mut kind: ParticleKind, origin: Vec3, age_s: f32, rng: &mut Rng) -> Self {
        let heading = Vec3::from_array([(); 3].map(|()| rng.between(-1.0, 1.0))).normalize_or(Vec3::Y);
        let throw_mps = heading * kind.speed_mps * rng.between(MIN_SPEED_SHARE, 1.0);
        kind.size_m *= 1.0 - kind.size_variation * rng.between(0.0, 1.0);
        kind.lifetime_s *= 1.0 + kind.lifetime_variation * rng.between(-1.0, 1.0);
        Self { kind, origin: origin + heading.with_y(0.0) * kind.spread_m, throw_mps, age_s, mesh: None }
    }

    pub(crate) fn position(&self) -> Vec3 {
        self.position_after(0.0)
    }

    /// Where the particle will be in that many seconds.
    pub(crate) fn position_after(&self, seconds: f32) -> Vec3 {
        let ParticleKind { drag_per_s, drift_mps, gravity_mps2, .. } = self.kind;
        let age_s = self.age_s + seconds;
        let thrown_s =
            if drag_per_s > 0.0 { (1.0 - (-drag_per_s * age_s).exp()) / drag_per_s } else { age_s };
        let carried = (drift_mps - Vec3::Y * gravity_mps2 * age_s / 2.0) * age_s;
        self.origin + self.throw_mps * thrown_s + carried
    }

    pub(crate) fn size_m(&self) -> f32 {
        let left = self.life_left();
        let share = match self.kind.shape {
            ParticleShape::Ball | ParticleShape::Shard => ramp(1.15, 0.8, left) * ramp(0.0, 0.7, left),
            ParticleShape::Billow { .. } => ramp(1.15, 0.85, left) * ramp(0.0, 0.65, left).sqrt(),
            ParticleShape::Billboard(billboard) => match billboard {
                ParticleBillboard::Puff | ParticleBillboard::Ripple | ParticleBillboard::Shockwave => {
                    1.0 - 0.8 * left.powi(3)
                }
                ParticleBillboard::Glint => left,
                ParticleBillboard::Spark
                | ParticleBillboard::Scorch
                | ParticleBillboard::Stain
                | ParticleBillboard::Flash => 1.0,
            },
        };
        self.kind.size_m * share
    }

    pub(crate) fn colour(&self) -> Color {
        let left = self.life_left();
        let opacity = match self.kind.shape {
            ParticleShape::Ball | ParticleShape::Shard | ParticleShape::Billow { .. } => 1.0,
            ParticleShape::Billboard(billboard) => match billboard {
                ParticleBillboard::Puff
                | ParticleBillboard::Ripple
                | ParticleBillboard::Scorch
                | ParticleBillboard::Shockwave
                | ParticleBillboard::Flash => left,
                ParticleBillboard::Spark | ParticleBillboard::Stain => left.sqrt(),
                ParticleBillboard::Glint => 1.0,
            },
        };
        self.kind.colour.with_alpha(self.kind.colour.alpha() * opacity)
    }

    /// An angle by which to turn the particle's billboard. It comes from the random lifetime, so it differs
    /// between particles and never changes.
    pub(crate) fn roll_radians(&self) -> f32 {
        1000.0 * self.kind.lifetime_s
    }

    /// The share of its lifetime that the particle has left, from 1 down to 0.
    fn life_left(&self) -> f32 {
        (1.0 - self.age_s / self.kind.lifetime_s).max(0.0)
    }
}

/// All living particles.
#[derive(Resource)]
pub(crate) struct Particles {
    /// The particles in the order in which they were emitted.
    alive: VecDeque<Particle>,
    /// The entities of particles that have been removed. They are despawned after `Update`, since another
    /// system's command to spawn one may still be waiting until then.
    unused_meshes: Vec<Entity>,
    rng: Rng,
}

impl Default for Particles {
    fn default() -> Self {
        Self { alive: VecDeque::new(), unused_meshes: Vec::new(), rng: Rng::new(0) }
    }
}

impl Particles {
    /// The particles that a game must draw as billboards in this frame.
    pub(crate) fn billboards(&self) -> impl Iterator<Item = (ParticleBillboard, &Particle)> {
        self.alive.iter().filter_map(|particle| match particle.kind.shape {
            ParticleShape::Billboard(billboard) => Some((billboard, particle)),
            ParticleShape::Ball | ParticleShape::Shard | ParticleShape::Billow { .. } => None,
        })
    }

    /// The particles that a game must draw as billows in this frame, each with its heat, from 1 down to 0.
    pub(crate) fn billows(&self) -> impl Iterator<Item = (f32, &Particle)> {
        self.alive.iter().filter_map(|particle| {
            let ParticleShape::Billow { burning_percent } = particle.kind.shape else { return None };
            let burnt_share = (1.0 - particle.life_left()) * 100.0 / f32::from(burning_percent.max(1));
            Some(((1.0 - burnt_share).max(0.0), particle))
        })
    }
}

/// The meshes and materials of solid particles.
#[derive(Resource)]
struct SolidAssets {
    ball: Handle<Mesh>,
    shard: Handle<Mesh>,
    /// One material for each colour, so that particles that look alike are drawn in one batch.
    materials: HashMap<[u32; 4], Handle<StandardMaterial>>,
}

impl FromWorld for SolidAssets {
    fn from_world(world: &mut World) -> Self {
        let ball = world.add_asset(Sphere::new(0.5).mesh().uv(10, 6));
        let shard = world.add_asset(Sphere::new(0.5).mesh().uv(4, 2).scaled_by(vec3(0.55, 1.3, 0.55)));
        Self { ball, shard, materials: HashMap::new() }
    }
}

/// Emits particles. They live until their time is up, a [`Cut`] comes or the round ends.
#[derive(SystemParam)]
pub(crate) struct Emitter<'w, 's> {
    particles: ResMut<'w, Particles>,
    solids: ResMut<'w, SolidAssets>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
    commands: Commands<'w, 's>,
}

impl Emitter<'_, '_> {
    /// Emits `count` new particles from `origin`.
    pub(crate) fn burst(&mut self, kind: ParticleKind, origin: Vec3, count: u8) {
        for _ in 0..count {
            self.emit(kind, origin, 0.0);
        }
    }

    /// Emits one particle, as if it had left `origin` `age_s` ago.
    pub(crate) fn emit(&mut self, kind: ParticleKind, origin: Vec3, age_s: f32) {
        if self.particles.alive.len() >= MAX_PARTICLES
            && let Some(oldest) = self.particles.alive.pop_front()
        {
            self.particles.unused_meshes.extend(oldest.mesh);
        }
        let mut particle = Particle::new(kind, origin, age_s, &mut self.particles.rng);
        particle.mesh = self.spawn_mesh(&particle);
        self.particles.alive.push_back(particle);
    }

    /// Spawns the entity that shows a solid particle. Any other gets none.
    fn spawn_mesh(&mut self, particle: &Particle) -> Option<Entity> {
        let mesh = match particle.kind.shape {
            ParticleShape::Ball => self.solids.ball.clone(),
            ParticleShape::Shard => self.solids.shard.clone(),
            ParticleShape::Billow { .. } | ParticleShape::Billboard(_) => return None,
        };
        let colour = particle.kind.colour;
        let key = colour.to_linear().to_f32_array().map(f32::to_bits);
        let add_material = || self.materials.add(StandardMaterial { unlit: true, ..colour.into() });
        let material = self.solids.materials.entry(key).or_insert_with(add_material).clone();
        let rotation = Quat::from_rotation_arc(Vec3::Y, particle.throw_mps.normalize_or(Vec3::Y));
        let transform = Transform::from_rotation(rotation);
        Some(self.commands.spawn((Mesh3d(mesh), MeshMaterial3d(material), NotShadowCaster, transform)).id())
    }
}

fn place_solids(particles: Res<Particles>, mut transforms: Query<&mut Transform>) {
    for particle in &particles.alive {
        if let Some(mut transform) = particle.mesh.and_then(|mesh| transforms.get_mut(mesh).ok()) {
            transform.translation = particle.position();
            transform.scale = Vec3::splat(particle.size_m());
        }
    }
}

/// Removes the particles that have been drawn at the end of their lives, and ages the rest.
fn age_particles(time: Res<Time>, particles: ResMut<Particles>) {
    let Particles { alive, unused_meshes, .. } = particles.into_inner();
    alive.retain_mut(|particle| {
        let is_alive = particle.life_left() > 0.0;
        if !is_alive {
            unused_meshes.extend(particle.mesh);
        }
        particle.age_s += time.delta_secs();
        is_alive
    });
}

fn remove_all(particles: ResMut<Particles>) {
    let Particles { alive, unused_meshes, .. } = particles.into_inner();
    unused_meshes.extend(alive.drain(..).filter_map(|particle| particle.mesh));
}

fn despawn_unused_meshes(mut particles: ResMut<Particles>, mut commands: Commands) {
    for mesh in particles.unused_meshes.drain(..) {
        commands.entity(mesh).despawn();
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use bevy::ecs::system::RunSystemOnce;
    use bevy::state::app::StatesPlugin;

    use super::*;

    const GLINT: ParticleKind = ParticleKind::billboard(ParticleBillboard::Glint, 0.1);

    /// An app in which each frame takes half a second.
    fn start() -> App {
        let mut app = App::new();
        app.init_resource::<Assets<Mesh>>();
        app.init_resource::<Assets<StandardMaterial>>();
        app.init_resource::<Time>();
        app.world_mut().resource_mut::<Time>().advance_by(Duration::from_millis(500));
        app.add_plugins(StatesPlugin);
        app.init_state::<ActiveGame>();
        app.add_plugins(plugin);
        app.update();
        app
    }

    fn burst(app: &mut App, kind: ParticleKind, count: u8) {
        let emit = move |mut emitter: Emitter| emitter.burst(kind, Vec3::X, count);
        app.world_mut().run_system_once(emit).unwrap();
    }

    fn solids(app: &mut App) -> Vec<Transform> {
        app.world_mut().query_filtered::<&Transform, With<Mesh3d>>().iter(app.world()).copied().collect()
    }

    fn billboard_count(app: &App) -> usize {
        app.world().resource::<Particles>().billboards().count()
    }

    #[test]
    fn a_particle_that_is_briefer_than_a_frame_is_seen_once_and_then_removed() {
        let mut app = start();
        burst(&mut app, ParticleKind { lifetime_s: 0.1, ..ParticleKind::SOLID }, 1);
        burst(&mut app, GLINT, 1);
        app.update();
        let [solid] = solids(&mut app)[..] else { panic!("there is not exactly one solid") };
        assert!(solid.translation == Vec3::X && (0.01..0.25).contains(&solid.scale.x), "{solid:?}");
        app.update();
        assert_eq!((solids(&mut app).len(), billboard_count(&app)), (0, 0));
    }

    #[test]
    fn solids_and_billboards_share_one_limit_and_the_oldest_make_way() {
        let mut app = start();
        for kind in [ParticleKind::SOLID, ParticleKind::SOLID, GLINT, GLINT] {
            burst(&mut app, kind, 250);
        }
        app.update();
        assert_eq!((solids(&mut app).len(), billboard_count(&app)), (MAX_PARTICLES - 500, 500));
    }

    #[test]
    fn no_particle_lasts_into_the_next_round() {
        let mut app = start();
        burst(&mut app, ParticleKind::SOLID, 3);
        burst(&mut app, GLINT, 3);
        let next_game = ActiveGame::of::<sortie_flight::Flight>();
        app.world_mut().resource_mut::<NextState<ActiveGame>>().set(next_game);
        app.update();
        assert_eq!((solids(&mut app).len(), billboard_count(&app)), (0, 0));
    }

    #[test]
    fn drag_stops_the_throw_but_not_the_drift_or_the_fall() {
        let kind = ParticleKind { drift_mps: Vec3::Z, gravity_mps2: 2.0, ..ParticleKind::SOLID };
        let after_4_s = |drag_per_s| {
            let kind = ParticleKind { drag_per_s, ..kind };
            Particle { kind, origin: Vec3::ZERO, throw_mps: 5.0 * Vec3::X, age_s: 4.0, mesh: None }.position()
        };
        assert!(after_4_s(0.0).abs_diff_eq(vec3(20.0, -16.0, 4.0), 1e-4));
        assert!(after_4_s(5.0).abs_diff_eq(vec3(1.0, -16.0, 4.0), 1e-4));
    }

    #[test]
    fn a_cut_removes_every_particle() {
        let mut app = start();
        burst(&mut app, ParticleKind { lifetime_s: 9.0, ..ParticleKind::SOLID }, 3);
        app.update();
        assert_eq!(solids(&mut app).len(), 3);
        app.world_mut().write_message(Cut);
        app.update();
        assert!(solids(&mut app).is_empty() && app.world().resource::<Particles>().alive.is_empty());
    }
}
