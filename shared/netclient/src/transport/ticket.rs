//! What a successful join gives a client: the means to connect once, and to resume later.

use std::net::SocketAddr;

use renetcode::ConnectToken;
use sortie_protocol::{JoinAnswer, Malformed};

use super::Transport;
use super::netcode::NetcodeTransport;
use crate::Fingerprint;

/// A connect token, with the address of the server that accepts it. It is good for one connection.
pub struct Ticket {
    token: ConnectToken,
    server: SocketAddr,
    pub(crate) credentials: ResumeCredentials,
}

/// What a client needs to ask for its seat back after losing the connection.
#[derive(Clone)]
pub(crate) struct ResumeCredentials {
    pub(crate) key: String,
    /// The certificate under which the key came, if it came over HTTPS. No other may be shown the key.
    #[cfg_attr(target_family = "wasm", expect(dead_code, reason = "a browser checks certificates itself"))]
    pub(crate) fingerprint: Option<Fingerprint>,
}

impl Ticket {
    /// Reads the answer to a join that reached the server at the address `server`. That address replaces the
    /// one in the token, so NAT and port mapping need no setting.
    pub fn new(answer: &JoinAnswer, server: SocketAddr) -> Result<Self, Malformed> {
        let mut token = ConnectToken::read(&mut answer.token.as_slice()).map_err(|_| Malformed)?;
        token.server_addresses = std::array::from_fn(|index| (index == 0).then_some(server));
        // renetcode subtracts these unchecked.
        if token.expire_timestamp < token.create_timestamp {
            return Err(Malformed);
        }
        let credentials = ResumeCredentials { key: answer.resume.clone(), fingerprint: None };
        Ok(Self { token, server, credentials })
    }

    /// The address to send datagrams to.
    pub fn server(&self) -> SocketAddr {
        self.server
    }

    /// A transport that connects with this ticket.
    pub fn into_transport(self) -> Box<dyn Transport> {
        Box::new(NetcodeTransport::new(self.token))
    }
}
