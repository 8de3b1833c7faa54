//! The overlays that every game shares: the countdown, the scoreboard and results, the chat, and the campaign's scenes.

mod chat;
mod click_to_aim;
mod clips;
mod countdown;
mod ending;
mod idle;
mod reconnecting;
mod records;
mod scoreboard;
mod story;
mod survival;
mod toolbar;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use sortie_core::{TICK_HZ, Tick};
use sortie_games::ChapterNumber;

pub(super) use self::chat::ChatHistory;
pub(super) use self::story::chapter_title;
use super::stack::{Screen, ScreenStack};
use crate::round::{Continuity, RoundLabels, SceneStatus};
use crate::session::{Room, Session, WatchSession, Watching};
use crate::ui::UiViewport;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((chat::plugin, countdown::plugin, idle::plugin, reconnecting::plugin));
    app.add_plugins((records::plugin, scoreboard::plugin, ending::plugin, toolbar::plugin));
    app.add_plugins((story::plugin, survival::plugin, clips::plugin));
    if crate::platform::IS_BROWSER {
        app.add_plugins(click_to_aim::plugin);
    }
}

/// The round on screen, whatever its game.
#[derive(SystemParam)]
struct CurrentRound<'w> {
    room: Res<'w, Room>,
    labels: Res<'w, RoundLabels>,
    continuity: Res<'w, Continuity>,
    session: Option<Res<'w, Session>>,
    watch: Option<Res<'w, WatchSession>>,
    watching: Option<Res<'w, Watching>>,
    scene: Res<'w, SceneStatus>,
    screens: Res<'w, ScreenStack>,
    viewport: Res<'w, UiViewport>,
}

impl CurrentRound<'_> {
    fn is_loaded(&self) -> bool {
        (self.session.is_some() || self.watch.is_some()) && self.scene.is_ready()
    }

    /// Whether a replay or a live round has played to its end, with a result or without.
    fn is_watched_to_end(&self) -> bool {
        self.watch.is_some() && self.watching.as_ref().is_some_and(|watching| watching.viewer().is_at_end())
    }

    /// Whether the round is loaded, and neither a menu nor a scene covers it.
    fn is_uncovered(&self) -> bool {
        self.is_loaded()
            && self.room.scene().is_none()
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

    /// Joins the campaign's chapter or stage, the title if wanted, and the map: "Chapter 1 of 3  •  Assault  •  Yard".
    fn subtitle(&self, with_title: bool) -> String {
        let stage = self.room.round.and_then(|round| round.stage);
        let stage = stage.map(|(stage, of)| format!("Campaign, stage {stage} of {of}"));
        let chapter = self.room.story_stage().map(|stage| stage.chapter.get());
        let stage =
            chapter.map(|number| format!("Chapter {number} of {}", ChapterNumber::ALL.len())).or(stage);
        let parts = [stage.as_ref(), with_title.then_some(&self.labels.title), Some(&self.labels.place)];
        let parts: Vec<&str> =
            parts.into_iter().flatten().map(String::as_str).filter(|it| !it.is_empty()).collect();
        parts.join("  •  ")
    }
}
