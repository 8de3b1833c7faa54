//! Drives a menu with the events that Bevy's backends send, without opening a window.

use std::collections::BTreeSet;

use bevy::input::gamepad::GamepadButton::{DPadDown, DPadLeft, DPadRight, DPadUp, East, South};
use bevy::input::gamepad::{
    GamepadConnection, GamepadConnectionEvent, RawGamepadButtonChangedEvent, RawGamepadEvent,
};
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::MouseButtonInput;
use bevy::input::touch::TouchPhase;
use bevy::input::{ButtonState, InputPlugin};
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy::window::{CursorMoved, WindowEvent, WindowFocused};

use super::field::FieldText;
use super::pointer::HitTarget;
use super::scroll::ScrollArea;
use super::*;
use crate::assets::Loading;
use crate::audio::Sound;
use crate::controls::{Action, Controls};
use crate::screens::stack::{self, Screen, ScreenStack, is_showing};
use crate::settings::Settings;
use crate::theme::{GOLD, SLATE};
use crate::ui::UiViewport;

#[derive(Resource, Default)]
struct TestForm {
    name: String,
    password: String,
    volume: f32,
    is_loud: bool,
    finished_names: u32,
}

fn front(mut menu: ResMut<Menu>, mut screens: ResMut<ScreenStack>) {
    menu.begin(PageLayout::Title, "");
    menu.button("Nothing");
    if menu.button("Form") {
        screens.open(Screen::Settings);
    }
}

fn form(mut form: ResMut<TestForm>, mut menu: ResMut<Menu>, mut screens: ResMut<ScreenStack>) {
    menu.begin(PageLayout::Card, "Form");
    form.finished_names += u32::from(menu.field("Name", &mut form.name, 4));
    menu.slider("Volume", &mut form.volume, 0.0..=1.0, 0.25, |it| it.to_string());
    menu.toggle("Loud", &mut form.is_loud);
    menu.secret("Password", &mut form.password, 9);
    if menu.back_button("Back") {
        screens.back();
    }
}

struct MenuHarness {
    app: App,
    pad: Entity,
}

impl MenuHarness {
    fn new() -> Self {
        let mut app = App::new();
        app.add_plugins((TimePlugin, InputPlugin, WindowPlugin::default(), crate::controls::plugin));
        app.insert_resource(TimeUpdateStrategy::ManualDuration(std::time::Duration::from_millis(10)));
        app.add_plugins((stack::plugin, plugin)).add_message::<Sound>();
        app.init_resource::<UiViewport>().init_resource::<Settings>().init_resource::<TestForm>();
        app.insert_resource(Loading { is_done: true, ..default() });
        let screens = (front.run_if(is_showing(Screen::Title)), form.run_if(is_showing(Screen::Settings)));
        app.add_systems(Update, screens.in_set(ScreenSystems::BuildMenu));
        app.world_mut().resource_mut::<ScreenStack>().open(Screen::Title);

        let pad = app.world_mut().spawn_empty().id();
        let connection =
            GamepadConnection::Connected { name: "pad".into(), vendor_id: None, product_id: None };
        app.world_mut().write_message(GamepadConnectionEvent::new(pad, connection));
        let mut harness = Self { app, pad };
        harness.settle();
        harness
    }

    fn settle(&mut self) {
        for _ in 0..4 {
            self.app.update();
        }
    }

    fn press(&mut self, buttons: &[GamepadButton]) {
        for (&button, value) in buttons.iter().flat_map(|button| [(button, 1.0), (button, 0.0)]) {
            let change = RawGamepadButtonChangedEvent::new(self.pad, button, value);
            self.app.world_mut().write_message(RawGamepadEvent::Button(change));
            self.settle();
        }
    }

    /// Presses and releases a key, and lets no frame pass.
    fn tap_key(&mut self, key_code: KeyCode, logical_key: Key) {
        self.send(key_code, logical_key.clone(), ButtonState::Pressed);
        self.send(key_code, logical_key, ButtonState::Released);
    }

    fn send(&mut self, key_code: KeyCode, logical_key: Key, state: ButtonState) {
        let text = if let Key::Character(text) = &logical_key { Some(text.clone()) } else { None };
        let keystroke =
            KeyboardInput { key_code, logical_key, state, text, repeat: false, window: Entity::PLACEHOLDER };
        self.app.world_mut().write_message(WindowEvent::from(keystroke.clone()));
        self.app.world_mut().write_message(keystroke);
    }

    /// Taps a key while a modifier is down, and lets no frame pass.
    fn chord(&mut self, modifier: Key, key_code: KeyCode, logical_key: Key) {
        let position = if modifier == Key::Shift { KeyCode::ShiftLeft } else { KeyCode::ControlLeft };
        self.send(position, modifier.clone(), ButtonState::Pressed);
        self.tap_key(key_code, logical_key);
        self.send(position, modifier, ButtonState::Released);
    }

    fn shortcut(&mut self, key_code: KeyCode, letter: &str) {
        self.chord(Key::Control, key_code, Key::Character(letter.into()));
    }

    /// Opens the form, with these in its fields and the focus on the name.
    fn on_form(name: &str, password: &str) -> Self {
        let mut harness = Self::new();
        harness.app.insert_resource(TestForm { name: name.into(), password: password.into(), ..default() });
        harness.press(&[DPadDown, South]);
        harness
    }

    fn compose(&mut self, text: &str) {
        let preedit = Ime::Preedit { window: Entity::PLACEHOLDER, value: text.into(), cursor: None };
        self.app.world_mut().write_message(WindowEvent::from(preedit));
    }

    /// What each field draws, with a bar on either side of its selection or of what is being composed.
    fn drawn(&mut self) -> Vec<String> {
        let world = self.app.world_mut();
        let mut fields = world.query::<(&FieldText, &Text, &Children)>();
        let mut fields: Vec<_> = fields.iter(world).collect();
        fields.sort_by_key(|(field, ..)| field.item);
        let motion = |entity| &world.get::<TextSpan>(entity).unwrap().0;
        fields
            .iter()
            .map(|(_, text, spans)| format!("{}|{}|{}", text.0, motion(spans[0]), motion(spans[1])))
            .collect()
    }

    /// The position of a part of an item, that fraction of the way across it. Nothing lays the nodes out here, so
    /// the targets are stacked in a column.
    fn locate(&mut self, label: &str, event: UiEvent, across: f32) -> Vec2 {
        let item = self.menu().page.items.iter().position(|item| item.label == label).unwrap();
        let world = self.app.world_mut();
        let wanted = HitTarget { item, event };
        let mut position = Vec2::NAN;
        let mut targets = world.query::<(&HitTarget, &mut ComputedNode, &mut UiGlobalTransform)>();
        for (index, (target, mut node, mut place)) in targets.iter_mut(world).enumerate() {
            let y = 5.0 + 10.0 * index as f32;
            node.size = Vec2::new(100.0, 10.0);
            *place = UiGlobalTransform::from_xy(50.0, y);
            if *target == wanted {
                position = Vec2::new(100.0 * across, y);
            }
        }
        position
    }

    /// Sends one finger's events, and lets no frame pass.
    fn touch(&mut self, id: u64, events: &[(TouchPhase, Vec2)]) {
        for &(phase, position) in events {
            let touch = TouchInput { phase, position, window: Entity::PLACEHOLDER, force: None, id };
            self.app.world_mut().write_message(WindowEvent::from(touch));
            self.app.world_mut().write_message(touch);
        }
    }

    /// Touches a part of an item for less than a frame.
    fn tap(&mut self, label: &str, event: UiEvent, across: f32) {
        let position = self.locate(label, event, across);
        self.touch(0, &[(TouchPhase::Started, position), (TouchPhase::Ended, position)]);
        self.settle();
    }

    /// Shows only the top `height` pixels of a page that is 100 pixels longer.
    fn overflow(&mut self, height: f32) {
        let world = self.app.world_mut();
        let mut areas =
            world.query_filtered::<(&mut ComputedNode, &mut UiGlobalTransform), With<ScrollArea>>();
        let (mut node, mut place) = areas.single_mut(world).unwrap();
        node.size = vec2(100.0, height);
        node.content_size = vec2(100.0, height + 100.0);
        *place = UiGlobalTransform::from_xy(50.0, height / 2.0);
    }

    /// Every interface node and text span.
    fn entities(&mut self) -> BTreeSet<Entity> {
        let world = self.app.world_mut();
        world.query_filtered::<Entity, Or<(With<Node>, With<TextSpan>)>>().iter(world).collect()
    }

    /// The entity that shows `text`, and the background colour of its parent.
    fn find_text(&mut self, text: &str) -> Option<(Entity, Color)> {
        let world = self.app.world_mut();
        let mut texts = world.query::<(Entity, &Text, &ChildOf)>();
        let (entity, _, child_of) = texts.iter(world).find(|(_, shown, _)| shown.0 == text)?;
        Some((entity, world.get::<BackgroundColor>(child_of.parent())?.0))
    }

    fn menu(&self) -> &Menu {
        self.app.world().resource()
    }

    fn form(&self) -> &TestForm {
        self.app.world().resource()
    }

    fn screen_and_focus(&self) -> (Option<Screen>, &str) {
        (self.app.world().resource::<ScreenStack>().visible(), &self.menu().focused().unwrap().label)
    }
}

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
