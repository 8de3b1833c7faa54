//! Ends a replay that cannot be played on, or a live room whose connection is lost, and says why.

use bevy::prelude::*;

use crate::args::Args;
use crate::screens::ScreenSystems;
use crate::screens::alert::Alerts;
use crate::screens::front::Front;
use crate::screens::pages::Connect;
use crate::session::WatchSession;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<WatchFailure>();
    app.add_systems(Update, report.before(ScreenSystems::Navigate).run_if(on_message::<WatchFailure>));
}

/// One sentence for the player.
#[derive(Message)]
pub(super) struct WatchFailure(pub(super) anyhow::Error);

fn report(
    mut failures: MessageReader<WatchFailure>,
    watch: Option<Res<WatchSession>>,
    args: Res<Args>,
    front: Option<ResMut<Front>>,
    mut alerts: ResMut<Alerts>,
    mut exit: MessageWriter<AppExit>,
    mut commands: Commands,
) {
    let (Some(WatchFailure(cause)), Some(watch)) = (failures.read().last(), watch) else { return };
    commands.remove_resource::<WatchSession>();
    if let Some(mut front) = front {
        return front.end_watch(cause, watch.request(), &mut commands);
    }
    if args.connect.is_some() || args.replay.is_some() {
        crate::stderr::print(cause);
    }
    if args.screenshot.is_some() {
        exit.write(AppExit::error());
    }
    if watch.is_live() {
        alerts.raise_with_retry("Disconnected", cause, Some(Connect::Watch(watch.request().clone())));
    } else {
        alerts.raise("The replay has stopped", cause);
    }
}
