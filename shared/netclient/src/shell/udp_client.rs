//! A [`Client`] on a real UDP socket.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use sortie_protocol::{MAX_DATAGRAM_BYTES, Refusal};

use super::files::RoundFiles;
use crate::{Client, Dialler, DownloadProgress, Faults, FileFetcher, MapSource, Pipe, Ticket};

/// The most datagrams read in one poll, so that a flood cannot keep the client from sending.
const MAX_DATAGRAMS_PER_POLL: usize = 256;

/// A client and its socket. It also fetches the client's files, and makes its resume requests. It disconnects
/// when dropped.
pub struct UdpClient {
    /// The client.
    pub client: Client,
    /// The socket is not `connect`ed, as a router in front of the server may answer from another address than
    /// the one that was sent to. Netcode's encryption is what proves the sender.
    socket: UdpSocket,
    server: SocketAddr,
    /// These add faults to each direction, if any have been asked for.
    uplink: Pipe,
    downlink: Pipe,
    files: RoundFiles,
    dialler: Option<Dialler>,
    /// The thread that is asking for the seat back, after the connection was lost.
    resume_attempt: Option<JoinHandle<Result<Ticket, Option<Refusal>>>>,
}

impl UdpClient {
    /// Opens a socket to `server` for a client whose ticket is for it.
    pub fn new(client: Client, server: SocketAddr) -> io::Result<Self> {
        Ok(Self {
            client,
            socket: open_socket(server)?,
            server,
            uplink: Pipe::new(Faults::default(), 0),
            downlink: Pipe::new(Faults::default(), 0),
            files: RoundFiles::new(FileFetcher::new(None), server),
            dialler: None,
            resume_attempt: None,
        })
    }

    /// Uses `files` to get the files that rounds require.
    pub fn with_files(mut self, files: FileFetcher) -> Self {
        self.files = RoundFiles::new(files, self.server);
        self
    }

    /// Sets how to reach the server again, for a client that can [resume](Client::with_resume).
    pub fn with_dialler(mut self, dialler: Dialler) -> Self {
        self.dialler = Some(dialler);
        self
    }

    /// The progress of the file that the round is waiting for.
    pub fn download_progress(&self) -> Option<DownloadProgress> {
        self.client.required_file().and(self.files.progress())
    }

    /// Adds simulated latency, loss and other faults, in both directions.
    pub fn impair(&mut self, faults: Faults, seed: u64) {
        self.uplink = Pipe::new(faults, seed);
        self.downlink = Pipe::new(faults, !seed);
    }

    /// Receives, updates and sends, without blocking. A failed send or receive counts as a lost datagram.
    /// Only a timeout ends a connection, as an ICMP error is easily forged.
    pub fn poll(&mut self, now: Duration) {
        let mut buffer = [0; MAX_DATAGRAM_BYTES];
        for _ in 0..MAX_DATAGRAMS_PER_POLL {
            let Ok((length, _)) = self.socket.recv_from(&mut buffer) else { break };
            self.downlink.push(now, &buffer[..length]);
        }
        while let Some(mut datagram) = self.downlink.pop(now) {
            self.client.receive(&mut datagram);
        }
        self.client.update(now, |datagram| self.uplink.push(now, datagram));
        while let Some(datagram) = self.uplink.pop(now) {
            _ = self.socket.send_to(&datagram, self.server);
        }
        self.poll_file();
        self.poll_resume();
    }

    /// Gives the client the answer to its last resume request, and starts the next if one is due.
    fn poll_resume(&mut self) {
        if let Some(attempt) = self.resume_attempt.take_if(|attempt| attempt.is_finished()) {
            let answer = attempt.join().unwrap_or(Err(None)).and_then(|ticket| {
                self.socket = open_socket(ticket.server()).map_err(|_| None)?;
                self.server = ticket.server();
                self.files.server = self.server;
                Ok(ticket)
            });
            self.client.resume(answer);
        }
        if let Some(request) = self.client.take_resume_request() {
            let fingerprint = self.client.server_fingerprint();
            let round_trip = Duration::from_millis(self.client.stats().round_trip_ms as u64);
            let start = |dialler: Dialler| {
                thread::Builder::new().spawn(move || dialler.resume(&request, fingerprint, round_trip)).ok()
            };
            self.resume_attempt = self.dialler.clone().and_then(start);
            if self.resume_attempt.is_none() {
                self.client.resume(Err(None));
            }
        }
    }

    /// Requests the file that the round is waiting for, and gives it to the client once it has loaded.
    fn poll_file(&mut self) {
        if let Some(result) = self.client.required_file().and_then(|file| self.files.poll(file)) {
            self.client.supply_file(result);
        }
    }
}

impl Drop for UdpClient {
    fn drop(&mut self) {
        self.client.leave(|datagram| _ = self.socket.send_to(datagram, self.server));
    }
}

fn open_socket(server: SocketAddr) -> io::Result<UdpSocket> {
    let any = if server.is_ipv6() { Ipv6Addr::UNSPECIFIED.into() } else { Ipv4Addr::UNSPECIFIED.into() };
    let socket = UdpSocket::bind(SocketAddr::new(any, 0))?;
    socket.set_nonblocking(true)?;
    Ok(socket)
}
