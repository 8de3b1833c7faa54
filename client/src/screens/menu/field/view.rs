//! Draws a field's text, selection and caret, and scrolls the text so that the caret is always seen.

use bevy::prelude::*;
use bevy::text::{ComputedTextBlock, TextBackgroundColor, Underline};
use bevy::ui::UiSystems;
use bevy::window::PrimaryWindow;
use parley::{Affinity, Cursor};

use super::{Edit, Editor, Span};
use crate::screens::menu::Poke;
use crate::screens::menu::pointer::Target;
use crate::theme::{BODY, GOLD, INK, TEAL, WHITE, word};
use crate::ui::row;

const TYPE_PX: f32 = BODY - 2.0;
const CARET_PX: Vec2 = Vec2::new(2.0, 20.0);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Scroll>();
    app.add_systems(PostUpdate, place_caret.after(UiSystems::Content).before(UiSystems::Layout));
    app.add_systems(PostUpdate, note_layout.after(UiSystems::PostLayout));
}

/// On a field's text node.
///
/// The box holds a spacer and then the caret, and the text hangs from the caret. The spacer shrinks when the
/// caret would leave the box, so the text scrolls in the frame in which it is drawn.
#[derive(Component)]
pub(in crate::screens::menu) struct FieldText {
    pub(in crate::screens::menu) item: usize,
    shown: String,
    /// The byte that the caret is before.
    caret: usize,
    has_focus: bool,
    viewport: Entity,
    spacer: Entity,
}

/// How the field that has the focus was last laid out, in the interface's pixels. It outlives the nodes.
#[derive(Resource, Default)]
struct Scroll {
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
struct Parts<'a> {
    texts: [&'a str; 3],
    is_composing: bool,
    /// The byte of all three that the caret is before.
    caret: usize,
}

impl<'a> Parts<'a> {
    fn of(text: &'a str, editor: &'a Editor) -> Self {
        let Editor { selection, preedit } = editor;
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

/// The field that has the focus is given the editor.
pub(in crate::screens::menu) fn text_box(
    parent: &mut ChildSpawnerCommands,
    item: usize,
    text: &str,
    editor: Option<&Editor>,
) {
    let idle = Editor::default();
    let Parts { texts, is_composing, caret } = Parts::of(text, editor.unwrap_or(&idle));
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
    let target = Target { item, poke: Poke::Edit(Edit::Move(Span::ToEnd)) };
    let frame = parent.spawn((frame, BackgroundColor(INK), target)).id();
    let commands = parent.commands_mut();
    let viewport = Node { flex_grow: 1.0, min_width: px(0), overflow: Overflow::clip_x(), ..row(0.0) };
    let viewport = commands.spawn((viewport, ChildOf(frame))).id();
    let spacer = commands.spawn((Node::default(), ChildOf(viewport))).id();
    let bar = Node { width: px(CARET_PX.x), height: px(CARET_PX.y), flex_shrink: 0.0, ..row(0.0) };
    let colour = if editor.is_some() { GOLD } else { Color::NONE };
    let bar = commands.spawn((bar, BackgroundColor(colour), ChildOf(viewport))).id();

    let field =
        FieldText { item, shown: texts.concat(), caret, has_focus: editor.is_some(), viewport, spacer };
    let hanging = Node { position_type: PositionType::Absolute, ..default() };
    let span =
        |text: &str, colour| (TextSpan::new(text), TextFont::from_font_size(TYPE_PX), TextColor(colour));
    commands.spawn((field, hanging, word(texts[0], TYPE_PX, WHITE), ChildOf(bar))).with_children(|spans| {
        if is_composing {
            spans.spawn((span(texts[1], GOLD), Underline));
        } else {
            spans.spawn((span(texts[1], INK), TextBackgroundColor(TEAL)));
        }
        spans.spawn(span(texts[2], WHITE));
    });
}

fn place_caret(
    fields: Query<(Entity, &FieldText, &ComputedTextBlock), Changed<ComputedTextBlock>>,
    scroll: Res<Scroll>,
    mut nodes: Query<&mut Node>,
) -> Result {
    for (entity, field, block) in &fields {
        let caret_x = field.caret_x(block);
        let width = block.buffer().full_width() / block.buffer().scale() + CARET_PX.x;
        let most = (width - scroll.viewport_width).clamp(0.0, caret_x.max(0.0));
        let offset = if field.has_focus { scroll.offset.min(most) } else { 0.0 };
        nodes.get_mut(field.spacer)?.map_unchanged(|node| &mut node.width).set_if_neq(px(caret_x - offset));
        let left = px(CARET_PX.x / 2.0 - caret_x);
        nodes.get_mut(entity)?.map_unchanged(|node| &mut node.left).set_if_neq(left);
    }
    Ok(())
}

/// Remembers the scroll, and tells an input method where to put its list of candidates.
fn note_layout(
    fields: Query<(&FieldText, &ComputedTextBlock)>,
    nodes: Query<(&ComputedNode, &UiGlobalTransform)>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    mut scroll: ResMut<Scroll>,
) -> Result {
    let Some((field, block)) = fields.iter().find(|(field, _)| field.has_focus) else {
        *scroll = Scroll::default();
        return Ok(());
    };
    let (viewport, place) = nodes.get(field.viewport)?;
    let (spacer, _) = nodes.get(field.spacer)?;
    scroll.offset = (field.caret_x(block) - spacer.size.x * spacer.inverse_scale_factor).max(0.0);
    scroll.viewport_width = viewport.size.x * viewport.inverse_scale_factor;
    // The place does not follow the caret: on X11, moving it while an input method is at work loses keystrokes.
    let lower_left = place.translation + viewport.size * vec2(-0.5, 0.5);
    let position = lower_left / window.scale_factor();
    window.reborrow().map_unchanged(|window| &mut window.ime_position).set_if_neq(position);
    Ok(())
}
