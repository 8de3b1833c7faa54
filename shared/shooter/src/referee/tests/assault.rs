//! Waves, revives, winning and losing.

use glam::Vec3;
use sortie_core::{Game, Outcome, PlayerId, Score, TICK_HZ};
use sortie_map::Builtin;

use crate::testing::{TestRound, WALL, at, range};
use crate::{Difficulty, Effect, GuardKind, Rules, Status};

const FIRST: PlayerId = PlayerId(0);
const SECOND: PlayerId = PlayerId(1);

/// A party against guards whose bullets do no harm.
fn party(size: usize) -> TestRound {
    let mut round = TestRound::refereed(range(), Rules::Assault, 1);
    round.tuning().normal.damage_factor = 0.0;
    for _ in 0..size {
        round.join();
    }
    round
}

fn status(round: &TestRound, id: PlayerId) -> Status {
    round.game.own(id).status
}

/// Kills each guard of the next wave as it comes, and returns their kinds.
fn clear_wave(round: &mut TestRound) -> Vec<GuardKind> {
    let mut kinds = Vec::new();
    round.until(10_000, |round| {
        let now = round.game.world.now;
        for guard in round.game.world.squad.guards.iter_mut().filter(|guard| guard.is_alive()) {
            guard.take_damage(u16::MAX, FIRST, Vec3::ZERO, now);
            kinds.push(guard.kind);
        }
        !kinds.is_empty() && status(round, FIRST).guards_left == 0
    });
    round.run(1);
    kinds
}

#[test]
fn a_wave_is_no_larger_for_an_idle_player() {
    let mut with_idler = party(2);
    with_idler.game.set_idle(SECOND, true, &mut Default::default());
    let [alone, with_idler, pair] =
        [party(1), with_idler, party(2)].map(|mut round| clear_wave(&mut round).len());
    assert!(alone == with_idler && with_idler < pair, "{alone}, {with_idler}, {pair}");
}

#[test]
fn waves_grow_bring_new_kinds_and_the_last_one_wins() {
    let mut round = party(1);
    let waves = [(); 5].map(|()| {
        assert_eq!(round.game.outcome(), None);
        clear_wave(&mut round)
    });
    assert!(waves.windows(2).all(|pair| pair[0].len() < pair[1].len()), "{waves:?}");
    let debut = |kind| waves.iter().position(|wave| wave.contains(&kind));
    assert_eq!(
        [GuardKind::Rifleman, GuardKind::Rusher, GuardKind::Heavy].map(debut),
        [Some(0), Some(1), Some(2)]
    );
    assert_eq!((round.game.outcome(), status(&round, FIRST).wave), (Some(Outcome::Won), 5));
    assert!(round.game.score(FIRST).campaign_score >= Score::MAX_CAMPAIGN_SCORE / 2);
}

#[test]
fn a_wave_scales_with_the_party_and_the_difficulty() {
    let size = |players, difficulty| {
        let mut round = party(players);
        round.game.world.setup.difficulty = difficulty;
        clear_wave(&mut round).len()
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
        round.run(1);
        status(&round, FIRST).guards_left
    };
    let sizes = [1.0, 50.0, 90.0, 120.0, 400.0].map(size);
    assert!(matches!(sizes, [100, 100, more, fewer, 50] if (3 * more).abs_diff(4 * fewer) < 4), "{sizes:?}");
}

#[test]
fn no_more_guards_live_at_once_than_the_table_allows() {
    let mut round = party(8);
    round.tuning().assault.max_living_guards = 5;
    round.run(300);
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
    round.teleport(SECOND, Vec3::ZERO);
    round.kill(SECOND);
    round.player(FIRST).avatar.health = 5;
    round.run(600);
    assert!(!round.player(SECOND).is_alive());
    clear_wave(&mut round);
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

#[test]
fn guards_enter_at_a_distance_and_soon_find_a_player_who_waits() {
    for (builtin, seed) in Builtin::all().iter().flat_map(|map| (0..12).map(move |seed| (map, seed))) {
        let mut round = TestRound::refereed(builtin.load().unwrap(), Rules::Assault, seed);
        round.join();
        let feet = round.player(FIRST).feet();
        let mut entered = 0;
        round.until(35 * TICK_HZ, |round| {
            let guards = &round.game.world.squad.guards;
            for guard in &guards[std::mem::replace(&mut entered, guards.len())..] {
                assert!(guard.feet.distance(feet) > 20.0, "{}, seed {seed}: {}", builtin.name, guard.feet);
            }
            round.log.iter().any(|(_, effect)| matches!(effect, Effect::Shot(_)))
        });
    }
}
