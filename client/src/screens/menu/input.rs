//! What the player does, as moves of the focus and pokes at items.

use std::collections::VecDeque;

use bevy::input::keyboard::KeyboardInput;
use bevy::prelude::*;
use bevy::window::PrimaryWindow;

use super::field::{Caret, Edit, Typist};
use super::keyboard::Keyboard;
use super::page::Kind;
use super::pointer::{Target, read_pointer};
use super::{Menu, Poke};
use crate::audio::Sound;
use crate::controls::{Controls, Device, MenuKey};
use crate::screens::Step;

/// Keys that repeat faster than frames are drawn must not run on for long after they are let go.
const MAX_WAITING: usize = 24;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Inputs>();
    app.add_systems(Update, (read_keys, read_pointer, work, invite_ime).chain().in_set(Step::Listen));
}

pub(super) enum Input {
    Key(MenuKey),
    Hover(usize),
    Hit(Target),
    Edit(Edit),
}

/// A page takes one poke a frame, and a slow frame may bring several.
#[derive(Resource, Default)]
pub(super) struct Inputs(VecDeque<Input>);

impl Inputs {
    pub(super) fn push(&mut self, input: Input) {
        let is_full = self.0.len() >= MAX_WAITING;
        match (self.0.back_mut(), input) {
            (Some(Input::Edit(Edit::Type(text))), Input::Edit(Edit::Type(more))) => text.push_str(&more),
            (_, input) if !is_full => self.0.push_back(input),
            _ => {}
        }
    }
}

/// Letters and menu keys keep their order, or a slow frame would type into the wrong field.
fn read_keys(
    (controls, mut typist): (Res<Controls>, Typist),
    mut keys: MessageReader<KeyboardInput>,
    mut ime: MessageReader<Ime>,
    mut inputs: ResMut<Inputs>,
) {
    let mut menu_keys = controls.menu().iter().copied().map(Input::Key);
    for stroke in keys.read() {
        let is_for_menu =
            stroke.state.is_pressed() && !stroke.repeat && MenuKey::is_given_by(stroke.key_code);
        let input = if is_for_menu { menu_keys.next() } else { typist.read(stroke).map(Input::Edit) };
        input.into_iter().for_each(|input| inputs.push(input));
    }
    for event in ime.read() {
        if let Ime::Commit { value, .. } = event {
            inputs.push(Input::Edit(Edit::Type(value.clone())));
        }
    }
    menu_keys.for_each(|key| inputs.push(key));
}

fn work(
    controls: Res<Controls>,
    (mut inputs, mut menu): (ResMut<Inputs>, ResMut<Menu>),
    mut sounds: MessageWriter<Sound>,
) {
    (menu.poke, menu.is_backing_out) = (None, false);
    if menu.page.items.is_empty() || menu.page.is_deaf {
        let keeps_keys = menu.follows_another && !menu.page.is_deaf;
        return inputs.0.retain(|input| keeps_keys && matches!(input, Input::Key(_) | Input::Edit(_)));
    }
    let old_focus = menu.focus;
    while menu.poke.is_none()
        && !menu.is_backing_out
        && let Some(input) = inputs.0.pop_front()
    {
        menu.obey(input);
    }
    if menu.focus != old_focus {
        menu.caret = Caret::default();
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

/// Input methods, as for Chinese, would swallow a game's keys, so they are on only in a field.
fn invite_ime(menu: Res<Menu>, mut window: Single<&mut Window, With<PrimaryWindow>>) {
    let is_typing = menu.is_on_field();
    if window.ime_enabled != is_typing {
        window.ime_enabled = is_typing;
    }
}

impl Menu {
    fn obey(&mut self, input: Input) {
        let focus = self.focus.unwrap_or(0);
        let exists = |item: usize| item < self.page.items.len();
        match input {
            Input::Key(MenuKey::Up) => self.focus = Some(self.page.below(focus, -1)),
            Input::Key(MenuKey::Down) => self.focus = Some(self.page.below(focus, 1)),
            Input::Key(MenuKey::Left) => self.go_sideways(focus, -1),
            Input::Key(MenuKey::Right) => self.go_sideways(focus, 1),
            Input::Key(MenuKey::Confirm) => self.poke = Some(Poke::Press),
            Input::Key(MenuKey::Back) => self.is_backing_out = true,
            Input::Hover(item) if exists(item) => self.focus = Some(item),
            Input::Hit(Target { item, poke }) if exists(item) => {
                (self.focus, self.poke) = (Some(item), Some(poke));
            }
            Input::Edit(edit) if self.is_on_field() => self.poke = Some(Poke::Edit(edit)),
            Input::Hover(_) | Input::Hit(_) | Input::Edit(_) => {}
        }
    }

    fn is_on_field(&self) -> bool {
        self.focused().is_some_and(|item| item.kind == Kind::Field)
    }

    fn go_sideways(&mut self, focus: usize, places: isize) {
        let Some(neighbour) = self.page.beside(focus, places) else {
            self.poke =
                Some(if self.is_on_field() { Poke::Edit(Edit::Move(places)) } else { Poke::Step(places) });
            return;
        };
        self.focus = Some(neighbour);
        self.poke = matches!(self.page.items[neighbour].kind, Kind::Tab(_)).then_some(Poke::Press);
    }

    /// With no keys to type on, pressing a field brings some up.
    fn offer_keyboard(&mut self) {
        let is_pressed = |poke: &mut Poke| matches!(poke, Poke::Press | Poke::Edit(Edit::Type(_)));
        if self.is_on_field() && self.keyboard.is_none() && self.poke.take_if(is_pressed).is_some() {
            self.keyboard = self.focus.replace(Keyboard::FIRST_KEY).map(Keyboard::new);
        }
    }
}
