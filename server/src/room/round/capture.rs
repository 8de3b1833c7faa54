//! Copies a round into all-seeing frames, for its recording and its clips.

use std::sync::Arc;

use sortie_core::{Outbox, PlayerId, Recorded, Tick, UserCommand};
use sortie_replay::{Frame, Player, Seat};

use super::clips::Clips;
use crate::recording::{Recorder, RoomRecordings, RoundDescription};

/// Makes a frame at the first step, at each snapshot interval, and at the last step. It makes none while there is neither
/// a recording nor a person to be sent a clip.
pub(super) struct Capture<G: Recorded> {
    interval_ticks: u32,
    /// What has happened since the last frame.
    next: Frame<G>,
    /// The tick of the last step, while frames are being made.
    tick: Option<Tick>,
    /// How many entities the last frame had, which is about how many the next will.
    entity_count: usize,
    is_over: bool,
    recorder: Option<Recorder<G>>,
    pub(super) clips: Clips<G>,
}

impl<G: Recorded> Capture<G> {
    pub(super) fn new(
        description: RoundDescription,
        recordings: Option<RoomRecordings>,
        interval_ticks: u32,
    ) -> Self {
        Self {
            interval_ticks,
            next: Frame::default(),
            tick: None,
            entity_count: 0,
            is_over: false,
            clips: Clips::new(description.clone()),
            recorder: recordings.map(|channel| Recorder::new(channel, description)),
        }
    }

    /// Call it once the player is in the game, and before the game's output is taken.
    pub(super) fn on_join(&mut self, game: &G, player: Player, is_resuming: bool) {
        if self.tick.is_some() {
            self.next.joined.retain(|earlier| earlier.id != player.id);
            self.next.joined.push(player.clone());
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.join(player.clone(), game.score(player.id), is_resuming);
        }
        self.clips.join(player);
    }

    /// Call it before the player leaves the game.
    pub(super) fn on_leave(&mut self, game: &G, player: PlayerId) {
        self.next.joined.retain(|earlier| earlier.id != player);
        if let Some(recorder) = &mut self.recorder {
            recorder.leave(player, game.score(player));
        }
        self.clips.leave(player);
    }

    /// Takes what the game has just produced. Before play there is no need, as the first keyframe has its results.
    pub(super) fn on_output(&mut self, output: &mut Outbox<G>) {
        let Some(tick) = self.tick else { return };
        self.next.effects.extend(output.effects.iter().map(|effect| (tick, effect.clone())));
        self.next.events.extend(output.events.iter().filter(|(_, event)| G::is_recorded(event)).cloned());
        self.next.events.append(&mut output.recorded_events);
    }

    /// Call it before the game steps, so that the step's effects get its tick.
    pub(super) fn before_step(&mut self, tick: Tick) {
        if !self.clips.are_wanted() {
            self.clips.forget_history();
        }
        if !self.is_over && (self.recorder.is_some() || self.clips.are_wanted()) {
            self.tick = Some(tick);
        } else if self.tick.take().is_some() {
            self.next = Frame::default();
        }
    }

    /// Makes a frame if one is due. `commands` has one for each player, in order of id.
    pub(super) fn after_step(&mut self, game: &G, commands: &[UserCommand<G::Input>]) {
        let Some(tick) = self.tick else { return };
        let outcome = game.outcome();
        if tick != Tick(1) && !tick.0.is_multiple_of(self.interval_ticks) && outcome.is_none() {
            return;
        }
        let frame = self.finish_frame(game, tick, commands);
        if self.clips.are_wanted() {
            self.clips.push(game, &frame);
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.push(game, frame);
        }
        if outcome.is_some() {
            self.is_over = true;
            self.tick = None;
            self.clips.forget_history();
            if let Some(mut recorder) = self.recorder.take() {
                recorder.end(outcome);
            }
        }
    }

    fn finish_frame(&mut self, game: &G, tick: Tick, commands: &[UserCommand<G::Input>]) -> Arc<Frame<G>> {
        let mut frame = std::mem::take(&mut self.next);
        frame.tick = tick;
        frame.entities.reserve(self.entity_count + 4);
        frame.entities.extend(game.recorded_entities());
        frame.seats.extend(commands.iter().map(|command| (command.player, seat_of(game, command))));
        self.entity_count = frame.entities.len();
        Arc::new(frame)
    }
}

fn seat_of<G: Recorded>(game: &G, command: &UserCommand<G::Input>) -> Seat<G> {
    Seat {
        own: game.recorded_own(command.player),
        aim: G::aim(&command.input),
        view_lag_ticks: command.view_lag_ticks,
        score: game.score(command.player),
    }
}
