//! Players who are connected and do nothing. They are warned, and then no round waits for them.

use sortie_core::PlayerId;
use sortie_protocol::{Activity, ServerMessage};

use super::Room;

impl Room {
    pub(super) fn mark_active(&mut self, id: PlayerId) {
        self.roster.seats.entry(id).and_modify(|seat| seat.active_at = self.now);
        self.set_activity(id, Activity::Active);
    }

    /// Marks players as idle, and warns those who are two thirds of the way there. One who is ready in the lobby has
    /// nothing to do but wait, and so is not idle.
    pub(super) fn check_activity(&mut self) {
        let Some(limit) = self.settings.idle_after_ticks else { return };
        for seat in self.roster.seats.values_mut().filter(|seat| seat.is_ready) {
            seat.active_at = self.now;
        }
        let clients = self.roster.seats.iter().filter(|(_, seat)| seat.client.is_some());
        let quiet: Vec<_> = clients.map(|(&id, seat)| (id, self.now.since(seat.active_at))).collect();
        for (id, ticks) in quiet {
            if ticks >= limit {
                self.set_activity(id, Activity::Idle);
            } else if ticks >= limit / 3 * 2 {
                self.set_activity(id, Activity::Warned);
            }
        }
    }

    fn set_activity(&mut self, id: PlayerId, activity: Activity) {
        let Some(seat) = self.roster.seats.get_mut(&id).filter(|seat| seat.activity != activity) else {
            return;
        };
        let was_idle = seat.is_idle();
        seat.activity = activity;
        let is_idle = seat.is_idle();
        self.roster.send(id, &ServerMessage::Activity(activity));
        if is_idle != was_idle {
            self.has_idleness_changed = true;
            self.with_round(|round, now| round.set_idle(id, is_idle, now));
        }
    }
}
