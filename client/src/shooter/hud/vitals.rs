//! The bottom corners: health, and weapons with their ammunition.

use bevy::prelude::*;
use sortie_shooter::Weapon;

use super::bindings::{BoundColour, BoundWidth, HudState, ShownIf, bound_text, gauge};
use super::{HudLayer, hud_root, square, stack, weapon_name};
use crate::controls::{Action, Device};
use crate::shooter::GAME;
use crate::theme::{self, BODY, GOLD, LARGE, ORANGE, SILVER, SLATE, SMALL, TEAL, WHITE};
use crate::ui::row;

/// The font size of the number of rounds in the magazine.
const MAGAZINE_FONT_SIZE: f32 = 38.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), (spawn_health, spawn_weapons));
}

fn health_colour(hud: &HudState, usual: Color) -> Color {
    if hud.health() <= 0.3 { ORANGE } else { usual }
}

fn spawn_health(mut commands: Commands) {
    let limb = |width, height| {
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
        Node { width: px(54), ..default() },
    );
    let bar = (BoundWidth(|hud| hud.health()), BoundColour::by(|hud| health_colour(hud, TEAL)));
    let track = (
        Node { border_radius: BorderRadius::all(px(3)), ..default() },
        BackgroundColor(SLATE),
        children![gauge(150.0, 12.0, TEAL, bar)],
    );
    commands.spawn((
        hud_root(HudLayer::Panels, AlignItems::Start, JustifyContent::End),
        children![(theme::panel(row(10.0)), ShownIf(|hud| hud.is_alive()), children![cross, figure, track])],
    ));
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

fn spawn_weapons(mut commands: Commands) {
    let slots = children![
        slot(Weapon::Rifle, Action::Weapon1),
        slot(Weapon::Shotgun, Action::Weapon2),
        slot(Weapon::Marksman, Action::Weapon3),
    ];
    let magazine = (
        bound_text(MAGAZINE_FONT_SIZE, WHITE, |hud| rounds(hud).0.to_string()),
        BoundColour::by(|hud| if rounds(hud).0 == 0 { ORANGE } else { WHITE }),
    );
    let reserve = (
        bound_text(BODY, SILVER, |hud| format!("/ {}", rounds(hud).1)),
        BoundColour::by(|hud| if rounds(hud).1 == 0 { ORANGE } else { SILVER }),
    );
    let count = (
        Node { width: px(104), justify_content: JustifyContent::End, ..row(6.0) },
        children![magazine, reserve],
    );
    commands.spawn((
        hud_root(HudLayer::Panels, AlignItems::End, JustifyContent::End),
        children![(
            theme::panel(row(8.0)),
            ShownIf(|hud| hud.is_alive()),
            children![(Node { row_gap: px(0), ..stack(AlignItems::Start) }, slots), count],
        )],
    ));
}
