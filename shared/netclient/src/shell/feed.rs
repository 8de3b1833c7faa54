//! A feed on the desktop: the sealed WebSocket that a browser uses, inside TLS with the server's pinned certificate.
//! Each has a thread of its own.

use std::error::Error;
use std::net::{SocketAddr, TcpStream};
use std::sync::Arc;
use std::thread;

use rustls::{ClientConnection, StreamOwned};
use sortie_protocol::Reason;
use sortie_protocol::feed::WatchDocument;
use sortie_protocol::tunnel::{Handshake, MAX_MESSAGE_BYTES, ROUTE};
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Bytes, HandshakeError, Message};

use super::files::RoundFiles;
use super::join::{TIMEOUT, root_cause};
use super::verifier::FingerprintVerifier;
use crate::download::MAX_SILENCE;
use crate::ended::clean_refusal;
use crate::feed::{replay_request, room_request};
use crate::{
    Address, CertificateChange, Contact, DialError, FeedError, FeedInput, FileFetcher, Fingerprint, Games,
    LiveFeed, ReplayFetch,
};

type WebSocket = tungstenite::WebSocket<StreamOwned<ClientConnection, TcpStream>>;

/// The server to which a feed's thread connects.
struct PinnedServer {
    address: Address,
    reached: SocketAddr,
    fingerprint: Fingerprint,
}

impl Contact {
    /// Starts to download the finished replay of that name. The password is sent only if the server asks for one.
    pub fn fetch_replay(&self, name: &str, password: Option<&str>) -> ReplayFetch {
        let (fetch, input) = ReplayFetch::with_input();
        self.start_feed(replay_request(name, password.filter(|_| self.info.password)), input);
        fetch
    }

    /// Starts to watch that room, or the server's first. The password is sent only if the server asks for one.
    pub fn spectate(
        &self,
        room: Option<&str>,
        password: Option<&str>,
        games: &Games,
        files: FileFetcher,
    ) -> LiveFeed {
        let (feed, input) = LiveFeed::with_input(games, RoundFiles::new(files, self.reached));
        self.start_feed(room_request(room, password.filter(|_| self.info.password)), input);
        feed
    }

    fn start_feed(&self, request: WatchDocument, mut input: FeedInput) {
        let server = PinnedServer {
            address: self.address.clone(),
            reached: self.reached,
            fingerprint: self.fingerprint,
        };
        let read = move || {
            if let Err(error) = server.read_feed(&request, &mut input) {
                input.fail(error);
            }
        };
        // If the thread does not start, the input is dropped, which ends the feed.
        _ = thread::Builder::new().name("feed".into()).spawn(read);
    }
}

impl PinnedServer {
    /// Blocks until the feed is complete, has failed, or is no longer wanted.
    fn read_feed(&self, request: &WatchDocument, input: &mut FeedInput) -> Result<(), FeedError> {
        let mut socket = self.connect()?;
        let hung_up = || DialError::HungUp(self.address.clone());
        let (handshake, hello) = Handshake::start();
        socket.send(Message::binary(hello)).map_err(|_| hung_up())?;
        let mut seal = handshake.finish(&next_binary(&mut socket).ok_or_else(hung_up)?)?;
        let too_long = Reason::RequestTooLong { max_bytes: MAX_MESSAGE_BYTES as u32 };
        let request = seal.seal(request).map_err(|_| DialError::Refused(too_long.into()))?;
        socket.send(Message::binary(request)).map_err(|_| hung_up())?;
        while input.receive(&seal.open_bytes(&next_binary(&mut socket).ok_or(FeedError::Lost)?)?) {}
        Ok(())
    }

    fn connect(&self) -> Result<WebSocket, DialError> {
        let unreachable = |error: &(dyn Error + 'static)| DialError::Unreachable {
            address: self.address.clone(),
            cause: root_cause(error),
        };
        let tcp = TcpStream::connect_timeout(&self.reached, TIMEOUT).map_err(|error| unreachable(&error))?;
        tcp.set_read_timeout(Some(MAX_SILENCE)).map_err(|error| unreachable(&error))?;
        tcp.set_write_timeout(Some(MAX_SILENCE)).map_err(|error| unreachable(&error))?;
        let verifier = FingerprintVerifier::new(Some(self.fingerprint));
        let tls = ClientConnection::new(Arc::new(verifier.tls_config()), self.reached.ip().into());
        let stream = StreamOwned::new(tls.map_err(|error| unreachable(&error))?, tcp);

        let limit = Some(MAX_MESSAGE_BYTES);
        let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
        let url = format!("wss://{}/{ROUTE}", self.address);
        let address = self.address.clone();
        match (tungstenite::client::client_with_config(url, stream, Some(config)), verifier.seen.get()) {
            (Ok((socket, _)), _) => Ok(socket),
            (Err(_), Some(&new)) if verifier.saw_mismatch() => {
                Err(DialError::Changed(CertificateChange { address, old: self.fingerprint, new }))
            }
            (Err(HandshakeError::Failure(tungstenite::Error::Http(response))), _) => {
                let refusal = serde_json::from_slice(response.body().as_deref().unwrap_or_default());
                Err(refusal.map_or(DialError::HungUp(address), |it| DialError::Refused(clean_refusal(it))))
            }
            (Err(_), _) => Err(DialError::HungUp(address)),
        }
    }
}

/// The next binary message, unless the connection ends or falls silent. Reading also answers the server's pings.
fn next_binary(socket: &mut WebSocket) -> Option<Bytes> {
    loop {
        match socket.read().ok()? {
            Message::Binary(bytes) => return Some(bytes),
            Message::Ping(_) | Message::Pong(_) => {}
            Message::Text(_) | Message::Close(_) | Message::Frame(_) => return None,
        }
    }
}
