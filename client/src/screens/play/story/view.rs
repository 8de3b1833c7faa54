//! Draws a scene: its title, a letterboxed picture that drifts closer, and lines that fade in.

use bevy::prelude::*;
use sortie_games::Part;

use super::earnings::Earnings;
use crate::screens::ScreenLayer;
use crate::screens::ui_root::ViewModel;
use crate::theme::{BODY, GOLD, INK, LARGE, PANEL, SILVER, SMALL, TEAL, WHITE};
use crate::ui::{Element, UiViewport, column, row, whole_window};

/// The size of the files in `assets/scenes`.
const PICTURE_PX: Vec2 = Vec2::new(1600.0, 600.0);
/// The picture closes in by this share, most of it within the time below.
const ZOOM: f32 = 0.08;
const ZOOM_S: f32 = 10.0;
const FADE_S: f32 = 0.5;
/// When the first line begins to appear, and how long after it each other does.
pub(super) const TEXT_DELAY_S: f32 = 0.3;
const LINE_EVERY_S: f32 = 1.4;
/// The height that a solo ending's buttons take.
const BUTTONS_PX: f32 = 64.0;

#[derive(PartialEq)]
pub(super) struct SceneView {
    pub(super) caption: String,
    pub(super) title: &'static str,
    /// The part of the chapter that comes next.
    pub(super) part: Option<Part>,
    pub(super) picture: Handle<Image>,
    pub(super) lines: [String; 3],
    pub(super) earnings: Option<Earnings>,
    pub(super) prompt: String,
    pub(super) has_buttons: bool,
    /// How long the scene has been showing.
    pub(super) seconds: f32,
    pub(super) viewport: UiViewport,
}

impl ViewModel for SceneView {
    const LAYER: ScreenLayer = ScreenLayer::Scene;

    fn render(&self) -> Element {
        let foot_px = if self.has_buttons { BUTTONS_PX } else { 22.0 };
        let gap_px = if self.viewport.is_compact() { 6.0 } else { 14.0 };
        let layout = Node { row_gap: px(gap_px), padding: UiRect::bottom(px(foot_px)), ..whole_window() };
        let corner =
            Node { position_type: PositionType::Absolute, right: px(14), bottom: px(6), ..default() };
        Element::new((layout, BackgroundColor(INK)))
            .child(self.render_heading())
            .child(self.render_picture())
            .child(self.render_lines())
            .child(Element::word(&self.prompt, SMALL, SILVER).with(corner))
    }
}

impl SceneView {
    /// The opacity of something that begins to appear at that time.
    fn opacity_from(&self, seconds: f32) -> f32 {
        ((self.seconds - seconds) / FADE_S).clamp(0.0, 1.0)
    }

    fn render_heading(&self) -> Element {
        let title_size = if self.viewport.is_compact() { LARGE * 0.75 } else { LARGE * 1.2 };
        let parts = self.part.filter(|_| !self.viewport.is_narrow()).map(|next| {
            let names = Part::ALL.into_iter().zip(["Flight", "Assault", "Crypt"]);
            let colour = |part| if part == next { GOLD } else { SILVER.with_alpha(0.35) };
            Element::new(Node { margin: UiRect::left(Val::Auto), ..row(16.0) })
                .children(names.map(|(part, name)| Element::word(name, SMALL, colour(part))))
        });
        let side_px = if self.viewport.is_compact() { 14 } else { 36 };
        Element::new(Node { width: percent(100), padding: UiRect::horizontal(px(side_px)), ..row(16.0) })
            .child(Element::word(&self.caption, SMALL, TEAL))
            .child(Element::word(self.title, title_size, WHITE))
            .children(parts)
    }

    fn render_picture(&self) -> Element {
        let size = picture_size(self.viewport, self.has_buttons);
        let closeness = 1.0 + ZOOM * (self.seconds / ZOOM_S).tanh();
        let shown = size / (size / PICTURE_PX).max_element() / closeness;
        let crop = Rect::from_center_size(PICTURE_PX / 2.0, shown);
        let layout = Node {
            width: percent(100),
            height: px(size.y),
            flex_shrink: 0.0,
            justify_content: JustifyContent::Center,
            align_items: AlignItems::End,
            ..default()
        };
        Element::new(layout)
            .with_built((self.picture.clone(), crop, self.opacity_from(0.0)), |(image, crop, opacity)| {
                ImageNode::new(image.clone())
                    .with_rect(*crop)
                    .with_mode(NodeImageMode::Stretch)
                    .with_color(Color::WHITE.with_alpha(*opacity))
            })
            .children(self.earnings.as_ref().map(|earnings| self.render_earnings(earnings)))
    }

    /// A tab that rises from the picture's lower edge.
    fn render_earnings(&self, earnings: &Earnings) -> Element {
        let size = if self.viewport.is_compact() { SMALL } else { BODY };
        let layout = Node {
            max_width: percent(96),
            align_items: AlignItems::Center,
            padding: UiRect::axes(px(18), px(5)),
            border: UiRect::top(px(3)),
            ..column(0.0)
        };
        Element::new((layout, BackgroundColor(PANEL), BorderColor::all(GOLD)))
            .child(centred(&earnings.heading, size, GOLD))
            .child(centred(&earnings.detail, size - 3.0, WHITE))
    }

    fn render_lines(&self) -> Element {
        let (size, gap_px) = match (self.viewport.is_narrow(), self.viewport.is_compact()) {
            // Each line wraps in a narrow window, so a gap tells one from the next.
            (true, _) => (SMALL, 8.0),
            (false, true) => (SMALL, 0.0),
            (false, false) => (BODY + 3.0, 4.0),
        };
        let line = |(index, text): (usize, &String)| {
            let opacity = self.opacity_from(TEXT_DELAY_S + LINE_EVERY_S * index as f32);
            centred(text, size, WHITE.with_alpha(opacity))
        };
        let layout = Node {
            max_width: percent(100),
            align_items: AlignItems::Center,
            padding: UiRect::horizontal(px(12)),
            ..column(gap_px)
        };
        Element::new(layout).children(self.lines.iter().enumerate().map(line))
    }
}

/// The picture takes the window's width, and as much of its own height as the words leave it.
fn picture_size(viewport: UiViewport, has_buttons: bool) -> Vec2 {
    let words_px = match (viewport.is_narrow(), viewport.is_compact()) {
        (true, _) => 230.0,
        (false, true) => 140.0,
        (false, false) => 250.0,
    };
    let room_px = viewport.size.y - words_px - if has_buttons { BUTTONS_PX } else { 0.0 };
    // An upright phone shows the middle of the picture, at a size that can be made out.
    let widening = if viewport.is_narrow() { 2.0 } else { 1.0 };
    let full_px = widening * viewport.size.x * PICTURE_PX.y / PICTURE_PX.x;
    vec2(viewport.size.x, full_px.min(room_px)).max(Vec2::ONE)
}

/// Text with no shadow, which would show before the text has faded in.
fn centred(text: &str, size: f32, colour: Color) -> Element {
    Element::default().with_built((text.to_owned(), size, colour), |(text, size, colour)| {
        let layout = TextLayout::new(Justify::Center, LineBreak::WordOrCharacter);
        (Text::new(text), TextFont::from_font_size(*size), TextColor(*colour), layout)
    })
}
