//! Marks for the player alone: a ring round the hero in hand, and a hint's arrow.

use bevy::prelude::*;
use sortie_crypt::{Action, Crypt, Hero, HeroState};

use super::{Decals, Knight, paint};
use crate::crypt::glyphs::Glyphs;
use crate::crypt::hint::{Advice, Hint};
use crate::crypt::input::Hand;
use crate::crypt::{GAME, Step, centre, heading};
use crate::round::Round;
use crate::theme;
use crate::ui::set_visible;

/// Over the sword and the low walls.
const ARROW_HEIGHT_M: f32 = 0.46;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), build).add_systems(Update, (ring, point).in_set(Step::Label));
}

#[derive(Component)]
struct Ring;

#[derive(Component)]
struct Arrow {
    is_curved: bool,
}

fn build(
    (decals, glyphs): (Res<Decals>, Res<Glyphs>),
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    let mut mark = |glyph, colour| {
        (
            decals.of(materials.add(paint(glyph, colour, AlphaMode::Blend))),
            Visibility::Hidden,
            DespawnOnExit(GAME),
        )
    };
    commands.spawn((Ring, mark(&glyphs.ring, theme::WHITE.with_alpha(0.85))));
    commands.spawn((Arrow { is_curved: false }, mark(&glyphs.arrow, theme::GOLD)));
    commands.spawn((Arrow { is_curved: true }, mark(&glyphs.turn, theme::GOLD)));
}

fn show(pose: Option<Transform>, transform: &mut Transform, visibility: &mut Mut<Visibility>) {
    *transform = pose.unwrap_or(*transform);
    set_visible(visibility, pose.is_some());
}

fn ring(
    (round, hand): (Res<Round<Crypt>>, Res<Hand>),
    knights: Query<&Knight>,
    ring: Single<(&mut Transform, &mut Visibility), With<Ring>>,
) {
    let stands = |hero: u8| round.replica.board().heroes()[usize::from(hero)].state == HeroState::Standing;
    let knight = knights.iter().find(|knight| Some(knight.hero) == hand.hero && stands(knight.hero));
    let (mut transform, mut visibility) = ring.into_inner();
    show(
        knight.map(|it| Transform::from_translation(it.place().with_y(0.03))),
        &mut transform,
        &mut visibility,
    );
}

/// `sway` runs from −1 to 1, and nudges the arrow the way that it points.
fn arrow_for(hero: &Hero, action: Action, sway: f32) -> Transform {
    let place = centre(hero.cell).with_y(ARROW_HEIGHT_M);
    let curved = |side: f32| {
        let rotation = heading(hero.facing) * Quat::from_rotation_y(-0.12 * side * sway);
        let translation = place + rotation * Vec3::new(0.75 * side, 0.0, -0.7);
        Transform { translation, rotation, scale: 1.2 * Vec3::new(side, 1.0, 1.0) }
    };
    match action {
        Action::Step(way) => {
            Transform::from_translation(place + heading(way) * Vec3::NEG_Z * (0.95 + 0.08 * sway))
                .with_rotation(heading(way))
                .with_scale(Vec3::splat(1.05))
        }
        Action::Left => curved(-1.0),
        Action::Right => curved(1.0),
    }
}

fn point(
    (round, hint, time): (Res<Round<Crypt>>, Res<Hint>, Res<Time>),
    mut arrows: Query<(&Arrow, &mut Transform, &mut Visibility)>,
) {
    let (heroes, sway) = (round.replica.board().heroes(), (6.0 * time.elapsed_secs_wrapped()).sin());
    for (arrow, mut transform, mut visibility) in &mut arrows {
        let pose = match hint.advice() {
            Some(Advice::Play(made)) if arrow.is_curved != matches!(made.action, Action::Step(_)) => {
                Some(arrow_for(&heroes[usize::from(made.hero)], made.action, sway))
            }
            _ => None,
        };
        show(pose, &mut transform, &mut visibility);
    }
}
