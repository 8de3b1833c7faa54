//! What every game shows alike: the countdown, the scoreboard and results, and the chat.

mod chat;
mod countdown;
mod ending;
mod idle;
mod outage;
mod records;
mod scoreboard;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use sortie_core::{TICK_HZ, Tick};

use super::canvas::{Canvas, Drawing};
use super::trail::{Screen, Trail};
use super::{Layer, Step};
use crate::controls::{Action, ActionButton, Controls, Device};
use crate::round::{RoundLabels, SceneStatus};
use crate::session::{Room, Session};
use crate::theme::{PANEL, WHITE};
use crate::ui::row;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((chat::plugin, countdown::plugin, idle::plugin, outage::plugin));
    app.add_plugins((records::plugin, scoreboard::plugin, ending::plugin));
    app.add_systems(Update, offer_pause_button.in_set(Step::Draw));
}

/// The round on screen, whatever its game.
#[derive(SystemParam)]
struct Playing<'w> {
    room: Res<'w, Room>,
    legend: Res<'w, RoundLabels>,
    session: Option<Res<'w, Session>>,
    shown: Res<'w, SceneStatus>,
    trail: Res<'w, Trail>,
}

impl Playing<'_> {
    fn is_on(&self) -> bool {
        self.session.is_some() && self.shown.is_ready()
    }

    /// Whether it is on, and no menu lies over it.
    fn is_in_view(&self) -> bool {
        self.is_on()
            && matches!(self.trail.seen(), None | Some(Screen::Chat | Screen::Scoreboard | Screen::Ending))
    }

    fn now(&self) -> Option<Tick> {
        self.session.as_ref()?.online.with(|client, _| client.room_tick())
    }

    fn seconds_until(&self, tick: Tick) -> u32 {
        self.now().map_or(0, |now| tick.since(now).div_ceil(TICK_HZ))
    }

    /// Such as "Campaign, stage 2 of 3", then the game and the place.
    fn whereabouts(&self, with_title: bool) -> String {
        let stage = self.room.round.and_then(|round| round.stage);
        let stage = stage.map(|(stage, of)| format!("Campaign, stage {stage} of {of}"));
        let parts = [stage.as_ref(), with_title.then_some(&self.legend.title), Some(&self.legend.place)];
        let parts: Vec<&str> =
            parts.into_iter().flatten().map(String::as_str).filter(|it| !it.is_empty()).collect();
        parts.join("  •  ")
    }
}

/// A finger's way to the pause menu, and through that to the chat and the scores.
#[derive(Component, PartialEq)]
struct PauseButton;

fn offer_pause_button(playing: Playing, controls: Res<Controls>, mut canvas: Canvas<PauseButton>) {
    let is_needed = controls.device == Device::Touch && playing.is_on() && playing.trail.seen().is_none();
    canvas.show(is_needed.then_some(PauseButton));
}

impl Drawing for PauseButton {
    const LAYER: Layer = Layer::Chat;

    fn draw(&self, root: &mut EntityCommands) {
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
        let bar = || (Node { width: px(6), height: px(20), ..default() }, BackgroundColor(WHITE));
        root.insert((node, BackgroundColor(PANEL), ActionButton(Action::Pause), children![bar(), bar()]));
    }
}
