//! One simulated client, with its clock and its link. It does what the shell does for a real one.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::time::Duration;

use sortie_core::{Loaded, Rng};
use sortie_netclient::{Client, Faults, Pipe, Ticket};
use sortie_protocol::{JoinAnswer, Refusal};
use sortie_server::Coordinator;

use super::network::{MAX_DATAGRAM_BYTES, checked};
use super::tunnel::Tunnel;
use crate::Guest;

/// A new ticket, with the peer address of a browser's new tunnel; or the refusal, if one came.
type ResumeAnswer = Result<(Ticket, Option<SocketAddr>), Option<Refusal>>;

pub(super) struct Endpoint {
    pub(super) client: Client,
    pub(super) uplink: Pipe,
    pub(super) downlink: Pipe,
    /// A browser's datagrams go through this, and the two pipes only hold its link's faults.
    pub(super) tunnel: Option<Tunnel>,
    /// How many sockets it has had before its present one.
    pub(super) socket: u8,
    pub(super) hung_until: Duration,
    /// The longest datagram that reaches it.
    pub(super) max_down_bytes: usize,
    /// The share by which its clock runs fast.
    drift: f64,
    loads_at_once: bool,
    cached_file: Option<Loaded>,
    /// The last round that it has said that it has loaded.
    ready_for: Option<u32>,
    /// The address that its joins come from.
    join_address: IpAddr,
    /// The answer to its resume request, and when that arrives.
    resume_answer: Option<(Duration, ResumeAnswer)>,
}

impl Endpoint {
    pub(super) fn new(guest: Guest, answer: &JoinAnswer, now: Duration, rng: &mut Rng) -> Self {
        let mut client = Client::new(ticket(answer), guest.games, now.mul_f64(1.0 + guest.drift));
        if guest.resumes {
            client = client.with_resume();
        }
        if guest.has_autopilot {
            client = client.with_autopilot(rng.seed());
        }
        Self {
            client,
            uplink: Pipe::new(guest.faults, rng.seed()),
            downlink: Pipe::new(guest.faults, rng.seed()),
            tunnel: None,
            socket: 0,
            hung_until: Duration::ZERO,
            max_down_bytes: MAX_DATAGRAM_BYTES,
            drift: guest.drift,
            loads_at_once: guest.loads_at_once && !guest.has_autopilot,
            cached_file: guest.cached_file,
            ready_for: None,
            join_address: guest.address,
            resume_answer: None,
        }
    }

    /// What its clock says at the true time `now`.
    pub(super) fn clock(&self, now: Duration) -> Duration {
        now.mul_f64(1.0 + self.drift)
    }

    pub(super) fn update(&mut self, now: Duration, coordinator: &mut Coordinator) {
        let link = self.link();
        if let Some(tunnel) = &mut self.tunnel {
            tunnel.advance(now, link);
        }
        if now < self.hung_until {
            return;
        }
        self.poll_resume(now, coordinator);
        let clock = self.clock(now);
        while let Some(mut datagram) = self.next_datagram(now, clock) {
            self.client.receive(&mut datagram);
        }
        self.client.update(clock, |datagram| match &mut self.tunnel {
            Some(tunnel) => tunnel.client_send(now, clock, checked(datagram)),
            None => self.uplink.push(now, &with_socket(self.socket, datagram)),
        });
        if let Some(file) = self.cached_file.as_ref().filter(|_| self.client.required_file().is_some()) {
            self.client.supply_file(Ok(file.clone()));
        }
        let round = self.client.room().round.map(|round| round.serial);
        if self.loads_at_once && self.ready_for != round {
            self.ready_for = round;
            self.client.ready();
        }
    }

    pub(super) fn leave(&mut self, now: Duration) {
        self.client.leave(|datagram| match &mut self.tunnel {
            Some(tunnel) => tunnel.client_say_goodbye(now, datagram),
            None => self.uplink.push(now, &with_socket(self.socket, datagram)),
        });
    }

    pub(super) fn change_address(&mut self) {
        self.socket += 1;
        if let Some(tunnel) = &mut self.tunnel {
            tunnel.is_broken = true;
        }
    }

    /// The next datagram that has reached the server by `at`, and the number of the socket that sent it.
    pub(super) fn pop_uplink(&mut self, at: Duration) -> Option<(u8, Vec<u8>)> {
        let mut datagram = self.uplink.pop(at)?;
        let socket = datagram.pop().expect("it ends with its socket's number");
        Some((socket, datagram))
    }

    fn link(&self) -> [Faults; 2] {
        [self.uplink.faults(), self.downlink.faults()]
    }

    fn next_datagram(&mut self, now: Duration, clock: Duration) -> Option<Vec<u8>> {
        match &mut self.tunnel {
            Some(tunnel) => tunnel.client_receive(now, clock),
            None => self.downlink.pop(now),
        }
    }

    /// Models a resume over TCP, which gets through any link that is not cut: in three round trips with TLS, or four
    /// with a WebSocket and Noise. On one that is cut, the attempt fails after a second.
    fn poll_resume(&mut self, now: Duration, coordinator: &mut Coordinator) {
        if let Some(request) = self.client.take_resume_request() {
            let is_cut = self.uplink.faults().loss >= 1.0 || self.downlink.faults().loss >= 1.0;
            self.resume_answer = Some(if is_cut {
                (now + Duration::from_secs(1), Err(None))
            } else if self.tunnel.is_some() {
                let answer = coordinator.join_by_tunnel(&request, self.join_address).map_err(Some);
                let answer = answer.map(|(answer, peer)| (ticket(&answer), Some(peer)));
                (now + 4 * self.uplink.faults().latency, answer)
            } else {
                let answer = coordinator.join(&request, self.join_address).map_err(Some);
                (now + 3 * self.uplink.faults().latency, answer.map(|answer| (ticket(&answer), None)))
            });
        }
        if let Some((_, answer)) = self.resume_answer.take_if(|(due, _)| *due <= now) {
            self.socket += u8::from(answer.is_ok());
            if let Ok((_, Some(peer))) = answer {
                self.tunnel = self.tunnel.as_ref().map(|old| old.successor(peer, self.link(), now));
            }
            self.client.resume(answer.map(|(ticket, _)| ticket));
        }
    }
}

/// Adds the number of the socket that sends a datagram, as that may have been replaced by the time that it arrives.
fn with_socket(socket: u8, datagram: &[u8]) -> Vec<u8> {
    [checked(datagram), &[socket]].concat()
}

fn ticket(answer: &JoinAnswer) -> Ticket {
    Ticket::new(answer, (Ipv4Addr::LOCALHOST, 7777).into()).expect("the token is valid")
}
