//! Logs each round's frame times, and the entities and assets that outlive it.
//! `RUST_LOG=sortie=debug` shows it.

use std::time::Duration;

use bevy::app::AnimationSystems;
use bevy::diagnostic::FrameCount;
use bevy::log::{Level, tracing};
use bevy::prelude::*;

use crate::animation::{Animator, Detail};
use crate::round::{ActiveGame, SceneStatus};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<FrameStats>().add_systems(OnEnter(ActiveGame::NONE), log);
    let is_wanted = |scene: Res<SceneStatus>| scene.is_ready() && tracing::enabled!(Level::DEBUG);
    app.add_systems(PostUpdate, count_frame.after(AnimationSystems).run_if(is_wanted));
    app.add_systems(Last, log.run_if(on_message::<AppExit>));
}

/// Measurements of the frames that were drawn since the round finished loading.
#[derive(Resource, Default)]
struct FrameStats {
    times: Vec<Duration>,
    /// The number of characters in view, summed over the frames.
    in_view: u32,
    /// The number of characters that were animated, summed over the frames.
    posed: u32,
}

fn count_frame(
    time: Res<Time<Real>>,
    frame: Res<FrameCount>,
    detail: Detail,
    characters: Query<(&Animator, &GlobalTransform)>,
    mut frames: ResMut<FrameStats>,
) {
    frames.times.push(time.delta());
    for (animator, transform) in &characters {
        frames.in_view += u32::from(detail.is_in_view(transform.translation()));
        frames.posed += u32::from(animator.is_posed_in(&frame));
    }
}

fn log(
    mut frames: ResMut<FrameStats>,
    entities: Query<()>,
    meshes: Res<Assets<Mesh>>,
    materials: Res<Assets<StandardMaterial>>,
    images: Res<Assets<Image>>,
) {
    let FrameStats { mut times, in_view, posed } = std::mem::take(&mut *frames);
    let count = times.len() as u32;
    let Some(frame) = times.iter().sum::<Duration>().checked_div(count) else { return };
    times.sort_unstable();
    let [median, p99] = [50, 99].map(|percentile| times[times.len() * percentile / 100]);
    debug!(
        count,
        ?frame,
        ?median,
        ?p99,
        in_view = in_view / count,
        posed = posed / count,
        entities = entities.count(),
        meshes = meshes.len(),
        materials = materials.len(),
        images = images.len(),
        "round left"
    );
}
