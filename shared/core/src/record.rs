//! Flattens a game's state to a row of integers, which is all that delta compression needs to know of it.

use std::fmt::Debug;

use arrayvec::ArrayVec;

use crate::{Angle, Field, Fixed, PlayerId, Tick};

/// The numbers of one [`Record`].
pub type Fields = ArrayVec<i32, 96>;

/// A value that flattens to the same count of whole numbers every time. An unchanged number costs one
/// bit on the wire, and a small change a few. Implement it with [`record!`](crate::record!).
pub trait Record: Copy + Default + PartialEq + Debug + Send + Sync + 'static {
    /// Appends this value's numbers.
    fn store(&self, fields: &mut Fields);

    /// Takes this value's numbers. They come from the network, so any numbers must give some value.
    fn load(fields: &mut impl Iterator<Item = i32>) -> Self;

    /// Appends the name of each of this value's numbers, given the path to the value. A replay finds a number by its name,
    /// so after a member is renamed, it takes its default in earlier replays.
    fn describe(&self, path: &str, fields: &mut Vec<Field>) {
        fields.push(Field::number(path));
    }

    /// Extrapolates: returns this value plus `ahead_256ths` 256ths of its change since `earlier`. Numbers
    /// wrap, as angles do. Both ends must get the same result. In a struct, only the `moving` members change.
    fn extrapolate(self, _earlier: Self, _ahead_256ths: u16) -> Self {
        self
    }

    /// This value's numbers.
    #[inline]
    fn fields(&self) -> Fields {
        let mut fields = Fields::new();
        self.store(&mut fields);
        fields
    }
}

/// Implements [`Record`] for a struct of records, or for an enum without data, given its members in
/// wire order. Leaving one out does not compile. An entity also names the members that move smoothly,
/// which then cost less to send and are [extrapolated](Record::extrapolate) when a snapshot is late.
///
/// ```
/// # use sortie_core::{Record, record};
/// #[derive(Clone, Copy, Debug, Default, PartialEq)]
/// enum Gear { #[default] Up, Down }
/// record!(enum Gear { Up, Down });
///
/// #[derive(Clone, Copy, Debug, Default, PartialEq)]
/// struct Plane { height: i32, gear: Gear }
/// record!(Plane { height, gear } moving { height });
///
/// let plane = Plane { height: -7, gear: Gear::Down };
/// assert_eq!(plane.fields().as_slice(), [-7, 1]);
/// assert_eq!(Plane::load(&mut plane.fields().into_iter()), plane);
/// assert_eq!(plane.extrapolate(Plane::default(), 512), Plane { height: -21, ..plane });
/// ```
#[macro_export]
macro_rules! record {
    (enum $name:ident { $($variant:ident),+ $(,)? }) => {
        impl $crate::Record for $name {
            #[inline]
            fn store(&self, fields: &mut $crate::Fields) {
                fields.push(match self { $(Self::$variant => Self::$variant as i32),+ });
            }

            fn load(fields: &mut impl Iterator<Item = i32>) -> Self {
                let number = fields.next();
                [$(Self::$variant),+].into_iter().find(|it| Some(*it as i32) == number).unwrap_or_default()
            }

            fn describe(&self, path: &str, fields: &mut Vec<$crate::Field>) {
                let mut choices = [$((Self::$variant as i32, stringify!($variant))),+];
                choices.sort_unstable();
                fields.push($crate::Field::choice(path, choices.map(|(_, name)| name)));
            }
        }
    };
    ($name:ident { $($field:tt),+ $(,)? } $(moving { $($moving:tt),+ })?) => {
        impl $crate::Record for $name {
            #[inline]
            fn store(&self, fields: &mut $crate::Fields) {
                $($crate::Record::store(&self.$field, fields);)+
            }

            fn load(fields: &mut impl Iterator<Item = i32>) -> Self {
                Self { $($field: $crate::Record::load(fields)),+ }
            }

            fn describe(&self, path: &str, fields: &mut Vec<$crate::Field>) {
                $($crate::Record::describe(&self.$field, &$crate::Field::member_path(path, stringify!($field)), fields);)+
            }

            $(fn extrapolate(mut self, earlier: Self, ahead_256ths: u16) -> Self {
                $(self.$moving = $crate::Record::extrapolate(self.$moving, earlier.$moving, ahead_256ths);)+
                self
            })?
        }
    };
}

macro_rules! integer_records {
    ($($integer:ty: $signed:ty),+) => {$(
        impl Record for $integer {
            #[inline]
            fn store(&self, fields: &mut Fields) {
                fields.push(*self as i32);
            }

            fn load(fields: &mut impl Iterator<Item = i32>) -> Self {
                fields.next().unwrap_or(0) as Self
            }

            #[inline]
            fn extrapolate(self, earlier: Self, ahead_256ths: u16) -> Self {
                let change = i64::from(self.wrapping_sub(earlier) as $signed);
                self.wrapping_add(((change * i64::from(ahead_256ths) + 128) >> 8) as Self)
            }
        }
    )+};
}

integer_records!(i8: i8, u8: i8, i16: i16, u16: i16, i32: i32, u32: i32);
record!(Angle { 0 } moving { 0 });
record!(PlayerId { 0 });
record!(Tick { 0 });

impl Record for () {
    fn store(&self, _: &mut Fields) {}

    fn load(_: &mut impl Iterator<Item = i32>) {}

    fn describe(&self, _: &str, _: &mut Vec<Field>) {}
}

impl Record for bool {
    #[inline]
    fn store(&self, fields: &mut Fields) {
        fields.push(i32::from(*self));
    }

    fn load(fields: &mut impl Iterator<Item = i32>) -> Self {
        i32::load(fields) != 0
    }
}

impl<T: Record, const N: usize> Record for [T; N]
where
    Self: Default,
{
    #[inline]
    fn store(&self, fields: &mut Fields) {
        for item in self {
            item.store(fields);
        }
    }

    fn load(fields: &mut impl Iterator<Item = i32>) -> Self {
        std::array::from_fn(|_| T::load(fields))
    }

    fn describe(&self, path: &str, fields: &mut Vec<Field>) {
        for (index, item) in self.iter().enumerate() {
            item.describe(&format!("{path}[{index}]"), fields);
        }
    }

    fn extrapolate(self, earlier: Self, ahead_256ths: u16) -> Self {
        std::array::from_fn(|index| self[index].extrapolate(earlier[index], ahead_256ths))
    }
}

impl<const PER_UNIT: i32> Record for Fixed<PER_UNIT> {
    #[inline]
    fn store(&self, fields: &mut Fields) {
        self.0.store(fields);
    }

    fn load(fields: &mut impl Iterator<Item = i32>) -> Self {
        Self(Record::load(fields))
    }

    fn describe(&self, path: &str, fields: &mut Vec<Field>) {
        fields.extend(["x", "y", "z"].map(|axis| Field::number(&Field::member_path(path, axis))));
    }

    fn extrapolate(self, earlier: Self, ahead_256ths: u16) -> Self {
        Self(self.0.extrapolate(earlier.0, ahead_256ths))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_extrapolated_in_either_direction_and_wraps() {
        assert_eq!([10_u8.extrapolate(20, 128), 20_u8.extrapolate(10, 128)], [5, 25]);
        assert_eq!((-126_i8).extrapolate(126, 128), -124);
        assert_eq!(i32::MAX.extrapolate(0, u16::MAX), 2_139_094_783);
    }
}
