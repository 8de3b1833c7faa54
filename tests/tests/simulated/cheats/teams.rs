//! Tests that a modified client learns nothing of the other team, and cannot flood or unbalance a round, through
//! pings, team chat or its choice of team.

use glam::Vec3;
use sortie_core::{Coarse, Game, PlayerId, TICK_HZ, Team};
use sortie_games::ModeName;
use sortie_netclient::Notice;
use sortie_protocol::{ClientMessage, JoinRequest, ServerMessage, decode, encode};
use sortie_server::{RoomConfig, Tunings};
use sortie_shooter::{Command, Effect, Event, Fighter, Mark, Shooter};
use sortie_tests::{ELSEWHERE, Guest, Peer, Rogue, Sim};

use crate::team;
use crate::teams::FIELD;

const MODES: [ModeName; 2] = [ModeName::TeamDeathmatch, ModeName::Ctf];

/// A round of two against two, in which a modified client has just begun to play.
struct Match {
    sim: Sim,
    rogue: Rogue,
    friend: Peer,
    enemy: Peer,
}

impl Match {
    fn new(mode: ModeName) -> Self {
        let mut sim = Sim::of(FIELD.room(mode, &Tunings::default()), 1);
        let peers = ["Ada", "Bob", "Cy"].map(|name| sim.join(FIELD.guest(name)));
        let rogue = Rogue::playing(&mut sim);
        let own_team = team_of(&sim, &rogue);
        let find = |wanted| peers.into_iter().find(|&peer| team(&sim, peer) == wanted).unwrap();
        Self { friend: find(own_team), enemy: find(own_team.other()), sim, rogue }
    }

    fn send_mark(&mut self, at: Vec3, enemy: Option<Fighter>) {
        let command = encode(&Command::Mark { at: Coarse::new(at), enemy });
        self.rogue.send_message(&ClientMessage::Command { round: self.sim.inspect().round, command });
    }

    fn run(&mut self, ticks: u32) {
        self.rogue.run(&mut self.sim, ticks);
    }

    fn marks_shown(&mut self, peer: Peer) -> Vec<Mark> {
        let mark = |(_, effect)| if let Effect::Mark(mark) = effect { Some(mark) } else { None };
        self.sim[peer].take_effects::<Shooter>().into_iter().filter_map(mark).collect()
    }
}

fn team_of(sim: &Sim, rogue: &Rogue) -> Team {
    sim.game::<Shooter>().score(rogue.seat().unwrap()).team.unwrap()
}

/// Has a client ask for the other team at every tick, and returns how often it changed.
fn flip_teams(sim: &mut Sim, rogue: &mut Rogue, ticks: u32) -> u32 {
    let mut changes = 0;
    for _ in 0..ticks {
        let before = team_of(sim, rogue);
        rogue.send_message(&ClientMessage::ChooseTeam(before.other()));
        rogue.run(sim, 1);
        changes += u32::from(team_of(sim, rogue) != before);
    }
    changes
}

#[test]
fn a_flood_of_pings_reaches_the_senders_team_once_a_second_and_the_other_never() {
    for mode in MODES {
        let mut game = Match::new(mode);
        for tick in 0..5 * TICK_HZ {
            game.send_mark(Vec3::X * tick as f32 / 100.0, None);
            game.run(1);
        }
        game.run(10);
        let count = game.marks_shown(game.friend).len();
        assert!((5..=8).contains(&count), "{count} pings");
        assert_eq!(game.marks_shown(game.enemy), []);
    }
}

#[test]
fn a_ping_tells_nothing_that_its_sender_did_not_claim_and_cannot_name_a_friend_or_leave_the_map() {
    let mut game = Match::new(ModeName::Ctf);
    let [friend, enemy] = [game.friend, game.enemy].map(|peer| Fighter::Player(game.sim[peer].room().me));
    game.send_mark(Vec3::splat(1e6), None);
    game.send_mark(Vec3::X, Some(enemy));
    game.send_mark(Vec3::Z, Some(friend));
    game.send_mark(Vec3::Y, Some(Fighter::Guard(u16::MAX)));
    game.run(10);
    let marks = game.marks_shown(game.friend).into_iter().map(|mark| (mark.at.get(), mark.enemy));
    assert_eq!(marks.take(2).collect::<Vec<_>>(), [(Vec3::X, Some(enemy)), (Vec3::Z, None)]);
    assert_eq!((game.rogue.goodbye(), game.sim[game.friend].ended()), (None, None));
}

#[test]
fn no_byte_of_the_other_teams_chat_or_pings_is_sent_even_to_a_client_that_asks_to_join_it() {
    for mode in MODES {
        let mut game = Match::new(mode);
        let own_team = team_of(&game.sim, &game.rogue);
        game.rogue.send_message(&ClientMessage::ChooseTeam(own_team.other()));
        game.run(5);
        for (peer, text) in [(game.friend, "ours"), (game.enemy, "theirs")] {
            game.sim[peer].say_to_team(text);
            game.sim[peer].command::<Shooter>(Command::Mark { at: Coarse::default(), enemy: None });
        }
        game.run(10);
        let has_text = |text: &str| {
            game.rogue
                .told
                .iter()
                .any(|it| encode(it).windows(text.len()).any(|part| part == text.as_bytes()))
        };
        assert!(has_text("ours") && !has_text("theirs"));
        let marker = |message: &ServerMessage| match message {
            ServerMessage::Event(bytes) => match decode(bytes) {
                Ok(Event::Mark(mark)) => Some(mark.by),
                _ => None,
            },
            _ => None,
        };
        let markers: Vec<PlayerId> = game.rogue.told.iter().filter_map(marker).collect();
        assert_eq!(markers, [game.sim[game.friend].room().me]);
    }
}

#[test]
fn team_chat_is_paid_for_from_the_same_budget_as_chat() {
    let mut game = Match::new(ModeName::TeamDeathmatch);
    for _ in 0..5 * TICK_HZ {
        game.rogue.send_message(&ClientMessage::TeamChat("spam".into()));
        game.rogue.send_message(&ClientMessage::Chat("spam".into()));
        game.run(1);
    }
    let notices = game.sim[game.friend].take_notices();
    let lines = notices.iter().filter(|it| matches!(it, Notice::Said(..) | Notice::SaidToTeam(..))).count();
    assert!((5..=10).contains(&lines), "{lines} lines");
}

#[test]
fn asking_at_every_tick_does_not_unbalance_the_teams() {
    for mode in MODES {
        let Match { mut sim, mut rogue, .. } = Match::new(mode);
        assert_eq!(flip_teams(&mut sim, &mut rogue, 3 * TICK_HZ), 0);
    }
}

#[test]
fn a_client_changes_team_once_a_second_before_play_and_once_in_20_s_during_it_even_if_it_resumes() {
    let room = RoomConfig { has_lobby: true, ..FIELD.room(ModeName::Ctf, &Tunings::default()) };
    let mut sim = Sim::of(room, 1);
    let (mut rogue, answer) = Rogue::join(&mut sim, "Rogue");
    let changes = flip_teams(&mut sim, &mut rogue, 10 * TICK_HZ);
    assert!((10..=15).contains(&changes), "{changes} changes in the lobby");

    sim.server.coordinator.start_play(None).unwrap();
    rogue.send_message(&ClientMessage::Ready { round: sim.inspect().round });
    rogue.run(&mut sim, 4 * TICK_HZ);
    assert_eq!(flip_teams(&mut sim, &mut rogue, 5 * TICK_HZ), 1);

    let own_team = team_of(&sim, &rogue);
    sim.run(5.5);
    let request = JoinRequest { resume: Some(answer.resume), ..Guest::person("").request };
    let answer = sim.server.coordinator.join(&request, ELSEWHERE.ip()).unwrap();
    let mut rogue = Rogue::connect(&mut sim, &answer);
    assert_eq!(team_of(&sim, &rogue), own_team);
    assert_eq!(flip_teams(&mut sim, &mut rogue, 5 * TICK_HZ), 0);
    assert_eq!(flip_teams(&mut sim, &mut rogue, 15 * TICK_HZ), 1);
}
