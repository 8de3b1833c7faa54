//! The shooter's visual effects: tracers, muzzle flashes and particles.

mod flashes;
mod particles;
mod tracers;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((tracers::plugin, flashes::plugin, particles::plugin));
}

const FRIENDLY_FIRE: Color = Color::srgb(1.0, 0.78, 0.3);
const HOSTILE_FIRE: Color = Color::srgb(1.0, 0.27, 0.08);
