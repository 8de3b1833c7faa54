//! `GET /v1/replays/{name}`, and the reading of a finished replay for that and for a watcher's feed.

use std::io::{self, Read};
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::HeaderMap;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_LENGTH, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use futures_util::StreamExt;
use futures_util::stream::{self, BoxStream};
use sortie_protocol::Reason;
use tokio::task::spawn_blocking;

use super::caller::Caller;
use super::downloads::{self, DownloadSlot, PIECE_BYTES};
use super::{Shared, basic_auth};
use crate::AddressPrefix;

/// Replays that are sent at once. They have slots of their own, so that they keep no player from a map.
pub(super) const MAX_REPLAY_DOWNLOADS: usize = 32;

/// A finished replay that is open, with the right to send it.
pub(super) struct ReplayDownload {
    pub(super) size: u64,
    pub(super) slot: DownloadSlot,
    pub(super) pieces: BoxStream<'static, io::Result<Bytes>>,
}

impl ReplayDownload {
    /// Opens the replay of that name, which may be anything. Check the caller's password first.
    pub(super) async fn open(shared: &Arc<Shared>, name: &str, caller: Caller) -> Result<Self, Reason> {
        let prefix = AddressPrefix::of(caller.address);
        shared.replay_slots.make_room_for(prefix);
        let slot = shared.replay_slots.take(prefix).ok_or(Reason::TooManyDownloads)?;
        let shared = shared.clone();
        let name = name.to_owned();
        // The slot goes with the work, which does not stop if the caller hangs up.
        let open = move || Some((shared.archive.finished_replay(&name).ok()?, slot));
        let (replay, slot) = spawn_blocking(open).await.ok().flatten().ok_or(Reason::NoSuchReplay)?;
        Ok(Self { size: replay.length(), slot, pieces: stream::try_unfold(replay, next_piece).boxed() })
    }
}

pub(super) fn routes() -> Router<Arc<Shared>> {
    Router::new().route("/v1/replays/{name}", get(download))
}

async fn download(
    State(shared): State<Arc<Shared>>,
    Extension(caller): Extension<Caller>,
    Path(name): Path<String>,
    headers: HeaderMap,
) -> Response {
    if let Err(reason) = basic_auth::check(&shared, caller, &headers) {
        return basic_auth::refuse_in_json(reason);
    }
    match ReplayDownload::open(&shared, &name, caller).await {
        Ok(ReplayDownload { size, slot, pieces }) => {
            let headers = [
                (CONTENT_TYPE, "application/octet-stream".into()),
                (CONTENT_DISPOSITION, "attachment".into()),
                (CONTENT_LENGTH, size.to_string()),
            ];
            (headers, slot.send(pieces)).into_response()
        }
        Err(Reason::TooManyDownloads) => downloads::too_many(),
        Err(reason) => basic_auth::refuse_in_json(reason),
    }
}

/// Reads on a thread that may wait for the disk.
async fn next_piece<R: Read + Send + 'static>(mut file: R) -> io::Result<Option<(Bytes, R)>> {
    let read = move || {
        let mut piece = Vec::with_capacity(PIECE_BYTES);
        file.by_ref().take(PIECE_BYTES as u64).read_to_end(&mut piece)?;
        Ok((!piece.is_empty()).then(|| (piece.into(), file)))
    };
    spawn_blocking(read).await?
}
