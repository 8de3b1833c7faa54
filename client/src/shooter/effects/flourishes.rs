//! Small bursts that answer a player: the sparks of a blocked attack, and the sign that an upgrade has acted.

use bevy::prelude::*;
use sortie_shooter::{Effect, UpgradeFamily};

use crate::particles::{Emitter, ParticleBillboard, ParticleKind};
use crate::round::to_bevy;
use crate::shooter::due_effects::DueEffect;
use crate::shooter::{ShooterRound, ShooterSystems};
use crate::theme::{GOLD, LIME, TEAL};

/// A blocked attack is cold, where a hit is hot.
const ICE: Color = Color::srgb_u8(0x9C, 0xF6, 0xFF);
const FLAME: Color = Color::srgb_u8(0xFF, 0x9A, 0x2E);

const SPARK: ParticleKind =
    ParticleKind { size_m: 0.05, ..ParticleKind::billboard(ParticleBillboard::Spark, 0.3) };
const RICOCHET: ParticleKind = ParticleKind { colour: ICE, speed_mps: 7.0, gravity_mps2: 12.0, ..SPARK };
const RING: ParticleKind = ParticleKind::billboard(ParticleBillboard::Shockwave, 0.25);
const RIPPLE: ParticleKind =
    ParticleKind { size_m: 2.6, ..ParticleKind::billboard(ParticleBillboard::Ripple, 0.4) };
const GLINT: ParticleKind =
    ParticleKind { size_m: 0.3, ..ParticleKind::billboard(ParticleBillboard::Glint, 0.4) };
const RISING: Vec3 = vec3(0.0, 2.2, 0.0);

/// A ripple lies on the ground, if that is no farther than this under the place where the upgrade acted.
const MAX_DROP_M: f32 = 2.2;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, emit_flourishes.in_set(ShooterSystems::Draw));
}

/// A family's flourish: a ring, and a few particles of another kind. Both differ in shape as well as in colour.
fn flourish(family: UpgradeFamily) -> (Color, ParticleKind, ParticleKind) {
    match family {
        UpgradeFamily::Guns => {
            (GOLD, ParticleKind { size_m: 0.7, ..RING }, ParticleKind { speed_mps: 5.0, ..SPARK })
        }
        UpgradeFamily::Explosives => {
            (FLAME, RIPPLE, ParticleKind { size_m: 0.25, speed_mps: 4.0, ..ParticleKind::billow(100, 0.3) })
        }
        UpgradeFamily::Movement => {
            (LIME, RIPPLE, ParticleKind { spread_m: 0.6, drift_mps: 3.0 * RISING, ..SPARK })
        }
        UpgradeFamily::Defence => {
            (ICE, ParticleKind { size_m: 1.9, ..RING }, ParticleKind { speed_mps: 2.5, ..GLINT })
        }
        UpgradeFamily::Team => (TEAL, RIPPLE, ParticleKind { spread_m: 0.6, drift_mps: RISING, ..GLINT }),
    }
}

fn emit_flourishes(round: Res<ShooterRound>, mut effects: MessageReader<DueEffect>, mut emitter: Emitter) {
    for due in effects.read() {
        match due.effect {
            Effect::Blocked { at, .. } => {
                let back =
                    to_bevy(round.own().avatar.position.get() - at.get()).with_y(0.0).normalize_or_zero();
                // A shield or a plate stands out from the hitbox on which the attack ended.
                let place = to_bevy(at.get()) + 0.4 * back;
                emitter.burst(ParticleKind { drift_mps: 3.0 * back + RISING, ..RICOCHET }, place, 5);
                emitter.burst(ParticleKind { colour: ICE, size_m: 0.6, ..RING }, place, 1);
            }
            Effect::UpgradeActed(_, upgrade, at) => {
                let (colour, ring, particle) = flourish(upgrade.family());
                let at = to_bevy(at.get());
                let ground = round.ground_under(at + Vec3::Y * 0.2, MAX_DROP_M);
                // An upgrade may act at a player's feet, where half of a flourish would be buried.
                let place = ground.map_or(at, |ground| at.max(ground + Vec3::Y * 0.8));
                let ring_place = if ring.shape == RIPPLE.shape { ground } else { Some(place) };
                if let Some(ring_place) = ring_place {
                    emitter.burst(ParticleKind { colour: colour.with_alpha(0.7), ..ring }, ring_place, 1);
                }
                emitter.burst(ParticleKind { colour, ..particle }, place, 6);
            }
            _ => {}
        }
    }
}
