//! A client's prediction of its own grenades and rockets. The server sends it no entities for them.

use glam::Vec3;
use sortie_core::{Between, Coarse, EntityId, Tick};

use super::{Blast, Explosive, Flight, Launch, ShownBarrels};
use crate::{Avatar, Body, Fighter, ShooterReplica};

/// A blast from the server that is this near to the predicted one is the same blast.
const SAME_BLAST_M: f32 = 1.0;
/// The predicted blasts that are remembered, which is more than can be waiting for the server's word.
const REMEMBERED_BLASTS: usize = 8;
/// No more flights than this are followed, whatever a server claims. The server reports the blasts of any others.
const MAX_FLYING: usize = 24;
/// No flight is caught up by more than this in one update, whatever launch a server claims.
const MAX_CATCH_UP_TICKS: u32 = 600;

/// The player's own grenades and rockets, on the clock of their predicted avatar.
#[derive(Default)]
pub struct OwnProjectiles {
    flying: Vec<Flying>,
    /// The avatar's latest grenade and rocket, as of the last update.
    known: [Launch; 2],
    predicted_blasts: Vec<Blast>,
}

struct Flying {
    flight: Flight,
    /// The position one tick earlier.
    previous: Vec3,
}

impl Flying {
    /// Flies on until `tick`, and returns the place at which it explodes, if it does.
    fn advance_to(&mut self, tick: Tick, barrels: &ShownBarrels) -> Option<Vec3> {
        let Self { flight, previous } = self;
        for _ in 0..tick.min(flight.launch.ends_at).since(flight.now).min(MAX_CATCH_UP_TICKS) {
            *previous = flight.position();
            flight.step();
            if let Some(place) = barrels.first_touch(*previous, flight.position()) {
                return Some(place);
            }
        }
        flight.is_over().then(|| flight.position())
    }
}

/// One of the player's own grenades or rockets, for drawing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OwnProjectile {
    /// Whether it is a grenade or a rocket.
    pub explosive: Explosive,
    /// The tick of its launch. With its kind, this identifies it.
    pub launched_at: Tick,
    /// Its centre.
    pub position: Vec3,
    /// Its velocity, in metres a second.
    pub velocity: Vec3,
}

impl OwnProjectiles {
    /// Follows the predicted avatar to `tick`, and returns the blasts that are due. A launch that the server has
    /// corrected is flown again, and one that it has undone is removed. A flight ends early at a barrel among
    /// `others`.
    pub fn update(
        &mut self,
        replica: &ShooterReplica,
        avatar: &Avatar,
        others: &[(EntityId, Between<Body>)],
        tick: Tick,
    ) -> Vec<Blast> {
        let latest = [avatar.grenade, avatar.rocket];
        let earlier = std::mem::replace(&mut self.known, latest);
        for (index, explosive) in [Explosive::Grenade, Explosive::Rocket].into_iter().enumerate() {
            if latest[index] != earlier[index] {
                self.follow(replica, explosive, [earlier[index], latest[index]], tick);
            }
        }
        let barrels = ShownBarrels::among(others);
        let mut blasts = Vec::new();
        self.flying.retain_mut(|flying| {
            let Some(centre) = flying.advance_to(tick, &barrels) else { return true };
            blasts.push(Blast {
                by: Fighter::Player(replica.me),
                explosive: flying.flight.explosive(),
                at: Coarse::new(centre),
                launched_at: flying.flight.launch.at,
            });
            false
        });
        self.predicted_blasts.extend(&blasts);
        self.predicted_blasts.drain(..self.predicted_blasts.len().saturating_sub(REMEMBERED_BLASTS));
        blasts
    }

    /// Takes note of a blast that the server has reported, and returns whether it has yet to be shown.
    pub fn confirm(&mut self, replica: &ShooterReplica, blast: &Blast) -> bool {
        if blast.by != Fighter::Player(replica.me) {
            return true;
        }
        let id = (blast.explosive, blast.launched_at);
        self.flying.retain(|Flying { flight, .. }| (flight.explosive(), flight.launch.at) != id);
        !self.predicted_blasts.iter().any(|shown| {
            shown.explosive == blast.explosive
                && shown.at.get().distance(blast.at.get()) <= SAME_BLAST_M
                && shown.launched_at == blast.launched_at
        })
    }

    /// Each projectile, that fraction of the way from the tick before the last update's to that tick.
    pub fn iter(&self, fraction: f32) -> impl Iterator<Item = OwnProjectile> {
        self.flying.iter().map(move |Flying { flight, previous }| OwnProjectile {
            explosive: flight.explosive(),
            launched_at: flight.launch.at,
            position: previous.lerp(flight.position(), fraction),
            velocity: flight.velocity(),
        })
    }

    /// Reacts to a change of the avatar's latest launch of one kind.
    fn follow(
        &mut self,
        replica: &ShooterReplica,
        explosive: Explosive,
        [old, new]: [Launch; 2],
        tick: Tick,
    ) {
        // A launch that comes sooner after the last than a player can make it is a correction of that one.
        let is_next = new.at.since(old.at) >= replica.setup.tuning.min_launch_interval_ticks(explosive);
        let is_outdated =
            |launch: Launch| launch != new && (launch.at >= new.at || (launch == old && !is_next));
        self.flying
            .retain(|Flying { flight, .. }| flight.explosive() != explosive || !is_outdated(flight.launch));
        let is_flying = self.flying.iter().any(|Flying { flight, .. }| flight.launch == new);
        // The server's word that a barrel has cut a flight short changes a launch whose blast has been shown.
        let has_exploded = self
            .predicted_blasts
            .iter()
            .any(|shown| (shown.explosive, shown.launched_at) == (explosive, new.at));
        // A flight that should have ended already is left to the server's blast.
        if !is_flying && !has_exploded && new.at != Tick(0) && new.ends_at >= tick {
            let begin = if explosive == Explosive::Grenade { Flight::grenade } else { Flight::rocket };
            let flight = begin(new, &replica.setup.tuning, &replica.map.solid);
            self.flying.push(Flying { previous: flight.position(), flight });
            self.flying.drain(..self.flying.len().saturating_sub(MAX_FLYING));
        }
    }
}
