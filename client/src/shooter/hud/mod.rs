//! The heads-up display, and the helpers that its parts share.

mod bindings;
mod caption_layout;
mod control_hints;
mod crosshair;
mod damage;
mod feed;
mod markers;
mod objective;
mod projection;
mod touch_controls;
mod touch_icons;
mod vitals;

use bevy::prelude::*;
use sortie_shooter::{Fighter, Weapon};

use self::bindings::ShownIf;
use super::{GAME, ShooterSystems};
use crate::round::Room;
use crate::ui::{Responsive, UiViewport, column, whole_window};

/// The distance from the window's edge to the HUD.
fn margin_px(viewport: UiViewport) -> f32 {
    if viewport.is_compact() { 8.0 } else { 18.0 }
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((bindings::plugin, markers::plugin, damage::plugin, crosshair::plugin));
    app.add_plugins((vitals::plugin, objective::plugin, feed::plugin, control_hints::plugin));
    app.add_plugins(touch_controls::plugin);
    app.add_systems(Update, despawn_expired.in_set(ShooterSystems::Actors));
}

/// The drawing order of the HUD's parts. All are under the screens that the games share.
#[derive(Clone, Copy)]
enum HudLayer {
    Tint = -3,
    Markers,
    Panels,
}

/// A root node that fills the window until the round is over, with its children in a column.
fn hud_root(layer: HudLayer, across: AlignItems, down: JustifyContent) -> impl Bundle {
    let node = Node { row_gap: px(5), align_items: across, justify_content: down, ..whole_window() };
    let margin = Responsive::node(|viewport, node| node.padding = UiRect::all(px(margin_px(viewport))));
    (node, margin, GlobalZIndex(layer as i32), ShownIf(|hud| !hud.room.is_over()), DespawnOnExit(GAME))
}

/// The height of the row that the objective leaves above itself, for want of room beside the touch screen's toolbar.
fn toolbar_row_px(viewport: UiViewport) -> f32 {
    if viewport.is_narrow() { (viewport.toolbar_px().y - margin_px(viewport)).max(0.0) } else { 0.0 }
}

/// A tight column whose children have that alignment.
fn stack(across: AlignItems) -> Node {
    Node { align_items: across, ..column(3.0) }
}

/// A square of that size, out of the flow, in the middle of a parent that centres its children.
fn square(size: f32) -> Node {
    Node {
        position_type: PositionType::Absolute,
        width: px(size),
        height: px(size),
        align_items: AlignItems::Center,
        justify_content: JustifyContent::Center,
        ..default()
    }
}

/// The seconds that are left until a node is despawned.
#[derive(Component)]
struct Lifetime(f32);

fn despawn_expired(time: Res<Time>, mut nodes: Query<(Entity, &mut Lifetime)>, mut commands: Commands) {
    for (entity, mut lifetime) in &mut nodes {
        lifetime.0 -= time.delta_secs();
        if lifetime.0 <= 0.0 {
            commands.entity(entity).despawn();
        }
    }
}

fn name_of(who: Fighter, room: &Room) -> &str {
    match who {
        Fighter::Player(player) => room.name_of(player),
        Fighter::Guard(_) => "Guard",
    }
}

fn weapon_name(weapon: Weapon) -> &'static str {
    match weapon {
        Weapon::Rifle => "Rifle",
        Weapon::Shotgun => "Shotgun",
        Weapon::Marksman => "Marksman",
        Weapon::Launcher => "Launcher",
    }
}
