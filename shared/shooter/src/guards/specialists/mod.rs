//! What the shield-bearer, the sniper, the medic and the swarmer do that other guards do not.

mod medic;
mod shield;
mod sniper;
mod swarm;

pub(super) use medic::{Treatment, treat_patients};
pub(super) use sniper::Aim;
pub(super) use swarm::{Bite, Biters, share_route};
