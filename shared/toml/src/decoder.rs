//! A serde deserializer that forgives quotes and case, and words its errors without Rust's types.
//!
//! The type that is asked for decides how a value is read. `"8"` is a number only where a number is wanted,
//! so a password or a name that looks like one stays as it is.

use std::fmt::Display;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, Deserializer, Expected, IntoDeserializer, Unexpected, Visitor};
use toml::Value;

/// Why a value cannot be decoded.
#[derive(Debug, thiserror::Error)]
pub(crate) enum DecodeError {
    /// There is one table where a list of them belongs.
    #[error("it must be a list")]
    SingleTable,
    #[error("{0}")]
    Other(String),
}

impl de::Error for DecodeError {
    fn custom<T: Display>(cause: T) -> Self {
        Self::Other(cause.to_string())
    }

    fn invalid_type(_: Unexpected, expected: &dyn Expected) -> Self {
        must_be(expected)
    }
}

/// An error that says what was expected. It never quotes the value, which may be a password.
fn must_be(what: impl Display) -> DecodeError {
    DecodeError::Other(format!("it must be {what}"))
}

/// An error for a number that its type cannot hold. The wording allows for a narrower range, which the caller
/// may check after decoding.
fn out_of_range(number: i128, min: i128, max: i128) -> DecodeError {
    DecodeError::Other(if number < min {
        format!("it is {number}, but must be at least {min}")
    } else {
        format!("it is {number}, but can never be over {max}")
    })
}

/// A serde deserializer for one value.
pub(crate) struct Decoder(pub(crate) Value);

/// An integer, whether it is written as `8`, `8.0` or `"8"`.
pub(crate) fn whole_number(value: &Value) -> Option<i128> {
    match value {
        Value::Integer(number) => Some((*number).into()),
        Value::Float(number) if number.fract() == 0.0 => Some(*number as i128),
        Value::String(text) => text.trim().parse().ok(),
        _ => None,
    }
}

/// Defines the deserializer's method for each type of integer.
macro_rules! integers {
    ($($method:ident $visit:ident $type:ty,)+) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DecodeError> {
            // Serde asks for a `NonZeroU8` as it does for a `u8`. Only its description tells them apart.
            let is_nonzero = (&visitor as &dyn Expected).to_string().contains("nonzero");
            let min = if is_nonzero { 1 } else { <$type>::MIN };
            let max = <$type>::MAX;
            let Some(number) = whole_number(&self.0) else { return Err(must_be("a whole number")) };
            match <$type>::try_from(number) {
                Ok(number) if number >= min => visitor.$visit(number),
                _ => Err(out_of_range(number, min.into(), max.into())),
            }
        }
    )+};
}

impl<'de> Deserializer<'de> for Decoder {
    type Error = DecodeError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DecodeError> {
        match self.0 {
            Value::String(text) => visitor.visit_string(text),
            Value::Integer(number) => visitor.visit_i64(number),
            Value::Float(number) => visitor.visit_f64(number),
            Value::Boolean(flag) => visitor.visit_bool(flag),
            Value::Datetime(time) => visitor.visit_string(time.to_string()),
            Value::Array(items) => visitor.visit_seq(SeqDeserializer::new(items.into_iter().map(Self))),
            Value::Table(table) => {
                let entries = table.into_iter().map(|(key, value)| (key, Self(value)));
                visitor.visit_map(MapDeserializer::new(entries))
            }
        }
    }

    integers! {
        deserialize_u8 visit_u8 u8,
        deserialize_u16 visit_u16 u16,
        deserialize_u32 visit_u32 u32,
        deserialize_u64 visit_u64 u64,
        deserialize_i8 visit_i8 i8,
        deserialize_i16 visit_i16 i16,
        deserialize_i32 visit_i32 i32,
        deserialize_i64 visit_i64 i64,
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DecodeError> {
        self.deserialize_f64(visitor)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DecodeError> {
        let number = match self.0 {
            Value::Integer(number) => Some(number as f64),
            Value::Float(number) => Some(number),
            Value::String(text) => text.trim().parse().ok(),
            _ => None,
        };
        visitor.visit_f64(number.ok_or_else(|| must_be("a number, such as 2 or 0.5"))?)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DecodeError> {
        let flag = match self.0 {
            Value::Boolean(flag) => Some(flag),
            Value::String(text) => text.trim().to_lowercase().parse().ok(),
            _ => None,
        };
        visitor.visit_bool(flag.ok_or_else(|| must_be("true or false"))?)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DecodeError> {
        match self.0 {
            Value::String(_) | Value::Datetime(_) => self.deserialize_any(visitor),
            Value::Array(_) => Err(must_be("one piece of text, and not a list")),
            _ => Err(must_be("text, in quotes")),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DecodeError> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DecodeError> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        visitor: V,
    ) -> Result<V::Value, DecodeError> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DecodeError> {
        match self.0 {
            Value::Array(_) => self.deserialize_any(visitor),
            Value::Table(_) => Err(DecodeError::SingleTable),
            _ => Err(must_be("a list, in [brackets]")),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DecodeError> {
        match self.0 {
            Value::Table(_) => self.deserialize_any(visitor),
            Value::Array(_) => Err(must_be("one table of keys, under a [heading] in single brackets")),
            _ => Err(must_be("a table of keys, and not one value")),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, DecodeError> {
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        choices: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, DecodeError> {
        let refusal = || must_be(format!("one of \"{}\"", choices.join("\", \"")));
        let find = |typed: &str| {
            let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(typed.trim()));
            choice.copied().ok_or_else(refusal)
        };
        let result: Result<_, DecodeError> = match self.0 {
            Value::String(typed) => visitor.visit_enum(find(&typed)?.into_deserializer()),
            // A variant with data is a table of one entry, as in `{ key = "KeyJ" }`.
            Value::Table(table) if table.len() == 1 => {
                let (typed, data) = table.into_iter().next().ok_or_else(refusal)?;
                let entry = std::iter::once((find(&typed)?, Self(data)));
                visitor.visit_enum(MapAccessDeserializer::new(MapDeserializer::new(entry)))
            }
            _ => return Err(refusal()),
        };
        result.map_err(|_| refusal())
    }

    serde::forward_to_deserialize_any! {
        char bytes byte_buf unit unit_struct tuple tuple_struct identifier ignored_any
    }
}

impl IntoDeserializer<'_, DecodeError> for Decoder {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
