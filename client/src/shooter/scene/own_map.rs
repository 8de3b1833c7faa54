//! The picture of a host's own map, which comes with the round and not from the library.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::asset::RecursiveDependencyLoadState;
use bevy::asset::io::embedded::EmbeddedAssetRegistry;
use bevy::gltf::Gltf;
use bevy::prelude::*;

use super::Scenery;
use crate::round::Connection;
use crate::shooter::{GAME, ShooterRound};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), load);
    app.add_systems(Update, show.run_if(in_state(GAME)));
}

/// The last one played, which the next round is likely to want again.
#[derive(Resource)]
struct Picture {
    glb: Arc<[u8]>,
    path: PathBuf,
    file: Handle<Gltf>,
}

fn load(
    round: Res<ShooterRound>,
    last: Option<Res<Picture>>,
    server: Res<AssetServer>,
    memory: Res<EmbeddedAssetRegistry>,
    mut count: Local<u32>,
    mut commands: Commands,
) {
    let Some(glb) = round.replica.setup.map.own().map(|file| file.picture.clone()) else { return };
    if let Some(last) = last {
        if Arc::ptr_eq(&last.glb, &glb) {
            return;
        }
        memory.remove_asset(&last.path);
    }
    // Bevy knows an asset by its path, so each needs a new one.
    *count += 1;
    let name = format!("map-{}.glb", *count);
    memory.insert_asset(PathBuf::new(), Path::new(&name), glb.to_vec());
    let file = server.load(format!("embedded://{name}"));
    commands.insert_resource(Picture { glb, path: name.into(), file });
}

fn show(
    scenery: Single<Entity, (With<Scenery>, Without<WorldAssetRoot>)>,
    picture: If<Res<Picture>>,
    server: Res<AssetServer>,
    files: Res<Assets<Gltf>>,
    connection: Connection,
    mut commands: Commands,
) {
    match server.recursive_dependency_load_state(&picture.file) {
        RecursiveDependencyLoadState::Loaded => {
            if let Some(scene) = files.get(&picture.file).and_then(|file| file.scenes.first()) {
                commands.entity(*scenery).insert(WorldAssetRoot(scene.clone()));
            }
        }
        RecursiveDependencyLoadState::Failed(cause) => {
            connection.give_up(format!("its map cannot be drawn: {cause}"));
        }
        RecursiveDependencyLoadState::NotLoaded | RecursiveDependencyLoadState::Loading => {}
    }
}
