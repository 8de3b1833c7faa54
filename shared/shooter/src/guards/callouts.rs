//! Guards take turns to speak, so that a player can follow what they say.

use arrayvec::ArrayVec;
use glam::Vec3;
use sortie_core::{Coarse, TICK_HZ, Tick};

use super::Guard;
use crate::{Callout, Effect};

/// Guards within this distance of each other do not talk over each other.
const EARSHOT_M: f32 = 45.0;
/// The least time between two callouts within earshot, and between two of the same.
pub(super) const PAUSE_TICKS: u32 = 50;
pub(super) const REPEAT_TICKS: u32 = 5 * TICK_HZ;
/// A guard that has had no turn to speak for this long says nothing.
const STALE_TICKS: u32 = 110;
/// The most callouts on the whole map within `REPEAT_TICKS`, besides warnings of grenades.
const MAX_RECENT: usize = 24;

/// What has been called out lately, with where and when.
#[derive(Clone, Debug, Default)]
pub(super) struct Chatter(ArrayVec<(Callout, Vec3, Tick), MAX_RECENT>);

impl Guard {
    /// Has the guard say something when it gets a turn, in place of anything that it was waiting to say.
    pub(super) fn call_out(&mut self, callout: Callout, now: Tick) {
        if self.is_soldier() {
            self.unsaid = Some((callout, now));
        }
    }
}

impl Chatter {
    /// Lets a guard say what it is waiting to, if it has a turn. A grenade is always called, as it is a warning.
    pub(super) fn give_turn(&mut self, number: u16, guard: &mut Guard, now: Tick) -> Option<Effect> {
        guard.unsaid.take_if(|(_, since)| now.since(*since) > STALE_TICKS);
        let (callout, _) = guard.unsaid?;
        self.0.retain(|(_, _, at)| now.since(*at) < REPEAT_TICKS);
        let heard = || self.0.iter().filter(|(_, place, _)| place.distance(guard.feet) <= EARSHOT_M);
        // Covering fire is called only as the answer to a flanker.
        let must_wait = heard().any(|&(said, _, at)| said == callout || now.since(at) < PAUSE_TICKS)
            || (callout == Callout::CoveringFire && heard().all(|&(said, ..)| said != Callout::Flanking));
        if callout != Callout::Grenade && (must_wait || self.0.is_full()) {
            return None;
        }
        if !self.0.is_full() {
            self.0.push((callout, guard.feet, now));
        }
        guard.unsaid = None;
        Some(Effect::Callout { guard: number, callout, at: Coarse::new(guard.feet) })
    }
}
