//! A group of guards that come on to the map at one place, one after another.

use glam::Vec3;
use sortie_core::{Rng, Tick};
use sortie_map::Spawn;

use super::party::nearest_player;
use super::placement::{Haste, Placement, Progress, Standard};
use super::spots::Spots;
use crate::Look;
use crate::world::World;

pub(crate) struct Entrance {
    /// The guards that have yet to come through it.
    waiting: u16,
    gap_ticks: u32,
    next_at: Tick,
    placement: Placement,
    /// The place that has been found, and the standard that it must go on meeting.
    door: Option<(Vec3, Standard)>,
}

impl Entrance {
    /// An entrance for one guard, near a player's feet.
    pub(crate) fn for_one(near: Vec3) -> Self {
        Self::of(1, 0, Placement::for_guards(near, Vec3::ZERO, Haste::Usual))
    }

    pub(super) fn of(guards: u16, gap_ticks: u32, placement: Placement) -> Self {
        Self { waiting: guards, gap_ticks, next_at: Tick(0), placement, door: None }
    }

    pub(super) fn is_spent(&self) -> bool {
        self.waiting == 0
    }

    /// The feet of the player that the guards are sent against, as they stood when the place was chosen.
    pub(super) fn target(&self) -> Vec3 {
        self.placement.near
    }

    /// Returns where the next guard enters, if one does in this tick. The entrance moves if a player has come too
    /// near to it, or into sight of it.
    pub(crate) fn step(&mut self, world: &World, spots: &Spots, rng: &mut Rng) -> Option<Spawn> {
        if self.is_spent() || world.now < self.next_at {
            return None;
        }
        if self.door.is_some_and(|(feet, standard)| !standard.is_discreet(world, feet)) {
            self.search_again(world);
        }
        if self.door.is_none() {
            match self.placement.step(world, spots, rng) {
                Progress::Searching => return None,
                Progress::Found(feet, standard) => self.door = Some((feet, standard)),
                Progress::Failed => {
                    // No spot has room to stand, but a map always has a spawn.
                    self.search_again(world);
                    return Some(self.admit(world.map.markers.spawns[0].position, world.now));
                }
            }
        }
        self.door.map(|(feet, _)| self.admit(feet, world.now))
    }

    fn admit(&mut self, feet: Vec3, now: Tick) -> Spawn {
        self.waiting -= 1;
        self.next_at = now + self.gap_ticks;
        Spawn { position: feet, yaw: Look::along(self.target() - feet).yaw }
    }

    fn search_again(&mut self, world: &World) {
        let near = nearest_player(world, self.target()).unwrap_or(self.target());
        self.placement = Placement::for_guards(near, Vec3::ZERO, Haste::Usual);
        self.door = None;
    }
}
