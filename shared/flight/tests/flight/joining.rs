//! Joining before the start and in mid-course.

use sortie_core::{Game, Interest, Outcome, PlayerKind, Replica};
use sortie_flight::{FlightReplica, Happening};

use crate::sky::{ANN, BEN, CAT, Hands, Sky};

#[test]
fn planes_and_columns_stand_ready_in_the_countdown() {
    let sky = Sky::high_score(1, [Hands::Off, Hands::Off]);
    assert_eq!((sky.own(ANN).lives(), sky.own(ANN).height_m(), sky.round.outcome()), (3, 0.0, None));
    assert!(sky.replica.pool(&sky.own(ANN), 0.0).map(|it| it.ahead_m).take(3).eq([50.0, 80.0, 110.0]));
    let seen = sky.round.entities().map(|(id, plane)| (id.index, sky.round.interest(ANN, id, &plane)));
    assert!(seen.eq([(0, Interest::Hidden), (1, Interest::Near)]));
}

#[test]
fn a_late_joiner_sees_the_same_course() {
    let mut sky = Sky::high_score(2, [Hands::perfect()]);
    sky.pass(57);
    sky.join(BEN, PlayerKind::Person, Hands::perfect());
    let late = FlightReplica::open(sky.round.setup(BEN), BEN).unwrap();
    for _ in 0..1000 {
        let seen = |replica: &FlightReplica, player| -> Vec<_> {
            let pool = replica.pool(&sky.own(player), sky.tick.0.into());
            pool.map(|it| (it.slot, it.number, it.ahead_m, it.centre_m)).collect()
        };
        assert_eq!(seen(&late, BEN), seen(&sky.replica, ANN));
        sky.step();
    }
}

#[test]
fn a_late_joiner_has_time_to_find_the_button_and_gets_nothing_for_free() {
    for wait_ticks in (0..130).step_by(10) {
        let mut sky = Sky::high_score(3, [Hands::perfect()]);
        sky.pass(40);
        (0..wait_ticks).for_each(|_| drop(sky.step()));
        sky.join(BEN, PlayerKind::Person, Hands::Off);
        sky.join(CAT, PlayerKind::Person, Hands::Off);
        let height_m = sky.own(BEN).height_m();
        (0..180).for_each(|_| drop(sky.step()));
        assert_eq!((sky.own(BEN).height_m(), sky.story(BEN)), (height_m, vec![]));

        sky.hands.insert(BEN, Hands::perfect());
        sky.pass(50);
        assert_eq!((sky.story(BEN)[0].1, sky.own(BEN).lives()), (Happening::Star, 3));
        assert_eq!(sky.round.score(CAT).tallies, [0, 0]);
    }
}

#[test]
fn a_late_joiner_flies_on_after_the_starters_are_out() {
    let mut sky = Sky::high_score(4, [Hands::Off]);
    sky.pass(1);
    sky.join(BEN, PlayerKind::Person, Hands::perfect());
    sky.pass(30);
    assert_eq!((sky.own(ANN).lives(), sky.own(BEN).lives(), sky.round.outcome()), (0, 3, None));
}

#[test]
fn taking_turns_to_rejoin_does_not_keep_a_round_alive() {
    let mut sky = Sky::high_score(5, [Hands::perfect(), Hands::perfect()]);
    sky.pass(5);
    sky.rejoin(ANN);
    assert!(sky.own(ANN).is_flying());
    sky.rejoin(BEN);
    sky.rejoin(ANN);
    sky.step();
    assert_eq!(sky.round.outcome(), Some(Outcome::Ranked));
}

#[test]
fn rejoining_a_campaign_gives_no_more_lives_than_the_party_had() {
    let mut sky = Sky::campaign(6, [Hands::Off, Hands::Off]);
    sky.pass(2);
    sky.rejoin(BEN);
    assert_eq!(sky.own(BEN).lives(), 1);
}

#[test]
fn joining_near_the_goal_does_not_win_a_campaign() {
    let mut sky = Sky::campaign(7, [Hands::perfect()]);
    sky.pass(15);
    sky.hands.insert(ANN, Hands::Holding);
    sky.join(BEN, PlayerKind::Person, Hands::perfect());
    assert!(!sky.own(BEN).is_flying());
    assert_eq!(sky.finish(), Outcome::Lost);
}

#[test]
fn a_new_pilot_in_an_old_seat_is_a_new_entity() {
    let mut sky = Sky::high_score(8, [Hands::Off]);
    let id = |sky: &Sky| sky.round.entities().next().unwrap().0;
    let before = id(&sky);
    sky.rejoin(ANN);
    assert_ne!(id(&sky), before);
}
