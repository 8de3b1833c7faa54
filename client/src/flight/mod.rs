//! The flight, drawn and steered.
//!
//! The planes stay at z = 0, facing −Z, and the world moves past them, so no coordinate grows with the
//! length of a run. The columns stand on x = 0, where the plane that the camera follows flies too.

mod backdrop;
mod camera;
mod columns;
mod effects;
mod hud;
mod moment;
mod planes;
mod sky;
mod sound;
mod squadron;

use bevy::prelude::*;
use bevy::shader::load_shader_library;
use sortie_flight::{Flight, Goal};

pub(crate) use self::backdrop::Backdrop;
use crate::controls::{Action, Controls};
use crate::round::{ActiveGame, InputSender, Round, RoundLabels};

const GAME: ActiveGame = ActiveGame::of::<Flight>();

pub(crate) fn plugin(app: &mut App) {
    crate::round::add_game::<Flight>(app);
    load_shader_library!(app, "noise.wgsl");
    app.configure_sets(Update, (Step::Read, Step::Direct, Step::Draw).chain());
    app.configure_sets(Update, InRound.run_if(in_state(GAME)));
    app.add_plugins((moment::plugin, squadron::plugin, camera::plugin, backdrop::plugin));
    app.add_plugins((sky::plugin, planes::plugin, columns::plugin, effects::plugin));
    app.add_plugins((hud::plugin, sound::plugin));
    app.add_systems(OnEnter(GAME), enter).add_systems(Update, steer.in_set(InRound));
}

/// The order of a frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Step {
    /// Makes sense of the round.
    Read,
    /// Says where the planes and the camera are.
    Direct,
    Draw,
}

/// Systems that need a round, and so have no part in the backdrop.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct InRound;

/// The parent of all that is in the air, in a round or in the backdrop. It comes with a sky.
#[derive(Component, Default)]
#[require(Transform, Visibility)]
struct Stage {
    /// How far the scenery has moved past.
    flown_m: f64,
}

fn enter(round: Res<Round<Flight>>, mut commands: Commands) {
    let goal = match round.replica.goal() {
        Goal::HighScore => "Take as many stars as you can.".into(),
        Goal::Campaign => format!("Get any one pilot past column {}.", round.replica.tuning().goal_column),
    };
    let (title, place) = ("Flight".into(), "Above the clouds".into());
    commands.insert_resource(RoundLabels { title, place, goal, columns: ["Score", "Stars", "Lives"] });
    commands.spawn((Stage::default(), DespawnOnExit(GAME)));
}

/// However brief a tap, it is held for long enough that a tick sees it.
fn steer(controls: Res<Controls>, time: Res<Time<Real>>, mut tap_s: Local<f32>, input_sender: InputSender) {
    *tap_s = if controls.was_pressed(Action::Climb) {
        1.2 * sortie_core::TICK_S
    } else {
        *tap_s - time.delta_secs()
    };
    let held = controls.is_held(Action::Climb) || *tap_s > 0.0;
    input_sender.set_input::<Flight>(|button| button.held = held);
}
