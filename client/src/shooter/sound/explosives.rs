//! The sounds of grenades, rockets and barrels, from their warnings to their blasts.

use bevy::prelude::*;
use sortie_shooter::{Effect, Explosive, Stance};

use super::actors::is_in_earshot;
use super::{SoundVariation, carried_to, unseen_place};
use crate::audio::{Looping, Sound};
use crate::camera::Viewpoint;
use crate::easing::ramp;
use crate::easing_clock::EasingClock;
use crate::round::to_bevy;
use crate::shooter::actors::{Actor, Side};
use crate::shooter::camera::FollowCamera;
use crate::shooter::due_effects::DueEffect;
use crate::shooter::explosion::Explosion;
use crate::shooter::props::{Prop, PropChange, PropChanged};
use crate::shooter::{GAME, ShooterRound, ShooterSystems};

/// A blast is heard this many times as far as other sounds.
const BLAST_CARRY: f32 = 3.0;
/// A blast beyond this distance has lost its crack.
const FAR_BLAST_M: f32 = 35.0;
/// An explosion that is smaller than this is quieter in proportion.
const FULL_BLAST_RADIUS_M: f32 = 4.0;
/// A rocket's roar fades out between these distances.
const ROAR_M: [f32; 2] = [3.0, 40.0];
/// The rate, per second, at which the roar follows the nearest rocket. A sudden change would click.
const ROAR_RATE: f32 = 25.0;
/// The roar's pitch rises by this share for each metre a second at which a rocket comes nearer.
const DOPPLER_PER_MPS: f32 = 0.006;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), start_roar);
    app.add_systems(
        Update,
        (play_blasts, play_prop_sounds, play_fuses, mix_roar).in_set(ShooterSystems::Draw),
    );
}

/// The one loop that all rockets share.
#[derive(Component)]
struct RocketRoar;

fn start_roar(mut commands: Commands) {
    let mut roar = Looping::effect("rocket_flight");
    roar.volume = 0.0;
    commands.spawn((RocketRoar, roar, DespawnOnExit(GAME)));
}

/// The volume of an explosion's blast, unless it has a sound of its own.
fn blast_volume(explosion: &Explosion) -> Option<f32> {
    (!explosion.has_own_sound).then(|| (explosion.radius_m / FULL_BLAST_RADIUS_M).min(1.0))
}

fn play_blasts(
    round: Res<ShooterRound>,
    viewpoint: Res<Viewpoint>,
    mut effects: MessageReader<DueEffect>,
    mut explosions: MessageReader<Explosion>,
    mut variation: Local<SoundVariation>,
    mut sounds: MessageWriter<Sound>,
) {
    let ear = viewpoint.transform.translation;
    let blasts = effects.read().filter_map(|due| match due.effect {
        Effect::Blast(blast) => Some((to_bevy(blast.at.get()), false, 1.0)),
        Effect::Rumble(bearing) => Some((unseen_place(bearing, &round), true, 1.0)),
        _ => None,
    });
    let blasts = blasts.chain(explosions.read().filter_map(|it| Some((it.centre, false, blast_volume(it)?))));
    // Barrels in a chain explode together, and their sounds would add up and clip.
    let Some((place, is_muffled, volume)) =
        blasts.min_by(|a, b| a.0.distance(ear).total_cmp(&b.0.distance(ear)))
    else {
        return;
    };
    let name = if is_muffled || place.distance(ear) > FAR_BLAST_M { "blast_far" } else { "blast" };
    sounds.write(Sound { is_urgent: true, volume, ..variation.pick(&[name]) }.at(carried_to(
        &viewpoint,
        place,
        BLAST_CARRY,
    )));
}

fn play_prop_sounds(
    mut changes: MessageReader<PropChanged>,
    mut variation: Local<SoundVariation>,
    mut sounds: MessageWriter<Sound>,
) {
    for PropChanged { prop, change } in changes.read() {
        let (name, is_urgent) = match (change, prop.explosive) {
            (PropChange::CaughtFire, _) => ("barrel_ignite", true),
            (PropChange::Collided, Explosive::Barrel) => ("barrel_bump", false),
            (PropChange::Collided, _) => ("grenade_bounce", true),
        };
        sounds.write(Sound { is_urgent, ..variation.pick(&[name]) }.at(prop.position));
    }
}

/// A friend's grenade is harmless, so it does not tick.
fn play_fuses(
    round: Res<ShooterRound>,
    camera: Res<FollowCamera>,
    actors: Query<&Actor>,
    props: Query<&Prop>,
    mut sounds: MessageWriter<Sound>,
) {
    let held = actors.iter().filter(|actor| {
        actor.stance().contains(Stance::COOKING) && is_in_earshot(actor, &camera, &round.replica.map.solid)
    });
    let thrown = props.iter().filter(|prop| prop.explosive == Explosive::Grenade);
    let held = held.map(|actor| (actor.side, actor.fuse, actor.head()));
    for (side, fuse, place) in held.chain(thrown.map(|prop| (prop.side, prop.fuse, prop.position))) {
        if side != Side::Friend && fuse.has_ticked(round.fuse_s()) {
            sounds.write(Sound { is_urgent: true, ..Sound::new("grenade_tick") }.at(place));
        }
    }
}

fn mix_roar(
    easing: Res<EasingClock>,
    viewpoint: Res<Viewpoint>,
    props: Query<&Prop>,
    mut roar: Single<&mut Looping, With<RocketRoar>>,
) {
    let to_ear = |prop: &Prop| viewpoint.transform.translation - prop.position;
    let rockets = props.iter().filter(|prop| prop.explosive == Explosive::Rocket);
    let nearest = rockets.min_by(|a, b| to_ear(a).length().total_cmp(&to_ear(b).length()));
    let volume = nearest.map_or(0.0, |rocket| ramp(ROAR_M[1], ROAR_M[0], to_ear(rocket).length()).powi(2));
    roar.volume.smooth_nudge(&volume, ROAR_RATE, easing.delta_s);
    if let Some(rocket) = nearest {
        let closing_mps = rocket.velocity.dot(to_ear(rocket).normalize_or_zero());
        roar.speed = (1.0 + DOPPLER_PER_MPS * closing_mps).clamp(0.7, 1.3);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_explosion_is_quieter_and_one_with_its_own_sound_has_no_blast() {
        let [small, large] = [2.0, 7.0].map(|radius_m| Explosion::new(Vec3::ZERO, radius_m));
        let shell = Explosion { has_own_sound: true, ..large };
        assert_eq!([small, large, shell].map(|it| blast_volume(&it)), [Some(0.5), Some(1.0), None]);
    }
}
