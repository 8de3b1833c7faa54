//! Which entities and effects each client is sent.

use glam::Vec3;
use sortie_core::{EntityId, Interest, PlayerId};
use sortie_map::Supply;

use crate::visibility::{VisibilityFilter, nearest_eighth_turn};
use crate::world::World;
use crate::{Bearing, Body, Effect, EntityKind, Fighter, Gunfire, Shot, Stance};

/// Bodies within this distance of the viewer go first when a snapshot is full.
const NEAR_M: f32 = 30.0;
/// A shot is sent to players within this distance of the muzzle.
const EARSHOT_M: f32 = 45.0;
/// A shot is also sent to players within this distance of its line of fire.
const NEAR_MISS_M: f32 = 8.0;
/// A blast that is out of sight is heard within this distance.
const BLAST_EARSHOT_M: f32 = 70.0;

/// One player's view of a round.
pub(crate) struct Viewpoint<'a> {
    pub(crate) viewer: PlayerId,
    pub(crate) feet: Vec3,
    pub(crate) world: &'a World,
    pub(crate) visibility: Option<&'a VisibilityFilter>,
}

impl Viewpoint<'_> {
    #[inline]
    pub(crate) fn interest(&self, id: EntityId, body: &Body) -> Interest {
        let withholds_prop = || self.visibility.is_some_and(|filter| filter.withholds_prop(self.viewer, id));
        let is_hidden = match body.kind {
            EntityKind::Guard(..) | EntityKind::GuardGrenade => false,
            EntityKind::Player(other) => other == self.viewer || self.withholds(Fighter::Player(other)),
            // A player's client predicts their own projectiles.
            EntityKind::Grenade(by) | EntityKind::Rocket(by) => by == self.viewer || withholds_prop(),
            EntityKind::Barrel(_) if body.stance.contains(Stance::LOOSE) => withholds_prop(),
            EntityKind::Barrel(number) => self.barrels_known_loose() >> number & 1 == 1,
        };
        if is_hidden {
            Interest::Hidden
        } else if body.position.get().distance_squared(self.feet) <= NEAR_M * NEAR_M {
            Interest::Near
        } else {
            Interest::Far
        }
    }

    /// One bit for each pickup that the viewer knows to be gone.
    pub(crate) fn pickups_known_taken(&self) -> u64 {
        let pickups = &self.world.pickups;
        let seen = self.visibility.map_or(u64::MAX, |filter| filter.pickups_known_taken(self.viewer));
        pickups.taken(self.world.now) & (seen | pickups.announced())
    }

    pub(crate) fn sends_effect(&self, effect: &Effect) -> bool {
        let me = Fighter::Player(self.viewer);
        match *effect {
            Effect::Shot(shot) => shot.by != me && !self.withholds(shot.by) && self.is_within_earshot(shot),
            Effect::Hit { by, victim, cause, .. } if by == me => {
                !(cause.is_explosive() && self.withholds(victim))
            }
            Effect::Hit { by, victim, .. } => victim == me && !self.withholds(by),
            Effect::Kill { by, victim, .. } => by == me || matches!(victim, Fighter::Player(_)),
            Effect::Pickup(player, index) => {
                player == self.viewer
                    || self.world.map.markers.pickups[usize::from(index)].0 == Supply::Overdrive
            }
            Effect::Blast(blast) => {
                !self.visibility.is_some_and(|it| it.withholds_blast(self.viewer, &blast))
            }
            Effect::Revive { .. } | Effect::Flag(..) | Effect::BossAttack(_) => true,
            Effect::Callout { at, .. } | Effect::UpgradeActed(_, _, at) => {
                at.get().distance(self.feet) <= EARSHOT_M
            }
            Effect::Blocked { by: player, .. } | Effect::Collected(player, _) => player == self.viewer,
            // These stand in for other effects, or come from events.
            Effect::Gunfire(_) | Effect::Rumble(_) | Effect::Mark(_) | Effect::Answer(..) => false,
        }
    }

    /// What the viewer is sent in place of an effect that they are not sent.
    pub(crate) fn reduced_effect(&self, effect: &Effect) -> Option<Effect> {
        match *effect {
            Effect::Shot(shot) if self.withholds(shot.by) && self.is_within_earshot(shot) => {
                Some(Effect::Gunfire(Gunfire::of(shot, self.feet, self.world)))
            }
            Effect::Hit { by, victim, cause, head, at, from_yaw }
                if victim == Fighter::Player(self.viewer) =>
            {
                Some(Effect::Hit { by, victim, cause, head, at, from_yaw: nearest_eighth_turn(from_yaw) })
            }
            // The way from a blast to a hidden victim would give them away.
            Effect::Hit { by, victim, cause, head, at, .. } if by == Fighter::Player(self.viewer) => {
                Some(Effect::Hit { by, victim, cause, head, at, from_yaw: 0 })
            }
            Effect::Blast(blast) if blast.at.get().distance(self.feet) <= BLAST_EARSHOT_M => {
                Some(Effect::Rumble(Bearing::along(blast.at.get() - self.feet)))
            }
            _ => None,
        }
    }

    #[inline]
    fn withholds(&self, who: Fighter) -> bool {
        match (self.visibility, who) {
            (Some(visibility), Fighter::Player(other)) => visibility.withholds(self.viewer, other),
            _ => false,
        }
    }

    fn barrels_known_loose(&self) -> u64 {
        self.visibility
            .map_or_else(|| self.world.barrels.loose(), |filter| filter.barrels_known_loose(self.viewer))
    }

    fn is_within_earshot(&self, shot: Shot) -> bool {
        let to_viewer = self.feet - shot.origin.get();
        let distance_m = to_viewer.length();
        distance_m <= EARSHOT_M || to_viewer.distance(shot.aim.forward() * distance_m) <= NEAR_MISS_M
    }
}
