//! How each kind of item looks, and which of its parts answer to the pointer.

use bevy::prelude::*;

use super::Poke;
use super::field::{Caret, Edit};
use super::page::{Item, Kind};
use super::pointer::Target;
use crate::theme::{BODY, GOLD, INK, LARGE, SILVER, SLATE, SMALL, TEAL, WHITE, word};
use crate::ui::{clipped, column, row};

const HEIGHT_PX: f32 = 38.0;
/// The width of the part of an item that shows its value.
const VALUE_PX: f32 = 270.0;

/// The item that has the focus is given the caret.
pub(super) fn spawn(
    line: &mut ChildSpawnerCommands,
    number: usize,
    item: &Item,
    caret: Option<Caret>,
    is_tall: bool,
) {
    let is_focused = caret.is_some();
    let (ground, ink, faint) = match item.kind {
        _ if is_focused => (GOLD, INK, SLATE),
        Kind::Primary => (TEAL, INK, SLATE),
        Kind::Tab(true) => (SLATE, GOLD, SILVER),
        Kind::Tab(false) => (Color::NONE, SILVER, SILVER),
        _ => (SLATE, WHITE, SILVER),
    };
    let is_centred = matches!(item.kind, Kind::Button | Kind::Primary | Kind::Tab(_) | Kind::Tile(_));
    let node = Node {
        flex_grow: 1.0,
        flex_basis: px(0),
        min_width: px(0),
        height: px(if is_tall || matches!(item.kind, Kind::Tile(_)) { 48.0 } else { HEIGHT_PX }),
        padding: if is_centred { UiRect::ZERO } else { UiRect::horizontal(px(12)) },
        justify_content: if is_centred { JustifyContent::Center } else { JustifyContent::SpaceBetween },
        border_radius: BorderRadius::all(px(7)),
        ..row(10.0)
    };
    // A click in a field is only for the focus, so it types nothing.
    let poke = if item.kind == Kind::Field { Poke::Edit(Edit::Type(String::new())) } else { Poke::Press };
    let mut widget = line.spawn((node, BackgroundColor(ground), Target { item: number, poke }));
    widget.with_children(|parent| {
        let name = word(&item.label, if is_tall { BODY + 3.0 } else { BODY - 1.0 }, ink);
        let value = word(&item.value, BODY - 2.0, ink);
        match item.kind {
            Kind::Button | Kind::Primary | Kind::Tab(_) => _ = parent.spawn(name),
            Kind::Tile(tint) => {
                let tint = tint.filter(|_| !is_focused).unwrap_or(faint);
                let stack = Node { align_items: AlignItems::Center, ..column(0.0) };
                parent.spawn((stack, children![name, word(&item.value, SMALL - 2.0, tint)]));
            }
            Kind::Entry => {
                parent.spawn(clipped(name));
                let most = Node { max_width: percent(70), flex_shrink: 0.0, ..default() };
                parent.spawn((
                    most,
                    children![clipped(word(&item.value, SMALL + 1.0, if is_focused { INK } else { GOLD }))],
                ));
            }
            Kind::Toggle(is_on) => {
                parent.spawn(name);
                parent.spawn(switch(is_on));
            }
            Kind::Choice(swatch) => {
                parent.spawn(name);
                stepper(parent, number, ink, |middle| {
                    if let Some(colour) = swatch {
                        middle.spawn((pill(px(18), 18.0, colour), Outline::new(px(2), px(0), INK)));
                    }
                    middle.spawn(clipped(value));
                });
            }
            Kind::Slider(share) => {
                parent.spawn(name);
                stepper(parent, number, ink, |middle| {
                    middle.spawn(track(number, share));
                    let end = Node { width: px(48), justify_content: JustifyContent::End, ..default() };
                    middle.spawn((end, children![value]));
                });
            }
            Kind::Field => {
                parent.spawn((Node { min_width: percent(20), ..default() }, name));
                parent.spawn(text_box(&item.value, caret));
            }
        }
    });
}

fn pill(width: Val, height_px: f32, colour: Color) -> impl Bundle {
    (
        Node { width, height: px(height_px), border_radius: BorderRadius::MAX, ..default() },
        BackgroundColor(colour),
    )
}

fn switch(is_on: bool) -> impl Bundle {
    let node = Node {
        width: px(46),
        padding: UiRect::all(px(3)),
        justify_content: if is_on { JustifyContent::End } else { JustifyContent::Start },
        border_radius: BorderRadius::MAX,
        ..default()
    };
    (node, BackgroundColor(if is_on { TEAL } else { INK }), children![pill(px(18), 18.0, WHITE)])
}

/// A value between two arrows.
fn stepper(
    parent: &mut ChildSpawnerCommands,
    item: usize,
    ink: Color,
    fill: impl FnOnce(&mut ChildSpawnerCommands),
) {
    let centred = Node { height: percent(100), justify_content: JustifyContent::Center, ..row(8.0) };
    let arrow = |glyph, steps| {
        let node =
            Node { width: px(36), flex_shrink: 0.0, padding: UiRect::bottom(px(5)), ..centred.clone() };
        (node, Target { item, poke: Poke::Step(steps) }, children![word(glyph, LARGE, ink)])
    };
    let whole =
        Node { width: px(VALUE_PX), height: percent(100), margin: UiRect::right(px(-12)), ..row(0.0) };
    parent.spawn(whole).with_children(|stepper| {
        stepper.spawn(arrow("‹", -1));
        stepper.spawn(Node { flex_grow: 1.0, min_width: px(0), ..centred.clone() }).with_children(fill);
        stepper.spawn(arrow("›", 1));
    });
}

fn track(item: usize, share: f32) -> impl Bundle {
    let groove = (pill(percent(100), 10.0, INK), children![pill(percent(share * 100.0), 10.0, TEAL)]);
    let reach = Node { flex_grow: 1.0, height: percent(100), ..row(0.0) };
    (reach, Target { item, poke: Poke::Slide(0.0) }, children![groove])
}

/// Text that is too long for it slides out at both ends, so that the caret is always seen.
fn text_box(text: &str, caret: Option<Caret>) -> impl Bundle {
    let node = Node {
        flex_grow: 1.0,
        flex_basis: px(0),
        min_width: px(0),
        height: px(HEIGHT_PX - 8.0),
        margin: UiRect::right(px(-8)),
        padding: UiRect::horizontal(px(8)),
        border_radius: BorderRadius::all(px(5)),
        ..row(0.0)
    };
    let side = |text, justify_content| {
        let frame = Node { min_width: px(0), justify_content, overflow: Overflow::clip_x(), ..default() };
        (frame, children![(Node { flex_shrink: 0.0, ..default() }, word(text, BODY - 2.0, WHITE))])
    };
    let (before, after) = caret.unwrap_or_default().split(text);
    let bar = (
        Node { width: px(2), height: px(20), flex_shrink: 0.0, ..default() },
        BackgroundColor(if caret.is_some() { GOLD } else { Color::NONE }),
    );
    (
        node,
        BackgroundColor(INK),
        children![side(before, JustifyContent::End), bar, side(after, JustifyContent::Start)],
    )
}
