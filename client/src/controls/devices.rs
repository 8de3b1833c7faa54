//! What the keyboard, mouse, gamepads and touch screen are doing in this frame.

use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::input::gamepad::{ButtonSettings, GamepadSettings};
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::AccumulatedMouseScroll;
use bevy::prelude::*;

use super::motion::Motion;
use super::source::{Source, Way};

const DEAD_ZONE: f32 = 0.15;
/// The stick counts as a key once it is this far over, until it is back within `STICK_RELEASE`.
const STICK_PRESS: f32 = 0.6;
const STICK_RELEASE: f32 = 0.4;
/// This near to a diagonal it keeps its way, or a tremor would be a burst of presses.
const STICK_DIAGONAL: f32 = 0.25;
/// A touchpad scrolls over many frames. Only a pause this long begins another notch.
const WHEEL_REST: Duration = Duration::from_millis(120);
/// A trigger is pressed at this share of its travel, until it is back within `TRIGGER_RELEASE`.
const TRIGGER_PRESS: f32 = 0.25;
const TRIGGER_RELEASE: f32 = 0.15;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(lighten_triggers);
}

/// Bevy's own threshold is three quarters of the travel, which makes every shot late.
fn lighten_triggers(added: On<Add, GamepadSettings>, mut pads: Query<&mut GamepadSettings>) -> Result {
    let light = ButtonSettings::new(TRIGGER_PRESS, TRIGGER_RELEASE)?;
    let triggers = [GamepadButton::LeftTrigger2, GamepadButton::RightTrigger2];
    pads.get_mut(added.entity)?.button_settings.extend(triggers.map(|trigger| (trigger, light.clone())));
    Ok(())
}

#[derive(SystemParam)]
pub(super) struct Devices<'w, 's> {
    key_events: MessageReader<'w, 's, KeyboardInput>,
    keys: Res<'w, ButtonInput<KeyCode>>,
    mouse: Res<'w, ButtonInput<MouseButton>>,
    motion: Res<'w, Motion>,
    wheel: Res<'w, AccumulatedMouseScroll>,
    pads: Query<'w, 's, &'static Gamepad>,
    touches: Res<'w, Touches>,
    stick: Local<'s, Option<Way>>,
    time: Res<'w, Time<Real>>,
    scrolled_at: Local<'s, Duration>,
}

pub(super) struct Reading {
    pub(super) held: Vec<Source>,
    pub(super) pressed: Vec<Source>,
    /// In the mouse's counts: right and down.
    pub(super) motion: Vec2,
    pub(super) left_stick: Vec2,
    pub(super) right_stick: Vec2,
}

impl Reading {
    pub(super) fn ignore(&mut self, is_ignored: impl Fn(&Source) -> bool) {
        self.held.retain(|source| !is_ignored(source));
        self.pressed.retain(|source| !is_ignored(source));
    }
}

impl Devices<'_, '_> {
    pub(super) fn read(&mut self) -> Reading {
        let stick = |of: fn(&Gamepad) -> Vec2| beyond_dead_zone(self.pads.iter().map(of).sum());
        let (left_stick, right_stick) = (stick(Gamepad::left_stick), stick(Gamepad::right_stick));
        let was = *self.stick;
        *self.stick = match left_stick.length() {
            STICK_PRESS.. if (left_stick.x.abs() - left_stick.y.abs()).abs() > STICK_DIAGONAL => {
                Some(way_of(left_stick))
            }
            STICK_RELEASE.. => was,
            _ => None,
        };

        // From the events, as two taps of one key in a slow frame are two moves, and their order matters.
        let typed = self.key_events.read().filter(|it| is_new_press(it));
        let mut pressed: Vec<Source> = typed.map(|it| Source::Key(it.key_code)).collect();
        pressed.extend(self.mouse.get_just_pressed().copied().map(Source::Mouse));
        if self.wheel.delta.y != 0.0 {
            let rested = self.time.elapsed() - std::mem::replace(&mut *self.scrolled_at, self.time.elapsed());
            pressed.extend((rested > WHEEL_REST).then_some(Source::Wheel));
        }
        pressed.extend(self.pads.iter().flat_map(Gamepad::get_just_pressed).copied().map(Source::Pad));
        pressed.extend(self.stick.filter(|_| *self.stick != was).map(Source::Stick));
        pressed.extend(self.touches.any_just_pressed().then_some(Source::Touch));

        let mut held: Vec<Source> = self.keys.get_pressed().copied().map(Source::Key).collect();
        held.extend(self.mouse.get_pressed().copied().map(Source::Mouse));
        held.extend(self.pads.iter().flat_map(Gamepad::get_pressed).copied().map(Source::Pad));
        held.extend(self.stick.map(Source::Stick));
        held.extend(self.touches.iter().next().map(|_| Source::Touch));
        Reading { held, pressed, motion: self.motion.counts, left_stick, right_stick }
    }
}

/// Whether a key has just gone down for the game. Windows also reports those that an input method has taken.
pub(crate) fn is_new_press(stroke: &KeyboardInput) -> bool {
    stroke.state.is_pressed() && !stroke.repeat && stroke.logical_key != Key::Process
}

fn beyond_dead_zone(stick: Vec2) -> Vec2 {
    stick.normalize_or_zero() * ((stick.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0)
}

fn way_of(stick: Vec2) -> Way {
    match (stick.x.abs() > stick.y.abs(), stick.x > 0.0, stick.y > 0.0) {
        (true, true, _) => Way::Right,
        (true, false, _) => Way::Left,
        (false, _, true) => Way::Up,
        (false, _, false) => Way::Down,
    }
}
