//! The game port's HTTPS routes. A join is checked against the bans here, and then by the coordinator.

use std::io;
use std::net::{IpAddr, SocketAddr, TcpListener};
use std::sync::Arc;

use axum::body::{Body, to_bytes};
use axum::extract::{ConnectInfo, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use sortie_protocol::{JoinAnswer, JoinRequest, Reason, Refusal, RefusalCode};
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;

use super::Shared;
use super::connections::{self, STEP_TIMEOUT};
use crate::admission::PRESUMED_GONE_AFTER;

const MAX_BODY_BYTES: usize = 4096;

pub(super) async fn serve(
    shared: Arc<Shared>,
    tcp: TcpListener,
    tls: rustls::ServerConfig,
) -> io::Result<()> {
    let limits = shared.coordinator().limits();
    let tls = TlsAcceptor::from(Arc::new(tls));
    let routes = Router::new()
        .route("/v1/join", post(join))
        .route("/v1/info", get(async |State(shared): State<Arc<Shared>>| Json(shared.coordinator().info())))
        .merge(super::downloads::routes(shared.clone()))
        .with_state(shared);
    connections::serve(tcp, routes, limits, |tcp| tls.accept(tcp)).await
}

async fn join(
    State(shared): State<Arc<Shared>>,
    ConnectInfo(from): ConnectInfo<SocketAddr>,
    body: Body,
) -> Response {
    match answer_join(&shared, body, from.ip().to_canonical()).await {
        Ok(answer) => Json(answer).into_response(),
        Err(refusal) => {
            shared.metrics.count_refusal(refusal.code);
            tracing::info!(address = %from.ip().to_canonical(), code = ?refusal.code, "refused");
            (status(refusal.code), Json(refusal)).into_response()
        }
    }
}

/// If the room is full, waits and tries once more, as the caller's own crashed client may still hold a seat.
async fn answer_join(shared: &Shared, body: Body, address: IpAddr) -> Result<JoinAnswer, Refusal> {
    let request = read_request(body).await?;
    match admit(shared, &request, address) {
        Err(Refusal { code: RefusalCode::Full, .. }) => {
            sleep(PRESUMED_GONE_AFTER.mul_f32(1.2)).await;
            admit(shared, &request, address)
        }
        answer => answer,
    }
}

async fn read_request(body: Body) -> Result<JoinRequest, Reason> {
    let bytes = timeout(STEP_TIMEOUT, to_bytes(body, MAX_BODY_BYTES))
        .await
        .map_err(|_| Reason::RequestTooSlow { max_s: STEP_TIMEOUT.as_secs() as u32 })?
        .map_err(|_| Reason::RequestTooLong { max_bytes: MAX_BODY_BYTES as u32 })?;
    serde_json::from_slice(&bytes).map_err(|cause| Reason::MalformedRequest { cause: cause.to_string() })
}

/// The bans stay locked until the token is issued, so that a new ban either stops the join or finds it.
fn admit(shared: &Shared, request: &JoinRequest, address: IpAddr) -> Result<JoinAnswer, Refusal> {
    let bans = shared.bans.list();
    match bans.find(address, jiff::Timestamp::now()) {
        Some(ban) => Err(ban.as_reason().into()),
        None => shared.coordinator().join(request, address),
    }
}

fn status(code: RefusalCode) -> StatusCode {
    match code {
        RefusalCode::BadRequest | RefusalCode::Version => StatusCode::BAD_REQUEST,
        RefusalCode::Password | RefusalCode::Banned | RefusalCode::Other => StatusCode::FORBIDDEN,
        RefusalCode::NoSuchRoom => StatusCode::NOT_FOUND,
        RefusalCode::Expired => StatusCode::GONE,
        RefusalCode::Full => StatusCode::CONFLICT,
        RefusalCode::TooMany => StatusCode::TOO_MANY_REQUESTS,
    }
}
