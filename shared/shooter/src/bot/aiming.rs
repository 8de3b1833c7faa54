//! A bot's aim, with a person's flaws: it reacts late, trails a moving target, and is never quite still.

use glam::Vec3;
use sortie_core::{Rng, TICK_S, Tick};

use crate::Look;

const TURN_RADIANS_PER_S: f32 = 7.0;
/// The aim's error changes this often.
const WOBBLE_TICKS: u32 = 20;
/// The bot fires when it believes that its aim is this near to the target.
const ON_TARGET_RADIANS: f32 = 0.12;

pub(super) struct BotAim {
    pub(super) look: Look,
    /// The skill runs from 0 for a beginner to 1 for a good player.
    pub(super) skill: f32,
    reacts_at: Tick,
    /// Where the bot believes the target to be, which trails where it is.
    believed: Option<Vec3>,
    /// The aim's error for each metre of range.
    wobble: Vec3,
    next_wobble: Tick,
}

impl BotAim {
    /// An aim of random skill.
    pub(super) fn new(rng: &mut Rng) -> Self {
        Self {
            look: Look::default(),
            skill: rng.between(0.0, 1.0),
            reacts_at: Tick(0),
            believed: None,
            wobble: Vec3::ZERO,
            next_wobble: Tick(0),
        }
    }

    /// Starts the reaction time for a target that has just come into sight.
    pub(super) fn acquire_target(&mut self, now: Tick, rng: &mut Rng) {
        self.reacts_at = now + self.by_skill(26.0, 12.0) as u32 + rng.below(10);
        self.believed = None;
    }

    /// Turns toward `point` as seen from `origin`, and returns whether to fire.
    pub(super) fn track(&mut self, origin: Vec3, point: Vec3, now: Tick, rng: &mut Rng) -> bool {
        if now < self.reacts_at {
            return false;
        }
        if now >= self.next_wobble {
            let size = self.by_skill(0.04, 0.018);
            self.wobble = Vec3::from_array([(); 3].map(|()| rng.between(-size, size)));
            self.next_wobble = now + WOBBLE_TICKS;
        }
        let believed = self.believed.unwrap_or(point).lerp(point, self.by_skill(0.2, 0.45));
        self.believed = Some(believed);
        let goal = Look::along((believed - origin).normalize_or_zero() + self.wobble);
        self.turn_to(goal);
        self.look.yaw.radians_to(goal.yaw).abs() < ON_TARGET_RADIANS
    }

    /// Turns toward `goal` for one tick. The turn is quick at first, and eases in.
    pub(super) fn turn_to(&mut self, goal: Look) {
        for (angle, goal) in [(&mut self.look.yaw, goal.yaw), (&mut self.look.pitch, goal.pitch)] {
            let eased = 0.5 * angle.radians_to(goal).abs();
            *angle = angle.turned_toward(goal, eased.min(TURN_RADIANS_PER_S * TICK_S));
        }
    }

    fn by_skill(&self, beginner: f32, good: f32) -> f32 {
        beginner + (good - beginner) * self.skill
    }
}
