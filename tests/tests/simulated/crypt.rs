//! Tests of several players on one crypt board, over the simulated network.

use sortie_core::{Outcome, Rng};
use sortie_crypt::{Action, Board, Crypt, CryptReplica, Move, Status};
use sortie_games::ModeName;
use sortie_netclient::Faults;
use sortie_protocol::Phase;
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

#[test]
fn a_late_joiner_sees_the_same_board_and_watches_it_won() {
    let (mut sim, peers) = pair(1, Faults::default());
    let solution = sortie_crypt::check(replica(&sim, peers[0]).level()).solution.unwrap();
    let moves = Move::read(&solution).unwrap();
    let play = |sim: &mut Sim, moves: &[Move]| {
        for hero_move in moves {
            let by = |peer| Some((peer, replica(sim, peer).command_for(hero_move.hero, hero_move.action)?));
            let (peer, command) = peers.into_iter().find_map(by).unwrap();
            sim[peer].command::<Crypt>(command);
            sim.run(0.3);
        }
    };
    play(&mut sim, &moves[..7]);
    let late = sim.join(Guest::person("Late").round_trip_ms(200));
    assert_eq!((board(&sim, late).turns(), board(&sim, late)), (7, board(&sim, peers[0])));
    assert_eq!(replica(&sim, late).my_heroes().count(), 0);

    play(&mut sim, &moves[7..]);
    assert_eq!(board(&sim, late).status(), Status::Won);
    assert!(matches!(sim[late].room().phase, Phase::Results { outcome: Outcome::Won, .. }));
}
