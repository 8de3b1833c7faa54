//! Hurting a fighter, whatever the cause, and scoring the kill.

use glam::Vec3;
use sortie_core::{Coarse, PlayerId, TICK_HZ, Tick};

use super::World;
use crate::{Cause, Effect, Fighter, Look};

/// A player who falls or blows themselves up this soon after a hit was killed by whoever hit them.
const CREDIT_TICKS: u32 = 4 * TICK_HZ;

/// One dose of damage, before power-ups, difficulty and armour.
#[derive(Clone, Copy)]
pub(super) struct Damage {
    pub(super) by: Fighter,
    pub(super) cause: Cause,
    pub(super) amount: f32,
    pub(super) is_head: bool,
    /// The point of impact.
    pub(super) at: Vec3,
    /// Where the attack came from.
    pub(super) from: Vec3,
    /// When the shot was fired, if it was one. Its pellets and its blast count as one hit.
    pub(super) fired_at: Option<Tick>,
}

impl World {
    /// Deals damage, reports the hit, and scores the kill if there is one. It does nothing to a victim who is
    /// protected, or whom something else has killed in this tick.
    pub(super) fn hurt(&mut self, victim: Fighter, mut damage: Damage, effects: &mut Vec<Effect>) {
        if !self.is_vulnerable(victim) || self.meet_shield(victim, &damage, effects) {
            return;
        }
        let is_turned = self.meet_boss_armour(victim, &mut damage, effects);
        let factor = self.damage_factor(damage.by, victim) * self.upgrade_damage_factor(victim, &damage);
        let amount = (damage.amount * factor).round() as u16;
        let (feet, is_dead) = match (victim, damage.by) {
            (Fighter::Player(id), by) => {
                let Some(player) = self.players.get_mut(&id) else { return };
                player.take_damage(amount, self.setup.tuning.armour.share);
                if let Fighter::Player(attacker) = by
                    && attacker != id
                {
                    player.last_attacker = Some((attacker, self.now));
                }
                self.after_wound(id, effects);
                (self.players[&id].feet(), !self.players[&id].is_alive())
            }
            (Fighter::Guard(number), Fighter::Player(by)) => {
                let guard = &mut self.squad.guards[usize::from(number)];
                guard.take_damage(amount, by, damage.from, self.now);
                (guard.feet, !guard.is_alive())
            }
            (Fighter::Guard(_), Fighter::Guard(_)) => return,
        };
        if !is_turned {
            report_hit(victim, feet, &damage, effects);
        }
        if let (Fighter::Player(id), Some(fired_at)) = (damage.by, damage.fired_at)
            && damage.by != victim
            && let Some(shooter) = self.players.get_mut(&id)
        {
            shooter.count_hit(fired_at);
        }
        if let Fighter::Guard(number) = victim {
            self.after_hit(number, &damage, effects);
        }
        if is_dead {
            self.finish_kill(damage.by, victim, damage.cause, damage.is_head, effects);
        }
    }

    /// Whether a fighter is alive, and has no spawn protection.
    pub(super) fn is_vulnerable(&self, who: Fighter) -> bool {
        match who {
            Fighter::Player(id) => self
                .players
                .get(&id)
                .is_some_and(|player| player.is_alive() && self.now >= player.protected_until),
            Fighter::Guard(number) => {
                self.squad.guards.get(usize::from(number)).is_some_and(|it| it.is_alive())
            }
        }
    }

    /// Kills the players and guards who are below the kill plane.
    pub(super) fn kill_the_fallen(&mut self, effects: &mut Vec<Effect>) {
        let kill_plane_y = self.kill_plane_y();
        let fallen = self.living_players().filter(|(_, player)| player.feet().y < kill_plane_y);
        for victim in fallen.map(|(id, _)| Fighter::Player(id)).collect::<Vec<_>>() {
            self.finish_kill(victim, victim, Cause::Fall, false, effects);
        }
        let fallen = self.squad.living().filter(|(_, guard)| guard.feet.y < kill_plane_y);
        for number in fallen.map(|(number, _)| number).collect::<Vec<_>>() {
            let victim = Fighter::Guard(number);
            let thrower = self.squad.guards[usize::from(number)].die_of_a_fall(self.now);
            self.finish_kill(thrower.map_or(victim, Fighter::Player), victim, Cause::Fall, false, effects);
        }
    }

    fn damage_factor(&self, by: Fighter, victim: Fighter) -> f32 {
        let tuning = &self.setup.tuning;
        match by {
            Fighter::Guard(_) => {
                tuning.difficulty(self.setup.difficulty).damage_factor * self.guard_damage_factor
            }
            Fighter::Player(id)
                if by != victim && self.players.get(&id).is_some_and(|it| it.avatar.has_overdrive()) =>
            {
                tuning.overdrive.damage_factor
            }
            Fighter::Player(_) => 1.0,
        }
    }

    /// Kills a player who gives up their life, if an enemy has just hurt them, and credits that enemy. Returns
    /// whether it did.
    pub(super) fn concede_kill(&mut self, id: PlayerId, effects: &mut Vec<Effect>) -> bool {
        let has_attacker = self.recent_attacker(id).is_some();
        if has_attacker {
            self.finish_kill(Fighter::Player(id), Fighter::Player(id), Cause::Conceded, false, effects);
        }
        has_attacker
    }

    fn recent_attacker(&self, id: PlayerId) -> Option<PlayerId> {
        let (attacker, at) = self.players.get(&id)?.last_attacker?;
        (self.now.since(at) <= CREDIT_TICKS).then_some(attacker)
    }

    fn finish_kill(
        &mut self,
        by: Fighter,
        victim: Fighter,
        cause: Cause,
        is_head: bool,
        effects: &mut Vec<Effect>,
    ) {
        let (credited, points) = match victim {
            Fighter::Player(id) => {
                let now = self.now;
                self.players.entry(id).and_modify(|player| player.die(now));
                self.toll_bell(id);
                (self.recent_attacker(id).filter(|_| by == victim).map_or(by, Fighter::Player), 1)
            }
            Fighter::Guard(number) => {
                (by, self.setup.tuning.guard(self.squad.guards[usize::from(number)].kind).points)
            }
        };
        effects.push(Effect::Kill { by: credited, victim, cause });
        if let Fighter::Player(id) = credited
            && credited != victim
        {
            self.credit_kill(id, points.into(), Some(cause).filter(|_| credited == by), is_head);
            if let Fighter::Guard(number) = victim {
                self.after_kill(id, number, effects);
            }
        }
    }

    /// `cause` is `None` if the victim died of their own attack.
    fn credit_kill(&mut self, id: PlayerId, points: i32, cause: Option<Cause>, is_head: bool) {
        let Some(killer) = self.players.get_mut(&id) else { return };
        killer.kills += 1;
        killer.points += points;
        killer.streak += u32::from(killer.is_alive());
        let performance = &mut killer.performance;
        performance.best_streak = performance.best_streak.max(killer.streak);
        performance.head_kills += u32::from(is_head);
        performance.melee_kills += u32::from(cause == Some(Cause::Melee));
        performance.blast_kills += u32::from(cause.is_some_and(Cause::is_explosive));
        if let Some(team) = self.hostility.team_of(id) {
            self.team_kills[team] = self.team_kills[team].saturating_add(1);
        }
    }
}

/// Adds an [`Effect::Hit`]. The pellets of one shot share one, which is a head shot if any of them is.
fn report_hit(victim: Fighter, feet: Vec3, damage: &Damage, effects: &mut Vec<Effect>) {
    match effects.last_mut() {
        Some(Effect::Hit { by, victim: last, cause, head, .. })
            if (*by, *last, *cause) == (damage.by, victim, damage.cause) =>
        {
            *head |= damage.is_head;
        }
        _ => effects.push(Effect::Hit {
            by: damage.by,
            victim,
            cause: damage.cause,
            head: damage.is_head,
            at: Coarse::new(damage.at),
            from_yaw: Look::along(damage.from - if damage.from == damage.at { feet } else { damage.at })
                .yaw
                .to_coarse(),
        }),
    }
}
