//! Damage feedback: a red edge to the screen, and an arc toward where each bullet came from.

use bevy::asset::embedded_asset;
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;
use sortie_core::Angle;
use sortie_shooter::{Effect, Fighter};

use super::bindings::HudState;
use super::{HudAudience, HudLayer, Lifetime, hud_root, square};
use crate::easing_clock::EasingClock;
use crate::shooter::camera::FollowCamera;
use crate::shooter::cuts::DespawnOnCut;
use crate::shooter::due_effects::DueEffect;
use crate::shooter::{GAME, ShooterSystems};
use crate::theme::ORANGE;
use crate::ui::set_shown;

const BLOOD: Color = Color::srgb(0.7, 0.05, 0.04);
const FLASH_S: f32 = 0.6;
const ARC_S: f32 = 1.3;
const ARC_OUT_PX: f32 = 100.0;
/// A swarm bites from all sides at once, so its bites add no arc beyond this many.
const MAX_ARCS: usize = 3;
/// Below this share of health, some tint stays.
const LOW_HEALTH: f32 = 0.35;

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "vignette.wgsl");
    app.add_plugins(UiMaterialPlugin::<Vignette>::default());
    app.add_systems(OnEnter(GAME), spawn);
    app.add_systems(Update, (show_hits, tint_edge, turn_arcs).chain().in_set(ShooterSystems::Draw));
}

/// The strength of the red edge, which is 1 at a hit and falls to 0.
#[derive(Component, Default)]
struct DamageFlash(f32);

/// The red edge. Bevy's own gradients would shade every pixel of the window several times over.
#[derive(Asset, TypePath, AsBindGroup, Clone, Default)]
struct Vignette {
    #[uniform(0)]
    tint: Vec4,
}

impl UiMaterial for Vignette {
    fn fragment_shader() -> ShaderRef {
        "embedded://sortie/shooter/hud/vignette.wgsl".into()
    }
}

/// An arc that points at a shooter, with the yaw toward them.
#[derive(Component)]
struct DirectionArc(Angle);

fn spawn(mut vignettes: ResMut<Assets<Vignette>>, mut commands: Commands) {
    let edge = Node { width: percent(100), height: percent(100), ..square(0.0) };
    commands.spawn((
        hud_root(HudLayer::Tint, HudAudience::FirstPerson, AlignItems::Center, JustifyContent::Center),
        children![(DamageFlash::default(), edge, MaterialNode(vignettes.add(Vignette::default())))],
    ));
}

fn show_hits(
    hud: HudState,
    easing: Res<EasingClock>,
    mut effects: MessageReader<DueEffect>,
    edge: Single<(&mut DamageFlash, &ChildOf)>,
    arcs: Query<(), With<DirectionArc>>,
    mut commands: Commands,
) {
    let (mut flash, parent) = edge.into_inner();
    flash.0 = (flash.0 - easing.delta_s / FLASH_S).max(0.0);
    let mut arcs = arcs.count();
    for due in effects.read() {
        if let Effect::Hit { by, victim, from_yaw, .. } = due.effect
            && victim == Fighter::Player(hud.round.replica.me)
        {
            flash.0 = 1.0;
            if arcs >= MAX_ARCS && hud.guard_kinds.is_swarmer(by) {
                continue;
            }
            arcs += 1;
            let ring = Node { border: UiRect::top(px(12)), border_radius: BorderRadius::MAX, ..square(90.0) };
            commands.spawn((
                DirectionArc(Angle::from_coarse(from_yaw)),
                Lifetime(ARC_S),
                DespawnOnCut,
                ring,
                parent.clone(),
            ));
        }
    }
}

fn tint_edge(
    hud: HudState,
    edge: Single<(&DamageFlash, &mut Node, &MaterialNode<Vignette>)>,
    mut vignettes: ResMut<Assets<Vignette>>,
) {
    let (flash, mut node, material) = edge.into_inner();
    let peak = if hud.settings.reduce_flashes { 0.12 } else { 0.36 };
    let strength = (flash.0 * peak).max(0.25 * (1.0 - hud.health() / LOW_HEALTH));
    set_shown(&mut node, strength > 0.0);
    if strength > 0.0
        && let Some(mut vignette) = vignettes.get_mut(&material.0)
    {
        vignette.tint = BLOOD.with_alpha(strength).to_linear().to_vec4();
    }
}

fn turn_arcs(
    camera: Res<FollowCamera>,
    mut arcs: Query<(&DirectionArc, &Lifetime, &mut UiTransform, &mut BorderColor)>,
) {
    for (&DirectionArc(yaw), lifetime, mut transform, mut border) in &mut arcs {
        let rotation = Rot2::radians(yaw.radians_to(camera.shoulder.look.yaw));
        let out = rotation * Vec2::NEG_Y * ARC_OUT_PX;
        *transform = UiTransform { translation: Val2::px(out.x, out.y), rotation, ..default() };
        border.top = ORANGE.with_alpha((2.0 * lifetime.0 / ARC_S).min(0.9));
    }
}
