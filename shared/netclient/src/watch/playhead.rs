//! One game's round at one moment of a replay, seen through one seat. It holds only the frames round that moment.

use std::any::Any;
use std::collections::{BTreeMap, VecDeque};
use std::mem::take;
use std::sync::Arc;

use glam::Vec3;
use sortie_core::{
    Audience, Between, EntityId, Game, Loaded, PlayerId, PlayerKind, Recorded, Replica, Score, Tick,
};
use sortie_replay::{Frame, Keyframe, Part, PartPlace, PartReader, Player, Replay, ReplayError};

use super::auto_camera::Candidate;
use crate::state::MAX_EFFECTS;
use crate::{RequiredFile, View};

/// Frames are kept for this long after they have passed. It covers any view lag that a replay can hold.
const KEPT_TICKS: u32 = 66;

type NewPlayhead = fn(&Replay) -> Box<dyn AnyPlayhead>;

/// For each game, by name, the function that makes its playhead.
#[derive(Clone, Default)]
pub(crate) struct GamePlayheads(Vec<(&'static str, NewPlayhead)>);

/// A [`Playhead`] of whichever game.
pub(super) trait AnyPlayhead: Any + Send {
    fn game(&self) -> &'static str;
    /// The file that the round is waiting for, once a seek has found that it needs one.
    fn required_file(&self) -> Option<RequiredFile>;
    fn supply_file(&mut self, file: Loaded);
    /// Builds the round afresh at `tick`, through the `preferred` seat if that is taken then. It gives no effects.
    fn seek(
        &mut self,
        replay: &mut Replay,
        tick: Tick,
        preferred: Option<PlayerId>,
    ) -> Result<(), ReplayError>;
    /// Plays on to `tick`. Returns false if it cannot, and needs a seek: its seat is empty, the `preferred` one is
    /// taken again, or parts were lost.
    fn play_to(
        &mut self,
        replay: &mut Replay,
        tick: Tick,
        preferred: Option<PlayerId>,
    ) -> Result<bool, ReplayError>;
    /// The seat that is looked through, once the round is open.
    fn seat(&self) -> Option<PlayerId>;
    fn scoreboard(&self) -> Vec<(&Player, Score)>;
    fn candidates(&self) -> Vec<Candidate>;
    /// The tick of the last frame before `position`, or of the first after it.
    fn neighbouring_frame(&self, position: f64, is_forward: bool) -> Option<Tick>;
    /// What will not look as it did when the round was played.
    fn notice(&self) -> Option<&str>;
}

pub(super) struct Playhead<G: Recorded> {
    reader: PartReader<G>,
    file: Option<Loaded>,
    required_file: Option<RequiredFile>,
    notice: Option<String>,
    /// Where the first part that is not in `frames` is.
    next_part: Option<PartPlace>,
    /// The frames from a little before the moment to a little after it.
    frames: VecDeque<Frame<G>>,
    /// How many of those have been applied. The last of them is the current frame.
    applied: usize,
    /// The tick of a frame to come, before which parts were lost.
    gap_ends_at: Option<Tick>,
    players: BTreeMap<PlayerId, Player>,
    round: Option<OpenRound<G>>,
    /// The effects that the renderer has not taken.
    effects: VecDeque<(Tick, G::Effect)>,
}

/// What has happened by a frame, since the one before.
struct News<G: Game> {
    tick: Tick,
    effects: Vec<(Tick, G::Effect)>,
    events: Vec<(Audience, G::Event)>,
}

struct OpenRound<G: Game> {
    seat: PlayerId,
    replica: G::Replica,
}

impl GamePlayheads {
    pub(crate) fn add<G: Recorded>(&mut self) {
        self.0.push((G::NAME, |replay| Box::new(Playhead::<G>::new(replay))));
    }

    pub(super) fn playhead_for(&self, replay: &Replay) -> Result<Box<dyn AnyPlayhead>, ReplayError> {
        let game = &replay.header().game;
        let unknown = || ReplayError::Unplayable(format!("there is no game called {game:?}; update Sortie"));
        let (_, new) = self.0.iter().find(|(name, _)| name == game).ok_or_else(unknown)?;
        Ok(new(replay))
    }
}

impl<G: Recorded> Playhead<G> {
    fn new(replay: &Replay) -> Self {
        Self {
            reader: PartReader::new(&replay.header().schema),
            file: None,
            required_file: None,
            notice: None,
            next_part: None,
            frames: VecDeque::new(),
            applied: 0,
            gap_ends_at: None,
            players: BTreeMap::new(),
            round: None,
            effects: VecDeque::new(),
        }
    }

    pub(super) fn replica(&self) -> Option<&G::Replica> {
        self.round.as_ref().map(|round| &round.replica)
    }

    pub(super) fn take_effects(&mut self) -> Vec<(Tick, G::Effect)> {
        self.effects.drain(..).collect()
    }

    /// What to draw at `position`. With `rewinds_others`, the others are where the seat's player saw them.
    pub(super) fn view(&self, position: f64, rewinds_others: bool) -> Option<View<G>> {
        let OpenRound { seat, replica } = self.round.as_ref()?;
        let (earlier, later, fraction) = self.frames_round(position)?;
        let from = earlier.seat(*seat)?;
        let life = |own| replica.avatar_place(own).map(|place| place.life);
        let to = later.seat(*seat).filter(|to| life(&to.own) == life(&from.own)).unwrap_or(from);
        let lag_ticks = from.view_lag_ticks + (to.view_lag_ticks - from.view_lag_ticks) * fraction;
        let others_tick = if rewinds_others { (position - f64::from(lag_ticks)).max(0.0) } else { position };
        Some(View {
            tick: position,
            own: Between { from: from.own, to: to.own, fraction },
            confirmed: (earlier.tick, from.own),
            input: G::aiming_input(Between { from: from.aim, to: to.aim, fraction }),
            correction: Vec3::ZERO,
            others_tick,
            others: self.entities_at(others_tick, *seat),
        })
    }

    fn entities_at(&self, position: f64, seat: PlayerId) -> Vec<(EntityId, Between<G::Entity>)> {
        let Some((earlier, later, fraction)) = self.frames_round(position) else { return Vec::new() };
        let shown = earlier.entities.iter().filter(|(id, entity)| G::watcher_sees(seat, *id, entity));
        let interpolate = |&(id, from): &(EntityId, G::Entity)| {
            let next = later.entities.binary_search_by_key(&id, |(id, _)| *id);
            (id, Between { from, to: next.map_or(from, |index| later.entities[index].1), fraction })
        };
        shown.map(interpolate).collect()
    }

    /// The frames on either side of `position`, and how far it is from the first to the second. At a frame's own tick,
    /// both are that frame.
    fn frames_round(&self, position: f64) -> Option<(&Frame<G>, &Frame<G>, f32)> {
        let passed = self.frames.partition_point(|frame| f64::from(frame.tick.0) <= position);
        let earlier = self.frames.get(passed.saturating_sub(1))?;
        let start = f64::from(earlier.tick.0);
        Some(match self.frames.get(passed).filter(|_| position > start) {
            Some(later) => (earlier, later, ((position - start) / (f64::from(later.tick.0) - start)) as f32),
            None => (earlier, earlier, 0.0),
        })
    }

    fn current_frame(&self) -> Option<&Frame<G>> {
        self.frames.get(self.applied.checked_sub(1)?)
    }

    fn read_part(&mut self, replay: &mut Replay) -> Result<Option<Part<G>>, ReplayError> {
        let Some(place) = &mut self.next_part else { return Ok(None) };
        replay.next_part(place)?.map(|part| self.reader.read(part)).transpose()
    }

    /// Moves on to the next frame if that is no later than `tick`, and takes what happened in it. It stops short of a gap.
    fn next_frame(&mut self, replay: &mut Replay, tick: Tick) -> Result<Option<News<G>>, ReplayError> {
        if self.applied == self.frames.len()
            && let Some(part) = self.read_part(replay)?
        {
            let follows_gap = part.keyframe.is_some_and(|keyframe| keyframe.follows_gap);
            self.gap_ends_at = part.frames.first().map(|frame| frame.tick).filter(|_| follows_gap);
            self.frames.extend(part.frames.into_iter().filter_map(Arc::into_inner));
        }
        let is_next = |frame: &&mut Frame<G>| frame.tick <= tick && Some(frame.tick) != self.gap_ends_at;
        let Some(frame) = self.frames.get_mut(self.applied).filter(is_next) else { return Ok(None) };
        self.applied += 1;
        self.players.extend(take(&mut frame.joined).into_iter().map(|player| (player.id, player)));
        let news =
            News { tick: frame.tick, effects: take(&mut frame.effects), events: take(&mut frame.events) };
        while self.frames.get(1).is_some_and(|second| news.tick.since(second.tick) >= KEPT_TICKS) {
            self.frames.pop_front();
            self.applied -= 1;
        }
        Ok(Some(news))
    }

    /// Makes the first frame of the part at `place` the current one, and returns its set-up document.
    fn start_at(&mut self, replay: &mut Replay, place: PartPlace) -> Result<G::Setup, ReplayError> {
        self.next_part = Some(place);
        let Some(Part { keyframe: Some(Keyframe { players, setup, .. }), frames }) =
            self.read_part(replay)?
        else {
            return Err(ReplayError::Damaged("a keyframe is missing".into()));
        };
        self.players = players.into_iter().map(|player| (player.id, player)).collect();
        self.frames = frames.into_iter().filter_map(Arc::into_inner).collect();
        self.applied = 1;
        self.gap_ends_at = None;
        Ok(setup)
    }

    fn has_reached_gap(&self, tick: Tick) -> bool {
        self.gap_ends_at.is_some_and(|end| end <= tick)
    }

    /// The preferred seat if it is taken, or else the one that was followed, or else a person's before a bot's.
    fn choose_seat(&self, preferred: Option<PlayerId>, followed: Option<PlayerId>) -> Option<PlayerId> {
        let kind = |id| self.players.get(&id).map_or(PlayerKind::FillIn, |player| player.kind);
        let seats = self.current_frame()?.seats.iter().rev().map(|(id, _)| *id);
        seats.max_by_key(|&id| (Some(id) == preferred, Some(id) == followed, kind(id)))
    }

    /// Fits a set-up document to this release, and gives it its file. Returns false if that is still to be supplied.
    fn prepare(&mut self, setup: &mut G::Setup) -> bool {
        self.notice = G::adopt_setup(setup);
        match (G::attachment(setup), &self.file) {
            (Some((attachment, _)), Some(file)) => attachment.fill(file.clone()),
            (Some((attachment, load)), None) => {
                self.required_file = Some(RequiredFile { id: attachment.id(), load });
            }
            (None, _) => {}
        }
        self.required_file.is_none()
    }
}

impl<G: Game> OpenRound<G> {
    /// Applies those of the events that are for the seat, and returns their effects.
    fn apply(&mut self, events: Vec<(Audience, G::Event)>) -> Vec<G::Effect> {
        let mut effects = Vec::new();
        for (_, event) in events.into_iter().filter(|(audience, _)| audience.includes(self.seat)) {
            self.replica.apply(event, &mut effects);
        }
        effects
    }
}

impl<G: Recorded> AnyPlayhead for Playhead<G> {
    fn game(&self) -> &'static str {
        G::NAME
    }

    fn required_file(&self) -> Option<RequiredFile> {
        self.required_file
    }

    fn supply_file(&mut self, file: Loaded) {
        self.file = Some(file);
        self.required_file = None;
    }

    fn seek(
        &mut self,
        replay: &mut Replay,
        tick: Tick,
        preferred: Option<PlayerId>,
    ) -> Result<(), ReplayError> {
        let followed = self.round.take().map(|round| round.seat);
        self.effects.clear();
        let Some(place) = replay.start_for(tick) else { return Ok(()) };
        let mut setup = self.start_at(replay, place)?;
        // The replica is opened for one seat, and which seats are taken is known only at the end.
        let mut events = Vec::new();
        while let Some(news) = self.next_frame(replay, tick)? {
            events.extend(news.events);
        }
        if let Some(place) = replay.keyframe_at(tick).filter(|_| self.has_reached_gap(tick)) {
            setup = self.start_at(replay, place)?;
            events.clear();
            while let Some(news) = self.next_frame(replay, tick)? {
                events.extend(news.events);
            }
        }

        let nobody = || ReplayError::Damaged("a frame has nobody in it".into());
        let seat = self.choose_seat(preferred, followed).ok_or_else(nobody)?;
        if self.prepare(&mut setup) {
            let replica = G::Replica::open(setup, seat).map_err(|cause| ReplayError::Unplayable(cause.0))?;
            self.round.insert(OpenRound { seat, replica }).apply(events);
        }
        Ok(())
    }

    fn play_to(
        &mut self,
        replay: &mut Replay,
        tick: Tick,
        preferred: Option<PlayerId>,
    ) -> Result<bool, ReplayError> {
        while let Some(news) = self.next_frame(replay, tick)? {
            let is_taken =
                |seat: &PlayerId| self.current_frame().is_some_and(|frame| frame.seat(*seat).is_some());
            let wanted = preferred.filter(is_taken).or(self.seat().filter(is_taken));
            let Some(round) = self.round.as_mut().filter(|round| Some(round.seat) == wanted) else {
                return Ok(false);
            };
            self.effects.extend(round.apply(news.events).into_iter().map(|effect| (news.tick, effect)));
            self.effects
                .extend(news.effects.into_iter().filter(|(_, effect)| G::watcher_gets(round.seat, effect)));
            self.effects.drain(..self.effects.len().saturating_sub(MAX_EFFECTS));
        }
        Ok(!self.has_reached_gap(tick))
    }

    fn seat(&self) -> Option<PlayerId> {
        self.round.as_ref().map(|round| round.seat)
    }

    fn scoreboard(&self) -> Vec<(&Player, Score)> {
        let seats = self.current_frame().into_iter().flat_map(|frame| &frame.seats);
        seats.filter_map(|(id, seat)| Some((self.players.get(id)?, seat.score))).collect()
    }

    fn candidates(&self) -> Vec<Candidate> {
        let seats = self.current_frame().into_iter().flat_map(|frame| &frame.seats);
        seats
            .map(|(id, seat)| Candidate {
                id: *id,
                is_in_play: G::is_in_play(&seat.own)
                    && self.replica().is_none_or(|replica| G::is_seat_in_play(replica, *id)),
                points: seat.score.points,
            })
            .collect()
    }

    fn neighbouring_frame(&self, position: f64, is_forward: bool) -> Option<Tick> {
        let mut ticks = self.frames.iter().map(|frame| frame.tick);
        if is_forward {
            ticks.find(|tick| f64::from(tick.0) > position)
        } else {
            ticks.rfind(|tick| f64::from(tick.0) < position)
        }
    }

    fn notice(&self) -> Option<&str> {
        self.notice.as_deref()
    }
}
