//! A bot's picture of its party: who is a person, who is down, and who is nearest to a place.

use glam::Vec3;
use sortie_core::{Coarse, Observation, PlayerId};

use crate::bot::team::team_mates;
use crate::{Cargo, Objective, Shooter, Stance};

/// Another player of the party.
#[derive(Clone, Copy)]
pub(super) struct Mate {
    pub(super) id: PlayerId,
    pub(super) feet: Vec3,
    pub(super) yaw: i8,
    pub(super) is_alive: bool,
    pub(super) is_person: bool,
}

#[derive(Default)]
pub(super) struct Party {
    pub(super) mates: Vec<Mate>,
    pub(super) me: PlayerId,
    /// The bot's own feet as the others see them, so that all bots agree on who is nearest.
    pub(super) feet: Vec3,
    /// Whoever has the cargo.
    pub(super) carrier: Option<PlayerId>,
}

impl Party {
    pub(super) fn update(&mut self, seen: &Observation<'_, Shooter>) {
        self.me = seen.replica.me;
        self.feet = Coarse::new(seen.own.avatar.position.get()).get();
        self.carrier = match seen.replica.setup.mission.objective {
            Some(Objective::Carry { cargo: Cargo::Carried(by), .. }) => Some(by),
            _ => None,
        };
        self.mates.clear();
        self.mates.extend(team_mates(seen).map(|(id, body)| Mate {
            id,
            feet: body.position.get(),
            yaw: body.yaw,
            is_alive: body.is_alive(),
            is_person: body.stance.contains(Stance::PERSON),
        }));
    }

    pub(super) fn mate(&self, id: PlayerId) -> Option<&Mate> {
        self.mates.iter().find(|mate| mate.id == id)
    }

    pub(super) fn has_person(&self) -> bool {
        self.mates.iter().any(|mate| mate.is_person)
    }

    pub(super) fn is_carrying(&self) -> bool {
        self.carrier == Some(self.me)
    }

    /// The other bots that are on their feet.
    pub(super) fn bots(&self) -> impl Iterator<Item = &Mate> {
        self.mates.iter().filter(|mate| mate.is_alive && !mate.is_person)
    }

    /// Whether the bot is one of the `count` that should go to a place, as they are the nearest to it. The carrier
    /// goes only if no other bot can.
    pub(super) fn is_among_nearest(&self, count: usize, place: Vec3) -> bool {
        let mut free = self.bots().filter(|mate| Some(mate.id) != self.carrier);
        if self.is_carrying() {
            return free.next().is_none();
        }
        let own = (self.feet.distance(place), self.me);
        free.filter(|mate| (mate.feet.distance(place), mate.id) < own).count() < count
    }

    /// The one of those team-mates who is nearest to the bot.
    pub(super) fn nearest(&self, is_wanted: impl Fn(&Mate) -> bool) -> Option<&Mate> {
        let wanted = self.mates.iter().filter(|mate| is_wanted(mate));
        wanted.min_by(|a, b| a.feet.distance(self.feet).total_cmp(&b.feet.distance(self.feet)))
    }
}
