//! What a party is told of its fight against the guards: the pace, the objective, the boss and dropped supplies.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use sortie_core::{Coarse, PlayerId, Tick};
use sortie_map::Supply;

/// The state of an assault or of a survival round. It is empty in a contest between players.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Mission {
    /// What the director is doing.
    pub pace: Pace,
    /// What the party must do to end this wave. There is none between two waves.
    pub objective: Option<Objective>,
    /// The supplies that the director has put on the map.
    pub drops: Vec<SupplyDrop>,
}

impl Mission {
    /// The most supplies that are on the map at once.
    pub const MAX_DROPS: usize = 8;
    /// The most machines that one objective has.
    pub const MAX_MACHINES: usize = 4;

    /// Cuts the lists to their limits, which only a hostile server exceeds. A client draws all that they hold.
    pub(crate) fn truncate(&mut self) {
        self.drops.truncate(Self::MAX_DROPS);
        if let Some(Objective::Sabotage(machines)) = &mut self.objective {
            machines.truncate(Self::MAX_MACHINES);
        }
    }
}

/// The parts of the director's cycle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pace {
    /// Guards come a few at a time.
    #[default]
    BuildUp,
    /// Guards come as fast as they can.
    Peak,
    /// No new guards come.
    Rest,
}

/// A task for the whole party. None needs a button: players work by standing in the right place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Objective {
    /// Stay in a zone for long enough.
    Hold(Task),
    /// Plant a charge on each of these machines, in any order.
    Sabotage(Vec<Task>),
    /// Bring a power cell to a zone.
    Carry {
        /// Where the cell is.
        cargo: Cargo,
        /// Where it must go.
        to: Zone,
    },
    /// Gather at a landing zone.
    Extract {
        /// The zone, and the progress of the call for the plane.
        task: Task,
        /// How many more players must be in the zone for the call to go on.
        missing: u8,
    },
    /// Kill the boss.
    Boss(BossState),
    /// Kill every guard of the wave.
    Clear,
}

/// A round patch of floor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Zone {
    /// The middle, which is on the floor.
    pub centre: Coarse,
    /// The radius, in tenths of a metre.
    pub radius_dm: u8,
}

impl Zone {
    /// Feet that are further above or below the middle than this are on another storey.
    const HALF_HEIGHT_M: f32 = 2.0;

    /// The radius.
    pub fn radius_m(self) -> f32 {
        f32::from(self.radius_dm) / 10.0
    }

    /// Whether someone whose feet are there is in the zone.
    pub fn contains(self, feet: Vec3) -> bool {
        let offset = feet - self.centre.get();
        offset.y.abs() <= Self::HALF_HEIGHT_M && offset.with_y(0.0).length() <= self.radius_m()
    }
}

/// Work that goes on while players stand in a zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Task {
    /// Where to stand.
    pub zone: Zone,
    /// How much is done. It is 100 only once all of it is.
    pub percent: u8,
    /// Whether the work is going on now.
    pub is_advancing: bool,
}

/// Where the thing to be carried is. It is always in one of these states, so it cannot be lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cargo {
    /// It lies on the floor, for a living player to touch.
    Lying(Coarse),
    /// That player has it.
    Carried(PlayerId),
}

/// A supply that lies on the floor until someone takes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SupplyDrop {
    /// What it is.
    pub supply: Supply,
    /// Where it lies.
    pub at: Coarse,
}

/// What the party is told of the boss. Its body is an entity, like any guard's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BossState {
    /// Its [number](crate::Fighter::Guard).
    pub guard: u16,
    /// The phase, from 1 to [`Self::PHASES`]. Each has an equal share of the boss's health.
    pub phase: u8,
    /// The attack that it is about to make.
    pub tell: Option<Tell>,
}

impl BossState {
    /// How many phases a boss has.
    pub const PHASES: u8 = 3;
}

/// The warning before one of the boss's attacks.
#[derive(Clone, Debug, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tell {
    /// What is coming, and where.
    pub attack: BossAttack,
    /// When the warning began.
    pub since: Tick,
    /// When the attack lands.
    pub lands_at: Tick,
}

impl Tell {
    /// How much of the warning's time has passed at `tick`, from 0 to 1.
    pub fn elapsed_share(self, tick: f64) -> f32 {
        let length = f64::from(self.lands_at.0) - f64::from(self.since.0);
        ((tick - f64::from(self.since.0)) / length.max(1.0)).clamp(0.0, 1.0) as f32
    }
}

/// The boss's attacks, each with the floor that it will strike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BossAttack {
    /// A blow on the ground round the boss.
    Slam(Zone),
    /// Shells that fall on these zones.
    Barrage([Zone; 3]),
    /// A run in a straight line, which strikes a lane as wide as the zone in which it ends.
    Charge {
        /// Where the run begins.
        from: Coarse,
        /// Where it ends.
        to: Zone,
    },
}

#[cfg(test)]
mod tests {
    use sortie_core::{Game, Replica};

    use super::*;
    use crate::testing::TestRound;
    use crate::{Event, Rules, ShooterReplica};

    fn zone() -> Zone {
        Zone { centre: Coarse::new(Vec3::ZERO), radius_dm: 50 }
    }

    #[test]
    fn a_replica_keeps_no_more_drops_or_machines_than_a_mission_can_have() {
        let mission = |drops, machines| Mission {
            pace: Pace::Peak,
            objective: Some(Objective::Sabotage(vec![
                Task { zone: zone(), percent: 0, is_advancing: false };
                machines
            ])),
            drops: vec![SupplyDrop { supply: Supply::Health, at: zone().centre }; drops],
        };
        let fullest = mission(Mission::MAX_DROPS, Mission::MAX_MACHINES);
        let mut setup = TestRound::sandbox(Rules::Assault).game.setup(PlayerId(0));
        setup.mission = mission(500, 500);
        let mut replica = ShooterReplica::open(setup, PlayerId(0)).unwrap();
        assert_eq!(replica.setup.mission, fullest);
        for (sent, kept) in [(mission(1, 3), mission(1, 3)), (mission(500, 500), fullest)] {
            replica.apply(Event::Mission(sent), &mut Vec::new());
            assert_eq!(replica.setup.mission, kept);
        }
    }

    #[test]
    fn a_warning_is_full_just_as_its_attack_lands() {
        let tell = Tell { attack: BossAttack::Slam(zone()), since: Tick(100), lands_at: Tick(180) };
        assert_eq!([90.0, 120.0, 180.0, 500.0].map(|tick| tell.elapsed_share(tick)), [0.0, 0.25, 1.0, 1.0]);
        assert_eq!(Tell { lands_at: Tick(100), ..tell }.elapsed_share(100.0), 0.0);
    }
}
