//! The blink and the tick of a burning grenade, in a hand or thrown. They quicken, so that the time left can be
//! judged.

use bevy::prelude::*;

use super::actors::Side;
use super::billboards::Billboards;
use crate::settings::Settings;
use crate::theme::{GOLD, ORANGE, TEAL};

/// A whole fuse has this many evenly spaced beats, and this many more that crowd toward its end.
const STEADY_BEATS: f32 = 5.0;
const CROWDED_BEATS: f32 = 5.0;
/// A grenade's light is at least this large for each metre from the camera.
const LIGHT_SIZE_PER_M: f32 = 0.035;

/// How long a grenade's fuse has been seen to burn. Other players' fuses are not sent, so one that was lit out of
/// sight is further on than this says.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Fuse {
    burnt_s: f32,
    /// The same, in the frame before.
    before_s: f32,
}

impl Fuse {
    /// The fuse in the next frame.
    pub(super) fn after(self, seconds: f32) -> Self {
        Self { burnt_s: self.burnt_s + seconds, before_s: self.burnt_s }
    }

    pub(super) fn is_lit(self) -> bool {
        self.burnt_s > 0.0
    }

    /// Whether a beat has begun in this frame, for a fuse that burns for `length_s` in all.
    pub(super) fn has_ticked(self, length_s: f32) -> bool {
        beats(self.burnt_s / length_s).floor() > beats(self.before_s / length_s).floor()
    }

    /// The brightness of the blink, which falls from 1 to 0 in each beat. With flashes reduced, it is steady.
    pub(super) fn blink(self, length_s: f32, settings: &Settings) -> f32 {
        if settings.reduce_flashes { 0.5 } else { (1.0 - beats(self.burnt_s / length_s).fract()).powi(2) }
    }
}

/// The colour of a grenade's light, by the side of its owner.
pub(super) fn light_colour(side: Side) -> Color {
    match side {
        Side::Enemy => ORANGE,
        Side::Me => GOLD,
        Side::Friend => TEAL,
    }
}

pub(super) fn draw_light(grenade: Vec3, side: Side, blink: f32, billboards: &mut Billboards) {
    let size_m = (LIGHT_SIZE_PER_M * billboards.camera_distance_m(grenade)).max(0.4) * (0.8 + 0.7 * blink);
    billboards.halo(light_colour(side).with_alpha(0.3 + 0.6 * blink), grenade, size_m);
}

fn beats(burnt_share: f32) -> f32 {
    STEADY_BEATS * burnt_share + CROWDED_BEATS * burnt_share.powi(3)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fuse_ticks_ever_faster_and_as_often_at_any_frame_rate() {
        for frames_per_s in [30, 240] {
            let mut fuse = Fuse::default();
            let mut ticks_by_second = [0; 3];
            for frame in 0..3 * frames_per_s {
                fuse = fuse.after(1.0 / frames_per_s as f32);
                ticks_by_second[frame / frames_per_s] += u8::from(fuse.has_ticked(3.01));
            }
            assert_eq!(ticks_by_second, [1, 3, 5], "at {frames_per_s}");
        }
    }
}
