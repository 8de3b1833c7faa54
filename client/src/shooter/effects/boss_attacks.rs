//! The boss's attacks: the warning that fills on the floor, the shells in the air, and the impacts.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;
use sortie_shooter::{BossAttack, Effect, Fighter, Stance, Zone};

use super::{HOSTILE_FIRE, dust, emission_ages_s};
use crate::camera::Shake;
use crate::easing_clock::EasingClock;
use crate::particles::{Emitter, ParticleBillboard, ParticleKind, ParticleShape};
use crate::round::to_bevy;
use crate::shooter::actors::Actor;
use crate::shooter::billboards::{BillboardShape, RING_SHARE};
use crate::shooter::due_effects::DueEffect;
use crate::shooter::explosion::Explosion;
use crate::shooter::floor_marks::FloorMarks;
use crate::shooter::{ShooterRound, ShooterSystems, is_running};
use crate::theme::{GOLD, INK, SLATE};

/// A warning is a deep red, as a bright one is only pink on snow. Its whole area has the first opacity, and the part
/// that has filled has the second.
const DANGER: Color = Color::srgb(0.78, 0.07, 0.03);
const OPACITIES: [f32; 2] = [0.3, 0.6];
/// A shell rises this high over the straight line to its zone.
const SHELL_ARC_M: f32 = 6.0;
/// A charge tears up this much floor as it sets off, and again as it ends.
const CRASH_M: f32 = 2.0;

const SHELL_SMOKE: ParticleKind =
    ParticleKind { colour: SLATE, size_m: 0.5, speed_mps: 0.4, ..ParticleKind::billow(45, 0.35) };
const DUST: ParticleKind = ParticleKind {
    colour: dust(0.55),
    size_m: 2.0,
    speed_mps: 0.8,
    drift_mps: vec3(0.0, 0.8, 0.0),
    ..ParticleKind::billboard(ParticleBillboard::Puff, 0.6)
};
const RUBBLE: ParticleKind = ParticleKind {
    shape: ParticleShape::Shard,
    colour: SLATE,
    size_m: 0.34,
    speed_mps: 3.0,
    drift_mps: vec3(0.0, 6.0, 0.0),
    gravity_mps2: 18.0,
    lifetime_s: 0.8,
    ..ParticleKind::SOLID
};
const GROUND_WAVE: ParticleKind = ParticleKind {
    colour: Color::srgb(1.0, 0.7, 0.4),
    lifetime_variation: 0.0,
    ..ParticleKind::billboard(ParticleBillboard::Ripple, 0.45)
};
const CRATER: ParticleKind = ParticleKind::billboard(ParticleBillboard::Stain, 6.0);

pub(super) fn plugin(app: &mut App) {
    // The round's clock stops when play ends, which would leave a warning on the floor for ever.
    let lasting = (draw_tells, raise_dust).run_if(is_running);
    app.add_systems(Update, (lasting, show_impacts).in_set(ShooterSystems::Draw));
}

/// A warning is timed by the player's predicted clock, so that whoever is clear when it is full is clear on the server.
fn draw_tells(
    round: Res<ShooterRound>,
    time: Res<Time>,
    mut marks: FloorMarks,
    mut emitter: Emitter,
    actors: Query<&Actor>,
) {
    let Some(tell) = round.boss_state().and_then(|boss| boss.tell) else { return };
    let share = tell.elapsed_share(round.view.tick);
    match tell.attack {
        BossAttack::Slam(zone) => draw_zone(zone, share, &mut marks),
        BossAttack::Barrage(zones) => {
            let mortars =
                actors.iter().find(|actor| actor.boss.is_some()).map(|boss| boss.head() + Vec3::Y * 0.4);
            for zone in zones {
                draw_zone(zone, share, &mut marks);
                let Some(mortars) = mortars.filter(|_| share < 1.0) else { continue };
                let shell = mortars.lerp(centre_of(zone), share) + Vec3::Y * SHELL_ARC_M * (PI * share).sin();
                marks.billboards.halo(HOSTILE_FIRE, shell, 1.5);
                for age_s in emission_ages_s(&time) {
                    emitter.emit(SHELL_SMOKE, shell, age_s);
                }
            }
        }
        BossAttack::Charge { from, to } => draw_lane(to_bevy(from.get()), to, share, &mut marks),
    }
}

fn centre_of(zone: Zone) -> Vec3 {
    to_bevy(zone.centre.get())
}

/// An edge turns gold just before the attack lands.
fn edge_colour(share: f32) -> Color {
    DANGER.mix(&GOLD, share.powi(8))
}

fn draw_zone(zone: Zone, share: f32, marks: &mut FloorMarks) {
    let width_m = 2.0 * zone.radius_m();
    marks.ring(zone, edge_colour(share));
    marks.billboards.on_ground(
        BillboardShape::Disc,
        DANGER.with_alpha(OPACITIES[0]),
        centre_of(zone),
        width_m,
    );
    marks.billboards.on_ground(
        BillboardShape::Disc,
        DANGER.with_alpha(OPACITIES[1]),
        centre_of(zone),
        width_m * share,
    );
}

fn draw_lane(start: Vec3, zone: Zone, share: f32, marks: &mut FloorMarks) {
    let ahead = (centre_of(zone) - start).with_y(0.0).normalize_or(Vec3::NEG_Z) * zone.radius_m();
    let aside = ahead.cross(Vec3::Y);
    let end = centre_of(zone) + ahead;
    let width_m = 2.0 * zone.radius_m();
    marks.lane(BillboardShape::Strip, DANGER.with_alpha(OPACITIES[0]), [start, end], width_m);
    marks.lane(
        BillboardShape::Strip,
        DANGER.with_alpha(OPACITIES[1]),
        [start, start.lerp(end, share)],
        width_m,
    );
    // A chevron points to the start of its piece.
    marks.lane(BillboardShape::Chevron, edge_colour(share).with_alpha(0.8), [end, start], 0.6 * width_m);
    for edge in [[start + aside, end + aside], [start - aside, end - aside], [end - aside, end + aside]] {
        marks.lane(BillboardShape::Strip, edge_colour(share), edge, 0.2);
    }
}

/// A charge raises dust as it goes, and ends in a crash.
fn raise_dust(
    time: Res<Time>,
    easing: Res<EasingClock>,
    actors: Query<&Actor>,
    mut was_charging: Local<Option<Fighter>>,
    mut emitter: Emitter,
) {
    let before = was_charging.take().filter(|_| !easing.has_jumped);
    for boss in actors.iter().filter(|actor| actor.boss.is_some()) {
        if boss.stance().contains(Stance::SPRINTING) {
            *was_charging = Some(boss.who);
            for age_s in emission_ages_s(&time) {
                emitter.emit(DUST, boss.feet - boss.velocity * age_s + Vec3::Y * 0.4, age_s);
            }
        } else if before == Some(boss.who) {
            strike_ground(boss.feet, CRASH_M, &mut emitter);
        }
    }
}

fn show_impacts(
    round: Res<ShooterRound>,
    mut effects: MessageReader<DueEffect>,
    mut explosions: MessageWriter<Explosion>,
    mut shakes: MessageWriter<Shake>,
    mut emitter: Emitter,
) {
    for due in effects.read() {
        let (centre, radius_m) = match due.effect {
            Effect::BossAttack(BossAttack::Slam(zone)) => (centre_of(zone), zone.radius_m()),
            Effect::BossAttack(BossAttack::Charge { from, .. }) => (to_bevy(from.get()), CRASH_M),
            Effect::BossAttack(BossAttack::Barrage(zones)) => {
                let shells = zones.map(|zone| Explosion::new(centre_of(zone), zone.radius_m()));
                explosions.write_batch(shells.map(|shell| Explosion { has_own_sound: true, ..shell }));
                continue;
            }
            _ => continue,
        };
        strike_ground(centre, radius_m, &mut emitter);
        let distance_m = centre.distance(to_bevy(round.own().avatar.position.get()));
        shakes.write(Shake { strength: (1.0 - distance_m / (5.0 * radius_m)).max(0.0), seconds: 0.45 });
    }
}

fn strike_ground(centre: Vec3, radius_m: f32, emitter: &mut Emitter) {
    emitter.burst(ParticleKind { size_m: 2.0 * radius_m / RING_SHARE, ..GROUND_WAVE }, centre, 1);
    emitter.burst(ParticleKind { colour: INK.with_alpha(0.7), size_m: radius_m, ..CRATER }, centre, 1);
    emitter.burst(ParticleKind { spread_m: 0.8 * radius_m, ..RUBBLE }, centre, 18);
    for step in 0..12u8 {
        let outward = Quat::from_rotation_y(TAU * f32::from(step) / 12.0) * Vec3::X * radius_m;
        let kind = ParticleKind { drift_mps: 1.1 * outward + DUST.drift_mps, ..DUST };
        emitter.burst(kind, centre + 0.3 * outward + Vec3::Y * 0.4, 1);
    }
}
