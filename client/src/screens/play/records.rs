//! Keeps the player's best results as rounds end.

use bevy::prelude::*;
use sortie_core::Outcome;
use sortie_crypt::{Crypt, builtin};
use sortie_protocol::Phase;
use sortie_server::ModeName;

use crate::args::Args;
use crate::screens::Step;
use crate::session::{Room, Session};
use crate::settings::Progress;

pub(super) fn plugin(app: &mut App) {
    let is_news = resource_changed::<Room>.and_then(|args: Res<Args>| !args.autopilot);
    let is_playing = resource_exists::<Session>.and_then(is_news);
    app.init_resource::<NewBest>().add_systems(Update, record.in_set(Step::Route).run_if(is_playing));
}

/// Whether the results on screen beat the player's record.
#[derive(Resource, Default)]
pub(super) struct NewBest(pub(super) bool);

/// Which of the built-in levels is being played, if any.
pub(super) fn shipped_level(session: &Session) -> Option<usize> {
    let grid = session.online.with(|client, _| client.replica::<Crypt>().map(|it| it.level().grid()))?;
    builtin().iter().position(|it| it.level.grid() == grid)
}

/// A level counts wherever it is won. A score counts only in solo play, where the rules are known.
fn record(
    (room, session): (Res<Room>, Res<Session>),
    mut progress: ResMut<Progress>,
    mut new_best: ResMut<NewBest>,
) {
    let (Phase::Results { outcome, .. }, Some(mine)) = (room.phase, room.standing(room.me)) else {
        new_best.0 = false;
        return;
    };
    if let Some(level) = shipped_level(&session).filter(|_| mine.score.merit > 0) {
        new_best.0 |= progress.record_level(builtin()[level].id, mine.score.tallies[0]);
    }
    new_best.0 |= match session.solo() {
        Some((ModeName::Campaign, difficulty)) => {
            let is_complete = outcome == Outcome::Won && room.is_last_stage();
            is_complete && progress.record_score(ModeName::Campaign, difficulty, mine.total.into())
        }
        Some((ModeName::Crypt, _)) | None => false,
        Some((mode, difficulty)) => progress.record_score(mode, difficulty, mine.score.points.into()),
    };
}
