//! Guards know only what one of them has seen or heard.

use std::collections::HashSet;
use std::sync::Arc;

use glam::Vec3;
use sortie_core::Rng;
use sortie_map::Map;
use sortie_map_import::Blockout;

use super::harmless_round;
use crate::testing::at;
use crate::{Body, Effect, GuardKind, GuardState};

/// A floor with some cover, and two sealed huts, which are the hiding places.
const HUTS: [Vec3; 2] = [Vec3::new(-12.0, 0.0, -14.0), Vec3::new(14.0, 0.0, -6.0)];

fn village() -> Arc<Map> {
    let cover = Blockout::floor(60.0)
        .block([1.0, 0.0, -2.0], [4.0, 1.2, -1.5])
        .block([-6.0, 0.0, -3.0], [-3.0, 3.0, -2.5]);
    let with_hut = |map: Blockout, Vec3 { x, z, .. }| {
        map.block([x - 2.0, 0.0, z - 2.0], [x + 2.0, 3.0, z - 1.8])
            .block([x - 2.0, 0.0, z + 1.8], [x + 2.0, 3.0, z + 2.0])
            .block([x - 2.0, 0.0, z - 2.0], [x - 1.8, 3.0, z + 2.0])
            .block([x + 1.8, 0.0, z - 2.0], [x + 2.0, 3.0, z + 2.0])
            .block([x - 2.0, 3.0, z - 2.0], [x + 2.0, 3.2, z + 2.0])
    };
    Arc::new(HUTS.into_iter().fold(cover, with_hut).build().unwrap())
}

/// All that the guards do in a fight with a player who vanishes into a hut, and then perhaps fires from it.
fn play(map: &Arc<Map>, seed: u64, hut: Vec3, fires: bool) -> (Vec<Body>, Vec<Effect>, HashSet<GuardState>) {
    let mut rng = Rng::new(seed);
    let mut round = harmless_round(map.clone());
    for kind in
        GuardKind::ALL.into_iter().chain([GuardKind::Rifleman; 4]).filter(|&it| it != GuardKind::Warden)
    {
        round.guard_at(kind, at(rng.between(-5.0, 5.0), rng.between(-6.0, 0.0)));
    }
    round.tuning().tactics.grenade_damage = 0;
    round.tuning().grenade.blast.push_mps = 0.0;
    let player = round.player_at(at(0.0, 12.0));
    let mut states = HashSet::new();
    let mut bodies = Vec::new();
    // The guards are blind for a moment, in which they lose sight of the player in the same way in every run.
    let vanishes_at = 60 + 60 * seed as u32;
    for tick in 0..vanishes_at + 480 {
        if tick == vanishes_at {
            round.teleport(player, at(29.0, -29.0));
            round.tuning().senses.alert_sight_m = 0.0;
        } else if tick == vanishes_at + 30 {
            round.teleport(player, hut);
            round.tuning().senses.alert_sight_m = 50.0;
        } else if fires && tick == vanishes_at + 60 {
            round.fire_along(player, Vec3::Y);
        }
        round.run(1);
        let squad = &round.game.world.squad;
        bodies.extend(squad.living().map(|(number, guard)| guard.body(number)));
        states.extend(squad.plans(&round.game.world.setup.tuning).iter().map(|plan| plan.state));
    }
    (bodies, round.log.into_iter().map(|(_, effect)| effect).collect(), states)
}

#[test]
fn where_a_silent_player_hides_changes_nothing_that_guards_do() {
    let map = village();
    let mut states = HashSet::new();
    for seed in 0..4 {
        let [first, second] = HUTS.map(|hut| play(&map, seed, hut, false));
        assert!(first == second, "seed {seed}");
        states.extend(first.2);
    }
    for state in [GuardState::Cover, GuardState::Flank, GuardState::CoveringFire, GuardState::Grenade] {
        assert!(states.contains(&state), "the fights had no {state:?}");
    }
    let [first, second] = HUTS.map(|hut| play(&map, 0, hut, true));
    assert!(first.0 != second.0, "a shot gives the player away");
}
