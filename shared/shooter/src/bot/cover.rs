//! Taking cover: a bot that is reloading or hurt crouches behind something near, and then pops up again.

use glam::Vec3;
use sortie_core::{Observation, TICK_HZ, Tick};
use sortie_map::{Map, Walker};

use super::senses::{Contact, Senses};
use super::terrain::step_on_floor;
use crate::Shooter;
use crate::combat::HEAD_M;

/// A bot looks for cover in this many directions, in steps of this length, and for this many steps.
const DIRECTIONS: u8 = 8;
const STEP_M: f32 = 1.2;
const STEPS: u8 = 3;
/// The height of the top of a crouched body.
const CROUCHED_M: f32 = 1.05;
/// A place with only tall cover counts as this much farther, as the bot cannot fire from it by standing up.
const TALL_COVER_M: f32 = 1.5;
/// An enemy who is nearer than this would just walk round the cover.
const MIN_THREAT_M: f32 = 6.0;
/// A reload is worth hiding for while it has this long to go.
const LONG_RELOAD_TICKS: u32 = 50;
/// A bot is hurt when it is hit with no more than this share of its health left.
const HURT_SHARE: f32 = 0.5;
/// A bot stays down for at least the first time, and at most the second.
const MIN_HIDING_TICKS: u32 = TICK_HZ;
const MAX_HIDING_TICKS: u32 = 3 * TICK_HZ;
/// A bot that has popped up fights for this long before it hides again.
const FIGHTING_TICKS: u32 = 2 * TICK_HZ;
/// A bot that has found no cover looks again after this long.
const RETRY_TICKS: u32 = 30;
/// A bot crouches within this distance of its place.
pub(super) const DUCK_M: f32 = 0.8;

#[derive(Default)]
pub(super) struct Cover {
    /// The place at which the bot hides, and when it chose it.
    hiding: Option<(Vec3, Tick)>,
    next_search: Tick,
}

impl Cover {
    /// The place at which the bot should be hiding, if any. A search for one is paid from the room's budget.
    pub(super) fn place(&mut self, seen: &Observation<'_, Shooter>, senses: &Senses) -> Option<Vec3> {
        let avatar = &seen.own.avatar;
        let feet = avatar.position.get();
        let now = seen.tick;
        let reload_ticks = avatar.arsenal.reloading_until().map_or(0, |until| until.since(now));
        if let Some((place, since)) = self.hiding {
            let is_ready = reload_ticks == 0 && now.since(since) >= MIN_HIDING_TICKS;
            let is_down = avatar.height.crouch_share() >= 1.0 && feet.distance(place) < DUCK_M / 2.0;
            let is_flanked = is_down && senses.contact.is_some_and(|enemy| enemy.seen_at == now);
            if is_ready || is_flanked || senses.grenade.is_some() || now.since(since) >= MAX_HIDING_TICKS {
                self.hiding = None;
                self.next_search = now + FIGHTING_TICKS;
            }
        } else if let Some(enemy) = senses.opponent(now) {
            let is_weak = f32::from(avatar.health) <= HURT_SHARE * f32::from(seen.replica.full_health());
            let wants_cover = reload_ticks >= LONG_RELOAD_TICKS || (is_weak && senses.is_startled(now));
            if wants_cover
                && now >= self.next_search
                && avatar.grounded
                && enemy.feet.distance(feet) >= MIN_THREAT_M
                && seen.searches.try_spend(1)
            {
                self.hiding = find_cover(&seen.replica.map, feet, &enemy).map(|place| (place, now));
                self.next_search = now + RETRY_TICKS;
            }
        }
        self.hiding.map(|(place, _)| place)
    }
}

/// The nearest place, a short straight walk away, at which a crouched body is hidden from the enemy.
fn find_cover(map: &Map, feet: Vec3, enemy: &Contact) -> Option<Vec3> {
    let threat = enemy.feet + Vec3::Y * HEAD_M;
    let hides = |place: Vec3, height_m: f32| !map.solid.is_clear(place + Vec3::Y * height_m, threat);
    let hides_body = |&place: &Vec3| {
        let aside = (threat - place).cross(Vec3::Y).normalize_or_zero() * Walker::RADIUS_M;
        hides(place + aside, CROUCHED_M) && hides(place - aside, CROUCHED_M)
    };
    let nearest_along = |index: u8| {
        let (sin, cos) = libm::sincosf(std::f32::consts::TAU * f32::from(index) / f32::from(DIRECTIONS));
        let step = Vec3::new(cos, 0.0, sin) * STEP_M;
        let walk = std::iter::successors(Some(feet), |&from| step_on_floor(map, from, step));
        walk.skip(1).take(STEPS.into()).find(hides_body)
    };
    let cost_m = |place: Vec3| place.distance(feet) + if hides(place, HEAD_M) { TALL_COVER_M } else { 0.0 };
    let places = Some(feet).filter(hides_body).into_iter().chain((0..DIRECTIONS).filter_map(nearest_along));
    places.map(|place| (cost_m(place), place)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, place)| place)
}
