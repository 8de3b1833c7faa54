//! The step function: one tick of one pilot, for the server and for prediction alike.

use glam::DVec2;
use sortie_core::{PlayerId, TICK_HZ, Tick};

use crate::contact::first_touched;
use crate::course::{Column, Course, to_m, to_mm};
use crate::pilot::RungContact;
use crate::{Button, Effect, EffectKind, POOL_COLUMNS, Pilot, Tuning};

/// Advances `pilot` to `tick`. It depends on no other pilot, so a prediction from the same inputs is never
/// wrong.
pub(crate) fn step(
    course: &Course,
    player: PlayerId,
    pilot: &mut Pilot,
    button: Button,
    tick: Tick,
    effects: &mut Vec<Effect>,
) {
    if course.lands_after.is_some_and(|last| tick > last) {
        return;
    }
    if !pilot.is_flying() && button.held {
        begin_practice(course, pilot, tick);
    }
    if pilot.is_flying() {
        let from_mm = pilot.height_mm;
        move_plane(&course.tuning, pilot, button);
        resolve_columns(course, player, pilot, from_mm, tick, effects);
    }
    pilot.rear = course.rear_column_at(pilot.rear, tick);
}

/// Starts practice, level with an upcoming star. One more column must have passed since the pilot went out,
/// so that the last taps of a run do not start practice by accident.
fn begin_practice(course: &Course, pilot: &mut Pilot, tick: Tick) {
    if course.ahead_m(pilot.next.number, tick.0.into()) > 0.0 {
        return;
    }
    let ready = f64::from(tick.0) + f64::from(course.tuning.run_up_ticks);
    let is_far_enough = |column: &Column| course.ahead_m(column.number, ready) >= course.tuning.contact_m();
    if let Some(first) = course.columns_from(pilot.rear).take(POOL_COLUMNS).find(is_far_enough) {
        *pilot = Pilot {
            practice: first,
            height_mm: first.centre_mm,
            climb_mm_s: 0,
            last: RungContact::default(),
            ..*pilot
        };
    }
}

fn move_plane(tuning: &Tuning, pilot: &mut Pilot, button: Button) {
    pilot.held = button.held;
    if pilot.grace_ticks > 0 && !button.held {
        pilot.grace_ticks -= 1;
        return;
    }
    pilot.grace_ticks = 0;

    let acceleration = if button.held { tuning.lift_mps2 } else { -tuning.fall_mps2 };
    let gain_mps = acceleration / f64::from(TICK_HZ);
    let rise_m = (to_m(pilot.climb_mm_s) + gain_mps / 2.0) / f64::from(TICK_HZ);
    pilot.climb_mm_s = pilot.climb_mm_s.saturating_add(to_mm(gain_mps));
    pilot.height_mm = pilot.height_mm.saturating_add(to_mm(rise_m));
}

/// Resolves each column that the plane touched or passed in this tick as a star, a bomb or a miss.
fn resolve_columns(
    course: &Course,
    player: PlayerId,
    pilot: &mut Pilot,
    from_mm: i32,
    tick: Tick,
    effects: &mut Vec<Effect>,
) {
    for _ in 0..Course::MAX_COLUMNS_PER_TICK {
        let column = pilot.upcoming_column();
        let from_star = |tick: Tick, height_mm: i32| {
            let above_mm = height_mm.saturating_sub(column.centre_mm);
            DVec2::new(-course.ahead_m(column.number, tick.0.into()), to_m(above_mm))
        };
        let from = from_star(tick.back(1), from_mm);
        let to = from_star(tick, pilot.height_mm);
        let touched = first_touched(&course.tuning, from, to);
        let left_behind = to.x >= course.tuning.contact_m();
        if !pilot.is_flying() || (touched.is_none() && !left_behind) {
            return;
        }
        let (kind, height_m) = match touched {
            Some(0) => (EffectKind::Star, to_m(column.centre_mm) as f32),
            Some(rung) => (EffectKind::Bomb, (to_m(column.centre_mm) + course.tuning.rung_m(rung)) as f32),
            None => (EffectKind::Miss, pilot.height_m()),
        };
        let effect = Effect { player, kind, column: column.number, height_m };
        effects.push(effect);
        pilot.last = RungContact::new(touched);
        if pilot.is_practising() {
            pilot.practice = if touched.is_some() { course.column_after(column) } else { Column::FIRST };
        } else {
            effects.extend(score_column(&course.tuning, pilot, effect));
            pilot.next = course.column_after(column);
        }
    }
}

/// Adds the star or takes the life for `effect`. Returns the bonus or the elimination that follows, if any.
fn score_column(tuning: &Tuning, pilot: &mut Pilot, effect: Effect) -> Option<Effect> {
    if effect.kind == EffectKind::Star {
        pilot.stars = pilot.stars.saturating_add(1);
        let earns_bonus = pilot.stars.is_multiple_of(tuning.stars_per_bonus.into());
        earns_bonus.then_some(Effect { kind: EffectKind::Bonus, ..effect })
    } else {
        pilot.lives -= 1;
        (!pilot.has_lives()).then_some(Effect { kind: EffectKind::Out, height_m: pilot.height_m(), ..effect })
    }
}
