//! How fast a replay plays.

use std::fmt;

/// A power of two from an eighth to eight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Speed(i8);

impl Speed {
    /// An eighth.
    pub const SLOWEST: Self = Self(-3);
    /// As it happened.
    pub const NORMAL: Self = Self(0);
    /// Eight times.
    pub const FASTEST: Self = Self(3);

    /// Twice this, up to the limit.
    pub fn faster(self) -> Self {
        Self(self.0 + 1).min(Self::FASTEST)
    }

    /// Half this, down to the limit.
    pub fn slower(self) -> Self {
        Self(self.0 - 1).max(Self::SLOWEST)
    }

    /// The replay's seconds in each real one.
    pub fn factor(self) -> f64 {
        2_f64.powi(self.0.into())
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let times = 1 << self.0.unsigned_abs();
        if self.0 < 0 { write!(f, "1/{times}×") } else { write!(f, "{times}×") }
    }
}
