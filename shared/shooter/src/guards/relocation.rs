//! Taking a guard off the map, or to another part of it, without its walking there.

use glam::Vec3;
use sortie_core::Tick;

use super::Guard;
use crate::Height;
use crate::combat::{Pose, PoseHistory};
use crate::route::Route;

impl Guard {
    /// Removes the guard as if it had died long ago, so that it leaves no body and scores for nobody.
    pub(crate) fn withdraw(&mut self) {
        self.die_of_a_fall(Tick(0));
    }

    /// Puts the guard at `feet`. Lag compensation rewinds it no further than to now.
    pub(crate) fn relocate(&mut self, feet: Vec3, now: Tick) {
        self.feet = feet;
        self.history = PoseHistory::new(now, Pose::new(feet, Height::STANDING));
        self.route = Route::default();
        self.crossing = None;
        self.thrown = None;
        self.set_hold(None);
    }
}
