//! A fake server, which holds a real netcode session with a real client and can send it any payload.

use std::time::Duration;

use renetcode::{ConnectToken, NetcodeServer, ServerAuthentication, ServerConfig, ServerResult};
use sortie_core::TICK;
use sortie_netclient::{Client, Ticket};
use sortie_protocol::{JoinAnswer, Link, NETCODE_ID, TIMEOUT_S};

use crate::ELSEWHERE;
use crate::sim::checked;

const CLIENT_ID: u64 = 1;

/// The fake server. It loses no datagram, and ignores all that the client sends after the handshake.
pub struct Impostor {
    /// What is queued here goes out with the next [`run`](Self::run).
    pub link: Link,
    netcode: NetcodeServer,
    now: Duration,
}

impl Impostor {
    /// A server, and a client that has just connected to it.
    pub fn with_client() -> (Self, Client) {
        let private_key = [7; 32];
        let now = Duration::ZERO;
        let mut netcode = NetcodeServer::new(ServerConfig {
            current_time: now,
            max_clients: 1,
            protocol_id: NETCODE_ID,
            public_addresses: vec![ELSEWHERE],
            authentication: ServerAuthentication::Secure { private_key },
        });
        let mut answer = JoinAnswer { token: Vec::new(), resume: String::new() };
        let token = ConnectToken::generate(
            now,
            NETCODE_ID,
            9,
            CLIENT_ID,
            TIMEOUT_S,
            vec![ELSEWHERE],
            None,
            &private_key,
        );
        token.expect("it has one address").write(&mut answer.token).expect("writing to memory cannot fail");
        let ticket = Ticket::new(&answer, ELSEWHERE).expect("the token is valid");
        let mut client = Client::new(ticket, sortie_games::games(), now);
        for _ in 0..2 {
            let mut request = Vec::new();
            client.update(TICK, |datagram| request = datagram.to_vec());
            match netcode.process_packet(ELSEWHERE, &mut request) {
                ServerResult::PacketToSend { payload, .. }
                | ServerResult::ClientConnected { payload, .. } => {
                    client.receive(payload);
                }
                other => panic!("{other:?}"),
            }
        }
        (Self { link: Link::new(0), netcode, now: TICK }, client)
    }

    /// Sends a payload at once, unless it is too long for netcode.
    pub fn send(&mut self, client: &mut Client, payload: &[u8]) {
        if let Ok((_, datagram)) = self.netcode.generate_payload_packet(CLIENT_ID, payload) {
            client.receive(datagram);
        }
    }

    /// Sends what is queued, and updates the client `elapsed` later. Returns the client's new time.
    pub fn run(&mut self, client: &mut Client, elapsed: Duration) -> Duration {
        for payload in self.link.flush() {
            self.send(client, &payload);
        }
        self.now += elapsed;
        client.update(self.now, |datagram| _ = checked(datagram));
        self.now
    }
}
