//! Each upgrade and relic, and some of their combinations, through the real step.

mod blasts;
mod downed;
mod guns;
mod movement;
mod party;
mod picks;
mod prediction;

use glam::Vec3;
use sortie_core::{Game, Outbox, PlayerId};

use crate::combat::CHEST_M;
use crate::testing::TestRound;
use crate::world::damage::Damage;
use crate::{Cause, Command, Effect, Fighter, GuardKind, Rules, Shooter, Upgrade, Weapon};

/// The player who has the upgrades, and who starts at the origin.
const ME: PlayerId = PlayerId(0);

/// A player with those upgrades on the range. Guards neither see nor move, and a rifleman has 100 health.
fn range_with(upgrades: &[Upgrade]) -> TestRound {
    let mut round = TestRound::sandbox(Rules::Assault);
    let tuning = round.tuning();
    tuning.senses.sight_m = 0.0;
    tuning.senses.alert_sight_m = 0.0;
    tuning.rifleman.health = 100;
    for guard in [&mut tuning.rifleman, &mut tuning.swarmer, &mut tuning.shield_bearer, &mut tuning.warden] {
        guard.walk_mps = 0.0;
        guard.run_mps = 0.0;
        guard.turn_degps = 0.0;
    }
    round.player_at(Vec3::ZERO);
    round.player(ME).avatar.upgrades = upgrades.iter().copied().collect();
    round.run(1);
    round
}

fn riflemen<const N: usize>(round: &mut TestRound, places: [Vec3; N]) -> [u16; N] {
    let numbers = places.map(|feet| round.guard_at(GuardKind::Rifleman, feet));
    round.run(2);
    numbers
}

/// The percentage of its health that a guard has lost.
fn harm(round: &mut TestRound, guard: u16) -> u8 {
    100 - round.guard(guard).body(guard).health_percent
}

fn magazine(round: &mut TestRound) -> u8 {
    round.player(ME).avatar.arsenal.rounds(Weapon::Rifle).unwrap().0
}

fn health(round: &mut TestRound, id: PlayerId) -> u8 {
    round.player(id).avatar.health
}

/// Fires once at a guard's chest, and waits for the hit.
fn shoot(round: &mut TestRound, guard: u16) {
    let chest = round.guard(guard).feet + Vec3::Y * CHEST_M;
    round.fire_at(ME, chest);
    round.run(8);
}

/// Fires at the sky until the magazine has that many rounds left.
fn fire_down_to(round: &mut TestRound, rounds: u8) {
    round.intent(ME).set_aim(Vec3::Y);
    round.intent(ME).firing = true;
    round.until(300, |round| magazine(round) == rounds);
    round.intent(ME).firing = false;
}

/// Sprints ahead, and crouches into a slide.
fn begin_slide(round: &mut TestRound) {
    round.intent(ME).set_run(0.0, 1.0);
    round.intent(ME).sprinting = true;
    round.run(25);
    round.intent(ME).crouching = true;
    round.run(1);
}

/// Deals damage of no special kind.
fn deal(round: &mut TestRound, by: Fighter, victim: Fighter, amount: f32) {
    let damage = Damage {
        by,
        cause: Cause::Grenade,
        amount,
        is_head: false,
        at: Vec3::ZERO,
        from: Vec3::X,
        fired_at: None,
    };
    let mut out = Outbox::default();
    round.game.world.hurt(victim, damage, &mut out.effects);
    round.receive(out);
}

fn kill_guard(round: &mut TestRound, guard: u16) {
    deal(round, Fighter::Player(ME), Fighter::Guard(guard), 1000.0);
}

fn wound(round: &mut TestRound, id: PlayerId, amount: f32) {
    deal(round, Fighter::Guard(0), Fighter::Player(id), amount);
}

fn command(round: &mut TestRound, id: PlayerId, command: Command) -> Outbox<Shooter> {
    let mut out = Outbox::default();
    round.game.command(id, command, &mut out);
    out
}

/// How often an upgrade has been shown to act.
fn times_acted(round: &TestRound, upgrade: Upgrade) -> usize {
    round
        .log
        .iter()
        .filter(|(_, effect)| matches!(effect, Effect::UpgradeActed(_, it, _) if *it == upgrade))
        .count()
}
