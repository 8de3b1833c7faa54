//! The flight game's rendering, sound and input.
//!
//! The planes stay at z = 0, facing −Z, and the world moves past them, so no coordinate grows with the
//! length of a run. The columns stand on x = 0, where the plane that the camera follows flies too.

mod airfield;
mod backdrop;
mod camera;
mod columns;
mod effects;
mod frame;
mod ghost;
mod hud;
mod landing;
mod lanes;
mod planes;
mod sky;
mod sound;

use bevy::prelude::*;
use bevy::shader::load_shader_library;
use sortie_core::clean_text;
use sortie_flight::{Destination, Flight, Goal};
use sortie_map::Builtin;

pub(crate) use self::backdrop::Backdrop;
use self::sky::Weather;
use crate::controls::{Action, Controls};
use crate::free_camera::FreeCameraSystems;
use crate::round::{ActiveGame, InputSender, MAX_NAME_CHARS, Round, RoundLabels};

const GAME: ActiveGame = ActiveGame::of::<Flight>();

pub(crate) fn plugin(app: &mut App) {
    crate::round::add_game::<Flight>(app);
    load_shader_library!(app, "noise.wgsl");
    app.configure_sets(
        Update,
        (FlightSystems::ReadRound, FlightSystems::Position, FreeCameraSystems, FlightSystems::Draw).chain(),
    );
    app.configure_sets(Update, InRound.run_if(in_state(GAME)));
    app.add_plugins((frame::plugin, lanes::plugin, camera::plugin, backdrop::plugin));
    app.add_plugins((sky::plugin, planes::plugin, columns::plugin, effects::plugin));
    app.add_plugins((airfield::plugin, ghost::plugin, hud::plugin, sound::plugin));
    app.add_systems(OnEnter(GAME), start_round);
    app.add_systems(Update, write_input.in_set(InRound));
}

/// The stages of a frame, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum FlightSystems {
    /// Fills in the [`FlightFrame`](frame::FlightFrame) from the round.
    ReadRound,
    /// Positions the planes and the camera.
    Position,
    /// Updates the scenery, effects, HUD and sound.
    Draw,
}

/// The systems that need a round, and so do not run for the menus' backdrop.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct InRound;

/// The parent of the planes and the scenery, in a round or in the backdrop. Adding it spawns the sky.
#[derive(Component, Default)]
#[require(Transform, Visibility)]
struct FlightScene {
    /// How far the scenery has moved past.
    flown_m: f64,
    weather: Weather,
    /// A place that clouds and islands keep away from.
    clearing: Option<Vec3>,
}

fn start_round(round: Res<Round<Flight>>, mut commands: Commands) {
    let destination = round.replica.destination();
    let goal = match round.replica.goal() {
        Goal::HighScore => "Take as many stars as you can.".into(),
        Goal::Campaign if destination.is_some() => "Get one pilot through. Stars buy upgrades.".into(),
        Goal::Campaign => format!("Get any one pilot past column {}.", round.replica.tuning().goal_column),
    };
    let title = "Flight".into();
    let place = destination.map_or_else(|| "Above the clouds".into(), |it| format!("To {}", place_name(it)));
    commands.insert_resource(RoundLabels { title, place, goal, columns: ["Score", "Stars", "Lives"] });
    let weather = destination.map(|it| Weather::of_chapter(it.chapter)).unwrap_or_default();
    commands.spawn((FlightScene { weather, ..default() }, DespawnOnExit(GAME)));
}

/// A destination's name, as it stands in a sentence.
fn place_name(Destination { map, .. }: &Destination) -> String {
    if Builtin::named(map).is_some() { format!("the {map}") } else { clean_text(map, MAX_NAME_CHARS) }
}

/// Writes the climb button's state into the input. A very brief tap is held for long enough that a tick sees it.
fn write_input(
    round: Res<Round<Flight>>,
    controls: Res<Controls>,
    time: Res<Time<Real>>,
    mut tap_left_s: Local<f32>,
    input_sender: InputSender,
) {
    if controls.was_pressed(Action::Climb) {
        *tap_left_s = 1.2 * sortie_core::TICK_S;
    } else {
        *tap_left_s -= time.delta_secs();
    }
    let held = round.watched.is_none() && (controls.is_held(Action::Climb) || *tap_left_s > 0.0);
    input_sender.set_input::<Flight>(|button| button.held = held);
}
