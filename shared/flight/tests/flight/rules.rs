//! Scores, lives, contacts and endings.

use sortie_core::{Game, Outcome, PlayerKind, Score};
use sortie_flight::Happening::{Bomb, Bonus, Miss, Out, Star};
use sortie_flight::{Goal, Stray, Tuning};

use crate::sky::{ANN, BEN, Hands, Sky};

#[test]
fn stars_score_1_2_6_7_8_12() {
    let mut sky = Sky::high_score(1, [Hands::perfect()]);
    let scores = [1, 2, 3, 4, 5, 6].map(|columns| {
        sky.pass(columns);
        sky.round.score(ANN).points
    });
    assert_eq!(scores, [1, 2, 6, 7, 8, 12]);
    let bonuses: Vec<_> = sky.story(ANN).into_iter().filter(|(_, what)| *what == Bonus).collect();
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
        let people = [Hands::bot(1), Hands::Off, Hands::Holding, Hands::Level(1.25), Hands::Level(-4.0)];
        let mut sky = Sky::new(tuning, 2, Goal::HighScore, people);
        sky.pass(100);
        for &player in sky.hands.keys() {
            let judged = sky.story(player).into_iter().filter(|(_, what)| *what != Bonus);
            assert!(judged.map(|(column, _)| column).take(100).eq(0..100), "{player:?} at {speed} m/s");
        }
    }
}

#[test]
fn a_plane_that_crosses_whole_columns_in_a_tick_takes_their_stars() {
    let fast = Tuning { start_speed_mps: 1000.0, top_speed_mps: 1000.0, ..Tuning::default() };
    let mut sky = Sky::new(Tuning { column_spacing_m: 6.0, ..fast }, 3, Goal::HighScore, [Hands::perfect()]);
    sky.pass(300);
    assert!(sky.own(ANN).stars() >= 300);
    assert_eq!(sky.own(ANN).lives(), 3);
}

#[test]
fn a_perfect_pilot_takes_the_first_500_stars_of_20_seeds() {
    for seed in 0..20 {
        let mut sky = Sky::high_score(seed, [Hands::perfect()]);
        sky.pass(500);
        assert_eq!(sky.round.score(ANN).tallies, [500, 3], "seed {seed}");
    }
}

#[test]
fn a_pilot_who_holds_level_misses_most_stars() {
    for seed in 0..20 {
        let tuning = Tuning { lives: 255, ..Tuning::default() };
        let mut sky = Sky::new(tuning, seed, Goal::HighScore, [Hands::Level(0.0)]);
        sky.pass(200);
        assert!((1..60).contains(&sky.own(ANN).stars()), "seed {seed}: {:?}", sky.own(ANN));
    }
}

#[test]
fn flying_over_the_top_or_under_the_bottom_is_warned_and_loses_lives() {
    for (hands, stray) in [(Hands::Holding, Stray::Above), (Hands::Off, Stray::Below)] {
        let mut sky = Sky::high_score(4, [hands]);
        while sky.replica.stray(&sky.own(ANN)) != Some(stray) {
            sky.step();
            assert_eq!(sky.own(ANN).lives(), 3, "the warning comes before the loss");
        }
        assert_eq!(sky.finish(), Outcome::Ranked);
        assert_eq!(sky.story(ANN), [(0, Miss), (1, Miss), (2, Miss), (2, Out)]);
    }
}

#[test]
fn a_pilot_on_course_is_never_warned() {
    let mut sky = Sky::high_score(5, [Hands::perfect()]);
    for _ in 0..10_000 {
        sky.step();
        assert_eq!(sky.replica.stray(&sky.own(ANN)), None);
    }
}

#[test]
fn the_plane_accelerates_at_3_6_either_way() {
    let mut sky = Sky::high_score(1, [Hands::Holding, Hands::Off]);
    (0..120).for_each(|_| drop(sky.step()));
    for (player, sign) in [(ANN, 1.0), (BEN, -1.0)] {
        assert_eq!(sky.own(player).climb_mps(), 7.2 * sign);
        assert!((sky.own(player).height_m() - 7.2 * sign).abs() < 0.07);
    }
}

#[test]
fn a_bomb_costs_a_life_and_the_plane_flies_on() {
    let mut sky = Sky::high_score(1, [Hands::Level(2.5)]);
    sky.pass(1);
    assert_eq!(sky.effects.iter().map(|it| (it.what, it.height_m)).collect::<Vec<_>>(), [(Bomb, 2.5)]);
    sky.hands.insert(ANN, Hands::perfect());
    sky.pass(2);
    assert_eq!(sky.story(ANN), [(0, Bomb), (1, Star)]);
    assert_eq!(sky.round.score(ANN).tallies, [1, 2]);
}

#[test]
fn a_pilot_who_is_out_keeps_the_result_and_watches_the_course_go_by() {
    let mut sky = Sky::high_score(6, [Hands::perfect(), Hands::perfect()]);
    sky.pass(3);
    sky.hands.insert(BEN, Hands::Off);
    sky.pass(8);
    let result = sky.round.score(BEN);
    assert!(result.points >= 6 && !sky.own(BEN).is_flying());

    sky.hands.insert(BEN, Hands::perfect());
    sky.pass(40);
    assert_eq!((sky.round.score(BEN), sky.round.outcome()), (result, None));
    assert!(sky.round.entities().map(|(id, _)| id.index).eq([0]));
    let seen = |player| sky.replica.pool(&sky.own(player), 0.0).map(|it| (it.number, it.centre_m));
    assert!(seen(BEN).eq(seen(ANN)));
}

#[test]
fn fill_in_bots_do_not_keep_a_high_score_round_going() {
    let mut sky = Sky::high_score(7, [Hands::Off]);
    sky.join(BEN, PlayerKind::FillIn, Hands::perfect());
    assert_eq!(sky.finish(), Outcome::Ranked);
    assert_eq!(sky.own(BEN).next_column(), 3);
}

#[test]
fn anyone_who_passes_column_20_wins_the_campaign_round() {
    let mut sky = Sky::campaign(8, [Hands::Off]);
    sky.join(BEN, PlayerKind::FillIn, Hands::perfect());
    assert_eq!(sky.finish(), Outcome::Won);
    assert!((-0.25..=0.0).contains(&sky.replica.ahead_m(20, sky.tick.0.into())));
    assert_eq!(sky.round.score(BEN), Score { points: 42, tallies: [21, 3], campaign_score: 100 });
    assert_eq!(sky.round.score(ANN), Score::default());
}

#[test]
fn losing_the_last_life_at_the_goal_column_loses_the_campaign_round() {
    let mut sky = Sky::new(Tuning { goal_column: 2, ..Tuning::default() }, 9, Goal::Campaign, [Hands::Off]);
    assert_eq!(sky.finish(), Outcome::Lost);
    assert_eq!(sky.story(ANN).last(), Some(&(2, Out)));
}
