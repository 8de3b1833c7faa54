//! The keys and buttons that each action has until the player changes them.

use bevy::prelude::*;

use super::{Action, InputSource, StickDirection};
use crate::settings::Scheme;

/// None of them is Ctrl, Alt or Command, with which a browser or the system would act on the keys beside them.
pub(super) fn default_sources(action: Action, scheme: Scheme) -> &'static [InputSource] {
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
        (Action::Sprint, Scheme::Modern) => &[Key(K::ShiftLeft), Pad(P::LeftThumb)],
        (Action::Sprint, Scheme::Classic) => &[Key(K::KeyE), Key(K::ShiftRight), Pad(P::LeftThumb)],
        (Action::Crouch, _) => &[Key(K::KeyC), Pad(P::East)],
        (Action::Melee, _) => &[Key(K::KeyV), Key(K::KeyF), Pad(P::RightThumb)],
        (Action::Grenade, _) => &[Key(K::KeyG), Pad(P::RightTrigger)],
        (Action::SwapShoulder, _) => &[Key(K::KeyX), Pad(P::LeftTrigger)],
        (Action::Ping, _) => &[Key(K::KeyZ), Mouse(MouseButton::Middle)],
        (Action::Weapon1, _) => &[Key(K::Digit1)],
        (Action::Weapon2, _) => &[Key(K::Digit2)],
        (Action::Weapon3, _) => &[Key(K::Digit3)],
        (Action::Weapon4, _) => &[Key(K::Digit4)],
        (Action::Pick1, _) => &[Key(K::Digit5), Key(K::KeyB)],
        (Action::Pick2, _) => &[Key(K::Digit6), Key(K::KeyN)],
        (Action::Pick3, _) => &[Key(K::Digit7), Key(K::KeyM)],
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
        (Action::TeamChat, _) => &[Key(K::KeyY)],
        (Action::Pause, _) => &[Key(K::Escape), Pad(P::Start)],
        (Action::Debug, _) => &[Key(K::F3)],
        (Action::PlayOrPause, _) => &[Key(K::Space), Key(K::KeyK), Pad(P::South)],
        (Action::SkipBack, _) => &[Key(K::ArrowLeft), Key(K::KeyJ), Pad(P::DPadLeft)],
        (Action::SkipForward, _) => &[Key(K::ArrowRight), Key(K::KeyL), Pad(P::DPadRight)],
        (Action::Slower, _) => &[Key(K::ArrowDown), Key(K::Minus), Pad(P::DPadDown)],
        (Action::Faster, _) => &[Key(K::ArrowUp), Key(K::Equal), Pad(P::DPadUp)],
        (Action::StepBack, _) => &[Key(K::Comma), Pad(P::West)],
        (Action::StepForward, _) => &[Key(K::Period), Pad(P::East)],
        (Action::PreviousMark, _) => &[Key(K::BracketLeft), Pad(P::LeftTrigger2)],
        (Action::NextMark, _) => &[Key(K::BracketRight), Pad(P::RightTrigger2)],
        (Action::PreviousPlayer, _) => &[Key(K::KeyZ), Pad(P::LeftTrigger)],
        (Action::NextPlayer, _) => &[Key(K::KeyX), Pad(P::RightTrigger)],
        (Action::NextCamera, _) => &[Key(K::KeyC), Pad(P::North)],
        (Action::ToggleBar, _) => &[Key(K::KeyH), Pad(P::RightThumb)],
        (Action::Rise, _) => &[Key(K::KeyR), Key(K::PageUp)],
        (Action::Sink, _) => &[Key(K::KeyF), Key(K::PageDown)],
    }
}
