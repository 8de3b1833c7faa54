//! Releases every key and mouse button when the window loses the focus, as the real release events go
//! to another window.
//!
//! Bevy does so only for keys, and not if the focus also came back within that frame, as it does for an
//! instant during Alt-Tab.

use bevy::input::keyboard::KeyboardInput;
use bevy::input::mouse::MouseButtonInput;
use bevy::input::{ButtonState, InputSystems};
use bevy::prelude::*;
use bevy::window::{WindowEvent, WindowFocused};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<WindowEvent>().add_systems(PreUpdate, release_on_focus_loss.before(InputSystems));
}

/// The press event of each key and mouse button that is down.
#[derive(Default)]
struct PressEvents {
    keys: Vec<KeyboardInput>,
    buttons: Vec<MouseButtonInput>,
}

/// This reads `WindowEvent`, as only that stream tells which presses came before the loss and which after it.
fn release_on_focus_loss(
    mut events: MessageReader<WindowEvent>,
    mut held: Local<PressEvents>,
    mut keys: MessageWriter<KeyboardInput>,
    mut buttons: MessageWriter<MouseButtonInput>,
) {
    let mut lost = PressEvents::default();
    for event in events.read() {
        match event {
            WindowEvent::KeyboardInput(key) => {
                held.keys.retain(|it| it.key_code != key.key_code);
                lost.keys.retain(|it| it.key_code != key.key_code);
                held.keys.extend(key.state.is_pressed().then(|| key.clone()));
            }
            WindowEvent::MouseButtonInput(button) => {
                held.buttons.retain(|it| it.button != button.button);
                lost.buttons.retain(|it| it.button != button.button);
                held.buttons.extend(button.state.is_pressed().then_some(*button));
            }
            WindowEvent::WindowFocused(WindowFocused { focused: false, .. }) => {
                lost.keys.append(&mut held.keys);
                lost.buttons.append(&mut held.buttons);
            }
            _ => {}
        }
    }
    let state = ButtonState::Released;
    keys.write_batch(lost.keys.into_iter().map(|key| KeyboardInput {
        state,
        text: None,
        repeat: false,
        ..key
    }));
    buttons.write_batch(lost.buttons.into_iter().map(|button| MouseButtonInput { state, ..button }));
}
