//! Named places: spawns, waypoints and pickups.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use sortie_core::Angle;

use crate::limits::is_within;
use crate::{Limit, Map, MapError, Navmesh};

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
}

/// A map's markers. In a loaded map, no list is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Markers {
    /// Where players and guards enter.
    pub spawns: Vec<Spawn>,
    /// Where guards patrol.
    pub waypoints: Vec<Vec3>,
    /// The kind and position of each pickup.
    pub pickups: Vec<(Supply, Vec3)>,
}

impl Markers {
    pub(crate) fn validate(&self) -> Result<(), MapError> {
        for count in [self.spawns.len(), self.waypoints.len(), self.pickups.len()] {
            Limit::MARKERS.check(count)?;
            if count == 0 {
                return Err(MapError::InvalidData("it lacks spawns, waypoints or pickups"));
            }
        }
        // Spawns and waypoints stand on the navmesh, while a pickup stays wherever its author put it.
        let is_in_range = self.spawns.iter().all(|spawn| is_within(spawn.position, Navmesh::MAX_OFFSET_M))
            && self.waypoints.iter().all(|&waypoint| is_within(waypoint, Navmesh::MAX_OFFSET_M))
            && self.pickups.iter().all(|&(_, position)| is_within(position, Map::MAX_REACH_M));
        if is_in_range { Ok(()) } else { Err(MapError::InvalidData("a marker is out of range")) }
    }
}
