//! Remembers the last blow that each actor took, so that a blast throws it and it falls away from what killed it.

use bevy::prelude::*;
use sortie_shooter::{Cause, Effect, Gun, Weapon};

use crate::easing_clock::EasingClock;
use crate::round::{to_bevy, to_rules};
use crate::shooter::ShooterRound;
use crate::shooter::actors::{Actor, ActorChange, ActorChanged};
use crate::shooter::due_effects::DueEffect;

#[derive(Component, Default)]
pub(super) struct Knockback {
    /// The way that the blow went.
    pub(super) blow: Option<Vec3>,
    /// Whether a blast has reached the actor since it last took a step or landed.
    pub(super) is_thrown: bool,
}

pub(super) fn record_blows(
    round: Res<ShooterRound>,
    easing: Res<EasingClock>,
    mut changes: MessageReader<ActorChanged>,
    mut effects: MessageReader<DueEffect>,
    mut actors: Query<(&Actor, &mut Knockback)>,
) {
    for (_, mut knockback) in actors.iter_mut().filter(|_| easing.has_jumped) {
        *knockback = Knockback::default();
    }
    for changed in changes.read() {
        if matches!(changed.change, ActorChange::Stepped | ActorChange::Landed)
            && let Ok((_, mut knockback)) = actors.get_mut(changed.entity)
        {
            knockback.is_thrown = false;
        }
    }
    let replica = &round.replica;
    for due in effects.read() {
        match due.effect {
            Effect::Blast(blast) => {
                let centre = blast.at.get();
                for (actor, mut knockback) in &mut actors {
                    let way = actor.chest() - to_bevy(centre);
                    let can_be_hurt = actor.who == blast.by
                        || replica.setup.teams.hostility.are_hostile(blast.by, actor.who);
                    // A blast may be shown a moment after the death that it caused, but must not turn an old corpse.
                    if can_be_hurt
                        && actor.dead_for_s < 0.3
                        && way.length() < replica.blast_radius_m(blast.explosive)
                        && replica.map.solid.is_clear(centre, to_rules(actor.chest()))
                    {
                        *knockback = Knockback { blow: Some(way), is_thrown: true };
                    }
                }
            }
            Effect::Kill { by, victim, cause } if !is_blast(cause) => {
                let killer = actors.iter().find(|(actor, _)| actor.who == by).map(|(actor, _)| actor.feet);
                if let Some((actor, mut knockback)) = actors.iter_mut().find(|(actor, _)| actor.who == victim)
                {
                    knockback.blow = killer.map(|killer| actor.feet - killer);
                }
            }
            _ => {}
        }
    }
}

fn is_blast(cause: Cause) -> bool {
    matches!(cause, Cause::Grenade | Cause::Barrel | Cause::Gun(Gun::Weapon(Weapon::Launcher)))
}
