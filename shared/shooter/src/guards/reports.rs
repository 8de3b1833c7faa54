//! What the guards have told each other about the players. Only a sighting or a heard shot makes a report.

use std::collections::BTreeMap;

use glam::Vec3;
use sortie_core::{PlayerId, TICK_HZ, Tick};

use crate::tuning::TacticsTuning;

/// Guards act on a report for this long.
const FRESH_TICKS: u32 = 5 * TICK_HZ;
/// A player of whom there has been no word for this long may have been anywhere meanwhile.
const FORGET_TICKS: u32 = 20 * TICK_HZ;

/// The latest word of one player.
#[derive(Clone, Copy, Debug)]
pub(super) struct Report {
    pub(super) player: PlayerId,
    pub(super) place: Vec3,
    at: Tick,
    camp: Camp,
}

/// The place that a player has kept to, as far as the guards know.
#[derive(Clone, Copy, Debug)]
struct Camp {
    centre: Vec3,
    since: Tick,
    /// The number of the guard that first reported it.
    witness: u16,
    /// Whether a second guard has reported it too.
    is_confirmed: bool,
}

impl Report {
    /// Whether the player seems to have dug in.
    pub(super) fn is_camping(&self, tuning: &TacticsTuning, now: Tick) -> bool {
        self.camp.is_confirmed && now.since(self.camp.since) >= tuning.camp_ticks.into()
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Reports(BTreeMap<PlayerId, Report>);

impl Reports {
    /// Records that the guard of that number has seen or heard a player at `place`.
    pub(super) fn add(&mut self, witness: u16, player: PlayerId, place: Vec3, camp_m: f32, now: Tick) {
        let old = self.0.get(&player).filter(|old| now.since(old.at) < FORGET_TICKS);
        let mut camp = match old {
            Some(old) if old.camp.centre.distance(place) <= camp_m => old.camp,
            _ => Camp { centre: place, since: now, witness, is_confirmed: false },
        };
        camp.is_confirmed |= camp.witness != witness;
        self.0.insert(player, Report { player, place, at: now, camp });
    }

    /// Drops the reports of players who are out of the fight.
    pub(super) fn retain(&mut self, is_fighting: impl Fn(PlayerId) -> bool) {
        self.0.retain(|&player, _| is_fighting(player));
    }

    /// The report of that player, if it is fresh.
    pub(super) fn of(&self, player: PlayerId, now: Tick) -> Option<Report> {
        self.0.get(&player).copied().filter(|report| now.since(report.at) <= FRESH_TICKS)
    }

    /// The fresh report that is nearest to a place.
    pub(super) fn nearest(&self, place: Vec3, now: Tick) -> Option<Report> {
        let fresh = self.0.values().filter(|report| now.since(report.at) <= FRESH_TICKS);
        fresh.min_by(|a, b| a.place.distance(place).total_cmp(&b.place.distance(place))).copied()
    }
}
