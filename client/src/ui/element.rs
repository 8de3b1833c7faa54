//! Describes a tree of interface nodes as data, and updates existing entities to match it.
//!
//! This is reconciliation, as React does it. A node keeps its entity while it stays in the same place under its
//! parent and has the same types of component. Only the components whose values changed are written, so Bevy
//! shapes again only the text that changed.

use std::any::Any;
use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::theme;

/// A child's place under its parent: the call that added it, and its position among the children of that call.
/// So an optional child, or a list that grows, does not move the children that later calls add.
type ChildKey = (usize, usize);

/// The description of one node and its children.
#[derive(Default)]
pub(crate) struct Element {
    bundles: Vec<Box<dyn ComparableBundle>>,
    children: BTreeMap<ChildKey, Element>,
    child_calls: usize,
}

impl Element {
    pub(crate) fn new(bundle: impl Bundle + Clone + PartialEq) -> Self {
        Self::default().with(bundle)
    }

    /// Adds components. No component may be added to one element twice.
    pub(crate) fn with<B: Bundle + Clone + PartialEq>(self, bundle: B) -> Self {
        self.with_built(bundle, B::clone)
    }

    /// Adds components that cannot be compared or cloned. They are built again whenever `inputs` change.
    pub(crate) fn with_built<I, B, F>(mut self, inputs: I, build: F) -> Self
    where
        I: PartialEq + Send + Sync + 'static,
        B: Bundle,
        F: Fn(&I) -> B + Send + Sync + 'static,
    {
        const { assert!(size_of::<F>() == 0, "a change in a captured value would go unnoticed") };
        self.bundles.push(Box::new(BundleRecipe { inputs, build }));
        self
    }

    pub(crate) fn child(self, child: Self) -> Self {
        self.children([child])
    }

    /// Adds a list of children, or an optional one.
    pub(crate) fn children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        for (position, child) in children.into_iter().enumerate() {
            self.children.insert((self.child_calls, position), child);
        }
        self.child_calls += 1;
        self
    }

    /// A [`theme::label`].
    pub(crate) fn label(text: impl Into<String>, size: f32, colour: Color) -> Self {
        Self::default().with_built((text.into(), size, colour), |(text, size, colour)| {
            theme::label(text.clone(), *size, *colour)
        })
    }

    /// A [`theme::word`].
    pub(crate) fn word(text: impl Into<String>, size: f32, colour: Color) -> Self {
        Self::default()
            .with_built((text.into(), size, colour), |(text, size, colour)| theme::word(text, *size, *colour))
    }

    /// A [`theme::paragraph`].
    pub(crate) fn paragraph(text: impl Into<String>, size: f32, colour: Color) -> Self {
        Self::default().with_built((text.into(), size, colour), |(text, size, colour)| {
            theme::paragraph(text, *size, *colour)
        })
    }

    /// A run of text that continues its parent's.
    pub(crate) fn span(text: impl Into<String>, size: f32, colour: Color) -> Self {
        Self::default().with_built((text.into(), size, colour), |(text, size, colour)| {
            (TextSpan::new(text), TextFont::from_font_size(*size), TextColor(*colour))
        })
    }

    /// A bar with round ends.
    pub(crate) fn pill(width: Val, height_px: f32, colour: Color) -> Self {
        let node = Node { width, height: px(height_px), border_radius: BorderRadius::MAX, ..default() };
        Self::new((node, BackgroundColor(colour)))
    }

    /// Makes this line of text [`clipped`](super::clipped).
    pub(crate) fn clipped(self) -> Self {
        self.with_built((), |()| super::clipped(()))
    }
}

/// The entities that an [`Element`] was spawned as, and the values that they were last given.
pub(crate) struct SpawnedElement {
    entity: Entity,
    bundles: Vec<Box<dyn ComparableBundle>>,
    children: BTreeMap<ChildKey, SpawnedElement>,
}

impl SpawnedElement {
    /// Makes the world show `element`. It reuses the entities of `previous` where it can, and despawns the rest.
    pub(crate) fn reconcile(previous: Option<Self>, element: Element, commands: &mut Commands) -> Self {
        let mut spawned = match previous {
            Some(previous) if previous.can_become(&element) => previous,
            previous => {
                if let Some(previous) = previous {
                    previous.despawn(commands);
                }
                Self { entity: commands.spawn_empty().id(), bundles: Vec::new(), children: BTreeMap::new() }
            }
        };
        spawned.update_components(element.bundles, commands);
        spawned.update_children(element.children, commands);
        spawned
    }

    pub(crate) fn despawn(self, commands: &mut Commands) {
        commands.entity(self.entity).despawn();
    }

    fn can_become(&self, element: &Element) -> bool {
        let types = |bundles: &[Box<dyn ComparableBundle>]| -> Vec<_> {
            bundles.iter().map(|bundle| (bundle.as_ref() as &dyn Any).type_id()).collect()
        };
        types(&self.bundles) == types(&element.bundles)
    }

    fn update_components(&mut self, bundles: Vec<Box<dyn ComparableBundle>>, commands: &mut Commands) {
        for (index, bundle) in bundles.iter().enumerate() {
            if self.bundles.get(index).is_none_or(|old| !bundle.equals(old.as_ref())) {
                bundle.insert_into(&mut commands.entity(self.entity));
            }
        }
        self.bundles = bundles;
    }

    fn update_children(&mut self, children: BTreeMap<ChildKey, Element>, commands: &mut Commands) {
        // The children that are no longer wanted go first, so that the new ones are inserted at the right indices.
        for (_, unwanted) in self.children.extract_if(.., |key, _| !children.contains_key(key)) {
            unwanted.despawn(commands);
        }
        for (index, (key, element)) in children.into_iter().enumerate() {
            let previous = self.children.remove(&key);
            let previous_entity = previous.as_ref().map(|previous| previous.entity);
            let child = Self::reconcile(previous, element, commands);
            if previous_entity != Some(child.entity) {
                commands.entity(self.entity).insert_child(index, child.entity);
            }
            self.children.insert(key, child);
        }
    }
}

/// A [`BundleRecipe`] of any type.
trait ComparableBundle: Any + Send + Sync {
    fn insert_into(&self, entity: &mut EntityCommands);

    fn equals(&self, other: &dyn Any) -> bool;
}

/// A function that builds a bundle, and the inputs to call it with.
struct BundleRecipe<I, F> {
    inputs: I,
    build: F,
}

impl<I, B, F> ComparableBundle for BundleRecipe<I, F>
where
    I: PartialEq + Send + Sync + 'static,
    B: Bundle,
    F: Fn(&I) -> B + Send + Sync + 'static,
{
    fn insert_into(&self, entity: &mut EntityCommands) {
        entity.insert((self.build)(&self.inputs));
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref::<Self>().is_some_and(|other| other.inputs == self.inputs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Default)]
    struct TestTree {
        world: World,
        root: Option<SpawnedElement>,
    }

    impl TestTree {
        /// Shows a column of an optional heading, a list and a footer. A row of "-" is of another type than the
        /// rest. Returns each child's entity and text, and whether its text was written.
        fn show(&mut self, heading: Option<&str>, rows: &[&str]) -> Vec<(Entity, String, bool)> {
            let text = |text: &str| Element::word(text, 10.0, Color::WHITE);
            let row = |row: &&str| if *row == "-" { text(row).clipped() } else { text(row) };
            let column = Element::new(Node::default())
                .children(heading.map(text))
                .children(rows.iter().map(row))
                .child(text("footer"));
            self.world.clear_trackers();
            let root = SpawnedElement::reconcile(self.root.take(), column, &mut self.world.commands());
            self.world.flush();
            let children = self.world.get::<Children>(root.entity).unwrap().to_vec();
            self.root = Some(root);
            assert_eq!(self.world.query::<&Node>().iter(&self.world).count(), 1 + children.len());
            let describe = |child: Entity| {
                let text = self.world.entity(child).get_ref::<Text>().unwrap();
                (child, text.0.clone(), text.is_changed())
            };
            children.into_iter().map(describe).collect()
        }
    }

    #[test]
    fn only_what_changed_is_written() {
        let mut tree = TestTree::default();
        let before = tree.show(None, &["a", "b"]);
        let expected = [
            (before[0].0, "a".into(), false),
            (before[1].0, "c".into(), true),
            (before[2].0, "footer".into(), false),
        ];
        assert_eq!(tree.show(None, &["a", "c"]), expected);
    }

    #[test]
    fn children_come_and_go_in_order_and_leave_their_siblings_alone() {
        let mut tree = TestTree::default();
        let footer = tree.show(None, &[])[0].0;
        let steps: [(_, &[&str]); 5] = [
            (None, &["a", "b", "c"]),
            (Some("heading"), &["a", "-", "c"]),
            (None, &["-", "b", "c", "d"]),
            (Some("heading"), &["a"]),
            (None, &[]),
        ];
        for (heading, rows) in steps {
            let shown = tree.show(heading, rows);
            let texts: Vec<_> = shown.iter().map(|(_, text, _)| text.as_str()).collect();
            assert_eq!(texts, [heading.as_slice(), rows, &["footer"]].concat());
            assert_eq!(shown.last(), Some(&(footer, "footer".into(), false)));
        }
    }
}
