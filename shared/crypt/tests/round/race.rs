//! Races: a board for each player, and the standings.

use sortie_core::PlayerKind::{FillIn, Person};
use sortie_core::{Game, Outcome, PlayerId, TICK_HZ};
use sortie_crypt::{CryptReplica, Effect, Move, Solution, Status, Verdict};

use crate::room::{FAR_DELAY, TestRoom};

const DASH: &str = ">..D";

#[test]
fn standings_go_by_turns_then_time_with_hinted_finishes_last() {
    let mut room = TestRoom::with_people(DASH, 5, FAR_DELAY);
    room.send(3, |replica| replica.hint().map(|(command, _)| command));
    room.act(3, "EEE");
    room.act(2, "LEEE");
    room.run_seconds(2);
    room.act(0, "LLLL");
    for _ in 0..4 {
        assert!(room.send(0, CryptReplica::undo_command));
    }
    room.act(0, "EEE");
    room.run(1);
    room.act(1, "EEE");
    assert_eq!(room.run_to_end(120), Some(Outcome::Ranked));

    let scores = [0, 1, 2, 3, 4].map(|seat| room.crypt.score(PlayerId(seat)));
    assert_eq!(scores.map(|it| it.points), [5, 4, 3, 2, 0]);
    assert_eq!(scores.map(|it| it.campaign_score), [100, 100, 87, 50, 0]);
    assert_eq!(scores[0].tallies, [3, 2]);
    let shown: Vec<_> = room.replica(4).standings().iter().map(|(player, _)| player.0).collect();
    assert_eq!(shown, [0, 1, 2, 3, 4]);
}

#[test]
fn racers_see_each_others_progress_and_keep_their_own_boards() {
    let mut room = TestRoom::with_people(">.I2D", 2, FAR_DELAY);
    room.act(0, "EEEE");
    room.run_seconds(1);
    room.join(2, Person, FAR_DELAY);
    for seat in [1, 2] {
        let (leader, progress) = room.replica(seat).standings()[0];
        assert_eq!(
            (leader.0, progress.turns, progress.enemies_left, progress.status),
            (0, 4, 0, Status::Lost)
        );
        assert_eq!(room.replica(seat).board().turns(), 0);
    }
    room.leave(0);
    room.settle();
    assert_eq!(room.replica(1).standings().len(), 2);
}

#[test]
fn a_lone_person_has_unlimited_time_and_can_undo_a_death() {
    let mut room = TestRoom::with_people(">.2D", 1, 0);
    room.act(0, "EE");
    assert_eq!(room.run_to_end(3600), None);
    room.send(0, CryptReplica::undo_command);
    room.act(0, "LEE");
    assert_eq!(room.run_to_end(1), Some(Outcome::Won));
}

#[test]
fn a_racer_who_never_moves_is_waited_for_until_30_s_after_joining() {
    let mut room = TestRoom::with_people(DASH, 2, FAR_DELAY);
    room.act(0, "EEE");
    assert_eq!(room.run_to_end(60), Some(Outcome::Ranked));
    assert_eq!(room.client(1).effects, [Effect::Finished { player: PlayerId(0) }]);
    assert_eq!(room.now.0, 30 * TICK_HZ);
}

#[test]
fn a_stuck_racer_holds_the_others_for_30_s_however_long_the_level_and_whoever_joins() {
    let mut room = TestRoom::with_people(&format!(">{}D", ".".repeat(55)), 2, 0);
    room.act(1, "E");
    room.run_seconds(100);
    room.act(0, &"E".repeat(56));
    let finished = room.now;
    for seat in 2..7 {
        assert_eq!(room.run_to_end(5), None);
        room.act(1, "L");
        room.join(seat, Person, 0);
    }
    assert_eq!(room.run_to_end(10), Some(Outcome::Ranked));
    assert_eq!(room.now, finished + 30 * TICK_HZ);
    assert_eq!(room.replica(1).deadline(), Some(room.now));
}

#[test]
fn a_racer_who_resumes_has_the_same_board_and_the_same_hint() {
    let mut room = TestRoom::with_people(DASH, 2, 0);
    room.act(0, "E");
    room.send(0, |replica| replica.hint().map(|(command, _)| command));
    room.settle();
    let saved = room.leave(0);
    room.join(0, Person, 0);
    room.resume(2, saved);
    assert_eq!([0, 2].map(|seat| room.replica(seat).board().turns()), [0, 1]);
    assert!(room.replica(2).hinted());
}

#[test]
fn only_a_lone_player_has_a_seamless_round() {
    let mut room = TestRoom::with_people(DASH, 1, 0);
    assert!(room.crypt.is_seamless() && room.replica(0).is_alone());
    room.join(1, FillIn, 0);
    room.run(1);
    assert!(!room.crypt.is_seamless() && !room.replica(0).is_alone());
}

#[test]
fn the_deadline_is_lifted_when_the_only_finisher_leaves() {
    let mut room = TestRoom::with_people(DASH, 2, 0);
    room.act(0, "EEE");
    room.run_seconds(5);
    room.leave(0);
    assert_eq!(room.run_to_end(1000), None);
    assert_eq!(room.replica(1).deadline(), None);
}

#[test]
fn a_bot_that_finishes_first_leaves_a_person_ten_minutes() {
    let mut room = TestRoom::with_people(DASH, 1, 0);
    room.join(1, FillIn, 0);
    assert_eq!(room.run_to_end(600), None);
    assert!(room.crypt.score(PlayerId(1)).points > 0);
    assert_eq!(room.run_to_end(30), Some(Outcome::Ranked));
}

#[test]
fn a_person_who_has_finished_does_not_wait_long_for_bots() {
    let mut room = TestRoom::with_people(&format!(">{}D", ".".repeat(55)), 1, 0);
    room.join(1, FillIn, 0);
    room.act(0, &"E".repeat(56));
    assert_eq!(room.run_to_end(60), Some(Outcome::Ranked));
    assert!(room.now.0 < 11 * TICK_HZ);
}

#[test]
fn a_hint_leads_out_from_the_board_on_screen_and_outlasts_a_restart() {
    let mut room = TestRoom::with_people(">.2D", 1, FAR_DELAY);
    room.act(0, "EE");
    let (command, solver) = room.replica(0).hint().unwrap();
    assert_eq!(solver.finish(), Verdict::Solved(Solution { undos: 1, moves: Move::read("LEE").unwrap() }));
    room.send(0, |_| Some(command));
    room.send(0, CryptReplica::restart_command);
    room.settle();
    assert!(room.replica(0).hinted());
}
