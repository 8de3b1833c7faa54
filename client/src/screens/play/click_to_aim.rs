//! Asks for the click without which a browser will not lock the pointer.

use bevy::prelude::*;

use super::CurrentRound;
use crate::controls::{Controls, Device, PointerState};
use crate::screens::ui_root::{UiRoot, ViewModel};
use crate::screens::{ScreenLayer, ScreenSystems};
use crate::theme::{BODY, GOLD, PANEL};
use crate::ui::{Element, whole_window};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, show.in_set(ScreenSystems::Draw));
}

#[derive(PartialEq)]
struct ClickToAim;

fn show(
    round: CurrentRound,
    pointer: Res<PointerState>,
    controls: Res<Controls>,
    mut root: UiRoot<ClickToAim>,
) {
    let is_waiting = *pointer == PointerState::AwaitingClick && controls.device == Device::Keyboard;
    let is_playing = round.session.is_some() && !round.room.is_over();
    root.show((is_waiting && is_playing && round.is_uncovered()).then_some(ClickToAim));
}

impl ViewModel for ClickToAim {
    const LAYER: ScreenLayer = ScreenLayer::Chat;

    fn render(&self) -> Element {
        let layout = Node {
            top: percent(22),
            padding: UiRect::axes(px(14), px(8)),
            border_radius: BorderRadius::all(px(8)),
            ..default()
        };
        let note = Element::new((layout, BackgroundColor(PANEL)));
        Element::new(whole_window()).child(note.child(Element::label(
            "Click to aim with the mouse",
            BODY,
            GOLD,
        )))
    }
}
