//! Work that is done by standing in a zone: holding it, planting a charge, or calling the plane.

use glam::Vec3;
use sortie_core::Coarse;

use crate::director::party::active_players;
use crate::world::World;
use crate::{Task, Zone};

pub(super) fn zone(centre: Vec3, radius_dm: u8) -> Zone {
    Zone { centre: Coarse::new(centre), radius_dm }
}

/// Work that has been done is never lost, not even when the zone is moved.
pub(super) struct Work {
    pub(super) zone: Zone,
    pub(super) done_ticks: u16,
    needed_ticks: u16,
    pub(super) is_advancing: bool,
}

impl Work {
    pub(super) fn new(zone: Zone, needed_ticks: u16) -> Self {
        Self { zone, done_ticks: 0, needed_ticks, is_advancing: false }
    }

    pub(super) fn is_done(&self) -> bool {
        self.done_ticks >= self.needed_ticks
    }

    /// Goes on if a living player is in the zone.
    pub(super) fn step(&mut self, world: &World) {
        self.advance_if(world.living_players().any(|(_, player)| self.zone.contains(player.feet())));
    }

    fn advance_if(&mut self, is_manned: bool) {
        self.is_advancing = is_manned && !self.is_done();
        self.done_ticks += u16::from(self.is_advancing);
    }

    pub(super) fn task(&self) -> Task {
        let percent = (100 * u32::from(self.done_ticks) / u32::from(self.needed_ticks)) as u8;
        Task { zone: self.zone, percent, is_advancing: self.is_advancing && !self.is_done() }
    }
}

/// The call for the plane, which needs most of the party. Idle and downed players are not waited for at all, and
/// the others only for a while, as they may be stuck.
pub(super) struct Extraction {
    pub(super) work: Work,
    pub(super) missing: u8,
    /// How long players have stood in the zone with too few others.
    pub(super) waited_ticks: u16,
}

impl Extraction {
    pub(super) fn new(work: Work) -> Self {
        Self { work, missing: 0, waited_ticks: 0 }
    }

    pub(super) fn step(&mut self, world: &World) {
        let players = active_players(world);
        let present = players.iter().filter(|&&(_, feet)| self.work.zone.contains(feet)).count();
        let is_patient = self.waited_ticks < world.setup.tuning.objectives.gather_ticks;
        let needed = if is_patient { players.len() / 2 + 1 } else { 1 };
        self.missing = needed.saturating_sub(present) as u8;
        self.waited_ticks += u16::from(present > 0 && self.missing > 0);
        self.work.advance_if(self.missing == 0);
    }
}
