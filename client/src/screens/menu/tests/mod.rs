//! Drives a menu with the events that Bevy's backends send, without opening a window.

mod navigation;
mod touch;
mod typing;

use std::collections::BTreeSet;

use bevy::input::gamepad::GamepadButton::{DPadDown, South};
use bevy::input::gamepad::{
    GamepadConnection, GamepadConnectionEvent, RawGamepadButtonChangedEvent, RawGamepadEvent,
};
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::touch::TouchPhase;
use bevy::input::{ButtonState, InputPlugin};
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy::window::WindowEvent;

use super::field::FieldText;
use super::pointer::HitTarget;
use super::scroll::ScrollArea;
use super::*;
use crate::assets::Loading;
use crate::audio::Sound;
use crate::screens::stack::{self, Screen, ScreenStack, is_showing};
use crate::settings::Settings;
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
