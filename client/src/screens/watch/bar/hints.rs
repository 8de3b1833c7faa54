//! The line that names the keys or buttons of the bar's controls.

use bevy::prelude::*;
use sortie_netclient::Camera;

use crate::controls::{Action, Controls, Device};
use crate::theme::{GOLD, SILVER, SMALL};
use crate::ui::{Element, row};

pub(super) const HINTS_PX: f32 = 17.0;

/// Keys, and what they do.
#[derive(PartialEq)]
pub(super) struct KeyHint(String, &'static str);

/// The hints, with the most useful first, as a narrow window drops the last.
pub(super) fn list(controls: &Controls, camera: Camera, is_live: bool) -> Vec<KeyHint> {
    use Action::*;
    let mut groups: Vec<(&[Action], &str)> = Vec::new();
    let mut hints = Vec::new();
    if camera == Camera::Free && controls.device == Device::Gamepad {
        hints.push(KeyHint("Sticks".into(), "fly and look"));
    } else if camera == Camera::Free {
        groups.push((&[Forward, Left, Back, Right], "fly"));
        groups.push((&[FreeLook], "look"));
        groups.push((&[Rise, Sink], "up, down"));
    }
    if !is_live {
        groups.push((&[PlayOrPause], "pause"));
        groups.push((&[SkipBack, SkipForward], "skip"));
    }
    groups.push((&[PreviousPlayer, NextPlayer], "player"));
    groups.push((&[NextCamera], "camera"));
    if !is_live {
        groups.push((&[Slower, Faster], "speed"));
        groups.push((&[StepBack, StepForward], "frame"));
        groups.push((&[PreviousMark, NextMark], "mark"));
    }
    groups.push((&[ToggleBar], "hide"));
    groups.push((&[Scores], "scores"));
    groups.push((&[Pause], "menu"));
    let keys =
        |actions: &[Action]| actions.iter().map(|&it| controls.prompt(it)).collect::<Vec<_>>().join("  ");
    hints.extend(groups.into_iter().map(|(actions, effect)| KeyHint(keys(actions), effect)));
    hints
}

pub(super) fn render(hints: &[KeyHint]) -> Element {
    let hint = |KeyHint(keys, effect): &KeyHint| {
        Element::new(Node { height: px(HINTS_PX), ..row(5.0) })
            .child(Element::word(keys, SMALL - 3.0, GOLD))
            .child(Element::word(*effect, SMALL - 3.0, SILVER))
    };
    // Those that do not fit wrap to a second line, which is cut off.
    let node = Node {
        height: px(HINTS_PX),
        flex_wrap: FlexWrap::Wrap,
        justify_content: JustifyContent::Center,
        align_content: AlignContent::Start,
        overflow: Overflow::clip(),
        ..row(13.0)
    };
    Element::new(node).children(hints.iter().map(hint))
}
