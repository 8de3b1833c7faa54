//! What a downed bot does: it crawls toward the nearest team-mate, and calls for help.

use glam::Vec3;
use sortie_core::{Coarse, Observation, TICK_HZ};

use crate::bot::Bot;
use crate::bot::senses::LOOK_EVERY_TICKS;
use crate::bot::terrain::{Hazard, has_room};
use crate::{Command, Look, Shooter};

/// A bot calls this long after it goes down, and then at this interval until it is being revived.
const FIRST_CALL_TICKS: u32 = TICK_HZ / 2;
const CALL_EVERY_TICKS: u32 = 10 * TICK_HZ;
/// It stops crawling this near to a team-mate.
const BESIDE_M: f32 = 1.5;

impl Bot {
    /// Crawls, and returns the call for help when one is due.
    pub(in crate::bot) fn lie_downed(&mut self, seen: &Observation<'_, Shooter>) -> Option<Command> {
        let feet = seen.own.avatar.position.get();
        if seen.tick >= self.next_look {
            self.next_look = seen.tick + LOOK_EVERY_TICKS;
            self.coop.party.update(seen);
        }
        let next_call = *self.coop.next_call.get_or_insert(seen.tick + FIRST_CALL_TICKS);
        let helper = self.coop.party.nearest(|mate| mate.is_alive)?;
        if seen.own.status.revive_percent > 0 {
            return None;
        }
        let map = &seen.replica.map;
        let (toward, distance_m) = (helper.feet - feet).with_y(0.0).normalize_and_length();
        let toward = Hazard::pad_near(map, feet).map_or(toward, |pad| pad.skirt(feet, toward));
        let can_crawl = distance_m > BESIDE_M && has_room(map, feet, toward);
        if can_crawl {
            self.aim.turn_to(Look::along(toward));
        }
        self.run_at(if can_crawl { toward } else { Vec3::ZERO });
        if seen.tick < next_call {
            return None;
        }
        self.coop.next_call = Some(seen.tick + CALL_EVERY_TICKS);
        Some(Command::Mark { at: Coarse::new(feet), enemy: None })
    }
}
