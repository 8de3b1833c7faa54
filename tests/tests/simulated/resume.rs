//! Tests of resuming a session after a blackout, a change of address or a restart.

use std::num::NonZeroU32;
use std::time::Duration;

use sortie_core::Outcome;
use sortie_crypt::Crypt;
use sortie_flight::Flight;
use sortie_games::ModeName;
use sortie_netclient::{Ended, Faults};
use sortie_protocol::{JoinAnswer, JoinRequest, Reason, RefusalCode};
use sortie_server::{Config, RoomConfig, Server};
use sortie_shooter::Shooter;
use sortie_tests::{Guest, Peer, Sim};

use crate::tally::Tally;
use crate::{BAD_LINK, HOME, names, room};

const CLEAR: Faults =
    Faults { latency: Duration::ZERO, jitter: Duration::ZERO, loss: 0.0, duplication: 0.0, ..BAD_LINK };
const CUT: Faults = Faults { loss: 1.0, ..CLEAR };

fn blackout(sim: &mut Sim, peer: Peer, seconds: f64) {
    sim.set_faults(peer, CUT);
    sim.run(seconds);
    sim.set_faults(peer, CLEAR);
}

#[track_caller]
fn until_resumed(sim: &mut Sim, peer: Peer, times: u64) {
    sim.until(2.0, |sim| sim[peer].stats().resumes == times && sim[peer].room().round.is_some());
    sim.run(0.5);
    assert_eq!(sim[peer].ended(), None);
}

fn press(sim: &mut Sim, peer: Peer, times: usize) {
    for _ in 0..times {
        sim[peer].set_input::<Tally>(|hand| hand.presses.press());
    }
    sim.run(0.5);
}

fn points(sim: &Sim, peer: Peer) -> i32 {
    sim[peer].room().standing(sim[peer].room().me).unwrap().score.points
}

fn end_message(sim: &Sim, peer: Peer) -> String {
    sim[peer].ended().map(Ended::to_string).unwrap_or_default()
}

fn pair(room: RoomConfig) -> (Sim, Peer, Peer) {
    let mut sim = Sim::new(Config { password: Some("sesame".into()), ..Config::new(vec![room], 1) });
    let [ada, bob] = ["Ada", "Bob"].map(|name| sim.join(guest(name).resuming()));
    sim.until_playing();
    (sim, ada, bob)
}

fn guest(name: &str) -> Guest {
    let mut guest = Tally::guest(name);
    guest.request.password = Some("sesame".into());
    guest
}

#[test]
fn after_a_blackout_either_way_a_player_has_the_same_seat_and_score_and_no_press_is_invented() {
    for (up, down, seconds) in [(CUT, CUT, 6.0), (CUT, CUT, 60.0), (CUT, CLEAR, 8.0), (CLEAR, CUT, 8.0)] {
        let (mut sim, ada, bob) = pair(RoomConfig { bots: 3, ..Tally::room("a") });
        let seat = sim[ada].room().me;
        press(&mut sim, ada, 7);
        sim.set_faults_each_way(ada, up, down);
        sim.run(seconds);
        assert!(sim[ada].is_resuming());
        sim.set_faults(ada, CLEAR);
        until_resumed(&mut sim, ada, 1);
        press(&mut sim, ada, 2);
        assert_eq!((sim[ada].room().me, points(&sim, ada)), (seat, 9));
        assert_eq!(sim[ada].room().standings(), sim[bob].room().standings());
        assert_eq!(names(&sim, bob).len(), 3);
    }
}

#[test]
fn a_client_whose_carrier_closes_resumes_without_waiting_for_the_timeout() {
    let (mut sim, ada, _) = pair(Tally::room("a"));
    press(&mut sim, ada, 3);
    sim[ada].on_carrier_closed();
    until_resumed(&mut sim, ada, 1);
    assert_eq!(points(&sim, ada), 3);
}

#[test]
fn a_frozen_client_keeps_its_seat_for_a_minute_and_after_that_knows_that_it_has_lost_it() {
    let (mut sim, ada, bob) = pair(Tally::room("a"));
    press(&mut sim, ada, 3);
    sim.hang(ada, 30.0);
    sim.run(30.0);
    until_resumed(&mut sim, ada, 1);
    assert_eq!((points(&sim, ada), sim[ada].has_lost_seat()), (3, false));

    sim.hang(ada, 70.0);
    sim.run(72.0);
    assert!(sim[ada].has_lost_seat(), "{}", end_message(&sim, ada));
    sim.leave(bob);
    assert!(!sim[bob].has_lost_seat());
}

#[test]
fn a_player_whose_address_changes_comes_back_by_itself() {
    let (mut sim, ada, bob) = pair(Tally::room("a"));
    press(&mut sim, ada, 3);
    sim.change_address(ada);
    sim.run(5.0);
    until_resumed(&mut sim, ada, 1);
    assert_eq!((points(&sim, ada), names(&sim, bob)), (3, vec!["Ada".into(), "Bob".into()]));
}

#[test]
fn a_lone_players_round_stands_still_for_a_minute_and_then_the_room_starts_afresh() {
    let (mut sim, ada, bob) = pair(Tally::room("a"));
    sim.leave(bob);
    press(&mut sim, ada, 4);
    let before = sim.inspect().now;
    blackout(&mut sim, ada, 40.0);
    assert!(sim.inspect().now.since(before) < 6 * 60);
    until_resumed(&mut sim, ada, 1);
    assert_eq!(points(&sim, ada), 4);

    blackout(&mut sim, ada, 66.0);
    assert_eq!(sim[ada].ended(), Some(&Ended::TimedOut));
    assert!(sim.inspect().game.is_none());
}

#[test]
fn a_campaigns_running_score_is_kept_through_a_change_of_round() {
    let stages = Tally::playlist("one").then(Tally::playlist("two")).campaign();
    let (mut sim, ada, bob) = pair(RoomConfig::new("a", stages));
    press(&mut sim, ada, 4);
    sim.set_faults(ada, CUT);
    sim.run(6.0);
    sim[bob].command::<Tally>(Some(Outcome::Won));
    blackout(&mut sim, ada, 9.0);
    until_resumed(&mut sim, ada, 1);
    let lobby = sim[ada].room();
    assert_eq!((lobby.round.unwrap().stage, lobby.standing(lobby.me).unwrap().total), (Some((2, 2)), 30));
    assert_eq!(points(&sim, ada), 0);
}

#[test]
fn a_newcomer_to_a_full_room_takes_a_silent_players_seat_only_after_the_timeout_and_the_score_still_waits() {
    let (mut sim, ada, bob) = pair(RoomConfig { max_players: 2, ..Tally::room("a") });
    press(&mut sim, ada, 5);
    assert_eq!(sim.dial(guest("Cy")).unwrap_err().code, RefusalCode::Full);
    sim.set_faults(ada, CUT);
    sim.run(4.5);
    assert_eq!(sim.dial(guest("Cy")).unwrap_err().code, RefusalCode::Full);
    sim.run(0.6);
    let cy = sim.join(guest("Cy"));
    blackout(&mut sim, ada, 2.0);
    sim.run(10.0);
    assert!(sim[ada].is_resuming() && names(&sim, bob) == ["Bob", "Cy"]);
    sim.leave(cy);
    until_resumed(&mut sim, ada, 1);
    assert_eq!(points(&sim, ada), 5);
}

#[test]
fn a_killed_client_does_not_use_up_its_addresss_seats() {
    let mut config = Config::new(vec![Tally::room("a"), Tally::room("b")], 1);
    config.limits.clients = Some(NonZeroU32::MIN);
    let mut sim = Sim::new(config);
    let killed = sim.join(Tally::guest("Ada"));
    sim.hang(killed, 1e6);
    sim.run(1.1);
    sim.join(Tally::guest("Ada").room("b"));
}

#[test]
fn a_key_replaces_its_own_live_session_in_a_full_room_and_gains_its_avatar_nothing() {
    let mut sim = Sim::of(RoomConfig { max_players: 1, ..room(ModeName::Deathmatch, Some("foundry")) }, 1);
    let answer = sim.server.coordinator.join(&Guest::person("Ada").request, HOME).unwrap();
    let first = sim.connect(Guest::person("Ada"), &answer);
    sim.until(6.0, |sim| sim.try_view::<Shooter>(first).is_some_and(|view| view.tick > 1.0));
    sim.play(4.0, |sim| sim[first].set_input::<Shooter>(|intent| intent.firing = true));
    sim[first].set_input::<Shooter>(|intent| {
        intent.firing = false;
        intent.jumps.press();
    });
    sim.run(4.0);
    let before = sim.view::<Shooter>(first).own.to;

    let request = JoinRequest { resume: Some(answer.resume), ..Guest::person("Eve").request };
    let answer = sim.server.coordinator.join(&request, HOME).unwrap();
    let second = sim.connect(Guest::person(""), &answer);
    sim.play(1.0, |sim| assert_eq!(sim.server.coordinator.players().len(), 1));
    assert_eq!((sim[first].ended(), names(&sim, second)), (Some(&Ended::Closed), vec!["Ada".into()]));
    let after = sim.view::<Shooter>(second).own.to;
    let facts = |own: sortie_shooter::Own| {
        let avatar = own.avatar;
        (avatar.position, avatar.life, avatar.health, avatar.arsenal, own.status.protected_until)
    };
    assert_eq!(facts(after), facts(before));
}

#[test]
fn a_crypt_racer_comes_back_to_the_same_board_and_a_pilot_to_the_same_stars() {
    let mut sim = Sim::of(room(ModeName::Crypt, None), 1);
    let [ada, _] =
        [Guest::person("Ada").on_autopilot(), Guest::person("Bob")].map(|it| sim.join(it.resuming()));
    let turns = |sim: &Sim| sim.inspect().standings[0].1.score.tallies[0];
    sim.until(20.0, |sim| turns(sim) >= 2);
    blackout(&mut sim, ada, 7.0);
    sim.until(2.0, |sim| sim[ada].stats().resumes == 1 && sim[ada].replica::<Crypt>().is_some());
    assert!(turns(&sim) >= 2 && sim[ada].replica::<Crypt>().unwrap().board().turns() >= 2);

    let mut sim = Sim::of(room(ModeName::Flight, None), 1);
    let [ada, _] = ["Ada", "Bob"].map(|name| sim.join(Guest::person(name).on_autopilot().resuming()));
    sim.until(30.0, |sim| points(sim, ada) >= 2);
    let stars = sim.view::<Flight>(ada).own.to.stars();
    blackout(&mut sim, ada, 7.0);
    until_resumed(&mut sim, ada, 1);
    let pilot = sim.view::<Flight>(ada).own.to;
    assert!(pilot.stars() >= stars && pilot.lives() < 3, "{pilot:?}");
}

#[test]
fn a_restarted_server_says_so_and_a_kicked_or_made_up_key_opens_nothing() {
    let (mut sim, ada, bob) = pair(Tally::room("a"));
    sim.set_faults(bob, CUT);
    sim.server.coordinator.kick(2, "Go.");
    blackout(&mut sim, bob, 6.0);
    sim.run(1.0);
    assert!(end_message(&sim, bob).contains("no longer kept"));
    for key in ["", "zz", &"0".repeat(48)] {
        let request = JoinRequest { resume: Some(key.into()), ..guest("Eve").request };
        assert_eq!(sim.server.coordinator.join(&request, HOME).err().unwrap().code, RefusalCode::Expired);
    }

    sim.server = Server::new(Config::new(vec![Tally::room("a")], 1)).unwrap();
    sim.run(5.5);
    assert_eq!(end_message(&sim, ada), "The server has restarted, and your seat and score are gone.");
}

/// Asks to resume the session that `earlier` began, from `address`.
fn request_resume(sim: &mut Sim, earlier: &JoinAnswer, address: [u8; 4]) -> Result<JoinAnswer, RefusalCode> {
    let request = JoinRequest { resume: Some(earlier.resume.clone()), ..Guest::person("").request };
    sim.server.coordinator.join(&request, address.into()).map_err(|refusal| refusal.code)
}

fn join_with_answer(sim: &mut Sim, guest: Guest) -> (Peer, JoinAnswer) {
    let answer = sim.server.coordinator.join(&guest.request, guest.address).unwrap();
    let peer = sim.connect(guest, &answer);
    sim.run(0.5);
    (peer, answer)
}

#[test]
fn a_token_fetched_in_advance_outlives_neither_a_kick_nor_the_loss_of_its_seat() {
    let bot = || Guest { games: Tally::guest("").games, ..Guest::bot() };
    for is_kicked in [true, false] {
        let mut sim = Sim::of(RoomConfig { max_players: 1, ..Tally::room("a") }, 1);
        let (_, first) = join_with_answer(&mut sim, bot());
        let spare = request_resume(&mut sim, &first, [127, 0, 0, 1]).unwrap();
        if is_kicked {
            sim.server.coordinator.kick(1, "Go.");
        } else {
            sim.join(Tally::guest("Ada"));
        }
        let second = sim.connect(bot(), &spare);
        sim.run(1.0);
        assert!(end_message(&sim, second).contains("no longer held"));
        assert_eq!(sim.server.coordinator.players().len(), usize::from(!is_kicked));
    }
}

#[test]
fn a_player_who_is_away_can_be_kicked_or_turned_away_by_name_and_cannot_come_back() {
    for is_banned in [false, true] {
        let mut sim = Sim::of(Tally::room("a"), 1);
        let (eve, first) = join_with_answer(&mut sim, Tally::guest("Eve"));
        blackout(&mut sim, eve, 6.0);
        let spare = request_resume(&mut sim, &first, [192, 0, 2, 1]).unwrap();
        let found = sim.server.coordinator.find_player("eve").unwrap();
        assert!(found.away && sim.server.coordinator.players().is_empty());
        if is_banned {
            let ban = Reason::Banned { until: None, note: "Go.".into() };
            assert_eq!(
                sim.server.coordinator.kick_addresses(|address| Some(address) == found.address, &ban).len(),
                1
            );
        } else {
            sim.server.coordinator.kick(found.id.unwrap(), "Go.");
        }
        assert_eq!(request_resume(&mut sim, &first, [192, 0, 2, 2]).err(), Some(RefusalCode::Expired));
        let second = sim.connect(Tally::guest("Eve"), &spare);
        sim.run(1.0);
        assert!(end_message(&sim, second).contains("no longer held"));
        assert!(sim.server.coordinator.players_including_away().is_empty() && sim.inspect().game.is_none());
    }
}

#[test]
fn moving_a_session_to_an_address_counts_against_that_address() {
    let mut config = Config::new(vec![Tally::room("a")], 1);
    config.limits.clients = Some(NonZeroU32::MIN);
    let mut sim = Sim::new(config);
    let [one, two] = [1, 2]
        .map(|last| join_with_answer(&mut sim, Guest { address: [192, 0, 2, last].into(), ..guest("") }).1);
    for _ in 0..2 {
        let moved = request_resume(&mut sim, &one, [192, 0, 2, 3]).unwrap();
        sim.connect(guest(""), &moved);
        sim.run(0.5);
    }
    assert_eq!(request_resume(&mut sim, &two, [192, 0, 2, 3]).err(), Some(RefusalCode::TooMany));
}

#[test]
fn a_silent_persons_seat_is_safe_from_bots_and_strangers_until_the_timeout_and_their_name_after_it() {
    let (mut sim, ada, bob) = pair(RoomConfig { max_players: 2, ..Tally::room("a") });
    sim.set_faults(ada, CUT);
    sim.run(2.0);
    let mut bot = guest("");
    bot.request.bot = true;
    assert_eq!(sim.dial(bot).unwrap_err().code, RefusalCode::Full);
    let stranger = Guest { address: [192, 0, 2, 1].into(), ..guest("Ada") };
    assert_eq!(sim.dial(stranger.clone()).unwrap_err().code, RefusalCode::Full);
    sim.run(3.1);
    sim.join(stranger);
    sim.run(0.2);
    assert_eq!(names(&sim, bob), ["Ada 2", "Bob"]);
}

#[test]
fn a_knight_comes_back_from_the_partner_who_stood_in() {
    let level = sortie_crypt::builtin().iter().find(|it| it.level.hero_count() == 2).unwrap();
    let mut sim = Sim::of(room(ModeName::Crypt, Some(level.id)), 1);
    let [ada, bob] = ["Ada", "Bob"].map(|name| sim.join(Guest::person(name).resuming()));
    sim.until_playing();
    let holders = |sim: &Sim| [0, 1].map(|hero| sim[bob].replica::<Crypt>().unwrap().holder(hero));
    let before = holders(&sim);
    blackout(&mut sim, ada, 6.0);
    assert_ne!(holders(&sim), before);
    until_resumed(&mut sim, ada, 1);
    assert_eq!(holders(&sim), before);
}
