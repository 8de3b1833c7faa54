//! Decides which keys a browser may act on while the game has the focus.

use bevy::prelude::*;

/// Reload, full screen and the developer's tools.
const BROWSER_KEYS: [(&str, KeyCode); 3] =
    [("F5", KeyCode::F5), ("F11", KeyCode::F11), ("F12", KeyCode::F12)];
const COMMAND_KEYS: [KeyCode; 4] =
    [KeyCode::ControlLeft, KeyCode::ControlRight, KeyCode::SuperLeft, KeyCode::SuperRight];
/// With Ctrl or Command these edit a text field, and would also select the page or go back in its history.
const EDITING_KEYS: [&str; 6] = ["KeyA", "ArrowLeft", "ArrowRight", "Backspace", "Home", "End"];

/// Whether the browser keeps its own meaning for a key. `code` is the event's, such as `KeyW`, and `is_command`
/// says whether Ctrl or Command is down.
pub(super) fn is_left_to_browser(code: &str, is_command: bool, bound: &[KeyCode]) -> bool {
    if let Some((_, key)) = BROWSER_KEYS.iter().find(|(name, _)| *name == code) {
        return !bound.contains(key);
    }
    // A player who has bound Ctrl holds it together with other keys of the game. V is how text is pasted.
    let is_command_bound = COMMAND_KEYS.iter().any(|key| bound.contains(key));
    is_command && !EDITING_KEYS.contains(&code) && (!is_command_bound || code == "KeyV")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_browser_keeps_only_its_three_function_keys_and_its_ctrl_shortcuts() {
        for code in ["Tab", "Space", "Slash", "Quote", "F3", "Backspace", "AltLeft", "ArrowLeft", "KeyW"] {
            assert!(!is_left_to_browser(code, false, &[]), "{code}");
        }
        for (code, is_command) in
            [("F5", false), ("F11", false), ("F12", false), ("KeyR", true), ("KeyV", true)]
        {
            assert!(is_left_to_browser(code, is_command, &[KeyCode::KeyR, KeyCode::F3]), "{code}");
        }
        assert!(!is_left_to_browser("ArrowLeft", true, &[]));
    }

    #[test]
    fn a_key_that_the_player_has_bound_is_taken_from_the_browser() {
        assert!(!is_left_to_browser("F5", false, &[KeyCode::F5]));
        assert!(!is_left_to_browser("KeyS", true, &[KeyCode::ControlLeft]));
        assert!(is_left_to_browser("KeyV", true, &[KeyCode::ControlLeft]));
    }
}
