//! Roles in capture the flag, pings, and even teams.

use std::sync::{Arc, LazyLock};

use glam::Vec3;
use sortie_core::{Coarse, Game, PlayerId, TICK_HZ, Team};
use sortie_map::Map;
use sortie_map_import::Blockout;

use super::{BotMatch, stage};
use crate::bot::{Bot, Skill};
use crate::testing::{at, default_setup};
use crate::{Command, Difficulty, Effect, Fighter, FlagChange, Intent, Rules, Shooter, ShooterReplica};

const SUN_BASE: Vec3 = Vec3::new(-25.0, 0.0, 0.0);
const MOON_BASE: Vec3 = Vec3::new(25.0, 0.0, 0.0);
/// A place behind the wall, which cannot be seen from either base or from between them.
const HIDEOUT: Vec3 = Vec3::new(0.0, 0.0, 33.0);

/// A round in which the Sun's bots play from their base, and the Moon's stand still in the hideout.
struct Drill {
    round: BotMatch,
    suns: Vec<PlayerId>,
    moons: Vec<PlayerId>,
}

impl Drill {
    fn new(rules: Rules, team_size: u8) -> Self {
        static FIELD: LazyLock<Arc<Map>> = LazyLock::new(|| {
            let mut map = stage(Blockout::floor(70.0).block([-25.0, 0.0, 30.0], [25.0, 5.0, 31.0]));
            map.markers.bases = [SUN_BASE, MOON_BASE];
            map.markers.waypoints = vec![Vec3::ZERO, at(-20.0, 5.0)];
            Arc::new(map)
        });
        let mut round =
            BotMatch::of(Shooter::new(FIELD.clone(), default_setup(rules), 1), 2 * team_size, 1).middling();
        let (suns, moons): (Vec<_>, Vec<_>) =
            round.seats().partition(|&id| round.game.world.hostility.team_of(id) == Some(Team::Sun));
        for (team, feet) in [(&suns, SUN_BASE), (&moons, HIDEOUT)] {
            for &id in team {
                round.place(id, feet, Vec3::ZERO);
            }
        }
        Self { round, suns, moons }
    }

    fn step(&mut self) {
        let mut inputs = self.round.decide();
        for input in inputs.iter_mut().filter(|input| self.moons.contains(&input.player)) {
            input.input = Intent::default();
        }
        self.round.commands.retain(|(id, _)| self.suns.contains(id));
        self.round.step_with(&inputs);
    }

    /// Runs until something holds, and returns how many seconds that took.
    #[track_caller]
    fn until(&mut self, most_s: u32, mut holds: impl FnMut(&mut Self) -> bool) -> u32 {
        let held = (0..most_s * TICK_HZ).find(|_| {
            self.step();
            holds(self)
        });
        held.expect("it did not happen in time") / TICK_HZ
    }

    fn has_seen(&self, team: Team, change: FlagChange) -> bool {
        self.round.log.iter().any(|(_, effect)| *effect == Effect::Flag(team, change))
    }

    /// Has the first of the Moon take the Sun's flag to the hideout.
    fn steal(&mut self) {
        for feet in [SUN_BASE, HIDEOUT] {
            self.round.place(self.moons[0], feet, Vec3::ZERO);
            self.step();
        }
        assert!(self.has_seen(Team::Sun, FlagChange::Taken(self.moons[0])));
    }
}

#[test]
fn attackers_bring_the_flag_home_with_an_escort_while_a_defender_stays() {
    let mut drill = Drill::new(Rules::CaptureTheFlag, 3);
    let [first, second, defender] = drill.suns[..] else { unreachable!() };
    let mut gaps_m = Vec::new();
    drill.until(25, |drill| {
        let flags = drill.round.game.setup(first).teams.flags.unwrap();
        if flags[Team::Moon].carrier().is_some() {
            let [one, other] = [first, second].map(|id| drill.round.player(id).feet());
            gaps_m.push(one.distance(other));
        }
        assert!(drill.round.player(defender).feet().distance(SUN_BASE) < 20.0);
        [first, second].iter().any(|&id| drill.has_seen(Team::Moon, FlagChange::Captured(id)))
    });
    let widest_m = gaps_m.iter().copied().fold(0.0, f32::max);
    assert!(gaps_m.len() > 5 * TICK_HZ as usize, "the carry took {} ticks", gaps_m.len());
    assert!(widest_m < 10.0, "the escort was {widest_m} m from the carrier");
    for attacker in [first, second] {
        assert!(drill.round.player(attacker).feet().distance(SUN_BASE) < 15.0);
    }
}

#[test]
fn a_bot_finds_a_hidden_thief_only_once_they_are_exposed_and_then_returns_the_flag() {
    let mut drill = Drill::new(Rules::CaptureTheFlag, 2);
    drill.steal();
    let thief = drill.moons[0];
    let hidden_s = u32::from(drill.round.game.world.setup.tuning.ctf.hidden_ticks) / TICK_HZ;
    let found_s = drill.until(hidden_s + 20, |drill| drill.round.player(thief).avatar.health < 100);
    assert!(found_s >= hidden_s, "{found_s} s");
    drill.until(15, |drill| {
        drill.suns.iter().any(|&id| drill.has_seen(Team::Sun, FlagChange::Returned(Some(id))))
    });
}

#[test]
fn a_bot_pings_an_enemy_for_its_team_and_goes_to_a_team_mates_ping() {
    let mut drill = Drill::new(Rules::TeamDeathmatch, 2);
    let [first, second] = drill.suns[..] else { unreachable!() };
    let place = at(-25.0, 28.0);
    drill.round.commands.push((first, Command::Mark { at: Coarse::new(place), enemy: None }));
    drill.until(7, |drill| drill.round.player(second).feet().distance(place) < 5.0);

    let enemy = drill.moons[0];
    let mut drill = Drill::new(Rules::TeamDeathmatch, 2);
    drill.round.place(enemy, at(-10.0, 0.0), Vec3::ZERO);
    drill.until(1, |drill| {
        let (replica, _) = &drill.round.bots[usize::from(first.0)];
        replica.marks(drill.round.now).any(|mark| mark.enemy == Some(Fighter::Player(enemy)))
    });
}

#[test]
fn a_mixed_round_has_every_level_and_gives_both_teams_the_same() {
    for (rules, seed) in
        (0..5).flat_map(|seed| [(Rules::TeamDeathmatch, seed), (Rules::CaptureTheFlag, seed)])
    {
        let mut round = BotMatch::new("yard", rules, Difficulty::Normal, 10, seed);
        round.step();
        let count = |team, skill| {
            let is_it = |(replica, bot): &&(ShooterReplica, Bot)| {
                replica.team_of(replica.me) == Some(team) && bot.skill() == skill
            };
            round.bots.iter().filter(is_it).count()
        };
        let [suns, moons] =
            Team::ALL.map(|team| [Skill::NOVICE, Skill::REGULAR, Skill::VETERAN].map(|it| count(team, it)));
        assert_eq!((suns, moons), ([1, 2, 2], [1, 2, 2]));
    }
}
