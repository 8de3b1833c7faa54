//! `--screen`: opens a screen without the clicks that lead to it, for screenshots.

use bevy::prelude::*;
use sortie_protocol::Phase;

use super::Step;
use super::pages::route_by_session;
use super::trail::{Screen, Trail};
use crate::args::Args;
use crate::round::SceneStatus;
use crate::session::{Room, Session};

pub(super) fn plugin(app: &mut App) {
    if let Some(wanted) = app.world().resource::<Args>().screen {
        app.insert_resource(Opening(wanted));
    }
    app.add_systems(
        Update,
        open.in_set(Step::Route).after(route_by_session).run_if(resource_exists::<Opening>),
    );
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Wanted {
    Title,
    Solo,
    Levels,
    Host,
    Join,
    Password,
    Settings,
    Keys,
    Rooms,
    Pause,
    Scoreboard,
    Chat,
    Results,
    /// The shooter's whole map, from a corner.
    Overview,
}

impl Wanted {
    /// Those that need `--solo` or `--connect` too.
    pub(crate) const IN_GAME: [&str; 6] = ["rooms", "pause", "scoreboard", "chat", "results", "overview"];

    fn screen(self) -> Option<Screen> {
        Some(match self {
            Self::Title | Self::Results | Self::Overview => return None,
            Self::Solo => Screen::Solo,
            Self::Levels => Screen::Levels,
            Self::Host => Screen::Host,
            Self::Join => Screen::Join,
            Self::Password => Screen::Password,
            Self::Settings => Screen::Settings,
            Self::Keys => Screen::Keys,
            Self::Rooms => Screen::Rooms,
            Self::Pause => Screen::Pause,
            Self::Scoreboard => Screen::Scoreboard,
            Self::Chat => Screen::Chat,
        })
    }
}

/// It exists until the screen that was asked for has come.
#[derive(Resource)]
pub(crate) struct Opening(Wanted);

fn open(
    (opening, room, shown, session): (Res<Opening>, Res<Room>, Res<SceneStatus>, Option<Res<Session>>),
    mut trail: ResMut<Trail>,
    mut commands: Commands,
) {
    let is_time = match room.phase {
        Phase::Results { .. } => opening.0 == Wanted::Results,
        Phase::Playing { .. } => opening.0 != Wanted::Results,
        Phase::Waiting | Phase::Countdown { .. } => false,
    };
    if session.is_none() || (is_time && shown.is_ready()) {
        opening.0.screen().into_iter().for_each(|screen| trail.open(screen));
        commands.remove_resource::<Opening>();
    }
}
