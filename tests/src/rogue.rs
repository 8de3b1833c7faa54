//! A modified client, which can send any payload in a real session.

use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};
use std::time::Duration;

use renetcode::{ClientAuthentication, ConnectToken, NetcodeClient};
use sortie_core::{PlayerId, Record, TICK, Tick};
use sortie_protocol::{
    Acks, ClientMessage, InputPacket, JoinAnswer, Link, Phase, Reason, ServerMessage, decode, encode,
};

use crate::{Guest, Sim};

/// An address that no honest client of a [`Sim`] has.
pub const ELSEWHERE: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::LOCALHOST, 50_000));

/// A modified client. Its link is perfect, and it can look inside the server through the [`Sim`].
pub struct Rogue {
    /// The client's netcode session.
    pub netcode: NetcodeClient,
    /// The client's link. Messages that are queued here are sent by the next [`run`](Self::run).
    pub link: Link,
    /// Every reliable message that the client has received.
    pub told: Vec<ServerMessage>,
    /// The last snapshot that the client has received.
    pub snapshot: Option<Vec<u8>>,
    /// Each payload that the link has sent, and the datagram that held it.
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

    /// Tries to connect with the answer's token. The server may refuse it.
    pub fn connect(sim: &mut Sim, answer: &JoinAnswer) -> Self {
        let connect_token = ConnectToken::read(&mut answer.token.as_slice()).expect("the token is valid");
        let netcode = NetcodeClient::new(Duration::ZERO, ClientAuthentication::Secure { connect_token });
        let link = Link::new(1 << 20);
        let told = Vec::new();
        let sent = Vec::new();
        let mut rogue =
            Self { netcode: netcode.expect("the token is secure"), link, told, snapshot: None, sent };
        rogue.run(sim, 20);
        rogue
    }

    /// The client's seat, if it was given one.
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

    /// Why the server disconnected the client, if it did.
    pub fn goodbye(&self) -> Option<&Reason> {
        if let Some(ServerMessage::Goodbye(reason)) = self.told.last() { Some(reason) } else { None }
    }

    /// Sends a payload at once, and returns its datagram.
    pub fn send(&mut self, sim: &mut Sim, payload: &[u8]) -> Option<Vec<u8>> {
        let (_, datagram) = self.netcode.generate_payload_packet(payload).ok()?;
        sim.inject(ELSEWHERE, datagram);
        Some(datagram.to_vec())
    }

    /// Queues a reliable message.
    pub fn send_message(&mut self, message: &ClientMessage) {
        self.link.send_reliable(&encode(message));
    }

    /// Queues an input packet.
    pub fn send_inputs<I: Record>(&mut self, packet: &InputPacket<I>) {
        self.link.send_unreliable(packet.encode());
    }

    /// Resends the payload that was sent `ago` payloads before the last. It goes twice: in its original
    /// datagram, and newly encrypted.
    pub fn replay(&mut self, sim: &mut Sim, ago: usize) {
        let (payload, datagram) = self.sent.iter().nth_back(ago).expect("it has sent so many").clone();
        sim.inject(ELSEWHERE, &datagram);
        self.send(sim, &payload);
    }

    /// Runs the simulation for `ticks`. In each tick the client sends what is queued and reads what arrives.
    pub fn run(&mut self, sim: &mut Sim, ticks: u32) {
        for _ in 0..ticks {
            if let Some((datagram, _)) = self.netcode.update(TICK) {
                sim.inject(ELSEWHERE, datagram);
            }
            self.link.advance(TICK);
            self.link.send_unreliable(Vec::new());
            for payload in self.link.flush() {
                let datagram = self.send(sim, &payload);
                self.sent.extend(datagram.map(|datagram| (payload, datagram)));
            }
            sim.run_a_tick();
            for (_, mut datagram) in sim.network.strays.drain(..) {
                if let Some(payload) = self.netcode.process_packet(&mut datagram) {
                    self.link.receive(payload);
                }
            }
            while let Some(snapshot) = self.link.next_unreliable() {
                self.snapshot = Some(snapshot.into());
            }
            while let Some(bytes) = self.link.next_reliable().expect("the server keeps to the protocol") {
                self.told.push(decode(&bytes).expect("the server's messages are valid"));
            }
        }
    }
}

/// Builds a valid input packet that acknowledges every snapshot, with inputs for the ticks from `first` on.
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
