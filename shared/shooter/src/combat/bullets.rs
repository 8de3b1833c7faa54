//! Bullets in flight, and whom they hit.

use glam::Vec3;
use sortie_core::{TICK_S, Tick};

use super::hitbox::enter_sphere;
use super::{BODY_RADIUS_M, CHEST_M, Hitbox, Pose, PoseHistory};
use crate::grid::Grid;
use crate::{Fighter, Gun, Hostility, Pellet};

/// A tick is cut into this many parts. Within each, a target moves in a straight line, and the bullet is
/// swept against it exactly.
const SUB_STEPS: u32 = 4;

#[derive(Clone, Debug)]
pub(crate) struct Bullet {
    pub(crate) by: Fighter,
    pub(crate) gun: Gun,
    pub(crate) pellet: Pellet,
    /// How far behind the present the shooter saw the world. Targets are rewound by this for the whole
    /// flight.
    pub(crate) lag_ticks: f32,
    pub(crate) fired_at: Tick,
    pub(crate) flown_m: f32,
}

/// A living fighter whose history is up to date.
#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    pub(crate) who: Fighter,
    pub(crate) history: &'a PoseHistory,
    pub(crate) scale: f32,
}

/// The broad phase: a group of targets by their present positions.
#[derive(Default)]
pub(crate) struct TargetGrid {
    grid: Grid<Fighter>,
    /// The farthest that any of the targets moves in a tick.
    max_stride_m: f32,
    max_scale: f32,
    first: Option<Fighter>,
    /// Whether any of the targets is hostile to the first.
    has_several_teams: bool,
}

impl TargetGrid {
    pub(crate) fn refill<'a>(&mut self, hostility: &Hostility, targets: impl Iterator<Item = Target<'a>>) {
        self.max_stride_m = 0.0;
        self.max_scale = 0.0;
        self.first = None;
        self.has_several_teams = false;
        self.grid.refill(targets.map(|Target { who, history, scale }| {
            self.max_stride_m = self.max_stride_m.max(history.max_stride_m);
            self.max_scale = self.max_scale.max(scale);
            self.has_several_teams |= hostility.are_hostile(*self.first.get_or_insert(who), who);
            (history.newest().feet, who)
        }));
    }

    /// Whether any of the targets is hostile to `shooter`. If none is, a bullet skips the whole grid.
    fn has_enemy_of(&self, shooter: Fighter, hostility: &Hostility) -> bool {
        self.has_several_teams || self.first.is_some_and(|first| hostility.are_hostile(shooter, first))
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct BulletHit {
    pub(crate) victim: Fighter,
    pub(crate) is_head: bool,
    /// The distance from the muzzle.
    pub(crate) distance_m: f32,
}

impl Bullet {
    /// Moves the bullet through the tick that has just passed, and returns the first hostile target that it
    /// hit.
    pub(crate) fn fly<'a>(
        &mut self,
        hostility: &Hostility,
        grids: &[TargetGrid],
        target_of: impl Fn(Fighter) -> Target<'a>,
    ) -> Option<BulletHit> {
        let path = [self.position_at(0.0), self.position_at(1.0)];
        let mut first_hit: Option<BulletHit> = None;
        for targets in grids.iter().filter(|targets| targets.has_enemy_of(self.by, hostility)) {
            let reach_m = BODY_RADIUS_M * targets.max_scale + targets.max_stride_m * (self.lag_ticks + 1.0);
            targets.grid.visit(path, reach_m, |who| {
                if hostility.are_hostile(self.by, who)
                    && let Some(hit) = self.test(&target_of(who), path)
                    && first_hit.is_none_or(|first| hit.distance_m < first.distance_m)
                {
                    first_hit = Some(hit);
                }
            });
        }
        self.flown_m = self.distance_at(1.0);
        first_hit.filter(|hit| hit.distance_m < self.pellet.reach_m)
    }

    /// Whether the bullet has reached a wall or the end of its range.
    pub(crate) fn is_spent(&self) -> bool {
        self.flown_m >= self.pellet.reach_m
    }

    /// Tests this tick's path against a sphere round the target, and only then against the hitbox.
    fn test(&self, target: &Target, [from, to]: [Vec3; 2]) -> Option<BulletHit> {
        let last = self.pose_of(target, 1.0)?.feet;
        let stride_m = self.pose_of(target, 0.0).map_or(0.0, |first| first.feet.distance(last));
        let chest = last + Vec3::Y * CHEST_M * target.scale;
        enter_sphere(from - chest, to - from, Hitbox::BOUNDING_RADIUS_M * target.scale + stride_m)?;
        (0..SUB_STEPS).find_map(|step| self.sweep(target, step))
    }

    /// Sweeps one sub-step in the target's own frame, so that no speed of either can hide a contact.
    fn sweep(&self, target: &Target, step: u32) -> Option<BulletHit> {
        let [start, end] = [step, step + 1].map(|step| step as f32 / SUB_STEPS as f32);
        let start_pose = self.pose_of(target, start)?;
        let end_pose = self.pose_of(target, end)?;
        let hitbox = Hitbox { pose: Pose { feet: Vec3::ZERO, ..end_pose }, scale: target.scale };
        let from = self.position_at(start) - start_pose.feet;
        let to = self.position_at(end) - end_pose.feet;
        let contact = hitbox.sweep(from, to)?;
        let distance_m = self.distance_at(start + (end - start) * contact.fraction);
        Some(BulletHit { victim: target.who, is_head: contact.is_head, distance_m })
    }

    /// The distance flown at `phase`, which runs from 0 to 1 over the tick.
    fn distance_at(&self, phase: f32) -> f32 {
        self.flown_m + self.pellet.speed_mps * TICK_S * phase
    }

    fn position_at(&self, phase: f32) -> Vec3 {
        self.pellet.after(self.distance_at(phase))
    }

    /// The target's pose at `phase`, as the shooter saw it.
    fn pose_of(&self, target: &Target, phase: f32) -> Option<Pose> {
        target.history.rewind(self.lag_ticks + 1.0 - phase)
    }
}
