//! Keeps the player's best results as rounds end.

use bevy::prelude::*;
use sortie_core::Outcome;
use sortie_crypt::{Crypt, CryptReplica, builtin};
use sortie_games::ModeName;
use sortie_protocol::Phase;

use crate::args::Args;
use crate::screens::Step;
use crate::session::{Room, Session};
use crate::settings::Progress;

pub(super) fn plugin(app: &mut App) {
    let is_news = resource_changed::<Room>.and_then(|args: Res<Args>| !args.autopilot);
    let is_playing = resource_exists::<Session>.and_then(is_news);
    app.init_resource::<NewBest>().init_resource::<MovedIn>();
    let systems = (note_moves.run_if(resource_exists::<Session>), record.run_if(is_playing));
    app.add_systems(Update, systems.chain().in_set(Step::Route));
}

/// Whether the results on screen beat the player's record.
#[derive(Resource, Default)]
pub(super) struct NewBest(pub(super) bool);

/// The number of the round under way, if the player has moved a hero in it. A replica that is opened afresh
/// after a lost connection does not know that.
#[derive(Resource, Default)]
struct MovedIn(Option<u8>);

fn note_moves(session: Res<Session>, mut moved_in: ResMut<MovedIn>) {
    let (round, has_moved) = session.online.with(|client, _| {
        let has_moved = client.replica::<Crypt>().is_some_and(CryptReplica::has_moved);
        (client.room().round.map(|round| round.number), has_moved)
    });
    let had_moved = moved_in.0 == round && !session.is_added();
    moved_in.0 = round.filter(|_| has_moved || had_moved);
}

/// Which of the built-in levels is being played, if any.
pub(super) fn shipped_level(session: &Session) -> Option<usize> {
    let grid = session.online.with(|client, _| client.replica::<Crypt>().map(|it| it.level().grid()))?;
    builtin().iter().position(|it| it.level.grid() == grid)
}

/// A level counts wherever it is won, for those who moved a hero: a party's watchers share its score too.
/// A score counts only in solo play, where the rules are known.
fn record(
    room: Res<Room>,
    session: Res<Session>,
    moved_in: Res<MovedIn>,
    mut progress: ResMut<Progress>,
    mut new_best: ResMut<NewBest>,
) {
    let (Phase::Results { outcome, .. }, Some(mine)) = (room.phase, room.standing(room.me)) else {
        new_best.0 = false;
        return;
    };
    if let Some(level) =
        shipped_level(&session).filter(|_| mine.score.campaign_score > 0 && moved_in.0.is_some())
    {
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
