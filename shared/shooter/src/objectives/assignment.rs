//! An objective that has a place on the map, from when it is set until it is done.

use glam::Vec3;
use sortie_core::{Coarse, PlayerId};
use sortie_map::Walker;

use super::carry::Carry;
use super::plan::ObjectiveKind;
use super::sites::SiteFinder;
use super::watchdog::{Trouble, Watchdog};
use super::work::{Extraction, Work, zone};
use crate::director::Focus;
use crate::director::party::{active_players, distance_to_party_m};
use crate::director::sizing::earlier_chapters;
use crate::director::spots::Spots;
use crate::world::World;
use crate::{Mission, Objective};

/// The distances from the party to a zone, from one machine to the next, and from the cell to its zone.
const TO_ZONE_M: [f32; 2] = [30.0, 45.0];
const TO_MACHINE_M: [f32; 2] = [22.0, 34.0];
const TO_CARRY_M: [f32; 2] = [45.0, 65.0];
/// An objective that has stalled moves to this distance from a player. If it stalls again, it moves to their feet.
const AFTER_STALL_M: [f32; 2] = [8.0, 16.0];
const HOLD_RADIUS_DM: u8 = 60;
const MACHINE_RADIUS_DM: u8 = 25;
const DELIVERY_RADIUS_DM: u8 = 30;
const LANDING_RADIUS_DM: u8 = 70;
/// The machines to sabotage. The campaign's last chapter has [`Mission::MAX_MACHINES`].
const MACHINES: usize = 3;

enum Job {
    Hold(Work),
    Sabotage(Vec<Work>),
    Carry(Carry),
    Extract(Extraction),
}

pub(crate) struct Assignment {
    job: Job,
    watchdog: Watchdog,
    has_stalled: bool,
}

impl Assignment {
    /// Finds the sites for an objective. Returns `None` for a kind that has none.
    pub(crate) fn new(
        kind: ObjectiveKind,
        world: &World,
        spots: &Spots,
        sites: &mut SiteFinder,
    ) -> Option<Self> {
        let tuning = &world.setup.tuning.objectives;
        let mut place = sites.rng.pick(&active_players(world))?.1;
        let mut next_site = |distance_m| {
            place = sites.find(&world.map, spots, place, distance_m);
            place
        };
        let job = match kind {
            ObjectiveKind::Hold => {
                Job::Hold(Work::new(zone(next_site(TO_ZONE_M), HOLD_RADIUS_DM), tuning.hold_ticks))
            }
            ObjectiveKind::Sabotage => {
                let machine =
                    |_| Work::new(zone(next_site(TO_MACHINE_M), MACHINE_RADIUS_DM), tuning.sabotage_ticks);
                let count = if earlier_chapters(world) >= 2 { Mission::MAX_MACHINES } else { MACHINES };
                Job::Sabotage((0..count).map(machine).collect())
            }
            ObjectiveKind::Carry => {
                let from = next_site(TO_ZONE_M);
                Job::Carry(Carry::new(from, zone(next_site(TO_CARRY_M), DELIVERY_RADIUS_DM)))
            }
            ObjectiveKind::Extract => {
                let landing = zone(next_site(TO_ZONE_M), LANDING_RADIUS_DM);
                Job::Extract(Extraction::new(Work::new(landing, tuning.extract_ticks)))
            }
            ObjectiveKind::Boss(_) | ObjectiveKind::Clear => return None,
        };
        Some(Self { job, watchdog: Watchdog::new(world.now), has_stalled: false })
    }

    /// Goes on with the work, and moves the objective if it cannot be done where it is.
    pub(crate) fn step(&mut self, world: &World, spots: &Spots, sites: &mut SiteFinder) {
        match &mut self.job {
            Job::Hold(work) => work.step(world),
            Job::Sabotage(machines) => {
                for machine in machines {
                    machine.step(world);
                }
            }
            Job::Carry(carry) => carry.step(world),
            Job::Extract(extraction) => extraction.step(world),
        }
        let carrier = self.carrier();
        let able = active_players(world).into_iter().filter(|&(id, _)| carrier.is_none_or(|it| it == id));
        let players: Vec<Vec3> = able.map(|(_, feet)| feet).collect();
        let goals = self.goals();
        let Some(trouble) = self.watchdog.step(world, &players, &goals, self.progress()) else { return };
        let Some(&feet) = sites.rng.pick(&players) else { return };
        let site = match trouble {
            Trouble::OutOfReach => sites.find(&world.map, spots, feet, TO_MACHINE_M),
            Trouble::Stalled if self.has_stalled => Walker::floor_under(&world.map.solid, feet),
            Trouble::Stalled => sites.find(&world.map, spots, feet, AFTER_STALL_M),
        };
        self.has_stalled |= trouble == Trouble::Stalled;
        self.move_first_goal(site);
    }

    pub(crate) fn is_done(&self) -> bool {
        self.goals().is_empty()
    }

    pub(crate) fn carrier(&self) -> Option<PlayerId> {
        if let Job::Carry(carry) = &self.job { carry.carrier } else { None }
    }

    /// Has a player who is leaving put the cell down.
    pub(crate) fn release(&mut self, id: PlayerId) {
        if let Job::Carry(carry) = &mut self.job {
            carry.carrier.take_if(|carrier| *carrier == id);
        }
    }

    pub(crate) fn focus(&self, world: &World) -> Focus {
        let is_working = self.carrier().is_some() || self.works().iter().any(|work| work.is_advancing);
        let distance_m = |&goal: &Vec3| distance_to_party_m(world, goal);
        let goal = self.goals().into_iter().min_by(|a, b| distance_m(a).total_cmp(&distance_m(b)));
        Focus { goal, is_working }
    }

    pub(crate) fn objective(&self) -> Objective {
        match &self.job {
            Job::Hold(work) => Objective::Hold(work.task()),
            Job::Sabotage(machines) => Objective::Sabotage(machines.iter().map(Work::task).collect()),
            Job::Carry(carry) => Objective::Carry { cargo: carry.cargo(), to: carry.to },
            Job::Extract(Extraction { work, missing, .. }) => {
                Objective::Extract { task: work.task(), missing: *missing }
            }
        }
    }

    fn works(&self) -> &[Work] {
        match &self.job {
            Job::Hold(work) | Job::Extract(Extraction { work, .. }) => std::slice::from_ref(work),
            Job::Sabotage(machines) => machines,
            Job::Carry(_) => &[],
        }
    }

    /// The places at which something is still to be done.
    fn goals(&self) -> Vec<Vec3> {
        match &self.job {
            Job::Carry(carry) if carry.is_delivered => Vec::new(),
            Job::Carry(carry) if carry.carrier.is_some() => vec![carry.to.centre.get()],
            Job::Carry(carry) => vec![carry.resting_place],
            _ => self
                .works()
                .iter()
                .filter(|work| !work.is_done())
                .map(|work| work.zone.centre.get())
                .collect(),
        }
    }

    fn move_first_goal(&mut self, site: Vec3) {
        let zone = match &mut self.job {
            Job::Carry(carry) if carry.carrier.is_none() => {
                carry.resting_place = site;
                None
            }
            Job::Carry(carry) => Some(&mut carry.to),
            Job::Hold(work) | Job::Extract(Extraction { work, .. }) => Some(&mut work.zone),
            Job::Sabotage(machines) => machines.iter_mut().find(|it| !it.is_done()).map(|it| &mut it.zone),
        };
        if let Some(zone) = zone {
            zone.centre = Coarse::new(site);
        }
    }

    /// A number that changes whenever the party gets on with the objective.
    fn progress(&self) -> u32 {
        let done_ticks: u32 = self.works().iter().map(|work| u32::from(work.done_ticks)).sum();
        match &self.job {
            Job::Carry(carry) => carry.carrier.is_some().into(),
            Job::Extract(extraction) => done_ticks + u32::from(extraction.waited_ticks),
            Job::Hold(_) | Job::Sabotage(_) => done_ticks,
        }
    }
}
