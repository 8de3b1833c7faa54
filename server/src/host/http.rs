//! The game port's HTTP routes.

use std::sync::Arc;

use axum::body::{Body, to_bytes};
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use serde::Serialize;
use sortie_protocol::{JoinAnswer, JoinRequest, Reason, Refusal, ServerInfo};
use tokio::time::timeout;

use super::Shared;
use super::caller::Caller;
use super::connections::STEP_TIMEOUT;
use super::joins::{admit, refuse};
use super::tunnels::TunnelAcceptor;
use super::web::{self, Bundle};

const MAX_BODY_BYTES: usize = 4096;

/// The answer to `GET /v1/info`.
#[derive(Serialize)]
struct InfoAnswer {
    #[serde(flatten)]
    info: ServerInfo,
    /// For a caller that came through a proxy, which passes on no UDP.
    #[serde(skip_serializing_if = "Option::is_none")]
    game_port: Option<u16>,
}

/// `game_port` is the port's number as seen from outside any container.
pub(super) fn routes(shared: Arc<Shared>, bundle: Bundle, tunnels: TunnelAcceptor, game_port: u16) -> Router {
    let routes = Router::new()
        .route("/v1/join", post(join))
        .route("/v1/info", get(move |shared, caller| info(shared, caller, game_port)))
        .merge(tunnels.into_routes())
        .merge(super::downloads::routes(shared.clone()))
        .merge(super::replays::routes())
        .merge(super::matches::routes(shared.clone(), bundle.clone()))
        .merge(web::routes(bundle))
        .with_state(shared);
    web::with_browser_headers(routes)
}

async fn info(
    State(shared): State<Arc<Shared>>,
    Extension(caller): Extension<Caller>,
    game_port: u16,
) -> Json<InfoAnswer> {
    let info = shared.coordinator().info_with_names();
    Json(InfoAnswer { info, game_port: caller.is_proxied.then_some(game_port) })
}

async fn join(
    State(shared): State<Arc<Shared>>,
    Extension(caller): Extension<Caller>,
    headers: HeaderMap,
    body: Body,
) -> Response {
    match answer_join(&shared, caller, &headers, body).await {
        Ok(answer) => Json(answer).into_response(),
        Err(refusal) => refuse(&shared, caller, refusal),
    }
}

async fn answer_join(
    shared: &Shared,
    caller: Caller,
    headers: &HeaderMap,
    body: Body,
) -> Result<JoinAnswer, Refusal> {
    let request = read_request(body).await;
    if !caller.origin_is_this_site(headers) {
        return Err(Reason::OtherSite.into());
    }
    // The answer holds the session's keys.
    if !caller.is_secure {
        return Err(Reason::NotEncrypted.into());
    }
    let request = request?;
    admit(shared, caller.address, |coordinator| coordinator.join(&request, caller.address)).await
}

async fn read_request(body: Body) -> Result<JoinRequest, Reason> {
    let bytes = timeout(STEP_TIMEOUT, to_bytes(body, MAX_BODY_BYTES))
        .await
        .map_err(|_| Reason::RequestTooSlow { max_s: STEP_TIMEOUT.as_secs() as u32 })?
        .map_err(|_| Reason::RequestTooLong { max_bytes: MAX_BODY_BYTES as u32 })?;
    serde_json::from_slice(&bytes).map_err(|cause| Reason::MalformedRequest { cause: cause.to_string() })
}
