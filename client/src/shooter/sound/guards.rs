//! The sounds of guards who work together: their callouts, and what the sniper, the medic, the shield and the swarm do.

use std::collections::HashSet;

use bevy::prelude::*;
use sortie_shooter::{Callout, Cause, Effect, Fighter, GuardKind, Gun, Stance};

use super::{SoundVariation, Throttle, carried_to};
use crate::audio::{Looping, Sound};
use crate::camera::Viewpoint;
use crate::easing::ramp;
use crate::easing_clock::EasingClock;
use crate::round::{Room, to_bevy};
use crate::shooter::actors::Actor;
use crate::shooter::due_effects::DueEffect;
use crate::shooter::guard_kinds::GuardKinds;
use crate::shooter::{GAME, ShooterRound, ShooterSystems};

/// The least time between two barks, two clangs, and two of the swarm's bites or deaths.
const BARK_GAP_S: f32 = 0.9;
const CLANG_GAP_S: f32 = 0.08;
const SWARM_GAP_S: f32 = 0.12;
/// A bark and a sniper are heard this many times as far as other sounds.
const BARK_CARRY: f32 = 2.5;
pub(super) const SNIPER_CARRY: f32 = 6.0;
/// A swarmer's share of the skitter fades out between these distances.
const SKITTER_M: [f32; 2] = [3.0, 32.0];
/// This many swarmers at the player's feet give the skitter its full volume.
const FULL_SKITTER_SWARMERS: f32 = 12.0;
/// The rate, per second, at which the skitter follows the swarm.
const SKITTER_RATE: f32 = 5.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), start_skitter);
    app.add_systems(
        Update,
        (play_barks, play_clangs, play_swarm, play_stances, mix_skitter).in_set(ShooterSystems::Draw),
    );
}

/// The one loop that all swarmers share.
#[derive(Component)]
struct Skitter;

fn start_skitter(round: Res<ShooterRound>, mut commands: Commands) {
    if round.rules().is_cooperative() {
        let mut skitter = Looping::effect("swarm_skitter");
        skitter.volume = 0.0;
        commands.spawn((Skitter, skitter, DespawnOnExit(GAME)));
    }
}

fn bark(callout: Callout) -> &'static str {
    match callout {
        Callout::Contact => "bark_contact",
        Callout::TakingCover => "bark_cover",
        Callout::Flanking => "bark_flanking",
        Callout::CoveringFire => "bark_fire",
        Callout::Grenade => "bark_grenade",
        Callout::FallingBack => "bark_retreat",
        Callout::Healing => "bark_medic",
        Callout::LostThem => "bark_lost",
    }
}

/// Guards do not talk over each other, except to warn of a grenade.
fn play_barks(
    time: Res<Time>,
    viewpoint: Res<Viewpoint>,
    mut effects: MessageReader<DueEffect>,
    mut throttle: Local<Throttle>,
    mut variation: Local<SoundVariation>,
    mut sounds: MessageWriter<Sound>,
) {
    let callouts = effects.read().filter_map(|due| match due.effect {
        Effect::Callout { callout, at, .. } => Some((callout, to_bevy(at.get()))),
        _ => None,
    });
    let Some((callout, place)) = callouts.max_by_key(|&(callout, _)| callout == Callout::Grenade) else {
        return;
    };
    let is_urgent = callout == Callout::Grenade;
    if throttle.allows(time.elapsed_secs(), BARK_GAP_S) || is_urgent {
        let place = carried_to(&viewpoint, place, BARK_CARRY);
        sounds.write(Sound { is_urgent, ..variation.pick(&[bark(callout)]) }.at(place));
    }
}

/// The clang answers the player's own shot, so it is as loud at any range.
fn play_clangs(
    time: Res<Time>,
    mut effects: MessageReader<DueEffect>,
    mut throttle: Local<Throttle>,
    mut variation: Local<SoundVariation>,
    mut sounds: MessageWriter<Sound>,
) {
    let blocks = effects.read().filter(|due| matches!(due.effect, Effect::Blocked { .. })).count();
    if blocks > 0 && throttle.allows(time.elapsed_secs(), CLANG_GAP_S) {
        sounds.write(variation.pick(&["shield_clang"]));
    }
}

/// A swarm's bites and deaths are heard only so often, however many there are.
fn play_swarm(
    round: Res<ShooterRound>,
    kinds: Res<GuardKinds>,
    time: Res<Time>,
    mut effects: MessageReader<DueEffect>,
    mut throttles: Local<[Throttle; 2]>,
    mut variation: Local<SoundVariation>,
    mut sounds: MessageWriter<Sound>,
) {
    let me = Fighter::Player(round.replica.me);
    let [bites, deaths] = &mut *throttles;
    for due in effects.read() {
        let (name, throttle) = match due.effect {
            Effect::Hit { by, victim, cause, .. } if victim == me && is_bite(by, cause, &kinds) => {
                ("swarm_bite", &mut *bites)
            }
            Effect::Kill { victim, .. } if kinds.is_swarmer(victim) => ("swarm_death", &mut *deaths),
            _ => continue,
        };
        if throttle.allows(time.elapsed_secs(), SWARM_GAP_S) {
            sounds.write(variation.pick(&[name]));
        }
    }
}

pub(super) fn is_bite(by: Fighter, cause: Cause, kinds: &GuardKinds) -> bool {
    cause == Cause::Gun(Gun::Guard(GuardKind::Swarmer)) || kinds.is_swarmer(by)
}

/// Plays a sound as a sniper begins to aim, and as a medic begins to heal.
fn play_stances(
    viewpoint: Res<Viewpoint>,
    easing: Res<EasingClock>,
    actors: Query<(Entity, &Actor)>,
    mut busy: Local<HashSet<Entity>>,
    mut sounds: MessageWriter<Sound>,
) {
    let was_busy = std::mem::take(&mut *busy);
    for (entity, actor) in &actors {
        let sound = match actor.guard_kind() {
            Some(GuardKind::Sniper) if actor.stance().contains(Stance::AIMING) => {
                let place = carried_to(&viewpoint, actor.head(), SNIPER_CARRY);
                Sound { is_urgent: true, ..Sound::new("sniper_charge") }.at(place)
            }
            Some(GuardKind::Medic) if actor.stance().contains(Stance::HEALING) => {
                Sound::new("medic_heal").at(carried_to(&viewpoint, actor.chest(), BARK_CARRY))
            }
            _ => continue,
        };
        busy.insert(entity);
        if !was_busy.contains(&entity) && !easing.has_jumped {
            sounds.write(sound);
        }
    }
}

/// The volume of a swarm whose members are at those distances. Their noises add up by power, to a limit.
fn skitter_volume(distances_m: impl Iterator<Item = f32>) -> f32 {
    let power: f32 = distances_m.map(|distance_m| ramp(SKITTER_M[1], SKITTER_M[0], distance_m).powi(3)).sum();
    (power / FULL_SKITTER_SWARMERS).sqrt().min(1.0)
}

fn mix_skitter(
    easing: Res<EasingClock>,
    round: Res<ShooterRound>,
    room: Res<Room>,
    viewpoint: Res<Viewpoint>,
    actors: Query<&Actor>,
    mut skitter: Single<&mut Looping, With<Skitter>>,
) {
    let swarmers =
        actors.iter().filter(|actor| actor.is_swarmer() && actor.is_alive() && round.is_running(&room));
    let volume = skitter_volume(swarmers.map(|actor| actor.feet.distance(viewpoint.transform.translation)));
    skitter.volume.smooth_nudge(&volume, SKITTER_RATE, easing.delta_s);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_swarm_grows_louder_with_its_number_and_nearness_up_to_a_limit() {
        let volume = |count, distance_m| skitter_volume(std::iter::repeat_n(distance_m, count));
        let volumes = [volume(500, 40.0), volume(1, 20.0), volume(1, 3.0), volume(6, 3.0), volume(500, 3.0)];
        assert!(volumes.is_sorted_by(|quiet, loud| quiet < loud), "{volumes:?}");
        assert_eq!((volumes[0], volumes[4]), (0.0, 1.0));
    }
}
