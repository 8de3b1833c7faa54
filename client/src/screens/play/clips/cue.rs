//! Decides when a clip begins and ends.

use sortie_netclient::{ClipKind, RoomState};
use sortie_protocol::Phase;

/// A kill cam waits this long for the player to be seen dead, as it may overtake the snapshot that says so.
const MAX_KILL_CAM_WAIT_S: f32 = 1.0;
/// A kill cam cannot be skipped sooner than this, or a press that was meant for the fight would skip it.
const UNSKIPPABLE_S: f32 = 0.3;
/// A kill cam holds its last frame for a return that is this near, and so spares the player a second cut.
const MAX_HOLD_S: f32 = 0.5;
/// The best moment waits this long, so that the round's own last moment is seen out.
const BEST_MOMENT_WAIT_S: f32 = 1.8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cue {
    Wait,
    Show,
    End,
}

/// What the session is doing in this frame.
#[derive(Clone, Copy, Default)]
pub(super) struct Situation {
    /// The serial number of the round.
    pub(super) round: Option<u32>,
    is_playing: bool,
    /// Whether the results are on screen, with no scene of a campaign in their place.
    shows_results: bool,
    pub(super) is_dead: bool,
    pub(super) wants_kill_cam: bool,
}

impl Situation {
    /// The part that the room knows.
    pub(super) fn of(room: &RoomState) -> Self {
        let has_scene = room.story.as_ref().is_some_and(|story| story.scene.is_some());
        Self {
            round: room.round.map(|round| round.serial),
            is_playing: matches!(room.phase, Phase::Playing { .. }),
            shows_results: matches!(room.phase, Phase::Results { .. }) && !has_scene,
            ..Self::default()
        }
    }
}

/// One clip's progress from its arrival to its end.
pub(super) struct Schedule {
    pub(super) kind: ClipKind,
    /// The serial number of the round that it is of.
    round: u32,
    waited_s: f32,
    /// How long it has been on screen, once it is.
    shown_s: Option<f32>,
    is_finished: bool,
}

impl Schedule {
    pub(super) fn new(kind: ClipKind, round: u32) -> Self {
        Self { kind, round, waited_s: 0.0, shown_s: None, is_finished: false }
    }

    pub(super) fn is_showing(&self) -> bool {
        self.shown_s.is_some()
    }

    pub(super) fn finish(&mut self) {
        self.is_finished = true;
    }

    /// Notes that the last frame is on screen. A best moment then starts over.
    pub(super) fn reach_end(&mut self, respawn_in_s: Option<f32>) {
        self.is_finished |= self.kind == ClipKind::KillCam && respawn_in_s.is_none_or(|it| it > MAX_HOLD_S);
    }

    pub(super) fn skip(&mut self) {
        self.is_finished |=
            self.kind == ClipKind::KillCam && self.shown_s.is_some_and(|it| it >= UNSKIPPABLE_S);
    }

    /// What to do in this frame, which is `seconds` after the last.
    pub(super) fn cue(&mut self, now: Situation, seconds: f32) -> Cue {
        let cue = match self.kind {
            _ if self.is_finished || now.round != Some(self.round) => Cue::End,
            ClipKind::KillCam if !now.is_playing || !now.wants_kill_cam => Cue::End,
            ClipKind::KillCam if now.is_dead => Cue::Show,
            ClipKind::KillCam if self.is_showing() || self.waited_s >= MAX_KILL_CAM_WAIT_S => Cue::End,
            ClipKind::BestMoment if !now.shows_results => Cue::End,
            ClipKind::BestMoment if self.waited_s >= BEST_MOMENT_WAIT_S => Cue::Show,
            ClipKind::KillCam | ClipKind::BestMoment => Cue::Wait,
        };
        self.waited_s += seconds;
        if cue == Cue::Show {
            self.shown_s = Some(self.shown_s.map_or(0.0, |shown_s| shown_s + seconds));
        }
        cue
    }
}

#[cfg(test)]
mod tests {
    use super::Cue::{End, Show, Wait};
    use super::*;

    const ALIVE: Situation = Situation {
        round: Some(7),
        is_playing: true,
        shows_results: false,
        is_dead: false,
        wants_kill_cam: true,
    };
    const DEAD: Situation = Situation { is_dead: true, ..ALIVE };
    const RESULTS: Situation = Situation { is_playing: false, shows_results: true, ..DEAD };

    /// The cues of a clip of round 7, in frames of a second each.
    fn cues<const N: usize>(kind: ClipKind, frames: [Situation; N]) -> [Cue; N] {
        let mut schedule = Schedule::new(kind, 7);
        frames.map(|situation| schedule.cue(situation, 1.0))
    }

    #[test]
    fn a_kill_cam_shows_only_while_its_player_is_dead_in_that_round() {
        let cues = |frames| cues::<3>(ClipKind::KillCam, frames);
        assert_eq!(cues([DEAD, DEAD, ALIVE]), [Show, Show, End]);
        assert_eq!(cues([ALIVE, DEAD, RESULTS]), [Wait, Show, End]);
        assert_eq!(cues([ALIVE; 3]), [Wait, End, End]);
        assert_eq!(cues([DEAD, DEAD, Situation { round: Some(8), ..DEAD }]), [Show, Show, End]);
        assert_eq!(cues([Situation { wants_kill_cam: false, ..DEAD }; 3]), [End; 3]);
    }

    #[test]
    fn a_kill_cam_can_be_skipped_but_not_by_a_press_from_the_fight() {
        let mut schedule = Schedule::new(ClipKind::KillCam, 7);
        let cues = [(); 4].map(|()| {
            schedule.skip();
            schedule.cue(DEAD, 0.2)
        });
        assert_eq!(cues, [Show, Show, Show, End]);
    }

    #[test]
    fn the_best_moment_follows_the_rounds_end_and_lasts_as_long_as_the_results() {
        let scene = Situation { shows_results: false, ..RESULTS };
        assert_eq!(cues(ClipKind::BestMoment, [RESULTS, RESULTS, RESULTS, scene]), [Wait, Wait, Show, End]);
        let mut schedule = Schedule::new(ClipKind::BestMoment, 7);
        for _ in 0..9 {
            schedule.cue(Situation { wants_kill_cam: false, ..RESULTS }, 1.0);
            schedule.skip();
        }
        assert_eq!(schedule.cue(RESULTS, 1.0), Show);
    }

    #[test]
    fn a_kill_cam_ends_with_its_last_frame_unless_the_player_is_about_to_return() {
        let cue = |kind, respawn_in_s, situation| {
            let mut schedule = Schedule::new(kind, 7);
            schedule.cue(situation, 2.0);
            schedule.reach_end(respawn_in_s);
            schedule.cue(situation, 0.01)
        };
        assert_eq!([Some(0.3), Some(2.0), None].map(|it| cue(ClipKind::KillCam, it, DEAD)), [Show, End, End]);
        assert_eq!(cue(ClipKind::BestMoment, None, RESULTS), Show);
    }
}
