//! Draws a menu page: its background, heading, rows of items and note.

use bevy::prelude::*;

use super::field::{FieldEditor, Preedit, mask};
use super::page::{ItemKind, MenuPage};
use super::{Menu, PageLayout, widgets};
use crate::controls::{Controls, Device, TakesInput};
use crate::screens::ScreenLayer;
use crate::screens::logo::Logo;
use crate::screens::ui_root::{UiRoot, ViewModel};
use crate::session::Session;
use crate::theme::{self, BODY, GOLD, INK, LARGE, ORANGE, SILVER, SMALL, WHITE};
use crate::ui::{Element, column, row, whole_window};

#[derive(PartialEq)]
pub(super) struct MenuView {
    page: MenuPage,
    focus: usize,
    editor: FieldEditor,
    device: Device,
    /// A menu is centred over a game. Outside a game it stands to the left of the title's scene.
    is_over_game: bool,
}

pub(super) fn show(
    controls: Res<Controls>,
    session: Option<Res<Session>>,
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
        is_over_game: session.is_some(),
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
            .children((!self.is_over_game).then(|| self.key_hint()))
    }
}

impl MenuView {
    /// The node that covers the window and positions the body.
    fn background(&self) -> Element {
        let at_bottom = |gap_px: f32| Node {
            justify_content: JustifyContent::End,
            padding: UiRect { left: px(12), right: px(12), top: px(0), bottom: px(gap_px) },
            ..whole_window()
        };
        match self.page.layout {
            PageLayout::Strip => Element::new(Node { align_items: AlignItems::Start, ..at_bottom(132.0) }),
            PageLayout::Foot | PageLayout::FootStrip => Element::new(at_bottom(16.0)),
            _ if self.is_over_game => Element::new((whole_window(), BackgroundColor(INK.with_alpha(0.6)))),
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
        let bare = |width_px: f32| self.fill(Element::new(Node { width: px(width_px), ..column(8.0) }));
        let card = |width_px: f32| self.fill(Element::new(theme::card(width_px)));
        match self.page.layout {
            PageLayout::Title => bare(300.0),
            PageLayout::Strip => bare(420.0),
            PageLayout::FootStrip => bare(700.0),
            PageLayout::Foot => bare(200.0 * self.page.items.len() as f32),
            PageLayout::Narrow => card(360.0),
            // The card hangs from the top of a tall node, so that an arrow stays under the pointer when it changes
            // the number of items.
            PageLayout::Card => Element::new(Node { min_height: px(440), ..column(0.0) }).child(card(540.0)),
            PageLayout::Wide => card(720.0),
        }
    }

    /// Adds the page's heading, text, items and note to a column.
    fn fill(&self, body: Element) -> Element {
        let MenuPage { heading, text, note, items, .. } = &self.page;
        let heading = (!heading.is_empty()).then(|| Element::paragraph(heading, LARGE, GOLD));
        let text = (!text.is_empty()).then(|| {
            Element::paragraph(text, BODY - 2.0, WHITE)
                .with(Node { margin: UiRect::bottom(px(8)), ..default() })
        });
        let indices: Vec<_> = (0..items.len()).collect();
        let rows = indices
            .chunk_by(|&left, &right| items[left].line == items[right].line)
            .map(|line| Element::new(row(6.0)).children(line.iter().map(|&index| self.item(index))));
        let note = (!note.is_empty()).then(|| {
            // There is room for two lines, so that the items do not move when one note replaces another.
            let space = Node { min_height: px(42), margin: UiRect::top(px(4)), ..default() };
            let colour = if self.page.is_note_a_warning { ORANGE.lighter(0.15) } else { SILVER };
            Element::paragraph(note, SMALL, colour).with(space)
        });
        body.children(heading).children(text).children(rows).children(note)
    }

    fn item(&self, index: usize) -> Element {
        let editor = (index == self.focus).then_some(&self.editor);
        widgets::item(index, &self.page.items[index], editor, self.page.layout == PageLayout::Title)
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
