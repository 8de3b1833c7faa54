//! One simulated client, with its clock and its link. It does what the shell does for a real one.

use std::net::{IpAddr, Ipv4Addr};
use std::time::Duration;

use sortie_core::Rng;
use sortie_netclient::{Client, Pipe, Ticket};
use sortie_protocol::{JoinAnswer, Refusal};
use sortie_server::Coordinator;

use super::network::{MAX_DATAGRAM_BYTES, checked};
use crate::Guest;

pub(super) struct Endpoint {
    pub(super) client: Client,
    pub(super) uplink: Pipe,
    pub(super) downlink: Pipe,
    /// How many sockets it has had before its present one.
    pub(super) socket: u8,
    pub(super) hung_until: Duration,
    /// The longest datagram that reaches it.
    pub(super) max_down_bytes: usize,
    /// The share by which its clock runs fast.
    drift: f64,
    loads_at_once: bool,
    /// The last round that it has said that it has loaded.
    ready_for: Option<u32>,
    /// The address that its joins come from.
    join_address: IpAddr,
    /// The answer to its resume request, and when that arrives.
    resume_answer: Option<(Duration, Result<Ticket, Option<Refusal>>)>,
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
            socket: 0,
            hung_until: Duration::ZERO,
            max_down_bytes: MAX_DATAGRAM_BYTES,
            drift: guest.drift,
            loads_at_once: guest.loads_at_once && !guest.has_autopilot,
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
        if now < self.hung_until {
            return;
        }
        self.poll_resume(now, coordinator);
        while let Some(mut datagram) = self.downlink.pop(now) {
            self.client.receive(&mut datagram);
        }
        let clock = self.clock(now);
        self.client.update(clock, |datagram| self.uplink.push(now, &with_socket(self.socket, datagram)));
        let round = self.client.room().round.map(|round| round.serial);
        if self.loads_at_once && self.ready_for != round {
            self.ready_for = round;
            self.client.ready();
        }
    }

    pub(super) fn leave(&mut self, now: Duration) {
        self.client.leave(|datagram| self.uplink.push(now, &with_socket(self.socket, datagram)));
    }

    /// The next datagram that has reached the server by `at`, and the number of the socket that sent it.
    pub(super) fn pop_uplink(&mut self, at: Duration) -> Option<(u8, Vec<u8>)> {
        let mut datagram = self.uplink.pop(at)?;
        let socket = datagram.pop().expect("it ends with its socket's number");
        Some((socket, datagram))
    }

    /// Models a resume over HTTPS. TCP gets through any link that is not cut, in three round trips with TLS. On one
    /// that is cut, the attempt fails after a second.
    fn poll_resume(&mut self, now: Duration, coordinator: &mut Coordinator) {
        if let Some(request) = self.client.take_resume_request() {
            let is_cut = self.uplink.faults().loss >= 1.0 || self.downlink.faults().loss >= 1.0;
            self.resume_answer = Some(if is_cut {
                (now + Duration::from_secs(1), Err(None))
            } else {
                let answer = coordinator.join(&request, self.join_address);
                (
                    now + 3 * self.uplink.faults().latency,
                    answer.as_ref().map(ticket).map_err(|it| Some(it.clone())),
                )
            });
        }
        if let Some((_, answer)) = self.resume_answer.take_if(|(due, _)| *due <= now) {
            self.socket += u8::from(answer.is_ok());
            self.client.resume(answer);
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
