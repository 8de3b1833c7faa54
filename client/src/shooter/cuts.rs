//! What the shooter does at a [`Cut`](crate::round::Cut). The map and the models stay, and all that was built up from earlier frames goes.

use bevy::prelude::*;

use super::explosion::Explosion;
use super::{GAME, ShooterSystems};
use crate::round::reset;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, drop_leftovers.in_set(ShooterSystems::Cut));
}

/// Sets a resource to its default as a round begins, and at every cut.
pub(super) fn reset_on_cut<R: Resource + Default>(app: &mut App) {
    app.add_systems(OnEnter(GAME), reset::<R>);
    app.add_systems(Update, reset::<R>.in_set(ShooterSystems::Cut));
}

/// The same for a resource that follows the session's own round, and so outlasts a clip.
pub(super) fn reset_on_seek<R: Resource + Default>(app: &mut App) {
    app.add_systems(OnEnter(GAME), reset::<R>);
    app.add_systems(Update, reset::<R>.run_if(super::is_spectating).in_set(ShooterSystems::Cut));
}

/// Marks an entity that shows something which has happened, and that must not outlast a cut.
#[derive(Component)]
pub(super) struct DespawnOnCut;

/// An explosion may be read a frame after it is written.
fn drop_leftovers(
    leftovers: Query<Entity, With<DespawnOnCut>>,
    mut explosions: ResMut<Messages<Explosion>>,
    mut commands: Commands,
) {
    explosions.clear();
    for entity in &leftovers {
        commands.entity(entity).try_despawn();
    }
}
