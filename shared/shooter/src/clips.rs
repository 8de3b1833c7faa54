//! What the shooter's clips hold: which things matter most to one, and all that a kill cam reveals.

use glam::Vec3;
use sortie_core::{Coarse, EntityId, Game, Interest, KillCamFilter, PlayerId, Tick};

use crate::{
    Blast, Body, Cause, Effect, EntityKind, Event, Explosive, Fighter, Gun, Own, Shooter, Status, Weapon,
};

/// An effect that happens in no one place, such as a line of the kill feed, counts as this far away.
const PLACELESS_M: f32 = 10.0;
/// A barrel counts as this many times as far away as it is, so that fighters are kept first.
const BARREL_DISTANCE_FACTOR: f32 = 2.0;
/// A barrel this near to where one exploded is taken for that one.
const SAME_BARREL_M: f32 = 1.5;

/// Lets through the killer, the victim and what passed between them. Everything that it does not name is left out.
pub(crate) struct ShooterKillCam {
    killer: PlayerId,
    victim: PlayerId,
    killers_life: u8,
    /// The victim's status as they were sent it, with the pickups that they know to be gone.
    victims_status: Status,
    /// The barrels that the victim believes to be as the map placed them. The true ones would tell where others have been.
    barrels: Vec<(EntityId, Body)>,
    /// Where the barrel exploded that killed the victim, if one did.
    fatal_barrel: Option<Vec3>,
}

impl ShooterKillCam {
    /// There is none unless the killer dealt the last blow. They are also credited with a fall, with the victim's own
    /// blast and with a change of team, from anywhere on the map.
    pub(crate) fn new(
        game: &Shooter,
        killer: PlayerId,
        victim: PlayerId,
        effects: &[(Tick, Effect)],
    ) -> Option<Self> {
        let fallen = Fighter::Player(victim);
        let mut newest_first = effects.iter().rev().map(|(_, effect)| *effect);
        let fatal_cause = newest_first.find_map(|effect| match effect {
            Effect::Kill { victim, cause, .. } if victim == fallen => Some(cause),
            _ => None,
        })?;
        let (by, cause, at) = newest_first.find_map(|effect| match effect {
            Effect::Hit { by, victim, cause, at, .. } if victim == fallen => Some((by, cause, at)),
            _ => None,
        })?;
        if by != Fighter::Player(killer) || cause != fatal_cause {
            return None;
        }

        let is_known_barrel = |(id, body): &(EntityId, Body)| {
            let EntityKind::Barrel(number) = body.kind else { return false };
            *body == game.world.barrels.home_body(number)
                && game.interest(victim, *id, body) != Interest::Hidden
        };
        Some(Self {
            killer,
            victim,
            killers_life: game.own(killer).avatar.life,
            victims_status: game.own(victim).status,
            barrels: game.entities().filter(is_known_barrel).collect(),
            fatal_barrel: (cause == Cause::Barrel).then(|| at.get()),
        })
    }

    fn involves(&self, who: Fighter) -> bool {
        who == Fighter::Player(self.killer) || who == Fighter::Player(self.victim)
    }

    fn is_fatal_barrel(&self, body: &Body) -> bool {
        self.fatal_barrel.is_some_and(|blast| blast.distance(body.position.get()) <= SAME_BARREL_M)
    }

    /// A blast of the killer's that missed the victim is left out if it marks where someone else, or a barrel, was.
    fn shows_blast(&self, blast: Blast, effects: &[(Tick, Effect)]) -> bool {
        if blast.by != Fighter::Player(self.killer) {
            return blast.by == Fighter::Player(self.victim);
        }
        // A rocket's direct hit is not at the centre of its blast.
        let is_its_doing = |cause, at| match blast.explosive {
            Explosive::Grenade => cause == Cause::Grenade,
            Explosive::Rocket => cause == Cause::Gun(Gun::Weapon(Weapon::Launcher)),
            Explosive::Barrel => at == blast.at,
        };
        let mut hurt = effects.iter().filter_map(|(_, effect)| match *effect {
            Effect::Hit { by, victim, cause, at, .. } if by == blast.by && is_its_doing(cause, at) => {
                Some(victim)
            }
            _ => None,
        });
        hurt.clone().any(|who| who == Fighter::Player(self.victim))
            || (blast.explosive != Explosive::Barrel && hurt.all(|who| self.involves(who)))
    }
}

impl KillCamFilter<Shooter> for ShooterKillCam {
    fn respawn_at(&self) -> Tick {
        self.victims_status.respawn_at
    }

    fn is_same_life(&self, killer: &Own) -> bool {
        killer.avatar.life == self.killers_life
    }

    fn own(&self, killer: &Own) -> Own {
        let Status { protected_until, streak, .. } = killer.status;
        let status =
            Status { protected_until, streak, taken: self.victims_status.taken, ..Status::default() };
        Own { avatar: killer.avatar.outward(), status }
    }

    fn entities(&self, all: &[(EntityId, Body)]) -> Vec<(EntityId, Body)> {
        let is_shown = |body: &Body| match body.kind {
            EntityKind::Player(player) | EntityKind::Grenade(player) | EntityKind::Rocket(player) => {
                self.involves(Fighter::Player(player))
            }
            EntityKind::Barrel(_) => self.is_fatal_barrel(body),
            EntityKind::Guard(..) | EntityKind::GuardGrenade => false,
        };
        let shown = all.iter().filter(|(_, body)| is_shown(body));
        let scenery = self.barrels.iter().filter(|(_, body)| !self.is_fatal_barrel(body));
        shown.chain(scenery).copied().collect()
    }

    fn effects(&self, all: &[(Tick, Effect)]) -> Vec<(Tick, Effect)> {
        let is_shown = |effect: &Effect| match *effect {
            Effect::Shot(shot) => self.involves(shot.by),
            Effect::Hit { by, victim, .. } | Effect::Kill { by, victim, .. } => {
                self.involves(by) && self.involves(victim)
            }
            Effect::Blast(blast) => self.shows_blast(blast, all),
            _ => false,
        };
        all.iter().filter(|(_, effect)| is_shown(effect)).copied().collect()
    }

    fn shows_event(&self, event: &Event) -> bool {
        matches!(event, Event::Teams(_))
    }
}

/// See [`Recorded::entity_distance_m`](sortie_core::Recorded::entity_distance_m).
pub(crate) fn entity_distance_m(own: &Own, actors: &[PlayerId], body: &Body) -> f32 {
    match body.kind {
        EntityKind::Player(player) | EntityKind::Grenade(player) | EntityKind::Rocket(player)
            if actors.contains(&player) =>
        {
            0.0
        }
        EntityKind::Barrel(_) => BARREL_DISTANCE_FACTOR * distance_m(own, body.position),
        _ => distance_m(own, body.position),
    }
}

/// See [`Recorded::effect_distance_m`](sortie_core::Recorded::effect_distance_m).
pub(crate) fn effect_distance_m(own: &Own, actors: &[PlayerId], effect: &Effect) -> f32 {
    let is_actor = |who| matches!(who, Fighter::Player(player) if actors.contains(&player));
    match *effect {
        Effect::Shot(shot) if is_actor(shot.by) => 0.0,
        Effect::Shot(shot) => distance_m(own, shot.origin),
        Effect::Blast(blast) if is_actor(blast.by) => 0.0,
        Effect::Blast(blast) => distance_m(own, blast.at),
        Effect::Hit { .. } | Effect::Blocked { .. } | Effect::Flag(..) | Effect::BossAttack(_) => 0.0,
        Effect::Callout { at, .. } | Effect::UpgradeActed(_, _, at) => distance_m(own, at),
        _ => PLACELESS_M,
    }
}

fn distance_m(own: &Own, place: Coarse) -> f32 {
    own.avatar.position.get().distance(place.get())
}
