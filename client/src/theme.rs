//! The colours and fonts of the interface. The colours are those of the models' palette.

use bevy::prelude::*;

pub(crate) const INK: Color = Color::srgb_u8(0x1B, 0x1E, 0x2B);
pub(crate) const SLATE: Color = Color::srgb_u8(0x34, 0x3B, 0x50);
pub(crate) const SILVER: Color = Color::srgb_u8(0xC3, 0xCA, 0xD6);
pub(crate) const WHITE: Color = Color::srgb_u8(0xF7, 0xF5, 0xEF);
/// The colour of friends.
pub(crate) const TEAL: Color = Color::srgb_u8(0x1F, 0xBF, 0xB0);
/// The colour of enemies and damage.
pub(crate) const ORANGE: Color = Color::srgb_u8(0xF0, 0x55, 0x2B);
/// The colour of pickups, scores and the selected item.
pub(crate) const GOLD: Color = Color::srgb_u8(0xFF, 0xC2, 0x33);
/// The colour of the overdrive.
pub(crate) const VIOLET: Color = Color::srgb_u8(0xB4, 0x5C, 0xFF);
/// The colour of jump pads.
pub(crate) const LIME: Color = Color::srgb_u8(0xB6, 0xF2, 0x4A);
/// The background of text that lies over a scene. Blending is linear, so any more of a snowy scene would turn it grey.
pub(crate) const PANEL: Color = Color::srgba_u8(0x1B, 0x1E, 0x2B, 0xF2);

/// The colours that players choose from. A player who chooses none gets one by seat.
pub(crate) const PLAYER_COLOURS: [Color; 8] = [
    TEAL,
    Color::srgb_u8(0x4D, 0x8D, 0xFF),
    Color::srgb_u8(0xB0, 0x6C, 0xF0),
    Color::srgb_u8(0x72, 0xC9, 0x4A),
    Color::srgb_u8(0xFF, 0x7A, 0xB8),
    Color::srgb_u8(0xF2, 0xDD, 0x4B),
    Color::srgb_u8(0x9C, 0xF6, 0xFF),
    WHITE,
];

/// The names of [`PLAYER_COLOURS`] on the settings screen.
pub(crate) const PLAYER_COLOUR_NAMES: [&str; PLAYER_COLOURS.len()] =
    ["Teal", "Blue", "Violet", "Green", "Pink", "Yellow", "Ice", "White"];

// Font sizes, in pixels.
pub(crate) const SMALL: f32 = 15.0;
pub(crate) const BODY: f32 = 19.0;
pub(crate) const LARGE: f32 = 30.0;
pub(crate) const HUGE: f32 = 60.0;

/// Noto Sans covers Latin, Greek and Cyrillic; other scripts come from the system's fonts.
pub(crate) fn plugin(app: &mut App) {
    let mut fonts = app.world_mut().resource_mut::<Assets<Font>>();
    fonts
        .insert(AssetId::default(), Font::from_bytes(notosans::BOLD_TTF.to_vec()))
        .expect("the default id is valid");
}

/// Text that stays legible over any scene.
pub(crate) fn label(text: impl Into<String>, size: f32, colour: Color) -> impl Bundle {
    let shadow = TextShadow { offset: Vec2::splat((size / 16.0).max(1.0)), color: INK.with_alpha(0.8) };
    (Text::new(text), TextFont::from_font_size(size), TextColor(colour), shadow)
}

/// A rounded, dark box with `layout`'s placement.
pub(crate) fn panel(layout: Node) -> impl Bundle {
    let node =
        Node { padding: UiRect::axes(px(14), px(8)), border_radius: BorderRadius::all(px(8)), ..layout };
    (node, BackgroundColor(PANEL))
}

/// One line of text with no shadow, for a solid background.
pub(crate) fn word(text: &str, size: f32, colour: Color) -> impl Bundle + use<> {
    (Text::new(text), TextFont::from_font_size(size), TextColor(colour), TextLayout::no_wrap())
}

/// Text that wraps, even inside a word that is too long for a line.
pub(crate) fn paragraph(text: &str, size: f32, colour: Color) -> impl Bundle + use<> {
    (label(text.to_owned(), size, colour), TextLayout::linebreak(LineBreak::WordOrCharacter))
}

/// A solid box for a column of things, with a gold edge on top. It shrinks to fit its parent.
pub(crate) fn card(width_px: f32, is_compact: bool) -> impl Bundle + Clone + PartialEq {
    translucent_card(width_px, is_compact, 1.0)
}

/// A [`card`] that the scene shows through.
pub(crate) fn translucent_card(
    width_px: f32,
    is_compact: bool,
    opacity: f32,
) -> impl Bundle + Clone + PartialEq {
    let (padding, gap_px) = match is_compact {
        true => (UiRect::axes(px(12), px(8)), 4),
        false => (UiRect { left: px(22), right: px(22), top: px(12), bottom: px(18) }, 6),
    };
    let node = Node {
        width: px(width_px),
        max_width: percent(100),
        min_height: px(0),
        flex_direction: FlexDirection::Column,
        row_gap: px(gap_px),
        padding,
        border: UiRect { top: px(4), ..UiRect::all(px(1)) },
        border_radius: BorderRadius::bottom(px(12)),
        ..default()
    };
    let shadow = BoxShadow::new(Color::BLACK.with_alpha(0.5), px(0), px(8), px(0), px(16));
    (
        node,
        BackgroundColor(INK.with_alpha(opacity)),
        BorderColor { top: GOLD, ..BorderColor::all(SLATE) },
        shadow,
    )
}
