//! Flushing out a player who keeps to one place, with a grenade that they are warned of.

use std::ops::RangeInclusive;

use glam::Vec3;
use sortie_core::{Fine, TICK_HZ, TICK_S, Tick};
use sortie_map::{Map, Walker};

use crate::Stance;
use crate::explosives::Launch;
use crate::guards::{Guard, GuardContext, ground};

/// The guard holds the grenade up for the first time, and takes the second to ready its gun again.
const WIND_UP_TICKS: u32 = 40;
const RECOVERY_TICKS: u32 = 20;
/// The grenade lies on the floor for this long, which is time enough to run from it.
const GRACE_TICKS: u32 = TICK_HZ;
const HAND_M: f32 = 1.5;
/// The times of flight that a guard tries, in order. A high lob rolls least, and a flat throw fits under a roof.
const FLIGHTS_S: [f32; 4] = [1.15, 1.5, 0.7, 1.9];
/// A grenade rolls on for about as far as it flies in this time, so it is thrown short if it has room to roll.
const ROLL_S: f32 = 0.2;
/// With no arc to the player, a guard tries this many places at this distance round them.
const NEAR_MISSES: u8 = 4;
const NEAR_MISS_M: f32 = 2.0;
/// An arc is tested against the map in this many straight pieces.
const ARC_PIECES: u8 = 6;

#[derive(Clone, Copy, Debug)]
pub(in crate::guards) struct Throw {
    /// Where the grenade should come to rest.
    pub(super) target: Vec3,
    /// The point at which it should first land, and the time that it takes to get there.
    landing: Vec3,
    flight_s: f32,
    release_at: Tick,
    is_released: bool,
}

impl Throw {
    /// A guard throws at a player who is this far away.
    pub(super) const RANGE_M: RangeInclusive<f32> = 6.0..=22.0;

    /// Finds a clear arc to a player's place, or to one beside it from which the blast reaches them.
    pub(super) fn plan(guard: &Guard, place: Vec3, context: &GuardContext) -> Option<Self> {
        let map = context.map;
        let hand = guard.feet + Vec3::Y * HAND_M;
        let shin = Vec3::Y * Walker::STEP_M;
        let beside = ground::directions(NEAR_MISSES).map(|way| place + way * NEAR_MISS_M);
        let targets =
            [place].into_iter().chain(beside.filter(|&it| map.solid.is_clear(it + shin, place + shin)));
        let mut throws = targets.flat_map(|target| {
            FLIGHTS_S.into_iter().map(move |flight_s| {
                let short = target - (target - hand).with_y(0.0) * ROLL_S / (flight_s + ROLL_S);
                let can_roll = map.solid.is_clear(short + shin, target + shin)
                    && Walker::floor(&map.solid, short).is_some();
                let landing = if can_roll { short } else { target };
                Self {
                    target,
                    landing,
                    flight_s,
                    release_at: context.now + WIND_UP_TICKS,
                    is_released: false,
                }
            })
        });
        throws.find(|throw| throw.is_clear(hand, map, context.tuning.player.gravity_mps2))
    }

    pub(super) fn stance(self) -> Stance {
        if self.is_released { Stance::THROWING } else { Stance::COOKING }
    }

    pub(super) fn is_over(self, now: Tick) -> bool {
        now >= self.release_at + RECOVERY_TICKS
    }

    /// Lets go of the grenade, if this is the moment.
    pub(in crate::guards) fn release(&mut self, feet: Vec3, context: &GuardContext) -> Option<Launch> {
        if self.is_released || context.now < self.release_at {
            return None;
        }
        self.is_released = true;
        let hand = feet + Vec3::Y * HAND_M;
        Some(Launch {
            at: context.now,
            ends_at: context.now + (self.flight_s / TICK_S) as u32 + GRACE_TICKS,
            origin: Fine::new(hand),
            velocity: Fine::new(self.velocity(hand, context.tuning.player.gravity_mps2)),
        })
    }

    fn velocity(self, hand: Vec3, gravity_mps2: f32) -> Vec3 {
        (self.landing - hand) / self.flight_s + Vec3::Y * gravity_mps2 * self.flight_s / 2.0
    }

    fn is_clear(self, hand: Vec3, map: &Map, gravity_mps2: f32) -> bool {
        let velocity = self.velocity(hand, gravity_mps2);
        let point = |piece: u8| {
            // The last piece stops short of the floor.
            let seconds = self.flight_s * f32::from(piece) / (f32::from(ARC_PIECES) + 0.2);
            hand + (velocity - Vec3::Y * gravity_mps2 * seconds / 2.0) * seconds
        };
        (0..ARC_PIECES).all(|piece| map.solid.is_clear(point(piece), point(piece + 1)))
    }
}
