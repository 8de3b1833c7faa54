//! Everything drawn over the fight.

mod crosshair;
mod crowding;
mod damage;
mod feed;
mod lens;
mod lessons;
mod marks;
mod objective;
mod readout;
mod vitals;

use bevy::prelude::*;
use sortie_shooter::{Fighter, Weapon};

use self::readout::ShownIf;
use super::{GAME, Step};
use crate::round::Room;
use crate::ui::{column, whole_window};

/// From the window's edge.
const MARGIN: Val = Val::Px(18.0);

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((readout::plugin, marks::plugin, damage::plugin, crosshair::plugin));
    app.add_plugins((vitals::plugin, objective::plugin, feed::plugin, lessons::plugin));
    app.add_systems(Update, expire.in_set(Step::Cast));
}

/// The order in which the HUD's parts lie. All are under the screens that the games share.
#[derive(Clone, Copy)]
enum Layer {
    Tint = -3,
    Marks,
    Panels,
}

/// A root that fills the window until the round is over, with its children in a column.
fn sheet(layer: Layer, across: AlignItems, down: JustifyContent) -> impl Bundle {
    let node = Node {
        padding: UiRect::all(MARGIN),
        row_gap: px(5),
        align_items: across,
        justify_content: down,
        ..whole_window()
    };
    (node, GlobalZIndex(layer as i32), ShownIf(|facts| !facts.room.is_over()), DespawnOnExit(GAME))
}

fn stack(across: AlignItems) -> Node {
    Node { align_items: across, ..column(3.0) }
}

/// A square of that size, out of the flow, in the middle of a parent that centres its children.
fn square(size: f32) -> Node {
    let (align_items, justify_content) = (AlignItems::Center, JustifyContent::Center);
    Node {
        position_type: PositionType::Absolute,
        width: px(size),
        height: px(size),
        align_items,
        justify_content,
        ..default()
    }
}

/// A node that goes after this many seconds.
#[derive(Component)]
struct Brief(f32);

fn expire(time: Res<Time>, mut nodes: Query<(Entity, &mut Brief)>, mut commands: Commands) {
    for (entity, mut brief) in &mut nodes {
        brief.0 -= time.delta_secs();
        if brief.0 <= 0.0 {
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
    }
}
