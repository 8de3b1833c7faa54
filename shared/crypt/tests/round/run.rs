//! Runs of rooms.

use sortie_core::PlayerKind::{Bot, FillIn, Person};
use sortie_core::{Game, Outcome, PlayerId, Replica, Rng, TICK_HZ};
use sortie_crypt::{Action, Crypt, CryptReplica, Verdict, campaign_rooms};

use crate::boards::groups;
use crate::room::{FAR_DELAY, TestRoom, encode, level};

const DASH: &str = ">..D";
const PAIR: &str = ">.D\n>..";
const FOUR: &str = "^^^^\n...D";

fn run_of(grids: &[&str], people: u8, delay: u32) -> TestRoom {
    TestRoom::seating(Crypt::run(grids.iter().map(|grid| level(grid)).collect()), people, delay)
}

/// The room that a player is in, and how many there are.
fn place(room: &TestRoom, seat: u8) -> (u32, u32) {
    let run = room.replica(seat).run().expect("a run");
    (run.room, run.rooms)
}

#[test]
fn each_room_gives_way_to_the_next_and_the_last_wins_the_run() {
    let mut room = run_of(&[DASH, PAIR, DASH], 1, FAR_DELAY);
    for (number, moves) in (1..).zip(["EEE", "1E1E2E2E2N"]) {
        assert_eq!((place(&room, 0), room.replica(0).scene()), ((number, 3), number));
        room.act(0, moves);
        room.run_seconds(1);
        assert!(room.replica(0).leaves_at().is_some() && room.replica(0).winning_turns().is_some());
        assert_eq!(room.run_to_end(2), None);
        assert_eq!((room.replica(0).board().turns(), room.replica(0).leaves_at()), (0, None));
    }
    assert!(!room.crypt.is_seamless() && !room.replica(0).is_alone());
    room.act(0, "LEEE");
    assert_eq!(room.run_to_end(3), Some(Outcome::Won));
    let score = room.crypt.score(PlayerId(0));
    assert_eq!((score.points, score.campaign_score, score.tallies[0]), (287, 95, 12));
}

#[test]
fn a_server_cannot_change_the_level_without_going_on_to_a_later_room() {
    const ENTERED: u32 = 8;
    let mut replica = run_of(&[PAIR, DASH], 1, 0).replica(0).clone();
    let forged = encode(&(ENTERED, run_of(&[DASH, PAIR], 1, 0).crypt.setup(PlayerId(0))));
    let (event, _) = bincode::serde::decode_from_slice(&forged, bincode::config::standard()).unwrap();
    replica.apply(event, &mut Vec::new());
    assert_eq!(replica.board().heroes().len(), 2);
}

#[test]
fn bot_allies_neither_play_for_a_person_nor_hurry_or_hold_them() {
    let mut room = run_of(&[DASH, PAIR], 0, 0);
    for (seat, kind) in [(1, FillIn), (0, Person), (2, FillIn), (3, Bot)] {
        room.join(seat, kind, 0);
    }
    assert_eq!(room.run_to_end(700), None);
    assert_eq!((place(&room, 0), room.replica(0).deadline()), ((1, 2), None));
    room.act(0, "EEE");
    room.run_seconds(3);
    assert_eq!((room.heroes(0), groups(&room, 0)), (vec![0, 1], vec![vec![0], vec![3]]));
    room.act(0, "1E1E2E2E2N");
    room.run(1);
    assert!(room.replica(0).leaves_at().is_some());
    assert_eq!(room.run_to_end(3), Some(Outcome::Won));
    assert_eq!([0, 1, 2].map(|seat| room.crypt.score(PlayerId(seat)).points), [200, 0, 0]);
}

#[test]
fn a_stuck_player_is_taken_along_after_30_s_and_their_late_moves_are_not_played_in_the_next_room() {
    let mut room = run_of(&[DASH, DASH], 2, FAR_DELAY);
    room.act(1, "E");
    let late_step = room.replica(1).command_for(0, Action::ALL[1]).unwrap();
    room.act(0, "EEE");
    room.run_seconds(31);
    assert_eq!(room.replica(1).command_for(0, Action::Left), None);
    room.run_seconds(2);
    room.on_server(|crypt, out| crypt.command(PlayerId(1), late_step, out));
    room.settle();
    assert_eq!((place(&room, 1), room.server_board(1).turns()), ((2, 2), 0));
    room.act(0, "EEE");
    room.act(1, "EEE");
    assert_eq!(room.run_to_end(3), Some(Outcome::Won));
    assert_eq!([0, 1].map(|seat| room.crypt.score(PlayerId(seat)).campaign_score), [100, 50]);
}

#[test]
fn a_party_is_dealt_to_boards_of_even_size() {
    let mut room = run_of(&[DASH, FOUR], 5, 0);
    for seat in 0..5 {
        room.act(seat, "EEE");
    }
    room.run_seconds(3);
    assert_eq!(groups(&room, 0), [vec![0, 2, 4], vec![1, 3]]);
}

#[test]
fn a_party_of_255_all_have_a_hero_in_the_next_room_and_its_set_up_stays_small() {
    let mut room = run_of(&[DASH, FOUR], 255, 0);
    room.act(0, "EEE");
    room.run_seconds(33);
    assert!((0..255).all(|seat| place(&room, seat) == (2, 2) && !room.heroes(seat).is_empty()));
    assert!(groups(&room, 0).iter().all(|group| (3..=4).contains(&group.len())));
    assert!(encode(&room.crypt.setup(PlayerId(0))).len() < 2500);
}

#[test]
fn an_idle_player_holds_no_room_up_and_gets_a_hero_on_coming_back() {
    let mut room = run_of(&[DASH, PAIR], 2, 0);
    room.act(1, "L");
    room.set_idle(1, true);
    room.act(0, "EEE");
    room.run_seconds(3);
    assert_eq!((place(&room, 1), room.heroes(0)), ((2, 2), vec![0, 1]));
    room.set_idle(1, false);
    room.run(1);
    assert_eq!([room.heroes(0), room.heroes(1)], [[0], [1]]);
}

#[test]
fn a_player_who_resumes_in_a_later_room_keeps_what_their_board_won_and_gets_it_once() {
    let mut room = run_of(&[PAIR, PAIR], 2, 0);
    room.act(0, "1E1E");
    room.settle();
    let saved = room.leave(0);
    room.run(1);
    room.act(1, "2E2E2N");
    room.run_seconds(3);
    room.resume(0, saved);
    for _ in 0..2 {
        assert_eq!((place(&room, 0), room.crypt.score(PlayerId(0)).points), ((2, 2), 100));
        assert_eq!(groups(&room, 0), [[0, 1]]);
        let saved = room.leave(0);
        room.resume(0, saved);
    }
}

#[test]
fn a_person_who_only_follows_hints_gets_through_every_chapter() {
    for chapter in 1..=3 {
        let mut room = TestRoom::seating(Crypt::run(campaign_rooms(chapter, 1, 7)), 1, 0);
        while room.run_to_end(1).is_none() {
            assert!(room.now.0 < 120 * TICK_HZ, "chapter {chapter}");
            room.send(0, |replica| match replica.hint()?.1.finish() {
                Verdict::Solved(route) => replica.command_for(route.moves[0].hero, route.moves[0].action),
                other => panic!("{other:?}"),
            });
        }
        assert_eq!(room.crypt.outcome(), Some(Outcome::Won));
    }
}

#[test]
fn bots_finish_every_chapters_run() {
    for (chapter, party) in (1..=3).flat_map(|chapter| [1, 2, 4, 5].map(|party| (chapter, party))) {
        let mut room = TestRoom::of(Crypt::run(campaign_rooms(chapter, party.into(), party.into())));
        for seat in 0..party {
            room.join(seat, Bot, FAR_DELAY);
        }
        assert_eq!(room.run_to_end(180), Some(Outcome::Won), "chapter {chapter}, party of {party}");
        assert!((0..party).all(|seat| room.crypt.score(PlayerId(seat)).campaign_score > 80));
    }
}

#[test]
fn a_run_is_won_through_random_joins_leaves_resumes_and_idleness_with_every_replica_in_step() {
    for seed in 0..20 {
        let mut rng = Rng::new(seed);
        let mut room = run_of(&[PAIR, DASH, PAIR, DASH], 1, FAR_DELAY);
        room.autopilot(0);
        let mut is_seated = [false; 6];
        let mut saved = Vec::new();
        while room.run_to_end(1).is_none() {
            assert!(room.now.0 < 400 * TICK_HZ, "seed {seed}");
            let seat = 1 + rng.below(5) as u8;
            let was_seated = std::mem::replace(&mut is_seated[usize::from(seat)], true);
            match (was_seated, rng.below(4)) {
                (false, _) => match saved.pop() {
                    Some(saved) => room.resume(seat, saved),
                    None => room.join(seat, Person, rng.below(FAR_DELAY)),
                },
                (true, 0) => room.set_idle(seat, rng.chance(0.5)),
                (true, 1) => {
                    saved.extend(Some(room.leave(seat)).filter(|_| rng.chance(0.7)));
                    is_seated[usize::from(seat)] = false;
                }
                (true, _) => room.autopilot(seat),
            }
        }
        assert_eq!(room.crypt.outcome(), Some(Outcome::Won), "seed {seed}");
        room.run(2 * FAR_DELAY);
        for seat in (0..6).filter(|seat| *seat == 0 || is_seated[usize::from(*seat)]) {
            let fresh = CryptReplica::open(room.crypt.setup(PlayerId(seat)), PlayerId(seat)).unwrap();
            let facts = |it: &CryptReplica| (it.run(), it.holder(0), it.deadline(), it.winning_turns());
            assert_eq!(facts(room.replica(seat)), facts(&fresh), "seed {seed}, seat {seat}");
        }
    }
}
