//! The upgrades that help the party, and the relics.

use sortie_core::{Coarse, PlayerId, TICK_HZ};

use super::{
    ME, command, deal, fire_down_to, harm, health, kill_guard, range_with, riflemen, shoot, times_acted,
    wound,
};
use crate::Upgrade::{FieldKit, Guardian, Spotter, WarCry};
use crate::testing::{TestRound, at};
use crate::{Chapter, Command, Effect, Fighter, Mark, Relic};

/// Seats an ally who is near, and one who is not.
fn allies(round: &mut TestRound) -> [PlayerId; 2] {
    [at(4.0, 0.0), at(-20.0, 0.0)].map(|feet| round.player_at(feet))
}

fn reload_from(round: &mut TestRound, rounds: u8) {
    fire_down_to(round, rounds);
    round.intent(ME).reloads.press();
    round.run(100);
}

#[test]
fn a_field_kit_heals_those_nearby_and_a_long_reload_revives() {
    let mut round = range_with(&[FieldKit]);
    let [near, far] = allies(&mut round);
    for id in [ME, near, far] {
        wound(&mut round, id, 60.0);
    }
    reload_from(&mut round, 1);
    assert!(matches!([ME, near, far].map(|id| health(&mut round, id)), [50..=100, 50..=100, 40]));
    round.kill(near);
    reload_from(&mut round, 25);
    assert!(!round.player(near).is_alive());
    reload_from(&mut round, 10);
    assert!(round.player(near).is_alive() && round.player(ME).performance.revives == 1);
    assert!(round.log.iter().any(|(_, effect)| *effect == Effect::Revive { by: ME, player: near }));
}

#[test]
fn a_guardian_saves_one_player_nearby_in_each_minute() {
    let mut round = range_with(&[Guardian]);
    let [near, far] = allies(&mut round);
    let survives = |round: &mut TestRound, id| {
        wound(round, id, 500.0);
        round.player(id).is_alive()
    };
    assert_eq!([far, near, near].map(|id| survives(&mut round, id)), [false, true, false]);
    round.run(60 * TICK_HZ);
    assert_eq!([ME, ME].map(|id| survives(&mut round, id)), [true, false]);
    assert_eq!((times_acted(&round, Guardian), round.player(near).deaths), (2, 1));
}

#[test]
fn a_spotted_guard_takes_more_harm_for_a_time_and_heals_whoever_kills_it() {
    let mut round = range_with(&[Spotter]);
    let [ally, _] = allies(&mut round);
    let [first, second] = riflemen(&mut round, [at(0.0, 10.0), at(5.0, 10.0)]);
    let ping = |round: &mut TestRound, id, guard| {
        command(round, id, Command::Mark { at: Coarse::default(), enemy: Some(Fighter::Guard(guard)) });
    };
    ping(&mut round, ME, u16::MAX);
    ping(&mut round, ME, first);
    ping(&mut round, ally, second);
    shoot(&mut round, first);
    shoot(&mut round, second);
    let spotted_harm = harm(&mut round, first);
    assert!(spotted_harm > 14 && harm(&mut round, second) == 14);
    round.run(Mark::LASTS_TICKS);
    shoot(&mut round, first);
    assert_eq!(harm(&mut round, first), spotted_harm + 14);

    ping(&mut round, ME, first);
    wound(&mut round, ally, 50.0);
    deal(&mut round, Fighter::Player(ally), Fighter::Guard(first), 100.0);
    assert!(health(&mut round, ally) > 50);
}

#[test]
fn a_spotters_ping_does_not_pass_to_the_next_guard_of_that_number() {
    let mut round = range_with(&[Spotter]);
    let [first] = riflemen(&mut round, [at(0.0, 10.0)]);
    command(&mut round, ME, Command::Mark { at: Coarse::default(), enemy: Some(Fighter::Guard(first)) });
    round.guard(first).withdraw();
    round.run(Mark::LASTS_TICKS - TICK_HZ);
    assert_eq!(riflemen(&mut round, [at(0.0, 10.0)]), [first]);
    shoot(&mut round, first);
    assert_eq!(harm(&mut round, first), 14);
}

#[test]
fn only_quick_kills_raise_a_war_cry_which_reaches_those_nearby() {
    let mut round = range_with(&[WarCry]);
    let [near, far] = allies(&mut round);
    let guards = riflemen(&mut round, [0.0, 2.0, 4.0, 6.0, 8.0].map(|right_m| at(right_m, 20.0)));
    for (guard, wait_ticks) in guards.into_iter().zip([60, 600, 60, 60, 1]) {
        assert!(!round.player(ME).avatar.has_overdrive());
        kill_guard(&mut round, guard);
        round.run(wait_ticks);
    }
    assert_eq!([ME, near, far].map(|id| round.player(id).avatar.has_overdrive()), [true, true, false]);
    round.until(10 * TICK_HZ, |round| !round.player(near).avatar.has_overdrive());
}

fn range_with_relics(relics: &[Relic]) -> TestRound {
    let mut round = range_with(&[]);
    round.game.world.setup.chapter = Some(Chapter { number: 2, bought_picks: 0, relics: relics.to_vec() });
    round
}

#[test]
fn the_lantern_heals_up_to_half_once_out_of_fire_and_lifts_nobody() {
    let healths = [Relic::Bell, Relic::Lantern].map(|relic| {
        let mut round = range_with_relics(&[relic]);
        let [downed, _] = allies(&mut round);
        round.kill(downed);
        for _ in 0..4 {
            wound(&mut round, ME, 20.0);
            round.run(3 * TICK_HZ);
        }
        let under_fire = health(&mut round, ME);
        round.run(15 * TICK_HZ);
        [under_fire, health(&mut round, ME), health(&mut round, downed)]
    });
    assert_eq!(healths, [[20, 20, 0], [20, 50, 0]]);
}

#[test]
fn the_bell_throws_back_the_guards_round_a_player_who_goes_down() {
    let moved = [Relic::Lantern, Relic::Bell].map(|relic| {
        let mut round = range_with_relics(&[relic]);
        let places = [at(2.0, 0.0), at(0.0, -3.0), at(0.0, 15.0)];
        riflemen(&mut round, places);
        wound(&mut round, ME, 100.0);
        round.run(90);
        [0, 1, 2].map(|guard| round.guard(guard).feet.length() > places[usize::from(guard)].length() + 2.0)
    });
    assert_eq!(moved, [[false; 3], [true, true, false]]);
}
