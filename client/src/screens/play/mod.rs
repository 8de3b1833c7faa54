//! The overlays that every game shares: the countdown, the scoreboard and results, and the chat.

mod chat;
mod countdown;
mod ending;
mod idle;
mod reconnecting;
mod records;
mod scoreboard;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use sortie_core::{TICK_HZ, Tick};

use super::stack::{Screen, ScreenStack};
use super::ui_root::{UiRoot, ViewModel};
use super::{ScreenLayer, ScreenSystems};
use crate::controls::{Action, ActionButton, Controls, Device};
use crate::round::{RoundLabels, SceneStatus};
use crate::session::{Room, Session};
use crate::theme::{PANEL, WHITE};
use crate::ui::{Element, row};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((chat::plugin, countdown::plugin, idle::plugin, reconnecting::plugin));
    app.add_plugins((records::plugin, scoreboard::plugin, ending::plugin));
    app.add_systems(Update, show_pause_button.in_set(ScreenSystems::Draw));
}

/// The round on screen, whatever its game.
#[derive(SystemParam)]
struct CurrentRound<'w> {
    room: Res<'w, Room>,
    labels: Res<'w, RoundLabels>,
    session: Option<Res<'w, Session>>,
    scene: Res<'w, SceneStatus>,
    screens: Res<'w, ScreenStack>,
}

impl CurrentRound<'_> {
    fn is_loaded(&self) -> bool {
        self.session.is_some() && self.scene.is_ready()
    }

    /// Whether the round is loaded, and no menu covers it.
    fn is_uncovered(&self) -> bool {
        self.is_loaded()
            && matches!(
                self.screens.visible(),
                None | Some(Screen::Chat | Screen::Scoreboard | Screen::Ending)
            )
    }

    fn now(&self) -> Option<Tick> {
        self.session.as_ref()?.network.with(|client, _| client.room_tick())
    }

    fn seconds_until(&self, tick: Tick) -> u32 {
        self.now().map_or(0, |now| tick.since(now).div_ceil(TICK_HZ))
    }

    /// Joins the campaign's stage, the title if wanted, and the map: "Campaign, stage 2 of 3  •  Assault  •  Yard".
    fn subtitle(&self, with_title: bool) -> String {
        let stage = self.room.round.and_then(|round| round.stage);
        let stage = stage.map(|(stage, of)| format!("Campaign, stage {stage} of {of}"));
        let parts = [stage.as_ref(), with_title.then_some(&self.labels.title), Some(&self.labels.place)];
        let parts: Vec<&str> =
            parts.into_iter().flatten().map(String::as_str).filter(|it| !it.is_empty()).collect();
        parts.join("  •  ")
    }
}

/// The button that opens the pause menu on a touch screen. That menu leads to the chat and the scores.
#[derive(PartialEq)]
struct PauseButton;

fn show_pause_button(round: CurrentRound, controls: Res<Controls>, mut root: UiRoot<PauseButton>) {
    let is_needed =
        controls.device == Device::Touch && round.is_loaded() && round.screens.visible().is_none();
    root.show(is_needed.then_some(PauseButton));
}

impl ViewModel for PauseButton {
    const LAYER: ScreenLayer = ScreenLayer::Chat;

    fn render(&self) -> Element {
        let node = Node {
            position_type: PositionType::Absolute,
            left: px(12),
            top: px(130),
            width: px(52),
            height: px(52),
            justify_content: JustifyContent::Center,
            border_radius: BorderRadius::MAX,
            ..row(6.0)
        };
        let bar =
            || Element::new((Node { width: px(6), height: px(20), ..default() }, BackgroundColor(WHITE)));
        Element::new((node, BackgroundColor(PANEL)))
            .with_built((), |()| ActionButton(Action::Pause))
            .children([bar(), bar()])
    }
}
