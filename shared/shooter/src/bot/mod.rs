//! A bot that plays in a player's seat, with the same inputs as a person.
//!
//! | module | job |
//! | --- | --- |
//! | `skill` | The three levels |
//! | `senses` | What the bot notices |
//! | `goals`, `flags`, `team` | Where it goes |
//! | `navigation`, `links`, `footwork`, `terrain` | How it gets there |
//! | `fighting`, `aiming`, `weapons`, `cover`, `grenades` | How it fights |
//! | `coop` | What it adds to these in a party that fights the guards |
//! | `picks`, `upgrades` | Which upgrades it takes, and how it plays to them |

mod aiming;
mod coop;
mod cover;
mod fighting;
mod flags;
mod footwork;
mod goals;
mod grenades;
mod links;
mod navigation;
mod picks;
mod senses;
mod skill;
mod team;
mod terrain;
mod upgrades;
mod weapons;

use aiming::BotAim;
use coop::Coop;
use cover::Cover;
use footwork::Footwork;
use glam::Vec3;
use goals::{GoalChooser, Situation};
use grenades::Grenadier;
use links::{LinkTaker, Manoeuvre, pad_ahead};
use navigation::{Navigator, Urgency};
use picks::Picker;
use senses::{Contact, LOOK_EVERY_TICKS, Senses, Sighting};
#[cfg(test)]
pub(crate) use skill::Agility;
pub(crate) use skill::Skill;
use sortie_core::{Brain, Decision, Input, Observation, Rng, Tick};
use terrain::Hazard;

use crate::{Command, Intent, Look, Shooter};

/// The shooter's [`Brain`].
pub struct Bot {
    rng: Rng,
    pub(crate) picker: Picker,
    /// A random number that picks the bot's level in a mixed round with no teams.
    lot: usize,
    /// A skill that takes the place of the round's, so that a test can compare two.
    #[cfg(test)]
    pub(crate) fixed_skill: Option<Skill>,
    skill: Skill,
    intent: Intent,
    /// The avatar's life in the last tick, by which the bot notices a respawn.
    life: Option<u8>,
    next_look: Tick,
    next_ping: Tick,
    senses: Senses,
    aim: BotAim,
    goals: GoalChooser,
    navigator: Navigator,
    links: LinkTaker,
    footwork: Footwork,
    cover: Cover,
    grenadier: Grenadier,
    coop: Coop,
}

impl Brain<Shooter> for Bot {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        Self {
            picker: Picker::new(seed),
            lot: rng.below(u32::MAX) as usize,
            #[cfg(test)]
            fixed_skill: None,
            skill: Skill::REGULAR,
            intent: Intent::default(),
            life: None,
            next_look: Tick(rng.below(LOOK_EVERY_TICKS)),
            next_ping: Tick(0),
            senses: Senses::default(),
            aim: BotAim::default(),
            goals: GoalChooser::default(),
            navigator: Navigator::default(),
            links: LinkTaker::default(),
            footwork: Footwork::default(),
            cover: Cover::default(),
            grenadier: Grenadier::default(),
            coop: Coop::default(),
            rng,
        }
    }

    fn think(&mut self, seen: &Observation<'_, Shooter>) -> Decision<Shooter> {
        self.intent = self.intent.released();
        if self.life.replace(seen.own.avatar.life) != Some(seen.own.avatar.life) {
            self.begin_life(seen);
        }
        let mut command = None;
        if seen.own.avatar.is_alive() {
            command = self.observe(seen);
            self.choose_goal(seen);
            self.act(seen);
        } else if is_cooperative(seen) {
            command = self.lie_downed(seen);
        }
        let command = command.or(self.use_upgrades(seen)).or_else(|| self.picker.pick(seen));
        Decision { input: self.intent, command }
    }
}

impl Bot {
    #[cfg(test)]
    pub(crate) fn skill(&self) -> Skill {
        self.skill
    }

    /// Forgets the last life. The level is set afresh, as the teams may have changed.
    fn begin_life(&mut self, seen: &Observation<'_, Shooter>) {
        self.skill = Skill::of(seen, self.lot);
        #[cfg(test)]
        if let Some(skill) = self.fixed_skill {
            self.skill = skill;
        }
        self.aim.look = Look::level(seen.own.status.spawn_yaw);
        self.intent.yaw = self.aim.look.yaw;
        self.senses = Senses::default();
        self.goals = GoalChooser::default();
        self.navigator = Navigator::default();
        self.links = LinkTaker::default();
        self.footwork = Footwork::default();
        self.cover = Cover::default();
        self.grenadier = Grenadier::default();
        self.coop = Coop::default();
    }

    /// Uses the senses. Returns the bot's answer to a ping, or its own ping for an enemy who has come into sight.
    fn observe(&mut self, seen: &Observation<'_, Shooter>) -> Option<Command> {
        self.senses.follow(seen, &self.intent);
        if is_cooperative(seen) {
            self.coop.follow(seen, &self.skill, &mut self.rng);
        }
        if seen.tick < self.next_look {
            return None;
        }
        self.next_look = seen.tick + LOOK_EVERY_TICKS;
        if is_cooperative(seen)
            && let Some(answer) = self.coop.look_round(seen, &self.skill, &mut self.rng)
        {
            self.navigator.rethink(seen.tick, &mut self.rng);
            return Some(Command::Answer(answer));
        }
        if self.skill.swaps_shoulders && self.senses.is_other_shoulder_better(seen, &self.intent) {
            self.intent.shoulder = self.intent.shoulder.other();
        }
        let marked = self.coop.marked_guard();
        let reaction_ticks = match self.senses.look_round(seen, &self.intent, &self.skill, marked)? {
            Sighting::New => self.skill.reaction_ticks,
            Sighting::Again => self.skill.reaction_ticks / 2,
            Sighting::Swarm => 0,
        };
        self.aim.acquire_target(reaction_ticks, seen.tick, &mut self.rng);
        self.ping(seen)
    }

    fn choose_goal(&mut self, seen: &Observation<'_, Shooter>) {
        if self.goals.flag_play.notice_change(seen) {
            self.navigator.rethink(seen.tick, &mut self.rng);
        }
        if self.navigator.is_choice_due(seen.tick) && !self.links.is_crossing() {
            self.coop.persist(seen, &mut self.navigator, &mut self.rng);
            let situation = Situation {
                seen,
                skill: &self.skill,
                navigator: &self.navigator,
                contact: self.senses.contact,
            };
            let goal = if is_cooperative(seen) {
                let goal = self.coop.choose_goal(&situation, &mut self.rng);
                self.goals.or_roam(goal, &situation, &mut self.rng)
            } else {
                self.goals.choose(&situation, &mut self.rng)
            };
            self.navigator.set_goal(goal, situation.feet(), seen.tick, &mut self.rng);
        }
    }

    /// Does the first thing that applies: fly, throw, flee, take a link, hide, fight or travel.
    fn act(&mut self, seen: &Observation<'_, Shooter>) {
        let is_flying = self.links.follow_flight(seen, &mut self.navigator);
        let is_crossing = self.links.is_crossing();
        let is_free = !is_flying && !is_crossing;
        let moves = self.coop.moves(&self.skill, seen.tick);
        let mut course = || self.navigator.course(seen, moves).or_else(|| self.coop.last_step(seen));
        let course = if is_free { course() } else { None };
        let urgency = self.navigator.urgency();
        let enemy = self.senses.opponent(seen.tick);
        let enemy = enemy.filter(|enemy| self.is_worth_fighting(seen, enemy, course));

        let may_throw = is_free && urgency < Urgency::Urgent && !self.coop.dangers.is_alarmed();
        if let Some(contact) = self.senses.contact.filter(|_| may_throw) {
            self.grenadier.consider(seen, &contact, &self.skill, &mut self.intent, &mut self.rng);
        }
        if let Some(aim) = self.grenadier.aim(seen, &self.intent) {
            return self.throw(seen, aim);
        }
        if is_flying {
            return self.fly(seen, enemy);
        }
        if is_free && let Some(way) = self.coop.dangers.escape(seen) {
            return self.flee(seen, way);
        }
        let is_at_leisure =
            self.blast(seen.tick).is_none() && (enemy.is_none() || urgency >= Urgency::Advance);
        if (is_crossing || is_at_leisure)
            && let Some(manoeuvre) = self.links.take_link(seen, self.aim.look, &mut self.navigator)
        {
            return self.perform(seen, manoeuvre);
        }
        let may_hide = self.skill.takes_cover && urgency < Urgency::Escape && self.coop.has_time_to_hide();
        match (may_hide.then(|| self.cover.place(seen, &self.senses)).flatten(), enemy) {
            (Some(place), _) => self.hide(seen, place),
            (None, Some(enemy)) if is_cooperative(seen) => self.fight_guard(seen, &enemy, course),
            (None, Some(enemy)) => self.fight(seen, &enemy, course),
            (None, None) => self.travel(seen, course),
        }
    }

    /// Lets a jump pad's flight take its course, and fires on the way.
    fn fly(&mut self, seen: &Observation<'_, Shooter>, enemy: Option<Contact>) {
        match enemy {
            Some(enemy) => self.attack(seen, &enemy),
            None => self.aim.turn_to(Look::along(seen.own.avatar.velocity.get().with_y(0.0))),
        }
        self.footwork.rest(seen);
        self.run_at(Vec3::ZERO);
    }

    fn perform(&mut self, seen: &Observation<'_, Shooter>, Manoeuvre { facing, steering }: Manoeuvre) {
        self.aim.turn_to(Look::along(facing));
        self.footwork.rest(seen);
        self.run_at(steering.velocity / seen.replica.setup.tuning.player.run_mps);
        if steering.jumps {
            self.intent.jumps.press();
        }
    }

    /// Follows the course with no enemy to fight, as fast as the way allows, and reloads.
    fn travel(&mut self, seen: &Observation<'_, Shooter>, course: Option<Vec3>) {
        let direction = self.follow_course(seen, course.unwrap_or_default());
        if direction != Vec3::ZERO {
            self.aim.turn_to(Look::along(direction));
        }
        if course == Some(direction) && self.coop.station_at(seen.own.avatar.position.get()).is_none() {
            let straight_m = self.navigator.route.straight_m(seen.own.avatar.position.get());
            self.footwork.hurry(seen, direction, straight_m, &self.skill.agility, &mut self.intent);
        }
        self.run_at(direction);
        self.reload(seen);
    }

    /// The direction that makes way along `course`, round hazards and out of corners.
    fn follow_course(&mut self, seen: &Observation<'_, Shooter>, course: Vec3) -> Vec3 {
        let wish = self.footwork.get_free(seen, course, &mut self.navigator, &mut self.intent, &mut self.rng);
        self.avoid_hazards(seen, wish)
    }

    /// The reach of a grenade that the bot has seen or thrown.
    fn blast(&self, now: Tick) -> Option<Hazard> {
        self.senses.grenade.or(self.grenadier.hazard(now))
    }

    /// Changes a direction so that it leads away from grenades and other dangers, and round any jump pad that is not on the path.
    fn avoid_hazards(&mut self, seen: &Observation<'_, Shooter>, wish: Vec3) -> Vec3 {
        let map = &seen.replica.map;
        let feet = seen.own.avatar.position.get();
        let mut direction = self.coop.dangers.steer(seen, wish);
        if direction != wish {
            self.footwork.rest(seen);
        }
        if let Some(blast) = self.blast(seen.tick) {
            if blast.contains(feet) {
                direction = blast.way_out(map, feet).unwrap_or(wish);
            } else if blast.skirt(feet, wish) != wish {
                direction = Vec3::ZERO;
                self.footwork.rest(seen);
            }
        }
        let is_wanted = |pad: &Hazard| {
            pad_ahead(&self.navigator, feet, f32::INFINITY).is_some_and(|link| pad.contains(link.from))
        };
        Hazard::pad_near(map, feet)
            .filter(|pad| !is_wanted(pad))
            .map_or(direction, |pad| pad.skirt(feet, direction))
    }

    /// Sets the input to face the way that the bot aims, and to run at a velocity given as a share of full speed.
    fn run_at(&mut self, velocity: Vec3) {
        let direction = velocity.clamp_length_max(1.0);
        let facing = Look::level(self.aim.look.yaw);
        self.intent.yaw = facing.yaw;
        self.intent.set_aim(self.aim.look.forward());
        self.intent.set_run(direction.dot(facing.right()), direction.dot(facing.forward()));
    }
}

fn is_cooperative(seen: &Observation<'_, Shooter>) -> bool {
    seen.replica.setup.rules.is_cooperative()
}
