//! The rock on which a campaign's flight lands, with the map that the party storms next.

use bevy::prelude::*;
use sortie_flight::Flight;
use sortie_map::{Builtin, NodeRole};

use super::frame::FlightFrame;
use super::landing::{RUNWAY_HEIGHT_M, stop_ahead_m};
use super::{FlightScene, FlightSystems, GAME, InRound};
use crate::assets::Library;
use crate::easing::ramp;
use crate::model::{Model, Parts};
use crate::round::Round;

/// The middle of the plateau in the airfield's model, and how far from it a map may reach.
const PLATEAU_M: Vec3 = Vec3::new(-76.0, 0.0, 0.0);
const MAP_REACH_M: f32 = 59.0;
/// The rock rises out of the haze between these distances, so that the far plane never cuts it.
const IN_VIEW_M: [f32; 2] = [1350.0, 1100.0];
/// The nodes of a map that lie round it, or hold lights that do. They would hang over the rock's edge.
const OUTLYING_NODES: [&str; 2] = ["visual_skyline", "visual_glow"];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn).add_observer(hide_outlying_nodes);
    app.add_systems(Update, move_airfield.in_set(InRound).in_set(FlightSystems::Position));
    app.add_systems(Update, show_map_when_loaded.in_set(InRound).in_set(FlightSystems::Draw));
}

#[derive(Component)]
struct Airfield;

/// The built-in map that stands on the airfield. A client does not have a host's own map until its round begins.
#[derive(Component)]
#[require(Visibility)]
struct MapAhead(&'static str);

fn spawn(
    round: Res<Round<Flight>>,
    server: Res<AssetServer>,
    mut library: ResMut<Library>,
    mut commands: Commands,
) {
    let Some(destination) = round.replica.destination() else { return };
    let airfield = commands.spawn((Airfield, Model("airfield"), DespawnOnExit(GAME))).id();
    let Some(builtin) = Builtin::named(&destination.map) else { return };
    let Ok(map) = builtin.load() else { return };
    let (low, high) = map.solid.bounds();
    let reach_m = high.max(-low).with_y(0.0);
    let scale = (MAP_REACH_M / reach_m.max_element()).min(1.0);
    // A small map stands beside the runway too.
    let place = PLATEAU_M + Vec3::X * (MAP_REACH_M - scale * reach_m.x);
    library.request_map(builtin.name, &server);
    let transform = Transform::from_translation(place).with_scale(Vec3::splat(scale));
    commands.spawn((MapAhead(builtin.name), transform, ChildOf(airfield)));
}

fn show_map_when_loaded(
    map: Single<(Entity, &MapAhead), Without<Model>>,
    library: Res<Library>,
    server: Res<AssetServer>,
    mut commands: Commands,
) {
    let (entity, &MapAhead(name)) = *map;
    if library.models.get(name).is_some_and(|model| server.is_loaded_with_dependencies(model)) {
        commands.entity(entity).insert(Model(name));
    }
}

fn hide_outlying_nodes(added: On<Add, Parts>, maps: Query<&Parts, With<MapAhead>>, mut commands: Commands) {
    let Ok(parts) = maps.get(added.entity) else { return };
    for (name, &node) in parts.iter() {
        let is_outlying = OUTLYING_NODES.iter().any(|prefix| name.starts_with(prefix));
        if is_outlying || NodeRole::from_name(name) == Some(NodeRole::Collision) {
            commands.entity(node).insert(Visibility::Hidden);
        }
    }
}

fn move_airfield(
    round: Res<Round<Flight>>,
    frame: Res<FlightFrame>,
    mut scene: Single<&mut FlightScene>,
    mut airfield: Single<&mut Transform, With<Airfield>>,
) {
    let Some(ahead_m) = stop_ahead_m(&round.replica, frame.ticks) else { return };
    airfield.translation = vec3(0.0, RUNWAY_HEIGHT_M, -ahead_m);
    airfield.scale = Vec3::splat(ramp(IN_VIEW_M[0], IN_VIEW_M[1], ahead_m));
    scene.clearing = Some(airfield.translation + PLATEAU_M);
}
