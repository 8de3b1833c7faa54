//! A queue that releases key presses at the pace of the animation, in order and without loss. It also repeats
//! a held key.

use std::collections::VecDeque;

use crate::controls::Action;
use crate::crypt::STEP_S;

/// A key repeats after being held this long. That is longer than any tap, since one step too many can be
/// fatal.
const REPEAT_AFTER_S: f32 = 0.35;
/// Each waiting press speeds the queue up by this share, so that the knight keeps up with fast typing.
const SPEEDUP_PER_PRESS: f32 = 0.25;

#[derive(Default)]
pub(super) struct PressQueue {
    waiting: VecDeque<Action>,
    /// The time until the next press may be released.
    busy_s: f32,
    /// The latest press while it is still held, and for how long it has been.
    held: Option<(Action, f32)>,
}

impl PressQueue {
    /// Moves `seconds` on, and queues this frame's presses.
    pub(super) fn advance(&mut self, presses: &[Action], is_held: impl Fn(Action) -> bool, seconds: f32) {
        // Presses that waited through a long frame may catch up, but idle time cannot be saved for later.
        let floor_s = if self.waiting.is_empty() { 0.0 } else { -seconds };
        self.busy_s = (self.busy_s - seconds).max(floor_s);
        self.waiting.extend(presses);
        let still_held = self.held.map(|(action, held_s)| (action, held_s + seconds));
        let latest = presses.last().map(|&action| (action, 0.0)).or(still_held);
        self.held = latest.filter(|&(action, _)| is_held(action));
    }

    /// Queues the held key again, if the queue is idle and `is_useful` accepts the key.
    pub(super) fn repeat(&mut self, is_useful: impl Fn(Action) -> bool) {
        if let Some((action, held_s)) = self.held
            && held_s >= REPEAT_AFTER_S
            && self.waiting.is_empty()
            && self.busy_s <= 0.0
            && is_useful(action)
        {
            self.waiting.push_back(action);
        }
    }

    /// Stops repeating until the next press.
    pub(super) fn stop_repeating(&mut self) {
        self.held = None;
    }

    /// Removes and returns the next press, if it is due.
    pub(super) fn pop(&mut self) -> Option<Action> {
        let action = self.waiting.pop_front_if(|_| self.busy_s <= 0.0)?;
        if !matches!(action, Action::Hint | Action::NextHero) {
            self.busy_s += STEP_S / (1.0 + SPEEDUP_PER_PRESS * self.waiting.len() as f32);
        }
        Some(action)
    }
}

#[cfg(test)]
mod tests {
    use std::iter::from_fn;

    use sortie_core::Rng;

    use super::*;

    fn frame(queue: &mut PressQueue, presses: &[Action], is_held: bool, seconds: f32) -> Vec<Action> {
        queue.advance(presses, |_| is_held, seconds);
        queue.repeat(|_| true);
        from_fn(|| queue.pop()).collect()
    }

    #[test]
    fn a_press_acts_at_once_and_the_next_waits_for_its_step() {
        let mut queue = PressQueue::default();
        assert_eq!(frame(&mut queue, &[Action::Left], false, 0.01), [Action::Left]);
        assert_eq!(frame(&mut queue, &[Action::Undo], false, 0.1), []);
        assert_eq!(frame(&mut queue, &[], false, 0.07), [Action::Undo]);
    }

    #[test]
    fn no_press_is_lost_or_reordered_at_any_frame_rate() {
        let keys = [Action::Left, Action::Back, Action::TurnLeft, Action::Undo, Action::NextHero];
        for seed in 0..50 {
            let mut queue = PressQueue::default();
            let mut rng = Rng::new(seed);
            let mut typed = Vec::new();
            let mut played = Vec::new();
            for number in 0..200 {
                let count = if number < 40 { rng.below(3) } else { 0 };
                let presses: Vec<_> = (0..count).map(|_| *rng.pick(&keys).unwrap()).collect();
                played.extend(frame(&mut queue, &presses, false, rng.between(0.004, 0.5)));
                typed.extend(presses);
            }
            assert_eq!(typed, played, "seed {seed}");
        }
    }

    #[test]
    fn a_held_key_repeats_after_a_pause_and_stops_on_release() {
        let mut queue = PressQueue::default();
        frame(&mut queue, &[Action::Left], true, 0.01);
        let mut count =
            |frames, is_held| (0..frames).flat_map(|_| frame(&mut queue, &[], is_held, 0.01)).count();
        assert_eq!([count(30, true), count(100, true), count(100, false)], [0, 6, 0]);
    }

    #[test]
    fn a_key_that_was_of_no_use_when_pressed_repeats_once_it_is() {
        let mut queue = PressQueue::default();
        queue.advance(&[Action::Left], |_| true, 0.01);
        let played = [false, false, true].map(|is_useful| {
            queue.advance(&[], |_| true, 1.0);
            queue.repeat(|_| is_useful);
            from_fn(|| queue.pop()).count()
        });
        assert_eq!(played, [1, 0, 1]);
    }
}
