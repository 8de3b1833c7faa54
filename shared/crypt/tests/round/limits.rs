//! What a modified client or server cannot do.

use serde_json::json;
use sortie_core::PlayerKind::{FillIn, Person};
use sortie_core::{Game, PlayerId, Replica};
use sortie_crypt::{Action, Attempt, Command, CryptReplica};

use crate::room::{TestRoom, encode};

const FIELD: &str = ">..D\n~~~.\n~~~.\n>...";

fn forged(command: Option<Command>, refusals: usize) -> Command {
    let mut fields = json!(command);
    fields["refusals"] = json!(refusals % 256);
    serde_json::from_value(fields).expect("a command")
}

#[test]
fn nobody_moves_anothers_hero_and_a_player_with_no_hero_changes_nothing() {
    let mut room = TestRoom::with_people(FIELD, 2, 0);
    room.join(2, FillIn, 0);
    room.act(0, "E");
    room.settle();
    let first = room.replica(0);
    let turn = first.command_for(0, Action::Left);
    let restart = first.restart_command();
    assert_eq!(room.replica(2).restart_command(), None);
    room.send(1, |_| turn);
    room.send(2, |_| restart);
    room.settle();
    assert_eq!(room.server_board(0).turns(), 1);
}

#[test]
fn a_flood_of_commands_does_not_become_a_flood_of_events() {
    let mut room = TestRoom::with_people(FIELD, 2, 0);
    let turn = room.replica(0).command_for(0, Action::Left);
    let guesses: Vec<_> = (0..1024).map(|refusals| forged(turn, refusals)).collect();
    for _ in 0..600 {
        room.on_server(|crypt, out| {
            for guess in &guesses {
                crypt.command(PlayerId(0), *guess, out);
            }
        });
        room.run(1);
    }
    for seat in [0, 1] {
        assert!(
            (1..400).contains(&room.client(seat).events_received),
            "{}",
            room.client(seat).events_received
        );
    }
}

#[test]
fn an_honest_client_over_the_rate_limit_is_rolled_back_to_the_servers_board() {
    let mut room = TestRoom::with_people(FIELD, 2, 0);
    for _ in 0..4 {
        room.act(0, &"L".repeat(50));
        room.run(3);
    }
    room.settle();
    assert!((64..100).contains(&room.server_board(0).turns()));
}

#[test]
fn the_history_is_bounded_and_the_set_up_stays_small() {
    let mut room =
        TestRoom::with_people(&format!(">D\n{}", format!("{}\n", ".".repeat(64)).repeat(63)), 0, 0);
    room.on_server(|crypt, out| crypt.join(PlayerId(0), Person, out));
    let replica = CryptReplica::open(room.crypt.setup(PlayerId(0)), PlayerId(0)).unwrap();
    let steps = Action::ALL.map(|action| replica.command_for(0, action).unwrap());
    for turn in 0..Attempt::MAX_TURNS + 100 {
        room.on_server(|crypt, out| {
            crypt.command(PlayerId(0), steps[if turn % 2 == 0 { 2 } else { 0 }], out);
        });
        room.run(2);
    }
    room.on_server(|crypt, out| {
        for seat in 1..=255 {
            crypt.join(PlayerId(seat), Person, out);
        }
    });
    assert_eq!(room.server_board(0).turns() as usize, Attempt::MAX_TURNS);
    assert!(encode(&room.crypt.setup(PlayerId(0))).len() < 100_000);
}

#[test]
fn a_set_up_is_checked_like_a_file() {
    let room = TestRoom::with_people(FIELD, 1, 0);
    let open = |pointer: &str, value| {
        let mut setup = json!(room.crypt.setup(PlayerId(0)));
        *setup.pointer_mut(pointer).unwrap() = value;
        CryptReplica::open(serde_json::from_value(setup).unwrap(), PlayerId(0))
    };
    assert!(open("/level/grid", json!(">..")).unwrap_err().0.contains("no door"));
    assert!(
        open("/boards/Own/moves", json!([{ "hero": 9, "action": "Left" }]))
            .unwrap_err()
            .0
            .contains("do not fit")
    );
    assert_eq!(open("/level/name", json!("a\u{1b}b")).unwrap().level().name(), "ab");
    assert_eq!(open("/boards/Own/holders", json!([])).unwrap().command_for(0, Action::Left), None);
}
