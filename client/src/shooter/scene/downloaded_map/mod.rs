//! Draws a host's own map. Its model comes with the round, and is not among the embedded assets.
//!
//! Bevy loads the model, `survey` reads and adjusts its scene, and tasks make its mipmaps and its light grid.
//! Only then is it shown.

mod lamps;
mod light_grid;
mod materials;
mod mipmaps;
mod survey;
mod textures;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::asset::RecursiveDependencyLoadState;
use bevy::asset::io::embedded::EmbeddedAssetRegistry;
use bevy::gltf::Gltf;
use bevy::prelude::*;
use sortie_map::{LightGrid, Sky};

use self::survey::Survey;
use self::textures::TextureQueue;
use super::Scenery;
use super::daylight::Daylight;
use super::sky::ShowSky;
use crate::camera::Viewpoint;
use crate::platform::BackgroundTask;
use crate::round::Connection;
use crate::settings::Settings;
use crate::shading::{MapLamp, MapLamps, MapLighting};
use crate::shooter::{GAME, ShooterRound, ShooterSystems};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), load);
    app.add_systems(OnExit(GAME), |mut commands: Commands| commands.remove_resource::<MapLighting>());
    let is_downloaded = |round: Res<ShooterRound>| round.replica.setup.map.loaded_file().is_some();
    app.add_systems(
        Update,
        (begin_preparing, continue_preparing, show_when_prepared, choose_lamps)
            .chain()
            .run_if(in_state(GAME).and_then(is_downloaded))
            .in_set(ShooterSystems::Draw),
    );
}

/// The model of the last downloaded map. It stays loaded, as the next round is likely to be on the same map.
#[derive(Resource)]
struct DownloadedModel {
    glb: Arc<[u8]>,
    path: PathBuf,
    gltf: Handle<Gltf>,
    /// This is `None` until Bevy has loaded the model.
    scene: Option<MapScene>,
}

/// A map's scene, and how it is lit.
struct MapScene {
    root: Handle<WorldAsset>,
    daylight: Daylight,
    lamps: Vec<MapLamp>,
    lighting: MapLighting,
    /// The task that makes the light grid, until that is in `lighting`.
    grid_task: Option<BackgroundTask<LightGrid>>,
    textures: TextureQueue,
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
    commands.insert_resource(DownloadedModel { glb, path: name.into(), gltf, scene: None });
}

/// Starts to prepare the model once it has loaded, or leaves the server if it cannot be loaded.
#[expect(clippy::too_many_arguments, reason = "a model is made of several kinds of asset")]
fn begin_preparing(
    mut model: ResMut<DownloadedModel>,
    round: Res<ShooterRound>,
    asset_server: Res<AssetServer>,
    gltfs: Res<Assets<Gltf>>,
    meshes: Res<Assets<Mesh>>,
    mut scenes: ResMut<Assets<WorldAsset>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    connection: Connection,
) {
    match asset_server.recursive_dependency_load_state(&model.gltf) {
        RecursiveDependencyLoadState::Loaded if model.scene.is_none() => {}
        RecursiveDependencyLoadState::Failed(cause) => {
            return connection.give_up(format!("its map cannot be drawn: {cause}"));
        }
        _ => return,
    }
    let Some(root) = gltfs.get(&model.gltf).and_then(|gltf| gltf.scenes.first()).cloned() else { return };
    // The scene has no instance yet, so nothing needs to hear that it changes.
    let Some(scene) = scenes.get_mut_untracked(&root) else { return };
    let survey = Survey::take(&mut scene.world, &mut materials);

    let mut daylight = Daylight::of(survey.sky.unwrap_or(Sky::DEFAULT));
    if let Some(direction) = survey.toward_sun() {
        daylight = daylight.with_sun_toward(direction);
    }
    let map = &round.replica.map;
    let lamps =
        lamps::balance(&survey.lights, |from, toward| lamps::clear_distance_m(&map.solid, from, toward));
    let lamp_count = lamps.len();
    let indoor_light = daylight.indoor_light(lamp_count > 0);
    model.scene = Some(MapScene {
        root,
        daylight,
        lamps,
        lighting: MapLighting { indoor_light, greybox: survey.greybox, lamp_count, ..default() },
        grid_task: Some(light_grid::start_baking(&survey.occluders, &meshes, map, daylight.toward_sun)),
        textures: TextureQueue::new(survey.materials, &materials),
    });
}

fn continue_preparing(
    mut model: ResMut<DownloadedModel>,
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) -> Result {
    let Some(scene) = &mut model.scene else { return Ok(()) };
    if let Some(grid) = scene.grid_task.as_mut().and_then(BackgroundTask::poll) {
        scene.grid_task = None;
        light_grid::install(grid, &mut scene.lighting, &mut images);
    }
    scene.textures.advance(&mut images, &mut materials)
}

fn show_when_prepared(
    scenery: Single<Entity, (With<Scenery>, Without<WorldAssetRoot>)>,
    model: Res<DownloadedModel>,
    mut commands: Commands,
) {
    if let Some(scene) =
        model.scene.as_ref().filter(|scene| scene.grid_task.is_none() && scene.textures.is_done())
    {
        commands.entity(*scenery).insert(WorldAssetRoot(scene.root.clone()));
        commands.insert_resource(scene.lighting.clone());
        commands.trigger(ShowSky(scene.daylight));
    }
}

fn choose_lamps(
    model: Res<DownloadedModel>,
    viewpoint: Res<Viewpoint>,
    settings: Res<Settings>,
    mut shining: ResMut<MapLamps>,
) {
    if let Some(scene) = &model.scene {
        let count = scene.lighting.lamps_at_once(settings.quality);
        shining.0 = lamps::nearest(&scene.lamps, viewpoint.transform, count);
    }
}
