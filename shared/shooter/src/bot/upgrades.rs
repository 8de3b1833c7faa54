//! How a bot plays to its upgrades: it slides, jumps, strikes, crouches and pings when one of them rewards that.

use glam::Vec3;
use sortie_core::{Coarse, Observation, TICK_HZ};

use super::Bot;
use super::navigation::Urgency;
use super::senses::Contact;
use super::terrain::has_floor_ahead;
use crate::player::DIG_IN_ARMOUR;
use crate::{Avatar, Body, Command, EntityKind, Gait, GuardKind, HandAction, Look, Shooter, Stance, Upgrade};

/// A bot with Battering Ram, or a hurt one with Leech, goes for an enemy within this distance.
const CHARGE_M: f32 = 7.0;
/// It does not charge an enemy who is further above or below it than this.
const SAME_FLOOR_M: f32 = 1.0;
/// A bot with Leech counts as hurt below this share of its health.
const HURT_SHARE: f32 = 0.7;
/// A bot uses its jets, its Haymaker and its Discharge on an enemy within these distances.
const JETS_M: f32 = 6.0;
const HAYMAKER_M: f32 = 4.0;
const DISCHARGE_M: f32 = 6.0;
/// A bot fires its jets once its jump has slowed to this share.
const JETS_RISE_SHARE: f32 = 0.6;
/// A bot crouches into a slide above this share of its running speed.
const SLIDE_SHARE: f32 = 1.2;
/// A bot looks for floor this many of its usual steps ahead before it charges or slides.
const SLIDE_LENGTHS: f32 = 4.0;
/// A bot whose grenades find their own targets takes an opening for one with this chance.
const EAGER_GRENADE_CHANCE: f32 = 0.8;
/// A bot with Spotter pings at most this often.
const SPOT_EVERY_TICKS: u32 = 3 * TICK_HZ;

impl Bot {
    /// Changes the input that the bot has chosen, where an upgrade offers something better. Returns a ping for
    /// Spotter, if one is due.
    pub(super) fn use_upgrades(&mut self, seen: &Observation<'_, Shooter>) -> Option<Command> {
        let avatar = &seen.own.avatar;
        let upgrades = avatar.upgrades;
        if upgrades.is_empty() || !avatar.is_alive() {
            return None;
        }
        if has_homing_grenades(avatar) {
            self.skill.grenade_chance = EAGER_GRENADE_CHANCE;
        }
        let is_busy = self.links.is_crossing()
            || avatar.hands.action() == HandAction::Cooking
            || self.coop.dangers.is_alarmed()
            || self.blast(seen.tick).is_some();
        let is_at_ease = !is_busy && self.navigator.urgency() < Urgency::Urgent;
        let is_reloading = avatar.arsenal.reloading_until().is_some();
        if is_at_ease && is_reloading && upgrades.has(Upgrade::SlideLoader) && avatar.gait() != Gait::Sliding
        {
            // A sprint must lead partly forward.
            let facing = Look::level(self.aim.look.yaw);
            self.charge(seen, (facing.forward() * 0.7 + facing.right()).normalize(), true);
        }
        let Some(enemy) = self.senses.opponent(seen.tick) else {
            self.intent.crouching |=
                is_at_ease && upgrades.has(Upgrade::DigIn) && avatar.armour < DIG_IN_ARMOUR;
            return None;
        };
        if is_at_ease {
            self.close_in(seen, &enemy);
        }
        if !is_busy {
            self.fight_at_close_range(seen, &enemy);
        }
        self.spot(seen, &enemy)
    }

    /// Slides at the enemy to ram them, or runs at them for a strike that heals.
    fn close_in(&mut self, seen: &Observation<'_, Shooter>, enemy: &Contact) {
        let avatar = &seen.own.avatar;
        let upgrades = avatar.upgrades;
        let tuning = &seen.replica.setup.tuning;
        let feet = avatar.position.get();
        let (toward, distance_m) = (enemy.feet - feet).with_y(0.0).normalize_and_length();
        let can_charge = distance_m < CHARGE_M
            && (enemy.feet.y - feet.y).abs() < SAME_FLOOR_M
            && !matches!(enemy.body.kind, EntityKind::Guard(_, GuardKind::Warden));
        let can_slide = avatar.gait() == Gait::Sliding || avatar.can_boost_slide(seen.tick, tuning);
        let is_hurt = f32::from(avatar.health) < HURT_SHARE * f32::from(tuning.player.health);
        let rams = upgrades.has(Upgrade::BatteringRam) && can_slide;
        if can_charge && (rams || can_leech(avatar, enemy) && is_hurt) {
            self.charge(seen, toward, rams);
        }
    }

    /// Runs that way, or sprints into a slide, unless the floor ends.
    fn charge(&mut self, seen: &Observation<'_, Shooter>, direction: Vec3, slides: bool) {
        let avatar = &seen.own.avatar;
        if !has_floor_ahead(&seen.replica.map, avatar.position.get(), direction, SLIDE_LENGTHS) {
            return;
        }
        self.run_at(direction);
        if slides {
            let slide_mps = SLIDE_SHARE * seen.replica.setup.tuning.player.run_mps;
            let is_sliding = avatar.gait() == Gait::Sliding;
            self.intent.sprinting = true;
            self.intent.crouching = is_sliding || avatar.velocity.get().with_y(0.0).length() >= slide_mps;
            self.intent.firing &= is_sliding || avatar.upgrades.has(Upgrade::RunAndGun);
        }
    }

    /// Strikes, jumps or reloads, if that hurts an enemy who is as near as this one.
    fn fight_at_close_range(&mut self, seen: &Observation<'_, Shooter>, enemy: &Contact) {
        let avatar = &seen.own.avatar;
        let upgrades = avatar.upgrades;
        let tuning = &seen.replica.setup.tuning;
        let feet = avatar.position.get();
        let velocity = avatar.velocity.get();
        let distance_m = enemy.feet.distance(feet);
        let strikes = upgrades.has(Upgrade::Haymaker) && distance_m < HAYMAKER_M
            || can_leech(avatar, enemy)
                && distance_m < tuning.melee.reach_m
                && avatar.health < tuning.player.health;
        if strikes && avatar.hands.action() == HandAction::Free {
            self.intent.strikes.press();
        }
        let can_jump = avatar.grounded
            || !avatar.has_fired_jets() && velocity.y < JETS_RISE_SHARE * tuning.player.jump_mps;
        if upgrades.has(Upgrade::JumpJets)
            && distance_m < JETS_M
            && can_jump
            && has_floor_ahead(&seen.replica.map, feet, velocity.with_y(0.0), SLIDE_LENGTHS)
        {
            self.intent.jumps.press();
        }
        let weapon = avatar.arsenal.held();
        let is_low =
            avatar.arsenal.rounds(weapon).is_some_and(|it| it.0 <= tuning.weapon(weapon).magazine / 4);
        if upgrades.has(Upgrade::Discharge) && distance_m < DISCHARGE_M && is_low {
            self.intent.reloads.press();
        }
    }

    fn spot(&mut self, seen: &Observation<'_, Shooter>, enemy: &Contact) -> Option<Command> {
        let target = enemy.body.fighter();
        let is_marked =
            || seen.replica.marks(seen.tick).any(|it| it.by == seen.replica.me && it.enemy == target);
        if !seen.own.avatar.upgrades.has(Upgrade::Spotter) || seen.tick < self.next_ping || is_marked() {
            return None;
        }
        self.next_ping = seen.tick + SPOT_EVERY_TICKS;
        Some(Command::Mark { at: Coarse::new(enemy.point), enemy: target })
    }
}

/// Whether a strike at that enemy would heal by enough to be worth it.
fn can_leech(avatar: &Avatar, enemy: &Contact) -> bool {
    avatar.upgrades.has(Upgrade::Leech)
        && !matches!(enemy.body.kind, EntityKind::Guard(_, GuardKind::Swarmer))
}

/// Whether a grenade is worth throwing at an enemy who is on the move.
pub(super) fn has_homing_grenades(avatar: &Avatar) -> bool {
    avatar.upgrades.has(Upgrade::Bandolier) || avatar.upgrades.has(Upgrade::Cluster)
}

/// An enemy's body as the bot should treat it. A shield means nothing to Drill Rounds.
pub(super) fn as_it_matters(seen: &Observation<'_, Shooter>, mut body: Body) -> Body {
    if seen.own.avatar.upgrades.has(Upgrade::DrillRounds) {
        body.stance.remove(Stance::SHIELDED);
    }
    body
}
