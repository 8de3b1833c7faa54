//! Laying out each of the boss's attacks on the floor, and the floor that each then strikes.

use std::f32::consts::TAU;

use glam::Vec3;
use sortie_core::{Angle, Coarse, Rng};
use sortie_map::{Map, Walker};

use crate::combat::CHEST_M;
use crate::tuning::BossTuning;
use crate::{BossAttack, Look, Zone};

/// The shells of a barrage leave at least this much floor between them, so that there is always a way out.
const SHELL_GAP_M: f32 = 1.5;
/// The places that are tried for shells that have no player to fall on.
const SPARE_SHELL_TRIES: usize = 8;
/// A lane is laid out in steps of this length.
const LANE_STEP_M: f32 = 0.5;
/// The boss charges at a player who is between these distances, and runs this far past them.
const CHARGE_RANGE_M: [f32; 2] = [4.0, 24.0];
const OVERRUN_M: f32 = 6.0;
/// A charge ends at a wall if one is this near beyond the end of its lane.
const WALL_M: f32 = 1.5;

impl BossAttack {
    /// Whether the attack strikes someone whose feet are there.
    pub fn covers(self, feet: Vec3) -> bool {
        match self {
            Self::Slam(zone) => zone.contains(feet),
            Self::Barrage(zones) => zones.iter().any(|zone| zone.contains(feet)),
            Self::Charge { from, to } => {
                let lane = to.centre.get() - from.get();
                let share = (feet - from.get()).dot(lane.with_y(0.0)) / lane.with_y(0.0).length_squared();
                let centre = Coarse::new(from.get() + lane * share.min(1.0));
                share >= 0.0 && Zone { centre, ..to }.contains(feet)
            }
        }
    }

    /// The farthest that anyone has to run to get out of it, on open floor.
    pub(super) fn escape_m(self) -> f32 {
        let (Self::Slam(zone) | Self::Barrage([zone, ..]) | Self::Charge { to: zone, .. }) = self;
        zone.radius_m()
    }
}

pub(super) fn zone(centre: Vec3, radius_m: f32) -> Zone {
    Zone { centre: Coarse::new(centre), radius_dm: (radius_m * 10.0).round() as u8 }
}

/// A blow round the boss, if any of the targets is in its reach.
pub(super) fn slam(feet: Vec3, targets: &[Vec3], tuning: &BossTuning) -> Option<BossAttack> {
    let attack = BossAttack::Slam(zone(feet, tuning.slam_m));
    targets.iter().any(|&target| attack.covers(target)).then_some(attack)
}

/// Shells on the first three targets that are apart. Spare shells fall round the first, to narrow their way out.
pub(super) fn barrage(targets: &[Vec3], map: &Map, tuning: &BossTuning, rng: &mut Rng) -> Option<BossAttack> {
    let floor_under = |&place: &Vec3| Walker::floor_under(&map.solid, place);
    let first = floor_under(targets.first()?);
    let spacing_m = 2.0 * tuning.shell_m + SHELL_GAP_M;
    let spares = (0..SPARE_SHELL_TRIES).filter_map(|_| {
        let way = Look::level(Angle::from_radians(rng.between(0.0, TAU))).forward();
        map.navmesh.nearest(first + way * (spacing_m + SHELL_GAP_M))
    });
    // Where there is no room for a shell of its own, it falls with the first.
    let mut centres = [first; 3];
    let mut placed = 1;
    for place in targets.iter().map(floor_under).chain(spares) {
        if centres.iter().all(|centre| (place - *centre).with_y(0.0).length() >= spacing_m) {
            centres[placed] = place;
            placed += 1;
            if placed == centres.len() {
                break;
            }
        }
    }
    Some(BossAttack::Barrage(centres.map(|centre| zone(centre, tuning.shell_m))))
}

/// The floor that a charge runs over. All of it is on the navmesh, so a charge ends where the boss can walk on.
pub(super) struct Lane {
    /// The places of the boss's feet, a step apart. There are at least two.
    steps: Vec<Vec3>,
    pub(super) ends_at_wall: bool,
    pub(super) attack: BossAttack,
}

impl Lane {
    /// The lane that leads through `target`, if the boss can run that far in a straight line.
    pub(super) fn toward(feet: Vec3, target: Vec3, map: &Map, tuning: &BossTuning) -> Option<Self> {
        let (direction, distance_m) = (target - feet).with_y(0.0).normalize_and_length();
        if !(CHARGE_RANGE_M[0]..=CHARGE_RANGE_M[1]).contains(&distance_m) {
            return None;
        }
        let chest = Vec3::Y * CHEST_M;
        let step = |&from: &Vec3| {
            let ahead = from + direction * LANE_STEP_M;
            let to = map.navmesh.under(ahead + Vec3::Y * 2.0 * Walker::STEP_M, 4.0 * Walker::STEP_M)?.point;
            let to = to.with_y(Walker::floor(&map.solid, to)?);
            map.solid.is_clear(from + chest, to + chest).then_some(to)
        };
        let most_steps = ((distance_m + OVERRUN_M) / LANE_STEP_M) as usize;
        let steps: Vec<Vec3> = std::iter::successors(Some(feet), step).take(most_steps).collect();
        let end = *steps.last()?;
        let attack = BossAttack::Charge { from: Coarse::new(feet), to: zone(end, tuning.charge_m) };
        let ends_at_wall = map.solid.ray(end + chest, direction, WALL_M).is_some();
        (steps.len() >= 2 && attack.covers(target)).then_some(Self { steps, ends_at_wall, attack })
    }

    pub(super) fn yaw(&self) -> Angle {
        Look::along(self.steps[1] - self.steps[0]).yaw
    }

    pub(super) fn length_m(&self) -> f32 {
        (self.steps.len() - 1) as f32 * LANE_STEP_M
    }

    /// Where the boss's feet are once it has run that far.
    pub(super) fn after(&self, run_m: f32) -> Vec3 {
        let steps = run_m.min(self.length_m()) / LANE_STEP_M;
        let index = (steps as usize).min(self.steps.len() - 2);
        self.steps[index].lerp(self.steps[index + 1], steps - index as f32)
    }
}
