//! Decides which markers' captions are shown, so that they do not overlap in a crowd.

use bevy::prelude::*;

/// More captions than this would hide the fight, even if none touched another.
const MAX_CAPTIONS: usize = 12;
/// The size of one letter. A caption's size must be estimated, because a hidden node has no layout.
const LETTER_PX: Vec2 = vec2(7.0, 19.0);
const PADDING_PX: f32 = 10.0;
/// The East Asian scripts start here, and their letters are about twice as wide.
const FIRST_WIDE: char = '\u{2e80}';
/// The size of a badge, with its margins.
const BADGE_PX: f32 = 26.0;

/// The parts of the screen that are taken in this frame. A `foot_px` is the middle of a box's bottom edge.
#[derive(Resource, Default)]
pub(super) struct CaptionLayout {
    taken: Vec<Rect>,
    captions: usize,
}

impl CaptionLayout {
    /// Takes the space for a badge, which is always shown. Returns the foot of the caption over it.
    pub(super) fn add_badge(&mut self, foot_px: Vec2) -> Vec2 {
        self.taken.push(standing_on(foot_px, Vec2::splat(BADGE_PX - 1.0)));
        foot_px + Vec2::Y * BADGE_PX
    }

    /// Whether a badge would cover nothing that is shown already.
    pub(super) fn has_room_for_badge(&self, foot_px: Vec2) -> bool {
        self.is_free(standing_on(foot_px, Vec2::splat(BADGE_PX - 1.0)))
    }

    fn is_free(&self, space: Rect) -> bool {
        self.taken.iter().all(|taken| taken.intersect(space).is_empty())
    }

    /// Takes the space for a caption. Returns false if that space is taken, or if there are too many
    /// captions.
    pub(super) fn try_add_caption(&mut self, caption: &str, foot_px: Vec2) -> bool {
        let letters: f32 = caption.chars().map(|letter| if letter < FIRST_WIDE { 1.0 } else { 2.0 }).sum();
        let plate = standing_on(foot_px, LETTER_PX.with_x(letters * LETTER_PX.x + PADDING_PX));
        let fits = self.captions < MAX_CAPTIONS && self.is_free(plate);
        if fits {
            self.taken.push(plate);
            self.captions += 1;
        }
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
        let mut layout = CaptionLayout::default();
        let places = [vec2(0.0, 0.0), vec2(20.0, 5.0), vec2(40.0, 5.0), vec2(0.0, 20.0)];
        assert_eq!(places.map(|place| layout.try_add_caption("Ada", place)), [true, false, true, true]);
        assert!(!layout.try_add_caption("A much longer name", vec2(100.0, 0.0)));
        assert_eq!(
            ["李小龍", "Lee"].map(|name| layout.try_add_caption(name, vec2(75.0, 5.0))),
            [false, true]
        );
    }

    #[test]
    fn a_caption_gives_way_to_anothers_badge_and_stands_on_its_own() {
        let mut layout = CaptionLayout::default();
        let above = layout.add_badge(vec2(0.1, 0.1));
        assert!(!layout.try_add_caption("Ada", vec2(20.0, 5.0)));
        assert!(layout.try_add_caption("Revive Lee", above));
        assert_eq!([above, vec2(90.0, 0.0)].map(|foot| layout.has_room_for_badge(foot)), [false, true]);
    }

    #[test]
    fn a_crowd_shows_only_so_many_captions() {
        let mut layout = CaptionLayout::default();
        let shown = (0..128).filter(|&row| layout.try_add_caption("Ada", vec2(0.0, 50.0 * row as f32)));
        assert_eq!(shown.count(), MAX_CAPTIONS);
    }
}
