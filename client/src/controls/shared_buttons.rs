//! Tells a tap from a hold of the gamepad's buttons that have two uses, as a gamepad has none to spare.
//!
//! One button swaps shoulders on a tap and pings on a hold. The D-pad runs while it is down, and a tap also picks an
//! upgrade.

use bevy::prelude::*;

use super::Action;
use super::devices::DeviceState;
use crate::settings::{InputSource, Settings};

/// A press that lasts this long is a hold.
const HOLD_S: f32 = 0.25;

#[derive(Resource, Default)]
pub(super) struct SharedButtons {
    swap_or_ping: TapOrHold,
    /// In the order of [`Action::PICKS`].
    picks: [TapOrHold; Action::PICKS.len()],
}

impl SharedButtons {
    /// Follows the buttons for a frame, and returns the actions that they trigger in it.
    pub(super) fn advance(&mut self, state: &DeviceState, settings: &Settings, seconds: f32) -> Vec<Action> {
        let Settings { bindings, scheme, .. } = settings;
        let mut actions = Vec::new();
        match self.swap_or_ping.advance(bindings.swap_or_ping_button(*scheme), state, seconds) {
            Some(Press::Tap) => actions.push(Action::SwapShoulder),
            Some(Press::Hold) => actions.push(Action::Ping),
            None => {}
        }
        for (button, pick) in self.picks.iter_mut().zip(Action::PICKS) {
            if button.advance(bindings.borrowed_pick_button(pick, *scheme), state, seconds)
                == Some(Press::Tap)
            {
                actions.push(pick);
            }
        }
        actions
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Press {
    Tap,
    Hold,
}

#[derive(Default)]
struct TapOrHold {
    /// How long the button has been down, while that press has done nothing yet.
    undecided_s: Option<f32>,
}

impl TapOrHold {
    /// Returns a tap as it ends, and a hold as a press becomes one.
    fn advance(&mut self, button: Option<InputSource>, state: &DeviceState, seconds: f32) -> Option<Press> {
        let button = button?;
        let down_s = if state.pressed.contains(&button) { 0.0 } else { self.undecided_s? + seconds };
        let press = match state.held.contains(&button) {
            true => (down_s >= HOLD_S).then_some(Press::Hold),
            false => Some(Press::Tap),
        };
        self.undecided_s = press.is_none().then_some(down_s);
        press
    }
}
