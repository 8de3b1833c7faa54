//! The offering end of a data channel. Like a browser, it makes an offer in SDP and takes an answer in SDP.

use std::net::{IpAddr, UdpSocket};
use std::sync::Arc;
use std::time::Instant;

use sortie_protocol::tunnel::{CHANNEL_ID, CHANNEL_LABEL, ChannelAnswer, ChannelOffer};
use str0m::change::{SdpAnswer, SdpPendingOffer};
use str0m::channel::{ChannelConfig, ChannelId, Reliability};
use str0m::net::{Protocol, Receive};
use str0m::{Candidate, Event, Input, Output, Rtc};

/// The ways in which UDP is dropped, as by a firewall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Blocked {
    /// To the server.
    pub up: bool,
    /// From it.
    pub down: bool,
}

pub(super) struct OfferingPeer {
    pub(super) udp: UdpSocket,
    pub(super) blocked: Blocked,
    /// The first packets that it has sent, which hold its handshakes.
    pub(super) first_packets: Vec<Vec<u8>>,
    pub(super) rtc: Rtc,
    id: ChannelId,
    offer_sdp: String,
    pending: Option<SdpPendingOffer>,
    wake_at: Instant,
    received: Vec<Vec<u8>>,
}

impl OfferingPeer {
    pub(super) fn new(address: IpAddr, blocked: Blocked) -> Self {
        let udp = UdpSocket::bind((address, 0)).expect("the address is this machine's");
        udp.set_nonblocking(true).expect("any socket can be");
        let crypto = Arc::new(str0m::crypto::from_feature_flags());
        let mut rtc = Rtc::builder().set_crypto_provider(crypto).build(Instant::now());
        let local = udp.local_addr().expect("it is bound");
        rtc.add_local_candidate(Candidate::host(local, Protocol::Udp).expect("the address is valid"));
        let mut changes = rtc.sdp_api();
        let id = changes.add_channel_with_config(ChannelConfig {
            label: CHANNEL_LABEL.into(),
            ordered: false,
            reliability: Reliability::MaxRetransmits { retransmits: 0 },
            negotiated: Some(CHANNEL_ID),
            ..ChannelConfig::default()
        });
        let (offer, pending) = changes.apply().expect("a first channel needs an offer");
        Self {
            udp,
            blocked,
            first_packets: Vec::new(),
            rtc,
            id,
            offer_sdp: offer.to_sdp_string(),
            pending: Some(pending),
            wake_at: Instant::now(),
            received: Vec::new(),
        }
    }

    pub(super) fn offer(&self) -> ChannelOffer {
        ChannelOffer::from_sdp(&self.offer_sdp).expect("the offer has credentials")
    }

    pub(super) fn accept(&mut self, answer: &ChannelAnswer) {
        let sdp = answer.to_sdp(&self.offer_sdp).expect("the answer is valid");
        let answer = SdpAnswer::from_sdp_string(&sdp).expect("it is SDP");
        let pending = self.pending.take().expect("an offer has one answer");
        self.rtc.sdp_api().accept_answer(pending, answer).expect("it answers the offer");
    }

    /// The bytes that are unacknowledged, or none while the channel is not open.
    pub(super) fn backlog(&mut self) -> Option<usize> {
        self.rtc.channel(self.id).map(|mut channel| channel.buffered_amount())
    }

    pub(super) fn send(&mut self, message: &[u8]) {
        if let Some(mut channel) = self.rtc.channel(self.id) {
            _ = channel.write(true, message);
        }
        self.drain();
    }

    /// Reads the socket, runs the timers, and gives the messages that have come.
    pub(super) fn poll(&mut self) -> Vec<Vec<u8>> {
        let local = self.udp.local_addr().expect("it is bound");
        let mut buffer = [0; 2000];
        while let Ok((length, from)) = self.udp.recv_from(&mut buffer) {
            if let Ok(packet) = Receive::new(Protocol::Udp, from, local, &buffer[..length])
                && !self.blocked.down
            {
                _ = self.rtc.handle_input(Input::Receive(Instant::now(), packet));
                self.drain();
            }
        }
        if self.wake_at <= Instant::now() {
            _ = self.rtc.handle_input(Input::Timeout(Instant::now()));
        }
        self.drain();
        std::mem::take(&mut self.received)
    }

    fn drain(&mut self) {
        while let Ok(output) = self.rtc.poll_output() {
            match output {
                Output::Timeout(at) => return self.wake_at = at,
                Output::Transmit(_) if self.blocked.up => {}
                Output::Transmit(packet) => {
                    _ = self.udp.send_to(&packet.contents, packet.destination);
                    if self.first_packets.len() < 16 {
                        self.first_packets.push(packet.contents.to_vec());
                    }
                }
                Output::Event(Event::ChannelData(message)) => self.received.push(message.data),
                Output::Event(_) => {}
            }
        }
    }
}
