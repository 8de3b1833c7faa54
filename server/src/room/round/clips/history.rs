//! The last few seconds of a round's frames.

use std::collections::VecDeque;
use std::sync::Arc;

use sortie_core::{PlayerId, Recorded, TICK_HZ, Tick};
use sortie_protocol::MAX_CLIP_TICKS;
use sortie_replay::Frame;

/// A clip can start only at a frame whose set-up document was kept, and one is this often.
const SETUP_EVERY_TICKS: u32 = TICK_HZ / 5;

/// The frames that the longest clip could hold, oldest first.
pub(super) struct History<G: Recorded> {
    entries: VecDeque<Entry<G>>,
    next_setup_at: Tick,
}

struct Entry<G: Recorded> {
    frame: Arc<Frame<G>>,
    setup: Option<Box<G::Setup>>,
}

/// Frames that follow each other, and the set-up document as it was at the first.
pub(super) struct Excerpt<G: Recorded> {
    pub(super) setup: G::Setup,
    pub(super) frames: Vec<Arc<Frame<G>>>,
}

impl<G: Recorded> Default for History<G> {
    fn default() -> Self {
        Self { entries: VecDeque::new(), next_setup_at: Tick(0) }
    }
}

impl<G: Recorded> History<G> {
    pub(super) fn push(&mut self, game: &G, frame: Arc<Frame<G>>) {
        let mut setup = None;
        if frame.tick >= self.next_setup_at {
            self.next_setup_at = frame.tick + SETUP_EVERY_TICKS;
            setup = Some(Box::new(game.recorded_setup()));
        }
        while self.entries.front().is_some_and(|oldest| frame.tick.since(oldest.frame.tick) > MAX_CLIP_TICKS)
        {
            self.entries.pop_front();
        }
        self.entries.push_back(Entry { frame, setup });
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(super) fn newest_tick(&self) -> Option<Tick> {
        self.entries.back().map(|entry| entry.frame.tick)
    }

    /// As much as can be shown round the tick `at`, from `first` to `last`. In all of it the same players hold those
    /// `seats`, and every frame `is_shown`. There is none unless it starts before `at`.
    pub(super) fn excerpt(
        &self,
        [first, at, last]: [Tick; 3],
        seats: &[PlayerId],
        is_shown: impl Fn(&Frame<G>) -> bool,
    ) -> Option<Excerpt<G>> {
        let is_usable = |entry: &&Entry<G>| {
            let frame = &*entry.frame;
            (first..=last).contains(&frame.tick)
                && seats.iter().all(|&seat| frame.seat(seat).is_some())
                && frame.joined.iter().all(|player| !seats.contains(&player.id))
                && is_shown(frame)
        };
        let middle = self.entries.partition_point(|entry| entry.frame.tick < at);
        let before = self.entries.range(..middle).rev().take_while(is_usable).count();
        let after = self.entries.range(middle..).take_while(is_usable).count();
        let start = (middle - before..middle).find(|&index| self.entries[index].setup.is_some())?;
        let setup = *self.entries[start].setup.clone().filter(|_| after > 0)?;
        let frames = self.entries.range(start..middle + after).map(|entry| entry.frame.clone()).collect();
        Some(Excerpt { setup, frames })
    }
}
