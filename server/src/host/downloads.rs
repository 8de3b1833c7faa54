//! `GET /v1/maps/{sha256}`, which gives the files that the rooms' playlists name, and the limits on any large download.

use std::convert::Infallible;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE, RETRY_AFTER};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{BoxError, Extension, Router};
use futures_util::{Stream, StreamExt, stream};
use hex::FromHex;
use tokio::sync::{Notify, mpsc};

use super::caller::Caller;
use super::{Shared, lock};
use crate::AddressPrefix;
use crate::admission::first_of_commonest_prefix;

/// Maps that are sent at once. A client that is turned away asks again until its turn comes.
const MAX_DOWNLOADS: usize = 64;
/// A full room of the default size may be behind one router.
const MAX_DOWNLOADS_PER_ADDRESS: usize = 16;
/// A download loses its slot when it takes this long over one piece. Its connection's lifetime bounds the whole.
pub(super) const MAX_STALL: Duration = Duration::from_secs(30);
pub(super) const PIECE_BYTES: usize = 32 << 10;

pub(super) fn routes<S>(shared: Arc<Shared>) -> Router<S> {
    let slots = DownloadSlots::new(MAX_DOWNLOADS);
    Router::new().route("/v1/maps/{sha256}", get(download)).with_state((shared, slots))
}

async fn download(
    State((shared, slots)): State<(Arc<Shared>, DownloadSlots)>,
    Extension(caller): Extension<Caller>,
    Path(sha256): Path<String>,
) -> Response {
    let find = |sha256| {
        let in_playlist = shared.coordinator().file(sha256);
        in_playlist.or_else(|| shared.spectators.map(sha256))
    };
    let Some(file) = FromHex::from_hex(sha256).ok().and_then(find) else {
        return (StatusCode::NOT_FOUND, "No room plays a map with that SHA-256.\n").into_response();
    };
    let Some(slot) = slots.take(AddressPrefix::of(caller.address)) else { return too_many() };
    let headers = [(CONTENT_TYPE, "model/gltf-binary".into()), (CONTENT_LENGTH, file.len().to_string())];
    // The pieces are views of the one copy in memory.
    let mut rest = Bytes::from_owner(file);
    let pieces =
        std::iter::from_fn(move || (!rest.is_empty()).then(|| rest.split_to(PIECE_BYTES.min(rest.len()))));
    (headers, slot.send(stream::iter(pieces.map(Ok::<_, Infallible>)))).into_response()
}

pub(super) fn too_many() -> Response {
    let message = "Too many downloads are under way; ask again.\n";
    (StatusCode::SERVICE_UNAVAILABLE, [(RETRY_AFTER, "1")], message).into_response()
}

struct Download {
    prefix: AddressPrefix,
    evicted: Notify,
}

/// The right to send one large file. It is held until this is dropped.
pub(super) struct DownloadSlot(Arc<Download>);

impl DownloadSlot {
    /// Resolves when the slot has been given to another.
    pub(super) async fn evicted(&self) {
        self.0.evicted.notified().await;
    }

    /// A body of those pieces. It ends early if its reader stalls, or if the slot is given to another.
    pub(super) fn send<E: Into<BoxError> + Send + 'static>(
        self,
        mut pieces: impl Stream<Item = Result<Bytes, E>> + Send + Unpin + 'static,
    ) -> Body {
        let (sender, mut receiver) = mpsc::channel(1);
        let pass_on = async move {
            while let Some(piece) = pieces.next().await {
                if sender.send_timeout(piece, MAX_STALL).await.is_err() {
                    return;
                }
            }
        };
        // A body is not polled while its reader stalls, so it cannot keep its own deadline.
        tokio::spawn(async move {
            tokio::select! {
                () = pass_on => {}
                () = self.evicted() => {}
            }
        });
        Body::from_stream(stream::poll_fn(move |context| receiver.poll_recv(context)))
    }
}

/// The downloads of one kind that are under way, oldest first.
#[derive(Clone)]
pub(super) struct DownloadSlots {
    capacity: usize,
    downloads: Arc<Mutex<Vec<Weak<Download>>>>,
}

impl DownloadSlots {
    pub(super) fn new(capacity: usize) -> Self {
        Self { capacity, downloads: Arc::default() }
    }

    /// Takes a slot if one is free.
    pub(super) fn take(&self, prefix: AddressPrefix) -> Option<DownloadSlot> {
        let mut downloads = lock(&self.downloads);
        downloads.retain(|download| download.strong_count() > 0);
        let from_there =
            downloads.iter().filter_map(Weak::upgrade).filter(|other| other.prefix == prefix).count();
        (downloads.len() < self.capacity && from_there < MAX_DOWNLOADS_PER_ADDRESS).then(|| {
            let download = Arc::new(Download { prefix, evicted: Notify::new() });
            downloads.push(Arc::downgrade(&download));
            DownloadSlot(download)
        })
    }

    /// If every slot is taken, ends the oldest download of the address with the most, provided that it has at least
    /// two more than `prefix`. So a few addresses that read slowly cannot keep the others out.
    pub(super) fn make_room_for(&self, prefix: AddressPrefix) {
        let mut downloads = lock(&self.downloads);
        let live: Vec<_> = downloads.iter().filter_map(Weak::upgrade).collect();
        if live.len() < self.capacity {
            return;
        }
        let Some(index) = first_of_commonest_prefix(live.iter().map(|download| download.prefix)) else {
            return;
        };
        let count = |prefix| live.iter().filter(|download| download.prefix == prefix).count();
        if count(live[index].prefix) >= count(prefix) + 2 {
            live[index].evicted.notify_one();
            downloads.retain(|download| download.as_ptr() != Arc::as_ptr(&live[index]));
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn one_address_cannot_take_every_slot_and_a_finished_one_is_free_again() {
        let slots = DownloadSlots::new(MAX_DOWNLOADS);
        let take_all = |host| {
            std::iter::from_fn(|| slots.take(AddressPrefix::of([127, 0, 0, host].into()))).collect::<Vec<_>>()
        };
        let mut taken = [1, 2, 3, 4, 5].map(take_all);
        assert_eq!(taken.each_ref().map(Vec::len), [16, 16, 16, 16, 0]);
        taken[0].truncate(13);
        assert_eq!([2, 5].map(|host| take_all(host).len()), [0, 3]);
    }

    #[test]
    fn a_newcomer_takes_a_slot_from_the_address_with_the_most_but_nobody_loses_their_only_one() {
        let slots = DownloadSlots::new(4);
        let take = |host| {
            let prefix = AddressPrefix::of([127, 0, 0, host].into());
            slots.make_room_for(prefix);
            slots.take(prefix)
        };
        let taken = [1, 2, 2, 2, 3, 3, 4, 5].map(take);
        let is_evicted = |slot: &DownloadSlot| slot.0.evicted.notified().now_or_never().is_some();
        let fates = taken.each_ref().map(|slot| slot.as_ref().map(is_evicted));
        let (kept, evicted, refused) = (Some(false), Some(true), None);
        assert_eq!(fates, [kept, evicted, evicted, kept, kept, refused, kept, refused]);
    }
}
