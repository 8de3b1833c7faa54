//! A page's frame, heading and notes.

use bevy::prelude::*;

use super::field::{Editor, Preedit, mask};
use super::page::{Kind, Page};
use super::{Frame, Menu, widgets};
use crate::controls::{Controls, Device, TakesInput};
use crate::screens::Layer;
use crate::screens::canvas::{Canvas, Drawing};
use crate::screens::logo::Logo;
use crate::session::Session;
use crate::theme::{self, BODY, GOLD, INK, LARGE, ORANGE, SILVER, SMALL, WHITE, label};
use crate::ui::{column, row, whole_window};

#[derive(Component, PartialEq)]
pub(super) struct Picture {
    page: Page,
    focus: usize,
    editor: Editor,
    device: Device,
    /// A menu stands in the middle of a game, and to the left of the title's scene.
    is_over_game: bool,
}

pub(super) fn show(
    (controls, session): (Res<Controls>, Option<Res<Session>>),
    mut menu: ResMut<Menu>,
    mut canvas: Canvas<Picture>,
) {
    menu.focus = menu.page.items.len().checked_sub(1).map(|last| menu.focus.unwrap_or(0).min(last));
    let mut editor = menu.editor.clone();
    if menu.focused().is_some_and(|item| item.kind == Kind::Secret) {
        editor.preedit = Preedit { text: mask(&editor.preedit.text), caret: None };
    }
    canvas.show(menu.focus.map(|focus| Picture {
        page: menu.page.clone(),
        focus,
        editor,
        device: controls.device,
        is_over_game: session.is_some(),
    }));
}

impl Drawing for Picture {
    const LAYER: Layer = Layer::Menu;

    fn draw(&self, root: &mut EntityCommands) {
        root.insert(TakesInput);
        let at_foot = |bottom: f32| Node {
            justify_content: JustifyContent::End,
            padding: UiRect { left: px(12), right: px(12), top: px(0), bottom: px(bottom) },
            ..whole_window()
        };
        let at_left = Node { align_items: AlignItems::Start, padding: UiRect::left(vw(5)), ..whole_window() };
        // A stop that scales to the very middle of a pixel is drawn twice, as a dark line.
        let shade = LinearGradient::to_right(vec![
            ColorStop::percent(INK.with_alpha(0.97), 0),
            ColorStop::px(INK.with_alpha(0.93), 256),
            ColorStop::px(INK.with_alpha(0.82), 400),
            ColorStop::px(INK.with_alpha(0.0), 720),
        ]);
        match self.page.frame {
            Frame::Strip => root.insert(Node { align_items: AlignItems::Start, ..at_foot(132.0) }),
            Frame::Foot | Frame::FootStrip => root.insert(at_foot(16.0)),
            _ if self.is_over_game => root.insert((whole_window(), BackgroundColor(INK.with_alpha(0.6)))),
            _ => root.insert((at_left, BackgroundGradient::from(shade))),
        };
        root.with_children(|root| {
            let bare = |width: f32| Node { width: px(width), ..column(8.0) };
            let mut body = match self.page.frame {
                Frame::Title => {
                    root.spawn((Logo, Node { margin: UiRect::bottom(px(30)), ..default() }));
                    root.spawn(bare(300.0))
                }
                Frame::Strip => root.spawn(bare(420.0)),
                Frame::FootStrip => root.spawn(bare(700.0)),
                Frame::Foot => root.spawn(bare(200.0 * self.page.items.len() as f32)),
                Frame::Narrow => root.spawn(theme::card(360.0)),
                Frame::Card => {
                    // Its top stands still as items come and go, so that an arrow stays under the pointer.
                    let slot = root.spawn(Node { min_height: px(440), ..column(0.0) }).id();
                    let mut card = root.spawn(theme::card(540.0));
                    card.insert(ChildOf(slot));
                    card
                }
                Frame::Wide => root.spawn(theme::card(720.0)),
            };
            body.with_children(|body| self.fill(body));
            if !self.is_over_game {
                let corner =
                    Node { position_type: PositionType::Absolute, left: vw(5), bottom: px(6), ..default() };
                root.spawn((corner, label(self.hint(), SMALL - 2.0, SILVER.with_alpha(0.7))));
            }
        });
    }
}

impl Picture {
    fn fill(&self, body: &mut ChildSpawnerCommands) {
        let Page { heading, text, note, items, .. } = &self.page;
        if !heading.is_empty() {
            body.spawn(theme::paragraph(heading, LARGE, GOLD));
        }
        if !text.is_empty() {
            let space = Node { margin: UiRect::bottom(px(8)), ..default() };
            body.spawn((space, theme::paragraph(text, BODY - 2.0, WHITE)));
        }
        let numbered: Vec<_> = items.iter().enumerate().collect();
        for line in numbered.chunk_by(|a, b| a.1.line == b.1.line) {
            body.spawn(row(6.0)).with_children(|parent| {
                for &(number, item) in line {
                    let is_tall = self.page.frame == Frame::Title;
                    widgets::spawn(
                        parent,
                        number,
                        item,
                        (number == self.focus).then_some(&self.editor),
                        is_tall,
                    );
                }
            });
        }
        if !note.is_empty() {
            // Two lines are kept free, so that the items stand still as one note follows another.
            let space = Node { min_height: px(42), margin: UiRect::top(px(4)), ..default() };
            let colour = if self.page.is_note_a_warning { ORANGE.lighter(0.15) } else { SILVER };
            body.spawn((space, theme::paragraph(note, SMALL, colour)));
        }
    }

    fn hint(&self) -> &'static str {
        match self.device {
            Device::Keyboard => "Arrows  move   •   Enter  choose   •   Esc  back",
            Device::Gamepad => "D-pad  move   •   A  choose   •   B  back",
            Device::Touch => "",
        }
    }
}
