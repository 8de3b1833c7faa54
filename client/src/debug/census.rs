//! Logs what each round cost and what it left behind. `RUST_LOG=sortie=debug` shows it.

use std::time::Duration;

use bevy::app::AnimationSystems;
use bevy::diagnostic::FrameCount;
use bevy::log::{Level, tracing};
use bevy::prelude::*;

use crate::animation::{Animator, Detail};
use crate::round::{ActiveGame, SceneStatus};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Frames>().add_systems(OnEnter(ActiveGame::NONE), log);
    let is_wanted = |shown: Res<SceneStatus>| shown.is_ready() && tracing::enabled!(Level::DEBUG);
    app.add_systems(PostUpdate, count_frame.after(AnimationSystems).run_if(is_wanted));
    app.add_systems(Last, log.run_if(on_message::<AppExit>));
}

/// Those of the round, once it had loaded.
#[derive(Resource, Default)]
struct Frames {
    times: Vec<Duration>,
    /// Characters, summed over the frames.
    in_view: u32,
    posed: u32,
}

fn count_frame(
    (time, frame, detail): (Res<Time<Real>>, Res<FrameCount>, Detail),
    characters: Query<(&Animator, &GlobalTransform)>,
    mut frames: ResMut<Frames>,
) {
    frames.times.push(time.delta());
    for (animator, place) in &characters {
        frames.in_view += u32::from(detail.is_in_view(place.translation()));
        frames.posed += u32::from(animator.is_posed_in(&frame));
    }
}

fn log(
    mut frames: ResMut<Frames>,
    entities: Query<()>,
    meshes: Res<Assets<Mesh>>,
    materials: Res<Assets<StandardMaterial>>,
    images: Res<Assets<Image>>,
) {
    let Frames { mut times, in_view, posed } = std::mem::take(&mut *frames);
    let count = times.len() as u32;
    let Some(frame) = times.iter().sum::<Duration>().checked_div(count) else { return };
    times.sort_unstable();
    let [median, p99] = [50, 99].map(|percentile| times[times.len() * percentile / 100]);
    debug!(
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
