//! The camera that finds the action. A watcher is always behind the round, so it can cut to a player just before they do
//! something.

use std::collections::BTreeMap;
use std::ops::Range;

use sortie_core::{Highlight, PlayerId, TICK_HZ, Tick};

/// A shot lasts at least this long, unless its subject is out of play.
const MIN_SHOT_TICKS: u32 = 4 * TICK_HZ;
/// The camera stays this long after its subject's highlight, or their death.
const LINGER_TICKS: u32 = 3 * TICK_HZ / 2;
/// The camera cuts to a highlight that is so far ahead. A nearer one would be over before a viewer found their bearings.
const LOOK_AHEAD_TICKS: Range<u32> = TICK_HZ..4 * TICK_HZ;

/// A player whom the camera could follow.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) id: PlayerId,
    pub(super) is_in_play: bool,
    pub(super) points: i32,
}

#[derive(Default)]
pub(super) struct AutoCamera {
    cut_at: Tick,
    /// When the subject was last seen in play.
    in_play_at: Tick,
}

impl AutoCamera {
    /// A camera that is free to cut at once.
    pub(super) fn starting_at(now: Tick) -> Self {
        Self { cut_at: now.back(MIN_SHOT_TICKS), in_play_at: now }
    }

    /// The player to cut to, if it is time to leave `subject`.
    pub(super) fn choose(
        &mut self,
        now: Tick,
        subject: PlayerId,
        candidates: &[Candidate],
        highlights: &[(Tick, Highlight)],
    ) -> Option<PlayerId> {
        let in_play = || candidates.iter().filter(|it| it.is_in_play);
        let is_in_play = in_play().any(|it| it.id == subject);
        if is_in_play {
            self.in_play_at = now;
        }
        let near = weights(highlights, now.back(LINGER_TICKS)..now + LOOK_AHEAD_TICKS.start);
        let must_stay = if is_in_play {
            now.since(self.cut_at) < MIN_SHOT_TICKS || near.contains_key(&subject)
        } else {
            now.since(self.in_play_at) < LINGER_TICKS
        };
        if must_stay {
            return None;
        }

        let coming = weights(highlights, now + LOOK_AHEAD_TICKS.start..now + LOOK_AHEAD_TICKS.end);
        let rank = |it: &&Candidate| (coming.get(&it.id), it.id == subject, it.points);
        let best = in_play().max_by_key(rank).map(|it| it.id).filter(|&id| id != subject)?;
        *self = Self { cut_at: now, in_play_at: now };
        Some(best)
    }
}

/// The weight of each player's highlights in those ticks.
fn weights(highlights: &[(Tick, Highlight)], ticks: Range<Tick>) -> BTreeMap<PlayerId, u32> {
    let first = highlights.partition_point(|(tick, _)| *tick < ticks.start);
    let mut weights = BTreeMap::new();
    for (_, highlight) in highlights[first..].iter().take_while(|(tick, _)| *tick < ticks.end) {
        *weights.entry(highlight.player).or_default() += highlight.kind.weight();
    }
    weights
}
