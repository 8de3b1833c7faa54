//! A bot's aim, with a person's flaws: it reacts late, trails a moving target, and is never quite still.

use glam::Vec3;
use sortie_core::{Rng, TICK_S, Tick};

use super::skill::Skill;
use crate::Look;

const TURN_RADIANS_PER_S: f32 = 7.0;
/// A reaction takes up to this much longer than the least for the bot's skill.
const MAX_HESITATION_TICKS: u32 = 10;
/// The aim's error changes this often.
const WOBBLE_TICKS: u32 = 20;
/// The bot fires when it believes that its aim is this near to the target.
const ON_TARGET_RADIANS: f32 = 0.12;
/// It lets its aim settle to this before an attack that it cannot soon repeat.
const SETTLED_RADIANS: f32 = 0.03;

#[derive(Default)]
pub(super) struct BotAim {
    pub(super) look: Look,
    reacts_at: Tick,
    /// Where the bot believes the target to be, which trails where it is.
    believed: Option<Vec3>,
    /// The aim's error for each metre of range.
    wobble: Vec3,
    next_wobble: Tick,
}

impl BotAim {
    /// Starts the reaction time for a target that has just come into sight.
    pub(super) fn acquire_target(&mut self, reaction_ticks: u32, now: Tick, rng: &mut Rng) {
        self.reacts_at = now + reaction_ticks + rng.below(MAX_HESITATION_TICKS);
        self.believed = None;
    }

    /// Turns toward `point` as seen from `origin`. Returns the direction that the bot believes to be right, once it
    /// has reacted.
    pub(super) fn track(
        &mut self,
        [origin, point]: [Vec3; 2],
        skill: &Skill,
        now: Tick,
        rng: &mut Rng,
    ) -> Option<Look> {
        if now < self.reacts_at {
            return None;
        }
        if now >= self.next_wobble {
            self.wobble = Vec3::from_array([(); 3].map(|()| rng.between(-skill.wobble, skill.wobble)));
            self.next_wobble = now + WOBBLE_TICKS;
        }
        let believed = self.believed.unwrap_or(point).lerp(point, skill.tracking);
        self.believed = Some(believed);
        let goal = Look::along((believed - origin).normalize_or_zero() + self.wobble);
        self.turn_to(goal);
        Some(goal)
    }

    /// Whether the aim is near enough to `goal` for a bullet or a strike.
    pub(super) fn is_on(&self, goal: Look) -> bool {
        self.look.yaw.radians_to(goal.yaw).abs() < ON_TARGET_RADIANS
    }

    /// Whether the aim is near enough to `goal` for a rocket or a grenade.
    pub(super) fn has_settled_on(&self, goal: Look) -> bool {
        let errors = [self.look.yaw.radians_to(goal.yaw), self.look.pitch.radians_to(goal.pitch)];
        errors.iter().all(|error| error.abs() < SETTLED_RADIANS)
    }

    /// Turns toward `goal` for one tick. The turn is quick at first, and eases in.
    pub(super) fn turn_to(&mut self, goal: Look) {
        for (angle, goal) in [(&mut self.look.yaw, goal.yaw), (&mut self.look.pitch, goal.pitch)] {
            let eased = 0.5 * angle.radians_to(goal).abs();
            *angle = angle.turned_toward(goal, eased.min(TURN_RADIANS_PER_S * TICK_S));
        }
    }
}
