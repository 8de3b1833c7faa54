//! The skeletons, which turn to face the nearest hero, and the stripes on the cells that wooden ones can
//! strike.

use bevy::prelude::*;
use sortie_crypt::{Board, Cell, Crypt, Death, Direction, Effect, HeroState, Skeleton, Tile};

use super::blob_shadows::CastsBlobShadow;
use super::{DecalMesh, cell_seed, decal_material};
use crate::animation::{Animator, ClipSet, Trigger};
use crate::crypt::delayed_board::DelayedBoard;
use crate::crypt::glyphs::Glyphs;
use crate::crypt::{CryptSystems, GAME, cell_centre};
use crate::easing_clock::EasingClock;
use crate::model::Model;
use crate::round::{GameEffect, Round};
use crate::theme;
use crate::ui::set_visible;

static SKELETON: ClipSet = ClipSet { idles: &["idle"], gaits: &[], airborne: None, upper_body: None };

const TURN_RADIANS_PER_S: f32 = 12.0;
/// Skeletons are a little over life size, so that they are easy to see from above.
const SCALE: f32 = 1.15;
/// A dead skeleton is flattened, so that nobody takes it for an obstacle.
const HEAP_SCALE: Vec3 = Vec3::new(0.8, 0.45, 0.8);
const SETTLING_PER_S: f32 = 1.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn_skeletons);
    app.add_systems(
        Update,
        (update_skeletons, trigger_strikes, update_danger_markers).in_set(CryptSystems::Scene),
    );
}

#[derive(Component)]
struct Enemy(Cell);

/// The warning stripes on `cell`, which the skeleton on `skeleton_cell` can strike.
#[derive(Component)]
struct DangerMarker {
    skeleton_cell: Cell,
    cell: Cell,
}

fn spawn_skeletons(
    round: Res<Round<Crypt>>,
    decal_mesh: Res<DecalMesh>,
    glyphs: Res<Glyphs>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    let stripes =
        materials.add(decal_material(&glyphs.hazard, theme::ORANGE.with_alpha(0.35), AlphaMode::Blend));
    for (skeleton_cell, kind) in Board::new(round.replica.level().clone()).enemies() {
        let model = Model(if kind == Skeleton::Wooden { "skeleton_wood" } else { "skeleton_iron" });
        let transform =
            Transform::from_translation(cell_centre(skeleton_cell)).with_scale(Vec3::splat(SCALE));
        let animator = Animator::new(&SKELETON, cell_seed(skeleton_cell));
        commands.spawn((
            Enemy(skeleton_cell),
            model,
            animator,
            transform,
            CastsBlobShadow,
            DespawnOnExit(GAME),
        ));
        if kind == Skeleton::Wooden {
            for cell in Direction::ALL.map(|side| skeleton_cell + side) {
                let transform = Transform::from_translation(cell_centre(cell).with_y(0.02));
                commands.spawn((
                    DangerMarker { skeleton_cell, cell },
                    decal_mesh.with_material(stripes.clone()),
                    transform,
                    DespawnOnExit(GAME),
                ));
            }
        }
    }
}

fn is_alive(board: &Board, cell: Cell) -> bool {
    matches!(board.tile(cell), Tile::Enemy(_))
}

fn update_skeletons(
    round: Res<Round<Crypt>>,
    delayed_board: Res<DelayedBoard>,
    clock: Res<EasingClock>,
    mut enemies: Query<(&Enemy, &mut Transform, &mut Animator)>,
) {
    let heroes = round.replica.board().heroes().iter().filter(|hero| hero.state != HeroState::Exited);
    for (&Enemy(cell), mut transform, mut animator) in &mut enemies {
        let is_alive = is_alive(&delayed_board, cell);
        animator.parameters.ending = (!is_alive).then_some("collapse");
        let settled = transform.scale.move_towards(HEAP_SCALE, SETTLING_PER_S * clock.delta_s);
        transform.scale = if is_alive { Vec3::splat(SCALE) } else { settled };
        let offsets = heroes.clone().map(|hero| cell_centre(hero.cell) - cell_centre(cell));
        if is_alive && let Some(offset) = offsets.min_by(|a, b| a.length().total_cmp(&b.length())) {
            let goal = transform.looking_to(offset, Vec3::Y).rotation;
            transform.rotation = transform.rotation.rotate_towards(goal, TURN_RADIANS_PER_S * clock.delta_s);
        }
    }
}

fn trigger_strikes(
    mut game_effects: MessageReader<GameEffect<Crypt>>,
    mut enemies: Query<(&Enemy, &mut Animator)>,
) {
    for message in game_effects.read() {
        if let Effect::Died { death: Death::Skeleton(killer), .. } = message.effect
            && let Some((_, mut animator)) = enemies.iter_mut().find(|(enemy, _)| enemy.0 == killer)
        {
            animator.trigger(Trigger::Act("strike"));
        }
    }
}

fn update_danger_markers(board: Res<DelayedBoard>, mut markers: Query<(&DangerMarker, &mut Visibility)>) {
    for (marker, mut visibility) in &mut markers {
        let is_shown = is_alive(&board, marker.skeleton_cell)
            && !matches!(board.tile(marker.cell), Tile::Pit | Tile::Wall);
        set_visible(&mut visibility, is_shown);
    }
}
