//! Capture the flag: each team brings the other's flag to its own, up to a limit of captures or of time.

use glam::Vec3;
use sortie_core::{Coarse, Outcome, PlayerId, Team, Tick};
use sortie_map::{Map, Walker};

use super::{Referee, due_to_respawn, respawn_at, share_of_best, spawn_safely, team_outcome};
use crate::player::Player;
use crate::world::World;
use crate::{Effect, Flag, FlagChange, Status};

const CAPTURE_POINTS: i32 = 5;
const RETURN_POINTS: i32 = 1;
/// A flag is touched at this height, so that a step between it and a player is not in the way.
const GRIP_M: f32 = 0.9;

pub(super) struct CaptureTheFlag {
    /// Each team's own flag.
    flags: [Flag; 2],
    /// When each flag last left its base.
    taken_at: [Tick; 2],
    captures: [u16; 2],
}

impl CaptureTheFlag {
    pub(super) fn new() -> Self {
        Self { flags: [Flag::Home; 2], taken_at: [Tick(0); 2], captures: [0; 2] }
    }

    /// Advances `team`'s own flag by a tick.
    fn step_flag(&mut self, world: &mut World, team: Team, effects: &mut Vec<Effect>) {
        match self.flags[team] {
            Flag::Home => {
                if let Some(thief) =
                    nearest_in_reach(world, world.map.markers.bases[team], Some(team.other()))
                {
                    self.taken_at[team] = world.now;
                    self.pick_up(world, team, thief, effects);
                }
            }
            Flag::Carried { by, .. } if !world.players[&by].is_alive() => self.release(world, by, effects),
            Flag::Carried { by, exposed_at } => {
                let is_at_own_flag = self.flags[team.other()] == Flag::Home
                    && is_in_reach(world, &world.players[&by], world.map.markers.bases[team.other()]);
                world
                    .players
                    .entry(by)
                    .and_modify(|it| it.is_exposed = !is_at_own_flag && world.now >= exposed_at);
                if is_at_own_flag {
                    self.capture(world, team, by, effects);
                }
            }
            Flag::Dropped { at, returns_at } => match nearest_in_reach(world, at.get(), None) {
                Some(thief) if world.hostility.team_of(thief) != Some(team) => {
                    self.pick_up(world, team, thief, effects);
                }
                None if world.now < returns_at => {}
                defender => self.send_home(world, team, defender, effects),
            },
        }
    }

    /// Taking a flag ends spawn protection, as an attack does.
    fn pick_up(&mut self, world: &mut World, team: Team, by: PlayerId, effects: &mut Vec<Effect>) {
        let exposed_at = self.taken_at[team] + world.setup.tuning.ctf.hidden_ticks.into();
        self.flags[team] = Flag::Carried { by, exposed_at };
        world.players.entry(by).and_modify(|player| player.protected_until = Tick(0));
        effects.push(Effect::Flag(team, FlagChange::Taken(by)));
    }

    fn capture(&mut self, world: &mut World, team: Team, by: PlayerId, effects: &mut Vec<Effect>) {
        self.flags[team] = Flag::Home;
        self.captures[team.other()] = self.captures[team.other()].saturating_add(1);
        world.players.entry(by).and_modify(|player| {
            player.points += CAPTURE_POINTS;
            player.performance.captures += 1;
        });
        effects.push(Effect::Flag(team, FlagChange::Captured(by)));
    }

    fn send_home(&mut self, world: &mut World, team: Team, by: Option<PlayerId>, effects: &mut Vec<Effect>) {
        self.flags[team] = Flag::Home;
        if let Some(player) = by.and_then(|id| world.players.get_mut(&id)) {
            player.points += RETURN_POINTS;
            player.performance.returns += 1;
        }
        effects.push(Effect::Flag(team, FlagChange::Returned(by)));
    }
}

impl Referee for CaptureTheFlag {
    fn spawn_player(&mut self, world: &mut World, id: PlayerId) {
        spawn_safely(world, id, world.hostility.team_of(id), world.setup.tuning.ctf.protection_ticks);
    }

    /// Drops the player's flag onto the floor below them. If no floor is there, it goes home.
    fn release(&mut self, world: &mut World, id: PlayerId, effects: &mut Vec<Effect>) {
        let is_theirs = |&team: &Team| matches!(self.flags[team], Flag::Carried { by, .. } if by == id);
        let Some(team) = Team::ALL.into_iter().find(is_theirs) else { return };
        world.players.entry(id).and_modify(|player| player.is_exposed = false);
        effects.push(Effect::Flag(team, FlagChange::Dropped(id)));
        match floor_for_flag(&world.map, world.players[&id].feet()) {
            Some(floor) => {
                let returns_at = world.now + world.setup.tuning.ctf.return_ticks.into();
                self.flags[team] = Flag::Dropped { at: Coarse::new(floor), returns_at };
            }
            None => self.send_home(world, team, None, effects),
        }
    }

    fn step(&mut self, world: &mut World, effects: &mut Vec<Effect>) -> Option<Outcome> {
        // The flags take turns to go first, so that neither team wins every race that ends in one tick.
        let first = Team::ALL[world.now.0 as usize % 2];
        for team in [first, first.other()] {
            self.step_flag(world, team, effects);
        }
        let limits = world.setup.tuning.ctf;
        for id in due_to_respawn(world, limits.respawn_ticks) {
            self.spawn_player(world, id);
        }
        team_outcome(self.captures, limits.capture_limit, world.now >= Tick(limits.time_limit_ticks))
    }

    fn status(&self, world: &World, id: PlayerId) -> Status {
        Status {
            respawn_at: respawn_at(world, id, world.setup.tuning.ctf.respawn_ticks),
            ..Status::default()
        }
    }

    fn team_scores(&self, _: &World) -> [u16; 2] {
        self.captures
    }

    fn flags(&self) -> Option<[Flag; 2]> {
        Some(self.flags)
    }

    fn campaign_score(&self, world: &World, player: &Player) -> f32 {
        share_of_best(world, player)
    }
}

/// The nearest living player who touches a flag at `place`, from one team or from either.
fn nearest_in_reach(world: &World, place: Vec3, team: Option<Team>) -> Option<PlayerId> {
    let players =
        world.living_players().filter(|&(id, _)| team.is_none() || world.hostility.team_of(id) == team);
    let touching = players.filter(|(_, player)| is_in_reach(world, player, place));
    touching
        .min_by(|a, b| a.1.feet().distance(place).total_cmp(&b.1.feet().distance(place)))
        .map(|(id, _)| id)
}

fn is_in_reach(world: &World, player: &Player, place: Vec3) -> bool {
    let way = player.feet() - place;
    let grip = Vec3::Y * GRIP_M;
    way.with_y(0.0).length() <= world.setup.tuning.ctf.reach_m
        && way.y.abs() <= Walker::HEIGHT_M
        && world.map.solid.is_clear(player.feet() + grip, place + grip)
}

/// The floor on which a flag lands from `feet`. It is on the navmesh, so that anyone can walk to it.
fn floor_for_flag(map: &Map, feet: Vec3) -> Option<Vec3> {
    let start = feet + Vec3::Y * GRIP_M;
    let ground = start - Vec3::Y * map.solid.ray(start, Vec3::NEG_Y, Map::MAX_SIZE_M)?;
    let place = map.navmesh.nearest(ground)?;
    Some(Walker::settle(&map.solid, place).unwrap_or(place))
}
