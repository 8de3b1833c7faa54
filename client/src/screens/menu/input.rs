//! What the player does, as moves of the focus and pokes at items.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy::window::{PrimaryWindow, WindowEvent, WindowFocused};

use super::field::{Edit, Editor, Modifiers, Preedit, Span, TextClipboard};
use super::keyboard::Keyboard;
use super::page::Kind;
use super::pointer::{Target, read_pointer};
use super::{Menu, Poke};
use crate::audio::Sound;
use crate::controls::{Controls, Device, MenuKey, is_new_press};
use crate::screens::Step;

/// Keys that repeat faster than frames are drawn must not run on for long after they are let go.
const MAX_WAITING: usize = 24;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Inputs>();
    app.add_systems(Update, (read_keys, read_pointer, work, invite_ime).chain().in_set(Step::Listen));
}

pub(super) enum Input {
    Key(MenuKey, Modifiers),
    Hover(usize),
    Hit(Target),
    Edit(Edit),
}

/// A page takes one poke a frame, and a slow frame may bring several.
#[derive(Resource, Default)]
pub(super) struct Inputs(VecDeque<Input>);

impl Inputs {
    pub(super) fn extend(&mut self, inputs: impl IntoIterator<Item = Input>) {
        for input in inputs {
            let is_full = self.0.len() >= MAX_WAITING;
            match (self.0.back_mut(), input) {
                (Some(Input::Edit(Edit::Type(text))), Input::Edit(Edit::Type(more))) => text.push_str(&more),
                (_, input) if !is_full => self.0.push_back(input),
                _ => {}
            }
        }
    }
}

/// Letters, menu keys and an input method's text keep their order, or a slow frame would type into the wrong
/// field.
fn read_keys(
    controls: Res<Controls>,
    mut events: MessageReader<WindowEvent>,
    mut modifiers: Local<Modifiers>,
    mut inputs: ResMut<Inputs>,
    mut menu: ResMut<Menu>,
) {
    let mut menu_keys = controls.menu().iter().copied();
    for event in events.read() {
        match event {
            WindowEvent::KeyboardInput(stroke) => {
                modifiers.follow(stroke);
                if is_new_press(stroke) && MenuKey::is_given_by(stroke.key_code) {
                    inputs.extend(menu_keys.next().map(|key| Input::Key(key, *modifiers)));
                } else {
                    inputs.extend(modifiers.edit_for(stroke).map(Input::Edit));
                }
            }
            WindowEvent::Ime(Ime::Preedit { value, cursor, .. }) => {
                menu.editor.preedit = Preedit { text: value.clone(), caret: cursor.map(|(_, end)| end) };
            }
            WindowEvent::Ime(Ime::Commit { value, .. }) => {
                inputs.extend([Input::Edit(Edit::Type(value.clone()))]);
            }
            WindowEvent::Ime(Ime::Disabled { .. }) => menu.editor.preedit = Preedit::default(),
            WindowEvent::WindowFocused(WindowFocused { focused: false, .. }) => {
                *modifiers = Modifiers::default();
            }
            _ => {}
        }
    }
    inputs.extend(menu_keys.map(|key| Input::Key(key, *modifiers)));
}

fn work(
    controls: Res<Controls>,
    mut inputs: ResMut<Inputs>,
    mut menu: ResMut<Menu>,
    mut clipboard: TextClipboard,
    mut sounds: MessageWriter<Sound>,
) {
    (menu.poke, menu.is_backing_out) = (None, false);
    if menu.page.items.is_empty() || menu.page.is_deaf {
        let keeps_keys = menu.follows_another && !menu.page.is_deaf;
        return inputs.0.retain(|input| keeps_keys && matches!(input, Input::Key(..) | Input::Edit(_)));
    }
    let old_focus = menu.focus;
    while menu.poke.is_none()
        && !menu.is_backing_out
        && let Some(input) = inputs.0.pop_front()
    {
        menu.obey(input);
    }
    if menu.focus != old_focus {
        menu.editor = Editor::default();
    }
    if menu.poke == Some(Poke::Edit(Edit::Paste)) {
        menu.poke = Some(Poke::Edit(Edit::paste(&clipboard.get())));
    }
    let sound = match menu.poke {
        _ if menu.is_backing_out => Some("back"),
        Some(Poke::Press) => Some("confirm"),
        Some(Poke::Step(_)) => Some("move"),
        _ => (menu.focus != old_focus).then_some("move"),
    };
    sounds.write_batch(sound.map(Sound::new));
    if menu.is_backing_out {
        menu.put_keyboard_away();
    } else if controls.device != Device::Keyboard {
        menu.offer_keyboard();
    }
}

/// Input methods, as for Chinese, would swallow a game's keys, so they are on only in a field. They are off
/// for a password, as their lists of candidates would show it.
fn invite_ime(menu: Res<Menu>, mut window: Single<&mut Window, With<PrimaryWindow>>) {
    let is_typing = menu.focused().is_some_and(|item| item.kind == Kind::Field);
    if window.ime_enabled != is_typing {
        window.ime_enabled = is_typing;
    }
}

impl Menu {
    fn obey(&mut self, input: Input) {
        let focus = self.focus.unwrap_or(0);
        let exists = |item: usize| item < self.page.items.len();
        match input {
            Input::Key(MenuKey::Up, _) => self.focus = Some(self.page.below(focus, -1)),
            Input::Key(MenuKey::Down, _) => self.focus = Some(self.page.below(focus, 1)),
            Input::Key(MenuKey::Left, modifiers) => self.go_sideways(focus, -1, modifiers),
            Input::Key(MenuKey::Right, modifiers) => self.go_sideways(focus, 1, modifiers),
            Input::Key(MenuKey::Confirm, _) => self.poke = Some(Poke::Press),
            Input::Key(MenuKey::Back, _) => self.is_backing_out = true,
            Input::Hover(item) if exists(item) => self.focus = Some(item),
            Input::Hit(Target { item, poke }) if exists(item) => {
                (self.focus, self.poke) = (Some(item), Some(poke));
            }
            Input::Edit(edit) if self.is_on_field() => self.poke = Some(Poke::Edit(edit)),
            Input::Hover(_) | Input::Hit(_) | Input::Edit(_) => {}
        }
    }

    fn is_on_field(&self) -> bool {
        self.focused().is_some_and(|item| item.kind.is_field())
    }

    fn go_sideways(&mut self, focus: usize, places: isize, modifiers: Modifiers) {
        let Some(neighbour) = self.page.beside(focus, places) else {
            self.poke = Some(if self.is_on_field() {
                Poke::Edit(modifiers.arrow(places))
            } else {
                Poke::Step(places)
            });
            return;
        };
        self.focus = Some(neighbour);
        self.poke = matches!(self.page.items[neighbour].kind, Kind::Tab(_)).then_some(Poke::Press);
    }

    /// With no keys to type on, pressing a field brings some up.
    fn offer_keyboard(&mut self) {
        let is_pressed = |poke: &mut Poke| {
            matches!(poke, Poke::Press | Poke::Edit(Edit::Type(_) | Edit::Move(Span::To(_))))
        };
        if self.is_on_field() && self.keyboard.is_none() && self.poke.take_if(is_pressed).is_some() {
            self.keyboard = self.focus.replace(Keyboard::FIRST_KEY).map(Keyboard::new);
        }
    }
}
