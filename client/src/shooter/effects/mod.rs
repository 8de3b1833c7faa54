//! The shooter's visual effects: tracers, muzzle flashes, explosions, trails, beams and the boss's attacks.

mod billows;
mod boss_attacks;
mod boss_damage;
mod explosions;
mod flashes;
mod flourishes;
mod healing;
mod particles;
mod sniper_beams;
mod throw_arc;
mod tracers;
mod trails;

use bevy::prelude::*;
use sortie_shooter::{GuardKind, Gun, Stance};

pub(super) use self::trails::emission_ages_s;
use super::actors::{Actor, Side};
use crate::theme::VIOLET;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((tracers::plugin, flashes::plugin, particles::plugin));
    app.add_plugins((billows::plugin, explosions::plugin, throw_arc::plugin, trails::plugin));
    app.add_plugins((sniper_beams::plugin, healing::plugin, flourishes::plugin));
    app.add_plugins((boss_attacks::plugin, boss_damage::plugin));
}

/// A swarmer's bite is a shot to the rules, but has no flash and no tracer.
const BITE: Gun = Gun::Guard(GuardKind::Swarmer);

const FRIENDLY_FIRE: Color = Color::srgb(1.0, 0.78, 0.3);
const HOSTILE_FIRE: Color = Color::srgb(1.0, 0.27, 0.08);

/// The colour of an actor's muzzle flashes and tracers.
fn fire_colour(shooter: &Actor) -> Color {
    if shooter.stance().contains(Stance::OVERDRIVE) {
        VIOLET
    } else if shooter.side == Side::Enemy {
        HOSTILE_FIRE
    } else {
        FRIENDLY_FIRE
    }
}

const fn dust(alpha: f32) -> Color {
    Color::srgba(0.72, 0.64, 0.6, alpha)
}
