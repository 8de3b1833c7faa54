//! Prediction, and the pool of columns.

use proptest::array::uniform14;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sortie_core::{Game, PlayerKind, Record, Replica, Tick};
use sortie_flight::{Button, FlightReplica, Goal, POOL_COLUMNS, Pilot, Plane, Tuning};

use crate::harness::{ANN, BEN, ButtonStrategy, TestRound};

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(40) })]

    #[test]
    fn prediction_equals_the_server_tick_for_tick(seed: u64, joins_at in prop_oneof![Just(0), 1..3000]) {
        let mut test = TestRound::high_score(seed, [ButtonStrategy::perfect()]);
        for _ in 0..joins_at {
            test.step();
        }
        test.join(BEN, PlayerKind::Person, ButtonStrategy::bot(seed));
        let replica = FlightReplica::open(test.round.setup(BEN), BEN).unwrap();
        let mut predicted = test.own(BEN);
        let mut effects = Vec::new();
        for _ in 0..10_000 {
            let input = test.step()[1].input;
            replica.predict(&mut predicted, &input, test.tick, &mut effects);
            prop_assert_eq!(predicted, test.own(BEN));
            predicted = Pilot::load(&mut predicted.fields().into_iter());
        }
        // A pilot predicts exactly the effects that the server does not send.
        test.effects.retain(|effect| !test.round.sends_effect(BEN, effect));
        prop_assert!(effects.len() >= 4);
        prop_assert_eq!(effects, test.effects);
    }

    #[test]
    fn a_nonsensical_snapshot_does_no_harm(
        numbers in uniform14(prop_oneof![Just(i32::MIN), Just(-1), Just(i32::MAX), any::<i32>()]),
        tick: u32,
        held: bool,
    ) {
        let replica = TestRound::high_score(1, []).replica;
        let mut own = Pilot::load(&mut numbers.into_iter());
        replica.predict(&mut own, &Button { held }, Tick(tick), &mut Vec::new());
        prop_assert_eq!(replica.pool(&own, tick.into()).count(), POOL_COLUMNS);
        prop_assert!(replica.off_course(&own).is_none() || own.is_flying());
        prop_assert!(Plane::load(&mut numbers.into_iter()).height_m().is_finite());
    }
}

#[test]
fn a_column_20_m_behind_moves_to_the_front_and_the_rest_stay() {
    let mut test = TestRound::high_score(1, [ButtonStrategy::perfect()]);
    let pool =
        |test: &TestRound| -> Vec<_> { test.replica.pool(&test.own(ANN), test.tick.0.into()).collect() };
    let mut moves = 0;
    while moves < 3 * POOL_COLUMNS {
        let before = pool(&test);
        test.step();
        for column in pool(&test) {
            let was = before.iter().find(|it| it.slot == column.slot).unwrap();
            assert!(column.ahead_m > -20.0);
            if column.number == was.number {
                assert_eq!(column.centre_m, was.centre_m);
            } else {
                assert_eq!(column.number, was.number + POOL_COLUMNS as u32);
                assert!(was.ahead_m < -19.7);
                assert_eq!(
                    (was.is_touchable, was.touched_rung, column.is_touchable, column.touched_rung),
                    (false, Some(0), true, None)
                );
                moves += 1;
            }
        }
    }
}

#[test]
fn memory_is_flat_over_100_000_columns_and_a_joiner_there_needs_no_history() {
    // Ten times the usual speed, to take a tenth of the ticks.
    let tuning = Tuning { top_speed_mps: 140.0, speed_gain_mps2: 3.6, ..Tuning::default() };
    let mut test = TestRound::new(tuning, 1, Goal::HighScore, [ButtonStrategy::perfect()]);
    // Derived `Debug` prints every element of every collection, each after a comma.
    let values_held = |test: &TestRound| format!("{:?}", (&test.round, &test.replica)).matches(',').count();
    let at_the_start = values_held(&test);
    for thousands in 1..=100 {
        test.pass(thousands * 1000);
        test.effects.clear();
        assert_eq!(values_held(&test), at_the_start);
    }
    assert_eq!(test.round.score(ANN).tallies, [100_000, 3]);

    test.join(BEN, PlayerKind::Person, ButtonStrategy::Released);
    let late = FlightReplica::open(test.round.setup(BEN), BEN).unwrap();
    let seen = late.pool(&test.own(BEN), test.tick.0.into()).map(|it| (it.number, it.centre_m));
    assert!(seen.eq(test.replica.pool(&test.own(ANN), 0.0).map(|it| (it.number, it.centre_m))));
}

#[test]
fn columns_glide_as_smoothly_after_3000_km_as_at_the_start() {
    let replica = TestRound::high_score(1, []).replica;
    let ticks = 12_857_700.0;
    assert!(replica.ahead_m(100_000, ticks).abs() < 30.0);
    let moved_m = replica.ahead_m(100_000, ticks) - replica.ahead_m(100_000, ticks + 0.1);
    assert!((moved_m - 14.0 / 600.0).abs() < 1e-5);
}
