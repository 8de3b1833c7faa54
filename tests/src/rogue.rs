//! A modified client: a real session, with any payload in it.

use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};
use std::time::Duration;

use renetcode::{ClientAuthentication, ConnectToken, NetcodeClient};
use sortie_core::{PlayerId, Record, TICK, Tick};
use sortie_protocol::{
    Acks, ClientMessage, InputPacket, JoinAnswer, Link, Phase, Reason, ServerMessage, decode, encode,
};

use crate::{Guest, Sim};

/// Where no honest client of a [`Sim`] is.
pub const ELSEWHERE: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::LOCALHOST, 50_000));

/// A modified client. Its link is perfect, and it can look inside the server through the [`Sim`].
pub struct Rogue {
    /// Its session.
    pub netcode: NetcodeClient,
    /// What is queued here goes out with the next [`run`](Self::run).
    pub link: Link,
    /// Every reliable message that has come.
    pub told: Vec<ServerMessage>,
    /// The last snapshot that has come.
    pub snapshot: Option<Vec<u8>>,
    /// Each payload that its link has sent, and the datagram that held it.
    sent: Vec<(Vec<u8>, Vec<u8>)>,
}

impl Rogue {
    /// Asks for a seat, and connects.
    pub fn join(sim: &mut Sim, name: &str) -> (Self, JoinAnswer) {
        let answer = sim
            .server
            .coordinator
            .join(&Guest::person(name).request, ELSEWHERE.ip())
            .expect("there is a seat");
        (Self::connect(sim, &answer), answer)
    }

    /// Joins, and waits for play to begin.
    pub fn playing(sim: &mut Sim) -> Self {
        let (mut rogue, _) = Self::join(sim, "Rogue");
        rogue.link.send_reliable(&encode(&ClientMessage::Ready { round: sim.inspect().round }));
        while !matches!(sim.inspect().phase, Phase::Playing { .. }) {
            rogue.run(sim, 1);
        }
        rogue
    }

    /// Connects with a token, if the server will have it.
    pub fn connect(sim: &mut Sim, answer: &JoinAnswer) -> Self {
        let connect_token = ConnectToken::read(&mut answer.token.as_slice()).expect("the token is sound");
        let netcode = NetcodeClient::new(Duration::ZERO, ClientAuthentication::Secure { connect_token });
        let (link, told, sent) = (Link::new(1 << 20), Vec::new(), Vec::new());
        let mut rogue =
            Self { netcode: netcode.expect("the token is secure"), link, told, snapshot: None, sent };
        rogue.run(sim, 20);
        rogue
    }

    /// Its seat, if it was given one.
    pub fn seat(&self) -> Option<PlayerId> {
        self.told
            .iter()
            .find_map(|it| if let ServerMessage::Welcome { you, .. } = it { Some(*you) } else { None })
    }

    /// Disconnects.
    pub fn leave(&mut self, sim: &mut Sim) {
        if let Ok((_, datagram)) = self.netcode.disconnect() {
            sim.inject(ELSEWHERE, datagram);
        }
    }

    /// Why the server disconnected it, if it did.
    pub fn goodbye(&self) -> Option<&Reason> {
        if let Some(ServerMessage::Goodbye(reason)) = self.told.last() { Some(reason) } else { None }
    }

    /// Sends a payload at once, and returns its datagram.
    pub fn send(&mut self, sim: &mut Sim, payload: &[u8]) -> Option<Vec<u8>> {
        let (_, datagram) = self.netcode.generate_payload_packet(payload).ok()?;
        sim.inject(ELSEWHERE, datagram);
        Some(datagram.to_vec())
    }

    /// Queues an input packet.
    pub fn send_inputs<I: Record>(&mut self, packet: &InputPacket<I>) {
        self.link.send_unreliable(packet.encode());
    }

    /// Sends the payload of that many payloads ago again: as the very datagram, and sealed afresh.
    pub fn replay(&mut self, sim: &mut Sim, ago: usize) {
        let (payload, datagram) = self.sent.iter().nth_back(ago).expect("it has sent so many").clone();
        sim.inject(ELSEWHERE, &datagram);
        self.send(sim, &payload);
    }

    /// Lets ticks pass, in which it sends what is queued and reads what comes.
    pub fn run(&mut self, sim: &mut Sim, ticks: u32) {
        for _ in 0..ticks {
            self.netcode.update(TICK).into_iter().for_each(|(datagram, _)| sim.inject(ELSEWHERE, datagram));
            self.link.advance(TICK);
            self.link.send_unreliable(Vec::new());
            for payload in self.link.flush() {
                let datagram = self.send(sim, &payload);
                self.sent.extend(datagram.map(|datagram| (payload, datagram)));
            }
            sim.run_a_tick();
            for (_, mut datagram) in sim.network.strays.drain(..) {
                self.netcode.process_packet(&mut datagram).into_iter().for_each(|it| self.link.receive(it));
            }
            while let Some(snapshot) = self.link.next_unreliable() {
                self.snapshot = Some(snapshot.into());
            }
            while let Some(bytes) = self.link.next_reliable().expect("the server keeps to the protocol") {
                self.told.push(decode(&bytes).expect("the server's messages are sound"));
            }
        }
    }
}

/// A true packet from a client that has every snapshot, with inputs for the ticks from `first` on.
pub fn packet<I: Record>(sim: &Sim, first: Tick, inputs: &[I]) -> InputPacket<I> {
    let room = sim.inspect();
    InputPacket {
        round: room.round,
        newest: (first + inputs.len() as u32).back(1),
        acks: Acks { newest: room.now, earlier: u16::MAX },
        view_lag_ticks: 0.0,
        inputs: inputs.to_vec(),
    }
}
