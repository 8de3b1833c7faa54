//! The time by which a scene eases toward the round's state, which lets it catch up at once after a [`Cut`].

use bevy::prelude::*;
use bevy::state::state::StateTransitionSystems;

use crate::round::{Cut, SceneStatus, Watching};

/// This is longer than any glide, fade or short-lived effect.
const CATCH_UP_S: f32 = 60.0;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<EasingClock>();
    app.add_systems(StateTransition, advance.after(StateTransitionSystems::EnterSchedules));
}

/// Takes the place of [`Time`] for whatever a scene carries over from frame to frame.
#[derive(Resource, Default)]
pub(crate) struct EasingClock {
    /// Whether this frame does not follow from the last.
    pub(crate) has_jumped: bool,
    /// The frame's length. After a jump it is long enough that everything settles, even during a pause.
    pub(crate) delta_s: f32,
}

fn advance(
    time: Res<Time>,
    scene: Res<SceneStatus>,
    watching: Option<Res<Watching>>,
    mut cuts: MessageReader<Cut>,
    mut clock: ResMut<EasingClock>,
) {
    // A watched scene can open at any moment of its round, and its models arrive over several frames.
    let has_jumped = cuts.read().count() > 0 || (watching.is_some() && !scene.is_ready());
    *clock = EasingClock { has_jumped, delta_s: if has_jumped { CATCH_UP_S } else { time.delta_secs() } };
}
