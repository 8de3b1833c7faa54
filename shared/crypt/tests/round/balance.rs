//! How long a player waits for others, as in `docs/balance.md`.

use std::sync::Arc;

use sortie_core::PlayerKind::Person;
use sortie_core::{Game, PlayerId, TICK_HZ, Tick};
use sortie_crypt::{Effect, Level, builtin};

use crate::room::{FAR_DELAY, TestRoom};

/// A room with `playing` people on autopilot, and after them `idle` people who never touch a key.
fn room(level: &Arc<Level>, first_seat: u8, playing: u8, idle: u8) -> TestRoom {
    let mut room = TestRoom::new(level.clone());
    for seat in first_seat..first_seat + playing + idle {
        room.join(seat, Person, FAR_DELAY);
    }
    for seat in first_seat..first_seat + playing {
        room.autopilot(seat);
    }
    room
}

/// The seconds from the first finish to the end of the round, for each race level. A bot's seed is its seat.
fn race_waits_s(idle: u8) -> Vec<u32> {
    let levels = builtin().iter().map(|it| &it.level).filter(|level| level.hero_count() == 1);
    let wait_s = |(first_seat, level)| {
        let mut room = room(level, first_seat, 4, idle);
        room.run_to_end(600).expect("a race ends");
        let finishes_s = (first_seat..first_seat + 4).map(|seat| room.crypt.score(PlayerId(seat)).tallies[1]);
        room.now.0 / TICK_HZ - finishes_s.min().expect("four racers")
    };
    (0..).step_by(5).zip(levels).map(wait_s).collect()
}

/// The longest that any one hero goes without a move, for each shared level.
fn coop_waits_s() -> Vec<u32> {
    let levels = builtin().iter().map(|it| &it.level).filter(|level| level.hero_count() > 1);
    let wait_s = |level: &Arc<Level>| {
        let mut room = room(level, 0, level.hero_count() as u8, 0);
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

fn rows() -> [(&'static str, Vec<u32>); 3] {
    [
        ("Race of 4: first finish to the end", race_waits_s(0)),
        ("The same, with a fifth who never moves", race_waits_s(1)),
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
