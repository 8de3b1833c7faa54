//! Draws the shadows and rings under actors, and the chevrons over team-mates.

use bevy::prelude::*;
use sortie_shooter::Stance;

use crate::model::Parts;
use crate::settings::{Quality, Settings};
use crate::shooter::ShooterRound;
use crate::shooter::actors::{Actor, Side};
use crate::shooter::billboards::{BillboardShape, Billboards};
use crate::theme::{GOLD, INK, ORANGE, TEAL, VIOLET, WHITE};

/// Nothing is drawn on ground that is farther than this below an actor's chest.
const MAX_DROP_M: f32 = 4.0;
/// A chevron is at least this large for each metre from the camera.
const CHEVRON_SIZE_PER_M: f32 = 0.022;

/// Low quality has no real shadows, so every body gets a blob under its waist, whether it stands or lies.
pub(super) fn draw_blob_shadows(
    round: Res<ShooterRound>,
    settings: Res<Settings>,
    actors: Query<(&Actor, &Parts, &Transform, &Visibility)>,
    bones: Query<&GlobalTransform>,
    mut billboards: Billboards,
) {
    if settings.quality != Quality::Low {
        return;
    }
    for (actor, parts, transform, _) in actors.iter().filter(|(.., shown)| **shown != Visibility::Hidden) {
        // A bone's place is a frame old, which only a body that lies still can afford.
        let spine = parts.get("spine").and_then(|&spine| bones.get(spine).ok()).filter(|_| !actor.is_alive());
        let above = spine.map_or(actor.chest(), |spine| spine.translation() + Vec3::Y * 0.5);
        if let Some(ground) = round.ground_under(above, MAX_DROP_M) {
            let size_m = if actor.is_alive() { 1.4 } else { 2.0 } * transform.scale.x;
            billboards.on_ground(BillboardShape::Puff, INK.with_alpha(0.75), ground, size_m);
        }
    }
}

/// Draws a blob shadow under a friend, unless everyone has one. Rings mark an enemy, a player with the overdrive or
/// with spawn protection, and the place to stand for a revive.
pub(super) fn draw_ground_marks(
    round: Res<ShooterRound>,
    time: Res<Time>,
    settings: Res<Settings>,
    actors: Query<&Actor>,
    mut billboards: Billboards,
) {
    let pulse = (time.elapsed_secs_wrapped() * 5.0).sin();
    for actor in actors.iter().filter(|actor| !actor.is_concealed && !actor.is_swarmer()) {
        let Some(ground) = round.ground_under(actor.chest(), MAX_DROP_M) else { continue };
        let mut ring =
            |colour: Color, size_m| billboards.on_ground(BillboardShape::Ring, colour, ground, size_m);
        match actor.side {
            Side::Friend if actor.is_downed() => {
                ring(GOLD.with_alpha(0.7), 3.6 + 0.1 * pulse);
            }
            _ if !actor.is_alive() => {}
            _ if actor.stance().contains(Stance::OVERDRIVE) => ring(VIOLET, 1.9 + 0.15 * pulse),
            _ if actor.stance().contains(Stance::PROTECTED) => {
                ring(WHITE.with_alpha(0.5), 1.5 + 0.05 * pulse);
            }
            Side::Enemy => ring(ORANGE.with_alpha(0.8), 1.3 * actor.scale),
            _ if settings.quality == Quality::Low => {}
            _ => billboards.on_ground(BillboardShape::Puff, INK.with_alpha(0.55), ground, 1.3),
        }
    }
}

/// Marks each team-mate with a shape, for players who cannot tell teal from orange.
pub(super) fn draw_friend_chevrons(
    round: Res<ShooterRound>,
    actors: Query<&Actor>,
    mut billboards: Billboards,
) {
    if !round.rules().has_teams() {
        return;
    }
    for actor in actors.iter().filter(|actor| actor.side == Side::Friend && actor.is_alive()) {
        let size_m = (CHEVRON_SIZE_PER_M * billboards.camera_distance_m(actor.head())).max(0.2);
        let place = actor.head() + Vec3::Y * (0.27 + size_m / 2.0);
        billboards.facing_camera(BillboardShape::Chevron, TEAL, place, size_m, 0.0);
    }
}
