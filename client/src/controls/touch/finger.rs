//! One finger on the screen, and what its movement does.

use bevy::prelude::*;

use super::TouchFrame;
use crate::controls::Action;
use crate::controls::devices::{beyond_dead_zone, direction_of};
use crate::settings::StickDirection;

/// The stick is fully over when the thumb is this far from its centre.
const STICK_TRAVEL_PX: f32 = 44.0;
/// A thumb that is pushed forward this far, which is past the stick's rim, sprints.
const SPRINT_PX: f32 = 66.0;
/// A sprint lasts until the thumb is back within this distance, so that one that hovers presses Sprint only once.
const SPRINT_END_PX: f32 = 52.0;
/// Forward, the thumb can go this far from the centre, so that a tremor does not end a sprint.
const SPRINT_TRAVEL_PX: f32 = 80.0;
/// A drag becomes a swipe at this length.
const SWIPE_PX: f32 = 28.0;
/// A finger that strays further than this from where it landed is not tapping.
const TAP_PX: f32 = 12.0;

/// Positions are in logical pixels from the window's top left.
pub(super) struct Finger {
    pub(super) id: u64,
    pub(super) position: Vec2,
    pub(super) role: FingerRole,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum FingerRole {
    /// The finger is on no button and in no area.
    Surface,
    Button {
        action: Action,
        aims: bool,
    },
    /// The finger presses its action as it lifts. If it strays first, it turns the view instead.
    Tap {
        action: Action,
        start: Vec2,
    },
    Stick {
        centre: Vec2,
        is_sprinting: bool,
    },
    Look,
    Swipe {
        start: Vec2,
    },
    /// The finger has made its swipe, or a menu has had it. It does nothing more.
    Spent,
}

/// The stick that a thumb is holding on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Thumbstick {
    /// In logical pixels from the window's top left.
    pub(crate) centre: Vec2,
    /// How far it is pushed: x is right and y is down, and the length is at most 1.
    pub(crate) tilt: Vec2,
    /// Whether the thumb is past the rim, toward the top of the screen.
    pub(crate) is_sprinting: bool,
}

impl Thumbstick {
    /// The direction to run in, as a gamepad's stick would give it.
    pub(in crate::controls) fn run(self) -> Vec2 {
        beyond_dead_zone(upward(self.tilt))
    }
}

impl Finger {
    pub(super) fn thumbstick(&self) -> Option<Thumbstick> {
        let FingerRole::Stick { centre, is_sprinting } = self.role else { return None };
        let offset = self.position - centre;
        let tilt = (offset / STICK_TRAVEL_PX).clamp_length_max(1.0);
        Some(Thumbstick { centre, tilt, is_sprinting })
    }

    pub(super) fn is_sprinting(&self) -> bool {
        self.thumbstick().is_some_and(|stick| stick.is_sprinting)
    }

    /// Moves the finger, and adds what that does to `frame`.
    pub(super) fn move_to(&mut self, position: Vec2, frame: &mut TouchFrame) {
        let moved = position - self.position;
        self.position = position;
        match self.role {
            FingerRole::Look | FingerRole::Button { aims: true, .. } => frame.drag += moved,
            FingerRole::Tap { start, .. } if position.distance(start) > TAP_PX => {
                frame.drag += moved;
                self.role = FingerRole::Look;
            }
            // The centre trails a thumb that goes too far, so that turning back always takes the same short move.
            FingerRole::Stick { centre, is_sprinting: was_sprinting } => {
                let offset = position - centre;
                let travel_px = if is_forward(offset) { SPRINT_TRAVEL_PX } else { STICK_TRAVEL_PX };
                let sprint_px = if was_sprinting { SPRINT_END_PX } else { SPRINT_PX };
                let is_sprinting = is_forward(offset) && offset.length() >= sprint_px;
                self.role =
                    FingerRole::Stick { centre: position - offset.clamp_length_max(travel_px), is_sprinting };
                frame.presses.extend((is_sprinting && !was_sprinting).then_some(Action::Sprint));
            }
            FingerRole::Swipe { start } if position.distance(start) >= SWIPE_PX => {
                frame.presses.push(match direction_of(upward(position - start)) {
                    StickDirection::Up => Action::Forward,
                    StickDirection::Down => Action::Back,
                    StickDirection::Left => Action::Left,
                    StickDirection::Right => Action::Right,
                });
                self.role = FingerRole::Spent;
            }
            _ => {}
        }
    }
}

/// Whether an offset on the screen is within 45° of straight up.
fn is_forward(offset: Vec2) -> bool {
    -offset.y >= offset.x.abs()
}

/// Converts from the screen's axes, where y is down, to a stick's, where it is up.
fn upward(on_screen: Vec2) -> Vec2 {
    vec2(on_screen.x, -on_screen.y)
}
