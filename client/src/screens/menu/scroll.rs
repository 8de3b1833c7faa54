//! Scrolls a page that is too long for the window: by a finger, by the wheel, and to follow the focus.

use bevy::input::mouse::{AccumulatedMouseScroll, MouseScrollUnit};
use bevy::prelude::*;

use super::Menu;
use super::pointer::HitTarget;
use crate::screens::ScreenSystems;
use crate::theme::SILVER;
use crate::ui::{Element, UiViewport, column, set_shown};

/// How far a notch of the wheel scrolls.
const NOTCH_PX: f32 = 44.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (follow_focus, scroll).chain().in_set(ScreenSystems::Draw));
}

/// Marks the node whose children scroll.
#[derive(Component, Clone, PartialEq)]
pub(super) struct ScrollArea;

/// Marks the bar beside it, which shows that there is more.
#[derive(Component, Clone, PartialEq)]
struct ScrollThumb;

/// A column that takes the height of `content`, or scrolls if its parent has less to give.
pub(super) fn scroll_area(gap_px: f32, content: impl FnOnce(Element) -> Element) -> Element {
    let shrinkable = |gap_px| Node { min_height: px(0), ..column(gap_px) };
    let area = Element::new((ScrollArea, Node { overflow: Overflow::scroll_y(), ..shrinkable(0.0) }))
        .child(content(Element::new(Node { flex_shrink: 0.0, ..column(gap_px) })));
    let thumb = Node {
        display: Display::None,
        position_type: PositionType::Absolute,
        right: px(-8),
        width: px(4),
        border_radius: BorderRadius::MAX,
        ..default()
    };
    Element::new(shrinkable(0.0)).child(area).child(Element::new((
        ScrollThumb,
        thumb,
        BackgroundColor(SILVER.with_alpha(0.6)),
    )))
}

/// How far an area can scroll, in the interface's pixels.
pub(super) fn overflow_px(area: &ComputedNode) -> f32 {
    let overflow = (area.content_size.y - area.size.y) * area.inverse_scale_factor;
    // Layout rounds sizes to whole pixels.
    if overflow > 1.0 { overflow } else { 0.0 }
}

/// Brings an item into view when it gets the focus. A finger gives the focus only to what it can already reach.
fn follow_focus(
    area: Single<(&ComputedNode, &UiGlobalTransform), With<ScrollArea>>,
    targets: Query<(&HitTarget, &ComputedNode, &UiGlobalTransform)>,
    viewport: Res<UiViewport>,
    mut menu: ResMut<Menu>,
) {
    let Some(focus) = menu.focus else { return };
    // A new page is laid out only after its first frame.
    let was_followed = menu.followed.replace(focus);
    if was_followed == Some(focus) || was_followed.is_none() || viewport.is_touch {
        return;
    }
    let bounds =
        |node: &ComputedNode, place: &UiGlobalTransform| Rect::from_center_size(place.translation, node.size);
    let parts = targets.iter().filter(|(target, ..)| target.item == focus);
    let Some(item) = parts.map(|(_, node, place)| bounds(node, place)).reduce(|a, b| a.union(b)) else {
        return;
    };
    let (node, place) = *area;
    let seen = bounds(node, place);
    let hidden = (item.max.y - seen.max.y).max(0.0) - (seen.min.y - item.min.y).max(0.0);
    menu.scroll_px = if focus == 0 { 0.0 } else { menu.scroll_px + hidden * node.inverse_scale_factor };
}

fn scroll(
    wheel: Res<AccumulatedMouseScroll>,
    area: Single<(&ComputedNode, &mut ScrollPosition), With<ScrollArea>>,
    mut thumb: Single<&mut Node, With<ScrollThumb>>,
    mut menu: ResMut<Menu>,
) {
    let (node, mut position) = area.into_inner();
    let step_px = if wheel.unit == MouseScrollUnit::Line { NOTCH_PX } else { node.inverse_scale_factor };
    let most_px = overflow_px(node);
    menu.scroll_px = (menu.scroll_px - wheel.delta.y * step_px).clamp(0.0, most_px);
    position.reborrow().map_unchanged(|position| &mut position.0.y).set_if_neq(menu.scroll_px);

    set_shown(&mut thumb, most_px > 0.0);
    if most_px > 0.0 {
        let content_px = node.content_size.y * node.inverse_scale_factor;
        let top = percent(100.0 * menu.scroll_px / content_px);
        let height = percent(100.0 * (1.0 - most_px / content_px));
        thumb.reborrow().map_unchanged(|thumb| &mut thumb.top).set_if_neq(top);
        thumb.reborrow().map_unchanged(|thumb| &mut thumb.height).set_if_neq(height);
    }
}
