//! The explosions that are only seen and heard. Those of the rules arrive as effects, and need no such message.

use bevy::prelude::*;

#[derive(Message, Clone, Copy)]
pub(super) struct Explosion {
    pub(super) centre: Vec3,
    pub(super) radius_m: f32,
    /// Whether its cause plays a sound for it, so that it needs no blast's.
    pub(super) has_own_sound: bool,
}

impl Explosion {
    pub(super) fn new(centre: Vec3, radius_m: f32) -> Self {
        Self { centre, radius_m, has_own_sound: false }
    }
}
