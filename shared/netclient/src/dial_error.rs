//! The ways in which a request to a server can fail, on the desktop and in a browser.

use std::io;
use std::path::PathBuf;

use serde_json::Value;
use sortie_protocol::{Reason, Refusal, ServerInfo, VERSION};

use crate::{Address, Fingerprint};

/// A server has shown a certificate that the player has not trusted at its address.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{address} has a new certificate and may be an impostor, so nothing was sent to it; if its host confirms the \
     change from {old}, add --trust {new}."
)]
pub struct CertificateChange {
    /// The server.
    pub address: Address,
    /// The certificate that was last trusted there.
    pub old: Fingerprint,
    /// The certificate that the server shows now.
    pub new: Fingerprint,
}

/// Why a request failed. Each message is one sentence for the player.
#[derive(Debug, thiserror::Error)]
pub enum DialError {
    /// The server refused the request, or speaks another version and so would refuse a join.
    #[error(transparent)]
    Refused(Refusal),
    /// There was no answer.
    #[error("Cannot reach {address} ({cause}); check the address, and that the server is running.")]
    Unreachable {
        /// The server.
        address: Address,
        /// The operating system's description of the error.
        cause: String,
    },
    /// The connection was accepted, and closed before any answer.
    #[error(
        "{0} hung up without an answer, as a server does that is starting or has too many connections; try again."
    )]
    HungUp(Address),
    /// Something other than a Sortie server answered.
    #[error("What answers at {0} is not a Sortie server; check the address and the port.")]
    NotSortie(Address),
    /// The certificate is not a trusted one.
    #[error(transparent)]
    Changed(CertificateChange),
    /// The file of known servers cannot be used.
    #[error("Cannot use {0}: {1}.")]
    File(PathBuf, io::Error),
}

/// Reads the answer to `GET /v1/info`. The version is checked first, as another version may change the rest.
/// Only a numeric `version` and the key `rooms` are in every version's answer.
pub(crate) fn read_info(json: Value, address: &Address) -> Result<ServerInfo, DialError> {
    let version = json["version"].as_u64().and_then(|version| u32::try_from(version).ok());
    match version {
        Some(version) if version != VERSION && json.get("rooms").is_some() => {
            Err(DialError::Refused(Reason::Version { client: VERSION, server: version }.into()))
        }
        _ => serde_json::from_value(json).map_err(|_| DialError::NotSortie(address.clone())),
    }
}
