//! A WebSocket to a server's `/v1/play`, which keeps all that crosses the wire.

use std::io::{self, Read, Write};
use std::net::{IpAddr, SocketAddr, TcpStream};
use std::time::Duration;

use socket2::{Domain, Socket, Type};
use sortie_protocol::tunnel::{Handshake, ROUTE, Seal, TunnelAnswer, TunnelRequest};
use tungstenite::{ClientRequestBuilder, Error, HandshakeError, Message, WebSocket};

/// Only a hang takes this long.
const READ_TIMEOUT: Duration = Duration::from_secs(60);

/// The bytes of a TCP connection, as a listener would see them.
#[derive(Clone, Default)]
pub struct Recording {
    /// From the client. WebSocket masks them, with keys that are among them.
    pub up: Vec<u8>,
    /// From the server.
    pub down: Vec<u8>,
    /// The client's messages, unmasked.
    pub messages_up: Vec<Vec<u8>>,
}

/// A TCP connection, and its recording.
pub struct RecordedStream {
    /// The connection.
    pub tcp: TcpStream,
    /// All that has crossed it.
    pub recording: Recording,
}

/// A tunnel's WebSocket, at any stage. It blocks, unless it is told not to.
pub struct TunnelSocket(pub WebSocket<RecordedStream>);

impl TunnelSocket {
    /// Opens one as the server's own page would, from that address of this machine.
    #[track_caller]
    pub fn open(server: SocketAddr, from: IpAddr) -> Self {
        Self::open_as(server, from, &format!("http://{server}")).expect("the server upgrades the connection")
    }

    /// Opens one as a page of that origin would. An error is the HTTP status, if one came.
    pub fn open_as(server: SocketAddr, from: IpAddr, origin: &str) -> Result<Self, Option<u16>> {
        Self::open_at(server, from, &server.to_string(), origin)
    }

    /// The same, for a browser that knows the server by that host and port.
    pub fn open_at(server: SocketAddr, from: IpAddr, host: &str, origin: &str) -> Result<Self, Option<u16>> {
        let uri = format!("ws://{host}/{ROUTE}").parse().expect("it is a URI");
        let request = ClientRequestBuilder::new(uri).with_header("Origin", origin);
        let tcp = connect_from(from, server).map_err(|_| None)?;
        match tungstenite::client(request, RecordedStream { tcp, recording: Recording::default() }) {
            Ok((socket, _)) => Ok(Self(socket)),
            Err(HandshakeError::Failure(Error::Http(response))) => Err(Some(response.status().as_u16())),
            Err(_) => Err(None),
        }
    }

    /// Sends a binary message. A failure shows in the next read.
    pub fn send(&mut self, message: &[u8]) {
        self.0.get_mut().recording.messages_up.push(message.into());
        _ = self.0.send(Message::binary(message.to_vec()));
    }

    /// The next binary message, or none if the connection has ended or would block.
    pub fn receive(&mut self) -> Option<Vec<u8>> {
        loop {
            if let Message::Binary(message) = self.0.read().ok()? {
                return Some(message.into());
            }
        }
    }

    /// Reads until the server closes the connection, and gives the binary messages that came first.
    #[track_caller]
    pub fn until_closed(&mut self) -> Vec<Vec<u8>> {
        let mut messages = Vec::new();
        loop {
            match self.0.read() {
                Ok(Message::Binary(message)) => messages.push(message.into()),
                Ok(_) => {}
                Err(Error::Io(error)) if error.kind() == io::ErrorKind::WouldBlock => panic!("it stays open"),
                Err(_) => return messages,
            }
        }
    }

    /// Runs the Noise handshake.
    pub fn handshake(&mut self) -> Option<Seal> {
        let (handshake, hello) = Handshake::start();
        self.send(&hello);
        handshake.finish(&self.receive()?).ok()
    }

    /// Runs the handshake, sends the request and reads the answer.
    pub fn ask(&mut self, request: &TunnelRequest) -> Option<TunnelAnswer> {
        let mut seal = self.handshake()?;
        self.send(&seal.seal(request).ok()?);
        seal.open(&self.receive()?).ok()
    }
}

/// Connects from that address of this machine. On Linux all of 127.0.0.0/8 are.
pub fn connect_from(from: IpAddr, server: SocketAddr) -> io::Result<TcpStream> {
    let socket = Socket::new(Domain::for_address(server), Type::STREAM, None)?;
    socket.bind(&SocketAddr::new(from, 0).into())?;
    socket.connect(&server.into())?;
    socket.set_tcp_nodelay(true)?;
    socket.set_read_timeout(Some(READ_TIMEOUT))?;
    Ok(socket.into())
}

impl Read for RecordedStream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.tcp.read(buffer).inspect(|&length| self.recording.down.extend(&buffer[..length]))
    }
}

impl Write for RecordedStream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.tcp.write(bytes).inspect(|&length| self.recording.up.extend(&bytes[..length]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.tcp.flush()
    }
}
