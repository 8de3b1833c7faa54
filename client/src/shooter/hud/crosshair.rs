//! The crosshair, the hit markers round it and the reload under it.

use std::f32::consts::FRAC_PI_4;

use bevy::prelude::*;
use sortie_core::Tick;
use sortie_shooter::{Effect, Fighter, Weapon};

use super::bindings::{ShownIf, gauge, set_share};
use super::projection::{ScreenProjection, offset_from_centre};
use super::{HudLayer, Lifetime, hud_root, square};
use crate::settings::{Scheme, Settings};
use crate::shooter::due_effects::DueEffect;
use crate::shooter::input::AimPoint;
use crate::shooter::{GAME, ShooterRound, ShooterSystems};
use crate::theme::{GOLD, INK, ORANGE, WHITE};
use crate::ui::set_visible;

/// The rate, per second, at which the crosshair closes again after a shot.
const SETTLE_RATE: f32 = 12.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn);
    app.add_systems(
        Update,
        (place_crosshair, spread_arms, spawn_hit_markers, fill_reload_bar).in_set(ShooterSystems::Draw),
    );
}

#[derive(Component)]
struct Crosshair;

/// The distance of the crosshair's four arms from its middle, in pixels.
#[derive(Component, Default)]
struct Spread(f32);

/// An arm of the crosshair, with its direction. That is zero for the dot in the middle.
#[derive(Component)]
struct Arm(Vec2);

/// The progress bar of the reload that is under way.
#[derive(Component, Default)]
struct ReloadBar {
    ends_at: Tick,
    total_s: f32,
}

const DIRECTIONS: [Vec2; 4] = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];

/// A dash that lies along `direction`, `out` pixels from its parent's middle.
fn dash(direction: Vec2, length: f32, out: f32, colour: Color) -> impl Bundle {
    let size = Vec2::splat(2.0).max(direction.abs() * length);
    (
        Node { width: px(size.x), height: px(size.y), ..square(0.0) },
        UiTransform::from_translation(Val2::px(direction.x * out, direction.y * out)),
        BackgroundColor(colour),
        Outline::new(px(1), px(0), INK.with_alpha(0.9)),
    )
}

fn spawn(mut commands: Commands) {
    let arms = DIRECTIONS
        .into_iter()
        .chain([Vec2::ZERO])
        .map(|direction| (Arm(direction), dash(direction, 10.0, 0.0, WHITE)));
    let reload = (
        Node { top: px(74), height: px(6), ..square(64.0) },
        ShownIf(|hud| hud.arsenal().reloading_until().is_some()),
        children![gauge(64.0, 6.0, GOLD, ReloadBar::default())],
    );
    commands.spawn((
        hud_root(HudLayer::Panels, AlignItems::Center, JustifyContent::Center),
        children![(
            (Crosshair, square(80.0), ShownIf(|hud| hud.is_alive() && hud.room.is_playing())),
            children![(Spread::default(), square(80.0), Children::spawn(SpawnIter(arms))), reload],
        )],
    ));
}

/// The classic scheme aims by the body rather than the camera, so its crosshair moves to where a shot would
/// land.
fn place_crosshair(
    aim: Res<AimPoint>,
    settings: Res<Settings>,
    screen: ScreenProjection,
    crosshair: Single<(&mut UiTransform, &mut Visibility), With<Crosshair>>,
) {
    let (mut transform, mut visibility) = crosshair.into_inner();
    let place = if settings.scheme == Scheme::Classic { screen.project(aim.point) } else { Some(Vec2::ZERO) };
    transform.set_if_neq(UiTransform::from_translation(offset_from_centre(place.unwrap_or_default())));
    set_visible(&mut visibility, place.is_some());
}

fn spread_arms(
    round: Res<ShooterRound>,
    aim: Res<AimPoint>,
    time: Res<Time>,
    mut effects: MessageReader<DueEffect>,
    mut spread: Single<&mut Spread>,
    mut arms: Query<(&Arm, &mut UiTransform, &mut BackgroundColor)>,
) {
    let at_rest = match round.own().avatar.arsenal.held() {
        Weapon::Rifle => 12.0,
        Weapon::Shotgun => 28.0,
        Weapon::Marksman => 9.0,
        Weapon::Launcher => 18.0,
    };
    spread.0.smooth_nudge(&at_rest, SETTLE_RATE, time.delta_secs());
    let is_mine = |due: &&DueEffect| matches!(due.effect, Effect::Shot(shot) if shot.by == Fighter::Player(round.replica.me));
    if effects.read().filter(is_mine).count() > 0 {
        spread.0 = at_rest + 6.0;
    }
    for (Arm(direction), mut transform, mut colour) in &mut arms {
        let out = *direction * spread.0.round();
        transform.set_if_neq(UiTransform::from_translation(Val2::px(out.x, out.y)));
        colour.set_if_neq(BackgroundColor(if aim.is_on_enemy { ORANGE } else { WHITE }));
    }
}

fn spawn_hit_markers(
    round: Res<ShooterRound>,
    mut effects: MessageReader<DueEffect>,
    crosshair: Single<Entity, With<Crosshair>>,
    mut commands: Commands,
) {
    let me = Fighter::Player(round.replica.me);
    for due in effects.read() {
        let (colour, length, seconds, order) = match due.effect {
            Effect::Hit { by, head: false, .. } if by == me => (WHITE, 8.0, 0.12, 1),
            Effect::Hit { by, head: true, .. } if by == me => (GOLD, 12.0, 0.18, 2),
            Effect::Kill { by, victim, .. } if by == me && victim != me => (ORANGE, 16.0, 0.35, 3),
            _ => continue,
        };
        let dashes = DIRECTIONS.map(|direction| dash(direction, length, 11.0 + length / 2.0, colour));
        commands.spawn((
            (Lifetime(seconds), square(80.0), ZIndex(order), ChildOf(*crosshair)),
            UiTransform::from_rotation(Rot2::radians(FRAC_PI_4)),
            Children::spawn(SpawnIter(dashes.into_iter())),
        ));
    }
}

fn fill_reload_bar(round: Res<ShooterRound>, bar: Single<(&mut ReloadBar, &mut Node)>) {
    let Some(end) = round.own().avatar.arsenal.reloading_until() else { return };
    let (mut reload, mut node) = bar.into_inner();
    let left_s = round.seconds_until(end);
    if reload.ends_at != end {
        *reload = ReloadBar { ends_at: end, total_s: left_s.max(f32::EPSILON) };
    }
    set_share(&mut node, 1.0 - left_s / reload.total_s);
}
