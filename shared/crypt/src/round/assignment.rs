//! Assigns the heroes of a co-operative level to players. Heroes move between players as seldom as fairness
//! allows, and never from a person who is present to a bot.
//!
//! Kinds of player are ordered by priority: a person outranks a bot, and a bot outranks a fill-in bot.

use std::cmp::Reverse;

use sortie_core::{PlayerId, PlayerKind};

/// A player who can be assigned heroes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct HeroCandidate {
    pub(super) id: PlayerId,
    pub(super) kind: PlayerKind,
}

pub(super) struct HeroAssignment {
    /// The players in order of arrival, which breaks ties.
    players: Vec<HeroCandidate>,
    /// The player that each hero is assigned to.
    holders: Vec<Option<HeroCandidate>>,
}

impl HeroAssignment {
    pub(super) fn new(heroes: usize) -> Self {
        Self { players: Vec::new(), holders: vec![None; heroes] }
    }

    pub(super) fn holders(&self) -> &[Option<HeroCandidate>] {
        &self.holders
    }

    /// Adds a player. `claims` are the heroes that they held before they left. They get those back, except
    /// from a player who outranks them.
    pub(super) fn join(&mut self, id: PlayerId, kind: PlayerKind, claims: &[usize]) {
        let player = HeroCandidate { id, kind };
        self.players.push(player);
        for &hero in claims {
            if self.holders[hero].is_none_or(|holder| holder.kind <= kind) {
                self.holders[hero] = Some(player);
            }
        }
        self.rebalance();
    }

    /// Removes a player, and returns the heroes that they held.
    pub(super) fn leave(&mut self, id: PlayerId) -> Vec<usize> {
        self.players.retain(|player| player.id != id);
        let mut freed = Vec::new();
        for (hero, holder) in self.holders.iter_mut().enumerate() {
            if holder.take_if(|holder| holder.id == id).is_some() {
                freed.push(hero);
            }
        }
        self.rebalance();
        freed
    }

    /// Transfers heroes until the assignment is fair. The loop ends because each transfer either gives a hero
    /// to a player of higher rank or evens out two players' counts.
    fn rebalance(&mut self) {
        while let Some((hero, taker)) = self.next_transfer() {
            self.holders[hero] = Some(taker);
        }
    }

    /// The next hero to transfer, and who gets it. Players of the highest rank with the fewest heroes choose
    /// first. They take a free hero, or else one from the holder of lowest rank with the most heroes. A client's
    /// only hero is taken last, so that no client is left watching while a partner has two.
    fn next_transfer(&self) -> Option<(usize, HeroCandidate)> {
        let mut takers = self.players.clone();
        takers.sort_by_key(|taker| (Reverse(taker.kind), self.hero_count_of(*taker)));
        takers.into_iter().find_map(|taker| {
            let offered = (0..self.holders.len()).filter(|hero| self.may_take(taker, self.holders[*hero]));
            let claim = |hero: &usize| {
                self.holders[*hero].map(|holder| {
                    let count = self.hero_count_of(holder);
                    (count == 1 && holder.kind != PlayerKind::FillIn, holder.kind, Reverse(count))
                })
            };
            offered.min_by_key(|hero| (claim(hero), Reverse(*hero))).map(|hero| (hero, taker))
        })
    }

    fn may_take(&self, taker: HeroCandidate, holder: Option<HeroCandidate>) -> bool {
        holder.is_none_or(|holder| {
            let evens_out =
                taker.kind >= holder.kind && self.hero_count_of(holder) >= self.hero_count_of(taker) + 2;
            evens_out || (taker.kind > holder.kind && self.hero_count_of(taker) == 0)
        })
    }

    fn hero_count_of(&self, player: HeroCandidate) -> usize {
        self.holders.iter().filter(|holder| **holder == Some(player)).count()
    }
}
