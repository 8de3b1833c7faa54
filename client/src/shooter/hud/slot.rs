//! A node whose content is described afresh in each frame, for the parts of the HUD that have no fixed layout.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::ui::{Element, SpawnedElement};

/// Holds the entities under a node. They are despawned with it.
#[derive(Component, Default)]
#[require(Node)]
pub(super) struct Slot(Option<SpawnedElement>);

/// The one [`Slot`] that has the marker component `M`.
#[derive(SystemParam)]
pub(super) struct SlotContent<'w, 's, M: Component> {
    slot: Single<'w, 's, (Entity, &'static mut Slot), With<M>>,
    commands: Commands<'w, 's>,
}

impl<M: Component> SlotContent<'_, '_, M> {
    /// Updates the slot's entities in place to show `content`, or despawns them if it is `None`.
    pub(super) fn show(&mut self, content: Option<Element>) {
        let (parent, slot) = &mut *self.slot;
        let previous = slot.0.take();
        if let Some(content) = content {
            let content = content.with(ChildOf(*parent));
            slot.0 = Some(SpawnedElement::reconcile(previous, content, &mut self.commands));
        } else if let Some(previous) = previous {
            previous.despawn(&mut self.commands);
        }
    }
}
