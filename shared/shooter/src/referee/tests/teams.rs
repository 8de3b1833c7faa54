//! Even teams, a choice of side, team deathmatch, and the summary at a round's end.

use glam::Vec3;
use sortie_core::{Game, Outbox, Outcome, PlayerId, PlayerKind, Rng, TICK_HZ, Team, TeamRefusal};

use crate::combat::CHEST_M;
use crate::testing::{TestRound, at, range};
use crate::{Award, Cause, Effect, Fighter, Rules};

fn round_of(kinds: &[PlayerKind], seed: u64) -> (TestRound, Vec<PlayerId>) {
    let mut round = TestRound::refereed(range(), Rules::TeamDeathmatch, seed);
    let players = kinds.iter().map(|&kind| round.join_as(kind)).collect();
    (round, players)
}

fn sizes(round: &TestRound) -> [usize; 2] {
    Team::ALL.map(|team| round.game.world.players.keys().filter(|&&id| round.team(id) == team).count())
}

#[test]
fn in_whatever_order_they_join_the_teams_are_even_and_so_are_their_people() {
    for seed in 0..30 {
        let mut rng = Rng::new(seed);
        let kinds: Vec<_> =
            (0..9).map(|_| *rng.pick(&[PlayerKind::Person, PlayerKind::FillIn]).unwrap()).collect();
        let (round, players) = round_of(&kinds, seed);
        let is_person = |id: &&PlayerId| kinds[usize::from(id.0)] == PlayerKind::Person;
        let people = Team::ALL
            .map(|team| players.iter().filter(is_person).filter(|&&id| round.team(id) == team).count());
        assert!([sizes(&round), people].iter().all(|[sun, moon]| sun.abs_diff(*moon) <= 1), "{kinds:?}");
        assert!(players.iter().all(|&id| round.replica.team_of(id) == Some(round.team(id))));
    }
}

#[test]
fn friends_can_play_on_one_side_against_bots_but_nobody_can_stack_a_team_of_people() {
    let (mut round, players) =
        round_of(&[PlayerKind::Person, PlayerKind::Person, PlayerKind::FillIn, PlayerKind::FillIn], 1);
    let side = round.team(players[0]);
    assert_eq!(round.choose_team(players[1], side), Ok(()));
    assert_eq!(
        players.iter().map(|&id| round.team(id) == side).collect::<Vec<_>>(),
        [true, true, false, false]
    );
    assert!(players.iter().all(|&id| round.player(id).is_alive() && round.player(id).deaths == 0));

    let (mut round, players) = round_of(&[PlayerKind::Person; 4], 1);
    assert_eq!(round.choose_team(players[0], round.team(players[0]).other()), Err(TeamRefusal::Unbalanced));
    assert_eq!(round.choose_team(players[0], round.team(players[0])), Ok(()));

    let mut round = TestRound::refereed(range(), Rules::Deathmatch, 1);
    let id = round.join();
    assert_eq!(round.choose_team(id, Team::Sun), Err(TeamRefusal::NoTeams));
}

#[test]
fn a_change_of_side_during_play_costs_a_life_and_cannot_be_repeated_at_once() {
    let (mut round, players) = round_of(&[PlayerKind::Person, PlayerKind::FillIn], 1);
    let (id, first) = (players[0], round.team(players[0]));
    round.run(10);
    assert_eq!(round.choose_team(id, first.other()), Ok(()));
    assert_eq!((round.player(id).is_alive(), round.player(id).deaths, sizes(&round)), (false, 1, [1, 1]));
    round.run(19 * TICK_HZ);
    assert_eq!(round.choose_team(id, first), Err(TeamRefusal::TooSoon));
    round.run(TICK_HZ);
    assert_eq!(round.choose_team(id, first), Ok(()));
    assert_eq!(round.replica.setup.teams.scores, [0, 0]);
}

#[test]
fn when_people_leave_one_team_the_next_to_die_in_the_other_is_moved() {
    let (mut round, players) = round_of(&[PlayerKind::Person; 6], 1);
    round.run(1);
    let (suns, moons): (Vec<PlayerId>, Vec<PlayerId>) =
        players.iter().partition(|&&id| round.team(id) == Team::Sun);
    for &id in &moons[..2] {
        round.game.leave(id, &mut Outbox::default());
    }
    round.run(TICK_HZ);
    assert_eq!(sizes(&round), [3, 1]);
    round.kill(suns[1]);
    round.run(1);
    assert_eq!((sizes(&round), round.replica.team_of(suns[1])), ([2, 2], Some(Team::Moon)));
}

#[test]
fn when_people_leave_one_team_before_play_the_round_begins_even_and_nobody_dies_for_it() {
    let (mut round, players) = round_of(&[PlayerKind::Person; 6], 1);
    let moons: Vec<PlayerId> = players.into_iter().filter(|&id| round.team(id) == Team::Moon).collect();
    for &id in &moons[..2] {
        round.game.leave(id, &mut Outbox::default());
    }
    round.run(1);
    assert_eq!(sizes(&round), [2, 2]);
    assert!(round.game.world.players.values().all(|player| player.is_alive() && player.deaths == 0));
}

#[test]
fn a_row_of_the_summary_follows_its_player_and_not_their_seat() {
    let (mut round, players) = round_of(&[PlayerKind::Person; 2], 1);
    round.tuning().team_deathmatch.time_limit_ticks = 1;
    for (&id, melee_kills) in players.iter().zip([2, 1]) {
        round.player(id).performance.melee_kills = melee_kills;
    }
    round.run(1);
    let [seat, new_seat] = [players[0], PlayerId(2)];
    let summary_after = |round: &mut TestRound, out| {
        round.receive(out);
        assert_eq!(round.replica.setup.summary, round.game.setup(seat).summary);
        round.replica.setup.summary.clone().unwrap()
    };

    let mut out = Outbox::default();
    let saved = round.game.leave(seat, &mut out);
    round.game.join(seat, PlayerKind::Person, &mut out);
    let summary = summary_after(&mut round, out);
    assert_eq!((summary.of(seat), summary.awards().next()), (None, None));

    let mut out = Outbox::default();
    round.game.rejoin(new_seat, PlayerKind::Person, saved, &mut out);
    let summary = summary_after(&mut round, out);
    assert_eq!(summary.awards().collect::<Vec<_>>(), [(Award::Brawler, new_seat, 2)]);
}

#[test]
fn a_team_wins_at_the_kill_limit_and_bullets_pass_through_its_own_players() {
    let (mut round, players) = round_of(&[PlayerKind::Person; 4], 1);
    round.tuning().team_deathmatch.kill_limit = 3;
    round.tuning().rifle.gun.damage = 100;
    let shooter = players[0];
    let team = round.team(shooter);
    let [mate, enemy] =
        [team, team.other()].map(|side| *players[1..].iter().find(|&&id| round.team(id) == side).unwrap());
    for outcome in [None, None, Some(Outcome::TeamWon(team))] {
        round.run(6 * TICK_HZ);
        for (id, feet) in [(shooter, Vec3::ZERO), (mate, at(0.1, 2.5)), (enemy, at(0.0, 5.0))] {
            round.teleport(id, feet);
        }
        round.fire_at(shooter, at(0.0, 5.0).with_y(CHEST_M));
        round.run(8);
        assert_eq!(round.game.outcome(), outcome);
    }
    assert_eq!((round.replica.setup.teams.scores[team], round.player(mate).deaths), (3, 0));
    let summary = round.replica.setup.summary.clone().unwrap();
    assert_eq!(summary.awards().collect::<Vec<_>>(), [(Award::Unstoppable, shooter, 3)]);
    assert_eq!([shooter, mate].map(|id| summary.of(id).unwrap().accuracy_percent()), [Some(100), None]);
    assert_eq!(round.game.setup(mate).summary, Some(summary));
}

#[test]
fn level_teams_draw_when_the_time_is_up() {
    let (mut round, _) = round_of(&[PlayerKind::Person; 2], 1);
    round.tuning().team_deathmatch.time_limit_ticks = 100;
    assert_eq!(round.until(200, |round| round.game.outcome().is_some()), 100);
    assert_eq!(round.game.outcome(), Some(Outcome::Drawn));
}

#[test]
fn a_player_who_changes_sides_under_fire_is_still_killed_by_their_enemy() {
    let (mut round, players) = round_of(&[PlayerKind::Person, PlayerKind::FillIn], 1);
    let [runner, shooter] = [players[0], players[1]];
    let team = round.team(shooter);
    round.run(3 * TICK_HZ);
    round.teleport(shooter, Vec3::ZERO);
    round.teleport(runner, at(0.0, 5.0));
    round.fire_at(shooter, at(0.0, 5.0).with_y(CHEST_M));
    round.run(8);
    round.choose_team(runner, team).unwrap();
    assert_eq!((round.replica.setup.teams.scores[team], round.game.score(runner).tallies), (1, [0, 1]));
    let [by, victim] = [shooter, runner].map(Fighter::Player);
    assert_eq!(round.log.last().unwrap().1, Effect::Kill { by, victim, cause: Cause::Conceded });
}
