//! A co-operative round: one board, and its heroes dealt among the players.

use std::collections::BTreeMap;

use sortie_core::{Outcome, PlayerId, PlayerKind, Score, TICK_HZ, Tick};

use super::campaign_score;
use super::deal::Deal;
use super::tuning::TUNING;
use crate::table::{Ruling, Table};
use crate::wire::News;
use crate::{Attempt, Command, HeroState, Holder, Status};

pub(super) struct Party {
    pub(super) table: Table,
    deal: Deal,
    /// For how long each player has held a hero in play and sent nothing.
    idle_ticks: BTreeMap<PlayerId, u32>,
    /// The heroes that each idle player gave up, and gets back on acting again.
    given_up: BTreeMap<PlayerId, Vec<usize>>,
    /// The holders as everyone was last told them.
    told: Vec<Option<Holder>>,
}

impl Party {
    pub(super) fn new(attempt: Attempt) -> Self {
        let heroes = attempt.board().heroes().len();
        let (deal, told) = (Deal::new(heroes), vec![None; heroes]);
        Self {
            table: Table::new(attempt),
            deal,
            idle_ticks: BTreeMap::new(),
            given_up: BTreeMap::new(),
            told,
        }
    }

    pub(super) fn join(&mut self, player: PlayerId, kind: PlayerKind, claims: &[usize]) {
        self.deal.join(player, kind, claims);
        self.idle_ticks.insert(player, 0);
    }

    /// Gives the heroes that the player held.
    pub(super) fn leave(&mut self, player: PlayerId) -> Vec<usize> {
        self.idle_ticks.remove(&player);
        self.given_up.remove(&player).unwrap_or_else(|| self.deal.leave(player))
    }

    /// An idle player's heroes are dealt to the others, bots and watchers too.
    pub(super) fn set_idle(&mut self, player: PlayerId, kind: PlayerKind, is_idle: bool) {
        let heroes = self.leave(player);
        if is_idle {
            self.given_up.insert(player, heroes);
        } else {
            self.join(player, kind, &heroes);
        }
    }

    pub(super) fn submit(&mut self, player: PlayerId, kind: PlayerKind, command: &Command) -> Ruling {
        self.idle_ticks.insert(player, 0);
        let holds = |hero: u8| self.told.get(usize::from(hero)).copied().flatten();
        self.table.submit(player, command, |hero| holds(hero).is_some_and(|it| it.admits(player, kind)))
    }

    pub(super) fn count_idleness(&mut self) {
        let heroes = || self.table.board().heroes().iter().zip(self.deal.holders());
        for (player, idle) in &mut self.idle_ticks {
            let is_needed = heroes().any(|(hero, holder)| {
                hero.state != HeroState::Exited && holder.is_some_and(|it| it.0 == *player)
            });
            *idle = if is_needed { idle.saturating_add(1) } else { 0 };
        }
    }

    pub(super) fn holders(&self) -> &[Option<Holder>] {
        &self.told
    }

    /// What everyone must be told, if the holders have changed.
    pub(super) fn news(&mut self) -> Option<News> {
        let away = |player| self.idle_ticks.get(&player).is_some_and(|idle| *idle >= TUNING.away_ticks);
        let holder = |(player, kind)| Holder { player, kind, away: away(player) };
        let holders = self.deal.holders().iter().map(|dealt| dealt.map(holder));
        if holders.clone().eq(self.told.iter().copied()) {
            return None;
        }
        self.told = holders.collect();
        Some(News::Dealt(self.told.clone()))
    }

    /// The same for all, watchers too: they are one party.
    pub(super) fn score(&self, now: Tick) -> Score {
        let campaign_score = campaign_score(&self.table);
        Score {
            points: campaign_score.into(),
            tallies: [self.table.board().turns(), now.0 / TICK_HZ],
            campaign_score,
        }
    }

    pub(super) fn outcome(&self) -> Option<Outcome> {
        (self.table.board().status() == Status::Won).then_some(Outcome::Won)
    }
}
