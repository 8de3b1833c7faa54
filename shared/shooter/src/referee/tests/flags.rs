//! Capture the flag.

use std::sync::{Arc, LazyLock};

use glam::Vec3;
use sortie_core::{Game, Interest, Outbox, Outcome, PlayerId, PlayerKind, Rng, TICK_HZ, Team, TeamRefusal};
use sortie_map::Map;
use sortie_map_import::Blockout;

use crate::testing::{TestRound, at};
use crate::{Effect, EntityKind, Flag, FlagChange, Rules};

const BASES: [Vec3; 2] = [Vec3::new(0.0, 0.0, 25.0), Vec3::new(0.0, 0.0, -25.0)];
const MIDFIELD: Vec3 = Vec3::new(10.0, 0.0, -10.0);
const OVER_THE_EDGE: Vec3 = Vec3::new(45.0, 0.0, 0.0);

/// A field with a high wall between its bases.
fn field() -> Arc<Map> {
    static FIELD: LazyLock<Arc<Map>> = LazyLock::new(|| {
        let mut map = Blockout::floor(70.0).block([-30.0, 0.0, -0.5], [30.0, 10.0, 0.5]).build().unwrap();
        map.markers.bases = BASES;
        map.markers.pickups.clear();
        Arc::new(map)
    });
    FIELD.clone()
}

/// A round with one person in each team, the Sun's first, and with so many fill-in bots.
fn duel(bots: u8) -> (TestRound, [PlayerId; 2]) {
    let mut round = TestRound::refereed(field(), Rules::CaptureTheFlag, 1);
    let mut players = [(); 2].map(|()| round.join());
    players.sort_by_key(|&id| round.team(id));
    for _ in 0..bots {
        round.join_as(PlayerKind::FillIn);
    }
    (round, players)
}

fn visit(round: &mut TestRound, id: PlayerId, place: Vec3) {
    round.teleport(id, place);
    round.run(1);
}

/// The same round, with the Sun's player in midfield with the Moon's flag.
fn raid(bots: u8) -> (TestRound, [PlayerId; 2]) {
    let (mut round, [sun, moon]) = duel(bots);
    visit(&mut round, sun, BASES[Team::Moon]);
    visit(&mut round, sun, MIDFIELD);
    assert_eq!(moon_flag(&round).carrier(), Some(sun));
    (round, [sun, moon])
}

/// The Moon's flag, as clients know it.
fn moon_flag(round: &TestRound) -> Flag {
    round.replica.flag(Team::Moon).unwrap()
}

fn is_dropped_in_midfield(round: &TestRound) -> bool {
    matches!(moon_flag(round), Flag::Dropped { at, .. } if at.get().distance(MIDFIELD) < 0.1)
}

#[test]
fn each_team_spawns_on_its_own_side_and_wins_by_its_captures() {
    let (mut round, [sun, moon]) = duel(0);
    assert!(round.player(sun).feet().z > 0.0 && round.player(moon).feet().z < 0.0);
    for outcome in [None, None, Some(Outcome::TeamWon(Team::Sun))] {
        visit(&mut round, sun, BASES[Team::Moon]);
        visit(&mut round, sun, BASES[Team::Sun]);
        assert_eq!((round.game.outcome(), moon_flag(&round)), (outcome, Flag::Home));
    }
    assert_eq!((round.replica.setup.teams.scores, round.game.score(sun).points), ([3, 0], 15));
}

#[test]
fn a_capture_waits_until_the_carriers_own_flag_is_home() {
    let (mut round, [sun, moon]) = raid(0);
    visit(&mut round, moon, BASES[Team::Sun]);
    visit(&mut round, moon, at(20.0, -20.0));
    visit(&mut round, sun, BASES[Team::Sun]);
    round.kill(moon);
    round.run(1);
    assert_eq!(round.replica.setup.teams.scores, [0, 0]);
    visit(&mut round, sun, at(20.0, -20.0));
    visit(&mut round, sun, BASES[Team::Sun]);
    assert_eq!((round.replica.setup.teams.scores, round.player(sun).performance.returns), ([1, 0], 1));
}

#[test]
fn a_carrier_who_dies_even_in_the_air_drops_the_flag_on_the_floor_and_it_goes_home_in_time() {
    for height_m in [0.0, 9.0] {
        let (mut round, [sun, _]) = raid(0);
        round.teleport(sun, MIDFIELD.with_y(height_m));
        round.kill(sun);
        round.run(1);
        assert!(is_dropped_in_midfield(&round), "{:?}", moon_flag(&round));
        assert_eq!(round.until(3000, |round| moon_flag(round) == Flag::Home), 25 * TICK_HZ);
    }
}

#[test]
fn a_flag_whose_carrier_falls_off_the_map_goes_home_at_once() {
    let (mut round, [sun, _]) = raid(0);
    round.teleport(sun, OVER_THE_EDGE);
    round.player(sun).avatar.grounded = false;
    round.until(300, |round| !round.player(sun).is_alive());
    assert_eq!(moon_flag(&round), Flag::Home);
}

#[test]
fn a_carrier_who_leaves_drops_the_flag_and_whoever_takes_the_seat_does_not_have_it() {
    let (mut round, [sun, _]) = raid(0);
    round.game.leave(sun, &mut Outbox::default());
    round.game.join(sun, PlayerKind::Person, &mut Outbox::default());
    assert!(matches!(round.game.setup(sun).teams.flags, Some([Flag::Home, Flag::Dropped { .. }])));
}

#[test]
fn a_carrier_who_resumes_finds_the_flag_at_their_feet_unless_it_has_gone_and_is_exposed_no_later() {
    for (away_ticks, has_it_again) in [(0, true), (600, true), (1600, false)] {
        let (mut round, [sun, _]) = raid(0);
        let carried = moon_flag(&round);
        let saved = round.game.leave(sun, &mut Outbox::default());
        round.run(away_ticks);
        round.game.rejoin(sun, PlayerKind::Person, saved, &mut Outbox::default());
        round.run(1);
        assert_eq!(moon_flag(&round), if has_it_again { carried } else { Flag::Home });
    }
}

#[test]
fn a_carrier_who_changes_teams_leaves_the_flag_behind() {
    let (mut round, [sun, _]) = raid(2);
    assert_eq!(round.choose_team(sun, Team::Moon), Ok(()));
    assert!(is_dropped_in_midfield(&round));
    round.run(1);
    assert!(is_dropped_in_midfield(&round));
}

#[test]
fn a_carrier_cannot_hide_for_long() {
    let (mut round, [sun, moon]) = raid(0);
    let is_sent = |round: &mut TestRound| {
        let (id, body) =
            round.game.entities().find(|(_, body)| body.kind == EntityKind::Player(sun)).unwrap();
        round.game.interest(moon, id, &body) != Interest::Hidden
    };
    round.teleport(moon, at(0.0, -15.0));
    round.run(TICK_HZ);
    round.until(3000, is_sent);
    assert_eq!(round.now(), 1 + 20 * TICK_HZ);
}

/// Checks that each flag is with a living enemy, on the floor or at home, and that its history tells one story.
fn assert_flags_are_whole(round: &TestRound, seed: u64) {
    let teams = round.game.setup(PlayerId(0)).teams;
    for team in Team::ALL {
        let mut told = (None, true);
        let mut captures = 0;
        for (_, effect) in &round.log {
            let &Effect::Flag(_, change) = effect else { continue };
            if *effect != Effect::Flag(team, change) {
                continue;
            }
            captures += u16::from(matches!(change, FlagChange::Captured(_)));
            told = match (told, change) {
                ((None, _), FlagChange::Taken(by)) => (Some(by), false),
                ((Some(carrier), _), FlagChange::Dropped(by)) if by == carrier => (None, false),
                ((Some(carrier), _), FlagChange::Captured(by)) if by == carrier => (None, true),
                ((None, false), FlagChange::Returned(_)) => (None, true),
                _ => panic!("seed {seed}: {change:?} after {told:?}"),
            };
        }
        let flag = teams.flags.unwrap()[team];
        assert_eq!(
            (told, captures),
            ((flag.carrier(), flag == Flag::Home), teams.scores[team.other()]),
            "seed {seed}"
        );
        match flag {
            Flag::Home => {}
            Flag::Carried { by, .. } => {
                assert!(round.game.world.players[&by].is_alive() && round.team(by) != team);
            }
            Flag::Dropped { at, .. } => {
                assert!(field().navmesh.nearest(at.get()).unwrap().distance(at.get()) < 0.5);
            }
        }
    }
}

#[test]
fn no_run_of_deaths_falls_departures_resumes_and_changes_of_team_loses_or_doubles_a_flag() {
    let mut changes = 0;
    for seed in 0..12 {
        let mut rng = Rng::new(seed);
        let (mut round, _) = duel(4);
        round.tuning().ctf = crate::tuning::FlagTuning {
            capture_limit: 1000,
            respawn_ticks: 3,
            return_ticks: 20,
            ..round.tuning().ctf
        };
        let mut away = Vec::new();
        for _ in 0..600 {
            let flags = round.game.setup(PlayerId(0)).teams.flags.unwrap();
            let carrier = rng.pick(&flags).unwrap().carrier().filter(|_| rng.chance(0.5));
            let id = carrier.unwrap_or(PlayerId(rng.below(6) as u8));
            let mut out = Outbox::default();
            if let Some(index) = away.iter().position(|&(seat, _)| seat == id) {
                let (_, saved): (_, Option<_>) = away.swap_remove(index);
                round.game.rejoin(id, PlayerKind::Person, saved.filter(|_| rng.chance(0.7)), &mut out);
            } else {
                match rng.below(10) {
                    0 if round.player(id).is_alive() => round.kill(id),
                    1 => away.push((id, round.game.leave(id, &mut out))),
                    2 => _ = round.game.choose_team(id, round.team(id).other(), &mut out),
                    3 => round.teleport(id, OVER_THE_EDGE.with_y(-20.0)),
                    _ => round.teleport(id, *rng.pick(&[BASES[0], BASES[1], MIDFIELD]).unwrap()),
                }
            }
            round.receive(out);
            round.run(1);
            assert_flags_are_whole(&round, seed);
        }
        changes += round.log.iter().filter(|(_, effect)| matches!(effect, Effect::Flag(..))).count();
    }
    assert!(changes > 1000, "{changes}");
}

#[test]
fn a_bot_that_carries_a_flag_makes_no_room_for_defectors() {
    let (mut round, [sun, moon]) = duel(2);
    let bot = [PlayerId(2), PlayerId(3)].into_iter().find(|&id| round.team(id) == Team::Moon).unwrap();
    visit(&mut round, bot, BASES[Team::Sun]);
    assert_eq!([bot, moon].map(|id| round.game.is_needed(id)), [true, false]);
    assert_eq!(round.choose_team(sun, Team::Moon), Err(TeamRefusal::Unbalanced));
}
