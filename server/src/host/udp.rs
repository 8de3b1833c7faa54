//! The game's UDP socket. It reads in batches, and answers each peer from the address that it dialled.
//!
//! Left to itself, a host with several addresses answers from the one that its routes prefer. A stateful
//! firewall or a connected socket takes that for a stranger's datagram, and drops it.

use std::collections::HashMap;
use std::io::{self, ErrorKind, IoSliceMut};
use std::mem;
use std::net::{IpAddr, SocketAddr, UdpSocket};
use std::sync::Mutex;

use quinn_udp::{BATCH_SIZE, RecvMeta, Transmit, UdpSocketState};

use super::lock;
use crate::net::tunnel_client;

/// The longest datagram that is read, which is all that Ethernet carries. The game's own are shorter, but Firefox
/// begins a DTLS handshake with one of 1,408 bytes.
const MAX_PACKET_BYTES: usize = 1472;
/// Datagrams read in one tick, give or take a batch. A flood beyond this overflows in the kernel, and the
/// tick still runs.
const MAX_DATAGRAMS_PER_TICK: usize = 4096;
/// A peer is remembered until at least this many others have spoken. That outlasts the gap between a
/// client's packets even when every tick is flooded from forged addresses.
const REMEMBERED_PEERS: usize = 3 * MAX_DATAGRAMS_PER_TICK;

/// Any thread may send on it. Only the server tick receives.
pub(super) struct Udp {
    socket: UdpSocket,
    is_ipv6: bool,
    state: UdpSocketState,
    dialled: Mutex<DialledAddresses>,
    /// A slot for each message of a batch. The kernel may put several of one sender's datagrams in a slot.
    slots: Mutex<Vec<u8>>,
}

impl Udp {
    pub(super) fn new(socket: UdpSocket) -> io::Result<Self> {
        let state = UdpSocketState::new((&socket).into())?;
        #[cfg(target_os = "linux")]
        allow_fragments(&socket);
        let slots = vec![0; BATCH_SIZE * state.gro_segments() * MAX_PACKET_BYTES];
        Ok(Self {
            is_ipv6: socket.local_addr()?.is_ipv6(),
            socket,
            state,
            dialled: Mutex::default(),
            slots: Mutex::new(slots),
        })
    }

    pub(super) fn local_addr(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    /// A peer's address as this socket gives and takes it. An IPv6 socket knows IPv4 peers by mapped addresses.
    pub(super) fn in_own_form(&self, peer: SocketAddr) -> SocketAddr {
        match peer {
            SocketAddr::V4(v4) if self.is_ipv6 => (v4.ip().to_ipv6_mapped(), v4.port()).into(),
            other => other,
        }
    }

    /// Hands over a tick's worth of the datagrams that are waiting.
    pub(super) fn receive(&self, mut take: impl FnMut(SocketAddr, &mut [u8])) {
        let mut slots = lock(&self.slots);
        let slot_bytes = slots.len() / BATCH_SIZE;
        let mut batch: Vec<_> = slots.chunks_mut(slot_bytes).map(IoSliceMut::new).collect();
        let mut messages = [RecvMeta::default(); BATCH_SIZE];
        let mut work = 0;
        while work < MAX_DATAGRAMS_PER_TICK {
            let count = match self.state.recv((&self.socket).into(), &mut batch, &mut messages) {
                Ok(count) => count,
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                // Windows reports here that an earlier datagram was refused.
                Err(_) => 0,
            };
            work += count.max(1);
            for (slot, message) in batch.iter_mut().zip(&messages[..count]) {
                // A tunnel's peer address can only have been forged.
                if (1..=MAX_PACKET_BYTES).contains(&message.stride) && tunnel_client(message.addr).is_none() {
                    lock(&self.dialled).record(message.addr, message.dst_ip);
                    let datagrams = slot[..message.len].chunks_mut(message.stride);
                    work += datagrams.len().saturating_sub(1);
                    for datagram in datagrams {
                        take(message.addr, datagram);
                    }
                }
            }
            // A batch that is not full has emptied the socket, and that saves the call that would say so.
            if (1..BATCH_SIZE).contains(&count) {
                break;
            }
        }
    }

    /// A send that fails is a lost datagram.
    pub(super) fn send(&self, to: SocketAddr, datagram: &[u8]) {
        let send_from = |src_ip| {
            let transmit =
                Transmit { destination: to, ecn: None, contents: datagram, segment_size: None, src_ip };
            self.state.try_send((&self.socket).into(), &transmit)
        };
        // Only the system knows a subnet's broadcast address, or one that has just been taken away, from an
        // address of ours. When it refuses one as the source, it is left to choose.
        let source = lock(&self.dialled).of(to);
        if send_from(source).is_err_and(|error| source.is_some() && error.kind() != ErrorKind::WouldBlock) {
            _ = send_from(None);
        }
    }
}

/// quinn-udp forbids fragments, as QUIC finds a path's MTU for itself. We do not, so on an IPv4 path that is too
/// narrow for our largest datagrams they would never arrive. Every IPv6 path is wide enough.
#[cfg(target_os = "linux")]
fn allow_fragments(socket: &UdpSocket) {
    use rustix::net::sockopt::{Ipv4PathMtuDiscovery, set_ip_mtu_discover};

    // Where the system refuses, a client on such a path is told what is wrong.
    _ = set_ip_mtu_discover(socket, Ipv4PathMtuDiscovery::DONT);
}

/// Which of our addresses each peer last sent to. An IPv4 address stays in the form in which the socket gave
/// it, mapped or not, which is the form that the socket takes back.
#[derive(Default)]
struct DialledAddresses {
    newer: HashMap<SocketAddr, Option<IpAddr>>,
    /// Forgotten all at once, when `newer` is full.
    older: HashMap<SocketAddr, Option<IpAddr>>,
}

impl DialledAddresses {
    fn record(&mut self, peer: SocketAddr, ours: Option<IpAddr>) {
        if self.newer.len() >= REMEMBERED_PEERS {
            mem::swap(&mut self.newer, &mut self.older);
            self.newer.clear();
        }
        self.newer.insert(peer, ours);
    }

    fn of(&self, peer: SocketAddr) -> Option<IpAddr> {
        *self.newer.get(&peer).or_else(|| self.older.get(&peer))?
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;
    use std::time::{Duration, Instant};

    use super::*;

    fn pair() -> (Udp, UdpSocket) {
        let [ours, theirs] = [(); 2].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap());
        theirs.connect(ours.local_addr().unwrap()).unwrap();
        (Udp::new(ours).unwrap(), theirs)
    }

    /// The datagrams that come before one that says "end".
    fn collect(udp: &Udp, peer: &UdpSocket) -> Vec<Vec<u8>> {
        peer.send(b"end").unwrap();
        let (mut all, start) = (Vec::new(), Instant::now());
        while all.pop_if(|last| last == b"end").is_none() {
            assert!(start.elapsed() < Duration::from_secs(60));
            udp.receive(|_, datagram| all.push(datagram.to_vec()));
        }
        all
    }

    #[test]
    fn several_batches_arrive_in_order_without_the_empty_and_the_oversized() {
        let (udp, peer) = pair();
        let sent: Vec<_> = (1..=70).map(|length| vec![length; length.into()]).collect();
        for datagram in [vec![], vec![0; MAX_PACKET_BYTES + 1]].iter().chain(&sent) {
            peer.send(datagram).unwrap();
        }
        assert_eq!(collect(&udp, &peer), sent);
    }

    #[test]
    fn the_first_datagram_of_firefoxs_handshake_is_not_oversized() {
        let (udp, peer) = pair();
        peer.send(&[22; 1408]).unwrap();
        assert_eq!(collect(&udp, &peer), [[22; 1408]]);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn datagrams_that_the_kernel_has_joined_are_taken_apart() {
        let (udp, peer) = pair();
        let sent = [vec![1; 1200], vec![2; 1200], vec![3; 1200], vec![4; 7]];
        let (destination, contents) = (udp.local_addr().unwrap(), &sent.concat());
        let joined = Transmit { destination, ecn: None, contents, segment_size: Some(1200), src_ip: None };
        UdpSocketState::new((&peer).into()).unwrap().try_send((&peer).into(), &joined).unwrap();
        assert_eq!(collect(&udp, &peer), sent);
    }

    #[test]
    fn a_flood_of_addresses_takes_bounded_memory_and_a_client_is_remembered_through_it() {
        let (mut dialled, ours) = (DialledAddresses::default(), Some(IpAddr::from([127, 0, 0, 2])));
        let client = SocketAddr::from(([127, 0, 0, 1], 1));
        for forged in 0..5 * REMEMBERED_PEERS {
            if forged % (2 * MAX_DATAGRAMS_PER_TICK) == 0 {
                dialled.record(client, ours);
            }
            dialled.record((Ipv4Addr::from(forged as u32), 2).into(), None);
            assert_eq!(dialled.of(client), ours);
            assert!(dialled.newer.len() + dialled.older.len() <= 2 * REMEMBERED_PEERS);
        }
    }
}
