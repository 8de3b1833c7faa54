//! The controls of a replay, and what they leave on the screen.

use std::any::Any;
use std::time::Duration;

use sortie_core::{Loaded, PlayerId, Recorded, TICK_HZ, Tick};
use sortie_protocol::{Member, Phase, Standing};
use sortie_replay::{Replay, ReplayError};

use super::auto_camera::AutoCamera;
use super::playhead::{AnyPlayhead, Playhead};
use super::{GamePlayheads, Speed};
use crate::clock_sync::to_ticks;
use crate::{Games, RequiredFile, RoomState, RoundInfo, View};

/// A spectator stays this far behind the newest frame. It bridges a late part, and lets the camera look ahead.
const LIVE_BUFFER_TICKS: f64 = 3.5 * TICK_HZ as f64;
/// One who falls further behind than this, as in a hidden tab, skips forward.
const MAX_LIVE_BUFFER_TICKS: f64 = 9.0 * TICK_HZ as f64;

/// Who decides what is looked at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Camera {
    /// It stays with one player, and shows the others where that player saw them.
    #[default]
    Follow,
    /// The same, but it cuts to whoever is about to do something.
    Auto,
    /// The watcher flies it. A seat is still looked through, for the sides and the scores.
    Free,
}

/// Plays a replay, a live stream or a clip.
///
/// Call [`advance`](Self::advance) once a frame. Positions are in the game's ticks. The methods that take a game `G` give
/// nothing if the replay is of another. After an error the viewer is of no more use.
pub struct Viewer {
    games: GamePlayheads,
    replay: Replay,
    playhead: Box<dyn AnyPlayhead>,
    position: f64,
    speed: Speed,
    is_paused: bool,
    /// Whether a live stream has run dry, and is waited for.
    is_buffering: bool,
    camera: Camera,
    auto_camera: AutoCamera,
    /// The seat that was last asked for, or else the first that was shown. Another is looked through while that is empty.
    preferred_seat: Option<PlayerId>,
    cuts: u32,
    /// How many replays this viewer has been given.
    serial: u32,
}

impl Viewer {
    /// A viewer at the start of the replay, which follows its first person.
    pub fn new(replay: Replay, games: &Games) -> Result<Self, ReplayError> {
        let mut viewer = Self {
            games: games.playheads.clone(),
            playhead: games.playheads.playhead_for(&replay)?,
            replay,
            position: 0.0,
            speed: Speed::NORMAL,
            is_paused: false,
            is_buffering: true,
            camera: Camera::default(),
            auto_camera: AutoCamera::default(),
            preferred_seat: None,
            cuts: 0,
            serial: 1,
        };
        viewer.seek(0.0)?;
        Ok(viewer)
    }

    /// Goes on to the next round of a live stream, with the same camera.
    pub fn next_round(&mut self, replay: Replay) -> Result<(), ReplayError> {
        self.playhead = self.games.playhead_for(&replay)?;
        self.replay = replay;
        self.serial += 1;
        self.is_buffering = true;
        self.seek(0.0)
    }

    /// The replay, for its header, its length and its highlights.
    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    /// The replay, to take its map from or to add a live stream's bytes to.
    pub fn replay_mut(&mut self) -> &mut Replay {
        &mut self.replay
    }

    /// The file without which the round cannot open.
    pub fn required_file(&self) -> Option<RequiredFile> {
        self.playhead.required_file()
    }

    /// Opens the round with the file that it is waiting for.
    pub fn supply_file(&mut self, file: Loaded) -> Result<(), ReplayError> {
        self.playhead.supply_file(file);
        self.seek(self.position)
    }

    /// Lets real time pass. Nothing moves while the round waits for its file.
    pub fn advance(&mut self, elapsed: Duration) -> Result<(), ReplayError> {
        let Some(last) = self.last_position().filter(|_| self.required_file().is_none()) else {
            return Ok(());
        };
        if self.replay.is_live() && (self.seat().is_none() || last - self.position > MAX_LIVE_BUFFER_TICKS) {
            return self.seek(last - LIVE_BUFFER_TICKS);
        }
        let needed = if self.is_buffering { LIVE_BUFFER_TICKS } else { f64::MIN_POSITIVE };
        self.is_buffering = self.expects_more() && last - self.position < needed;
        if self.is_paused || self.is_buffering {
            return Ok(());
        }
        self.play_to((self.position + to_ticks(elapsed) * self.speed.factor()).min(last))?;
        if self.camera == Camera::Auto
            && let Some(subject) = self.seat()
            && let Some(next) = self.auto_camera.choose(
                self.tick(),
                subject,
                &self.playhead.candidates(),
                self.replay.highlights(),
            )
        {
            self.preferred_seat = Some(next);
            self.rebuild()?;
        }
        Ok(())
    }

    /// Jumps to a moment, or to the nearest that the replay has.
    pub fn seek(&mut self, position: f64) -> Result<(), ReplayError> {
        let first = self.replay.first_tick().map_or(0.0, |tick| tick.0.into());
        self.position = position.max(first).min(self.last_position().unwrap_or(first));
        self.auto_camera = AutoCamera::starting_at(self.tick());
        self.rebuild()
    }

    /// Pauses, and moves to the next frame or the one before.
    pub fn step(&mut self, is_forward: bool) -> Result<(), ReplayError> {
        self.is_paused = true;
        match self.playhead.neighbouring_frame(self.position, is_forward) {
            Some(tick) if is_forward => self.play_to(tick.0.into()),
            Some(tick) => self.seek(tick.0.into()),
            None if is_forward => Ok(()),
            None => self.seek(self.position - 1.0),
        }
    }

    /// The moment that is shown.
    pub fn position(&self) -> f64 {
        self.position
    }

    /// Whether the last frame is shown, and no more will come.
    pub fn is_at_end(&self) -> bool {
        !self.expects_more() && self.last_position().is_none_or(|last| self.position >= last)
    }

    /// Whether a live stream has run dry, and is waited for.
    pub fn is_buffering(&self) -> bool {
        self.is_buffering && self.expects_more()
    }

    /// Whether time stands still at the watcher's wish.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Stops time, or lets it run.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
    }

    /// How fast time runs while it does.
    pub fn speed(&self) -> Speed {
        self.speed
    }

    /// Changes how fast time runs.
    pub fn set_speed(&mut self, speed: Speed) {
        self.speed = speed;
    }

    /// Who decides what is looked at.
    pub fn camera(&self) -> Camera {
        self.camera
    }

    /// Changes who decides what is looked at.
    pub fn set_camera(&mut self, camera: Camera) {
        self.camera = camera;
        self.auto_camera = AutoCamera::starting_at(self.tick());
    }

    /// The seat that is looked through, once the round is open.
    pub fn seat(&self) -> Option<PlayerId> {
        self.playhead.seat()
    }

    /// Follows that player, whenever they are there.
    pub fn follow(&mut self, seat: PlayerId) -> Result<(), ReplayError> {
        self.camera = Camera::Follow;
        self.preferred_seat = Some(seat);
        if self.seat() == Some(seat) { Ok(()) } else { self.rebuild() }
    }

    /// Follows the player in the next seat, or in the one before.
    pub fn follow_neighbour(&mut self, is_forward: bool) -> Result<(), ReplayError> {
        let seats = self.playhead.candidates();
        let Some(index) = seats.iter().position(|it| Some(it.id) == self.seat()) else { return Ok(()) };
        let step = if is_forward { 1 } else { seats.len() - 1 };
        self.follow(seats[(index + step) % seats.len()].id)
    }

    /// A count that changes whenever the picture does not follow from the last: after a seek, or a change of seat.
    pub fn cuts(&self) -> u32 {
        self.cuts
    }

    /// The [`RoundInfo::serial`] of the round that is shown.
    pub fn serial(&self) -> u32 {
        self.serial
    }

    /// What will not look as it did when the round was played, as a sentence.
    pub fn notice(&self) -> Option<&str> {
        self.playhead.notice()
    }

    /// The room at this moment. Its ticks are the game's, and it shows the results at the end.
    pub fn room(&self) -> RoomState {
        let header = self.replay.header();
        let ending = self.replay.ending().filter(|_| self.is_at_end());
        let mut room = RoomState::new(header.room.clone(), self.seat().unwrap_or_default());
        for (player, score) in self.playhead.scoreboard() {
            let member =
                Member { id: player.id, name: player.name.clone(), kind: player.kind, colour: player.colour };
            room.add_member(&member);
            let final_line = ending
                .and_then(|ending| ending.scores.iter().find(|it| it.player.id == player.id && !it.has_left));
            let total = final_line.map_or(player, |line| &line.player).campaign_total;
            room.update_standings(&[Standing { player: player.id, score, total }]);
        }
        room.round = Some(RoundInfo {
            number: 0,
            serial: self.serial,
            game: self.playhead.game(),
            stage: header.stage,
        });
        room.phase = match ending.and_then(|ending| ending.outcome) {
            Some(outcome) => Phase::Results { outcome, length: self.tick(), until: self.tick() },
            None => Phase::Playing { start: Tick(0) },
        };
        room
    }

    /// The round as the followed seat knows it.
    pub fn replica<G: Recorded>(&self) -> Option<&G::Replica> {
        self.playhead::<G>()?.replica()
    }

    /// What to draw. Its input holds only the followed player's aim.
    pub fn view<G: Recorded>(&self) -> Option<View<G>> {
        self.playhead::<G>()?.view(self.position, self.camera != Camera::Free)
    }

    /// The effects that have been played past since the last call, each with its tick. A seek skips them.
    pub fn take_effects<G: Recorded>(&mut self) -> Vec<(Tick, G::Effect)> {
        let playhead = (self.playhead.as_mut() as &mut dyn Any).downcast_mut::<Playhead<G>>();
        playhead.map(Playhead::take_effects).unwrap_or_default()
    }

    fn playhead<G: Recorded>(&self) -> Option<&Playhead<G>> {
        (self.playhead.as_ref() as &dyn Any).downcast_ref()
    }

    fn play_to(&mut self, position: f64) -> Result<(), ReplayError> {
        self.position = position;
        let tick = self.tick();
        if self.playhead.play_to(&mut self.replay, tick, self.preferred_seat)? {
            Ok(())
        } else {
            self.rebuild()
        }
    }

    fn rebuild(&mut self) -> Result<(), ReplayError> {
        self.cuts = self.cuts.wrapping_add(1);
        let tick = self.tick();
        self.playhead.seek(&mut self.replay, tick, self.preferred_seat)?;
        self.preferred_seat = self.preferred_seat.or(self.seat());
        Ok(())
    }

    fn tick(&self) -> Tick {
        Tick(self.position as u32)
    }

    fn last_position(&self) -> Option<f64> {
        self.replay.last_tick().map(|tick| tick.0.into())
    }

    fn expects_more(&self) -> bool {
        self.replay.is_live() && self.replay.ending().is_none()
    }
}
