//! Taking pickups, and their return.

use sortie_core::{Game, PlayerId};
use sortie_map::Supply;

use crate::testing::TestRound;
use crate::{Effect, Rules, Weapon};

/// Returns a round, a player in it who stands on a pickup, and that pickup's index.
fn standing_on(supply: Supply) -> (TestRound, PlayerId, usize) {
    let mut round = TestRound::sandbox(Rules::Deathmatch);
    let pickups = round.replica.map.markers.pickups.clone();
    let index = pickups.iter().position(|it| it.0 == supply).unwrap();
    let id = round.player_at(pickups[index].1);
    (round, id, index)
}

#[test]
fn health_waits_for_the_hurt_and_returns_after_its_time() {
    let (mut round, id, index) = standing_on(Supply::Health);
    round.run(10);
    assert!(round.log.is_empty() && round.game.own(id).status.has_pickup(index));
    round.player(id).avatar.health = 10;
    round.run(1200);
    assert_eq!((round.player(id).avatar.health, round.game.own(id).status.has_pickup(index)), (60, false));
    round.run(1);
    assert_eq!(round.player(id).avatar.health, 100);
    assert_eq!(round.log, [11, 1211].map(|tick| (tick, Effect::Pickup(id, index as u8))));
}

#[test]
fn one_pickup_serves_one_player_and_never_the_dead() {
    let (mut round, dead, _) = standing_on(Supply::Health);
    let place = round.player(dead).feet();
    let hurt = [(); 2].map(|()| round.player_at(place));
    round.kill(dead);
    for id in hurt {
        round.player(id).avatar.health = 10;
    }
    round.run(10);
    assert_eq!([dead, hurt[0], hurt[1]].map(|id| round.player(id).avatar.health), [0, 60, 10]);
}

#[test]
fn a_weapon_can_be_held_only_once_it_is_taken() {
    for (supply, weapon, rounds) in
        [(Supply::Shotgun, Weapon::Shotgun, (6, 30)), (Supply::Marksman, Weapon::Marksman, (8, 24))]
    {
        let (mut round, id, _) = standing_on(supply);
        round.intent(id).set_weapon(weapon);
        let held = [(); 2].map(|()| {
            round.run(1);
            round.player(id).avatar.arsenal.held()
        });
        assert_eq!(
            (held, round.player(id).avatar.arsenal.rounds(weapon)),
            ([Weapon::Rifle, weapon], Some(rounds))
        );
    }
}

#[test]
fn ammunition_tops_up_a_reserve_that_has_been_used() {
    let (mut round, id, index) = standing_on(Supply::Ammo);
    round.intent(id).firing = true;
    let ticks = round.until(400, |round| !round.game.own(id).status.has_pickup(index));
    assert!(ticks > 290, "taken before the first reload, at tick {ticks}");
    assert_eq!(round.player(id).avatar.arsenal.rounds(Weapon::Rifle), Some((29, 180)));
}
