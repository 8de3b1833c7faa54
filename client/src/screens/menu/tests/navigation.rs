//! Moving through screens and their items, with a gamepad and keys.

use bevy::input::gamepad::GamepadButton::{DPadLeft, DPadRight, DPadUp, East};

use super::*;
use crate::theme::{GOLD, SLATE};

#[test]
fn a_gamepad_opens_a_screen_changes_it_and_comes_back_to_where_it_was() {
    let mut harness = MenuHarness::new();
    harness.press(&[DPadUp, South]);
    assert_eq!(harness.screen_and_focus(), (Some(Screen::Settings), "Name"));
    harness.press(&[DPadDown, DPadLeft, DPadRight, DPadRight, DPadDown, South]);
    assert_eq!((harness.form().volume, harness.form().is_loud), (0.5, true));
    harness.press(&[East]);
    assert_eq!(harness.screen_and_focus(), (Some(Screen::Title), "Form"));
}

#[test]
fn changing_values_and_moving_the_focus_updates_the_same_entities() {
    let mut harness = MenuHarness::on_form("Ada", "");
    let entities = harness.entities();
    let (volume, _) = harness.find_text("0").unwrap();
    let (name, background) = harness.find_text("Name").unwrap();
    assert_eq!(background, GOLD);

    harness.tap_key(KeyCode::KeyM, Key::Character("m".into()));
    harness.chord(Key::Shift, KeyCode::ArrowLeft, Key::ArrowLeft);
    harness.settle();
    assert_eq!(harness.drawn()[0], "Ada|m|");
    harness.press(&[DPadDown, DPadRight, DPadDown, South]);
    assert!(harness.form().is_loud);

    assert_eq!(harness.entities(), entities);
    assert_eq!(harness.find_text("0.25").unwrap().0, volume);
    assert_eq!(harness.find_text("Name"), Some((name, SLATE)));
    assert_eq!(harness.find_text("Loud").unwrap().1, GOLD);
}

#[test]
fn a_screen_that_closes_leaves_no_entity_behind() {
    let mut harness = MenuHarness::new();
    let title_count = harness.entities().len();
    harness.press(&[DPadDown, South, East]);
    assert_eq!(harness.entities().len(), title_count);
    assert_eq!(harness.find_text("Volume"), None);

    harness.app.world_mut().resource_mut::<ScreenStack>().close_all();
    harness.settle();
    assert_eq!(harness.entities(), BTreeSet::new());
}

#[test]
fn a_gamepad_types_on_keys_on_the_screen() {
    let mut harness = MenuHarness::new();
    harness.press(&[DPadDown, South, South, DPadDown, South, DPadLeft, South, East]);
    assert_eq!(
        (harness.form().name.as_str(), harness.screen_and_focus()),
        ("qp", (Some(Screen::Settings), "Name"))
    );
}

#[test]
fn keys_pressed_before_a_screen_has_opened_reach_it() {
    let mut harness = MenuHarness::new();
    for key in [KeyCode::ArrowDown, KeyCode::Enter, KeyCode::ArrowDown, KeyCode::ArrowRight] {
        harness.tap_key(key, Key::Dead(None));
    }
    harness.settle();
    assert_eq!(
        (harness.screen_and_focus(), harness.form().volume),
        ((Some(Screen::Settings), "Volume"), 0.25)
    );
}
