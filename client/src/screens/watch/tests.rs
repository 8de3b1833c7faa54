//! Tests of a watcher's controls and clock together, on a stored replay and a virtual clock.

use std::time::Duration;

use bevy::prelude::*;
use bevy::tasks::block_on;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use sortie_netclient::Camera;

use super::failure::WatchFailure;
use super::{clock, commands};
use crate::controls::{Action, Controls};
use crate::round::SceneStatus;
use crate::screens::stack::{Screen, ScreenStack};
use crate::session::{WatchRequest, WatchSession, Watching};
use crate::settings::DataDir;

/// Three planes, for 34 seconds.
const FLIGHT: &[u8] = include_bytes!("../../../../tests/replays/format-1/flight.sortie");
const FRAME: Duration = Duration::from_millis(100);

struct Watcher(App);

impl Watcher {
    /// A replay whose scene is still loading.
    fn loading() -> Self {
        let request = WatchRequest::Bytes { name: "flight".into(), bytes: FLIGHT.into() };
        let watch =
            block_on(WatchSession::open(request, default(), &DataDir(default()), &default())).unwrap();
        let mut app = App::new();
        app.add_plugins((TimePlugin, clock::plugin, commands::plugin)).add_message::<WatchFailure>();
        app.init_resource::<Controls>().init_resource::<SceneStatus>().init_resource::<ScreenStack>();
        app.insert_resource(watch).update();
        Self(app)
    }

    fn playing() -> Self {
        let mut watcher = Self::loading();
        watcher.0.insert_resource(SceneStatus::ready());
        watcher
    }

    fn watching(&self) -> &Watching {
        self.0.world().resource()
    }

    fn position_s(&self) -> f64 {
        self.watching().viewer().position() / 60.0
    }

    /// Presses in a frame that takes no time.
    fn press(&mut self, actions: &[Action]) {
        self.0.insert_resource(Controls::pressing(actions));
        self.frame(Duration::ZERO);
        self.0.insert_resource(Controls::default());
    }

    /// Runs a frame, and returns how many milliseconds passed in the replay and in the scene.
    fn frame(&mut self, length: Duration) -> [i64; 2] {
        let before = self.position_s();
        self.0.insert_resource(TimeUpdateStrategy::ManualDuration(length)).update();
        let scene_s = self.0.world().resource::<Time>().delta_secs_f64();
        [self.position_s() - before, scene_s].map(|seconds| (seconds * 1000.0).round() as i64)
    }
}

#[test]
fn the_scene_stops_slows_and_steps_with_the_replay() {
    let mut watcher = Watcher::playing();
    assert_eq!(watcher.frame(FRAME), [100, 100]);
    watcher.press(&[Action::Slower; 2]);
    assert_eq!(watcher.frame(FRAME), [25, 25]);
    watcher.press(&[Action::Faster; 9]);
    assert_eq!(watcher.frame(FRAME), [800, 800]);
    watcher.press(&[Action::PlayOrPause]);
    assert_eq!(watcher.frame(FRAME), [0, 0]);

    let before = watcher.position_s();
    watcher.press(&[Action::StepForward; 2]);
    let stepped_ms = ((watcher.position_s() - before) * 1000.0).round() as i64;
    assert!(stepped_ms > 0);
    assert_eq!([watcher.frame(FRAME), watcher.frame(FRAME)], [[0, stepped_ms], [0, 0]]);

    watcher.0.world_mut().remove_resource::<WatchSession>();
    assert_eq!(watcher.frame(FRAME)[1], 100);
}

#[test]
fn a_slow_frame_costs_the_replay_no_time_and_an_absence_does_not_skip_it() {
    let mut watcher = Watcher::playing();
    assert_eq!(watcher.frame(Duration::from_secs(2))[0], 2000);
    assert_eq!(watcher.frame(Duration::from_secs(600))[0], 3000);
}

#[test]
fn a_replay_waits_for_its_scene_and_under_its_menu() {
    assert_eq!(Watcher::loading().frame(FRAME), [0, 100]);
    let mut watcher = Watcher::playing();
    watcher.0.world_mut().resource_mut::<ScreenStack>().open(Screen::Pause);
    assert_eq!(watcher.frame(FRAME), [0, 0]);
    watcher.0.world_mut().resource_mut::<ScreenStack>().close_all();
    assert_eq!(watcher.frame(FRAME), [100, 100]);
}

#[test]
fn skips_stop_at_the_ends_and_play_at_the_end_starts_again() {
    let mut watcher = Watcher::playing();
    let start = watcher.position_s();
    watcher.press(&[Action::SkipBack, Action::SkipForward, Action::SkipForward, Action::SkipBack]);
    assert!((watcher.position_s() - start - 5.0).abs() < 1e-9);
    watcher.press(&[Action::PlayOrPause]);
    watcher.press(&[Action::SkipForward; 9]);
    assert!(watcher.watching().viewer().is_at_end());
    watcher.press(&[Action::PlayOrPause]);
    assert_eq!(watcher.position_s(), start);
    assert_eq!(watcher.frame(FRAME), [100, 100]);
}

#[test]
fn the_cameras_and_the_players_go_round_and_choosing_a_player_follows_them() {
    let mut watcher = Watcher::playing();
    let mut after = |action| {
        watcher.press(&[action]);
        let viewer = watcher.watching().viewer();
        (viewer.camera(), viewer.seat())
    };
    let cameras = [Action::NextCamera; 5].map(&mut after);
    assert_eq!(
        cameras.map(|it| it.0),
        [Camera::Auto, Camera::Free, Camera::Follow, Camera::Auto, Camera::Free]
    );
    let [second, third, first] = [Action::NextPlayer; 3].map(&mut after);
    assert_eq!(first, (Camera::Follow, cameras[4].1));
    assert!(second != first && third != second);
    assert_eq!(after(Action::PreviousPlayer), third);
}
