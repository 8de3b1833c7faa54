//! Which captions a crowd has room for.

use bevy::prelude::*;

/// More than this hide the fight, even if none touches another.
const MAX_CAPTIONS: usize = 12;
/// A plate's size is estimated, as one that is not shown has no layout.
const LETTER_PX: Vec2 = vec2(7.0, 19.0);
const PADDING_PX: f32 = 10.0;
/// The East Asian scripts start here, and their letters are about twice as wide.
const FIRST_WIDE: char = '\u{2e80}';
/// With its margins.
const BADGE_PX: f32 = 26.0;

/// The parts of the picture that have been taken in this frame. Each thing stands on its `foot_px`.
#[derive(Default)]
pub(super) struct Plates {
    taken: Vec<Rect>,
    captions: usize,
}

impl Plates {
    /// A badge is always shown. This gives the foot of the caption over it.
    pub(super) fn add_badge(&mut self, foot_px: Vec2) -> Vec2 {
        self.taken.push(standing_on(foot_px, Vec2::splat(BADGE_PX - 1.0)));
        foot_px + Vec2::Y * BADGE_PX
    }

    /// The first to ask for a place keeps it.
    pub(super) fn make_room(&mut self, caption: &str, foot_px: Vec2) -> bool {
        let letters: f32 = caption.chars().map(|it| if it < FIRST_WIDE { 1.0 } else { 2.0 }).sum();
        let plate = standing_on(foot_px, LETTER_PX.with_x(letters * LETTER_PX.x + PADDING_PX));
        let fits = self.captions < MAX_CAPTIONS && self.taken.iter().all(|it| it.intersect(plate).is_empty());
        self.taken.extend(fits.then_some(plate));
        self.captions += usize::from(fits);
        fits
    }
}

fn standing_on(foot_px: Vec2, size_px: Vec2) -> Rect {
    Rect::from_center_size(foot_px + Vec2::Y * size_px.y / 2.0, size_px)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_caption_gives_way_only_to_one_that_is_shown() {
        let mut plates = Plates::default();
        let places = [vec2(0.0, 0.0), vec2(20.0, 5.0), vec2(40.0, 5.0), vec2(0.0, 20.0)];
        assert_eq!(places.map(|place| plates.make_room("Ada", place)), [true, false, true, true]);
        assert!(!plates.make_room("A much longer name", vec2(100.0, 0.0)));
        assert_eq!(["李小龍", "Lee"].map(|name| plates.make_room(name, vec2(75.0, 5.0))), [false, true]);
    }

    #[test]
    fn a_caption_gives_way_to_anothers_badge_and_stands_on_its_own() {
        let mut plates = Plates::default();
        let above = plates.add_badge(vec2(0.1, 0.1));
        assert!(!plates.make_room("Ada", vec2(20.0, 5.0)));
        assert!(plates.make_room("Revive Lee", above));
    }

    #[test]
    fn a_crowd_shows_only_so_many_captions() {
        let mut plates = Plates::default();
        let shown = (0..128).filter(|&row| plates.make_room("Ada", vec2(0.0, 50.0 * row as f32)));
        assert_eq!(shown.count(), MAX_CAPTIONS);
    }
}
