//! Taking pickups, and their return.

use sortie_core::{Game, PlayerId};
use sortie_map::Supply;

use crate::rig::Rig;
use crate::{Effect, Rules, Weapon};

/// A player who stands on a pickup, and its index.
fn standing_on(supply: Supply) -> (Rig, PlayerId, usize) {
    let mut rig = Rig::sandbox(Rules::Deathmatch);
    let pickups = rig.arena.map.markers.pickups.clone();
    let index = pickups.iter().position(|it| it.0 == supply).unwrap();
    let id = rig.player_at(pickups[index].1);
    (rig, id, index)
}

#[test]
fn health_waits_for_the_hurt_and_returns_after_its_time() {
    let (mut rig, id, index) = standing_on(Supply::Health);
    rig.run(10);
    assert!(rig.log.is_empty() && rig.game.own(id).status.has_pickup(index));
    rig.player(id).avatar.health = 10;
    rig.run(1200);
    assert_eq!((rig.player(id).avatar.health, rig.game.own(id).status.has_pickup(index)), (60, false));
    rig.run(1);
    assert_eq!(rig.player(id).avatar.health, 100);
    assert_eq!(rig.log, [11, 1211].map(|tick| (tick, Effect::Pickup(id, index as u8))));
}

#[test]
fn one_pickup_serves_one_player_and_never_the_dead() {
    let (mut rig, dead, _) = standing_on(Supply::Health);
    let place = rig.player(dead).feet();
    let hurt = [(); 2].map(|()| rig.player_at(place));
    rig.kill(dead);
    hurt.into_iter().for_each(|id| rig.player(id).avatar.health = 10);
    rig.run(10);
    assert_eq!([dead, hurt[0], hurt[1]].map(|id| rig.player(id).avatar.health), [0, 60, 10]);
}

#[test]
fn a_weapon_can_be_held_only_once_it_is_taken() {
    for (supply, weapon, rounds) in
        [(Supply::Shotgun, Weapon::Shotgun, (6, 30)), (Supply::Marksman, Weapon::Marksman, (8, 24))]
    {
        let (mut rig, id, _) = standing_on(supply);
        rig.intent(id).set_weapon(weapon);
        let held = [(); 2].map(|()| {
            rig.run(1);
            rig.player(id).avatar.arsenal.held()
        });
        assert_eq!(
            (held, rig.player(id).avatar.arsenal.rounds(weapon)),
            ([Weapon::Rifle, weapon], Some(rounds))
        );
    }
}

#[test]
fn ammunition_tops_up_a_reserve_that_has_been_used() {
    let (mut rig, id, index) = standing_on(Supply::Ammo);
    rig.intent(id).firing = true;
    let ticks = rig.until(400, |rig| !rig.game.own(id).status.has_pickup(index));
    assert!(ticks > 290, "taken before the first reload, at tick {ticks}");
    assert_eq!(rig.player(id).avatar.arsenal.rounds(Weapon::Rifle), Some((29, 180)));
}
