//! The HTTPS side of a server: asking what it offers, deciding whether to trust it, and asking for a seat.

use std::error::Error;
use std::io::{self, ErrorKind, Read};
use std::net::{IpAddr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use reqwest::blocking::{Client, ClientBuilder, RequestBuilder};
use serde::de::DeserializeOwned;
use sortie_protocol::{JoinAnswer, JoinRequest, Refusal, RefusalCode, ServerInfo};

use super::known_servers;
use super::verifier::Verifier;
use crate::client::cleaned;
use crate::{Address, Fingerprint, Ticket};

const TIMEOUT: Duration = Duration::from_secs(4);
/// For TCP and TLS, when resuming. TCP tries again after one second and next after two more, so to start
/// afresh finds the end of a blackout sooner.
const MIN_RECONNECT_TIMEOUT: Duration = Duration::from_millis(1500);
/// TCP and TLS take a round trip each. The third is a margin.
const RECONNECT_ROUND_TRIPS: u32 = 3;
const MAX_ANSWER_BYTES: u64 = 256 << 10;

/// Calls a server, and trusts it on first use as SSH does. Each call blocks, for at most a few seconds.
#[derive(Clone, Debug)]
pub struct Dialler {
    /// The server.
    pub address: Address,
    /// The file in which trusted certificates are kept. With none, every contact is a first one.
    pub known_servers: Option<PathBuf>,
    /// The certificates that this user hosts with. On this machine they are always trusted, so the user's own
    /// servers can take turns on one port.
    pub own_certificates: Vec<Fingerprint>,
    /// A changed certificate that the player has chosen to trust.
    pub accepted: Option<Fingerprint>,
}

/// A Sortie server that has answered with a trusted certificate.
#[derive(Debug)]
pub struct Contact {
    /// What it offers. Its text is as the server sent it: clean it before showing it.
    pub info: ServerInfo,
    /// Why its certificate could not be stored, if it could not. That is no reason to keep a player out.
    pub store_failure: Option<DialError>,
    address: Address,
    fingerprint: Fingerprint,
}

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
    /// The one that it shows now.
    pub new: Fingerprint,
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
    /// The connection was accepted, and closed before any answer.
    #[error(
        "{0} hung up without an answer, as a server does that is starting or has too many connections; try again."
    )]
    HungUp(Address),
    /// Something else answered.
    #[error("What answers at {0} is not a Sortie server; check the address and the port.")]
    Stranger(Address),
    /// The certificate is not a trusted one.
    #[error(transparent)]
    Changed(CertificateChange),
    /// The file of known servers cannot be used.
    #[error("Cannot use {0}: {1}.")]
    File(PathBuf, io::Error),
}

impl Dialler {
    /// For a server at that address, with no memory of any certificate.
    pub fn new(address: Address) -> Self {
        Self { address, known_servers: None, own_certificates: Vec::new(), accepted: None }
    }

    /// Keeps trusted certificates in that data folder.
    pub fn remembering_in(self, data_dir: &Path) -> Self {
        Self { known_servers: Some(data_dir.join("known_servers")), ..self }
    }

    /// Asks what the server offers, which tells it nothing, and checks its certificate. That is stored only
    /// now that the answer has shown a Sortie server to be there.
    pub fn contact(&self) -> Result<Contact, DialError> {
        let verifier = Verifier::new(None);
        let get = |http: &Client| http.get(format!("https://{}/v1/info", self.address));
        let (info, reached): (ServerInfo, _) = match call(&self.address, &verifier, TIMEOUT, get) {
            Err(DialError::Refused(refusal)) => {
                // An impostor's words are not to pass for the server's.
                if let (Some(file), Some(&seen)) = (&self.known_servers, verifier.seen.get())
                    && !self.own_certificates.contains(&seen)
                {
                    self.is_to_be_stored(file, seen, &[], true)?;
                }
                return Err(DialError::Refused(refusal));
            }
            other => other?,
        };
        let own = if is_this_machine(reached.ip()) { self.own_certificates.as_slice() } else { &[] };
        let fingerprint = *verifier.seen.get().ok_or_else(|| DialError::Stranger(self.address.clone()))?;
        let mut contact = Contact { info, store_failure: None, address: self.address.clone(), fingerprint };
        if let Some(file) = &self.known_servers
            && self.is_to_be_stored(file, fingerprint, own, contact.info.password)?
        {
            let stored = known_servers::remember(file, &self.address, fingerprint);
            contact.store_failure = stored.err().map(|cause| DialError::File(file.clone(), cause));
        }
        Ok(contact)
    }

    /// What the server offers.
    pub fn info(&self) -> Result<ServerInfo, DialError> {
        Ok(self.contact()?.info)
    }

    /// Makes contact, and asks for a seat.
    pub fn join(&self, request: &JoinRequest) -> Result<Ticket, DialError> {
        self.contact()?.join(request)
    }

    /// Asks for a seat back, of the server with that fingerprint alone. A failure that is no refusal may be
    /// the network's.
    pub(super) fn resume(
        &self,
        request: &JoinRequest,
        fingerprint: Option<Fingerprint>,
        round_trip: Duration,
    ) -> Result<Ticket, Option<Refusal>> {
        let verifier = Verifier::new(fingerprint);
        let connect_within = MIN_RECONNECT_TIMEOUT.max(round_trip * RECONNECT_ROUND_TRIPS);
        ask_for_seat(&self.address, &verifier, connect_within, request).map_err(|error| match error {
            DialError::Refused(refusal) => Some(refusal),
            _ => verifier.has_refused().then(|| Refusal {
                code: RefusalCode::Expired,
                message:
                    "The server has restarted with another certificate, or something else has its address."
                        .into(),
            }),
        })
    }

    /// Whether a certificate is to be added to the file, or an error if it is not to be trusted. `own` are the
    /// user's own certificates if the server is on this machine.
    fn is_to_be_stored(
        &self,
        file: &Path,
        seen: Fingerprint,
        own: &[Fingerprint],
        asks_for_password: bool,
    ) -> Result<bool, DialError> {
        let known = known_servers::recall(file, &self.address);
        let known = known.map_err(|cause| DialError::File(file.into(), cause))?;
        let Some(&old) = known.last() else { return Ok(true) };
        if known.contains(&seen) {
            return Ok(false);
        }
        if own.contains(&seen) || self.accepted == Some(seen) {
            return Ok(true);
        }
        // The user's compose match has a certificate that they cannot read. It may follow their own server on
        // this machine, but is not stored, so it must still be accepted before it is given a password.
        if !asks_for_password && known.iter().all(|fingerprint| own.contains(fingerprint)) {
            return Ok(false);
        }
        Err(DialError::Changed(CertificateChange { address: self.address.clone(), old, new: seen }))
    }
}

impl Contact {
    /// Asks for a seat, under the same certificate. The password goes only if the server has asked for one.
    pub fn join(&self, request: &JoinRequest) -> Result<Ticket, DialError> {
        let password = request.password.clone().filter(|_| self.info.password);
        let verifier = Verifier::new(Some(self.fingerprint));
        let ticket =
            ask_for_seat(&self.address, &verifier, TIMEOUT, &JoinRequest { password, ..request.clone() });
        match verifier.seen.get() {
            Some(&new) if verifier.has_refused() => {
                let change = CertificateChange { address: self.address.clone(), old: self.fingerprint, new };
                Err(DialError::Changed(change))
            }
            _ => ticket,
        }
    }
}

fn is_this_machine(address: IpAddr) -> bool {
    let address = address.to_canonical();
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    address.is_loopback() || interfaces.iter().any(|interface| interface.ip() == address)
}

fn ask_for_seat(
    address: &Address,
    verifier: &Arc<Verifier>,
    connect_within: Duration,
    request: &JoinRequest,
) -> Result<Ticket, DialError> {
    let post = |http: &Client| http.post(format!("https://{address}/v1/join")).json(request);
    let (answer, reached): (JoinAnswer, _) = call(address, verifier, connect_within, post)?;
    let mut ticket = Ticket::new(&answer, reached).map_err(|_| DialError::Stranger(address.clone()))?;
    ticket.fingerprint = verifier.seen.get().copied();
    Ok(ticket)
}

/// Gives the answer, and the socket address that the server's name led to.
fn call<T: DeserializeOwned>(
    address: &Address,
    verifier: &Arc<Verifier>,
    connect_within: Duration,
    build: impl FnOnce(&Client) -> RequestBuilder,
) -> Result<(T, SocketAddr), DialError> {
    let http = https(verifier, TIMEOUT).connect_timeout(connect_within).build();
    let response = http.and_then(|http| build(&http).send()).map_err(|error| {
        if is_hang_up(&error) {
            DialError::HungUp(address.clone())
        } else {
            DialError::Unreachable { address: address.clone(), cause: root_cause(&error) }
        }
    })?;
    let stranger = || DialError::Stranger(address.clone());
    let reached = response.remote_addr().ok_or_else(stranger)?;
    let is_granted = response.status().is_success();
    let body = response.take(MAX_ANSWER_BYTES);
    if is_granted {
        return Ok((serde_json::from_reader(body).map_err(|_| stranger())?, reached));
    }
    Err(DialError::Refused(cleaned(serde_json::from_reader(body).map_err(|_| stranger())?)))
}

/// The game's datagrams take no proxy and no redirect, so neither may this.
pub(super) fn https(verifier: &Arc<Verifier>, timeout: Duration) -> ClientBuilder {
    let http = Client::builder().tls_backend_preconfigured(verifier.tls()).no_proxy();
    http.redirect(reqwest::redirect::Policy::none()).timeout(timeout)
}

/// Whether the peer closed or reset the connection. An `io::Error` does not give the error that it wraps as
/// its source, so that is looked at too.
fn is_hang_up(error: &(dyn Error + 'static)) -> bool {
    let Some(io) = error.downcast_ref::<io::Error>() else { return error.source().is_some_and(is_hang_up) };
    matches!(io.kind(), ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset | ErrorKind::BrokenPipe)
        || io.get_ref().is_some_and(|inner| is_hang_up(inner))
}

pub(super) fn root_cause(error: &(dyn Error + 'static)) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
