//! A party of bots with no referee, so that a test sets the objective and places every guard.

use std::sync::{Arc, LazyLock};

use glam::Vec3;
use sortie_core::{Brain, Coarse, Game, Outbox, PlayerId, PlayerKind, Replica, TICK_HZ};
use sortie_map::{Map, Spawn};
use sortie_map_import::Blockout;

use super::super::BotMatch;
use super::stage;
use crate::boss::Boss;
use crate::bot::{Bot, Skill};
use crate::testing::{at, default_setup};
use crate::{
    Answer, Command, Effect, Event, Fighter, GuardKind, Intent, Look, Mission, Objective, Rules, Shooter,
    Task, Zone,
};

pub(super) struct Skirmish {
    pub(super) round: BotMatch,
    pub(super) mission: Mission,
    pub(super) boss: Option<Boss>,
    /// The seat of a person, and their input.
    pub(super) person: Option<(PlayerId, Intent)>,
    /// Every command that a bot has given.
    pub(super) said: Vec<(PlayerId, Command)>,
    /// The damage that the party has taken. Nobody stays hurt, unless the test puts them down.
    pub(super) damage: u32,
}

/// An open floor 90 m square, with a long wall at its back.
pub(super) fn field() -> Arc<Map> {
    static FIELD: LazyLock<Arc<Map>> =
        LazyLock::new(|| Arc::new(stage(Blockout::floor(90.0).block([-20.0, 0.0, 20.0], [20.0, 4.0, 21.0]))));
    FIELD.clone()
}

pub(super) fn task(centre: Vec3, radius_m: u8) -> Task {
    Task {
        zone: Zone { centre: Coarse::new(centre), radius_dm: 10 * radius_m },
        percent: 0,
        is_advancing: false,
    }
}

impl Skirmish {
    /// Regular bots on the field, in a row at the origin.
    pub(super) fn new(bots: u8) -> Self {
        Self::on(field(), bots, Skill::REGULAR, 1)
    }

    pub(super) fn on(map: Arc<Map>, bots: u8, skill: Skill, seed: u64) -> Self {
        let mut game = Shooter::new(map, default_setup(Rules::Assault), seed);
        for id in (0..bots).map(PlayerId) {
            game.join(id, PlayerKind::FillIn, &mut Outbox::default());
        }
        let mut round =
            BotMatch::of_seated(game, |id| Bot::new(seed << 8 | u64::from(id.0))).with_skills(|_| skill);
        for seat in 0..bots {
            round.place(PlayerId(seat), at(seat.into(), 0.0), at(0.0, 10.0));
        }
        Self { round, mission: Mission::default(), boss: None, person: None, said: Vec::new(), damage: 0 }
    }

    pub(super) fn with(mut self, objective: Objective) -> Self {
        self.mission.objective = Some(objective);
        self
    }

    pub(super) fn add_person(&mut self, feet: Vec3) -> PlayerId {
        let id = PlayerId(self.round.bots.len() as u8);
        self.round.game.join(id, PlayerKind::Person, &mut Outbox::default());
        self.round.place(id, feet, feet + at(0.0, 1.0));
        self.person = Some((id, Intent::default()));
        id
    }

    /// Has the person face that way, and run at that share of full speed.
    pub(super) fn lead(&mut self, way: Vec3, speed: f32) {
        let (_, intent) = self.person.as_mut().unwrap();
        intent.yaw = Look::along(way).yaw;
        intent.set_run(0.0, speed);
    }

    /// Adds a guard that faces the origin, and returns its number.
    pub(super) fn add_guard(&mut self, kind: GuardKind, feet: Vec3) -> u16 {
        let world = &mut self.round.game.world;
        let number = world.squad.free_number(world.now).unwrap();
        world.spawn_guard(number, kind, Spawn { position: feet, yaw: Look::along(-feet).yaw });
        number
    }

    pub(super) fn add_boss(&mut self, feet: Vec3, health_factor: f32) {
        let spawn = Spawn { position: feet, yaw: Look::along(-feet).yaw };
        self.boss = Boss::spawn(&mut self.round.game.world, spawn, health_factor);
    }

    pub(super) fn put_down(&mut self, id: PlayerId) {
        let now = self.round.now;
        self.round.player(id).die(now);
    }

    pub(super) fn feet(&self, seat: u8) -> Vec3 {
        self.round.game.world.players[&PlayerId(seat)].feet()
    }

    /// How many bots are within that distance of a place.
    pub(super) fn bots_near(&self, place: Vec3, within_m: f32) -> usize {
        self.round.seats().filter(|id| self.feet(id.0).distance(place) <= within_m).count()
    }

    pub(super) fn is_alive(&self, guard: u16) -> bool {
        self.round.game.world.squad.guards[usize::from(guard)].is_alive()
    }

    pub(super) fn answers(&self) -> Vec<(PlayerId, Answer)> {
        let answer = |&(id, command)| if let Command::Answer(it) = command { Some((id, it)) } else { None };
        self.said.iter().filter_map(answer).collect()
    }

    pub(super) fn count(&self, is_it: impl Fn(&Effect) -> bool) -> usize {
        self.round.log.iter().filter(|(_, effect)| is_it(effect)).count()
    }

    pub(super) fn shots_by_bots(&self) -> usize {
        self.count(|it| matches!(it, Effect::Shot(shot) if matches!(shot.by, Fighter::Player(_))))
    }

    pub(super) fn step(&mut self) {
        let round = &mut self.round;
        for (replica, _) in &mut round.bots {
            replica.apply(Event::Mission(self.mission.clone()), &mut Vec::new());
        }
        let given = round.commands.len();
        let mut inputs = round.decide();
        self.said.extend(&round.commands[given..]);
        if let Some((player, input)) = self.person {
            inputs.push(sortie_core::UserCommand { player, input, view_lag_ticks: 0.0 });
        }
        let mut out = Outbox::default();
        for (player, command) in round.commands.drain(..) {
            round.game.command(player, command, &mut out);
        }
        round.now = round.now + 1;
        let world = &mut round.game.world;
        world.step(round.now, &inputs, &mut out.effects);
        if let Some(boss) = &mut self.boss {
            boss.step(world, &mut out.effects);
            self.mission.objective = Some(Objective::Boss(boss.state()));
        }
        for player in world.players.values_mut().filter(|player| player.is_alive()) {
            self.damage += u32::from(100 - std::mem::replace(&mut player.avatar.health, 100));
        }
        round.receive(out);
    }

    pub(super) fn run(&mut self, seconds: u32) {
        for _ in 0..seconds * TICK_HZ {
            self.step();
        }
    }

    /// Runs until something holds, and returns how many seconds that took.
    #[track_caller]
    pub(super) fn until(&mut self, most_s: u32, mut holds: impl FnMut(&mut Self) -> bool) -> u32 {
        let held = (0..most_s * TICK_HZ).find(|_| {
            self.step();
            holds(self)
        });
        held.expect("it did not happen in time") / TICK_HZ
    }
}
