//! A part of a menu's page that only shows something, and that the screen draws for itself.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use super::Menu;
use crate::ui::Element;

/// All the data that a panel shows.
pub(in crate::screens) trait PanelView: Any + Debug + Send + Sync {
    fn render(&self) -> Element;
}

/// A [`PanelView`] of any type. Two are equal if they have the same type and the same data.
#[derive(Clone, Debug)]
pub(super) struct Panel {
    view: Arc<dyn PanelView>,
    equals: fn(&dyn Any, &dyn Any) -> bool,
}

impl Panel {
    fn new<T: PanelView + PartialEq>(view: T) -> Self {
        Self { view: Arc::new(view), equals: |a, b| a.downcast_ref::<T>() == b.downcast_ref::<T>() }
    }

    pub(super) fn render(&self) -> Element {
        self.view.render()
    }
}

impl PartialEq for Panel {
    fn eq(&self, other: &Self) -> bool {
        (self.equals)(self.view.as_ref(), other.view.as_ref())
    }
}

impl Menu {
    /// Adds a panel to the column beside the items. The page's layout must be [`Split`](super::PageLayout::Split).
    pub(in crate::screens) fn aside(&mut self, view: impl PanelView + PartialEq) {
        self.page.asides.push(Panel::new(view));
    }

    /// Puts a panel above the next item, which must begin a line. A page has at most one.
    pub(in crate::screens) fn inset(&mut self, view: impl PanelView + PartialEq) {
        self.page.inset = Some((self.page.items.len(), Panel::new(view)));
    }
}
