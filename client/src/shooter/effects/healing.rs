//! The link from a medic to its patient, and from a player to the one whom they revive.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;
use sortie_shooter::Stance;

use super::emission_ages_s;
use crate::particles::{Emitter, ParticleBillboard, ParticleKind};
use crate::shooter::ShooterSystems;
use crate::shooter::actors::Actor;
use crate::shooter::billboards::{BillboardShape, Billboards};
use crate::theme::TEAL;

/// The colour of the heart on a medic's mast.
const EMERALD: Color = Color::srgb_u8(0x3D, 0xE8, 0x6A);
const MOTE: ParticleKind = ParticleKind {
    size_m: 0.2,
    spread_m: 0.55,
    drift_mps: vec3(0.0, 1.8, 0.0),
    ..ParticleKind::billboard(ParticleBillboard::Glint, 0.55)
};
/// A link is an arc of this many pieces, along which that many lights flow to the patient.
const PIECES: u8 = 12;
const LIGHTS: u8 = 3;
/// The healer's outstretched hand, from their chest.
const HAND_M: Vec3 = vec3(-0.3, 0.1, -0.65);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, draw_links.in_set(ShooterSystems::Draw));
}

/// The nearest of the healer's own side who is being healed.
fn patient_of<'a>(healer: &Actor, actors: impl Iterator<Item = &'a Actor>) -> Option<&'a Actor> {
    let distance_m = |actor: &Actor| actor.feet.distance(healer.feet);
    actors
        .filter(|actor| actor.stance().contains(Stance::BEING_HEALED) && actor.who != healer.who)
        .filter(|actor| actor.kind().is_player() == healer.kind().is_player())
        .min_by(|a, b| distance_m(a).total_cmp(&distance_m(b)))
}

fn draw_links(time: Res<Time>, actors: Query<&Actor>, mut billboards: Billboards, mut emitter: Emitter) {
    let now_s = time.elapsed_secs_wrapped();
    for healer in actors.iter().filter(|actor| actor.is_alive() && actor.stance().contains(Stance::HEALING)) {
        let Some(patient) = patient_of(healer, actors.iter()) else { continue };
        let colour = if healer.kind().is_player() { TEAL } else { EMERALD };
        let hand =
            healer.chest() + healer.facing() * (HAND_M * vec3(healer.stance().shoulder().sign(), 1.0, 1.0));
        let wound = if patient.is_downed() { patient.feet + Vec3::Y * 0.5 } else { patient.chest() };
        let bow_m = 0.12 * hand.distance(wound);
        let along = |share: f32| {
            let ripple = 0.15 * (TAU * (2.0 * share - 1.5 * now_s)).sin();
            hand.lerp(wound, share) + Vec3::Y * bow_m * (PI * share).sin() * (1.0 + ripple)
        };
        let width_m = (0.009 * billboards.camera_distance_m(along(0.5))).max(0.08);
        for piece in 0..PIECES {
            let [from, to] = [piece, piece + 1].map(|piece| along(f32::from(piece) / f32::from(PIECES)));
            billboards.line(colour.with_alpha(0.8), from, to, width_m);
        }
        for light in 0..LIGHTS {
            let place = along((1.2 * now_s + f32::from(light) / f32::from(LIGHTS)).fract());
            billboards.facing_camera(BillboardShape::Orb, colour, place, 3.5 * width_m, 0.0);
        }
        billboards.halo(colour.with_alpha(0.35), wound, 1.5 * patient.scale);
        for age_s in emission_ages_s(&time) {
            emitter.emit(ParticleKind { colour, ..MOTE }, patient.feet + Vec3::Y * 0.3, age_s);
        }
    }
}

#[cfg(test)]
mod tests {
    use sortie_core::{Coarse, PlayerId};
    use sortie_shooter::{Body, EntityKind, Fighter, GuardKind};

    use super::*;

    #[test]
    fn a_medics_link_goes_to_the_nearest_other_guard_who_is_being_healed() {
        let actor = |kind, x: f32, stance| {
            Actor::enemy(0.0, Body { kind, stance, position: Coarse::new(glam::Vec3::X * x), ..default() })
        };
        let guard = |number| EntityKind::Guard(number, GuardKind::Medic);
        let actors = [
            actor(guard(0), 0.0, Stance::HEALING | Stance::BEING_HEALED),
            actor(guard(1), 1.0, Stance::ENGAGED),
            actor(EntityKind::Player(PlayerId(0)), 2.0, Stance::DEAD | Stance::BEING_HEALED),
            actor(guard(2), 9.0, Stance::BEING_HEALED),
            actor(guard(3), 4.0, Stance::BEING_HEALED),
        ];
        assert_eq!(patient_of(&actors[0], actors.iter()).map(|it| it.who), Some(Fighter::Guard(3)));
    }
}
