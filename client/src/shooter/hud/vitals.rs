//! Health and armour, and weapons with their ammunition. They are in the bottom corners, unless thumbs need those or
//! the window is small. Then they are smaller, and side by side in the middle of the lower edge.

use bevy::prelude::*;
use sortie_shooter::Weapon;

use super::bindings::{BoundColour, BoundWidth, HudState, ShownIf, bound_text, gauge};
use super::coop::held::HeldChips;
use super::icons::{Icon, Icons, Plate, Symbol};
use super::slot::Slot;
use super::{HudAudience, HudLayer, hud_root, square, stack, weapon_name};
use crate::controls::{Action, Device};
use crate::shooter::GAME;
use crate::theme::{self, BODY, GOLD, LARGE, ORANGE, PANEL, SILVER, SLATE, SMALL, TEAL, VIOLET, WHITE};
use crate::ui::{Responsive, UiViewport, row};

/// The font size of the number of rounds in the magazine.
const MAGAZINE_FONT_SIZE: f32 = 38.0;
/// The heights of the full panels.
const HEALTH_PX: f32 = 60.0;
const WEAPONS_PX: f32 = 88.0;
/// A streak is shown from this many kills on.
const MIN_STREAK: u8 = 2;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn);
}

fn is_condensed(viewport: UiViewport) -> bool {
    viewport.is_touch || viewport.is_compact()
}

/// Sets a node's width, for the full panels and for the condensed ones.
fn width(full_px: f32, condensed_px: f32) -> Responsive<Node> {
    Responsive::node(move |viewport, node| {
        node.width = px(if is_condensed(viewport) { condensed_px } else { full_px });
    })
}

fn panel(full_height_px: f32) -> impl Bundle {
    let padding = Responsive::node(move |viewport, node| {
        node.height = if is_condensed(viewport) { Val::Auto } else { px(full_height_px) };
        node.column_gap = px(if viewport.is_compact() { 5 } else { 8 });
        node.padding =
            if viewport.is_compact() { UiRect::axes(px(9), px(4)) } else { UiRect::axes(px(14), px(8)) };
    });
    (theme::panel(row(0.0)), padding)
}

/// A menu's buttons take the middle of the lower edge, so the condensed panels give way to them.
fn are_shown(hud: &HudState) -> bool {
    hud.is_alive() && !(is_condensed(*hud.viewport) && hud.controls.is_in_menu())
}

fn spawn(mut icons: Icons, mut commands: Commands) {
    let [shield, grenade, bolt] =
        [Symbol::Shield, Symbol::Grenade, Symbol::Bolt].map(|symbol| icons.image(Icon(Plate::Bare, symbol)));
    let spread = Responsive::node(|viewport, node| {
        let is_condensed = is_condensed(viewport);
        node.justify_content =
            if is_condensed { JustifyContent::Center } else { JustifyContent::SpaceBetween };
        node.align_items = if is_condensed { AlignItems::Stretch } else { AlignItems::End };
    });
    // The full health panel is lower than the weapons' panel, and the chips sit right on top of it.
    let above = Responsive::node(|viewport, node| {
        let is_condensed = is_condensed(viewport);
        node.justify_content = if is_condensed { JustifyContent::Center } else { JustifyContent::Start };
        node.top = px(if is_condensed { 0.0 } else { WEAPONS_PX - HEALTH_PX });
    });
    commands.spawn((
        hud_root(HudLayer::Panels, HudAudience::FirstPerson, AlignItems::Stretch, JustifyContent::End),
        children![
            (
                Node { align_items: AlignItems::End, ..row(4.0) },
                above,
                ShownIf(are_shown),
                children![overdrive(bolt), streak(), (HeldChips, Slot::default())]
            ),
            (row(4.0), spread, ShownIf(are_shown), children![health(shield), weapons(grenade)]),
        ],
    ));
}

fn health_colour(hud: &HudState, usual: Color) -> Color {
    if hud.health() <= 0.3 { ORANGE } else { usual }
}

fn icon(image: Handle<Image>, size_px: f32, colour: Color) -> impl Bundle {
    (ImageNode::new(image).with_color(colour), Node { width: px(size_px), height: px(size_px), ..default() })
}

fn chip(is_shown: fn(&HudState) -> bool) -> impl Bundle {
    let node = Node { padding: UiRect::axes(px(9), px(3)), border_radius: BorderRadius::MAX, ..row(5.0) };
    (node, BackgroundColor(PANEL), ShownIf(is_shown))
}

fn overdrive(bolt: Handle<Image>) -> impl Bundle {
    let left = BoundWidth(|hud| {
        let ticks = hud.round.own().avatar.overdrive_until.since(hud.now());
        ticks as f32 / hud.round.replica.overdrive_ticks().max(1) as f32
    });
    let seconds = |hud: &HudState| format!("{} s", hud.whole_seconds(hud.round.own().avatar.overdrive_until));
    (
        chip(|hud| hud.round.own().avatar.has_overdrive()),
        children![
            icon(bolt, 18.0, VIOLET),
            gauge(64.0, 6.0, VIOLET, left),
            (bound_text(SMALL, WHITE, seconds), Responsive::font(SMALL, SMALL - 3.0))
        ],
    )
}

fn streak() -> impl Bundle {
    let words = bound_text(SMALL, GOLD, |hud| format!("Streak {}", hud.status().streak));
    (
        chip(|hud| hud.status().streak >= MIN_STREAK && hud.round.rules().has_hostile_players()),
        children![(words, Responsive::font(SMALL, SMALL - 3.0))],
    )
}

/// A thin bar under the health's, while the player has any armour.
fn armour(shield: Handle<Image>) -> impl Bundle {
    let border_radius = BorderRadius::all(px(3));
    let share = BoundWidth(|hud| {
        f32::from(hud.round.own().avatar.armour) / f32::from(hud.round.replica.full_armour().max(1))
    });
    let track = (
        Node { height: px(6), flex_grow: 1.0, border_radius, ..default() },
        BackgroundColor(SLATE),
        children![(Node { border_radius, ..default() }, share, BackgroundColor(SILVER))],
    );
    let figure = (
        bound_text(SMALL - 1.0, WHITE, |hud| hud.round.own().avatar.armour.to_string()),
        ShownIf(|hud| !is_condensed(*hud.viewport)),
    );
    (
        row(3.0),
        ShownIf(|hud| hud.round.own().avatar.armour > 0),
        children![icon(shield, 14.0, SILVER), track, figure],
    )
}

fn health(shield: Handle<Image>) -> impl Bundle {
    let limb = |width: u8, height: u8| {
        (
            Node { width: px(width), height: px(height), ..square(0.0) },
            BoundColour::by(|hud| health_colour(hud, TEAL)),
        )
    };
    let cross =
        (Node { position_type: PositionType::Relative, ..square(20.0) }, children![limb(20, 6), limb(6, 20)]);
    let figure = (
        bound_text(LARGE, WHITE, |hud| hud.round.own().avatar.health.to_string()),
        BoundColour::by(|hud| health_colour(hud, WHITE)),
        Responsive::font(LARGE, BODY + 1.0),
        Responsive::node(|viewport, node| node.width = px(if viewport.is_compact() { 36 } else { 54 })),
    );
    let border_radius = BorderRadius::all(px(3));
    let bar = (
        Node { border_radius, ..default() },
        BoundWidth(|hud| hud.health()),
        BoundColour::by(|hud| health_colour(hud, TEAL)),
    );
    let track = (Node { height: px(12), border_radius, ..default() }, BackgroundColor(SLATE), children![bar]);
    let bars = (stack(AlignItems::Stretch), width(150.0, 52.0), children![track, armour(shield)]);
    (panel(HEALTH_PX), children![cross, figure, bars])
}

fn rounds(hud: &HudState) -> (u8, u16) {
    hud.arsenal().rounds(hud.arsenal().held()).unwrap_or_default()
}

/// A weapon's key and name. It is gold, and the brightest, while the weapon is held. It is dim until found.
fn slot(weapon: Weapon, key: Action) -> impl Bundle {
    let name = move |hud: &HudState| match hud.controls.device {
        Device::Keyboard if !hud.round.is_watched() => {
            format!("{} {}", hud.controls.prompt(key), weapon_name(weapon))
        }
        _ => weapon_name(weapon).into(),
    };
    let colour = move |hud: &HudState| match hud.arsenal().rounds(weapon) {
        _ if hud.arsenal().held() == weapon => GOLD,
        Some(_) => SILVER.with_alpha(0.6),
        None => SILVER.with_alpha(0.14),
    };
    (bound_text(SMALL, WHITE, name), BoundColour::by(colour))
}

/// The grenades that the player carries. They are dim when there are none.
fn grenades(image: Handle<Image>) -> impl Bundle {
    let count = |hud: &HudState| hud.round.own().avatar.hands.grenades();
    let figure = (
        bound_text(BODY, WHITE, move |hud| count(hud).to_string()),
        Responsive::font(BODY, SMALL),
        BoundColour::by(move |hud| if count(hud) == 0 { SILVER.with_alpha(0.35) } else { WHITE }),
    );
    (row(1.0), children![icon(image, 20.0, SILVER), figure])
}

fn weapons(grenade: Handle<Image>) -> impl Bundle {
    let slots = children![
        slot(Weapon::Rifle, Action::Weapon1),
        slot(Weapon::Shotgun, Action::Weapon2),
        slot(Weapon::Marksman, Action::Weapon3),
        slot(Weapon::Launcher, Action::Weapon4),
    ];
    let magazine = (
        bound_text(MAGAZINE_FONT_SIZE, WHITE, |hud| rounds(hud).0.to_string()),
        Responsive::font(MAGAZINE_FONT_SIZE, BODY + 1.0),
        BoundColour::by(|hud| if rounds(hud).0 == 0 { ORANGE } else { WHITE }),
    );
    let reserve = (
        bound_text(BODY, SILVER, |hud| format!("/ {}", rounds(hud).1)),
        Responsive::font(BODY, SMALL - 2.0),
        BoundColour::by(|hud| if rounds(hud).1 == 0 { ORANGE } else { SILVER }),
    );
    let count = (
        Node { justify_content: JustifyContent::End, ..row(5.0) },
        Responsive::node(|viewport, node| node.min_width = px(if viewport.is_compact() { 60 } else { 104 })),
        children![magazine, reserve],
    );
    let slots = (
        Node { row_gap: px(0), ..stack(AlignItems::Start) },
        ShownIf(|hud| !is_condensed(*hud.viewport)),
        slots,
    );
    let held = (
        bound_text(SMALL - 2.0, GOLD, |hud| weapon_name(hud.arsenal().held()).into()),
        ShownIf(|hud| is_condensed(*hud.viewport) && !hud.viewport.is_narrow()),
    );
    let supplies = (
        row(6.0),
        Responsive::node(|viewport, node| {
            (node.flex_direction, node.align_items) = match is_condensed(viewport) {
                true => (FlexDirection::Row, AlignItems::Center),
                false => (FlexDirection::Column, AlignItems::End),
            };
        }),
        children![count, grenades(grenade)],
    );
    (panel(WEAPONS_PX), children![slots, held, supplies])
}
