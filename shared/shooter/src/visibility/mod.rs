//! Leaves hostile players out of a client's snapshots while it cannot see them, so that a modified client has
//! nobody to draw behind a wall.

mod bounds;
mod cache;
mod gunfire;
mod rule;
#[cfg(test)]
mod tests;

use cache::{Cell, ViewLead, VisibilityCache};
use glam::Vec3;
pub use gunfire::Gunfire;
pub(crate) use gunfire::nearest_eighth_turn;
pub use rule::{is_in_sight, is_near};
use sortie_core::{PlayerId, PlayerKind, Tick, UserCommand};

use crate::budget::VISIBILITY_RAYS;
use crate::player::SEATS;
use crate::world::World;
use crate::{Fighter, Intent};

/// A player who may have been visible is sent for this long without another test. Entering a snapshot costs
/// more bytes than staying in it.
const LINGER_TICKS: u32 = 8;

/// Decides in each tick which players and pickups each viewer may know about.
pub(crate) struct VisibilityFilter {
    /// The viewers by seat.
    viewers: Vec<Option<Viewer>>,
    cache: VisibilityCache,
    /// Where each player is in this tick.
    locations: Vec<PlayerLocation>,
}

#[derive(Clone, Copy)]
struct PlayerLocation {
    id: PlayerId,
    life: u8,
    feet: Vec3,
    cell: Cell,
}

struct Viewer {
    lead: ViewLead,
    /// The last result for each other player, by seat. It is empty for a fill-in bot, because nothing leaves
    /// the server for such a bot, and it casts its own rays before it acts on anyone.
    others: Vec<TestResult>,
    /// One bit for each pickup that the viewer has seen to be gone.
    pickups_taken: u64,
}

#[derive(Clone, Copy, Default)]
struct TestResult {
    is_sent: bool,
    /// The life that was tested. The result does not hold for the next one, which begins somewhere else.
    life: u8,
    valid_until: Tick,
}

impl VisibilityFilter {
    pub(crate) fn new() -> Self {
        let viewers = (0..SEATS).map(|_| None).collect();
        Self { viewers, cache: VisibilityCache::new(), locations: Vec::new() }
    }

    /// Adds a viewer and tests everyone at once, because snapshots go out before the first step.
    pub(crate) fn join(&mut self, player: PlayerId, kind: PlayerKind, world: &World) {
        let others = vec![TestResult::default(); if kind == PlayerKind::FillIn { 0 } else { SEATS }];
        self.viewers[usize::from(player.0)] = Some(Viewer { lead: ViewLead::MAX, others, pickups_taken: 0 });
        self.step(world, &[]);
    }

    pub(crate) fn leave(&mut self, player: PlayerId) {
        let seat = usize::from(player.0);
        self.viewers[seat] = None;
        for viewer in self.viewers.iter_mut().flatten() {
            if let Some(result) = viewer.others.get_mut(seat) {
                *result = TestResult::default();
            }
        }
    }

    pub(crate) fn step(&mut self, world: &World, commands: &[UserCommand<Intent>]) {
        for command in commands {
            if let Some(viewer) = &mut self.viewers[usize::from(command.player.0)] {
                viewer.lead = ViewLead::new(command.view_lag_ticks);
            }
        }
        self.locations.clear();
        self.locations.extend(world.players.iter().map(|(&id, player)| PlayerLocation {
            id,
            life: player.avatar.life,
            feet: player.feet(),
            cell: Cell::of(player.feet()),
        }));
        self.cache.rays_left = VISIBILITY_RAYS;
        // The viewer who goes first changes, so that nobody can count on the rays running out before their
        // turn.
        let (last, first) = self.locations.split_at(world.now.0 as usize % self.locations.len().max(1));
        let taken = world.pickups.taken(world.now);
        for me in first.iter().chain(last) {
            if let Some(viewer) = &mut self.viewers[usize::from(me.id.0)] {
                viewer.test_players(me, &self.locations, &mut self.cache, world);
                viewer.test_pickups(me, taken, &mut self.cache, world);
            }
        }
    }

    /// Whether `other` is left out of what `viewer` is sent.
    pub(crate) fn withholds(&self, viewer: PlayerId, other: PlayerId) -> bool {
        let result = self.viewer(viewer).and_then(|viewer| viewer.others.get(usize::from(other.0)));
        viewer != other && result.is_some_and(|result| !result.is_sent)
    }

    /// One bit for each pickup that the viewer has seen to be gone. A pickup that vanished while out of sight
    /// would give away where someone is.
    pub(crate) fn pickups_known_taken(&self, viewer: PlayerId) -> u64 {
        self.viewer(viewer).map_or(0, |viewer| viewer.pickups_taken)
    }

    fn viewer(&self, id: PlayerId) -> Option<&Viewer> {
        self.viewers[usize::from(id.0)].as_ref()
    }
}

impl Viewer {
    fn is_client(&self) -> bool {
        !self.others.is_empty()
    }

    /// Tests each player whose last result has expired. A player for whom no rays are left is sent, so that
    /// nobody is ever shot by an invisible enemy.
    fn test_players(
        &mut self,
        me: &PlayerLocation,
        players: &[PlayerLocation],
        cache: &mut VisibilityCache,
        world: &World,
    ) {
        if !self.is_client() {
            return;
        }
        for other in players {
            let result = &mut self.others[usize::from(other.id.0)];
            if result.life == other.life && world.now < result.valid_until {
                continue;
            }
            let is_hostile = world.setup.rules.are_hostile(Fighter::Player(me.id), Fighter::Player(other.id));
            let may_see = if !is_hostile || is_near(me.feet, other.feet) {
                Some(true)
            } else {
                cache.may_see(me.cell, self.lead, other.cell, &world.map, &world.setup.tuning.player)
            };
            let linger_ticks = if may_see == Some(true) { LINGER_TICKS } else { 0 };
            *result = TestResult {
                is_sent: may_see != Some(false),
                life: other.life,
                valid_until: world.now + linger_ticks,
            };
        }
    }

    /// Notes the pickups that have respawned, and those among the `taken` that the viewer can see to be gone.
    fn test_pickups(&mut self, me: &PlayerLocation, taken: u64, cache: &mut VisibilityCache, world: &World) {
        self.pickups_taken &= taken;
        let mut unknown = taken & !self.pickups_taken;
        while unknown != 0 {
            let index = unknown.trailing_zeros();
            unknown &= unknown - 1;
            let (_, place) = world.map.markers.pickups[index as usize];
            let tuning = &world.setup.tuning.player;
            let mut may_see = || cache.may_see(me.cell, self.lead, Cell::of(place), &world.map, tuning);
            if is_near(me.feet, place) || (self.is_client() && may_see() == Some(true)) {
                self.pickups_taken |= 1 << index;
            }
        }
    }
}
