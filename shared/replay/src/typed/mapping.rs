//! Matches the fields that a replay holds to those of this release, by name.

use sortie_core::Field;

/// The field that says what an entity is. Any other choice that this release lacks takes its default.
const KIND_FIELD: &str = "kind";

/// For each field of a record in this release, where its number comes from.
pub(super) struct RowMapping(Vec<FieldMapping>);

struct FieldMapping {
    /// The stored column, unless the replay lacks the field.
    column: Option<usize>,
    default: i32,
    translation: Translation,
    is_kind: bool,
}

enum Translation {
    None,
    /// For each stored choice, its index among this release's, which number `count`.
    Choices {
        indices: Vec<Option<usize>>,
        count: usize,
    },
    /// For each stored bit, its place in this release.
    Flags(Vec<Option<usize>>),
}

impl RowMapping {
    /// `defaults` has a number for each of the `current` fields.
    pub(super) fn new(stored: &[Field], current: &[Field], defaults: &[i32]) -> Self {
        let map = |(field, &default): (&Field, &i32)| {
            let column = stored.iter().position(|it| it.name == field.name);
            let translation = column.map_or(Translation::None, |at| Translation::between(&stored[at], field));
            FieldMapping { column, default, translation, is_kind: field.name == KIND_FIELD }
        };
        Self(current.iter().zip(defaults).map(map).collect())
    }

    /// This release's numbers for a stored row.
    pub(super) fn numbers(&self, row: &[i32]) -> impl Iterator<Item = i32> {
        self.0.iter().map(|field| field.number(row).unwrap_or(field.default))
    }

    /// Whether this release has the kind of thing that a stored row is.
    pub(super) fn knows_kind(&self, row: &[i32]) -> bool {
        self.0
            .iter()
            .filter(|field| field.is_kind && field.column.is_some())
            .all(|field| field.number(row).is_some())
    }
}

impl FieldMapping {
    fn number(&self, row: &[i32]) -> Option<i32> {
        let stored = *row.get(self.column?)?;
        match &self.translation {
            Translation::None => Some(stored),
            Translation::Choices { indices, count } => {
                let stored_count = indices.len() as i32;
                let index = indices[stored.rem_euclid(stored_count) as usize]?;
                Some(stored.div_euclid(stored_count).wrapping_mul(*count as i32).wrapping_add(index as i32))
            }
            Translation::Flags(places) => {
                let set = places.iter().enumerate().filter(|(bit, _)| stored >> bit & 1 == 1);
                Some(set.filter_map(|(_, place)| *place).fold(0, |flags, place| flags | 1 << place))
            }
        }
    }
}

impl Translation {
    fn between(stored: &Field, current: &Field) -> Self {
        let differ = |stored: &[String], current: &[String]| {
            stored != current && !stored.is_empty() && !current.is_empty()
        };
        let places = |stored: &[String], current: &[String]| {
            stored.iter().map(|name| current.iter().position(|it| it == name)).collect()
        };
        if differ(&stored.choices, &current.choices) {
            Self::Choices { indices: places(&stored.choices, &current.choices), count: current.choices.len() }
        } else if differ(&stored.flags, &current.flags) {
            Self::Flags(places(&stored.flags, &current.flags))
        } else {
            Self::None
        }
    }
}
