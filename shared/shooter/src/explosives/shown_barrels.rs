//! The barrels as a client shows them, at which its own grenades and rockets explode.

use std::collections::BTreeMap;

use glam::Vec3;
use sortie_core::{Between, EntityId};

use super::touch_barrel;
use crate::{Body, EntityKind, Stance};

/// Each barrel by its number. The server rewinds its barrels to what the player saw, so both ends test the same ones.
pub(crate) struct ShownBarrels<'a>(BTreeMap<u8, &'a Between<Body>>);

impl<'a> ShownBarrels<'a> {
    /// Finds the barrels among a view's entities. One may be there both at home and loose, and then it is loose.
    pub(crate) fn among(others: &'a [(EntityId, Between<Body>)]) -> Self {
        let mut barrels = BTreeMap::new();
        for (_, body) in others {
            if let EntityKind::Barrel(number) = body.from.kind
                && (body.from.stance.contains(Stance::LOOSE) || !barrels.contains_key(&number))
            {
                barrels.insert(number, body);
            }
        }
        Self(barrels)
    }

    /// The place at which a segment first touches a barrel.
    pub(crate) fn first_touch(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        let touch = |body: &&Between<Body>| {
            touch_barrel(body.lerp(|it| it.position.get()), body.from.direction(), from, to)
        };
        self.0.values().filter_map(touch).reduce(f32::min).map(|fraction| from.lerp(to, fraction))
    }
}
