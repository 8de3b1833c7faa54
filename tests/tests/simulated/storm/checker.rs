//! The checks on a room and its clients that hold in any game.

use std::collections::{BTreeSet, VecDeque};

use sortie_core::{TICK_HZ, Tick};
use sortie_crypt::Crypt;
use sortie_flight::Flight;
use sortie_protocol::{Member, Phase, Standing, Story};
use sortie_shooter::Shooter;
use sortie_tests::{Peer, Sim};

use super::history::{AnyGameHistory, Coverage, GameHistory};

/// How long a change takes to reach a client over a link with no faults. A client agrees with the server if it
/// has what the server had at most this long ago.
pub(super) const MAX_AGE_TICKS: u32 = TICK_HZ / 6;

/// An error says how a client differs from the server, as the end of a sentence about that client.
pub(super) type Comparison = Result<(), String>;

pub(super) struct Checker {
    /// Whether to record all that [`Self::compare`] needs, which is slow.
    pub(super) is_comparing: bool,
    histories: [Box<dyn AnyGameHistory>; 3],
    now: Tick,
    /// The server's room at each of the last [`MAX_AGE_TICKS`].
    recent: VecDeque<RoomSummary>,
}

#[derive(Debug, PartialEq)]
struct RoomSummary {
    round: Option<u8>,
    phase: Phase,
    standings: Vec<(Member, Standing)>,
    story: Option<Story>,
}

impl Default for Checker {
    fn default() -> Self {
        let histories =
            [GameHistory::<Shooter>::boxed(), GameHistory::<Flight>::boxed(), GameHistory::<Crypt>::boxed()];
        Self { is_comparing: false, histories, now: Tick(0), recent: VecDeque::new() }
    }
}

impl Checker {
    /// Checks the server's invariants, and records its state. Call it after every tick.
    pub(super) fn check_server(&mut self, sim: &Sim) {
        let room = sim.inspect();
        if room.now == self.now {
            return;
        }
        assert_eq!(room.now, self.now + 1, "the room's tick has jumped");
        self.now = room.now;
        let names: BTreeSet<&str> = room.standings.iter().map(|(member, _)| &*member.name).collect();
        assert_eq!(names.len(), room.standings.len(), "two players have the same name");
        for history in &mut self.histories {
            history.record(&room, self.is_comparing);
        }

        let room = RoomSummary {
            round: Some(room.round),
            phase: room.phase,
            standings: room.standings,
            story: room.story,
        };
        if let Some(before) = self.recent.back().filter(|before| before.round == room.round) {
            assert!(order(before.phase) <= order(room.phase), "{:?} after {:?}", room.phase, before.phase);
        }
        self.recent.push_back(room);
        self.recent.drain(..self.recent.len().saturating_sub(MAX_AGE_TICKS as usize));
    }

    pub(super) fn coverage(&self) -> Coverage {
        self.histories.iter().flat_map(|history| history.coverage()).cloned().collect()
    }

    /// Checks a client's invariants.
    pub(super) fn check_client(&mut self, sim: &mut Sim, peer: Peer) {
        assert_eq!(sim[peer].ended(), None, "{peer:?} was dropped at {:?}", sim.now());
        let room = sim[peer].room();
        assert!(room.round.is_none() || room.member(room.me).is_some(), "{peer:?} is not in its roster");
        for history in &mut self.histories {
            history.check(sim, peer);
        }
    }

    /// Checks that a client has the server's round, phase, roster, scores, story and game state.
    pub(super) fn compare(&mut self, sim: &Sim, peer: Peer) -> Comparison {
        if sim[peer].is_resuming() {
            return Err("is still resuming".into());
        }
        let room = sim[peer].room();
        let mut standings: Vec<_> = room.standings().into_iter().cloned().collect();
        standings.sort_by_key(|(member, _)| member.id);
        let room = RoomSummary {
            round: room.round.map(|round| round.number),
            phase: room.phase,
            standings,
            story: room.story.clone(),
        };
        if !self.recent.contains(&room) {
            return Err(format!("has {room:?}, and the server {:?}", self.recent.back()));
        }
        for history in &mut self.histories {
            history.compare(sim, peer)?;
        }
        Ok(())
    }
}

/// A phase's place in a round.
fn order(phase: Phase) -> u8 {
    match phase {
        Phase::Lobby | Phase::Waiting => 0,
        Phase::Countdown { .. } => 1,
        Phase::Playing { .. } => 2,
        Phase::Results { .. } => 3,
    }
}
