//! A flight that lands somewhere.

use sortie_core::{Game, Outcome, PlayerKind, Replica};
use sortie_flight::{Button, Destination, Flight, LANDING_TICKS, Tuning, picks_bought};

use crate::harness::{ANN, BEN, ButtonStrategy, TestRound};

fn mission(tuning: Tuning, chapter: u8, seed: u64, pilot: ButtonStrategy) -> TestRound {
    TestRound::of(Flight::mission(tuning, seed, Destination { map: "yard".into(), chapter }), [pilot])
}

fn fly_to_the_landing(test: &mut TestRound) {
    while test.replica.landed_share(test.tick.0.into()).is_none() {
        test.step();
    }
}

#[test]
fn every_chapter_can_be_flown_and_is_won_once_the_planes_have_landed() {
    for (chapter, seed) in (1..=3).flat_map(|chapter| (0..5).map(move |seed| (chapter, seed))) {
        let mut test = mission(Tuning::default(), chapter, seed, ButtonStrategy::perfect());
        fly_to_the_landing(&mut test);
        let began = test.tick;
        assert_eq!((test.own(ANN).stars(), test.round.outcome()), (21, None));
        assert_eq!(test.finish(), Outcome::Won);
        assert_eq!(test.tick.since(began), LANDING_TICKS);
        assert_eq!(test.replica.landed_share(test.tick.0.into()), Some(1.0));
    }
}

#[test]
fn nothing_that_a_pilot_does_during_the_landing_counts_on_the_server_or_in_prediction() {
    let mut test = mission(Tuning::default(), 1, 1, ButtonStrategy::perfect());
    fly_to_the_landing(&mut test);
    let arrived = test.own(ANN);
    let mut predicted = arrived;
    test.replica.predict(&mut predicted, &Button { held: true }, test.tick + 1, &mut Vec::new());
    test.strategies.insert(ANN, ButtonStrategy::Holding);
    assert_eq!(test.finish(), Outcome::Won);
    assert_eq!([test.own(ANN), predicted], [arrived; 2]);
    assert_eq!(test.replica.pool(&arrived, test.tick.0.into()).map(|column| column.number).max(), Some(20));
}

#[test]
fn a_party_that_has_arrived_wins_although_its_last_pilot_leaves() {
    let mut test = mission(Tuning::default(), 1, 2, ButtonStrategy::perfect());
    test.join(BEN, PlayerKind::Person, ButtonStrategy::Released);
    fly_to_the_landing(&mut test);
    test.rejoin(ANN);
    assert_eq!(test.own(ANN).lives(), 0);
    assert_eq!(test.finish(), Outcome::Won);
}

#[test]
fn a_last_life_that_is_lost_at_the_goal_column_lands_nobody() {
    let mut test = mission(Tuning { goal_column: 2, ..Tuning::default() }, 1, 9, ButtonStrategy::Released);
    assert_eq!(test.finish(), Outcome::Lost);
}

#[test]
fn every_six_stars_buy_an_upgrade_up_to_three() {
    assert_eq!([0, 5, 6, 11, 12, 18, 500].map(picks_bought), [0, 0, 1, 1, 2, 3, 3]);
}
