//! The attacks that upgrades queue: shock waves, ricochets, and bullets that pass through. They hurt only guards.

use std::ops::Bound::{Excluded, Included, Unbounded};

use glam::Vec3;
use sortie_core::{Coarse, PlayerId, Tick};

use super::report;
use crate::budget::{UPGRADE_ACTIONS, UPGRADE_TARGETS};
use crate::combat::{BODY_RADIUS_M, Hitbox};
use crate::shortlist::cheapest_first;
use crate::world::World;
use crate::world::damage::Damage;
use crate::{Blast, Cause, Effect, Explosive, Fighter, GuardKind, Gun, Upgrade};

/// A ricochet reaches this far, with this share of the bullet's damage.
const RICOCHET_M: f32 = 9.0;
const RICOCHET_SHARE: f32 = 0.7;
/// A drilling bullet flies on this far behind the first guard, through at most this many more.
const DRILL_M: f32 = 25.0;
const DRILL_GUARDS: usize = 3;
/// It hits what it passes within this distance of, so that a rough line of guards will do.
const DRILL_WIDTH_M: f32 = 0.4;
/// At the edge of a shock wave, its damage and its push are this share of those at the centre.
const EDGE_SHARE: f32 = 0.5;
/// A shock wave throws guards up at this slope.
const LIFT: f32 = 0.6;
/// A weaker push leaves a guard standing.
const MIN_KNOCK_MPS: f32 = 2.0;

#[derive(Clone, Copy, Debug)]
pub(super) enum Action {
    /// A shock wave, whose damage and push are multiplied by `strength`.
    Shock {
        shock: Shock,
        at: Vec3,
        strength: f32,
    },
    Ricochet(BulletPath),
    Drill(BulletPath),
}

impl Action {
    /// A shock wave at its full strength.
    pub(super) fn shock(shock: Shock, at: Vec3) -> Self {
        Self::Shock { shock, at, strength: 1.0 }
    }
}

/// A bullet as it leaves the guard that it has hit.
#[derive(Clone, Copy, Debug)]
pub(super) struct BulletPath {
    pub(super) gun: Gun,
    pub(super) last_hit: u16,
    pub(super) at: Vec3,
    pub(super) direction: Vec3,
}

/// The sources of shock waves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shock {
    Volatile,
    Cluster,
    Firecracker,
    JumpJets,
    BatteringRam,
    Haymaker,
    Discharge,
    Bell,
}

struct ShockForce {
    /// The upgrade that makes it, unless a relic does.
    upgrade: Option<Upgrade>,
    cause: Cause,
    radius_m: f32,
    damage: f32,
    push_mps: f32,
}

impl Shock {
    #[rustfmt::skip]
    fn force(self) -> ShockForce {
        let (upgrade, cause, radius_m, damage, push_mps) = match self {
            Self::Volatile =>     (Some(Upgrade::Volatile),     Cause::Grenade, 3.5, 45.0, 4.0),
            Self::Cluster =>      (Some(Upgrade::Cluster),      Cause::Grenade, 3.0, 40.0, 0.0),
            Self::Firecracker =>  (Some(Upgrade::Firecracker),  Cause::Grenade, 2.5, 25.0, 0.0),
            Self::JumpJets =>     (Some(Upgrade::JumpJets),     Cause::Grenade, 5.5, 55.0, 5.0),
            Self::BatteringRam => (Some(Upgrade::BatteringRam), Cause::Melee,   1.8, 70.0, 8.0),
            Self::Haymaker =>     (Some(Upgrade::Haymaker),     Cause::Melee,   3.5, 70.0, 8.0),
            Self::Discharge =>    (Some(Upgrade::Discharge),    Cause::Grenade, 12.0, 90.0, 6.0),
            Self::Bell =>         (None,                        Cause::Barrel,  8.0, 30.0, 11.0),
        };
        ShockForce { upgrade, cause, radius_m, damage, push_mps }
    }
}

impl World {
    /// Carries out the actions that are due, as far as the budget goes. The player after the one who used it up
    /// goes first in the next tick.
    pub(super) fn carry_out_actions(&mut self, effects: &mut Vec<Effect>) {
        let first = self.upgrades.first_to_act;
        let in_turn = [(Included(first), Unbounded), (Unbounded, Excluded(first))];
        let players = in_turn.into_iter().flat_map(|seats| self.players.range(seats));
        let waiting: Vec<PlayerId> =
            players.filter(|(_, player)| !player.upgrades.queue.is_empty()).map(|(&id, _)| id).collect();
        let mut carried_out = 0;
        for id in waiting {
            while let Some(action) = self.take_due_action(id) {
                match action {
                    Action::Shock { shock, at, strength } => {
                        self.send_shock(id, shock, at, strength, effects);
                    }
                    Action::Ricochet(path) => self.ricochet(id, path, effects),
                    Action::Drill(path) => self.drill(id, path, effects),
                }
                carried_out += 1;
                if carried_out == UPGRADE_ACTIONS {
                    self.upgrades.first_to_act = PlayerId(id.0.wrapping_add(1));
                    return;
                }
            }
        }
    }

    fn take_due_action(&mut self, id: PlayerId) -> Option<Action> {
        let queue = &mut self.players.get_mut(&id)?.upgrades.queue;
        let index = queue.iter().position(|&(due_at, _)| due_at <= self.now)?;
        Some(queue.remove(index).1)
    }

    /// Hurts and throws the nearest guards that the map does not shelter.
    fn send_shock(&mut self, id: PlayerId, shock: Shock, at: Vec3, strength: f32, effects: &mut Vec<Effect>) {
        let force = shock.force();
        let by = Fighter::Player(id);
        let radius_m = force.radius_m * if shock == Shock::Volatile { strength } else { 1.0 };
        let mut victims = self.guards_near(id, at, radius_m, None);
        if shock == Shock::BatteringRam {
            let Some(player) = self.players.get_mut(&id) else { return };
            let rammed = &mut player.upgrades.rammed;
            victims.retain(|(number, ..)| !rammed.contains(number));
            rammed.extend(victims.iter().map(|&(number, ..)| number));
            if victims.is_empty() {
                return;
            }
        }
        match force.upgrade {
            Some(upgrade) => report(id, upgrade, at, effects),
            None => effects.push(Effect::Blast(Blast {
                by,
                explosive: Explosive::Barrel,
                at: Coarse::new(at),
                launched_at: Tick(0),
            })),
        }
        for (number, chest, distance_m) in victims {
            // A slide meets every guard at the edge of its reach.
            let edge_share = if shock == Shock::BatteringRam { 1.0 } else { EDGE_SHARE };
            let share = strength * (1.0 - (1.0 - edge_share) * distance_m / radius_m);
            // A strike hurls guards away from the player, even those who stand behind its centre.
            let from = if force.cause == Cause::Melee { self.players[&id].feet().with_y(at.y) } else { at };
            let away = (chest - from).with_y(0.0).normalize_or_zero().with_y(LIFT).normalize();
            self.knock_back(number, away * force.push_mps * share);
            let amount = force.damage * share;
            let damage =
                Damage { by, cause: force.cause, amount, is_head: false, at: chest, from, fired_at: None };
            self.hurt(Fighter::Guard(number), damage, effects);
        }
    }

    fn ricochet(&mut self, id: PlayerId, path: BulletPath, effects: &mut Vec<Effect>) {
        if let Some(&(number, chest, _)) =
            self.guards_near(id, path.at, RICOCHET_M, Some(path.last_hit)).first()
        {
            report(id, Upgrade::Ricochet, chest, effects);
            self.hit_again(id, number, path, chest, RICOCHET_SHARE, effects);
        }
    }

    /// Hurts the guards that stand in line behind the one that a bullet has hit. With Ricochet, each of those hits
    /// leaps on too.
    fn drill(&mut self, id: PlayerId, path: BulletPath, effects: &mut Vec<Effect>) {
        let reach_m = self.map.solid.ray(path.at, path.direction, DRILL_M).unwrap_or(DRILL_M);
        let in_line = self.guard_hitboxes(id, Some(path.last_hit)).filter_map(|(number, hitbox)| {
            let [chest, _] = hitbox.aim_points();
            let along_m = (chest - path.at).dot(path.direction);
            let point = path.at + path.direction * along_m;
            let shapes = hitbox.shapes();
            let on_axis = chest.with_y(point.y.clamp(shapes.body[0].y, shapes.head.y.max(shapes.body[0].y)));
            let is_hit = point.distance(on_axis) <= shapes.body_radius_m + DRILL_WIDTH_M;
            (is_hit && (0.0..=reach_m).contains(&along_m)).then_some((along_m, (number, point)))
        });
        for (number, at) in cheapest_first(in_line).take(DRILL_GUARDS).collect::<Vec<_>>() {
            report(id, Upgrade::DrillRounds, at, effects);
            self.hit_again(id, number, path, at, 1.0, effects);
            if self.upgrades_of(id).has(Upgrade::Ricochet) {
                self.queue(id, 0, Action::Ricochet(BulletPath { last_hit: number, at, ..path }));
            }
        }
    }

    /// Deals a share of a bullet's damage to another guard.
    fn hit_again(
        &mut self,
        id: PlayerId,
        number: u16,
        path: BulletPath,
        at: Vec3,
        share: f32,
        effects: &mut Vec<Effect>,
    ) {
        let damage = Damage {
            by: Fighter::Player(id),
            cause: Cause::Gun(path.gun),
            amount: f32::from(self.setup.tuning.gun(path.gun).damage) * share,
            is_head: false,
            at,
            from: path.at,
            fired_at: None,
        };
        self.hurt(Fighter::Guard(number), damage, effects);
    }

    /// Throws a living guard that is on the ground, which keeps it from firing until it lands. The boss stands firm.
    fn knock_back(&mut self, number: u16, change_mps: Vec3) {
        let guard = &mut self.squad.guards[usize::from(number)];
        let change_mps = change_mps / self.setup.tuning.guard(guard.kind).scale.max(1.0);
        let can_be_thrown = guard.is_alive() && guard.kind != GuardKind::Warden && guard.walker().grounded;
        if can_be_thrown && change_mps.length() >= MIN_KNOCK_MPS {
            guard.throw(change_mps);
        }
    }

    /// The nearest guards within `radius_m` of a place and in sight of it: each one's number, chest and distance.
    pub(super) fn guards_near(
        &self,
        id: PlayerId,
        at: Vec3,
        radius_m: f32,
        except: Option<u16>,
    ) -> Vec<(u16, Vec3, f32)> {
        let in_reach = self.guard_hitboxes(id, except).filter_map(|(number, hitbox)| {
            let [chest, _] = hitbox.aim_points();
            let distance_m = (chest.distance(at) - BODY_RADIUS_M * hitbox.scale).max(0.0);
            (distance_m <= radius_m).then_some((distance_m, (number, chest, distance_m)))
        });
        let nearest = cheapest_first(in_reach).take(UPGRADE_TARGETS);
        nearest.filter(|&(_, chest, _)| self.map.solid.is_clear(at, chest)).collect()
    }

    /// Every living guard but one, as that player sees them.
    fn guard_hitboxes(&self, id: PlayerId, except: Option<u16>) -> impl Iterator<Item = (u16, Hitbox)> {
        let lag_ticks = self.players[&id].upgrades.lag_ticks;
        self.squad.living().filter(move |&(number, _)| Some(number) != except).filter_map(
            move |(number, guard)| {
                let scale = self.setup.tuning.guard(guard.kind).scale;
                Some((number, Hitbox { pose: guard.history.rewind(lag_ticks)?, scale }))
            },
        )
    }
}
