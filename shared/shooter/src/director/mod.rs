//! The director, which decides when and where guards and supplies appear. `docs/assault.md` describes it.
//!
//! | module | job |
//! | --- | --- |
//! | `stress`, `party` | How hard pressed the players are, and which of them count |
//! | `pacing` | Build-up, peak and rest |
//! | `sizing`, `roster` | How many guards come, and of which kinds |
//! | `sending`, `spots`, `sight`, `placement`, `entrance` | Where things appear |
//! | `stragglers` | Guards that have lost the fight |
//! | `supplies` | Health, ammunition and weapons |

mod entrance;
mod pacing;
pub(crate) mod party;
mod placement;
mod roster;
mod sending;
pub(crate) mod sight;
pub(crate) mod sizing;
pub(crate) mod spots;
mod stragglers;
mod stress;
mod supplies;

pub(crate) use entrance::Entrance;
use glam::Vec3;
use pacing::{Cycle, Reading};
use party::party_size;
use roster::Roster;
pub(crate) use roster::shuffle;
use sortie_core::{Rng, TICK_HZ, Tick};
use spots::Spots;
use stragglers::Stragglers;
pub(crate) use stress::StressMeter;
use supplies::Supplies;

use crate::world::World;
use crate::{Effect, GuardKind, Pace, SupplyDrop};

/// A swarm no longer holds back the other guards of its peak once it is down to this many.
const SPENT_SWARM: u16 = 10;
/// Beside the boss, a cycle has this share of its usual guards.
const ESCORT_SHARE: f32 = 0.4;
/// After an objective, a wave ends this long after its last guard entered, even if some still live.
const MOP_UP_TICKS: u32 = 45 * TICK_HZ;

/// What a wave's guards are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// They hinder an objective, in one cycle after another until it is done.
    Hinder,
    /// They do the same in smaller numbers, beside the boss.
    Escort,
    /// They come once, and every one must be killed.
    Fight,
    /// The objective is done, and the guards that are still about end the wave.
    MopUp,
}

/// What the director is told of the objective.
#[derive(Clone, Copy, Default)]
pub(crate) struct Focus {
    /// Where the party has to go.
    pub(crate) goal: Option<Vec3>,
    /// Whether it is at work there.
    pub(crate) is_working: bool,
}

pub(crate) struct Director {
    rng: Rng,
    stress: StressMeter,
    roster: Roster,
    stragglers: Stragglers,
    supplies: Supplies,
    wave: u32,
    wave_began_at: Tick,
    purpose: Purpose,
    cycle: Cycle,
    cycle_began_at: Tick,
    is_first_cycle: bool,
    /// When the latest guard was on its way in, or else when the cycle began.
    group_sent_at: Tick,
    entrance: Option<Entrance>,
    /// The swarmers of this wave that have not entered yet. They wait for its first peak.
    swarm_to_come: u16,
    swarm_entrance: Option<Entrance>,
}

impl Director {
    pub(crate) fn new(seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        Self {
            roster: Roster::new(&mut rng),
            rng,
            stress: StressMeter::default(),
            stragglers: Stragglers::default(),
            supplies: Supplies::default(),
            wave: 0,
            wave_began_at: Tick(0),
            purpose: Purpose::MopUp,
            cycle: Cycle::resting(Tick(0)),
            cycle_began_at: Tick(0),
            is_first_cycle: true,
            group_sent_at: Tick(0),
            entrance: None,
            swarm_to_come: 0,
            swarm_entrance: None,
        }
    }

    pub(crate) fn pace(&self) -> Pace {
        self.cycle.pace
    }

    pub(crate) fn drops(&self) -> &[SupplyDrop] {
        &self.supplies.drops
    }

    /// The guards of this cycle that have not entered yet. A swarm counts once its peak has begun.
    pub(crate) fn guards_to_come(&self) -> u16 {
        self.cycle.to_come.saturating_add(if self.pace() == Pace::Peak { self.swarm_to_come } else { 0 })
    }

    /// Whether no guard is waiting to enter, and none is alive that the wave should wait for.
    pub(crate) fn is_wave_cleared(&self, world: &World) -> bool {
        let is_overdue =
            self.purpose == Purpose::MopUp && world.now.since(self.group_sent_at) >= MOP_UP_TICKS;
        self.cycle.to_come == 0
            && self.swarm_to_come == 0
            && (is_overdue || world.squad.living().next().is_none())
    }

    pub(crate) fn begin_wave(&mut self, world: &World, wave: u32, purpose: Purpose) {
        self.wave = wave;
        self.wave_began_at = world.now;
        self.purpose = purpose;
        self.is_first_cycle = true;
        self.roster.begin_wave(wave + sizing::earlier_chapters(world), &mut self.rng);
        if purpose != Purpose::Escort && self.roster.take_swarm(&mut self.rng) {
            self.swarm_to_come = sizing::swarm_size(world);
        }
        self.begin_cycle(world);
    }

    /// Begins no more cycles. The wave's first cycle is still sent in full, so that haste skips no fight.
    pub(crate) fn mop_up(&mut self, now: Tick) {
        if !self.is_first_cycle || self.purpose == Purpose::Escort {
            self.cycle.call_off(now);
            self.entrance = None;
        } else if self.pace() == Pace::BuildUp {
            self.cycle.begin_peak(now);
        }
        self.purpose = Purpose::MopUp;
    }

    /// Begins the rest between two waves, for which the party is left a weapon.
    pub(crate) fn end_wave(&mut self, now: Tick) {
        self.purpose = Purpose::MopUp;
        self.cycle = Cycle::resting(now);
        self.entrance = None;
        self.supplies.owes_weapon = true;
    }

    /// Sends a whole cycle's guards at once.
    pub(crate) fn reinforce(&mut self, world: &World) {
        self.begin_cycle(world);
        self.cycle.begin_peak(world.now);
    }

    pub(crate) fn step(&mut self, world: &mut World, spots: &Spots, focus: Focus, effects: &mut Vec<Effect>) {
        self.stress.step(world);
        self.stragglers.observe(effects, world.now);
        let withdrawn = self.stragglers.step(world);
        if self.purpose == Purpose::Fight && withdrawn > 0 && self.pace() == Pace::Rest {
            self.cycle.begin_peak(world.now);
        }
        if self.purpose != Purpose::MopUp && self.pace() != Pace::Rest {
            self.cycle.to_come = self.cycle.to_come.saturating_add(withdrawn);
        }
        supplies::salvage(world, effects);
        self.supplies.collect(world, effects);
        self.supplies.step(world, spots, focus.goal, &mut self.rng);

        let tuning = world.setup.tuning.director;
        let reading = self.read(world, focus);
        world.guard_damage_factor = sizing::damage_factor(world, self.wave);
        self.cycle.advance(&reading, &tuning);
        if matches!(self.purpose, Purpose::Hinder | Purpose::Escort) {
            self.cycle.top_up_if_dull(&reading);
            if self.cycle.is_over(&reading, &tuning) {
                self.is_first_cycle = false;
                self.begin_cycle(world);
            }
        }
        // A party that is overwhelmed gets no more, unless it has nobody left to fight.
        let is_overwhelmed =
            reading.intensity > tuning.max_intensity && world.squad.living().next().is_some();
        if is_overwhelmed || world.squad.free_number(world.now).is_none() {
            return;
        }
        if self.pace() == Pace::Peak && reading.is_swarming {
            self.send_swarm(world, spots);
        } else if reading.living < world.setup.tuning.assault.max_living_guards {
            self.send_guards(world, spots, &reading, focus.goal);
        }
    }

    /// The guards that are still alive count toward the new cycle's size.
    fn begin_cycle(&mut self, world: &World) {
        let tuning = &world.setup.tuning.director;
        let overtime_factor = world.now.since(self.wave_began_at) as f32 / f32::from(tuning.overtime_ticks);
        let share = if self.purpose == Purpose::Escort { ESCORT_SHARE } else { 1.0 };
        let size = sizing::wave_size(world, self.wave) * share * overtime_factor.max(1.0);
        let to_come = (size.round().max(1.0) as u16).saturating_sub(count_living(world).0);
        self.cycle = Cycle::new(to_come, world.now, tuning, &mut self.rng);
        self.cycle_began_at = world.now;
        self.entrance = None;
        self.group_sent_at = world.now;
    }

    fn read(&self, world: &World, focus: Focus) -> Reading {
        let (living, swarmers) = count_living(world);
        Reading {
            now: world.now,
            intensity: self.stress.intensity(),
            living,
            is_swarming: self.swarm_to_come > 0 || swarmers > SPENT_SWARM,
            is_working: focus.is_working,
            quiet_ticks: world.now.since(self.stragglers.last_action_at.max(self.group_sent_at)),
            party_size: party_size(world),
        }
    }
}

/// Counts the living guards that `max_living_guards` limits, and the living swarmers.
fn count_living(world: &World) -> (u16, u16) {
    let mut guards = 0;
    let mut swarmers = 0;
    for (_, guard) in world.squad.living() {
        match guard.kind {
            GuardKind::Swarmer => swarmers += 1,
            GuardKind::Warden => {}
            _ => guards += 1,
        }
    }
    (guards, swarmers)
}
