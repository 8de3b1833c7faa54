//! The list of servers that answer a broadcast on the local network. `shell` has the socket.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::Duration;

use sortie_protocol::a2s::{Info, NO_CHALLENGE, Reply, Request, Topic};

/// A server stays listed for this many broadcasts after the last that it answered, as they are often lost.
const MAX_MISSED_BROADCASTS: u32 = 3;
/// The most addresses that are tracked. Anyone on the network can answer, from as many addresses as they like.
const MAX_ADDRESSES: usize = 256;

/// A server on the local network.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LanServer {
    /// One of the addresses from which the server answers.
    pub address: SocketAddr,
    /// What the server says of itself. The text is cleaned.
    pub info: Info,
    /// The round trip.
    pub ping: Duration,
}

#[derive(Default)]
pub(crate) struct LanSearch {
    broadcast_at: Duration,
    responders: BTreeMap<SocketAddr, Responder>,
}

#[derive(Default)]
struct Responder {
    missed_broadcasts: u32,
    /// When this address's challenge was sent back to it, if that has happened since the last broadcast.
    asked_at: Option<Duration>,
    server: Option<LanServer>,
}

impl LanSearch {
    /// The datagram to broadcast now.
    pub(crate) fn broadcast(&mut self, now: Duration) -> Vec<u8> {
        self.broadcast_at = now;
        self.responders.retain(|_, responder| {
            responder.missed_broadcasts += 1;
            responder.asked_at = None;
            responder.server.is_some() && responder.missed_broadcasts <= MAX_MISSED_BROADCASTS
        });
        Request { topic: Topic::Info, challenge: NO_CHALLENGE }.encode()
    }

    /// Takes in a datagram, which may be anything, and gives the one to send back.
    pub(crate) fn receive(&mut self, from: SocketAddr, datagram: &[u8], now: Duration) -> Option<Vec<u8>> {
        match Reply::decode(datagram).ok()? {
            Reply::Challenge(_)
                if self.responders.len() >= MAX_ADDRESSES && !self.responders.contains_key(&from) =>
            {
                None
            }
            Reply::Challenge(challenge) => {
                // Each address is answered once for each broadcast, so that forged challenges cannot make
                // this client flood their supposed sender.
                let responder = self.responders.entry(from).or_default();
                if responder.asked_at.is_some() {
                    return None;
                }
                responder.asked_at = Some(now);
                Some(Request { topic: Topic::Info, challenge }.encode())
            }
            Reply::Info(info) => {
                let responder = self.responders.get_mut(&from)?;
                let asked_at = responder.asked_at?;
                // There are two round trips: to the challenge, and to the info. Each includes the wait for the
                // server's next tick, and Wi-Fi delays broadcasts. So the shorter counts, and the ping rises slowly.
                let trip = asked_at.saturating_sub(self.broadcast_at).min(now.saturating_sub(asked_at));
                let ping = responder.server.as_ref().map_or(trip, |old| trip.min((7 * old.ping + trip) / 8));
                responder.missed_broadcasts = 0;
                responder.server = Some(LanServer { address: from, info, ping });
                None
            }
            Reply::Players(_) | Reply::Rules(_) => None,
        }
    }

    /// Each server once, at the lowest of its addresses. They are sorted by name, so that the list is stable.
    pub(crate) fn servers(&self) -> Vec<LanServer> {
        let mut all: Vec<_> =
            self.responders.values().filter_map(|responder| responder.server.clone()).collect();
        all.sort_by_cached_key(|it| (it.info.name.to_lowercase(), it.info.instance));
        all.dedup_by_key(|it| it.info.instance);
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: Duration = Duration::from_millis(1);

    fn address(host: u8, port: u16) -> SocketAddr {
        ([127, 0, 0, host], port).into()
    }

    fn challenge() -> Vec<u8> {
        Reply::Challenge(7).encode(0).concat()
    }

    fn info(name: &str, instance: u64) -> Vec<u8> {
        Reply::Info(Info { name: name.into(), instance, ..Info::default() }).encode(0).concat()
    }

    /// A server's side of a broadcast that was sent at time zero.
    fn answer(search: &mut LanSearch, from: SocketAddr, info: &[u8], [first_ms, second_ms]: [u32; 2]) {
        let request = search.receive(from, &challenge(), first_ms * MS).unwrap();
        assert_eq!(Request::decode(&request), Ok(Request { topic: Topic::Info, challenge: 7 }));
        assert_eq!(search.receive(from, info, (first_ms + second_ms) * MS), None);
    }

    #[test]
    fn servers_are_listed_by_name_and_one_with_two_addresses_once() {
        let mut search = LanSearch::default();
        answer(&mut search, address(3, 1), &info("Zed's", 1), [1, 1]);
        answer(&mut search, address(1, 1), &info("Zed's", 1), [1, 1]);
        answer(&mut search, address(2, 1), &info("Zed's", 2), [1, 1]);
        answer(&mut search, address(4, 1), &info("ada's", 3), [1, 1]);
        let listed: Vec<_> = search.servers().iter().map(|it| it.address).collect();
        assert_eq!(listed, [4, 1, 2].map(|host| address(host, 1)));
    }

    #[test]
    fn a_server_outlasts_a_few_lost_broadcasts_and_then_goes() {
        let mut search = LanSearch::default();
        answer(&mut search, address(1, 1), &info("", 1), [1, 1]);
        let counts = [(); 4].map(|()| {
            search.broadcast(Duration::ZERO);
            search.servers().len()
        });
        assert_eq!(counts, [1, 1, 1, 0]);
    }

    #[test]
    fn the_ping_is_the_shorter_trip_and_falls_faster_than_it_rises() {
        let mut search = LanSearch::default();
        let pings = [[100, 20], [4, 16], [12, 16]].map(|trips| {
            search.broadcast(Duration::ZERO);
            answer(&mut search, address(1, 1), &info("", 1), trips);
            search.servers()[0].ping
        });
        assert_eq!(pings, [20 * MS, 4 * MS, 5 * MS]);
    }

    #[test]
    fn a_flood_draws_one_request_for_each_of_a_few_addresses_and_lists_nothing() {
        let mut search = LanSearch::default();
        let ports = (0..1000).chain(0..1000);
        let sent = ports.filter_map(|port| search.receive(address(1, port), &challenge(), MS)).count();
        search.receive(address(2, 1), &info("never asked", 1), MS);
        assert_eq!((sent, search.servers()), (MAX_ADDRESSES, vec![]));
        search.broadcast(Duration::ZERO);
        answer(&mut search, address(2, 1), &info("", 1), [1, 1]);
        assert_eq!(search.servers().len(), 1);
    }
}
