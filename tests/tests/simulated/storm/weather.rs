//! What a seed picks: the room, who comes and goes, and every fault.

use std::time::Duration;

use serde_json::json;
use sortie_core::{Rng, TICK_HZ};
use sortie_games::ModeName;
use sortie_netclient::{Faults, Stats};
use sortie_server::{Config, RoomConfig};
use sortie_tests::{Guest, Peer, Sim};

use super::audit::Audit;
use super::games::mash;
use crate::tunings;

const MODES: [ModeName; 4] = [ModeName::Assault, ModeName::Deathmatch, ModeName::Flight, ModeName::Crypt];
/// Races and parties that bots can finish within a storm.
const LEVELS: [&str; 4] = ["first-steps", "elbow-room", "after-you", "four-corners"];
const MAX_CLIENTS: usize = 4;
/// Long enough for a round to end and the next to begin.
const STORM_S: [f32; 2] = [4.0, 28.0];

const MAX_LATENCY_S: f32 = 0.4;
const MAX_JITTER_S: f32 = 0.1;
const MAX_LOSS: f32 = 0.3;
const MAX_BURST_S: f32 = 0.2;
const MAX_DUPLICATION: f32 = 0.2;
const MAX_REORDERING: f32 = 0.1;
/// A hundred times that of a poor crystal.
const MAX_DRIFT: f32 = 0.01;
/// A blackout or a stall that a connection outlives, and the least time before the next.
const MAX_OUTAGE_S: f32 = 3.5;
const RESPITE: Duration = Duration::from_secs(1);
/// One that outlasts the timeout, so that the client must resume. A change of address counts as one, as
/// only the timeout tells a client of it.
const LONG_OUTAGE_S: [f32; 2] = [5.5, 8.0];
/// The round trip that is left when the faults have ended. Clocks go on drifting, too.
const MAX_CALM_LATENCY_S: f32 = 0.1;

pub(super) struct Storm {
    sim: Sim,
    rng: Rng,
    audit: Audit,
    players: Vec<Player>,
    dialled: u32,
    last_outage: Duration,
}

struct Player {
    peer: Peer,
    link: Faults,
    /// Presses keys at random, where the others have an autopilot.
    mashes: bool,
}

impl Storm {
    /// The seeds take the modes in turn. The next round is of any mode.
    pub(super) fn new(seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        let first = room(MODES[seed as usize % MODES.len()], &mut rng);
        let next = room(*rng.pick(&MODES).unwrap(), &mut rng);
        let room =
            RoomConfig { playlist: first.playlist.then(next.playlist), bots: rng.below(5) as u8, ..first };
        let snapshot_interval = if rng.chance(0.15) { 1 } else { 2 };
        let sim = Sim::new(Config { snapshot_interval, ..Config::new(vec![room], rng.seed()) });
        let (audit, last_outage) = (Audit::default(), Duration::ZERO);
        let mut storm = Self { sim, rng, audit, players: Vec::new(), dialled: 0, last_outage };
        (0..2).for_each(|_| storm.join());
        storm
    }

    /// One mishap after another. The last ends as this returns.
    pub(super) fn rage(&mut self) {
        let end = Duration::from_secs_f32(self.rng.between(STORM_S[0], STORM_S[1]));
        while self.sim.now() < end {
            let pause_s = self.rng.between(0.0, 1.5);
            self.run(pause_s.into());
            self.mishap();
        }
    }

    /// Ends the faults.
    pub(super) fn clear(&mut self) {
        for player in &mut self.players {
            player.link =
                Faults { latency: time_up_to(MAX_CALM_LATENCY_S, &mut self.rng), ..Faults::default() };
            self.sim.set_faults(player.peer, player.link);
        }
    }

    /// Plays on, and tells of each tick at which a client disagrees with the server: when, and how.
    pub(super) fn watch(&mut self, seconds: f64, mut dissent: impl FnMut(f64, String)) {
        let start = self.sim.now();
        self.audit.is_comparing = true;
        self.each_tick(seconds, |storm| {
            for player in &storm.players {
                if let Err(how) = storm.audit.compare(&storm.sim, player.peer) {
                    dissent((storm.sim.now() - start).as_secs_f64(), format!("{:?} {how}", player.peer));
                }
            }
        });
        assert!(!self.players.is_empty());
    }

    /// Cuts that share of the links: up, down or both.
    pub(super) fn black_out(&mut self, share: f32, ways: [bool; 2]) {
        for Player { peer, link, .. } in self.players.iter().filter(|_| self.rng.chance(share)) {
            let [up, down] = ways.map(|is_cut| if is_cut { Faults { loss: 1.0, ..*link } } else { *link });
            self.sim.set_faults_each_way(*peer, up, down);
        }
    }

    pub(super) fn stats(&self) -> Vec<Stats> {
        self.players.iter().map(|player| self.sim[player.peer].stats()).collect()
    }

    fn mishap(&mut self) {
        let victim = self.rng.below(self.players.len() as u32) as usize;
        let peer = self.players[victim].peer;
        match self.rng.below(9) {
            0 | 1 if self.players.len() < MAX_CLIENTS => self.join(),
            0..=2 => self.leave(victim),
            3 | 4 => {
                self.players[victim].link = link(&mut self.rng);
                self.sim.set_faults(peer, self.players[victim].link);
            }
            5 => self.outage(|storm, _| {
                let ways = *storm.rng.pick(&[[true, true], [true, false], [false, true]]).unwrap();
                storm.black_out(0.7, ways);
            }),
            6 => self.outage(|storm, seconds| storm.sim.hang(peer, seconds)),
            7 => self.outage(|storm, seconds| storm.sim.stall_server(seconds)),
            _ => self.long_outage(peer),
        }
    }

    fn long_outage(&mut self, peer: Peer) {
        let seconds = self.rng.between(LONG_OUTAGE_S[0], LONG_OUTAGE_S[1]).into();
        match self.rng.below(3) {
            0 => self.black_out(0.7, [true, true]),
            1 => self.sim.hang(peer, seconds),
            _ => self.sim.change_address(peer),
        }
        self.sit_out(seconds);
    }

    /// Short ones are the more common.
    fn outage(&mut self, begin: impl FnOnce(&mut Self, f64)) {
        self.run((self.last_outage + RESPITE).saturating_sub(self.sim.now()).as_secs_f64());
        let seconds = f64::from(MAX_OUTAGE_S * self.rng.between(0.1, 1.0).powi(2));
        begin(self, seconds);
        self.sit_out(seconds);
    }

    fn sit_out(&mut self, seconds: f64) {
        self.run(seconds);
        self.players.iter().for_each(|player| self.sim.set_faults(player.peer, player.link));
        self.last_outage = self.sim.now();
    }

    fn join(&mut self) {
        self.dialled += 1;
        let (link, mashes) = (link(&mut self.rng), self.rng.chance(0.5));
        let mut guest = Guest::person(&format!("Player {}", self.dialled)).over(link);
        guest.drift = self.rng.between(-MAX_DRIFT, MAX_DRIFT).into();
        (guest.has_autopilot, guest.resumes) = (!mashes, true);
        guest.request.bot = !mashes && self.rng.chance(0.5);
        self.players.push(Player { peer: self.sim.dial(guest).unwrap(), link, mashes });
    }

    /// With a goodbye, or by crashing. The last to leave makes way for another.
    fn leave(&mut self, index: usize) {
        let Player { peer, link, .. } = self.players.remove(index);
        if self.rng.chance(0.3) {
            self.sim.set_faults(peer, Faults { loss: 1.0, ..link });
        }
        self.sim.leave(peer);
        if self.players.is_empty() {
            self.join();
        }
    }

    fn run(&mut self, seconds: f64) {
        self.each_tick(seconds, |_| {});
    }

    fn each_tick(&mut self, seconds: f64, mut then: impl FnMut(&mut Self)) {
        let end = self.sim.now() + Duration::from_secs_f64(seconds);
        while self.sim.now() < end {
            self.sim.run_a_tick();
            self.dial_again();
            self.audit.check_server(&self.sim);
            for player in &self.players {
                self.audit.check_client(&mut self.sim, player.peer);
                if player.mashes {
                    mash(&mut self.sim[player.peer], &mut self.rng);
                }
            }
            then(self);
        }
    }

    /// An outage can rightly defeat a first handshake, and its player then tries again.
    fn dial_again(&mut self) {
        let is_defeated =
            |it: &mut Player| self.sim[it.peer].ended().is_some() && self.sim[it.peer].stats().snapshots == 0;
        let defeated = self.players.extract_if(.., is_defeated).count();
        (0..defeated).for_each(|_| self.join());
    }
}

fn room(mode: ModeName, rng: &mut Rng) -> RoomConfig {
    let tunings = tunings(&[
        ("/shooter/deathmatch/time_limit_ticks", json!(TICK_HZ * (2 + rng.below(20)))),
        ("/shooter/deathmatch/respawn_ticks", json!(TICK_HZ)),
        ("/shooter/player/health", json!(10 + rng.below(90))),
        ("/shooter/assault/rally_ticks", json!(TICK_HZ)),
    ]);
    let map = match mode {
        ModeName::Assault | ModeName::Deathmatch => rng.pick(&["yard", "foundry"]),
        ModeName::Crypt => rng.pick(&LEVELS),
        ModeName::Flight | ModeName::Campaign => None,
    };
    RoomConfig::for_mode(mode, map.copied(), &tunings).unwrap()
}

fn link(rng: &mut Rng) -> Faults {
    Faults {
        latency: time_up_to(MAX_LATENCY_S, rng),
        jitter: time_up_to(MAX_JITTER_S, rng),
        loss: up_to(MAX_LOSS, rng),
        burst: time_up_to(MAX_BURST_S, rng),
        duplication: up_to(MAX_DUPLICATION, rng),
        reordering: up_to(MAX_REORDERING, rng),
    }
}

/// Nothing and the most each come one time in six, as bugs live at the ends.
fn up_to(most: f32, rng: &mut Rng) -> f32 {
    most * rng.between(-0.25, 1.25).clamp(0.0, 1.0)
}

fn time_up_to(most_s: f32, rng: &mut Rng) -> Duration {
    Duration::from_secs_f32(up_to(most_s, rng))
}
