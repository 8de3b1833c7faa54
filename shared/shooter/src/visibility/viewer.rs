//! What one player may know about: other players, things that they have moved, pickups and blasts.

use glam::Vec3;
use sortie_core::{Coarse, EntityId, PlayerId, PlayerKind, Tick};

use super::cache::{Location, ViewLead, VisibilityCache};
use super::rule::{BODY_HEIGHTS_M, is_near};
use crate::combat::CHEST_M;
use crate::player::SEATS;
use crate::world::World;
use crate::{Body, Fighter};

/// Whatever may have been visible is sent for this long without another test. Entering a snapshot costs more
/// bytes than staying in it.
pub(super) const LINGER_TICKS: u32 = 4;

/// A player, as everyone's tests in one tick need them.
#[derive(Clone, Copy)]
pub(super) struct PlayerLocation {
    pub(super) id: PlayerId,
    pub(super) life: u8,
    pub(super) feet: Vec3,
    /// Where the player can be by the next snapshot.
    pub(super) location: Location,
    /// Whether the rules show the player to everyone.
    pub(super) is_exposed: bool,
}

/// One viewer's tests in one tick.
pub(super) struct Sight<'a> {
    pub(super) me: PlayerId,
    pub(super) feet: Vec3,
    /// Where the viewer can be when they are shown this tick.
    pub(super) location: Location,
    pub(super) cache: &'a mut VisibilityCache,
    pub(super) world: &'a World,
}

impl Sight<'_> {
    fn is_hostile(&self, who: Fighter) -> bool {
        self.world.hostility.are_hostile(Fighter::Player(self.me), who)
    }

    /// Whether the viewer may see or hear a body. Returns `None` if this tick's rays are spent.
    fn may_notice(&mut self, feet: Vec3, location: Location) -> Option<bool> {
        if is_near(self.feet, feet) {
            return Some(true);
        }
        self.cache.may_see(self.location, location, &self.world.map, &self.world.client_tuning)
    }

    /// The same for a thing whose centre is at `centre`, which is tested as a body with its knees there.
    fn may_notice_thing(&mut self, centre: Vec3) -> Option<bool> {
        let feet = centre - Vec3::Y * BODY_HEIGHTS_M[0];
        self.may_notice(feet, Location::at_rest(feet))
    }
}

pub(super) struct Viewer {
    pub(super) lead: ViewLead,
    /// The last result for each other player, by seat. It is empty for a fill-in bot, because nothing leaves
    /// the server for such a bot, and it casts its own rays before it acts on anyone.
    players: Vec<TestResult>,
    /// The last result for each moving prop, by its entity's slot.
    props: Vec<TestResult>,
    /// One bit for each pickup that the viewer has seen to be gone.
    pub(super) pickups_taken: u64,
    /// One bit for each barrel that the viewer has seen not to be as the map placed it.
    pub(super) barrels_loose: u64,
    /// The centres of this tick's blasts that are withheld.
    withheld_blasts: Vec<Coarse>,
}

#[derive(Clone, Copy, Default)]
struct TestResult {
    is_sent: bool,
    /// The life that was tested. The result does not hold for the next one, which begins somewhere else.
    life: u8,
    valid_until: Tick,
}

impl TestResult {
    /// Tests again if the result has expired. Whatever no rays are left for is sent, so that nobody is ever shot
    /// by an invisible enemy.
    fn renew(&mut self, life: u8, now: Tick, test: impl FnOnce() -> Option<bool>) {
        if self.life != life || now >= self.valid_until {
            let may_see = test();
            let linger_ticks = if may_see == Some(true) { LINGER_TICKS } else { 0 };
            *self = Self { is_sent: may_see != Some(false), life, valid_until: now + linger_ticks };
        }
    }
}

impl Viewer {
    pub(super) fn new(kind: PlayerKind) -> Self {
        Self {
            lead: ViewLead::MAX,
            players: vec![TestResult::default(); if kind == PlayerKind::FillIn { 0 } else { SEATS }],
            props: Vec::new(),
            pickups_taken: 0,
            barrels_loose: 0,
            withheld_blasts: Vec::new(),
        }
    }

    pub(super) fn is_client(&self) -> bool {
        !self.players.is_empty()
    }

    /// Drops the result for one player, or for all, so that it does not linger after a change of seat or team.
    pub(super) fn forget(&mut self, player: Option<PlayerId>) {
        let seats = player.map_or(0..SEATS, |id| usize::from(id.0)..usize::from(id.0) + 1);
        if let Some(results) = self.players.get_mut(seats) {
            results.fill(TestResult::default());
        }
    }

    pub(super) fn withholds_player(&self, other: PlayerId) -> bool {
        self.players.get(usize::from(other.0)).is_some_and(|result| !result.is_sent)
    }

    pub(super) fn withholds_prop(&self, prop: EntityId) -> bool {
        let result = self.props.get(usize::from(prop.index));
        self.is_client() && !result.is_some_and(|result| result.is_sent && result.life == prop.generation)
    }

    pub(super) fn withholds_blast(&self, centre: Coarse) -> bool {
        self.withheld_blasts.contains(&centre)
    }

    pub(super) fn test_players(&mut self, players: &[PlayerLocation], sight: &mut Sight) {
        if !self.is_client() {
            return;
        }
        for other in players {
            self.players[usize::from(other.id.0)].renew(other.life, sight.world.now, || {
                let is_known = other.is_exposed || !sight.is_hostile(Fighter::Player(other.id));
                if is_known { Some(true) } else { sight.may_notice(other.feet, other.location) }
            });
        }
    }

    /// Tests the grenades, rockets, loose barrels and blasts. Those of the viewer's own side are always sent.
    pub(super) fn test_props_and_blasts(&mut self, props: &[(EntityId, Body)], sight: &mut Sight) {
        if !self.is_client() {
            return;
        }
        for (id, body) in props {
            let index = usize::from(id.index);
            self.props.resize(self.props.len().max(index + 1), TestResult::default());
            self.props[index].renew(id.generation, sight.world.now, || {
                let is_friends =
                    body.kind.launched_by().is_some_and(|by| !sight.is_hostile(Fighter::Player(by)));
                if is_friends { Some(true) } else { sight.may_notice_thing(body.position.get()) }
            });
        }
        self.withheld_blasts.clear();
        for blast in &sight.world.new_blasts {
            // A fireball shows over cover that hides its centre.
            let places = [0.0, CHEST_M].map(|up_m| blast.at.get() + Vec3::Y * up_m);
            if sight.is_hostile(blast.by)
                && places.iter().all(|&it| sight.may_notice_thing(it) == Some(false))
            {
                self.withheld_blasts.push(blast.at);
            }
        }
    }

    /// Notes the pickups and the barrels that the viewer can see to have changed, and those that are back.
    pub(super) fn test_changes(&mut self, taken: u64, loose: u64, sight: &mut Sight) {
        let markers = &sight.world.map.markers;
        let is_client = self.is_client();
        let mut can_see = |place: Vec3| {
            is_near(sight.feet, place)
                || (is_client && sight.may_notice(place, Location::at_rest(place)) == Some(true))
        };
        self.pickups_taken =
            known_changes(self.pickups_taken, taken, |index| can_see(markers.pickups[index].1));
        // A bot that is sent a loose barrel must not be sent that barrel at home too.
        self.barrels_loose =
            known_changes(self.barrels_loose, loose, |index| !is_client || can_see(markers.barrels[index]));
    }
}

/// The bits of `changed` that were known already, or that pass `is_seen`.
fn known_changes(known: u64, changed: u64, mut is_seen: impl FnMut(usize) -> bool) -> u64 {
    let mut known = known & changed;
    let mut unknown = changed & !known;
    while unknown != 0 {
        let index = unknown.trailing_zeros();
        unknown &= unknown - 1;
        known |= u64::from(is_seen(index as usize)) << index;
    }
    known
}
