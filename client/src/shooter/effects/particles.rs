//! The shooter's kinds of particle, and the events that emit them: sparks, dust, scorch marks and rings.

use bevy::prelude::*;
use sortie_shooter::{Effect, Fighter};

use super::{FRIENDLY_FIRE, HOSTILE_FIRE, dust};
use crate::camera::Viewpoint;
use crate::particles::{Emitter, ParticleBillboard, ParticleKind, Particles};
use crate::round::to_rules;
use crate::settings::Settings;
use crate::shooter::actors::{Actor, ActorChange, ActorChanged, Side};
use crate::shooter::billboards::{BillboardShape, Billboards};
use crate::shooter::due_effects::{DueEffect, Impact, PickupCollected};
use crate::shooter::{ShooterRound, ShooterSystems};
use crate::theme::{GOLD, INK, LIME, SLATE, TEAL};

const SPARK: ParticleKind = ParticleKind {
    size_m: 0.04,
    gravity_mps2: 12.0,
    ..ParticleKind::billboard(ParticleBillboard::Spark, 0.35)
};
const IMPACT_SPARK: ParticleKind = ParticleKind { speed_mps: 4.0, ..SPARK };
const RISING_SPARK: ParticleKind = ParticleKind { speed_mps: 2.9, drift_mps: vec3(0.0, 6.0, 0.0), ..SPARK };
const DEATH_SPARK: ParticleKind =
    ParticleKind { colour: HOSTILE_FIRE, speed_mps: 6.0, drift_mps: vec3(0.0, 2.5, 0.0), ..SPARK };

const PUFF: ParticleKind = ParticleKind::billboard(ParticleBillboard::Puff, 0.7);
const IMPACT_DUST: ParticleKind = ParticleKind { colour: dust(0.5), size_m: 0.9, speed_mps: 0.27, ..PUFF };
const FOOTSTEP_DUST: ParticleKind =
    ParticleKind { colour: dust(0.25), size_m: 0.5, speed_mps: 0.2, drift_mps: vec3(0.0, 0.3, 0.0), ..PUFF };
const LANDING_DUST: ParticleKind =
    ParticleKind { colour: dust(0.3), size_m: 0.7, speed_mps: 0.93, ..FOOTSTEP_DUST };
const DEATH_SMOKE: ParticleKind =
    ParticleKind { size_m: 1.5, speed_mps: 0.8, drift_mps: vec3(0.0, 0.8, 0.0), ..PUFF };

/// A swarmer pops in a few particles, as a blast may kill dozens at once.
const POP: ParticleKind =
    ParticleKind { colour: SLATE, size_m: 0.75, size_variation: 0.2, ..ParticleKind::billow(75, 0.22) };

const GLINT: ParticleKind = ParticleKind::billboard(ParticleBillboard::Glint, 0.1);
const RIPPLE: ParticleKind =
    ParticleKind { size_m: 3.5, ..ParticleKind::billboard(ParticleBillboard::Ripple, 0.55) };
const SCORCH: ParticleKind =
    ParticleKind { size_m: 0.15, ..ParticleKind::billboard(ParticleBillboard::Scorch, 4.0) };

/// A spark's streak covers the path that it flies in this time.
const STREAK_S: f32 = 0.04;
/// A spark is at least this wide for each metre from the camera, so that distant ones can be seen.
const MIN_STREAK_WIDTH_PER_M: f32 = 0.004;
/// A character raises dust with each step above this speed.
const DUSTY_SPEED_MPS: f32 = 3.5;

pub(super) fn plugin(app: &mut App) {
    let emit = (emit_for_impacts, emit_for_actors, emit_for_pickups_and_revives);
    app.add_systems(Update, (emit, draw_billboards).chain().in_set(ShooterSystems::Draw));
}

/// Emits a ring on the ground and sparks that rise from it, which mark a spawn, a revive or a pickup.
fn emit_ring(emitter: &mut Emitter, colour: Color, ground: Vec3) {
    emitter.burst(ParticleKind { colour, ..RIPPLE }, ground, 1);
    emitter.burst(ParticleKind { colour, ..RISING_SPARK }, ground + Vec3::Y * 0.3, 10);
}

fn emit_for_impacts(mut impacts: MessageReader<Impact>, settings: Res<Settings>, mut emitter: Emitter) {
    for &Impact { place, direction, is_on_body } in impacts.read() {
        let off_surface = place - direction * 0.1;
        let rebound = Vec3::Y * 0.5 - direction;
        let colour = if is_on_body { HOSTILE_FIRE } else { FRIENDLY_FIRE };
        emitter.burst(ParticleKind { colour, drift_mps: rebound * 3.0, ..IMPACT_SPARK }, off_surface, 4);
        if !settings.reduce_flashes {
            let size_m = if is_on_body { 0.44 } else { 0.28 };
            emitter.burst(ParticleKind { colour, size_m, ..GLINT }, off_surface, 1);
        }
        if !is_on_body {
            emitter.burst(ParticleKind { drift_mps: rebound * 0.7, ..IMPACT_DUST }, off_surface, 1);
            emitter.burst(
                ParticleKind { colour: INK.with_alpha(0.8), ..SCORCH },
                place - direction * 0.05,
                1,
            );
        }
    }
}

fn emit_for_actors(mut changes: MessageReader<ActorChanged>, mut emitter: Emitter) {
    for ActorChanged { actor, change, .. } in changes.read().filter(|message| !message.actor.is_concealed) {
        let ankles = actor.feet + Vec3::Y * 0.15;
        match change {
            ActorChange::Died if actor.is_swarmer() => {
                emitter.burst(POP, actor.chest(), 1);
                emitter.burst(DEATH_SPARK, actor.chest(), 5);
            }
            _ if actor.is_swarmer() => {}
            ActorChange::Stepped if actor.boss.is_some() => emitter.burst(LANDING_DUST, ankles, 3),
            ActorChange::Spawned => {
                let colour = if actor.side == Side::Enemy { HOSTILE_FIRE } else { TEAL };
                emit_ring(&mut emitter, colour, actor.feet);
            }
            ActorChange::Stepped if actor.velocity.length() > DUSTY_SPEED_MPS => {
                emitter.burst(FOOTSTEP_DUST, ankles, 1);
            }
            ActorChange::Landed => emitter.burst(LANDING_DUST, ankles, 4),
            ActorChange::BeganMantle => {
                emitter.burst(FOOTSTEP_DUST, actor.chest() + actor.facing() * Vec3::NEG_Z * 0.4, 2);
            }
            ActorChange::Launched => emit_ring(&mut emitter, LIME, actor.feet),
            ActorChange::Died => {
                emitter.burst(DEATH_SPARK, actor.chest(), 14);
                emitter.burst(ParticleKind { colour: INK.with_alpha(0.4), ..DEATH_SMOKE }, actor.chest(), 3);
            }
            _ => {}
        }
    }
}

fn emit_for_pickups_and_revives(
    mut effects: MessageReader<DueEffect>,
    mut collected: MessageReader<PickupCollected>,
    actors: Query<&Actor>,
    mut emitter: Emitter,
) {
    for pickup in collected.read() {
        emit_ring(&mut emitter, GOLD, pickup.place);
    }
    for due in effects.read() {
        if let Effect::Revive { player, .. } = due.effect
            && let Some(actor) = actors.iter().find(|actor| actor.who == Fighter::Player(player))
        {
            emit_ring(&mut emitter, TEAL, actor.feet);
        }
    }
}

/// Adds the particles to the batch that also holds the tracers and the muzzle flashes.
fn draw_billboards(
    round: Res<ShooterRound>,
    viewpoint: Res<Viewpoint>,
    particles: Res<Particles>,
    mut billboards: Billboards,
) {
    let eye = to_rules(viewpoint.transform.translation);
    let is_in_sight = |place| round.replica.map.solid.is_clear(eye, to_rules(place));
    for (billboard, particle) in particles.billboards() {
        let position = particle.position();
        let colour = particle.colour();
        let size_m = particle.size_m();
        match billboard {
            ParticleBillboard::Spark => {
                let width_m = size_m.max(MIN_STREAK_WIDTH_PER_M * billboards.camera_distance_m(position));
                billboards.streak(colour, position, particle.position_after(STREAK_S), width_m);
            }
            ParticleBillboard::Puff | ParticleBillboard::Scorch => {
                billboards.facing_camera(BillboardShape::Puff, colour, position, size_m, 0.0);
            }
            ParticleBillboard::Ripple => billboards.on_ground(BillboardShape::Ring, colour, position, size_m),
            ParticleBillboard::Stain => billboards.on_ground(BillboardShape::Puff, colour, position, size_m),
            ParticleBillboard::Shockwave => {
                billboards.facing_camera(BillboardShape::Ring, colour, position, size_m, 0.0);
            }
            ParticleBillboard::Flash if is_in_sight(position) => billboards.glare(colour, position, size_m),
            ParticleBillboard::Flash => {
                billboards.facing_camera(BillboardShape::Orb, colour, position, size_m, 0.0);
            }
            ParticleBillboard::Glint => {
                billboards.facing_camera(
                    BillboardShape::Star,
                    colour,
                    position,
                    size_m,
                    particle.roll_radians(),
                );
            }
        }
    }
}
