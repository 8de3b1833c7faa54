//! A replay gives what the server had, in every mode, whether it is played or sought through.

use std::collections::BTreeMap;
use std::fmt::Debug;

use sortie_core::{Between, EntityId, Outcome, PlayerId, Recorded, Rng, Score, Tick};
use sortie_crypt::{Crypt, CryptReplica};
use sortie_flight::Flight;
use sortie_games::ModeName;
use sortie_netclient::{Camera, Speed, View, Viewer};
use sortie_protocol::{Member, Phase, Standing};
use sortie_server::{RoomConfig, Tunings};
use sortie_shooter::Shooter;
use sortie_tests::{Guest, Recordings, Sim, write_map};

use super::{FRAME, open, short_room, watch};
use crate::{HOME_WIFI, room};

/// A round that is not over by then is skipped by the operator.
const MAX_ROUND_TICKS: u32 = 2100;

/// A game whose replica a test can compare.
trait Compared: Recorded {
    /// What a renderer draws from the replica.
    fn drawn(replica: &Self::Replica, own: &Self::Own, tick: Tick) -> String;
}

impl Compared for Shooter {
    fn drawn(replica: &Self::Replica, _: &Self::Own, _: Tick) -> String {
        format!("{:?} {:?} {:?}", replica.setup.teams, replica.setup.mission, replica.setup.summary)
    }
}

impl Compared for Flight {
    fn drawn(replica: &Self::Replica, own: &Self::Own, tick: Tick) -> String {
        format!("{:?}", replica.pool(own, tick.0.into()).collect::<Vec<_>>())
    }
}

impl Compared for Crypt {
    fn drawn(replica: &CryptReplica, (): &(), _: Tick) -> String {
        let board = replica.board();
        format!("{} {:?} {} {}", replica.level().name(), board.heroes(), board.enemies_left(), board.turns())
    }
}

/// The server's state after one step.
struct Truth<G: Recorded> {
    entities: Vec<(EntityId, G::Entity)>,
    seats: BTreeMap<PlayerId, SeatTruth<G>>,
}

struct SeatTruth<G: Recorded> {
    name: String,
    own: G::Own,
    score: Score,
    /// What a player would draw who had joined that seat just then. It is noted only now and then.
    drawn: Option<String>,
}

struct RecordedRound<G: Recorded> {
    bytes: Vec<u8>,
    truths: BTreeMap<Tick, Truth<G>>,
    outcome: Option<Outcome>,
    /// The scoreboard that the room showed at the end.
    standings: Vec<(Member, Standing)>,
}

fn truth<G: Compared>(sim: &Sim, tick: Tick) -> Truth<G> {
    let game = sim.game::<G>();
    let mut entities: Vec<_> = game.recorded_entities().collect();
    entities.sort_by_key(|(id, _)| *id);
    let mut seats = BTreeMap::new();
    for (member, _) in sim.inspect().standings {
        let own = game.recorded_own(member.id);
        let drawn = tick.0.is_multiple_of(50).then(|| {
            let replica = sortie_core::Replica::open(game.setup(member.id), member.id).unwrap();
            G::drawn(&replica, &own, tick)
        });
        seats.insert(member.id, SeatTruth { name: member.name, own, score: game.score(member.id), drawn });
    }
    Truth { entities, seats }
}

/// Plays the round that is waiting. Ben comes and goes in the middle of it.
fn record_round<G: Compared>(sim: &mut Sim, recordings: &mut Recordings) -> RecordedRound<G> {
    let mut truths = BTreeMap::new();
    let mut ben = None;
    let outcome = loop {
        sim.run_a_tick();
        recordings.collect();
        let (tick, outcome) = match sim.inspect().phase {
            Phase::Playing { start } => (Tick(sim.inspect().now.since(start)), None),
            Phase::Results { length, outcome, .. } => (length, Some(outcome)),
            _ => continue,
        };
        truths.insert(tick, truth(sim, tick));
        match (tick.0, ben) {
            _ if outcome.is_some() => break outcome,
            (100, _) => ben = Some(sim.dial(Guest::person("Ben").on_autopilot().over(HOME_WIFI)).unwrap()),
            (500, Some(ben)) => sim.leave(ben),
            (MAX_ROUND_TICKS, _) => break None,
            _ => {}
        }
    };
    let standings = sim.inspect().standings;
    if let Some(ben) = ben {
        sim.leave(ben);
    }
    sim.server.coordinator.skip_round(None).unwrap();
    sim.run_a_tick();
    sim.run_a_tick();
    let bytes = recordings.replays().into_iter().rfind(|bytes| {
        sortie_replay::Replay::from_bytes(bytes.clone()).is_ok_and(|replay| replay.ending().is_some())
    });
    RecordedRound { bytes: bytes.unwrap(), truths, outcome, standings }
}

/// Steps through the whole replay from one seat, and holds every frame to the server's state.
fn check_frames<G: Compared>(round: &RecordedRound<G>, preferred: PlayerId) {
    let mut viewer = watch(&round.bytes);
    viewer.follow(preferred).unwrap();
    viewer.set_camera(Camera::Free);
    let mut ticks = Vec::new();
    loop {
        let tick = Tick(viewer.position() as u32);
        let truth = &round.truths[&tick];
        let seat = viewer.seat().unwrap();
        let view = viewer.view::<G>().unwrap();
        assert_eq!(view.own, Between::at(truth.seats[&seat].own), "{tick:?}");
        let shown = truth.entities.iter().filter(|(id, entity)| G::watcher_sees(seat, *id, entity));
        assert_eq!(view.others, shown.map(|&(id, it)| (id, Between::at(it))).collect::<Vec<_>>(), "{tick:?}");
        if let Some(drawn) = &truth.seats[&seat].drawn {
            assert_eq!(&G::drawn(viewer.replica::<G>().unwrap(), &view.own.to, tick), drawn, "{tick:?}");
        }

        let room = viewer.room();
        assert_eq!(room.standings().len(), truth.seats.len(), "{tick:?}");
        for (member, standing) in room.standings() {
            let truth = &truth.seats[&member.id];
            assert_eq!((&member.name, standing.score), (&truth.name, truth.score), "{tick:?}");
        }
        ticks.push(tick);
        if viewer.is_at_end() {
            break;
        }
        viewer.step(true).unwrap();
    }
    let last = *round.truths.keys().last().unwrap();
    let snapshots = (1..=last.0).filter(|&tick| tick == 1 || tick % 2 == 0 || tick == last.0).map(Tick);
    assert_eq!(ticks, snapshots.collect::<Vec<_>>());
}

fn check_ending<G: Compared>(round: &RecordedRound<G>) {
    let replay = open(&round.bytes);
    let ending = replay.ending().unwrap();
    let (&last, truth) = round.truths.last_key_value().unwrap();
    assert_eq!((ending.outcome, ending.length), (round.outcome, last));
    assert!(ending.scores.is_sorted_by_key(|line| -line.score.points));
    if round.outcome.is_some() {
        let mut viewer = watch(&round.bytes);
        viewer.seek(f64::MAX).unwrap();
        let mut shown: Vec<_> = viewer.room().standings().into_iter().cloned().collect();
        shown.sort_by_key(|(member, _)| member.id);
        assert_eq!(shown, round.standings);
    }
    let stayed = ending.scores.iter().filter(|line| !line.has_left);
    let stayed: BTreeMap<_, _> = stayed.map(|line| (&line.player.name, line.score)).collect();
    assert_eq!(stayed, truth.seats.values().map(|seat| (&seat.name, seat.score)).collect());
}

/// All that a renderer gets from a viewer, but for its effects.
fn shown<G: Compared>(viewer: &Viewer) -> impl PartialEq + Debug + use<G> {
    let View { tick, own, input, others_tick, others, .. } = viewer.view::<G>().unwrap();
    let drawn = G::drawn(viewer.replica::<G>().unwrap(), &own.to, Tick(tick as u32));
    (tick, own, input, others_tick, others, drawn, viewer.room())
}

/// Plays the replay at changing speeds, and has another viewer jump to the same moments, out of order.
fn check_seeking<G: Compared>(round: &RecordedRound<G>) {
    let mut rng = Rng::new(5);
    let mut played = watch(&round.bytes);
    let mut moments = Vec::new();
    while !played.is_at_end() {
        played.set_speed(*rng.pick(&[Speed::SLOWEST, Speed::NORMAL, Speed::FASTEST]).unwrap());
        for _ in 0..rng.below(90) {
            played.advance(FRAME).unwrap();
        }
        moments.push((rng.seed(), played.position(), played.seat().unwrap(), shown::<G>(&played)));
    }
    moments.sort_by_key(|(order, ..)| *order);
    let mut sought = watch(&round.bytes);
    for (_, position, seat, expected) in moments {
        sought.seek(position).unwrap();
        sought.follow(seat).unwrap();
        assert_eq!(shown::<G>(&sought), expected, "at {position}");
        assert!(sought.take_effects::<G>().is_empty());
    }
}

fn check_next_round<G: Compared>(sim: &mut Sim, recordings: &mut Recordings) -> RecordedRound<G> {
    let round = record_round::<G>(sim, recordings);
    let seats = &round.truths.values().nth(round.truths.len().min(600) / 2).unwrap().seats;
    let seat_of = |name| seats.iter().find(|(_, seat)| seat.name == name).map(|(id, _)| *id);
    for seat in [seat_of("Ada"), seat_of("Ben")].into_iter().flatten() {
        check_frames(&round, seat);
    }
    check_ending(&round);
    check_seeking(&round);
    round
}

fn start(room: RoomConfig, seed: u64) -> (Sim, Recordings) {
    let (mut sim, recordings) = Recordings::sim_of(room, seed);
    sim.join(Guest::person("Ada").on_autopilot().round_trip_ms(80));
    (sim, recordings)
}

/// The seeds to try: one, unless `REPLAY_SEEDS` asks for more.
fn seeds() -> std::ops::RangeInclusive<u64> {
    1..=std::env::var("REPLAY_SEEDS").map_or(1, |count| count.parse().unwrap())
}

fn check_shooter(mode: ModeName) {
    for seed in seeds() {
        let (mut sim, mut recordings) = start(short_room(mode), seed);
        let round = check_next_round::<Shooter>(&mut sim, &mut recordings);
        let replay = open(&round.bytes);
        assert_eq!((&*replay.header().mode, &*replay.header().map), (mode.as_str(), "foundry"));
        assert!(!replay.highlights().is_empty(), "nothing happened");
        assert!(replay.ending().unwrap().scores.iter().any(|it| it.player.name == "Ben" && it.has_left));
    }
}

#[test]
fn an_assault_is_as_the_server_had_it() {
    check_shooter(ModeName::Assault);
}

#[test]
fn survival_is_as_the_server_had_it() {
    check_shooter(ModeName::Survival);
}

#[test]
fn a_deathmatch_is_as_the_server_had_it() {
    check_shooter(ModeName::Deathmatch);
}

#[test]
fn a_team_deathmatch_is_as_the_server_had_it() {
    check_shooter(ModeName::TeamDeathmatch);
}

#[test]
fn capture_the_flag_is_as_the_server_had_it() {
    check_shooter(ModeName::Ctf);
}

#[test]
fn a_flight_is_as_the_server_had_it() {
    for seed in seeds() {
        let (mut sim, mut recordings) = start(short_room(ModeName::Flight), seed);
        check_next_round::<Flight>(&mut sim, &mut recordings);
    }
}

#[test]
fn a_crypt_race_and_a_shared_level_are_as_the_server_had_them() {
    let levels = sortie_crypt::builtin();
    let with_heroes = |count| levels.iter().rfind(|it| it.level.hero_count() == count).unwrap().id;
    for (seed, level) in seeds().flat_map(|seed| [(seed, with_heroes(1)), (seed, with_heroes(2))]) {
        let (mut sim, mut recordings) =
            start(RoomConfig { bots: 3, ..room(ModeName::Crypt, Some(level)) }, seed);
        check_next_round::<Crypt>(&mut sim, &mut recordings);
    }
}

#[test]
fn each_stage_of_a_campaigns_chapter_is_as_the_server_had_it() {
    for seed in seeds() {
        let (mut sim, mut recordings) = start(RoomConfig { bots: 3, ..short_room(ModeName::Campaign) }, seed);
        let flight = check_next_round::<Flight>(&mut sim, &mut recordings);
        assert!(flight.standings.iter().any(|(_, standing)| standing.total > 0));
        let assault = check_next_round::<Shooter>(&mut sim, &mut recordings).bytes;
        let crypt = check_next_round::<Crypt>(&mut sim, &mut recordings).bytes;
        let stages = [flight.bytes, assault, crypt].map(|bytes| open(&bytes).header().stage);
        assert_eq!(stages, [Some((1, 9)), Some((2, 9)), Some((3, 9))]);
    }
}

#[test]
fn a_round_on_a_hosts_own_map_waits_for_that_map() {
    let folder = tempfile::tempdir().unwrap();
    let map = write_map(folder.path());
    let room = RoomConfig::for_mode(ModeName::Deathmatch, map.to_str(), &Tunings::default()).unwrap();
    let (mut sim, mut recordings) = Recordings::sim_of(room, 1);
    let ada = sim.dial(Guest::bot()).unwrap();
    sim.until(2.0, |sim| sim[ada].required_file().is_some());
    let wanted = sim[ada].required_file().unwrap();
    let file = sim.server.coordinator.file(wanted.id.sha256).unwrap();
    sim[ada].supply_file((wanted.load)(file));
    sim.run(7.0);

    let mut viewer = watch(&recordings.replays()[0]);
    viewer.advance(FRAME).unwrap();
    assert!(viewer.view::<Shooter>().is_none() && viewer.position() == 1.0);
    let required = viewer.required_file().unwrap();
    assert_eq!(viewer.replay().header().map_file, Some(required.id.into()));
    let carried = viewer.replay_mut().map().unwrap().unwrap();
    viewer.supply_file((required.load)(carried.into()).unwrap()).unwrap();
    viewer.seek(100.0).unwrap();
    assert_eq!(viewer.replica::<Shooter>().unwrap().setup.map.name, "Open field");
}

#[test]
fn a_bot_that_fills_in_as_the_last_clients_leave_has_no_line_on_the_scoreboard() {
    let (mut sim, mut recordings) =
        Recordings::sim_of(RoomConfig { bots: 2, ..short_room(ModeName::Deathmatch) }, 1);
    let peers = ["Ada", "Ben"].map(|name| sim.join(Guest::person(name)));
    sim.until_playing();
    sim.run(1.0);
    for peer in peers {
        sim.leave(peer);
    }
    sim.run(0.5);
    let replay = open(&recordings.replays()[0]);
    let names: Vec<_> = replay.ending().unwrap().scores.iter().map(|line| &line.player.name).collect();
    assert_eq!(names, ["Ada", "Ben"]);
}
