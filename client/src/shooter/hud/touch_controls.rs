//! The touch controls: a floating stick on the left, dragging to look on the right, and buttons round the right thumb.
//!
//! This module only lays them out and draws them. `controls` reads the fingers.

use bevy::prelude::*;
use sortie_shooter::{HandAction, Rules, Weapon};

use super::bindings::{HudState, ShownIf, bound_text};
use super::control_hints::SHOWN_S;
use super::{HudLayer, Lifetime, square, touch_icons};
use crate::controls::{Action, ActionButton, AimsWhileHeld, Thumbstick, TouchArea};
use crate::glyph;
use crate::settings::Scheme;
use crate::shooter::input::PostureChoice;
use crate::shooter::view_angles::ViewAngles;
use crate::shooter::{GAME, ShooterSystems, is_played_by_hand};
use crate::theme::{self, GOLD, INK, PANEL, SMALL, WHITE};
use crate::ui::{Responsive, UiViewport, whole_window};

/// A round button under the right thumb.
struct ButtonSpec {
    action: Action,
    caption: &'static str,
    icon: fn(Vec2) -> f32,
    /// How far its middle is from the right edge and from the bottom.
    inset_px: Vec2,
    diameter_px: f32,
    /// Whether dragging from it turns the view.
    aims: bool,
    /// It is dimmed while this is false.
    is_useful: fn(&HudState) -> bool,
}

static BUTTONS: [ButtonSpec; 10] = [
    ButtonSpec {
        action: Action::Fire,
        caption: "Fire",
        icon: touch_icons::cartridge,
        inset_px: vec2(108.0, 112.0),
        diameter_px: 84.0,
        aims: true,
        // A player who is dead uses it to watch another.
        is_useful: |hud| !hud.round.is_down(),
    },
    ButtonSpec {
        action: Action::Jump,
        caption: "Jump",
        icon: touch_icons::chevrons,
        inset_px: vec2(42.0, 48.0),
        diameter_px: 58.0,
        aims: false,
        is_useful: |hud| hud.is_alive(),
    },
    ButtonSpec {
        action: Action::FreeLook,
        caption: "Zoom",
        icon: touch_icons::scope,
        inset_px: vec2(44.0, 182.0),
        diameter_px: 54.0,
        aims: true,
        is_useful: |hud| hud.is_alive(),
    },
    ButtonSpec {
        action: Action::Reload,
        caption: "Reload",
        icon: glyph::circling_arrow,
        inset_px: vec2(187.0, 92.0),
        diameter_px: 48.0,
        aims: false,
        is_useful: |hud| hud.is_alive(),
    },
    ButtonSpec {
        action: Action::NextWeapon,
        caption: "Weapon",
        icon: touch_icons::opposed_arrows,
        inset_px: vec2(176.0, 158.0),
        diameter_px: 44.0,
        aims: false,
        is_useful: |hud| {
            let owned = Weapon::ALL.into_iter().filter(|&weapon| hud.arsenal().rounds(weapon).is_some());
            hud.is_alive() && owned.count() > 1
        },
    },
    ButtonSpec {
        action: Action::Crouch,
        caption: "Crouch",
        icon: touch_icons::chevron_to_floor,
        inset_px: vec2(112.0, 34.0),
        diameter_px: 50.0,
        aims: false,
        is_useful: |hud| hud.is_alive(),
    },
    ButtonSpec {
        action: Action::Grenade,
        caption: "Grenade",
        icon: touch_icons::grenade,
        inset_px: vec2(112.0, 190.0),
        diameter_px: 48.0,
        aims: true,
        is_useful: |hud| {
            let hands = hud.round.own().avatar.hands;
            hud.is_alive() && (hands.grenades() > 0 || hands.action() == HandAction::Cooking)
        },
    },
    ButtonSpec {
        action: Action::Melee,
        caption: "Melee",
        icon: touch_icons::fist,
        inset_px: vec2(31.0, 116.0),
        diameter_px: 46.0,
        aims: false,
        is_useful: |hud| hud.is_alive(),
    },
    ButtonSpec {
        action: Action::SwapShoulder,
        caption: "Shoulder",
        icon: touch_icons::shoulders,
        inset_px: vec2(34.0, 246.0),
        diameter_px: 44.0,
        aims: false,
        is_useful: |hud| hud.is_alive(),
    },
    ButtonSpec {
        action: Action::Ping,
        caption: "Ping",
        icon: touch_icons::map_pin,
        inset_px: vec2(94.0, 250.0),
        diameter_px: 44.0,
        aims: false,
        is_useful: |hud| hud.round.rules() != Rules::Deathmatch,
    },
];

/// The controls stay within this distance of their corner, on each axis. Only the two least urgent buttons are
/// higher, beside the right edge.
pub(super) const THUMB_REACH_PX: f32 = 214.0;
/// The share of the window's width in which a thumb makes the stick.
const STICK_AREA_PERCENT: f32 = 42.0;
/// While no thumb holds the stick, its middle is this far from the left edge and from the bottom.
const STICK_INSET_PX: Vec2 = vec2(84.0, 92.0);
const STICK_PX: f32 = 108.0;
const KNOB_PX: f32 = 48.0;
/// How far the knob is from the stick's middle when it is fully over, and in a sprint.
const KNOB_OUT_PX: f32 = 43.0;
const SPRINTING_KNOB_OUT_PX: f32 = 72.0;
const SPRINT_MARK_PX: f32 = 22.0;
const CAPTION_PX: f32 = 12.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn.run_if(is_played_by_hand));
    app.add_systems(Update, (move_stick, style_buttons, expire_captions).in_set(ShooterSystems::Draw));
}

/// How far the controls are raised. A narrow window has no room for the vitals between them, so those go below.
pub(super) fn thumb_lift_px(viewport: UiViewport) -> f32 {
    if viewport.is_narrow() { 48.0 } else { 0.0 }
}

/// A button, with its index in [`BUTTONS`].
#[derive(Component)]
struct TouchButton(usize);

#[derive(Component)]
struct StickBase;

#[derive(Component)]
struct StickKnob;

/// Marks words that explain a control during the round's first seconds.
#[derive(Component)]
struct Caption;

fn disc(diameter_px: f32) -> Node {
    Node { border: UiRect::all(px(2)), border_radius: BorderRadius::MAX, ..square(diameter_px) }
}

fn caption(
    place: Node,
    size: f32,
    words: impl Fn(&HudState) -> String + Send + Sync + 'static,
) -> impl Bundle {
    let node = Node {
        position_type: PositionType::Absolute,
        padding: UiRect::axes(px(7), px(1)),
        border_radius: BorderRadius::MAX,
        ..place
    };
    (
        Caption,
        node,
        BackgroundColor(PANEL),
        children![(bound_text(size, WHITE, words), TextLayout::no_wrap())],
    )
}

fn button(index: usize, icon: Handle<Image>) -> impl Bundle {
    let spec = &BUTTONS[index];
    let corner = spec.inset_px - spec.diameter_px / 2.0;
    let place = Responsive::node(move |viewport, node| {
        node.right = px(corner.x);
        node.bottom = px(corner.y + thumb_lift_px(viewport));
    });
    let words = move |hud: &HudState| match (spec.action, hud.settings.scheme) {
        (Action::FreeLook, Scheme::Classic) => "Look".to_owned(),
        _ => spec.caption.to_owned(),
    };
    let parts = children![
        (ImageNode::new(icon), square(spec.diameter_px * 0.52)),
        caption(Node { bottom: px(-11), ..default() }, CAPTION_PX, words),
    ];
    (TouchButton(index), ActionButton(spec.action), disc(spec.diameter_px), place, parts)
}

fn stick(chevrons: Handle<Image>) -> impl Bundle {
    let sprint_mark = (
        ImageNode::new(chevrons).with_color(WHITE.with_alpha(0.8)),
        square(SPRINT_MARK_PX),
        UiTransform::from_translation(Val2::px(0.0, -SPRINTING_KNOB_OUT_PX - SPRINT_MARK_PX / 2.0)),
        ShownIf(|hud| hud.controls.thumbstick().is_some()),
    );
    let knob = (StickKnob, disc(KNOB_PX), BackgroundColor(WHITE.with_alpha(0.55)));
    let words =
        caption(Node { bottom: px(-11), ..default() }, CAPTION_PX, |_| "Move. Push far to sprint".into());
    let colours = (BackgroundColor(INK.with_alpha(0.3)), BorderColor::all(WHITE.with_alpha(0.4)));
    (StickBase, disc(STICK_PX), colours, children![knob, sprint_mark, words])
}

fn spawn(mut images: ResMut<Assets<Image>>, mut commands: Commands) {
    let root = || (whole_window(), GlobalZIndex(HudLayer::Panels as i32), DespawnOnExit(GAME));
    // The areas are there with any device, so that the very first touch already moves or looks.
    let area = |area: TouchArea, left: f32, right: f32| {
        (area, Node { left: percent(left), width: percent(right - left), ..whole_window() })
    };
    let areas = children![
        area(TouchArea::Stick, 0.0, STICK_AREA_PERCENT),
        area(TouchArea::Look, STICK_AREA_PERCENT, 100.0)
    ];
    commands.spawn((root(), areas));

    let look_hint = (
        caption(default(), CAPTION_PX, |_| "Drag to look".into()),
        Responsive::node(|viewport, node| {
            // In a narrow window, the place beside the buttons is the crosshair's.
            let inset = if viewport.is_narrow() { vec2(16.0, 284.0) } else { vec2(146.0, 196.0) };
            node.right = px(inset.x);
            node.bottom = px(inset.y + thumb_lift_px(viewport));
        }),
        ShownIf(|hud| hud.settings.scheme == Scheme::Modern),
    );
    let turn_hint = (
        Caption,
        theme::panel(Node { position_type: PositionType::Absolute, top: px(236), ..default() }),
        ShownIf(|hud| hud.viewport.is_narrow() && hud.room.is_playing()),
        children![theme::label("Turn your phone for a wider view", SMALL, GOLD)],
    );
    let stick = stick(images.add(glyph::icon(touch_icons::chevrons)));
    let is_shown = ShownIf(|hud| {
        hud.viewport.is_touch && !hud.room.is_over() && !hud.round.is_clip() && !hud.controls.is_in_menu()
    });
    let controls = commands.spawn((root(), is_shown, children![stick, look_hint, turn_hint])).id();
    for (index, spec) in BUTTONS.iter().enumerate() {
        let icon = images.add(glyph::icon(spec.icon));
        commands.spawn((button(index, icon), ChildOf(controls))).insert_if(AimsWhileHeld, || spec.aims);
    }
}

/// Draws the stick under the thumb, or else at rest in its corner. A translation needs no new layout.
fn move_stick(
    hud: HudState,
    scale: Res<UiScale>,
    mut base: Single<&mut UiTransform, (With<StickBase>, Without<StickKnob>)>,
    knob: Single<(&mut UiTransform, &mut BackgroundColor), With<StickKnob>>,
) {
    let viewport = *hud.viewport;
    let stick = hud.controls.thumbstick();
    let rest = vec2(STICK_INSET_PX.x, viewport.size.y - STICK_INSET_PX.y - thumb_lift_px(viewport));
    let moved_by = |offset: Vec2| UiTransform::from_translation(Val2::px(offset.x, offset.y));
    base.set_if_neq(moved_by(stick.map_or(rest, |stick| stick.centre / scale.0) - viewport.size / 2.0));

    let (mut transform, mut colour) = knob.into_inner();
    let out =
        |stick: Thumbstick| stick.tilt * if stick.is_sprinting { SPRINTING_KNOB_OUT_PX } else { KNOB_OUT_PX };
    transform.set_if_neq(moved_by(stick.map_or(Vec2::ZERO, out)));
    colour.set_if_neq(BackgroundColor(if stick.is_some() { GOLD } else { WHITE.with_alpha(0.55) }));
}

fn style_buttons(
    hud: HudState,
    angles: Res<ViewAngles>,
    posture: Res<PostureChoice>,
    mut buttons: Query<(&TouchButton, &Children, &mut BackgroundColor, &mut BorderColor)>,
    mut icons: Query<&mut ImageNode>,
) {
    for (&TouchButton(index), children, mut background, mut border) in &mut buttons {
        let ButtonSpec { action, is_useful, .. } = BUTTONS[index];
        let is_on = hud.controls.is_held(action)
            || hud.controls.was_pressed(action)
            || (action == Action::FreeLook && angles.is_zoom_latched())
            || (action == Action::Crouch && posture.is_crouching());
        let (fill, edge, ink) = match action {
            _ if !is_useful(&hud) => (INK.with_alpha(0.3), WHITE.with_alpha(0.15), WHITE.with_alpha(0.3)),
            _ if is_on => (GOLD.with_alpha(0.9), GOLD, INK),
            Action::Fire => (INK.with_alpha(0.6), GOLD, GOLD),
            _ => (INK.with_alpha(0.6), WHITE.with_alpha(0.5), WHITE),
        };
        background.set_if_neq(BackgroundColor(fill));
        border.set_if_neq(BorderColor::all(edge));
        if let Ok(icon) = icons.get_mut(children[0]) {
            icon.map_unchanged(|icon| &mut icon.color).set_if_neq(ink);
        }
    }
}

fn expire_captions(
    hud: HudState,
    captions: Query<Entity, (With<Caption>, Without<Lifetime>)>,
    mut commands: Commands,
) {
    if hud.room.is_playing() && hud.viewport.is_touch {
        for caption in &captions {
            commands.entity(caption).insert(Lifetime(SHOWN_S));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ui::FINGER_PX;

    #[test]
    fn every_button_is_large_enough_within_reach_and_clear_of_the_others() {
        for (index, button) in BUTTONS.iter().enumerate() {
            let radius_px = button.diameter_px / 2.0;
            assert!(button.diameter_px >= FINGER_PX, "{}", button.caption);
            assert!(button.inset_px.min_element() >= radius_px + 8.0, "{}", button.caption);
            let reach = button.inset_px + radius_px;
            let may_be_higher = matches!(button.action, Action::Ping | Action::SwapShoulder);
            assert!(reach.x <= THUMB_REACH_PX, "{}", button.caption);
            assert!(reach.y <= THUMB_REACH_PX || may_be_higher, "{}", button.caption);
            for other in &BUTTONS[..index] {
                let gap_px = button.inset_px.distance(other.inset_px) - radius_px - other.diameter_px / 2.0;
                assert!(gap_px >= 10.0, "{} is {gap_px} from {}", button.caption, other.caption);
            }
        }
    }

    #[test]
    fn on_the_smallest_phone_no_button_is_near_the_crosshair_or_the_top_edge() {
        for size in [vec2(640.0, 340.0), vec2(360.0, 560.0)] {
            let lift = Vec2::Y * thumb_lift_px(UiViewport { size, is_touch: true, bar_px: 0.0 });
            for button in &BUTTONS {
                let middle = size - button.inset_px - lift;
                let radius_px = button.diameter_px / 2.0;
                assert!(middle.distance(size / 2.0) - radius_px >= 50.0, "{} at {size}", button.caption);
                assert!(middle.y - radius_px >= 64.0, "{} at {size}", button.caption);
            }
        }
    }
}
