//! What a watcher sees, from a keyframe and the recorded events alone.

use serde_json::{Value, json};
use sortie_core::{Audience, Game, PlayerId, Recorded, Replica, SetupError};
use sortie_flight::{Destination, Effect, Flight, FlightReplica, Goal, POOL_COLUMNS, Setup, Tuning};

use crate::harness::{ANN, BEN, ButtonStrategy, TestRound};

fn open(keyframe: Value, seat: PlayerId) -> Result<(FlightReplica, Option<String>), SetupError> {
    let mut setup: Setup = serde_json::from_value(keyframe).expect("a set-up");
    let notice = Flight::adopt_setup(&mut setup);
    Ok((FlightReplica::open(setup, seat)?, notice))
}

/// A keyframe whose seed and tuning give quite another course, as a change of the rules would.
fn keyframe_under_other_rules(round: &Flight) -> Value {
    let mut keyframe = json!(round.recorded_setup());
    keyframe["seed"] = json!(999);
    for key in ["start_speed_mps", "speed_gain_mps2", "first_column_m", "column_spacing_m", "max_step_m"] {
        keyframe["tuning"][key] = json!(5.5);
    }
    keyframe
}

/// Applies the events that are for a seat, by way of JSON as in a replay, and returns their effects.
fn apply(
    replica: &mut FlightReplica,
    seat: PlayerId,
    events: &[(Audience, <Flight as Game>::Event)],
) -> Vec<Effect> {
    let mut effects = Vec::new();
    for (_, event) in events.iter().filter(|(audience, _)| audience.includes(seat)) {
        replica.apply(serde_json::from_value(json!(event)).expect("an event"), &mut effects);
    }
    effects
}

#[track_caller]
fn assert_shows_the_course(watcher: &FlightReplica, test: &TestRound, seat: PlayerId) {
    let ticks = f64::from(test.tick.0) + 0.5;
    let shown = |replica: &FlightReplica| {
        let pool: Vec<_> = replica.pool(&test.own(seat), ticks).collect();
        let runway_m = replica.lands_after().map(|last| replica.flown_m(last.0.into()));
        (pool, replica.flown_m(ticks), replica.lands_after(), replica.landed_share(ticks), runway_m)
    };
    assert_eq!(shown(watcher), shown(&test.replica), "at {:?}", test.tick);
}

#[test]
fn a_watcher_sees_the_course_that_was_flown_whatever_the_seed_and_the_rules_now_give() {
    let destination = Destination { map: "yard".into(), chapter: 2 };
    let fast =
        Tuning { start_speed_mps: 400.0, top_speed_mps: 1000.0, column_spacing_m: 6.0, ..Tuning::default() };
    for round in [
        Flight::new(Tuning::default(), 1, Goal::HighScore),
        Flight::mission(Tuning::default(), 2, destination),
        Flight::new(fast, 3, Goal::HighScore),
    ] {
        let mut test = TestRound::of(round, [ButtonStrategy::perfect(), ButtonStrategy::bot(4)]);
        let (mut watcher, notice) = open(keyframe_under_other_rules(&test.round), BEN).unwrap();
        assert_eq!(notice, None);
        while test.round.outcome().is_none() && test.tick.0 < 5000 {
            test.step();
            apply(&mut watcher, BEN, &std::mem::take(&mut test.recorded_events));
            assert_shows_the_course(&watcher, &test, BEN);
            if test.tick.0.is_multiple_of(97) {
                let (seeker, _) = open(keyframe_under_other_rules(&test.round), ANN).unwrap();
                assert_shows_the_course(&seeker, &test, ANN);
            }
        }
        assert!(test.own(ANN).next_column() >= 3);
    }
}

#[test]
fn the_pool_is_whole_for_a_pilot_whose_frame_is_ahead_of_the_events() {
    let mut test = TestRound::high_score(1, [ButtonStrategy::perfect()]);
    test.pass(3);
    let (watcher, _) = open(json!(test.round.recorded_setup()), ANN).unwrap();
    test.pass(4);
    assert_eq!(watcher.pool(&test.own(ANN), 0.0).count(), POOL_COLUMNS);
    assert_shows_the_course(&watcher, &test, ANN);
}

#[test]
fn practice_is_seen_only_through_the_pilots_own_seat() {
    let mut test = TestRound::high_score(3, [ButtonStrategy::perfect(), ButtonStrategy::Holding]);
    let keyframe = json!(test.round.recorded_setup());
    test.pass(12);
    let [anns, bens] = [ANN, BEN].map(|seat| {
        let (mut watcher, _) = open(keyframe.clone(), seat).unwrap();
        apply(&mut watcher, seat, &test.recorded_events)
    });
    assert!(anns.is_empty() && !bens.is_empty());
    assert!(bens.iter().all(|effect| effect.player == BEN && !test.shared_effects.contains(effect)));
}

#[test]
fn a_tuning_that_this_release_would_refuse_is_brought_into_range() {
    let mut keyframe = json!(TestRound::high_score(1, []).round.recorded_setup());
    keyframe["tuning"]["stars_per_bonus"] = json!(0);
    keyframe["tuning"]["fall_mps2"] = json!(1e300);
    let (replica, notice) = open(keyframe.clone(), ANN).unwrap();
    assert_eq!((replica.tuning().stars_per_bonus, replica.tuning().fall_mps2, notice), (1, 100.0, None));

    keyframe["tuning"]["bombs_per_side"] = json!(255);
    let (replica, notice) = open(keyframe, ANN).unwrap();
    assert_eq!(replica.tuning().bombs_per_side, 16);
    assert!(notice.unwrap().contains("bombs"));
}

#[test]
fn a_course_that_cannot_be_drawn_is_refused() {
    let keyframe = json!(TestRound::high_score(1, []).round.recorded_setup());
    let columns = json!(vec![keyframe["recorded"]["columns"][0].clone(); 1000]);
    for (pointer, value) in [
        ("/recorded/legs", json!([])),
        ("/recorded/legs/0/gain_mps2", json!(1e300)),
        ("/recorded/columns/3/distance_m", json!(-1e300)),
        ("/recorded/columns", columns),
    ] {
        let mut damaged = keyframe.clone();
        *damaged.pointer_mut(pointer).unwrap() = value;
        assert_eq!(open(damaged, ANN).unwrap_err().0, "the recorded course is not valid", "{pointer}");
    }
}
