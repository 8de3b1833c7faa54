//! Ghosts: the player's best runs, stored and shown again in later runs.
//!
//! A game defines its own [`Run`], records it, and moves the ghost. This module keeps the runs, and gives every ghost the
//! same look.

mod best_runs;
mod look;
mod store;
#[cfg(test)]
pub(crate) mod tests;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use sortie_games::ModeName;

pub(crate) use self::best_runs::{CourseId, Run};
pub(crate) use self::look::Translucent;
pub(crate) use self::store::{GhostFileTrouble, Ghosts, add_ghosts};
use crate::args::Args;
use crate::session::{Session, SessionRequest, SoloOptions};

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(look::plugin);
}

/// What decides whether a round has a ghost, and whether it can make one.
#[derive(SystemParam)]
pub(crate) struct RunConditions<'w> {
    args: Res<'w, Args>,
    session: Option<Res<'w, Session>>,
}

impl RunConditions<'_> {
    /// Whether the player has a seat, and plays it without the autopilot.
    pub(crate) fn is_played_by_hand(&self) -> bool {
        self.session.is_some() && !self.args.autopilot
    }

    pub(crate) fn is_solo_flight(&self) -> bool {
        self.solo_flight().is_some()
    }

    /// Whether this is a flight whose score can be the player's best.
    pub(crate) fn is_ranked_flight(&self) -> bool {
        self.is_played_by_hand() && self.solo_flight().is_some_and(SoloOptions::is_usual)
    }

    fn solo_flight(&self) -> Option<&SoloOptions> {
        match self.session.as_ref()?.solo_request()? {
            SessionRequest::Solo(options) if options.mode == ModeName::Flight => Some(options),
            _ => None,
        }
    }
}
