//! The shield-bearer's shield, which stops bullets from the front until it is knocked aside.

use glam::Vec3;
use sortie_core::Tick;

use crate::aim::Cone;
use crate::guards::Guard;
use crate::{GuardKind, Tuning};

impl Guard {
    pub(in crate::guards) fn has_shield_up(&self) -> bool {
        self.kind == GuardKind::ShieldBearer && self.staggered_until.is_none() && self.is_alive()
    }

    /// Whether the shield stops a bullet that flies from `from` to `at`. One that comes steeply down passes over it.
    pub(crate) fn shield_stops(&self, from: Vec3, at: Vec3, tuning: &Tuning) -> bool {
        let way = from - at;
        self.has_shield_up()
            && way.y <= way.with_y(0.0).length()
            && Cone::new(self.look.yaw, tuning.specialists.shield_deg).contains(way)
    }

    /// Knocks the shield aside, if the guard has one. It cannot fire until the shield is back.
    pub(crate) fn knock_shield_aside(&mut self, tuning: &Tuning, now: Tick) {
        if self.kind == GuardKind::ShieldBearer {
            let until = now + tuning.specialists.shield_down_ticks.into();
            self.staggered_until = Some(until);
            self.ready_at = self.ready_at.max(until);
        }
    }
}
