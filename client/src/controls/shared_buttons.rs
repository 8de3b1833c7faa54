//! Tells a tap from a hold of the gamepad's buttons that have two uses, as a gamepad has none to spare.
//!
//! One button swaps shoulders on a tap and pings on a hold. A tap of the D-pad picks an upgrade while a chord's
//! button is held, and also alone if the player runs with the stick.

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
    /// Whether the chord's button was held as the latest of those went down.
    is_chorded: bool,
    /// Whether the player has run with the stick since they last ran with the D-pad. If not, a tap may be a step.
    pub(super) runs_with_stick: bool,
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
        self.runs_with_stick |= state.held.iter().any(|source| matches!(source, InputSource::Stick(_)));
        for (timer, pick) in self.picks.iter_mut().zip(Action::PICKS) {
            let button = bindings.d_pad_pick_button(pick, *scheme);
            if button.is_some_and(|button| state.pressed.contains(&button)) {
                self.is_chorded = state.held.contains(&bindings.pick_chord_button(*scheme));
            }
            let Some(press) = timer.advance(button, state, seconds) else { continue };
            let is_borrowed = bindings.borrowed_pick_button(pick, *scheme).is_some();
            match press {
                Press::Tap if self.is_chorded || (is_borrowed && self.runs_with_stick) => actions.push(pick),
                Press::Hold if is_borrowed => self.runs_with_stick = false,
                _ => {}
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
