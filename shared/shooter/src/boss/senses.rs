//! Where the boss has lately seen or heard each player. It aims its attacks by nothing else.

use std::collections::BTreeMap;

use glam::Vec3;
use sortie_core::{PlayerId, TICK_HZ, Tick};

use crate::aim::Cone;
use crate::budget::BOSS_SIGHT_CHECKS;
use crate::combat::{CHEST_M, HEAD_M};
use crate::guards::Guard;
use crate::shortlist::cheapest_first;
use crate::world::World;
use crate::{Effect, Fighter};

/// The boss looks round this often.
const LOOK_EVERY_TICKS: u32 = 6;
/// It hears the footsteps of a player who is this near, whichever way it faces and whatever is between.
const FOOTSTEPS_M: f32 = 7.0;
/// It tells where a shot came from, at any range, if the shot is aimed this near to its chest.
const NEAR_MISS_M: f32 = 3.0;
/// It forgets a place after this long.
const MEMORY_TICKS: u32 = 4 * TICK_HZ;

#[derive(Default)]
pub(super) struct BossSenses {
    /// Where each player's feet were, and when.
    traces: BTreeMap<PlayerId, (Vec3, Tick)>,
}

impl BossSenses {
    /// Listens to this tick's shots, and looks round if that is due.
    pub(super) fn update(&mut self, body: &Guard, world: &World, effects: &[Effect]) {
        self.listen(body, world, effects);
        if world.now.0.is_multiple_of(LOOK_EVERY_TICKS) {
            self.look(body, world);
            self.traces.retain(|id, (_, at)| {
                world.now.since(*at) < MEMORY_TICKS && world.players.get(id).is_some_and(|it| it.is_alive())
            });
        }
    }

    /// The places at which the boss believes players to be.
    pub(super) fn places(&self) -> impl Iterator<Item = Vec3> {
        self.traces.values().map(|&(place, _)| place)
    }

    /// The place of the player whom the boss has noticed last.
    pub(super) fn latest(&self) -> Option<Vec3> {
        self.traces.values().max_by_key(|(_, at)| *at).map(|&(place, _)| place)
    }

    fn listen(&mut self, body: &Guard, world: &World, effects: &[Effect]) {
        let tuning = &world.setup.tuning;
        let chest = body.feet + Vec3::Y * CHEST_M * tuning.guard(body.kind).scale;
        for effect in effects {
            if let Effect::Shot(shot) = effect
                && let Fighter::Player(id) = shot.by
                && let Some(player) = world.players.get(&id)
            {
                let way = chest - shot.origin.get();
                let is_near_miss = way.distance(shot.aim.forward() * way.length()) <= NEAR_MISS_M;
                if is_near_miss || way.length() <= tuning.senses.hearing_m {
                    self.traces.insert(id, (player.feet(), world.now));
                }
            }
        }
    }

    fn look(&mut self, body: &Guard, world: &World) {
        let tuning = &world.setup.tuning;
        let cone = Cone::new(body.look.yaw, tuning.senses.sight_cone_deg);
        // Under a low ceiling, the boss's own head sees nothing.
        let eyes = [HEAD_M, HEAD_M * tuning.guard(body.kind).scale].map(|it| body.feet + Vec3::Y * it);
        let mut in_view = Vec::new();
        for (id, player) in world.living_players() {
            let way = player.feet() - body.feet;
            if way.length() <= FOOTSTEPS_M {
                self.traces.insert(id, (player.feet(), world.now));
            } else if way.length() <= tuning.senses.alert_sight_m && cone.contains(way) {
                in_view.push((way.length(), (id, player.pose())));
            }
        }
        for (id, pose) in cheapest_first(in_view.into_iter()).take(BOSS_SIGHT_CHECKS) {
            let [_, head_m] = pose.aim_heights_m();
            if eyes.iter().any(|&eye| world.map.solid.is_clear(eye, pose.feet + Vec3::Y * head_m)) {
                self.traces.insert(id, (pose.feet, world.now));
            }
        }
    }
}
