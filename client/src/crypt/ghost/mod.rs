//! The race against the ghost of the player's best win, on a level with one hero. The ghost never touches the board.

mod run;
#[cfg(test)]
mod tests;

use bevy::prelude::*;
use sortie_crypt::Crypt;

pub(super) use self::run::TimedTurn;
use self::run::{CryptRecorder, CryptRun, course_id};
use super::{CryptSystems, GAME};
use crate::ghosts::{Ghosts, RunConditions, add_ghosts};
use crate::round::{GameEffect, Round};
use crate::settings::Settings;

pub(super) fn plugin(app: &mut App) {
    add_ghosts::<CryptRun>(app);
    app.add_systems(OnEnter(GAME), start_race);
    app.add_systems(Update, update_race.in_set(CryptSystems::Logic));
}

/// The player's run on this level, and the one that it is up against.
#[derive(Resource)]
pub(super) struct GhostRace {
    /// There is none on a shared level, or in a watched round.
    recorder: Option<CryptRecorder>,
    /// The best run when the level began.
    ghost: Option<CryptRun>,
    is_shown: bool,
    /// How the player did, once they have won.
    verdict: Option<String>,
}

impl GhostRace {
    /// The turns that the ghost has taken at `tick`, and whether it is out. There are none if no ghost is shown.
    pub(super) fn ghost_turns(&self, tick: f64) -> Option<(&[TimedTurn], bool)> {
        Some(self.shown_ghost()?.taken_by(self.recorder.as_ref()?.clock_cs(tick)))
    }

    pub(super) fn verdict(&self) -> Option<&str> {
        self.shown_ghost().and(self.verdict.as_deref())
    }

    /// What there is to beat, and later who won.
    pub(super) fn caption(&self) -> Option<String> {
        self.verdict().map(str::to_owned).or_else(|| self.shown_ghost().map(CryptRun::caption))
    }

    fn shown_ghost(&self) -> Option<&CryptRun> {
        self.ghost.as_ref().filter(|_| self.is_shown)
    }
}

fn start_race(round: Res<Round<Crypt>>, ghosts: Res<Ghosts<CryptRun>>, mut commands: Commands) {
    let is_raced = round.replica.is_race() && round.watched.is_none();
    commands.insert_resource(GhostRace {
        recorder: is_raced.then(|| CryptRecorder::new(round.replica.board())),
        ghost: ghosts.best(&course_id(round.replica.level())).filter(|_| is_raced).cloned(),
        is_shown: false,
        verdict: None,
    });
}

fn update_race(
    round: Res<Round<Crypt>>,
    settings: Res<Settings>,
    conditions: RunConditions,
    mut game_effects: MessageReader<GameEffect<Crypt>>,
    mut race: ResMut<GhostRace>,
    mut ghosts: ResMut<Ghosts<CryptRun>>,
) {
    let replica = &round.replica;
    let effects: Vec<_> = game_effects.read().map(|message| message.effect).collect();
    race.is_shown = settings.ghosts && round.watched.is_none();
    let Some(recorder) = race.recorder.as_mut().filter(|_| round.watched.is_none()) else { return };
    recorder.observe(effects.into_iter(), replica.board(), round.view.tick);
    if replica.winning_turns().is_some()
        && let Some(run) = recorder.finish(replica.hinted())
        && conditions.is_played_by_hand()
    {
        race.verdict = race.ghost.as_ref().map(|ghost| run.verdict(ghost));
        ghosts.offer(&course_id(replica.level()), &run);
    }
}
