//! Bots, alone, with each other and with people.

use std::sync::Arc;

use sortie_core::PlayerKind::{Bot, FillIn, Person};
use sortie_core::{Game, Outcome, PlayerId, TICK_HZ};
use sortie_crypt::{BuiltinLevel, CryptReplica, Effect, Level, Verdict, builtin};

use crate::room::{FAR_DELAY, TestRoom};

fn shared_levels() -> impl Iterator<Item = &'static BuiltinLevel> {
    builtin().iter().filter(|it| it.level.hero_count() > 1)
}

#[test]
fn bots_finish_every_race_at_a_human_pace_and_mostly_over_par() {
    let mut runs = 0;
    let mut over_par = 0;
    for (first, BuiltinLevel { id, level }) in
        (0..).step_by(3).zip(builtin()).filter(|it| it.1.level.hero_count() == 1)
    {
        let mut room = TestRoom::new(level.clone());
        for seat in first..first + 3 {
            room.join(seat, Bot, FAR_DELAY);
        }
        assert_eq!(room.run_to_end(120), Some(Outcome::Ranked), "{id}");
        for score in (first..first + 3).map(|seat| room.crypt.score(PlayerId(seat))) {
            let [turns, seconds] = score.tallies;
            assert!(score.points > 0 && turns <= 3 * seconds, "{id}: {score:?}");
            runs += 1;
            over_par += u32::from(Some(turns) > level.par());
        }
    }
    assert!(over_par * 2 > runs, "{over_par} of {runs}");
}

#[test]
fn bots_clear_every_shared_level_in_par_with_no_command_refused() {
    for BuiltinLevel { id, level } in shared_levels() {
        for delays in [&[0][..], &[FAR_DELAY; 4], &[0, FAR_DELAY]] {
            let mut room = TestRoom::new(level.clone());
            for (seat, delay) in (0..).zip(delays).take(level.hero_count()) {
                room.join(seat, Bot, *delay);
            }
            assert_eq!(room.run_to_end(60), Some(Outcome::Won), "{id} at {delays:?}");
            assert_eq!(Some(room.server_board(0).turns()), level.par(), "{id} at {delays:?}");
            assert!(!room.client(0).effects.contains(&Effect::Refused), "{id} at {delays:?}");
        }
    }
}

#[test]
fn people_on_autopilot_agree_on_a_plan_too() {
    for BuiltinLevel { id, level } in shared_levels() {
        let mut room = TestRoom::new(level.clone());
        for seat in 0..2 {
            room.join(seat, Person, FAR_DELAY);
            room.autopilot(seat);
        }
        assert_eq!(room.run_to_end(120), Some(Outcome::Won), "{id}");
        assert_eq!(Some(room.server_board(0).turns()), level.par(), "{id}");
    }
}

#[test]
fn bots_that_come_and_go_still_get_out() {
    for BuiltinLevel { id, level } in shared_levels() {
        let mut room = TestRoom::new(level.clone());
        room.join(0, FillIn, 0);
        room.run_seconds(6);
        room.join(1, Bot, FAR_DELAY);
        room.join(2, Bot, FAR_DELAY);
        room.run_seconds(6);
        room.leave(1);
        assert_eq!(room.run_to_end(60), Some(Outcome::Won), "{id}");
    }
}

#[test]
fn bots_undo_the_dead_end_that_a_person_left_them() {
    let mut room = TestRoom::with_people(">B.D\n~~~.\n~~~v", 0, 0);
    room.join(0, Person, 0);
    room.act(0, "1E1W");
    room.settle();
    for seat in 1..3 {
        room.join(seat, FillIn, FAR_DELAY);
    }
    room.leave(0);
    assert_eq!(room.run_to_end(30), Some(Outcome::Won));
    assert!(room.client(1).effects.contains(&Effect::Undone { by: PlayerId(1) }));
}

#[test]
fn a_person_who_follows_the_hints_gets_out_with_a_bot() {
    for BuiltinLevel { id, level } in shared_levels().filter(|it| it.level.hero_count() == 2) {
        let mut room = TestRoom::new(level.clone());
        room.join(0, FillIn, 0);
        room.join(1, Person, FAR_DELAY);
        while room.run_to_end(3).is_none() {
            assert!(room.now.0 < 300 * TICK_HZ, "{id}");
            room.send(1, |replica| match replica.hint()?.1.finish() {
                Verdict::Solved(route) => replica.command_for(route.moves[0].hero, route.moves[0].action),
                other => panic!("{id}: {other:?}"),
            });
        }
        assert_eq!(Some(room.server_board(1).turns()), level.par(), "{id}");
    }
}

#[test]
fn a_bot_waits_after_a_persons_undo_and_never_undoes_their_turns() {
    let mut room = TestRoom::with_people(">............D\n~~~~~~~~~~~~~B\n~~~~~~~~~~~~~v", 0, 0);
    room.join(0, FillIn, 0);
    room.join(1, Person, 0);
    while room.replica(1).board().turns() < 2 {
        room.run(1);
    }
    room.send(1, CryptReplica::undo_command);
    room.run_seconds(15);
    assert_eq!(room.server_board(1).turns(), 1);
    room.act(1, "2N2S");
    room.run_seconds(60);
    assert!(room.server_board(1).turns() >= 3);
    assert!(!room.client(1).effects.contains(&Effect::Undone { by: PlayerId(0) }));
}

#[test]
fn a_round_that_the_bots_cannot_solve_does_not_last_for_ever() {
    let mut room = TestRoom::new(Arc::new(Level::parse("grid = '>.~D'").unwrap()));
    room.join(0, Bot, 0);
    assert_eq!(room.run_to_end(1000), Some(Outcome::Lost));
}
