//! Hides the game's HUD behind the lobby, so that only its scene shows there.

use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;

use crate::round::ActiveGame;
use crate::screens::stack::{Screen, ScreenStack};

pub(super) fn plugin(app: &mut App) {
    let is_in_lobby = |screens: Res<ScreenStack>| screens.contains(Screen::Lobby);
    app.init_resource::<HiddenRoots>().add_systems(First, restore);
    app.add_systems(PostUpdate, hide.before(VisibilitySystems::VisibilityPropagate).run_if(is_in_lobby));
}

/// Each node that is hidden for this frame, with the visibility that its game gave it. That is put back before the
/// game's systems run again, so no game need know of the lobby.
#[derive(Resource, Default)]
struct HiddenRoots(Vec<(Entity, Visibility)>);

type HudRoot = (With<Node>, With<DespawnOnExit<ActiveGame>>);

fn hide(mut roots: Query<(Entity, &mut Visibility), HudRoot>, mut hidden: ResMut<HiddenRoots>) {
    for (entity, mut visibility) in &mut roots {
        hidden.0.push((entity, std::mem::replace(&mut *visibility, Visibility::Hidden)));
    }
}

fn restore(mut roots: Query<&mut Visibility, HudRoot>, mut hidden: ResMut<HiddenRoots>) {
    for (entity, wanted) in hidden.0.drain(..) {
        if let Ok(mut visibility) = roots.get_mut(entity) {
            *visibility = wanted;
        }
    }
}
