//! `GET /v1/maps/{sha256}`: the files that the rooms' playlists name.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::{ConnectInfo, Path, State};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE, RETRY_AFTER};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use hex::FromHex;
use tokio::sync::mpsc;

use super::Shared;
use crate::AddressPrefix;

/// Downloads at once. A client that is turned away asks again until its turn comes.
const MAX_DOWNLOADS: usize = 64;
/// A full room of the default size may be behind one router.
const MAX_DOWNLOADS_PER_ADDRESS: usize = 16;
/// A download loses its slot when it takes this long over one piece. Its connection's lifetime bounds the whole.
const MAX_STALL: Duration = Duration::from_secs(30);
const PIECE_BYTES: usize = 32 << 10;

pub(super) fn routes<S>(shared: Arc<Shared>) -> Router<S> {
    Router::new().route("/v1/maps/{sha256}", get(download)).with_state((shared, DownloadSlots::default()))
}

async fn download(
    State((shared, slots)): State<(Arc<Shared>, DownloadSlots)>,
    ConnectInfo(from): ConnectInfo<SocketAddr>,
    Path(sha256): Path<String>,
) -> Response {
    let Some(file) = FromHex::from_hex(sha256).ok().and_then(|sha256| shared.coordinator().file(sha256))
    else {
        return (StatusCode::NOT_FOUND, "No room plays a map with that SHA-256.\n").into_response();
    };
    let Some(slot) = slots.take(AddressPrefix::of(from.ip())) else {
        let message = "Too many downloads are under way; ask again.\n";
        return (StatusCode::SERVICE_UNAVAILABLE, [(RETRY_AFTER, "1")], message).into_response();
    };
    let headers = [(CONTENT_TYPE, "model/gltf-binary".into()), (CONTENT_LENGTH, file.len().to_string())];
    let (sender, mut pieces) = mpsc::channel(1);
    // A body is not polled while its reader stalls, so it cannot keep its own deadline.
    tokio::spawn(async move {
        send_pieces(Bytes::from_owner(file), sender).await;
        drop(slot);
    });
    let pieces = futures_util::stream::poll_fn(move |context| pieces.poll_recv(context));
    (headers, Body::from_stream(pieces)).into_response()
}

/// Sends a file piece by piece, until its reader stalls. The pieces are views of the one copy in memory.
async fn send_pieces(mut rest: Bytes, sender: mpsc::Sender<Result<Bytes, Infallible>>) {
    while !rest.is_empty() {
        let piece = rest.split_to(PIECE_BYTES.min(rest.len()));
        if sender.send_timeout(Ok(piece), MAX_STALL).await.is_err() {
            return;
        }
    }
}

/// The address of each download under way.
#[derive(Clone, Default)]
struct DownloadSlots(Arc<Mutex<Vec<Weak<AddressPrefix>>>>);

impl DownloadSlots {
    /// Takes a slot if one is free. It is held until the result is dropped.
    fn take(&self, prefix: AddressPrefix) -> Option<Arc<AddressPrefix>> {
        let mut slots = super::lock(&self.0);
        slots.retain(|slot| slot.strong_count() > 0);
        let from_there = slots.iter().filter_map(Weak::upgrade).filter(|other| **other == prefix).count();
        (slots.len() < MAX_DOWNLOADS && from_there < MAX_DOWNLOADS_PER_ADDRESS).then(|| {
            let slot = Arc::new(prefix);
            slots.push(Arc::downgrade(&slot));
            slot
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_address_cannot_take_every_slot_and_a_finished_one_is_free_again() {
        let slots = DownloadSlots::default();
        let take_all = |host| {
            std::iter::from_fn(|| slots.take(AddressPrefix::of([127, 0, 0, host].into()))).collect::<Vec<_>>()
        };
        let mut taken = [1, 2, 3, 4, 5].map(take_all);
        assert_eq!(taken.each_ref().map(Vec::len), [16, 16, 16, 16, 0]);
        taken[0].truncate(13);
        assert_eq!([2, 5].map(|host| take_all(host).len()), [0, 3]);
    }
}
