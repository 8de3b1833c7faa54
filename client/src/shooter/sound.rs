//! What the fight sounds like.

use bevy::prelude::*;
use sortie_core::Rng;
use sortie_map::Supply;
use sortie_shooter::{Effect, Fighter, GuardKind, Gun, Weapon};

use super::cast::{Act, Acted, Side};
use super::cues::{Collected, Cue, Impact, WaveBegan};
use super::{Fight, GAME, Step};
use crate::audio::{Looping, Sound};
use crate::controls::{Action, Controls};
use crate::round::to_bevy;

/// How far away a gun sounds whose bearing is all that is known.
const UNSEEN_GUN_M: f32 = 28.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), start_loops);
    app.add_systems(Update, (combat, bodies, progress, dry_fire).in_set(Step::Draw));
}

/// Varies a sound a little each time, so that a burst or a run does not drone.
struct Variety(Rng);

impl Default for Variety {
    fn default() -> Self {
        Self(Rng::new(0))
    }
}

impl Variety {
    fn of(&mut self, names: &[&'static str]) -> Sound {
        let name = names[self.0.below(names.len() as u32) as usize];
        Sound { speed: self.0.between(0.94, 1.06), ..Sound::new(name) }
    }
}

fn start_loops(mut commands: Commands) {
    commands.spawn((Looping::effect("yard_ambience"), DespawnOnExit(GAME)));
    commands.spawn((Looping::music("yard_music"), DespawnOnExit(GAME)));
}

fn report(gun: Gun) -> &'static str {
    match gun {
        Gun::Weapon(Weapon::Rifle) => "rifle",
        Gun::Weapon(Weapon::Shotgun) => "shotgun",
        Gun::Weapon(Weapon::Marksman) => "marksman",
        Gun::Guard(GuardKind::Rifleman) => "guard_rifleman",
        Gun::Guard(GuardKind::Rusher) => "guard_rusher",
        Gun::Guard(GuardKind::Heavy) => "guard_heavy",
    }
}

fn combat(
    fight: Res<Fight>,
    (mut cues, mut impacts): (MessageReader<Cue>, MessageReader<Impact>),
    mut variety: Local<Variety>,
    mut sounds: MessageWriter<Sound>,
) {
    let me = Fighter::Player(fight.replica.me);
    for cue in cues.read() {
        sounds.write(match cue.effect {
            Effect::Shot(shot) if shot.by == me => variety.of(&[report(shot.gun)]),
            Effect::Shot(shot) => variety.of(&[report(shot.gun)]).at(to_bevy(shot.origin.get())),
            Effect::Gunfire(heard) => {
                let place = fight.own().avatar.position.get() + heard.bearing() * UNSEEN_GUN_M;
                variety.of(&[report(heard.gun)]).at(to_bevy(place))
            }
            Effect::Hit { victim, .. } if victim == me => variety.of(&["hurt"]),
            Effect::Hit { head, .. } => Sound::new(if head { "hit_head" } else { "hit" }),
            Effect::Kill { by, victim, .. } if by == me && victim != me => Sound::new("kill"),
            Effect::Revive { by, player } if [by, player].contains(&fight.replica.me) => Sound::new("revive"),
            Effect::Kill { .. } | Effect::Revive { .. } | Effect::Pickup(..) => continue,
        });
    }
    // One for a whole blast, whose pellets would add up to a bang.
    if let Some(impact) = impacts.read().filter(|impact| !impact.is_on_body).last() {
        sounds.write(variety.of(&["impact"]).at(impact.place));
    }
}

fn bodies(mut acted: MessageReader<Acted>, mut variety: Local<Variety>, mut sounds: MessageWriter<Sound>) {
    for Acted { actor, act, .. } in acted.read() {
        let is_me = actor.side == Side::Me;
        let names: &[_] = match act {
            Act::Arrived => &["spawn"],
            Act::Stepped => &["step_1", "step_2", "step_3"],
            Act::Jumped => &["jump"],
            Act::Landed => &["land"],
            Act::BeganReload => &["reload"],
            Act::Switched => &["switch"],
            Act::RoomNotice => &["alert"],
            Act::Flinched if is_me || variety.0.chance(0.7) => continue,
            Act::Flinched | Act::Died => &["groan_1", "groan_2"],
        };
        sounds.write(Sound { place: (!is_me).then(|| actor.chest()), ..variety.of(names) });
    }
}

fn progress(
    (mut collected, mut waves): (MessageReader<Collected>, MessageReader<WaveBegan>),
    mut sounds: MessageWriter<Sound>,
) {
    let pickups = collected.read().map(|pickup| match pickup.supply {
        Supply::Health => "pickup_health",
        Supply::Ammo => "pickup_ammo",
        Supply::Shotgun | Supply::Marksman => "pickup_weapon",
    });
    sounds.write_batch(pickups.chain(waves.read().map(|_| "wave")).map(Sound::new));
}

fn dry_fire((fight, controls): (Res<Fight>, Res<Controls>), mut sounds: MessageWriter<Sound>) {
    let avatar = &fight.own().avatar;
    let is_empty = avatar.arsenal.rounds(avatar.arsenal.held()).is_some_and(|(magazine, _)| magazine == 0);
    if is_empty && avatar.is_alive() && controls.was_pressed(Action::Fire) {
        sounds.write(Sound::new("empty"));
    }
}
