//! The kill cams that wait to be sent, and the cutting of one down to what its victim may see.

use std::collections::VecDeque;
use std::sync::Arc;

use sortie_core::{Audience, Highlight, HighlightKind, KillCamFilter, PlayerId, Recorded, TICK_HZ, Tick};
use sortie_replay::{Frame, Player, Seat};

use super::footage::Footage;
use super::history::{Excerpt, History};

/// A kill cam lasts this long, unless its victim would be back in play by then.
const LENGTH_TICKS: u32 = 12 * TICK_HZ / 5;
/// It runs on for this long after the kill, in which the killer sees the victim fall.
const AFTER_KILL_TICKS: u32 = 3 * TICK_HZ / 10;
/// It ends this long before the respawn, which allows for one lost datagram.
const SLACK_TICKS: u32 = 3 * TICK_HZ / 10;
/// A shorter one would be only a flash, and is not sent.
const MIN_LENGTH_TICKS: u32 = 2 * TICK_HZ / 3;

/// The kills in order of time. There is at most one for each victim.
pub(super) struct KillCams<G: Recorded>(VecDeque<Kill<G>>);

struct Kill<G: Recorded> {
    at: Tick,
    killer: Player,
    victim: PlayerId,
    filter: Box<dyn KillCamFilter<G>>,
}

impl<G: Recorded> Default for KillCams<G> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<G: Recorded> KillCams<G> {
    pub(super) fn queue(
        &mut self,
        at: Tick,
        killer: Player,
        victim: PlayerId,
        filter: Box<dyn KillCamFilter<G>>,
    ) {
        self.0.retain(|kill| kill.victim != victim);
        self.0.push_back(Kill { at, killer, victim, filter });
    }

    /// Drops the kills that a player who has left had a part in.
    pub(super) fn forget(&mut self, player: PlayerId) {
        self.0.retain(|kill| kill.victim != player && kill.killer.id != player);
    }

    /// Cuts the oldest kill cam if all of it has happened, and says whom it is for.
    pub(super) fn cut_next(&mut self, history: &History<G>) -> Option<(PlayerId, Footage<G>)> {
        let now = history.newest_tick()?;
        let kill = self.0.pop_front_if(|kill| now >= kill.at + AFTER_KILL_TICKS)?;
        Some((kill.victim, kill.cut(history, now)?))
    }
}

impl<G: Recorded> Kill<G> {
    fn cut(self, history: &History<G>, now: Tick) -> Option<Footage<G>> {
        let length = self.filter.respawn_at().since(now + SLACK_TICKS).min(LENGTH_TICKS);
        let last = self.at + AFTER_KILL_TICKS;
        let is_same_life = |frame: &Frame<G>| {
            frame.seat(self.killer.id).is_some_and(|seat| self.filter.is_same_life(&seat.own))
        };
        let seats = [self.killer.id, self.victim];
        let Excerpt { setup, frames } =
            history.excerpt([last.back(length), self.at, last], &seats, is_same_life)?;
        if frames.last()?.tick.since(frames.first()?.tick) < MIN_LENGTH_TICKS {
            return None;
        }
        let frames = frames.iter().map(|frame| self.filtered(frame).map(Arc::new)).collect::<Option<_>>()?;
        let highlight =
            Highlight { kind: HighlightKind::Kill, player: self.killer.id, other: Some(self.victim) };
        Some(Footage {
            highlight,
            player: self.killer,
            actors: seats.into(),
            excerpt: Excerpt { setup, frames },
        })
    }

    fn filtered(&self, frame: &Frame<G>) -> Option<Frame<G>> {
        let killer = frame.seat(self.killer.id)?;
        let own = self.filter.own(&killer.own);
        let is_shown = |(audience, event): &&(Audience, G::Event)| {
            *audience == Audience::Everyone && self.filter.shows_event(event)
        };
        Some(Frame {
            tick: frame.tick,
            entities: self.filter.entities(&frame.entities),
            seats: vec![(self.killer.id, Seat { own, ..*killer })],
            joined: Vec::new(),
            effects: self.filter.effects(&frame.effects),
            events: frame.events.iter().filter(is_shown).cloned().collect(),
        })
    }
}
