//! The storm that a seed picks: the room, who joins and leaves, and every fault.

use std::time::Duration;

use serde_json::json;
use sortie_core::{Rng, TICK_HZ};
use sortie_crypt::{Crypt, Level};
use sortie_games::{ChapterNumber, ModeName};
use sortie_netclient::{Client, Faults, Stats};
use sortie_server::{Config, Playlist, RoomConfig, Tunings};
use sortie_shooter::{Chapter, Relic, Rules, Setup, Shooter};
use sortie_tests::{Peer, Sim, UdpPath};

use super::checker::{Checker, MAX_AGE_TICKS};
use super::games::{is_settled, send_random_command, set_random_input};
use super::history::{Coverage, MAX_UNSETTLED_TICKS};
use super::shooter_audit::RETURN_TICKS;
use super::shooter_play::{STORM_ARENA, is_carrier, use_random_verbs};
use crate::tunings;

const MODES: [ModeName; 4] = [ModeName::Assault, ModeName::Deathmatch, ModeName::Flight, ModeName::Crypt];
const TEAM_MODES: [ModeName; 3] = [ModeName::Ctf, ModeName::TeamDeathmatch, ModeName::Ctf];
const PARTY_MODES: [ModeName; 3] = [ModeName::Survival, ModeName::Campaign, ModeName::Assault];
/// Crypt levels, for one hero and for several, that bots can finish within a storm.
const LEVELS: [&str; 4] = ["first-steps", "elbow-room", "after-you", "four-corners"];
const MAX_CLIENTS: usize = 4;
/// The shortest and longest storm. A long one lets a round end and the next begin.
const STORM_S: [f32; 2] = [4.0, 28.0];

const MAX_LATENCY_S: f32 = 0.4;
const MAX_JITTER_S: f32 = 0.1;
const MAX_LOSS: f32 = 0.3;
const MAX_BURST_S: f32 = 0.2;
const MAX_DUPLICATION: f32 = 0.2;
const MAX_REORDERING: f32 = 0.1;
/// The share by which a client's clock may run fast or slow. It is a hundred times that of a poor crystal.
const MAX_DRIFT: f32 = 0.01;
/// The longest blackout or stall that a connection must outlive.
const MAX_OUTAGE_S: f32 = 3.5;
/// The least time from one outage to such a short one, so that two do not add up to a timeout.
const MIN_OUTAGE_GAP: Duration = Duration::from_secs(1);
/// The range of an outage that outlasts the timeout, so that the client must resume. A change of address
/// counts as one, as a client learns of it only by the timeout.
const LONG_OUTAGE_S: [f32; 2] = [5.5, 8.0];
/// A path this narrow carries WebRTC's handshakes and most snapshots, but not a round's set-up.
const NARROW_PATH_BYTES: usize = 1000;
/// The longest round trip once the faults have ended. The clocks go on drifting, too.
const MAX_CALM_LATENCY_S: f32 = 0.1;
/// Random commands can overlap for any length of time, and a replica can be compared only when none is
/// unanswered. So once the faults have ended, a player who has gone this long with some unanswered sends no
/// more until all are answered.
const MAX_COMMAND_BURST_TICKS: u32 = MAX_UNSETTLED_TICKS - 2 * MAX_AGE_TICKS;

pub(super) struct Storm {
    sim: Sim,
    rng: Rng,
    /// Picks what browsers' UDP does, if the players are browsers. It is apart from the other, so that a seed picks
    /// the same rooms, and begins the same faults, on any transport.
    browser_rng: Option<Rng>,
    /// Picks the shooter's further verbs, and what players do in teams. It is apart for the same reason.
    verb_rng: Rng,
    checker: Checker,
    players: Vec<Player>,
    /// How many players have joined so far, which numbers their names.
    joins: u32,
    last_outage_ended_at: Duration,
    have_faults_ended: bool,
}

struct Player {
    peer: Peer,
    link: Faults,
    /// Whether the player presses keys at random. The others have an autopilot.
    plays_at_random: bool,
    /// For how many ticks in a row the player has had some command unanswered.
    unsettled_ticks: u32,
}

/// What the players of a storm connect by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Transports {
    Udp,
    /// Each is a browser, whose UDP may be blocked or too narrow at first, and may fail either way at any time.
    Tunnels,
}

/// The modes of a storm's rounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Modes {
    /// Every game, with no teams.
    EveryGame,
    /// The shooter's modes that have teams.
    Teams,
    /// Survival, the campaign with its scenes, and an assault that begins with picks and relics.
    Party,
}

/// The directions of a link that a blackout cuts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Directions {
    Both,
    Up,
    Down,
}

impl Storm {
    /// The seeds take the modes in turn.
    pub(super) fn new(seed: u64, modes: Modes, transports: Transports) -> Self {
        let mut rng = Rng::new(seed);
        let mut room = match modes {
            Modes::EveryGame => two_rounds(&MODES, seed, &mut rng),
            Modes::Teams => two_rounds(&TEAM_MODES, seed, &mut rng),
            Modes::Party => party_room(PARTY_MODES[seed as usize % PARTY_MODES.len()], &mut rng),
        };
        room.bots = rng.below(5) as u8;
        let snapshot_interval = if rng.chance(0.15) { 1 } else { 2 };
        let sim = Sim::new(Config { snapshot_interval, ..Config::new(vec![room], rng.seed()) });
        let mut storm = Self {
            sim,
            rng,
            browser_rng: (transports == Transports::Tunnels).then(|| Rng::new(!seed)),
            verb_rng: Rng::new(seed.rotate_left(32) + 1),
            checker: Checker::default(),
            players: Vec::new(),
            joins: 0,
            last_outage_ended_at: Duration::ZERO,
            have_faults_ended: false,
        };
        if modes == Modes::Party {
            // A campaign is met at any of its stages.
            for _ in 0..storm.rng.below(3) {
                storm.sim.server.coordinator.skip_round(None).unwrap();
            }
        }
        storm.join();
        storm.join();
        storm
    }

    /// Plays through one random event after another. The last has just ended when this returns.
    pub(super) fn run_faults(&mut self) {
        let end = Duration::from_secs_f32(self.rng.between(STORM_S[0], STORM_S[1]));
        while self.sim.now() < end {
            let pause_s = self.rng.between(0.0, 1.5);
            self.run(pause_s.into());
            self.random_event();
        }
    }

    /// Leaves every link, and that of anyone who joins later, with no fault but a short delay.
    pub(super) fn end_faults(&mut self) {
        self.have_faults_ended = true;
        for player in &mut self.players {
            player.link = calm_link(&mut self.rng);
            self.sim.set_faults(player.peer, player.link);
        }
    }

    /// Plays on. At each tick at which a client disagrees with the server, it calls `on_mismatch` with the
    /// seconds since this call and a description.
    pub(super) fn compare_clients(&mut self, seconds: f64, mut on_mismatch: impl FnMut(f64, String)) {
        let start = self.sim.now();
        self.checker.is_comparing = true;
        self.each_tick(seconds, |storm| {
            for player in &storm.players {
                if let Err(how) = storm.checker.compare(&storm.sim, player.peer) {
                    on_mismatch((storm.sim.now() - start).as_secs_f64(), format!("{:?} {how}", player.peer));
                }
            }
        });
        assert!(!self.players.is_empty());
    }

    /// Cuts each player's link, with the chance `share`.
    pub(super) fn cut_links(&mut self, share: f32, directions: Directions) {
        for Player { peer, link, .. } in self.players.iter().filter(|_| self.rng.chance(share)) {
            let cut = Faults { loss: 1.0, ..*link };
            let (up, down) = match directions {
                Directions::Both => (cut, cut),
                Directions::Up => (cut, *link),
                Directions::Down => (*link, cut),
            };
            self.sim.set_faults_each_way(*peer, up, down);
        }
    }

    pub(super) fn stats(&self) -> Vec<Stats> {
        self.players.iter().map(|player| self.sim[player.peer].stats()).collect()
    }

    pub(super) fn coverage(&self) -> Coverage {
        self.checker.coverage()
    }

    /// Whatever happens to one player happens to a flag's carrier, if a client is one.
    fn random_event(&mut self) {
        let anyone = self.rng.below(self.players.len() as u32) as usize;
        let has_flag = |player: &Player| self.sim[player.peer].replica::<Shooter>().is_some_and(is_carrier);
        let carrier = self.players.iter().position(has_flag);
        let victim = carrier.unwrap_or(anyone);
        let peer = self.players[victim].peer;
        // A carrier seldom lives through an outage, so it takes many for one to resume.
        if carrier.is_some() && self.verb_rng.chance(0.5) {
            return self.long_outage(peer);
        }
        if let Some(rng) = &mut self.browser_rng
            && rng.chance(0.3)
        {
            self.sim.set_udp_path(peer, random_udp_path(rng, 0));
        }
        match self.rng.below(9) {
            0 | 1 if self.players.len() < MAX_CLIENTS => self.join(),
            0..=2 => self.leave(victim),
            3 | 4 => {
                self.players[victim].link = faulty_link(&mut self.rng);
                self.sim.set_faults(peer, self.players[victim].link);
            }
            5 => self.short_outage(|storm, _| {
                let directions =
                    *storm.rng.pick(&[Directions::Both, Directions::Up, Directions::Down]).unwrap();
                storm.cut_links(0.7, directions);
            }),
            6 => self.short_outage(|storm, seconds| storm.sim.hang(peer, seconds)),
            7 => self.short_outage(|storm, seconds| storm.sim.stall_server(seconds)),
            _ => self.long_outage(peer),
        }
    }

    fn long_outage(&mut self, peer: Peer) {
        let seconds = self.rng.between(LONG_OUTAGE_S[0], LONG_OUTAGE_S[1]).into();
        match self.rng.below(3) {
            0 => self.cut_links(0.7, Directions::Both),
            1 => self.sim.hang(peer, seconds),
            _ => self.sim.change_address(peer),
        }
        self.run_outage(seconds);
    }

    /// Plays through an outage that a connection must outlive. `begin` starts it, given its length in seconds.
    /// The shorter lengths are the more common.
    fn short_outage(&mut self, begin: impl FnOnce(&mut Self, f64)) {
        self.run((self.last_outage_ended_at + MIN_OUTAGE_GAP).saturating_sub(self.sim.now()).as_secs_f64());
        let seconds = f64::from(MAX_OUTAGE_S * self.rng.between(0.1, 1.0).powi(2));
        begin(self, seconds);
        self.run_outage(seconds);
    }

    /// Plays to the end of an outage, and restores the links that it cut.
    fn run_outage(&mut self, seconds: f64) {
        self.run(seconds);
        for player in &self.players {
            self.sim.set_faults(player.peer, player.link);
        }
        self.last_outage_ended_at = self.sim.now();
    }

    fn join(&mut self) {
        self.joins += 1;
        let link = if self.have_faults_ended { calm_link(&mut self.rng) } else { faulty_link(&mut self.rng) };
        let plays_at_random = self.rng.chance(0.5);
        let mut guest = STORM_ARENA.guest(&format!("Player {}", self.joins)).over(link);
        guest.drift = self.rng.between(-MAX_DRIFT, MAX_DRIFT).into();
        guest.has_autopilot = !plays_at_random;
        guest.resumes = true;
        guest.browser = self.browser_rng.as_mut().map(|rng| {
            let narrow_bytes = *rng.pick(&[0, NARROW_PATH_BYTES]).unwrap();
            random_udp_path(rng, narrow_bytes)
        });
        guest.request.bot = guest.has_autopilot && self.rng.chance(0.5);
        let peer = self.sim.dial(guest).unwrap();
        self.players.push(Player { peer, link, plays_at_random, unsettled_ticks: 0 });
    }

    /// Has a player leave, with a disconnect or by crashing. If the room is then empty, another joins.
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

    fn each_tick(&mut self, seconds: f64, mut after_tick: impl FnMut(&mut Self)) {
        let end = self.sim.now() + Duration::from_secs_f64(seconds);
        while self.sim.now() < end {
            self.sim.run_a_tick();
            self.replace_failed_joins();
            self.checker.check_server(&self.sim);
            for player in &mut self.players {
                self.checker.check_client(&mut self.sim, player.peer);
                if player.plays_at_random {
                    player.play(&mut self.sim[player.peer], &mut self.rng, self.have_faults_ended);
                    let (view, now) = (self.sim.try_view(player.peer), self.sim.inspect().now);
                    use_random_verbs(&mut self.sim[player.peer], view, now, &mut self.verb_rng);
                }
            }
            after_tick(self);
        }
    }

    /// An outage can rightly make a first connection fail. Its player then joins again.
    fn replace_failed_joins(&mut self) {
        let has_failed =
            |it: &mut Player| self.sim[it.peer].ended().is_some() && self.sim[it.peer].stats().snapshots == 0;
        for _ in 0..self.players.extract_if(.., has_failed).count() {
            self.join();
        }
    }
}

impl Player {
    /// Plays one tick at random.
    fn play(&mut self, client: &mut Client, rng: &mut Rng, have_faults_ended: bool) {
        set_random_input(client, rng);
        if client.room().story.is_some() && rng.chance(0.01) {
            client.skip_scene();
        }
        if !have_faults_ended || self.unsettled_ticks < MAX_COMMAND_BURST_TICKS {
            send_random_command(client, rng);
        }
        self.unsettled_ticks = if is_settled(client) { 0 } else { self.unsettled_ticks + 1 };
    }
}

/// A round of the seed's mode, and then one of any.
fn two_rounds(modes: &[ModeName], seed: u64, rng: &mut Rng) -> RoomConfig {
    let first = random_room(modes[seed as usize % modes.len()], rng);
    let next = random_room(*rng.pick(modes).unwrap(), rng);
    RoomConfig { playlist: first.playlist.then(next.playlist), ..first }
}

/// Its players are frail and its flights short, so that calls for help and landings come within a storm.
fn party_room(mode: ModeName, rng: &mut Rng) -> RoomConfig {
    let short = tunings(&[
        ("/flight/goal_column", json!(2)),
        ("/shooter/player/health", json!(5 + rng.below(30))),
        ("/shooter/assault/waves", json!(1 + rng.below(5))),
    ]);
    let tunings = Tunings { chapter: *rng.pick(&ChapterNumber::ALL).unwrap(), ..short };
    if mode != ModeName::Assault {
        return RoomConfig::for_mode(mode, Some("foundry"), &tunings).unwrap();
    }
    let setup = Setup {
        map: "foundry".into(),
        rules: Rules::Assault,
        difficulty: tunings.difficulty,
        bot_skill: tunings.bot_skill,
        tuning: tunings.shooter,
        chapter: Some(Chapter { number: 3, bought_picks: 3, relics: Relic::ALL.into() }),
    };
    let map = setup.load().unwrap();
    let playlist =
        Playlist::of("assault", "foundry", move |round| Shooter::new(map.clone(), setup.clone(), round.seed));
    RoomConfig::new("assault", playlist)
}

fn random_room(mode: ModeName, rng: &mut Rng) -> RoomConfig {
    let time_limit_ticks = TICK_HZ * (2 + rng.below(20));
    let tunings = tunings(&[
        ("/shooter/deathmatch/time_limit_ticks", json!(time_limit_ticks)),
        ("/shooter/deathmatch/respawn_ticks", json!(TICK_HZ)),
        ("/shooter/team_deathmatch/time_limit_ticks", json!(time_limit_ticks)),
        ("/shooter/team_deathmatch/respawn_ticks", json!(TICK_HZ)),
        ("/shooter/ctf/time_limit_ticks", json!(2 * time_limit_ticks)),
        ("/shooter/ctf/respawn_ticks", json!(TICK_HZ)),
        ("/shooter/ctf/return_ticks", json!(RETURN_TICKS)),
        ("/shooter/ctf/hidden_ticks", json!(2 * TICK_HZ)),
        ("/shooter/ctf/reach_m", json!(5.0)),
        ("/shooter/overdrive/every_ticks", json!(4 * TICK_HZ)),
        ("/shooter/overdrive/lasts_ticks", json!(3 * TICK_HZ)),
        ("/shooter/player/health", json!(10 + rng.below(90))),
        ("/shooter/assault/rally_ticks", json!(TICK_HZ)),
    ]);
    let map = match mode {
        ModeName::Assault | ModeName::Survival | ModeName::Deathmatch => rng.pick(&["yard", "foundry"]),
        ModeName::TeamDeathmatch | ModeName::Ctf if rng.chance(0.75) => {
            return STORM_ARENA.room(mode, &tunings);
        }
        ModeName::TeamDeathmatch | ModeName::Ctf => rng.pick(&["foundry", "citadel"]),
        ModeName::Crypt if rng.chance(0.3) => return crypt_run(),
        ModeName::Crypt => rng.pick(&LEVELS),
        ModeName::Flight | ModeName::Campaign => None,
    };
    RoomConfig::for_mode(mode, map.copied(), &tunings).unwrap()
}

/// A run whose rooms are so short that random play gets through several within a storm.
fn crypt_run() -> RoomConfig {
    let level = |grid| Level::parse(&format!("grid = '''\n{grid}'''")).unwrap().into();
    let levels = [">D", ">D\n>."].into_iter().cycle().take(6).map(level).collect::<Vec<_>>();
    RoomConfig::new("crypt", Playlist::of("crypt", "run", move |_| Crypt::run(levels.clone())))
}

/// Half are open. The others carry no more than `narrow_bytes` in one direction, or in both.
fn random_udp_path(rng: &mut Rng, narrow_bytes: usize) -> UdpPath {
    match rng.below(6) {
        0 => UdpPath { up_bytes: narrow_bytes, ..UdpPath::OPEN },
        1 => UdpPath { down_bytes: narrow_bytes, ..UdpPath::OPEN },
        2 => UdpPath { up_bytes: narrow_bytes, down_bytes: narrow_bytes },
        _ => UdpPath::OPEN,
    }
}

fn calm_link(rng: &mut Rng) -> Faults {
    Faults { latency: time_up_to(MAX_CALM_LATENCY_S, rng), ..Faults::default() }
}

fn faulty_link(rng: &mut Rng) -> Faults {
    Faults {
        latency: time_up_to(MAX_LATENCY_S, rng),
        jitter: time_up_to(MAX_JITTER_S, rng),
        loss: up_to(MAX_LOSS, rng),
        burst: time_up_to(MAX_BURST_S, rng),
        duplication: up_to(MAX_DUPLICATION, rng),
        reordering: up_to(MAX_REORDERING, rng),
    }
}

/// A random value from 0 to `most`. Each end comes one time in six, as bugs tend to show at the extremes.
fn up_to(most: f32, rng: &mut Rng) -> f32 {
    most * rng.between(-0.25, 1.25).clamp(0.0, 1.0)
}

fn time_up_to(most_s: f32, rng: &mut Rng) -> Duration {
    Duration::from_secs_f32(up_to(most_s, rng))
}
