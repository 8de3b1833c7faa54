//! Waves, revives, winning and losing.

use glam::Vec3;
use sortie_core::{Game, Outcome, Score, TICK_HZ};

use super::party::{FIRST, SECOND, goal, kill_guards, mission, party, party_on, status, town, win_wave};
use crate::testing::{TestRound, WALL, at, range};
use crate::{Chapter, Difficulty, Effect, GuardKind, Objective, Pace, Rules};

fn first_wave_size(mut round: TestRound) -> u16 {
    round.run(1);
    status(&round, FIRST).guards_left
}

#[test]
fn a_wave_is_no_larger_for_an_idle_player() {
    let mut with_idler = party(2);
    with_idler.game.set_idle(SECOND, true, &mut Default::default());
    let [alone, with_idler, pair] = [party(1), with_idler, party(2)].map(first_wave_size);
    assert!(alone == with_idler && with_idler < pair, "{alone}, {with_idler}, {pair}");
}

#[test]
fn an_assault_goes_through_its_objectives_to_the_boss_with_new_kinds_and_a_pick_after_each_wave() {
    let mut round = party_on(town(), Rules::Assault, 1, 1);
    let mut objectives = Vec::new();
    let waves = [1, 2, 3, 4, 5].map(|wave| {
        round.until(10 * TICK_HZ, |round| mission(round).objective.is_some());
        assert_eq!((round.game.outcome(), status(&round, FIRST).picks), (None, wave - 1));
        objectives.extend(mission(&round).objective.clone());
        win_wave(&mut round)
    });
    assert!(matches!(objectives[3..], [Objective::Extract { .. }, Objective::Boss(_)]), "{objectives:?}");
    let kinds: Vec<_> = objectives.iter().map(std::mem::discriminant).collect();
    assert!((1..5).all(|index| !kinds[..index].contains(&kinds[index])), "{objectives:?}");
    let debuts = GuardKind::ALL.map(|kind| waves.iter().position(|wave| wave.contains(&kind)).unwrap() + 1);
    assert!(matches!(debuts, [1, 2, 4, 2 | 3, 2 | 3, 2 | 3, 3 | 4, 5]), "{debuts:?}");
    assert_eq!((round.game.outcome(), status(&round, FIRST).guards_left), (Some(Outcome::Won), 0));
    assert!(round.game.score(FIRST).campaign_score >= Score::MAX_CAMPAIGN_SCORE / 2);
}

#[test]
fn a_later_chapter_has_more_guards_and_new_kinds_from_its_first_wave() {
    let [first, last] = [1, 3].map(|number| {
        let mut round = party_on(town(), Rules::Survival, 4, 1);
        round.game.world.setup.chapter = Some(Chapter { number, bought_picks: 0, relics: Vec::new() });
        round.tuning().director.swarm_guards = 0;
        win_wave(&mut round)
    });
    assert!(first.iter().all(|&kind| kind == GuardKind::Rifleman) && first.len() < last.len());
    assert!(last.contains(&GuardKind::Rusher) && last.contains(&GuardKind::Sniper), "{last:?}");
}

#[test]
fn survival_grows_past_the_last_wave_of_an_assault_with_a_boss_in_every_fifth() {
    let mut round = party_on(town(), Rules::Survival, 1, 1);
    round.tuning().director.swarm_guards = 0;
    let waves = [(); 11].map(|()| win_wave(&mut round));
    let (bosses, others): (Vec<_>, Vec<_>) =
        (1..).zip(&waves).partition(|(_, it)| it.contains(&GuardKind::Warden));
    assert!(bosses.iter().map(|&(wave, _)| wave).eq([5, 10]));
    assert!(others.is_sorted_by_key(|(_, wave)| wave.len()) && waves[10].len() > 2 * waves[0].len());
    let status = status(&round, FIRST);
    assert_eq!((round.game.outcome(), status.wave, status.picks), (None, 11, 11));
}

#[test]
fn guards_hit_harder_in_each_late_wave_of_survival() {
    let mut round = party_on(town(), Rules::Survival, 1, 1);
    round.tuning().director.swarm_guards = 0;
    let factors = [(); 7].map(|()| {
        win_wave(&mut round);
        round.game.world.guard_damage_factor
    });
    assert!(factors[0] == factors[4] && factors[4..].is_sorted_by(|a, b| a < b), "{factors:?}");
}

#[test]
fn a_guard_that_outlasts_the_objective_holds_up_the_next_wave_for_under_a_minute() {
    let mut round = party_on(range(), Rules::Assault, 1, 1);
    round.tuning().objectives.extract_ticks = 1;
    round.tuning().assault.waves = 2;
    round.run(1);
    round.teleport(FIRST, goal(&round).unwrap());
    round.until(60 * TICK_HZ, |round| status(round, FIRST).next_wave_at.0 > 0);
    assert!(round.now() > 45 * TICK_HZ && status(&round, FIRST).guards_left > 0);
}

#[test]
fn the_boss_is_tougher_for_a_party_and_calls_for_help_in_a_new_phase() {
    let mut round = party_on(town(), Rules::Assault, 4, 1);
    round.tuning().assault.waves = 1;
    round.tuning().director.boss_party_factor = 1.0;
    round.until(TICK_HZ, |round| mission(round).objective.is_some());
    let Some(Objective::Boss(boss)) = mission(&round).objective else { panic!("there is no boss") };
    assert_eq!(mission(&round).pace, Pace::BuildUp);
    let solo_health = round.tuning().warden.health;
    let now = round.game.world.now;
    round.guard(boss.guard).take_damage(solo_health + solo_health / 2, FIRST, Vec3::ZERO, now);
    round.run(1);
    assert!(round.guard(boss.guard).is_alive() && mission(&round).pace == Pace::Peak);
    kill_guards(&mut round);
    round.run(1);
    assert_eq!(round.game.outcome(), None, "the boss has yet to fall");
    round.kill(FIRST);
    round.run(3 * TICK_HZ);
    assert_eq!(round.game.outcome(), Some(Outcome::Won));
}

#[test]
fn a_wave_scales_with_the_party_and_the_difficulty() {
    let size = |players, difficulty| {
        let mut round = party(players);
        round.game.world.setup.difficulty = difficulty;
        first_wave_size(round)
    };
    let by_party = [1, 2, 4, 8].map(|players| size(players, Difficulty::Normal));
    let by_difficulty = [Difficulty::Easy, Difficulty::Normal, Difficulty::Hard].map(|it| size(2, it));
    assert!(by_party.is_sorted_by(|a, b| a < b), "{by_party:?}");
    assert!(by_difficulty.is_sorted_by(|a, b| a < b), "{by_difficulty:?}");
}

#[test]
fn a_wave_shrinks_on_a_cramped_map_but_to_no_less_than_half() {
    let size = |roomy_m| {
        let mut round = party(1);
        round.tuning().assault.first_wave_guards = 100;
        round.tuning().assault.roomy_m = roomy_m;
        first_wave_size(round)
    };
    let sizes = [1.0, 50.0, 90.0, 120.0, 400.0].map(size);
    assert!(matches!(sizes, [100, 100, more, fewer, 50] if (3 * more).abs_diff(4 * fewer) < 4), "{sizes:?}");
}

#[test]
fn no_more_guards_live_at_once_than_the_table_allows() {
    let mut round = party(8);
    round.tuning().assault.max_living_guards = 5;
    round.run(20 * TICK_HZ);
    assert!(round.game.world.squad.living().count() == 5 && status(&round, FIRST).guards_left > 5);
}

#[test]
fn a_team_mate_who_stays_beside_a_downed_player_revives_them() {
    let mut round = party(2);
    round.teleport(FIRST, Vec3::ZERO);
    round.teleport(SECOND, at(1.5, 0.0));
    round.kill(SECOND);
    round.run(60);
    assert_eq!([FIRST, SECOND].map(|id| status(&round, id).revive_percent), [50, 50]);
    round.teleport(FIRST, at(-1.0, 0.0));
    round.run(1);
    assert_eq!(status(&round, SECOND).revive_percent, 0);
    round.teleport(FIRST, Vec3::ZERO);
    assert_eq!(round.until(200, |round| round.player(SECOND).is_alive()), 120);
    assert_eq!((round.player(SECOND).avatar.health, round.player(SECOND).feet()), (50, at(1.5, 0.0)));
    assert_eq!(round.log.last().unwrap().1, Effect::Revive { by: FIRST, player: SECOND });
    assert_eq!(round.game.score(FIRST).points, 20);
}

#[test]
fn nobody_is_revived_through_a_wall() {
    let mut round = party(2);
    round.teleport(FIRST, WALL + at(0.0, -0.5));
    round.teleport(SECOND, WALL + at(0.0, 0.5));
    round.kill(SECOND);
    round.run(300);
    assert!(!round.player(SECOND).is_alive());
}

#[test]
fn the_downed_return_for_the_next_wave_and_everyone_is_healed() {
    let mut round = party(2);
    round.tuning().assault.respawn_ticks = u16::MAX;
    round.tuning().pickups.health = 0;
    round.teleport(SECOND, Vec3::ZERO);
    round.kill(SECOND);
    round.player(FIRST).avatar.health = 5;
    win_wave(&mut round);
    assert_eq!([FIRST, SECOND].map(|id| round.player(id).avatar.health), [100, 100]);
    assert!(round.player(SECOND).feet().distance(round.player(FIRST).feet()) < 5.0);
    let due = status(&round, FIRST).next_wave_at.0;
    round.until(1000, |round| status(round, FIRST).wave == 2);
    assert_eq!(round.now(), due);
}

#[test]
fn a_player_whom_nobody_helps_up_returns_after_20_s_but_a_revive_may_finish() {
    let mut round = party(2);
    round.teleport(SECOND, Vec3::ZERO);
    round.kill(SECOND);
    assert_eq!([FIRST, SECOND].map(|id| status(&round, id).respawn_at.0), [0, 20 * TICK_HZ]);
    assert_eq!(round.until(2000, |round| round.player(SECOND).is_alive()), 20 * TICK_HZ);
    assert_eq!(round.player(SECOND).avatar.health, 100);
    assert!(round.player(SECOND).feet().distance(round.player(FIRST).feet()) < 5.0);

    round.teleport(SECOND, Vec3::ZERO);
    round.kill(SECOND);
    round.run(19 * TICK_HZ);
    round.teleport(FIRST, at(1.0, 0.0));
    assert_eq!(round.until(200, |round| round.player(SECOND).is_alive()), 2 * TICK_HZ);
    assert_eq!(round.player(SECOND).feet(), Vec3::ZERO);
}

#[test]
fn the_round_is_lost_only_when_all_are_down() {
    let mut round = party(2);
    for (id, outcome) in [(FIRST, None), (SECOND, Some(Outcome::Lost))] {
        round.kill(id);
        round.run(1);
        assert_eq!(round.game.outcome(), outcome);
    }
}
