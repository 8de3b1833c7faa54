//! Draws a field's text, selection and caret, and scrolls the text so that the caret is always visible.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::text::{ComputedTextBlock, TextBackgroundColor, Underline};
use bevy::ui::UiSystems;
use bevy::window::PrimaryWindow;
use parley::{Affinity, Cursor};

use super::{CaretMotion, FieldEdit, FieldEditor};
use crate::screens::menu::UiEvent;
use crate::screens::menu::pointer::HitTarget;
use crate::theme::{BODY, GOLD, INK, TEAL, WHITE};
use crate::ui::{Element, row};

const FONT_PX: f32 = BODY - 2.0;
const CARET_PX: Vec2 = Vec2::new(2.0, 20.0);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<FieldScroll>();
    app.add_systems(PostUpdate, place_caret.after(UiSystems::Content).before(UiSystems::Layout));
    app.add_systems(PostUpdate, record_layout.after(UiSystems::PostLayout));
}

/// Marks a field's text node.
///
/// The field's viewport holds a spacer and then the caret, and the text is a child of the caret. Layout shrinks the
/// spacer when the caret would leave the viewport, so the text scrolls in the same frame in which it changes.
#[derive(Component, Clone, PartialEq)]
pub(in crate::screens::menu) struct FieldText {
    pub(in crate::screens::menu) item: usize,
    shown: String,
    /// The byte that the caret is before.
    caret: usize,
    has_focus: bool,
}

/// Marks the node whose width pushes the caret to the right.
#[derive(Component, Clone, PartialEq)]
struct CaretSpacer;

/// The focused field's scroll and width at the last layout, in the interface's pixels.
#[derive(Resource, Default)]
struct FieldScroll {
    offset: f32,
    viewport_width: f32,
}

impl FieldText {
    /// How many characters follow the gap between letters that is nearest to `x`, which is in physical
    /// pixels from the text's left end.
    pub(in crate::screens::menu) fn place_at(&self, block: &ComputedTextBlock, x: f32) -> usize {
        let byte = Cursor::from_point(block.buffer(), x, 0.0).index();
        self.shown.get(byte..).map_or(0, |rest| rest.chars().count())
    }

    /// The caret's distance from the text's left end, in the interface's pixels.
    fn caret_x(&self, block: &ComputedTextBlock) -> f32 {
        let layout = block.buffer();
        let cursor = Cursor::from_byte_index(layout, self.caret, Affinity::Downstream);
        cursor.geometry(layout, 0.0).x0 as f32 / layout.scale()
    }
}

/// What a field shows: the text before, the selection or the text being composed, and the text after.
struct FieldSegments<'a> {
    texts: [&'a str; 3],
    is_composing: bool,
    /// The byte that the caret is before, counted through all three texts.
    caret: usize,
}

impl<'a> FieldSegments<'a> {
    fn of(text: &'a str, editor: &'a FieldEditor) -> Self {
        let FieldEditor { selection, preedit } = editor;
        let range = selection.range(text);
        let is_composing = !preedit.text.is_empty();
        let (middle, caret) = if is_composing {
            (preedit.text.as_str(), range.start + preedit.caret.unwrap_or(preedit.text.len()))
        } else {
            (&text[range.clone()], selection.caret(text))
        };
        Self { texts: [&text[..range.start], middle, &text[range.end..]], is_composing, caret }
    }
}

/// Draws a field's box. `editor` is `Some` only for the field that has the focus.
pub(in crate::screens::menu) fn text_box(item: usize, text: &str, editor: Option<&FieldEditor>) -> Element {
    let unfocused = FieldEditor::default();
    let FieldSegments { texts, is_composing, caret } = FieldSegments::of(text, editor.unwrap_or(&unfocused));
    let [before, middle, after] = texts;
    let middle = if is_composing {
        Element::span(middle, FONT_PX, GOLD).with_built((), |()| Underline)
    } else {
        Element::span(middle, FONT_PX, INK).with(TextBackgroundColor(TEAL))
    };
    let text = Element::word(before, FONT_PX, WHITE)
        .with(Node { position_type: PositionType::Absolute, ..default() })
        .with(FieldText { item, shown: texts.concat(), caret, has_focus: editor.is_some() })
        .child(middle)
        .child(Element::span(after, FONT_PX, WHITE));

    let caret_node = Node { width: px(CARET_PX.x), height: px(CARET_PX.y), flex_shrink: 0.0, ..row(0.0) };
    let caret_colour = if editor.is_some() { GOLD } else { Color::NONE };
    let viewport =
        Element::new(Node { flex_grow: 1.0, min_width: px(0), overflow: Overflow::clip_x(), ..row(0.0) })
            .child(Element::new((CaretSpacer, Node::default())))
            .child(Element::new((caret_node, BackgroundColor(caret_colour))).child(text));

    let frame = Node {
        flex_grow: 1.0,
        flex_basis: px(0),
        min_width: px(0),
        height: px(30),
        margin: UiRect::right(px(-8)),
        padding: UiRect::horizontal(px(8)),
        border_radius: BorderRadius::all(px(5)),
        ..row(0.0)
    };
    let target = HitTarget { item, event: UiEvent::Edit(FieldEdit::Move(CaretMotion::ToEnd)) };
    Element::new((frame, BackgroundColor(INK), target)).child(viewport)
}

/// Finds the other nodes of a field from its text node.
#[derive(SystemParam)]
struct FieldHierarchy<'w, 's> {
    parents: Query<'w, 's, &'static ChildOf>,
    children: Query<'w, 's, &'static Children>,
}

impl FieldHierarchy<'_, '_> {
    fn viewport(&self, text: Entity) -> Result<Entity> {
        let caret = self.parents.get(text)?.parent();
        Ok(self.parents.get(caret)?.parent())
    }

    fn spacer(&self, text: Entity) -> Result<Entity> {
        Ok(self.children.get(self.viewport(text)?)?[0])
    }
}

type TextOrFocusChanged = Or<(Changed<ComputedTextBlock>, Changed<FieldText>)>;

/// Sizes each spacer to put the caret in its place, and shifts the text left by the caret's distance into it.
fn place_caret(
    fields: Query<(Entity, &FieldText, &ComputedTextBlock), TextOrFocusChanged>,
    hierarchy: FieldHierarchy,
    scroll: Res<FieldScroll>,
    mut nodes: Query<&mut Node>,
) -> Result {
    for (entity, field, block) in &fields {
        let caret_x = field.caret_x(block);
        let width = block.buffer().full_width() / block.buffer().scale() + CARET_PX.x;
        let max_offset = (width - scroll.viewport_width).clamp(0.0, caret_x.max(0.0));
        let offset = if field.has_focus { scroll.offset.min(max_offset) } else { 0.0 };
        let spacer = nodes.get_mut(hierarchy.spacer(entity)?)?;
        spacer.map_unchanged(|node| &mut node.width).set_if_neq(px(caret_x - offset));
        let left = px(CARET_PX.x / 2.0 - caret_x);
        nodes.get_mut(entity)?.map_unchanged(|node| &mut node.left).set_if_neq(left);
    }
    Ok(())
}

/// Records how far the focused field has scrolled, and tells the input method where to put its candidates.
fn record_layout(
    fields: Query<(Entity, &FieldText, &ComputedTextBlock)>,
    hierarchy: FieldHierarchy,
    nodes: Query<(&ComputedNode, &UiGlobalTransform)>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    mut scroll: ResMut<FieldScroll>,
) -> Result {
    let Some((entity, field, block)) = fields.iter().find(|(_, field, _)| field.has_focus) else {
        *scroll = FieldScroll::default();
        return Ok(());
    };
    let (viewport, transform) = nodes.get(hierarchy.viewport(entity)?)?;
    let (spacer, _) = nodes.get(hierarchy.spacer(entity)?)?;
    scroll.offset = (field.caret_x(block) - spacer.size.x * spacer.inverse_scale_factor).max(0.0);
    scroll.viewport_width = viewport.size.x * viewport.inverse_scale_factor;
    // The candidates do not follow the caret, because on X11 moving them during composition loses keystrokes.
    let lower_left = transform.translation + viewport.size * vec2(-0.5, 0.5);
    let position = lower_left / window.scale_factor();
    window.reborrow().map_unchanged(|window| &mut window.ime_position).set_if_neq(position);
    Ok(())
}
