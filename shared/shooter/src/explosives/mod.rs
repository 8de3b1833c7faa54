//! Grenades, rockets and barrels: how they move, and what their blasts reach.

mod barrels;
mod blast;
mod flight;
mod launch;
mod own_projectiles;
mod shown_barrels;

pub use barrels::{BARREL_HEIGHT_M, BARREL_RADIUS_M};
pub(crate) use barrels::{Barrels, touch_barrel};
pub(crate) use blast::BlastSphere;
pub use blast::{Blast, Explosive};
pub(crate) use flight::Flight;
pub use flight::GRENADE_RADIUS_M;
pub(crate) use launch::Launch;
pub use own_projectiles::{OwnProjectile, OwnProjectiles};
pub(crate) use shown_barrels::ShownBarrels;
