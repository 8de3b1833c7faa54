//! The landing that ends a campaign's flight. Nobody steers it, so it is a function of the time.

use bevy::prelude::*;
use sortie_core::{PlayerId, TICK_HZ};
use sortie_flight::{FlightReplica, LANDING_TICKS};

use super::frame::PlaneState;
use crate::easing::ramp;

/// The runway's height, which is under the lowest bomb of the default course.
pub(super) const RUNWAY_HEIGHT_M: f32 = -26.0;
/// How far the planes go from the last column to where they stop.
const APPROACH_M: f64 = 180.0;
/// The share of the landing after which the wheels touch.
const TOUCHDOWN_SHARE: f32 = 0.68;
/// How far a standing plane's centre is above the ground.
const UNDERCARRIAGE_M: f32 = 0.75;
/// The runway has room for this many planes.
const MAX_PLANES: usize = 6;
const LANDING_S: f32 = LANDING_TICKS as f32 / TICK_HZ as f32;

/// A landing that is under way.
#[derive(Clone, Debug)]
pub(super) struct Landing {
    /// How much of it is over, from 0 to 1.
    pub(super) share: f32,
    /// The planes as they were when it began.
    planes: Vec<PlaneState>,
}

impl Landing {
    /// Begins with the planes that are in the air, the followed one first. The rest of the party has been flying
    /// behind the camera, and comes in beside them.
    pub(super) fn begin(flying: &[PlaneState], party: impl Iterator<Item = PlayerId>) -> Self {
        let height_m = flying.first().map_or(0.0, |plane| plane.height_m);
        let mut planes: Vec<PlaneState> = Vec::new();
        let stragglers = party.map(|player| PlaneState { player, height_m, ..default() });
        for plane in flying.iter().copied().chain(stragglers) {
            if planes.len() < MAX_PLANES && planes.iter().all(|other| other.player != plane.player) {
                planes.push(plane);
            }
        }
        Self { share: 0.0, planes }
    }

    pub(super) fn planes(&self) -> Vec<PlaneState> {
        let moved = |first: &PlaneState| {
            let height_m = height_at(first, self.share);
            let a_tick_before = height_at(first, self.share - 1.0 / LANDING_TICKS as f32);
            // The planes come down more steeply than they could point their noses.
            let climb_mps = (height_m - a_tick_before) * TICK_HZ as f32 / 3.0;
            PlaneState { height_m, climb_mps, is_climbing: false, ..*first }
        };
        self.planes.iter().map(moved).collect()
    }

    /// How far the planes have settled on their wheels, from 0 to 1.
    pub(super) fn grounded(&self) -> f32 {
        ramp(TOUCHDOWN_SHARE - 0.2, TOUCHDOWN_SHARE, self.share)
    }

    /// The position of the plane that is that far down the formation, apart from its height.
    pub(super) fn slot(index: usize) -> Vec3 {
        let rank = index.div_ceil(2) as f32;
        let side = if index.is_multiple_of(2) { 1.0 } else { -1.0 };
        vec3(side * 2.4 * rank, 0.0, 3.2 * rank)
    }
}

/// The height of a plane that levels off from its last climb, and sinks to the runway.
fn height_at(first: &PlaneState, share: f32) -> f32 {
    let coasted_m = first.climb_mps * (1.0 - (-share * LANDING_S).exp());
    (first.height_m + coasted_m).lerp(RUNWAY_HEIGHT_M + UNDERCARRIAGE_M, ramp(0.0, TOUCHDOWN_SHARE, share))
}

/// How far the planes have flown. In a landing they leave the course's speed, and slow to a stop.
pub(super) fn flown_m(replica: &FlightReplica, ticks: f64) -> f64 {
    let (Some(last), Some(share)) = (replica.lands_after(), replica.landed_share(ticks)) else {
        return replica.flown_m(ticks);
    };
    let began = f64::from(last.0);
    let unbraked_m = (replica.flown_m(began + 1.0) - replica.flown_m(began)) * f64::from(LANDING_TICKS);
    replica.flown_m(began) + approached_m(unbraked_m, share.into())
}

/// How far ahead the planes will stop, if they land.
pub(super) fn stop_ahead_m(replica: &FlightReplica, ticks: f64) -> Option<f32> {
    Some((replica.flown_m(replica.lands_after()?.0.into()) + APPROACH_M - flown_m(replica, ticks)) as f32)
}

/// A cubic that begins at the speed that would cover `unbraked_m`, and ends at rest. From a higher speed than three
/// times the mean it would overshoot.
fn approached_m(unbraked_m: f64, share: f64) -> f64 {
    let from_speed_m = unbraked_m.min(3.0 * APPROACH_M) * share * (1.0 - share).powi(2);
    from_speed_m + APPROACH_M * share * share * (3.0 - 2.0 * share)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_planes_never_go_back_and_stop_at_the_end_of_the_approach_from_any_speed() {
        for unbraked_m in [9.0, 126.0, 9000.0] {
            let places: Vec<_> =
                (0..=100).map(|step| approached_m(unbraked_m, f64::from(step) / 100.0)).collect();
            assert!(places.is_sorted(), "{places:?}");
            assert_eq!([places[0], places[100]], [0.0, APPROACH_M]);
        }
    }

    #[test]
    fn the_whole_party_ends_on_the_runway_and_those_in_the_air_start_where_they_were() {
        let flier = PlaneState { player: PlayerId(2), height_m: 14.0, climb_mps: 3.0, is_climbing: true };
        let mut landing = Landing::begin(&[flier], (0..3).map(PlayerId));
        assert_eq!(landing.planes()[0].height_m, 14.0);
        landing.share = 1.0;
        let landed: Vec<_> =
            landing.planes().iter().map(|it| (it.player.0, it.height_m, it.climb_mps.abs() < 0.01)).collect();
        assert_eq!(landed, [2, 0, 1].map(|seat| (seat, RUNWAY_HEIGHT_M + UNDERCARRIAGE_M, true)));
    }
}
