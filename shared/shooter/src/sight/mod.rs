//! Who is told of whom in a deathmatch, so that a modified client has nobody to draw behind a wall.

mod cells;
mod gunfire;
mod rule;
#[cfg(test)]
mod tests;
mod zones;

use cells::{Cell, Lead, RAYS_PER_TICK, Verdicts};
use glam::Vec3;
pub use gunfire::Gunfire;
pub(crate) use gunfire::roughly;
pub use rule::{is_in_sight, is_near};
use sortie_core::{PlayerId, PlayerKind, Tick, UserCommand};

use crate::Intent;
use crate::player::SEATS;
use crate::world::World;

/// Whoever may have been in sight stays sent for this long, without another look. Entering a snapshot costs
/// more bytes than staying in it.
const LINGER_TICKS: u32 = 8;

pub(crate) struct Sightlines {
    /// By seat.
    viewers: Vec<Option<Viewer>>,
    verdicts: Verdicts,
    /// Where each player is in this tick.
    places: Vec<Place>,
}

#[derive(Clone, Copy)]
struct Place {
    id: PlayerId,
    life: u8,
    feet: Vec3,
    cell: Cell,
}

struct Viewer {
    lead: Lead,
    /// By seat. A fill-in bot has none: nothing leaves the server for it, and it casts its own rays before it
    /// acts on anyone.
    others: Vec<Sighting>,
    /// One bit for each pickup that it has seen to be gone.
    taken: u64,
}

#[derive(Clone, Copy, Default)]
struct Sighting {
    is_sent: bool,
    /// The life that may have been in sight, and until when that counts. The next begins somewhere else.
    lingers: (u8, Tick),
}

impl Sightlines {
    pub(crate) fn new() -> Self {
        Self { viewers: (0..SEATS).map(|_| None).collect(), verdicts: Verdicts::new(), places: Vec::new() }
    }

    /// Snapshots go out before the first step, so this looks at once.
    pub(crate) fn join(&mut self, player: PlayerId, kind: PlayerKind, world: &World) {
        let others = vec![Sighting::default(); if kind == PlayerKind::FillIn { 0 } else { SEATS }];
        self.viewers[usize::from(player.0)] = Some(Viewer { lead: Lead::MAX, others, taken: 0 });
        self.step(world, &[]);
    }

    pub(crate) fn leave(&mut self, player: PlayerId) {
        self.viewers[usize::from(player.0)] = None;
        let sightings =
            self.viewers.iter_mut().flatten().filter_map(|it| it.others.get_mut(usize::from(player.0)));
        sightings.for_each(|sighting| *sighting = Sighting::default());
    }

    pub(crate) fn step(&mut self, world: &World, controls: &[UserCommand<Intent>]) {
        for control in controls {
            if let Some(viewer) = &mut self.viewers[usize::from(control.player.0)] {
                viewer.lead = Lead::new(control.view_lag_ticks);
            }
        }
        self.places.clear();
        self.places.extend(world.players.iter().map(|(&id, player)| Place {
            id,
            life: player.avatar.life,
            feet: player.feet(),
            cell: Cell::of(player.feet()),
        }));
        self.verdicts.rays_left = RAYS_PER_TICK;
        // Who goes first changes, so that nobody can count on the rays running out before their turn.
        let (last, first) = self.places.split_at(world.now.0 as usize % self.places.len().max(1));
        let taken = world.pickups.taken(world.now);
        for me in first.iter().chain(last) {
            if let Some(viewer) = &mut self.viewers[usize::from(me.id.0)] {
                viewer.look(me, (&self.places, taken), &mut self.verdicts, world);
            }
        }
    }

    pub(crate) fn withholds(&self, viewer: PlayerId, other: PlayerId) -> bool {
        let sighting = self.viewer(viewer).and_then(|it| it.others.get(usize::from(other.0)));
        viewer != other && sighting.is_some_and(|it| !it.is_sent)
    }

    /// A pickup that vanished out of sight would tell where someone is.
    pub(crate) fn known_taken(&self, viewer: PlayerId) -> u64 {
        self.viewer(viewer).map_or(0, |it| it.taken)
    }

    fn viewer(&self, id: PlayerId) -> Option<&Viewer> {
        self.viewers[usize::from(id.0)].as_ref()
    }
}

impl Viewer {
    /// What there was no ray left for counts as in sight, so that nobody is ever shot by the invisible.
    fn look(
        &mut self,
        me: &Place,
        (everyone, taken): (&[Place], u64),
        verdicts: &mut Verdicts,
        world: &World,
    ) {
        let (row, eyes, is_client) =
            (&world.setup.tuning.player, (me.cell, self.lead), !self.others.is_empty());
        let mut may_see = |cell| verdicts.may_see(eyes, cell, &world.map, row);
        for other in everyone.iter().filter(|_| is_client) {
            let sighting = &mut self.others[usize::from(other.id.0)];
            if sighting.lingers.0 != other.life || world.now >= sighting.lingers.1 {
                let verdict = if is_near(me.feet, other.feet) { Some(true) } else { may_see(other.cell) };
                let linger_ticks = if verdict == Some(true) { LINGER_TICKS } else { 0 };
                *sighting = Sighting {
                    is_sent: verdict != Some(false),
                    lingers: (other.life, world.now + linger_ticks),
                };
            }
        }
        self.taken &= taken;
        let mut news = taken & !self.taken;
        while let Some(index) = (news != 0).then(|| news.trailing_zeros()) {
            news &= news - 1;
            let (_, place) = world.map.markers.pickups[index as usize];
            let is_seen = is_near(me.feet, place) || (is_client && may_see(Cell::of(place)) == Some(true));
            self.taken |= u64::from(is_seen) << index;
        }
    }
}
