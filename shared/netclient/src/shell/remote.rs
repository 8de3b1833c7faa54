//! A [`Client`] on a real socket.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use sortie_protocol::{MAX_DATAGRAM_BYTES, Refusal};

use super::files::Job;
use crate::{Client, Dialler, Faults, Files, Pipe, Ticket, Transfer};

/// Datagrams read in one go, so that a flood cannot keep the client from sending.
const MAX_DATAGRAMS_PER_PUMP: usize = 256;

/// A client and its socket. It hangs up when dropped.
pub struct Remote {
    /// The client.
    pub client: Client,
    /// It is not connected, as a router in front of the server may answer from another address than was dialled.
    /// Netcode's encryption is what proves the sender.
    socket: UdpSocket,
    server: SocketAddr,
    up: Pipe,
    down: Pipe,
    files: Files,
    /// The last file that a round named. Holding it keeps it loaded for the next.
    file: Option<Arc<Job>>,
    dialler: Option<Dialler>,
    /// A call for the seat, after the connection was lost.
    call: Option<JoinHandle<Result<Ticket, Option<Refusal>>>>,
}

impl Remote {
    /// Opens a socket to `server` for a client whose ticket is for it.
    pub fn new(client: Client, server: SocketAddr) -> io::Result<Self> {
        let socket = open(server)?;
        let [up, down] = [0, 0].map(|seed| Pipe::new(Faults::default(), seed));
        Ok(Self {
            client,
            socket,
            server,
            up,
            down,
            files: Files::new(None),
            file: None,
            dialler: None,
            call: None,
        })
    }

    /// Gets the files that rounds name from there.
    pub fn with_files(mut self, files: Files) -> Self {
        self.files = files;
        self
    }

    /// Calls the server that way for a client that can [resume](Client::with_resume).
    pub fn with_dialler(mut self, dialler: Dialler) -> Self {
        self.dialler = Some(dialler);
        self
    }

    /// How far the file that the round is waiting for has got.
    pub fn transfer(&self) -> Option<Transfer> {
        self.client.wanted().and(self.file.as_deref()).map(Job::transfer)
    }

    /// Makes the network worse than it is.
    pub fn impair(&mut self, faults: Faults, seed: u64) {
        [self.up, self.down] = [seed, !seed].map(|seed| Pipe::new(faults, seed));
    }

    /// Receives, updates and sends, without blocking. A failed send or receive is a lost datagram:
    /// silence is what ends a connection, and an ICMP error is easily forged.
    pub fn pump(&mut self, now: Duration) {
        let mut buffer = [0; MAX_DATAGRAM_BYTES];
        for _ in 0..MAX_DATAGRAMS_PER_PUMP {
            let Ok((length, _)) = self.socket.recv_from(&mut buffer) else { break };
            self.down.push(now, &buffer[..length]);
        }
        while let Some(mut datagram) = self.down.pop(now) {
            self.client.receive(&mut datagram);
        }
        self.client.update(now, |datagram| self.up.push(now, datagram));
        while let Some(datagram) = self.up.pop(now) {
            _ = self.socket.send_to(&datagram, self.server);
        }
        self.fetch();
        self.redial();
    }

    fn redial(&mut self) {
        if let Some(call) = self.call.take_if(|call| call.is_finished()) {
            let answer = call.join().unwrap_or(Err(None)).and_then(|ticket| {
                (self.socket, self.server) = (open(ticket.server()).map_err(|_| None)?, ticket.server());
                Ok(ticket)
            });
            self.client.resume(answer);
        }
        if let Some(request) = self.client.take_resume_request() {
            let fingerprint = self.client.fingerprint();
            let round_trip = Duration::from_millis(self.client.stats().round_trip_ms as u64);
            let start = |dialler: Dialler| {
                thread::Builder::new().spawn(move || dialler.resume(&request, fingerprint, round_trip)).ok()
            };
            self.call = self.dialler.clone().and_then(start);
            if self.call.is_none() {
                self.client.resume(Err(None));
            }
        }
    }

    fn fetch(&mut self) {
        let Some(wanted) = self.client.wanted() else { return };
        self.file.take_if(|job| job.id() != wanted.id);
        let job = self.file.get_or_insert_with(|| self.files.request(wanted, self.server));
        if let Some(result) = job.result.get() {
            self.client.supply(result.clone());
        }
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        self.client.leave(|datagram| _ = self.socket.send_to(datagram, self.server));
    }
}

fn open(server: SocketAddr) -> io::Result<UdpSocket> {
    let any = if server.is_ipv6() { Ipv6Addr::UNSPECIFIED.into() } else { Ipv4Addr::UNSPECIFIED.into() };
    let socket = UdpSocket::bind(SocketAddr::new(any, 0))?;
    socket.set_nonblocking(true)?;
    Ok(socket)
}
