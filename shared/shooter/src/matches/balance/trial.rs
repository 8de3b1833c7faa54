//! A short fight that measures what upgrades are worth: middling bots face a stream of guards that thickens until
//! they are all down.

use std::sync::{Arc, LazyLock};

use glam::Vec3;
use sortie_core::{Angle, Game, Outbox, PlayerId, Replica, Rng, TICK_HZ, TICK_S};
use sortie_map::{Map, Spawn, Supply};
use sortie_map_import::Blockout;

use super::BotMatch;
use crate::GuardKind::{self, Heavy, Medic, Rifleman, Rusher, ShieldBearer, Sniper, Swarmer};
use crate::boss::Boss;
use crate::referee::revives::Revives;
use crate::testing::default_setup;
use crate::{Endless, Look, Objective, Rules, Shooter, Upgrade, pickups};

const FLOOR_M: f32 = 56.0;
const MAX_TICKS: u32 = 60 * TICK_HZ;
/// The stream is twice as thick as at first after this long, three times after twice that, and so on.
const THICKENING_S: f32 = 12.0;
/// Guards enter this far from the party.
const ENTRY_M: f32 = 20.0;
/// Everyone gets an ammunition pickup's worth this often.
const SUPPLY_TICKS: u32 = 15 * TICK_HZ;
/// The boss has this many times its usual health, so that it outlasts the trial.
const BOSS_HEALTH_FACTOR: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Situation {
    Riflemen,
    Rushers,
    Heavies,
    Shields,
    Snipers,
    Swarm,
    Boss,
    Party,
}

impl Situation {
    pub(super) const ALL: [Self; 8] = [
        Self::Riflemen,
        Self::Rushers,
        Self::Heavies,
        Self::Shields,
        Self::Snipers,
        Self::Swarm,
        Self::Boss,
        Self::Party,
    ];

    pub(super) fn name(self) -> &'static str {
        ["riflemen", "rushers", "heavies", "shields", "snipers", "swarm", "boss", "party"][self as usize]
    }

    /// The guards that enter together, and the time between two such groups at first.
    fn group(self) -> (&'static [GuardKind], f32) {
        match self {
            Self::Riflemen => (&[Rifleman; 2], 8.0),
            Self::Rushers => (&[Rusher; 3], 5.0),
            Self::Heavies => (&[Heavy, Medic], 14.0),
            Self::Shields => (&[ShieldBearer; 2], 10.0),
            Self::Snipers => (&[Sniper], 5.0),
            Self::Swarm => (&[Swarmer; 12], 5.0),
            Self::Boss => (&[], 60.0),
            Self::Party => (&[Rifleman, Rifleman, Rusher, ShieldBearer], 6.0),
        }
    }
}

/// A floor with a grid of high and low cover, and no pickups.
fn arena() -> Arc<Map> {
    static ARENA: LazyLock<Arc<Map>> = LazyLock::new(|| {
        let mut blockout = Blockout::floor(FLOOR_M);
        for index in 0..16 {
            let [x, z] = [index % 4, index / 4].map(|cell| 12.0 * cell as f32 - 18.0);
            let height_m = if (index + index / 4) % 2 == 0 { 2.6 } else { 1.1 };
            blockout = blockout.block([x - 1.2, 0.0, z - 0.8], [x + 1.2, height_m, z + 0.8]);
        }
        let edge_m = FLOOR_M / 2.0;
        for side_m in [-edge_m, edge_m - 0.5] {
            blockout = blockout
                .block([side_m, 0.0, -edge_m], [side_m + 0.5, 4.0, edge_m])
                .block([-edge_m, 0.0, side_m], [edge_m, 4.0, side_m + 0.5]);
        }
        let mut map = blockout.build().unwrap();
        map.markers.pickups.clear();
        map.markers.barrels.clear();
        Arc::new(map)
    });
    ARENA.clone()
}

/// Plays a trial in which every bot has those upgrades. The score is the points of the guards killed, or the
/// percentage of its health that the boss has lost.
pub(super) fn play(upgrades: &[Upgrade], situation: Situation, seed: u64) -> f32 {
    let game = Shooter::endless(arena(), default_setup(Rules::Survival), Endless::new(0).unwrap(), seed);
    let players = if situation == Situation::Party { 3 } else { 1 };
    let mut round = BotMatch::of(game, players, seed).middling();
    let world = &mut round.game.world;
    world.setup.tuning.assault.revive_points = 0;
    for id in (0..players).map(PlayerId) {
        world.spawn_player(id, Spawn { position: Vec3::X * f32::from(id.0), yaw: Angle(0) });
        world.players.get_mut(&id).unwrap().avatar.upgrades = upgrades.iter().copied().collect();
    }
    let lair = Spawn { position: Vec3::NEG_Z * 15.0, yaw: Look::along(Vec3::Z).yaw };
    let mut boss =
        (situation == Situation::Boss).then(|| Boss::spawn(world, lair, BOSS_HEALTH_FACTOR).unwrap());
    let mut revives = Revives::default();
    let mut rng = Rng::new(seed);
    let (group, interval_s) = situation.group();
    let mut groups_due = 1.0;
    while round.now.0 < MAX_TICKS && round.game.world.living_players().next().is_some() {
        groups_due += TICK_S / interval_s * (1.0 + round.now.0 as f32 * TICK_S / THICKENING_S);
        if groups_due >= 1.0 {
            groups_due -= 1.0;
            send_in(&mut round.game, group, &mut rng);
        }
        step(&mut round, boss.as_mut(), &mut revives);
    }
    let world = &round.game.world;
    match boss {
        Some(_) => f32::from(100 - world.squad.guards[0].body(0).health_percent),
        None => world.players.values().map(|player| player.points as f32).sum(),
    }
}

/// Puts a group of guards on the map, some way from the party, and sends them toward it.
fn send_in(game: &mut Shooter, group: &[GuardKind], rng: &mut Rng) {
    let world = &mut game.world;
    let party = world.living_players().next().unwrap().1.feet();
    let first = rng.between(0.0, std::f32::consts::TAU);
    let places = (0..8).map(|eighth| {
        party + Look::level(Angle::from_radians(first + eighth as f32 * 0.785)).forward() * ENTRY_M
    });
    let mut inside = places.filter(|place| place.abs().max_element() < FLOOR_M / 2.0 - 3.0);
    let centre = inside.next().unwrap_or(Vec3::ZERO).with_y(0.0);
    for &kind in group {
        let place = centre + Vec3::new(rng.between(-2.0, 2.0), 0.0, rng.between(-2.0, 2.0));
        let Some(position) = world.map.navmesh.nearest(place) else { continue };
        let now = world.now;
        let number = world.squad.free_number(now).unwrap();
        world
            .spawn_guard(number, kind, Spawn { position, yaw: Look::along(party - position).yaw })
            .investigate(party, now);
    }
}

/// One tick with no referee, so that nobody respawns.
fn step(round: &mut BotMatch, boss: Option<&mut Boss>, revives: &mut Revives) {
    let inputs = round.decide();
    let mut out = Outbox::default();
    for (player, command) in round.commands.drain(..) {
        round.game.command(player, command, &mut out);
    }
    round.now = round.now + 1;
    let world = &mut round.game.world;
    world.step(round.now, &inputs, &mut out.effects);
    revives.step(world, &mut out.effects);
    if round.now.0.is_multiple_of(SUPPLY_TICKS) {
        for player in world.players.values_mut() {
            pickups::apply(Supply::Ammo, &mut player.avatar, world.now, &world.client_tuning);
        }
    }
    let objective = boss.map(|boss| {
        boss.step(world, &mut out.effects);
        Objective::Boss(boss.state())
    });
    for (replica, _) in &mut round.bots {
        replica.setup.mission.objective = Some(objective.clone().unwrap_or(Objective::Clear));
        let me = replica.me;
        for (_, event) in out.events.iter().filter(|(audience, _)| audience.includes(me)) {
            replica.apply(event.clone(), &mut Vec::new());
        }
    }
}
