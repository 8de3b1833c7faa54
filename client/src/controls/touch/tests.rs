//! Drives the controls with the touches that Bevy's backends send.

use bevy::input::ButtonState;
use bevy::input::mouse::{MouseButtonInput, MouseMotion};
use bevy::input::touch::TouchPhase::{Canceled, Ended, Moved, Started};
use bevy::window::CursorMoved;
use sortie_core::Rng;

use super::*;
use crate::controls::tests::InputHarness;
use crate::controls::{Controls, Device};
use crate::settings::Settings;

const SCREEN: Vec2 = vec2(800.0, 400.0);
const LEFT_THUMB: Vec2 = vec2(100.0, 300.0);
const RIGHT_THUMB: Vec2 = vec2(500.0, 200.0);
const FIRE: Vec2 = vec2(700.0, 300.0);
const JUMP: Vec2 = vec2(754.0, 300.0);

impl InputHarness {
    /// A stick on the left, looking on the right, and buttons of 50 pixels to fire and to jump. The top 50 pixels
    /// are bare.
    fn shooter() -> Self {
        let mut harness = Self::new();
        harness.place(TouchArea::Stick, Rect::new(0.0, 50.0, 320.0, 400.0));
        harness.place(TouchArea::Look, Rect::new(320.0, 50.0, 800.0, 400.0));
        let square = |middle| Rect::from_center_size(middle, Vec2::splat(50.0));
        harness.place((ActionButton(Action::Fire), AimsWhileHeld), square(FIRE));
        harness.place(ActionButton(Action::Jump), square(JUMP));
        harness
    }

    /// Spawns a node as the layout would leave it.
    fn place(&mut self, target: impl Bundle, bounds: Rect) -> Entity {
        let node = ComputedNode { size: bounds.size(), ..default() };
        let place = UiGlobalTransform::from_xy(bounds.center().x, bounds.center().y);
        self.app.world_mut().spawn((target, node, place, InheritedVisibility::VISIBLE)).id()
    }

    fn finger(&mut self, id: u64, phase: TouchPhase, position: Vec2) -> &mut Self {
        self.send_from_window(TouchInput { phase, position, window: Entity::PLACEHOLDER, force: None, id })
    }

    fn touch_briefly(&mut self, position: Vec2) -> &mut Self {
        self.finger(0, Started, position).finger(0, Ended, position)
    }

    fn click(&mut self, state: ButtonState) -> &mut Self {
        self.send_from_window(MouseButtonInput {
            button: MouseButton::Left,
            state,
            window: Entity::PLACEHOLDER,
        })
    }

    fn wait(&mut self, frames: u8) -> &mut Self {
        for _ in 0..frames {
            self.frame();
        }
        self
    }
}

fn is_at_rest(controls: &Controls) -> bool {
    controls.held.is_empty() && controls.run() == Vec2::ZERO && controls.thumbstick().is_none()
}

#[test]
fn four_fingers_run_look_fire_and_jump_at_once() {
    let mut harness = InputHarness::shooter();
    for (id, position) in (0..).zip([LEFT_THUMB, RIGHT_THUMB, FIRE, JUMP]) {
        harness.finger(id, Started, position);
    }
    harness.finger(0, Moved, LEFT_THUMB - Vec2::Y * 60.0).finger(1, Moved, RIGHT_THUMB + vec2(50.0, -20.0));
    let controls = harness.frame();
    assert_eq!((controls.device, controls.presses()), (Device::Touch, &[Action::Fire, Action::Jump][..]));
    assert!(controls.run().abs_diff_eq(Vec2::Y, 1e-5));
    assert!(controls.look().x < 0.0 && controls.look().y > 0.0, "it turns right and up");

    let controls = harness.finger(3, Ended, JUMP).frame();
    assert_eq!((&controls.held[..], controls.presses()), (&[Action::Fire][..], &[][..]));
    assert!(controls.run().y > 0.99 && controls.look() == Vec2::ZERO);
}

#[test]
fn the_stick_starts_under_the_thumb_and_trails_it() {
    let mut harness = InputHarness::shooter();
    let controls = harness.finger(0, Started, LEFT_THUMB).finger(0, Moved, LEFT_THUMB + 2.0).frame();
    assert_eq!((controls.run(), controls.thumbstick().unwrap().centre), (Vec2::ZERO, LEFT_THUMB));
    let far_right = LEFT_THUMB + Vec2::X * 400.0;
    let controls = harness.finger(0, Moved, far_right).frame();
    assert!(controls.run().x > 0.99 && controls.look() == Vec2::ZERO, "it is a stick in any area");
    assert!(harness.finger(0, Moved, far_right - Vec2::X * 90.0).frame().run().x < -0.99);
}

#[test]
fn a_thumb_sprints_only_while_it_is_forward_past_the_rim() {
    let mut harness = InputHarness::shooter();
    harness.finger(0, Started, LEFT_THUMB);
    let mut push = |right: f32, up: f32| {
        let controls = harness.finger(0, Moved, LEFT_THUMB + vec2(right, -up)).frame();
        assert!(controls.run().length() > 0.99);
        (controls.was_pressed(Action::Sprint), controls.is_held(Action::Sprint))
    };
    assert_eq!(push(0.0, 50.0), (false, false));
    assert_eq!(push(0.0, 120.0), (true, true));
    assert_eq!(push(10.0, 112.0), (false, true));
    assert_eq!(push(0.0, 90.0), (false, false));
    assert_eq!(push(200.0, 40.0), (false, false));
}

#[test]
fn a_thumb_that_hovers_where_a_sprint_begins_presses_sprint_once() {
    let mut harness = InputHarness::shooter();
    harness.finger(0, Started, LEFT_THUMB);
    let presses = [64.0, 68.0, 63.0, 67.0, 60.0, 69.0, 45.0, 68.0].map(|up: f32| {
        harness.finger(0, Moved, LEFT_THUMB - Vec2::Y * up).frame().was_pressed(Action::Sprint)
    });
    assert_eq!(presses, [false, true, false, false, false, false, false, true]);
}

#[test]
fn the_fire_button_aims_as_it_is_dragged_and_the_jump_button_does_not() {
    let drag = |from: Vec2| {
        let mut harness = InputHarness::shooter();
        let controls = harness.finger(0, Started, from).finger(0, Moved, from - Vec2::X * 150.0).frame();
        (controls.held.clone(), controls.look())
    };
    let (_, turn) = drag(RIGHT_THUMB);
    assert!(turn.x > 0.5);
    assert_eq!([drag(FIRE), drag(JUMP)], [(vec![Action::Fire], turn), (vec![Action::Jump], Vec2::ZERO)]);
}

#[test]
fn touch_has_its_own_sensitivity_and_heeds_the_inverted_look() {
    let turn = |settings: Settings| {
        let mut harness = InputHarness::shooter();
        harness.app.insert_resource(settings);
        harness.finger(0, Started, RIGHT_THUMB).finger(0, Ended, RIGHT_THUMB + 40.0).frame().look()
    };
    let usual = turn(default());
    assert_ne!(usual, Vec2::ZERO);
    assert_eq!(turn(Settings { sensitivity: 3.0, ..default() }), usual);
    let changed = turn(Settings { touch_sensitivity: 2.0, invert_look: true, ..default() });
    assert_eq!(changed, usual * vec2(2.0, -2.0));
}

#[test]
fn taps_within_one_slow_frame_all_count_in_order() {
    let mut harness = InputHarness::shooter();
    let controls = harness.touch_briefly(FIRE).touch_briefly(JUMP).touch_briefly(FIRE).frame();
    assert_eq!(controls.presses(), [Action::Fire, Action::Jump, Action::Fire]);
    assert!(is_at_rest(controls));
}

#[test]
fn a_near_miss_presses_the_nearest_button_and_a_hidden_one_is_never_pressed() {
    let mut harness = InputHarness::shooter();
    let hidden = harness.place(ActionButton(Action::Reload), Rect::from_center_size(RIGHT_THUMB, Vec2::ONE));
    harness.app.world_mut().entity_mut(hidden).insert(InheritedVisibility::HIDDEN);
    let mut pressed_at = |position| harness.touch_briefly(position).frame().presses().to_vec();
    assert_eq!(pressed_at(FIRE + Vec2::X * 26.0), [Action::Fire]);
    assert_eq!(pressed_at(FIRE + Vec2::X * 28.0), [Action::Jump]);
    assert_eq!([FIRE - Vec2::X * 40.0, RIGHT_THUMB].map(pressed_at), [[], []]);
}

#[test]
fn a_button_is_hit_where_it_is_drawn_on_a_dense_screen() {
    let mut harness = InputHarness::shooter();
    let mut window = Window::default();
    window.resolution.set_scale_factor(2.0);
    let window = harness.app.world_mut().spawn(window).id();
    harness.send_from_window(TouchInput { phase: Started, position: JUMP / 2.0, window, force: None, id: 0 });
    assert_eq!(harness.frame().presses(), [Action::Jump]);
}

#[test]
fn a_touch_climbs_unless_it_is_on_a_button() {
    let mut harness = InputHarness::shooter();
    let bare = vec2(400.0, 10.0);
    assert_eq!(harness.touch_briefly(bare).frame().presses(), [Action::Climb]);
    harness.finger(0, Started, bare).finger(1, Started, JUMP).frame();
    assert!(harness.frame().is_held(Action::Climb));
    assert_eq!(harness.finger(0, Ended, bare).frame().held, [Action::Jump]);
}

#[test]
fn a_swipe_is_one_step_however_long_it_is_and_a_tap_is_none() {
    let mut harness = InputHarness::new();
    harness.place(TouchArea::Swipe, Rect::from_corners(Vec2::ZERO, SCREEN));
    for way in [vec2(5.0, -40.0), vec2(-40.0, 20.0), vec2(3.0, 3.0), vec2(0.0, 40.0), vec2(40.0, -30.0)] {
        harness.finger(0, Started, RIGHT_THUMB).finger(0, Moved, RIGHT_THUMB + way);
        harness.finger(0, Ended, RIGHT_THUMB + 3.0 * way);
    }
    assert_eq!(harness.frame().presses(), [Action::Forward, Action::Left, Action::Back, Action::Right]);
}

#[test]
fn a_cancelled_touch_and_a_lost_focus_release_everything_and_turn_nothing() {
    let endings: [fn(&mut InputHarness) -> &mut InputHarness; 3] = [
        |harness| harness.finger(0, Canceled, Vec2::ZERO).finger(1, Canceled, Vec2::ZERO),
        |harness| harness.focus(false).focus(true),
        |harness| {
            harness.send(WindowEvent::from(WindowOccluded { window: Entity::PLACEHOLDER, occluded: true }))
        },
    ];
    for end in endings {
        let mut harness = InputHarness::shooter();
        harness.finger(0, Started, LEFT_THUMB).finger(0, Moved, LEFT_THUMB + 50.0).finger(1, Started, FIRE);
        assert!(!is_at_rest(harness.frame()));
        let controls = end(&mut harness).finger(1, Moved, FIRE + 30.0).frame();
        assert!(is_at_rest(controls) && controls.look() == Vec2::ZERO);
    }
}

#[test]
fn a_finger_that_a_menu_has_had_does_nothing_in_the_game() {
    let mut harness = InputHarness::shooter();
    harness.finger(0, Started, LEFT_THUMB).finger(0, Moved, LEFT_THUMB + 50.0).frame();
    let menu = harness.app.world_mut().spawn(TakesInput).id();
    assert!(harness.finger(1, Started, FIRE).frame().presses().is_empty());
    harness.app.world_mut().despawn(menu);
    assert!(is_at_rest(harness.frame()));
}

#[test]
fn the_mouse_events_that_a_system_makes_up_from_a_touch_neither_fire_nor_turn() {
    let mut harness = InputHarness::shooter();
    let window = Entity::PLACEHOLDER;
    harness.finger(0, Started, RIGHT_THUMB).click(ButtonState::Pressed).click(ButtonState::Released);
    harness.send(MouseMotion { delta: vec2(9.0, 0.0) });
    let controls = harness.send(CursorMoved { window, position: RIGHT_THUMB, delta: Some(Vec2::X) }).frame();
    assert_eq!((controls.device, controls.presses(), controls.look()), (Device::Touch, &[][..], Vec2::ZERO));

    // The click may also come late, and never be released.
    harness.finger(0, Ended, RIGHT_THUMB).wait(3);
    assert_eq!(harness.click(ButtonState::Pressed).frame().presses(), []);
    let controls = harness.wait(10).frame();
    assert!(controls.device == Device::Touch && is_at_rest(controls));
}

#[test]
fn a_key_a_mouse_or_a_gamepad_takes_over_from_touch() {
    type Use = fn(&mut InputHarness) -> &mut InputHarness;
    let uses: [(Use, Device); 4] = [
        (|harness| harness.tap(KeyCode::KeyW), Device::Keyboard),
        (|harness| harness.click(ButtonState::Pressed), Device::Keyboard),
        (
            |harness| {
                harness.send(CursorMoved {
                    window: Entity::PLACEHOLDER,
                    position: FIRE,
                    delta: Some(Vec2::X),
                })
            },
            Device::Keyboard,
        ),
        (|harness| harness.button(GamepadButton::South, 1.0), Device::Gamepad),
    ];
    for (use_device, device) in uses {
        let mut harness = InputHarness::shooter();
        assert_eq!(harness.touch_briefly(FIRE).wait(10).frame().prompt(Action::Fire), "Fire");
        assert_eq!(use_device(&mut harness).frame().device, device);
    }
}

#[test]
fn no_sequence_of_touches_leaves_an_action_held() {
    let mut busy_frames = 0;
    for seed in 0..24 {
        let mut rng = Rng::new(seed);
        let mut harness = InputHarness::shooter();
        let mut menu = None;
        // The ids of the fingers that the system has last reported as down.
        let mut down = Vec::new();
        for _ in 0..300 {
            let id = u64::from(rng.below(MAX_FINGERS as u32 + 3));
            let anywhere = vec2(rng.between(-50.0, SCREEN.x + 50.0), rng.between(-50.0, SCREEN.y + 50.0));
            let position = *rng.pick(&[FIRE, JUMP, LEFT_THUMB, anywhere, anywhere]).unwrap();
            let phase = *rng.pick(&[Started, Started, Moved, Moved, Ended, Canceled]).unwrap();
            harness.finger(id, phase, position);
            if phase != Moved {
                down.retain(|&other| other != id);
                down.extend((phase == Started).then_some(id));
            }
            if rng.chance(0.02) {
                harness.focus(false).focus(true);
                down.clear();
            }
            if rng.chance(0.03) {
                match menu.take() {
                    Some(menu) => _ = harness.app.world_mut().despawn(menu),
                    None => menu = Some(harness.app.world_mut().spawn(TakesInput).id()),
                }
            }
            if rng.chance(0.3) {
                let controls = harness.frame();
                assert!(controls.run().length() < 1.001 && controls.look().is_finite(), "seed {seed}");
                assert!(is_at_rest(controls) || (!down.is_empty() && menu.is_none()), "seed {seed}");
                busy_frames += u32::from(!is_at_rest(controls));
            }
        }
        if let Some(menu) = menu {
            harness.app.world_mut().despawn(menu);
        }
        for id in down {
            harness.finger(id, *rng.pick(&[Ended, Canceled]).unwrap(), FIRE);
        }
        assert!(is_at_rest(harness.frame()), "seed {seed}");
    }
    assert!(busy_frames > 500, "only {busy_frames} frames held anything");
}

#[test]
fn a_card_is_picked_as_a_steady_finger_lifts_and_a_drag_from_it_only_turns_the_view() {
    let card = vec2(400.0, 100.0);
    let mut harness = InputHarness::shooter();
    harness.place(ActionButton(Action::Pick2), Rect::from_center_size(card, vec2(200.0, 80.0)));
    assert_eq!(harness.finger(0, Started, card).frame().presses(), []);
    assert_eq!(harness.finger(0, Ended, card + 4.0).frame().presses(), [Action::Pick2]);

    assert!(harness.finger(0, Started, card).finger(0, Moved, card + Vec2::X * 40.0).frame().look().x < 0.0);
    assert_eq!(harness.finger(0, Ended, card).frame().presses(), []);
    assert_eq!(harness.finger(0, Started, card).finger(0, Canceled, card).frame().presses(), []);
}
