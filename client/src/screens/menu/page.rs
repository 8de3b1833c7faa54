//! What a menu shows, as plain data, and how the focus moves over it.

use bevy::prelude::*;

/// Where a page stands, and how it is dressed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::screens) enum Frame {
    /// Under the logo.
    Title,
    Narrow,
    #[default]
    Card,
    Wide,
    /// One line under the chat.
    Strip,
    /// The same, at the foot of the window, where the scoreboard leaves room for it.
    FootStrip,
    /// At the foot of the window, which it leaves clear.
    Foot,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Page {
    pub(super) frame: Frame,
    pub(super) heading: String,
    /// Under the heading.
    pub(super) text: String,
    /// Under the items.
    pub(super) note: String,
    pub(super) is_note_a_warning: bool,
    pub(super) items: Vec<Item>,
    /// It ignores the devices, as something else is listening to them.
    pub(super) is_deaf: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Item {
    pub(super) line: usize,
    pub(super) label: String,
    pub(super) value: String,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Button,
    /// The button that a page is for.
    Primary,
    /// A button with its value at the far end.
    Entry,
    /// A small button with its value underneath.
    Tile(Option<Color>),
    /// A button that names the part of a screen that is, or is not, open.
    Tab(bool),
    Toggle(bool),
    Choice(Option<Color>),
    /// How full it is, from 0 to 1.
    Slider(f32),
    Field,
    /// A field whose value is masked.
    Secret,
}

impl Kind {
    pub(super) fn is_field(self) -> bool {
        matches!(self, Self::Field | Self::Secret)
    }
}

impl Page {
    fn line(&self, line: usize) -> Vec<usize> {
        (0..self.items.len()).filter(|&index| self.items[index].line == line).collect()
    }

    /// The item that lies most nearly under or over another, going round at the ends.
    pub(super) fn below(&self, from: usize, lines: isize) -> usize {
        let (here, count) = (self.items[from].line, self.items.last().map_or(1, |it| it.line + 1));
        let (old, new) =
            (self.line(here), self.line((here as isize + lines).rem_euclid(count as isize) as usize));
        let open_tab = new.iter().find(|&&index| self.items[index].kind == Kind::Tab(true));
        let column = if old.len() == 1 { 0 } else { (2 * (from - old[0]) + 1) * new.len() / (2 * old.len()) };
        *open_tab.unwrap_or(&new[column])
    }

    /// An item's neighbour on its line, going round at the ends; none if it is alone there.
    pub(super) fn beside(&self, from: usize, places: isize) -> Option<usize> {
        let line = self.line(self.items[from].line);
        let column = ((from - line[0]) as isize + places).rem_euclid(line.len() as isize);
        (line.len() > 1).then(|| line[column as usize])
    }
}
