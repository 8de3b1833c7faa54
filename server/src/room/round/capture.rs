//! Copies a round into all-seeing frames.

use std::sync::Arc;

use sortie_core::{Outbox, PlayerId, Recorded, Tick, UserCommand};
use sortie_replay::{Frame, Player, Seat};

use crate::recording::Recorder;

/// Makes a frame at the first step, at each snapshot interval, and at the last step.
pub(crate) struct Capture<G: Recorded> {
    interval_ticks: u32,
    /// What has happened since the last frame.
    next: Frame<G>,
    /// The tick of the last step. There is none before play.
    tick: Option<Tick>,
    /// How many entities the last frame had, which is about how many the next will.
    entity_count: usize,
    is_over: bool,
    recorder: Recorder<G>,
}

impl<G: Recorded> Capture<G> {
    pub(super) fn new(recorder: Recorder<G>, interval_ticks: u32) -> Self {
        Self { interval_ticks, next: Frame::default(), tick: None, entity_count: 0, is_over: false, recorder }
    }

    pub(super) fn on_join(&mut self, player: Player) {
        if self.is_filming() {
            self.next.joined.retain(|earlier| earlier.id != player.id);
            self.next.joined.push(player.clone());
        }
        self.recorder.join(player);
    }

    /// Call it before the player leaves the game.
    pub(super) fn on_leave(&mut self, game: &G, player: PlayerId) {
        self.recorder.leave(player, game.score(player));
    }

    /// Takes what the game has just produced. Before play there is no need, as the first keyframe has its results.
    pub(super) fn on_output(&mut self, output: &mut Outbox<G>) {
        let Some(tick) = self.tick.filter(|_| self.is_filming()) else { return };
        self.next.effects.extend(output.effects.iter().map(|effect| (tick, effect.clone())));
        self.next.events.extend(output.events.iter().filter(|(_, event)| G::is_recorded(event)).cloned());
        self.next.events.append(&mut output.recorded_events);
    }

    /// Call it before the game steps, so that the step's effects get its tick.
    pub(super) fn before_step(&mut self, tick: Tick) {
        self.tick = Some(tick);
    }

    /// Makes a frame if one is due. `commands` has one for each player, in order of id.
    pub(super) fn after_step(&mut self, game: &G, tick: Tick, commands: &[UserCommand<G::Input>]) {
        let outcome = game.outcome();
        let is_due = tick == Tick(1) || tick.0.is_multiple_of(self.interval_ticks) || outcome.is_some();
        if self.is_over || !is_due {
            return;
        }
        let mut frame = std::mem::take(&mut self.next);
        frame.tick = tick;
        frame.entities.reserve(self.entity_count + 4);
        frame.entities.extend(game.recorded_entities());
        frame.seats.extend(commands.iter().map(|command| (command.player, seat_of(game, command))));
        self.entity_count = frame.entities.len();
        self.recorder.push(game, Arc::new(frame));
        if outcome.is_some() {
            self.is_over = true;
            self.recorder.end(outcome);
        }
    }

    fn is_filming(&self) -> bool {
        self.tick.is_some() && !self.is_over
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
