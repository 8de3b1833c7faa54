//! Tests of a campaign, which takes one party through all three games.

use sortie_core::Outcome;
use sortie_games::ModeName;
use sortie_protocol::Phase;
use sortie_server::{RoomConfig, Tunings};
use sortie_shooter::Difficulty;
use sortie_tests::{Guest, Peer, Sim};

fn campaign(seed: u64) -> Sim {
    let tunings = Tunings { difficulty: Difficulty::Easy, ..Tunings::default() };
    Sim::of(RoomConfig::for_mode(ModeName::Campaign, None, &tunings).unwrap(), seed)
}

/// Runs to the next results, and returns the round's game, stage and outcome.
fn play_round(sim: &mut Sim, peer: Peer) -> (&'static str, u8, Outcome) {
    sim.until_playing();
    sim.until(900.0, |sim| !matches!(sim[peer].room().phase, Phase::Playing { .. }));
    let room = sim[peer].room();
    let (Some(round), Phase::Results { outcome, .. }) = (room.round, room.phase) else { panic!("{room:?}") };
    (round.game, round.stage.unwrap().0, outcome)
}

#[test]
fn a_party_of_bots_flies_in_storms_the_yard_and_clears_the_crypt_with_one_running_score() {
    let mut sim = campaign(1);
    let party = [(); 3].map(|()| sim.join(Guest::bot().round_trip_ms(40)));
    let mut won = Vec::new();
    let mut totals = [0; 3];
    for _ in 0..8 {
        let (game, stage, outcome) = play_round(&mut sim, party[0]);
        assert_eq!(usize::from(stage), won.len() + 1);
        for (bot, total) in party.into_iter().zip(&mut totals) {
            let standing = sim[party[0]].room().standing(sim[bot].room().me).unwrap();
            let gain = if outcome == Outcome::Won { standing.score.campaign_score } else { 0 };
            assert!(gain <= 100 && standing.total == *total + u32::from(gain), "{game}: {standing:?}");
            *total = standing.total;
        }
        won.extend((outcome == Outcome::Won).then_some(game));
        if won.len() == 3 {
            break;
        }
    }
    println!("{totals:?} after {:?}", sim.now());
    assert_eq!(won, ["flight", "shooter", "crypt"]);
    assert!(totals.iter().all(|total| (101..=300).contains(total)), "{totals:?}");

    sim.until_playing();
    let room = sim[party[0]].room();
    assert_eq!((room.round.unwrap().stage, room.standing(room.me).unwrap().total), (Some((1, 3)), 0));
}

#[test]
fn a_lost_round_adds_nothing_and_is_tried_again() {
    let mut sim = campaign(1);
    let idle = sim.join(Guest::person("Idle"));
    for _ in 0..2 {
        assert_eq!(play_round(&mut sim, idle), ("flight", 1, Outcome::Lost));
        assert_eq!(sim[idle].room().standings()[0].1.total, 0);
    }
}
