//! A party for the tests of assault and survival, which can be made to win without playing.

use std::sync::{Arc, LazyLock};

use glam::Vec3;
use sortie_core::{Game, PlayerId, TICK_HZ};
use sortie_map::Map;
use sortie_map_import::Blockout;

use crate::testing::{TestRound, range};
use crate::{Cargo, GuardKind, Mission, Objective, Rules, Status};

pub(super) const FIRST: PlayerId = PlayerId(0);
pub(super) const SECOND: PlayerId = PlayerId(1);

/// A floor 80 m across with a grid of blocks, so that there is always somewhere out of sight.
pub(super) fn town() -> Arc<Map> {
    static TOWN: LazyLock<Arc<Map>> = LazyLock::new(|| {
        let lines = [-30.0, -14.0, 6.0, 22.0];
        let corners = lines.into_iter().flat_map(|x| lines.map(|z| (x, z)));
        let town = corners
            .fold(Blockout::floor(80.0), |town, (x, z)| town.block([x, 0.0, z], [x + 8.0, 5.0, z + 8.0]));
        Arc::new(town.build().unwrap())
    });
    TOWN.clone()
}

/// A party on the range, against guards who do no harm.
pub(super) fn party(size: usize) -> TestRound {
    party_on(range(), Rules::Assault, size, 1)
}

pub(super) fn party_on(map: Arc<Map>, rules: Rules, size: usize, seed: u64) -> TestRound {
    let mut round = TestRound::refereed(map, rules, seed);
    let tuning = round.tuning();
    for difficulty in [&mut tuning.easy, &mut tuning.normal, &mut tuning.hard] {
        difficulty.damage_factor = 0.0;
    }
    for _ in 0..size {
        round.join();
    }
    round
}

pub(super) fn status(round: &TestRound, id: PlayerId) -> Status {
    round.game.own(id).status
}

/// The mission as a client has been told it.
pub(super) fn mission(round: &TestRound) -> &Mission {
    &round.replica.setup.mission
}

/// Where the party is told to go next.
pub(super) fn goal(round: &TestRound) -> Option<Vec3> {
    let place = match mission(round).objective.as_ref()? {
        Objective::Hold(task) | Objective::Extract { task, .. } => task.zone.centre,
        Objective::Sabotage(tasks) => tasks.iter().find(|task| task.percent < 100)?.zone.centre,
        Objective::Carry { cargo: Cargo::Lying(at), .. } => *at,
        Objective::Carry { to, .. } => to.centre,
        Objective::Boss(_) | Objective::Clear => return None,
    };
    Some(place.get())
}

/// Kills every living guard, and returns their kinds and places.
pub(super) fn kill_guards(round: &mut TestRound) -> Vec<(GuardKind, Vec3)> {
    let now = round.game.world.now;
    let mut killed = Vec::new();
    for guard in round.game.world.squad.guards.iter_mut().filter(|guard| guard.is_alive()) {
        guard.take_damage(u16::MAX, FIRST, Vec3::ZERO, now);
        killed.push((guard.kind, guard.feet));
    }
    killed
}

/// Keeps the living players at the goal and kills each guard as it comes, until the wave is over. Returns the guards'
/// kinds.
pub(super) fn win_wave(round: &mut TestRound) -> Vec<GuardKind> {
    let mut kinds = Vec::new();
    round.until(180 * TICK_HZ, |round| {
        kinds.extend(kill_guards(round).into_iter().map(|(kind, _)| kind));
        if let Some(goal) = goal(round) {
            let living: Vec<PlayerId> = round.game.world.living_players().map(|(id, _)| id).collect();
            for id in living {
                round.teleport(id, goal);
            }
        }
        !kinds.is_empty() && (status(round, FIRST).next_wave_at.0 > 0 || round.game.outcome().is_some())
    });
    kinds
}

/// A round, one tick old, whose first objective passes a test.
pub(super) fn opening_with(map: &Arc<Map>, size: usize, is_wanted: fn(&Objective) -> bool) -> TestRound {
    let mut rounds = (0..40).map(|seed| {
        let mut round = party_on(map.clone(), Rules::Assault, size, seed);
        round.run(1);
        round
    });
    rounds.find(|round| mission(round).objective.as_ref().is_some_and(is_wanted)).unwrap()
}
