//! Bots keep to the room's search budget, and ordinary play stays well inside every budget.

use sortie_core::{Game, TICK_HZ};
use sortie_map::Builtin;

use super::{BotMatch, MAPS, builtin};
use crate::budget::{BOT_PATH_SEARCHES, GUARD_SHOTS, GUARD_SIGHT_CHECKS, MAX_BULLETS};
use crate::testing::default_setup;
use crate::{Difficulty, Effect, Endless, Rules, Shooter};

#[test]
fn bots_that_run_out_of_searches_get_their_paths_in_the_next_ticks() {
    const BOTS: u8 = 100;
    // With no objective to wait for, every bot sets out after the one guard.
    let endless = Endless::new(1).unwrap();
    let mut round =
        BotMatch::of(Shooter::endless(builtin("yard"), default_setup(Rules::Assault), endless, 1), BOTS, 1);
    let place = |round: &BotMatch, id| round.game.own(id).avatar.position.get().with_y(0.0);
    let starts: Vec<_> = round.seats().map(|id| (id, place(&round, id))).collect();
    let searches = [(); 5].map(|()| {
        round.step();
        round.searches
    });
    let full = BOT_PATH_SEARCHES;
    assert_eq!(searches, [full, full, full, u32::from(BOTS) - 3 * full, 0]);
    for _ in 0..20 {
        round.step();
    }
    assert!(starts.into_iter().all(|(id, start)| place(&round, id) != start));
}

#[test]
fn a_full_room_on_the_largest_map_needs_few_searches() {
    let largest = Builtin::all().iter().max_by_key(|map| builtin(map.name).markers.suits.max).unwrap();
    let mut round = BotMatch::new(largest.name, Rules::CaptureTheFlag, Difficulty::Normal, 64, 1);
    let searches = (0..30 * TICK_HZ).map(|_| {
        round.step();
        round.searches
    });
    let mean = searches.sum::<u32>() as f32 / (30 * TICK_HZ) as f32;
    assert!(mean < 2.0, "{mean} searches in a tick");
}

#[test]
fn a_busy_room_with_the_default_tuning_reaches_no_budget() {
    const BOTS: u8 = 24;
    let mut rounds = Vec::new();
    for map in MAPS {
        rounds.push(BotMatch::new(map, Rules::Deathmatch, Difficulty::Normal, BOTS, 1));
        rounds.push(BotMatch::new(map, Rules::Assault, Difficulty::Hard, BOTS, 1));
    }
    let setup = default_setup(Rules::Assault);
    let endless = Shooter::endless(setup.load().unwrap(), setup, Endless::new(128).unwrap(), 1);
    rounds.push(BotMatch::of(endless, BOTS, 1));

    for mut round in rounds {
        while round.game.outcome().is_none() && round.now.0 < 60 * TICK_HZ {
            round.log.clear();
            round.step();
            let world = &round.game.world;
            let shots = round.log.iter().filter(|(_, effect)| matches!(effect, Effect::Shot(_))).count();
            assert!(round.searches < BOT_PATH_SEARCHES, "{} searches", round.searches);
            assert!(shots < GUARD_SHOTS as usize / 2, "{shots} shots");
            assert!(world.bullets.len() < MAX_BULLETS / 4, "{} bullets", world.bullets.len());
            assert!(world.squad.sight_checks < GUARD_SIGHT_CHECKS / 4, "{} checks", world.squad.sight_checks);
        }
    }
}
