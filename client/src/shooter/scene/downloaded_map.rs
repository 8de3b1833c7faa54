//! Draws a host's own map. Its model comes with the round, and is not among the embedded assets.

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
    app.add_systems(Update, attach_when_loaded.run_if(in_state(GAME)));
}

/// The model of the last downloaded map. It stays loaded, as the next round is likely to be on the same map.
#[derive(Resource)]
struct DownloadedModel {
    glb: Arc<[u8]>,
    path: PathBuf,
    gltf: Handle<Gltf>,
}

fn load(
    round: Res<ShooterRound>,
    previous: Option<Res<DownloadedModel>>,
    asset_server: Res<AssetServer>,
    embedded_assets: Res<EmbeddedAssetRegistry>,
    mut load_count: Local<u32>,
    mut commands: Commands,
) {
    let Some(file) = round.replica.setup.map.loaded_file() else { return };
    let glb = file.render_glb.clone();
    if let Some(previous) = previous {
        if Arc::ptr_eq(&previous.glb, &glb) {
            return;
        }
        embedded_assets.remove_asset(&previous.path);
    }
    // Bevy identifies an asset by its path, so each model needs a new one.
    *load_count += 1;
    let name = format!("map-{}.glb", *load_count);
    embedded_assets.insert_asset(PathBuf::new(), Path::new(&name), glb.to_vec());
    let gltf = asset_server.load(format!("embedded://{name}"));
    commands.insert_resource(DownloadedModel { glb, path: name.into(), gltf });
}

/// Gives the scenery its model once that has loaded, or leaves the server if it cannot be loaded.
fn attach_when_loaded(
    scenery: Single<Entity, (With<Scenery>, Without<WorldAssetRoot>)>,
    model: If<Res<DownloadedModel>>,
    asset_server: Res<AssetServer>,
    gltfs: Res<Assets<Gltf>>,
    connection: Connection,
    mut commands: Commands,
) {
    match asset_server.recursive_dependency_load_state(&model.gltf) {
        RecursiveDependencyLoadState::Loaded => {
            if let Some(scene) = gltfs.get(&model.gltf).and_then(|gltf| gltf.scenes.first()) {
                commands.entity(*scenery).insert(WorldAssetRoot(scene.clone()));
            }
        }
        RecursiveDependencyLoadState::Failed(cause) => {
            connection.give_up(format!("its map cannot be drawn: {cause}"));
        }
        RecursiveDependencyLoadState::NotLoaded | RecursiveDependencyLoadState::Loading => {}
    }
}
