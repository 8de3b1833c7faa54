//! One tick of one pilot, for the server and for prediction alike.

use glam::DVec2;
use sortie_core::{PlayerId, TICK_HZ, Tick};

use crate::contact::first_touched;
use crate::course::{Column, Course, to_m, to_mm};
use crate::pilot::Touch;
use crate::{Button, Effect, Happening, POOL_COLUMNS, Pilot, Tuning};

/// Advances `pilot` to `tick`. Nothing about any other pilot comes into it, so a prediction from the
/// same buttons is never wrong.
pub(crate) fn step(
    course: &Course,
    player: PlayerId,
    pilot: &mut Pilot,
    button: Button,
    tick: Tick,
    effects: &mut Vec<Effect>,
) {
    if !pilot.is_flying() && button.held {
        begin_practice(course, pilot, tick);
    }
    if pilot.is_flying() {
        let from_mm = pilot.height_mm;
        fly(&course.tuning, pilot, button);
        judge_columns(course, player, pilot, from_mm, tick, effects);
    }
    pilot.rear = course.recycled(pilot.rear, tick);
}

/// Level with a coming star. One more column must have gone by first, so that the last frantic taps of
/// a run do not begin another.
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
            last: Touch::default(),
            ..*pilot
        };
    }
}

fn fly(tuning: &Tuning, pilot: &mut Pilot, button: Button) {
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

/// Settles each column that this tick's flight touched or left behind.
fn judge_columns(
    course: &Course,
    player: PlayerId,
    pilot: &mut Pilot,
    from_mm: i32,
    tick: Tick,
    effects: &mut Vec<Effect>,
) {
    for _ in 0..Course::MAX_COLUMNS_PER_TICK {
        let column = pilot.coming();
        let from_star = |tick: Tick, height_mm: i32| {
            let above_mm = height_mm.saturating_sub(column.centre_mm);
            DVec2::new(-course.ahead_m(column.number, tick.0.into()), to_m(above_mm))
        };
        let (from, to) = (from_star(tick.back(1), from_mm), from_star(tick, pilot.height_mm));
        let touched = first_touched(&course.tuning, from, to);
        let left_behind = to.x >= course.tuning.contact_m();
        if !pilot.is_flying() || (touched.is_none() && !left_behind) {
            return;
        }
        let (what, height_m) = match touched {
            Some(0) => (Happening::Star, to_m(column.centre_mm) as f32),
            Some(rung) => (Happening::Bomb, (to_m(column.centre_mm) + course.tuning.rung_m(rung)) as f32),
            None => (Happening::Miss, pilot.height_m()),
        };
        let effect = Effect { player, what, column: column.number, height_m };
        effects.push(effect);
        pilot.last = Touch::new(touched);
        if pilot.is_practising() {
            pilot.practice = if touched.is_some() { course.after(column) } else { Column::FIRST };
        } else {
            effects.extend(settle(&course.tuning, pilot, effect));
            pilot.next = course.after(column);
        }
    }
}

/// Gives the pilot what a column was worth, and says what more comes of that.
fn settle(tuning: &Tuning, pilot: &mut Pilot, effect: Effect) -> Option<Effect> {
    if effect.what == Happening::Star {
        pilot.stars = pilot.stars.saturating_add(1);
        let earns_bonus = pilot.stars.is_multiple_of(tuning.stars_per_bonus.into());
        earns_bonus.then_some(Effect { what: Happening::Bonus, ..effect })
    } else {
        pilot.lives -= 1;
        (!pilot.has_lives()).then_some(Effect { what: Happening::Out, height_m: pilot.height_m(), ..effect })
    }
}
