//! Keeps the furthest wave that the player has reached in survival.

use bevy::prelude::*;
use sortie_shooter::{Rules, Shooter};

use crate::args::Args;
use crate::round::{ActiveGame, Round};
use crate::screens::ScreenSystems;
use crate::session::{Room, Session};
use crate::settings::Progress;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<SurvivalRun>();
    let is_in_shooter = in_state(ActiveGame::of::<Shooter>()).and_then(resource_exists::<Round<Shooter>>);
    app.add_systems(Update, (forget, follow.run_if(is_in_shooter)).chain().in_set(ScreenSystems::Navigate));
}

/// How far the party has got, while a round of survival is on.
#[derive(Resource, Default)]
pub(super) struct SurvivalRun(pub(super) Option<WaveRecord>);

#[derive(Clone, Copy)]
pub(super) struct WaveRecord {
    /// The server's number for the round, which a resume does not change.
    round: u8,
    pub(super) wave: u8,
    /// The player's best at this difficulty, before this round.
    pub(super) earlier_best: Option<u8>,
    /// A round counts only for a player who has been in it since its first wave.
    counts: bool,
}

impl WaveRecord {
    pub(super) fn is_new_best(self) -> bool {
        self.counts && self.wave > self.earlier_best.unwrap_or(0)
    }
}

fn forget(room: Res<Room>, session: Option<Res<Session>>, mut run: ResMut<SurvivalRun>) {
    // A client that is resuming knows of no round for a moment.
    let is_other_round = |record: &mut WaveRecord| room.round.is_some_and(|it| it.number != record.round);
    run.0.take_if(|record| session.is_none_or(|it| it.is_added()) || is_other_round(record));
}

/// Records each wave as it begins, so that a player who leaves before the end keeps it.
fn follow(
    room: Res<Room>,
    round: Res<Round<Shooter>>,
    args: Res<Args>,
    mut run: ResMut<SurvivalRun>,
    mut progress: ResMut<Progress>,
) {
    let round = round.live();
    let setup = &round.replica.setup;
    let is_on = setup.rules == Rules::Survival && (room.is_playing() || room.is_over());
    let Some(info) = room.round.filter(|_| is_on) else { return };
    let wave = round.view.own.to.status.wave;
    // A watched round is nobody's record, and is not compared with one.
    let is_played = round.watched.is_none();
    let best = progress.best_wave(setup.difficulty).filter(|_| is_played);
    let counts = wave <= 1 && !args.autopilot && is_played;
    let record = run.0.get_or_insert(WaveRecord { round: info.number, wave, earlier_best: best, counts });
    record.wave = record.wave.max(wave);
    if is_played && record.counts && record.wave > best.unwrap_or(0) {
        progress.record_wave(setup.difficulty, record.wave);
    }
}
