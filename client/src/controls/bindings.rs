//! Which key or button is which action.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::source::{Source, Way};
use super::{Action, Device, KeyboardLayout};
use crate::settings::Scheme;

/// The player's changes to the usual keys. Only changes are kept, so the two schemes can differ in the rest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Bindings(BTreeMap<Action, Vec<Source>>);

impl Bindings {
    /// What to call the action's first key or button on that device; "none" if it has none.
    pub(crate) fn describe(
        &self,
        action: Action,
        device: Device,
        scheme: Scheme,
        layout: &KeyboardLayout,
    ) -> String {
        match self.first_source(action, device, scheme) {
            Some(source) => source.name(layout),
            None if device == Device::Touch => "Tap".into(),
            None => "none".into(),
        }
    }

    /// Makes the changes that lead from `before` to `after`. Where that would put two actions of one game on
    /// one key, both are bound as in `after`.
    pub(crate) fn merge(&mut self, before: &Self, after: &Self, scheme: Scheme) {
        let differ = |a: &Self, b: &Self, action: Action| a.0.get(&action) != b.0.get(&action);
        let mut pending: Vec<Action> =
            Action::ALL.into_iter().filter(|&it| differ(before, after, it)).collect();
        while let Some(action) = pending.pop() {
            match after.0.get(&action) {
                Some(sources) => self.0.insert(action, sources.clone()),
                None => self.0.remove(&action),
            };
            let clashes = |rival| {
                self.sources(rival, scheme).iter().any(|it| self.sources(action, scheme).contains(it))
            };
            let rivals = Action::ALL.into_iter().filter(|&it| it.meets(action) && differ(self, after, it));
            pending.extend(rivals.filter(|&rival| clashes(rival)));
        }
    }

    pub(super) fn first_source(&self, action: Action, device: Device, scheme: Scheme) -> Option<Source> {
        self.sources(action, scheme).iter().copied().find(|source| source.device() == device)
    }

    pub(super) fn sources(&self, action: Action, scheme: Scheme) -> &[Source] {
        self.0.get(&action).map_or(usual(action, scheme), Vec::as_slice)
    }

    /// Makes `source` the action's only one on its device. An action of the same game that had it gets
    /// this one's old key instead, so that nothing is left doubled or bare. Returns each such action, with
    /// the key that it got if one was free.
    pub(super) fn rebind(
        &mut self,
        action: Action,
        source: Source,
        scheme: Scheme,
    ) -> Vec<(Action, Option<Source>)> {
        let mut displaced = Vec::new();
        let (old, others): (Vec<Source>, Vec<Source>) =
            self.sources(action, scheme).iter().partition(|it| it.device() == source.device());
        self.0.insert(action, [source].into_iter().chain(others).collect());
        for rival in Action::ALL.into_iter().filter(|&it| it != action && it.meets(action)) {
            let mut sources = self.sources(rival, scheme).to_vec();
            let Some(index) = sources.iter().position(|&it| it == source) else { continue };
            let is_free = |key: &&Source| {
                Action::ALL.into_iter().all(|it| !it.meets(rival) || !self.sources(it, scheme).contains(key))
            };
            let replacement = old.iter().find(is_free).copied();
            sources.splice(index..=index, replacement);
            self.0.insert(rival, sources);
            displaced.push((rival, replacement));
        }
        displaced
    }
}

fn usual(action: Action, scheme: Scheme) -> &'static [Source] {
    use Source::{Key, Mouse, Pad, Stick};
    use {GamepadButton as P, KeyCode as K};
    match (action, scheme) {
        (Action::Forward, _) => &[Key(K::KeyW), Key(K::ArrowUp), Stick(Way::Up), Pad(P::DPadUp)],
        (Action::Back, _) => &[Key(K::KeyS), Key(K::ArrowDown), Stick(Way::Down), Pad(P::DPadDown)],
        (Action::Left, _) => &[Key(K::KeyA), Key(K::ArrowLeft), Stick(Way::Left), Pad(P::DPadLeft)],
        (Action::Right, _) => &[Key(K::KeyD), Key(K::ArrowRight), Stick(Way::Right), Pad(P::DPadRight)],
        (Action::Fire, Scheme::Modern) => &[Mouse(MouseButton::Left), Pad(P::RightTrigger2)],
        (Action::Fire, Scheme::Classic) => &[Key(K::Space), Pad(P::RightTrigger2)],
        (Action::Jump, Scheme::Modern) => &[Key(K::Space), Pad(P::South)],
        (Action::Jump, Scheme::Classic) => &[Key(K::ShiftLeft), Pad(P::South)],
        (Action::Reload, _) => &[Key(K::KeyR), Pad(P::West)],
        (Action::Weapon1, _) => &[Key(K::Digit1)],
        (Action::Weapon2, _) => &[Key(K::Digit2)],
        (Action::Weapon3, _) => &[Key(K::Digit3)],
        (Action::NextWeapon, _) => &[Key(K::KeyQ), Source::Wheel, Pad(P::North)],
        (Action::FreeLook, Scheme::Modern) => &[Mouse(MouseButton::Right), Pad(P::LeftTrigger2)],
        (Action::FreeLook, Scheme::Classic) => {
            &[Mouse(MouseButton::Left), Mouse(MouseButton::Right), Pad(P::LeftTrigger2)]
        }
        (Action::Climb, _) => {
            &[Key(K::Space), Mouse(MouseButton::Left), Pad(P::South), Pad(P::RightTrigger2), Source::Touch]
        }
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
        bindings.rebind(Action::Reload, Source::Key(KeyCode::Space), Scheme::Modern);
        let stored: Bindings = toml::from_str(&toml::to_string(&bindings).unwrap()).unwrap();
        let key = |action| stored.describe(action, Device::Keyboard, Scheme::Modern, &default());
        assert_eq!([Action::Reload, Action::Jump, Action::Climb].map(key), ["Space", "R", "Space"]);
        assert_eq!(stored.describe(Action::Reload, Device::Gamepad, Scheme::Modern, &default()), "X");
    }

    #[test]
    fn of_two_windows_that_bind_one_key_the_later_wins() {
        let with_j = |action| {
            let mut bindings = Bindings::default();
            bindings.rebind(action, Source::Key(KeyCode::KeyJ), Scheme::Modern);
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
                    assert!(a == b || !a.meets(b) || !is_shared, "{a:?} and {b:?} in {bindings:?}");
                }
                bindings.rebind(
                    *rng.pick(&Action::ALL).unwrap(),
                    Source::Key(*rng.pick(&keys).unwrap()),
                    scheme,
                );
            }
        }
    }
}
