//! Relays a player's pings, calls for help and answers to their own side, and to nobody else.

use std::collections::BTreeMap;
use std::time::Duration;

use sortie_core::{Audience, Coarse, PlayerId, Rate, RateLimiter, TICK, Tick};

use crate::world::World;
use crate::{Answer, Event, Fighter, Mark};

const MARK_RATE: Rate = Rate { burst: 3, interval: Duration::from_secs(1) };
const ANSWER_RATE: Rate = Rate { burst: 2, interval: Duration::from_secs(2) };
/// A mark may be this far outside the map's bounds, as one on an enemy in the air can be.
const MARGIN_M: f32 = 20.0;

#[derive(Default)]
pub(crate) struct MarkRelay {
    marks: RateLimiter<PlayerId>,
    answers: RateLimiter<PlayerId>,
    /// The latest mark of each player who has made one.
    latest: BTreeMap<PlayerId, Mark>,
}

impl MarkRelay {
    /// Sends a mark to everyone who is not hostile to its maker. One that is outside the map, or that comes too
    /// soon, is dropped. From a downed player, it is a [call](Self::call).
    pub(crate) fn relay(
        &mut self,
        world: &mut World,
        by: PlayerId,
        at: Coarse,
        enemy: Option<Fighter>,
        events: &mut Vec<(Audience, Event)>,
    ) {
        if is_downed(world, by) {
            return self.call(world, by, events);
        }
        let (low, high) = world.map.solid.bounds();
        let is_in_map = at.get().distance(at.get().clamp(low, high)) <= MARGIN_M;
        if !is_in_map || !self.marks.try_spend_all(&[(by, MARK_RATE)], TICK * world.now.0) {
            return;
        }
        let enemy = enemy.filter(|&who| world.hostility.are_hostile(Fighter::Player(by), who));
        world.spot(by, enemy);
        let mark = Mark { by, at, enemy, is_call: false, made_at: world.now };
        self.send(world, mark, events);
    }

    /// Tells the party where a downed player lies. A call from anyone else is dropped.
    pub(crate) fn call(&mut self, world: &World, by: PlayerId, events: &mut Vec<(Audience, Event)>) {
        if is_downed(world, by) && self.marks.try_spend_all(&[(by, MARK_RATE)], TICK * world.now.0) {
            let at = Coarse::new(world.players[&by].feet());
            let mark = Mark { by, at, enemy: None, is_call: true, made_at: world.now };
            self.send(world, mark, events);
        }
    }

    /// Sends an answer to its maker's side, unless it comes too soon.
    pub(crate) fn answer(
        &mut self,
        world: &World,
        by: PlayerId,
        answer: Answer,
        events: &mut Vec<(Audience, Event)>,
    ) {
        if self.answers.try_spend_all(&[(by, ANSWER_RATE)], TICK * world.now.0) {
            send_to_side(world, by, &Event::Answer(by, answer), events);
        }
    }

    /// The marks that are still shown, to whichever side.
    pub(crate) fn shown(&self, now: Tick) -> impl Iterator<Item = Mark> {
        self.latest.values().copied().filter(move |mark| now.since(mark.made_at) < Mark::LASTS_TICKS)
    }

    fn send(&mut self, world: &World, mark: Mark, events: &mut Vec<(Audience, Event)>) {
        self.latest.insert(mark.by, mark);
        send_to_side(world, mark.by, &Event::Mark(mark), events);
    }
}

fn is_downed(world: &World, id: PlayerId) -> bool {
    world.setup.rules.is_cooperative() && world.players.get(&id).is_some_and(|player| !player.is_alive())
}

fn send_to_side(world: &World, by: PlayerId, event: &Event, events: &mut Vec<(Audience, Event)>) {
    let is_friend = |&&id: &&PlayerId| !world.hostility.are_hostile(Fighter::Player(by), Fighter::Player(id));
    events.extend(world.players.keys().filter(is_friend).map(|&id| (Audience::Only(id), event.clone())));
}
