//! Draws the map: its model, its pickups, its jump pads, and its sky.

mod builtin_map;
mod chunks;
mod daylight;
mod downloaded_map;
mod pads;
mod pickups;
mod see_through;
mod sky;

use bevy::light::{NotShadowCaster, NotShadowReceiver};
use bevy::prelude::*;
use sortie_map::NodeRole;

use super::{GAME, ShooterSystems};
use crate::model::Parts;
use crate::round::SceneStatus;

const FAN_PREFIX: &str = "visual_fan";
const SKYLINE_PREFIX: &str = "visual_skyline";
const FAN_RADIANS_PER_S: f32 = 5.0;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        builtin_map::plugin,
        downloaded_map::plugin,
        sky::plugin,
        pads::plugin,
        pickups::plugin,
        see_through::plugin,
    ));
    app.add_systems(OnEnter(GAME), spawn).add_observer(apply_node_names);
    app.add_systems(Update, chunks::split_large_meshes.in_set(ShooterSystems::Actors));
    app.add_systems(Update, (hold_loading_screen, spin_fans).in_set(ShooterSystems::Draw));
}

/// The map's model.
#[derive(Component)]
#[require(Transform, Visibility)]
struct Scenery;

/// A node that turns about its own z axis.
#[derive(Component)]
struct Fan;

fn spawn(mut commands: Commands) {
    commands.spawn((Scenery, DespawnOnExit(GAME)));
}

fn hold_loading_screen(
    _still_loading: Single<(), (With<Scenery>, Without<Parts>)>,
    mut status: ResMut<SceneStatus>,
) {
    status.hold();
}

/// Hides, spins or unshadows each node as its name asks. This walks the nodes and does not use [`Parts`], as
/// several nodes may have one name.
fn apply_node_names(
    added: On<Add, Parts>,
    maps: Query<(), With<Scenery>>,
    children: Query<&Children>,
    nodes: Query<(Entity, &Name), Without<Mesh3d>>,
    mut commands: Commands,
) {
    if !maps.contains(added.entity) {
        return;
    }
    for (part, name) in nodes.iter_many(children.iter_descendants(added.entity)) {
        commands.entity(part).insert(match NodeRole::from_name(name) {
            Some(NodeRole::Collision) => Visibility::Hidden,
            Some(NodeRole::Visual) => Visibility::Visible,
            None => Visibility::Inherited,
        });
        let name = name.to_ascii_lowercase();
        if name.starts_with(FAN_PREFIX) {
            commands.entity(part).insert(Fan);
        } else if name.starts_with(SKYLINE_PREFIX) {
            for mesh in children.iter_descendants(part) {
                commands.entity(mesh).insert((NotShadowCaster, NotShadowReceiver));
            }
        }
    }
}

fn spin_fans(time: Res<Time>, mut fans: Query<&mut Transform, With<Fan>>) {
    for mut fan in &mut fans {
        fan.rotation =
            (fan.rotation * Quat::from_rotation_z(FAN_RADIANS_PER_S * time.delta_secs())).normalize();
    }
}
