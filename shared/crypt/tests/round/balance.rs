//! How long a player waits for others, as in `docs/balance.md`.

use std::sync::Arc;

use sortie_core::PlayerKind::Person;
use sortie_core::{Game, PlayerId, Replica, TICK_HZ, Tick};
use sortie_crypt::{CryptReplica, Effect, Level, builtin};

use crate::room::{FAR_DELAY, TestRoom};

/// A room with four people on autopilot, and after them a fifth of the given sort.
fn race_room(level: &Arc<Level>, first_seat: u8, fifth: Fifth) -> TestRoom {
    let mut room = room(level, first_seat, 4);
    if fifth != Fifth::Absent {
        room.join(first_seat + 4, Person, FAR_DELAY);
    }
    if fifth == Fifth::Stuck {
        room.run(FAR_DELAY);
        room.act(first_seat + 4, "L");
    }
    room
}

#[derive(Clone, Copy, PartialEq)]
enum Fifth {
    Absent,
    NeverMoves,
    Stuck,
}

/// A room of people on autopilot.
fn room(level: &Arc<Level>, first_seat: u8, people: u8) -> TestRoom {
    let mut room = TestRoom::new(level.clone());
    for seat in first_seat..first_seat + people {
        room.join(seat, Person, FAR_DELAY);
        room.autopilot(seat);
    }
    room
}

/// The seconds from the first finish to the end of the round, for each race level. A bot's seed is its seat.
fn race_waits_s(fifth: Fifth) -> Vec<u32> {
    let levels = builtin().iter().map(|it| &it.level).filter(|level| level.hero_count() == 1);
    let wait_s = |(first_seat, level)| seconds_after_first_finish(race_room(level, first_seat, fifth));
    (0..).step_by(5).zip(levels).map(wait_s).collect()
}

/// The same for each shared level, where one board is full and a further one has a person who is stuck.
fn further_board_waits_s() -> Vec<u32> {
    let levels = builtin().iter().map(|it| &it.level).filter(|level| level.hero_count() > 1);
    let wait_s = |level: &Arc<Level>| {
        let heroes = level.hero_count() as u8;
        let mut room = room(level, 0, heroes);
        room.join(heroes, Person, FAR_DELAY);
        room.act(heroes, "L");
        seconds_after_first_finish(room)
    };
    levels.map(wait_s).collect()
}

fn seconds_after_first_finish(mut room: TestRoom) -> u32 {
    room.run_to_end(600).expect("a round ends");
    let standings =
        CryptReplica::open(room.crypt.setup(PlayerId(0)), PlayerId(0)).expect("a set-up").standings();
    let first_finish = standings.iter().filter_map(|(_, progress)| progress.finished).min();
    room.now.since(first_finish.expect("a finish")).div_ceil(TICK_HZ)
}

/// The longest that any one hero goes without a move, for each shared level.
fn coop_waits_s() -> Vec<u32> {
    let levels = builtin().iter().map(|it| &it.level).filter(|level| level.hero_count() > 1);
    let wait_s = |level: &Arc<Level>| {
        let mut room = room(level, 0, level.hero_count() as u8);
        let mut last_moves = vec![Tick(0); level.hero_count()];
        let mut longest = 0;
        while room.crypt.outcome().is_none() {
            let seen = room.client(0).effects.len();
            room.run(1);
            longest = last_moves.iter().map(|&last| room.now.since(last)).fold(longest, u32::max);
            assert!(longest < 600 * TICK_HZ, "a stalemate");
            for effect in &room.client(0).effects[seen..] {
                if let Effect::Stepped { hero, .. }
                | Effect::Turned { hero, .. }
                | Effect::Attacked { hero, .. } = *effect
                {
                    last_moves[usize::from(hero)] = room.now;
                }
            }
        }
        longest / TICK_HZ
    };
    levels.map(wait_s).collect()
}

fn rows() -> [(&'static str, Vec<u32>); 5] {
    [
        ("Race of 4: first finish to the end", race_waits_s(Fifth::Absent)),
        ("The same, with a fifth who never moves", race_waits_s(Fifth::NeverMoves)),
        ("The same, with a fifth who is stuck", race_waits_s(Fifth::Stuck)),
        ("Shared level with a stuck further board: first finish to the end", further_board_waits_s()),
        ("Shared level: between a hero's moves", coop_waits_s()),
    ]
}

#[test]
fn nobody_waits_over_30_s_on_a_shipped_level() {
    for (name, waits_s) in rows() {
        assert!(waits_s.iter().all(|&wait_s| wait_s <= 30), "{name}: {waits_s:?}");
    }
}

#[test]
#[ignore = "prints a table"]
fn table() {
    println!("\n| crypt | levels | median | worst |\n| --- | --- | --- | --- |");
    for (name, mut waits_s) in rows() {
        waits_s.sort_unstable();
        let count = waits_s.len();
        println!("| {name} | {count} | {} s | {} s |", waits_s[count / 2], waits_s[count - 1]);
    }
}
