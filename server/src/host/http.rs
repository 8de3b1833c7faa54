//! The game port's HTTPS routes. They only wrap the core's functions.

use std::io;
use std::net::{IpAddr, SocketAddr, TcpListener};
use std::sync::Arc;

use axum::body::{Body, to_bytes};
use axum::extract::{ConnectInfo, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use sortie_protocol::{JoinAnswer, JoinRequest, Refusal, RefusalCode};
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;

use super::Shared;
use super::connections::{self, STEP_TIMEOUT};
use crate::door::refuse;
use crate::limits::PRESUMED_GONE_AFTER;

const MAX_BODY_BYTES: usize = 4096;

pub(super) async fn serve(shared: Shared, tcp: TcpListener, tls: rustls::ServerConfig) -> io::Result<()> {
    let (limits, tls) = (shared.lock().limits(), TlsAcceptor::from(Arc::new(tls)));
    let routes = Router::new()
        .route("/v1/join", post(join))
        .route("/v1/info", get(async |State(shared): State<Shared>| Json(shared.lock().info())))
        .merge(super::downloads::routes(shared.clone()))
        .with_state(shared);
    connections::serve(tcp, routes, limits, |tcp| tls.accept(tcp)).await
}

async fn join(
    State(shared): State<Shared>,
    ConnectInfo(from): ConnectInfo<SocketAddr>,
    body: Body,
) -> Response {
    match seat(&shared, body, from.ip().to_canonical()).await {
        Ok(answer) => Json(answer).into_response(),
        Err(refusal) => {
            shared.metrics.count_refusal(refusal.code);
            tracing::info!(address = %from.ip().to_canonical(), code = ?refusal.code, "refused");
            (status(refusal.code), Json(refusal)).into_response()
        }
    }
}

/// A seat may be that of a client that has only just been killed, so a full room is given time to notice.
async fn seat(shared: &Shared, body: Body, address: IpAddr) -> Result<JoinAnswer, Refusal> {
    let request = read(body).await?;
    match admit(shared, &request, address) {
        Err(Refusal { code: RefusalCode::Full, .. }) => {
            sleep(PRESUMED_GONE_AFTER.mul_f32(1.2)).await;
            admit(shared, &request, address)
        }
        answer => answer,
    }
}

async fn read(body: Body) -> Result<JoinRequest, Refusal> {
    let message = match timeout(STEP_TIMEOUT, to_bytes(body, MAX_BODY_BYTES)).await {
        Ok(Ok(bytes)) => match serde_json::from_slice(&bytes) {
            Ok(request) => return Ok(request),
            Err(cause) => format!("This is not a join request: {cause}."),
        },
        Ok(Err(_)) => {
            format!("The join request is over {MAX_BODY_BYTES} bytes; shorten the name or the password.")
        }
        Err(_) => format!("The join request took over {} s to arrive; try again.", STEP_TIMEOUT.as_secs()),
    };
    refuse(RefusalCode::BadRequest, message)
}

/// The bans stay locked until the token is issued, so that a new ban either stops the join or finds it.
fn admit(shared: &Shared, request: &JoinRequest, address: IpAddr) -> Result<JoinAnswer, Refusal> {
    let bans = shared.bans.list();
    match bans.find(address, jiff::Timestamp::now()) {
        Some(ban) => refuse(RefusalCode::Banned, ban.notice()),
        None => shared.lock().join(request, address),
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
