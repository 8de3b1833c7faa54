//! Tells a tap from a hold of the gamepad's button that both swaps shoulders and pings.

use bevy::prelude::*;

use super::Action;

/// A press that lasts this long is a hold.
const HOLD_S: f32 = 0.25;

#[derive(Resource, Default)]
pub(super) struct SwapOrPing {
    /// How long the button has been down, while that press has done nothing yet.
    undecided_s: Option<f32>,
}

impl SwapOrPing {
    /// Follows the button for a frame. Returns the swap as a tap ends, and the ping as a press becomes a hold.
    pub(super) fn advance(&mut self, was_pressed: bool, is_held: bool, seconds: f32) -> Option<Action> {
        let down_s = if was_pressed { 0.0 } else { self.undecided_s? + seconds };
        let action =
            if is_held { (down_s >= HOLD_S).then_some(Action::Ping) } else { Some(Action::SwapShoulder) };
        self.undecided_s = action.is_none().then_some(down_s);
        action
    }
}
