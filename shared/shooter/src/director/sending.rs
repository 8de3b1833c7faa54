//! Sending groups of guards and swarms against the party.

use glam::Vec3;
use sortie_core::{PlayerId, TICK_HZ, Tick};
use sortie_map::Spawn;

use super::pacing::Reading;
use super::party::{active_players, party_size};
use super::placement::{Haste, Placement};
use super::spots::Spots;
use super::{Director, Entrance};
use crate::world::World;
use crate::{GuardKind, Pace};

/// The time between two guards of a group, and between two swarmers, for one player.
const GUARD_GAP_TICKS: u32 = 20;
const SWARMER_GAP_TICKS: u32 = 4;
/// A swarm pours in at one place until this many have come, and then at another.
const SWARMERS_PER_ENTRANCE: u16 = 50;
/// Once nobody has fired for this long in a cycle, a group enters close by and in the player's way.
const AMBUSH_AFTER_TICKS: u32 = 3 * TICK_HZ;

impl Director {
    /// A build-up comes from where a player is heading, and a peak from any side.
    pub(super) fn send_guards(
        &mut self,
        world: &mut World,
        spots: &Spots,
        reading: &Reading,
        goal: Option<Vec3>,
    ) {
        if self.entrance.as_ref().is_none_or(Entrance::is_spent) {
            let Some(group) = self.cycle.take_group(reading, &mut self.rng) else { return };
            let Some((id, feet)) = self.pick_target(world) else { return };
            let running = world.players[&id].avatar.velocity.get() / world.setup.tuning.player.run_mps;
            let to_goal = goal.map_or(Vec3::ZERO, |goal| (goal - feet).normalize_or_zero());
            let heading = (running + to_goal).with_y(0.0).normalize_or_zero();
            let haste = self.haste(world.now);
            let is_any_side = haste == Haste::Usual && self.pace() == Pace::Peak;
            let placement =
                Placement::for_guards(feet, if is_any_side { Vec3::ZERO } else { heading }, haste);
            self.entrance = Some(Entrance::of(group, GUARD_GAP_TICKS / reading.party_size, placement));
        }
        self.group_sent_at = world.now;
        let Some(entrance) = &mut self.entrance else { return };
        if let Some(spawn) = entrance.step(world, spots, &mut self.rng) {
            let target = entrance.target();
            let kind = self.roster.draw(world, &mut self.rng);
            self.spawn(world, kind, spawn, target);
            self.cycle.to_come = self.cycle.to_come.saturating_sub(1);
        }
    }

    pub(super) fn send_swarm(&mut self, world: &mut World, spots: &Spots) {
        if self.swarm_to_come > 0 && self.swarm_entrance.as_ref().is_none_or(Entrance::is_spent) {
            let Some((_, feet)) = self.pick_target(world) else { return };
            let swarmers = self.swarm_to_come.min(SWARMERS_PER_ENTRANCE);
            let gap_ticks = SWARMER_GAP_TICKS / party_size(world).isqrt();
            self.swarm_entrance = Some(Entrance::of(
                swarmers,
                gap_ticks,
                Placement::for_guards(feet, Vec3::ZERO, Haste::Usual),
            ));
        }
        let Some(entrance) = &mut self.swarm_entrance else { return };
        if let Some(spawn) = entrance.step(world, spots, &mut self.rng) {
            let target = entrance.target();
            self.spawn(world, GuardKind::Swarmer, spawn, target);
            self.swarm_to_come -= 1;
        }
    }

    /// A cycle's first shots come promptly, and a lull in it is ended by an ambush.
    fn haste(&self, now: Tick) -> Haste {
        let last_action_at = self.stragglers.last_action_at;
        if now.since(last_action_at.max(self.cycle_began_at)) >= AMBUSH_AFTER_TICKS {
            Haste::Ambush
        } else if last_action_at < self.cycle_began_at {
            Haste::Prompt
        } else {
            Haste::Usual
        }
    }

    /// The calmer of two players picked at random, so that the fight finds whoever has least of it.
    fn pick_target(&mut self, world: &World) -> Option<(PlayerId, Vec3)> {
        let players = active_players(world);
        let pair = [(); 2].map(|()| self.rng.pick(&players).copied());
        pair.into_iter().flatten().min_by(|a, b| self.stress.of(a.0).total_cmp(&self.stress.of(b.0)))
    }

    /// Puts a guard on the map with orders to search a place. It learns nothing more until it sees or hears it.
    fn spawn(&mut self, world: &mut World, kind: GuardKind, spawn: Spawn, target: Vec3) {
        let now = world.now;
        if let Some(number) = world.squad.free_number(now) {
            world.spawn_guard(number, kind, spawn).investigate(target, now);
            self.stragglers.note(number, now);
        }
    }
}
