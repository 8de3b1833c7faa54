//! Tests of the lobby, and of the admin commands that a game's host gives from it.

use sortie_core::{Outcome, PlayerId, PlayerKind, Rng};
use sortie_games::ModeName;
use sortie_netclient::{Faults, Notice};
use sortie_protocol::{Activity, ClientMessage, Lobby, Phase, Reason, ServerMessage, encode};
use sortie_server::{Config, RoomConfig};
use sortie_tests::{Guest, Peer, Rogue, Sim};

use crate::tally::Tally;
use crate::{BAD_LINK, names, room};

const CUT: Faults = Faults { loss: 1.0, ..BAD_LINK };

fn lobby_room() -> RoomConfig {
    RoomConfig { has_lobby: true, ..Tally::room("a") }
}

fn gathered<const N: usize>(names: [&str; N]) -> (Sim, [Peer; N]) {
    let mut sim = Sim::of(lobby_room(), 1);
    let peers = names.map(|name| sim.join(Tally::guest(name).resuming()));
    sim.run(0.5);
    (sim, peers)
}

fn lobby(sim: &Sim, peer: Peer) -> &Lobby {
    sim[peer].room().lobby.as_ref().unwrap()
}

fn seat(sim: &Sim, peer: Peer) -> PlayerId {
    sim[peer].room().me
}

fn is_in_lobby(sim: &Sim) -> bool {
    sim.inspect().phase == Phase::Lobby
}

fn ready_up(sim: &mut Sim, peer: Peer, is_ready: bool) {
    sim[peer].ready_up(is_ready);
    sim.run(0.5);
}

fn fill_ins(sim: &Sim) -> usize {
    sim.inspect().standings.iter().filter(|(member, _)| member.kind == PlayerKind::FillIn).count()
}

#[test]
fn play_starts_once_every_person_is_ready_and_everyone_sees_who_is() {
    let (mut sim, [ada, bob, cy]) = gathered(["Ada", "Bob", "Cy"]);
    sim.run(30.0);
    assert!([ada, bob, cy].iter().all(|&peer| sim[peer].room().phase == Phase::Lobby));
    ready_up(&mut sim, ada, true);
    ready_up(&mut sim, bob, true);
    assert_eq!(lobby(&sim, cy).ready, [seat(&sim, ada), seat(&sim, bob)]);

    ready_up(&mut sim, bob, false);
    ready_up(&mut sim, cy, true);
    let dee = sim.join(Tally::guest("Dee"));
    sim.run(0.5);
    assert_eq!(lobby(&sim, dee).ready, [seat(&sim, ada), seat(&sim, cy)]);
    ready_up(&mut sim, bob, true);
    assert!(is_in_lobby(&sim));
    ready_up(&mut sim, dee, true);
    assert!(matches!(sim[ada].room().phase, Phase::Countdown { .. }));
    assert_eq!(lobby(&sim, ada).ready, []);
}

#[test]
fn a_room_with_no_lobby_tells_of_none_and_waits_for_nobody_to_ready_up() {
    let mut sim = Sim::of(Tally::room("a"), 1);
    let ada = sim.join(Tally::guest("Ada"));
    sim.until_playing();
    assert_eq!(sim[ada].room().lobby, None);
    assert!(
        sim.server.coordinator.start_play(None).unwrap_err().to_string().ends_with("is not in its lobby.")
    );

    sim.server.coordinator.return_to_lobby(None).unwrap();
    sim.run(20.0);
    assert_eq!((sim[ada].room().phase, &*lobby(&sim, ada).mode), (Phase::Lobby, "tally"));
    sim.leave(ada);
    sim.run(0.5);
    sim.join(Tally::guest("Bob"));
    sim.until_playing();
}

#[test]
fn bots_keep_nobody_waiting_and_start_nothing_and_an_autopilot_readies_up() {
    let mut sim = Sim::of(RoomConfig { bots: 4, ..lobby_room() }, 1);
    let games = Tally::guest("").games;
    sim.join(Guest { games: games.clone(), ..Guest::bot() });
    sim.join(Guest { games, has_autopilot: false, ..Guest::bot() });
    sim.run(20.0);
    assert!(is_in_lobby(&sim));
    sim.join(Tally::guest("Ada").on_autopilot());
    sim.until_playing();
    assert_eq!(fill_ins(&sim), 1);
}

#[test]
fn an_idle_player_keeps_nobody_waiting_and_a_ready_one_never_goes_idle() {
    let (mut sim, [ada, bob]) = gathered(["Ada", "Bob"]);
    ready_up(&mut sim, ada, true);
    sim.play(200.0, |sim| sim[bob].mark_active());
    assert!(is_in_lobby(&sim));
    let waited = sim.until(92.0, |sim| !is_in_lobby(sim));
    assert!(waited > 80.0, "{waited}");
    sim.run(0.5);
    assert_eq!([ada, bob].map(|peer| sim[peer].room().activity), [Activity::Active, Activity::Idle]);
}

#[test]
fn a_lobby_in_which_everyone_is_idle_goes_on_waiting() {
    let (mut sim, [ada, bob]) = gathered(["Ada", "Bob"]);
    sim.run(120.0);
    assert_eq!((is_in_lobby(&sim), lobby(&sim, ada).idle.len()), (true, 2));
    ready_up(&mut sim, bob, true);
    assert!(!is_in_lobby(&sim));
}

#[test]
fn the_first_friend_cannot_start_while_the_host_is_away_sending_the_link() {
    let mut sim = Sim::new(Config { host_plays: true, ..Config::new(vec![lobby_room()], 1) });
    let host = sim.join(Tally::guest("Host"));
    sim.run(120.0);
    let ada = sim.join(Guest { address: [10, 0, 0, 2].into(), ..Tally::guest("Ada") });
    sim.run(0.5);
    ready_up(&mut sim, ada, true);
    assert_eq!((is_in_lobby(&sim), &lobby(&sim, ada).idle), (true, &vec![]));
    ready_up(&mut sim, host, true);
    assert!(!is_in_lobby(&sim));
}

#[test]
fn a_host_who_plays_is_told_the_game_and_bots_of_a_room_with_no_lobby() {
    let mut sim = Sim::new(Config { host_plays: true, ..Config::new(vec![Tally::room("a")], 1) });
    let host = sim.join(Tally::guest("Host"));
    sim.until_playing();
    sim.server.coordinator.set_bots(None, 3).unwrap();
    sim.run(0.5);
    assert_eq!((&*lobby(&sim, host).mode, lobby(&sim, host).bots), ("tally", 3));
}

#[test]
fn a_player_who_leaves_is_kicked_or_is_cut_off_keeps_nobody_waiting() {
    let ways: [fn(&mut Sim, Peer); 3] = [
        Sim::leave,
        |sim, _| {
            let id = sim.server.coordinator.find_player("Bob").unwrap().id.unwrap();
            sim.server.coordinator.kick(id, "");
        },
        |sim, bob| sim.set_faults(bob, CUT),
    ];
    for go in ways {
        let (mut sim, [ada, bob]) = gathered(["Ada", "Bob"]);
        ready_up(&mut sim, ada, true);
        go(&mut sim, bob);
        sim.until(6.0, |sim| matches!(sim[ada].room().phase, Phase::Countdown { .. }));
    }
}

#[test]
fn a_player_resumes_in_the_lobby_still_ready_unless_the_game_has_changed() {
    for has_changed in [false, true] {
        let (mut sim, [ada, bob]) = gathered(["Ada", "Bob"]);
        ready_up(&mut sim, bob, true);
        sim.set_faults(bob, CUT);
        sim.run(8.0);
        assert_eq!((names(&sim, ada), &lobby(&sim, ada).ready), (vec!["Ada".into()], &vec![]));
        if has_changed {
            sim.server.coordinator.skip_round(None).unwrap();
        }
        sim.set_faults(bob, Faults::default());
        sim.until(3.0, |sim| sim[bob].stats().resumes == 1);
        sim.run(0.5);
        assert_eq!(sim[bob].room().phase, Phase::Lobby);
        assert_eq!(lobby(&sim, bob).ready.contains(&seat(&sim, bob)), !has_changed);
        assert_eq!(lobby(&sim, ada), lobby(&sim, bob));
    }
}

#[test]
fn the_host_starts_play_a_latecomer_goes_straight_in_and_later_rounds_do_not_wait() {
    let (mut sim, [ada]) = gathered(["Ada"]);
    assert!(sim.server.coordinator.room_statuses()[0].lobby);
    sim.server.coordinator.start_play(None).unwrap();
    sim.until_playing();
    let bob = sim.join(Tally::guest("Bob"));
    sim.until(0.2, |sim| matches!(sim[bob].room().phase, Phase::Playing { .. }));
    assert!(!sim.server.coordinator.room_statuses()[0].lobby);

    sim[ada].command::<Tally>(Some(Outcome::Won));
    sim.run(8.0);
    sim.until_playing();
    assert_eq!(sim.inspect().round, 2);
}

#[test]
fn a_round_waits_its_full_time_for_a_slow_loader_however_long_the_lobby_lasted() {
    let (mut sim, [_]) = gathered(["Ada"]);
    sim.run(30.0);
    sim.join(Guest { loads_at_once: false, ..Tally::guest("Slow") });
    sim.server.coordinator.start_play(None).unwrap();
    let waited = sim.until(11.0, |sim| matches!(sim.inspect().phase, Phase::Countdown { .. }));
    assert_eq!(waited.round(), 10.0);
}

#[test]
fn the_host_brings_everyone_back_and_nobody_is_ready_for_having_said_so_in_play() {
    let (mut sim, [ada, bob]) = gathered(["Ada", "Bob"]);
    ready_up(&mut sim, ada, true);
    ready_up(&mut sim, bob, true);
    sim.until_playing();
    ready_up(&mut sim, ada, true);
    sim.server.coordinator.return_to_lobby(None).unwrap();
    // This one crosses the new round on its way.
    ready_up(&mut sim, bob, true);
    sim.run(15.0);
    assert_eq!([ada, bob].map(|peer| sim[peer].room().phase), [Phase::Lobby; 2]);
    assert_eq!(lobby(&sim, ada).ready, []);
    assert!(sim[bob].take_notices().contains(&Notice::Announced("The host has changed the round.".into())));
}

#[test]
fn a_room_that_has_emptied_opens_in_its_lobby_again() {
    let (mut sim, [ada]) = gathered(["Ada"]);
    ready_up(&mut sim, ada, true);
    sim.until_playing();
    sim.leave(ada);
    sim.run(0.5);
    let bob = sim.join(Tally::guest("Bob"));
    sim.run(15.0);
    assert_eq!(sim[bob].room().phase, Phase::Lobby);
}

#[test]
fn another_game_is_shown_to_all_and_must_be_readied_for_but_more_bots_need_not() {
    let named = |mode, map| RoomConfig { name: "a".into(), has_lobby: true, ..room(mode, map) };
    let mut sim = Sim::of(named(ModeName::Flight, None), 1);
    let [ada, bob] = ["Ada", "Bob"].map(|name| sim.join(Guest::person(name).over(BAD_LINK)));
    sim.run(2.0);
    for (mode, map, shown, rotates) in [
        (ModeName::Deathmatch, Some("foundry"), "foundry", false),
        (ModeName::Assault, None, "yard", true),
        (ModeName::Campaign, Some("foundry"), "foundry", false),
    ] {
        sim[bob].ready_up(true);
        sim.until(2.0, |sim| !lobby(sim, ada).ready.is_empty());
        sim.server.coordinator.set_bots(None, 5).unwrap();
        sim.run(2.0);
        assert_eq!((lobby(&sim, ada).bots, fill_ins(&sim), lobby(&sim, ada).ready.len()), (5, 3, 1));

        sim.server.coordinator.replace_playlist(named(mode, map)).unwrap();
        sim.play(3.0, |sim| assert_eq!(sim[bob].room().phase, Phase::Lobby));
        let has_shooter = mode.rules().is_some() || mode == ModeName::Campaign;
        let expected = Lobby {
            mode: mode.as_str().into(),
            map: shown.into(),
            rotates,
            bot_skill: if has_shooter { "mixed" } else { "" }.into(),
            score_limit: mode.usual_score_limit(0),
            chapter: (mode == ModeName::Campaign).then_some(1),
            ..Lobby::default()
        };
        assert_eq!([lobby(&sim, ada), lobby(&sim, bob)], [&expected; 2]);
        assert_eq!(sim.server.coordinator.info().rooms[0].mode, mode.as_str());
    }
}

#[test]
fn a_restart_plays_the_same_stage_and_counts_it_once_and_the_lobby_begins_the_campaign_again() {
    let playlist = Tally::playlist("one").then(Tally::playlist("two")).campaign();
    let mut sim = Sim::of(RoomConfig::new("a", playlist), 1);
    let ada = sim.join(Tally::guest("Ada"));
    let progress = |sim: &Sim| {
        let room = sim[ada].room();
        (room.round.unwrap().stage.unwrap().0, room.standing(room.me).unwrap().total)
    };
    let win = |sim: &mut Sim| {
        sim.until_playing();
        sim[ada].command::<Tally>(Some(Outcome::Won));
        sim.run(1.0);
    };
    win(&mut sim);
    sim.run(7.0);
    win(&mut sim);
    assert_eq!(progress(&sim), (2, 60));
    sim.server.coordinator.restart_round(None).unwrap();
    sim.run(1.0);
    assert_eq!(progress(&sim), (2, 30));
    sim.server.coordinator.return_to_lobby(None).unwrap();
    sim.run(1.0);
    assert_eq!(progress(&sim), (1, 0));
}

#[test]
fn a_modified_client_readies_only_itself_and_floods_nobody() {
    let (mut sim, [ada]) = gathered(["Ada"]);
    let (mut rogue, _) = Rogue::join(&mut sim, "Rogue");
    let round = sim.inspect().round;
    rogue.told.clear();
    for tick in 0..120 {
        for flip in 0..15 {
            rogue
                .link
                .send_reliable(&encode(&ClientMessage::ReadyUp { round, is_ready: (tick + flip) % 7 < 3 }));
        }
        rogue.run(&mut sim, 1);
        assert!(is_in_lobby(&sim) && !lobby(&sim, ada).ready.contains(&seat(&sim, ada)));
    }
    let updates = rogue.told.iter().filter(|message| matches!(message, ServerMessage::Lobby(_))).count();
    assert!((1..=21).contains(&updates), "{updates}");

    rogue.link.send_reliable(&encode(&ServerMessage::Lobby(Lobby { bots: 9, ..Lobby::default() })));
    rogue.run(&mut sim, 20);
    assert_eq!(rogue.goodbye(), Some(&Reason::UnreadableMessage));
    assert_eq!((is_in_lobby(&sim), lobby(&sim, ada).bots, sim.inspect().round), (true, 0, round));
}

#[test]
fn a_ban_on_every_address_spares_the_host_who_plays() {
    let mut sim = Sim::new(Config { host_plays: true, ..Config::new(vec![lobby_room()], 1) });
    let host = sim.join(Tally::guest("Host"));
    sim.join(Guest { address: [10, 0, 0, 2].into(), ..Tally::guest("Eve") });
    let reason = Reason::Banned { until: None, note: String::new() };
    assert_eq!(sim.server.coordinator.kick_addresses(|_| true, &reason), ["Eve"]);
    sim.run(1.0);
    assert_eq!((names(&sim, host), sim[host].ended()), (vec!["Host".into()], None));
}

#[test]
fn after_any_doings_on_a_bad_link_all_agree_and_the_lobby_can_be_left() {
    for seed in 0..12 {
        let mut rng = Rng::new(seed);
        let mut sim = Sim::of(lobby_room(), seed);
        let peers = ["Ada", "Bob", "Cy"].map(|name| sim.join(Tally::guest(name).resuming()));
        for peer in peers {
            sim.set_faults(peer, BAD_LINK);
        }
        for _ in 0..40 {
            let peer = peers[rng.below(3) as usize];
            match rng.below(10) {
                0 => _ = sim.server.coordinator.start_play(None),
                1 => _ = sim.server.coordinator.return_to_lobby(None),
                2 => _ = sim.server.coordinator.restart_round(None),
                3 => _ = sim.server.coordinator.set_bots(None, rng.below(20) as u8),
                4 => sim.hang(peer, 6.0),
                roll => sim[peer].ready_up(roll > 5),
            }
            sim.run(f64::from(rng.below(40)) / 100.0);
        }
        sim.run(12.0);
        sim.server.coordinator.return_to_lobby(None).unwrap();
        sim.run(3.0);
        for peer in peers {
            assert_eq!((sim[peer].ended(), sim[peer].room().phase), (None, Phase::Lobby), "seed {seed}");
            assert_eq!(lobby(&sim, peer), lobby(&sim, peers[0]), "seed {seed}");
            sim[peer].ready_up(true);
        }
        sim.until_playing();
    }
}
