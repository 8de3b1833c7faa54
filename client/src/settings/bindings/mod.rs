//! Key bindings: which keys and buttons trigger each action.

mod action;
mod defaults;
mod source;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) use self::action::Action;
use self::defaults::default_sources;
pub(crate) use self::source::{Device, InputSource, StickDirection};
use super::Scheme;

/// The player's changes to the default bindings. Only changes are stored, so the two schemes can differ in
/// the rest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Bindings(BTreeMap<Action, Vec<InputSource>>);

/// A source that the player has bound to `owner`, and that is `action`'s too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BindingConflict {
    pub(crate) source: InputSource,
    pub(crate) owner: Action,
    pub(crate) action: Action,
    /// Whether it triggers both. If not, `action` has nothing on that device.
    pub(crate) is_shared: bool,
}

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
            for &source in self.listed_sources(action, scheme) {
                let clashes = |&other: &Action| {
                    differ(self, after, other) && self.listed_sources(other, scheme).contains(&source)
                };
                pending.extend(action.rivals().filter(clashes));
            }
        }
    }

    pub(crate) fn first_source(&self, action: Action, device: Device, scheme: Scheme) -> Option<InputSource> {
        self.sources(action, scheme).find(|source| source.device() == device)
    }

    /// What triggers an action. A newer action's default is left out if the player has bound it to another action of
    /// the same game, as they may have before this one existed. The older actions always keep theirs.
    pub(crate) fn sources(&self, action: Action, scheme: Scheme) -> impl Iterator<Item = InputSource> {
        let listed = self.listed_sources(action, scheme).iter().copied();
        listed.filter(move |&source| self.triggers(action, source, scheme))
    }

    /// Whether `source` is among the action's [sources](Self::sources).
    pub(crate) fn triggers(&self, action: Action, source: InputSource, scheme: Scheme) -> bool {
        let gives_way = || {
            action.is_newer_than_release_1()
                && !self.0.contains_key(&action)
                && self.rival_bound_to(action, source).is_some()
        };
        self.listed_sources(action, scheme).contains(&source) && !gives_way()
    }

    /// The first source that two actions of one game both trigger on, or for want of which one has nothing on that device.
    pub(crate) fn first_conflict(&self, scheme: Scheme) -> Option<BindingConflict> {
        Action::ALL.into_iter().find_map(|action| {
            self.listed_sources(action, scheme).iter().find_map(|&source| {
                let owner = self.rival_bound_to(action, source)?;
                let is_shared = self.triggers(action, source, scheme);
                let is_unbound = self.first_source(action, source.device(), scheme).is_none();
                (is_shared || is_unbound).then_some(BindingConflict { source, owner, action, is_shared })
            })
        })
    }

    /// Follows a change of scheme. An action whose button was changed has its default keys stored beside that, and
    /// those become the new scheme's, unless the player has another use for them. The schemes' buttons are the same.
    pub(crate) fn change_scheme(&mut self, from: Scheme, to: Scheme) {
        let is_key = |source: &InputSource| source.device() == Device::Keyboard;
        let keys = |sources: &[InputSource]| Vec::from_iter(sources.iter().copied().filter(is_key));
        let has_default_keys =
            |action: Action| keys(self.listed_sources(action, from)) == keys(default_sources(action, from));
        let mut chosen = self.clone();
        chosen.0.retain(|&action, _| !has_default_keys(action));
        for (&action, sources) in self.0.iter_mut().filter(|(action, _)| !chosen.0.contains_key(action)) {
            let new_keys = keys(default_sources(action, to));
            let are_free = new_keys.iter().all(|&key| chosen.rival_bound_to(action, key).is_none());
            if are_free && new_keys != keys(sources) {
                sources.retain(|source| !is_key(source));
                sources.extend(new_keys);
            }
        }
    }

    /// The gamepad's button that swaps shoulders on a tap and pings on a hold. A gamepad has no button to spare, so
    /// the two share one until the player gives the ping its own.
    pub(crate) fn swap_or_ping_button(&self, scheme: Scheme) -> Option<InputSource> {
        let button = |action| self.first_source(action, Device::Gamepad, scheme);
        button(Action::SwapShoulder).filter(|_| button(Action::Ping).is_none())
    }

    /// The button of the D-pad whose tap makes that pick while [`Self::pick_chord_button`] is held. A pick has one
    /// until the player gives it a button of its own.
    pub(crate) fn d_pad_pick_button(&self, pick: Action, scheme: Scheme) -> Option<InputSource> {
        let button = InputSource::Pad(match pick {
            Action::Pick1 => GamepadButton::DPadLeft,
            Action::Pick2 => GamepadButton::DPadUp,
            Action::Pick3 => GamepadButton::DPadRight,
            _ => return None,
        });
        self.first_source(pick, Device::Gamepad, scheme).is_none().then_some(button)
    }

    /// The pick's [button of the D-pad](Self::d_pad_pick_button), if it does nothing else but run. A player who runs
    /// with the stick can tap it alone.
    pub(crate) fn borrowed_pick_button(&self, pick: Action, scheme: Scheme) -> Option<InputSource> {
        self.d_pad_pick_button(pick, scheme).filter(|&button| {
            !pick.rivals().any(|other| !other.is_direction() && self.triggers(other, button, scheme))
        })
    }

    /// The button to hold so that the D-pad picks. It is the scoreboard's, which does nothing in a fight, or Select
    /// if the scoreboard has no button off the D-pad.
    pub(crate) fn pick_chord_button(&self, scheme: Scheme) -> InputSource {
        use GamepadButton::{DPadDown, DPadLeft, DPadRight, DPadUp, Select};
        let suits = |source: &InputSource| match source {
            InputSource::Pad(button) => ![DPadLeft, DPadUp, DPadRight, DPadDown].contains(button),
            _ => false,
        };
        self.sources(Action::Scores, scheme).find(suits).unwrap_or(InputSource::Pad(Select))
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
        let before = self.clone();
        let (old, on_other_devices): (Vec<InputSource>, Vec<InputSource>) =
            before.sources(action, scheme).partition(|it| it.device() == source.device());
        self.0.insert(action, [source].into_iter().chain(on_other_devices).collect());
        let mut displaced = Vec::new();
        for other in action.rivals() {
            let mut sources: Vec<InputSource> = before.sources(other, scheme).collect();
            let Some(index) = sources.iter().position(|&it| it == source) else { continue };
            let is_free = |&key: &InputSource| {
                // A watcher's default gives way, rather than leave an action of play with no key.
                let gives_way = |user: Action| {
                    user.is_only_for_watcher() && !other.is_only_for_watcher() && !self.0.contains_key(&user)
                };
                let is_used_by = |user: Action| {
                    user.games() & other.games() != 0 && self.triggers(user, key, scheme) && !gives_way(user)
                };
                // The stick always runs, whatever else it is bound to.
                let suits = other.is_direction() || !matches!(key, InputSource::Stick(_));
                suits && !Action::ALL.into_iter().any(is_used_by)
            };
            let replacement = old.iter().copied().find(is_free);
            sources.splice(index..=index, replacement);
            self.0.insert(other, sources);
            displaced.push((other, replacement));
        }
        displaced
    }

    /// Another action of the same game that the player has bound `source` to.
    fn rival_bound_to(&self, action: Action, source: InputSource) -> Option<Action> {
        action.rivals().find(|other| self.0.get(other).is_some_and(|sources| sources.contains(&source)))
    }

    /// The player's own list for an action, or else its defaults.
    fn listed_sources(&self, action: Action, scheme: Scheme) -> &[InputSource] {
        self.0.get(&action).map_or(default_sources(action, scheme), Vec::as_slice)
    }
}
