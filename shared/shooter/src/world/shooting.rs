//! Turning shots into bullets, and flying those until they hit something.

use super::damage::Damage;
use super::{Scratch, World};
use crate::budget::MAX_BULLETS;
use crate::combat::{Bullet, BulletHit, Target, TargetGrid};
use crate::{Cause, Effect, Fighter, Gun, Shot, Weapon};

/// A bullet changes a barrel's velocity by this much for each point of damage.
const BARREL_PUSH_MPS: f32 = 0.03;

/// What a bullet or a rocket has hit.
#[derive(Clone, Copy)]
pub(super) enum Impact {
    Fighter(BulletHit),
    Barrel { number: u8, distance_m: f32 },
}

impl Impact {
    /// The distance from the muzzle.
    pub(super) fn distance_m(self) -> f32 {
        let (Self::Fighter(BulletHit { distance_m, .. }) | Self::Barrel { distance_m, .. }) = self;
        distance_m
    }
}

impl World {
    /// Turns a shot into bullets or a rocket, and lets guards hear it if a player fired.
    pub(super) fn fire(&mut self, shot: Shot, lag_ticks: f32, effects: &mut Vec<Effect>) {
        if let Fighter::Player(id) = shot.by
            && let Some(player) = self.players.get_mut(&id)
        {
            player.performance.shots += 1;
            let feet = player.feet();
            self.squad.hear_shot(id, feet, &self.setup.tuning, self.now);
            if shot.gun == Gun::Weapon(Weapon::Launcher) {
                self.launch_rocket(id, lag_ticks);
            }
        }
        let fired_at = self.now;
        let bullet =
            |pellet| Bullet { by: shot.by, gun: shot.gun, pellet, lag_ticks, fired_at, flown_m: 0.0 };
        self.bullets.extend(shot.pellets(&self.client_tuning, &self.map.solid).map(bullet));
        effects.push(Effect::Shot(shot));
    }

    pub(super) fn remove_excess_bullets(&mut self) {
        let excess = self.bullets.len().saturating_sub(MAX_BULLETS);
        self.bullets.drain(..excess);
    }

    pub(super) fn fly_bullets(&mut self, scratch: &mut Scratch, effects: &mut Vec<Effect>) {
        let Scratch { targets, impacts, .. } = scratch;
        let [players, guards] = targets;
        players
            .refill(&self.hostility, self.living_players().map(|(id, _)| self.target(Fighter::Player(id))));
        guards.refill(
            &self.hostility,
            self.squad.living().map(|(number, _)| self.target(Fighter::Guard(number))),
        );
        let mut bullets = std::mem::take(&mut self.bullets);
        bullets.retain_mut(|bullet| match self.fly(bullet, targets) {
            Some(impact) => {
                impacts.push((bullet.clone(), impact));
                false
            }
            None => !bullet.is_spent(),
        });
        self.bullets = bullets;
        for (bullet, impact) in impacts.drain(..) {
            self.apply_impact(&bullet, impact, effects);
        }
    }

    /// Moves a bullet through the tick that has just passed, and returns the first thing that it hit.
    pub(super) fn fly(&self, bullet: &mut Bullet, targets: &[TargetGrid]) -> Option<Impact> {
        let start_m = bullet.flown_m;
        let fighter = bullet.fly(&self.hostility, targets, |who| self.target(who));
        let end_m = fighter.map_or(bullet.flown_m, |hit| hit.distance_m).min(bullet.pellet.reach_m);
        let barrel = self.barrels.sweep([start_m, end_m].map(|it| bullet.pellet.after(it)), bullet.lag_ticks);
        match barrel {
            Some((number, fraction)) => {
                Some(Impact::Barrel { number, distance_m: start_m + (end_m - start_m) * fraction })
            }
            None => fighter.map(Impact::Fighter),
        }
    }

    pub(super) fn apply_impact(&mut self, bullet: &Bullet, impact: Impact, effects: &mut Vec<Effect>) {
        let gun = self.setup.tuning.gun(bullet.gun);
        match impact {
            Impact::Fighter(hit) => {
                let damage = Damage {
                    by: bullet.by,
                    cause: Cause::Gun(bullet.gun),
                    amount: f32::from(gun.damage) * if hit.is_head { gun.head_factor } else { 1.0 },
                    is_head: hit.is_head,
                    at: bullet.pellet.after(hit.distance_m),
                    from: bullet.pellet.origin,
                    fired_at: Some(bullet.fired_at),
                };
                self.hurt(hit.victim, damage, effects);
            }
            Impact::Barrel { number, .. } => {
                self.barrels.push(number, bullet.pellet.direction * f32::from(gun.damage) * BARREL_PUSH_MPS);
                self.damage_barrel(number, gun.damage.into(), bullet.by);
            }
        }
    }

    pub(super) fn target(&self, who: Fighter) -> Target<'_> {
        match who {
            Fighter::Player(id) => Target { who, history: &self.players[&id].history, scale: 1.0 },
            Fighter::Guard(number) => {
                let guard = &self.squad.guards[usize::from(number)];
                Target { who, history: &guard.history, scale: self.setup.tuning.guard(guard.kind).scale }
            }
        }
    }

    /// Every living fighter.
    pub(super) fn targets(&self) -> impl Iterator<Item = Target<'_>> {
        let players = self.living_players().map(|(id, _)| Fighter::Player(id));
        players
            .chain(self.squad.living().map(|(number, _)| Fighter::Guard(number)))
            .map(|who| self.target(who))
    }
}
