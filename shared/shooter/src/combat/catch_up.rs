//! Drawing a guard's bullet, which a client learns of a round trip after it left the muzzle.

use glam::Vec3;

use crate::Pellet;

/// The longest that a drawn bullet takes to catch up with the real one.
const LONGEST_S: f32 = 0.2;
/// A bullet has caught up by this distance from the viewer, which allows for a body's width and a run toward
/// it.
const CLEARANCE_M: f32 = 1.5;

/// Starts a late bullet at the muzzle, and speeds it up until it is where the server has it. That happens
/// before it can reach the viewer, so what is dodged on screen is a miss. The default is for a bullet that is
/// not late.
#[derive(Clone, Copy, Debug, Default)]
pub struct CatchUp {
    late_s: f32,
    lasts_s: f32,
}

impl CatchUp {
    /// The catch-up for a bullet that is already `late_s` old when a player at `viewer` learns of it.
    pub fn new(pellet: &Pellet, late_s: f32, viewer: Vec3) -> Self {
        let spare_s = (pellet.origin.distance(viewer) - CLEARANCE_M) / pellet.speed_mps - late_s;
        Self { late_s: late_s.max(0.0), lasts_s: spare_s.min(LONGEST_S) }
    }

    /// The age to draw the bullet at, given its true age.
    pub fn shown_age_s(self, age_s: f32) -> f32 {
        let since_s = (age_s - self.late_s).max(0.0);
        if since_s < self.lasts_s {
            age_s - self.late_s * (1.0 - since_s / self.lasts_s).powi(2)
        } else {
            age_s
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_bullet_leaves_the_muzzle_if_there_is_time_and_is_true_before_it_nears_the_viewer() {
        let pellet = Pellet {
            origin: Vec3::ZERO,
            direction: Vec3::X,
            speed_mps: 20.0,
            reach_m: 60.0,
            strikes_map: true,
        };
        for (late_s, viewer_m, first_s) in
            [(0.0, 9.0, 0.0), (0.3, 40.0, 0.0), (0.3, 9.0, 0.0), (0.3, 5.0, 0.3)]
        {
            let catch_up = CatchUp::new(&pellet, late_s, Vec3::X * viewer_m);
            let mut before_s = catch_up.shown_age_s(late_s);
            assert_eq!(before_s, first_s);
            for age_s in (1..100).map(|step| late_s + step as f32 / 99.0) {
                let shown_s = catch_up.shown_age_s(age_s);
                let may_lag = age_s < late_s + LONGEST_S && 20.0 * age_s < viewer_m - CLEARANCE_M;
                assert!(shown_s > before_s && (shown_s == age_s || may_lag), "{shown_s} at {age_s}");
                before_s = shown_s;
            }
        }
    }
}
