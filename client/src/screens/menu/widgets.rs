//! How each kind of item looks, and which of its parts answer to the pointer.

use bevy::prelude::*;

use super::Poke;
use super::field::{Edit, Editor, text_box};
use super::page::{Item, Kind};
use super::pointer::Target;
use crate::theme::{BODY, GOLD, INK, LARGE, SILVER, SLATE, SMALL, TEAL, WHITE, word};
use crate::ui::{clipped, column, row};

const HEIGHT_PX: f32 = 38.0;
/// The width of the part of an item that shows its value.
const VALUE_PX: f32 = 270.0;

/// The item that has the focus is given the editor.
pub(super) fn spawn(
    line: &mut ChildSpawnerCommands,
    number: usize,
    item: &Item,
    editor: Option<&Editor>,
    is_tall: bool,
) {
    let is_focused = editor.is_some();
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
    // A click on a field's label is only for the focus, so it types nothing.
    let poke = if item.kind.is_field() { Poke::Edit(Edit::Type(String::new())) } else { Poke::Press };
    let mut widget = line.spawn((node, BackgroundColor(ground), Target { item: number, poke }));
    widget.with_children(|parent| {
        let name = word(&item.label, if is_tall { BODY + 3.0 } else { BODY - 1.0 }, ink);
        let value = word(&item.value, BODY - 2.0, ink);
        match item.kind {
            Kind::Button | Kind::Primary | Kind::Tab(_) => _ = parent.spawn(clipped(name)),
            Kind::Tile(tint) => {
                let tint = tint.filter(|_| !is_focused).unwrap_or(faint);
                let stack = Node { align_items: AlignItems::Center, min_width: px(0), ..column(0.0) };
                parent
                    .spawn((stack, children![clipped(name), clipped(word(&item.value, SMALL - 2.0, tint))]));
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
            Kind::Field | Kind::Secret => {
                parent.spawn((Node { min_width: percent(20), ..default() }, name));
                text_box(parent, number, &item.value, editor);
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
