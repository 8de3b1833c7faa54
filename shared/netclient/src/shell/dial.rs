//! The HTTPS side of a server: asking what it offers, and for a seat.

use std::io::Read;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use reqwest::blocking::{Client, ClientBuilder, RequestBuilder};
use serde::de::DeserializeOwned;
use sortie_core::clean_text;
use sortie_protocol::{JoinAnswer, JoinRequest, MAX_NOTICE_CHARS, Refusal, RefusalCode, ServerInfo};

use super::trust::{self, Verifier};
use crate::{Address, Ticket};

const TIMEOUT: Duration = Duration::from_secs(4);
/// For TCP and TLS, when resuming. TCP tries again after one second and next after two more, so to start
/// afresh finds the end of a blackout sooner.
const RECONNECT_TIMEOUT: Duration = Duration::from_millis(1500);
const MAX_ANSWER_BYTES: u64 = 256 << 10;

/// Calls a server. Each call blocks, for at most a few seconds.
#[derive(Clone, Debug)]
pub struct Dialler {
    /// The server.
    pub address: Address,
    /// The file in which servers' fingerprints are kept. With none, every contact is a first one.
    pub known_servers: Option<PathBuf>,
}

/// Why a call failed. Each is one sentence for the player.
#[derive(Debug, thiserror::Error)]
pub enum DialError {
    /// The server said no.
    #[error(transparent)]
    Refused(Refusal),
    /// There was no answer.
    #[error("Cannot reach {address} ({cause}); check the address, and that the server is running.")]
    Unreachable {
        /// The server.
        address: Address,
        /// In the system's words.
        cause: String,
    },
    /// Something else answered.
    #[error("What answers at {0} is not a Sortie server; check the address and the port.")]
    Stranger(Address),
    /// The certificate is not the one remembered, so the password was not sent.
    #[error(
        "{address} has a different certificate from last time and may be an impostor, so your password was not \
         sent; if its host has reinstalled it, delete its line from {file}."
    )]
    Changed {
        /// The server.
        address: Address,
        /// The file of known servers.
        file: PathBuf,
    },
    /// The file of known servers cannot be used.
    #[error("Cannot use {0}: {1}.")]
    File(PathBuf, std::io::Error),
}

impl Dialler {
    /// The name of the file of known servers, in a data folder.
    pub const KNOWN_SERVERS: &str = "known_servers";

    /// What the server offers. Its text is as the server sent it: clean it before showing it.
    pub fn info(&self) -> Result<ServerInfo, DialError> {
        let get = |http: &Client| http.get(format!("https://{}/v1/info", self.address));
        self.trusting(false, |verifier| Ok(self.call(verifier, TIMEOUT, get)?.0))
    }

    /// Asks for a seat.
    pub fn join(&self, request: &JoinRequest) -> Result<Ticket, DialError> {
        self.trusting(request.password.is_some(), |verifier| self.ask(verifier, TIMEOUT, request))
    }

    /// Asks for a seat back, of the server with that fingerprint alone. A failure that is no refusal may be
    /// the network's.
    pub(super) fn resume(
        &self,
        request: &JoinRequest,
        fingerprint: Option<String>,
    ) -> Result<Ticket, Option<Refusal>> {
        let verifier = Verifier::new(fingerprint);
        self.ask(&verifier, RECONNECT_TIMEOUT, request).map_err(|error| match error {
            DialError::Refused(refusal) => Some(refusal),
            _ => verifier.has_refused().then(|| Refusal {
                code: RefusalCode::Expired,
                message:
                    "The server has restarted with another certificate, or something else has its address."
                        .into(),
            }),
        })
    }

    fn ask(
        &self,
        verifier: &Arc<Verifier>,
        connect_within: Duration,
        request: &JoinRequest,
    ) -> Result<Ticket, DialError> {
        let post = |http: &Client| http.post(format!("https://{}/v1/join", self.address)).json(request);
        let (answer, reached): (JoinAnswer, _) = self.call(verifier, connect_within, post)?;
        let mut ticket =
            Ticket::new(&answer, reached).map_err(|_| DialError::Stranger(self.address.clone()))?;
        ticket.fingerprint = verifier.seen.get().cloned();
        Ok(ticket)
    }

    /// A changed certificate stops only a call with a secret in it. It never replaces the one
    /// remembered, or an impostor could get itself trusted by way of a call without.
    fn trusting<T>(
        &self,
        has_secret: bool,
        call: impl FnOnce(&Arc<Verifier>) -> Result<T, DialError>,
    ) -> Result<T, DialError> {
        let known = self.with_file(|file| trust::recall(file, &self.address))?.flatten();
        let verifier = Verifier::new(known.clone().filter(|_| has_secret));
        let result = call(&verifier);
        if let Some(file) = self.known_servers.clone().filter(|_| verifier.has_refused()) {
            return Err(DialError::Changed { address: self.address.clone(), file });
        }
        let has_answered = !matches!(result, Err(DialError::Unreachable { .. }));
        if let (None, Some(fingerprint), true) = (known, verifier.seen.get(), has_answered) {
            self.with_file(|file| trust::remember(file, &self.address, fingerprint))?;
        }
        result
    }

    fn call<T: DeserializeOwned>(
        &self,
        verifier: &Arc<Verifier>,
        connect_within: Duration,
        build: impl FnOnce(&Client) -> RequestBuilder,
    ) -> Result<(T, SocketAddr), DialError> {
        let http = https(verifier, TIMEOUT).connect_timeout(connect_within).build();
        let response = http.and_then(|http| build(&http).send()).map_err(|error| DialError::Unreachable {
            address: self.address.clone(),
            cause: root_cause(&error),
        })?;
        let stranger = || DialError::Stranger(self.address.clone());
        let (reached, is_granted) =
            (response.remote_addr().ok_or_else(stranger)?, response.status().is_success());
        let body = response.take(MAX_ANSWER_BYTES);
        if is_granted {
            return Ok((serde_json::from_reader(body).map_err(|_| stranger())?, reached));
        }
        let Refusal { code, message } = serde_json::from_reader(body).map_err(|_| stranger())?;
        Err(DialError::Refused(Refusal { code, message: clean_text(&message, MAX_NOTICE_CHARS) }))
    }

    fn with_file<T>(&self, act: impl FnOnce(&PathBuf) -> std::io::Result<T>) -> Result<Option<T>, DialError> {
        self.known_servers
            .as_ref()
            .map(|file| act(file).map_err(|error| DialError::File(file.clone(), error)))
            .transpose()
    }
}

/// The game's datagrams take no proxy and no redirect, so neither may this.
pub(super) fn https(verifier: &Arc<Verifier>, timeout: Duration) -> ClientBuilder {
    let http = Client::builder().tls_backend_preconfigured(verifier.tls()).no_proxy();
    http.redirect(reqwest::redirect::Policy::none()).timeout(timeout)
}

pub(super) fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
