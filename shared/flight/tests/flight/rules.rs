//! Scores, lives, contacts and endings.

use sortie_core::{Game, Outcome, PlayerKind, Score};
use sortie_flight::EffectKind::{Bomb, Bonus, Miss, Out, Star};
use sortie_flight::{Goal, OffCourse, Tuning};

use crate::harness::{ANN, BEN, ButtonStrategy, TestRound};

#[test]
fn stars_score_1_2_6_7_8_12() {
    let mut test = TestRound::high_score(1, [ButtonStrategy::perfect()]);
    let scores = [1, 2, 3, 4, 5, 6].map(|columns| {
        test.pass(columns);
        test.round.score(ANN).points
    });
    assert_eq!(scores, [1, 2, 6, 7, 8, 12]);
    let bonuses: Vec<_> = test.effects_of(ANN).into_iter().filter(|(_, kind)| *kind == Bonus).collect();
    assert_eq!(bonuses, [(2, Bonus), (5, Bonus)]);
}

#[test]
fn each_column_gives_one_star_bomb_or_miss_at_any_speed() {
    for (speed, spacing) in [(6.0, 30.0), (14.0, 30.0), (290.0, 30.0), (1000.0, 30.0), (1000.0, 6.0)] {
        let tuning = Tuning {
            start_speed_mps: speed,
            top_speed_mps: speed,
            column_spacing_m: spacing,
            lives: 255,
            ..Tuning::default()
        };
        let people = [
            ButtonStrategy::bot(1),
            ButtonStrategy::Released,
            ButtonStrategy::Holding,
            ButtonStrategy::Level(1.25),
            ButtonStrategy::Level(-4.0),
        ];
        let mut test = TestRound::new(tuning, 2, Goal::HighScore, people);
        test.pass(100);
        for &player in test.strategies.keys() {
            let judged = test.effects_of(player).into_iter().filter(|(_, kind)| *kind != Bonus);
            assert!(judged.map(|(column, _)| column).take(100).eq(0..100), "{player:?} at {speed} m/s");
        }
    }
}

#[test]
fn a_plane_that_crosses_whole_columns_in_a_tick_takes_their_stars() {
    let fast = Tuning { start_speed_mps: 1000.0, top_speed_mps: 1000.0, ..Tuning::default() };
    let mut test = TestRound::new(
        Tuning { column_spacing_m: 6.0, ..fast },
        3,
        Goal::HighScore,
        [ButtonStrategy::perfect()],
    );
    test.pass(300);
    assert!(test.own(ANN).stars() >= 300);
    assert_eq!(test.own(ANN).lives(), 3);
}

#[test]
fn a_perfect_pilot_takes_the_first_500_stars_of_20_seeds() {
    for seed in 0..20 {
        let mut test = TestRound::high_score(seed, [ButtonStrategy::perfect()]);
        test.pass(500);
        assert_eq!(test.round.score(ANN).tallies, [500, 3], "seed {seed}");
    }
}

#[test]
fn a_pilot_who_holds_level_misses_most_stars() {
    for seed in 0..20 {
        let tuning = Tuning { lives: 255, ..Tuning::default() };
        let mut test = TestRound::new(tuning, seed, Goal::HighScore, [ButtonStrategy::Level(0.0)]);
        test.pass(200);
        assert!((1..60).contains(&test.own(ANN).stars()), "seed {seed}: {:?}", test.own(ANN));
    }
}

#[test]
fn flying_over_the_top_or_under_the_bottom_is_warned_and_loses_lives() {
    for (strategy, off_course) in
        [(ButtonStrategy::Holding, OffCourse::Above), (ButtonStrategy::Released, OffCourse::Below)]
    {
        let mut test = TestRound::high_score(4, [strategy]);
        while test.replica.off_course(&test.own(ANN)) != Some(off_course) {
            test.step();
            assert_eq!(test.own(ANN).lives(), 3, "the warning comes before the loss");
        }
        assert_eq!(test.finish(), Outcome::Ranked);
        assert_eq!(test.effects_of(ANN), [(0, Miss), (1, Miss), (2, Miss), (2, Out)]);
    }
}

#[test]
fn a_pilot_on_course_is_never_warned() {
    let mut test = TestRound::high_score(5, [ButtonStrategy::perfect()]);
    for _ in 0..10_000 {
        test.step();
        assert_eq!(test.replica.off_course(&test.own(ANN)), None);
    }
}

#[test]
fn the_plane_accelerates_at_3_6_either_way() {
    let mut test = TestRound::high_score(1, [ButtonStrategy::Holding, ButtonStrategy::Released]);
    for _ in 0..120 {
        test.step();
    }
    for (player, sign) in [(ANN, 1.0), (BEN, -1.0)] {
        assert_eq!(test.own(player).climb_mps(), 7.2 * sign);
        assert!((test.own(player).height_m() - 7.2 * sign).abs() < 0.07);
    }
}

#[test]
fn a_bomb_costs_a_life_and_the_plane_flies_on() {
    let mut test = TestRound::high_score(1, [ButtonStrategy::Level(2.5)]);
    test.pass(1);
    assert_eq!(test.effects.iter().map(|it| (it.kind, it.height_m)).collect::<Vec<_>>(), [(Bomb, 2.5)]);
    test.strategies.insert(ANN, ButtonStrategy::perfect());
    test.pass(2);
    assert_eq!(test.effects_of(ANN), [(0, Bomb), (1, Star)]);
    assert_eq!(test.round.score(ANN).tallies, [1, 2]);
}

#[test]
fn a_pilot_who_is_out_keeps_the_result_and_watches_the_course_go_by() {
    let mut test = TestRound::high_score(6, [ButtonStrategy::perfect(), ButtonStrategy::perfect()]);
    test.pass(3);
    test.strategies.insert(BEN, ButtonStrategy::Released);
    test.pass(8);
    let result = test.round.score(BEN);
    assert!(result.points >= 6 && !test.own(BEN).is_flying());

    test.strategies.insert(BEN, ButtonStrategy::perfect());
    test.pass(40);
    assert_eq!((test.round.score(BEN), test.round.outcome()), (result, None));
    assert!(test.round.entities().map(|(id, _)| id.index).eq([0]));
    let seen = |player| test.replica.pool(&test.own(player), 0.0).map(|it| (it.number, it.centre_m));
    assert!(seen(BEN).eq(seen(ANN)));
}

#[test]
fn fill_in_bots_do_not_keep_a_high_score_round_going() {
    let mut test = TestRound::high_score(7, [ButtonStrategy::Released]);
    test.join(BEN, PlayerKind::FillIn, ButtonStrategy::perfect());
    assert_eq!(test.finish(), Outcome::Ranked);
    assert_eq!(test.own(BEN).next_column(), 3);
}

#[test]
fn anyone_who_passes_column_20_wins_the_campaign_round() {
    let mut test = TestRound::campaign(8, [ButtonStrategy::Released]);
    test.join(BEN, PlayerKind::FillIn, ButtonStrategy::perfect());
    assert_eq!(test.finish(), Outcome::Won);
    assert!((-0.25..=0.0).contains(&test.replica.ahead_m(20, test.tick.0.into())));
    assert_eq!(
        test.round.score(BEN),
        Score { points: 42, tallies: [21, 3], campaign_score: 100, team: None }
    );
    assert_eq!(test.round.score(ANN), Score::default());
}

#[test]
fn losing_the_last_life_at_the_goal_column_loses_the_campaign_round() {
    let mut test = TestRound::new(
        Tuning { goal_column: 2, ..Tuning::default() },
        9,
        Goal::Campaign,
        [ButtonStrategy::Released],
    );
    assert_eq!(test.finish(), Outcome::Lost);
    assert_eq!(test.effects_of(ANN).last(), Some(&(2, Out)));
}
