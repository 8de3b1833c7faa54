//! Loads the models and sounds. They are embedded in the binary, and all are loaded at startup. A built-in map's model,
//! a scene's picture, and a track, which is a long loop of music or ambience, are loaded when they are first used.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use bevy::asset::RecursiveDependencyLoadState;
use bevy::asset::io::AssetSourceId;
use bevy::gltf::Gltf;
use bevy::prelude::*;
use bevy::render::render_resource::{PipelineCache, PipelineDescriptor};
use bevy::render::{Render, RenderApp};
use include_dir::include_dir;

use crate::platform;

const TRACK_SOURCE: &str = "tracks";
const MAP_SOURCE: &str = "maps";

static MODELS: include_dir::Dir = include_dir!("$CARGO_MANIFEST_DIR/../assets/models");
static SCENES: include_dir::Dir = include_dir!("$CARGO_MANIFEST_DIR/../assets/scenes");
static SOUNDS: include_dir::Dir = include_dir!("$CARGO_MANIFEST_DIR/../assets/sounds");

/// Each embedded file's stem, extension and bytes.
fn files() -> impl Iterator<Item = (&'static str, &'static str, &'static [u8])> {
    let split = |file: &'static include_dir::File| {
        Some((file.path().file_stem()?.to_str()?, file.path().extension()?.to_str()?, file.contents()))
    };
    MODELS.files().chain(SOUNDS.files()).filter_map(split).filter(|(_, kind, _)| *kind != "md")
}

/// The bytes of a model's file.
#[cfg(test)]
pub(crate) fn model_file(name: &str) -> &'static [u8] {
    MODELS.get_file(format!("{name}.glb")).expect("the model is embedded").contents()
}

/// Makes the embedded files Bevy's default asset source, and adds those of the tracks and the maps. Call it before
/// adding Bevy's own plugins.
pub(crate) fn register_sources(app: &mut App) {
    let files = files().map(|(stem, kind, bytes)| (format!("{stem}.{kind}"), bytes));
    let pictures = SCENES.files().map(|file| (file.path().display().to_string(), file.contents()));
    app.register_asset_source(AssetSourceId::Default, platform::embedded_source(files.chain(pictures)));
    app.register_asset_source(TRACK_SOURCE, platform::track_source());
    app.register_asset_source(MAP_SOURCE, platform::map_source());
}

pub(crate) fn plugin(app: &mut App) {
    let shaders = Shaders::default();
    app.init_resource::<Loading>().insert_resource(shaders.clone());
    app.add_systems(PreStartup, load)
        .add_systems(First, track_progress.run_if(|loading: Res<Loading>| !loading.is_done));
    app.sub_app_mut(RenderApp).add_systems(Render, move |pipelines: Res<PipelineCache>| {
        shaders.0.store(count_compiling(&pipelines), Ordering::Relaxed);
    });
}

/// With no storage buffers, as on WebGL2, Bevy queues a compute pipeline that has no shader. It waits for ever,
/// so it is not counted.
fn count_compiling(pipelines: &PipelineCache) -> usize {
    let without_shader = pipelines.pipelines().filter(|pipeline| match &pipeline.descriptor {
        PipelineDescriptor::ComputePipelineDescriptor(compute) => compute.shader == Handle::default(),
        PipelineDescriptor::RenderPipelineDescriptor(_) => false,
    });
    pipelines.waiting_pipelines().count().saturating_sub(without_shader.count())
}

/// Every model, map and sound, by the stem of its file.
#[derive(Resource, Default)]
pub(crate) struct Library {
    pub(crate) models: HashMap<&'static str, Handle<Gltf>>,
    pub(crate) sounds: HashMap<&'static str, Handle<AudioSource>>,
    sizes: Vec<(UntypedHandle, usize)>,
}

impl Library {
    /// Starts to load the track of that name, unless there is such a sound already.
    pub(crate) fn request_track(&mut self, name: &'static str, server: &AssetServer) {
        self.sounds.entry(name).or_insert_with(|| server.load(format!("{TRACK_SOURCE}://{name}.ogg")));
    }

    /// Starts to load the model of that built-in map, unless it is loaded or on its way. After a failure it tries
    /// again.
    pub(crate) fn request_map(&mut self, name: &'static str, server: &AssetServer) {
        self.models.insert(name, server.load(format!("{MAP_SOURCE}://{name}.glb")));
    }
}

/// The progress of loading the [`Library`].
#[derive(Resource, Default)]
pub(crate) struct Loading {
    /// The share of all bytes that is loaded.
    pub(crate) progress: f32,
    pub(crate) is_done: bool,
    pub(crate) failure: Option<String>,
}

/// Counts the shaders that are still compiling. Bevy does not draw a mesh until its shader is ready.
#[derive(Resource, Clone, Default)]
pub(crate) struct Shaders(Arc<AtomicUsize>);

impl Shaders {
    pub(crate) fn are_ready(&self) -> bool {
        self.0.load(Ordering::Relaxed) == 0
    }
}

fn load(server: Res<AssetServer>, mut commands: Commands) {
    let mut library = Library::default();
    for (stem, kind, bytes) in files() {
        let path = format!("{stem}.{kind}");
        let handle = match kind {
            "glb" => library.models.entry(stem).or_insert(server.load(path)).clone().untyped(),
            _ => library.sounds.entry(stem).or_insert(server.load(path)).clone().untyped(),
        };
        library.sizes.push((handle, bytes.len()));
    }
    commands.insert_resource(library);
}

fn track_progress(server: Res<AssetServer>, library: Res<Library>, mut loading: ResMut<Loading>) {
    let mut loaded = 0;
    let mut total = 0;
    for (handle, size) in &library.sizes {
        total += size;
        match server.recursive_dependency_load_state(handle) {
            RecursiveDependencyLoadState::Loaded => loaded += size,
            RecursiveDependencyLoadState::Failed(cause) => loading.failure = Some(cause.to_string()),
            RecursiveDependencyLoadState::NotLoaded | RecursiveDependencyLoadState::Loading => {}
        }
    }
    loading.progress = loaded as f32 / total as f32;
    loading.is_done = loaded == total;
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use bevy::asset::io::AssetSourceBuilder;
    use bevy::asset::io::memory::{Dir, MemoryAssetReader};
    use bevy::gltf::GltfPlugin;
    use bevy::mesh::MeshPlugin;
    use bevy::world_serialization::WorldSerializationPlugin;
    use sortie_map::Builtin;

    use super::*;

    fn app_with(maps: AssetSourceBuilder) -> App {
        let mut app = App::new();
        app.register_asset_source(MAP_SOURCE, maps);
        app.add_plugins((TaskPoolPlugin::default(), AssetPlugin::default()));
        app.add_plugins((WorldSerializationPlugin, MeshPlugin, GltfPlugin::default()));
        app.finish();
        app
    }

    /// Requests a map, runs the app until the load has ended, and returns whether it succeeded.
    fn loads(app: &mut App, library: &mut Library, name: &'static str) -> bool {
        let server = app.world().resource::<AssetServer>().clone();
        library.request_map(name, &server);
        loop {
            match server.recursive_dependency_load_state(&library.models[name]) {
                RecursiveDependencyLoadState::Loaded => return true,
                RecursiveDependencyLoadState::Failed(_) => return false,
                RecursiveDependencyLoadState::NotLoaded => panic!("{name} was not requested"),
                RecursiveDependencyLoadState::Loading => app.update(),
            }
        }
    }

    #[test]
    fn every_built_in_map_loads_on_request_and_none_at_startup() {
        let mut app = app_with(platform::map_source());
        let mut library = Library::default();
        for map in Builtin::all() {
            assert!(files().all(|(stem, _, _)| stem != map.name), "{}", map.name);
            assert!(loads(&mut app, &mut library, map.name), "{}", map.name);
        }
    }

    #[test]
    fn a_map_that_failed_to_load_is_tried_again_and_one_that_loaded_is_not() {
        let folder = Dir::default();
        let reader = MemoryAssetReader { root: folder.clone() };
        let mut app = app_with(AssetSourceBuilder::new(move || Box::new(reader.clone())));
        let mut library = Library::default();
        let file = Path::new("foundry.glb");
        assert!(!loads(&mut app, &mut library, "foundry"));
        folder.insert_asset(file, Builtin::named("foundry").unwrap().glb());
        assert!(loads(&mut app, &mut library, "foundry"));
        folder.remove_asset(file);
        assert!(loads(&mut app, &mut library, "foundry"));
    }
}
