//! A player's weapons: switching, reloading and the trigger.

use serde::{Deserialize, Serialize};
use sortie_core::{PressCounter, Tick, record};

use crate::{ClientTuning, Intent};

/// A click this much before the weapon is ready still fires it.
const EARLY_TRIGGER_TICKS: u32 = 8;
/// The deadline of a weapon that is lowered, which never comes.
const LOWERED: Tick = Tick(u32::MAX);

/// The weapons that a player can hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Weapon {
    /// Automatic, and good at middle range. Everyone has one.
    #[default]
    Rifle,
    /// Deadly up close.
    Shotgun,
    /// Slow, and accurate at any range.
    Marksman,
    /// Fires slow rockets, whose blasts throw bodies.
    Launcher,
}
record!(
    enum Weapon {
        Rifle,
        Shotgun,
        Marksman,
        Launcher,
    }
);

impl Weapon {
    /// Every weapon, in the order of their keys.
    pub const ALL: [Self; 4] = [Self::Rifle, Self::Shotgun, Self::Marksman, Self::Launcher];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct WeaponSlot {
    owned: bool,
    magazine: u8,
    reserve: u16,
}
record!(WeaponSlot { owned, magazine, reserve });

/// The weapons and ammunition that a player carries. The timers are deadlines, which cost nothing to send
/// while they run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Arsenal {
    held: Weapon,
    slots: [WeaponSlot; Weapon::ALL.len()],
    /// When the weapon can next fire.
    ready_at: Tick,
    /// When the weapon is up again after a sprint or a mantle. It is [`LOWERED`] during one.
    raised_at: Tick,
    /// When the reload that is under way ends, or 0 if there is none.
    reloaded_at: Tick,
    /// A click that came early is buffered until this tick.
    wants_shot_until: Tick,
    /// Counts the shots that have been fired, wrapping.
    shots: u8,
    /// The presses that have been handled, to compare with those in an [`Intent`].
    triggers: PressCounter,
    reloads: PressCounter,
}
record!(Arsenal {
    held,
    slots,
    ready_at,
    raised_at,
    reloaded_at,
    wants_shot_until,
    shots,
    triggers,
    reloads
});

impl Arsenal {
    /// The weapon in hand.
    pub fn held(&self) -> Weapon {
        self.held
    }

    /// The rounds in a weapon's magazine and in reserve, if it is owned.
    pub fn rounds(&self, weapon: Weapon) -> Option<(u8, u16)> {
        let slot = self.slots[weapon as usize];
        slot.owned.then_some((slot.magazine, slot.reserve))
    }

    /// When the reload that is under way ends.
    pub fn reloading_until(&self) -> Option<Tick> {
        (self.reloaded_at != Tick(0)).then_some(self.reloaded_at)
    }

    /// The weapon in hand, its rounds and its reload, and nothing else.
    pub(super) fn held_only(&self) -> Self {
        let mut arsenal = Self { held: self.held, reloaded_at: self.reloaded_at, ..Self::default() };
        arsenal.slots[self.held as usize] = self.slots[self.held as usize];
        arsenal
    }

    /// Whether the player is trying to fire, or the weapon is recovering.
    pub(super) fn is_in_use(&self, intent: &Intent, tick: Tick) -> bool {
        intent.firing
            || intent.triggers != self.triggers
            || tick < self.wants_shot_until
            || self.is_recovering(tick)
    }

    /// Whether a shot or a switch has kept the weapon busy up to `tick`.
    pub(crate) fn is_recovering(&self, tick: Tick) -> bool {
        tick <= self.ready_at
    }

    /// When the weapon can next fire, unless it is being reloaded or raised.
    pub(super) fn ready_at(&self) -> Tick {
        self.ready_at
    }

    pub(super) fn set_ready_at(&mut self, tick: Tick) {
        self.ready_at = tick;
    }

    /// Fills the magazine of the weapon in hand at once. Bullets are free, but rockets come from the reserve.
    pub(super) fn fill_magazine(&mut self, tuning: &ClientTuning) {
        let slot = &mut self.slots[self.held as usize];
        let mut added = u16::from(tuning.weapon(self.held).magazine.saturating_sub(slot.magazine));
        if self.held == Weapon::Launcher {
            added = added.min(slot.reserve);
            slot.reserve -= added;
        }
        slot.magazine += added as u8;
        self.reloaded_at = Tick(0);
    }

    /// Puts a round back in a weapon's magazine, if it is owned and has room.
    pub(crate) fn refund_round(&mut self, weapon: Weapon, tuning: &ClientTuning) {
        let slot = &mut self.slots[weapon as usize];
        slot.magazine += u8::from(slot.owned && slot.magazine < tuning.weapon(weapon).magazine);
    }

    /// Keeps the weapon from firing until it has been raised.
    pub(super) fn lower(&mut self) {
        self.raised_at = LOWERED;
    }

    /// Begins to raise the weapon, if it is lowered. A click that ended the sprint waits for it.
    pub(super) fn raise(&mut self, tick: Tick, tuning: &ClientTuning) {
        if self.raised_at == LOWERED {
            self.raised_at = tick + tuning.movement.raise_ticks.into();
        }
    }

    /// Advances to `tick` while the hands are busy. That abandons a reload, and the next waits for them.
    pub(super) fn step_put_aside(&mut self, intent: &Intent, tick: Tick, tuning: &ClientTuning) {
        self.ready_at = self.ready_at.max(tick + 1);
        self.reloaded_at = Tick(0);
        self.fire(intent, tick, tuning);
    }

    /// Replaces everything with the loadout of a new life, which is a full rifle.
    pub(crate) fn reset(&mut self, tuning: &ClientTuning) {
        *self = Self { shots: self.shots, triggers: self.triggers, reloads: self.reloads, ..Self::default() };
        self.give(Weapon::Rifle, tuning);
    }

    /// Adds a weapon, or fills its reserve. Returns false if there was nothing to gain.
    pub(crate) fn give(&mut self, weapon: Weapon, tuning: &ClientTuning) -> bool {
        let full = tuning.weapon(weapon);
        let old = self.slots[weapon as usize];
        let magazine = if old.owned { old.magazine } else { full.magazine };
        self.slots[weapon as usize] = WeaponSlot { owned: true, magazine, reserve: full.reserve };
        self.slots[weapon as usize] != old
    }

    /// Adds a share of a full reserve to each owned weapon. Returns false if there was nothing to gain.
    pub(crate) fn resupply(&mut self, share: f32, tuning: &ClientTuning) -> bool {
        let old = self.slots;
        for (weapon, slot) in Weapon::ALL.into_iter().zip(&mut self.slots).filter(|(_, slot)| slot.owned) {
            let full = tuning.weapon(weapon).reserve;
            slot.reserve = slot.reserve.saturating_add((f32::from(full) * share) as u16).min(full);
        }
        self.slots != old
    }

    /// Forgets presses made while dead or before leaving, which must not fire on return.
    pub(crate) fn discard_presses(&mut self, intent: &Intent) {
        self.triggers = intent.triggers;
        self.reloads = intent.reloads;
        self.wants_shot_until = Tick(0);
    }

    /// Advances to `tick`. Returns the shot's number if the weapon fires.
    pub(crate) fn step(&mut self, intent: &Intent, tick: Tick, tuning: &ClientTuning) -> Option<u8> {
        if let Some(wanted) = intent.weapon() {
            self.switch(wanted, tick, tuning);
        }
        self.reload(intent, tick, tuning);
        self.fire(intent, tick, tuning)
    }

    fn switch(&mut self, wanted: Weapon, tick: Tick, tuning: &ClientTuning) {
        if wanted != self.held && self.slots[wanted as usize].owned {
            // A switch abandons a reload, but is no way round a slow weapon's cadence.
            self.ready_at = self.ready_at.max(tick + tuning.player.switch_ticks.into());
            self.held = wanted;
            self.reloaded_at = Tick(0);
        }
    }

    fn reload(&mut self, intent: &Intent, tick: Tick, tuning: &ClientTuning) {
        let weapon = tuning.weapon(self.held);
        let slot = &mut self.slots[self.held as usize];
        let asked = self.reloads.take(intent.reloads);
        let moved = u16::from(weapon.magazine.saturating_sub(slot.magazine)).min(slot.reserve);
        match self.reloaded_at {
            Tick(0) if moved > 0 && (asked || slot.magazine == 0) => {
                self.reloaded_at = tick + weapon.reload_ticks.into();
            }
            Tick(0) => {}
            done if tick >= done => {
                slot.magazine += moved as u8;
                slot.reserve -= moved;
                self.reloaded_at = Tick(0);
            }
            _ => {}
        }
    }

    fn fire(&mut self, intent: &Intent, tick: Tick, tuning: &ClientTuning) -> Option<u8> {
        if self.triggers.take(intent.triggers) {
            let raised_at = if self.raised_at == LOWERED { tick } else { self.raised_at + 1 };
            self.wants_shot_until = raised_at.max(tick + EARLY_TRIGGER_TICKS);
        }
        let slot = &mut self.slots[self.held as usize];
        let wanted = intent.firing || tick < self.wants_shot_until;
        if !wanted || tick < self.ready_at.max(self.reloaded_at).max(self.raised_at) || slot.magazine == 0 {
            return None;
        }
        slot.magazine -= 1;
        self.ready_at = tick + tuning.weapon(self.held).cadence_ticks.into();
        self.wants_shot_until = Tick(0);
        self.shots = self.shots.wrapping_add(1);
        Some(self.shots)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Tuning;

    /// The ticks at which a player with every weapon fires, given what they do at each.
    fn shots(ticks: u32, mut act: impl FnMut(u32, &mut Intent)) -> (Vec<u32>, Arsenal) {
        let tuning = ClientTuning::from(&Tuning::default());
        let mut arsenal = Arsenal::default();
        let mut intent = Intent::default();
        for weapon in Weapon::ALL {
            assert!(arsenal.give(weapon, &tuning));
        }
        let fires = |&tick: &u32| {
            act(tick, &mut intent);
            arsenal.step(&intent, Tick(tick), &tuning).is_some()
        };
        ((1..=ticks).filter(fires).collect(), arsenal)
    }

    #[test]
    fn a_held_trigger_fires_at_the_cadence_reloads_and_runs_dry() {
        let (ticks, arsenal) = shots(5000, |_, intent| intent.firing = true);
        assert_eq!((ticks[1] - ticks[0], ticks[30] - ticks[29], ticks.len()), (7, 97, 210));
        assert_eq!(arsenal.rounds(Weapon::Rifle), Some((0, 0)));
    }

    #[test]
    fn a_click_fires_once_also_when_a_little_early() {
        let click = |tick, intent: &mut Intent| {
            if [10, 14, 100].contains(&tick) {
                intent.triggers.press();
            }
        };
        assert_eq!(shots(200, click).0, [10, 17, 100]);
    }

    #[test]
    fn no_mashing_of_keys_beats_a_weapons_cadence_or_makes_ammunition() {
        for seed in 0..20 {
            let mut rng = sortie_core::Rng::new(seed);
            let (ticks, arsenal) = shots(2000, |_, intent| {
                intent.triggers.press();
                if rng.chance(0.02) {
                    intent.set_weapon(*rng.pick(&[Weapon::Shotgun, Weapon::Marksman]).unwrap());
                }
                if rng.chance(0.01) {
                    intent.reloads.press();
                }
                intent.set_weapon(intent.weapon().unwrap_or(Weapon::Shotgun));
            });
            assert!(ticks.len() > 5 && ticks.windows(2).all(|pair| pair[1] - pair[0] >= 42), "{ticks:?}");
            let left: usize =
                arsenal.slots.iter().map(|it| usize::from(it.magazine) + usize::from(it.reserve)).sum();
            assert_eq!(left + ticks.len(), 210 + 36 + 32 + 9);
        }
    }
}
