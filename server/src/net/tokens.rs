//! Netcode's connect tokens, which the coordinator issues and a room's gateway accepts.

use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};
use std::time::Duration;

use renetcode::ConnectToken;
use sortie_protocol::{NETCODE_ID, TIMEOUT_S};

use super::ClientId;

pub(crate) const TOKEN_LIFETIME_S: u32 = 6;
/// Every token is for this address, and the client writes the one that it dialled over it. So the
/// server need not know its public address.
pub(super) const TOKEN_ADDRESS: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::LOCALHOST, 1));

/// Holds the key with which one room's tokens are sealed.
pub(crate) struct TokenIssuer {
    pub(super) key: [u8; 32],
}

impl TokenIssuer {
    pub(crate) fn random() -> Self {
        Self { key: renetcode::generate_random_bytes() }
    }

    /// `now` is the server's time.
    pub(crate) fn issue(&self, client: ClientId, now: Duration) -> ConnectToken {
        let lifetime = TOKEN_LIFETIME_S.into();
        ConnectToken::generate(
            now,
            NETCODE_ID,
            lifetime,
            client.0,
            TIMEOUT_S,
            vec![TOKEN_ADDRESS],
            None,
            &self.key,
        )
        .expect("it has one address")
    }
}
