//! The factor that `--map-scale` and the key `scale` give.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

const MUST_BE_POSITIVE: &str = "it must be a number above 0, such as 2 or 0.01";

/// What a map's size is multiplied by. It is finite and above zero.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f32")]
pub struct MapScale(f32);

impl MapScale {
    /// The factor.
    pub fn get(self) -> f32 {
        self.0
    }
}

/// The scale that leaves a map as it is.
impl Default for MapScale {
    fn default() -> Self {
        Self(1.0)
    }
}

impl TryFrom<f32> for MapScale {
    type Error = &'static str;

    fn try_from(factor: f32) -> Result<Self, Self::Error> {
        (factor.is_normal() && factor > 0.0).then_some(Self(factor)).ok_or(MUST_BE_POSITIVE)
    }
}

impl FromStr for MapScale {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // A comma is not guessed at, as `1,000` is one in some countries and a thousand in others.
        if text.contains(',') {
            return Err("write it with a decimal point and no comma, such as 0.01 or 1000");
        }
        text.trim().parse::<f32>().map_err(|_| MUST_BE_POSITIVE)?.try_into()
    }
}
