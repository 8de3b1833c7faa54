//! `--screenshot`: saves one frame and exits.

use std::time::Duration;

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};

use crate::args::Args;
use crate::assets::{Loading, Shaders};
use crate::round::SceneStatus;
use crate::screens::Opening;
use crate::session::Session;

pub(crate) fn plugin(app: &mut App) {
    let is_wanted = |args: Res<Args>| args.screenshot.is_some();
    app.add_systems(Update, take_when_due.run_if(is_wanted.and_then(not(resource_exists::<Opening>))));
}

#[derive(Default)]
enum Progress {
    #[default]
    Loading,
    DueAt(Duration),
    Taken,
}

fn take_when_due(
    mut progress: Local<Progress>,
    (args, time): (Res<Args>, Res<Time<Real>>),
    (loading, shaders, shown, session): (Res<Loading>, Res<Shaders>, Res<SceneStatus>, Option<Res<Session>>),
    mut commands: Commands,
) {
    match *progress {
        Progress::Loading if loading.is_done && (session.is_none() || shown.is_ready()) => {
            *progress = Progress::DueAt(time.elapsed().saturating_add(args.after));
        }
        Progress::DueAt(due) if time.elapsed() >= due && shaders.are_ready() => {
            commands.spawn(Screenshot::primary_window()).observe(save);
            *progress = Progress::Taken;
        }
        _ => {}
    }
}

fn save(captured: On<ScreenshotCaptured>, args: Res<Args>, mut exit: MessageWriter<AppExit>) {
    let Some(path) = &args.screenshot else { return };
    let write = || anyhow::Ok(captured.image.clone().try_into_dynamic()?.to_rgb8().save(path)?);
    exit.write(write().map_or_else(
        |cause| {
            crate::stderr::print(format!("Cannot save {}: {cause}.", path.display()));
            AppExit::error()
        },
        |()| AppExit::Success,
    ));
}
