//! What each of a watcher's actions does to the viewer.

use std::time::Duration;

use bevy::prelude::*;
use sortie_core::{PlayerId, TICK_HZ};
use sortie_netclient::{Camera, Viewer};
use sortie_replay::ReplayError;

use super::clock::WatchClock;
use super::failure::WatchFailure;
use super::marks;
use crate::controls::{Action, Controls};
use crate::screens::ScreenSystems;
use crate::session::{WatchSession, Watching};

/// How far a skip goes.
const SKIP_TICKS: f64 = 5.0 * TICK_HZ as f64;
/// These repeat while they are held.
const REPEATING: [Action; 4] = [Action::SkipBack, Action::SkipForward, Action::StepBack, Action::StepForward];
const REPEAT_AFTER_S: f32 = 0.4;
const REPEAT_EVERY_S: f32 = 0.1;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, apply_presses.in_set(ScreenSystems::Navigate).run_if(super::has_round));
}

/// The player whose marks stand out. The other cameras favour nobody.
pub(super) fn followed(viewer: &Viewer) -> Option<PlayerId> {
    viewer.seat().filter(|_| viewer.camera() == Camera::Follow)
}

#[derive(Default)]
struct HoldRepeat {
    action: Option<Action>,
    until_next_s: f32,
}

impl HoldRepeat {
    /// Follows the held action for a frame, and returns it if it repeats in this one.
    fn advance(&mut self, held: Option<Action>, is_new: bool, seconds: f32) -> Option<Action> {
        if is_new || held != self.action {
            *self = Self { action: held, until_next_s: REPEAT_AFTER_S };
            return None;
        }
        // A tap that spans one slow frame must not count as a hold.
        self.until_next_s -= seconds.min(REPEAT_EVERY_S);
        if self.until_next_s > 0.0 {
            return None;
        }
        self.until_next_s = REPEAT_EVERY_S;
        held
    }
}

fn apply_presses(
    controls: Res<Controls>,
    watch: Res<WatchSession>,
    watching: Res<Watching>,
    time: Res<Time<Real>>,
    mut repeat: Local<HoldRepeat>,
    mut clock: ResMut<WatchClock>,
    mut failures: MessageWriter<WatchFailure>,
) {
    let held = REPEATING.into_iter().find(|&action| controls.is_held(action));
    let repeated = repeat.advance(held, held.is_some_and(|it| controls.was_pressed(it)), time.delta_secs());
    let mut viewer = watching.viewer();
    for action in controls.presses().iter().copied().chain(repeated) {
        let before = viewer.position();
        if let Err(cause) = apply(action, &mut viewer) {
            failures.write(WatchFailure(watch.request().failure(cause)));
            return;
        }
        if action == Action::StepForward {
            let ticks = (viewer.position() - before).max(0.0);
            clock.stepped += Duration::from_secs_f64(ticks / f64::from(TICK_HZ));
        }
    }
}

fn apply(action: Action, viewer: &mut Viewer) -> Result<(), ReplayError> {
    match action {
        Action::PreviousPlayer | Action::NextPlayer => {
            viewer.follow_neighbour(action == Action::NextPlayer)?;
        }
        Action::NextCamera => viewer.set_camera(match viewer.camera() {
            Camera::Follow => Camera::Auto,
            Camera::Auto => Camera::Free,
            Camera::Free => Camera::Follow,
        }),
        // A live round keeps its own time.
        _ if viewer.replay().is_live() => {}
        Action::PlayOrPause if viewer.is_at_end() => watch_again(viewer)?,
        Action::PlayOrPause => viewer.set_paused(!viewer.is_paused()),
        Action::Slower => viewer.set_speed(viewer.speed().slower()),
        Action::Faster => viewer.set_speed(viewer.speed().faster()),
        Action::SkipBack => viewer.seek(viewer.position() - SKIP_TICKS)?,
        Action::SkipForward if !viewer.is_at_end() => viewer.seek(viewer.position() + SKIP_TICKS)?,
        Action::StepBack | Action::StepForward => viewer.step(action == Action::StepForward)?,
        Action::PreviousMark | Action::NextMark => {
            let is_forward = action == Action::NextMark;
            let highlights = viewer.replay().highlights();
            let target = marks::skip_target(highlights, followed(viewer), viewer.position(), is_forward);
            // Before the first mark there is the start.
            if let Some(position) = target.or((!is_forward).then_some(0.0)) {
                viewer.seek(position)?;
            }
        }
        _ => {}
    }
    Ok(())
}

/// Plays from the start.
pub(super) fn watch_again(viewer: &mut Viewer) -> Result<(), ReplayError> {
    viewer.set_paused(false);
    viewer.seek(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_held_key_repeats_and_a_tap_in_slow_frames_does_not() {
        let repeats = |frames: usize, seconds: f32| {
            let mut repeat = HoldRepeat::default();
            (0..frames)
                .filter_map(|frame| repeat.advance(Some(Action::StepForward), frame == 0, seconds))
                .count()
        };
        assert_eq!([repeats(20, 1.0 / 64.0), repeats(3, 1.0)], [0, 0]);
        assert_eq!(repeats(64, 1.0 / 64.0), 6);
    }
}
