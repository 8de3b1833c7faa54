//! The admin commands that list matches and keep their replays.

use std::num::NonZeroUsize;

use sortie_replay::FolderError;

use super::Failure;
use crate::host::Shared;
use crate::host::archive::Archive;
use crate::{AdminError, ListedMatch, printable_path};

const USUAL_LIMIT: usize = 20;

pub(super) fn list_matches(
    shared: &Shared,
    limit: Option<NonZeroUsize>,
) -> Result<Vec<ListedMatch>, Failure> {
    let limit = limit.map_or(USUAL_LIMIT, NonZeroUsize::get);
    if limit > Archive::MAX_LISTED_MATCHES {
        let most = Archive::MAX_LISTED_MATCHES;
        return Err(Failure::refused(format!(
            "A list has at most {most} matches; matches.jsonl has the rest."
        )));
    }
    Ok(shared.archive.newest_matches(limit))
}

pub(super) fn keep(shared: &Shared, file: &str) -> Result<String, Failure> {
    let cause = match shared.archive.keep(file) {
        Ok(path) => return Ok(format!("Kept {}; only you can delete it now.", printable_path(&path))),
        Err(cause) => cause,
    };
    let message = format!("Cannot keep {file:?}: {cause}");
    Err(match cause {
        FolderError::Missing => AdminError::Missing(message + "; `matches` lists their names.").into(),
        FolderError::StillRecording => Failure::refused(message + "."),
        FolderError::KeptWithoutMap(_) => {
            Failure::internal(format!("{file:?} is only partly kept: {cause}."))
        }
        FolderError::Unusable(_) => Failure::internal(message + "."),
    })
}
