//! Advances the watched round, and keeps Bevy's virtual time in step with it. Animations, particles and tracers run on
//! that time, so they stop and slow with the round. Menus and the free camera run on real time.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeSystems;
use sortie_netclient::Viewer;

use super::failure::WatchFailure;
use crate::round::SceneStatus;
use crate::screens::stack::{Screen, ScreenStack};
use crate::session::{CopyRoom, WatchSession, Watching};

/// A longer gap between frames is a hidden tab or a sleeping computer, which must not skip the replay.
const MAX_FRAME_TIME: Duration = Duration::from_secs(3);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<WatchClock>().add_observer(restore_time);
    let is_watching = resource_exists::<WatchSession>;
    app.add_systems(First, pace_scene.before(TimeSystems).run_if(is_watching));
    app.add_systems(First, (advance, step_scene).after(TimeSystems).before(CopyRoom).run_if(is_watching));
}

/// What the bar's controls ask of time, besides what the viewer itself holds.
#[derive(Resource, Default)]
pub(super) struct WatchClock {
    /// Whether the timeline is being dragged, which holds the replay still.
    pub(super) is_scrubbing: bool,
    /// How far the round has been stepped forward since the last frame.
    pub(super) stepped: Duration,
    /// Whether something other than the viewer's own pause stops a replay in this frame.
    is_held: bool,
}

/// How fast the scene's time runs for that viewer, or `None` if it stands still.
fn scene_speed(viewer: &Viewer, is_held: bool) -> Option<f64> {
    if viewer.is_at_end() {
        // Behind the results the last shots land and the last bodies fall. A round that was cut short just stops.
        let has_results = viewer.replay().ending().is_some_and(|ending| ending.outcome.is_some());
        return (has_results && !is_held).then_some(1.0);
    }
    (!is_held && !viewer.is_paused() && !viewer.is_buffering()).then(|| viewer.speed().factor())
}

fn pace_scene(
    watch: Res<WatchSession>,
    watching: Option<Res<Watching>>,
    scene: Res<SceneStatus>,
    screens: Res<ScreenStack>,
    mut clock: ResMut<WatchClock>,
    mut time: ResMut<Time<Virtual>>,
) {
    let is_under_menu = screens.contains(Screen::Pause) || screens.contains(Screen::Alert);
    clock.is_held = !watch.is_live() && (clock.is_scrubbing || is_under_menu);
    // A scene that is being built needs time to settle, whether or not the round will then be paused.
    let drawn = watching.filter(|_| scene.is_ready());
    match drawn.map_or(Some(1.0), |watching| scene_speed(&watching.viewer(), clock.is_held)) {
        Some(speed) => {
            time.unpause();
            time.set_relative_speed_f64(speed);
        }
        None => time.pause(),
    }
}

/// The viewer takes real time, since virtual time drops most of a slow frame.
fn advance(
    mut watch: ResMut<WatchSession>,
    watching: Option<Res<Watching>>,
    scene: Res<SceneStatus>,
    clock: Res<WatchClock>,
    time: Res<Time<Real>>,
    mut failures: MessageWriter<WatchFailure>,
    mut commands: Commands,
) {
    let outcome = match watching {
        None => watch.take_viewer().map(|watching| {
            if let Some(watching) = watching {
                commands.insert_resource(watching);
            }
        }),
        Some(watching) => {
            let is_running = scene.is_ready() && !clock.is_held;
            let elapsed = if is_running { time.delta().min(MAX_FRAME_TIME) } else { Duration::ZERO };
            match watching.failure() {
                Some(cause) => Err(watch.request().failure(cause)),
                None => watch.advance(&mut watching.viewer(), elapsed),
            }
        }
    };
    failures.write_batch(outcome.err().map(WatchFailure));
}

/// Gives the scene the time of a frame's step, though it is paused.
fn step_scene(mut clock: ResMut<WatchClock>, mut scene_time: ResMut<Time<Virtual>>, mut time: ResMut<Time>) {
    let stepped = std::mem::take(&mut clock.stepped);
    if !stepped.is_zero() && scene_time.is_paused() {
        scene_time.advance_by(stepped);
        *time = scene_time.as_generic();
    }
}

fn restore_time(_: On<Remove, WatchSession>, mut clock: ResMut<WatchClock>, mut time: ResMut<Time<Virtual>>) {
    *clock = WatchClock::default();
    time.unpause();
    time.set_relative_speed(1.0);
}
