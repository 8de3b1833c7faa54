//! Which kinds of guard a wave is made of.

use sortie_core::Rng;

use super::party::party_size;
use crate::GuardKind::{self, Heavy, Medic, Rifleman, Rusher, ShieldBearer, Sniper};
use crate::world::World;

/// Each level after the first brings this many new kinds.
const KINDS_PER_LEVEL: usize = 2;
/// Each wave has one kind that is this many times as common as usual.
const FEATURED_FACTOR: f32 = 2.0;
/// One sniper and one medic may live at a time, and one more of each for this many players.
const PLAYERS_PER_SPECIALIST: u32 = 3;
/// The first swarm comes at this level or the next, and the others follow after as many levels or one fewer.
const SWARM_LEVELS: u32 = 3;

pub(super) struct Roster {
    /// The kinds in the order in which this round brings them in.
    order: [GuardKind; 6],
    /// How many of those may come in this wave, and how many have been seen.
    allowed: usize,
    introduced: usize,
    level: u32,
    featured: GuardKind,
    /// The guards that have been drawn in this wave.
    drawn: u32,
    next_swarm_level: u32,
}

impl Roster {
    pub(super) fn new(rng: &mut Rng) -> Self {
        let mut order = [Rifleman, Rusher, ShieldBearer, Sniper, Medic, Heavy];
        shuffle(&mut order[2..5], rng);
        let next_swarm_level = SWARM_LEVELS + rng.below(2);
        Self { order, allowed: 1, introduced: 1, level: 1, featured: Rifleman, drawn: 0, next_swarm_level }
    }

    /// `level` is the wave's number, plus one for each earlier chapter of the campaign.
    pub(super) fn begin_wave(&mut self, level: u32, rng: &mut Rng) {
        self.level = level;
        self.allowed = (1 + KINDS_PER_LEVEL * (level as usize - 1)).min(self.order.len());
        self.featured = self.order[rng.below(self.allowed as u32) as usize];
        self.drawn = 0;
    }

    /// Whether a swarm is due in this wave. If so, the next is put off.
    pub(super) fn take_swarm(&mut self, rng: &mut Rng) -> bool {
        let is_due = self.level >= self.next_swarm_level;
        if is_due {
            self.next_swarm_level = self.level + SWARM_LEVELS - rng.below(2);
        }
        is_due
    }

    /// The kind of the next guard. A wave opens with a rifleman, and then every other guard is of a kind that has
    /// not been seen yet, for as long as there is one.
    pub(super) fn draw(&mut self, world: &World, rng: &mut Rng) -> GuardKind {
        self.drawn += 1;
        if self.drawn == 1 {
            return Rifleman;
        }
        if self.introduced < self.allowed && self.drawn.is_multiple_of(2) {
            self.introduced += 1;
            return self.order[self.introduced - 1];
        }
        let kinds = &self.order[..self.introduced];
        let weights: Vec<f32> = kinds.iter().map(|&kind| self.weight(kind, world)).collect();
        let mut lot = rng.between(0.0, weights.iter().sum());
        for (&kind, weight) in kinds.iter().zip(weights) {
            lot -= weight;
            if lot < 0.0 {
                return kind;
            }
        }
        Rifleman
    }

    /// How common a kind is. Heavies grow commoner for ever, which keeps survival growing once the map is full.
    fn weight(&self, kind: GuardKind, world: &World) -> f32 {
        let is_at_limit = || {
            let living = world.squad.living().filter(|(_, guard)| guard.kind == kind).count();
            living as u32 > party_size(world) / PLAYERS_PER_SPECIALIST
        };
        let usual = match kind {
            Rifleman => 5.0,
            Rusher => 2.5,
            Heavy => 0.15 * self.level as f32,
            Sniper | Medic if is_at_limit() => 0.0,
            _ => 1.0,
        };
        if kind == self.featured { FEATURED_FACTOR * usual } else { usual }
    }
}

/// Puts items in a random order.
pub(crate) fn shuffle<T>(items: &mut [T], rng: &mut Rng) {
    for last in 1..items.len() {
        items.swap(last, rng.below(last as u32 + 1) as usize);
    }
}
