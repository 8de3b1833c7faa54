//! A client predicts an avatar exactly, whatever upgrades it has.

use sortie_core::{Angle, Fields, Game, Record, Replica, Rng};

use super::{ME, range_with};
use crate::pickups::Pickups;
use crate::{Gait, Intent, Own, Rules, Upgrade, Weapon};

/// Changes some of the input at random, as a restless player would.
fn fidget(intent: &mut Intent, rng: &mut Rng) {
    if rng.chance(0.03) {
        intent.yaw = Angle(rng.below(65_536) as i16);
        intent.set_run(rng.between(-1.0, 1.0), rng.between(0.0, 2.0).min(1.0));
    }
    intent.sprinting = true;
    intent.firing ^= rng.chance(0.02);
    intent.crouching ^= rng.chance(0.04);
    for (counter, chance) in
        [(&mut intent.jumps, 0.02), (&mut intent.reloads, 0.003), (&mut intent.strikes, 0.003)]
    {
        if rng.chance(chance) {
            counter.press();
        }
    }
    if rng.chance(0.003) {
        intent.throws.press();
    }
    if rng.chance(0.004) {
        intent.set_weapon(*rng.pick(&[Weapon::Rifle, Weapon::Shotgun]).unwrap());
    }
}

/// The state as a client gets it from a snapshot.
fn as_sent(own: Own) -> Own {
    let mut fields = Fields::new();
    own.store(&mut fields);
    Own::load(&mut fields.into_iter())
}

#[test]
fn prediction_equals_the_server_with_random_upgrades_standing_or_downed() {
    const TICKS: u32 = 900;
    const DOWN_AT: u32 = 780;
    let [mut slid, mut flew, mut dug_in, mut crawled] = [false; 4];
    for seed in 0..12 {
        let mut rng = Rng::new(seed);
        let upgrades: Vec<Upgrade> = Upgrade::ALL.into_iter().filter(|_| rng.chance(0.6)).collect();
        let mut round = range_with(&upgrades);
        // A grenade's harm and its push are the server's to tell.
        round.tuning().grenade.blast.damage = 0;
        round.tuning().grenade.blast.push_mps = 0.0;
        round.game.world.pickups = Pickups::new(&[], Rules::Assault, round.tuning());
        let tuning = round.game.world.client_tuning;
        round.player(ME).avatar.arsenal.give(Weapon::Shotgun, &tuning);
        let mut predicted = round.game.own(ME);
        for tick in 0..TICKS {
            if tick == DOWN_AT {
                round.kill(ME);
            }
            if tick % 60 == 0 {
                predicted = as_sent(round.game.own(ME));
            }
            fidget(round.intent(ME), &mut rng);
            round.run(1);
            let intent = *round.intent(ME);
            round.replica.predict(&mut predicted, &intent, round.game.world.now, &mut Vec::new());
            let avatar = round.player(ME).avatar;
            assert_eq!(predicted.avatar, avatar, "seed {seed}, tick {tick}");
            slid |= avatar.gait() == Gait::Sliding;
            flew |= avatar.has_fired_jets();
            dug_in |= avatar.armour > 0;
            crawled |= tick == TICKS - 1 && avatar.velocity.get().length() > 0.5;
        }
    }
    assert_eq!([slid, flew, dug_in, crawled], [true; 4]);
}
