//! Joining a server over HTTPS: asking what it offers, deciding whether to trust it, and asking for a seat.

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
use super::verifier::FingerprintVerifier;
use crate::dial_error::read_info;
use crate::ended::clean_refusal;
use crate::{Address, CertificateChange, DialError, Fingerprint, Ticket};

pub(super) const TIMEOUT: Duration = Duration::from_secs(4);
/// The time allowed for the TCP and TLS handshakes when resuming. TCP retries after one second and then after
/// two more, so starting a new connection finds the end of a blackout sooner.
const MIN_RECONNECT_TIMEOUT: Duration = Duration::from_millis(1500);
/// TCP and TLS take a round trip each. The third is a margin.
const RECONNECT_ROUND_TRIPS: u32 = 3;
const MAX_ANSWER_BYTES: u64 = 256 << 10;

/// Makes HTTPS requests to a server, whose certificate it trusts on first use as SSH does. Each request blocks,
/// for at most a few seconds.
#[derive(Clone, Debug)]
pub struct Dialler {
    /// The server.
    pub address: Address,
    /// The file in which trusted certificates are kept. With no file, any certificate is trusted.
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
    /// What the server offers. Its text is as the server sent it: clean it before showing it.
    pub info: ServerInfo,
    /// Why the certificate could not be stored, if it could not. The player may join all the same.
    pub store_failure: Option<DialError>,
    pub(super) address: Address,
    /// The socket address that the server's name resolved to.
    pub(super) reached: SocketAddr,
    pub(super) fingerprint: Fingerprint,
}

impl Dialler {
    /// For the server at `address`. It remembers no certificates.
    pub fn new(address: Address) -> Self {
        Self { address, known_servers: None, own_certificates: Vec::new(), accepted: None }
    }

    /// Keeps trusted certificates in a file under `data_dir`.
    pub fn remembering_in(self, data_dir: &Path) -> Self {
        Self { known_servers: Some(data_dir.join("known_servers")), ..self }
    }

    /// Asks what the server offers, and checks its certificate and its version. The request holds no secret. A
    /// new certificate is stored only after the answer has shown that this client can play there.
    pub fn contact(&self) -> Result<Contact, DialError> {
        let verifier = FingerprintVerifier::new(None);
        let get = |http: &Client| http.get(format!("https://{}/v1/info", self.address));
        let answer = request_json(&self.address, &verifier, TIMEOUT, get)
            .and_then(|(json, reached)| refuse_proxy(&json, &self.address, reached).map(|()| (json, reached)))
            .and_then(|(json, reached)| Ok((read_info(json, &self.address)?, reached)));
        let (info, reached) = match answer {
            Err(DialError::Refused(refusal)) => {
                // The certificate is checked first, so that an impostor's refusal is not shown as the server's.
                if let (Some(file), Some(&seen)) = (&self.known_servers, verifier.seen.get())
                    && !self.own_certificates.contains(&seen)
                {
                    self.check_trust(file, seen, &[], true)?;
                }
                return Err(DialError::Refused(refusal));
            }
            other => other?,
        };
        let own = if is_this_machine(reached.ip()) { self.own_certificates.as_slice() } else { &[] };
        let fingerprint = *verifier.seen.get().ok_or_else(|| DialError::NotSortie(self.address.clone()))?;
        let mut contact =
            Contact { info, store_failure: None, address: self.address.clone(), reached, fingerprint };
        if let Some(file) = &self.known_servers
            && self.check_trust(file, fingerprint, own, contact.info.password)?
        {
            let stored = known_servers::add(file, &self.address, fingerprint);
            contact.store_failure = stored.err().map(|cause| DialError::File(file.clone(), cause));
        }
        Ok(contact)
    }

    /// What the server offers.
    pub fn info(&self) -> Result<ServerInfo, DialError> {
        Ok(self.contact()?.info)
    }

    /// Checks the server's certificate, and asks for a seat.
    pub fn join(&self, request: &JoinRequest) -> Result<Ticket, DialError> {
        self.contact()?.join(request)
    }

    /// Asks for a seat back. The request goes only to a server with that `fingerprint`. `Err(None)` is a failure
    /// that may be the network's, and is worth another attempt.
    pub(super) fn resume(
        &self,
        request: &JoinRequest,
        fingerprint: Option<Fingerprint>,
        round_trip: Duration,
    ) -> Result<Ticket, Option<Refusal>> {
        let verifier = FingerprintVerifier::new(fingerprint);
        let connect_timeout = MIN_RECONNECT_TIMEOUT.max(round_trip * RECONNECT_ROUND_TRIPS);
        request_seat(&self.address, &verifier, connect_timeout, request).map_err(|error| match error {
            DialError::Refused(refusal) => Some(refusal),
            _ => verifier.saw_mismatch().then(|| Refusal {
                code: RefusalCode::Expired,
                message:
                    "The server has restarted with another certificate, or something else has its address."
                        .into(),
                reason: None,
            }),
        })
    }

    /// Fails if the certificate `seen` is not to be trusted. Otherwise returns whether to add it to the file.
    /// `own` holds the user's own certificates if the server is on this machine, and is otherwise empty.
    fn check_trust(
        &self,
        file: &Path,
        seen: Fingerprint,
        own: &[Fingerprint],
        asks_for_password: bool,
    ) -> Result<bool, DialError> {
        let known = known_servers::lookup(file, &self.address);
        let known = known.map_err(|cause| DialError::File(file.into(), cause))?;
        let Some(&old) = known.last() else { return Ok(true) };
        if known.contains(&seen) {
            return Ok(false);
        }
        if own.contains(&seen) || self.accepted == Some(seen) {
            return Ok(true);
        }
        // A server that the user runs with Docker Compose has a certificate that the client cannot read from
        // disk. Such a server may take over the port of the user's own. Its certificate is not stored, so the
        // user must still accept it before it is given a password.
        if !asks_for_password && known.iter().all(|fingerprint| own.contains(fingerprint)) {
            return Ok(false);
        }
        Err(DialError::Changed(CertificateChange { address: self.address.clone(), old, new: seen }))
    }
}

impl Contact {
    /// Asks for a seat, requiring the same certificate. The password is sent only if the server asks for one.
    pub fn join(&self, request: &JoinRequest) -> Result<Ticket, DialError> {
        let password = request.password.clone().filter(|_| self.info.password);
        let verifier = FingerprintVerifier::new(Some(self.fingerprint));
        let ticket =
            request_seat(&self.address, &verifier, TIMEOUT, &JoinRequest { password, ..request.clone() });
        match verifier.seen.get() {
            Some(&new) if verifier.saw_mismatch() => {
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

/// A reverse proxy passes on no UDP. A server that is asked through one gives its own port with its info.
fn refuse_proxy(info: &serde_json::Value, address: &Address, reached: SocketAddr) -> Result<(), DialError> {
    let Some(port) = info["game_port"].as_u64().filter(|&port| port != u64::from(reached.port())) else {
        return Ok(());
    };
    let dialled = address.to_string();
    let host = dialled.rsplit_once(':').map_or("", |(host, _)| host);
    let message = format!("{dialled} is a proxy that only browsers can play through; join {host}:{port}.");
    Err(DialError::Refused(Refusal { code: RefusalCode::Other, message, reason: None }))
}

fn request_seat(
    address: &Address,
    verifier: &Arc<FingerprintVerifier>,
    connect_timeout: Duration,
    request: &JoinRequest,
) -> Result<Ticket, DialError> {
    let post = |http: &Client| http.post(format!("https://{address}/v1/join")).json(request);
    let (answer, reached): (JoinAnswer, _) = request_json(address, verifier, connect_timeout, post)?;
    let mut ticket = Ticket::new(&answer, reached).map_err(|_| DialError::NotSortie(address.clone()))?;
    ticket.credentials.fingerprint = verifier.seen.get().copied();
    Ok(ticket)
}

/// Sends one request. Returns the JSON answer, and the socket address that the server's name resolved to.
fn request_json<T: DeserializeOwned>(
    address: &Address,
    verifier: &Arc<FingerprintVerifier>,
    connect_timeout: Duration,
    build: impl FnOnce(&Client) -> RequestBuilder,
) -> Result<(T, SocketAddr), DialError> {
    let http = https_client(verifier, TIMEOUT).connect_timeout(connect_timeout).build();
    let response = http.and_then(|http| build(&http).send()).map_err(|error| {
        if is_closed_by_peer(&error) {
            DialError::HungUp(address.clone())
        } else {
            DialError::Unreachable { address: address.clone(), cause: root_cause(&error) }
        }
    })?;
    let not_sortie = || DialError::NotSortie(address.clone());
    let reached = response.remote_addr().ok_or_else(not_sortie)?;
    let is_granted = response.status().is_success();
    let body = response.take(MAX_ANSWER_BYTES);
    if is_granted {
        return Ok((serde_json::from_reader(body).map_err(|_| not_sortie())?, reached));
    }
    Err(DialError::Refused(clean_refusal(serde_json::from_reader(body).map_err(|_| not_sortie())?)))
}

/// The client uses no proxy and follows no redirect, as it must reach the same address as the game's datagrams.
pub(super) fn https_client(verifier: &Arc<FingerprintVerifier>, timeout: Duration) -> ClientBuilder {
    let http = Client::builder().tls_backend_preconfigured(verifier.tls_config()).no_proxy();
    http.redirect(reqwest::redirect::Policy::none()).timeout(timeout)
}

/// Whether the peer closed or reset the connection. An `io::Error` does not give the error that it wraps as
/// its source, so that is looked at too.
fn is_closed_by_peer(error: &(dyn Error + 'static)) -> bool {
    let Some(io) = error.downcast_ref::<io::Error>() else {
        return error.source().is_some_and(is_closed_by_peer);
    };
    matches!(io.kind(), ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset | ErrorKind::BrokenPipe)
        || io.get_ref().is_some_and(|inner| is_closed_by_peer(inner))
}

pub(super) fn root_cause(error: &(dyn Error + 'static)) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
