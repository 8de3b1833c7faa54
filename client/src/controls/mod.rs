//! Turns keyboard, mouse, gamepad and touch input into actions, by the player's bindings. No game reads a
//! device directly.

mod devices;
mod focus;
mod labels;
mod layout;
mod menu;
mod mode;
mod motion;
mod pointer;
mod rebinding;
mod shared_buttons;
#[cfg(test)]
mod tests;
mod touch;

use bevy::input::InputSystems;
use bevy::prelude::*;
use bevy::ui::UiSystems;
pub(crate) use devices::is_new_press;
use devices::{DeviceState, Devices};
pub(crate) use layout::KeyboardLayout;
pub(crate) use menu::MenuKey;
pub(crate) use mode::ControlMode;
pub(crate) use pointer::{GrabsPointer, PointerState};
pub(crate) use rebinding::Rebinding;
use shared_buttons::SharedButtons;
use touch::TouchScreen;
pub(crate) use touch::{AimsWhileHeld, MAX_FINGERS, Thumbstick, TouchArea};

pub(crate) use crate::settings::{Action, Device};
use crate::settings::{Bindings, InputSource, Scheme, Settings};

/// How far the view turns for one count of mouse motion, at a sensitivity of 1.
const RADIANS_PER_COUNT: f32 = 0.0022;
/// How fast the view turns with the right stick fully over, horizontally and vertically.
const STICK_RADIANS_PER_S: Vec2 = Vec2::new(3.4, 2.0);
/// How far the view turns for each logical pixel that a finger drags, at a touch sensitivity of 1.
const DRAG_RADIANS_PER_PX: Vec2 = Vec2::new(0.007, 0.0045);

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Controls>();
    app.init_resource::<DeviceState>();
    app.init_resource::<HeldInMenu>();
    app.init_resource::<Rebinding>();
    app.init_resource::<SharedButtons>();
    app.init_resource::<TouchScreen>();
    let is_menu_open = any_with_component::<TakesInput>;
    app.add_systems(
        PreUpdate,
        (
            touch::track_fingers,
            read_devices,
            send_to_menu.run_if(not(rebinding::is_waiting)).run_if(is_menu_open),
            send_to_game.run_if(not(rebinding::is_waiting)).run_if(not(is_menu_open)),
            // Rebinding comes after those two, so that the press that ends a rebinding does nothing else.
            rebinding::bind_first_press.run_if(rebinding::is_waiting),
            update_prompts,
        )
            .chain()
            .after(InputSystems)
            .after(UiSystems::Focus),
    );
    app.add_plugins((devices::plugin, focus::plugin, layout::plugin, motion::plugin, pointer::plugin));
}

/// This frame's input. While a menu [takes input](TakesInput), it holds only menu keys.
#[derive(Resource, Default)]
pub(crate) struct Controls {
    held: Vec<Action>,
    presses: Vec<Action>,
    menu: Vec<MenuKey>,
    is_menu_key_held_long: bool,
    is_in_menu: bool,
    run: Vec2,
    look: Vec2,
    thumbstick: Option<Thumbstick>,
    /// Whether a tap of the D-pad picks an upgrade without its chord.
    runs_with_stick: bool,
    /// The device that the player used last.
    pub(crate) device: Device,
    pub(crate) mode: ControlMode,
    prompts: Option<PromptSettings>,
}

/// Copies of the settings that a prompt depends on, so that a system needs only [`Controls`] to show one.
struct PromptSettings {
    bindings: Bindings,
    scheme: Scheme,
    layout: KeyboardLayout,
}

/// The buttons that were down when a menu closed, which the game ignores until they are released. Otherwise
/// the click that closes a menu would also fire.
#[derive(Resource, Default)]
struct HeldInMenu(Vec<InputSource>);

/// Marks an open menu or chat box. While there is one, games see no input and the pointer is free.
#[derive(Component, Default)]
pub(crate) struct TakesInput;

/// Marks a UI node that triggers an action when it is clicked or touched.
#[derive(Component)]
#[require(Button)]
pub(crate) struct ActionButton(pub(crate) Action);

impl Controls {
    #[cfg(test)]
    pub(crate) fn pressing(actions: &[Action]) -> Self {
        Self { presses: actions.to_vec(), ..default() }
    }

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

    /// Whether a direction has been repeating for so long that a slider should take larger steps.
    pub(crate) fn is_menu_key_held_long(&self) -> bool {
        self.is_menu_key_held_long
    }

    /// Whether a menu has the input, so that the game's controls do nothing.
    pub(crate) fn is_in_menu(&self) -> bool {
        self.is_in_menu
    }

    /// The direction to run in: x is right and y is forward, each from −1 to 1.
    pub(crate) fn run(&self) -> Vec2 {
        self.run
    }

    /// The radians to turn left (x) and up (y) in this frame, with the player's sensitivity applied.
    pub(crate) fn look(&self) -> Vec2 {
        self.look
    }

    /// The stick on the touch screen, while a thumb holds it.
    pub(crate) fn thumbstick(&self) -> Option<Thumbstick> {
        self.thumbstick
    }

    /// The label of the action's key or button on the device in use.
    pub(crate) fn prompt(&self, action: Action) -> String {
        let Some(PromptSettings { bindings, scheme, layout }) = &self.prompts else { return String::new() };
        match bindings.borrowed_pick_button(action, *scheme) {
            Some(button) if self.device == Device::Gamepad && self.runs_with_stick => button.label(layout),
            _ => bindings.describe(action, self.device, *scheme, layout),
        }
    }

    /// Maps the pressed and held sources to actions, and the mouse, the right stick and dragging fingers to a turn.
    fn translate(
        &mut self,
        state: &DeviceState,
        settings: &Settings,
        shared_buttons: &mut SharedButtons,
        seconds: f32,
    ) {
        let Settings { bindings, scheme, .. } = settings;
        let mode = self.mode;
        let swap_or_ping = bindings.swap_or_ping_button(*scheme);
        let is_chord_held = state.held.contains(&bindings.pick_chord_button(*scheme));
        let actions = |&source: &InputSource| {
            let is_picking = is_chord_held
                && mode == ControlMode::Playing
                && Action::PICKS
                    .into_iter()
                    .any(|it| bindings.d_pad_pick_button(it, *scheme) == Some(source));
            let must_wait = move |action: Action| {
                (action == Action::SwapShoulder && swap_or_ping == Some(source))
                    || (is_picking && !action.is_direction())
            };
            Action::ALL
                .into_iter()
                .filter(move |&it| mode.triggers(it, source, bindings, *scheme) && !must_wait(it))
        };
        self.held.extend(state.held.iter().flat_map(actions));
        self.presses.extend(state.pressed.iter().flat_map(actions));
        if mode == ControlMode::Playing {
            self.presses.extend(shared_buttons.advance(state, settings, seconds));
        }
        self.runs_with_stick = shared_buttons.runs_with_stick;
        let runs = |direction| {
            f32::from(state.held.iter().any(|&it| mode.triggers(direction, it, bindings, *scheme)))
        };
        let keys = vec2(runs(Action::Right) - runs(Action::Left), runs(Action::Forward) - runs(Action::Back));
        let stick = state.thumbstick.map_or(state.left_stick, Thumbstick::run);
        self.run = if stick == Vec2::ZERO { keys } else { stick };
        self.thumbstick = state.thumbstick;
        // The stick's deflection is squared, for fine aim near the centre.
        let stick_turn = state.right_stick * state.right_stick.length() * STICK_RADIANS_PER_S * seconds;
        let look = Vec2::new(-stick_turn.x, stick_turn.y) - state.motion * RADIANS_PER_COUNT;
        let look =
            look * settings.sensitivity - state.drag * DRAG_RADIANS_PER_PX * settings.touch_sensitivity;
        self.look = look * Vec2::new(1.0, if settings.invert_look { -1.0 } else { 1.0 });
    }
}

/// Reads the devices once a frame, so that every later system sees the same state.
fn read_devices(mut devices: Devices, mut state: ResMut<DeviceState>, mut controls: ResMut<Controls>) {
    *state = devices.read();
    let device = device_used(&state, controls.device);
    if device == Device::Touch {
        // A button that an emulated click has left down must not come to life when the touch is long past.
        state.ignore_mouse();
    }
    *controls = Controls { device, mode: controls.mode, prompts: controls.prompts.take(), ..default() };
}

/// Gives the frame's input to the open menu, as menu keys.
fn send_to_menu(
    state: Res<DeviceState>,
    time: Res<Time<Real>>,
    mut repeat: Local<menu::KeyRepeat>,
    mut held_in_menu: ResMut<HeldInMenu>,
    mut shared_buttons: ResMut<SharedButtons>,
    mut controls: ResMut<Controls>,
) {
    *shared_buttons = default();
    controls.is_in_menu = true;
    controls.menu = repeat.keys(&state, time.delta_secs());
    controls.is_menu_key_held_long = repeat.is_held_long();
    held_in_menu.0.clone_from(&state.held);
    held_in_menu.0.retain(|it| !matches!(it, InputSource::Key(_) | InputSource::Stick(_)));
}

/// Gives the frame's input to the game, as actions.
fn send_to_game(
    settings: Res<Settings>,
    time: Res<Time<Real>>,
    pointer: Res<PointerState>,
    mut state: ResMut<DeviceState>,
    mut held_in_menu: ResMut<HeldInMenu>,
    mut shared_buttons: ResMut<SharedButtons>,
    mut controls: ResMut<Controls>,
) {
    held_in_menu.0.retain(|it| state.held.contains(it) && !state.pressed.contains(it));
    state.ignore(|it| held_in_menu.0.contains(it));
    controls.held.extend(&state.held_on_screen);
    controls.presses.extend(&state.pressed_on_screen);
    if !state.held_on_screen.is_empty() {
        // The button has used up the click.
        state.ignore(|it| *it == InputSource::Mouse(MouseButton::Left));
    }
    if *pointer == PointerState::AwaitingClick {
        state.ignore_mouse();
    }
    controls.translate(&state, &settings, &mut shared_buttons, time.delta_secs());
}

fn update_prompts(settings: Res<Settings>, layout: Res<KeyboardLayout>, mut controls: ResMut<Controls>) {
    if settings.is_changed() || layout.is_changed() {
        let bindings = settings.bindings.clone();
        controls.prompts = Some(PromptSettings { bindings, scheme: settings.scheme, layout: layout.clone() });
    }
}

/// The device that the player used in this frame, or else `last`.
fn device_used(state: &DeviceState, last: Device) -> Device {
    let sticks =
        (state.left_stick != Vec2::ZERO || state.right_stick != Vec2::ZERO).then_some(Device::Gamepad);
    let touch = state.has_finger_landed.then_some(Device::Touch);
    // A nudge of the desk must not take the prompts from a gamepad, but a mouse that moves wants no touch controls.
    let mouse = (state.has_cursor_moved && last == Device::Touch).then_some(Device::Keyboard);
    touch.or(state.pressed.last().map(|source| source.device())).or(sticks).or(mouse).unwrap_or(last)
}
