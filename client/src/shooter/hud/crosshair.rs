//! The crosshair, the hit markers round it and under it the reload and the fuse of a grenade in hand.

use std::f32::consts::FRAC_PI_4;

use bevy::prelude::*;
use sortie_core::{TICK_S, Tick};
use sortie_shooter::{Effect, Fighter, Weapon};

use super::bindings::{BoundColour, BoundWidth, HudState, ShownIf, gauge, set_share};
use super::icons::{Icon, Icons, Plate, Symbol};
use super::projection::{ScreenProjection, offset_from_centre};
use super::{HudAudience, HudLayer, Lifetime, hud_root, square};
use crate::easing_clock::EasingClock;
use crate::settings::{Scheme, Settings};
use crate::shooter::cuts::DespawnOnCut;
use crate::shooter::due_effects::DueEffect;
use crate::shooter::input::AimPoint;
use crate::shooter::{GAME, ShooterRound, ShooterSystems};
use crate::theme::{self, GOLD, INK, ORANGE, SILVER, SMALL, WHITE};
use crate::ui::{row, set_visible};

/// The rate, per second, at which the crosshair closes again after a shot.
const SETTLE_RATE: f32 = 12.0;
const ARM_PX: f32 = 10.0;
/// The fuse's bar turns orange with this long to go.
const LAST_MOMENT_S: f32 = 0.8;
/// How long the marker of a blocked attack stays.
const BLOCKED_S: f32 = 0.45;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn);
    app.add_systems(
        Update,
        (
            place_crosshair,
            (spread_arms, draw_parts).chain(),
            spawn_hit_markers,
            spawn_blocked_marker,
            fill_reload_bar,
        )
            .in_set(ShooterSystems::Draw),
    );
}

#[derive(Component)]
struct Crosshair;

#[derive(Component)]
struct BlockedMarker;

/// The distance of the crosshair's arms or ring from its middle, in pixels at the usual size.
#[derive(Component, Default)]
struct Spread(f32);

/// The parts that the styles of crosshair choose from.
#[derive(Component, Clone, Copy)]
enum CrosshairPart {
    /// An arm that points that way.
    Arm(Vec2),
    Dot,
    Ring,
}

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

fn spawn(mut icons: Icons, mut commands: Commands) {
    let parts =
        DIRECTIONS.map(CrosshairPart::Arm).into_iter().chain([CrosshairPart::Dot, CrosshairPart::Ring]);
    let parts = parts.map(|part| (part, square(0.0), Outline::new(px(1), px(0), INK.with_alpha(0.9))));
    let burning = (
        BoundWidth(|hud| fuse_left_s(hud).unwrap_or(0.0) / (hud.round.replica.fuse_ticks() as f32 * TICK_S)),
        BoundColour::by(
            |hud| if fuse_left_s(hud).is_some_and(|s| s <= LAST_MOMENT_S) { ORANGE } else { WHITE },
        ),
    );
    let grenade = ImageNode::new(icons.image(Icon(Plate::Bare, Symbol::Grenade)));
    let fuse = (
        Node { top: px(86), height: px(6), ..square(64.0) },
        ShownIf(|hud| fuse_left_s(hud).is_some()),
        children![gauge(64.0, 6.0, WHITE, burning), (grenade, Node { left: px(-22), ..square(20.0) })],
    );
    let reload = (
        Node { top: px(74), height: px(6), ..square(64.0) },
        ShownIf(|hud| hud.arsenal().reloading_until().is_some()),
        children![gauge(64.0, 6.0, GOLD, ReloadBar::default())],
    );
    commands.spawn((
        hud_root(
            HudLayer::Panels,
            HudAudience::EveryoneAndKillCam,
            AlignItems::Center,
            JustifyContent::Center,
        ),
        children![(
            (
                Crosshair,
                square(80.0),
                ShownIf(|hud| hud.is_alive() && hud.room.is_playing() && !hud.round.is_free_camera)
            ),
            children![(Spread::default(), square(80.0), Children::spawn(SpawnIter(parts))), reload, fuse],
        )],
    ));
}

/// The time until the grenade in the player's hand explodes, if there is one.
fn fuse_left_s(hud: &HudState) -> Option<f32> {
    let explodes_at = hud.round.own().avatar.hands.explodes_at(&hud.round.replica.setup.tuning)?;
    Some(hud.round.seconds_until(explodes_at))
}

/// The classic scheme aims by the body rather than the camera, so its crosshair moves to where a shot would
/// land.
fn place_crosshair(
    round: Res<ShooterRound>,
    aim: Res<AimPoint>,
    settings: Res<Settings>,
    screen: ScreenProjection,
    crosshair: Single<(&mut UiTransform, &mut Visibility), With<Crosshair>>,
) {
    let (mut transform, mut visibility) = crosshair.into_inner();
    let is_classic = settings.scheme == Scheme::Classic && !round.is_watched();
    let place = if is_classic { screen.project(aim.point) } else { Some(Vec2::ZERO) };
    transform.set_if_neq(UiTransform::from_translation(offset_from_centre(place.unwrap_or_default())));
    set_visible(&mut visibility, place.is_some());
}

fn spread_arms(
    round: Res<ShooterRound>,
    easing: Res<EasingClock>,
    mut effects: MessageReader<DueEffect>,
    mut spread: Single<&mut Spread>,
) {
    let at_rest = match round.own().avatar.arsenal.held() {
        Weapon::Rifle => 12.0,
        Weapon::Shotgun => 28.0,
        Weapon::Marksman => 9.0,
        Weapon::Launcher => 18.0,
    };
    spread.0.smooth_nudge(&at_rest, SETTLE_RATE, easing.delta_s);
    let is_mine = |due: &&DueEffect| matches!(due.effect, Effect::Shot(shot) if shot.by == Fighter::Player(round.replica.me));
    if effects.read().filter(is_mine).count() > 0 {
        spread.0 = at_rest + 6.0;
    }
}

fn draw_parts(
    aim: Res<AimPoint>,
    settings: Res<Settings>,
    spread: Single<&Spread>,
    mut parts: Query<(&CrosshairPart, &mut Node, &mut UiTransform, &mut BackgroundColor, &mut BorderColor)>,
) {
    let style = settings.crosshair_style;
    let colour = if aim.is_on_enemy { ORANGE } else { settings.crosshair_colour.colour() };
    // Every size is even, so that each part is centred on whole pixels.
    let scaled = |usual_px: f32| (usual_px * settings.crosshair_size / 2.0).round().max(1.0) * 2.0;
    for (&part, mut node, mut transform, mut background, mut border) in &mut parts {
        let (is_shown, size, out) = match part {
            CrosshairPart::Arm(direction) => {
                let size = Vec2::splat(2.0).max(direction.abs() * scaled(ARM_PX));
                (style.has_arms(), size, direction * (spread.0 * settings.crosshair_size).round())
            }
            // A dot with no arms round it must be larger to be found.
            CrosshairPart::Dot => {
                (style.has_dot(), Vec2::splat(scaled(if style.has_arms() { 2.0 } else { 4.0 })), Vec2::ZERO)
            }
            CrosshairPart::Ring => (style.has_ring(), Vec2::splat(scaled(2.0 * spread.0)), Vec2::ZERO),
        };
        let is_ring = matches!(part, CrosshairPart::Ring);
        node.set_if_neq(Node {
            display: if is_shown { Display::Flex } else { Display::None },
            width: px(size.x),
            height: px(size.y),
            border: UiRect::all(px(if is_ring { 2 } else { 0 })),
            border_radius: if style.has_arms() && !is_ring { BorderRadius::ZERO } else { BorderRadius::MAX },
            ..square(0.0)
        });
        transform.set_if_neq(UiTransform::from_translation(Val2::px(out.x, out.y)));
        background.set_if_neq(BackgroundColor(if is_ring { Color::NONE } else { colour }));
        border.set_if_neq(BorderColor::all(colour));
    }
}

fn spawn_hit_markers(
    round: Res<ShooterRound>,
    mut effects: MessageReader<DueEffect>,
    crosshair: Single<Entity, With<Crosshair>>,
    mut commands: Commands,
) {
    let me = Fighter::Player(round.replica.me);
    // One blast can kill dozens of a swarm, and each kind of marker need be drawn only once.
    let mut drawn = Vec::new();
    for due in effects.read() {
        let (colour, length, seconds, order) = match due.effect {
            Effect::Hit { victim, .. } if victim == me => continue,
            Effect::Hit { by, head: false, .. } if by == me => (WHITE, 8.0, 0.12, 1),
            Effect::Hit { by, head: true, .. } if by == me => (GOLD, 12.0, 0.18, 2),
            Effect::Kill { by, victim, .. } if by == me && victim != me => (ORANGE, 16.0, 0.35, 3),
            _ => continue,
        };
        if drawn.contains(&order) {
            continue;
        }
        drawn.push(order);
        let dashes = DIRECTIONS.map(|direction| dash(direction, length, 11.0 + length / 2.0, colour));
        commands.spawn((
            (Lifetime(seconds), DespawnOnCut, square(80.0), ZIndex(order), ChildOf(*crosshair)),
            UiTransform::from_rotation(Rot2::radians(FRAC_PI_4)),
            Children::spawn(SpawnIter(dashes.into_iter())),
        ));
    }
}

/// Shows a shield beside the crosshair when a shield or the boss's armour has turned the player's attack.
fn spawn_blocked_marker(
    mut effects: MessageReader<DueEffect>,
    crosshair: Single<Entity, With<Crosshair>>,
    mut shown: Query<&mut Lifetime, With<BlockedMarker>>,
    mut icons: Icons,
    mut commands: Commands,
) {
    if effects.read().filter(|due| matches!(due.effect, Effect::Blocked { .. })).count() == 0 {
        return;
    }
    if let Ok(mut lifetime) = shown.single_mut() {
        lifetime.0 = BLOCKED_S;
        return;
    }
    let shield = ImageNode::new(icons.image(Icon(Plate::Bare, Symbol::Shield))).with_color(SILVER);
    commands.spawn((
        (BlockedMarker, Lifetime(BLOCKED_S), DespawnOnCut, ChildOf(*crosshair)),
        Node { position_type: PositionType::Absolute, left: px(68), ..row(2.0) },
        children![
            (shield, Node { width: px(22), height: px(22), flex_shrink: 0.0, ..default() }),
            (theme::label("Blocked", SMALL - 2.0, WHITE), TextLayout::no_wrap())
        ],
    ));
}

fn fill_reload_bar(round: Res<ShooterRound>, bar: Single<(&mut ReloadBar, &mut Node)>) {
    let Some(end) = round.own().avatar.arsenal.reloading_until() else { return };
    let (mut reload, mut node) = bar.into_inner();
    let left_s = round.seconds_until(end);
    if reload.ends_at != end || left_s > reload.total_s {
        *reload = ReloadBar { ends_at: end, total_s: left_s.max(f32::EPSILON) };
    }
    set_share(&mut node, 1.0 - left_s / reload.total_s);
}
