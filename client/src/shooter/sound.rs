//! The shooter's sounds and music.

use bevy::prelude::*;
use sortie_core::Rng;
use sortie_map::Supply;
use sortie_shooter::{Effect, Fighter, GuardKind, Gun, Weapon};

use super::actors::{ActorChange, ActorChanged, Side};
use super::due_effects::{DueEffect, Impact, PickupCollected, WaveBegan};
use super::{GAME, ShooterRound, ShooterSystems};
use crate::audio::{Looping, Sound};
use crate::controls::{Action, Controls};
use crate::round::to_bevy;

/// A gun of which only the bearing is known sounds from this far away.
const UNSEEN_GUN_M: f32 = 28.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), start_loops);
    app.add_systems(
        Update,
        (play_combat_sounds, play_actor_sounds, play_pickup_and_wave_sounds, play_dry_fire)
            .in_set(ShooterSystems::Draw),
    );
}

/// Varies a sound a little each time, so that a burst of fire or a run does not sound mechanical.
struct SoundVariation(Rng);

impl Default for SoundVariation {
    fn default() -> Self {
        Self(Rng::new(0))
    }
}

impl SoundVariation {
    /// Picks one of the sounds, at a slightly random speed.
    fn pick(&mut self, names: &[&'static str]) -> Sound {
        let name = names[self.0.below(names.len() as u32) as usize];
        Sound { speed: self.0.between(0.94, 1.06), ..Sound::new(name) }
    }
}

fn start_loops(mut commands: Commands) {
    commands.spawn((Looping::effect("yard_ambience"), DespawnOnExit(GAME)));
    commands.spawn((Looping::music("yard_music"), DespawnOnExit(GAME)));
}

fn gunshot_sound(gun: Gun) -> &'static str {
    match gun {
        Gun::Weapon(Weapon::Rifle) => "rifle",
        Gun::Weapon(Weapon::Shotgun) => "shotgun",
        Gun::Weapon(Weapon::Marksman) => "marksman",
        Gun::Weapon(Weapon::Launcher) => "launcher",
        Gun::Guard(GuardKind::Rifleman) => "guard_rifleman",
        Gun::Guard(GuardKind::Rusher) => "guard_rusher",
        Gun::Guard(GuardKind::Heavy) => "guard_heavy",
    }
}

fn play_combat_sounds(
    round: Res<ShooterRound>,
    mut effects: MessageReader<DueEffect>,
    mut impacts: MessageReader<Impact>,
    mut variation: Local<SoundVariation>,
    mut sounds: MessageWriter<Sound>,
) {
    let me = Fighter::Player(round.replica.me);
    for due in effects.read() {
        sounds.write(match due.effect {
            Effect::Shot(shot) if shot.by == me => variation.pick(&[gunshot_sound(shot.gun)]),
            Effect::Shot(shot) => variation.pick(&[gunshot_sound(shot.gun)]).at(to_bevy(shot.origin.get())),
            Effect::Gunfire(heard) => {
                let place = round.own().avatar.position.get() + heard.bearing.direction() * UNSEEN_GUN_M;
                variation.pick(&[gunshot_sound(heard.gun)]).at(to_bevy(place))
            }
            Effect::Hit { victim, .. } if victim == me => variation.pick(&["hurt"]),
            Effect::Hit { head, .. } => Sound::new(if head { "hit_head" } else { "hit" }),
            Effect::Kill { by, victim, .. } if by == me && victim != me => Sound::new("kill"),
            Effect::Revive { by, player } if [by, player].contains(&round.replica.me) => Sound::new("revive"),
            _ => continue,
        });
    }
    // One sound plays for a whole blast, because those of all its pellets would add up to a bang.
    if let Some(impact) = impacts.read().filter(|impact| !impact.is_on_body).last() {
        sounds.write(variation.pick(&["impact"]).at(impact.place));
    }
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
        sounds.write(Sound { place: (!is_me).then(|| actor.chest()), ..variation.pick(names) });
    }
}

fn play_pickup_and_wave_sounds(
    mut collected: MessageReader<PickupCollected>,
    mut waves: MessageReader<WaveBegan>,
    mut sounds: MessageWriter<Sound>,
) {
    let pickups = collected.read().map(|pickup| match pickup.supply {
        Supply::Health => "pickup_health",
        Supply::Ammo => "pickup_ammo",
        Supply::Shotgun | Supply::Marksman | Supply::Launcher => "pickup_weapon",
        Supply::Armour => "pickup_armour",
        Supply::Overdrive => "pickup_overdrive",
    });
    sounds.write_batch(pickups.chain(waves.read().map(|_| "wave")).map(Sound::new));
}

fn play_dry_fire(round: Res<ShooterRound>, controls: Res<Controls>, mut sounds: MessageWriter<Sound>) {
    let avatar = &round.own().avatar;
    let is_empty = avatar.arsenal.rounds(avatar.arsenal.held()).is_some_and(|(magazine, _)| magazine == 0);
    if is_empty && avatar.is_alive() && controls.was_pressed(Action::Fire) {
        sounds.write(Sound::new("empty"));
    }
}
