//! Decides between the actions of a player and those of a watcher, which share their keys.

use super::KeyboardLayout;
use crate::settings::{Action, BindingConflict, Bindings, Device, InputSource, Scheme};

/// The actions of play that also fly the free camera.
const FLYING_ACTIONS: [Action; 6] =
    [Action::Forward, Action::Back, Action::Left, Action::Right, Action::Sprint, Action::FreeLook];

/// Which actions the keys and buttons trigger.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ControlMode {
    #[default]
    Playing,
    Watching,
    /// Watching, with the free camera.
    Flying,
}

impl ControlMode {
    /// Whether `source` triggers `action`. Where the free camera and the watcher's bar want the same source, the camera
    /// gets each of its actions' first, and the bar gets the rest. So W flies and the arrows still seek. The key that
    /// changes the camera always does, as it is the way out.
    pub(super) fn triggers(
        self,
        action: Action,
        source: InputSource,
        bindings: &Bindings,
        scheme: Scheme,
    ) -> bool {
        // A gamepad looks round with its stick alone, so the free look's button stays with the bar.
        let is_first_of = |action| {
            (action, source.device()) != (Action::FreeLook, Device::Gamepad)
                && bindings.first_source(action, source.device(), scheme) == Some(source)
                && !bindings.triggers(Action::NextCamera, source, scheme)
        };
        let is_watchers =
            |action: Action| action.is_for_watcher() && bindings.triggers(action, source, scheme);
        bindings.triggers(action, source, scheme)
            && match self {
                Self::Playing => !action.is_only_for_watcher(),
                Self::Watching => action.is_for_watcher(),
                Self::Flying if FLYING_ACTIONS.contains(&action) => {
                    is_first_of(action) || !Action::ALL.into_iter().any(is_watchers)
                }
                Self::Flying => action.is_for_watcher() && !FLYING_ACTIONS.into_iter().any(is_first_of),
            }
    }
}

impl Bindings {
    /// A warning about the first action that has a key or a button, and none that works in the free camera.
    pub(crate) fn describe_flying_conflict(&self, scheme: Scheme, layout: &KeyboardLayout) -> Option<String> {
        let works = |action, source| ControlMode::Flying.triggers(action, source, self, scheme);
        let wanted =
            Action::ALL.into_iter().filter(|it| it.is_only_for_watcher() || FLYING_ACTIONS.contains(it));
        let mut pairs =
            wanted.flat_map(|action| [Device::Keyboard, Device::Gamepad].map(|device| (action, device)));
        pairs.find_map(|(action, device)| {
            let source = self.first_source(action, device, scheme)?;
            let has_another =
                self.sources(action, scheme).any(|it| it.device() == device && works(action, it));
            if has_another || (action, device) == (Action::FreeLook, Device::Gamepad) {
                return None;
            }
            let owner = Action::ALL.into_iter().find(|&it| works(it, source))?;
            let conflict = BindingConflict { source, owner, action, is_shared: false };
            Some(format!("In a replay's free camera, {}", conflict.describe(layout)))
        })
    }
}

#[cfg(test)]
mod tests {
    use bevy::prelude::*;

    use super::ControlMode::{Flying, Playing, Watching};
    use super::*;

    fn actions(mode: ControlMode, key: KeyCode, bindings: &Bindings) -> Vec<Action> {
        let is_triggered = |&it: &Action| mode.triggers(it, InputSource::Key(key), bindings, Scheme::Modern);
        Action::ALL.into_iter().filter(is_triggered).collect()
    }

    #[test]
    fn a_key_plays_or_works_the_bar_and_never_both() {
        let usual = |mode, key| actions(mode, key, &Bindings::default());
        assert_eq!(usual(Playing, KeyCode::ArrowLeft), [Action::Left]);
        assert_eq!([Watching, Flying].map(|mode| usual(mode, KeyCode::ArrowLeft)), [[Action::SkipBack]; 2]);
        assert_eq!([Watching, Flying].map(|mode| usual(mode, KeyCode::Space)), [[Action::PlayOrPause]; 2]);
        assert_eq!([Playing, Watching, Flying].map(|mode| usual(mode, KeyCode::Tab)), [[Action::Scores]; 3]);
        assert_eq!([Watching, Flying].map(|mode| usual(mode, KeyCode::KeyA)), [vec![], vec![Action::Left]]);
    }

    #[test]
    fn a_player_who_runs_with_the_arrows_flies_with_them() {
        let mut bindings = Bindings::default();
        bindings.rebind(Action::Left, InputSource::Key(KeyCode::ArrowLeft), Scheme::Modern);
        assert_eq!(actions(Flying, KeyCode::ArrowLeft, &bindings), [Action::Left]);
        assert_eq!(actions(Watching, KeyCode::ArrowLeft, &bindings), [Action::SkipBack]);
        assert_eq!(actions(Flying, KeyCode::KeyJ, &bindings), [Action::SkipBack]);
    }

    #[test]
    fn no_binding_traps_the_free_camera_and_a_key_that_it_takes_is_reported() {
        let with = |action, key| {
            let mut bindings = Bindings::default();
            bindings.rebind(action, InputSource::Key(key), Scheme::Modern);
            bindings
        };
        let warning = |bindings: &Bindings| bindings.describe_flying_conflict(Scheme::Modern, &default());
        for scheme in [Scheme::Modern, Scheme::Classic] {
            assert_eq!(Bindings::default().describe_flying_conflict(scheme, &default()), None);
        }
        let sprints_on_c = with(Action::Sprint, KeyCode::KeyC);
        assert_eq!(actions(Flying, KeyCode::KeyC, &sprints_on_c), [Action::NextCamera]);
        assert!(warning(&sprints_on_c).unwrap().contains("so “Sprint” has no key"));
        let runs_on_f = with(Action::Right, KeyCode::KeyF);
        assert_eq!(actions(Flying, KeyCode::PageDown, &runs_on_f), [Action::Sink]);
        assert_eq!(warning(&runs_on_f), None);
        assert_eq!(
            warning(&with(Action::Left, KeyCode::KeyH)).unwrap(),
            "In a replay's free camera, H is in use for “Left”, so “Hide or show the bar” has no key."
        );
    }

    #[test]
    fn every_control_of_the_bar_has_a_key_and_a_button_that_work_in_the_free_camera_too() {
        let bindings = Bindings::default();
        let is_on_bar = |it: &Action| it.is_only_for_watcher() && !matches!(it, Action::Rise | Action::Sink);
        for scheme in [Scheme::Modern, Scheme::Classic] {
            for action in Action::ALL.into_iter().filter(is_on_bar) {
                for device in [Device::Keyboard, Device::Gamepad] {
                    let source = bindings.first_source(action, device, scheme).unwrap();
                    assert!(Flying.triggers(action, source, &bindings, scheme), "{action:?} on {source:?}");
                }
            }
        }
    }
}
