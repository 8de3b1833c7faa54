//! Ends a line that is too long for its node with "…", after the last whole letter that fits.

use bevy::prelude::*;
use bevy::text::{ComputedTextBlock, FontCx, LayoutCx, RemSize, TextBounds, TextPipeline};
use bevy::ui::UiSystems;
use bevy::ui::widget::TextUiReader;
use unicode_segmentation::UnicodeSegmentation;

/// Layout rounds a node's width to whole pixels.
const SLACK_PX: f32 = 1.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, shorten_lines.after(UiSystems::Layout).before(UiSystems::PostLayout));
}

/// Marks a text node to shorten. The text must have one span and one line.
#[derive(Component, Default)]
pub(super) struct Ellipsis {
    is_shortened: bool,
}

type Resized = Or<(Changed<ComputedNode>, Changed<Text>)>;

/// Replaces the shaped glyphs of each line that overflows, and leaves its `Text` alone. The node still asks for the
/// whole text's width, so no other node moves, and no frame shows the text uncut.
fn shorten_lines(
    mut lines: Query<(Entity, &mut Ellipsis, &mut ComputedTextBlock, &ComputedNode), Resized>,
    mut spans: TextUiReader,
    fonts: Res<Assets<Font>>,
    rem_size: Res<RemSize>,
    mut pipeline: ResMut<TextPipeline>,
    mut font_cx: ResMut<FontCx>,
    mut layout_cx: ResMut<LayoutCx>,
) {
    for (entity, mut ellipsis, mut block, node) in &mut lines {
        let available_px = node.size.x + SLACK_PX;
        if !ellipsis.is_shortened && block.buffer().width() <= available_px {
            continue;
        }
        let Some((_, depth, whole, font, colour, line_height, spacing)) = spans.iter(entity).next() else {
            continue;
        };
        let mut shape_and_fit = |text: &str| {
            let shaped = pipeline.update_buffer(
                &fonts,
                std::iter::once((entity, depth, text, font, colour, line_height, spacing)),
                LineBreak::NoWrap,
                Justify::Left,
                TextBounds::UNBOUNDED,
                node.inverse_scale_factor.recip(),
                &mut block,
                &mut font_cx,
                &mut layout_cx,
                Vec2::ZERO,
                rem_size.0,
            );
            shaped.is_err() || block.buffer().width() <= available_px
        };
        let shown = shorten(whole, &mut shape_and_fit);
        shape_and_fit(&shown);
        ellipsis.is_shortened = shown != whole;
    }
}

fn shorten(text: &str, mut fits: impl FnMut(&str) -> bool) -> String {
    if fits(text) {
        return text.into();
    }
    let cut_at = |byte: usize| format!("{}…", text[..byte].trim_end());
    let cuts: Vec<usize> = text.grapheme_indices(true).map(|(byte, _)| byte).collect();
    let fitting = cuts.partition_point(|&byte| fits(&cut_at(byte)));
    cut_at(cuts[..fitting].last().copied().unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_cut_after_the_last_whole_letter_that_leaves_room_for_the_ellipsis() {
        let within = |most| shorten("Zoe\u{308} Ames", |text| text.chars().count() <= most);
        let expected = ["Zoe\u{308} Ames", "Zoe\u{308} Am…", "Zoe\u{308}…", "Zo…", "…"];
        assert_eq!([9, 8, 6, 4, 0].map(within), expected);
    }
}
