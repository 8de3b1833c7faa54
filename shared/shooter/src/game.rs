//! The shooter as a [`Game`]: joining, leaving and changing teams, and the order of a tick.

use std::sync::Arc;

use glam::Vec3;
use sortie_core::{
    Attachment, Audience, EntityId, Game, Interest, Loader, Outbox, Outcome, PlayerId, PlayerKind, Score,
    StatEvent, Team, TeamRefusal, Tick, UserCommand,
};
use sortie_map::Map;

use crate::bot::Bot;
use crate::interest::Viewpoint;
use crate::marks::MarkRelay;
use crate::player::{Player, SEATS, SavedTrooper};
use crate::referee::{Referee, referee, teams};
use crate::visibility::VisibilityFilter;
use crate::world::World;
use crate::{
    Body, Cause, ClientSetup, Command, Effect, Endless, Event, Fighter, Flag, GuardPlan, Intent, Mission,
    Own, Setup, ShooterReplica, Status, Summary, Teams, budget,
};

/// One round, as the server runs it.
pub struct Shooter {
    pub(crate) world: World,
    referee: Box<dyn Referee>,
    /// A round has this filter only if its players can be hostile to each other.
    pub(crate) visibility: Option<VisibilityFilter>,
    pub(crate) marks: MarkRelay,
    /// Each player's position, by seat. It spares [`Game::interest`] a lookup for each pair of a viewer and a
    /// body.
    positions: Vec<Vec3>,
    /// The teams as clients were last told them.
    announced_teams: Teams,
    /// The mission as clients were last told it.
    announced_mission: Mission,
    /// How the round ended and how everyone did, once it has.
    ending: Option<(Outcome, Summary)>,
}

impl Shooter {
    /// A round with nobody in it yet, on the map that `setup` [loads](Setup::load).
    pub fn new(map: Arc<Map>, setup: Setup, seed: u64) -> Self {
        let mut world = World::new(setup, map, seed);
        let referee = referee(&mut world);
        Self::with_referee(world, referee)
    }

    /// A round for benchmarks, in which [`Endless`] decides who spawns. Clients see only the rules in
    /// `setup`.
    pub fn endless(map: Arc<Map>, setup: Setup, endless: Endless, seed: u64) -> Self {
        let mut world = World::new(setup, map, seed);
        let referee = endless.referee(&mut world);
        Self::with_referee(world, referee)
    }

    fn with_referee(world: World, referee: Box<dyn Referee>) -> Self {
        Self {
            visibility: world.setup.rules.has_hostile_players().then(VisibilityFilter::new),
            marks: MarkRelay::default(),
            positions: vec![Vec3::ZERO; SEATS],
            announced_teams: referee.teams(&world),
            announced_mission: referee.mission(&world),
            ending: None,
            world,
            referee,
        }
    }

    #[inline]
    fn viewpoint(&self, viewer: PlayerId) -> Viewpoint<'_> {
        let feet = self.positions[usize::from(viewer.0)];
        Viewpoint { viewer, feet, world: &self.world, visibility: self.visibility.as_ref() }
    }

    /// A player's own state. `taken` has a bit for each pickup that is to be shown as gone.
    pub(crate) fn own_with_pickups(&self, viewer: PlayerId, taken: u64) -> Own {
        let player = &self.world.players[&viewer];
        let status = Status {
            spawn_yaw: player.spawn_yaw,
            protected_until: player.protected_until,
            streak: player.streak.min(u8::MAX.into()) as u8,
            offer: self.world.offer_to(player),
            picks: self.world.picks_of(player),
            taken: [taken as u32, (taken >> 32) as u32],
            ..self.referee.status(&self.world, viewer)
        };
        Own { avatar: player.avatar, status }
    }

    /// Works out what a player who has just joined is sent, as a snapshot may go out before the next step.
    fn add_viewer(&mut self, player: PlayerId, kind: PlayerKind, out: &mut Outbox<Self>) {
        self.positions[usize::from(player.0)] = self.world.players[&player].feet();
        if let Some(visibility) = &mut self.visibility {
            visibility.join(player, kind, &self.world);
        }
        self.balance_teams(out);
    }

    /// Moves players until the teams are even, as far as anyone can be moved, and tells everyone of any change
    /// to the teams, their scores or their flags.
    fn balance_teams(&mut self, out: &mut Outbox<Self>) {
        if !self.world.setup.rules.has_teams() {
            return;
        }
        let carriers = self.carriers();
        while let Some((player, team)) = teams::player_to_move(&self.world, &carriers) {
            self.move_to_team(player, team, true, out);
        }
        let teams = self.referee.teams(&self.world);
        if std::mem::replace(&mut self.announced_teams, teams) != teams {
            out.events.push((Audience::Everyone, Event::Teams(teams)));
        }
    }

    fn announce_mission(&mut self, out: &mut Outbox<Self>) {
        let mission = self.referee.mission(&self.world);
        if mission != self.announced_mission {
            out.events.push((Audience::Everyone, Event::Mission(mission.clone())));
            self.announced_mission = mission;
        }
    }

    fn carriers(&self) -> Vec<PlayerId> {
        self.referee.flags().into_iter().flatten().filter_map(Flag::carrier).collect()
    }

    /// Ends a player's life in one team. Their next begins at once, or else after the usual wait.
    fn move_to_team(&mut self, player: PlayerId, team: Team, spawns_at_once: bool, out: &mut Outbox<Self>) {
        self.referee.release(&mut self.world, player, &mut out.effects);
        self.world.change_team(player, team, &mut out.effects);
        if spawns_at_once {
            self.referee.spawn_player(&mut self.world, player);
            self.positions[usize::from(player.0)] = self.world.players[&player].feet();
        }
        if let Some(visibility) = &mut self.visibility {
            visibility.change_team(player, &self.world);
        }
    }

    fn end(&mut self, outcome: Outcome, out: &mut Outbox<Self>) {
        let summary =
            Summary(self.world.players.iter().map(|(&id, player)| (Some(id), player.performance)).collect());
        out.events.push((Audience::Everyone, Event::Summary(summary.clone())));
        self.ending = Some((outcome, summary));
    }

    /// Records which seat the player of one of the summary's rows is in now, if any, and tells everyone.
    fn reseat_in_summary(&mut self, row: Option<u8>, seat: Option<PlayerId>, out: &mut Outbox<Self>) {
        if let Some((row, (_, summary))) = row.zip(self.ending.as_mut()) {
            summary.set_seat(row, seat);
            out.events.push((Audience::Everyone, Event::SummarySeat { row, seat }));
        }
    }
}

impl Game for Shooter {
    const NAME: &'static str = "shooter";
    const BOT_SEARCH_BUDGET: u32 = budget::BOT_PATH_SEARCHES;

    type Setup = ClientSetup;
    type Input = Intent;
    type Own = Own;
    type Entity = Body;
    type Effect = Effect;
    type Command = Command;
    type Event = Event;
    type Replica = ShooterReplica;
    type Brain = Bot;
    type SavedPlayer = Option<SavedTrooper>;

    fn join(&mut self, player: PlayerId, kind: PlayerKind, out: &mut Outbox<Self>) {
        let life = self.world.rng.below(256) as u8;
        if self.world.setup.rules.has_teams() {
            let team = teams::team_to_join(&mut self.world, kind);
            self.world.hostility.set_team(player, team);
        }
        self.world.players.insert(player, Player::new(player, kind, life));
        self.referee.spawn_player(&mut self.world, player);
        self.add_viewer(player, kind, out);
    }

    /// The teams are not evened until the next step, as the player may be back by then.
    fn leave(&mut self, player: PlayerId, out: &mut Outbox<Self>) -> Option<SavedTrooper> {
        if let Some(visibility) = &mut self.visibility {
            visibility.leave(player);
        }
        self.referee.release(&mut self.world, player, &mut out.effects);
        let summary_row = self.ending.as_ref().and_then(|(_, summary)| summary.row_of(player));
        self.reseat_in_summary(summary_row, None, out);
        self.world.remove_player(player).map(|saved| SavedTrooper { summary_row, ..saved })
    }

    fn rejoin(
        &mut self,
        player: PlayerId,
        kind: PlayerKind,
        saved: Option<SavedTrooper>,
        out: &mut Outbox<Self>,
    ) {
        let Some(saved) = saved else { return self.join(player, kind, out) };
        self.reseat_in_summary(saved.summary_row, Some(player), out);
        self.world.restore_player(player, saved);
        self.add_viewer(player, kind, out);
    }

    fn set_idle(&mut self, player: PlayerId, is_idle: bool, _: &mut Outbox<Self>) {
        if let Some(player) = self.world.players.get_mut(&player) {
            player.is_idle = is_idle;
        }
    }

    fn choose_team(
        &mut self,
        player: PlayerId,
        team: Team,
        out: &mut Outbox<Self>,
    ) -> Result<(), TeamRefusal> {
        let present = self.world.hostility.team_of(player).ok_or(TeamRefusal::NoTeams)?;
        if self.ending.is_some() {
            return Err(TeamRefusal::RoundOver);
        }
        if present != team {
            teams::check_change(&self.world, player, team, &self.carriers())?;
            self.move_to_team(player, team, self.world.now == Tick(0), out);
            self.balance_teams(out);
        }
        Ok(())
    }

    fn swap_teams(&mut self, players: [PlayerId; 2], out: &mut Outbox<Self>) -> bool {
        let [Some(first), Some(second)] = players.map(|id| self.world.hostility.team_of(id)) else {
            return false;
        };
        if first == second || self.world.now > Tick(0) {
            return false;
        }
        for (player, team) in players.into_iter().zip([second, first]) {
            self.move_to_team(player, team, true, out);
        }
        self.balance_teams(out);
        true
    }

    fn is_needed(&self, player: PlayerId) -> bool {
        self.carriers().contains(&player) || self.referee.cargo_carrier() == Some(player)
    }

    fn setup(&self, _: PlayerId) -> ClientSetup {
        let summary = self.ending.as_ref().map(|(_, summary)| summary.clone());
        ClientSetup::new(&self.world.setup, self.announced_teams, self.announced_mission.clone(), summary)
    }

    fn attachment(setup: &mut ClientSetup) -> Option<(&mut Attachment, Loader)> {
        setup.map.attachment()
    }

    fn command(&mut self, player: PlayerId, command: Command, out: &mut Outbox<Self>) {
        match command {
            Command::Mark { at, enemy } => {
                self.marks.relay(&mut self.world, player, at, enemy, &mut out.events);
            }
            Command::Call => self.marks.call(&self.world, player, &mut out.events),
            Command::Answer(answer) => self.marks.answer(&self.world, player, answer, &mut out.events),
            Command::Pick(upgrade) => self.world.pick(player, upgrade),
        }
    }

    fn step(&mut self, tick: Tick, commands: &[UserCommand<Intent>], out: &mut Outbox<Self>) {
        if self.world.now == Tick(0) {
            // This is the last moment at which a living person can be moved, to make up for those who have left.
            self.balance_teams(out);
        }
        self.world.step(tick, commands, &mut out.effects);
        let outcome = self.referee.step(&mut self.world, &mut out.effects);
        self.balance_teams(out);
        self.announce_mission(out);
        for (id, player) in &self.world.players {
            self.positions[usize::from(id.0)] = player.feet();
        }
        if let Some(visibility) = &mut self.visibility {
            visibility.step(&self.world, commands);
        }
        let tuning = &self.world.setup.tuning;
        if tuning.reveal_guards && tick.0.is_multiple_of(GuardPlan::EVERY_TICKS) {
            out.events.push((Audience::Everyone, Event::GuardPlans(self.world.squad.plans(tuning))));
        }
        if let Some(outcome) = outcome.filter(|_| self.ending.is_none()) {
            self.end(outcome, out);
        }
    }

    fn own(&self, viewer: PlayerId) -> Own {
        self.own_with_pickups(viewer, self.viewpoint(viewer).pickups_known_taken())
    }

    fn entities(&self) -> impl Iterator<Item = (EntityId, Body)> {
        self.world.bodies()
    }

    #[inline]
    fn interest(&self, viewer: PlayerId, id: EntityId, body: &Body) -> Interest {
        self.viewpoint(viewer).interest(id, body)
    }

    fn sends_effect(&self, viewer: PlayerId, effect: &Effect) -> bool {
        self.viewpoint(viewer).sends_effect(effect)
    }

    fn reduced_effect(&self, viewer: PlayerId, effect: &Effect) -> Option<Effect> {
        self.viewpoint(viewer).reduced_effect(effect)
    }

    fn stat_event(effect: &Effect, player: PlayerId) -> Option<StatEvent> {
        let me = Fighter::Player(player);
        match *effect {
            Effect::Shot(shot) if shot.by == me => Some(StatEvent::Shot),
            Effect::Hit { victim, .. } if victim == me => Some(StatEvent::Hurt),
            Effect::Hit { by, cause: Cause::Gun(_), .. } if by == me => Some(StatEvent::Hit),
            Effect::Kill { by, victim, .. } if by == me && victim != me => Some(StatEvent::Kill),
            _ => None,
        }
    }

    fn score(&self, id: PlayerId) -> Score {
        let player = &self.world.players[&id];
        let share = self.referee.campaign_score(&self.world, player);
        Score {
            points: player.points,
            tallies: [player.kills, player.deaths],
            campaign_score: (share * f32::from(Score::MAX_CAMPAIGN_SCORE)).round() as u8,
            team: self.world.hostility.team_of(id),
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        self.ending.as_ref().map(|&(outcome, _)| outcome)
    }
}
