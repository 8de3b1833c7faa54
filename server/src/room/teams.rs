//! A room's part in teams: passing on a player's choice, remembering it for later rounds, and picking the bot
//! that gives way. The game alone decides who is in which team.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::time::Duration;

use sortie_core::{PlayerId, PlayerKind, Rate, TICK, Team, TeamRefusal};
use sortie_protocol::{Phase, ServerMessage, encode};

use super::Room;
use crate::net::Outgoing;

/// Everyone is told of each change, and before play the game allows any number of them.
const TEAM_CHOICES: Rate = Rate { burst: 5, interval: Duration::from_secs(1) };

/// Who is about to take the seat of a fill-in bot.
#[derive(Clone, Copy)]
pub(super) enum Successor {
    /// The room is only to have fewer bots.
    Nobody,
    /// A client who has no team yet. It will join the one that has the fewest clients.
    Joining,
    /// A client who comes back to this team.
    Resuming(Team),
}

impl Room {
    /// A seated player's team, as the game has it at this moment.
    pub(super) fn team_of(&self, id: PlayerId) -> Option<Team> {
        self.round.as_ref()?.score(id).team
    }

    pub(super) fn members_of(&self, team: Team) -> Vec<PlayerId> {
        self.roster.seats.keys().copied().filter(|&id| self.team_of(id) == Some(team)).collect()
    }

    /// Acts on a player's request to be in a team. The choice is remembered even if it cannot be granted now, as
    /// between full teams the start of a round is the only chance to change.
    pub(super) fn choose_team(&mut self, id: PlayerId, team: Team) {
        let Some(present) = self.team_of(id) else { return self.refuse_team(id, TeamRefusal::NoTeams) };
        let Some(seat) = self.roster.seats.get_mut(&id) else { return };
        let Some(first_id) = seat.first_id() else { return };
        seat.chosen_team = Some(team);
        if present == team {
            return;
        }
        let now = TICK * self.now.0;
        self.team_choice_budgets.forget(now);
        let result = if self.team_choice_budgets.try_spend_all(&[(first_id, TEAM_CHOICES)], now) {
            self.change_team(id, team)
        } else {
            Err(TeamRefusal::TooSoon)
        };
        match result {
            Ok(()) => self.publish_standings(),
            Err(refusal) => self.refuse_team(id, refusal),
        }
    }

    /// Moves a player to the other team, `team`. If that has no room, they change places with one of its players who has
    /// chosen theirs.
    fn change_team(&mut self, id: PlayerId, team: Team) -> Result<(), TeamRefusal> {
        let result = self.with_round(|round, now| round.choose_team(id, team, now)).unwrap_or(Ok(()));
        if result != Err(TeamRefusal::Unbalanced) {
            return result;
        }
        let choosers = self.roster.seats.iter().filter(|(_, seat)| seat.chosen_team == Some(team.other()));
        let partner = choosers.map(|(&other, _)| other).find(|&other| self.team_of(other) == Some(team));
        let has_swapped =
            partner.and_then(|other| self.with_round(|round, now| round.swap_teams([id, other], now)));
        if has_swapped == Some(true) { Ok(()) } else { result }
    }

    /// Grants the choices that were refused, as far as those who have come and gone since have made room.
    pub(super) fn grant_chosen_teams(&mut self) {
        let choices = self.roster.seats.iter().filter_map(|(&id, seat)| Some((id, seat.chosen_team?)));
        for (id, team) in choices.collect::<Vec<_>>() {
            if self.team_of(id) == Some(team.other()) {
                // A player whose choice still cannot be granted has been told so already.
                _ = self.change_team(id, team);
            }
        }
    }

    /// The refusal is sent as chat is, so that a client which asks faster than it reads builds up no backlog.
    pub(super) fn refuse_team(&mut self, id: PlayerId, refusal: TeamRefusal) {
        self.roster.queue(id, Outgoing::Droppable(encode(&ServerMessage::TeamRefused(refusal))));
    }

    /// Puts a player in the team that they last chose, if the round has not begun and the game allows it.
    pub(super) fn restore_chosen_team(&mut self, id: PlayerId) {
        let has_begun = matches!(self.phase, Phase::Playing { .. } | Phase::Results { .. });
        if let Some(team) = self.roster.seats[&id].chosen_team.filter(|_| !has_begun) {
            // A player whose choice cannot be granted plays where the game has put them.
            _ = self.with_round(|round, now| round.choose_team(id, team, now));
        }
    }

    /// The order in which the seated players enter a new round.
    ///
    /// Fill-in bots are first and people last: a game may hand a bot's place to a person, but never the reverse.
    /// In teams, all clients are alike. A game that keeps its teams even lets only the first of each two players
    /// choose, so each player who has chosen a team is followed by one who is content with the other.
    pub(super) fn order_of_entry(&self) -> Vec<PlayerId> {
        let mut order = Vec::with_capacity(self.roster.seats.len());
        let has_teams = self.config.playlist.has_teams();
        let group_of = |kind| if has_teams && kind == PlayerKind::Bot { PlayerKind::Person } else { kind };
        for group in [PlayerKind::FillIn, PlayerKind::Bot, PlayerKind::Person] {
            let seats = self.roster.seats.values().filter(|seat| group_of(seat.member.kind) == group);
            let who_chose = |choice| -> VecDeque<_> {
                seats.clone().filter(|seat| seat.chosen_team == choice).map(|seat| seat.member.id).collect()
            };
            let mut choosers = Team::ALL.map(|team| who_chose(Some(team)));
            let mut indifferent = who_chose(None);
            for team in Team::ALL {
                while let Some(chooser) = choosers[team].pop_front() {
                    order.push(chooser);
                    order.extend(choosers[team.other()].pop_front().or_else(|| indifferent.pop_front()));
                }
            }
            order.extend(indifferent);
        }
        order
    }

    /// The fill-in bot to remove, so that the teams are even once its successor is seated and no other bot has
    /// to be moved. One that the round needs, such as a flag's carrier, goes last. Among equals it is the one with the
    /// highest id.
    pub(super) fn bot_to_remove(&self, successor: Successor) -> Option<PlayerId> {
        let members = Team::ALL.map(|team| self.members_of(team));
        let clients_in =
            |team: Team| members[team].iter().filter(|&id| self.roster.seats[id].client.is_some()).count();
        let rank = |team: Team| {
            let priority = match successor {
                Successor::Nobody => 0,
                Successor::Joining => clients_in(team),
                Successor::Resuming(theirs) => usize::from(team != theirs),
            };
            (Reverse(priority), members[team].len())
        };
        let ranks = Team::ALL.map(rank);
        let bots = self.roster.seats.values().filter(|seat| seat.client.is_none()).map(|seat| seat.member.id);
        let is_needed = |id| self.round.as_ref().is_some_and(|round| round.is_needed(id));
        bots.max_by_key(|&id| (!is_needed(id), self.team_of(id).map(|team| ranks[team])))
    }
}
