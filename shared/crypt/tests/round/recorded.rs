//! What a watcher sees, from a keyframe and the recorded events alone.

use serde_json::{Value, json};
use sortie_core::PlayerKind::{Bot, FillIn, Person};
use sortie_core::{Game, HighlightKind, PlayerId, Recorded, Replica, SetupError, TICK_HZ};
use sortie_crypt::{
    Action, BurstFloorState, Cell, Crypt, CryptReplica, Effect, Event, Setup, Status, builtin, campaign_rooms,
};

use crate::room::{TestRoom, level};

const PAIR: &str = ">.D\n>..";
const TRAPS: &str = ">.I\nB..\n..D";

/// Follows one seat, by way of JSON as in a replay.
struct Watcher {
    seat: u8,
    replica: CryptReplica,
    effects: Vec<Effect>,
}

fn open(keyframe: Value, seat: u8) -> Result<CryptReplica, SetupError> {
    CryptReplica::open(serde_json::from_value::<Setup>(keyframe).expect("a set-up"), PlayerId(seat))
}

impl Watcher {
    fn of(keyframe: Value, seat: u8) -> Self {
        Self { seat, replica: open(keyframe, seat).expect("a valid keyframe"), effects: Vec::new() }
    }

    fn apply(&mut self, events: &Value) {
        for event in serde_json::from_value::<Vec<Event>>(events.clone()).expect("events") {
            self.replica.apply(event, &mut self.effects);
        }
    }

    /// Checks that the watcher sees what the server would tell the seat's player now.
    #[track_caller]
    fn assert_agrees(&self, room: &TestRoom) {
        let player = PlayerId(self.seat);
        let truth = CryptReplica::open(room.crypt.setup(player), player).expect("a valid set-up");
        let shown = |it: &CryptReplica| {
            let holders = [0, 1, 2, 3].map(|hero| it.holder(hero));
            let round = (it.standings(), it.deadline(), it.run(), it.scene());
            (it.board().clone(), it.hinted(), holders, it.my_heroes().collect::<Vec<_>>(), round)
        };
        assert_eq!(shown(&self.replica), shown(&truth), "seat {} at {:?}", self.seat, room.now);
    }
}

/// A keyframe. The events that it already reflects are dropped.
fn keyframe(room: &mut TestRoom) -> Value {
    room.recorded_events.clear();
    json!(room.crypt.recorded_setup())
}

fn take_events(room: &mut TestRoom) -> Value {
    json!(std::mem::take(&mut room.recorded_events))
}

/// Has bots play to the end, with a watcher for each seat. Returns the watchers.
fn watch_bots(crypt: Crypt, bots: u8) -> (TestRoom, Vec<Watcher>) {
    let mut room = TestRoom::of(crypt);
    let start = keyframe(&mut room);
    let mut watchers: Vec<_> = (0..bots).map(|seat| Watcher::of(start.clone(), seat)).collect();
    for seat in 0..bots {
        room.join(seat, Bot, 0);
    }
    while room.crypt.outcome().is_none() {
        assert!(room.now.0 < 600 * TICK_HZ, "the bots do not finish");
        room.run(23);
        let events = take_events(&mut room);
        let now = keyframe(&mut room);
        for watcher in &mut watchers {
            watcher.apply(&events);
            watcher.assert_agrees(&room);
        }
        Watcher::of(now, (room.now.0 % u32::from(bots)) as u8).assert_agrees(&room);
    }
    (room, watchers)
}

#[test]
fn a_watcher_of_any_seat_sees_the_servers_board_and_the_players_effects() {
    let sorted = |effects: &[Effect]| {
        let shown = effects.iter().filter(|it| !matches!(it, Effect::Blocked { .. } | Effect::Refused));
        let mut names: Vec<_> = shown.map(|effect| format!("{effect:?}")).collect();
        names.sort();
        names
    };
    for (id, bots) in [("thin-ice", 3), ("count-to-three", 2), ("splinters", 2), ("elbow-room", 5)] {
        let level = builtin().iter().find(|it| it.id == id).unwrap().level.clone();
        let (room, watchers) = watch_bots(Crypt::new(level), bots);
        for watcher in watchers {
            assert!(watcher.effects.contains(&Effect::Won), "{id}");
            assert_eq!(sorted(&watcher.effects), sorted(&room.client(watcher.seat).effects), "{id}");
        }
    }
}

#[test]
fn a_watcher_goes_through_a_run_with_the_party() {
    let (_, watchers) = watch_bots(Crypt::run(campaign_rooms(1, 2, 7)), 2);
    assert!(watchers.iter().all(|it| it.replica.scene() == 3 && it.replica.winning_turns().is_some()));
}

#[test]
fn a_watcher_follows_a_seat_as_players_come_and_go() {
    let mut room = TestRoom::with_people(PAIR, 2, 0);
    let start = keyframe(&mut room);
    let mut watchers = [0, 1, 2].map(|seat| Watcher::of(start.clone(), seat));
    let mut check = |room: &mut TestRoom| {
        room.settle();
        let events = take_events(room);
        for watcher in &mut watchers {
            watcher.apply(&events);
            if room.seats().contains(&watcher.seat) {
                watcher.assert_agrees(room);
            }
        }
    };
    room.act(0, "1E");
    room.send(1, |replica| Some(replica.hint()?.0));
    check(&mut room);
    let saved = room.leave(1);
    room.join(1, FillIn, 0);
    check(&mut room);
    room.leave(1);
    room.resume(2, saved);
    room.join(1, Person, 0);
    check(&mut room);
    room.act(1, "2E");
    room.set_idle(2, true);
    room.send(0, CryptReplica::undo_command);
    check(&mut room);
    room.set_idle(2, false);
    room.leave(1);
    room.join(1, FillIn, 0);
    room.run_seconds(31);
    check(&mut room);
}

/// Under today's rules, the hero of the altered level starts with its sword in a wall, and could make none of the moves.
#[test]
fn a_replay_shows_what_happened_on_a_level_that_todays_rules_would_refuse_or_play_otherwise() {
    let mut room = TestRoom::with_people(TRAPS, 1, 0);
    let mut start = keyframe(&mut room);
    start["level"]["grid"] = json!(">#I\nB#W\nD#D");
    let mut watcher = Watcher::of(start, 0);
    for moves in ["E", "S", "S", "EE"] {
        room.act(0, moves);
        room.settle();
        watcher.apply(&take_events(&mut room));
        let (shown, truth) = (watcher.replica.board(), room.server_board(0));
        assert_eq!((shown.heroes(), shown.turns()), (truth.heroes(), truth.turns()));
        assert_eq!((shown.status(), shown.door_is_open()), (truth.status(), truth.door_is_open()));
    }
    assert_eq!(watcher.replica.winning_turns(), Some(5));
    assert_eq!(watcher.replica.board().enemies_left(), 0);
}

#[test]
fn what_the_rules_said_of_a_board_is_taken_from_the_recording() {
    let mut room = TestRoom::with_people(TRAPS, 1, 0);
    let mut start = keyframe(&mut room);
    let state = &mut start["boards"]["Recorded"][0]["state"];
    state["is_door_open"] = json!(true);
    state["cracked"] = json!({ "x": 0, "y": 1 });
    state["progress"]["status"] = json!("Lost");
    let replica = open(start, 0).unwrap();
    let board = replica.board();
    assert_eq!((board.door_is_open(), board.enemies_left(), board.status()), (true, 1, Status::Lost));
    assert_eq!(board.burst_floor_state(Cell { x: 0, y: 1 }), Some(BurstFloorState::Cracked));
}

#[test]
fn a_watcher_can_give_no_command_and_has_made_no_move() {
    let (_, watchers) = watch_bots(Crypt::new(level(">..D")), 1);
    assert!(!watchers[0].replica.has_moved());
    let replica = open(keyframe(&mut TestRoom::with_people(TRAPS, 1, 0)), 0).unwrap();
    assert!(replica.command_for(0, Action::Right).is_none() && replica.hint().is_none());
}

#[test]
fn a_state_or_an_effect_that_does_not_fit_the_level_is_not_shown() {
    let mut room = TestRoom::with_people(TRAPS, 1, 0);
    let start = keyframe(&mut room);
    for field in ["heroes", "removed"] {
        let mut damaged = start.clone();
        damaged["boards"]["Recorded"][0]["state"][field] = json!([]);
        let state = damaged["boards"]["Recorded"][0]["state"].clone();
        assert_eq!(open(damaged, 0).unwrap_err().0, "a recorded board does not fit its level");
        let mut watcher = Watcher::of(start.clone(), 0);
        let exit = json!({ "board": 0, "effect": { "Exited": { "hero": 1 } } });
        watcher.apply(&json!([{ "Board": { "Showed": exit } }, { "Board": { "Changed": state } }]));
        watcher.assert_agrees(&room);
        assert_eq!(watcher.effects, []);
    }
}

#[test]
fn deaths_and_finishes_are_marked_and_a_finisher_is_out_of_play() {
    let mut room = TestRoom::with_people(">B.D\n....", 2, 0);
    room.act(0, "ER");
    room.send(0, |replica| Some(replica.hint()?.0));
    room.act(1, "EEE");
    room.settle();
    let marks: Vec<_> = room.highlights.iter().map(|it| (it.kind, it.player.0)).collect();
    assert_eq!(marks, [(HighlightKind::Death, 0), (HighlightKind::Finish, 1)]);
    let replica = open(keyframe(&mut room), 0).unwrap();
    assert_eq!([0, 1, 2].map(|seat| Crypt::is_seat_in_play(&replica, PlayerId(seat))), [true, false, false]);
}

#[test]
fn only_a_race_has_secrets_and_has_them_before_a_rival_joins() {
    let has_secrets = |grid, people| TestRoom::with_people(grid, people, 0).crypt.has_secrets();
    assert_eq!([has_secrets(TRAPS, 2), has_secrets(TRAPS, 1), has_secrets(PAIR, 2)], [true, true, false]);
}

#[test]
fn a_keyframe_and_a_turn_cost_the_same_for_each_racer_however_many_there_are() {
    let bytes_each = |racers: u8| {
        let mut room = TestRoom::with_people(TRAPS, racers, 0);
        let keyframe_bytes = keyframe(&mut room).to_string().len();
        for seat in 0..racers {
            room.act(seat, "S");
        }
        room.run(30);
        (keyframe_bytes + take_events(&mut room).to_string().len()) / usize::from(racers)
    };
    assert!(bytes_each(255) <= bytes_each(4) && bytes_each(4) < 1000, "{}", bytes_each(4));
}
