//! Records the player's best results as rounds end, and the chapters of the campaign that they reach.

use bevy::prelude::*;
use sortie_core::Outcome;
use sortie_games::{CampaignStage, ChapterNumber, ModeName, Part};
use sortie_protocol::Phase;

use crate::args::Args;
use crate::screens::ScreenSystems;
use crate::session::{Room, Session, SessionRequest};
use crate::settings::Progress;

pub(super) fn plugin(app: &mut App) {
    let has_new_results = resource_changed::<Room>.and_then(|args: Res<Args>| !args.autopilot);
    let is_playing = resource_exists::<Session>.and_then(has_new_results);
    app.init_resource::<NewBest>();
    // The next results on screen may be a replay's.
    app.add_observer(|_: On<Remove, Session>, mut new_best: ResMut<NewBest>| new_best.0 = false);
    app.add_systems(Update, (record, record_chapter).run_if(is_playing).in_set(ScreenSystems::Navigate));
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
        Some((ModeName::Crypt | ModeName::Survival, _)) | None => false,
        Some((mode, difficulty)) => progress.record_score(mode, difficulty, mine.score.points.into()),
    };
}

/// Saves the chapter of a campaign that the player has started, alone or as its host.
fn record_chapter(room: Res<Room>, session: Res<Session>, mut progress: ResMut<Progress>) {
    // The story's own stage moves on one message before the phase does, and the round's moves with it.
    let number = room.story.as_ref().and(room.round).and_then(|round| round.stage);
    let stage = number.and_then(|(number, _)| CampaignStage::numbered(number));
    let chapter = stage.and_then(|stage| chapter_to_go_on_from(stage, room.phase));
    if let Some((chapter, difficulty)) = chapter.zip(session.own_difficulty(&room)) {
        progress.record_chapter(chapter, difficulty);
    }
}

/// A chapter is over as soon as its crypt is won. Nothing is saved before that, so a look at another chapter does not
/// cost the player their place.
fn chapter_to_go_on_from(stage: CampaignStage, phase: Phase) -> Option<ChapterNumber> {
    let is_won = matches!(phase, Phase::Results { outcome, .. } if outcome != Outcome::Lost);
    (is_won && stage.part == Part::Crypt).then(|| stage.chapter.next().unwrap_or(ChapterNumber::FIRST))
}

#[cfg(test)]
mod tests {
    use sortie_core::Tick;

    use super::*;

    #[test]
    fn only_a_won_crypt_moves_the_saved_chapter_on_and_the_last_leads_back_to_the_first() {
        let saved = |number, phase| {
            chapter_to_go_on_from(CampaignStage::numbered(number).unwrap(), phase).map(ChapterNumber::get)
        };
        let results = |outcome| Phase::Results { outcome, length: Tick(1), until: Tick(2) };
        assert_eq!([3, 6, 9].map(|number| saved(number, results(Outcome::Won))), [2, 3, 1].map(Some));
        assert_eq!([saved(3, results(Outcome::Lost)), saved(5, results(Outcome::Won))], [None; 2]);
        assert_eq!([saved(1, Phase::Playing { start: Tick(1) }), saved(7, Phase::Lobby)], [None; 2]);
    }
}
