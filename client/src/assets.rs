//! Loads the models, maps and sounds. They are embedded in the binary, and all are loaded at startup. A track, which is
//! a long loop of music or ambience, is loaded when it is first played.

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

static MODELS: include_dir::Dir = include_dir!("$CARGO_MANIFEST_DIR/../assets/models");
static SOUNDS: include_dir::Dir = include_dir!("$CARGO_MANIFEST_DIR/../assets/sounds");

/// Each embedded file's stem, extension and bytes. The maps are those that the rules embed.
fn files() -> impl Iterator<Item = (&'static str, &'static str, &'static [u8])> {
    let split = |file: &'static include_dir::File| {
        Some((file.path().file_stem()?.to_str()?, file.path().extension()?.to_str()?, file.contents()))
    };
    let maps = sortie_map::Builtin::all().iter().map(|map| (map.name, "glb", map.glb()));
    MODELS.files().chain(SOUNDS.files()).filter_map(split).filter(|(_, kind, _)| *kind != "md").chain(maps)
}

/// Makes the embedded files Bevy's default asset source, and adds that of the tracks. Call it before adding Bevy's own
/// plugins.
pub(crate) fn register_sources(app: &mut App) {
    let files = files().map(|(stem, kind, bytes)| (format!("{stem}.{kind}"), bytes));
    app.register_asset_source(AssetSourceId::Default, platform::embedded_source(files));
    app.register_asset_source(TRACK_SOURCE, platform::track_source());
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
