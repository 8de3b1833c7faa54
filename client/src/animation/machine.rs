//! The animation state machine that every character uses. It knows clips only by name and length, and does
//! not touch Bevy's world.

use bevy::math::Vec2;
use sortie_core::Rng;

const CROSS_FADE_S: f32 = 0.15;
/// A held overlay fades in over this time.
const HOLD_FADE_S: f32 = 0.1;
/// Below this speed a character stands still.
const STANDING_MPS: f32 = 0.3;
/// The current gait is kept until another fits better by this margin, so that the animation does not flicker
/// between two gaits.
const GAIT_HYSTERESIS: f32 = 0.15;

/// The clips that one kind of character plays in each state.
pub(crate) struct ClipSet {
    /// The idle clips. They play in random order, and never the same one twice running.
    pub(crate) idles: &'static [&'static str],
    /// Each walking or running clip, with the velocity (right, forward) at which its feet do not slide.
    pub(crate) gaits: &'static [(&'static str, Vec2)],
    /// The clip that is held while the character is in the air.
    pub(crate) airborne: Option<&'static str>,
    /// The root bone of the part of the skeleton that a [`Trigger::Overlay`] animates.
    pub(crate) upper_body: Option<&'static str>,
}

/// The inputs from which the state is derived. The character's owner sets them every frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct AnimationParameters {
    /// The character's velocity to its right and forward, in metres a second.
    pub(crate) velocity: Vec2,
    pub(crate) is_airborne: bool,
    /// A clip, such as a death, that plays once and is then held for as long as this is set. It overrides
    /// every other state.
    pub(crate) ending: Option<&'static str>,
    /// A clip that the upper body repeats for as long as this is set. It overrides every [`Trigger::Overlay`].
    pub(crate) held_overlay: Option<&'static str>,
}

/// A request to play a clip once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Trigger {
    /// The whole body plays this clip, and then goes back to what it was doing.
    Act(&'static str),
    /// The upper body plays this clip while the legs carry on.
    Overlay(&'static str),
}

/// One clip's contribution to this frame's pose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ClipTrack {
    pub(crate) clip: &'static str,
    pub(crate) time_s: f32,
    pub(crate) weight: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum AnimationState {
    Idle(&'static str),
    /// A gait's clip, and the speed at which its feet do not slide.
    Move(&'static str, f32),
    Airborne(&'static str),
    Act(&'static str),
    Ending(&'static str),
}

/// Chooses one character's clips, and cross-fades between them.
pub(crate) struct StateMachine {
    clip_set: &'static ClipSet,
    rng: Rng,
    state: Option<AnimationState>,
    pending_triggers: Vec<Trigger>,
    /// The last track belongs to the current state, and the others are fading out. The weights add up to 1.
    tracks: Vec<ClipTrack>,
    overlay: Option<ClipTrack>,
    /// Whether the next state is to be reached with no transition.
    is_skipping: bool,
}

impl StateMachine {
    pub(crate) fn new(clip_set: &'static ClipSet, seed: u64) -> Self {
        Self {
            clip_set,
            rng: Rng::new(seed),
            state: None,
            pending_triggers: Vec::new(),
            tracks: Vec::new(),
            overlay: None,
            is_skipping: false,
        }
    }

    pub(crate) fn clip_set(&self) -> &'static ClipSet {
        self.clip_set
    }

    /// Changes to another set of clips for the same skeleton, such as those of a crouch. The change cross-fades.
    pub(crate) fn set_clip_set(&mut self, clip_set: &'static ClipSet) {
        self.clip_set = clip_set;
    }

    /// Replaces the clip of the overlay that is playing, and keeps its progress.
    pub(crate) fn replace_overlay(&mut self, clip: &'static str) {
        if let Some(track) = &mut self.overlay {
            track.clip = clip;
        }
    }

    pub(crate) fn trigger(&mut self, trigger: Trigger) {
        self.pending_triggers.push(trigger);
    }

    /// Drops what has been triggered, and has the next [`advance`](Self::advance) reach its state at once: with no
    /// cross-fade, and with an ending at its last frame.
    pub(crate) fn skip_ahead(&mut self) {
        self.pending_triggers.clear();
        self.overlay = None;
        self.state.take_if(|state| matches!(state, AnimationState::Act(_)));
        self.is_skipping = true;
    }

    /// The tracks that animate the whole body.
    pub(crate) fn tracks(&self) -> &[ClipTrack] {
        &self.tracks
    }

    /// The track that animates only the upper body. Its weight is its share of the upper body's pose.
    pub(crate) fn overlay(&self) -> Option<ClipTrack> {
        self.overlay
    }

    /// Moves `seconds` on. `length_of` gives a clip's length in seconds.
    pub(crate) fn advance(
        &mut self,
        parameters: AnimationParameters,
        seconds: f32,
        length_of: impl Fn(&str) -> f32,
    ) {
        let mut act = None;
        for trigger in self.pending_triggers.drain(..) {
            match trigger {
                Trigger::Act(clip) => act = Some(AnimationState::Act(clip)),
                Trigger::Overlay(clip) => self.overlay = Some(ClipTrack { clip, time_s: 0.0, weight: 1.0 }),
            }
        }
        let has_ended = self.tracks.last().is_some_and(|track| track.time_s >= length_of(track.clip));
        let next = parameters
            .ending
            .map(AnimationState::Ending)
            .or(act)
            .unwrap_or_else(|| self.choose_state(parameters, has_ended));
        if Some(next) != self.state || Some(next) == act {
            self.enter_state(next);
        }
        self.advance_tracks(next, parameters, seconds, &length_of);
        match (parameters.ending, parameters.held_overlay) {
            (Some(_), _) => self.overlay = None,
            (None, Some(clip)) => self.hold_overlay(clip, seconds, length_of(clip)),
            (None, None) => self.advance_overlay(seconds, &length_of),
        }
        if std::mem::take(&mut self.is_skipping) {
            self.finish_transitions(parameters.ending.map(length_of));
        }
    }

    /// Leaves only the current clips, at their full weight. `ending_s` is the length of the ending, if one is playing.
    fn finish_transitions(&mut self, ending_s: Option<f32>) {
        let Some(current) = self.tracks.pop() else { return };
        self.tracks = vec![ClipTrack { time_s: ending_s.unwrap_or(current.time_s), weight: 1.0, ..current }];
        if let Some(overlay) = &mut self.overlay {
            overlay.weight = 1.0;
        }
    }

    /// Fades an overlay in, and repeats it.
    fn hold_overlay(&mut self, clip: &'static str, seconds: f32, length_s: f32) {
        let (time_s, weight) = self.overlay.map_or((0.0, 0.0), |track| (track.time_s, track.weight));
        self.overlay = Some(ClipTrack {
            clip,
            time_s: (time_s + seconds) % length_s.max(f32::EPSILON),
            weight: (weight + seconds / HOLD_FADE_S).min(1.0),
        });
    }

    /// Plays the overlay on, fades it out near its end, and then removes it.
    fn advance_overlay(&mut self, seconds: f32, length_of: &impl Fn(&str) -> f32) {
        let Some(track) = &mut self.overlay else { return };
        track.time_s += seconds;
        let left_s = length_of(track.clip) - track.time_s;
        track.weight = (left_s / (CROSS_FADE_S / 2.0)).min(1.0);
        if left_s <= 0.0 {
            self.overlay = None;
        }
    }

    fn choose_state(&mut self, parameters: AnimationParameters, has_ended: bool) -> AnimationState {
        let gait = self.best_gait(parameters.velocity);
        match (self.state, self.clip_set.airborne.filter(|_| parameters.is_airborne), gait) {
            (Some(act @ AnimationState::Act(_)), ..) if !has_ended => act,
            (_, Some(clip), _) => AnimationState::Airborne(clip),
            (_, None, Some((clip, natural))) => AnimationState::Move(clip, natural.length()),
            (Some(AnimationState::Idle(clip)), ..) if !has_ended && self.clip_set.idles.contains(&clip) => {
                AnimationState::Idle(clip)
            }
            (state, ..) => {
                let others: Vec<_> = self
                    .clip_set
                    .idles
                    .iter()
                    .filter(|&&clip| state != Some(AnimationState::Idle(clip)))
                    .collect();
                AnimationState::Idle(self.rng.pick(&others).map_or(self.clip_set.idles[0], |clip| clip))
            }
        }
    }

    /// The gait that best matches the direction of `velocity`, and then its speed. Returns `None` if
    /// the character is standing.
    fn best_gait(&self, velocity: Vec2) -> Option<(&'static str, Vec2)> {
        let mismatch = |&(clip, natural): &(&str, Vec2)| {
            let is_current = matches!(self.state, Some(AnimationState::Move(current, _)) if current == clip);
            let bonus = if is_current { GAIT_HYSTERESIS } else { 0.0 };
            natural.angle_to(velocity).abs() + 0.3 * (velocity.length() / natural.length()).ln().abs() - bonus
        };
        let best = self.clip_set.gaits.iter().copied().min_by(|a, b| mismatch(a).total_cmp(&mismatch(b)));
        best.filter(|_| velocity.length() >= STANDING_MPS)
    }

    fn enter_state(&mut self, state: AnimationState) {
        let clip = match state {
            AnimationState::Idle(clip)
            | AnimationState::Move(clip, _)
            | AnimationState::Airborne(clip)
            | AnimationState::Act(clip)
            | AnimationState::Ending(clip) => clip,
        };
        // A clip can play only once at a time, so one that is still fading out is taken up again.
        let fading =
            self.tracks.iter().position(|track| track.clip == clip).map(|index| self.tracks.remove(index));
        let time_s =
            fading.filter(|_| matches!(state, AnimationState::Move(..))).map_or(0.0, |track| track.time_s);
        self.tracks.push(ClipTrack { clip, time_s, weight: fading.map_or(0.0, |track| track.weight) });
        self.state = Some(state);
    }

    fn advance_tracks(
        &mut self,
        state: AnimationState,
        parameters: AnimationParameters,
        seconds: f32,
        length_of: &impl Fn(&str) -> f32,
    ) {
        let Some((current, fading)) = self.tracks.split_last_mut() else { return };
        let length_s = length_of(current.clip).max(f32::EPSILON);
        current.time_s = match state {
            AnimationState::Move(_, natural_mps) => {
                (current.time_s + seconds * parameters.velocity.length() / natural_mps) % length_s
            }
            AnimationState::Idle(_) if self.clip_set.idles.len() == 1 => {
                (current.time_s + seconds) % length_s
            }
            _ => (current.time_s + seconds).min(length_s),
        };
        // A short clip fades in faster, or it would be over before it was seen.
        let fade_s = CROSS_FADE_S.min(length_s / 4.0);
        let others: f32 = fading.iter().map(|track| track.weight).sum();
        let left = (others - seconds / fade_s).max(0.0);
        for track in fading.iter_mut() {
            track.weight *= left / others.max(f32::EPSILON);
        }
        current.weight = 1.0 - left;
        let clip = current.clip;
        self.tracks.retain(|track| track.weight > 0.0 || track.clip == clip);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    static SOLDIER: ClipSet = ClipSet {
        idles: &["idle", "look", "shift"],
        gaits: &[("walk", Vec2::new(0.0, 2.0)), ("run", Vec2::new(0.0, 5.0)), ("left", Vec2::new(-5.0, 0.0))],
        airborne: Some("jump"),
        upper_body: Some("spine"),
    };

    /// Runs that many steps of 10 ms with clips of one second, and returns the current state's track.
    fn run(machine: &mut StateMachine, parameters: AnimationParameters, steps: u32) -> ClipTrack {
        for _ in 0..steps {
            machine.advance(parameters, 0.01, |_| 1.0);
        }
        *machine.tracks().last().unwrap()
    }

    fn moving(right: f32, forward: f32) -> AnimationParameters {
        AnimationParameters { velocity: Vec2::new(right, forward), ..AnimationParameters::default() }
    }

    #[test]
    fn idles_vary_and_never_repeat_at_once() {
        let mut machine = StateMachine::new(&SOLDIER, 1);
        let starts = (0..5000)
            .map(|_| run(&mut machine, AnimationParameters::default(), 1))
            .filter(|track| track.time_s < 0.015);
        let clips: Vec<_> = starts.map(|track| track.clip).collect();
        assert!(clips.len() >= 49 && clips.windows(2).all(|pair| pair[0] != pair[1]), "{clips:?}");
        assert!(SOLDIER.idles.iter().all(|idle| clips.contains(idle)));
    }

    #[test]
    fn the_gait_follows_the_velocity_and_the_feet_match_the_ground() {
        for (parameters, clip, time_s) in [
            (moving(0.0, 1.0), "walk", 0.25),
            (moving(1.0, 5.9), "run", 0.6),
            (moving(-4.0, 0.0), "left", 0.4),
        ] {
            let track = run(&mut StateMachine::new(&SOLDIER, 1), parameters, 50);
            assert!(track.clip == clip && (track.time_s - time_s).abs() < 0.005, "{track:?}");
        }
    }

    #[test]
    fn an_act_plays_out_an_overlay_leaves_the_legs_alone_and_an_ending_outranks_both() {
        let mut machine = StateMachine::new(&SOLDIER, 1);
        machine.trigger(Trigger::Act("attack"));
        assert_eq!(run(&mut machine, moving(0.0, 5.0), 95).clip, "attack");
        machine.trigger(Trigger::Overlay("fire"));
        assert_eq!(
            (run(&mut machine, moving(0.0, 5.0), 10).clip, machine.overlay().unwrap().clip),
            ("run", "fire")
        );
        machine.trigger(Trigger::Act("attack"));
        let held = run(
            &mut machine,
            AnimationParameters { ending: Some("die"), is_airborne: true, ..moving(0.0, 5.0) },
            500,
        );
        assert_eq!((held, machine.overlay()), (ClipTrack { clip: "die", time_s: 1.0, weight: 1.0 }, None));
        assert!(SOLDIER.idles.contains(&run(&mut machine, AnimationParameters::default(), 1).clip));
    }

    #[test]
    fn another_set_of_clips_takes_over_at_once_and_cross_fades() {
        static CROUCHED: ClipSet = ClipSet { idles: &["kneel"], gaits: &[("creep", Vec2::Y)], ..SOLDIER };
        for (parameters, clip) in [(moving(0.0, 0.0), "kneel"), (moving(-5.0, 0.0), "creep")] {
            let mut machine = StateMachine::new(&SOLDIER, 1);
            run(&mut machine, parameters, 20);
            machine.set_clip_set(&CROUCHED);
            let track = run(&mut machine, parameters, 1);
            assert!(track.clip == clip && track.weight < 0.1, "{track:?}");
            assert_eq!(run(&mut machine, parameters, 15).weight, 1.0);
        }
    }

    #[test]
    fn a_held_overlay_fades_in_outlasts_its_clip_and_hands_over_to_the_next() {
        let mut machine = StateMachine::new(&SOLDIER, 1);
        let cooking = AnimationParameters { held_overlay: Some("cook"), ..moving(0.0, 5.0) };
        run(&mut machine, cooking, 1);
        assert!(machine.overlay().unwrap().weight < 0.2);
        machine.trigger(Trigger::Overlay("flinch"));
        run(&mut machine, cooking, 298);
        assert_eq!(machine.overlay().map(|track| (track.clip, track.weight)), Some(("cook", 1.0)));
        machine.trigger(Trigger::Overlay("throw"));
        run(&mut machine, moving(0.0, 5.0), 1);
        assert_eq!(machine.overlay().map(|track| (track.clip, track.weight)), Some(("throw", 1.0)));
    }

    #[test]
    fn whatever_happens_weights_add_up_to_one_and_none_jumps() {
        let mut machine = StateMachine::new(&SOLDIER, 1);
        let mut rng = Rng::new(2);
        let mut parameters = AnimationParameters::default();
        run(&mut machine, parameters, 1);
        for _ in 0..5000 {
            if rng.chance(0.2) {
                parameters = AnimationParameters {
                    is_airborne: rng.chance(0.2),
                    ..moving(rng.between(-5.0, 1.0), rng.between(-1.0, 5.0))
                };
            }
            let before = machine.tracks().to_vec();
            run(&mut machine, parameters, 1);
            assert!((machine.tracks().iter().map(|track| track.weight).sum::<f32>() - 1.0).abs() < 1e-4);
            for track in machine.tracks() {
                let was = before.iter().find(|old| old.clip == track.clip).map_or(0.0, |old| old.weight);
                assert!((track.weight - was).abs() <= 0.01 / CROSS_FADE_S + 1e-4, "{before:?} to {track:?}");
            }
        }
    }

    #[test]
    fn after_a_skip_the_dead_lie_still_and_the_living_stand_though_no_time_passes() {
        let mut machine = StateMachine::new(&SOLDIER, 1);
        machine.trigger(Trigger::Overlay("fire"));
        run(&mut machine, moving(0.0, 5.0), 10);
        machine.skip_ahead();
        machine.advance(AnimationParameters { ending: Some("die"), ..moving(0.0, 0.0) }, 0.0, |_| 1.0);
        assert_eq!(machine.tracks(), [ClipTrack { clip: "die", time_s: 1.0, weight: 1.0 }]);
        machine.trigger(Trigger::Act("attack"));
        machine.skip_ahead();
        machine.advance(moving(0.0, 5.0), 0.0, |_| 1.0);
        assert_eq!(machine.tracks(), [ClipTrack { clip: "run", time_s: 0.0, weight: 1.0 }]);
        assert_eq!(machine.overlay(), None);
    }
}
