//! Several players on one board.

use sortie_core::PlayerKind::{Bot, FillIn, Person};
use sortie_core::{Game, Outcome, PlayerId, Rng};
use sortie_crypt::{Action, Cell, CryptReplica, Death, Direction, Effect, Status, builtin};

use crate::room::{FAR_DELAY, TestRoom};

const EAST: Action = Action::Step(Direction::East);
const FIELD: &str = ">....\n....D\n>....";
const FOUR: &str = "^^^^\n...D";

#[test]
fn an_action_is_predicted_at_once_and_its_effects_come_only_once() {
    let mut room = TestRoom::with_people(">B2..\n....D\n>....", 2, FAR_DELAY);
    room.act(0, "EE");
    let cell = |x| Cell { x, y: 0 };
    let expected = [
        Effect::Stepped { hero: 0, from: cell(0), to: cell(1) },
        Effect::Cracked(cell(1)),
        Effect::Stepped { hero: 0, from: cell(1), to: cell(2) },
        Effect::Collapsed(cell(1)),
        Effect::SpikesStruck { period: 2 },
        Effect::Died { hero: 0, death: Death::Spikes },
    ];
    assert_eq!(room.client(0).effects, expected);
    assert_eq!(room.replica(0).board().status(), Status::Lost);
    room.settle();
    assert_eq!(room.client(0).effects, expected);
    assert_eq!(room.client(1).effects, expected);
}

#[test]
fn actions_that_cross_both_count_when_they_are_harmless() {
    for delay in [0, FAR_DELAY] {
        let mut room = TestRoom::with_people(FIELD, 2, delay);
        room.act(0, "1E1E");
        room.act(1, "2E2E");
        room.settle();
        assert_eq!(room.server_board(0).turns(), 4);
    }
}

#[test]
fn a_stale_action_that_would_kill_is_refused_with_those_behind_it() {
    // The second player sees its step land on turn 1, but it would land on turn 2.
    for delay in [0, FAR_DELAY] {
        let mut room = TestRoom::with_people(">....\n....D\n>2...", 2, delay);
        room.act(0, "1E");
        room.act(1, "2E2E2E");
        room.settle();
        let board = room.server_board(0);
        assert_eq!((board.turns(), board.status()), (1, Status::Playing));
        assert!(
            room.client(1).effects.ends_with(&[Effect::Refused, Effect::Blocked { hero: 1, action: EAST }])
        );
        room.act(1, "2E");
        room.settle();
        assert_eq!(
            room.server_board(0).status(),
            Status::Lost,
            "a death that the player could foresee counts"
        );
    }
}

#[test]
fn a_stale_action_does_not_drop_a_partner_through_a_floor() {
    let mut room = TestRoom::with_people(">B...\n....D\n>....", 2, FAR_DELAY);
    room.act(0, "1E");
    room.act(1, "2E");
    room.settle();
    assert_eq!(room.server_board(0).turns(), 1);
}

#[test]
fn a_stale_attack_does_not_become_a_step() {
    let mut room = TestRoom::with_people(">.I.<\n....D", 2, FAR_DELAY);
    room.act(0, "1E");
    room.act(1, "2W");
    room.settle();
    assert_eq!(room.server_board(0).turns(), 1);
    assert_eq!(room.client(1).effects.iter().filter(|it| **it == Effect::DoorOpened).count(), 1);
}

#[test]
fn a_blocked_action_bumps_and_does_not_hold_up_the_next() {
    let mut room = TestRoom::with_people(FIELD, 2, FAR_DELAY);
    room.act(0, "NE");
    assert_eq!(
        room.client(0).effects[0],
        Effect::Blocked { hero: 0, action: Action::Step(Direction::North) }
    );
    room.settle();
    assert_eq!(room.server_board(0).turns(), 1);
}

#[test]
fn undo_is_shared_says_who_asked_and_counts_once_when_both_ask() {
    let mut room = TestRoom::with_people(FIELD, 2, FAR_DELAY);
    room.act(1, "2E2E");
    room.settle();
    room.send(0, CryptReplica::undo_command);
    room.send(1, CryptReplica::undo_command);
    room.settle();
    assert_eq!(room.server_board(0).turns(), 1);
    assert!(room.client(1).effects.contains(&Effect::Undone { by: PlayerId(0) }));
}

#[test]
fn a_partners_unseen_turn_does_not_stop_an_undo() {
    let mut room = TestRoom::with_people(FIELD, 2, FAR_DELAY);
    room.act(0, "E");
    room.settle();
    room.act(0, "E");
    room.send(1, CryptReplica::undo_command);
    room.settle();
    assert_eq!(room.server_board(0).turns(), 1);
}

#[test]
fn random_play_at_any_delay_ends_on_one_board_for_late_joiners_too() {
    for (seed, shipped) in (0..).zip(builtin().iter().filter(|it| it.level.hero_count() > 1).cycle().take(27))
    {
        let mut rng = Rng::new(seed);
        let mut room = TestRoom::new(shipped.level.clone());
        for seats in 1..=5 {
            room.join(seats - 1, Person, rng.below(FAR_DELAY + 1));
            for _ in 0..400 {
                let choice = rng.below(40);
                let action = *rng.pick(&Action::ALL).unwrap();
                room.send(rng.below(seats.into()) as u8, |replica| match choice {
                    0 => replica.restart_command(),
                    1..6 => replica.undo_command(),
                    _ => replica.command_for(replica.my_heroes().last()?, action),
                });
                room.run(rng.below(4));
            }
        }
        room.settle();
    }
}

#[test]
fn the_party_wins_together_and_a_win_is_final() {
    let mut room = TestRoom::with_people(">D\n>.", 2, 0);
    room.act(0, "1E");
    room.settle();
    room.act(1, "2E2N");
    assert_eq!(room.run_to_end(1), Some(Outcome::Won));
    assert_eq!(room.client(0).effects.last(), Some(&Effect::Won));
    assert_eq!(room.replica(0).undo_command(), None);
    assert_eq!([0, 1].map(|seat| room.crypt.score(PlayerId(seat)).campaign_score), [100; 2]);
}

#[test]
fn a_player_who_has_not_moved_shares_the_score() {
    let mut room = TestRoom::with_people(">D\n>.", 2, 0);
    room.run_seconds(31);
    room.act(0, "1E2E2N");
    assert_eq!(room.run_to_end(1), Some(Outcome::Won));
    assert_eq!(room.crypt.score(PlayerId(1)).campaign_score, 100);
    assert_eq!([0, 1].map(|seat| room.replica(seat).has_moved()), [true, false]);
}

#[test]
fn heroes_are_assigned_evenly_and_reassigned() {
    let mut room = TestRoom::with_people(FOUR, 2, 0);
    assert_eq!([room.heroes(0), room.heroes(1)], [[0, 1], [2, 3]]);
    for seat in 2..4 {
        room.join(seat, Person, 0);
    }
    room.settle();
    assert_eq!([0, 1, 2, 3].map(|seat| room.heroes(seat).len()), [1; 4]);
    room.leave(1);
    room.settle();
    assert_eq!([0, 2, 3].map(|seat| room.heroes(seat).len()), [2, 1, 1]);
}

#[test]
fn a_bot_gives_up_a_hero_to_a_person_and_never_takes_one() {
    for bot in [FillIn, Bot] {
        let mut room = TestRoom::with_people(FOUR, 0, 0);
        room.join(0, bot, 0);
        room.join(1, Person, 0);
        room.run(1);
        assert_eq!([0, 1].map(|seat| room.heroes(seat).len()), [2, 2]);
        room.leave(0);
        room.join(2, bot, 0);
        room.run(1);
        assert_eq!(room.heroes(1).len(), 4);
    }
}

#[test]
fn a_person_who_has_been_out_for_30_s_may_move_a_stuck_partners_hero() {
    let mut room = TestRoom::with_people(">D\n>.", 2, 0);
    room.act(0, "1E");
    for _ in 0..5 {
        room.run_seconds(5);
        room.act(1, "2S");
    }
    assert_eq!(room.heroes(0), [0]);
    room.run_seconds(6);
    assert_eq!([room.heroes(0), room.heroes(1)], [[0, 1], [0, 1]]);
    room.act(0, "2E2N");
    assert_eq!(room.run_to_end(1), Some(Outcome::Won));
}

#[test]
fn an_idle_players_hero_is_lent_until_they_act_again() {
    let mut room = TestRoom::with_people(FIELD, 2, 0);
    room.run_seconds(25);
    room.act(0, "E");
    assert_eq!(room.heroes(0), [0]);
    room.run_seconds(10);
    assert_eq!([room.heroes(0), room.heroes(1)], [vec![0, 1], vec![1]]);
    room.act(0, "2E");
    room.settle();
    room.act(1, "2E");
    room.settle();
    assert_eq!((room.heroes(0), room.server_board(0).turns()), (vec![0], 3));
}
