//! The names of a [`Record`](crate::Record)'s numbers. A replay stores them, so that it can be read after the record
//! has changed.

use serde::{Deserialize, Serialize};

/// The name and the meaning of one of a record's numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Field {
    /// The path to the number from the top of the record, such as `avatar.position.x`.
    pub name: String,
    /// If the number picks one of several things, their names. The remainder of the number divided by their count is
    /// the index. The quotient is free to hold more, such as which guard it is.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
    /// If the number is a set of flags, their names, from the lowest bit.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<String>,
}

impl Field {
    /// A plain number.
    pub fn number(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// A number that picks one of these, which are in the order of their numbers, from 0.
    pub fn choice(name: &str, choices: impl IntoIterator<Item: ToString>) -> Self {
        Self { choices: choices.into_iter().map(|choice| choice.to_string()).collect(), ..Self::number(name) }
    }

    /// A set of these flags, which are in the order of their bits, from the lowest.
    pub fn flag_set(name: &str, flags: impl IntoIterator<Item: ToString>) -> Self {
        Self { flags: flags.into_iter().map(|flag| flag.to_string()).collect(), ..Self::number(name) }
    }

    /// The path to a member of the struct at `path`. The one member of a newtype adds nothing to it.
    pub fn member_path(path: &str, member: &str) -> String {
        match (path, member) {
            (_, "0") => path.into(),
            ("", _) => member.into(),
            _ => format!("{path}.{member}"),
        }
    }
}
