//! Named places: spawns, waypoints, pickups, jump pads, barrels and the bases of the flags.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use sortie_core::Angle;

use crate::limits::is_within;
use crate::{JumpPad, Limit, Map, MapError, Navmesh};

/// A place to enter the map.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spawn {
    /// Where the feet go.
    pub position: Vec3,
    /// The direction to face. Zero is along −z, and the angle grows to the left.
    pub yaw: Angle,
}

/// The kind of a pickup.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Supply {
    /// From a marker named `pickup_health`.
    Health,
    /// From a marker named `pickup_ammo`.
    Ammo,
    /// From a marker named `pickup_shotgun`.
    Shotgun,
    /// From a marker named `pickup_marksman`.
    Marksman,
    /// From a marker named `pickup_launcher`.
    Launcher,
    /// From a marker named `pickup_armour`.
    Armour,
    /// From a marker named `pickup_overdrive`. It is the timed power-up.
    Overdrive,
}

/// How many players a map suits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerRange {
    /// With fewer players than this, the map feels empty.
    pub min: u8,
    /// With more players than this, lives end too soon after they begin.
    pub max: u8,
}

impl PlayerRange {
    /// The range of a map that does not say.
    pub const ANY: Self = Self { min: 1, max: u8::MAX };
}

impl Default for PlayerRange {
    fn default() -> Self {
        Self::ANY
    }
}

/// A map's markers. A loaded map has at least one spawn, one waypoint and one pickup.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Markers {
    /// Where players and guards enter.
    pub spawns: Vec<Spawn>,
    /// More spawns, which only an assault uses. They are too exposed for players who fight each other.
    pub assault_spawns: Vec<Spawn>,
    /// Where guards patrol.
    pub waypoints: Vec<Vec3>,
    /// The kind and position of each pickup.
    pub pickups: Vec<(Supply, Vec3)>,
    /// The jump pads.
    pub pads: Vec<JumpPad>,
    /// The places on the floor at which explosive barrels stand.
    pub barrels: Vec<Vec3>,
    /// Where each [team](sortie_core::Team)'s flag stands.
    pub bases: [Vec3; 2],
    /// How many players the map suits.
    pub suits: PlayerRange,
    /// How many it suits in a deathmatch, where each player has twice the enemies that they have in teams.
    pub deathmatch_suits: PlayerRange,
}

impl Markers {
    /// The most jump pads in a map. Each moving player is tested against all of them in each tick.
    pub const MAX_PADS: usize = 64;
    /// The most explosive barrels in a map.
    pub const MAX_BARRELS: usize = 64;

    /// The spawns of both kinds.
    pub fn all_spawns(&self) -> impl Iterator<Item = &Spawn> {
        self.spawns.iter().chain(&self.assault_spawns)
    }

    pub(crate) fn validate(&self) -> Result<(), MapError> {
        Limit::MARKERS.check(self.assault_spawns.len())?;
        for count in [self.spawns.len(), self.waypoints.len(), self.pickups.len()] {
            Limit::MARKERS.check(count)?;
            if count == 0 {
                return Err(MapError::InvalidData("it lacks spawns, waypoints or pickups"));
            }
        }
        if self.pads.len() > Self::MAX_PADS || self.barrels.len() > Self::MAX_BARRELS {
            return Err(MapError::InvalidData("it has too many jump pads or barrels"));
        }
        // A pickup stays wherever its author put it, while every other marker stands on the floor.
        let spawns = self.all_spawns().map(|spawn| &spawn.position);
        let pads = self.pads.iter().map(|pad| &pad.position);
        let mut on_floor = spawns.chain(pads).chain(&self.waypoints).chain(&self.barrels).chain(&self.bases);
        let is_in_range = on_floor.all(|&place| is_within(place, Navmesh::MAX_OFFSET_M))
            && self.pickups.iter().all(|&(_, position)| is_within(position, Map::MAX_REACH_M))
            && self.pads.iter().all(|pad| pad.position.distance(pad.target) <= JumpPad::MAX_THROW_M);
        if is_in_range { Ok(()) } else { Err(MapError::InvalidData("a marker is out of range")) }
    }
}
