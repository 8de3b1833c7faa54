//! Practice: a pilot who is out may fly on, unseen and for no points.

use sortie_core::{Game, Outcome, Record, Replica};
use sortie_flight::EffectKind::{Miss, Out, Star};
use sortie_flight::{FlightReplica, Pilot};

use crate::harness::{ANN, BEN, ButtonStrategy, TestRound};

/// Ben has gone out at column 2, and has just begun to practise.
fn practising() -> TestRound {
    let mut test = TestRound::high_score(1, [ButtonStrategy::perfect(), ButtonStrategy::Released]);
    test.pass(5);
    assert!(!test.own(BEN).is_flying());
    test.effects.clear();
    test.shared_effects.clear();
    test.strategies.insert(BEN, ButtonStrategy::Holding);
    test.step();
    assert!(test.own(BEN).is_practising());
    test
}

#[test]
fn practice_takes_stars_that_nobody_else_sees_and_that_count_for_nothing() {
    let mut test = practising();
    let result = test.round.score(BEN);
    test.strategies.insert(BEN, ButtonStrategy::perfect());
    test.pass(9);
    assert_eq!(test.effects_of(BEN), [(5, Star), (6, Star), (7, Star), (8, Star)]);
    assert_eq!(test.round.score(BEN), result);
    assert!(test.round.entities().map(|(id, _)| id.index).eq([0]));
    assert!(test.effects.iter().filter(|effect| effect.player == ANN).eq(&test.shared_effects));
    assert!(test.shared_effects.iter().all(|effect| !test.round.sends_effect(ANN, effect)));
    assert!(test.shared_effects.iter().all(|effect| test.round.sends_effect(BEN, effect)));

    test.strategies.insert(ANN, ButtonStrategy::Released);
    assert_eq!(test.finish(), Outcome::Ranked);
    assert!(test.own(BEN).is_practising());
}

#[test]
fn practice_ends_with_a_miss_soon_after_the_button_is_released() {
    let mut test = practising();
    test.strategies.insert(BEN, ButtonStrategy::Released);
    test.pass(12);
    assert!(matches!(test.effects_of(BEN)[..], [(_, Miss)] | [_, (_, Miss)]), "{:?}", test.effects_of(BEN));
    assert!(!test.own(BEN).is_flying());
}

#[test]
fn a_button_held_at_the_end_of_a_run_begins_nothing_until_another_column_has_gone_by() {
    let mut test = TestRound::high_score(2, [ButtonStrategy::perfect(), ButtonStrategy::Holding]);
    test.pass(3);
    assert_eq!(test.effects_of(BEN).last(), Some(&(2, Out)));
    while test.replica.ahead_m(3, test.tick.0.into()) > 0.0 {
        assert!(!test.own(BEN).is_flying());
        test.step();
    }
    assert!(test.own(BEN).is_practising());
}

#[test]
fn practice_is_predicted_exactly() {
    let mut test = TestRound::high_score(3, [ButtonStrategy::perfect(), ButtonStrategy::Holding]);
    let replica = FlightReplica::open(test.round.setup(BEN), BEN).unwrap();
    let mut predicted = test.own(BEN);
    let mut effects = Vec::new();
    for _ in 0..3000 {
        let input = test.step()[1].input;
        replica.predict(&mut predicted, &input, test.tick, &mut effects);
        predicted = Pilot::load(&mut predicted.fields().into_iter());
        assert_eq!(predicted, test.own(BEN));
    }
    test.effects.retain(|effect| effect.player == BEN);
    assert!(effects.len() > 10);
    assert_eq!(effects, test.effects);
}
