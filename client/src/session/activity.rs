//! Tells the server that the player is not idle, whenever they touch any control.

use bevy::input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll};
use bevy::prelude::*;

use super::Session;

/// How far a stick must be pushed to count. A worn one rests a little off centre.
const MIN_STICK_TILT: f32 = 0.5;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, report_activity.run_if(resource_exists::<Session>));
}

/// A key counts as it goes down or comes up, so one that is stuck or weighted down keeps nobody active.
#[expect(clippy::too_many_arguments, reason = "there is one for each kind of device")]
fn report_activity(
    session: Res<Session>,
    keys: Res<ButtonInput<KeyCode>>,
    buttons: Res<ButtonInput<MouseButton>>,
    motion: Res<AccumulatedMouseMotion>,
    wheel: Res<AccumulatedMouseScroll>,
    mut input_method: MessageReader<Ime>,
    mut touches: MessageReader<TouchInput>,
    gamepads: Query<&Gamepad>,
    window: Single<&Window>,
) {
    let uses_gamepad = |pad: &Gamepad| {
        let tilt = pad.left_stick().length().max(pad.right_stick().length());
        tilt > MIN_STICK_TILT || pad.get_just_pressed().next().is_some()
    };
    let uses_keyboard_or_pointer = keys.get_just_pressed().chain(keys.get_just_released()).next().is_some()
        || input_method.read().count() > 0
        || buttons.get_just_pressed().next().is_some()
        || motion.delta != Vec2::ZERO
        || wheel.delta != Vec2::ZERO
        || touches.read().count() > 0;
    // Mouse motion also arrives while the player works in another window, so it counts only when this one has the
    // focus. A gamepad controls the game with or without the focus.
    let is_active = (window.focused && uses_keyboard_or_pointer) || gamepads.iter().any(uses_gamepad);
    if is_active {
        session.network.with(|client, _| client.mark_active());
    }
}
