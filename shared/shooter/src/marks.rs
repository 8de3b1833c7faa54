//! Relays a player's ping to their own side, and to nobody else.

use std::time::Duration;

use sortie_core::{Audience, Coarse, PlayerId, Rate, RateLimiter, TICK};

use crate::world::World;
use crate::{Event, Fighter, Mark};

const RATE: Rate = Rate { burst: 3, interval: Duration::from_secs(1) };
/// A mark may be this far outside the map's bounds, as one on an enemy in the air can be.
const MARGIN_M: f32 = 20.0;

#[derive(Default)]
pub(crate) struct MarkRelay(RateLimiter<PlayerId>);

impl MarkRelay {
    /// Sends a mark to everyone who is not hostile to its maker. One that is outside the map, or that comes too
    /// soon, is dropped.
    pub(crate) fn relay(
        &mut self,
        world: &World,
        by: PlayerId,
        at: Coarse,
        enemy: Option<Fighter>,
        events: &mut Vec<(Audience, Event)>,
    ) {
        let (low, high) = world.map.solid.bounds();
        let is_in_map = at.get().distance(at.get().clamp(low, high)) <= MARGIN_M;
        if !is_in_map || !self.0.try_spend_all(&[(by, RATE)], TICK * world.now.0) {
            return;
        }
        let is_hostile = |who| world.hostility.are_hostile(Fighter::Player(by), who);
        let mark =
            Mark { by, at, enemy: enemy.filter(|&who| is_hostile(who)), is_call: false, made_at: world.now };
        let friends = world.players.keys().filter(|&&id| !is_hostile(Fighter::Player(id)));
        events.extend(friends.map(|&id| (Audience::Only(id), Event::Mark(mark))));
    }
}
