//! Each of a bot's tricks, shown in a small scene.

mod against_guards;
mod allies;
mod fighting;
mod moving;
mod objectives;
mod skirmish;
mod teamwork;

use std::sync::Arc;

use glam::Vec3;
use sortie_core::{PlayerId, Tick};
use sortie_map::{Map, Spawn};
use sortie_map_import::Blockout;

use super::BotMatch;
use crate::bot::Skill;
use crate::player::Player;
use crate::testing::default_setup;
use crate::{Cause, Effect, Fighter, Intent, Look, Rules, Shooter, Weapon};

const BOT: PlayerId = PlayerId(0);
const DUMMY: PlayerId = PlayerId(1);

/// Bakes a map, and takes its pickups away so that they draw no bot off.
fn stage(blockout: Blockout) -> Map {
    let mut map = blockout.build().unwrap();
    map.markers.pickups.clear();
    map
}

impl BotMatch {
    fn player(&mut self, id: PlayerId) -> &mut Player {
        self.game.world.players.get_mut(&id).unwrap()
    }

    /// Begins an unprotected life for a player at `feet`, facing `toward`.
    fn place(&mut self, id: PlayerId, feet: Vec3, toward: Vec3) {
        self.game.world.spawn_player(id, Spawn { position: feet, yaw: Look::along(toward - feet).yaw });
        self.player(id).protected_until = Tick(0);
    }
}

/// A bot, and a dummy that does only what a test tells it to. Neither stays hurt.
struct Duel {
    round: BotMatch,
    dummy: Intent,
    /// The damage that each seat has taken.
    damage: [u32; 2],
}

impl Duel {
    /// The two face each other from those places.
    fn new(map: &Arc<Map>, skill: Skill, [bot, dummy]: [Vec3; 2], seed: u64) -> Self {
        let game = Shooter::new(map.clone(), default_setup(Rules::Deathmatch), seed);
        let mut round = BotMatch::of(game, 2, seed).with_skills(|_| skill);
        round.place(BOT, bot, dummy);
        round.place(DUMMY, dummy, bot);
        let mut intent = Intent::default();
        intent.set_weapon(Weapon::Rifle);
        intent.yaw = Look::along(bot - dummy).yaw;
        Self { round, dummy: intent, damage: [0; 2] }
    }

    fn step(&mut self) {
        const HEALTH: u8 = u8::MAX;
        for id in [BOT, DUMMY] {
            self.round.player(id).avatar.health = HEALTH;
        }
        let mut inputs = self.round.decide();
        inputs[1].input = self.dummy;
        self.round.step_with(&inputs);
        for (id, damage) in [BOT, DUMMY].into_iter().zip(&mut self.damage) {
            *damage += u32::from(HEALTH - self.round.player(id).avatar.health);
        }
    }

    fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.step();
        }
    }

    fn has_hurt(&self, id: PlayerId, with: Cause) -> bool {
        self.round.log.iter().any(
            |(_, it)| matches!(*it, Effect::Hit { victim, cause, .. } if victim == Fighter::Player(id) && cause == with),
        )
    }
}
