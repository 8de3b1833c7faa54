//! What a menu shows, as plain data, and how the focus moves over it.

use bevy::prelude::*;

use super::panel::Panel;
use crate::ui::UiViewport;

/// A page's position, width and background.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::screens) enum PageLayout {
    /// A bare column under the logo.
    Title,
    Narrow,
    #[default]
    Card,
    Wide,
    /// A card with panels beside its items, or under them in a narrow window.
    Split,
    /// One line under the chat's log.
    Strip,
    /// One line at the bottom of the window, below the scoreboard.
    FootStrip,
    /// A row of buttons at the bottom of the window, with no background.
    Foot,
    /// The on-screen keyboard.
    Keyboard,
}

impl PageLayout {
    /// How far a [`Strip`](Self::Strip) is above the window's lower edge, which keeps it clear of the HUDs.
    pub(in crate::screens) fn strip_bottom_px(viewport: UiViewport) -> f32 {
        if viewport.is_narrow() { 230.0 } else { 132.0 }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct MenuPage {
    pub(super) layout: PageLayout,
    pub(super) heading: String,
    /// The paragraph under the heading.
    pub(super) text: String,
    /// The small text under the items.
    pub(super) note: String,
    pub(super) is_note_a_warning: bool,
    pub(super) items: Vec<MenuItem>,
    /// A panel among the items, and the index of the item that it is above.
    pub(super) inset: Option<(usize, Panel)>,
    pub(super) asides: Vec<Panel>,
    /// Whether the menu ignores input, because another system is reading it.
    pub(super) ignores_input: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct MenuItem {
    pub(super) line: usize,
    pub(super) label: String,
    pub(super) value: String,
    pub(super) kind: ItemKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ItemKind {
    Button,
    /// A small button beside an entry.
    SideButton,
    /// A page's main button.
    Primary,
    /// A button with its value at the far end, and a padlock if it leads to a server with a password.
    Entry {
        is_locked: bool,
    },
    /// A small button with its value underneath.
    Tile(Option<Color>),
    /// A tab, and whether it is the open one.
    Tab(bool),
    Toggle(bool),
    /// One of several options, which may have a swatch of colour.
    Choice(Option<Color>),
    /// A slider, and how full it is, from 0 to 1.
    Slider(f32),
    Field,
    /// A field whose value is masked.
    Secret,
}

impl ItemKind {
    pub(super) fn is_field(self) -> bool {
        matches!(self, Self::Field | Self::Secret)
    }
}

impl MenuPage {
    fn line(&self, line: usize) -> Vec<usize> {
        (0..self.items.len()).filter(|&index| self.items[index].line == line).collect()
    }

    /// The nearest item on the line below (1) or above (−1), wrapping at the ends. On a line of tabs it is the open tab.
    pub(super) fn below(&self, from: usize, lines: isize) -> usize {
        let here = self.items[from].line;
        let count = self.items.last().map_or(1, |it| it.line + 1);
        let old = self.line(here);
        let new = self.line((here as isize + lines).rem_euclid(count as isize) as usize);
        let open_tab = new.iter().find(|&&index| self.items[index].kind == ItemKind::Tab(true));
        let column = if old.len() == 1 { 0 } else { (2 * (from - old[0]) + 1) * new.len() / (2 * old.len()) };
        *open_tab.unwrap_or(&new[column])
    }

    /// An item's neighbour on its line, wrapping at the ends. Returns `None` if the item is alone there.
    pub(super) fn beside(&self, from: usize, places: isize) -> Option<usize> {
        let line = self.line(self.items[from].line);
        let column = ((from - line[0]) as isize + places).rem_euclid(line.len() as isize);
        (line.len() > 1).then(|| line[column as usize])
    }
}
