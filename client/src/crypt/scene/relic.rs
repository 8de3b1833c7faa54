//! The relic: a jewel in a golden glow, which floats over the door of a run's last room.

use std::f32::consts::TAU;

use bevy::asset::RenderAssetUsages;
use bevy::light::NotShadowCaster;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use sortie_crypt::{Crypt, Status};

use super::{DecalMesh, MOTE, decal_material, facing_camera};
use crate::crypt::delayed_board::DelayedBoard;
use crate::crypt::glyphs::Glyphs;
use crate::crypt::{CryptSystems, GAME, cell_centre, has_relic};
use crate::easing::approach;
use crate::easing_clock::EasingClock;
use crate::particles::{Emitter, ParticleKind};
use crate::round::Round;
use crate::theme;

const HEIGHT_M: f32 = 1.15;
const BOB_M: f32 = 0.06;
const HALO_M: f32 = 2.4;
/// Once the room is won, the relic rises this far and swells to this scale.
const RISE_M: f32 = 0.5;
const CLAIMED_SCALE: f32 = 1.7;
const CLAIMING_S: f32 = 0.9;
const FACETS: u8 = 6;
const GLINTS_PER_S: f32 = 8.0;
const GLINT: ParticleKind = ParticleKind { colour: Color::linear_rgba(3.0, 1.9, 0.4, 0.9), ..MOTE };

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn.run_if(|round: Res<Round<Crypt>>| has_relic(&round.replica)));
    app.add_systems(Update, animate_relic.in_set(CryptSystems::Scene));
}

#[derive(Component)]
struct RelicJewel {
    /// From 0 while the board is in play to 1 when the relic has been claimed.
    claimed: f32,
    halo: Entity,
}

/// A cut stone: a flat top, a sloping crown and a long point. Its facets have their shades painted on, so that it
/// sparkles as it turns at every quality.
fn jewel_mesh() -> Mesh {
    let ring = |radius_m: f32, y: f32, corner: u8| {
        Quat::from_rotation_y(TAU * f32::from(corner) / f32::from(FACETS)) * vec3(radius_m, y, 0.0)
    };
    let mut positions = Vec::new();
    let mut colours = Vec::new();
    for corner in 0..FACETS {
        let [table, next_table] = [corner, corner + 1].map(|corner| ring(0.16, 0.22, corner));
        let [girdle, next_girdle] = [corner, corner + 1].map(|corner| ring(0.3, 0.06, corner));
        let shine = [0.0, 0.3, 0.12][usize::from(corner % 3)];
        let crown = theme::VIOLET.mix(&theme::WHITE, shine);
        let pavilion = theme::VIOLET.mix(&theme::INK, 0.4 - shine);
        for (triangle, colour) in [
            ([Vec3::Y * table.y, table, next_table], theme::VIOLET.mix(&theme::WHITE, 0.7)),
            ([table, girdle, next_girdle], crown),
            ([table, next_girdle, next_table], crown),
            ([girdle, Vec3::Y * -0.42, next_girdle], pavilion),
        ] {
            positions.extend(triangle);
            colours.extend([colour.to_linear().to_f32_array(); 3]);
        }
    }
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
        .with_computed_flat_normals()
}

fn spawn(
    decal_mesh: Res<DecalMesh>,
    glyphs: Res<Glyphs>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    let glow = materials.add(decal_material(&glyphs.halo, theme::GOLD.with_alpha(0.8), AlphaMode::Add));
    let halo = commands.spawn((decal_mesh.with_material(glow), DespawnOnExit(GAME))).id();
    commands.spawn((
        RelicJewel { claimed: 0.0, halo },
        Mesh3d(meshes.add(jewel_mesh())),
        MeshMaterial3d(materials.add(StandardMaterial { unlit: true, ..default() })),
        NotShadowCaster,
        DespawnOnExit(GAME),
    ));
}

fn animate_relic(
    round: Res<Round<Crypt>>,
    board: Res<DelayedBoard>,
    time: Res<Time>,
    clock: Res<EasingClock>,
    jewel: Single<(&mut RelicJewel, &mut Transform)>,
    mut transforms: Query<&mut Transform, Without<RelicJewel>>,
    mut emitter: Emitter,
) {
    let (mut jewel, mut transform) = jewel.into_inner();
    let now_s = time.elapsed_secs_wrapped();
    let is_won = board.status() == Status::Won || round.replica.leaves_at().is_some();
    if is_won && jewel.claimed == 0.0 && clock.delta_s > 0.0 && !clock.has_jumped {
        emitter.burst(ParticleKind { speed_mps: 3.0, ..GLINT }, transform.translation, 40);
    }
    jewel.claimed = approach(jewel.claimed, is_won.into(), clock.delta_s / CLAIMING_S);
    let claimed = EaseFunction::SmoothStep.sample_clamped(jewel.claimed);
    let scale = 1.0.lerp(CLAIMED_SCALE, claimed);
    let height_m = HEIGHT_M + BOB_M * (2.0 * now_s).sin() + RISE_M * claimed;
    let place = cell_centre(board.level().door()).with_y(height_m);
    // The jewel leans back, as the camera would otherwise see little but its top.
    let rotation = Quat::from_rotation_x(-0.55) * Quat::from_rotation_y(1.2 * now_s);
    *transform = Transform { translation: place, rotation, scale: Vec3::splat(scale) };
    if let Ok(mut halo) = transforms.get_mut(jewel.halo) {
        *halo = facing_camera(place, -0.3).with_scale(Vec3::splat(HALO_M * scale));
    }
    if (now_s * GLINTS_PER_S).fract() < time.delta_secs() * GLINTS_PER_S {
        emitter.burst(GLINT, place, 1);
    }
}
