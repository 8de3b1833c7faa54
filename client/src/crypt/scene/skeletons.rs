//! The enemies, which watch the nearest hero, and the cells that the wooden ones can strike.

use bevy::prelude::*;
use sortie_crypt::{Board, Cell, Crypt, Death, Direction, Effect, HeroState, Skeleton, Tile};

use super::{Decals, paint, seed_of};
use crate::animation::{Animator, Graph, Trigger};
use crate::crypt::aftermath::Aftermath;
use crate::crypt::glyphs::Glyphs;
use crate::crypt::{GAME, Step, centre};
use crate::model::Model;
use crate::round::{GameEffect, Round};
use crate::theme;
use crate::ui::set_visible;

static SKELETON: Graph = Graph { idles: &["idle"], gaits: &[], airborne: None, upper_body: None };

const TURN_RADIANS_PER_S: f32 = 12.0;
/// A little over life size, to be read from above.
const SCALE: f32 = 1.15;
/// The remains lie low, so that nobody takes them for an obstacle.
const HEAP_SCALE: Vec3 = Vec3::new(0.8, 0.45, 0.8);
const SETTLING_PER_S: f32 = 1.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), raise).add_systems(Update, (watch, strike, warn).in_set(Step::Pose));
}

#[derive(Component)]
struct Enemy(Cell);

/// The stripes on `cell`, which the skeleton on `guard` can strike.
#[derive(Component)]
struct Reach {
    guard: Cell,
    cell: Cell,
}

fn raise(
    (round, decals, glyphs): (Res<Round<Crypt>>, Res<Decals>, Res<Glyphs>),
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    let stripes = materials.add(paint(&glyphs.hazard, theme::ORANGE.with_alpha(0.35), AlphaMode::Blend));
    for (guard, kind) in Board::new(round.replica.level().clone()).enemies() {
        let model = Model(if kind == Skeleton::Wooden { "skeleton_wood" } else { "skeleton_iron" });
        let transform = Transform::from_translation(centre(guard)).with_scale(Vec3::splat(SCALE));
        let animator = Animator::new(&SKELETON, seed_of(guard));
        commands.spawn((Enemy(guard), model, animator, transform, DespawnOnExit(GAME)));
        if kind == Skeleton::Wooden {
            for cell in Direction::ALL.map(|side| guard + side) {
                let transform = Transform::from_translation(centre(cell).with_y(0.02));
                commands.spawn((
                    Reach { guard, cell },
                    decals.of(stripes.clone()),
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

fn watch(
    (round, aftermath, time): (Res<Round<Crypt>>, Res<Aftermath>, Res<Time>),
    mut enemies: Query<(&Enemy, &mut Transform, &mut Animator)>,
) {
    let heroes = round.replica.board().heroes().iter().filter(|hero| hero.state != HeroState::Exited);
    for (&Enemy(cell), mut transform, mut animator) in &mut enemies {
        let is_alive = is_alive(&aftermath, cell);
        animator.parameters.ending = (!is_alive).then_some("collapse");
        let settled = transform.scale.move_towards(HEAP_SCALE, SETTLING_PER_S * time.delta_secs());
        transform.scale = if is_alive { Vec3::splat(SCALE) } else { settled };
        let ways = heroes.clone().map(|hero| centre(hero.cell) - centre(cell));
        if is_alive && let Some(way) = ways.min_by(|a, b| a.length().total_cmp(&b.length())) {
            let goal = transform.looking_to(way, Vec3::Y).rotation;
            transform.rotation =
                transform.rotation.rotate_towards(goal, TURN_RADIANS_PER_S * time.delta_secs());
        }
    }
}

fn strike(mut happened: MessageReader<GameEffect<Crypt>>, mut enemies: Query<(&Enemy, &mut Animator)>) {
    for happened in happened.read() {
        if let Effect::Died { death: Death::Skeleton(killer), .. } = happened.effect
            && let Some((_, mut animator)) = enemies.iter_mut().find(|it| it.0.0 == killer)
        {
            animator.trigger(Trigger::Act("strike"));
        }
    }
}

fn warn(board: Res<Aftermath>, mut marks: Query<(&Reach, &mut Visibility)>) {
    for (reach, mut visibility) in &mut marks {
        let is_shown =
            is_alive(&board, reach.guard) && !matches!(board.tile(reach.cell), Tile::Pit | Tile::Wall);
        set_visible(&mut visibility, is_shown);
    }
}
