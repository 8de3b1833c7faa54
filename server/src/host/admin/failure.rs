//! What the admin routes answer when a command is not carried out.

use std::fmt::Display;

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::json;

use crate::AdminError;

/// It has the shape of the game port's refusals: a `code` for scripts, and a `message` for people.
pub(super) struct Failure {
    status: StatusCode,
    message: String,
}

impl Failure {
    pub(super) fn new(status: StatusCode, message: impl Display) -> Self {
        Self { status, message: message.to_string() }
    }

    /// The command is at fault.
    pub(super) fn refused(message: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    /// The server or its files are at fault.
    pub(super) fn internal(message: impl Display) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, message)
    }
}

impl From<AdminError> for Failure {
    fn from(error: AdminError) -> Self {
        match error {
            AdminError::Missing(message) => Self::new(StatusCode::NOT_FOUND, message),
            AdminError::Refused(message) => Self::refused(message),
            AdminError::Unresponsive(_) | AdminError::StillQueued(_) => {
                Self::new(StatusCode::SERVICE_UNAVAILABLE, error)
            }
        }
    }
}

impl From<Failure> for AdminError {
    fn from(Failure { status, message }: Failure) -> Self {
        if status == StatusCode::NOT_FOUND { Self::Missing(message) } else { Self::Refused(message) }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let code = match self.status {
            StatusCode::UNAUTHORIZED => "unauthorized",
            StatusCode::NOT_FOUND => "not_found",
            status if status.is_server_error() => "internal",
            _ => "bad_request",
        };
        (self.status, Json(json!({"code": code, "message": self.message}))).into_response()
    }
}
