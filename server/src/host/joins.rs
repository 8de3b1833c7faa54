//! What every join goes through, whether it came as `POST /v1/join` or in a browser's tunnel.

use std::net::IpAddr;

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use sortie_protocol::{Reason, Refusal, RefusalCode};
use tokio::time::sleep;

use super::Shared;
use super::caller::Caller;
use crate::Coordinator;
use crate::admission::PRESUMED_GONE_AFTER;

/// Checks the address against the bans, and then has `join` ask the coordinator for a token.
///
/// If the room is full, waits and tries once more, as the caller's own crashed client may still hold a seat.
pub(super) async fn admit<T>(
    shared: &Shared,
    address: IpAddr,
    join: impl Fn(&mut Coordinator) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    let attempt = || unless_banned(shared, address, &join);
    match attempt() {
        Err(Refusal { code: RefusalCode::Full, .. }) => {}
        answer => return answer,
    }
    sleep(PRESUMED_GONE_AFTER.mul_f32(1.2)).await;
    attempt()
}

/// Calls `act`, unless the address is banned. The bans stay locked meanwhile, so that a new one either stops a join or
/// finds its token.
pub(super) fn unless_banned<T, E: From<Reason>>(
    shared: &Shared,
    address: IpAddr,
    act: impl FnOnce(&mut Coordinator) -> Result<T, E>,
) -> Result<T, E> {
    let bans = shared.bans.list();
    let mut coordinator = shared.coordinator();
    match bans.find(address, jiff::Timestamp::now()).filter(|_| !coordinator.is_hosts_address(address)) {
        Some(ban) => Err(ban.as_reason().into()),
        None => act(&mut coordinator),
    }
}

/// Puts a refusal in the metrics and the log.
pub(super) fn count_refusal(shared: &Shared, caller: Caller, refusal: &Refusal) {
    shared.metrics.count_refusal(refusal.code);
    tracing::info!(address = %caller.address, code = ?refusal.code, "refused");
}

/// Counts a refusal, and makes its HTTP response.
pub(super) fn refuse(shared: &Shared, caller: Caller, refusal: Refusal) -> Response {
    count_refusal(shared, caller, &refusal);
    (status(refusal.code), Json(refusal)).into_response()
}

pub(super) fn status(code: RefusalCode) -> StatusCode {
    match code {
        RefusalCode::BadRequest | RefusalCode::Version => StatusCode::BAD_REQUEST,
        RefusalCode::Password | RefusalCode::Banned | RefusalCode::Other => StatusCode::FORBIDDEN,
        RefusalCode::NoSuchRoom | RefusalCode::NoSuchReplay => StatusCode::NOT_FOUND,
        RefusalCode::Expired => StatusCode::GONE,
        RefusalCode::Full => StatusCode::CONFLICT,
        RefusalCode::TooMany => StatusCode::TOO_MANY_REQUESTS,
    }
}
