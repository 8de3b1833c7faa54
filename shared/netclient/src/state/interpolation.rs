//! Interpolation between snapshots, and extrapolation when the next is late.

use smallvec::SmallVec;
use sortie_core::{Between, EntityId, Record, Tick};

/// An entity whose next state is late is extrapolated for as long as its last two states were apart, within
/// these limits.
const MIN_EXTRAPOLATION_TICKS: f64 = 4.0;
const MAX_EXTRAPOLATION_TICKS: f64 = 30.0;
/// The most states kept for one entity. It matters only if the view clock stands still.
const MAX_STATES: usize = 128;
/// A steady link needs this many states. They are stored inline, as cache misses are most of the cost here.
const INLINE_STATES: usize = 5;

/// The recent states of every entity, by slot.
#[derive(Default)]
pub(super) struct EntityTracks<E> {
    slots: Vec<Track<E>>,
    newest_snapshot: Tick,
}

/// The recent values of the viewer's own state.
#[derive(Default)]
pub(super) struct OwnTrack<O> {
    track: Track<O>,
    /// The avatar's life in the newest state, if it had an avatar.
    life: Option<u8>,
    /// Rises whenever `life` changes, so that nothing is interpolated across a death or a respawn.
    generation: u8,
}

/// A snapshot's tick, with the entity's generation and state then. `None` marks where the slot was emptied.
type TimedState<E> = (Tick, Option<(u8, E)>);

#[derive(Default)]
struct Track<E> {
    /// Oldest first.
    states: SmallVec<[TimedState<E>; INLINE_STATES]>,
    /// A far entity in a crowd skips snapshots, and is extrapolated meanwhile. This is the view tick at which
    /// its next state then came, and the state that was on screen. Interpolation starts from there, so that
    /// the entity does not jump at each update.
    extrapolated: Option<(f64, E)>,
}

impl<E: Record> EntityTracks<E> {
    /// Takes in the snapshot of `tick`, while `view_tick` is being shown.
    pub(super) fn record(&mut self, tick: Tick, entities: &[(EntityId, E)], removed: &[u16], view_tick: f64) {
        let states = entities.iter().map(|(id, state)| (id.index, Some((id.generation, *state))));
        for (index, state) in states.chain(removed.iter().map(|&index| (index, None))) {
            let index = usize::from(index);
            self.slots.resize_with(self.slots.len().max(index + 1), Track::default);
            let track = &mut self.slots[index];
            if track.states.last().is_some_and(|(at, _)| *at < self.newest_snapshot) {
                track.note_extrapolation(tick, view_tick);
            }
            track.push((tick, state), view_tick);
        }
        self.newest_snapshot = tick;
    }

    /// Every entity that exists at `tick`, in order of id.
    pub(super) fn at(&self, tick: f64) -> Vec<(EntityId, Between<E>)> {
        let sample = |(index, track): (u16, &Track<E>)| {
            track.sample(tick).map(|(generation, between)| (EntityId { index, generation }, between))
        };
        (0..).zip(&self.slots).filter_map(sample).collect()
    }
}

impl<O: Record> OwnTrack<O> {
    /// Takes in the snapshot of `tick`, while `view_tick` is being shown.
    pub(super) fn record(&mut self, tick: Tick, own: O, life: Option<u8>, view_tick: f64) {
        if life != self.life {
            self.life = life;
            self.generation = self.generation.wrapping_add(1);
        }
        self.track.push((tick, Some((self.generation, own))), view_tick);
    }

    /// The state at `tick`, or the first state if `tick` is before that. It is `None` until there is one.
    pub(super) fn at(&self, tick: f64) -> Option<Between<O>> {
        let (first, _) = self.track.states.first()?;
        self.track.sample(tick.max(first.0.into())).map(|(_, between)| between)
    }
}

impl<E: Record> Track<E> {
    /// Adds the newest state, and forgets all but two of those that the view has passed.
    fn push(&mut self, state: TimedState<E>, view_tick: f64) {
        let passed = self.count_up_to(view_tick).saturating_sub(2);
        let excess = (self.states.len() + 1).saturating_sub(MAX_STATES);
        self.states.drain(..passed.max(excess));
        self.states.push(state);
    }

    /// Notes the state on screen, if the view is past the last known state and short of the `next`.
    fn note_extrapolation(&mut self, next: Tick, view_tick: f64) {
        if self.count_up_to(view_tick) == self.states.len() && view_tick < next.0.into() {
            self.extrapolated = self.sample(view_tick).map(|(_, Between { from, to, fraction })| {
                (view_tick, to.extrapolate(from, (256.0 * (fraction - 1.0)).round() as u16))
            });
        }
    }

    /// How many states are at or before `tick`.
    fn count_up_to(&self, tick: f64) -> usize {
        self.states.iter().take_while(|(at, _)| f64::from(at.0) <= tick).count()
    }

    /// The entity's generation and state at `tick`, if it exists then.
    fn sample(&self, tick: f64) -> Option<(u8, Between<E>)> {
        let index = self.count_up_to(tick).checked_sub(1)?;
        let (generation, _) = self.states[index].1?;
        let of_same_generation = |index: usize| {
            let (at, state) = self.states.get(index)?;
            state.filter(|(other, _)| *other == generation).map(|(_, state)| (f64::from(at.0), state))
        };
        let current = of_same_generation(index)?;
        let (earlier, later) = match self.states.get(index + 1) {
            Some(&(next, _)) => {
                let on_screen = self.extrapolated.filter(|(at, _)| (current.0..next.0.into()).contains(at));
                (Some(on_screen.unwrap_or(current)), of_same_generation(index + 1))
            }
            None => (index.checked_sub(1).and_then(of_same_generation), Some(current)),
        };
        let between = match (earlier, later) {
            (Some((start, from)), Some((end, to))) => {
                let limit = end + (end - start).clamp(MIN_EXTRAPOLATION_TICKS, MAX_EXTRAPOLATION_TICKS);
                Between { from, to, fraction: ((tick.clamp(start, limit) - start) / (end - start)) as f32 }
            }
            // The entity has only just appeared, or is about to disappear.
            (only, None) | (None, only) => Between::at(only?.1),
        };
        Some((generation, between))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(tracks: &EntityTracks<i32>, tick: f64) -> Option<f32> {
        tracks.at(tick).first().map(|(_, it)| it.from as f32 + (it.to - it.from) as f32 * it.fraction)
    }

    /// Entity 0's states, as (tick, generation, value); a generation of 0 is a removal.
    fn value_at(states: &[(u32, u8, i32)], tick: f64) -> Option<f32> {
        let mut tracks = EntityTracks::default();
        for &(at, generation, value) in states {
            match generation {
                0 => tracks.record(Tick(at), &[], &[0], 0.0),
                _ => tracks.record(Tick(at), &[(EntityId { index: 0, generation }, value)], &[], 0.0),
            }
        }
        shown(&tracks, tick)
    }

    #[test]
    fn a_far_strafer_that_is_sent_in_turns_never_jumps_and_is_shown_near_where_it_is() {
        const DELAY_TICKS: f64 = 3.0;
        // In millimetres: 2 m to either side, at up to 6 m/s or 100 a tick.
        let truth = |tick: f64| 2000.0 * (tick / 20.0).sin();
        let mut tracks = EntityTracks::default();
        let mut last = None;
        for tick in 0..600 {
            let view_tick = f64::from(tick) - DELAY_TICKS;
            let before = shown(&tracks, view_tick);
            let update = (tick % 6 == 0).then(|| (EntityId::default(), truth(tick.into()) as i32));
            if tick % 2 == 0 {
                tracks.record(Tick(tick), update.as_slice(), &[], view_tick);
            }
            let now = shown(&tracks, view_tick);
            assert!(before.zip(now).is_none_or(|(before, now)| (now - before).abs() <= 2.0), "{tick}");
            // Its speed is unknown until its second state, and it then has to catch up.
            if let Some((last, now)) = last.zip(now).filter(|_| view_tick > 6.0) {
                assert!(f32::abs(now - last) < 125.0, "a rush from {last} to {now}");
                assert!((f64::from(now) - truth(view_tick)).abs() < 150.0, "{now} at {view_tick}");
            }
            last = now;
        }
        assert!(last.is_some() && tracks.slots[0].states.len() <= 3);
    }

    #[test]
    fn a_lost_snapshot_is_bridged_and_a_late_one_is_extrapolated_for_a_while() {
        let states = [(10, 1, 0), (12, 1, 20), (16, 1, 60)];
        let seen = [9.0, 11.0, 15.0, 18.0, 99.0].map(|tick| value_at(&states, tick));
        assert_eq!(seen, [None, Some(10.0), Some(50.0), Some(80.0), Some(100.0)]);
    }

    #[test]
    fn nothing_slides_across_a_respawn_or_outlasts_its_removal() {
        let states = [(10, 1, 0), (12, 2, 500), (14, 0, 0)];
        let seen = [11.9, 12.0, 13.9, 14.0].map(|tick| value_at(&states, tick));
        assert_eq!(seen, [Some(0.0), Some(500.0), Some(500.0), None]);
    }

    #[test]
    fn the_own_state_is_there_from_the_first_snapshot_and_does_not_slide_across_a_respawn() {
        let mut own = OwnTrack::default();
        assert_eq!(own.at(0.0), None);
        for (tick, life, value) in [(10, 1, 0), (12, 1, 20), (14, 2, 500)] {
            own.record(Tick(tick), value, Some(life), 0.0);
        }
        let seen = [5.0, 11.0, 13.9, 14.0].map(|tick| own.at(tick).unwrap());
        let first_life = |fraction| Between { from: 0, to: 20, fraction };
        assert_eq!(seen, [first_life(0.0), first_life(0.5), Between::at(20), Between::at(500)]);
    }
}
