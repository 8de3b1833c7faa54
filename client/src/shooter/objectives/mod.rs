//! Draws the party's objective in the world: the zones to stand in, what stands in them, and the power cell. A carried
//! cell is part of its carrier's gear.

mod flyover;
mod sites;

use bevy::prelude::*;
use sortie_shooter::{Cargo, Objective, Task, Zone};

use super::billboards::{BillboardShape, Billboards};
use super::floor_marks::FloorMarks;
use super::{GAME, ShooterRound, ShooterSystems};
use crate::easing::ramp;
use crate::easing_clock::EasingClock;
use crate::model::Model;
use crate::round::to_bevy;
use crate::shading::Highlight;
use crate::theme::{GOLD, TEAL, WHITE};
use crate::ui::set_visible;

/// A shaft of light is tall enough to be seen over any building, and at least this wide for each metre from the camera.
const SHAFT_HEIGHT_M: f32 = 60.0;
const SHAFT_WIDTH_PER_M: f32 = 0.022;
/// A shaft begins above head height, so that it veils nobody who stands behind it.
const SHAFT_FOOT_M: f32 = 2.4;
/// The cell grows at this rate, per second, where it appears.
const GROWTH_RATE: f32 = 12.0;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((sites::plugin, flyover::plugin));
    app.add_systems(OnEnter(GAME), spawn_cell);
    app.add_systems(Update, (draw_zones, place_cell).in_set(ShooterSystems::Draw));
}

/// What stands in the middle of a zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Landmark {
    Beacon,
    Generator,
    Flare,
}

/// The zones of an objective, each as a task.
fn tasks_of(objective: Option<&Objective>) -> Vec<(Landmark, Task)> {
    let goal = |zone: Zone| Task { zone, percent: 0, is_advancing: false };
    match objective {
        Some(&Objective::Hold(task)) => vec![(Landmark::Beacon, task)],
        Some(Objective::Sabotage(tasks)) => tasks.iter().map(|&task| (Landmark::Generator, task)).collect(),
        Some(&Objective::Carry { to, .. }) => vec![(Landmark::Beacon, goal(to))],
        Some(&Objective::Extract { task, .. }) => vec![(Landmark::Flare, task)],
        Some(Objective::Boss(_) | Objective::Clear) | None => Vec::new(),
    }
}

/// A shaft is faint from near by, where it would veil the fight.
fn draw_shaft(colour: Color, ground: Vec3, billboards: &mut Billboards) {
    let distance_m = billboards.camera_distance_m(ground);
    let opacity = colour.alpha() * (0.15 + 0.65 * ramp(5.0, 25.0, distance_m));
    let width_m = (SHAFT_WIDTH_PER_M * distance_m).max(0.5);
    billboards.beam(colour.with_alpha(opacity), ground + Vec3::Y * SHAFT_FOOT_M, SHAFT_HEIGHT_M, width_m);
}

/// A zone's edge is gold, and turns teal dash by dash as the work is done. It throbs while it waits for someone.
fn draw_zones(round: Res<ShooterRound>, time: Res<Time>, mut marks: FloorMarks) {
    let objective = round.objective();
    let is_cell_lying = matches!(objective, Some(Objective::Carry { cargo: Cargo::Lying(_), .. }));
    let now_s = time.elapsed_secs_wrapped();
    for (_, task) in tasks_of(objective).into_iter().filter(|(_, task)| task.percent < 100) {
        let centre = to_bevy(task.zone.centre.get());
        let opacity = if task.is_advancing { 0.9 } else { 0.7 + 0.25 * (4.0 * now_s).sin() };
        marks.dashed_ring(task.zone, f32::from(task.percent) / 100.0, TEAL, GOLD.with_alpha(opacity));
        if task.is_advancing {
            let spread = (0.7 * now_s).fract();
            let colour = TEAL.with_alpha(0.45 * (1.0 - spread));
            marks.billboards.on_ground(
                BillboardShape::Ring,
                colour,
                centre,
                2.2 * task.zone.radius_m() * spread,
            );
        }
        // The cell comes first, so its goal is fainter until someone has picked it up.
        let colour =
            if task.is_advancing { TEAL } else { GOLD.with_alpha(if is_cell_lying { 0.3 } else { 1.0 }) };
        draw_shaft(colour, centre, &mut marks.billboards);
    }
}

/// The power cell, while nobody carries it.
#[derive(Component)]
struct LyingCell;

fn spawn_cell(round: Res<ShooterRound>, mut commands: Commands) {
    if round.rules().is_cooperative() {
        let model = (Model("power_cell"), Highlight::rim(WHITE), Visibility::Hidden);
        commands.spawn((LyingCell, model, DespawnOnExit(GAME)));
    }
}

fn place_cell(
    round: Res<ShooterRound>,
    time: Res<Time>,
    easing: Res<EasingClock>,
    cell: Single<(&mut Transform, &mut Visibility), With<LyingCell>>,
    mut billboards: Billboards,
) {
    let (mut transform, mut visibility) = cell.into_inner();
    let Some(Objective::Carry { cargo: Cargo::Lying(at), .. }) = round.replica.setup.mission.objective else {
        set_visible(&mut visibility, false);
        transform.scale = Vec3::splat(0.3);
        return;
    };
    set_visible(&mut visibility, true);
    let ground = to_bevy(at.get());
    let now_s = time.elapsed_secs_wrapped();
    transform.translation = ground + Vec3::Y * (0.85 + 0.08 * (2.2 * now_s).sin());
    transform.rotation = Quat::from_rotation_y(1.4 * now_s) * Quat::from_rotation_z(0.3);
    transform.scale.smooth_nudge(&Vec3::splat(1.2), GROWTH_RATE, easing.delta_s);
    billboards.facing_camera(BillboardShape::Orb, TEAL.with_alpha(0.4), transform.translation, 2.4, 0.0);
    billboards.on_ground(BillboardShape::Ring, GOLD, ground, 2.4 + 0.15 * (5.0 * now_s).sin());
    draw_shaft(GOLD, ground, &mut billboards);
}
