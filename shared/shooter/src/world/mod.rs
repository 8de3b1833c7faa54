//! Everything that moves in a round, and one tick of it. The referee decides who spawns and who wins.

mod boss;
mod damage;
mod explosions;
mod guard_actions;
mod melee;
mod shooting;
mod spawning;
#[cfg(test)]
mod tests;
mod upgrades;

use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Included, Unbounded};
use std::sync::Arc;

pub(crate) use explosions::LiveExplosives;
use explosions::Projectile;
use glam::Vec3;
use shooting::Impact;
use sortie_core::{EntityId, PlayerId, PlayerKind, Rng, TICK_HZ, Tick, UserCommand};
use sortie_map::Map;
pub(crate) use upgrades::PlayerUpgrades;
use upgrades::RoundUpgrades;

use crate::combat::{Bullet, TargetGrid};
use crate::entity_table::{EntityTable, Owner};
use crate::explosives::Barrels;
use crate::guards::{GuardAction, GuardContext, Squad};
use crate::pickups::Pickups;
use crate::player::{Attack, Player, StepContext};
use crate::{
    Blast, Body, ClientTuning, Effect, Fighter, HandAction, Hostility, Intent, Look, Setup, Shot, Stance,
};

/// A player who is this far under the map's lowest point dies.
const KILL_PLANE_M: f32 = 10.0;
/// This key separates the spread's random numbers from those that decide spawns, which players can observe.
const SPREAD_KEY: u64 = 1;

pub(crate) struct World {
    pub(crate) setup: Setup,
    /// The part of `setup.tuning` that clients have. The code that they share with the server reads this.
    pub(crate) client_tuning: ClientTuning,
    pub(crate) hostility: Hostility,
    pub(crate) map: Arc<Map>,
    pub(crate) now: Tick,
    pub(crate) rng: Rng,
    pub(crate) players: BTreeMap<PlayerId, Player>,
    pub(crate) squad: Squad,
    pub(crate) pickups: Pickups,
    pub(crate) barrels: Barrels,
    /// The bullets in flight, from the oldest to the newest.
    pub(crate) bullets: Vec<Bullet>,
    /// The grenades and rockets in flight, by their serial numbers.
    projectiles: BTreeMap<u64, Projectile>,
    projectiles_launched: u64,
    /// The blasts of the last tick.
    pub(crate) new_blasts: Vec<Blast>,
    /// The kills that each team has made, whoever is in it now.
    pub(crate) team_kills: [u16; 2],
    /// The director's factor on the damage that guards do.
    pub(crate) guard_damage_factor: f32,
    upgrades: RoundUpgrades,
    entities: EntityTable,
    /// This seeds the spread of players' shots. A client that knew it could aim against the spread.
    spread_secret: u64,
    scratch: Scratch,
}

/// The buffers that a tick works with, kept so that the next tick need not allocate.
#[derive(Default)]
struct Scratch {
    /// Each of this tick's attacks by a player, with the ticks by which its targets are rewound.
    attacks: Vec<(PlayerId, Attack, f32)>,
    guard_actions: Vec<GuardAction>,
    impacts: Vec<(Bullet, Impact)>,
    /// One grid for the players and one for the guards, so that a bullet can skip a crowd of its own team.
    targets: [TargetGrid; 2],
}

impl World {
    pub(crate) fn new(setup: Setup, map: Arc<Map>, seed: u64) -> Self {
        let barrels = Barrels::new(&map, setup.tuning.player.gravity_mps2, &setup.tuning.barrel);
        let mut entities = EntityTable::default();
        for owner in [Owner::BarrelAtHome, Owner::LooseBarrel] {
            for number in 0..barrels.count() {
                entities.spawn(owner(number));
            }
        }
        Self {
            client_tuning: ClientTuning::from(&setup.tuning),
            hostility: Hostility::new(setup.rules),
            upgrades: RoundUpgrades::new(&setup, seed),
            pickups: Pickups::new(&map.markers.pickups, setup.rules, &setup.tuning),
            setup,
            map,
            now: Tick(0),
            rng: Rng::new(seed),
            players: BTreeMap::new(),
            squad: Squad::default(),
            barrels,
            bullets: Vec::new(),
            projectiles: BTreeMap::new(),
            projectiles_launched: 0,
            new_blasts: Vec::new(),
            team_kills: [0; 2],
            guard_damage_factor: 1.0,
            entities,
            spread_secret: Rng::keyed(seed, SPREAD_KEY).seed(),
            scratch: Scratch::default(),
        }
    }

    /// Advances to `tick`. Whatever is fired or thrown in this tick stays at the muzzle until the next, so that
    /// it flies in step with the histories of its targets.
    pub(crate) fn step(&mut self, tick: Tick, commands: &[UserCommand<Intent>], effects: &mut Vec<Effect>) {
        self.now = tick;
        self.new_blasts.clear();
        let mut scratch = std::mem::take(&mut self.scratch);
        self.move_players(commands, &mut scratch.attacks, effects);
        self.move_guards(&mut scratch.guard_actions);
        self.step_barrels(effects);
        self.fly_bullets(&mut scratch, effects);
        self.fly_projectiles(&scratch.targets, effects);
        self.make_attacks(&mut scratch, effects);
        self.step_upgrades(effects);
        self.collect_pickups(effects);
        self.kill_the_fallen(effects);
        self.scratch = scratch;
    }

    pub(crate) fn living_players(&self) -> impl Iterator<Item = (PlayerId, &Player)> {
        self.players.iter().filter(|(_, player)| player.is_alive()).map(|(&id, player)| (id, player))
    }

    /// Every entity's replicated state, in order of id.
    pub(crate) fn bodies(&self) -> impl Iterator<Item = (EntityId, Body)> {
        self.entities.iter().filter_map(|(entity, owner)| Some((entity, self.body_of(owner)?)))
    }

    /// The grenades, the rockets and the loose barrels. Each can give away where someone is.
    pub(crate) fn moving_props(&self) -> impl Iterator<Item = (EntityId, Body)> {
        let props =
            self.entities.iter().filter(|(_, it)| matches!(it, Owner::Projectile(_) | Owner::LooseBarrel(_)));
        props.filter_map(|(entity, owner)| Some((entity, self.body_of(owner)?)))
    }

    #[inline]
    fn body_of(&self, owner: Owner) -> Option<Body> {
        match owner {
            Owner::Fighter(Fighter::Player(id)) => {
                let player = &self.players[&id];
                let mut body = player.body(id, self.now, &self.client_tuning);
                let is_person = player.kind == PlayerKind::Person;
                body.stance.set(Stance::PERSON, is_person && self.setup.rules.is_cooperative());
                Some(body)
            }
            Owner::Fighter(Fighter::Guard(number)) => {
                let guard = &self.squad.guards[usize::from(number)];
                (!guard.has_faded(self.now)).then(|| guard.body(number))
            }
            Owner::Projectile(serial) => Some(self.projectiles[&serial].body()),
            Owner::BarrelAtHome(number) => Some(self.barrels.home_body(number)),
            Owner::LooseBarrel(number) => self.barrels.loose_body(number, &self.setup.tuning.barrel),
        }
    }

    fn kill_plane_y(&self) -> f32 {
        self.map.solid.bounds().0.y - KILL_PLANE_M
    }

    fn move_players(
        &mut self,
        commands: &[UserCommand<Intent>],
        attacks: &mut Vec<(PlayerId, Attack, f32)>,
        effects: &mut Vec<Effect>,
    ) {
        let can_crawl = self.setup.rules.is_cooperative();
        let max_lag_ticks = f32::from(self.setup.tuning.max_rewind_ms) * TICK_HZ as f32 / 1000.0;
        for UserCommand { player: id, input, view_lag_ticks } in commands {
            let Some(player) = self.players.get_mut(id) else { continue };
            let context = StepContext {
                intent: input,
                tick: self.now,
                tuning: &self.client_tuning,
                map: &self.map,
                can_crawl,
            };
            // `clamp` would let a NaN through.
            let lag_ticks = view_lag_ticks.max(0.0).min(max_lag_ticks);
            let before = player.avatar;
            let attack = player.avatar.step(*id, &context);
            // Beginning an attack ends spawn protection, so that nobody attacks while they cannot be hurt.
            if attack.is_some() || player.avatar.hands.action() != HandAction::Free {
                player.protected_until = Tick(0);
            }
            if let Some(attack) = attack {
                attacks.push((*id, attack, lag_ticks));
            }
            if (player.is_alive() || can_crawl) && !input.is_blank() {
                player.look = Look { yaw: input.yaw, pitch: input.aim().pitch };
            }
            player.history.record(self.now, player.pose());
            if !before.upgrades.is_empty() {
                self.after_move(*id, &before, lag_ticks, effects);
            }
        }
    }

    fn move_guards(&mut self, actions: &mut Vec<GuardAction>) {
        let context = GuardContext::new(self.now, &self.map, &self.setup, &self.players);
        self.squad.step(&context, &mut self.rng, |action| actions.push(action));
    }

    fn make_attacks(&mut self, scratch: &mut Scratch, effects: &mut Vec<Effect>) {
        for (id, attack, lag_ticks) in scratch.attacks.drain(..) {
            match attack {
                Attack::Shot(shot) => {
                    let key = u64::from(self.now.0) << u8::BITS | u64::from(id.0);
                    let seed = Rng::keyed(self.spread_secret, key).below(256) as u8;
                    self.fire(Shot { seed, ..shot }, lag_ticks, effects);
                }
                Attack::Throw => self.throw_grenade(id, lag_ticks),
                Attack::Strike => self.strike(id, lag_ticks, effects),
            }
        }
        for action in scratch.guard_actions.drain(..) {
            self.carry_out(action, effects);
        }
        self.remove_excess_bullets();
    }

    /// The overdrive comes at a tick that everyone waits for, so the nearest player gets the first offer of it.
    fn collect_pickups(&mut self, effects: &mut Vec<Effect>) {
        let nearest_to = |place: Vec3| {
            let distances = self.living_players().map(|(id, player)| (player.feet().distance(place), id));
            distances.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
        };
        let first = self.pickups.waiting_overdrive(self.now).and_then(nearest_to).unwrap_or_default();
        for seats in [(Included(first), Unbounded), (Unbounded, Excluded(first))] {
            for (&id, player) in self.players.range_mut(seats).filter(|(_, player)| player.is_alive()) {
                let taken =
                    self.pickups.offer(&mut player.avatar, self.now, &self.setup.tuning, &self.client_tuning);
                effects.extend(taken.map(|index| Effect::Pickup(id, index)));
            }
        }
    }
}
