//! Keeps a tree of interface entities in step with the plain data that it shows.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::ScreenLayer;
use crate::ui::{Element, SpawnedElement};

/// All the data that one piece of the interface shows.
pub(super) trait ViewModel: PartialEq + Send + Sync + 'static {
    const LAYER: ScreenLayer;

    /// Describes the nodes that show the data.
    fn render(&self) -> Element;
}

/// The entities that show a `T`. They belong to the system that has this parameter.
#[derive(SystemParam)]
pub(super) struct UiRoot<'w, 's, T: ViewModel> {
    model: Local<'s, Option<T>>,
    spawned: Local<'s, Option<SpawnedElement>>,
    commands: Commands<'w, 's>,
}

impl<T: ViewModel> UiRoot<'_, '_, T> {
    /// Updates the entities in place to show `model`, or despawns them if it is `None`. It does nothing if the model
    /// is the same as last time.
    pub(super) fn show(&mut self, model: Option<T>) {
        if *self.model == model {
            return;
        }
        let previous = self.spawned.take();
        if let Some(model) = &model {
            let element = model.render().with(GlobalZIndex(T::LAYER as i32));
            *self.spawned = Some(SpawnedElement::reconcile(previous, element, &mut self.commands));
        } else if let Some(previous) = previous {
            previous.despawn(&mut self.commands);
        }
        *self.model = model;
    }
}
