//! Shows a built-in map's model once it has loaded. A browser has to fetch it first.

use bevy::asset::RecursiveDependencyLoadState;
use bevy::prelude::*;
use sortie_map::Builtin;

use super::Scenery;
use super::sky::NamesSky;
use crate::assets::Library;
use crate::model::Model;
use crate::platform::IS_BROWSER;
use crate::round::Connection;
use crate::shooter::{GAME, ShooterRound, ShooterSystems};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), request);
    app.add_systems(Update, show_when_loaded.in_set(ShooterSystems::Draw));
}

fn builtin_name(round: &ShooterRound) -> Option<&'static str> {
    let map = &round.replica.setup.map;
    Builtin::named(&map.name).filter(|_| map.is_builtin()).map(|builtin| builtin.name)
}

fn request(round: Res<ShooterRound>, server: Res<AssetServer>, mut library: ResMut<Library>) {
    if let Some(name) = builtin_name(&round) {
        library.request_map(name, &server);
    }
}

/// Gives the scenery its model, or leaves the server if the model cannot be loaded.
fn show_when_loaded(
    scenery: Single<Entity, (With<Scenery>, Without<Model>)>,
    round: Res<ShooterRound>,
    library: Res<Library>,
    server: Res<AssetServer>,
    connection: Connection,
    mut commands: Commands,
) {
    let Some(name) = builtin_name(&round) else { return };
    let Some(model) = library.models.get(name) else { return };
    match server.recursive_dependency_load_state(model) {
        RecursiveDependencyLoadState::Loaded => {
            commands.entity(*scenery).insert((Model(name), NamesSky));
        }
        // Bevy has logged the cause, which says nothing that a player can use.
        RecursiveDependencyLoadState::Failed(_) if IS_BROWSER => connection.give_up(format!(
            "the map {name} could not be fetched; join again, or reload the page if the server has been updated"
        )),
        RecursiveDependencyLoadState::Failed(cause) => {
            connection.give_up(format!("the map {name} cannot be drawn: {cause}"));
        }
        RecursiveDependencyLoadState::NotLoaded | RecursiveDependencyLoadState::Loading => {}
    }
}
