//! A bot's feet: taking links, keeping off ledges in a fight, and getting free when it is stuck.

use glam::Vec3;
use sortie_core::{Observation, Rng, Tick};
use sortie_map::{Link, Map, Steering, Walker};

use super::navigation::Navigator;
use crate::{Look, Shooter};

/// A bot lines up for a link from this far off.
const APPROACH_M: f32 = 1.0;
/// It slows to this speed for each metre that is left to the start.
const APPROACH_MPS_PER_M: f32 = 5.0;
/// It sets off once it is this near to the start, this slow, and facing the right way to run at full speed.
const READY_M: f32 = 0.15;
const READY_MPS: f32 = 1.2;
const MIN_FACING_COSINE: f32 = 0.7;
/// A bot that is trying to run, and has not got this far in this long, is stuck.
const PROGRESS_M: f32 = 0.5;
const STUCK_TICKS: u32 = 40;
/// It then jumps, and runs in some other direction for this long.
const STRUGGLE_TICKS: u32 = 25;
/// A bot looks for floor this far ahead, which is more than it takes to stop.
const LOOK_AHEAD_M: f32 = 0.9;

#[derive(Default)]
pub(super) struct Footwork {
    crossing: Option<BotCrossing>,
    /// Where and when the bot last made progress.
    progress: (Vec3, Tick),
    /// The way that a stuck bot runs, and until when.
    struggle: (Vec3, Tick),
}

#[derive(Clone, Copy)]
struct BotCrossing {
    link: Link,
    since: Tick,
    has_jumped: bool,
    has_left_ground: bool,
}

/// A move that needs all of a bot's attention, so that it neither fires nor looks round.
pub(super) struct Manoeuvre {
    pub(super) facing: Vec3,
    pub(super) steering: Steering,
}

impl Footwork {
    pub(super) fn is_crossing(&self) -> bool {
        self.crossing.is_some()
    }

    /// Lines up for the link that the path takes next, or goes on over it.
    pub(super) fn take_link(
        &mut self,
        seen: &Observation<'_, Shooter>,
        look: Look,
        navigator: &mut Navigator,
    ) -> Option<Manoeuvre> {
        let avatar = &seen.own.avatar;
        let body = Walker {
            feet: avatar.position.get(),
            velocity: avatar.velocity.get(),
            grounded: avatar.grounded,
        };
        let link =
            self.crossing.map(|it| it.link).or_else(|| navigator.link_within(body.feet, APPROACH_M))?;
        let facing = (link.to - link.from).with_y(0.0).normalize_or(Vec3::X);
        let to_start = (link.from - body.feet).with_y(0.0);
        let is_ready = body.grounded
            && to_start.length() <= READY_M
            && body.velocity.length() <= READY_MPS
            && Look::level(look.yaw).forward().dot(facing) >= MIN_FACING_COSINE;
        if self.crossing.is_none() && is_ready {
            self.crossing =
                Some(BotCrossing { link, since: seen.tick, has_jumped: false, has_left_ground: false });
        }
        let Some(crossing) = &mut self.crossing else {
            return Some(Manoeuvre {
                facing,
                steering: Steering { velocity: to_start * APPROACH_MPS_PER_M, jumps: false },
            });
        };

        let steering = link.steer(&body, crossing.has_jumped);
        crossing.has_jumped |= steering.jumps;
        crossing.has_left_ground |= !body.grounded;
        let is_crossed = link.is_crossed_by(&body);
        let has_missed =
            crossing.has_left_ground && body.grounded && body.feet.y < link.to.y - 2.0 * Walker::STEP_M;
        if is_crossed || has_missed || seen.tick.since(crossing.since) >= Link::MAX_TICKS {
            self.crossing = None;
            navigator.finish_link(link, is_crossed, seen.tick);
        }
        self.progress = (body.feet, seen.tick);
        Some(Manoeuvre { facing, steering })
    }

    /// The direction to run in and whether to jump, for a bot that wants to run along `wish`. That is what it does,
    /// unless it has been getting nowhere.
    pub(super) fn get_free(
        &mut self,
        seen: &Observation<'_, Shooter>,
        wish: Vec3,
        navigator: &mut Navigator,
        rng: &mut Rng,
    ) -> (Vec3, bool) {
        let feet = seen.own.avatar.position.get();
        let now = seen.tick;
        let (place, since) = self.progress;
        let is_off_navmesh = || seen.replica.map.navmesh.locate(feet).is_none();
        if (feet - place).with_y(0.0).length() > PROGRESS_M || wish == Vec3::ZERO && !is_off_navmesh() {
            self.progress = (feet, now);
        } else if now.since(since) > STUCK_TICKS {
            let aside = Vec3::new(rng.between(-1.0, 1.0), 0.0, rng.between(-1.0, 1.0));
            self.struggle = ((wish / 2.0 + aside).normalize_or(Vec3::X), now + STRUGGLE_TICKS);
            self.progress = (feet, now);
            navigator.note_setback(now);
            return (self.struggle.0, true);
        }
        (if now < self.struggle.1 { self.struggle.0 } else { wish }, false)
    }
}

/// Whether a body can run `lengths` times [`LOOK_AHEAD_M`] along a level direction, and end at a wall or over
/// floor. Ground that is more than 1.4 m lower counts as a drop.
pub(super) fn has_floor_ahead(map: &Map, feet: Vec3, direction: Vec3, lengths: f32) -> bool {
    let knee = feet + Vec3::Y * 2.0 * Walker::STEP_M;
    let ahead = knee + direction.normalize_or_zero() * LOOK_AHEAD_M * lengths;
    !map.solid.is_clear(knee, ahead) || !map.solid.is_clear(ahead, ahead - Vec3::Y * 2.2)
}
