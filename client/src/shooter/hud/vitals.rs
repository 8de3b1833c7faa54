//! Health, and weapons with their ammunition. They are in the bottom corners, unless thumbs need those or the
//! window is narrow. Then they are smaller, and side by side in the middle of the lower edge.

use bevy::prelude::*;
use sortie_shooter::Weapon;

use super::bindings::{BoundColour, BoundWidth, HudState, ShownIf, bound_text};
use super::{HudLayer, hud_root, square, stack, weapon_name};
use crate::controls::{Action, Device};
use crate::shooter::GAME;
use crate::theme::{self, BODY, GOLD, LARGE, ORANGE, SILVER, SLATE, SMALL, TEAL, WHITE};
use crate::ui::{Responsive, UiViewport, row};

/// The font size of the number of rounds in the magazine.
const MAGAZINE_FONT_SIZE: f32 = 38.0;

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

fn panel(gap_px: f32) -> impl Bundle {
    let padding = Responsive::node(|viewport, node| {
        node.padding =
            if viewport.is_compact() { UiRect::axes(px(9), px(4)) } else { UiRect::axes(px(14), px(8)) };
    });
    (theme::panel(row(gap_px)), padding)
}

/// A menu's buttons take the middle of the lower edge, so the condensed panels give way to them.
fn are_shown(hud: &HudState) -> bool {
    hud.is_alive() && !(is_condensed(*hud.viewport) && hud.controls.is_in_menu())
}

fn spawn(mut commands: Commands) {
    let spread = Responsive::node(|viewport, node| {
        let is_condensed = is_condensed(viewport);
        node.justify_content =
            if is_condensed { JustifyContent::Center } else { JustifyContent::SpaceBetween };
        node.align_items = if is_condensed { AlignItems::Stretch } else { AlignItems::End };
    });
    commands.spawn((
        hud_root(HudLayer::Panels, AlignItems::Stretch, JustifyContent::End),
        children![(row(4.0), spread, ShownIf(are_shown), children![health(), weapons()])],
    ));
}

fn health_colour(hud: &HudState, usual: Color) -> Color {
    if hud.health() <= 0.3 { ORANGE } else { usual }
}

fn health() -> impl Bundle {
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
    let track = (
        Node { height: px(12), border_radius, ..default() },
        width(150.0, 52.0),
        BackgroundColor(SLATE),
        children![bar],
    );
    (panel(8.0), children![cross, figure, track])
}

fn rounds(hud: &HudState) -> (u8, u16) {
    hud.arsenal().rounds(hud.arsenal().held()).unwrap_or_default()
}

/// A weapon's key and name. It is gold while the weapon is held, and dim until the weapon has been found.
fn slot(weapon: Weapon, key: Action) -> impl Bundle {
    let name = move |hud: &HudState| match hud.controls.device {
        Device::Keyboard => format!("{} {}", hud.controls.prompt(key), weapon_name(weapon)),
        Device::Gamepad | Device::Touch => weapon_name(weapon).into(),
    };
    let colour = move |hud: &HudState| match hud.arsenal().rounds(weapon) {
        _ if hud.arsenal().held() == weapon => GOLD,
        Some(_) => WHITE,
        None => SILVER.with_alpha(0.25),
    };
    (bound_text(SMALL, WHITE, name), BoundColour::by(colour))
}

fn weapons() -> impl Bundle {
    let slots = children![
        slot(Weapon::Rifle, Action::Weapon1),
        slot(Weapon::Shotgun, Action::Weapon2),
        slot(Weapon::Marksman, Action::Weapon3),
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
        ShownIf(|hud| is_condensed(*hud.viewport)),
    );
    (panel(8.0), children![slots, held, count])
}
