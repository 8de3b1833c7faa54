//! The sounds of guns, hits and kills.

use bevy::prelude::*;
use sortie_shooter::{Cause, Effect, Fighter, GuardKind, Gun, Stance, Weapon};

use super::guards::{SNIPER_CARRY, is_bite};
use super::{SoundVariation, carried_to, unseen_place};
use crate::audio::Sound;
use crate::camera::Viewpoint;
use crate::controls::{Action, Controls};
use crate::round::to_bevy;
use crate::shooter::actors::Actor;
use crate::shooter::due_effects::{DueEffect, Impact};
use crate::shooter::guard_kinds::GuardKinds;
use crate::shooter::{ShooterRound, ShooterSystems};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (play_shots, play_hits, play_impacts, play_dry_fire).in_set(ShooterSystems::Draw),
    );
}

/// A swarmer has no gun to be heard. Its bite sounds only to its victim.
fn gunshot_sound(gun: Gun) -> Option<&'static str> {
    Some(match gun {
        Gun::Weapon(Weapon::Rifle) => "rifle",
        Gun::Weapon(Weapon::Shotgun) => "shotgun",
        Gun::Weapon(Weapon::Marksman) => "marksman",
        Gun::Weapon(Weapon::Launcher) => "launcher",
        Gun::Guard(GuardKind::Rifleman) => "guard_rifleman",
        Gun::Guard(GuardKind::Rusher) => "guard_rusher",
        Gun::Guard(GuardKind::Heavy) => "guard_heavy",
        Gun::Guard(GuardKind::ShieldBearer | GuardKind::Medic) => "guard_pistol",
        Gun::Guard(GuardKind::Sniper) => "guard_sniper",
        Gun::Guard(GuardKind::Warden) => "guard_warden",
        Gun::Guard(GuardKind::Swarmer) => return None,
    })
}

fn has_stance(who: Fighter, stance: Stance, actors: &Query<&Actor>) -> bool {
    actors.iter().any(|actor| actor.who == who && actor.stance().contains(stance))
}

fn play_shots(
    round: Res<ShooterRound>,
    viewpoint: Res<Viewpoint>,
    actors: Query<&Actor>,
    mut effects: MessageReader<DueEffect>,
    mut variation: Local<SoundVariation>,
    mut sounds: MessageWriter<Sound>,
) {
    for due in effects.read() {
        let (gun, place, has_overdrive) = match due.effect {
            Effect::Shot(shot) => {
                let place = (!round.is_me(shot.by)).then(|| to_bevy(shot.origin.get()));
                (shot.gun, place, has_stance(shot.by, Stance::OVERDRIVE, &actors))
            }
            Effect::Gunfire(heard) => (heard.gun, Some(unseen_place(heard.bearing, &round)), false),
            _ => continue,
        };
        let Some(name) = gunshot_sound(gun) else { continue };
        let is_snipers = gun == Gun::Guard(GuardKind::Sniper);
        let is_urgent = is_snipers || gun == Gun::Weapon(Weapon::Launcher);
        let place = place.map(|it| if is_snipers { carried_to(&viewpoint, it, SNIPER_CARRY) } else { it });
        sounds.write(Sound { place, is_urgent, ..variation.pick(&[name]) });
        if has_overdrive {
            sounds.write(Sound { place, is_urgent: true, ..variation.pick(&["overdrive_shot"]) });
        }
    }
}

fn play_hits(
    round: Res<ShooterRound>,
    kinds: Res<GuardKinds>,
    actors: Query<&Actor>,
    mut effects: MessageReader<DueEffect>,
    mut variation: Local<SoundVariation>,
    mut sounds: MessageWriter<Sound>,
) {
    let me = Fighter::Player(round.replica.me);
    let mut names = Vec::new();
    for due in effects.read() {
        match due.effect {
            // A swarm's bites and deaths have sounds of their own.
            Effect::Hit { by, victim, cause, .. }
                if is_bite(by, cause, &kinds) || kinds.is_swarmer(victim) => {}
            Effect::Kill { victim, .. } if kinds.is_swarmer(victim) => {}
            Effect::Hit { victim, cause, head, .. } => {
                names.push(match (victim == me, head) {
                    (true, _) => "hurt",
                    (false, true) => "hit_head",
                    (false, false) => "hit",
                });
                names.extend((cause == Cause::Melee).then_some("melee_hit"));
                names.extend(has_stance(victim, Stance::ARMOURED, &actors).then_some("armour_hit"));
            }
            Effect::Kill { by, victim, .. } if round.is_me(by) && victim != me => names.push("kill"),
            Effect::Revive { by, player } if [by, player].contains(&round.replica.me) => names.push("revive"),
            _ => {}
        }
    }
    // A blast can hit several bodies at once, and their sounds would add up and clip.
    names.sort_unstable();
    names.dedup();
    for name in names {
        sounds.write(if name == "hurt" { variation.pick(&[name]) } else { Sound::new(name) });
    }
}

/// One sound plays for all of a shotgun's pellets, because theirs would add up to a bang.
fn play_impacts(
    mut impacts: MessageReader<Impact>,
    mut variation: Local<SoundVariation>,
    mut sounds: MessageWriter<Sound>,
) {
    if let Some(impact) = impacts.read().filter(|impact| !impact.is_on_body).last() {
        sounds.write(variation.pick(&["impact"]).at(impact.place));
    }
}

fn play_dry_fire(round: Res<ShooterRound>, controls: Res<Controls>, mut sounds: MessageWriter<Sound>) {
    let avatar = &round.own().avatar;
    let is_empty = avatar.arsenal.rounds(avatar.arsenal.held()).is_some_and(|(magazine, _)| magazine == 0);
    if is_empty && !round.is_watched() && avatar.is_alive() && controls.was_pressed(Action::Fire) {
        sounds.write(Sound::new("empty"));
    }
}
