//! Records the player's best results as rounds end.

use bevy::prelude::*;
use sortie_core::Outcome;
use sortie_crypt::{Crypt, CryptReplica, builtin};
use sortie_games::ModeName;
use sortie_protocol::Phase;

use crate::args::Args;
use crate::screens::ScreenSystems;
use crate::session::{Room, Session, SessionRequest};
use crate::settings::Progress;

pub(super) fn plugin(app: &mut App) {
    let has_new_results = resource_changed::<Room>.and_then(|args: Res<Args>| !args.autopilot);
    let is_playing = resource_exists::<Session>.and_then(has_new_results);
    app.init_resource::<NewBest>().init_resource::<RoundWithMove>();
    let systems = (track_moves.run_if(resource_exists::<Session>), record.run_if(is_playing));
    app.add_systems(Update, systems.chain().in_set(ScreenSystems::Navigate));
}

/// Whether the results on screen beat the player's record.
#[derive(Resource, Default)]
pub(super) struct NewBest(pub(super) bool);

/// The number of the round under way, if the player has moved a hero in it. It is kept here because the replica is
/// rebuilt after a lost connection, and then forgets it.
#[derive(Resource, Default)]
struct RoundWithMove(Option<u8>);

fn track_moves(session: Res<Session>, mut round_with_move: ResMut<RoundWithMove>) {
    let (round, has_moved) = session.network.with(|client, _| {
        let has_moved = client.replica::<Crypt>().is_some_and(CryptReplica::has_moved);
        (client.room().round.map(|round| round.number), has_moved)
    });
    let had_moved = round_with_move.0 == round && !session.is_added();
    round_with_move.0 = round.filter(|_| has_moved || had_moved);
}

/// The index of the built-in crypt level that is being played, if one is.
pub(super) fn built_in_level(session: &Session) -> Option<usize> {
    let grid = session.network.with(|client, _| client.replica::<Crypt>().map(|it| it.level().grid()))?;
    builtin().iter().position(|it| it.level.grid() == grid)
}

/// Records a level's turns on any server, but only if the player moved a hero, because those who only watched share
/// the party's score too. Records a score only in solo play, with the usual bots and limit.
fn record(
    room: Res<Room>,
    session: Res<Session>,
    round_with_move: Res<RoundWithMove>,
    mut progress: ResMut<Progress>,
    mut new_best: ResMut<NewBest>,
) {
    let (Phase::Results { outcome, .. }, Some(mine)) = (room.phase, room.standing(room.me)) else {
        new_best.0 = false;
        return;
    };
    if let Some(level) =
        built_in_level(&session).filter(|_| mine.score.campaign_score > 0 && round_with_move.0.is_some())
    {
        new_best.0 |= progress.record_level(builtin()[level].id, mine.score.tallies[0]);
    }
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
