//! Remembers each guard's kind. An effect names a guard only by its number, and may outlast its body.

use std::collections::HashMap;

use bevy::prelude::*;
use sortie_shooter::{EntityKind, Fighter, GuardKind};

use super::{GAME, ShooterRound, ShooterSystems};
use crate::round::reset;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), reset::<GuardKinds>);
    app.add_systems(Update, remember.in_set(ShooterSystems::Actors));
}

/// The kind of the last living guard that was seen under each number.
#[derive(Resource, Default)]
pub(super) struct GuardKinds(HashMap<u16, GuardKind>);

impl GuardKinds {
    pub(super) fn of(&self, who: Fighter) -> Option<GuardKind> {
        match who {
            Fighter::Guard(number) => self.0.get(&number).copied(),
            Fighter::Player(_) => None,
        }
    }

    pub(super) fn is_swarmer(&self, who: Fighter) -> bool {
        self.of(who) == Some(GuardKind::Swarmer)
    }
}

fn remember(round: Res<ShooterRound>, mut kinds: ResMut<GuardKinds>) {
    for (_, body) in round.view.others.iter().filter(|(_, body)| body.from.is_alive()) {
        if let EntityKind::Guard(number, kind) = body.from.kind {
            kinds.0.insert(number, kind);
        }
    }
}
