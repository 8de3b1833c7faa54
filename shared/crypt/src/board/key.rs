//! Packs a board that is neither won nor lost into a key: the few 64-bit words that the solver stores.
//!
//! The first word holds the spikes' phase in 6 bits, then 14 for each hero. The rest are the board's own
//! bits for enemies and burst floors.

use super::{Board, Hero, HeroState};
use crate::{Cell, Direction};

const PHASE_BITS: usize = 6;
const HERO_BITS: usize = 14;

impl Board {
    pub(crate) fn key_words(&self) -> usize {
        1 + self.removed.len()
    }

    /// The number of turns after which all spikes are in the same phase again. It is at most 60.
    pub(crate) fn spike_cycle(&self) -> u32 {
        let periods: Vec<u32> = self.level.periods().map(u32::from).collect();
        (1..60_u32).find(|turns| periods.iter().all(|period| turns.is_multiple_of(*period))).unwrap_or(60)
    }

    pub(crate) fn write_key(&self, spike_cycle: u32, key: &mut [u64]) {
        key[0] = (self.turns % spike_cycle).into();
        for (index, hero) in self.heroes.iter().enumerate() {
            // No hero stays on the door, so the door's cell stands for a hero who has left, whatever its
            // facing.
            let facing = if hero.state == HeroState::Exited { 0 } else { hero.facing as u64 };
            let bits = hero.cell.x as u64 | (hero.cell.y as u64) << 6 | facing << 12;
            key[0] |= bits << (PHASE_BITS + HERO_BITS * index);
        }
        key[1..].copy_from_slice(&self.removed);
    }

    /// Restores the board that `key` was written from. The turn count is restored only modulo the spike
    /// cycle.
    pub(crate) fn read_key(&mut self, key: &[u64]) {
        self.turns = (key[0] & 63) as u32;
        for (index, hero) in self.heroes.iter_mut().enumerate() {
            let bits = key[0] >> (PHASE_BITS + HERO_BITS * index);
            let cell = Cell { x: (bits & 63) as i8, y: (bits >> 6 & 63) as i8 };
            let state = if cell == self.level.door() { HeroState::Exited } else { HeroState::Standing };
            *hero = Hero { cell, facing: Direction::ALL[(bits >> 12 & 3) as usize], state };
        }
        self.removed.copy_from_slice(&key[1..]);
    }
}
