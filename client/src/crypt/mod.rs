//! The crypt, drawn and steered.
//!
//! What stands where always comes from the replica's board, so an undo, a refusal or a late join needs no
//! code of its own. Effects are only cues.

mod aftermath;
mod framing;
mod glyphs;
mod hint;
mod hud;
mod input;
mod scene;
mod sound;

use bevy::prelude::*;
use sortie_crypt::{Cell, Crypt, Direction};

use crate::round::{ActiveGame, Round, RoundLabels};

const GAME: ActiveGame = ActiveGame::of::<Crypt>();
/// How long a step or a turn takes.
const STEP_S: f32 = 1.0 / 6.0;

pub(crate) fn plugin(app: &mut App) {
    crate::round::add_game::<Crypt>(app);
    app.configure_sets(Update, (Step::Decide, Step::Pose, Step::Label).chain().run_if(in_state(GAME)));
    app.add_plugins((aftermath::plugin, input::plugin, hint::plugin, framing::plugin, glyphs::plugin));
    app.add_plugins((scene::plugin, hud::plugin, sound::plugin));
    app.add_systems(OnEnter(GAME), describe);
}

/// The parts of a frame, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Step {
    Decide,
    Pose,
    Label,
}

fn describe(round: Res<Round<Crypt>>, mut commands: Commands) {
    let (title, goal) = match (round.replica.is_race(), round.replica.board().enemies_left()) {
        (true, 0) => ("Crypt", "Reach the door in the fewest turns."),
        (true, _) => ("Crypt", "Slay every skeleton and reach the door in the fewest turns."),
        (false, 0) => ("Crypt together", "Get every knight out."),
        (false, _) => ("Crypt together", "Slay every skeleton and get every knight out."),
    };
    commands.insert_resource(RoundLabels {
        title: title.into(),
        place: round.replica.level().name().into(),
        goal: goal.into(),
        columns: ["Points", "Turns", "Seconds"],
    });
}

/// The middle of a cell's floor.
fn centre(cell: Cell) -> Vec3 {
    Vec3::new(cell.x.into(), 0.0, cell.y.into())
}

/// Turns a model, which faces north, to face `direction`.
fn heading(direction: Direction) -> Quat {
    let (x, y) = direction.offset();
    Quat::from_rotation_y(f32::atan2(-f32::from(x), -f32::from(y)))
}

/// The board of a shipped level after some moves.
#[cfg(test)]
fn board_after(id: &str, moves: &str) -> sortie_crypt::Board {
    let level = sortie_crypt::builtin().iter().find(|it| it.id == id).unwrap().level.clone();
    sortie_crypt::Attempt::replay(level, &sortie_crypt::Move::read(moves).unwrap()).unwrap().board().clone()
}
