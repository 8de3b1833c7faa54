//! Works a menu with the events that Bevy's backends send, and no window on any screen.

use bevy::input::gamepad::GamepadButton::{DPadDown, DPadLeft, DPadRight, DPadUp, East, South};
use bevy::input::gamepad::{
    GamepadConnection, GamepadConnectionEvent, RawGamepadButtonChangedEvent, RawGamepadEvent,
};
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::touch::TouchPhase;
use bevy::input::{ButtonState, InputPlugin};
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy::window::{WindowEvent, WindowFocused};

use super::field::FieldText;
use super::pointer::Target;
use super::*;
use crate::assets::Loading;
use crate::audio::Sound;
use crate::controls::{Action, Controls};
use crate::screens::trail::{self, Screen, Trail, on};
use crate::settings::Settings;

#[derive(Resource, Default)]
struct Form {
    name: String,
    password: String,
    volume: f32,
    is_loud: bool,
    finished_names: u32,
}

fn front(mut menu: ResMut<Menu>, mut trail: ResMut<Trail>) {
    menu.begin(Frame::Title, "");
    menu.button("Nothing");
    if menu.button("Form") {
        trail.open(Screen::Settings);
    }
}

fn form(mut form: ResMut<Form>, mut menu: ResMut<Menu>, mut trail: ResMut<Trail>) {
    menu.begin(Frame::Card, "Form");
    form.finished_names += u32::from(menu.field("Name", &mut form.name, 4));
    menu.slider("Volume", &mut form.volume, (0.0..=1.0, 0.25), |it| it.to_string());
    menu.toggle("Loud", &mut form.is_loud);
    menu.secret("Password", &mut form.password, 9);
    if menu.way_back("Back") {
        trail.back();
    }
}

struct Rig {
    app: App,
    pad: Entity,
}

impl Rig {
    fn new() -> Self {
        let mut app = App::new();
        app.add_plugins((TimePlugin, InputPlugin, WindowPlugin::default(), crate::controls::plugin));
        app.insert_resource(TimeUpdateStrategy::ManualDuration(std::time::Duration::from_millis(10)));
        app.add_plugins((trail::plugin, plugin)).add_message::<Sound>();
        app.init_resource::<Settings>().init_resource::<Form>();
        app.insert_resource(Loading { is_done: true, ..default() });
        let screens = (front.run_if(on(Screen::Title)), form.run_if(on(Screen::Settings)));
        app.add_systems(Update, screens.in_set(Step::Declare));
        app.world_mut().resource_mut::<Trail>().open(Screen::Title);

        let pad = app.world_mut().spawn_empty().id();
        let connection =
            GamepadConnection::Connected { name: "pad".into(), vendor_id: None, product_id: None };
        app.world_mut().write_message(GamepadConnectionEvent::new(pad, connection));
        let mut rig = Self { app, pad };
        rig.settle();
        rig
    }

    fn settle(&mut self) {
        (0..4).for_each(|_| self.app.update());
    }

    fn press(&mut self, buttons: &[GamepadButton]) {
        for (&button, value) in buttons.iter().flat_map(|button| [(button, 1.0), (button, 0.0)]) {
            let change = RawGamepadButtonChangedEvent::new(self.pad, button, value);
            self.app.world_mut().write_message(RawGamepadEvent::Button(change));
            self.settle();
        }
    }

    /// Sends a stroke, and lets no frame pass.
    fn strike(&mut self, key_code: KeyCode, logical_key: Key) {
        self.send(key_code, logical_key.clone(), ButtonState::Pressed);
        self.send(key_code, logical_key, ButtonState::Released);
    }

    fn send(&mut self, key_code: KeyCode, logical_key: Key, state: ButtonState) {
        let text = if let Key::Character(text) = &logical_key { Some(text.clone()) } else { None };
        let (repeat, window) = (false, Entity::PLACEHOLDER);
        let stroke = KeyboardInput { key_code, logical_key, state, text, repeat, window };
        self.app.world_mut().write_message(WindowEvent::from(stroke.clone()));
        self.app.world_mut().write_message(stroke);
    }

    /// Strikes a key while a modifier is down, and lets no frame pass.
    fn chord(&mut self, modifier: Key, key_code: KeyCode, logical_key: Key) {
        let position = if modifier == Key::Shift { KeyCode::ShiftLeft } else { KeyCode::ControlLeft };
        self.send(position, modifier.clone(), ButtonState::Pressed);
        self.strike(key_code, logical_key);
        self.send(position, modifier, ButtonState::Released);
    }

    fn shortcut(&mut self, key_code: KeyCode, letter: &str) {
        self.chord(Key::Control, key_code, Key::Character(letter.into()));
    }

    /// Opens the form, with these in its fields and the focus on the name.
    fn on_form(name: &str, password: &str) -> Self {
        let mut rig = Self::new();
        rig.app.insert_resource(Form { name: name.into(), password: password.into(), ..default() });
        rig.press(&[DPadDown, South]);
        rig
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
        let span = |entity| &world.get::<TextSpan>(entity).unwrap().0;
        fields
            .iter()
            .map(|(_, text, spans)| format!("{}|{}|{}", text.0, span(spans[0]), span(spans[1])))
            .collect()
    }

    /// Touches a part of an item, that share of the way across it, for less than a frame. Nothing lays
    /// the nodes out here, so the targets are stacked in a column.
    fn tap(&mut self, label: &str, poke: Poke, across: f32) {
        let item = self.menu().page.items.iter().position(|item| item.label == label).unwrap();
        let (world, wanted, mut position) = (self.app.world_mut(), Target { item, poke }, Vec2::NAN);
        let mut targets = world.query::<(&Target, &mut ComputedNode, &mut UiGlobalTransform)>();
        for (index, (target, mut node, mut place)) in targets.iter_mut(world).enumerate() {
            let y = 5.0 + 10.0 * index as f32;
            (node.size, *place) = (Vec2::new(100.0, 10.0), UiGlobalTransform::from_xy(50.0, y));
            if *target == wanted {
                position = Vec2::new(100.0 * across, y);
            }
        }
        for phase in [TouchPhase::Started, TouchPhase::Ended] {
            world.write_message(TouchInput {
                phase,
                position,
                window: Entity::PLACEHOLDER,
                force: None,
                id: 0,
            });
        }
        self.settle();
    }

    fn menu(&self) -> &Menu {
        self.app.world().resource()
    }

    fn form(&self) -> &Form {
        self.app.world().resource()
    }

    fn place(&self) -> (Option<Screen>, &str) {
        (self.app.world().resource::<Trail>().seen(), &self.menu().focused().unwrap().label)
    }
}

#[test]
fn a_gamepad_opens_a_screen_changes_it_and_comes_back_to_where_it_was() {
    let mut rig = Rig::new();
    rig.press(&[DPadUp, South]);
    assert_eq!(rig.place(), (Some(Screen::Settings), "Name"));
    rig.press(&[DPadDown, DPadLeft, DPadRight, DPadRight, DPadDown, South]);
    assert_eq!((rig.form().volume, rig.form().is_loud), (0.5, true));
    rig.press(&[East]);
    assert_eq!(rig.place(), (Some(Screen::Title), "Form"));
}

#[test]
fn a_gamepad_types_on_keys_on_the_screen() {
    let mut rig = Rig::new();
    rig.press(&[DPadDown, South, South, DPadDown, South, DPadLeft, South, East]);
    assert_eq!((rig.form().name.as_str(), rig.place()), ("qp", (Some(Screen::Settings), "Name")));
}

#[test]
fn taps_shorter_than_a_frame_work_every_kind_of_item() {
    let mut rig = Rig::new();
    rig.tap("Form", Poke::Press, 0.5);
    rig.tap("Loud", Poke::Press, 0.5);
    rig.tap("Volume", Poke::Slide(0.0), 0.8);
    rig.tap("Volume", Poke::Step(-1), 0.5);
    rig.tap("Name", Poke::Edit(Edit::Type(String::new())), 0.5);
    for key in ["ABC", "Z", "X", "Erase", "7", "Done"] {
        rig.tap(key, Poke::Press, 0.5);
    }
    let form = rig.form();
    assert_eq!((form.is_loud, form.volume, form.name.as_str(), form.finished_names), (true, 0.5, "Z7", 1));
    rig.tap("Back", Poke::Press, 0.5);
    assert_eq!(rig.place().0, Some(Screen::Title));
}

#[test]
fn all_that_is_typed_in_one_slow_frame_counts_and_moves_nobody() {
    let mut rig = Rig::new();
    rig.press(&[DPadDown, South]);
    rig.press(&[DPadDown]);
    rig.strike(KeyCode::ArrowUp, Key::ArrowUp);
    for letter in ["w", "李", "w", "w", "w", "w"] {
        rig.strike(KeyCode::KeyW, Key::Character(letter.into()));
    }
    rig.strike(KeyCode::Backspace, Key::Backspace);
    rig.strike(KeyCode::Enter, Key::Enter);
    rig.app.update();
    assert!(!rig.app.world().resource::<Controls>().was_pressed(Action::Forward));
    rig.settle();
    assert_eq!((rig.form().name.as_str(), rig.form().finished_names), ("w李w", 1));
}

#[test]
fn keys_struck_before_a_screen_has_opened_reach_it() {
    let mut rig = Rig::new();
    for key in [KeyCode::ArrowDown, KeyCode::Enter, KeyCode::ArrowDown, KeyCode::ArrowRight] {
        rig.strike(key, Key::Dead(None));
    }
    rig.settle();
    assert_eq!((rig.place(), rig.form().volume), ((Some(Screen::Settings), "Volume"), 0.25));
}

#[test]
fn arrows_move_the_caret_and_a_shortcut_types_no_letter() {
    let mut rig = Rig::new();
    rig.press(&[DPadDown, South]);
    rig.strike(KeyCode::KeyC, Key::Character("c".into()));
    rig.strike(KeyCode::ArrowLeft, Key::ArrowLeft);
    rig.send(KeyCode::ControlLeft, Key::Control, ButtonState::Pressed);
    rig.strike(KeyCode::KeyV, Key::Character("v".into()));
    rig.send(KeyCode::ControlLeft, Key::Control, ButtonState::Released);
    rig.strike(KeyCode::KeyB, Key::Character("b".into()));
    rig.settle();
    assert_eq!(rig.form().name, "bc");

    rig.strike(KeyCode::ArrowDown, Key::ArrowDown);
    rig.settle();
    rig.strike(KeyCode::ArrowUp, Key::ArrowUp);
    rig.strike(KeyCode::KeyD, Key::Character("d".into()));
    rig.settle();
    assert_eq!(rig.form().name, "bcd", "a field is entered at its end");
}

#[test]
fn select_all_is_on_the_key_marked_a_or_where_qwerty_has_it() {
    for (key, letter, is_selected) in
        [(KeyCode::KeyQ, "a", true), (KeyCode::KeyA, "q", false), (KeyCode::KeyA, "ф", true)]
    {
        let mut rig = Rig::on_form("Ada", "");
        rig.shortcut(key, letter);
        rig.settle();
        assert_eq!(rig.drawn()[0], if is_selected { "|Ada|" } else { "Ada||" }, "{letter}");
    }
}

#[test]
fn a_selection_is_cut_and_pasted_within_one_slow_frame() {
    let mut rig = Rig::on_form("abc", "");
    rig.chord(Key::Shift, KeyCode::ArrowLeft, Key::ArrowLeft);
    rig.shortcut(KeyCode::KeyX, "x");
    rig.strike(KeyCode::Home, Key::Home);
    rig.shortcut(KeyCode::KeyV, "v");
    rig.chord(Key::Shift, KeyCode::End, Key::End);
    rig.settle();
    rig.settle();
    assert_eq!(rig.drawn()[0], "c|ab|");
}

#[test]
fn a_password_is_never_copied_out_but_can_be_pasted_over() {
    let mut rig = Rig::on_form("Ada", "secret");
    rig.shortcut(KeyCode::KeyA, "a");
    rig.shortcut(KeyCode::KeyC, "c");
    rig.settle();
    rig.press(&[DPadUp, DPadUp]);
    for (key, letter) in [(KeyCode::KeyA, "a"), (KeyCode::KeyC, "c"), (KeyCode::KeyX, "x")] {
        rig.shortcut(key, letter);
    }
    rig.settle();
    assert_eq!(rig.drawn()[1], "|••••••|");
    rig.shortcut(KeyCode::KeyV, "v");
    rig.compose("li");
    rig.settle();
    assert_eq!((rig.form().password.clone(), rig.drawn().remove(1)), ("Ada".into(), "•••|••|".into()));
}

#[test]
fn what_an_input_method_composes_is_shown_at_the_caret_and_committed_in_its_turn() {
    let mut rig = Rig::on_form("<>", "");
    rig.strike(KeyCode::ArrowLeft, Key::ArrowLeft);
    rig.compose("li");
    rig.settle();
    assert_eq!((rig.drawn().remove(0), rig.form().name.clone()), ("<|li|>".into(), "<>".into()));
    rig.compose("");
    let commit = Ime::Commit { window: Entity::PLACEHOLDER, value: "李".into() };
    rig.app.world_mut().write_message(WindowEvent::from(commit));
    rig.strike(KeyCode::ArrowDown, Key::ArrowDown);
    rig.settle();
    assert_eq!(rig.drawn()[0], "<李>||");
}

#[test]
fn keys_that_an_input_method_has_taken_do_not_work_the_menu() {
    let mut rig = Rig::on_form("Ada", "");
    for key in [KeyCode::Enter, KeyCode::ArrowDown, KeyCode::Escape] {
        rig.strike(key, Key::Process);
    }
    rig.strike(KeyCode::KeyM, Key::Character("m".into()));
    rig.settle();
    assert_eq!((rig.form().name.clone(), rig.form().finished_names), ("Adam".into(), 0));
}

#[test]
fn a_modifier_that_was_down_when_the_focus_went_is_forgotten() {
    let mut rig = Rig::on_form("", "");
    rig.send(KeyCode::SuperLeft, Key::Super, ButtonState::Pressed);
    for focused in [false, true] {
        rig.app
            .world_mut()
            .write_message(WindowEvent::from(WindowFocused { window: Entity::PLACEHOLDER, focused }));
    }
    rig.strike(KeyCode::KeyB, Key::Character("b".into()));
    rig.settle();
    assert_eq!(rig.form().name, "b");
}
