//! Whom a bot follows: a person, for as long as they play and the mission gets on.

use std::collections::BTreeMap;

use glam::Vec3;
use sortie_core::{PlayerId, TICK_HZ, Tick};

use super::party::{Mate, Party};

/// A person who has neither moved nor turned for this long is idle.
const IDLE_TICKS: u32 = 8 * TICK_HZ;
/// When a wave has not got on for this long under a person's lead, the bots see to the rest of it themselves.
const PATIENCE_TICKS: u32 = 30 * TICK_HZ;
/// A leader gets on by coming this much nearer to the objective than they have been.
const HEADWAY_M: f32 = 2.0;

/// How far the mission has got.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    pub(super) wave: u8,
    /// A number that changes whenever some of the objective gets done.
    pub(super) work: u32,
    /// Where the next work is, if it has a place.
    pub(super) place: Option<Vec3>,
}

#[derive(Default)]
pub(super) struct Following {
    /// Each person's place and yaw, and when either last changed.
    activity: BTreeMap<PlayerId, ((Vec3, i8), Tick)>,
    leader: Option<PlayerId>,
    /// The wave and the work, as they last were.
    state: Option<(u8, u32)>,
    /// The nearest that the leader has been to the objective since then.
    closest_m: f32,
    progressed_at: Tick,
    has_lost_patience: bool,
}

impl Following {
    pub(super) fn watch(&mut self, party: &Party, now: Tick) {
        for person in party.mates.iter().filter(|mate| mate.is_person) {
            let pose = (person.feet, person.yaw);
            let activity = self.activity.entry(person.id).or_insert((pose, now));
            if activity.0 != pose {
                *activity = (pose, now);
            }
        }
    }

    /// The person who leads: the same one as before, or else the nearest who is up and playing.
    pub(super) fn candidate(&mut self, party: &Party, now: Tick) -> Option<Mate> {
        let is_playing = |mate: &Mate| {
            let is_active = |&(_, at): &(_, Tick)| now.since(at) < IDLE_TICKS;
            mate.is_person && mate.is_alive && self.activity.get(&mate.id).is_some_and(is_active)
        };
        let present = self.leader.and_then(|id| party.mate(id)).filter(|mate| is_playing(mate));
        let leader = present.or_else(|| party.nearest(is_playing)).copied();
        self.leader = leader.map(|mate| mate.id);
        leader
    }

    /// Notes how the objective stands, and returns whether the bot still leaves it to the leader.
    pub(super) fn is_patient(&mut self, leader: &Mate, progress: Progress, now: Tick) -> bool {
        let distance_m = progress.place.map_or(0.0, |place| place.distance(leader.feet));
        let before = self.state.replace((progress.wave, progress.work));
        if before.is_none_or(|(wave, _)| wave != progress.wave) {
            self.has_lost_patience = false;
        }
        if before != self.state || distance_m < self.closest_m - HEADWAY_M {
            self.closest_m = distance_m;
            self.progressed_at = now;
        }
        self.has_lost_patience |= now.since(self.progressed_at) >= PATIENCE_TICKS;
        !self.has_lost_patience
    }
}
