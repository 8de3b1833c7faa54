//! The crypt's rendering, sound and input.
//!
//! Positions always come from the replica's board, so an undo, a refusal or a late join needs no code of its
//! own. Effects only trigger animations and sounds.

mod camera;
mod delayed_board;
mod ghost;
mod glyphs;
mod hint;
mod hud;
mod input;
mod quest;
mod records;
mod scene;
mod sound;

use bevy::prelude::*;
use sortie_crypt::{Cell, Crypt, CryptReplica, Direction};

use self::delayed_board::DelayedBoard;
use self::quest::Quest;
use crate::round::{ActiveGame, Continuity, Room, Round, RoundLabels, SceneStatus};

const GAME: ActiveGame = ActiveGame::of::<Crypt>();
/// How long the animation of a step or a quarter turn takes.
const STEP_S: f32 = 1.0 / 6.0;
/// The colour of the words about the ghost.
const GHOST_COLOUR: Color = Color::srgb_u8(0xC4, 0xE4, 0xFF);

pub(crate) fn plugin(app: &mut App) {
    crate::round::add_game::<Crypt>(app);
    app.configure_sets(
        Update,
        (CryptSystems::Logic, CryptSystems::Scene, CryptSystems::Overlay)
            .chain()
            .run_if(in_state(GAME).and_then(is_scene_of_level)),
    );
    app.add_plugins((delayed_board::plugin, input::plugin, hint::plugin, camera::plugin, glyphs::plugin));
    app.add_plugins((scene::plugin, hud::plugin, sound::plugin, records::plugin, ghost::plugin));
    app.add_systems(OnEnter(GAME), set_round_labels);
    app.add_systems(Update, update_continuity.in_set(CryptSystems::Logic));
    let is_stale = in_state(GAME).and_then(not(is_scene_of_level));
    app.add_systems(Update, rebuild_scene.run_if(is_stale));
}

/// Whether the scene was built for the round's level. A damaged replay can change its level at any keyframe.
fn is_scene_of_level(round: Res<Round<Crypt>>, board: Res<DelayedBoard>) -> bool {
    round.replica.level() == board.level()
}

fn rebuild_scene(mut next: ResMut<NextState<ActiveGame>>) {
    next.set(ActiveGame::NONE);
}

/// The stages of a frame, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum CryptSystems {
    /// Sends input, and updates the delayed board and the camera.
    Logic,
    /// Animates the room and plays its sounds.
    Scene,
    /// Updates the HUD and the markers on the floor.
    Overlay,
}

fn set_round_labels(round: Res<Round<Crypt>>, room: Res<Room>, mut commands: Commands) {
    let (title, goal) = match (round.replica.is_race(), round.replica.board().enemies_left()) {
        _ if round.replica.run().is_some() => ("Crypt", Quest::of(&room).goal),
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

/// The first room of a visit has the loading screen, since its shaders may take a while. The rooms after it do not.
fn update_continuity(
    round: Res<Round<Crypt>>,
    room: Res<Room>,
    scene: Res<SceneStatus>,
    mut continuity: ResMut<Continuity>,
) {
    let is_campaign = room.round.is_some_and(|info| info.stage.is_some());
    let runs_into_next_level = round.replica.is_alone() && !is_campaign;
    // A watched round ends with its results.
    continuity.is_seamless = runs_into_next_level && round.watched.is_none();
    if scene.is_ready() {
        // A watcher can go back from the last room.
        let has_next_room =
            round.replica.run().is_some_and(|run| !run.is_last_room() || round.watched.is_some());
        continuity.skips_loading_screen = runs_into_next_level || has_next_room;
    }
}

/// Whether the room is the last of a run, whose door leads to the relic or to the story's end.
fn has_relic(replica: &CryptReplica) -> bool {
    replica.run().is_some_and(|run| run.is_last_room())
}

/// The middle of a cell's floor.
fn cell_centre(cell: Cell) -> Vec3 {
    Vec3::new(cell.x.into(), 0.0, cell.y.into())
}

/// The rotation that makes a model face `direction`. Models face north by default.
fn heading(direction: Direction) -> Quat {
    let (x, y) = direction.offset();
    Quat::from_rotation_y(f32::atan2(-f32::from(x), -f32::from(y)))
}

/// The board of a shipped level after some moves.
#[cfg(test)]
fn board_after(id: &str, moves: &str) -> sortie_crypt::Board {
    let level = sortie_crypt::builtin().iter().find(|builtin| builtin.id == id).unwrap().level.clone();
    sortie_crypt::Attempt::replay(level, &sortie_crypt::Move::read(moves).unwrap()).unwrap().board().clone()
}
