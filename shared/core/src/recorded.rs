//! What a game says about being watched: in a replay, by a spectator, or in a kill cam.

use crate::{Between, EntityId, Game, Highlight, KillCamFilter, PlayerId, Record, Tick};

/// A game that can be recorded and watched.
///
/// A recording is all-seeing. It holds every entity, every player's own state and every effect, and a watcher
/// looks at it through one player's seat at a time. It must open in later releases, whose rules may differ, so it holds
/// what happened and nothing from which a rule would have to work that out. The set-up document, the effects and the
/// events are stored as JSON: a field that is added to one needs a default, and a renamed one needs an alias.
pub trait Recorded: Game {
    /// Where a player looks. It is the only part of their input that is recorded.
    type Aim: Record;

    /// The part of an input that is recorded.
    fn aim(_input: &Self::Input) -> Self::Aim {
        Self::Aim::default()
    }

    /// An input that aims that way and does nothing else, for a watcher's camera to follow.
    fn aiming_input(_aim: Between<Self::Aim>) -> Self::Input {
        Self::Input::default()
    }

    /// Whether a spectator could tell a player something that the round hides from them.
    fn has_secrets(&self) -> bool {
        false
    }

    /// The current state of the round, from which a watcher opens a replica for any seat.
    fn recorded_setup(&self) -> Self::Setup {
        self.setup(PlayerId::default())
    }

    /// The entities that exist.
    fn recorded_entities(&self) -> impl Iterator<Item = (EntityId, Self::Entity)> {
        self.entities()
    }

    /// A player's own state, with the truth in place of whatever the round keeps from them.
    fn recorded_own(&self, player: PlayerId) -> Self::Own {
        self.own(player)
    }

    /// Whether an event that players are sent is recorded too. A game can record others in its place, through
    /// [`Outbox::recorded_events`](crate::Outbox::recorded_events).
    fn is_recorded(_event: &Self::Event) -> bool {
        true
    }

    /// Fits a recorded set-up document to this release. Returns a sentence for the viewer if something will not look
    /// as it did.
    fn adopt_setup(_setup: &mut Self::Setup) -> Option<String> {
        None
    }

    /// What an effect counts as on a timeline.
    fn highlight(_effect: &Self::Effect) -> Option<Highlight> {
        None
    }

    /// Whether a watcher who looks through `seat` is shown an entity. The seat's own body is drawn from its own state.
    fn watcher_sees(_seat: PlayerId, _id: EntityId, _entity: &Self::Entity) -> bool {
        true
    }

    /// Whether a watcher who looks through `seat` is shown an effect.
    fn watcher_gets(_seat: PlayerId, _effect: &Self::Effect) -> bool {
        true
    }

    /// Whether a player is in play, and so is worth following.
    fn is_in_play(_own: &Self::Own) -> bool {
        true
    }

    /// The same as [`is_in_play`](Self::is_in_play), for a game whose replica knows. Both must hold.
    fn is_seat_in_play(_replica: &Self::Replica, _seat: PlayerId) -> bool {
        true
    }

    /// Whether people are sent clips of a round: kill cams, and its best moment.
    const HAS_CLIPS: bool = false;

    /// How far an entity is from the player through whose seat a clip is seen, as a clip keeps only the nearest. It is 0
    /// for what belongs to the `actors`, whom the clip is about.
    fn entity_distance_m(
        _own: &Self::Own,
        _actors: &[PlayerId],
        _id: EntityId,
        _entity: &Self::Entity,
    ) -> f32 {
        0.0
    }

    /// The same for an effect.
    fn effect_distance_m(_own: &Self::Own, _actors: &[PlayerId], _effect: &Self::Effect) -> f32 {
        0.0
    }

    /// What `victim` may see of a [kill](crate::HighlightKind::Kill) that is among the newest `effects`, if it is one to
    /// show. A kill cam opens with the [`recorded_setup`](Self::recorded_setup), so that must hold no secret.
    fn kill_cam(
        &self,
        _killer: PlayerId,
        _victim: PlayerId,
        _effects: &[(Tick, Self::Effect)],
    ) -> Option<Box<dyn KillCamFilter<Self>>> {
        None
    }
}
