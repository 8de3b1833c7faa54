//! Editing a field with keys, shortcuts and an input method.

use bevy::input::gamepad::GamepadButton::DPadUp;
use bevy::window::WindowFocused;

use super::*;
use crate::controls::{Action, Controls};

#[test]
fn all_that_is_typed_in_one_slow_frame_counts_and_moves_nobody() {
    let mut harness = MenuHarness::new();
    harness.press(&[DPadDown, South]);
    harness.press(&[DPadDown]);
    harness.tap_key(KeyCode::ArrowUp, Key::ArrowUp);
    for letter in ["w", "李", "w", "w", "w", "w"] {
        harness.tap_key(KeyCode::KeyW, Key::Character(letter.into()));
    }
    harness.tap_key(KeyCode::Backspace, Key::Backspace);
    harness.tap_key(KeyCode::Enter, Key::Enter);
    harness.app.update();
    assert!(!harness.app.world().resource::<Controls>().was_pressed(Action::Forward));
    harness.settle();
    assert_eq!((harness.form().name.as_str(), harness.form().finished_names), ("w李w", 1));
}

#[test]
fn arrows_move_the_caret_and_a_shortcut_types_no_letter() {
    let mut harness = MenuHarness::new();
    harness.press(&[DPadDown, South]);
    harness.tap_key(KeyCode::KeyC, Key::Character("c".into()));
    harness.tap_key(KeyCode::ArrowLeft, Key::ArrowLeft);
    harness.send(KeyCode::ControlLeft, Key::Control, ButtonState::Pressed);
    harness.tap_key(KeyCode::KeyV, Key::Character("v".into()));
    harness.send(KeyCode::ControlLeft, Key::Control, ButtonState::Released);
    harness.tap_key(KeyCode::KeyB, Key::Character("b".into()));
    harness.settle();
    assert_eq!(harness.form().name, "bc");

    harness.tap_key(KeyCode::ArrowDown, Key::ArrowDown);
    harness.settle();
    harness.tap_key(KeyCode::ArrowUp, Key::ArrowUp);
    harness.tap_key(KeyCode::KeyD, Key::Character("d".into()));
    harness.settle();
    assert_eq!(harness.form().name, "bcd", "a field is entered at its end");
}

#[test]
fn select_all_is_on_the_key_marked_a_or_where_qwerty_has_it() {
    for (key, letter, is_selected) in
        [(KeyCode::KeyQ, "a", true), (KeyCode::KeyA, "q", false), (KeyCode::KeyA, "ф", true)]
    {
        let mut harness = MenuHarness::on_form("Ada", "");
        harness.shortcut(key, letter);
        harness.settle();
        assert_eq!(harness.drawn()[0], if is_selected { "|Ada|" } else { "Ada||" }, "{letter}");
    }
}

#[test]
fn a_selection_is_cut_and_pasted_within_one_slow_frame() {
    let mut harness = MenuHarness::on_form("abc", "");
    harness.chord(Key::Shift, KeyCode::ArrowLeft, Key::ArrowLeft);
    harness.shortcut(KeyCode::KeyX, "x");
    harness.tap_key(KeyCode::Home, Key::Home);
    harness.shortcut(KeyCode::KeyV, "v");
    harness.chord(Key::Shift, KeyCode::End, Key::End);
    harness.settle();
    harness.settle();
    assert_eq!(harness.drawn()[0], "c|ab|");
}

#[test]
fn a_password_is_never_copied_out_but_can_be_pasted_over() {
    let mut harness = MenuHarness::on_form("Ada", "secret");
    harness.shortcut(KeyCode::KeyA, "a");
    harness.shortcut(KeyCode::KeyC, "c");
    harness.settle();
    harness.press(&[DPadUp, DPadUp]);
    for (key, letter) in [(KeyCode::KeyA, "a"), (KeyCode::KeyC, "c"), (KeyCode::KeyX, "x")] {
        harness.shortcut(key, letter);
    }
    harness.settle();
    assert_eq!(harness.drawn()[1], "|••••••|");
    harness.shortcut(KeyCode::KeyV, "v");
    harness.compose("li");
    harness.settle();
    assert_eq!(
        (harness.form().password.clone(), harness.drawn().remove(1)),
        ("Ada".into(), "•••|••|".into())
    );
}

#[test]
fn what_an_input_method_composes_is_shown_at_the_caret_and_committed_in_its_turn() {
    let mut harness = MenuHarness::on_form("<>", "");
    harness.tap_key(KeyCode::ArrowLeft, Key::ArrowLeft);
    harness.compose("li");
    harness.settle();
    assert_eq!((harness.drawn().remove(0), harness.form().name.clone()), ("<|li|>".into(), "<>".into()));
    harness.compose("");
    let commit = Ime::Commit { window: Entity::PLACEHOLDER, value: "李".into() };
    harness.app.world_mut().write_message(WindowEvent::from(commit));
    harness.tap_key(KeyCode::ArrowDown, Key::ArrowDown);
    harness.settle();
    assert_eq!(harness.drawn()[0], "<李>||");
}

#[test]
fn keys_that_an_input_method_has_taken_do_not_work_the_menu() {
    let mut harness = MenuHarness::on_form("Ada", "");
    for key in [KeyCode::Enter, KeyCode::ArrowDown, KeyCode::Escape] {
        harness.tap_key(key, Key::Process);
    }
    harness.tap_key(KeyCode::KeyM, Key::Character("m".into()));
    harness.settle();
    assert_eq!((harness.form().name.clone(), harness.form().finished_names), ("Adam".into(), 0));
}

#[test]
fn a_modifier_that_was_down_when_the_focus_went_is_forgotten() {
    let mut harness = MenuHarness::on_form("", "");
    harness.send(KeyCode::SuperLeft, Key::Super, ButtonState::Pressed);
    for focused in [false, true] {
        harness
            .app
            .world_mut()
            .write_message(WindowEvent::from(WindowFocused { window: Entity::PLACEHOLDER, focused }));
    }
    harness.tap_key(KeyCode::KeyB, Key::Character("b".into()));
    harness.settle();
    assert_eq!(harness.form().name, "b");
}
