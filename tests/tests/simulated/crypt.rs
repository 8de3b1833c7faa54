//! Tests of the crypt over the simulated network: shared boards, runs of rooms, and who waits for whom.

use sortie_core::{Outcome, Rng, TICK_HZ};
use sortie_crypt::{Action, Board, Crypt, CryptReplica, Move, Status, campaign_rooms};
use sortie_games::ModeName;
use sortie_netclient::Faults;
use sortie_protocol::Phase;
use sortie_server::{Playlist, RoomConfig};
use sortie_tests::{Guest, Peer, Sim};

use crate::{BAD_LINK, room};

fn pair(seed: u64, link: Faults) -> (Sim, [Peer; 2]) {
    let mut sim = Sim::of(room(ModeName::Crypt, Some("elbow-room")), seed);
    let peers = ["Ada", "Bob"].map(|name| sim.join(Guest::person(name).over(link)));
    sim.until_playing();
    (sim, peers)
}

fn replica(sim: &Sim, peer: Peer) -> &CryptReplica {
    sim[peer].replica::<Crypt>().unwrap()
}

fn board(sim: &Sim, peer: Peer) -> Board {
    replica(sim, peer).board().clone()
}

/// Sends a random action. Now and then, and always after a death, it sends an undo instead.
fn act_at_random(sim: &mut Sim, peer: Peer, rng: &mut Rng) {
    let replica = replica(sim, peer);
    let command = if replica.board().status() != Status::Playing || rng.chance(0.1) {
        replica.undo_command()
    } else {
        replica.command_for(replica.my_heroes().next().unwrap(), *rng.pick(&Action::ALL).unwrap())
    };
    if let Some(command) = command {
        sim[peer].command::<Crypt>(command);
    }
}

#[test]
fn two_players_who_act_at_the_same_moment_end_with_the_same_board() {
    let links = [0, 200].map(|round_trip_ms| Guest::bot().round_trip_ms(round_trip_ms).faults);
    for (seed, link) in (0..9).zip([links[0], links[1], BAD_LINK].into_iter().cycle()) {
        let (mut sim, peers) = pair(seed, link);
        let mut rng = Rng::new(seed);
        let mut disagreements = 0;
        let mut most_turns = 0;
        for _ in 0..30 {
            for _ in 0..=rng.below(4) {
                for peer in peers {
                    act_at_random(&mut sim, peer, &mut rng);
                }
                disagreements += u32::from(board(&sim, peers[0]) != board(&sim, peers[1]));
                sim.run(rng.between(0.0, 0.15).into());
            }
            sim.until(5.0, |sim| peers.iter().all(|&peer| replica(sim, peer).is_settled()));
            sim.run(1.0);
            assert_eq!(board(&sim, peers[0]), board(&sim, peers[1]), "seed {seed}");
            most_turns = most_turns.max(board(&sim, peers[0]).turns());
        }
        assert!(
            disagreements > 15 && most_turns > 5,
            "seed {seed}: {disagreements} disagreements, {most_turns} turns"
        );
    }
}

/// The moves that win the level which `peer` is on.
fn solution(sim: &Sim, peer: Peer) -> Vec<Move> {
    Move::read(&sortie_crypt::check(replica(sim, peer).level()).solution.unwrap()).unwrap()
}

/// Has each move made by whichever of `peers` holds its hero.
fn play(sim: &mut Sim, peers: &[Peer], moves: &[Move]) {
    for hero_move in moves {
        let by = |&peer| Some((peer, replica(sim, peer).command_for(hero_move.hero, hero_move.action)?));
        let (peer, command) = peers.iter().find_map(by).unwrap();
        sim[peer].command::<Crypt>(command);
        sim.run(0.1);
    }
}

fn win(sim: &mut Sim, peer: Peer) {
    let moves = solution(sim, peer);
    play(sim, &[peer], &moves);
}

fn is_over(sim: &mut Sim) -> bool {
    matches!(sim.inspect().phase, Phase::Results { .. })
}

fn is_won(sim: &mut Sim) -> bool {
    matches!(sim.inspect().phase, Phase::Results { outcome: Outcome::Won, .. })
}

fn points(sim: &Sim, peer: Peer) -> i32 {
    sim[peer].room().standing(sim[peer].room().me).unwrap().score.points
}

/// A room that plays the first chapter's run for a party of that size.
fn run_for(party: usize) -> RoomConfig {
    let playlist =
        Playlist::of("crypt", "run", move |round| Crypt::run(campaign_rooms(1, party, round.seed)));
    RoomConfig::new("run", playlist)
}

fn room_of_run(sim: &Sim, peer: Peer) -> Option<u32> {
    Some(sim[peer].replica::<Crypt>()?.run()?.room)
}

#[test]
fn a_late_joiner_at_a_full_board_plays_on_a_further_one() {
    let (mut sim, peers) = pair(1, Faults::default());
    let moves = solution(&sim, peers[0]);
    play(&mut sim, &peers, &moves[..7]);
    let late = sim.join(Guest::person("Late").round_trip_ms(200));
    assert_eq!((board(&sim, late).turns(), replica(&sim, late).my_heroes().count()), (0, 2));

    play(&mut sim, &peers, &moves[7..]);
    assert!(!is_over(&mut sim) && board(&sim, late).turns() == 0);
    win(&mut sim, late);
    sim.until(1.0, is_won);
    sim.run(0.5);
    assert_eq!([peers[0], peers[1], late].map(|peer| points(&sim, peer)), [100; 3]);
}

#[test]
fn a_stuck_racer_holds_a_finisher_for_30_s() {
    let mut sim = Sim::of(room(ModeName::Crypt, Some("splinters")), 1);
    let [ada, stuck] = ["Ada", "Stuck"].map(|name| sim.join(Guest::person(name)));
    sim.until_playing();
    play(&mut sim, &[stuck], &Move::read("L").unwrap());
    sim.run(20.0);
    win(&mut sim, ada);
    assert!((29.5..=30.0).contains(&sim.until(31.0, is_over)));
}

#[test]
fn a_lone_players_levels_follow_each_other_with_no_countdown_and_keep_their_names() {
    let mut sim = Sim::of(room(ModeName::Crypt, Some("after-you")), 1);
    let ada = sim.join(Guest::person("Ada"));
    let until_in_play = |sim: &mut Sim, name: &str| {
        let waited_s = sim.until(3.0, |sim| {
            assert!(!matches!(sim.inspect().phase, Phase::Countdown { .. }));
            let is_fresh = |it: &CryptReplica| it.level().name() == name && it.board().turns() == 0;
            matches!(sim[ada].room().phase, Phase::Playing { .. })
                && sim[ada].replica::<Crypt>().is_some_and(is_fresh)
        });
        sim.run(1.1);
        assert_eq!(sim.server.coordinator.room_statuses()[0].info.map, name);
        waited_s
    };
    assert!(until_in_play(&mut sim, "After you") < 0.5);
    win(&mut sim, ada);
    assert!(until_in_play(&mut sim, "The long way round") > 2.0);

    let moves = solution(&sim, ada);
    play(&mut sim, &[ada], &moves[..2]);
    sim.server.coordinator.restart_round(None).unwrap();
    assert!(until_in_play(&mut sim, "The long way round") < 0.5);

    sim.join(Guest::person("Bob").on_autopilot());
    win(&mut sim, ada);
    sim.until(30.0, is_over);
    let results_s = sim.until(8.0, |sim| matches!(sim.inspect().phase, Phase::Countdown { .. }));
    assert!(results_s >= 7.0);
}

#[test]
fn a_person_with_two_bot_allies_solves_every_room_of_a_run_and_never_waits() {
    let mut sim = Sim::of(RoomConfig { bots: 3, ..run_for(1) }, 1);
    let ada = sim.join(Guest::person("Ada"));
    sim.until_playing();
    for number in 1..=3 {
        sim.until(3.0, |sim| room_of_run(sim, ada) == Some(number));
        sim.run(40.0);
        assert_eq!((board(&sim, ada).turns(), replica(&sim, ada).deadline()), (0, None));
        win(&mut sim, ada);
    }
    sim.until(2.7, is_won);
    sim.run(0.5);
    let points: Vec<_> = sim[ada].room().standings().iter().map(|(_, it)| it.score.points).collect();
    assert_eq!((sim[ada].room().standings()[0].0.id, points), (sim[ada].room().me, vec![300, 0, 0]));
}

#[test]
fn bots_finish_a_run_over_a_bad_link_with_a_join_a_resume_and_a_leave_in_each_room() {
    let mut sim = Sim::of(run_for(2), 2);
    let ada = sim.join(Guest::person("Ada").on_autopilot().resuming());
    let bob = sim.join(Guest::person("Bob").on_autopilot().over(BAD_LINK));
    sim.until_playing();
    for number in 1..=3 {
        sim.until(90.0, |sim| room_of_run(sim, ada) == Some(number));
        // The visitor moves once and is then stuck, which keeps the room from ending before Ada is back.
        let visitor = sim.join(Guest::person("Visitor"));
        assert_eq!((room_of_run(&sim, visitor), board(&sim, visitor).turns()), (Some(number), 0));
        play(&mut sim, &[visitor], &Move::read("L").unwrap());
        let points_before = points(&sim, ada);
        sim.set_faults(ada, Faults { loss: 1.0, ..Faults::default() });
        sim.run(7.0);
        sim.set_faults(ada, Faults::default());
        sim.until(3.0, |sim| {
            sim[ada].stats().resumes == u64::from(number) && room_of_run(sim, ada).is_some()
        });
        sim.run(0.5);
        assert!(room_of_run(&sim, ada) == Some(number) && points(&sim, ada) >= points_before);
        sim.leave(visitor);
    }
    sim.until(90.0, is_won);
    let Phase::Results { length, .. } = sim.inspect().phase else { unreachable!() };
    sim.run(2.0);
    assert!([ada, bob].iter().all(|&peer| points(&sim, peer) > 240) && length.0 < 180 * TICK_HZ);
}
