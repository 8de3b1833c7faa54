//! Gives each replicated thing an [`EntityId`].
//!
//! Entities of every kind share one pool of slots. An id says nothing about what an entity is: its
//! [`EntityKind`](crate::EntityKind) does.

use sortie_core::EntityId;

use crate::Fighter;

/// The thing that an entity stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owner {
    Fighter(Fighter),
    /// The grenade or the rocket with that serial number.
    Projectile(u64),
    /// A barrel has two entities, so that a viewer who cannot see that it has moved can be sent it at home.
    BarrelAtHome(u8),
    LooseBarrel(u8),
}

#[derive(Default)]
pub(crate) struct EntityTable {
    slots: Vec<Slot>,
}

#[derive(Clone, Copy)]
struct Slot {
    /// The slot's owner, or its last owner if it is free.
    owner: Owner,
    generation: u8,
    is_free: bool,
}

impl EntityTable {
    /// Every id in use with its owner, in order of id.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (EntityId, Owner)> {
        let in_use = (0..).zip(&self.slots).filter(|(_, slot)| !slot.is_free);
        in_use.map(|(index, slot)| (EntityId { index, generation: slot.generation }, slot.owner))
    }

    /// Gives `owner` a new id for a new life, so that clients do not interpolate from the old one. An owner
    /// keeps their slot, and a new owner takes the lowest free one, as neighbouring slots are cheapest to
    /// send.
    pub(crate) fn spawn(&mut self, owner: Owner) {
        match self.slot_of(owner).or_else(|| self.slots.iter().position(|slot| slot.is_free)) {
            Some(index) => {
                let generation = self.slots[index].generation.wrapping_add(1);
                self.slots[index] = Slot { owner, generation, is_free: false };
            }
            None => self.slots.push(Slot { owner, generation: 0, is_free: false }),
        }
    }

    /// Frees the owner's slot, and returns the id that they had.
    pub(crate) fn remove(&mut self, owner: Owner) -> Option<EntityId> {
        let index = self.slot_of(owner)?;
        self.slots[index].is_free = true;
        Some(EntityId { index: index as u16, generation: self.slots[index].generation })
    }

    /// Gives a removed owner their old id back, so that a player who reconnects within a tick does not
    /// flicker. If the slot has been used since, they get a new id.
    pub(crate) fn restore(&mut self, owner: Owner, id: EntityId) {
        match self.slots.get_mut(usize::from(id.index)) {
            Some(slot) if slot.owner == owner && slot.generation == id.generation => slot.is_free = false,
            _ => self.spawn(owner),
        }
    }

    fn slot_of(&self, owner: Owner) -> Option<usize> {
        self.slots.iter().position(|slot| !slot.is_free && slot.owner == owner)
    }
}

#[cfg(test)]
mod tests {
    use sortie_core::PlayerId;

    use super::*;

    const ADA: Owner = Owner::Fighter(Fighter::Player(PlayerId(7)));
    const GUARD: Owner = Owner::Fighter(Fighter::Guard(0));

    fn rows(table: &EntityTable) -> Vec<(u16, u8, Owner)> {
        table.iter().map(|(id, owner)| (id.index, id.generation, owner)).collect()
    }

    #[test]
    fn a_respawn_keeps_the_slot_and_changes_the_generation() {
        let mut table = EntityTable::default();
        for owner in [GUARD, ADA, ADA] {
            table.spawn(owner);
        }
        assert_eq!(rows(&table), [(0, 0, GUARD), (1, 1, ADA)]);
    }

    #[test]
    fn a_player_gets_their_id_back_unless_another_entity_has_taken_the_slot() {
        let mut table = EntityTable::default();
        table.spawn(ADA);
        let id = table.remove(ADA).unwrap();
        assert_eq!(rows(&table), []);
        table.restore(ADA, id);
        assert_eq!(rows(&table), [(0, 0, ADA)]);

        table.remove(ADA);
        table.spawn(GUARD);
        table.restore(ADA, id);
        assert_eq!(rows(&table), [(0, 1, GUARD), (1, 0, ADA)]);
    }
}
