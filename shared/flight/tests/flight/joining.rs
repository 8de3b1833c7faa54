//! Joining before the start and in mid-course.

use sortie_core::{Game, Interest, Outcome, PlayerKind, Replica};
use sortie_flight::{EffectKind, FlightReplica};

use crate::harness::{ANN, BEN, ButtonStrategy, CAT, TestRound};

#[test]
fn planes_and_columns_stand_ready_in_the_countdown() {
    let test = TestRound::high_score(1, [ButtonStrategy::Released, ButtonStrategy::Released]);
    assert_eq!((test.own(ANN).lives(), test.own(ANN).height_m(), test.round.outcome()), (3, 0.0, None));
    assert!(test.replica.pool(&test.own(ANN), 0.0).map(|it| it.ahead_m).take(3).eq([50.0, 80.0, 110.0]));
    let seen = test.round.entities().map(|(id, plane)| (id.index, test.round.interest(ANN, id, &plane)));
    assert!(seen.eq([(0, Interest::Hidden), (1, Interest::Near)]));
}

#[test]
fn a_late_joiner_sees_the_same_course() {
    let mut test = TestRound::high_score(2, [ButtonStrategy::perfect()]);
    test.pass(57);
    test.join(BEN, PlayerKind::Person, ButtonStrategy::perfect());
    let late = FlightReplica::open(test.round.setup(BEN), BEN).unwrap();
    for _ in 0..1000 {
        let seen = |replica: &FlightReplica, player| -> Vec<_> {
            let pool = replica.pool(&test.own(player), test.tick.0.into());
            pool.map(|it| (it.slot, it.number, it.ahead_m, it.centre_m)).collect()
        };
        assert_eq!(seen(&late, BEN), seen(&test.replica, ANN));
        test.step();
    }
}

#[test]
fn a_late_joiner_has_time_to_find_the_button_and_gets_nothing_for_free() {
    for wait_ticks in (0..130).step_by(10) {
        let mut test = TestRound::high_score(3, [ButtonStrategy::perfect()]);
        test.pass(40);
        for _ in 0..wait_ticks {
            test.step();
        }
        test.join(BEN, PlayerKind::Person, ButtonStrategy::Released);
        test.join(CAT, PlayerKind::Person, ButtonStrategy::Released);
        let height_m = test.own(BEN).height_m();
        for _ in 0..180 {
            test.step();
        }
        assert_eq!((test.own(BEN).height_m(), test.effects_of(BEN)), (height_m, vec![]));

        test.strategies.insert(BEN, ButtonStrategy::perfect());
        test.pass(50);
        assert_eq!((test.effects_of(BEN)[0].1, test.own(BEN).lives()), (EffectKind::Star, 3));
        assert_eq!(test.round.score(CAT).tallies, [0, 0]);
    }
}

#[test]
fn a_late_joiner_flies_on_after_the_starters_are_out() {
    let mut test = TestRound::high_score(4, [ButtonStrategy::Released]);
    test.pass(1);
    test.join(BEN, PlayerKind::Person, ButtonStrategy::perfect());
    test.pass(30);
    assert_eq!((test.own(ANN).lives(), test.own(BEN).lives(), test.round.outcome()), (0, 3, None));
}

#[test]
fn taking_turns_to_rejoin_does_not_keep_a_round_alive() {
    let mut test = TestRound::high_score(5, [ButtonStrategy::perfect(), ButtonStrategy::perfect()]);
    test.pass(5);
    test.rejoin(ANN);
    assert!(test.own(ANN).is_flying());
    test.rejoin(BEN);
    test.rejoin(ANN);
    test.step();
    assert_eq!(test.round.outcome(), Some(Outcome::Ranked));
}

#[test]
fn rejoining_a_campaign_gives_no_more_lives_than_the_party_had() {
    let mut test = TestRound::campaign(6, [ButtonStrategy::Released, ButtonStrategy::Released]);
    test.pass(2);
    test.rejoin(BEN);
    assert_eq!(test.own(BEN).lives(), 1);
}

#[test]
fn joining_near_the_goal_does_not_win_a_campaign() {
    let mut test = TestRound::campaign(7, [ButtonStrategy::perfect()]);
    test.pass(15);
    test.strategies.insert(ANN, ButtonStrategy::Holding);
    test.join(BEN, PlayerKind::Person, ButtonStrategy::perfect());
    assert!(!test.own(BEN).is_flying());
    assert_eq!(test.finish(), Outcome::Lost);
}

#[test]
fn a_new_pilot_in_an_old_seat_is_a_new_entity() {
    let mut test = TestRound::high_score(8, [ButtonStrategy::Released]);
    let id = |test: &TestRound| test.round.entities().next().unwrap().0;
    let before = id(&test);
    test.rejoin(ANN);
    assert_ne!(id(&test), before);
}
