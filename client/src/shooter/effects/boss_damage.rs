//! Shows the state of the boss: the glow of its core, the smoke of its wounds, and its death.

use bevy::prelude::*;
use sortie_shooter::Stance;

use super::{FRIENDLY_FIRE, emission_ages_s};
use crate::model::Parts;
use crate::particles::{Emitter, ParticleBillboard, ParticleKind, ParticleShape};
use crate::round::Cut;
use crate::shooter::ShooterSystems;
use crate::shooter::actors::Actor;
use crate::shooter::billboards::{BillboardShape, Billboards};
use crate::shooter::explosion::Explosion;
use crate::theme::{GOLD, ORANGE, SLATE};

/// Places on the bone `chest`: the two faces of the core, and the sockets that the second and third phases bare.
const CORE_BACK_M: Vec3 = vec3(0.0, 0.2, 0.48);
const CORE_FRONT_M: Vec3 = vec3(0.0, 0.22, -0.3);
const SOCKETS_M: [Vec3; 2] = [vec3(-0.5, 0.45, 0.0), vec3(0.5, 0.45, 0.0)];
/// The explosions of the death, each with its time, its place on the chest and its radius. The last comes as the clip
/// `collapse` pitches the boss forward.
const DEATH_THROES: [(f32, Vec3, f32); 6] = [
    (0.0, CORE_BACK_M, 2.6),
    (0.3, SOCKETS_M[0], 1.6),
    (0.6, CORE_FRONT_M, 1.8),
    (0.9, SOCKETS_M[1], 1.6),
    (1.2, CORE_BACK_M, 2.0),
    (1.65, Vec3::ZERO, 7.0),
];

const WOUND_SMOKE: ParticleKind = ParticleKind {
    colour: SLATE,
    size_m: 0.36,
    speed_mps: 0.8,
    drift_mps: vec3(0.0, 1.9, 0.0),
    ..ParticleKind::billow(35, 0.55)
};
const CORE_SPARK: ParticleKind = ParticleKind {
    colour: FRIENDLY_FIRE,
    size_m: 0.06,
    speed_mps: 5.0,
    gravity_mps2: 8.0,
    ..ParticleKind::billboard(ParticleBillboard::Spark, 0.4)
};
const ARMOUR_SHARD: ParticleKind = ParticleKind {
    shape: ParticleShape::Shard,
    colour: ORANGE,
    size_m: 0.55,
    speed_mps: 8.0,
    drag_per_s: 1.5,
    drift_mps: vec3(0.0, 3.0, 0.0),
    gravity_mps2: 14.0,
    lifetime_s: 1.2,
    ..ParticleKind::SOLID
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(attach_wounds);
    app.add_systems(
        Update,
        (reset_wounds.run_if(on_message::<Cut>), show_damage).chain().in_set(ShooterSystems::Draw),
    );
}

/// What has been shown of a boss's damage.
#[derive(Component, Default)]
struct Wounds {
    /// How many sockets are bare, once the boss's phase is known.
    sockets: Option<usize>,
    /// The time since its death. This is not the actor's own count, which stops as the death ends the round.
    dead_for_s: f32,
}

fn attach_wounds(added: On<Add, Actor>, actors: Query<&Actor>, mut commands: Commands) {
    if let Ok(actor) = actors.get(added.entity)
        && actor.is_warden()
        && actor.is_alive()
    {
        commands.entity(added.entity).insert(Wounds::default());
    }
}

/// After a cut, no wound is new, and a dead boss has had its death.
fn reset_wounds(actors: Query<(Entity, &Actor)>, mut commands: Commands) {
    for (entity, boss) in actors.iter().filter(|(_, actor)| actor.is_warden()) {
        if boss.is_alive() {
            commands.entity(entity).insert(Wounds::default());
        } else {
            commands.entity(entity).remove::<Wounds>();
        }
    }
}

fn show_damage(
    time: Res<Time>,
    mut bosses: Query<(&Actor, &Parts, &Visibility, &mut Wounds)>,
    bones: Query<&GlobalTransform>,
    mut explosions: MessageWriter<Explosion>,
    mut billboards: Billboards,
    mut emitter: Emitter,
) {
    for (boss, parts, visibility, mut wounds) in &mut bosses {
        let Some(chest) = parts.get("chest").and_then(|&chest| bones.get(chest).ok()) else { continue };
        if visibility == Visibility::Hidden {
            continue;
        }
        // The bone's place is a frame old.
        let on_chest = |place| chest.transform_point(place) + boss.velocity * time.delta_secs();
        let mut burst = |place, radius_m, emitter: &mut Emitter| {
            explosions.write(Explosion::new(on_chest(place), radius_m));
            emitter.burst(ARMOUR_SHARD, on_chest(place), (3.0 * radius_m) as u8);
        };
        if let Some(state) = boss.boss {
            let sockets = usize::from(state.phase.saturating_sub(1));
            for &socket in SOCKETS_M.iter().take(sockets).skip(wounds.sockets.unwrap_or(sockets)) {
                burst(socket, 2.5, &mut emitter);
            }
            wounds.sockets = Some(sockets);
        }
        for age_s in emission_ages_s(&time) {
            for &socket in SOCKETS_M.iter().take(wounds.sockets.unwrap_or(0)) {
                emitter.emit(WOUND_SMOKE, on_chest(socket), age_s);
            }
        }
        if !boss.is_alive() {
            let frame_s = wounds.dead_for_s..wounds.dead_for_s + time.delta_secs();
            for (_, place, radius_m) in DEATH_THROES.into_iter().filter(|(at_s, ..)| frame_s.contains(at_s)) {
                burst(place, radius_m, &mut emitter);
            }
            wounds.dead_for_s = frame_s.end;
        } else if boss.stance().contains(Stance::EXPOSED) {
            // Only the nearer face blazes, as the body would cut the other's light off in a hard line.
            let [back, front] = [CORE_BACK_M, CORE_FRONT_M].map(on_chest);
            let is_from_behind = billboards.camera_distance_m(back) < billboards.camera_distance_m(front);
            let core = if is_from_behind { back } else { front };
            let outside = core + 0.4 * (core - back.midpoint(front)).normalize_or_zero();
            let roll = 2.0 * time.elapsed_secs_wrapped();
            billboards.halo(GOLD.with_alpha(0.5), core, 1.5);
            billboards.facing_camera(BillboardShape::Star, GOLD, outside, 1.3, roll);
            for age_s in emission_ages_s(&time) {
                emitter.emit(CORE_SPARK, core, age_s);
            }
        } else {
            let pulse = (4.0 * time.elapsed_secs_wrapped()).sin();
            billboards.halo(GOLD.with_alpha(0.5 + 0.15 * pulse), on_chest(CORE_BACK_M), 1.1);
        }
    }
}
