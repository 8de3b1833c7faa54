//! Records the fewest turns in which the player has won each shipped level, on any server and in any mode.

use bevy::prelude::*;
use sortie_core::Replica;
use sortie_crypt::{Crypt, builtin};

use super::{CryptSystems, GAME};
use crate::args::Args;
use crate::round::{Room, Round, RoundReport, reset};
use crate::settings::Progress;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<LevelWithMove>();
    let is_played_by_hand =
        |args: Res<Args>, round: Res<Round<Crypt>>| !args.autopilot && round.watched.is_none();
    app.add_systems(
        Update,
        record_win.in_set(CryptSystems::Logic).run_if(in_state(GAME).and_then(is_played_by_hand)),
    );
    app.add_systems(OnExit(GAME), reset::<RoundReport>);
}

/// The round's number and the room of its run, if the player has moved a hero there. It is kept here because the
/// replica is rebuilt after a lost connection, and then forgets it.
#[derive(Resource, Default)]
struct LevelWithMove(Option<(u8, u32)>);

/// A win counts only if the player moved a hero, because a partner can win a shared board alone.
fn record_win(
    round: Res<Round<Crypt>>,
    room: Res<Room>,
    mut level_with_move: ResMut<LevelWithMove>,
    mut progress: ResMut<Progress>,
    mut report: ResMut<RoundReport>,
) {
    let replica = &round.replica;
    let level = room.round.map(|info| (info.number, replica.scene()));
    let had_moved = level_with_move.0 == level && replica.board().turns() > 0;
    level_with_move.0 = level.filter(|_| had_moved || replica.has_moved());
    let Some(turns) = replica.winning_turns().filter(|_| level_with_move.0.is_some()) else { return };
    let level = replica.level();
    let shipped =
        builtin().iter().find(|it| it.level.par() == level.par() && it.level.grid() == level.grid());
    // The record is read first, since a write has the file saved.
    if let Some(shipped) = shipped.filter(|it| progress.fewest_turns(it.id).is_none_or(|best| turns < best)) {
        report.is_new_best = progress.record_level(shipped.id, turns);
    }
}
