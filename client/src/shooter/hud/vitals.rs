//! The bottom corners: health, and weapons with their ammunition.

use bevy::prelude::*;
use sortie_shooter::Weapon;

use super::readout::{Coloured, Facts, Fills, ShownIf, gauge, readout};
use super::{Layer, sheet, square, stack, weapon_name};
use crate::controls::{Action, Device};
use crate::shooter::GAME;
use crate::theme::{self, BODY, GOLD, LARGE, ORANGE, SILVER, SLATE, SMALL, TEAL, WHITE};
use crate::ui::row;

const FIGURE: f32 = 38.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), (spawn_health, spawn_weapons));
}

fn health_colour(facts: &Facts, usual: Color) -> Color {
    if facts.health() <= 0.3 { ORANGE } else { usual }
}

fn spawn_health(mut commands: Commands) {
    let limb = |width, height| {
        (
            Node { width: px(width), height: px(height), ..square(0.0) },
            Coloured::by(|it| health_colour(it, TEAL)),
        )
    };
    let cross =
        (Node { position_type: PositionType::Relative, ..square(20.0) }, children![limb(20, 6), limb(6, 20)]);
    let figure = (
        readout(LARGE, WHITE, |facts| facts.fight.own().avatar.health.to_string()),
        Coloured::by(|facts| health_colour(facts, WHITE)),
        Node { width: px(54), ..default() },
    );
    let bar = (Fills(|facts| facts.health()), Coloured::by(|facts| health_colour(facts, TEAL)));
    let track = (
        Node { border_radius: BorderRadius::all(px(3)), ..default() },
        BackgroundColor(SLATE),
        children![gauge(150.0, 12.0, TEAL, bar)],
    );
    commands.spawn((
        sheet(Layer::Panels, AlignItems::Start, JustifyContent::End),
        children![(
            theme::panel(row(10.0)),
            ShownIf(|facts| facts.is_alive()),
            children![cross, figure, track]
        )],
    ));
}

fn rounds(facts: &Facts) -> (u8, u16) {
    facts.arsenal().rounds(facts.arsenal().held()).unwrap_or_default()
}

/// A weapon's key and name: gold in hand, and dim until it has been found.
fn slot(weapon: Weapon, key: Action) -> impl Bundle {
    let name = move |facts: &Facts| match facts.controls.device {
        Device::Keyboard => format!("{} {}", facts.controls.prompt(key), weapon_name(weapon)),
        Device::Gamepad | Device::Touch => weapon_name(weapon).into(),
    };
    let colour = move |facts: &Facts| match facts.arsenal().rounds(weapon) {
        _ if facts.arsenal().held() == weapon => GOLD,
        Some(_) => WHITE,
        None => SILVER.with_alpha(0.25),
    };
    (readout(SMALL, WHITE, name), Coloured::by(colour))
}

fn spawn_weapons(mut commands: Commands) {
    let slots = children![
        slot(Weapon::Rifle, Action::Weapon1),
        slot(Weapon::Shotgun, Action::Weapon2),
        slot(Weapon::Marksman, Action::Weapon3),
    ];
    let magazine = (
        readout(FIGURE, WHITE, |facts| rounds(facts).0.to_string()),
        Coloured::by(|facts| if rounds(facts).0 == 0 { ORANGE } else { WHITE }),
    );
    let reserve = (
        readout(BODY, SILVER, |facts| format!("/ {}", rounds(facts).1)),
        Coloured::by(|facts| if rounds(facts).1 == 0 { ORANGE } else { SILVER }),
    );
    let count = (
        Node { width: px(104), justify_content: JustifyContent::End, ..row(6.0) },
        children![magazine, reserve],
    );
    commands.spawn((
        sheet(Layer::Panels, AlignItems::End, JustifyContent::End),
        children![(
            theme::panel(row(8.0)),
            ShownIf(|facts| facts.is_alive()),
            children![(Node { row_gap: px(0), ..stack(AlignItems::Start) }, slots), count],
        )],
    ));
}
