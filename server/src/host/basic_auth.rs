//! The server's password on the routes that a browser or curl asks for itself: the matches and their replays. It comes
//! as HTTP's Basic authentication, under any user name, and is neither asked for nor read where a listener could see it.

use axum::Json;
use axum::http::header::{AUTHORIZATION, HOST, WWW_AUTHENTICATE};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sortie_protocol::{Reason, Refusal};

use super::Shared;
use super::caller::Caller;
use super::joins::{status, unless_banned};

const CHALLENGE: &str = r#"Basic realm="The server's password, under any name", charset="UTF-8""#;

/// Checks the bans and the password. A wrong one counts against the same limit as a join's.
pub(super) fn check(shared: &Shared, caller: Caller, headers: &HeaderMap) -> Result<(), Reason> {
    let is_private = caller.is_secure || caller.stays_on_this_machine(headers);
    let given = password_in(headers).filter(|_| is_private);
    match unless_banned(shared, caller.address, |it| it.check_password(given.as_deref(), caller.address)) {
        Err(Reason::PasswordNeeded) if !is_private => Err(Reason::PasswordNeedsHttps),
        checked => checked,
    }
}

/// The password in a request's `Authorization`.
pub fn password_in(headers: &HeaderMap) -> Option<String> {
    let (scheme, encoded) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    let credentials = String::from_utf8(BASE64_STANDARD.decode(encoded.trim()).ok()?).ok()?;
    let (_user, password) = credentials.split_once(':')?;
    scheme.eq_ignore_ascii_case("basic").then(|| password.into())
}

/// The `Host` that was asked for, if it holds nothing but a host and a port.
pub(super) fn host_in(headers: &HeaderMap) -> Option<&str> {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || ".-_:[]".contains(letter);
    headers.get(HOST)?.to_str().ok().filter(|host| !host.is_empty() && host.chars().all(is_plain))
}

/// A refusal with that body. A browser asks its user for the password if that would help.
pub(super) fn refuse(reason: &Reason, body: impl IntoResponse) -> Response {
    if matches!(reason, Reason::PasswordNeeded | Reason::PasswordWrong) {
        let challenge = [(WWW_AUTHENTICATE, HeaderValue::from_static(CHALLENGE))];
        return (StatusCode::UNAUTHORIZED, challenge, body).into_response();
    }
    (status(reason.code()), body).into_response()
}

/// A refusal in the form of a join's.
pub(super) fn refuse_in_json(reason: Reason) -> Response {
    refuse(&reason, Json(Refusal::from(reason.clone())))
}
