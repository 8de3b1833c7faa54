//! Turns keys and pointer input into moves of the focus and events for items.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy::window::{PrimaryWindow, WindowEvent, WindowFocused};

use super::field::{CaretMotion, FieldEdit, FieldEditor, Modifiers, Preedit, TextClipboard};
use super::keyboard::OnScreenKeyboard;
use super::page::ItemKind;
use super::pointer::{HitTarget, read_pointer};
use super::touch::read_touches;
use super::{Menu, UiEvent};
use crate::audio::Sound;
use crate::controls::{Controls, Device, MenuKey, is_new_press};
use crate::screens::ScreenSystems;

/// The limit on queued input. Without it, a key that repeats faster than frames are drawn would keep acting long
/// after its release.
const MAX_QUEUED: usize = 24;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<InputQueue>();
    app.add_systems(
        Update,
        (read_keys, read_pointer, read_touches, apply_inputs, enable_ime_in_fields)
            .chain()
            .in_set(ScreenSystems::ReadInput),
    );
}

pub(super) enum MenuInput {
    Key(MenuKey, Modifiers),
    Hover(usize),
    Hit(HitTarget),
    Edit(FieldEdit),
}

/// Input that waits for its turn. A page handles one event a frame, and a slow frame may bring several.
#[derive(Resource, Default)]
pub(super) struct InputQueue(VecDeque<MenuInput>);

impl InputQueue {
    pub(super) fn extend(&mut self, inputs: impl IntoIterator<Item = MenuInput>) {
        for input in inputs {
            let is_full = self.0.len() >= MAX_QUEUED;
            match (self.0.back_mut(), input) {
                (Some(MenuInput::Edit(FieldEdit::Type(text))), MenuInput::Edit(FieldEdit::Type(more))) => {
                    text.push_str(&more);
                }
                // A dragging finger reports many positions in a slow frame, of which only the last matters.
                (Some(MenuInput::Hit(last)), MenuInput::Hit(hit)) if hit.supersedes(last) => *last = hit,
                (_, input) if !is_full => self.0.push_back(input),
                _ => {}
            }
        }
    }
}

/// Queues letters, menu keys and an input method's text in the order in which they came. Otherwise a slow frame could
/// type into the wrong field.
fn read_keys(
    controls: Res<Controls>,
    mut events: MessageReader<WindowEvent>,
    mut modifiers: Local<Modifiers>,
    mut inputs: ResMut<InputQueue>,
    mut menu: ResMut<Menu>,
) {
    let mut menu_keys = controls.menu().iter().copied();
    for event in events.read() {
        match event {
            WindowEvent::KeyboardInput(keystroke) => {
                modifiers.update(keystroke);
                if is_new_press(keystroke) && MenuKey::is_given_by(keystroke.key_code) {
                    inputs.extend(menu_keys.next().map(|key| MenuInput::Key(key, *modifiers)));
                } else {
                    inputs.extend(modifiers.edit_for(keystroke).map(MenuInput::Edit));
                }
            }
            WindowEvent::Ime(Ime::Preedit { value, cursor, .. }) => {
                menu.editor.preedit = Preedit { text: value.clone(), caret: cursor.map(|(_, end)| end) };
            }
            WindowEvent::Ime(Ime::Commit { value, .. }) => {
                inputs.extend([MenuInput::Edit(FieldEdit::Type(value.clone()))]);
            }
            WindowEvent::Ime(Ime::Disabled { .. }) => menu.editor.preedit = Preedit::default(),
            WindowEvent::WindowFocused(WindowFocused { focused: false, .. }) => {
                *modifiers = Modifiers::default();
            }
            _ => {}
        }
    }
    inputs.extend(menu_keys.map(|key| MenuInput::Key(key, *modifiers)));
}

/// Applies queued input until one makes an event for the page, or goes back.
fn apply_inputs(
    controls: Res<Controls>,
    mut inputs: ResMut<InputQueue>,
    mut menu: ResMut<Menu>,
    mut clipboard: TextClipboard,
    mut sounds: MessageWriter<Sound>,
) {
    menu.event = None;
    menu.is_going_back = false;
    menu.is_key_held_long = controls.is_menu_key_held_long();
    if menu.page.items.is_empty() || menu.page.ignores_input {
        let keeps_keys = menu.keeps_type_ahead && !menu.page.ignores_input;
        inputs.0.retain(|input| keeps_keys && matches!(input, MenuInput::Key(..) | MenuInput::Edit(_)));
        return;
    }
    let old_focus = menu.focus;
    while menu.event.is_none()
        && !menu.is_going_back
        && let Some(input) = inputs.0.pop_front()
    {
        menu.apply_input(input);
    }
    if menu.focus != old_focus {
        menu.editor = FieldEditor::default();
    }
    if menu.event == Some(UiEvent::Edit(FieldEdit::Paste)) {
        menu.event = Some(UiEvent::Edit(FieldEdit::paste(&clipboard.get())));
    }
    let sound = match menu.event {
        _ if menu.is_going_back => Some("back"),
        Some(UiEvent::Press) => Some("confirm"),
        Some(UiEvent::Step(_)) => Some("move"),
        _ => (menu.focus != old_focus).then_some("move"),
    };
    sounds.write_batch(sound.map(Sound::new));
    if menu.is_going_back {
        menu.close_keyboard();
    } else if controls.device != Device::Keyboard {
        menu.open_keyboard_on_press();
    }
}

/// An input method, such as one for Chinese, would swallow a game's keys, so it is enabled only in a field. It stays
/// off for a password, which its list of candidates would reveal.
fn enable_ime_in_fields(menu: Res<Menu>, mut window: Single<&mut Window, With<PrimaryWindow>>) {
    let is_typing = menu.focused().is_some_and(|item| item.kind == ItemKind::Field);
    if window.ime_enabled != is_typing {
        window.ime_enabled = is_typing;
    }
}

impl Menu {
    fn apply_input(&mut self, input: MenuInput) {
        let focus = self.focus.unwrap_or(0);
        let exists = |item: usize| item < self.page.items.len();
        match input {
            MenuInput::Key(MenuKey::Up, _) => self.focus = Some(self.page.below(focus, -1)),
            MenuInput::Key(MenuKey::Down, _) => self.focus = Some(self.page.below(focus, 1)),
            MenuInput::Key(MenuKey::Left, modifiers) => self.go_sideways(focus, -1, modifiers),
            MenuInput::Key(MenuKey::Right, modifiers) => self.go_sideways(focus, 1, modifiers),
            MenuInput::Key(MenuKey::Confirm, _) => self.event = Some(UiEvent::Press),
            MenuInput::Key(MenuKey::Back, _) => self.is_going_back = true,
            MenuInput::Hover(item) if exists(item) => self.focus = Some(item),
            MenuInput::Hit(HitTarget { item, event }) if exists(item) => {
                self.focus = Some(item);
                self.event = Some(event);
            }
            MenuInput::Edit(edit) if self.is_on_field() => self.event = Some(UiEvent::Edit(edit)),
            MenuInput::Hover(_) | MenuInput::Hit(_) | MenuInput::Edit(_) => {}
        }
    }

    fn is_on_field(&self) -> bool {
        self.focused().is_some_and(|item| item.kind.is_field())
    }

    fn go_sideways(&mut self, focus: usize, places: isize, modifiers: Modifiers) {
        let Some(neighbour) = self.page.beside(focus, places) else {
            self.event = Some(if self.is_on_field() {
                UiEvent::Edit(modifiers.arrow(places))
            } else {
                UiEvent::Step(places)
            });
            return;
        };
        self.focus = Some(neighbour);
        self.event = matches!(self.page.items[neighbour].kind, ItemKind::Tab(_)).then_some(UiEvent::Press);
    }

    /// Opens the on-screen keyboard if a field was just pressed.
    fn open_keyboard_on_press(&mut self) {
        let is_pressed = |event: &mut UiEvent| {
            matches!(
                event,
                UiEvent::Press | UiEvent::Edit(FieldEdit::Type(_) | FieldEdit::Move(CaretMotion::To(_)))
            )
        };
        if self.is_on_field() && self.keyboard.is_none() && self.event.take_if(is_pressed).is_some() {
            self.keyboard = self.focus.replace(OnScreenKeyboard::FIRST_KEY).map(OnScreenKeyboard::new);
        }
    }
}
