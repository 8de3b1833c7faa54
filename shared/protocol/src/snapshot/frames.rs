//! The recent past of a round's entities, and their updates, kept once for all of its clients.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use sortie_core::{EntityId, Record, Tick};

use super::HISTORY_TICKS;
use super::update::{self, Basis};
use crate::bits::{Span, Writer};

/// Each slot's generation and state, if it is in use.
type Frame<E> = Vec<Option<(u8, E)>>;

/// The last two snapshots that brought an entity to a client, newest first. Tick 0 stands for none, as
/// it has no snapshot.
pub(super) type Received = [Tick; 2];

/// The entities at each recent snapshot.
#[derive(Default)]
pub struct Frames<E> {
    past: VecDeque<(Tick, Frame<E>)>,
    /// Each slot's updates to the newest frame. Clients with a like round trip need the same ones.
    updates: FxHashMap<(u16, Received), Span>,
    bits: Writer,
}

impl<E: Record> Frames<E> {
    /// Records the entities at `tick`, which the next snapshots will be of.
    pub fn capture(&mut self, tick: Tick, entities: impl Iterator<Item = (EntityId, E)>) {
        let mut frame = Frame::new();
        while let Some((_, expired)) = self.past.pop_front_if(|(at, _)| tick.since(*at) > HISTORY_TICKS) {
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
        self.past.push_back((tick, frame));
    }

    pub(super) fn newest(&self) -> (Tick, &[Option<(u8, E)>]) {
        self.past.back().map_or((Tick(0), &[]), |(tick, frame)| (*tick, frame))
    }

    /// The update of an occupied slot, as a part of [`Self::bits`].
    #[inline]
    pub(super) fn update(&mut self, index: u16, received: Received) -> Span {
        self.updates.get(&(index, received)).copied().unwrap_or_else(|| self.encode(index, received))
    }

    pub(super) fn bits(&self) -> &Writer {
        &self.bits
    }

    #[inline(never)]
    fn encode(&mut self, index: u16, received: Received) -> Span {
        let (tick, frame) = self.newest();
        let (generation, state) = frame[usize::from(index)].expect("only what exists is sent");
        let [last, before] = received.map(|at| Some((at, self.state(at, index.into(), generation)?)));
        let basis = match (last, before) {
            (Some(last), Some(before)) => Basis::Course(last, before),
            (Some((_, last)), None) => Basis::State(last),
            (None, _) => Basis::Nothing(generation),
        };
        let span = self.bits.span(|out| update::write(out, tick, basis, &state));
        self.updates.insert((index, received), span);
        span
    }

    /// A slot's state at `tick`, if that is still known and it was the same entity then.
    fn state(&self, tick: Tick, index: usize, generation: u8) -> Option<E> {
        let (_, frame) = self.past.iter().rev().take_while(|it| it.0 >= tick).find(|it| it.0 == tick)?;
        let (then, state) = (*frame.get(index)?)?;
        (then == generation && tick != Tick(0)).then_some(state)
    }
}
