//! Leaves hostile players out of a client's snapshots while it cannot see them, so that a modified client has
//! nobody to draw behind a wall. The same goes for whatever would give them away.

mod bounds;
mod cache;
mod gunfire;
mod reach;
mod rule;
#[cfg(test)]
mod team_tests;
#[cfg(test)]
mod tests;
mod viewer;

use bounds::SNAPSHOT_TICKS;
use cache::{Location, ViewLead, VisibilityCache};
pub(crate) use gunfire::nearest_eighth_turn;
pub use gunfire::{Bearing, Gunfire};
use reach::Reach;
pub use rule::{is_in_sight, is_near};
use sortie_core::{EntityId, PlayerId, PlayerKind, Tick, UserCommand};
use viewer::{PlayerLocation, Sight, Viewer};

use crate::budget::VISIBILITY_RAYS;
use crate::player::SEATS;
use crate::world::World;
use crate::{Avatar, Blast, Body, Intent, Shoulder};

/// Decides in each tick what each viewer may know about.
pub(crate) struct VisibilityFilter {
    /// The viewers by seat.
    viewers: Vec<Option<Viewer>>,
    cache: VisibilityCache,
    /// Where each player is in this tick.
    locations: Vec<PlayerLocation>,
    props: Vec<(EntityId, Body)>,
}

impl VisibilityFilter {
    pub(crate) fn new() -> Self {
        let viewers = (0..SEATS).map(|_| None).collect();
        Self { viewers, cache: VisibilityCache::new(), locations: Vec::new(), props: Vec::new() }
    }

    /// Adds a viewer and tests everyone at once, because snapshots go out before the first step.
    pub(crate) fn join(&mut self, player: PlayerId, kind: PlayerKind, world: &World) {
        self.viewers[usize::from(player.0)] = Some(Viewer::new(kind));
        self.step(world, &[]);
    }

    pub(crate) fn leave(&mut self, player: PlayerId) {
        self.viewers[usize::from(player.0)] = None;
        for viewer in self.viewers.iter_mut().flatten() {
            viewer.forget(Some(player));
        }
    }

    /// Tests again all that a player who has changed teams sees, and who sees them. Any client can ask for that, so
    /// during play it gets only the rays that the last tick has left. With none left, they are withheld until the
    /// next. Before play no tick brings new rays or tests anyone, so each change gets a tick's worth, as a join does.
    pub(crate) fn change_team(&mut self, player: PlayerId, world: &World) {
        for (seat, viewer) in self.viewers.iter_mut().enumerate() {
            if let Some(viewer) = viewer {
                viewer.forget(Some(player).filter(|_| seat != usize::from(player.0)));
            }
        }
        if world.now == Tick(0) {
            self.step(world, &[]);
        } else if self.cache.rays_left > 0 {
            self.test(world);
        }
    }

    pub(crate) fn step(&mut self, world: &World, commands: &[UserCommand<Intent>]) {
        for command in commands {
            if let Some(viewer) = &mut self.viewers[usize::from(command.player.0)] {
                viewer.lead = ViewLead::new(command.view_lag_ticks);
            }
        }
        self.cache.rays_left = VISIBILITY_RAYS;
        self.test(world);
    }

    fn test(&mut self, world: &World) {
        let tuning = &world.client_tuning;
        let reach_of = |avatar: &Avatar, ticks: u8| Reach::of(avatar, ticks, tuning, &world.map);
        self.locations.clear();
        self.locations.extend(world.players.iter().map(|(&id, player)| PlayerLocation {
            id,
            life: player.avatar.life,
            feet: player.feet(),
            location: Location::new(
                player.feet(),
                reach_of(&player.avatar, SNAPSHOT_TICKS).rounded(tuning),
                Shoulder::default(),
            ),
            is_exposed: player.is_exposed,
        }));
        self.props.clear();
        self.props.extend(world.moving_props());
        let taken = world.pickups.taken(world.now);
        let loose = world.barrels.loose();
        // The viewer who goes first changes, so that nobody can count on the rays running out before their
        // turn. Everyone's view of players comes before anyone's view of things, which a player can multiply.
        let (last, first) = self.locations.split_at(world.now.0 as usize % self.locations.len().max(1));
        for is_for_players in [true, false] {
            for me in first.iter().chain(last) {
                let Some(viewer) = &mut self.viewers[usize::from(me.id.0)] else { continue };
                let avatar = &world.players[&me.id].avatar;
                let reach =
                    if viewer.is_client() { reach_of(avatar, viewer.lead.ticks()) } else { Reach::default() };
                let location = Location::new(me.feet, reach, avatar.shoulder);
                let sight = &mut Sight { me: me.id, feet: me.feet, location, cache: &mut self.cache, world };
                if is_for_players {
                    viewer.test_players(&self.locations, sight);
                } else {
                    viewer.test_props_and_blasts(&self.props, sight);
                    viewer.test_changes(taken, loose, sight);
                }
            }
        }
    }

    /// Whether `other` is left out of what `viewer` is sent.
    pub(crate) fn withholds(&self, viewer: PlayerId, other: PlayerId) -> bool {
        viewer != other && self.viewer(viewer).is_some_and(|viewer| viewer.withholds_player(other))
    }

    /// Whether a grenade, a rocket or a loose barrel is left out of what `viewer` is sent.
    pub(crate) fn withholds_prop(&self, viewer: PlayerId, prop: EntityId) -> bool {
        self.viewer(viewer).is_some_and(|viewer| viewer.withholds_prop(prop))
    }

    /// Whether one of this tick's blasts is left out of what `viewer` is sent.
    pub(crate) fn withholds_blast(&self, viewer: PlayerId, blast: &Blast) -> bool {
        self.viewer(viewer).is_some_and(|viewer| viewer.withholds_blast(blast.at))
    }

    /// One bit for each pickup that the viewer has seen to be gone. A pickup that vanished while out of sight
    /// would give away where someone is.
    pub(crate) fn pickups_known_taken(&self, viewer: PlayerId) -> u64 {
        self.viewer(viewer).map_or(0, |viewer| viewer.pickups_taken)
    }

    /// One bit for each barrel that the viewer has seen to be damaged, moved or gone.
    pub(crate) fn barrels_known_loose(&self, viewer: PlayerId) -> u64 {
        self.viewer(viewer).map_or(0, |viewer| viewer.barrels_loose)
    }

    fn viewer(&self, id: PlayerId) -> Option<&Viewer> {
        self.viewers[usize::from(id.0)].as_ref()
    }
}
