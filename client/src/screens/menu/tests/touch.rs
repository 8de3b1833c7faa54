//! Tapping, dragging and scrolling with fingers.

use bevy::input::gamepad::GamepadButton::DPadUp;
use bevy::input::mouse::MouseButtonInput;

use super::*;

#[test]
fn taps_shorter_than_a_frame_work_every_kind_of_item() {
    let mut harness = MenuHarness::new();
    harness.tap("Form", UiEvent::Press, 0.5);
    harness.tap("Loud", UiEvent::Press, 0.5);
    harness.tap("Volume", UiEvent::Slide(0.0), 0.8);
    harness.tap("Volume", UiEvent::Step(-1), 0.5);
    harness.tap("Name", UiEvent::Edit(FieldEdit::Type(String::new())), 0.5);
    for key in ["ABC", "Z", "X", "Erase", "7", "Done"] {
        harness.tap(key, UiEvent::Press, 0.5);
    }
    let form = harness.form();
    assert_eq!((form.is_loud, form.volume, form.name.as_str(), form.finished_names), (true, 0.5, "Z7", 1));
    harness.tap("Back", UiEvent::Press, 0.5);
    assert_eq!(harness.screen_and_focus().0, Some(Screen::Title));
}

#[test]
fn a_finger_that_drags_a_long_page_scrolls_it_and_changes_nothing() {
    let mut harness = MenuHarness::on_form("", "");
    harness.overflow(500.0);
    for (label, event, scroll_px) in [("Loud", UiEvent::Press, 60.0), ("Volume", UiEvent::Slide(0.0), 100.0)]
    {
        let start = harness.locate(label, event, 0.8);
        harness.touch(0, &[(TouchPhase::Started, start), (TouchPhase::Ended, start - vec2(5.0, 60.0))]);
        harness.settle();
        assert_eq!(harness.menu().scroll_px, scroll_px);
    }
    assert_eq!((harness.form().is_loud, harness.form().volume), (false, 0.0));
}

#[test]
fn an_item_that_is_scrolled_out_of_sight_cannot_be_tapped_and_the_keys_bring_it_into_view() {
    let mut harness = MenuHarness::on_form("", "");
    let middle = harness.locate("Loud", UiEvent::Press, 0.5);
    harness.overflow(middle.y - 5.0);
    harness.tap("Loud", UiEvent::Press, 0.5);
    assert!(!harness.form().is_loud);
    harness.press(&[DPadDown, DPadDown]);
    assert!(harness.menu().scroll_px >= 10.0);
    harness.press(&[DPadUp, DPadUp]);
    assert_eq!(harness.menu().scroll_px, 0.0);
}

#[test]
fn a_slider_ends_where_the_finger_does_however_many_moves_a_frame_holds() {
    let mut harness = MenuHarness::on_form("", "");
    let start = harness.locate("Volume", UiEvent::Slide(0.0), 0.05);
    harness.touch(0, &[(TouchPhase::Started, start)]);
    for moved in 1..=70 {
        harness.touch(0, &[(TouchPhase::Moved, start + Vec2::X * moved as f32)]);
    }
    harness.settle();
    assert_eq!(harness.form().volume, 0.75);
}

#[test]
fn a_touch_that_is_cancelled_or_slides_off_presses_nothing() {
    let mut harness = MenuHarness::on_form("", "");
    let start = harness.locate("Loud", UiEvent::Press, 0.5);
    for ending in [(TouchPhase::Canceled, start), (TouchPhase::Ended, start + Vec2::X * 90.0)] {
        harness.touch(0, &[(TouchPhase::Started, start), ending]);
        harness.settle();
        assert!(!harness.form().is_loud);
    }
}

#[test]
fn a_tap_counts_once_though_the_system_echoes_it_as_a_click() {
    let mut harness = MenuHarness::on_form("", "");
    let position = harness.locate("Loud", UiEvent::Press, 0.5);
    let window = Entity::PLACEHOLDER;
    harness.touch(0, &[(TouchPhase::Started, position), (TouchPhase::Ended, position)]);
    let click = MouseButtonInput { button: MouseButton::Left, state: ButtonState::Pressed, window };
    let echo: [WindowEvent; 2] = [CursorMoved { window, position, delta: None }.into(), click.into()];
    harness.app.world_mut().write_message_batch(echo);
    harness.app.world_mut().write_message(click);
    harness.settle();
    assert!(harness.form().is_loud);
}

#[test]
fn two_thumbs_type_over_each_other_and_can_put_the_keys_away() {
    let mut harness = MenuHarness::on_form("", "");
    harness.tap("Name", UiEvent::Edit(FieldEdit::Type(String::new())), 0.5);
    let [first, second] = ["a", "l"].map(|key| harness.locate(key, UiEvent::Press, 0.5));
    harness.touch(0, &[(TouchPhase::Started, first)]);
    harness.touch(1, &[(TouchPhase::Started, second)]);
    harness.touch(0, &[(TouchPhase::Ended, first)]);
    harness.touch(1, &[(TouchPhase::Ended, second)]);
    harness.settle();
    harness.tap("Hide", UiEvent::Press, 0.5);
    assert_eq!((harness.form().name.as_str(), harness.form().finished_names), ("al", 0));
    assert_eq!(harness.screen_and_focus(), (Some(Screen::Settings), "Name"));
}
