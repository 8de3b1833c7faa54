//! Markers that only this player sees: a ring round the selected hero, and a hint's arrow.

use bevy::prelude::*;
use sortie_crypt::{Action, Crypt, Hero, HeroState};

use super::{DecalMesh, Knight, decal_material};
use crate::crypt::glyphs::Glyphs;
use crate::crypt::hint::{Advice, Hint};
use crate::crypt::input::HeroInput;
use crate::crypt::{CryptSystems, GAME, cell_centre, heading};
use crate::round::Round;
use crate::theme;
use crate::ui::set_visible;

/// The arrow floats above the sword and the lowered walls.
const ARROW_HEIGHT_M: f32 = 0.46;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn);
    app.add_systems(Update, (update_ring, update_arrows).in_set(CryptSystems::Overlay));
}

#[derive(Component)]
struct SelectionRing;

#[derive(Component)]
struct HintArrow {
    is_curved: bool,
}

fn spawn(
    decal_mesh: Res<DecalMesh>,
    glyphs: Res<Glyphs>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    let mut marker = |glyph, colour| {
        (
            decal_mesh.with_material(materials.add(decal_material(glyph, colour, AlphaMode::Blend))),
            Visibility::Hidden,
            DespawnOnExit(GAME),
        )
    };
    commands.spawn((SelectionRing, marker(&glyphs.ring, theme::WHITE.with_alpha(0.85))));
    commands.spawn((HintArrow { is_curved: false }, marker(&glyphs.arrow, theme::GOLD)));
    commands.spawn((HintArrow { is_curved: true }, marker(&glyphs.turn, theme::GOLD)));
}

/// Shows a marker at `pose`, or hides it if there is none.
fn show_at(pose: Option<Transform>, transform: &mut Transform, visibility: &mut Mut<Visibility>) {
    *transform = pose.unwrap_or(*transform);
    set_visible(visibility, pose.is_some());
}

fn update_ring(
    round: Res<Round<Crypt>>,
    input: Res<HeroInput>,
    knights: Query<&Knight>,
    ring: Single<(&mut Transform, &mut Visibility), With<SelectionRing>>,
) {
    let is_standing =
        |hero: u8| round.replica.board().heroes()[usize::from(hero)].state == HeroState::Standing;
    let knight = knights.iter().find(|knight| Some(knight.hero) == input.hero && is_standing(knight.hero));
    let (mut transform, mut visibility) = ring.into_inner();
    let pose = knight.map(|knight| Transform::from_translation(knight.position().with_y(0.03)));
    show_at(pose, &mut transform, &mut visibility);
}

/// The transform of the arrow that advises `action`. `sway` runs from −1 to 1, and nudges the arrow the way
/// that it points.
fn arrow_for(hero: &Hero, action: Action, sway: f32) -> Transform {
    let position = cell_centre(hero.cell).with_y(ARROW_HEIGHT_M);
    let curved = |side: f32| {
        let rotation = heading(hero.facing) * Quat::from_rotation_y(-0.12 * side * sway);
        let translation = position + rotation * Vec3::new(0.75 * side, 0.0, -0.7);
        Transform { translation, rotation, scale: 1.2 * Vec3::new(side, 1.0, 1.0) }
    };
    match action {
        Action::Step(direction) => {
            Transform::from_translation(position + heading(direction) * Vec3::NEG_Z * (0.95 + 0.08 * sway))
                .with_rotation(heading(direction))
                .with_scale(Vec3::splat(1.05))
        }
        Action::Left => curved(-1.0),
        Action::Right => curved(1.0),
    }
}

fn update_arrows(
    round: Res<Round<Crypt>>,
    hint: Res<Hint>,
    time: Res<Time>,
    mut arrows: Query<(&HintArrow, &mut Transform, &mut Visibility)>,
) {
    let heroes = round.replica.board().heroes();
    let sway = (6.0 * time.elapsed_secs_wrapped()).sin();
    for (arrow, mut transform, mut visibility) in &mut arrows {
        let pose = match hint.advice() {
            Some(Advice::Play(hero_move))
                if arrow.is_curved != matches!(hero_move.action, Action::Step(_)) =>
            {
                Some(arrow_for(&heroes[usize::from(hero_move.hero)], hero_move.action, sway))
            }
            _ => None,
        };
        show_at(pose, &mut transform, &mut visibility);
    }
}
