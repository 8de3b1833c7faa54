//! Bringing a power cell to a zone.

use glam::Vec3;
use sortie_core::{Coarse, PlayerId};
use sortie_map::Walker;

use crate::director::party::active_players;
use crate::world::World;
use crate::{Cargo, Zone};

/// How near a player must come to pick the cell up.
const REACH_M: f32 = 1.6;
/// A carrier is on the navmesh if it is no further than this under their waist.
const FOOTING_DEPTH_M: f32 = 1.6;

pub(super) struct Carry {
    pub(super) carrier: Option<PlayerId>,
    /// Where the cell lies, or would if it were dropped now: the last place on the navmesh that its carrier passed.
    /// So a carrier who falls out of the map leaves it at the edge.
    pub(super) resting_place: Vec3,
    pub(super) to: Zone,
    pub(super) is_delivered: bool,
}

impl Carry {
    pub(super) fn new(from: Vec3, to: Zone) -> Self {
        Self { carrier: None, resting_place: from, to, is_delivered: false }
    }

    pub(super) fn cargo(&self) -> Cargo {
        self.carrier.map_or(Cargo::Lying(Coarse::new(self.resting_place)), Cargo::Carried)
    }

    /// A carrier who is down or idle drops the cell, and any other player who touches it picks it up.
    pub(super) fn step(&mut self, world: &World) {
        let players = active_players(world);
        let carrier = players.iter().find(|&&(id, _)| Some(id) == self.carrier);
        let holder = carrier.or_else(|| players.iter().find(|&&(_, feet)| self.can_reach(world, feet)));
        self.carrier = holder.map(|&(id, _)| id);
        let Some(&(_, feet)) = holder else { return };
        if let Some(place) = world.map.navmesh.under(feet + Vec3::Y, FOOTING_DEPTH_M) {
            self.resting_place = Walker::floor_under(&world.map.solid, place.point);
        }
        self.is_delivered |= self.to.contains(feet);
    }

    fn can_reach(&self, world: &World, feet: Vec3) -> bool {
        feet.distance(self.resting_place) <= REACH_M
            && world.map.solid.is_clear(feet + Vec3::Y, self.resting_place + Vec3::Y)
    }
}
