//! The list of the replays in the data folder, and the pages on which one is watched, kept or deleted.

mod listing;

use std::path::Path;

use bevy::prelude::*;
use bevy::window::FileDragAndDrop;

use self::listing::Listing;
use super::{Connect, ConnectAttempt};
use crate::platform::{self, BackgroundTask};
use crate::screens::ScreenSystems;
use crate::screens::menu::{Menu, PageLayout};
use crate::screens::stack::{Screen, ScreenStack, is_showing};
use crate::session::{AnySession, PendingSession, WatchRequest};
use crate::settings::DataDir;
use crate::ui::UiViewport;

const REPLAYS_PER_PAGE: usize = 8;
const REPLAYS_PER_SHORT_PAGE: usize = 5;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ReplayList>();
    app.add_systems(Update, read_while_open.after(ScreenSystems::ReadInput).before(ScreenSystems::BuildMenu));
    let pages = (
        show_list.run_if(is_showing(Screen::Replays)),
        show_replay.run_if(is_showing(Screen::Replay)),
        confirm_deletion.run_if(is_showing(Screen::DeleteReplay)),
    );
    app.add_systems(Update, pages.in_set(ScreenSystems::BuildMenu));
    app.add_systems(Update, play_dropped_file.before(ScreenSystems::Navigate));
}

/// Something to do to the replay of that name in that data folder. An error is the end of a sentence.
type FolderChange = fn(&Path, &str) -> Result<(), String>;

/// The folder's replays, and why the last change or the reading itself failed.
type Reading = (Vec<Listing>, Option<String>);

#[derive(Resource, Default)]
struct ReplayList {
    /// There are none until the folder has been read.
    replays: Option<Vec<Listing>>,
    failure: Option<String>,
    task: Option<BackgroundTask<Reading>>,
    /// The page outlasts the list, so that a watcher comes back to where they were.
    page: usize,
    /// The name of the replay whose page is open.
    chosen: String,
}

impl ReplayList {
    fn chosen(&self) -> Option<Listing> {
        self.replays.as_ref()?.iter().find(|replay| replay.name == self.chosen).cloned()
    }

    /// Reads the folder off the frame, after making a change to the chosen replay, which has that verb.
    fn read(&mut self, data: &DataDir, change: Option<(&'static str, FolderChange)>) {
        let folder = data.0.clone();
        let name = self.chosen.clone();
        self.task = Some(BackgroundTask::spawn(async move || {
            let failure = change.and_then(|(verb, change)| {
                change(&folder, &name).err().map(|cause| format!("Cannot {verb} the replay: {cause}."))
            });
            match platform::list_replays(&folder) {
                Ok(replays) => (replays.into_iter().map(Listing::of).collect(), failure),
                Err(cause) => (Vec::new(), Some(format!("Cannot read the folder: {cause}."))),
            }
        }));
    }
}

/// Reads the folder afresh each time that the list opens.
fn read_while_open(screens: Res<ScreenStack>, data: Res<DataDir>, mut list: ResMut<ReplayList>) {
    if !screens.contains(Screen::Replays) {
        // A player who leaves the list for the title finds the newest replays the next time.
        let page = if screens.visible() == Some(Screen::Title) { 0 } else { list.page };
        *list = ReplayList { page, ..default() };
    } else if let Some((replays, failure)) = list.task.as_mut().and_then(BackgroundTask::poll) {
        list.replays = Some(replays);
        list.failure = failure;
        list.task = None;
    } else if list.replays.is_none() && list.task.is_none() {
        list.read(&data, None);
    }
}

fn show_list(
    data: Res<DataDir>,
    viewport: Res<UiViewport>,
    mut list: ResMut<ReplayList>,
    mut menu: ResMut<Menu>,
    mut screens: ResMut<ScreenStack>,
) {
    let ReplayList { replays, failure, page, chosen, .. } = &mut *list;
    let folder = platform::replay_folder(&data.0).display().to_string();
    menu.begin(PageLayout::Wide, "Replays");
    match replays.as_deref() {
        None => menu.text("Reading the folder…"),
        Some([]) if failure.is_none() => menu.text(
            "There are none yet. Each round that you play alone or host is recorded here. You can also copy a \
             replay into the folder, or drop one on this window.",
        ),
        Some(_) => {}
    }
    menu.note(format!("They are in {folder}"));
    let replays = replays.as_deref().unwrap_or_default();
    let per_page = if viewport.is_short() { REPLAYS_PER_SHORT_PAGE } else { REPLAYS_PER_PAGE };
    if !replays.is_empty() {
        *page = (*page).min((replays.len() - 1) / per_page);
    }
    for replay in menu.paged(replays, per_page, page) {
        if menu.entry(&replay.title, &replay.summary(viewport.is_narrow())) {
            chosen.clone_from(&replay.name);
            *failure = None;
            screens.open(Screen::Replay);
        }
        match &replay.round {
            Err(cause) => menu.help(cause),
            Ok(_) if viewport.is_narrow() => menu.help(replay.summary(false)),
            Ok(_) => {}
        }
    }
    menu.side_by_side(2);
    if menu.button("Copy the path") {
        menu.copy(&folder);
    }
    if menu.back_button("Back") {
        screens.back();
    }
    if let Some(failure) = failure {
        menu.warn(&*failure);
    }
}

fn show_replay(
    data: Res<DataDir>,
    mut list: ResMut<ReplayList>,
    mut menu: ResMut<Menu>,
    mut screens: ResMut<ScreenStack>,
    mut connect: MessageWriter<Connect>,
) {
    let Some(replay) = list.chosen() else { return screens.back() };
    menu.begin(PageLayout::Card, &replay.title);
    menu.text(match &replay.round {
        Ok(round) => format!("{}\n{}", replay.summary(false), round.scores).trim_end().to_owned(),
        Err(cause) => cause.clone(),
    });
    menu.note(&replay.file);
    if replay.round.is_ok() && menu.primary("Watch") {
        connect.write(Connect::Watch(WatchRequest::File(replay.path)));
    }
    if replay.round.is_ok() && !replay.is_recording {
        // The button stays once it has been used, so that a second press does not land on "Delete".
        if menu.button(if replay.is_kept { "Kept" } else { "Keep" }) && list.task.is_none() {
            list.read(&data, Some(("keep", platform::keep_replay)));
        }
        menu.help(match replay.is_kept {
            true => "Only you can delete this replay.",
            false => "The oldest replays are deleted to make room for new ones, unless you keep them.",
        });
    }
    menu.side_by_side(2);
    if menu.back_button("Back") {
        screens.back();
    }
    if !replay.is_recording && menu.button("Delete") {
        screens.open(Screen::DeleteReplay);
    }
    if let Some(failure) = &list.failure {
        menu.warn(failure);
    }
}

/// The safe button comes first and has the focus, so that a stray press of Enter deletes nothing.
fn confirm_deletion(
    data: Res<DataDir>,
    mut list: ResMut<ReplayList>,
    mut menu: ResMut<Menu>,
    mut screens: ResMut<ScreenStack>,
) {
    let Some(replay) = list.chosen() else { return screens.back() };
    menu.begin(PageLayout::Card, "Delete this replay?");
    menu.text(format!("{}\n{}", replay.title, replay.summary(false)));
    menu.note("It cannot be brought back.");
    menu.side_by_side(2);
    if menu.back_button("Cancel") {
        screens.back();
    }
    if menu.button("Delete it") && list.task.is_none() {
        list.read(&data, Some(("delete", platform::delete_replay)));
        screens.back();
        screens.close(Screen::Replay);
    }
}

/// A file that is dropped by accident must not take a player's seat from them, or stop the server that they host. It
/// is also ignored while a session is being opened.
fn play_dropped_file(
    mut drops: MessageReader<FileDragAndDrop>,
    session: AnySession,
    pending: Option<Res<PendingSession>>,
    attempt: Option<Res<ConnectAttempt>>,
    mut connect: MessageWriter<Connect>,
) {
    let is_hosting = session.server().is_some_and(|server| server.hosted_port().is_some());
    let is_free = session.play.is_none() && !is_hosting && pending.is_none() && attempt.is_none();
    for drop in drops.read().filter(|_| is_free) {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            connect.write(Connect::Watch(WatchRequest::File(path_buf.clone())));
        }
    }
}
