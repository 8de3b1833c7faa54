//! Keys, mouse, gamepad and touch, as actions. No game reads a device for itself.

mod action;
mod bindings;
mod devices;
mod focus;
mod layout;
mod menu;
mod motion;
mod pointer;
mod rebinding;
mod source;
#[cfg(test)]
mod tests;

pub(crate) use action::Action;
use bevy::input::InputSystems;
use bevy::prelude::*;
use bevy::ui::UiSystems;
pub(crate) use bindings::Bindings;
pub(crate) use devices::is_new_press;
use devices::{Devices, Reading};
pub(crate) use layout::KeyboardLayout;
pub(crate) use menu::MenuKey;
pub(crate) use pointer::GrabsPointer;
use pointer::Pointer;
pub(crate) use rebinding::Rebinding;
pub(crate) use source::Device;
use source::Source;

use crate::settings::{Scheme, Settings};

const RADIANS_PER_COUNT: f32 = 0.0022;
/// With the right stick fully over, to the side and upward.
const STICK_RADIANS_PER_S: Vec2 = Vec2::new(3.4, 2.0);

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Controls>().init_resource::<Rebinding>();
    app.add_systems(PreUpdate, read.after(InputSystems).after(UiSystems::Focus));
    app.add_plugins((devices::plugin, focus::plugin, layout::plugin, motion::plugin, pointer::plugin));
}

/// This frame's input. While something [takes input](TakesInput), it has only menu keys.
#[derive(Resource, Default)]
pub(crate) struct Controls {
    held: Vec<Action>,
    presses: Vec<Action>,
    menu: Vec<MenuKey>,
    stick: Vec2,
    look: Vec2,
    /// The one used last.
    pub(crate) device: Device,
    /// Copies of all that a prompt depends on.
    keys: Option<(Bindings, Scheme, KeyboardLayout)>,
}

/// On an open menu or chat box: games see no input, and the pointer is free.
#[derive(Component, Default)]
pub(crate) struct TakesInput;

/// On a UI node: pressing it, by pointer or touch, is that action.
#[derive(Component)]
#[require(Button)]
pub(crate) struct ActionButton(pub(crate) Action);

impl Controls {
    pub(crate) fn is_held(&self, action: Action) -> bool {
        self.held.contains(&action)
    }

    /// Every press since the last frame, in order, however brief.
    pub(crate) fn presses(&self) -> &[Action] {
        &self.presses
    }

    pub(crate) fn was_pressed(&self, action: Action) -> bool {
        self.presses.contains(&action)
    }

    /// The menu keys since the last frame, in order, while something takes input.
    pub(crate) fn menu(&self) -> &[MenuKey] {
        &self.menu
    }

    /// Right and forward, each from −1 to 1.
    pub(crate) fn run(&self) -> Vec2 {
        let axis = |more, less| f32::from(self.is_held(more)) - f32::from(self.is_held(less));
        let keys = Vec2::new(axis(Action::Right, Action::Left), axis(Action::Forward, Action::Back));
        if self.stick == Vec2::ZERO { keys } else { self.stick }
    }

    /// Radians to turn to the left and upward in this frame, after the player's settings.
    pub(crate) fn look(&self) -> Vec2 {
        self.look
    }

    /// What to call the action's key or button on the device in use.
    pub(crate) fn prompt(&self, action: Action) -> String {
        self.keys
            .as_ref()
            .map(|(bindings, scheme, layout)| bindings.describe(action, self.device, *scheme, layout))
            .unwrap_or_default()
    }

    fn translate(&mut self, reading: &Reading, settings: &Settings, seconds: f32) {
        let actions = |source: &Source| {
            let source = *source;
            Action::ALL
                .into_iter()
                .filter(move |&it| settings.bindings.sources(it, settings.scheme).contains(&source))
        };
        self.held.extend(reading.held.iter().flat_map(actions));
        self.presses.extend(reading.pressed.iter().flat_map(actions));
        self.stick = reading.left_stick;
        // Squared, for fine aim near the middle.
        let swing = reading.right_stick * reading.right_stick.length() * STICK_RADIANS_PER_S * seconds;
        let look = Vec2::new(-swing.x, swing.y) - reading.motion * RADIANS_PER_COUNT;
        self.look =
            look * settings.sensitivity * Vec2::new(1.0, if settings.invert_look { -1.0 } else { 1.0 });
    }
}

fn read(
    (mut devices, mut repeat, time): (Devices, Local<menu::Repeat>, Res<Time<Real>>),
    (mut settings, mut rebinding, mut controls): (ResMut<Settings>, ResMut<Rebinding>, ResMut<Controls>),
    layout: Res<KeyboardLayout>,
    buttons: Query<(&ActionButton, Ref<Interaction>)>,
    (menus, pointer): (Query<(), With<TakesInput>>, Res<Pointer>),
    mut spent: Local<Vec<Source>>,
) {
    let mut reading = devices.read();
    let device = device_used(&reading).unwrap_or(controls.device);
    *controls = Controls { device, keys: controls.keys.take(), ..default() };

    if rebinding.action.is_some() {
        if let Some(&source) = reading.pressed.first() {
            rebinding.finish(source, &mut settings, &layout);
        }
    } else if menus.is_empty() {
        spent.retain(|it| reading.held.contains(it) && !reading.pressed.contains(it));
        reading.ignore(|it| spent.contains(it));
        for (&ActionButton(action), interaction) in
            buttons.iter().filter(|(_, it)| **it == Interaction::Pressed)
        {
            controls.held.push(action);
            controls.presses.extend(interaction.is_changed().then_some(action));
            // The button has used up the click or the touch.
            reading.ignore(|it| matches!(it, Source::Touch | Source::Mouse(MouseButton::Left)));
        }
        if *pointer == Pointer::AwaitingClick {
            reading.motion = Vec2::ZERO;
            reading.ignore(|it| matches!(it, Source::Mouse(_)));
        }
        controls.translate(&reading, &settings, time.delta_secs());
    } else {
        controls.menu = repeat.keys(&reading, time.delta_secs());
        // The click that closes a menu is still down when the game resumes, and must not fire.
        *spent = reading.held;
        spent.retain(|it| !matches!(it, Source::Key(_) | Source::Stick(_)));
    }
    if settings.is_changed() || layout.is_changed() {
        controls.keys = Some((settings.bindings.clone(), settings.scheme, layout.clone()));
    }
}

fn device_used(reading: &Reading) -> Option<Device> {
    let sticks =
        (reading.left_stick != Vec2::ZERO || reading.right_stick != Vec2::ZERO).then_some(Device::Gamepad);
    reading.pressed.last().map(|source| source.device()).or(sticks)
}
