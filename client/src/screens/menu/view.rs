//! Draws a menu page: its background, heading, rows of items and note.

use bevy::prelude::*;

use super::field::{FieldEditor, Preedit, mask};
use super::page::{ItemKind, MenuPage};
use super::panel::Panel;
use super::scroll::scroll_area;
use super::widgets::{self, ItemStyle};
use super::{Menu, PageLayout};
use crate::controls::{Controls, Device, TakesInput};
use crate::screens::ScreenLayer;
use crate::screens::logo::Logo;
use crate::screens::ui_root::{UiRoot, ViewModel};
use crate::session::AnySession;
use crate::theme::{self, BODY, GOLD, INK, LARGE, ORANGE, SILVER, SMALL, WHITE};
use crate::ui::{Element, UiViewport, column, row, whole_window};

/// The least distance from a page to the window's edge.
const MARGIN_PX: f32 = 6.0;

#[derive(PartialEq)]
pub(super) struct MenuView {
    page: MenuPage,
    focus: usize,
    editor: FieldEditor,
    device: Device,
    viewport: UiViewport,
    /// A menu is centred over a game. Outside a game it stands to the left of the title's scene.
    is_over_game: bool,
}

pub(super) fn show(
    controls: Res<Controls>,
    viewport: Res<UiViewport>,
    session: AnySession,
    mut menu: ResMut<Menu>,
    mut root: UiRoot<MenuView>,
) {
    menu.focus = menu.page.items.len().checked_sub(1).map(|last| menu.focus.unwrap_or(0).min(last));
    let mut editor = menu.editor.clone();
    if menu.focused().is_some_and(|item| item.kind == ItemKind::Secret) {
        editor.preedit = Preedit { text: mask(&editor.preedit.text), caret: None };
    }
    root.show(menu.focus.map(|focus| MenuView {
        page: menu.page.clone(),
        focus,
        editor,
        device: controls.device,
        viewport: *viewport,
        is_over_game: session.is_open(),
    }));
}

impl ViewModel for MenuView {
    const LAYER: ScreenLayer = ScreenLayer::Menu;

    fn render(&self) -> Element {
        let logo = (self.page.layout == PageLayout::Title)
            .then(|| Element::new((Logo, Node { margin: UiRect::bottom(px(30)), ..default() })));
        self.background()
            .with_built((), |()| TakesInput)
            .children(logo)
            .child(self.body())
            .children((!self.is_over_game && !self.viewport.is_compact()).then(|| self.key_hint()))
    }
}

impl MenuView {
    /// The node that covers the window and positions the body.
    fn background(&self) -> Element {
        let viewport = self.viewport;
        let centred = Node { padding: UiRect::all(px(MARGIN_PX)), ..whole_window() };
        let at_bottom = |gap_px: f32| Node {
            justify_content: JustifyContent::End,
            padding: UiRect { left: px(12), right: px(12), top: px(0), bottom: px(gap_px) },
            ..whole_window()
        };
        let dimmed = BackgroundColor(INK.with_alpha(0.6));
        match self.page.layout {
            PageLayout::Strip => Element::new(Node {
                align_items: AlignItems::Start,
                ..at_bottom(PageLayout::strip_bottom_px(viewport))
            }),
            PageLayout::Foot | PageLayout::FootStrip => {
                Element::new(at_bottom(if viewport.is_short() { MARGIN_PX } else { 16.0 }))
            }
            // The keys are where the thumbs are.
            PageLayout::Keyboard if viewport.is_touch => {
                Element::new((Node { justify_content: JustifyContent::End, ..whole_window() }, dimmed))
            }
            PageLayout::Title if viewport.is_short() => {
                let beside_logo = Node { flex_direction: FlexDirection::Row, column_gap: px(30), ..centred };
                Element::new((beside_logo, dimmed))
            }
            _ if self.is_over_game || viewport.is_compact() => Element::new((centred, dimmed)),
            _ => {
                let at_left =
                    Node { align_items: AlignItems::Start, padding: UiRect::left(vw(5)), ..whole_window() };
                // A stop that scales to the exact middle of a pixel is drawn twice, as a dark line. These do not.
                let shade = LinearGradient::to_right(vec![
                    ColorStop::percent(INK.with_alpha(0.97), 0),
                    ColorStop::px(INK.with_alpha(0.93), 256),
                    ColorStop::px(INK.with_alpha(0.82), 400),
                    ColorStop::px(INK.with_alpha(0.0), 720),
                ]);
                Element::new((at_left, BackgroundGradient::from(shade)))
            }
        }
    }

    fn body(&self) -> Element {
        let viewport = self.viewport;
        let bare = |width_px: f32| {
            let node =
                Node { width: px(width_px), max_width: percent(100), min_height: px(0), ..column(8.0) };
            self.fill(Element::new(node), 8.0)
        };
        let gap_px = if viewport.is_compact() { 4.0 } else { 6.0 };
        let card = |width_px| self.fill(Element::new(theme::card(width_px, viewport.is_compact())), gap_px);
        match self.page.layout {
            PageLayout::Title => bare(if viewport.is_short() { 240.0 } else { 300.0 }),
            PageLayout::Strip => bare(420.0),
            PageLayout::FootStrip => bare(700.0),
            PageLayout::Foot => bare(200.0 * self.page.items.len() as f32),
            PageLayout::Narrow => card(if self.has_two_columns() { 540.0 } else { 360.0 }),
            // The card hangs from the top of a tall node, so that an arrow stays under the pointer when it changes
            // the number of items.
            PageLayout::Card => {
                let room = viewport.size - 2.0 * MARGIN_PX;
                let tall =
                    Node { width: px(room.x.min(540.0)), min_height: px(room.y.min(440.0)), ..column(0.0) };
                Element::new(tall).child(card(540.0))
            }
            PageLayout::Keyboard => card(if viewport.is_touch { 640.0 } else { 540.0 }),
            PageLayout::Wide => card(720.0),
            PageLayout::Split if viewport.is_narrow() => card(540.0),
            PageLayout::Split => self.split_card(gap_px),
        }
    }

    fn split_card(&self, gap_px: f32) -> Element {
        let is_compact = self.viewport.is_compact();
        let items = Node { flex_grow: 1.0, flex_basis: px(0), min_width: px(0), ..column(gap_px) };
        let asides = Node {
            width: px(if is_compact { 236 } else { 290 }),
            flex_shrink: 0.0,
            padding: UiRect::top(px(if is_compact { 4 } else { 10 })),
            overflow: Overflow::clip(),
            ..column(12.0)
        };
        let columns =
            Node { min_height: px(0), column_gap: px(if is_compact { 14 } else { 22 }), ..default() };
        Element::new(theme::card(788.0, is_compact)).child(
            Element::new(columns)
                .child(self.fill(Element::new(items), gap_px))
                .child(Element::new(asides).children(self.page.asides.iter().map(Panel::render))),
        )
    }

    /// Whether the lines are set two abreast, which a list of plain buttons needs on a phone's side.
    fn has_two_columns(&self) -> bool {
        self.page.layout == PageLayout::Narrow && self.viewport.is_short()
    }

    /// Adds the page's heading, text, items and note to a column. The text and the items scroll if they must.
    fn fill(&self, body: Element, gap_px: f32) -> Element {
        let MenuPage { heading, text, note, .. } = &self.page;
        let is_short = self.viewport.is_short();
        let unshrinkable = Node { flex_shrink: 0.0, ..default() };
        let heading = (!heading.is_empty()).then(|| {
            Element::paragraph(heading, if is_short { BODY + 3.0 } else { LARGE }, GOLD)
                .with(unshrinkable.clone())
        });
        let text = (!text.is_empty()).then(|| {
            Element::paragraph(text, if is_short { SMALL } else { BODY - 2.0 }, WHITE)
                .with(Node { margin: UiRect::bottom(px(if is_short { 2 } else { 8 })), ..default() })
        });
        let note = (!note.is_empty()).then(|| {
            // There is room for two lines, so that the items do not move when one note replaces another.
            let (size, room_px) = if is_short { (SMALL - 2.0, 32) } else { (SMALL, 42) };
            let space = Node { min_height: px(room_px), margin: UiRect::top(px(4)), ..unshrinkable };
            let colour = if self.page.is_note_a_warning { ORANGE.lighter(0.15) } else { SILVER };
            Element::paragraph(note, size, colour).with(space)
        });
        let asides = self.page.asides.iter().filter(|_| self.viewport.is_narrow()).map(Panel::render);
        let content = scroll_area(gap_px, |content| {
            content.children(text).children(self.lines(gap_px)).children(asides)
        });
        body.children(heading).child(content).children(note)
    }

    fn lines(&self, gap_px: f32) -> Vec<Element> {
        let items = &self.page.items;
        let abreast = if self.has_two_columns() { 2 } else { 1 };
        let indices: Vec<_> = (0..items.len()).collect();
        let line = |indices: &[usize]| {
            // A narrow page has no room for two labels with their values, so such a line wraps.
            let node = Node { flex_wrap: FlexWrap::Wrap, row_gap: px(gap_px), ..row(gap_px.min(6.0)) };
            let inset = self.page.inset.as_ref().filter(|(above, _)| *above == indices[0]);
            let line = Element::new(node).children(indices.iter().map(|&index| self.item(index)));
            inset.map(|(_, panel)| panel.render()).into_iter().chain([line])
        };
        indices
            .chunk_by(|&left, &right| items[left].line / abreast == items[right].line / abreast)
            .flat_map(line)
            .collect()
    }

    fn item(&self, index: usize) -> Element {
        let editor = (index == self.focus).then_some(&self.editor);
        let style = ItemStyle { is_tall: self.page.layout == PageLayout::Title, viewport: self.viewport };
        widgets::item(index, &self.page.items[index], editor, style)
    }

    fn key_hint(&self) -> Element {
        let hint = match self.device {
            Device::Keyboard => "Arrows  move   •   Enter  choose   •   Esc  back",
            Device::Gamepad => "D-pad  move   •   A  choose   •   B  back",
            Device::Touch => "",
        };
        let corner = Node { position_type: PositionType::Absolute, left: vw(5), bottom: px(6), ..default() };
        Element::label(hint, SMALL - 2.0, SILVER.with_alpha(0.7)).with(corner)
    }
}
