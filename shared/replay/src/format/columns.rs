//! The numbers of a part's frames, stored by column.
//!
//! A *track* is one entity or seat through frames that follow each other. Most of its fields never change within a part,
//! and the rest change smoothly. So each field of each track is stored as its first value and, if it changes, as its
//! first or second differences, whichever are smaller. Those are mostly near zero, and compress well.

use std::collections::BTreeMap;

use sortie_core::EntityId;

use super::varint;
use crate::ReplayError;
use crate::limits::MAX_NUMBERS_PER_TABLE;

/// The ways in which a column is stored.
const CONSTANT: u32 = 0;
const FIRST_DIFFERENCES: u32 = 1;
const SECOND_DIFFERENCES: u32 = 2;

/// One frame's entities or seats. A seat's id is its [`PlayerId`](sortie_core::PlayerId), in generation 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table {
    /// The rows' ids, in rising order of index.
    pub ids: Vec<EntityId>,
    /// The rows' numbers, one row after another. The [`Schema`](crate::Schema) names the columns.
    pub numbers: Vec<i32>,
}

struct Track {
    id: EntityId,
    first_frame: usize,
    /// Its row in each of its frames.
    rows: Vec<usize>,
}

impl Table {
    /// Each row's id and numbers.
    pub fn rows(&self) -> impl Iterator<Item = (EntityId, &[i32])> {
        let width = self.width();
        self.ids.iter().enumerate().map(move |(row, &id)| (id, &self.numbers[row * width..][..width]))
    }

    fn width(&self) -> usize {
        self.numbers.len().checked_div(self.ids.len()).unwrap_or(0)
    }
}

/// Writes the same table of each of a part's frames. Tracks and first values go to `outline`, and differences to
/// `changes`.
pub(super) fn write(tables: &[&Table], outline: &mut Vec<u8>, changes: &mut Vec<u8>) {
    let tracks = find_tracks(tables);
    varint::write(tracks.len() as u32, outline);
    let mut previous_index = 0;
    for track in &tracks {
        let skipped = track.id.index - std::mem::replace(&mut previous_index, track.id.index);
        for number in [skipped.into(), track.id.generation.into(), track.first_frame, track.rows.len()] {
            varint::write(number as u32, outline);
        }
    }

    let width = tables.iter().map(|table| table.width()).max().unwrap_or(0);
    let mut column = Vec::new();
    for field in 0..width {
        for track in &tracks {
            let cells = tables[track.first_frame..].iter().zip(&track.rows);
            column.clear();
            column.extend(cells.map(|(table, row)| table.numbers[row * width + field]));
            write_column(&column, outline, changes);
        }
    }
}

/// Reads what [`write`] wrote, for that many frames, whose rows have `width` numbers and an index below `slots`.
pub(super) fn read(
    frames: usize,
    width: usize,
    slots: usize,
    outline: &mut &[u8],
    changes: &mut &[u8],
) -> Result<Vec<Table>, ReplayError> {
    let mut tables = vec![Table::default(); frames];
    let tracks = read_tracks(&mut tables, slots, outline)?;
    if tables.iter().map(|table| table.ids.len() * width).sum::<usize>() > MAX_NUMBERS_PER_TABLE {
        return Err(ReplayError::damaged("a part holds too many numbers"));
    }
    for table in &mut tables {
        table.numbers = vec![0; table.ids.len() * width];
    }

    for field in 0..width {
        for track in &tracks {
            let method = varint::read(outline)?;
            let mut value = varint::read_signed(outline)?;
            let mut step: i32 = 0;
            for (frame, (table, row)) in tables[track.first_frame..].iter_mut().zip(&track.rows).enumerate() {
                step = match method {
                    _ if frame == 0 => 0,
                    CONSTANT => 0,
                    FIRST_DIFFERENCES => varint::read_signed(changes)?,
                    SECOND_DIFFERENCES => step.wrapping_add(varint::read_signed(changes)?),
                    _ => return Err(ReplayError::damaged("a column is stored in an unknown way")),
                };
                value = value.wrapping_add(step);
                table.numbers[row * width + field] = value;
            }
        }
    }
    Ok(tables)
}

/// The tracks, in order of id and then of time.
fn find_tracks(tables: &[&Table]) -> Vec<Track> {
    let mut by_id: BTreeMap<EntityId, Vec<Track>> = BTreeMap::new();
    for (frame, table) in tables.iter().enumerate() {
        for (row, &id) in table.ids.iter().enumerate() {
            let tracks = by_id.entry(id).or_default();
            match tracks.last_mut().filter(|track| track.first_frame + track.rows.len() == frame) {
                Some(track) => track.rows.push(row),
                None => tracks.push(Track { id, first_frame: frame, rows: vec![row] }),
            }
        }
    }
    by_id.into_values().flatten().collect()
}

/// Reads the tracks, and gives each a row in the tables of its frames.
fn read_tracks(tables: &mut [Table], slots: usize, outline: &mut &[u8]) -> Result<Vec<Track>, ReplayError> {
    let misplaced = || ReplayError::damaged("an entity is out of place");
    let mut tracks = Vec::new();
    let mut index: usize = 0;
    for _ in 0..varint::read(outline)? {
        index = index.saturating_add(varint::read(outline)? as usize);
        let generation = varint::read(outline)? as u8;
        let first_frame = varint::read(outline)? as usize;
        let length = varint::read(outline)? as usize;
        let id = EntityId { index: index as u16, generation };
        let its_tables = tables.get_mut(first_frame..first_frame.saturating_add(length));
        let mut rows = Vec::new();
        for table in its_tables.filter(|_| index < slots && length > 0).ok_or_else(misplaced)? {
            if table.ids.last().is_some_and(|last| last.index == id.index) {
                return Err(misplaced());
            }
            rows.push(table.ids.len());
            table.ids.push(id);
        }
        tracks.push(Track { id, first_frame, rows });
    }
    Ok(tracks)
}

fn write_column(column: &[i32], outline: &mut Vec<u8>, changes: &mut Vec<u8>) {
    let first_differences = || column.windows(2).map(|pair| pair[1].wrapping_sub(pair[0]));
    let second_differences = || {
        first_differences().scan(0, |last, step: i32| Some(step.wrapping_sub(std::mem::replace(last, step))))
    };
    let method = match estimated_bits(first_differences()) {
        0 => CONSTANT,
        bits if bits <= estimated_bits(second_differences()) => FIRST_DIFFERENCES,
        _ => SECOND_DIFFERENCES,
    };
    varint::write(method, outline);
    varint::write_signed(column[0], outline);
    let write = |difference| varint::write_signed(difference, changes);
    match method {
        FIRST_DIFFERENCES => first_differences().for_each(write),
        SECOND_DIFFERENCES => second_differences().for_each(write),
        _ => {}
    }
}

/// Roughly what the differences cost once they are compressed. It is 0 only if they all are.
fn estimated_bits(differences: impl Iterator<Item = i32>) -> u32 {
    differences.filter(|&it| it != 0).map(|it| 3 + it.unsigned_abs().ilog2()).sum()
}
