//! A stand-in for a browser's tab that watches: its sealed request, and the feed that answers.

use std::net::{IpAddr, SocketAddr};

use sortie_protocol::Reason;
use sortie_protocol::feed::{FeedDecoder, FeedMessage, FeedRequest, WatchDocument};
use sortie_protocol::tunnel::Seal;

use super::TunnelSocket;

/// A watcher on a plain WebSocket. It blocks.
pub struct WatchingTab {
    /// Its WebSocket.
    pub socket: TunnelSocket,
    seal: Seal,
    decoder: FeedDecoder,
}

impl WatchingTab {
    /// Sends the request from that address of this machine.
    #[track_caller]
    pub fn open(server: SocketAddr, from: IpAddr, watch: FeedRequest) -> Self {
        let mut socket = TunnelSocket::open(server, from);
        let mut seal = socket.handshake().expect("the server shakes hands");
        socket.send(&seal.seal(&WatchDocument { watch }).expect("the request is short"));
        Self { socket, seal, decoder: FeedDecoder::default() }
    }

    /// The next message, or none if the connection has ended.
    pub fn next_message(&mut self) -> Option<FeedMessage> {
        loop {
            if let Some(message) = self.decoder.next_message().expect("the feed is well formed") {
                return Some(message);
            }
            self.decoder.push(&self.seal.open_bytes(&self.socket.receive()?).expect("the message is sealed"));
        }
    }

    /// Reads the next message, and gives its reason if it is a refusal.
    #[track_caller]
    pub fn refusal(&mut self) -> Option<Reason> {
        match self.next_message().expect("the server answers") {
            FeedMessage::Refused(refusal) => refusal.reason,
            _ => None,
        }
    }
}
