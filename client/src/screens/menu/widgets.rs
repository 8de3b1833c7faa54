//! Draws each kind of menu item, and marks the parts that the pointer can hit.

use bevy::prelude::*;

use super::UiEvent;
use super::field::{FieldEdit, FieldEditor, text_box};
use super::padlock::padlock;
use super::page::{ItemKind, MenuItem};
use super::pointer::HitTarget;
use crate::theme::{BODY, GOLD, INK, LARGE, SILVER, SLATE, SMALL, TEAL, WHITE};
use crate::ui::{Element, FINGER_PX, UiViewport, column, row};

const HEIGHT_PX: f32 = 38.0;
const TALL_HEIGHT_PX: f32 = 48.0;
/// The width of the part of an item that shows its value.
const VALUE_PX: f32 = 270.0;
const SIDE_BUTTON_PX: f32 = 80.0;

/// What decides an item's size.
#[derive(Clone, Copy)]
pub(super) struct ItemStyle {
    pub(super) is_tall: bool,
    pub(super) viewport: UiViewport,
}

impl ItemStyle {
    fn height_px(self, kind: ItemKind) -> f32 {
        match kind {
            _ if self.is_tall => TALL_HEIGHT_PX,
            ItemKind::Tile(_) => TALL_HEIGHT_PX,
            _ if self.viewport.is_touch => FINGER_PX,
            _ => HEIGHT_PX,
        }
    }

    /// Whether the item's arrows go under its label, for want of room beside it.
    fn is_stacked(self, kind: ItemKind) -> bool {
        self.viewport.is_narrow() && matches!(kind, ItemKind::Choice(_) | ItemKind::Slider(_))
    }

    fn label_px(self, kind: ItemKind) -> f32 {
        match self.viewport.is_narrow() {
            _ if self.is_tall => BODY + 3.0,
            _ if self.is_stacked(kind) => SMALL - 1.0,
            true => SMALL + 1.0,
            false => BODY - 1.0,
        }
    }
}

/// Draws the item at `index` in the page. `editor` is `Some` only for the item that has the focus.
pub(super) fn item(index: usize, item: &MenuItem, editor: Option<&FieldEditor>, style: ItemStyle) -> Element {
    let is_focused = editor.is_some();
    let (background, text_colour, faint_colour) = match item.kind {
        _ if is_focused => (GOLD, INK, SLATE),
        ItemKind::Primary => (TEAL, INK, SLATE),
        ItemKind::Tab(true) => (SLATE, GOLD, SILVER),
        ItemKind::Tab(false) => (Color::NONE, SILVER, SILVER),
        _ => (SLATE, WHITE, SILVER),
    };
    // A click on a field's label only gives it the focus, so its event types nothing.
    let event =
        if item.kind.is_field() { UiEvent::Edit(FieldEdit::Type(String::new())) } else { UiEvent::Press };
    let widget = Element::new(item_node(item.kind, style))
        .with(BackgroundColor(background))
        .with(HitTarget { item: index, event });
    let label = Element::word(&item.label, style.label_px(item.kind), text_colour);
    let stepper = |middle| stepper(index, text_colour, middle, style);
    let value = |size, colour| Element::word(&item.value, size, colour);
    match item.kind {
        ItemKind::Button | ItemKind::SideButton | ItemKind::Primary | ItemKind::Tab(_) => {
            widget.child(label.clipped())
        }
        ItemKind::Tile(tint) => {
            let tint = tint.filter(|_| !is_focused).unwrap_or(faint_colour);
            let stack =
                Element::new(Node { align_items: AlignItems::Center, min_width: px(0), ..column(0.0) });
            widget.child(stack.child(label.clipped()).child(value(SMALL - 2.0, tint).clipped()))
        }
        ItemKind::Entry { is_locked } => {
            let value = value(style.label_px(item.kind) - 2.0, if is_focused { INK } else { GOLD });
            let value_box = Element::new(Node { max_width: percent(70), flex_shrink: 0.0, ..default() });
            let name = Element::new(Node { min_width: px(0), ..row(8.0) })
                .children(is_locked.then(|| padlock(text_colour, background)))
                .child(label.clipped());
            widget.child(name).child(value_box.child(value.clipped()))
        }
        ItemKind::Toggle(is_on) => widget.child(label).child(switch(is_on)),
        ItemKind::Choice(swatch) => {
            let swatch = swatch
                .map(|colour| Element::pill(px(18), 18.0, colour).with(Outline::new(px(2), px(0), INK)));
            let middle = stepper_middle().children(swatch).child(value(BODY - 2.0, text_colour).clipped());
            widget.child(label).child(stepper(middle))
        }
        ItemKind::Slider(fraction) => {
            let value_box =
                Element::new(Node { width: px(48), justify_content: JustifyContent::End, ..default() });
            let middle = stepper_middle()
                .child(slider_track(index, fraction))
                .child(value_box.child(value(BODY - 2.0, text_colour)));
            widget.child(label).child(stepper(middle))
        }
        ItemKind::Field | ItemKind::Secret => widget
            .child(label.with(Node { min_width: percent(20), ..default() }))
            .child(text_box(index, &item.value, editor)),
    }
}

fn item_node(kind: ItemKind, style: ItemStyle) -> Node {
    const PADDING_PX: f32 = 12.0;
    let is_centred = matches!(
        kind,
        ItemKind::Button | ItemKind::SideButton | ItemKind::Primary | ItemKind::Tab(_) | ItemKind::Tile(_)
    );
    let takes_whole_line = style.viewport.is_narrow() && !is_centred && !kind.is_field();
    let (flex_grow, flex_basis) = match kind {
        ItemKind::SideButton => (0.0, px(SIDE_BUTTON_PX)),
        // This leaves room for a side button, and for no other entry.
        ItemKind::Entry { .. } if takes_whole_line => (1.0, percent(70)),
        _ if takes_whole_line => (1.0, percent(100)),
        // An item starts no narrower than its padding. All start that wide, so that those on a line are equal.
        _ => (if kind.is_field() { 4.0 } else { 1.0 }, px(2.0 * PADDING_PX)),
    };
    let node = Node {
        flex_grow,
        flex_basis,
        min_width: px(0),
        height: px(style.height_px(kind)),
        padding: if is_centred { UiRect::ZERO } else { UiRect::horizontal(px(PADDING_PX)) },
        justify_content: if is_centred { JustifyContent::Center } else { JustifyContent::SpaceBetween },
        border_radius: BorderRadius::all(px(7)),
        ..row(10.0)
    };
    if !style.is_stacked(kind) {
        return node;
    }
    Node {
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Stretch,
        height: Val::Auto,
        padding: node.padding.with_top(px(5)),
        ..node
    }
}

fn switch(is_on: bool) -> Element {
    let node = Node {
        width: px(46),
        padding: UiRect::all(px(3)),
        justify_content: if is_on { JustifyContent::End } else { JustifyContent::Start },
        border_radius: BorderRadius::MAX,
        ..default()
    };
    Element::new((node, BackgroundColor(if is_on { TEAL } else { INK }))).child(Element::pill(
        px(18),
        18.0,
        WHITE,
    ))
}

/// Puts `middle` between two arrows, which step the item's value.
fn stepper(item: usize, colour: Color, middle: Element, style: ItemStyle) -> Element {
    let arrow_px = if style.viewport.is_touch { FINGER_PX } else { 36.0 };
    let arrow = |glyph: &str, steps| {
        let node =
            Node { width: px(arrow_px), flex_shrink: 0.0, padding: UiRect::bottom(px(5)), ..centred_row() };
        Element::new((node, HitTarget { item, event: UiEvent::Step(steps) }))
            .child(Element::word(glyph, LARGE, colour))
    };
    let node = match style.viewport.is_narrow() {
        true => {
            Node { height: px(FINGER_PX), margin: UiRect::horizontal(px(-12)).with_top(px(-6)), ..row(0.0) }
        }
        false => {
            Node { width: px(VALUE_PX), height: percent(100), margin: UiRect::right(px(-12)), ..row(0.0) }
        }
    };
    Element::new(node).child(arrow("‹", -1)).child(middle).child(arrow("›", 1))
}

fn stepper_middle() -> Element {
    Element::new(Node { flex_grow: 1.0, min_width: px(0), ..centred_row() })
}

fn centred_row() -> Node {
    Node { height: percent(100), justify_content: JustifyContent::Center, ..row(8.0) }
}

/// The hit area has the item's full height, as the groove alone would be hard to hit.
fn slider_track(item: usize, fraction: f32) -> Element {
    let filled = Element::pill(percent(fraction * 100.0), 10.0, TEAL);
    let groove = Element::pill(percent(100), 10.0, INK).child(filled);
    let hit_area = Node { flex_grow: 1.0, height: percent(100), ..row(0.0) };
    Element::new((hit_area, HitTarget { item, event: UiEvent::Slide(0.0) })).child(groove)
}
