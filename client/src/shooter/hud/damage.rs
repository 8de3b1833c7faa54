//! Harm: a red edge to the picture, and an arc toward where each bullet came from.

use bevy::prelude::*;
use sortie_core::Angle;
use sortie_shooter::{Effect, Fighter};

use super::readout::Facts;
use super::{Brief, Layer, sheet, square};
use crate::shooter::camera::Rig;
use crate::shooter::cues::Cue;
use crate::shooter::{GAME, Step};
use crate::theme::ORANGE;
use crate::ui::set_shown;

const BLOOD: Color = Color::srgb(0.7, 0.05, 0.04);
const STING_S: f32 = 0.6;
const ARC_S: f32 = 1.3;
const ARC_OUT_PX: f32 = 100.0;
/// Below this share of health, some tint stays.
const LOW_HEALTH: f32 = 0.35;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn);
    app.add_systems(Update, (take_hits, tint, turn_arcs).chain().in_set(Step::Draw));
}

/// How fresh the last hit is, from 1 to 0.
#[derive(Component, Default)]
struct Sting(f32);

/// The yaw toward the shooter.
#[derive(Component)]
struct Arc(Angle);

fn spawn(mut commands: Commands) {
    let edge = Node { width: percent(100), height: percent(100), ..square(0.0) };
    commands.spawn((
        sheet(Layer::Tint, AlignItems::Center, JustifyContent::Center),
        children![(Sting::default(), edge, BackgroundGradient::default())],
    ));
}

fn take_hits(
    (facts, time): (Facts, Res<Time>),
    mut cues: MessageReader<Cue>,
    edge: Single<(&mut Sting, &ChildOf)>,
    mut commands: Commands,
) {
    let (mut sting, sheet) = edge.into_inner();
    sting.0 = (sting.0 - time.delta_secs() / STING_S).max(0.0);
    for cue in cues.read() {
        if let Effect::Hit { victim, from_yaw, .. } = cue.effect
            && victim == Fighter::Player(facts.fight.replica.me)
        {
            sting.0 = 1.0;
            let ring = Node { border: UiRect::top(px(12)), border_radius: BorderRadius::MAX, ..square(90.0) };
            commands.spawn((Arc(Angle::from_coarse(from_yaw)), Brief(ARC_S), ring, sheet.clone()));
        }
    }
}

fn tint(facts: Facts, edge: Single<(&Sting, &mut Node, &mut BackgroundGradient)>) {
    let (sting, mut node, mut gradient) = edge.into_inner();
    let peak = if facts.settings.reduce_flashes { 0.12 } else { 0.36 };
    let strength = (sting.0 * peak).max(0.25 * (1.0 - facts.health() / LOW_HEALTH));
    set_shown(&mut node, strength > 0.0);
    let stops = vec![
        ColorStop::percent(BLOOD.with_alpha(0.0), 62),
        ColorStop::percent(BLOOD.with_alpha(strength), 100),
    ];
    gradient.set_if_neq(
        RadialGradient::new(UiPosition::CENTER, RadialGradientShape::FarthestCorner, stops).into(),
    );
}

fn turn_arcs(rig: Res<Rig>, mut arcs: Query<(&Arc, &Brief, &mut UiTransform, &mut BorderColor)>) {
    for (&Arc(yaw), brief, mut transform, mut border) in &mut arcs {
        let rotation = Rot2::radians(yaw.radians_to(rig.camera.look.yaw));
        let out = rotation * Vec2::NEG_Y * ARC_OUT_PX;
        *transform = UiTransform { translation: Val2::px(out.x, out.y), rotation, ..default() };
        border.top = ORANGE.with_alpha((2.0 * brief.0 / ARC_S).min(0.9));
    }
}
