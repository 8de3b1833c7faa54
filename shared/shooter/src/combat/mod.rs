//! Shots, the bullets that they make, and the hitboxes that those hit, with lag compensation.

mod bullets;
mod catch_up;
mod history;
mod hitbox;
mod pose;
mod shot;

pub(crate) use bullets::{Bullet, BulletHit, Target, TargetGrid};
pub use catch_up::CatchUp;
pub(crate) use history::PoseHistory;
pub use hitbox::HitShapes;
pub(crate) use hitbox::{BODY_RADIUS_M, Hitbox, enter_sphere};
pub use pose::Height;
pub(crate) use pose::{CHEST_M, HEAD_M, Pose};
pub use shot::{Gun, Pellet, Shot};
