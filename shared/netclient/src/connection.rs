//! The encrypted session with a server: netcode under a [`Link`].

use std::net::SocketAddr;
use std::time::Duration;

use renetcode::{ClientAuthentication, ConnectToken, DisconnectReason, NetcodeClient};
use sortie_protocol::{JoinAnswer, Link, Malformed, Refusal, TIMEOUT_S, is_safe_datagram};

use crate::Fingerprint;

/// The server has just answered over TCP, so this much silence on UDP is no slow network.
const UDP_BLOCKED_AFTER: Duration = Duration::from_secs(3);
/// How long reliable messages may be overdue while other datagrams arrive. No loss that can be played through
/// lasts this long, so the path must be dropping the large datagrams.
const STALLED_AFTER: Duration = Duration::from_secs(10);
/// The most that one update counts toward a timeout, as a hitch on this side is no silence of the server's.
const MAX_STEP: Duration = Duration::from_millis(500);
/// The longest reliable message from a server, which is a round's set-up document.
const MAX_MESSAGE_BYTES: usize = 512 << 10;

/// The right to connect once.
pub struct Ticket {
    token: ConnectToken,
    server: SocketAddr,
    resume_key: String,
    /// Of the certificate that it came under, if it came over HTTPS.
    pub(crate) fingerprint: Option<Fingerprint>,
}

impl Ticket {
    /// From the answer to a join that reached the server at `dialled`. That address replaces the one in
    /// the token, so NAT and port mapping need no setting.
    pub fn new(answer: &JoinAnswer, dialled: SocketAddr) -> Result<Self, Malformed> {
        let mut token = ConnectToken::read(&mut answer.token.as_slice()).map_err(|_| Malformed)?;
        token.server_addresses = std::array::from_fn(|index| (index == 0).then_some(dialled));
        // renetcode subtracts these unchecked.
        if token.expire_timestamp < token.create_timestamp {
            return Err(Malformed);
        }
        Ok(Self { token, server: dialled, resume_key: answer.resume.clone(), fingerprint: None })
    }

    /// Where datagrams go.
    pub fn server(&self) -> SocketAddr {
        self.server
    }
}

/// Why a connection is over.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Ended {
    /// The join worked and the handshake got no answer.
    #[error(
        "The server answers on TCP but not on UDP port {0}, which seems blocked; open or forward it for UDP too."
    )]
    UdpBlocked(u16),
    /// The server fell silent.
    #[error("The connection was lost: nothing has come from the server for {TIMEOUT_S} seconds.")]
    TimedOut,
    /// Small datagrams arrive, and large ones never do.
    #[error(
        "The server's large datagrams do not reach you, though its small ones do; a VPN, tunnel or router on the \
         way needs an MTU of at least 1280, or must let fragments through."
    )]
    Stalled,
    /// The seat was taken between the join and the connection.
    #[error(transparent)]
    Refused(Refusal),
    /// The server said why.
    #[error("{0}")]
    Goodbye(String),
    /// The server did not say why.
    #[error("The server closed the connection.")]
    Closed,
    /// The server sent something that this client cannot use.
    #[error("This client cannot follow the server: {0}.")]
    Unplayable(String),
    /// This client hung up.
    #[error("You left the server.")]
    Left,
}

pub(crate) struct Connection {
    netcode: NetcodeClient,
    pub(crate) link: Link,
    pub(crate) resume_key: String,
    pub(crate) fingerprint: Option<Fingerprint>,
    /// How many pieces the link had read when it last made progress, and how long the next has been overdue.
    pieces_taken: u64,
    overdue: Duration,
}

impl Connection {
    pub(crate) fn new(ticket: Ticket) -> Self {
        let netcode =
            NetcodeClient::new(Duration::ZERO, ClientAuthentication::Secure { connect_token: ticket.token });
        Self {
            netcode: netcode.expect("only making an unsecure token can fail"),
            link: Link::new(MAX_MESSAGE_BYTES),
            resume_key: ticket.resume_key,
            fingerprint: ticket.fingerprint,
            pieces_taken: 0,
            overdue: Duration::ZERO,
        }
    }

    pub(crate) fn receive(&mut self, datagram: &mut [u8]) {
        if is_safe_datagram(datagram)
            && let Some(payload) = self.netcode.process_packet(datagram)
        {
            self.link.receive(payload);
        }
    }

    /// Lets time pass, and sends the handshake or a keep-alive when one is due.
    pub(crate) fn advance(&mut self, elapsed: Duration, send: &mut impl FnMut(&[u8])) -> Result<(), Ended> {
        // The server has given up on a client that hung for this long, and its word of that may be lost.
        if elapsed.as_secs_f64() > TIMEOUT_S.into() {
            return Err(Ended::TimedOut);
        }
        self.link.advance(elapsed);
        if let Some((datagram, _)) = self.netcode.update(elapsed.min(MAX_STEP)) {
            send(datagram);
        }
        let blocked = Ended::UdpBlocked(self.netcode.server_addr().port());
        match self.netcode.disconnect_reason() {
            None if self.netcode.is_connecting()
                && self.netcode.time_since_last_received_packet() > UDP_BLOCKED_AFTER =>
            {
                Err(blocked)
            }
            None => Ok(()),
            Some(DisconnectReason::ConnectionRequestTimedOut) => Err(blocked),
            Some(DisconnectReason::DisconnectedByClient) => Err(Ended::Left),
            Some(DisconnectReason::DisconnectedByServer | DisconnectReason::ConnectionDenied) => {
                Err(Ended::Closed)
            }
            Some(
                DisconnectReason::ConnectionTimedOut
                | DisconnectReason::ConnectionResponseTimedOut
                | DisconnectReason::ConnectTokenExpired,
            ) => Err(Ended::TimedOut),
        }
    }

    /// Fails once a reliable message has long been overdue. One is due while a later one has overtaken it, or
    /// while the client `awaits_message`.
    pub(crate) fn check_progress(&mut self, elapsed: Duration, awaits_message: bool) -> Result<(), Ended> {
        let is_due = self.netcode.is_connected() && (awaits_message || self.link.has_gap());
        if is_due && self.link.pieces_taken() == self.pieces_taken {
            self.overdue += elapsed.min(MAX_STEP);
        } else {
            self.pieces_taken = self.link.pieces_taken();
            self.overdue = Duration::ZERO;
        }
        // With nothing arriving at all it is a blackout, which ends in a timeout and a resume.
        let is_server_heard = self.netcode.time_since_last_received_packet() < MAX_STEP;
        if self.overdue >= STALLED_AFTER && is_server_heard { Err(Ended::Stalled) } else { Ok(()) }
    }

    pub(crate) fn flush(&mut self, send: &mut impl FnMut(&[u8])) {
        for payload in self.link.flush() {
            if let Ok((_, datagram)) = self.netcode.generate_payload_packet(&payload) {
                send(datagram);
            }
        }
    }

    /// Tells the server, three times over, so that it frees the seat now and not after its timeout.
    pub(crate) fn close(&mut self, send: &mut impl FnMut(&[u8])) {
        if let Ok((_, datagram)) = self.netcode.disconnect() {
            (0..3).for_each(|_| send(datagram));
        }
    }
}
