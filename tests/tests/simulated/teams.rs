//! Tests of a room that plays in teams: choosing one, the bots that make up the numbers, chat, and the results.

use std::sync::LazyLock;

use glam::Vec3;
use serde_json::json;
use sortie_core::{Game, Outcome, PlayerId, PlayerKind, Team};
use sortie_games::{MatchOptions, ModeName, ScoreLimit};
use sortie_map_import::Blockout;
use sortie_netclient::{Faults, Notice};
use sortie_protocol::Phase;
use sortie_server::{RoomConfig, Tunings};
use sortie_shooter::{BotSkill, Shooter};
use sortie_tests::{Arena, Guest, Peer, Sim};

use crate::{room, team, tunings};

/// A bare floor 30 m square with open edges. Each team has a base at one end, and four spawns behind that.
pub(crate) static FIELD: LazyLock<Arena> = LazyLock::new(|| {
    let spawns = [1.0, -1.0].map(|end| [-6.0, -3.0, 3.0, 6.0].map(|x| Vec3::new(x, 0.0, 12.0 * end)));
    Arena::new(Blockout::floor(30.0), spawns.as_flattened(), |markers| {
        markers.bases = [Vec3::Z * 8.0, Vec3::Z * -8.0];
    })
});

fn field(bots: u8, tunings: &Tunings, seed: u64) -> Sim {
    Sim::of(RoomConfig { bots, ..FIELD.room(ModeName::TeamDeathmatch, tunings) }, seed)
}

/// Joins that many people, and returns them by team.
pub(crate) fn join_teams(sim: &mut Sim, arena: &Arena, count: usize) -> [Vec<Peer>; 2] {
    let peers: Vec<_> =
        (0..count).map(|index| sim.join(arena.guest(&format!("P{index}")).resuming())).collect();
    sim.run(0.3);
    Team::ALL.map(|wanted| peers.iter().copied().filter(|&peer| team(sim, peer) == wanted).collect())
}

/// Each seat's kind and team, as the server has them.
fn lineup(sim: &Sim) -> Vec<(PlayerId, PlayerKind, Team)> {
    let members = sim.inspect().standings.into_iter().map(|(member, _)| member);
    members.map(|it| (it.id, it.kind, sim.game::<Shooter>().score(it.id).team.unwrap())).collect()
}

fn sizes(sim: &Sim) -> [usize; 2] {
    Team::ALL.map(|team| lineup(sim).iter().filter(|it| it.2 == team).count())
}

fn announcements(sim: &mut Sim, peer: Peer) -> Vec<String> {
    let text = |notice| if let Notice::Announced(text) = notice { Some(text) } else { None };
    sim[peer].take_notices().into_iter().filter_map(text).collect()
}

fn team_lines(sim: &mut Sim, peer: Peer) -> Vec<String> {
    let line = |notice| match notice {
        Notice::SaidToTeam(_, text) => Some(text),
        Notice::Said(_, text) => panic!("{text:?} was said to everyone"),
        _ => None,
    };
    sim[peer].take_notices().into_iter().filter_map(line).collect()
}

fn next_round(sim: &mut Sim) {
    sim.server.coordinator.skip_round(None).unwrap();
    sim.run(0.5);
}

#[test]
fn a_player_changes_team_at_once_in_a_bots_place_and_everyone_is_told() {
    let mut sim = field(6, &Tunings::default(), 1);
    let [ada, bob] = ["Ada", "Bob"].map(|name| sim.join(FIELD.guest(name)));
    let wanted = team(&sim, bob);
    assert_eq!(team(&sim, ada), wanted.other());
    sim[ada].choose_team(wanted);
    sim.run(0.15);
    assert_eq!((team(&sim, ada), sizes(&sim)), (wanted, [3, 3]));
    for peer in [ada, bob] {
        for (id, _, team) in lineup(&sim) {
            assert_eq!(sim[peer].room().team_of(id), Some(team));
            assert_eq!(sim[peer].replica::<Shooter>().unwrap().team_of(id), Some(team));
        }
    }
    assert_eq!(announcements(&mut sim, ada), [""; 0]);
}

#[test]
fn a_refused_change_is_explained_to_that_player_alone() {
    let refusal = |sim: &mut Sim, peer: Peer, team| {
        sim[peer].choose_team(team);
        sim.run(0.2);
        announcements(sim, peer).join("|")
    };
    let mut sim = field(0, &Tunings::default(), 1);
    let [suns, moons] = join_teams(&mut sim, &FIELD, 2);
    assert!(refusal(&mut sim, suns[0], Team::Moon).starts_with("That team would have too many players."));
    assert_eq!((sizes(&sim), announcements(&mut sim, moons[0])), ([1, 1], vec![]));

    sim.until_playing();
    sim.leave(moons[0]);
    sim.run(0.5);
    assert_eq!(refusal(&mut sim, suns[0], Team::Moon), "");
    assert_eq!(
        refusal(&mut sim, suns[0], Team::Sun),
        "You have only just changed teams. Try again in a moment."
    );
    assert_eq!(team(&sim, suns[0]), Team::Moon);

    let mut sim = Sim::of(room(ModeName::Flight, None), 1);
    let ada = sim.join(Guest::person("Ada"));
    assert_eq!(refusal(&mut sim, ada, Team::Sun), "This game has no teams.");
}

fn lobby_of(people: usize) -> (Sim, [Vec<Peer>; 2]) {
    let room = RoomConfig { has_lobby: true, ..FIELD.room(ModeName::TeamDeathmatch, &Tunings::default()) };
    let mut sim = Sim::of(room, 1);
    let teams = join_teams(&mut sim, &FIELD, people);
    (sim, teams)
}

#[test]
fn two_people_in_a_lobby_who_each_ask_for_the_others_team_change_places() {
    let (mut sim, [suns, moons]) = lobby_of(2);
    for (peer, wanted) in [(suns[0], Team::Moon), (moons[0], Team::Sun)] {
        sim[peer].choose_team(wanted);
        sim.run(0.2);
    }
    assert_eq!([suns[0], moons[0]].map(|it| team(&sim, it)), [Team::Moon, Team::Sun]);
    assert_eq!(announcements(&mut sim, moons[0]), [""; 0]);
    for (id, _, team) in lineup(&sim) {
        assert_eq!(sim[suns[0]].room().team_of(id), Some(team));
        assert_eq!(sim[suns[0]].replica::<Shooter>().unwrap().team_of(id), Some(team));
    }
}

#[test]
fn a_choice_that_a_lobby_refused_is_granted_for_the_first_round_if_there_is_room_by_then() {
    let (mut sim, [suns, moons]) = lobby_of(4);
    sim[suns[1]].choose_team(Team::Moon);
    sim.run(0.2);
    assert_eq!(team(&sim, suns[1]), Team::Sun);
    sim.leave(moons[0]);
    sim.run(0.5);
    sim.server.coordinator.start_play(None).unwrap();
    sim.until_playing();
    assert_eq!((team(&sim, suns[1]), sizes(&sim)), (Team::Moon, [1, 2]));
}

#[test]
fn friends_who_choose_one_team_play_in_it_in_every_later_round_with_or_without_bots() {
    for (seed, bots) in (0..8).zip([0, 0, 5, 8].into_iter().cycle()) {
        let mut sim = field(bots, &Tunings::default(), seed);
        let [suns, moons] = join_teams(&mut sim, &FIELD, 4);
        let friends = [suns[0], moons[1]];
        let wanted = Team::ALL[seed as usize / 4];
        for friend in friends {
            sim[friend].choose_team(wanted);
        }
        sim.run(0.2);
        for round in 0..4 {
            next_round(&mut sim);
            assert_eq!(
                friends.map(|it| team(&sim, it)),
                [wanted; 2],
                "{bots} bots, seed {seed}, round {round}"
            );
            let [sun, moon] = sizes(&sim);
            assert!(sun.abs_diff(moon) <= 1, "{sun} against {moon}");
        }
    }
}

#[test]
fn a_choice_is_granted_next_round_beside_a_client_that_is_a_bot() {
    for (seed, wanted) in (0..8).zip(Team::ALL.into_iter().cycle()) {
        let mut sim = field(0, &Tunings::default(), seed);
        let mut bot = FIELD.guest("Bot");
        bot.request.bot = true;
        sim.join(bot);
        let ada = sim.join(FIELD.guest("Ada"));
        sim[ada].choose_team(wanted);
        sim.run(0.2);
        next_round(&mut sim);
        assert_eq!((team(&sim, ada), sizes(&sim)), (wanted, [1, 1]), "seed {seed}");
    }
}

#[test]
fn teams_stay_even_when_everyone_chooses_the_same_one() {
    let mut sim = field(0, &Tunings::default(), 1);
    for peer in join_teams(&mut sim, &FIELD, 5).concat() {
        sim[peer].choose_team(Team::Moon);
    }
    sim.run(0.2);
    next_round(&mut sim);
    assert_eq!(sizes(&sim), [2, 3]);
}

#[test]
fn a_choice_is_kept_through_a_resume_and_a_round_without_teams() {
    let teams = FIELD.room(ModeName::Ctf, &Tunings::default());
    let playlist = teams.playlist.clone().then(room(ModeName::Flight, None).playlist);
    for (seed, wanted) in (0..4).zip(Team::ALL.into_iter().cycle()) {
        let mut sim = Sim::of(RoomConfig { playlist: playlist.clone(), ..teams.clone() }, seed);
        let ada = sim.join(FIELD.guest("Ada").resuming());
        sim[ada].choose_team(wanted);
        sim.run(0.2);
        next_round(&mut sim);
        sim.change_address(ada);
        sim.until(10.0, |sim| sim[ada].stats().resumes == 1);
        next_round(&mut sim);
        assert_eq!(team(&sim, ada), wanted);
    }
}

#[test]
fn the_bot_that_gives_way_is_of_the_right_team_so_no_other_is_moved() {
    let harmless = tunings(&[("/shooter/team_deathmatch/protection_ticks", json!(u16::MAX))]);
    for seed in 0..4 {
        let mut sim = field(8, &harmless, seed);
        let mut peers = vec![sim.join(FIELD.guest("First"))];
        sim.until_playing();
        let assert_even_after = |sim: &mut Sim, change: &mut dyn FnMut(&mut Sim)| {
            let before = lineup(sim);
            change(sim);
            let after = lineup(sim);
            for (id, kind, team) in &after {
                let has_moved = before.contains(&(*id, *kind, team.other()));
                assert!(!has_moved, "seed {seed}: from {before:?} to {after:?}");
            }
            let [sun, moon] = sizes(sim);
            assert!(sun.abs_diff(moon) <= 1, "seed {seed}: {after:?}");
        };
        for name in ["Ada", "Bob", "Cy"] {
            assert_even_after(&mut sim, &mut |sim| peers.push(sim.join(FIELD.guest(name).resuming())));
        }
        assert_eq!(peers.iter().filter(|&&peer| team(&sim, peer) == Team::Sun).count(), 2);
        for away in [peers[1], peers[2]] {
            let old_team = team(&sim, away);
            assert_even_after(&mut sim, &mut |sim| {
                sim.set_faults(away, Faults { loss: 1.0, ..Faults::default() });
                sim.run(5.5);
            });
            assert_even_after(&mut sim, &mut |sim| {
                sim.set_faults(away, Faults::default());
                sim.until(5.0, |sim| sim[away].stats().resumes == 1);
            });
            assert_eq!((team(&sim, away), sizes(&sim)), (old_team, [4, 4]));
        }
        assert_even_after(&mut sim, &mut |sim| {
            sim.server.coordinator.set_bots(None, 6).unwrap();
            sim.run(0.2);
        });
        assert_eq!(sizes(&sim), [3, 3]);
    }
}

#[test]
fn team_chat_reaches_those_who_are_in_the_team_as_it_is_said_and_nobody_later() {
    let mut sim = field(0, &Tunings::default(), 1);
    let [suns, moons] = join_teams(&mut sim, &FIELD, 4);
    let say = |sim: &mut Sim, peer: Peer, text: &str| {
        sim[peer].say_to_team(text);
        sim.run(0.2);
    };
    say(&mut sim, suns[0], "go\u{202e} left");
    let heard = [&suns[..], &moons[..]].concat().into_iter().map(|it| team_lines(&mut sim, it).join("|"));
    assert_eq!(heard.collect::<Vec<_>>(), ["go left", "go left", "", ""]);

    // One who is away, one who has yet to join and one who has yet to change teams all miss a line.
    sim.set_faults(suns[1], Faults { loss: 1.0, ..Faults::default() });
    sim.run(5.5);
    say(&mut sim, suns[0], "missed");
    sim[moons[0]].choose_team(Team::Sun);
    sim.run(0.2);
    let late = sim.join(FIELD.guest("Late"));
    sim.set_faults(suns[1], Faults::default());
    sim.until(5.0, |sim| sim[suns[1]].stats().resumes == 1);
    assert_eq!([suns[1], moons[0], late].map(|it| team(&sim, it)), [Team::Sun, Team::Sun, Team::Moon]);
    say(&mut sim, moons[1], "to the moon");
    say(&mut sim, moons[0], "to the sun");
    let heard = [suns[0], suns[1], moons[0], moons[1], late].map(|it| team_lines(&mut sim, it).join("|"));
    assert_eq!(heard, ["missed|to the sun", "to the sun", "to the sun", "to the moon", "to the moon"]);
}

#[test]
fn in_a_round_without_teams_a_line_for_the_team_reaches_nobody() {
    let mut sim = Sim::of(FIELD.room(ModeName::Deathmatch, &Tunings::default()), 1);
    let [ada, bob] = ["Ada", "Bob"].map(|name| sim.join(FIELD.guest(name)));
    sim[ada].say_to_team("a secret");
    sim.run(0.2);
    assert_eq!(team_lines(&mut sim, bob), [""; 0]);
    assert_eq!(announcements(&mut sim, ada), ["This game has no teams."]);
}

#[test]
fn everyone_is_told_each_clients_ping_and_a_bot_has_none() {
    let mut sim = field(4, &Tunings::default(), 1);
    let links = [20, 150].map(|ms| (sim.join(FIELD.guest("Ada").round_trip_ms(ms)), ms));
    sim.run(4.5);
    let late = sim.join(FIELD.guest("Late"));
    for viewer in [links[0].0, links[1].0, late] {
        for (peer, round_trip_ms) in links {
            let ping_ms = sim[viewer].room().ping_ms(sim[peer].room().me).unwrap();
            assert!(u64::from(ping_ms).abs_diff(round_trip_ms) <= 34, "{ping_ms} ms for {round_trip_ms}");
        }
    }
    let (bot, ..) = lineup(&sim).into_iter().find(|it| it.1 == PlayerKind::FillIn).unwrap();
    assert_eq!(sim[late].room().ping_ms(bot), None);

    let gone = sim[links[1].0].room().me;
    sim.leave(links[1].0);
    sim.run(0.5);
    assert_eq!(sim[late].room().ping_ms(gone), None);
}

#[test]
fn bots_play_to_the_hosts_score_limit_and_the_summary_comes_no_later_than_the_result() {
    let options =
        MatchOptions { bot_skill: Some(BotSkill::Veteran), score_limit: ScoreLimit::new(3), chapter: None };
    let room =
        RoomConfig::for_mode(ModeName::TeamDeathmatch, Some("foundry"), &Tunings::default().with(options));
    let mut sim = Sim::of(RoomConfig { has_lobby: true, ..room.unwrap() }, 1);
    let ada = sim.join(Guest::person("Ada").over(crate::BAD_LINK));
    sim.until(2.0, |sim| sim[ada].room().lobby.is_some());
    let lobby = sim[ada].room().lobby.clone().unwrap();
    assert_eq!(
        (&*lobby.mode, lobby.bots, &*lobby.bot_skill, lobby.score_limit),
        ("team-deathmatch", 8, "veteran", Some(3))
    );
    sim[ada].ready_up(true);
    sim.until(120.0, |sim| matches!(sim[ada].room().phase, Phase::Results { .. }));

    let Phase::Results { outcome: Outcome::TeamWon(winner), .. } = sim[ada].room().phase else {
        panic!("{:?}", sim[ada].room().phase);
    };
    let setup = &sim[ada].replica::<Shooter>().unwrap().setup;
    assert!(
        setup.teams.scores[winner] >= 3 && setup.teams.scores[winner.other()] < setup.teams.scores[winner]
    );
    assert_eq!(setup.bot_skill, BotSkill::Veteran);
    let summary = setup.summary.clone().unwrap();
    for (member, standing) in sim[ada].room().standings() {
        let kills = standing.score.tallies[0];
        assert!(summary.of(member.id).unwrap().best_streak <= kills);
        assert!(standing.score.team.is_some());
    }
    let late = sim.join(Guest::person("Late"));
    sim.run(1.0);
    // The newcomer has a bot's seat, but not its figures.
    let seat = sim[late].room().me;
    let [shown, shown_late] =
        [ada, late].map(|it| sim[it].replica::<Shooter>().unwrap().setup.summary.clone().unwrap());
    assert_eq!(shown, shown_late);
    assert!(summary.of(seat).is_some() && shown.of(seat).is_none());
    assert!(shown.awards().eq(summary.awards().filter(|&(_, winner, _)| winner != seat)));
}

#[test]
fn a_level_round_is_drawn_and_a_team_that_is_chosen_during_its_results_is_the_next_rounds() {
    let mut sim = field(0, &tunings(&[("/shooter/team_deathmatch/time_limit_ticks", json!(60))]), 1);
    let [suns, _] = join_teams(&mut sim, &FIELD, 2);
    sim.until(10.0, |sim| {
        matches!(sim[suns[0]].room().phase, Phase::Results { outcome: Outcome::Drawn, .. })
    });
    sim[suns[0]].choose_team(Team::Moon);
    sim.run(0.2);
    assert_eq!(announcements(&mut sim, suns[0]), ["You will join that team next round, if there is room."]);
    assert_eq!(team(&sim, suns[0]), Team::Sun);
    sim.until_playing();
    assert_eq!((team(&sim, suns[0]), sizes(&sim)), (Team::Moon, [1, 1]));
}
