//! A game for tests, whose highlights happen on command. Its entities move at random, so no clip of them compresses.

use std::cell::Cell;
use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use sortie_core::{
    Brain, Decision, EntityId, Game, Highlight, HighlightKind, Interest, KillCamFilter, Observation, Outbox,
    Outcome, PlayerId, PlayerKind, Recorded, Replica, Rng, Score, SetupError, TICK_HZ, Tick, UserCommand,
};
use sortie_netclient::Games;
use sortie_server::{Playlist, RoomConfig};
use sortie_tests::Guest;

#[derive(Default)]
pub(super) struct Scripted {
    players: BTreeSet<PlayerId>,
    entity_count: u16,
    now: Tick,
    is_over: bool,
    is_seamless: bool,
    pub(super) frames_captured: Cell<u32>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Cue {
    /// The sender earns a highlight.
    Earn(HighlightKind),
    /// The sender kills everyone else.
    KillAll,
    /// The round ends, and is seamless or is not.
    End { is_seamless: bool },
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Happening {
    Highlight(HighlightKind, PlayerId, Option<PlayerId>),
    Noise(u64),
}

/// The game's replica and its bot. Neither does anything.
pub(super) struct Idle;

/// Shows nothing but the killer's seat, until that tick.
struct EmptyKillCam(Tick);

impl Scripted {
    pub(super) fn room(entity_count: u16) -> RoomConfig {
        let playlist = Playlist::of("scripted", "plain", move |_| Self { entity_count, ..Self::default() });
        RoomConfig { max_players: 255, ..RoomConfig::new("a", playlist) }
    }

    pub(super) fn guest(name: &str) -> Guest {
        Guest { games: Games::default().with::<Self>(), ..Guest::person(name) }
    }
}

impl Game for Scripted {
    const NAME: &'static str = "scripted";

    type Setup = ();
    type Input = ();
    type Own = ();
    type Entity = i32;
    type Effect = Happening;
    type Command = Cue;
    type Event = ();
    type Replica = Idle;
    type Brain = Idle;
    type SavedPlayer = ();

    fn join(&mut self, player: PlayerId, _: PlayerKind, _: &mut Outbox<Self>) {
        self.players.insert(player);
    }

    fn leave(&mut self, player: PlayerId, _: &mut Outbox<Self>) {
        self.players.remove(&player);
    }

    fn rejoin(&mut self, player: PlayerId, kind: PlayerKind, (): (), out: &mut Outbox<Self>) {
        self.join(player, kind, out);
    }

    fn is_seamless(&self) -> bool {
        self.is_seamless
    }

    fn setup(&self, _: PlayerId) {}

    fn command(&mut self, player: PlayerId, cue: Cue, out: &mut Outbox<Self>) {
        match cue {
            Cue::Earn(kind) => out.effects.push(Happening::Highlight(kind, player, None)),
            Cue::KillAll => {
                for &victim in self.players.iter().filter(|&&other| other != player) {
                    out.effects.push(Happening::Highlight(HighlightKind::Kill, player, Some(victim)));
                }
            }
            Cue::End { is_seamless } => {
                self.is_over = true;
                self.is_seamless = is_seamless;
            }
        }
    }

    fn step(&mut self, tick: Tick, _: &[UserCommand<()>], out: &mut Outbox<Self>) {
        self.now = tick;
        let mut rng = Rng::new(tick.0.into());
        out.effects.extend((0..self.entity_count / 64).map(|_| Happening::Noise(rng.seed())));
    }

    fn own(&self, _: PlayerId) {}

    fn entities(&self) -> impl Iterator<Item = (EntityId, i32)> {
        std::iter::empty()
    }

    fn interest(&self, _: PlayerId, _: EntityId, _: &i32) -> Interest {
        Interest::Hidden
    }

    fn sends_effect(&self, _: PlayerId, _: &Happening) -> bool {
        false
    }

    fn score(&self, _: PlayerId) -> Score {
        Score::default()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.is_over.then_some(Outcome::Ranked)
    }
}

impl Recorded for Scripted {
    type Aim = ();

    const HAS_CLIPS: bool = true;

    fn recorded_entities(&self) -> impl Iterator<Item = (EntityId, i32)> {
        self.frames_captured.update(|count| count + 1);
        let mut rng = Rng::new(self.now.0.into());
        (0..self.entity_count).map(move |index| (EntityId { index, generation: 0 }, rng.seed() as i32))
    }

    fn highlight(effect: &Happening) -> Option<Highlight> {
        let Happening::Highlight(kind, player, other) = *effect else { return None };
        Some(Highlight { kind, player, other })
    }

    /// The last slots are the nearest.
    fn entity_distance_m((): &(), _: &[PlayerId], id: EntityId, _: &i32) -> f32 {
        (EntityId::SLOTS - usize::from(id.index)) as f32
    }

    fn kill_cam(
        &self,
        _: PlayerId,
        _: PlayerId,
        _: &[(Tick, Happening)],
    ) -> Option<Box<dyn KillCamFilter<Self>>> {
        Some(Box::new(EmptyKillCam(self.now + 3 * TICK_HZ)))
    }
}

impl KillCamFilter<Scripted> for EmptyKillCam {
    fn respawn_at(&self) -> Tick {
        self.0
    }

    fn is_same_life(&self, (): &()) -> bool {
        true
    }

    fn own(&self, (): &()) {}

    fn entities(&self, _: &[(EntityId, i32)]) -> Vec<(EntityId, i32)> {
        Vec::new()
    }

    fn effects(&self, _: &[(Tick, Happening)]) -> Vec<(Tick, Happening)> {
        Vec::new()
    }

    fn shows_event(&self, (): &()) -> bool {
        false
    }
}

impl Replica<Scripted> for Idle {
    fn open((): (), _: PlayerId) -> Result<Self, SetupError> {
        Ok(Self)
    }
}

impl Brain<Scripted> for Idle {
    fn new(_: u64) -> Self {
        Self
    }

    fn think(&mut self, _: &Observation<'_, Scripted>) -> Decision<Scripted> {
        Decision { input: (), command: None }
    }
}
