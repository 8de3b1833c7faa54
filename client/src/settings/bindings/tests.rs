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
    use KeyCode::{AltLeft, AltRight, ControlLeft, ControlRight, SuperLeft, SuperRight};
    for scheme in [Scheme::Modern, Scheme::Classic] {
        for action in Action::ALL {
            for key in [AltLeft, AltRight, ControlLeft, ControlRight, SuperLeft, SuperRight] {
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

fn assert_no_source_is_doubled(bindings: &Bindings, scheme: Scheme) {
    for action in Action::ALL {
        for source in bindings.sources(action, scheme) {
            let is_doubled = |&other: &Action| bindings.triggers(other, source, scheme);
            assert_eq!(action.rivals().find(is_doubled), None, "{action:?} in {bindings:?}");
        }
    }
}

#[test]
fn no_run_of_changes_puts_two_actions_of_one_game_on_one_key() {
    use KeyCode::{KeyC, KeyQ, KeyR, KeyW, KeyZ, Space, Tab};
    let keys = [KeyW, KeyR, KeyQ, Space, Tab, KeyZ, KeyC].map(InputSource::Key);
    let buttons = [GamepadButton::DPadUp, GamepadButton::East].map(InputSource::Pad);
    let sources = [&keys[..], &buttons].concat();
    let mut rng = sortie_core::Rng::new(1);
    for scheme in [Scheme::Modern, Scheme::Classic] {
        let mut bindings = Bindings::default();
        for _ in 0..200 {
            assert_no_source_is_doubled(&bindings, scheme);
            bindings.rebind(*rng.pick(&Action::ALL).unwrap(), *rng.pick(&sources).unwrap(), scheme);
        }
    }
}

#[test]
fn every_verb_of_the_shooter_has_a_key_and_a_button_in_both_schemes() {
    use Action::{Crouch, Grenade, Melee, Ping, Sprint, SwapShoulder};
    for scheme in [Scheme::Modern, Scheme::Classic] {
        for action in [Sprint, Crouch, Melee, Grenade, SwapShoulder, Ping] {
            for device in [Device::Keyboard, Device::Gamepad] {
                let bindings = Bindings::default();
                let source = match (action, device) {
                    (Ping, Device::Gamepad) => bindings.swap_or_ping_button(scheme),
                    _ => bindings.first_source(action, device, scheme),
                };
                assert!(source.is_some(), "{action:?}");
            }
        }
    }
}

#[test]
fn a_default_gives_way_to_a_players_own_binding_until_that_is_moved() {
    let scheme = Scheme::Modern;
    let text = "reload = [{ key = 'KeyG' }]\njump = [{ key = 'KeyV' }]\nhint = [{ key = 'KeyC' }]";
    let mut bindings: Bindings = toml::from_str(text).unwrap();
    let key = |bindings: &Bindings, action| bindings.first_source(action, Device::Keyboard, scheme);
    assert_no_source_is_doubled(&bindings, scheme);
    assert_eq!(
        [Action::Reload, Action::Grenade, Action::Melee, Action::Crouch].map(|it| key(&bindings, it)),
        [Some(KeyCode::KeyG), None, Some(KeyCode::KeyF), Some(KeyCode::KeyC)]
            .map(|it| it.map(InputSource::Key))
    );
    assert!(bindings.first_source(Action::Grenade, Device::Gamepad, scheme).is_some());

    assert_eq!(bindings.rebind(Action::Reload, InputSource::Key(KeyCode::KeyR), scheme), []);
    assert_eq!(key(&bindings, Action::Grenade), Some(InputSource::Key(KeyCode::KeyG)));
}

#[test]
fn the_ping_shares_the_shoulder_swaps_button_until_it_has_its_own() {
    let scheme = Scheme::Modern;
    let mut bindings = Bindings::default();
    assert_eq!(bindings.swap_or_ping_button(scheme), Some(InputSource::Pad(GamepadButton::LeftTrigger)));
    bindings.rebind(Action::Ping, InputSource::Pad(GamepadButton::DPadUp), scheme);
    assert_eq!(bindings.swap_or_ping_button(scheme), None);
}

#[test]
fn team_chat_gives_way_to_a_players_own_binding_in_any_game() {
    let y = InputSource::Key(KeyCode::KeyY);
    assert!(Bindings::default().triggers(Action::TeamChat, y, Scheme::Modern));
    for action in ["undo", "climb", "reload"] {
        let bindings: Bindings = toml::from_str(&format!("{action} = [{{ key = 'KeyY' }}]")).unwrap();
        assert!(!bindings.triggers(Action::TeamChat, y, Scheme::Modern), "{action}");
    }
}

#[test]
fn a_changed_button_leaves_each_scheme_its_own_keys() {
    let keys = |bindings: &Bindings, scheme| {
        let is_key = |source: &InputSource| source.device() == Device::Keyboard;
        Action::ALL.map(|action| Vec::from_iter(bindings.sources(action, scheme).filter(is_key)))
    };
    let buttons = [GamepadButton::South, GamepadButton::RightTrigger2, GamepadButton::Mode];
    for [first, second] in [[Scheme::Modern, Scheme::Classic], [Scheme::Classic, Scheme::Modern]] {
        for (action, button) in Action::ALL.into_iter().flat_map(|action| buttons.map(|it| (action, it))) {
            let mut bindings = Bindings::default();
            bindings.rebind(action, InputSource::Pad(button), first);
            for (from, to) in [(first, second), (second, first)] {
                bindings.change_scheme(from, to);
                assert_eq!(keys(&bindings, to), keys(&default(), to), "{bindings:?}");
                assert!(bindings.triggers(action, InputSource::Pad(button), to));
                assert_eq!(bindings.first_conflict(to), None);
            }
        }
    }
}

#[test]
fn a_file_of_release_1_still_fires_with_space_in_the_classic_scheme() {
    let bindings: Bindings = toml::from_str("jump = [{ pad = 'Mode' }, { key = 'Space' }]").unwrap();
    let source = InputSource::Key(KeyCode::Space);
    assert!([Action::Fire, Action::Jump].iter().all(|&it| bindings.triggers(it, source, Scheme::Classic)));
    let conflict = BindingConflict { source, owner: Action::Jump, action: Action::Fire, is_shared: true };
    assert_eq!(bindings.first_conflict(Scheme::Classic), Some(conflict));
}

#[test]
fn a_chosen_key_outlasts_a_change_of_scheme_and_an_action_that_it_leaves_bare_is_reported() {
    let source = InputSource::Key(KeyCode::ShiftLeft);
    let mut bindings = Bindings::default();
    bindings.rebind(Action::Reload, source, Scheme::Classic);
    let chosen = bindings.clone();
    bindings.change_scheme(Scheme::Classic, Scheme::Modern);
    assert_eq!(bindings, chosen);
    let conflict =
        BindingConflict { source, owner: Action::Reload, action: Action::Sprint, is_shared: false };
    assert_eq!(bindings.first_conflict(Scheme::Modern), Some(conflict));
}

#[test]
fn a_file_of_release_1_keeps_the_keys_and_buttons_that_now_pick_upgrades() {
    let scheme = Scheme::Modern;
    let text = "reload = [{ key = 'Digit5' }, { pad = 'DPadUp' }]\njump = [{ key = 'KeyN' }]";
    let bindings: Bindings = toml::from_str(text).unwrap();
    let key = |action| bindings.first_source(action, Device::Keyboard, scheme);
    assert_eq!(
        [Action::Reload, Action::Jump, Action::Pick1, Action::Pick2, Action::Pick3].map(key),
        [KeyCode::Digit5, KeyCode::KeyN, KeyCode::KeyB, KeyCode::Digit6, KeyCode::Digit7]
            .map(|key| Some(InputSource::Key(key)))
    );
    assert!(bindings.triggers(Action::Reload, InputSource::Pad(GamepadButton::DPadUp), scheme));
    assert_eq!(
        Action::PICKS.map(|it| bindings.borrowed_pick_button(it, scheme).is_some()),
        [true, false, true]
    );
}

#[test]
fn a_pick_borrows_the_d_pad_until_it_has_a_button_of_its_own() {
    let scheme = Scheme::Modern;
    let mut bindings = Bindings::default();
    bindings.rebind(Action::Pick1, InputSource::Pad(GamepadButton::Mode), scheme);
    assert_eq!(
        Action::PICKS.map(|pick| bindings.borrowed_pick_button(pick, scheme)),
        [None, Some(GamepadButton::DPadUp), Some(GamepadButton::DPadRight)]
            .map(|it| it.map(InputSource::Pad))
    );
}

#[test]
fn a_watchers_default_gives_way_only_to_a_key_that_works_while_watching() {
    let text = "scores = [{ key = 'Space' }]\nreload = [{ key = 'KeyC' }]";
    let bindings: Bindings = toml::from_str(text).unwrap();
    let key = |action| bindings.first_source(action, Device::Keyboard, Scheme::Modern);
    assert_eq!(
        [Action::Scores, Action::PlayOrPause, Action::NextCamera].map(key),
        [KeyCode::Space, KeyCode::KeyK, KeyCode::KeyC].map(|key| Some(InputSource::Key(key)))
    );
}
