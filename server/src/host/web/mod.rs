//! The browser client, as the game's port serves it.

mod bundle;

use std::path::Path;
use std::time::Duration;

use axum::body::{Body, to_bytes};
use axum::extract::{self, Request, State};
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, IF_MODIFIED_SINCE, REFERRER_POLICY, VARY, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderName, HeaderValue, StatusCode};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
pub(super) use bundle::Bundle;
use tokio::task::spawn_blocking;
use tokio::time::{sleep, timeout};
use tower_http::services::ServeFile;
use tower_http::set_header::SetResponseHeaderLayer;

use super::caller::Caller;
use super::downloads::{self, DownloadSlot, DownloadSlots, PIECE_BYTES};
use crate::AddressPrefix;

/// Large files that are sent at once. Each holds a descriptor, beside that of its connection.
const MAX_WEB_DOWNLOADS: usize = 128;
/// A file up to this size is read whole and needs no slot, so the page itself shows however busy the server is.
const MAX_SMALL_FILE_BYTES: usize = 64 << 10;
/// A browser does not ask again for a script that it was refused, so a request waits this long for a slot.
const MAX_WAIT_FOR_SLOT: Duration = Duration::from_secs(45);
const SLOT_POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Only the bundle's own files may run or style the page, and no other site may frame it.
const POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data:; \
                      object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
/// The page for a server with no bundle is one fixed file, with its style in it.
const MISSING_PAGE: &str = include_str!("missing.html");
const MISSING_PAGE_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'";
const CACHE_FOR_EVER: &str = "public, max-age=31536000, immutable";

#[derive(Clone)]
struct Web {
    bundle: Bundle,
    slots: DownloadSlots,
}

pub(super) fn routes<S>(bundle: Bundle) -> Router<S> {
    Router::new()
        .route("/", get(page))
        .route("/index.html", get(page))
        .route("/app/{*path}", get(app_file))
        .with_state(Web { bundle, slots: DownloadSlots::new(MAX_WEB_DOWNLOADS) })
}

/// Gives every answer of those routes the headers that a browser should have, unless it has its own.
pub(super) fn with_browser_headers(routes: Router) -> Router {
    let headers = [
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (REFERRER_POLICY, "same-origin"),
        (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
        (CACHE_CONTROL, "no-store"),
    ];
    headers.into_iter().fold(routes.fallback(async || not_found()), |routes, (name, value)| {
        routes.layer(SetResponseHeaderLayer::if_not_present(name, HeaderValue::from_static(value)))
    })
}

async fn page(
    State(web): State<Web>,
    Extension(caller): Extension<Caller>,
    mut request: Request,
) -> Response {
    // A host may go back to an older bundle, whose page a browser would take for the one that it has.
    request.headers_mut().remove(IF_MODIFIED_SINCE);
    let bundle = web.bundle.clone();
    match spawn_blocking(move || bundle.page()).await {
        Ok(Some((file, size))) => web.send(&file, size, caller, request).await,
        _ => ([(CONTENT_SECURITY_POLICY, MISSING_PAGE_POLICY)], Html(MISSING_PAGE)).into_response(),
    }
}

async fn app_file(
    State(web): State<Web>,
    Extension(caller): Extension<Caller>,
    extract::Path(path): extract::Path<String>,
    request: Request,
) -> Response {
    let bundle = web.bundle.clone();
    let Ok(Some((file, size))) = spawn_blocking(move || bundle.app_file(&path)).await else {
        return not_found();
    };
    let mut response = web.send(&file, size, caller, request).await;
    if response.status().is_success() || response.status() == StatusCode::NOT_MODIFIED {
        response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static(CACHE_FOR_EVER));
    }
    response
}

fn not_found() -> Response {
    (StatusCode::NOT_FOUND, "There is no such page here. The game is at /.\n").into_response()
}

impl Web {
    /// Sends a file of the bundle, or its compressed copy.
    async fn send(&self, file: &Path, size: u64, caller: Caller, request: Request) -> Response {
        let mut slot = None;
        if size > MAX_SMALL_FILE_BYTES as u64 {
            slot = timeout(MAX_WAIT_FOR_SLOT, self.next_slot(AddressPrefix::of(caller.address))).await.ok();
            if slot.is_none() {
                return downloads::too_many();
            }
        }
        let mut service = ServeFile::new(file).precompressed_gzip().with_buf_chunk_size(PIECE_BYTES);
        let Ok(response) = service.try_call(request).await else { return unreadable() };
        let (mut head, body) = response.map(Body::new).into_parts();
        head.headers.insert(VARY, HeaderValue::from_static("accept-encoding"));
        let body = match slot {
            Some(slot) => slot.send(body.into_data_stream()),
            // A compressed copy can be a little larger than its file.
            None => match to_bytes(body, 2 * MAX_SMALL_FILE_BYTES).await {
                Ok(bytes) => bytes.into(),
                Err(_) => return unreadable(),
            },
        };
        Response::from_parts(head, body)
    }

    async fn next_slot(&self, prefix: AddressPrefix) -> DownloadSlot {
        loop {
            self.slots.make_room_for(prefix);
            if let Some(slot) = self.slots.take(prefix) {
                return slot;
            }
            sleep(SLOT_POLL_INTERVAL).await;
        }
    }
}

fn unreadable() -> Response {
    (StatusCode::INTERNAL_SERVER_ERROR, "The server cannot read that file of its browser client.\n")
        .into_response()
}
