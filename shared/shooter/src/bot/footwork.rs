//! A bot's feet: strafing, sprinting, sliding, and getting free when it is stuck.

use glam::Vec3;
use sortie_core::{Observation, Rng, Tick};

use super::navigation::Navigator;
use super::skill::Agility;
use super::terrain::{Hazard, has_floor_ahead, has_room};
use crate::{Gait, Intent, Shooter};

/// A bot that is trying to run, and has not got this far in this long, is stuck.
const PROGRESS_M: f32 = 0.5;
const STUCK_TICKS: u32 = 40;
/// It then jumps, and runs in some other direction for this long.
const STRUGGLE_TICKS: u32 = 25;
/// A bot strafes one way for at least the first time, and up to the second on top of that.
const STRAFE_TICKS: [u32; 2] = [30, 60];
/// After that it turns back with the first chance, and jumps with the second.
const TURN_CHANCE: f32 = 0.75;
const HOP_CHANCE: f32 = 0.1;
/// A bot sprints, and begins a slide, while its way runs straight for this far.
const SPRINT_M: f32 = 1.5;
const SLIDE_M: f32 = 7.0;

#[derive(Default)]
pub(super) struct Footwork {
    /// Where and when the bot last made progress.
    progress: (Vec3, Tick),
    /// The way that a stuck bot runs, and until when.
    struggle: (Vec3, Tick),
    strafes_left: bool,
    strafe_until: Tick,
    next_slide: Tick,
}

impl Footwork {
    /// Returns the direction to strafe in. It changes at a wall or a drop and at random times, now and then with a
    /// jump.
    pub(super) fn strafe(
        &mut self,
        seen: &Observation<'_, Shooter>,
        right: Vec3,
        intent: &mut Intent,
        rng: &mut Rng,
    ) -> Vec3 {
        let map = &seen.replica.map;
        let feet = seen.own.avatar.position.get();
        let side = if self.strafes_left { -right } else { right };
        self.strafes_left ^= !has_room(map, feet, side) && has_room(map, feet, -side);
        if seen.tick >= self.strafe_until {
            self.strafes_left ^= rng.chance(TURN_CHANCE);
            self.strafe_until = seen.tick + STRAFE_TICKS[0] + rng.below(STRAFE_TICKS[1]);
            // A jump carries the bot several times as far as it looks ahead.
            let can_land = || [right, -right].iter().all(|&side| has_floor_ahead(map, feet, side, 3.0));
            if rng.chance(HOP_CHANCE) && can_land() && Hazard::pad_near(map, feet).is_none() {
                intent.jumps.press();
            }
        }
        if self.strafes_left { -right } else { right }
    }

    /// Sprints or slides, if the way runs along `direction` for long enough. A slide ends once a sprint is faster.
    pub(super) fn hurry(
        &mut self,
        seen: &Observation<'_, Shooter>,
        direction: Vec3,
        straight_m: f32,
        agility: &Agility,
        intent: &mut Intent,
    ) {
        let avatar = &seen.own.avatar;
        let tuning = &seen.replica.setup.tuning;
        let sprint_mps = tuning.player.run_mps * tuning.movement.sprint_factor;
        let is_at_speed = avatar.velocity.get().dot(direction) >= 0.98 * sprint_mps;
        intent.sprinting = agility.sprints && straight_m >= SPRINT_M;
        intent.crouching = avatar.gait() == Gait::Sliding && is_at_speed && intent.sprinting;
        if let Some(every_ticks) = agility.slide_every_ticks
            && seen.tick >= self.next_slide
            && avatar.gait() == Gait::Sprinting
            && avatar.grounded
            && is_at_speed
            && straight_m >= SLIDE_M
            && avatar.can_boost_slide(seen.tick, tuning)
        {
            intent.crouching = true;
            self.next_slide = seen.tick + every_ticks;
        }
    }

    /// Notes that the bot is not trying to get anywhere, and so is not stuck.
    pub(super) fn rest(&mut self, seen: &Observation<'_, Shooter>) {
        self.progress = (seen.own.avatar.position.get(), seen.tick);
    }

    /// The direction to run in, for a bot that wants to run along `wish`. That is what it does, unless it has been
    /// getting nowhere.
    pub(super) fn get_free(
        &mut self,
        seen: &Observation<'_, Shooter>,
        wish: Vec3,
        navigator: &mut Navigator,
        intent: &mut Intent,
        rng: &mut Rng,
    ) -> Vec3 {
        let feet = seen.own.avatar.position.get();
        let now = seen.tick;
        let (place, since) = self.progress;
        let is_off_navmesh = || seen.replica.map.navmesh.locate(feet).is_none();
        if (feet - place).with_y(0.0).length() > PROGRESS_M || wish == Vec3::ZERO && !is_off_navmesh() {
            self.rest(seen);
        } else if now.since(since) > STUCK_TICKS {
            let aside = Vec3::new(rng.between(-1.0, 1.0), 0.0, rng.between(-1.0, 1.0));
            self.struggle = ((wish / 2.0 + aside).normalize_or(Vec3::X), now + STRUGGLE_TICKS);
            self.rest(seen);
            navigator.note_setback(now);
            intent.jumps.press();
        }
        if now < self.struggle.1 { self.struggle.0 } else { wish }
    }
}
