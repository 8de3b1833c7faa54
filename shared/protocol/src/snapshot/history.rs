//! The recent history of a round's entities, and a cache of their encoded updates. A round's clients share both.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use sortie_core::{EntityId, Record, Tick};

use super::HISTORY_TICKS;
use super::update::{self, EntityBaseline};
use crate::bits::{BitSpan, BitWriter};

/// Each slot's generation and state, if it is in use.
type Frame<E> = Vec<Option<(u8, E)>>;

/// The ticks of the last two acknowledged snapshots that held an entity, newest first. Tick 0 never has a
/// snapshot, so it stands for none.
pub(super) type BaselineTicks = [Tick; 2];

/// The entities at each recent snapshot.
#[derive(Default)]
pub struct EntityHistory<E> {
    frames: VecDeque<(Tick, Frame<E>)>,
    /// The encoded updates to the newest frame, by slot and baselines. Clients with similar round trips have the
    /// same baselines, and so share them.
    updates: FxHashMap<(u16, BaselineTicks), BitSpan>,
    bits: BitWriter,
}

impl<E: Record> EntityHistory<E> {
    /// Records the entities at `tick`. Snapshots that are encoded from now on are of this tick.
    pub fn capture(&mut self, tick: Tick, entities: impl Iterator<Item = (EntityId, E)>) {
        // An expired frame's memory is used again.
        let mut frame = Frame::new();
        while let Some((_, expired)) = self.frames.pop_front_if(|(at, _)| tick.since(*at) > HISTORY_TICKS) {
            frame = expired;
        }
        frame.clear();
        for (id, entity) in entities {
            let index = usize::from(id.index);
            frame.resize(frame.len().max(index + 1), None);
            frame[index] = Some((id.generation, entity));
        }
        self.updates.clear();
        self.bits.clear();
        self.frames.push_back((tick, frame));
    }

    pub(super) fn newest(&self) -> (Tick, &[Option<(u8, E)>]) {
        self.frames.back().map_or((Tick(0), &[]), |(tick, frame)| (*tick, frame))
    }

    /// The update of an occupied slot against these baselines, as a span of [`Self::bits`].
    #[inline]
    pub(super) fn encoded_update(&mut self, index: u16, baselines: BaselineTicks) -> BitSpan {
        self.updates.get(&(index, baselines)).copied().unwrap_or_else(|| self.encode(index, baselines))
    }

    pub(super) fn bits(&self) -> &BitWriter {
        &self.bits
    }

    #[inline(never)]
    fn encode(&mut self, index: u16, baselines: BaselineTicks) -> BitSpan {
        let (tick, frame) = self.newest();
        let (generation, state) = frame[usize::from(index)].expect("only what exists is sent");
        let [last, before] = baselines.map(|at| Some((at, self.state(at, index.into(), generation)?)));
        let baseline = match (last, before) {
            (Some(last), Some(before)) => EntityBaseline::Two(last, before),
            (Some((_, last)), None) => EntityBaseline::One(last),
            (None, _) => EntityBaseline::None(generation),
        };
        let span = self.bits.span(|out| update::write(out, tick, baseline, &state));
        self.updates.insert((index, baselines), span);
        span
    }

    /// A slot's state at `tick`, if that is still known and it was the same entity then.
    fn state(&self, tick: Tick, index: usize, generation: u8) -> Option<E> {
        let (_, frame) = self.frames.iter().rev().take_while(|it| it.0 >= tick).find(|it| it.0 == tick)?;
        let (generation_then, state) = (*frame.get(index)?)?;
        (generation_then == generation && tick != Tick(0)).then_some(state)
    }
}
