//! Sparks, dust and rings.

use bevy::prelude::*;
use sortie_core::Rng;
use sortie_shooter::{Effect, Fighter};

use super::{FRIENDLY_FIRE, HOSTILE_FIRE};
use crate::round::reset;
use crate::settings::Settings;
use crate::shooter::cast::{Act, Acted, Actor, Side};
use crate::shooter::cues::{Collected, Cue, Impact};
use crate::shooter::glow::{Brush, Shape};
use crate::shooter::{GAME, Step};
use crate::theme::{GOLD, INK, TEAL};

const MAX_PARTICLES: usize = 400;
const DUST: Color = Color::srgba(0.72, 0.64, 0.6, 0.5);
const SPARK_GRAVITY_MPS2: f32 = 12.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), reset::<Particles>);
    app.add_systems(Update, (from_impacts, from_actors, from_cues, draw).chain().in_set(Step::Draw));
}

#[derive(Clone, Copy)]
enum Kind {
    Spark,
    /// Swells to this many metres across.
    Puff(f32),
    /// Spreads over the ground to this many metres across.
    Ripple(f32),
    /// Shrinks from this many metres across.
    Glint(f32),
    /// Stays where it is.
    Scorch,
}

struct Particle {
    kind: Kind,
    colour: Color,
    origin: Vec3,
    velocity: Vec3,
    age_s: f32,
    lasts_s: f32,
}

#[derive(Resource)]
struct Particles {
    alive: Vec<Particle>,
    rng: Rng,
}

impl Default for Particles {
    fn default() -> Self {
        Self { alive: Vec::new(), rng: Rng::new(0) }
    }
}

impl Particles {
    /// Throws them along `drift`, each also up to `scatter_mps` along every axis.
    fn emit(
        &mut self,
        count: usize,
        (kind, colour): (Kind, Color),
        origin: Vec3,
        drift: Vec3,
        scatter_mps: f32,
    ) {
        let usual_s = match kind {
            Kind::Spark => 0.35,
            Kind::Puff(_) => 0.7,
            Kind::Ripple(_) => 0.55,
            Kind::Glint(_) => 0.1,
            Kind::Scorch => 4.0,
        };
        for _ in 0..count {
            let velocity = drift + Vec3::from([(); 3].map(|()| self.rng.between(-1.0, 1.0))) * scatter_mps;
            let lasts_s = usual_s * self.rng.between(0.7, 1.3);
            self.alive.push(Particle { kind, colour, origin, velocity, age_s: 0.02, lasts_s });
        }
        self.alive.drain(..self.alive.len().saturating_sub(MAX_PARTICLES));
    }

    fn place(&mut self, look: (Kind, Color), origin: Vec3) {
        self.emit(1, look, origin, Vec3::ZERO, 0.0);
    }

    /// A ring on the ground, and sparks that rise from it.
    fn herald(&mut self, colour: Color, ground: Vec3) {
        self.place((Kind::Ripple(3.5), colour), ground);
        self.emit(10, (Kind::Spark, colour), ground + Vec3::Y * 0.3, Vec3::Y * 6.0, 2.2);
    }
}

fn from_impacts(
    mut impacts: MessageReader<Impact>,
    settings: Res<Settings>,
    mut particles: ResMut<Particles>,
) {
    for &Impact { place, direction, is_on_body } in impacts.read() {
        let (clear, back) = (place - direction * 0.1, Vec3::Y * 0.5 - direction);
        let colour = if is_on_body { HOSTILE_FIRE } else { FRIENDLY_FIRE };
        particles.emit(4, (Kind::Spark, colour), clear, back * 3.0, 3.0);
        if !settings.reduce_flashes {
            particles.place((Kind::Glint(if is_on_body { 0.55 } else { 0.35 }), colour), clear);
        }
        if !is_on_body {
            particles.emit(1, (Kind::Puff(0.9), DUST), clear, back * 0.7, 0.2);
            particles.place((Kind::Scorch, INK.with_alpha(0.8)), place - direction * 0.05);
        }
    }
}

fn from_actors(mut acted: MessageReader<Acted>, mut particles: ResMut<Particles>) {
    for Acted { actor, act, .. } in acted.read().filter(|it| !it.actor.is_concealed) {
        let ankles = actor.feet + Vec3::Y * 0.15;
        match act {
            Act::Arrived => {
                particles.herald(if actor.side == Side::Enemy { HOSTILE_FIRE } else { TEAL }, actor.feet);
            }
            Act::Stepped if actor.velocity.length() > 3.5 => {
                particles.emit(1, (Kind::Puff(0.5), DUST.with_alpha(0.25)), ankles, Vec3::Y * 0.3, 0.15);
            }
            Act::Landed => {
                particles.emit(4, (Kind::Puff(0.7), DUST.with_alpha(0.3)), ankles, Vec3::Y * 0.3, 0.7);
            }
            Act::Died => {
                particles.emit(14, (Kind::Spark, HOSTILE_FIRE), actor.chest(), Vec3::Y * 2.5, 4.5);
                particles.emit(3, (Kind::Puff(1.5), INK.with_alpha(0.4)), actor.chest(), Vec3::Y * 0.8, 0.6);
            }
            _ => {}
        }
    }
}

fn from_cues(
    (mut cues, mut collected): (MessageReader<Cue>, MessageReader<Collected>),
    actors: Query<&Actor>,
    mut particles: ResMut<Particles>,
) {
    collected.read().for_each(|pickup| particles.herald(GOLD, pickup.place));
    for cue in cues.read() {
        if let Effect::Revive { player, .. } = cue.effect
            && let Some(actor) = actors.iter().find(|it| it.who == Fighter::Player(player))
        {
            particles.herald(TEAL, actor.feet);
        }
    }
}

/// Each is drawn before it ages, so the briefest is seen at any frame rate.
fn draw(time: Res<Time>, mut particles: ResMut<Particles>, mut brush: Brush) {
    particles.alive.retain_mut(|particle| {
        let Particle { kind, colour, origin, velocity, age_s, lasts_s } = *particle;
        let left = 1.0 - age_s / lasts_s;
        let (faded, grown) = (colour.with_alpha(colour.alpha() * left), 1.0 - 0.8 * left.powi(3));
        match kind {
            Kind::Spark => {
                let at =
                    |age_s: f32| origin + (velocity - Vec3::Y * 0.5 * SPARK_GRAVITY_MPS2 * age_s) * age_s;
                let width_m = (0.004 * brush.distance_m(origin)).max(0.04);
                brush.streak(colour.with_alpha(left.sqrt()), at(age_s), at(age_s + 0.04), width_m);
            }
            Kind::Puff(size_m) => {
                brush.dot(Shape::Puff, faded, origin + velocity * age_s, size_m * grown, 0.0);
            }
            Kind::Ripple(size_m) => brush.mat(Shape::Ring, faded, origin, size_m * grown),
            Kind::Glint(size_m) => brush.dot(Shape::Star, colour, origin, size_m * left, lasts_s * 1000.0),
            Kind::Scorch => brush.dot(Shape::Puff, faded, origin, 0.15, 0.0),
        }
        particle.age_s += time.delta_secs();
        particle.age_s < lasts_s
    });
}
