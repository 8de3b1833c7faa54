//! Records the player's best results as rounds end.

use bevy::prelude::*;
use sortie_core::Outcome;
use sortie_games::ModeName;
use sortie_protocol::Phase;

use crate::args::Args;
use crate::screens::ScreenSystems;
use crate::session::{Room, Session, SessionRequest};
use crate::settings::Progress;

pub(super) fn plugin(app: &mut App) {
    let has_new_results = resource_changed::<Room>.and_then(|args: Res<Args>| !args.autopilot);
    let is_playing = resource_exists::<Session>.and_then(has_new_results);
    app.init_resource::<NewBest>();
    app.add_systems(Update, record.run_if(is_playing).in_set(ScreenSystems::Navigate));
}

/// Whether the results on screen beat the player's record.
#[derive(Resource, Default)]
pub(super) struct NewBest(pub(super) bool);

/// Records a score only in solo play, with the usual bots and limit. The crypt keeps its own records.
fn record(
    room: Res<Room>,
    session: Res<Session>,
    mut progress: ResMut<Progress>,
    mut new_best: ResMut<NewBest>,
) {
    let (Phase::Results { outcome, .. }, Some(mine)) = (room.phase, room.standing(room.me)) else {
        new_best.0 = false;
        return;
    };
    let is_usual =
        matches!(session.solo_request(), Some(SessionRequest::Solo(options)) if options.is_usual());
    new_best.0 |= match session.solo().filter(|_| is_usual) {
        Some((ModeName::Campaign, difficulty)) => {
            let is_complete = outcome == Outcome::Won && room.is_last_stage();
            is_complete && progress.record_score(ModeName::Campaign, difficulty, mine.total.into())
        }
        Some((ModeName::Crypt, _)) | None => false,
        Some((mode, difficulty)) => progress.record_score(mode, difficulty, mine.score.points.into()),
    };
}
