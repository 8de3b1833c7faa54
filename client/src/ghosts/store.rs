//! Loads each game's ghosts at the start, and saves new ones off the frame.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy::window::ExitSystems;

use super::best_runs::{BestRuns, CourseId, FormatError, MAX_FILE_BYTES, Run};
use crate::platform::{BackgroundTask, LockedFile, read_text};
use crate::settings::DataDir;

const FOLDER: &str = "ghosts";

/// Gives a game its [`Ghosts`].
pub(crate) fn add_ghosts<R: Run>(app: &mut App) {
    app.init_resource::<GhostFileTrouble>();
    let (ghosts, trouble) = Ghosts::<R>::open(&app.world().resource::<DataDir>().0);
    app.world_mut().resource_mut::<GhostFileTrouble>().report(trouble);
    app.insert_resource(ghosts);
    app.add_systems(Last, save_new_runs::<R>.after(ExitSystems));
}

/// The latest trouble with a file of ghosts. The settings screen shows it, since an alert would interrupt play.
#[derive(Resource, Default)]
pub(crate) struct GhostFileTrouble(pub(crate) Option<String>);

impl GhostFileTrouble {
    fn report(&mut self, trouble: Option<String>) {
        if let Some(sentence) = trouble.filter(|sentence| self.0.as_ref() != Some(sentence)) {
            crate::stderr::print(&sentence);
            self.0 = Some(sentence);
        }
    }
}

/// One game's best runs.
#[derive(Resource)]
pub(crate) struct Ghosts<R: Run> {
    path: PathBuf,
    all: BestRuns<R>,
    /// The runs that this program has made. A save merges only these into the file, which other windows may share.
    new: BestRuns<R>,
    needs_save: bool,
    saving: Option<BackgroundTask<Result<(), String>>>,
    /// A save that failed is tried again with the next run, and on quitting.
    has_failed: bool,
}

impl<R: Run> Ghosts<R> {
    /// Reads the game's file. If it cannot be used, there are no ghosts yet, and a sentence says why.
    pub(super) fn open(data_dir: &Path) -> (Self, Option<String>) {
        let path = data_dir.join(FOLDER).join(R::FILE);
        let (all, trouble) = match read(&path) {
            Ok(all) => (all, None),
            Err(sentence) => (default(), Some(sentence)),
        };
        (Self { path, all, new: default(), needs_save: false, saving: None, has_failed: false }, trouble)
    }

    pub(crate) fn best(&self, course: &CourseId) -> Option<&R> {
        self.all.best(course)
    }

    /// Makes a run the course's ghost, if it is the best so far.
    pub(crate) fn offer(&mut self, course: &CourseId, run: &R) {
        if self.all.offer(course, run) {
            self.new.offer(course, run);
            self.needs_save = true;
        }
    }

    /// Starts a save if one is due. Returns the trouble with one that has just failed.
    pub(super) fn save_in_background(&mut self) -> Option<String> {
        if let Some(task) = &mut self.saving {
            let trouble = task.poll()?.err();
            self.saving = None;
            self.has_failed = trouble.is_some();
            return trouble;
        }
        if std::mem::take(&mut self.needs_save) {
            let path = self.path.clone();
            let new = self.new.clone();
            self.saving = Some(BackgroundTask::spawn(async move || save(&path, &new)));
        }
        None
    }

    /// Saves at once whatever is not known to be in the file, since a background save ends with the program.
    pub(super) fn save_before_exit(&mut self) -> Option<String> {
        let is_unsaved = self.needs_save || self.saving.is_some() || self.has_failed;
        is_unsaved.then(|| save(&self.path, &self.new).err())?
    }
}

fn save_new_runs<R: Run>(
    exit: MessageReader<AppExit>,
    mut ghosts: ResMut<Ghosts<R>>,
    mut trouble: ResMut<GhostFileTrouble>,
) {
    trouble.report(if exit.is_empty() { ghosts.save_in_background() } else { ghosts.save_before_exit() });
}

/// An error is a sentence for the player.
fn read<R: Run>(path: &Path) -> Result<BestRuns<R>, String> {
    let parsed = match read_text(path, MAX_FILE_BYTES) {
        Ok(text) => BestRuns::parse(&text),
        Err(cause) => match cause.kind() {
            ErrorKind::NotFound => Ok(default()),
            ErrorKind::InvalidData | ErrorKind::FileTooLarge => Err(FormatError::Damaged),
            _ => return Err(format!("{} cannot be read: {cause}.", path.display())),
        },
    };
    let consequence = "so it is left as it is. New ghosts last only until you quit.";
    parsed.map_err(|fault| format!("{} {fault}, {consequence}", path.display()))
}

/// Merges runs into the file, unless it cannot be used. An error is a sentence for the player.
fn save<R: Run>(path: &Path, new: &BestRuns<R>) -> Result<(), String> {
    let failed = |cause: io::Error| format!("{} cannot be saved: {cause}.", path.display());
    let lock = LockedFile::lock(path).map_err(failed)?;
    let mut stored = read(path)?;
    stored.merge(new);
    stored.into_text().map_err(io::Error::other).and_then(|text| lock.replace(&text)).map_err(failed)
}
