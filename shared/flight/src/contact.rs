//! Collision between a plane and a column's star and bombs during one tick.

use glam::DVec2;

use crate::Tuning;

/// The rung that a plane touches first as it moves in a straight line from `from` to `to`. Both points are
/// relative to the column's star, with x forward and y up.
pub(crate) fn first_touched(tuning: &Tuning, from: DVec2, to: DVec2) -> Option<i8> {
    // An early exit: most of the time the column is nowhere near.
    if to.x < -tuning.contact_m() {
        return None;
    }
    tuning
        .rungs()
        .filter_map(|rung| {
            let position = DVec2::new(0.0, tuning.rung_m(rung));
            Some((time_of_impact(from - position, to - from, tuning.contact_m2)?, rung))
        })
        // On a tie, the rung nearer the star wins.
        .min_by(|(a, a_rung), (b, b_rung)| a.total_cmp(b).then(a_rung.abs().cmp(&b_rung.abs())))
        .map(|(_, rung)| rung)
}

/// The fraction of `travel` after which a point at `start` enters a circle about the origin, if it does.
fn time_of_impact(start: DVec2, travel: DVec2, radius_squared: f64) -> Option<f64> {
    let outside = start.length_squared() - radius_squared;
    if outside < 0.0 {
        return Some(0.0);
    }
    let closing = -start.dot(travel);
    let discriminant = closing * closing - travel.length_squared() * outside;
    if closing <= 0.0 || discriminant <= 0.0 {
        return None;
    }
    Some((closing - libm::sqrt(discriminant)) / travel.length_squared()).filter(|fraction| *fraction < 1.0)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn level_pass(height_m: f64) -> Option<i8> {
        first_touched(&Tuning::default(), DVec2::new(-10.0, height_m), DVec2::new(10.0, height_m))
    }

    #[test]
    fn the_star_wins_a_tie_and_loses_a_millimetre_further_out() {
        assert_eq!([-1.251, -1.25, 0.0, 1.25, 1.251].map(level_pass), [-1, 0, 0, 0, 1].map(Some));
    }

    #[test]
    fn the_outermost_bombs_reach_the_root_of_5() {
        assert_eq!([-9.74, -9.73, 9.73, 9.74].map(level_pass), [None, Some(-3), Some(3), None]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn one_long_sweep_touches_what_many_short_ones_do(from_m in -14.0..14.0, to_m in -14.0..14.0) {
            let tuning = Tuning::default();
            let from = DVec2::new(-8.0, from_m);
            let to = DVec2::new(8.0, to_m);
            let at = |part: u32| from.lerp(to, f64::from(part) / 200.0);
            let in_parts = (0..200).find_map(|part| first_touched(&tuning, at(part), at(part + 1)));
            prop_assert_eq!(first_touched(&tuning, at(0), at(200)), in_parts);
        }
    }
}
