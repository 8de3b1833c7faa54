//! One WebRTC data channel: ICE-lite, DTLS and SCTP, all in str0m.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Instant;

use sortie_protocol::tunnel::{
    CHANNEL_ID, CHANNEL_LABEL, Credentials, MAX_CHANNEL_MESSAGE_BYTES, MAX_SERVER_BACKLOG_BYTES,
};
use str0m::channel::{ChannelConfig, ChannelId, Reliability};
use str0m::config::{CryptoProvider, DtlsCert, Fingerprint};
use str0m::ice::StunMessage;
use str0m::net::{Protocol, Receive, Transmit};
use str0m::{Candidate, Event, IceCreds, Input, Output, Rtc, RtcError};

use super::supervisor::{Fault, Supervisor};
use crate::host::Shared;
use crate::host::udp::Udp;

/// str0m's one local candidate, and the destination that it is told every packet has. The browser is given the real
/// addresses in its place, so nothing is ever sent here.
const LOCAL_ADDRESS: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::new(192, 0, 2, 1), 9));
/// DTLS sent before the handshake has proved the peer's address. One flight is under 1 KiB.
const MAX_HANDSHAKE_BYTES: usize = 16 << 10;
/// Packets and events that one input may lead to. The whole backlog in the smallest messages makes fewer.
const MAX_OUTPUTS: usize = 1024;
const STUN_MAGIC_COOKIE: [u8; 4] = [0x21, 0x12, 0xA4, 0x42];

/// What all of a server's channels share.
pub(super) struct WebRtc {
    shared: Arc<Shared>,
    udp: Arc<Udp>,
    crypto: Arc<CryptoProvider>,
    /// One for the whole run. A browser trusts it by the fingerprint in the sealed answer.
    certificate: DtlsCert,
}

/// What a datagram on the game's socket is, if it is WebRTC's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PacketKind {
    Stun,
    Dtls,
}

/// Why a channel has ended.
#[derive(Debug, thiserror::Error)]
pub(super) enum Closed {
    #[error("the peer closed it")]
    ByPeer,
    #[error("the peer broke a limit")]
    OverLimit,
    #[error(transparent)]
    Fault(#[from] Fault),
    #[error(transparent)]
    Rtc(#[from] RtcError),
}

/// A channel, in its handshake or open. It sends its own packets. After any error it must be dropped.
pub(super) struct Channel {
    supervisor: Supervisor,
    connection: Connection,
}

struct Connection {
    webrtc: Arc<WebRtc>,
    rtc: Rtc,
    id: ChannelId,
    is_open: bool,
    /// When str0m next has something to do.
    wake_at: Instant,
    /// Where DTLS goes. The handshake cannot finish unless the peer really is there.
    remote: Option<SocketAddr>,
    handshake_bytes: usize,
}

impl PacketKind {
    /// Netcode's first byte can be STUN's or DTLS's, so this looks further: at the magic cookie, or at the version.
    /// Even so, one netcode session in a few hundred has a datagram that passes for DTLS.
    pub(super) fn of(datagram: &[u8]) -> Option<Self> {
        match datagram {
            [0 | 1, _, _, _, rest @ ..] if rest.starts_with(&STUN_MAGIC_COOKIE) => Some(Self::Stun),
            [20..=23, 0xFE, 0xFD | 0xFF, ..] => Some(Self::Dtls),
            _ => None,
        }
    }
}

impl WebRtc {
    pub(super) fn new(shared: Arc<Shared>, udp: Arc<Udp>) -> io::Result<Self> {
        let crypto = Arc::new(str0m::crypto::from_feature_flags());
        let key = rcgen::KeyPair::generate().map_err(io::Error::other)?;
        let signed = rcgen::CertificateParams::default().self_signed(&key).map_err(io::Error::other)?;
        let certificate = DtlsCert { certificate: signed.der().to_vec(), private_key: key.serialize_der() };
        Ok(Self { shared, udp, crypto, certificate })
    }

    /// The server's credentials for one channel. str0m's own come from a generator that can be predicted.
    pub(super) fn new_credentials(&self) -> Credentials {
        Credentials {
            ufrag: hex::encode(renetcode::generate_random_bytes::<8>()),
            password: hex::encode(renetcode::generate_random_bytes::<16>()),
            fingerprint: self.crypto.sha256_provider.sha256(&self.certificate.certificate),
        }
    }

    /// Finds whom a STUN request is for. `find` takes our username fragment, and gives its owner and their password.
    /// The owner is returned only if the request proves that password.
    pub(super) fn authenticate<'a, T>(
        &self,
        request: &[u8],
        find: impl FnOnce(&str) -> Option<(T, &'a str)>,
    ) -> Option<T> {
        let check = || {
            let message = StunMessage::parse(request).ok().filter(StunMessage::is_binding_request)?;
            let (owner, password) = find(message.split_username()?.0)?;
            let hmac = |key: &[u8], parts: &[&[u8]]| self.crypto.sha1_hmac_provider.sha1_hmac(key, parts);
            message.verify(password.as_bytes(), hmac).then_some(owner)
        };
        catch_unwind(AssertUnwindSafe(check)).ok()?
    }

    /// Notes why a channel has ended.
    pub(super) fn report(&self, peer: SocketAddr, cause: &Closed) {
        if !matches!(cause, Closed::ByPeer) {
            self.shared.metrics.tunnels.channel_failures.inc();
            tracing::info!(id = crate::net::tunnel_client(peer).map(|id| id.0), %cause, "closed a data channel");
        }
    }
}

impl Channel {
    /// A channel that waits for the peer's first STUN request.
    pub(super) fn new(
        webrtc: &Arc<WebRtc>,
        ours: &Credentials,
        theirs: &Credentials,
        now: Instant,
    ) -> Result<Self, Closed> {
        let mut supervisor = Supervisor::new(now);
        let connection = supervisor.run(now, || Connection::new(webrtc.clone(), ours, theirs, now))??;
        Ok(Self { supervisor, connection })
    }

    pub(super) fn is_open(&self) -> bool {
        self.connection.is_open
    }

    /// Call it before an open channel moves to the tick's threads, where it is allowed less time at once.
    pub(super) fn end_handshake(&mut self) {
        self.supervisor.end_handshake();
    }

    /// When [`poll`](Self::poll) is next due.
    pub(super) fn wake_at(&self) -> Instant {
        self.connection.wake_at
    }

    /// Takes in a STUN or DTLS packet, and gives the messages that it completes.
    pub(super) fn receive(
        &mut self,
        now: Instant,
        from: SocketAddr,
        packet: &[u8],
    ) -> Result<Vec<Vec<u8>>, Closed> {
        self.supervisor.run(now, || {
            // Anyone can forge a bad packet, so it is no reason to close the channel.
            if let Ok(packet) = Receive::new(Protocol::Udp, canonical(from), LOCAL_ADDRESS, packet) {
                _ = self.connection.rtc.handle_input(Input::Receive(now, packet));
            }
            self.connection.drain(now)
        })?
    }

    /// Runs str0m's timers.
    pub(super) fn poll(&mut self, now: Instant) -> Result<(), Closed> {
        self.supervisor.run(now, || {
            self.connection.rtc.handle_input(Input::Timeout(now))?;
            self.connection.drain(now).map(drop)
        })?
    }

    /// Sends a message. Returns false if it was dropped, as too much is unacknowledged.
    pub(super) fn send(&mut self, now: Instant, message: &[u8]) -> Result<bool, Closed> {
        self.supervisor.run(now, || {
            let mut channel = self.connection.rtc.channel(self.connection.id).ok_or(Closed::ByPeer)?;
            let is_sent = channel.write(true, message)?;
            self.connection.drain(now).map(|_| is_sent)
        })?
    }
}

impl Connection {
    fn new(
        webrtc: Arc<WebRtc>,
        ours: &Credentials,
        theirs: &Credentials,
        now: Instant,
    ) -> Result<Self, Closed> {
        let ice = |it: &Credentials| IceCreds { ufrag: it.ufrag.clone(), pass: it.password.clone() };
        let mut rtc = Rtc::builder()
            .set_crypto_provider(webrtc.crypto.clone())
            .set_dtls_cert(webrtc.certificate.clone())
            .set_ice_lite(true)
            .set_local_ice_credentials(ice(ours))
            .set_sctp_max_message_size(MAX_CHANNEL_MESSAGE_BYTES as u32)
            .set_sctp_max_buffered_amount(MAX_SERVER_BACKLOG_BYTES)
            .clear_codecs()
            .build(now);
        rtc.add_local_candidate(Candidate::host(LOCAL_ADDRESS, Protocol::Udp).expect("the address is valid"));
        let mut api = rtc.direct_api();
        api.set_ice_controlling(false);
        api.set_remote_ice_credentials(ice(theirs));
        api.set_remote_fingerprint(Fingerprint {
            hash_func: "sha-256".into(),
            bytes: theirs.fingerprint.into(),
        });
        api.start_dtls(false)?;
        api.start_sctp(false);
        let id = api.create_data_channel(ChannelConfig {
            label: CHANNEL_LABEL.into(),
            ordered: false,
            reliability: Reliability::MaxRetransmits { retransmits: 0 },
            negotiated: Some(CHANNEL_ID),
            protocol: String::new(),
        });
        Ok(Self { webrtc, rtc, id, is_open: false, wake_at: now, remote: None, handshake_bytes: 0 })
    }

    /// Does all that str0m has to do, and gives the messages that have come.
    fn drain(&mut self, now: Instant) -> Result<Vec<Vec<u8>>, Closed> {
        let mut messages = Vec::new();
        for _ in 0..MAX_OUTPUTS {
            match self.rtc.poll_output()? {
                Output::Transmit(transmit) => self.transmit(&transmit)?,
                Output::Event(Event::ChannelOpen(id, _)) if id == self.id => self.is_open = true,
                Output::Event(Event::ChannelOpen(..)) => return Err(Closed::OverLimit),
                Output::Event(Event::ChannelData(message)) => messages.push(message.data),
                Output::Event(Event::ChannelClose(_) | Event::Closed) => return Err(Closed::ByPeer),
                Output::Event(_) => {}
                Output::Timeout(at) => {
                    self.wake_at = at.max(now);
                    return if self.rtc.is_alive() { Ok(messages) } else { Err(Closed::ByPeer) };
                }
            }
        }
        Err(Closed::OverLimit)
    }

    /// ICE-lite believes a request's source address, and would send the game wherever a forged one says. So only
    /// STUN's replies go there, and all else keeps to the IP address that the handshake went to.
    fn transmit(&mut self, transmit: &Transmit) -> Result<(), Closed> {
        let mut to = transmit.destination;
        if PacketKind::of(&transmit.contents) != Some(PacketKind::Stun) {
            to = self.remote.filter(|remote| remote.ip() != to.ip()).unwrap_or(to);
            self.remote = Some(to);
            self.handshake_bytes += if self.is_open { 0 } else { transmit.contents.len() };
            if self.handshake_bytes > MAX_HANDSHAKE_BYTES {
                return Err(Closed::OverLimit);
            }
        }
        self.webrtc.shared.metrics.sent.count(&transmit.contents);
        self.webrtc.udp.send(self.webrtc.udp.in_own_form(to), &transmit.contents);
        Ok(())
    }
}

/// A STUN reply tells the peer its own address, and an IPv4 peer expects that in IPv4's form.
fn canonical(address: SocketAddr) -> SocketAddr {
    if address.ip().to_canonical().is_ipv4() {
        (address.ip().to_canonical(), address.port()).into()
    } else {
        address
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn netcodes_request_and_a_payload_with_dtlss_first_byte_are_not_webrtcs() {
        assert_eq!(PacketKind::of(b"\x00\x01\x00\x00\x21\x12\xA4\x42 and the id"), Some(PacketKind::Stun));
        assert_eq!(PacketKind::of(b"\x17\xFE\xFD\x00\x01"), Some(PacketKind::Dtls));
        for other in
            [&b"\x00NETCODE 1.02\x00"[..], b"\x15\x07 ciphertext", b"\xFF\xFF\xFF\xFFT", b"\x16\xFE", b""]
        {
            assert_eq!(PacketKind::of(other), None);
        }
    }
}
