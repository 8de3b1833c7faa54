//! The sounds of what bodies do.

use bevy::prelude::*;
use sortie_map::Solid;
use sortie_shooter::Stance;

use super::SoundVariation;
use crate::audio::Sound;
use crate::shooter::actors::{Actor, ActorChange, ActorChanged, Side};
use crate::shooter::camera::FollowCamera;
use crate::shooter::{ShooterRound, ShooterSystems};

const CROUCHED_STEP_VOLUME: f32 = 0.35;
const SPRINTING_STEP_VOLUME: f32 = 1.3;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, play_actor_sounds.in_set(ShooterSystems::Draw));
}

/// Whether an actor's quiet sounds may be heard. The server also sends rivals who are only about to come into sight,
/// and those must not give them away.
pub(super) fn is_in_earshot(actor: &Actor, camera: &FollowCamera, solid: &Solid) -> bool {
    !actor.is_rival() || camera.is_near_or_sees(solid, actor.feet, actor.lowered_m())
}

fn is_audible(change: ActorChange, actor: &Actor, camera: &FollowCamera, solid: &Solid) -> bool {
    use ActorChange::{BeganSlide, Crouched, PulledPin, SwappedShoulder};
    let is_quiet = matches!(change, Crouched | BeganSlide | SwappedShoulder | PulledPin);
    !is_quiet || is_in_earshot(actor, camera, solid)
}

fn play_actor_sounds(
    round: Res<ShooterRound>,
    camera: Res<FollowCamera>,
    mut changes: MessageReader<ActorChanged>,
    mut variation: Local<SoundVariation>,
    mut sounds: MessageWriter<Sound>,
) {
    for ActorChanged { actor, change, .. } in changes.read() {
        // A swarm has a few sounds of its own, for all of its members together.
        if actor.is_swarmer() || !is_audible(*change, actor, &camera, &round.replica.map.solid) {
            continue;
        }
        let is_me = actor.side == Side::Me;
        let names: &[_] = match change {
            ActorChange::Spawned => &["spawn"],
            ActorChange::Stepped => &["step_1", "step_2", "step_3"],
            ActorChange::Jumped => &["jump"],
            ActorChange::Landed => &["land"],
            ActorChange::Crouched => &["crouch"],
            ActorChange::BeganSlide => &["slide"],
            ActorChange::BeganMantle => &["mantle"],
            ActorChange::Launched => &["jump_pad"],
            ActorChange::SwappedShoulder => &["shoulder_swap"],
            ActorChange::BeganStrike => &["melee_swing"],
            ActorChange::PulledPin => &["grenade_pin"],
            ActorChange::Threw => &["grenade_throw"],
            ActorChange::LostOverdrive => &["overdrive_end"],
            ActorChange::BeganReload => &["reload"],
            ActorChange::SwitchedWeapon => &["switch"],
            ActorChange::Engaged => &["alert"],
            ActorChange::Flinched if is_me || variation.0.chance(0.7) => continue,
            ActorChange::Flinched | ActorChange::Died => &["groan_1", "groan_2"],
        };
        let volume = match change {
            ActorChange::Stepped if actor.crouch_share() > 0.5 => CROUCHED_STEP_VOLUME,
            ActorChange::Stepped if actor.stance().contains(Stance::SPRINTING) => SPRINTING_STEP_VOLUME,
            _ => 1.0,
        };
        let is_urgent =
            matches!(change, ActorChange::BeganStrike | ActorChange::PulledPin | ActorChange::Threw);
        sounds.write(Sound {
            place: (!is_me).then(|| actor.chest()),
            volume,
            is_urgent,
            ..variation.pick(names)
        });
    }
}

#[cfg(feature = "hosting")]
#[cfg(test)]
mod tests {
    use sortie_core::{Coarse, PlayerId};
    use sortie_map_import::Blockout;
    use sortie_shooter::{Body, EntityKind};

    use super::*;

    #[test]
    fn a_rivals_quiet_moves_are_heard_only_from_nearby_or_in_sight() {
        use ActorChange::{BeganSlide, Crouched, PulledPin, SwappedShoulder};
        let map = Blockout::floor(60.0).block([-8.0, 0.0, -5.0], [8.0, 5.0, -4.0]).build().unwrap();
        for change in [Crouched, BeganSlide, SwappedShoulder, PulledPin] {
            let is_heard_from = |z: f32| {
                let position = Coarse::new(glam::Vec3::Z * z);
                let rival =
                    Actor::enemy(0.0, Body { kind: EntityKind::Player(PlayerId(1)), position, ..default() });
                is_audible(change, &rival, &FollowCamera::default(), &map.solid)
            };
            assert_eq!([-8.0, -15.0, 15.0].map(is_heard_from), [true, false, true], "{change:?}");
        }
    }
}
