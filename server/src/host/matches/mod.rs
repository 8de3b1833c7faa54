//! `GET /matches` and `GET /v1/matches`: the rooms that can be watched and the newest rounds, as a page and as JSON.

mod page;

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::Bytes;
use axum::extract::State;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use jiff::Timestamp;
use serde::Serialize;
use tokio::sync::Mutex;
use tokio::task::spawn_blocking;

use super::archive::ListedMatch;
use super::caller::Caller;
use super::web::Bundle;
use super::{Shared, basic_auth};

/// The rounds that are listed.
const MAX_LISTED_MATCHES: usize = 50;
/// Fewer are listed if their scoreboards would have more lines than this, which bounds the size of an answer.
const MAX_LISTED_LINES: usize = 2000;
/// The answers are made at most this often, however many ask.
const REFRESH_AFTER: Duration = Duration::from_secs(1);
/// The page runs no script, and loads only the server's own style and pictures.
const POLICY: &str = "default-src 'none'; style-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'; \
                      frame-ancestors 'none'";

#[derive(Clone)]
struct Matches {
    shared: Arc<Shared>,
    bundle: Bundle,
    cache: Arc<Mutex<Option<Answers>>>,
}

#[derive(Clone)]
struct Answers {
    made_at: Instant,
    html: Bytes,
    json: Bytes,
}

/// What both answers hold.
#[derive(Serialize)]
struct Listing {
    name: String,
    /// The rooms that have a client, unless spectators are turned off.
    live: Vec<LiveRoom>,
    /// Newest first.
    matches: Vec<ListedMatch>,
    /// Whether older rounds are left out.
    more: bool,
}

#[derive(Serialize)]
struct LiveRoom {
    room: String,
    mode: String,
    map: String,
    players: u32,
}

pub(super) fn routes<S>(shared: Arc<Shared>, bundle: Bundle) -> Router<S> {
    let style_headers = [(CONTENT_TYPE, "text/css; charset=utf-8"), (CACHE_CONTROL, "max-age=600")];
    Router::new()
        .route("/matches", get(html))
        .route("/matches.css", get((style_headers, include_str!("matches.css"))))
        .route("/v1/matches", get(json))
        .with_state(Matches { shared, bundle, cache: Arc::default() })
}

async fn html(
    State(matches): State<Matches>,
    Extension(caller): Extension<Caller>,
    headers: HeaderMap,
) -> Response {
    let answer = match basic_auth::check(&matches.shared, caller, &headers) {
        Ok(()) => matches.answers().await.map(|answers| Html(answers.html)).into_response(),
        Err(reason) => {
            let server_name = matches.shared.coordinator().info().name;
            basic_auth::refuse(
                &reason,
                Html(page::refusal(&server_name, &reason, basic_auth::host_in(&headers))),
            )
        }
    };
    ([(CONTENT_SECURITY_POLICY, POLICY)], answer).into_response()
}

async fn json(
    State(matches): State<Matches>,
    Extension(caller): Extension<Caller>,
    headers: HeaderMap,
) -> Response {
    if let Err(reason) = basic_auth::check(&matches.shared, caller, &headers) {
        return basic_auth::refuse_in_json(reason);
    }
    matches
        .answers()
        .await
        .map(|answers| ([(CONTENT_TYPE, "application/json")], answers.json))
        .into_response()
}

impl Matches {
    async fn answers(self) -> Result<Answers, StatusCode> {
        let mut cache = self.cache.clone().lock_owned().await;
        if let Some(answers) = cache.as_ref().filter(|answers| answers.made_at.elapsed() < REFRESH_AFTER) {
            return Ok(answers.clone());
        }
        // The lock goes with the work, so a caller who hangs up does not make the next start it again.
        let refresh = move || {
            let listing = Listing::of(&self.shared);
            let html = page::listing(&listing, self.bundle.app_folder().as_deref(), Timestamp::now()).into();
            let json = serde_json::to_vec(&listing).expect("a listing is plain data").into();
            cache.insert(Answers { made_at: Instant::now(), html, json }).clone()
        };
        spawn_blocking(refresh).await.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)
    }
}

impl Listing {
    /// It waits for the disk.
    fn of(shared: &Shared) -> Self {
        let info = shared.coordinator().info();
        let watchable =
            info.rooms.into_iter().filter(|room| room.players > 0 && shared.spectators.are_allowed());
        let live = watchable
            .map(|room| LiveRoom { room: room.name, mode: room.mode, map: room.map, players: room.players })
            .collect();

        let newest = shared.archive.newest_public_matches(MAX_LISTED_MATCHES + 1);
        let known = newest.len();
        let mut lines = 0;
        let fits = |listed: &ListedMatch| {
            lines += listed.record.players.len();
            lines <= MAX_LISTED_LINES
        };
        let matches: Vec<_> = newest.into_iter().take(MAX_LISTED_MATCHES).take_while(fits).collect();
        Self { name: info.name, live, more: matches.len() < known, matches }
    }
}
