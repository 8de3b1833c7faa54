//! `--screenshot`: saves one frame and exits.

use std::time::Duration;

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};

use crate::args::Args;
use crate::assets::{Loading, Shaders};
use crate::round::SceneStatus;
use crate::screens::PendingStartScreen;
use crate::session::{AnySession, PendingSession};

pub(crate) fn plugin(app: &mut App) {
    let is_wanted = |args: Res<Args>| args.screenshot.is_some();
    let is_pending = resource_exists::<PendingStartScreen>.or_else(resource_exists::<PendingSession>);
    app.add_systems(Update, take_when_due.run_if(is_wanted.and_then(not(is_pending))));
}

#[derive(Default)]
enum CaptureState {
    #[default]
    Loading,
    DueAt(Duration),
    Taken,
}

#[expect(clippy::too_many_arguments, reason = "it waits on everything that loads")]
fn take_when_due(
    mut state: Local<CaptureState>,
    args: Res<Args>,
    time: Res<Time<Real>>,
    loading: Res<Loading>,
    shaders: Res<Shaders>,
    scene: Res<SceneStatus>,
    session: AnySession,
    mut commands: Commands,
) {
    let has_no_round = !session.is_open() || session.watch.is_some_and(|watch| watch.is_waiting());
    match *state {
        CaptureState::Loading if loading.is_done && (has_no_round || scene.is_ready()) => {
            *state = CaptureState::DueAt(time.elapsed().saturating_add(args.after));
        }
        CaptureState::DueAt(due) if time.elapsed() >= due && shaders.are_ready() => {
            commands.spawn(Screenshot::primary_window()).observe(save);
            *state = CaptureState::Taken;
        }
        _ => {}
    }
}

fn save(captured: On<ScreenshotCaptured>, args: Res<Args>, mut exit: MessageWriter<AppExit>) {
    let Some(path) = &args.screenshot else { return };
    let write = || anyhow::Ok(captured.image.clone().try_into_dynamic()?.to_rgb8().save(path)?);
    match write() {
        Ok(()) => exit.write(AppExit::Success),
        Err(cause) => {
            crate::stderr::print(format!("Cannot save {}: {cause}.", path.display()));
            exit.write(AppExit::error())
        }
    };
}
