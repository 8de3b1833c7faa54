//! Further boards, for the players beyond a shared level's heroes.

use std::collections::BTreeMap;

use sortie_core::PlayerKind::{Bot, FillIn, Person};
use sortie_core::{Game, Outcome, PlayerId, Rng, TICK_HZ};
use sortie_crypt::Effect;

use crate::room::{FAR_DELAY, TestRoom};

const PAIR: &str = ">.D\n>..";
const FOUR: &str = "^^^^\n...D";

/// The seats at each board.
pub(crate) fn groups(room: &TestRoom, viewer: u8) -> Vec<Vec<u8>> {
    let mut standings = room.replica(viewer).standings();
    standings.sort_by_key(|(player, _)| *player);
    let mut groups = BTreeMap::<u32, Vec<u8>>::new();
    for (player, progress) in standings {
        groups.entry(progress.board).or_default().push(player.0);
    }
    groups.into_values().collect()
}

#[test]
fn further_players_are_grouped_on_boards_that_do_not_touch_each_other() {
    let mut room = TestRoom::with_people(PAIR, 5, FAR_DELAY);
    assert_eq!(groups(&room, 0), [vec![0, 1], vec![2, 3], vec![4]]);
    room.act(2, "1E");
    room.act(4, "1E2E");
    room.settle();
    assert_eq!([0, 1, 2, 3, 4].map(|seat| room.replica(seat).board().turns()), [0, 0, 1, 1, 2]);
}

#[test]
fn the_first_board_to_finish_leaves_the_others_30_s_and_each_board_has_its_own_score() {
    let mut room = TestRoom::with_people(PAIR, 5, 0);
    room.act(2, "1E");
    room.act(4, "1E1E2E2E2N");
    let finished = room.now;
    room.run_seconds(20);
    room.act(0, "1L1R1E1E");
    room.settle();
    room.act(1, "2E2E2N");
    assert_eq!(room.run_to_end(60), Some(Outcome::Won));
    assert_eq!(room.now, finished + 30 * TICK_HZ);
    assert_eq!([0, 1, 2, 3, 4].map(|seat| room.crypt.score(PlayerId(seat)).points), [85, 85, 0, 0, 100]);
    assert!(room.client(2).effects.contains(&Effect::Finished { player: PlayerId(4) }));
    assert!(!room.client(0).effects.contains(&Effect::Finished { player: PlayerId(1) }));
}

#[test]
fn a_late_joiner_is_not_put_at_a_board_that_a_hero_has_already_left() {
    let mut room = TestRoom::with_people(PAIR, 1, 0);
    room.act(0, "1E1E");
    room.settle();
    room.join(1, Person, 0);
    assert_eq!((room.heroes(1), room.replica(1).board().turns()), (vec![0, 1], 0));
}

#[test]
fn a_place_is_kept_for_a_player_who_is_idle_or_may_resume_and_freed_when_they_are_gone() {
    let mut room = TestRoom::with_people(PAIR, 2, 0);
    room.set_idle(1, true);
    room.join(2, Person, 0);
    room.join(3, Person, 0);
    let saved = room.leave(1);
    room.join(4, Person, 0);
    room.resume(5, saved);
    room.settle();
    assert_eq!(groups(&room, 0), [vec![0, 5], vec![2, 3], vec![4]]);
    assert_eq!(room.heroes(5), [1]);
    room.leave(5);
    room.join(6, Person, 0);
    assert_eq!(groups(&room, 6)[0], [0, 6]);
}

#[test]
fn a_board_outlasts_all_its_players_losing_their_connections() {
    let mut room = TestRoom::with_people(PAIR, 2, 0);
    room.act(0, "1E");
    room.settle();
    let [first, _second] = [0, 1].map(|seat| room.leave(seat));
    room.join(2, Person, 0);
    room.resume(0, first);
    assert_eq!([0, 2].map(|seat| room.replica(seat).board().turns()), [1, 0]);
}

#[test]
fn bots_on_a_further_board_do_not_hurry_people_and_fill_in_bots_open_none() {
    let mut room = TestRoom::with_people(PAIR, 2, 0);
    room.join(2, Bot, 0);
    room.join(3, FillIn, 0);
    room.join(4, FillIn, 0);
    assert_eq!(room.run_to_end(300), None);
    assert_eq!(groups(&room, 0), [[0, 1], [2, 3]]);
    assert!(room.crypt.score(PlayerId(2)).points > 0);
}

#[test]
fn whoever_comes_and_goes_every_client_has_a_hero_and_people_share_evenly() {
    let mut rng = Rng::new(5);
    let mut room = TestRoom::with_people(FOUR, 0, 0);
    let mut seats = [None; 11];
    for _ in 0..1500 {
        let seat = rng.below(11) as u8;
        let kind = &mut seats[usize::from(seat)];
        *kind = if kind.is_some() { None } else { rng.pick(&[FillIn, Bot, Person, Person]).copied() };
        match *kind {
            Some(kind) => room.join(seat, kind, 0),
            None => drop(room.leave(seat)),
        }
        room.run(1);
        let Some(viewer) = seats.iter().position(Option::is_some) else { continue };
        let groups = groups(&room, viewer as u8);
        for group in &groups {
            let counts_of = |kind| -> Vec<usize> {
                let alike = group.iter().filter(|seat| seats[usize::from(**seat)] == Some(kind));
                alike.map(|seat| room.heroes(*seat).len()).collect()
            };
            let [people, bots, fill_ins] = [Person, Bot, FillIn].map(counts_of);
            assert!(!people.contains(&0) && !bots.contains(&0), "{people:?} {bots:?}");
            assert!(people.iter().all(|a| people.iter().all(|b| a.abs_diff(*b) <= 1)), "{people:?}");
            assert_eq!([people, bots, fill_ins].concat().iter().sum::<usize>(), 4);
        }
        let mut clients = (0..).zip(seats).filter(|(_, kind)| *kind > Some(FillIn));
        assert!(clients.all(|(seat, _)| groups.concat().contains(&seat)));
    }
}
