//! The padlock that marks a server with a password. The font has none.

use bevy::prelude::*;

use crate::ui::{Element, column};

pub(super) fn padlock(colour: Color, keyhole_colour: Color) -> Element {
    let shackle = Node {
        width: px(10),
        height: px(8),
        border: UiRect { bottom: px(0), ..UiRect::all(px(2)) },
        border_radius: BorderRadius::top(px(5)),
        ..default()
    };
    let body = Node {
        width: px(16),
        height: px(12),
        align_items: AlignItems::Center,
        justify_content: JustifyContent::Center,
        border_radius: BorderRadius::all(px(2)),
        ..default()
    };
    Element::new(Node { align_items: AlignItems::Center, flex_shrink: 0.0, ..column(0.0) })
        .child(Element::new((shackle, BorderColor::all(colour))))
        .child(Element::new((body, BackgroundColor(colour))).child(Element::pill(px(4), 6.0, keyhole_colour)))
}
