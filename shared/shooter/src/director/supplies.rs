//! Supplies that are dropped near the players who need them.

use glam::Vec3;
use sortie_core::{Coarse, PlayerId, Rng, TICK_HZ, Tick};
use sortie_map::Supply;

use super::party::{active_players, distance_to_party_m, party_size};
use super::placement::{Placement, Progress};
use super::spots::Spots;
use crate::player::Player;
use crate::world::World;
use crate::{Effect, Fighter, GuardKind, Mission, SupplyDrop, Weapon, pickups};

/// One player's needs are considered once in this many ticks.
const CHECK_EVERY_TICKS: u32 = 30;
/// A player with a drop this near needs no other of its kind.
const AT_HAND_M: f32 = 20.0;
/// A player needs ammunition when the rifle's reserve is down to this share.
const LOW_AMMO_SHARE: f32 = 0.3;
/// The least time between two drops of ammunition for one player. It is short, as nobody can go on without any.
const AMMO_TICKS: u32 = 8 * TICK_HZ;
/// Each swarmer gives its killer this share of a full reserve, as no rifle carries enough for a hundred.
const SALVAGE_SHARE: f32 = 0.02;
const WEAPONS: [(Supply, Weapon); 3] = [
    (Supply::Shotgun, Weapon::Shotgun),
    (Supply::Marksman, Weapon::Marksman),
    (Supply::Launcher, Weapon::Launcher),
];

#[derive(Default)]
pub(super) struct Supplies {
    pub(super) drops: Vec<SupplyDrop>,
    /// The supply for which a place is being sought.
    pending: Option<(Supply, Placement)>,
    next_health_at: Tick,
    next_ammo_at: Tick,
    /// Whether the party has earned a weapon that has not been dropped yet.
    pub(super) owes_weapon: bool,
}

impl Supplies {
    /// `goal` is where the party is bound, so that supplies can lie on its way.
    pub(super) fn step(&mut self, world: &World, spots: &Spots, goal: Option<Vec3>, rng: &mut Rng) {
        if self.pending.is_none() && world.now.0.is_multiple_of(CHECK_EVERY_TICKS) {
            let players = active_players(world);
            let turn = (world.now.0 / CHECK_EVERY_TICKS) as usize % players.len().max(1);
            let Some(&(id, feet)) = players.get(turn) else { return };
            let bearing = goal.map_or(Vec3::ZERO, |goal| (goal - feet).normalize_or_zero());
            self.pending = self.choose(world, id, rng).map(|it| (it, Placement::for_supply(feet, bearing)));
        }
        let Some((supply, placement)) = &mut self.pending else { return };
        match placement.step(world, spots, rng) {
            Progress::Searching => return,
            Progress::Found(feet, _) => {
                self.owes_weapon &= WEAPONS.iter().all(|(weapon, _)| weapon != supply);
                self.drops.push(SupplyDrop { supply: *supply, at: Coarse::new(feet) });
            }
            Progress::Failed => {}
        }
        self.pending = None;
        // With too many drops on the map, the one farthest from the party is taken away.
        if self.drops.len() > Mission::MAX_DROPS {
            let distance_m = |&index: &usize| distance_to_party_m(world, self.drops[index].at.get());
            let farthest = (0..Mission::MAX_DROPS).max_by(|a, b| distance_m(a).total_cmp(&distance_m(b)));
            self.drops.remove(farthest.unwrap_or(0));
        }
    }

    /// Gives each drop to a living player in reach who has a use for it.
    pub(super) fn collect(&mut self, world: &mut World, effects: &mut Vec<Effect>) {
        let reach_m = world.setup.tuning.pickups.reach_m;
        self.drops.retain(|drop| {
            for (&id, player) in &mut world.players {
                if player.is_alive()
                    && player.feet().distance(drop.at.get()) <= reach_m
                    && pickups::apply(drop.supply, &mut player.avatar, world.now, &world.client_tuning)
                {
                    effects.push(Effect::Collected(id, drop.supply));
                    return false;
                }
            }
            true
        });
    }

    /// Chooses what a player needs most, of what may be dropped now.
    fn choose(&mut self, world: &World, id: PlayerId, rng: &mut Rng) -> Option<Supply> {
        let now = world.now;
        let tuning = &world.setup.tuning;
        let player = &world.players[&id];
        let reserve = player.avatar.arsenal.rounds(Weapon::Rifle).map_or(0, |(_, reserve)| reserve);
        let is_short = f32::from(reserve) <= LOW_AMMO_SHARE * f32::from(tuning.rifle.reserve);
        if is_short && now >= self.next_ammo_at && !self.is_at_hand(Supply::Ammo, player) {
            self.next_ammo_at = now + AMMO_TICKS / party_size(world);
            return Some(Supply::Ammo);
        }
        let is_hurt = player.avatar.health <= tuning.player.health / 2;
        if is_hurt && now >= self.next_health_at && !self.is_at_hand(Supply::Health, player) {
            self.next_health_at = now + u32::from(tuning.director.supply_ticks) / party_size(world);
            return Some(Supply::Health);
        }
        if !self.owes_weapon {
            return None;
        }
        let lacking =
            WEAPONS.into_iter().filter(|&(_, weapon)| player.avatar.arsenal.rounds(weapon).is_none());
        let lacking: Vec<Supply> = lacking.map(|(supply, _)| supply).collect();
        rng.pick(&lacking).copied()
    }

    fn is_at_hand(&self, supply: Supply, player: &Player) -> bool {
        self.drops
            .iter()
            .any(|drop| drop.supply == supply && drop.at.get().distance(player.feet()) <= AT_HAND_M)
    }
}

/// Gives the killers of this tick's swarmers their ammunition.
pub(super) fn salvage(world: &mut World, effects: &[Effect]) {
    for effect in effects {
        if let Effect::Kill { by: Fighter::Player(id), victim: Fighter::Guard(number), .. } = *effect
            && world.squad.guards[usize::from(number)].kind == GuardKind::Swarmer
            && let Some(killer) = world.players.get_mut(&id)
        {
            killer.avatar.arsenal.resupply(SALVAGE_SHARE, &world.client_tuning);
        }
    }
}
