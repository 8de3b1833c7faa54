//! Flying on for nothing, once out.

use sortie_core::{Game, Outcome, Record, Replica};
use sortie_flight::Happening::{Miss, Out, Star};
use sortie_flight::{FlightReplica, Pilot};

use crate::sky::{ANN, BEN, Hands, Sky};

/// Ben has gone out at column 2, and has just begun to practise.
fn practising() -> Sky {
    let mut sky = Sky::high_score(1, [Hands::perfect(), Hands::Off]);
    sky.pass(5);
    assert!(!sky.own(BEN).is_flying());
    sky.effects.clear();
    sky.hands.insert(BEN, Hands::Holding);
    sky.step();
    assert!(sky.own(BEN).is_practising());
    sky
}

#[test]
fn practice_takes_stars_that_nobody_else_sees_and_that_count_for_nothing() {
    let mut sky = practising();
    let result = sky.round.score(BEN);
    sky.hands.insert(BEN, Hands::perfect());
    sky.pass(9);
    assert_eq!(sky.story(BEN), [(5, Star), (6, Star), (7, Star), (8, Star)]);
    assert_eq!(sky.round.score(BEN), result);
    assert!(sky.round.entities().map(|(id, _)| id.index).eq([0]));
    assert!(sky.effects.iter().all(|effect| !sky.round.notices(ANN, effect)));
    assert!(sky.effects.iter().all(|effect| sky.round.notices(BEN, effect) == (effect.player == ANN)));

    sky.hands.insert(ANN, Hands::Off);
    assert_eq!(sky.finish(), Outcome::Ranked);
    assert!(sky.own(BEN).is_practising());
}

#[test]
fn one_who_lets_go_is_soon_watching_again() {
    let mut sky = practising();
    sky.hands.insert(BEN, Hands::Off);
    sky.pass(12);
    assert!(matches!(sky.story(BEN)[..], [(_, Miss)] | [_, (_, Miss)]), "{:?}", sky.story(BEN));
    assert!(!sky.own(BEN).is_flying());
}

#[test]
fn a_button_held_at_the_end_of_a_run_begins_nothing_until_another_column_has_gone_by() {
    let mut sky = Sky::high_score(2, [Hands::perfect(), Hands::Holding]);
    sky.pass(3);
    assert_eq!(sky.story(BEN).last(), Some(&(2, Out)));
    while sky.replica.ahead_m(3, sky.tick.0.into()) > 0.0 {
        assert!(!sky.own(BEN).is_flying());
        sky.step();
    }
    assert!(sky.own(BEN).is_practising());
}

#[test]
fn practice_is_predicted_exactly() {
    let mut sky = Sky::high_score(3, [Hands::perfect(), Hands::Holding]);
    let replica = FlightReplica::open(sky.round.setup(BEN), BEN).unwrap();
    let (mut predicted, mut effects) = (sky.own(BEN), Vec::new());
    for _ in 0..3000 {
        let input = sky.step()[1].input;
        replica.predict(&mut predicted, &input, sky.tick, &mut effects);
        predicted = Pilot::load(&mut predicted.fields().into_iter());
        assert_eq!(predicted, sky.own(BEN));
    }
    sky.effects.retain(|effect| effect.player == BEN);
    assert!(effects.len() > 10);
    assert_eq!(effects, sky.effects);
}
