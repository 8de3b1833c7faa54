//! Decides when the scenery between the camera and the player fades.

use bevy::prelude::*;

use super::Scenery;
use crate::easing_clock::EasingClock;
use crate::model::Parts;
use crate::round::{SceneStatus, reset};
use crate::settings::{OcclusionMode, Quality, Settings};
use crate::shading::{SeeThrough, SightLine};
use crate::shooter::camera::FollowCamera;
use crate::shooter::{GAME, ShooterRound, ShooterSystems};

const FADE_S: f32 = 0.12;
/// A new map, or one whose quality has changed, is see-through for this many frames. That compiles the shaders
/// for it, so that the scenery does not vanish while the first fade waits for them.
const WARM_UP_FRAMES: u8 = 3;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), (reset::<SightLine>, reset::<SceneryFade>));
    app.add_systems(Update, (fade, switch_shaders).chain().in_set(ShooterSystems::Draw));
}

#[derive(Resource, Default)]
struct SceneryFade {
    /// The quality for which the warm-up last began.
    quality: Option<Quality>,
    warm_up_frames: u8,
    see_through: SeeThrough,
}

fn fade(
    round: Res<ShooterRound>,
    camera: Res<FollowCamera>,
    settings: Res<Settings>,
    easing: Res<EasingClock>,
    mut line: ResMut<SightLine>,
) {
    let is_wanted =
        settings.camera_cure == OcclusionMode::Fade && camera.is_obstructed(&round.replica.map.solid);
    // The fade starts at full strength, as a wall that the camera has just gone behind fills the screen.
    line.fade = if is_wanted { 1.0 } else { (line.fade - easing.delta_s / FADE_S).max(0.0) };
    line.feet = camera.feet;
    if round.is_free_camera {
        line.fade = 0.0;
    }
}

/// Makes the scenery see-through for only as long as some of it is faded.
fn switch_shaders(
    scenery: Single<Entity, (With<Scenery>, With<Parts>)>,
    line: Res<SightLine>,
    settings: Res<Settings>,
    mut status: ResMut<SceneStatus>,
    mut state: ResMut<SceneryFade>,
    children: Query<&Children>,
    mut meshes: Query<&mut SeeThrough>,
) {
    if state.quality.replace(settings.quality) != Some(settings.quality) {
        state.warm_up_frames = WARM_UP_FRAMES;
    }
    let is_warming_up = state.warm_up_frames > 0;
    state.warm_up_frames = state.warm_up_frames.saturating_sub(1);
    if is_warming_up && !status.is_ready() {
        status.hold();
    }
    let see_through = SeeThrough(is_warming_up || (line.fade > 0.0 && status.is_ready()));
    if std::mem::replace(&mut state.see_through, see_through) != see_through {
        let mut meshes = meshes.iter_many_mut(children.iter_descendants(*scenery));
        while let Some(mut mesh) = meshes.fetch_next() {
            *mesh = see_through;
        }
    }
}
