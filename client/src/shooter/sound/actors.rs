//! The sounds of what bodies do.

use bevy::prelude::*;
use sortie_shooter::Stance;

use super::SoundVariation;
use crate::audio::Sound;
use crate::shooter::ShooterSystems;
use crate::shooter::actors::{ActorChange, ActorChanged, Side};

const CROUCHED_STEP_VOLUME: f32 = 0.35;
const SPRINTING_STEP_VOLUME: f32 = 1.3;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, play_actor_sounds.in_set(ShooterSystems::Draw));
}

fn play_actor_sounds(
    mut changes: MessageReader<ActorChanged>,
    mut variation: Local<SoundVariation>,
    mut sounds: MessageWriter<Sound>,
) {
    for ActorChanged { actor, change, .. } in changes.read() {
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
