//! What must hold of a room and its clients, whatever the game.

use std::collections::{BTreeSet, VecDeque};

use sortie_core::{TICK_HZ, Tick};
use sortie_crypt::Crypt;
use sortie_flight::Flight;
use sortie_protocol::{Member, Phase, Standing};
use sortie_shooter::Shooter;
use sortie_tests::{Peer, Sim};

use super::ledger::{AnyLedger, Ledger};

/// News takes this long over a calm link, so a client agrees if it has what the server had this lately.
pub(super) const FRESH_TICKS: u32 = TICK_HZ / 6;

/// How a client differs from the server, as the end of a sentence.
pub(super) type Agreement = Result<(), String>;

pub(super) struct Audit {
    /// Whether to keep all that [`Self::compare`] needs, which is slow.
    pub(super) is_comparing: bool,
    ledgers: [Box<dyn AnyLedger>; 3],
    now: Tick,
    /// The room at each of the last few ticks.
    lately: VecDeque<Room>,
}

#[derive(Debug, PartialEq)]
struct Room {
    round: Option<u8>,
    phase: Phase,
    standings: Vec<(Member, Standing)>,
}

impl Default for Audit {
    fn default() -> Self {
        let ledgers = [Ledger::<Shooter>::boxed(), Ledger::<Flight>::boxed(), Ledger::<Crypt>::boxed()];
        Self { is_comparing: false, ledgers, now: Tick(0), lately: VecDeque::new() }
    }
}

impl Audit {
    /// Checks the server's invariants, and notes how things stand. Call it after every tick.
    pub(super) fn check_server(&mut self, sim: &Sim) {
        let room = sim.inspect();
        match room.now.0.checked_sub(std::mem::replace(&mut self.now, room.now).0) {
            Some(0) => return,
            step => assert_eq!(step, Some(1), "the room's tick has jumped"),
        }
        let names: BTreeSet<&str> = room.standings.iter().map(|(member, _)| &*member.name).collect();
        assert_eq!(names.len(), room.standings.len(), "two have one name");
        self.ledgers.iter_mut().for_each(|ledger| ledger.record(&room, self.is_comparing));

        let room = Room { round: Some(room.round), phase: room.phase, standings: room.standings };
        if let Some(before) = self.lately.back().filter(|before| before.round == room.round) {
            assert!(order(before.phase) <= order(room.phase), "{:?} after {:?}", room.phase, before.phase);
        }
        self.lately.push_back(room);
        self.lately.drain(..self.lately.len().saturating_sub(FRESH_TICKS as usize));
    }

    /// Checks a client's invariants.
    pub(super) fn check_client(&mut self, sim: &mut Sim, peer: Peer) {
        assert_eq!(sim[peer].ended(), None, "{peer:?} was dropped at {:?}", sim.now());
        let lobby = sim[peer].room();
        assert!(lobby.round.is_none() || lobby.member(lobby.me).is_some(), "{peer:?} is not in its roster");
        self.ledgers.iter_mut().for_each(|ledger| ledger.check(sim, peer));
    }

    /// Whether a client has the server's round, phase, roster, scores and game.
    pub(super) fn compare(&mut self, sim: &Sim, peer: Peer) -> Agreement {
        if sim[peer].is_resuming() {
            return Err("is still resuming".into());
        }
        let lobby = sim[peer].room();
        let mut standings: Vec<_> = lobby.standings().into_iter().cloned().collect();
        standings.sort_by_key(|(member, _)| member.id);
        let room = Room { round: lobby.round.map(|round| round.number), phase: lobby.phase, standings };
        if !self.lately.contains(&room) {
            return Err(format!("has {room:?}, and the server {:?}", self.lately.back()));
        }
        self.ledgers.iter_mut().try_for_each(|ledger| ledger.compare(sim, peer))
    }
}

fn order(phase: Phase) -> u8 {
    match phase {
        Phase::Waiting => 0,
        Phase::Countdown { .. } => 1,
        Phase::Playing { .. } => 2,
        Phase::Results { .. } => 3,
    }
}
