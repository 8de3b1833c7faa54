//! Reads the tuning of a replay, which another release may have written.

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::{ClientTuning, Tuning};

impl ClientTuning {
    /// Reads the tuning of a set-up document. On the wire it must be exact. In a replay's JSON, an unknown key is ignored
    /// and a missing one takes its default, and so does a weapon or a guard at the end of its list.
    pub(crate) fn deserialize_any_release<'de, D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        if !source.is_human_readable() {
            return Self::deserialize(source);
        }
        let mut tuning = serde_json::to_value(Self::from(&Tuning::default())).map_err(D::Error::custom)?;
        overlay(&mut tuning, &Value::deserialize(source)?);
        serde_json::from_value(tuning).map_err(D::Error::custom)
    }
}

/// Replaces each number and flag in `known` with the one at the same place in `stored`, if that has one.
fn overlay(known: &mut Value, stored: &Value) {
    match known {
        Value::Object(members) => {
            for (key, member) in members {
                overlay(member, &stored[key]);
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                overlay(item, &stored[index]);
            }
        }
        Value::Number(_) if stored.is_number() => *known = stored.clone(),
        Value::Bool(_) if stored.is_boolean() => *known = stored.clone(),
        _ => {}
    }
}
