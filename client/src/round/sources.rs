//! Reads the round on screen from the session's client, or from the viewer of a replay, a live room or a clip.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use sortie_core::{Game, Recorded, Tick};

use super::Round;
use crate::session::{Session, WatchKind, Watching};

/// The two places from which a round can come.
#[derive(SystemParam)]
pub(super) struct RoundSources<'w> {
    session: Option<Res<'w, Session>>,
    watching: Option<Res<'w, Watching>>,
}

type TimedEffects<G> = Vec<(Tick, <G as Game>::Effect)>;

/// What is new in one frame.
pub(super) struct RoundUpdate<G: Game<Replica: Sync>> {
    pub(super) serial: u32,
    pub(super) round: Round<G>,
    pub(super) effects: TimedEffects<G>,
    /// The session's own effects, if a clip hides them.
    pub(super) missed: TimedEffects<G>,
}

impl RoundSources<'_> {
    /// The round to show, if it is of game `G`. During a clip the session's effects are kept apart, as they belong to
    /// another moment.
    pub(super) fn read<G: Recorded<Replica: Clone + Sync>>(
        &self,
        takes_effects: bool,
    ) -> Option<RoundUpdate<G>> {
        let played = self.session.as_ref().and_then(|session| {
            session.network.with(|client, now| {
                let round = Round::<G> {
                    replica: client.replica::<G>()?.clone(),
                    view: client.view(now)?,
                    watched: None,
                    seat: client.room().me,
                    is_free_camera: false,
                    behind_clip: None,
                };
                let effects = if takes_effects { client.take_effects::<G>() } else { Vec::new() };
                Some(RoundUpdate { serial: client.room().round?.serial, round, effects, missed: Vec::new() })
            })
        });
        let Some(watching) = &self.watching else { return played };
        let is_free_camera = watching.is_free_camera();
        let mut viewer = watching.viewer();
        let (serial, behind_clip, missed) = if watching.kind().is_clip() {
            played.map(|live| (live.serial, Some(Box::new(live.round)), live.effects))?
        } else {
            (viewer.serial(), None, Vec::new())
        };
        let round = Round::<G> {
            replica: viewer.replica::<G>()?.clone(),
            view: viewer.view()?,
            watched: Some(watching.kind()),
            seat: viewer.seat()?,
            is_free_camera,
            behind_clip,
        };
        let effects = if takes_effects { viewer.take_effects::<G>() } else { Vec::new() };
        Some(RoundUpdate { serial, round, effects, missed })
    }

    pub(super) fn shot(&self) -> Option<(WatchKind, u32)> {
        self.watching.as_ref().map(|watching| (watching.kind(), watching.viewer().cuts()))
    }
}
