//! Finds a round's best moment as the round is played, and keeps its frames until the end.

use std::collections::{BTreeMap, VecDeque};

use sortie_core::{Highlight, PlayerId, Recorded, TICK_HZ, Tick};
use sortie_protocol::MAX_CLIP_TICKS;
use sortie_replay::Player;

use super::footage::Footage;
use super::history::History;

/// One player's highlights add up if they all fall within this long.
const STRETCH_TICKS: u32 = 3 * TICK_HZ;
/// The clip runs on for this long after the last of them.
const AFTER_TICKS: u32 = TICK_HZ;
/// The most highlights that are counted in one stretch.
const MAX_STRETCH_HIGHLIGHTS: usize = 128;

/// The stretch of highlights whose weights have the largest sum. Among equals it is the earliest.
pub(super) struct BestMoment<G: Recorded> {
    /// Each player's newest stretch, oldest first.
    stretches: BTreeMap<PlayerId, VecDeque<(Tick, Highlight)>>,
    /// A stretch that is better than the one kept, and whose last frames are still to come.
    leader: Option<Leader>,
    kept: Option<Footage<G>>,
    kept_weight: u32,
}

struct Leader {
    weight: u32,
    /// The tick of its last highlight.
    at: Tick,
    /// Its weightiest highlight, and the last of those.
    highlight: Highlight,
    player: Player,
    actors: Vec<PlayerId>,
}

impl<G: Recorded> Default for BestMoment<G> {
    fn default() -> Self {
        Self { stretches: BTreeMap::new(), leader: None, kept: None, kept_weight: 0 }
    }
}

impl<G: Recorded> BestMoment<G> {
    /// Counts a highlight of that player's.
    pub(super) fn count(&mut self, at: Tick, highlight: Highlight, player: &Player) {
        let stretch = self.stretches.entry(player.id).or_default();
        stretch.retain(|(earlier, _)| at.since(*earlier) <= STRETCH_TICKS);
        stretch.push_back((at, highlight));
        stretch.drain(..stretch.len().saturating_sub(MAX_STRETCH_HIGHLIGHTS));

        let highlights = || stretch.iter().map(|(_, highlight)| *highlight);
        let weight = highlights().map(|it| it.kind.weight()).sum();
        if weight > self.leader.as_ref().map_or(self.kept_weight, |leader| leader.weight) {
            self.leader = Some(Leader {
                weight,
                at,
                highlight: highlights().max_by_key(|it| it.kind.weight()).unwrap_or(highlight),
                player: player.clone(),
                actors: highlights().filter_map(|it| it.other).chain([player.id]).collect(),
            });
        }
    }

    /// Keeps whoever takes a player's seat from adding to their stretch.
    pub(super) fn forget(&mut self, player: PlayerId) {
        self.stretches.remove(&player);
    }

    /// Keeps the leading stretch's frames once the last of them has been made.
    pub(super) fn keep_if_complete(&mut self, history: &History<G>, now: Tick) {
        if self.leader.as_ref().is_some_and(|leader| now >= leader.at + AFTER_TICKS) {
            self.keep(history);
        }
    }

    /// Keeps as many of the leading stretch's frames as there are.
    pub(super) fn keep(&mut self, history: &History<G>) {
        let Some(Leader { weight, at, highlight, player, actors }) = self.leader.take() else { return };
        if let Some(excerpt) = history.excerpt([Tick(0), at, at + AFTER_TICKS], &[player.id], |_| true) {
            self.kept = Some(Footage { highlight, player, actors, excerpt });
            self.kept_weight = weight;
        }
    }

    pub(super) fn take(&mut self) -> Option<Footage<G>> {
        self.kept.take()
    }
}

/// A clip shows at least a second before a stretch.
const _: () = assert!(TICK_HZ + STRETCH_TICKS + AFTER_TICKS <= MAX_CLIP_TICKS);
