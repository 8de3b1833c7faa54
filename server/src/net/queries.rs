//! Answers server browsers and monitors, once they have shown that they are where they say.
//!
//! A datagram's sender is easily forged, and an answer is larger than its request. So a request is first
//! sent a challenge, which is no larger, and is answer_number only when it comes back with that number.

use std::cmp::Reverse;
use std::hash::{Hash, Hasher};
use std::net::{IpAddr, SocketAddr};

use siphasher::sip::SipHasher24;
use sortie_core::{PlayerKind, TICK_HZ, Tick};
use sortie_protocol::ServerInfo;
use sortie_protocol::a2s::{Info, NO_CHALLENGE, Player, Reply, Request, Topic};

use crate::{AddressPrefix, PlayerStatus};

/// A challenge is good for the period in which it was made, and for the next.
const CHALLENGE_PERIOD_TICKS: u32 = 15 * TICK_HZ;
/// Challenges have a budget of their own, so that forged requests cannot use up that of the answers.
const MAX_CHALLENGES_PER_TICK: usize = 256;
/// No answer is begun in a tick that has sent this many datagrams of them.
const MAX_ANSWER_DATAGRAMS_PER_TICK: usize = 16;
/// The answers to one address in a tick, so that it cannot hide the server from the rest.
const MAX_ANSWERS_PER_ADDRESS: usize = 4;

/// Answers A2S queries. It stores nothing about those who ask.
pub(crate) struct QueryResponder {
    /// Keyed at random, so that only the server can tell an address's challenge.
    hasher: SipHasher24,
    /// Lets a browser that reaches the server at two addresses list it once.
    instance_id: u64,
    /// Labels the parts of an answer that spans several datagrams.
    answer_number: u16,
    sent: SentThisTick,
}

#[derive(Default)]
struct SentThisTick {
    tick: Tick,
    challenges: usize,
    answer_datagrams: usize,
    /// Where each answer went.
    answered_prefixes: Vec<AddressPrefix>,
}

impl QueryResponder {
    pub(crate) fn new() -> Self {
        Self {
            hasher: SipHasher24::new_with_key(&renetcode::generate_random_bytes()),
            instance_id: u64::from_le_bytes(renetcode::generate_random_bytes()),
            answer_number: 0,
            sent: SentThisTick::default(),
        }
    }

    /// Whether to [`answer`](Self::answer) a request. If its sender is unproven, it is challenged here.
    pub(crate) fn admit(
        &mut self,
        from: SocketAddr,
        request: Request,
        now: Tick,
        mut send: impl FnMut(SocketAddr, &[u8]),
    ) -> bool {
        if self.sent.tick != now {
            self.sent = SentThisTick { tick: now, ..SentThisTick::default() };
        }
        let period = now.0 / CHALLENGE_PERIOD_TICKS;
        let [current, last] = [period, period.saturating_sub(1)].map(|it| self.challenge(from.ip(), it));
        if [current, last].contains(&request.challenge) {
            let prefix = AddressPrefix::of(from.ip());
            let answers_to_prefix =
                self.sent.answered_prefixes.iter().filter(|&&other| other == prefix).count();
            let is_in_budget = self.sent.answer_datagrams < MAX_ANSWER_DATAGRAMS_PER_TICK
                && answers_to_prefix < MAX_ANSWERS_PER_ADDRESS;
            if is_in_budget {
                self.sent.answered_prefixes.push(prefix);
            }
            return is_in_budget;
        }
        if self.sent.challenges < MAX_CHALLENGES_PER_TICK {
            self.sent.challenges += 1;
            for datagram in Reply::Challenge(current).encode(0) {
                send(from, &datagram);
            }
        }
        false
    }

    pub(crate) fn answer(
        &mut self,
        topic: Topic,
        server: ServerInfo,
        players: Vec<PlayerStatus>,
        mut send: impl FnMut(&[u8]),
    ) {
        let reply = match topic {
            Topic::Info => Reply::Info(summarise(server, &players, self.instance_id)),
            Topic::Players => Reply::Players(rank(players)),
            Topic::Rules => Reply::Rules(describe_rooms(server)),
        };
        self.answer_number = self.answer_number.wrapping_add(1);
        for datagram in reply.encode(self.answer_number) {
            self.sent.answer_datagrams += 1;
            send(&datagram);
        }
    }

    /// The challenge for an address. It leaves out the port, as some tools open a socket for each request.
    fn challenge(&self, address: IpAddr, period: u32) -> u32 {
        let mut hasher = self.hasher;
        (address, period).hash(&mut hasher);
        // Tools send either of the two extremes to ask for a challenge.
        (hasher.finish() as u32).clamp(1, NO_CHALLENGE - 1)
    }
}

fn summarise(server: ServerInfo, players: &[PlayerStatus], instance_id: u64) -> Info {
    let byte = |count: usize| u8::try_from(count).unwrap_or(u8::MAX);
    let (map, mode) = server.busiest_room().map(|it| (it.map.clone(), it.mode.clone())).unwrap_or_default();
    Info {
        map,
        mode,
        players: byte(players.len()),
        max_players: byte(server.rooms.iter().map(|room| room.max_players as usize).sum()),
        bots: byte(players.iter().filter(|player| player.kind != PlayerKind::Person).count()),
        name: server.name,
        password: server.password,
        protocol: server.version,
        instance: instance_id,
    }
}

/// Puts people and high scores first, as a reply may not have room for everyone.
fn rank(mut players: Vec<PlayerStatus>) -> Vec<Player> {
    players.sort_by_key(|player| Reverse((player.kind, player.points)));
    let line = |it: PlayerStatus| Player { name: it.name, score: it.points, seconds: it.seconds as f32 };
    players.into_iter().map(line).collect()
}

/// A rule for each room. qstat asks for rules before players, and goes no further without them.
fn describe_rooms(server: ServerInfo) -> Vec<(String, String)> {
    let rules = server.rooms.into_iter().map(|it| {
        (format!("room_{}", it.name), format!("{} {} {}/{}", it.mode, it.map, it.players, it.max_players))
    });
    rules.collect()
}
