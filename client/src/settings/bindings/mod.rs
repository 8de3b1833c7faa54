//! Key bindings: which keys and buttons trigger each action.

mod action;
mod source;

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) use self::action::Action;
pub(crate) use self::source::{Device, InputSource, StickDirection};
use super::Scheme;

/// The player's changes to the default bindings. Only changes are stored, so the two schemes can differ in
/// the rest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Bindings(BTreeMap<Action, Vec<InputSource>>);

impl Bindings {
    /// Applies the changes that lead from `before` to `after`. If that would put two actions of one game on
    /// the same key, both take their bindings from `after`.
    pub(super) fn merge(&mut self, before: &Self, after: &Self, scheme: Scheme) {
        let differ = |a: &Self, b: &Self, action: Action| a.0.get(&action) != b.0.get(&action);
        let mut pending: Vec<Action> =
            Action::ALL.into_iter().filter(|&it| differ(before, after, it)).collect();
        while let Some(action) = pending.pop() {
            match after.0.get(&action) {
                Some(sources) => self.0.insert(action, sources.clone()),
                None => self.0.remove(&action),
            };
            let clashes = |other| {
                self.sources(other, scheme).iter().any(|it| self.sources(action, scheme).contains(it))
            };
            let others = Action::ALL
                .into_iter()
                .filter(|&it| it.shares_a_game_with(action) && differ(self, after, it));
            pending.extend(others.filter(|&other| clashes(other)));
        }
    }

    pub(crate) fn first_source(&self, action: Action, device: Device, scheme: Scheme) -> Option<InputSource> {
        self.sources(action, scheme).iter().copied().find(|source| source.device() == device)
    }

    pub(crate) fn sources(&self, action: Action, scheme: Scheme) -> &[InputSource] {
        self.0.get(&action).map_or(default_sources(action, scheme), Vec::as_slice)
    }

    /// Makes `source` the action's only binding on that device. If another action of the same game used
    /// `source`, it gets this action's old key instead, so that no key is doubled and no action left unbound.
    /// Returns each displaced action, with its new key if one was free.
    pub(crate) fn rebind(
        &mut self,
        action: Action,
        source: InputSource,
        scheme: Scheme,
    ) -> Vec<(Action, Option<InputSource>)> {
        let mut displaced = Vec::new();
        let (old, on_other_devices): (Vec<InputSource>, Vec<InputSource>) =
            self.sources(action, scheme).iter().partition(|it| it.device() == source.device());
        self.0.insert(action, [source].into_iter().chain(on_other_devices).collect());
        for other in Action::ALL.into_iter().filter(|&it| it != action && it.shares_a_game_with(action)) {
            let mut sources = self.sources(other, scheme).to_vec();
            let Some(index) = sources.iter().position(|&it| it == source) else { continue };
            let is_free = |key: &&InputSource| {
                Action::ALL
                    .into_iter()
                    .all(|it| !it.shares_a_game_with(other) || !self.sources(it, scheme).contains(key))
            };
            let replacement = old.iter().find(is_free).copied();
            sources.splice(index..=index, replacement);
            self.0.insert(other, sources);
            displaced.push((other, replacement));
        }
        displaced
    }
}

fn default_sources(action: Action, scheme: Scheme) -> &'static [InputSource] {
    use InputSource::{Key, Mouse, Pad, Stick};
    use {GamepadButton as P, KeyCode as K};
    match (action, scheme) {
        (Action::Forward, _) => &[Key(K::KeyW), Key(K::ArrowUp), Stick(StickDirection::Up), Pad(P::DPadUp)],
        (Action::Back, _) => {
            &[Key(K::KeyS), Key(K::ArrowDown), Stick(StickDirection::Down), Pad(P::DPadDown)]
        }
        (Action::Left, _) => {
            &[Key(K::KeyA), Key(K::ArrowLeft), Stick(StickDirection::Left), Pad(P::DPadLeft)]
        }
        (Action::Right, _) => {
            &[Key(K::KeyD), Key(K::ArrowRight), Stick(StickDirection::Right), Pad(P::DPadRight)]
        }
        (Action::Fire, Scheme::Modern) => &[Mouse(MouseButton::Left), Pad(P::RightTrigger2)],
        (Action::Fire, Scheme::Classic) => &[Key(K::Space), Pad(P::RightTrigger2)],
        (Action::Jump, Scheme::Modern) => &[Key(K::Space), Pad(P::South)],
        (Action::Jump, Scheme::Classic) => &[Key(K::ShiftLeft), Pad(P::South)],
        (Action::Reload, _) => &[Key(K::KeyR), Pad(P::West)],
        (Action::Weapon1, _) => &[Key(K::Digit1)],
        (Action::Weapon2, _) => &[Key(K::Digit2)],
        (Action::Weapon3, _) => &[Key(K::Digit3)],
        (Action::NextWeapon, _) => &[Key(K::KeyQ), InputSource::Wheel, Pad(P::North)],
        (Action::FreeLook, Scheme::Modern) => &[Mouse(MouseButton::Right), Pad(P::LeftTrigger2)],
        (Action::FreeLook, Scheme::Classic) => {
            &[Mouse(MouseButton::Left), Mouse(MouseButton::Right), Pad(P::LeftTrigger2)]
        }
        (Action::Climb, _) => &[
            Key(K::Space),
            Mouse(MouseButton::Left),
            Pad(P::South),
            Pad(P::RightTrigger2),
            InputSource::Touch,
        ],
        (Action::TurnLeft, _) => &[Key(K::KeyQ), Pad(P::LeftTrigger)],
        (Action::TurnRight, _) => &[Key(K::KeyE), Pad(P::RightTrigger)],
        (Action::Undo, _) => &[Key(K::KeyZ), Key(K::Backspace), Pad(P::East)],
        (Action::Restart, _) => &[Key(K::KeyR), Pad(P::West)],
        (Action::Hint, _) => &[Key(K::KeyH), Pad(P::North)],
        (Action::NextHero, _) => &[Key(K::Space), Pad(P::South)],
        (Action::Scores, _) => &[Key(K::Tab), Pad(P::Select)],
        (Action::Chat, _) => &[Key(K::Enter), Key(K::KeyT)],
        (Action::Pause, _) => &[Key(K::Escape), Pad(P::Start)],
        (Action::Debug, _) => &[Key(K::F3)],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn taking_another_actions_key_swaps_the_two_and_leaves_other_games_and_devices_alone() {
        let mut bindings = Bindings::default();
        bindings.rebind(Action::Reload, InputSource::Key(KeyCode::Space), Scheme::Modern);
        let stored: Bindings = toml::from_str(&toml::to_string(&bindings).unwrap()).unwrap();
        let key = |action| stored.first_source(action, Device::Keyboard, Scheme::Modern);
        assert_eq!(
            [Action::Reload, Action::Jump, Action::Climb].map(key),
            [KeyCode::Space, KeyCode::KeyR, KeyCode::Space].map(|key| Some(InputSource::Key(key)))
        );
        let button = stored.first_source(Action::Reload, Device::Gamepad, Scheme::Modern);
        assert_eq!(button, Some(InputSource::Pad(GamepadButton::West)));
    }

    /// A page cannot prevent Ctrl+W, which closes it, and W is held for most of a round.
    #[test]
    fn no_default_binding_is_a_key_with_which_a_browser_makes_shortcuts() {
        use KeyCode::{ControlLeft, ControlRight, SuperLeft, SuperRight};
        for scheme in [Scheme::Modern, Scheme::Classic] {
            for action in Action::ALL {
                for key in [ControlLeft, ControlRight, SuperLeft, SuperRight] {
                    assert!(!default_sources(action, scheme).contains(&InputSource::Key(key)), "{action:?}");
                }
            }
        }
    }

    #[test]
    fn of_two_windows_that_bind_one_key_the_later_wins() {
        let with_j = |action| {
            let mut bindings = Bindings::default();
            bindings.rebind(action, InputSource::Key(KeyCode::KeyJ), Scheme::Modern);
            bindings
        };
        let mut stored = with_j(Action::Jump);
        stored.merge(&default(), &with_j(Action::Reload), Scheme::Modern);
        assert_eq!(stored, with_j(Action::Reload));
    }

    #[test]
    fn no_run_of_changes_puts_two_actions_of_one_game_on_one_key() {
        let keys = [KeyCode::KeyW, KeyCode::KeyR, KeyCode::KeyQ, KeyCode::Space, KeyCode::Tab, KeyCode::KeyZ];
        let mut rng = sortie_core::Rng::new(1);
        for scheme in [Scheme::Modern, Scheme::Classic] {
            let mut bindings = Bindings::default();
            for _ in 0..200 {
                for (a, b) in Action::ALL.into_iter().flat_map(|a| Action::ALL.map(|b| (a, b))) {
                    let is_shared =
                        bindings.sources(a, scheme).iter().any(|it| bindings.sources(b, scheme).contains(it));
                    assert!(
                        a == b || !a.shares_a_game_with(b) || !is_shared,
                        "{a:?} and {b:?} in {bindings:?}"
                    );
                }
                bindings.rebind(
                    *rng.pick(&Action::ALL).unwrap(),
                    InputSource::Key(*rng.pick(&keys).unwrap()),
                    scheme,
                );
            }
        }
    }
}
