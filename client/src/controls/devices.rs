//! Reads the keyboard, mouse, gamepads and touch screen into one state for the frame.

use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::input::gamepad::{ButtonSettings, GamepadSettings};
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::AccumulatedMouseScroll;
use bevy::prelude::*;
use bevy::window::CursorMoved;

use super::ActionButton;
use super::motion::PointerMotion;
use super::touch::{Thumbstick, TouchScreen};
use crate::settings::{Action, InputSource, StickDirection};

const DEAD_ZONE: f32 = 0.15;
/// The left stick counts as pressed once it is this far over, until it is back within `STICK_RELEASE`.
const STICK_PRESS: f32 = 0.6;
const STICK_RELEASE: f32 = 0.4;
/// This near to a diagonal the stick keeps its last direction, or a tremor would cause a burst of presses.
const STICK_DIAGONAL: f32 = 0.25;
/// A touchpad scrolls over many frames. Only a pause this long begins another notch.
const WHEEL_REST: Duration = Duration::from_millis(120);
/// A trigger is pressed at this share of its travel, until it is back within `TRIGGER_RELEASE`.
const TRIGGER_PRESS: f32 = 0.25;
const TRIGGER_RELEASE: f32 = 0.15;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(lower_trigger_threshold);
}

/// Lowers the triggers' threshold. Bevy's own is three quarters of the travel, which makes every shot late.
fn lower_trigger_threshold(added: On<Add, GamepadSettings>, mut pads: Query<&mut GamepadSettings>) -> Result {
    let threshold = ButtonSettings::new(TRIGGER_PRESS, TRIGGER_RELEASE)?;
    let triggers = [GamepadButton::LeftTrigger2, GamepadButton::RightTrigger2];
    pads.get_mut(added.entity)?.button_settings.extend(triggers.map(|trigger| (trigger, threshold.clone())));
    Ok(())
}

#[derive(SystemParam)]
pub(super) struct Devices<'w, 's> {
    key_events: MessageReader<'w, 's, KeyboardInput>,
    keys: Res<'w, ButtonInput<KeyCode>>,
    mouse: Res<'w, ButtonInput<MouseButton>>,
    motion: Res<'w, PointerMotion>,
    wheel: Res<'w, AccumulatedMouseScroll>,
    pads: Query<'w, 's, &'static Gamepad>,
    touch: Res<'w, TouchScreen>,
    cursor_moves: MessageReader<'w, 's, CursorMoved>,
    screen_buttons: Query<'w, 's, (&'static ActionButton, Ref<'static, Interaction>)>,
    stick: Local<'s, Option<StickDirection>>,
    time: Res<'w, Time<Real>>,
    scrolled_at: Local<'s, Duration>,
}

/// What is held and what has just been pressed, on all devices together.
#[derive(Resource, Default)]
pub(super) struct DeviceState {
    pub(super) held: Vec<InputSource>,
    pub(super) pressed: Vec<InputSource>,
    /// The actions of the on-screen buttons that are down.
    pub(super) held_on_screen: Vec<Action>,
    /// The actions of the on-screen buttons that have just gone down, and of swipes.
    pub(super) pressed_on_screen: Vec<Action>,
    /// The mouse's motion in counts: x is right and y is down.
    pub(super) motion: Vec2,
    pub(super) left_stick: Vec2,
    pub(super) right_stick: Vec2,
    pub(super) thumbstick: Option<Thumbstick>,
    /// How far fingers have dragged the view, in logical pixels: x is right and y is down.
    pub(super) drag: Vec2,
    pub(super) has_finger_landed: bool,
    pub(super) has_cursor_moved: bool,
}

impl DeviceState {
    /// Removes the matching sources, as if they were not pressed.
    pub(super) fn ignore(&mut self, is_ignored: impl Fn(&InputSource) -> bool) {
        self.held.retain(|source| !is_ignored(source));
        self.pressed.retain(|source| !is_ignored(source));
    }

    /// Removes the mouse's buttons and its motion.
    pub(super) fn ignore_mouse(&mut self) {
        self.ignore(|source| matches!(source, InputSource::Mouse(_)));
        self.motion = Vec2::ZERO;
        self.has_cursor_moved = false;
    }
}

impl Devices<'_, '_> {
    pub(super) fn read(&mut self) -> DeviceState {
        let stick = |of: fn(&Gamepad) -> Vec2| beyond_dead_zone(self.pads.iter().map(of).sum());
        let left_stick = stick(Gamepad::left_stick);
        let right_stick = stick(Gamepad::right_stick);
        let last_direction = *self.stick;
        *self.stick = match left_stick.length() {
            STICK_PRESS.. if (left_stick.x.abs() - left_stick.y.abs()).abs() > STICK_DIAGONAL => {
                Some(direction_of(left_stick))
            }
            STICK_RELEASE.. => last_direction,
            _ => None,
        };

        // Key presses come from the events, as two taps in one slow frame are two moves and their order
        // matters.
        let typed = self.key_events.read().filter(|it| is_new_press(it));
        let mut pressed: Vec<InputSource> = typed.map(|it| InputSource::Key(it.key_code)).collect();
        pressed.extend(self.mouse.get_just_pressed().copied().map(InputSource::Mouse));
        if self.wheel.delta.y != 0.0 {
            if self.time.elapsed() - *self.scrolled_at > WHEEL_REST {
                pressed.push(InputSource::Wheel);
            }
            *self.scrolled_at = self.time.elapsed();
        }
        pressed.extend(self.pads.iter().flat_map(Gamepad::get_just_pressed).copied().map(InputSource::Pad));
        pressed.extend(self.stick.filter(|_| *self.stick != last_direction).map(InputSource::Stick));
        pressed.extend(self.touch.frame.is_surface_pressed.then_some(InputSource::Touch));

        let mut held: Vec<InputSource> = self.keys.get_pressed().copied().map(InputSource::Key).collect();
        held.extend(self.mouse.get_pressed().copied().map(InputSource::Mouse));
        held.extend(self.pads.iter().flat_map(Gamepad::get_pressed).copied().map(InputSource::Pad));
        held.extend(self.stick.map(InputSource::Stick));
        held.extend(self.touch.is_surface_held().then_some(InputSource::Touch));

        let cursor_moves = self.cursor_moves.read().filter_map(|moved| moved.delta);
        let cursor_moved_px: f32 = cursor_moves.map(Vec2::length).sum();
        let mut state = DeviceState {
            held,
            pressed,
            held_on_screen: self.touch.held_actions().collect(),
            pressed_on_screen: self.touch.frame.presses.clone(),
            motion: self.motion.counts,
            left_stick,
            right_stick,
            thumbstick: self.touch.thumbstick(),
            drag: self.touch.frame.drag,
            has_finger_landed: self.touch.frame.has_landed,
            has_cursor_moved: cursor_moved_px > 0.0,
        };
        if self.touch.may_emulate_mouse() {
            state.ignore_mouse();
        } else {
            self.read_clicked_buttons(&mut state);
        }
        state
    }

    /// Adds the on-screen buttons that the mouse holds down.
    fn read_clicked_buttons(&self, state: &mut DeviceState) {
        for (&ActionButton(action), interaction) in &self.screen_buttons {
            if *interaction == Interaction::Pressed {
                state.held_on_screen.push(action);
                state.pressed_on_screen.extend(interaction.is_changed().then_some(action));
            }
        }
    }
}

/// Whether a key has just gone down for the game. Windows also reports keys that an input method has
/// consumed, and those do not count.
pub(crate) fn is_new_press(stroke: &KeyboardInput) -> bool {
    stroke.state.is_pressed() && !stroke.repeat && stroke.logical_key != Key::Process
}

pub(super) fn beyond_dead_zone(stick: Vec2) -> Vec2 {
    stick.normalize_or_zero() * ((stick.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0)
}

pub(super) fn direction_of(stick: Vec2) -> StickDirection {
    match (stick.x.abs() > stick.y.abs(), stick.x > 0.0, stick.y > 0.0) {
        (true, true, _) => StickDirection::Right,
        (true, false, _) => StickDirection::Left,
        (false, _, true) => StickDirection::Up,
        (false, _, false) => StickDirection::Down,
    }
}
