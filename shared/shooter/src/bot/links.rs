//! Taking the links of a path: jumps, drops, mantles and jump pads.

use glam::Vec3;
use sortie_core::{Observation, Tick};
use sortie_map::{Link, LinkKind, Steering, Walker};

use super::navigation::Navigator;
use crate::{Gait, Look, Shooter};

/// A bot lines up for a link from this far off.
const APPROACH_M: f32 = 1.0;
/// It slows to this speed for each metre that is left to the start.
const APPROACH_MPS_PER_M: f32 = 5.0;
/// It sets off once it is this near to the start, this slow, and facing the right way to run at full speed.
const READY_M: f32 = 0.15;
const READY_MPS: f32 = 1.2;
const MIN_FACING_COSINE: f32 = 0.7;
/// A mantle ends at a wall, so it needs less care: this many times the distance and the speed will do.
const MANTLE_SLACK: f32 = 2.5;
/// A pad throws from anywhere on its disc, and the flight counts if it ends this near to the target.
const PAD_SLACK_M: f32 = 2.0;

#[derive(Default)]
pub(super) struct LinkTaker {
    crossing: Option<BotCrossing>,
    /// Whether a pad had thrown the bot in the last tick, and the link that it was taking, if it meant to.
    flight: Option<Option<Link>>,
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

impl LinkTaker {
    pub(super) fn is_crossing(&self) -> bool {
        self.crossing.is_some()
    }

    /// Follows a flight from a jump pad, and returns whether one is under way. A bot just runs onto a pad, and
    /// leaves the steering to it.
    pub(super) fn follow_flight(
        &mut self,
        seen: &Observation<'_, Shooter>,
        navigator: &mut Navigator,
    ) -> bool {
        let avatar = &seen.own.avatar;
        let feet = avatar.position.get();
        if avatar.gait() == Gait::Launched {
            self.crossing = None;
            self.flight.get_or_insert_with(|| pad_ahead(navigator, feet, PAD_SLACK_M));
            return true;
        }
        match self.flight.take() {
            Some(Some(link)) => navigator.finish_link(link, feet.distance(link.to) <= PAD_SLACK_M, seen.tick),
            Some(None) => navigator.note_setback(seen.tick),
            None => {}
        }
        false
    }

    /// Lines up for the jump, the drop or the mantle that the path takes next, or goes on over it.
    pub(super) fn take_link(
        &mut self,
        seen: &Observation<'_, Shooter>,
        look: Look,
        navigator: &mut Navigator,
    ) -> Option<Manoeuvre> {
        let body = seen.own.avatar.body();
        let next =
            || navigator.route.link_within(body.feet, APPROACH_M).filter(|link| link.kind != LinkKind::Pad);
        let link = self.crossing.map(|it| it.link).or_else(next)?;
        let facing = (link.to - link.from).with_y(0.0).normalize_or(Vec3::X);
        let to_start = (link.from - body.feet).with_y(0.0);
        let slack = if link.kind == LinkKind::Mantle { MANTLE_SLACK } else { 1.0 };
        let is_ready = body.grounded
            && to_start.length() <= READY_M * slack
            && body.velocity.length() <= READY_MPS * slack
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

        let mut steering = link.steer(&body, crossing.has_jumped);
        // A player grabs a ledge only while they push toward it.
        if link.kind == LinkKind::Mantle && body.feet.y < link.to.y - Walker::STEP_M {
            steering.velocity =
                steering.velocity.normalize_or(facing) * seen.replica.setup.tuning.player.run_mps;
        }
        crossing.has_jumped |= steering.jumps;
        crossing.has_left_ground |= !body.grounded;
        let is_crossed = link.is_crossed_by(&body);
        let has_missed =
            crossing.has_left_ground && body.grounded && body.feet.y < link.to.y - 2.0 * Walker::STEP_M;
        if is_crossed || has_missed || seen.tick.since(crossing.since) >= Link::MAX_TICKS {
            self.crossing = None;
            navigator.finish_link(link, is_crossed, seen.tick);
        }
        Some(Manoeuvre { facing, steering })
    }
}

/// The jump pad that the path takes next, if it is within that distance.
pub(super) fn pad_ahead(navigator: &Navigator, feet: Vec3, distance_m: f32) -> Option<Link> {
    navigator.route.link_within(feet, distance_m).filter(|link| link.kind == LinkKind::Pad)
}
