//! The crosshair, the hit markers round it and the reload under it.

use std::f32::consts::FRAC_PI_4;

use bevy::prelude::*;
use sortie_core::Tick;
use sortie_shooter::{Effect, Fighter, Weapon};

use super::lens::{Lens, offset};
use super::readout::{ShownIf, gauge, set_share};
use super::{Brief, Layer, sheet, square};
use crate::settings::{Scheme, Settings};
use crate::shooter::cues::Cue;
use crate::shooter::steering::Sights;
use crate::shooter::{Fight, GAME, Step};
use crate::theme::{GOLD, INK, ORANGE, WHITE};
use crate::ui::set_visible;

/// How fast it closes again after a shot, per second.
const SETTLE_RATE: f32 = 12.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn);
    app.add_systems(Update, (place, bloom, mark_hits, fill_reload).in_set(Step::Draw));
}

#[derive(Component)]
struct Crosshair;

/// How many pixels its four arms stand from the middle.
#[derive(Component, Default)]
struct Arms(f32);

/// An arm, and the way that it points. The dot in the middle points nowhere.
#[derive(Component)]
struct Arm(Vec2);

/// When the reload under way ends, and how many seconds it takes in all.
#[derive(Component, Default)]
struct Reload(Tick, f32);

const WAYS: [Vec2; 4] = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];

/// A dash that lies along `way`, `out` pixels from its parent's middle.
fn dash(way: Vec2, length: f32, out: f32, colour: Color) -> impl Bundle {
    let size = Vec2::splat(2.0).max(way.abs() * length);
    (
        Node { width: px(size.x), height: px(size.y), ..square(0.0) },
        UiTransform::from_translation(Val2::px(way.x * out, way.y * out)),
        BackgroundColor(colour),
        Outline::new(px(1), px(0), INK.with_alpha(0.9)),
    )
}

fn spawn(mut commands: Commands) {
    let arms = WAYS.into_iter().chain([Vec2::ZERO]).map(|way| (Arm(way), dash(way, 10.0, 0.0, WHITE)));
    let reload = (
        Node { top: px(74), height: px(6), ..square(64.0) },
        ShownIf(|facts| facts.arsenal().reloading_until().is_some()),
        children![gauge(64.0, 6.0, GOLD, Reload::default())],
    );
    commands.spawn((
        sheet(Layer::Panels, AlignItems::Center, JustifyContent::Center),
        children![(
            (Crosshair, square(80.0), ShownIf(|facts| facts.is_alive() && facts.room.is_playing())),
            children![(Arms::default(), square(80.0), Children::spawn(SpawnIter(arms))), reload],
        )],
    ));
}

/// The classic scheme aims by the body rather than the camera, so there the crosshair goes to the shot.
fn place(
    (sights, settings, lens): (Res<Sights>, Res<Settings>, Lens),
    crosshair: Single<(&mut UiTransform, &mut Visibility), With<Crosshair>>,
) {
    let (mut transform, mut visibility) = crosshair.into_inner();
    let place = if settings.scheme == Scheme::Classic { lens.find(sights.mark) } else { Some(Vec2::ZERO) };
    transform.set_if_neq(UiTransform::from_translation(offset(place.unwrap_or_default())));
    set_visible(&mut visibility, place.is_some());
}

fn bloom(
    (fight, sights, time): (Res<Fight>, Res<Sights>, Res<Time>),
    mut cues: MessageReader<Cue>,
    mut spread: Single<&mut Arms>,
    mut arms: Query<(&Arm, &mut UiTransform, &mut BackgroundColor)>,
) {
    let at_rest = match fight.own().avatar.arsenal.held() {
        Weapon::Rifle => 12.0,
        Weapon::Shotgun => 28.0,
        Weapon::Marksman => 9.0,
    };
    spread.0.smooth_nudge(&at_rest, SETTLE_RATE, time.delta_secs());
    let is_mine =
        |cue: &&Cue| matches!(cue.effect, Effect::Shot(it) if it.by == Fighter::Player(fight.replica.me));
    if cues.read().filter(is_mine).count() > 0 {
        spread.0 = at_rest + 6.0;
    }
    for (Arm(way), mut transform, mut colour) in &mut arms {
        let out = *way * spread.0.round();
        transform.set_if_neq(UiTransform::from_translation(Val2::px(out.x, out.y)));
        colour.set_if_neq(BackgroundColor(if sights.is_on_enemy { ORANGE } else { WHITE }));
    }
}

fn mark_hits(
    fight: Res<Fight>,
    mut cues: MessageReader<Cue>,
    crosshair: Single<Entity, With<Crosshair>>,
    mut commands: Commands,
) {
    let me = Fighter::Player(fight.replica.me);
    for cue in cues.read() {
        let (colour, length, seconds, order) = match cue.effect {
            Effect::Hit { by, head: false, .. } if by == me => (WHITE, 8.0, 0.12, 1),
            Effect::Hit { by, head: true, .. } if by == me => (GOLD, 12.0, 0.18, 2),
            Effect::Kill { by, victim, .. } if by == me && victim != me => (ORANGE, 16.0, 0.35, 3),
            _ => continue,
        };
        let dashes = WAYS.map(|way| dash(way, length, 11.0 + length / 2.0, colour));
        commands.spawn((
            (Brief(seconds), square(80.0), ZIndex(order), ChildOf(*crosshair)),
            UiTransform::from_rotation(Rot2::radians(FRAC_PI_4)),
            Children::spawn(SpawnIter(dashes.into_iter())),
        ));
    }
}

fn fill_reload(fight: Res<Fight>, bar: Single<(&mut Reload, &mut Node)>) {
    let Some(end) = fight.own().avatar.arsenal.reloading_until() else { return };
    let ((mut reload, mut node), left_s) = (bar.into_inner(), fight.seconds_until(end));
    if reload.0 != end {
        *reload = Reload(end, left_s.max(f32::EPSILON));
    }
    set_share(&mut node, 1.0 - left_s / reload.1);
}
