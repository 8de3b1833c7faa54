//! A replay's highlights as marks on its timeline: how they are drawn, and which one a skip goes to.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use sortie_core::{Highlight, HighlightKind, PlayerId, TICK_HZ, Tick};

use crate::theme::{GOLD, ORANGE, SILVER, TEAL};

/// The picture of the marks has this many rows. The timeline's groove runs through the middle.
pub(super) const MARKS_HEIGHT_PX: u32 = 22;
/// A skip lands this long before its mark, so that the watcher sees it come about.
const LEAD_IN_TICKS: f64 = 3.0 * TICK_HZ as f64;
/// A skip back passes over a mark that was skipped to this lately, or it could never get beyond that one.
const GRACE_TICKS: f64 = 1.5 * TICK_HZ as f64;

/// A mark's look. Where marks overlap, the greatest is on top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum MarkStyle {
    Minor,
    Kill,
    OwnMinor,
    OwnDeath,
    OwnKill,
    Capture,
    OwnCapture,
}

impl MarkStyle {
    /// "Own" marks are those of the followed player, if there is one.
    fn of(highlight: &Highlight, followed: Option<PlayerId>) -> Self {
        let is_own = Some(highlight.player) == followed;
        let is_victim = followed.is_some() && highlight.other == followed;
        match highlight.kind {
            HighlightKind::Capture | HighlightKind::Finish if is_own => Self::OwnCapture,
            HighlightKind::Capture | HighlightKind::Finish => Self::Capture,
            HighlightKind::Kill if is_own => Self::OwnKill,
            HighlightKind::Kill if is_victim => Self::OwnDeath,
            HighlightKind::Kill => Self::Kill,
            HighlightKind::Death if is_own => Self::OwnDeath,
            _ if is_own => Self::OwnMinor,
            _ => Self::Minor,
        }
    }

    /// Its colour, its width and its rows. The shapes differ too, for those who cannot tell the colours apart.
    fn shape(self) -> (Color, u32, std::ops::Range<u32>) {
        match self {
            Self::Minor => (SILVER.with_alpha(0.4), 1, 4..8),
            Self::Kill => (SILVER.with_alpha(0.7), 1, 2..8),
            Self::OwnMinor => (TEAL, 2, 4..8),
            Self::OwnDeath => (ORANGE, 2, 14..MARKS_HEIGHT_PX),
            Self::OwnKill => (TEAL, 2, 0..8),
            Self::Capture => (GOLD, 3, 3..MARKS_HEIGHT_PX - 3),
            Self::OwnCapture => (GOLD, 5, 0..MARKS_HEIGHT_PX),
        }
    }
}

/// Draws every mark into one picture, so that thousands of them cost a frame no more than one does.
pub(super) fn paint(
    highlights: &[(Tick, Highlight)],
    followed: Option<PlayerId>,
    length: Tick,
    width_px: u32,
) -> Image {
    let place = |tick: Tick| (u64::from(tick.0) * u64::from(width_px) / u64::from(length.0.max(1))) as u32;
    let mut marks: Vec<_> = highlights
        .iter()
        .map(|(tick, highlight)| (MarkStyle::of(highlight, followed), place(*tick.min(&length))))
        .collect();
    marks.sort_unstable();
    marks.dedup();

    // Empty pixels have a mark's colour, so that its edges do not darken when the picture is scaled.
    let mut pixels =
        vec![SILVER.with_alpha(0.0).to_srgba().to_u8_array(); (width_px * MARKS_HEIGHT_PX) as usize];
    for (style, middle) in marks {
        let (colour, mark_px, rows) = style.shape();
        let left = middle.saturating_sub(mark_px / 2).min(width_px.saturating_sub(mark_px));
        for row in rows {
            for column in left..width_px.min(left + mark_px) {
                pixels[(row * width_px + column) as usize] = colour.to_srgba().to_u8_array();
            }
        }
    }
    Image::new(
        Extent3d { width: width_px, height: MARKS_HEIGHT_PX, depth_or_array_layers: 1 },
        TextureDimension::D2,
        pixels.into_flattened(),
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    )
}

/// Where a skip to the next or the previous mark lands. It looks first among the followed player's kills, deaths and
/// captures, then among everyone's, and then among all the marks.
pub(super) fn skip_target(
    highlights: &[(Tick, Highlight)],
    followed: Option<PlayerId>,
    position: f64,
    is_forward: bool,
) -> Option<f64> {
    use MarkStyle::{Minor, OwnCapture, OwnDeath, OwnKill, OwnMinor};
    let choices: [fn(MarkStyle) -> bool; 3] = [
        |style| matches!(style, OwnKill | OwnDeath | OwnCapture),
        |style| !matches!(style, Minor | OwnMinor),
        |_| true,
    ];
    choices.into_iter().find_map(|is_wanted| {
        let wanted = highlights.iter().filter(|(_, highlight)| is_wanted(MarkStyle::of(highlight, followed)));
        let mut landings = wanted.map(|(tick, _)| (f64::from(tick.0) - LEAD_IN_TICKS).max(0.0));
        match is_forward {
            true => landings.find(|&landing| landing > position),
            false => landings.rfind(|&landing| landing < position - GRACE_TICKS),
        }
    })
}

#[cfg(test)]
mod tests {
    use HighlightKind::{Capture, GuardKill, Kill};

    use super::*;

    const ADA: PlayerId = PlayerId(1);
    const BOB: PlayerId = PlayerId(2);
    const CLEO: PlayerId = PlayerId(3);

    fn at(seconds: u32, kind: HighlightKind, player: PlayerId, other: Option<PlayerId>) -> (Tick, Highlight) {
        (Tick(seconds * TICK_HZ), Highlight { kind, player, other })
    }

    #[test]
    fn a_skip_lands_before_the_followed_players_mark_and_falls_back_on_the_others() {
        let marks = [
            at(10, Kill, BOB, Some(CLEO)),
            at(20, Kill, ADA, Some(BOB)),
            at(30, Kill, BOB, Some(ADA)),
            at(35, GuardKill, BOB, None),
            at(40, Capture, CLEO, None),
            at(50, GuardKill, BOB, None),
        ];
        let skip = |followed, seconds: f64, is_forward| {
            skip_target(&marks, followed, seconds * 60.0, is_forward).map(|ticks| ticks / 60.0)
        };
        let forward = [0.0, 17.0, 27.0, 37.0, 47.0].map(|from| skip(Some(ADA), from, true));
        assert_eq!(forward, [Some(17.0), Some(27.0), Some(37.0), Some(47.0), None]);
        assert_eq!(skip(None, 0.0, true), Some(7.0));
        let back = [32.0, 28.0, 17.0, 7.0].map(|from| skip(Some(ADA), from, false));
        assert_eq!(back, [Some(27.0), Some(17.0), Some(7.0), None]);
    }

    #[test]
    fn the_followed_players_mark_shows_among_thousands_and_none_falls_off_an_end() {
        let mut marks: Vec<_> = (0..100_000).map(|index| at(index / 10, Kill, BOB, Some(CLEO))).collect();
        marks.insert(0, at(5000, Kill, ADA, Some(BOB)));
        marks.extend([at(0, Capture, ADA, None), at(20_000, Capture, ADA, None)]);
        let picture = paint(&marks, Some(ADA), Tick(10_000 * TICK_HZ), 400);
        let is = |x, y, colour: Color| {
            picture.get_color_at(x, y).unwrap().to_srgba().to_u8_array() == colour.to_srgba().to_u8_array()
        };
        assert!(is(200, 5, TEAL) && is(100, 5, SILVER.with_alpha(0.7)));
        assert!(is(0, 20, GOLD) && is(399, 20, GOLD));
        assert_eq!(paint(&marks, Some(ADA), Tick(0), 1).width(), 1);
    }
}
