//! Guards that have lost the fight. They are called to it or taken away, so that nobody has to hunt for them.

use sortie_core::{TICK_HZ, Tick};

use super::party::nearest_player;
use super::sight::is_hidden;
use crate::budget::STRAGGLER_CHECKS;
use crate::world::World;
use crate::{Effect, Fighter, GuardKind};

/// Each guard is considered once in this many ticks.
const CHECK_EVERY_TICKS: usize = 30;
/// A guard out of sight is withdrawn when it has taken no part for this long after it was called. It gets less time if
/// it has been left behind or the whole fight has gone quiet, and more if it would be seen to vanish.
const PATIENCE_TICKS: u32 = 16 * TICK_HZ;
const SHORT_PATIENCE_TICKS: u32 = 4 * TICK_HZ;
const PATIENCE_IN_SIGHT_TICKS: u32 = 26 * TICK_HZ;
const LEFT_BEHIND_M: f32 = 36.0;
const QUIET_TICKS: u32 = 5 * TICK_HZ;
/// A guard is called to the last contact with the party only if that is more recent than this.
const FRESH_CONTACT_TICKS: u32 = 2 * TICK_HZ;

#[derive(Default)]
pub(super) struct Stragglers {
    /// When each guard entered, or last fired, hit someone or was hit, by its number.
    fought_at: Vec<Tick>,
    /// When anyone last fired or was hit.
    pub(super) last_action_at: Tick,
}

impl Stragglers {
    /// Records that a guard has just entered or fought.
    pub(super) fn note(&mut self, number: u16, now: Tick) {
        let index = usize::from(number);
        if self.fought_at.len() <= index {
            self.fought_at.resize(index + 1, now);
        }
        self.fought_at[index] = now;
    }

    /// Records who has fought in this tick.
    pub(super) fn observe(&mut self, effects: &[Effect], now: Tick) {
        for effect in effects {
            let fighters = match *effect {
                Effect::Shot(shot) => [shot.by; 2],
                Effect::Hit { by, victim, .. } => [by, victim],
                _ => continue,
            };
            self.last_action_at = now;
            for fighter in fighters {
                if let Fighter::Guard(number) = fighter {
                    self.note(number, now);
                }
            }
        }
    }

    /// Calls or withdraws this tick's share of the guards. Returns how many it withdrew, not counting swarmers.
    pub(super) fn step(&mut self, world: &mut World) -> u16 {
        let now = world.now;
        let quiet_ticks = now.since(self.last_action_at);
        let is_quiet = quiet_ticks >= QUIET_TICKS;
        let mut checks = 0;
        let mut withdrawn = 0;
        for index in (now.0 as usize % CHECK_EVERY_TICKS..world.squad.guards.len()).step_by(CHECK_EVERY_TICKS)
        {
            let guard = &world.squad.guards[index];
            let (feet, kind) = (guard.feet, guard.kind);
            if !guard.is_alive() || kind == GuardKind::Warden {
                continue;
            }
            let Some(player) = nearest_player(world, feet) else { break };
            let idle_ticks = now.since(self.fought_at.get(index).copied().unwrap_or_default());
            let rally_ticks = u32::from(world.setup.tuning.assault.rally_ticks);
            let lost_ticks = idle_ticks.max(quiet_ticks);
            if lost_ticks >= rally_ticks {
                let contact = world.squad.last_contact.filter(|&(_, at)| now.since(at) < FRESH_CONTACT_TICKS);
                // A party that no guard has seen or heard lately is given away, but only once in each interval.
                let tip = (lost_ticks % rally_ticks < CHECK_EVERY_TICKS as u32).then_some(player);
                if let Some(place) = contact.map(|(place, _)| place).or(tip) {
                    world.squad.guards[index].investigate(place, now);
                }
            }
            let called_ticks = idle_ticks.saturating_sub(rally_ticks);
            let is_left_behind = player.distance(feet) > LEFT_BEHIND_M;
            let patience_ticks =
                if is_quiet || is_left_behind { SHORT_PATIENCE_TICKS } else { PATIENCE_TICKS };
            if called_ticks < patience_ticks || checks == STRAGGLER_CHECKS {
                continue;
            }
            checks += 1;
            if called_ticks >= PATIENCE_IN_SIGHT_TICKS || is_hidden(world, feet) {
                world.squad.guards[index].withdraw();
                withdrawn += u16::from(kind != GuardKind::Swarmer);
            }
        }
        withdrawn
    }
}
