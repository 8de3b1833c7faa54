//! Drives the controls with the events that Bevy's backends send.

use bevy::input::gamepad::{
    GamepadConnection, GamepadConnectionEvent, RawGamepadAxisChangedEvent, RawGamepadButtonChangedEvent,
    RawGamepadEvent,
};
use bevy::input::keyboard::{Key, KeyboardFocusLost, KeyboardInput};
use bevy::input::mouse::{MouseButtonInput, MouseMotion};
use bevy::input::touch::TouchPhase;
use bevy::input::{ButtonState, InputPlugin};
use bevy::time::TimeUpdateStrategy;
use bevy::window::{CursorGrabMode, CursorMoved, CursorOptions, WindowEvent, WindowFocused};

use super::*;

pub(super) struct InputHarness {
    pub(super) app: App,
    pad: Entity,
}

impl InputHarness {
    /// Each frame lasts a tenth of a second.
    pub(super) fn new() -> Self {
        let mut app = App::new();
        app.add_plugins((bevy::time::TimePlugin, InputPlugin, plugin)).init_resource::<Settings>();
        app.insert_resource(TimeUpdateStrategy::ManualDuration(std::time::Duration::from_millis(100)));
        let pad = app.world_mut().spawn_empty().id();
        let connection =
            GamepadConnection::Connected { name: "pad".into(), vendor_id: None, product_id: None };
        app.world_mut().write_message(GamepadConnectionEvent::new(pad, connection));
        app.update();
        Self { app, pad }
    }

    pub(super) fn send<M: Message>(&mut self, message: M) -> &mut Self {
        self.app.world_mut().write_message(message);
        self
    }

    /// Bevy sends a window's event by itself, and also in one ordered stream with all the others.
    pub(super) fn send_from_window(&mut self, event: impl Message + Clone + Into<WindowEvent>) -> &mut Self {
        self.send::<WindowEvent>(event.clone().into()).send(event)
    }

    fn key(&mut self, key_code: KeyCode, state: ButtonState) -> &mut Self {
        let window = Entity::PLACEHOLDER;
        let logical_key = Key::Space;
        self.send_from_window(KeyboardInput {
            key_code,
            logical_key,
            state,
            text: None,
            repeat: false,
            window,
        })
    }

    pub(super) fn tap(&mut self, key_code: KeyCode) -> &mut Self {
        self.key(key_code, ButtonState::Pressed).key(key_code, ButtonState::Released)
    }

    pub(super) fn focus(&mut self, focused: bool) -> &mut Self {
        self.send(WindowEvent::from(WindowFocused { window: Entity::PLACEHOLDER, focused }))
    }

    /// Moves the cursor in a frame in which the device gives one raw report. Returns the turn, in counts.
    fn point(&mut self, window: Entity, report: Vec2, position: Vec2) -> Vec2 {
        let mut shown = self.app.world_mut().get_mut::<Window>(window).unwrap();
        let delta = shown.cursor_position().map(|old| position - old);
        shown.set_cursor_position(Some(position));
        self.send(MouseMotion { delta: report }).send(CursorMoved { window, position, delta });
        (-self.frame().look() / RADIANS_PER_COUNT).round()
    }

    pub(super) fn button(&mut self, button: GamepadButton, value: f32) -> &mut Self {
        self.send(RawGamepadEvent::Button(RawGamepadButtonChangedEvent::new(self.pad, button, value)))
    }

    fn axis(&mut self, axis: GamepadAxis, value: f32) -> &mut Self {
        self.send(RawGamepadEvent::Axis(RawGamepadAxisChangedEvent::new(self.pad, axis, value)))
    }

    pub(super) fn frame(&mut self) -> &Controls {
        self.app.update();
        self.app.world().resource()
    }
}

#[test]
fn taps_within_one_frame_all_count_in_order() {
    let mut harness = InputHarness::new();
    let controls = harness.tap(KeyCode::KeyD).tap(KeyCode::KeyE).tap(KeyCode::KeyD).frame();
    assert_eq!(controls.presses(), [Action::Right, Action::TurnRight, Action::Right]);
    assert!(!controls.is_held(Action::Right));
}

#[test]
fn a_gamepad_runs_aims_fires_and_takes_over_the_prompts() {
    let mut harness = InputHarness::new();
    assert_eq!(harness.frame().prompt(Action::Fire), "Left click");
    harness.axis(GamepadAxis::LeftStickY, 1.0).axis(GamepadAxis::RightStickX, 1.0);
    let controls = harness.button(GamepadButton::RightTrigger2, 1.0).frame();
    assert!(
        controls.is_held(Action::Fire)
            && controls.is_held(Action::Climb)
            && controls.was_pressed(Action::Forward)
    );
    assert_eq!((controls.run(), controls.prompt(Action::Fire).as_str()), (Vec2::Y, "RT"));
    assert!(controls.look().abs_diff_eq(Vec2::new(-0.34, 0.0), 1e-3), "{}", controls.look());
    assert_eq!(harness.frame().presses(), []);
    assert_eq!(harness.axis(GamepadAxis::LeftStickY, 0.1).frame().run(), Vec2::ZERO);
}

#[test]
fn a_click_on_an_on_screen_button_is_one_press_of_that_alone() {
    let mut harness = InputHarness::new();
    harness.app.world_mut().spawn((ActionButton(Action::Undo), Interaction::Pressed));
    let (button, state) = (MouseButton::Left, ButtonState::Pressed);
    harness.send_from_window(MouseButtonInput { button, state, window: Entity::PLACEHOLDER });
    assert_eq!(harness.frame().presses(), [Action::Undo]);
    assert_eq!(harness.frame().presses(), []);
}

#[test]
fn an_on_screen_button_that_went_down_under_a_menu_is_no_press_when_the_menu_closes() {
    let mut harness = InputHarness::new();
    let menu = harness.app.world_mut().spawn(TakesInput).id();
    harness.app.world_mut().spawn((ActionButton(Action::Undo), Interaction::Pressed));
    harness.frame();
    harness.app.world_mut().despawn(menu);
    assert_eq!(harness.frame().presses(), []);
}

#[test]
fn a_menu_takes_everything_and_a_held_direction_repeats() {
    let mut harness = InputHarness::new();
    harness.app.world_mut().spawn(TakesInput);
    let controls = harness.tap(KeyCode::Escape).button(GamepadButton::DPadDown, 1.0).frame();
    assert_eq!(
        (controls.menu(), controls.presses(), controls.run()),
        (&[MenuKey::Back, MenuKey::Down][..], &[][..], Vec2::ZERO)
    );
    assert_eq!([(); 6].map(|()| harness.frame().menu().len()), [0, 0, 0, 0, 1, 1]);
}

#[test]
fn the_key_that_is_bound_does_nothing_else_and_works_from_then_on() {
    let mut harness = InputHarness::new();
    harness.app.insert_resource(Rebinding::of(Action::Hint));
    assert_eq!(harness.tap(KeyCode::KeyJ).frame().presses(), []);
    let controls = harness.tap(KeyCode::KeyH).tap(KeyCode::KeyJ).frame();
    assert_eq!((controls.presses(), controls.prompt(Action::Hint).as_str()), (&[Action::Hint][..], "J"));
}

#[test]
fn losing_the_focus_frees_the_pointer_and_all_that_is_held_until_a_click_that_fires_nothing() {
    let mut harness = InputHarness::new();
    let window = harness.app.world_mut().spawn((Window::default(), GrabsPointer)).id();
    let click = MouseButtonInput { button: MouseButton::Left, state: ButtonState::Pressed, window };
    let is_grabbed =
        |harness: &InputHarness| !harness.app.world().get::<CursorOptions>(window).unwrap().visible;
    let focus = |harness: &mut InputHarness, is| {
        harness.app.world_mut().get_mut::<Window>(window).unwrap().focused = is;
    };
    harness.app.world_mut().resource_mut::<ButtonInput<KeyCode>>().press(KeyCode::KeyW);
    assert!(harness.send_from_window(click).frame().is_held(Action::Fire) && is_grabbed(&harness));

    focus(&mut harness, false);
    harness.focus(false).send(KeyboardFocusLost).frame();
    focus(&mut harness, true);
    assert!(harness.frame().held.is_empty() && !is_grabbed(&harness));
    assert!(harness.send(click).frame().presses().is_empty() && is_grabbed(&harness));
    assert!(harness.frame().held.is_empty());

    harness.app.world_mut().spawn(TakesInput);
    harness.frame();
    assert!(!is_grabbed(&harness));
}

#[test]
fn what_is_pressed_as_the_focus_flickers_away_is_released_and_what_is_pressed_after_is_held() {
    let mut harness = InputHarness::new();
    let (button, state) = (MouseButton::Left, ButtonState::Pressed);
    harness.key(KeyCode::KeyD, state).key(KeyCode::KeyW, state);
    harness.send_from_window(MouseButtonInput { button, state, window: Entity::PLACEHOLDER });
    harness.focus(false).focus(true).key(KeyCode::KeyW, state);
    assert_eq!(harness.frame().held, [Action::Forward]);
    assert_eq!(harness.focus(false).focus(true).focus(false).frame().held, []);
}

#[test]
fn in_a_page_the_mouse_waits_for_the_lock_and_losing_the_lock_pauses() {
    let mut harness = InputHarness::new();
    let page = crate::platform::FakePage::add_to(&mut harness.app);
    let window = harness.app.world_mut().spawn((Window::default(), GrabsPointer)).id();
    let click = MouseButtonInput { button: MouseButton::Left, state: ButtonState::Pressed, window };
    harness.frame();
    assert!(page.state().wants_pointer);
    page.state().grants_pointer = true;
    assert!(harness.send(click).frame().presses().is_empty(), "the click that takes the lock fires nothing");
    assert!(harness.send(click).frame().is_held(Action::Fire));

    page.state().has_escaped = true;
    assert_eq!(harness.frame().presses(), [Action::Pause]);
    harness.app.world_mut().spawn(TakesInput);
    page.state().has_escaped = true;
    assert!(harness.frame().presses().is_empty() && !page.state().wants_pointer);
}

#[test]
fn a_grab_that_fails_is_tried_again_less_and_less_often() {
    let mut harness = InputHarness::new();
    let window = harness.app.world_mut().spawn((Window::default(), GrabsPointer)).id();
    let mut tries = Vec::new();
    for frame in 0..20 {
        harness.frame();
        let mut cursor = harness.app.world_mut().get_mut::<CursorOptions>(window).unwrap();
        if std::mem::take(&mut cursor.grab_mode) == CursorGrabMode::Locked {
            tries.push(frame);
        }
    }
    assert_eq!(tries, [0, 1, 3, 7, 15]);
}

#[test]
fn an_absolute_pointer_turns_the_view_by_how_far_it_moves_and_a_mouse_by_its_counts() {
    // A remote desktop reports pixels, and a tablet its own finer units.
    for units_per_pixel in [1.0, 25.0] {
        let mut harness = InputHarness::new();
        let mut window = Window::default();
        window.set_cursor_position(Some(vec2(600.0, 400.0)));
        let window = harness.app.world_mut().spawn((window, GrabsPointer)).id();
        let mut touch = |x, y| harness.point(window, vec2(x, y) * units_per_pixel, vec2(x, y));
        assert_eq!(touch(610.0, 400.0), vec2(10.0, 0.0));
        assert_eq!(touch(800.0, 500.0), vec2(190.0, 100.0));
        assert_eq!(touch(1279.0, 500.0), vec2(579.0, 0.0));
        assert_eq!(harness.frame().look().x, -100.0 * RADIANS_PER_COUNT, "it keeps turning at the edge");

        assert_eq!(harness.point(window, vec2(-3.0, 0.0), vec2(1276.0, 500.0)), vec2(-3.0, 0.0));
        assert_eq!(harness.point(window, vec2(400.0, 2.0), vec2(1279.0, 502.0)), vec2(400.0, 2.0));
    }
}

#[test]
fn a_trigger_fires_early_in_its_travel_and_does_not_chatter() {
    let mut harness = InputHarness::new();
    let pull = |share| harness.button(GamepadButton::RightTrigger2, share).frame().is_held(Action::Fire);
    assert_eq!([0.1, 0.3, 0.2, 0.1].map(pull), [false, true, true, false]);
}

#[test]
fn prompts_follow_the_layout_and_bindings_do_not() {
    let mut harness = InputHarness::new();
    harness.app.world_mut().resource_mut::<KeyboardLayout>().learn(KeyCode::KeyW, 'z');
    let controls = harness.tap(KeyCode::KeyZ).frame();
    assert_eq!([Action::Forward, Action::Undo].map(|action| controls.prompt(action)), ["Z", "W"]);
    assert_eq!(controls.presses(), [Action::Ping, Action::Undo]);
}

#[test]
fn binding_a_key_that_is_in_use_says_what_became_of_its_action() {
    let mut harness = InputHarness::new();
    let mut bind = |action, key| {
        harness.app.insert_resource(Rebinding::of(action));
        harness.tap(key).frame();
        harness.app.world().resource::<Rebinding>().side_effects.clone()
    };
    assert_eq!(bind(Action::Reload, KeyCode::Space), "Space was in use for “Jump”, which is now on R.");
    assert_eq!(bind(Action::Reload, KeyCode::KeyJ), "");
    assert_eq!(bind(Action::Restart, KeyCode::KeyW), "W was in use for “Forward”, which is now on Up.");
    assert_eq!(bind(Action::Jump, KeyCode::F3), "F3 was in use for “Debug overlay”, which is now on R.");
    assert_eq!(bind(Action::Restart, KeyCode::Tab), "Tab was in use for “Scoreboard”, which is now on W.");
    assert_eq!(bind(Action::Climb, KeyCode::KeyW), "W was in use for “Scoreboard”, which now has no key.");
}

#[test]
fn the_button_that_closes_a_menu_does_nothing_in_the_game_until_it_is_pressed_again() {
    let mut harness = InputHarness::new();
    let menu = harness.app.world_mut().spawn(TakesInput).id();
    harness.button(GamepadButton::South, 1.0).frame();
    harness.app.world_mut().despawn(menu);
    assert!(!harness.frame().is_held(Action::Climb));
    harness.button(GamepadButton::South, 0.0).frame();
    assert!(harness.button(GamepadButton::South, 1.0).frame().is_held(Action::Climb));
}

#[test]
fn a_stick_that_trembles_on_a_diagonal_and_a_long_scroll_are_one_press_each() {
    let mut harness = InputHarness::new();
    harness.frame();
    harness.frame();
    let mut presses = Vec::new();
    for (x, y) in [(0.0, 1.0), (0.73, 0.68), (0.68, 0.73), (0.73, 0.68)] {
        let (unit, window) = (bevy::input::mouse::MouseScrollUnit::Pixel, Entity::PLACEHOLDER);
        harness.send(bevy::input::mouse::MouseWheel {
            unit,
            x: 0.0,
            y: 2.0,
            window,
            phase: TouchPhase::Moved,
        });
        presses.extend_from_slice(
            harness.axis(GamepadAxis::LeftStickX, x).axis(GamepadAxis::LeftStickY, y).frame().presses(),
        );
    }
    assert_eq!(presses, [Action::NextWeapon, Action::Forward]);
}

#[test]
fn the_d_pad_steps_in_the_crypt_and_runs_in_the_shooter() {
    let mut harness = InputHarness::new();
    let controls = harness.button(GamepadButton::DPadUp, 1.0).frame();
    assert_eq!((controls.presses(), controls.run()), (&[Action::Forward][..], Vec2::Y));
}

#[test]
fn a_tap_of_the_left_bumper_swaps_shoulders_and_a_hold_pings_once() {
    let mut harness = InputHarness::new();
    let mut hold_for = |frames| {
        let mut presses = Vec::new();
        for value in std::iter::repeat_n(1.0, frames).chain([0.0, 0.0]) {
            presses.extend_from_slice(harness.button(GamepadButton::LeftTrigger, value).frame().presses());
        }
        presses
    };
    assert_eq!(hold_for(2), [Action::TurnLeft, Action::SwapShoulder]);
    assert_eq!(hold_for(10), [Action::TurnLeft, Action::Ping]);
    assert_eq!(harness.frame().prompt(Action::Ping), "Hold LB");
    assert_eq!(harness.tap(KeyCode::KeyX).frame().presses(), [Action::SwapShoulder]);
}

#[test]
fn a_menu_or_a_loss_of_the_focus_lets_go_of_a_grenade() {
    let mut harness = InputHarness::new();
    assert!(harness.key(KeyCode::KeyG, ButtonState::Pressed).frame().is_held(Action::Grenade));
    let menu = harness.app.world_mut().spawn(TakesInput).id();
    assert!(!harness.frame().is_held(Action::Grenade));
    harness.app.world_mut().despawn(menu);
    assert!(!harness.frame().was_pressed(Action::Grenade), "closing the menu lights no second fuse");
    assert!(!harness.focus(false).frame().is_held(Action::Grenade));
}

impl InputHarness {
    /// Holds a button for that many frames and lets it go. Returns what it pressed.
    fn hold(&mut self, button: GamepadButton, frames: usize) -> Vec<Action> {
        let values = std::iter::repeat_n(1.0, frames).chain([0.0]);
        values.flat_map(|value| self.button(button, value).frame().presses().to_vec()).collect()
    }

    fn run_with_stick(&mut self) {
        self.axis(GamepadAxis::LeftStickY, 1.0).frame();
        self.axis(GamepadAxis::LeftStickY, 0.0).frame();
    }
}

#[test]
fn a_tap_of_the_d_pad_picks_alone_only_while_the_stick_does_the_running() {
    let mut harness = InputHarness::new();
    assert_eq!(harness.hold(GamepadButton::DPadRight, 1), [Action::Right]);
    assert_eq!(harness.frame().prompt(Action::Pick3), "Select + Pad Right");

    harness.run_with_stick();
    assert_eq!(harness.frame().prompt(Action::Pick3), "Pad Right");
    assert_eq!(harness.hold(GamepadButton::DPadRight, 1), [Action::Right, Action::Pick3]);

    assert_eq!(harness.hold(GamepadButton::DPadUp, 5), [Action::Forward]);
    assert_eq!(harness.hold(GamepadButton::DPadRight, 1), [Action::Right]);
    assert_eq!(harness.frame().prompt(Action::Pick3), "Select + Pad Right");
    harness.button(GamepadButton::Select, 1.0).frame();
    assert_eq!(harness.hold(GamepadButton::DPadRight, 1), [Action::Right, Action::Pick3]);
    assert_eq!(harness.hold(GamepadButton::DPadRight, 5), [Action::Right]);
}

#[test]
fn a_player_whose_file_of_release_1_reloads_with_the_d_pad_picks_with_the_chord() {
    let mut harness = InputHarness::new();
    let bindings = toml::from_str("reload = [{ pad = 'DPadUp' }]").unwrap();
    harness.app.insert_resource(Settings { bindings, ..default() });
    harness.run_with_stick();
    assert_eq!(harness.hold(GamepadButton::DPadUp, 1), [Action::Forward, Action::Reload]);
    assert_eq!(harness.frame().prompt(Action::Pick2), "Select + Pad Up");
    harness.button(GamepadButton::Select, 1.0).frame();
    assert_eq!(harness.hold(GamepadButton::DPadUp, 1), [Action::Forward, Action::Pick2]);
}
